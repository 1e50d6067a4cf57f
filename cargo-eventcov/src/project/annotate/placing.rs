//! Puts each function that draws in the scope that it is called from.
//!
//! One that is drawn in several places, or for several values, becomes a part with a copy for each.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::annotations::Role;
use eventcov_syntax::{names_ui, slug};
use quote::ToTokens;
use syn::Expr;

use super::naming::{self, camel_case, snake_case, unique};
use super::{Proposal, Proposer, View};
use crate::project::audit::DeclaredScope;
use crate::project::simulation::DrawingCall;

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    Placing::of(view).proposals()
}

pub(super) fn name_menus(view: &View<'_>) -> Vec<Proposal> {
    Placing::of(view).name_menus()
}

struct Placing<'v> {
    view: &'v View<'v>,
    /// Callers first.
    order: Vec<usize>,
    scopes: BTreeMap<usize, DeclaredScope>,
    /// The functions that become parts, with the name of each.
    parts: BTreeMap<usize, String>,
}

impl<'v> Placing<'v> {
    fn of(view: &'v View<'v>) -> Self {
        let mut placing = Self {
            view,
            order: Vec::new(),
            scopes: BTreeMap::new(),
            parts: BTreeMap::new(),
        };
        let parts = view
            .reading
            .sites
            .iter()
            .filter_map(|site| site.place().part.clone());
        let (mut taken, mut begun) = (parts.collect(), BTreeSet::new());
        for function in 0..view.reading.functions.len() {
            placing.place(function, &mut begun, &mut taken);
        }
        placing
    }

    fn calls_of(&self, function: usize) -> Vec<&'v DrawingCall<'v>> {
        (self.view.frame.calls.iter())
            .filter(|call| call.callee == function)
            .collect()
    }

    fn place(&mut self, index: usize, begun: &mut BTreeSet<usize>, taken: &mut BTreeSet<String>) {
        if !begun.insert(index) {
            return;
        }
        let (view, mut calls) = (self.view, self.calls_of(index));
        calls
            .iter()
            .for_each(|call| self.place(call.caller, begun, taken));
        // What is left out here is a way back into a function that is still being placed.
        calls.retain(|call| self.scopes.contains_key(&call.caller));
        let function = &view.reading.functions[index];
        let outer = Vec::from_iter(calls.iter().map(|call| self.scope_at(call)));
        let agree = outer.iter().all(|scope| scope.is_same_place(&outer[0]));
        let is_free = function.scope.is_default() && !function.is_handler && !function.is_helper;
        // A `uses` around its call would have ended before the widget is drawn.
        let may_be_part = !function.position.returns_widget;
        let is_new = may_be_part && !view.before.components.contains(&index);
        let scope = match outer.first() {
            _ if !is_free || !has_loose_sites(view, index) => function.scope.clone(),
            Some(first) if agree && !(is_new && differ(view, &calls)) => first.clone(),
            Some(_) if may_be_part && (is_new || !agree) => {
                let owner = view
                    .frame
                    .program
                    .owner(index)
                    .filter(|_| is_vague(&function.name));
                let path = function
                    .position
                    .path
                    .rsplit("::")
                    .take(2)
                    .collect::<Vec<_>>();
                let own = ["show_", "draw_", "render_"]
                    .iter()
                    .find_map(|verb| function.name.strip_prefix(verb));
                let names = [
                    owner.map_or(
                        own.unwrap_or(&function.name).to_owned(),
                        ToString::to_string,
                    ),
                    format!("{}_{}", path[path.len() - 1], path[0]),
                ];
                let name = unique(
                    names.map(|name| camel_case(&snake_case(&name))).into(),
                    taken,
                );
                self.parts.insert(index, name.clone());
                DeclaredScope::part(name)
            }
            _ => function.scope.clone(),
        };
        self.scopes.insert(index, scope);
        self.order.push(index);
    }

    fn scope_at(&self, call: &DrawingCall<'_>) -> DeclaredScope {
        let (reading, caller) = (self.view.reading, call.caller);
        let found = call
            .names
            .iter()
            .find_map(|&name| reading.call_at(caller, name));
        let declared = &reading.functions[caller].scope;
        found
            .map_or(declared, |call| &call.scope)
            .moved(declared, &self.scopes[&caller])
    }

    /// A menu that another function's scope names must keep that name, so it needs one of its own.
    /// The outermost are named first, since that may part the others.
    fn name_menus(&self) -> Vec<Proposal> {
        let (reading, mut by_id) = (self.view.reading, BTreeMap::<_, Vec<_>>::new());
        for (index, site) in reading.sites.iter().enumerate() {
            if let Some((event, function)) = site.event().zip(site.function) {
                let declared = DeclaredScope::of(site.place().clone(), false);
                let scope =
                    declared.moved(&reading.functions[function].scope, &self.scopes[&function]);
                let id = (scope.path().len(), scope.entering(&event.name).id());
                by_id.entry(id).or_default().push((index, event));
            }
        }
        let placed = self
            .order
            .iter()
            .filter(|&&it| has_loose_sites(self.view, it));
        let at_calls = placed
            .flat_map(|&it| self.calls_of(it))
            .map(|call| self.scope_at(call).id() + ".");
        let named = Vec::from_iter(at_calls);
        let is_named = |id: &str| named.iter().any(|it| it.starts_with(&format!("{id}.")));
        let mut taken = BTreeSet::from_iter(by_id.values().flatten().map(|it| it.1.name.clone()));
        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for ((depth, _), alike) in by_id
            .iter()
            .filter(|(id, alike)| alike.len() > 1 && is_named(&id.1))
        {
            let sites = Vec::from_iter(alike.iter().map(|it| it.0));
            let menus = Vec::from_iter(alike.iter().filter(|it| it.1.opens_menu || it.1.header));
            for &&(site, menu) in menus.iter().filter(|it| !it.1.named) {
                let name = match menus.len() {
                    1 => menu.name.clone(),
                    _ => naming::distinct_name(self.view, site, &menu.name, &sites, &mut taken),
                };
                let why = "another function draws its entries, and another event has its name";
                let proposal = Proposer::one(reading, |it| {
                    it.event(site, [format!("name = {name:?}")], why)
                });
                by_depth.entry(depth).or_default().extend(proposal);
            }
        }
        by_depth
            .into_values()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// One for each function, or for a part with its copies.
    fn proposals(&self) -> Vec<Proposal> {
        let reading = self.view.reading;
        let mut copies = BTreeMap::new();
        let (mut placed, mut used) = (Vec::new(), Vec::new());
        for &index in &self.order {
            let (function, scope) = (&reading.functions[index], &self.scopes[&index]);
            let has_part_call = (self.view.frame.calls.iter())
                .any(|it| it.caller == index && self.parts.contains_key(&it.callee));
            let mut sites = reading.sites_of(index).map(|site| &reading.sites[site]);
            let has_sites = has_part_call
                || sites.any(|it| it.takes_input() || matches!(it.role(), Role::Window { .. }));
            let is_right = function.is_component && scope.is_same_place(&function.scope);
            let is_marked_by_hand = !function.is_component
                && function.sites.iter().all(|it| it.obstacle.is_some())
                && !has_part_call
                && !function.events.is_empty();
            if has_sites && !is_right && !is_marked_by_hand && !function.is_helper {
                let why = match self.parts.get(&index) {
                    Some(_) => "it is drawn in several places, or for several values".to_owned(),
                    None if scope.is_default() => "it draws widgets".to_owned(),
                    None => format!("it is drawn only inside {}", scope.describe()),
                };
                placed.extend(Proposer::one(reading, |it| {
                    it.component(index, scope.options(), &why)
                }));
            }
            for call in self
                .calls_of(index)
                .into_iter()
                .filter(|_| self.parts.contains_key(&index))
            {
                let taken = copies.entry(self.scope_at(call).id()).or_default();
                used.extend(self.copy(call, &self.parts[&index], taken));
            }
        }
        placed.into_iter().chain(used).collect()
    }

    fn copy(
        &self,
        call: &DrawingCall<'_>,
        part: &str,
        taken: &mut BTreeSet<String>,
    ) -> Option<Proposal> {
        let reading = self.view.reading;
        let found = call
            .names
            .iter()
            .find_map(|&name| reading.call_at(call.caller, name));
        let text = found.and_then(|call| call.text.as_deref()).map(slug);
        let lent = lent(call.expr)
            .into_iter()
            .filter_map(|it| Some(slug(it.rsplit('.').next()?)));
        let is_wrapper = self
            .view
            .frame
            .showings
            .iter()
            .any(|it| it.wrapper == Some(call.callee));
        let names = text
            .into_iter()
            .chain(lent)
            .filter(|it| !is_wrapper && !it.is_empty());
        let caller = snake_case(&reading.functions[call.caller].name);
        let name = unique(names.chain([snake_case(part), caller]).collect(), taken);
        let others = self
            .view
            .frame
            .calls
            .iter()
            .filter(|it| it.caller == call.caller);
        let others = Vec::from_iter(others.map(|it| it.names[1].start()));
        Proposer::one(reading, |proposer| {
            // Were the caller no component yet, its own proposal would say which.
            proposer.assume_component(call.caller);
            let holder = proposer.holder_of_call(call.caller, call.expr, &others);
            let options = [format!("uses = {part:?}"), format!("name = {name:?}")];
            proposer.attribute(
                call.caller,
                &holder,
                "scope",
                options,
                "it draws a copy of that part",
            )
        })
    }
}

/// Whether a function, or one that it calls, has sites whose place depends on its own.
fn has_loose_sites(view: &View<'_>, function: usize) -> bool {
    let (reading, mut seen, mut pending) = (view.reading, BTreeSet::new(), vec![function]);
    while let Some(index) = pending.pop() {
        let own = &reading.functions[index].scope;
        if !seen.insert(index) || index != function && !own.is_default() {
            continue;
        }
        let is_loose = |site: usize| {
            let read = &reading.sites[site];
            read.takes_input() && own.holds(&DeclaredScope::of(read.place().clone(), false))
        };
        if reading.sites_of(index).any(is_loose) {
            return true;
        }
        let stays = |call: &&DrawingCall<'_>| {
            let found = call
                .names
                .iter()
                .find_map(|&name| reading.call_at(index, name));
            found.is_none_or(|found| own.holds(&found.scope))
        };
        let calls = view.frame.calls.iter().filter(|call| call.caller == index);
        pending.extend(calls.filter(stays).map(|call| call.callee));
    }
    false
}

/// Whether calls of one function draw it for different labels or values.
pub(super) fn differ(view: &View<'_>, calls: &[&DrawingCall<'_>]) -> bool {
    let given = calls.iter().map(|call| {
        let found = view.reading.call_at(call.caller, call.names[0]);
        (found.and_then(|it| it.text.clone()), lent(call.expr))
    });
    BTreeSet::from_iter(given).len() > 1
}

/// The fields that a call works on, and the lists of choices that it is given.
fn lent(call: &Expr) -> Vec<String> {
    let (receiver, arguments) = match call {
        Expr::MethodCall(call) => (Some(&*call.receiver), &call.args),
        Expr::Call(call) => (None, &call.args),
        _ => return Vec::new(),
    };
    let referents = arguments.iter().filter_map(|argument| match argument {
        Expr::Reference(reference)
            if reference.mutability.is_some() || matches!(*reference.expr, Expr::Array(_)) =>
        {
            Some(&*reference.expr)
        }
        Expr::Path(path) if path.path.segments.len() > 1 => Some(argument),
        _ => None,
    });
    let fields = receiver.filter(|it| matches!(it, Expr::Field(_)));
    let spelled = referents
        .chain(fields)
        .map(|it| it.to_token_stream().to_string().replace(' ', ""));
    spelled
        .filter(|it| !it.split(['.', '[']).any(names_ui))
        .collect()
}

fn is_vague(function: &str) -> bool {
    ["show", "ui", "draw", "render", "update", "view"].contains(&function)
}
