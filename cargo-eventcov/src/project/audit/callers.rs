//! Works out the scope of a function from the places that call it.
//!
//! Calls are matched by name alone, so there is an answer only for a function whose name is its
//! own and whose callers all agree.

use std::collections::HashMap;
use std::hash::Hash;

use super::functions::{Call, Container, Function};
use super::scope::DeclaredScope;

/// The scope that each function should declare.
pub(crate) fn scopes(functions: &[Function]) -> Vec<DeclaredScope> {
    let callers = callers(functions);
    let own = |function: &Function| drawn_dialog(function).unwrap_or(function.scope.clone());
    let mut scopes: Vec<DeclaredScope> = functions.iter().map(own).collect();
    // Each round carries scopes one call deeper. Mutual recursion must not go on for ever.
    const DEEPEST: usize = 16;
    for _ in 0..DEEPEST {
        let inherit = |(function, callers): (&Function, &Vec<(usize, &Call)>)| {
            let mut outer = callers
                .iter()
                .map(|&(caller, call)| call.scope.moved(&functions[caller].scope, &scopes[caller]));
            let (own, first) = (own(function), outer.next());
            let agreed = first.filter(|first| outer.all(|other| other == *first));
            let inherits =
                |outer: &DeclaredScope| function.containers.is_empty() && own.falls_short_of(outer);
            agreed.filter(inherits).unwrap_or(own)
        };
        let next: Vec<DeclaredScope> = functions.iter().zip(&callers).map(inherit).collect();
        if next == scopes {
            break;
        }
        scopes = next;
    }
    scopes
}

/// A container without a scope, whose contents another function draws.
pub(super) struct Delegation<'a> {
    pub(super) caller: &'a Function,
    pub(super) container: &'a Container,
    pub(super) helper: &'a Function,
}

/// Each container that calls a component which is still directly in `Main`.
pub(super) fn delegations(functions: &[Function]) -> Vec<Delegation<'_>> {
    fn owner(function: &Function) -> Option<&str> {
        function.position.path.rsplit("::").nth(1)
    }
    let by_name = unique(functions, |function| &function.name);
    let by_type = unique(functions, |function| (owner(function), &function.name));
    let mut delegations = Vec::new();
    for caller in functions.iter().filter(|caller| !caller.is_wrapper()) {
        let callee = |call: &Call| {
            let method = by_type
                .get(&(owner(caller), &call.name))
                .filter(|_| call.on_self);
            Some(&functions[*method.or(by_name.get(&call.name))?])
        };
        for (index, container) in caller.containers.iter().enumerate() {
            let calls = caller
                .calls
                .iter()
                .filter(|call| call.container == Some(index));
            let helper = calls.filter_map(callee).find(|helper| {
                let is_unplaced = helper.is_component && helper.scope.is_default();
                is_unplaced && !helper.events.is_empty() && helper.location != caller.location
            });
            delegations.extend(helper.map(|helper| Delegation {
                caller,
                container,
                helper,
            }));
        }
    }
    delegations
}

/// The position of each function whose key no other has.
pub(super) fn unique<'a, K: Eq + Hash>(
    functions: &'a [Function],
    key: impl Fn(&'a Function) -> K,
) -> HashMap<K, usize> {
    let mut found = HashMap::new();
    for (index, function) in functions.iter().enumerate() {
        let entry = found.entry(key(function));
        entry.and_modify(|only| *only = None).or_insert(Some(index));
    }
    let only = |(key, index): (K, Option<usize>)| Some((key, index?));
    found.into_iter().filter_map(only).collect()
}

/// For each function, the others that call it.
pub(super) fn callers(functions: &[Function]) -> Vec<Vec<(usize, &Call)>> {
    let by_name = unique(functions, |function| &function.name);
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, function) in functions.iter().enumerate() {
        for call in &function.calls {
            let callee = by_name.get(&call.name).copied();
            if let Some(callee) = callee.filter(|&callee| callee != caller) {
                callers[callee].push((caller, call));
            }
        }
    }
    callers
}

/// A function that has no annotation yet, and draws one `Modal` and nothing else, is that dialog.
fn drawn_dialog(function: &Function) -> Option<DeclaredScope> {
    let [modal] = function.containers.as_slice() else {
        return None;
    };
    let is_bare =
        !function.is_component && function.events.is_empty() && function.scope.is_default();
    let holds_all = function.sites.iter().all(|site| site.container.is_some());
    let is_dialog = is_bare
        && !function.is_wrapper()
        && holds_all
        && modal.kind == "Modal"
        && modal.holds_sites;
    is_dialog.then(|| DeclaredScope::dialog(dialog_name(modal, function)))
}

/// `AddBook`, from the container's title or id, or else from the function that shows it.
pub(super) fn dialog_name(container: &Container, function: &Function) -> String {
    let mut path = function.position.path.rsplit("::");
    let telling = path.find(|name| !["show", "ui", "update", "draw"].contains(name));
    let words = container.title.as_deref().or(telling).unwrap_or("Dialog");
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        String::from_iter(first.chain(letters))
    };
    let name = String::from_iter(words.split(|c: char| !c.is_alphanumeric()).map(capitalised));
    if name.is_empty() {
        "Dialog".to_owned()
    } else {
        name
    }
}
