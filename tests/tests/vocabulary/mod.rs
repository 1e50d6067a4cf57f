//! Holds the finder's vocabulary against the source of every supported egui.

mod egui;

use std::collections::{BTreeMap, BTreeSet};

use eventcov_syntax::{Found, ProbeKind, survey};
use proc_macro2::{TokenStream, TokenTree};

use self::egui::{MEMBERS, Member};

/// What the finder should make of each member, by its type and name.
fn decisions() -> BTreeMap<(&'static str, &'static str), &'static str> {
    let mut decisions = BTreeMap::new();
    for section in include_str!("members.txt").split("\n[").skip(1) {
        let (heading, names) = section.split_once("]\n").unwrap();
        let (owner, decision) = heading.split_once(' ').unwrap();
        decisions.extend(
            names
                .split_whitespace()
                .map(|name| ((owner, name), decision)),
        );
    }
    decisions
}

/// A statement that uses a member, with this body in each closure.
fn use_of(member: &Member, closure: &str) -> String {
    let Member { owner, name, .. } = member;
    let value = match owner.as_str() {
        "Event" => return format!("if let Event::{name} {{ .. }} = event {{ react() }}"),
        "Context" => "ui.ctx()",
        "InputState" => "input",
        "Painter" => "ui.painter()",
        "PointerState" => "input.pointer",
        "RawInput" => "input.raw",
        "Response" => "ui.button(\"Go\")",
        _ => "ui",
    };
    let Some(parameters) = &member.parameters else {
        return format!("let _ = {value}.{name};");
    };
    let arguments = parameters.iter().map(|it| match it.is_closure {
        true => format!("|_| {closure}"),
        false => "argument".to_owned(),
    });
    format!(
        "let _ = {value}.{name}({});",
        Vec::from_iter(arguments).join(", ")
    )
}

fn component(body: &str) -> String {
    format!("#[component] fn f(ui: &mut Ui, input: &InputState, event: &egui::Event) {{ {body} }}")
}

#[test]
fn every_public_member_is_an_event_or_listed_or_known_to_be_harmless() {
    let mut undecided = decisions();
    let (decisions, mut wrong) = (undecided.clone(), BTreeSet::new());
    for member in MEMBERS
        .iter()
        .filter(|it| it.is_public && it.owner != "Painter")
    {
        let source = component(&use_of(member, "()"));
        let function = &survey(&syn::parse_str(&source).unwrap())[0];
        let found = match (function.events.len(), function.passed_over.len()) {
            (0, 0) => "harmless",
            (0, _) => "listed",
            _ => "event",
        };
        let key = (member.owner.as_str(), member.name.as_str());
        undecided.retain(|decided, _| *decided != key);
        let is_method = |it: &Member| it.parameters.is_some() && (&*it.owner, &*it.name) == key;
        if member.parameters.is_none() && MEMBERS.iter().any(is_method) {
            continue;
        }
        let decided = decisions.get(&key).unwrap_or(&"absent");
        if *decided != found {
            let (owner, name) = key;
            wrong.insert(format!(
                "{owner}::{name} is {found}, and {decided} in members.txt"
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(undecided.is_empty(), "no egui has these: {undecided:?}");
}

/// Whether `closure` is named among the arguments of a call of one of the `locking` methods.
fn runs_under(
    tokens: TokenStream,
    closure: &str,
    locking: &BTreeSet<&str>,
    is_locked: bool,
) -> bool {
    let mut previous = String::new();
    tokens.into_iter().any(|token| {
        let before = std::mem::take(&mut previous);
        match token {
            TokenTree::Group(group) => {
                let is_locked = is_locked || locking.contains(before.as_str());
                runs_under(group.stream(), closure, locking, is_locked)
            }
            other => {
                previous = other.to_string();
                is_locked && previous == closure && before != "."
            }
        }
    })
}

#[test]
fn a_probe_leaves_the_context_alone_in_exactly_the_closures_that_egui_runs_under_its_lock() {
    let closures = |member: &'static Member| {
        let parameters = member.parameters.iter().flatten();
        parameters.filter(|it| it.is_closure).map(|it| &it.name)
    };
    let methods = Vec::from_iter(MEMBERS.iter().filter(|it| closures(it).next().is_some()));
    // These store their closure under the lock, and the backend calls it later.
    let stores = ["show_viewport_deferred"];
    let mut locking = BTreeSet::from(["read", "write"]);
    while let Some(method) = methods.iter().find(|method| {
        let runs =
            |closure: &String| runs_under(method.body.parse().unwrap(), closure, &locking, false);
        !locking.contains(&*method.name)
            && !stores.contains(&&*method.name)
            && closures(method).any(runs)
    }) {
        locking.insert(&method.name);
    }
    assert!(locking.contains("input_for") && !locking.contains("horizontal"));

    let mut wrong = BTreeSet::new();
    for method in methods.iter().filter(|it| it.is_public) {
        let source = component(&use_of(method, "row.dragged()"));
        let found = Found::in_item(&syn::parse_str(&source).unwrap());
        let asks = |kind: &ProbeKind| matches!(kind, ProbeKind::Response(_, Some(test)) if test.methods.contains(&"dragged"));
        if found.probes.iter().any(|probe| asks(&probe.kind)) == locking.contains(&*method.name) {
            wrong.insert((&method.owner, &method.name));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
