//! Works out the scope of a function from the places that call it.
//!
//! Calls are matched by name alone, so there is an answer only for a function whose name is its
//! own and whose callers all agree.

use std::collections::HashMap;

use super::functions::{Call, Container, Function};
use super::scope::Scope;

/// The scope that each function should declare.
pub(crate) fn scopes(functions: &[Function]) -> Vec<Scope> {
    let callers = callers(functions);
    let own = |function: &Function| drawn_dialog(function).unwrap_or(function.scope.clone());
    let mut scopes: Vec<Scope> = functions.iter().map(own).collect();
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
                |outer: &Scope| function.containers.is_empty() && own.falls_short_of(outer);
            agreed.filter(inherits).unwrap_or(own)
        };
        let next: Vec<Scope> = functions.iter().zip(&callers).map(inherit).collect();
        if next == scopes {
            break;
        }
        scopes = next;
    }
    scopes
}

/// For each function, the container without a scope that holds all of its calls.
pub(super) fn containers(functions: &[Function]) -> Vec<Option<(usize, &Container)>> {
    let shared = |callers: Vec<(usize, &Call)>| {
        let mut places = callers
            .iter()
            .map(|(caller, call)| (*caller, call.container));
        let (caller, container) = places
            .next()
            .filter(|first| places.all(|other| other == *first))?;
        Some((caller, &functions[caller].containers[container?]))
    };
    callers(functions).into_iter().map(shared).collect()
}

/// For each function, the others that call it.
fn callers(functions: &[Function]) -> Vec<Vec<(usize, &Call)>> {
    let mut by_name: HashMap<&str, Option<usize>> = HashMap::new();
    for (index, function) in functions.iter().enumerate() {
        let entry = by_name.entry(&function.name);
        entry
            .and_modify(|unique| *unique = None)
            .or_insert(Some(index));
    }
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, function) in functions.iter().enumerate() {
        for call in &function.calls {
            let callee = by_name.get(call.name.as_str()).copied().flatten();
            if let Some(callee) = callee.filter(|&callee| callee != caller) {
                callers[callee].push((caller, call));
            }
        }
    }
    callers
}

/// A function that has no annotation yet, and draws one `Modal` and nothing else, is that dialog.
fn drawn_dialog(function: &Function) -> Option<Scope> {
    let [modal] = function.containers.as_slice() else {
        return None;
    };
    let is_bare = !function.is_component && function.events == 0 && function.scope.is_default();
    let holds_all = function.sites.iter().all(|site| site.container.is_some());
    let is_dialog = is_bare
        && !function.is_wrapper()
        && holds_all
        && modal.kind == "Modal"
        && modal.holds_sites;
    is_dialog.then(|| Scope::dialog(dialog_name(modal, function)))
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
