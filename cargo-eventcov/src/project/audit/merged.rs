//! Events that stand for several buttons, so that a test of any one of them would cover all.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::Diagnostic;
use eventcov_model::report::MergedSite;
use eventcov_syntax::{Choices, Relay, Repetition};

use super::callers;
use super::functions::{Call, Event, Function};

/// The events, and a warning for each of those whose author has not said that it is one.
#[derive(Default)]
pub(super) struct Merged {
    pub(super) sites: Vec<MergedSite>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Merged {
    pub(super) fn find(functions: &[Function]) -> Self {
        let mut merged = Self::default();
        for (function, calls) in functions.iter().zip(callers::callers(functions)) {
            merged.by_callers(function, &calls);
            for event in &function.events {
                match &event.repetition {
                    Some(Repetition::Loop(choices)) => {
                        if let Some(choices) = fixed(choices, functions) {
                            merged.by_loop(function, event, choices);
                        }
                    }
                    Some(Repetition::Closure { name, calls }) => {
                        merged.by_closure(function, event, name, *calls);
                    }
                    None => {}
                }
            }
        }
        merged.by_name(functions);
        merged.sites.sort_by(|a, b| a.location.cmp(&b.location));
        merged.sites.dedup_by(|a, b| a.location == b.location);
        merged
    }

    fn add(&mut self, function: &Function, event: &Event, buttons: usize) {
        self.sites.push(MergedSite {
            location: event.location.clone(),
            function: function.position.path.clone(),
            name: event.name.clone(),
            buttons,
        });
    }

    fn warn(&mut self, event: &Event, message: String, remedy: &str) {
        let name = &event.name;
        let fix =
            format!("{remedy}; if they are one event, say so with `#[event(name = {name:?})]`");
        if !event.is_named {
            (self.warnings).push(
                Diagnostic::warning(message, fix)
                    .at(event.location.clone())
                    .perhaps_fixed(),
            );
        }
    }

    fn by_loop(&mut self, function: &Function, event: &Event, choices: &Choices) {
        self.add(function, event, choices.count);
        let each = match choices.labels().as_slice() {
            [] => "[\"…\", \"…\"]".to_owned(),
            labels => format!("{labels:?}"),
        };
        let name = &event.name;
        let message = format!("the fixed choices of this loop are all one event, `{name}`");
        let remedy = format!("list their labels with `#[event(each = {each})]`");
        self.warn(event, message, &remedy);
    }

    fn by_closure(&mut self, function: &Function, event: &Event, closure: &str, calls: usize) {
        self.add(function, event, calls);
        let name = &event.name;
        let message = format!("the calls of the closure `{closure}` are all one event, `{name}`");
        let remedy = format!(
            "put `#[event(forwards)]` on its `let`, and then `#[event]` on each call or, if it \
             returns a `bool`, `helpers = [{closure}]` in the `#[component]`"
        );
        self.warn(event, message, &remedy);
    }

    fn by_callers(&mut self, function: &Function, calls: &[(usize, &Call)]) {
        let labels = BTreeSet::from_iter(calls.iter().filter_map(|(_, call)| call.text.as_deref()));
        let is_relay = function.relay == Some(Relay::Input);
        let (buttons, called) = match Vec::from_iter(labels).as_slice() {
            all @ [first, second, ..] => (
                all.len(),
                format!(
                    "with {} labels, such as {first:?} and {second:?}",
                    all.len()
                ),
            ),
            [] if is_relay && calls.len() > 1 => {
                (calls.len(), format!("in {} places", calls.len()))
            }
            _ => return,
        };
        let mut varying = function.events.iter().filter(|event| event.varies);
        (varying.clone()).for_each(|event| self.add(function, event, buttons));
        if varying.all(|event| event.is_named) {
            return;
        }
        let name = &function.name;
        let message = format!("`{name}` is called {called}, but all its calls share their events");
        let marking = if is_relay {
            format!("add `helpers = [{name}]` to the `#[component]` of its callers")
        } else {
            "put `#[event]` on each call".to_owned()
        };
        let fix = format!(
            "annotate it `#[eventcov::handler(forwards)]` instead, and {marking}; if they are one \
             event, give its widget a `name`"
        );
        (self.warnings).push(
            Diagnostic::warning(message, fix)
                .at(function.location.clone())
                .perhaps_fixed(),
        );
    }

    /// One `name` suits two ways to do one thing. It is a slip where neither label nor code agree.
    fn by_name(&mut self, functions: &[Function]) {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        for function in functions {
            let named = function.events.iter().filter(|event| event.is_named);
            for event in named.filter(|event| event.label.is_some()) {
                let id = (event.scope.as_component(), &event.name);
                by_id.entry(id).or_default().push((function, event));
            }
        }
        for sites in by_id.values() {
            let mut distinct: Vec<(&Function, &Event)> = Vec::new();
            for &(function, event) in sites {
                let differs = |(_, other): &(_, &Event)| {
                    other.label != event.label && effect(other) != effect(event)
                };
                if distinct.iter().all(differs) {
                    distinct.push((function, event));
                }
            }
            let [(function, first), others @ ..] = &distinct[..] else {
                continue;
            };
            if !others.is_empty() {
                self.add(function, first, distinct.len());
            }
            for (_, event) in others {
                let [own, other] = [event, first].map(|it| it.label.as_deref().unwrap_or_default());
                let message = format!(
                    "{own:?} and {other:?} ({}) run different code, but are one event, `{}`",
                    first.location, event.name
                );
                let fix =
                    "give each its own `name`; if they do the same, let both call one function";
                (self.warnings).push(Diagnostic::warning(message, fix).at(event.location.clone()));
            }
        }
    }
}

/// The choices of a loop, or of the function that it gets them from if they are fixed there.
pub(crate) fn fixed<'a>(choices: &'a Choices, functions: &'a [Function]) -> Option<&'a Choices> {
    let Some(name) = &choices.function else {
        return Some(choices);
    };
    let mut called = functions.iter().filter(|function| function.name == *name);
    let returned = called.next()?.choices.as_ref();
    returned.filter(|it| it.function.is_none() && called.all(|other| other.choices.is_some()))
}

/// An entry closes its menu, which the button that does the same in a toolbar need not.
fn effect(event: &Event) -> String {
    let code = event.effect.replace([' ', ';', '{', '}'], "");
    code.replace("ui.close()", "")
        .replace("ui.close_menu()", "")
}
