//! What a call does, by the name of its function.

use std::collections::{BTreeSet, HashMap};

use eventcov_model::Location;
use eventcov_model::annotations::Symbol;
use syn::visit::Visit;
use syn::{FnArg, Type};

use super::index::{Function, FunctionKind, Index, owned_types};
use super::summary::{Start, Summary};
use super::walk::Walk;

/// Calls are followed no deeper, so that a long chain of them cannot overflow the stack.
const DEEPEST: usize = 16;

/// What each function does to the instances of one type.
pub(super) struct Summaries<'a> {
    pub(super) index: &'a Index<'a>,
    pub(super) state: &'a str,
    /// The state, and the types that hold one.
    pub(super) holders: &'a BTreeSet<String>,
    known: HashMap<usize, Summary>,
    depth: usize,
}

impl<'a> Summaries<'a> {
    pub(super) fn new(index: &'a Index<'a>, state: &'a str) -> Self {
        Self {
            index,
            state,
            holders: index.holders(state),
            known: HashMap::new(),
            depth: 0,
        }
    }

    pub(super) fn of_test(&mut self, test: usize) -> Summary {
        let function = &self.index.functions[test];
        let mut summary = self.of_function(test);
        if self.takes_instance(function) {
            let line = function.body.brace_token.span.open().start().line;
            let at = Location::new(&function.file, line as u32);
            summary = Summary::new_instance(at).then(summary);
            summary.start = Start::Variables;
        }
        if let FunctionKind::Test {
            has_cases: true, ..
        } = function.role
        {
            summary.shares_context |= summary.made > 0 && !summary.makes_context;
            summary = summary.repeated();
        }
        summary
    }

    /// A call of any method of this name. One that is no handler may as well be a library's.
    pub(super) fn method(&mut self, name: &str, at: &Location) -> Summary {
        let methods = self.index.named(name).filter(|(_, it)| it.is_method());
        let (handlers, others): (Vec<_>, Vec<_>) =
            methods.partition(|(_, it)| it.role == FunctionKind::Handler);
        let mut call = |functions: Vec<_>| self.any_of(functions.into_iter(), at);
        match (call(handlers), call(others)) {
            (Some(handler), Some(other)) if other.has_events() => handler.or(other),
            (Some(only), _) | (None, Some(only)) => only,
            (None, None) => Summary::default(),
        }
    }

    /// A call of `name`, or of `owner::name` where the owner is a type.
    pub(super) fn function(&mut self, owner: Option<&str>, name: &str, at: &Location) -> Summary {
        let functions = self.index.named(name);
        let functions = functions.filter(|(_, it)| it.owner.as_deref() == owner);
        if let Some(summary) = self.any_of(functions, at) {
            return summary;
        }
        let is_derived = owner.is_some_and(|owner| self.holders.contains(owner))
            && name.starts_with(char::is_lowercase)
            && name != "clone";
        match (owner, name) {
            (None, "new_recording" | "record_test") => Summary::of(Symbol::Mark),
            (None, _) if name == self.state => Summary::new_instance(at.clone()),
            _ if is_derived => Summary::new_instance(at.clone()),
            _ => Summary::default(),
        }
    }

    fn any_of(
        &mut self,
        functions: impl Iterator<Item = (usize, &'a Function<'a>)>,
        at: &Location,
    ) -> Option<Summary> {
        let calls = functions.map(|(number, _)| self.call(number, at));
        calls.reduce(Summary::or)
    }

    fn call(&mut self, number: usize, at: &Location) -> Summary {
        let function = &self.index.functions[number];
        let mut summary = self.of_function(number);
        let output = function.signature.map(|signature| &signature.output);
        let returned =
            owned_types(|types| output.iter().for_each(|it| types.visit_return_type(it)));
        if !self.has_holder(&returned, function) {
            return summary;
        }
        if !function.is_method() && !self.takes_instance(function) {
            // A constructor gives one instance, however many it builds on the way.
            let is_constructor = function.owner.is_some() && !summary.has_events();
            if is_constructor || summary.made == 0 {
                let mut new = Summary::new_instance(at.clone());
                new.makes_context = summary.makes_context;
                summary = new.then(summary.events_only());
            }
        }
        if summary.made > 0 {
            summary.made_at = [at.clone()].into();
        }
        summary
    }

    fn of_function(&mut self, number: usize) -> Summary {
        let function = &self.index.functions[number];
        match function.role {
            FunctionKind::Handler => return Summary::of(Symbol::Handler(function.name.clone())),
            FunctionKind::Component => return Summary::any_events(),
            _ if self.depth == DEEPEST => return Summary::default(),
            _ => {}
        }
        if let Some(known) = self.known.get(&number) {
            return known.clone();
        }
        // What a recursive call finds.
        self.known.insert(number, Summary::default());
        self.depth += 1;
        let mut summary = Walk::function(self, function);
        self.depth -= 1;
        // What the application makes while it runs is part of it.
        if function.is_method()
            && (function.owner.as_ref()).is_some_and(|it| self.index.is_state(it))
        {
            summary = summary.events_only();
        }
        self.known.insert(number, summary.clone());
        summary
    }

    fn takes_instance(&self, function: &Function<'_>) -> bool {
        let mut inputs = function.signature.iter().flat_map(|it| &it.inputs);
        inputs.any(|input| matches!(input, FnArg::Typed(it) if self.owns(&it.ty, function)))
    }

    /// Whether a value of a type that is written in `function` owns an instance.
    pub(super) fn owns(&self, written: &Type, function: &Function<'_>) -> bool {
        self.has_holder(&owned_types(|types| types.visit_type(written)), function)
    }

    pub(super) fn has_holder(&self, types: &BTreeSet<String>, function: &Function<'_>) -> bool {
        let own = function.owner.iter().filter(|_| types.contains("Self"));
        types.iter().chain(own).any(|it| self.holders.contains(it))
    }
}
