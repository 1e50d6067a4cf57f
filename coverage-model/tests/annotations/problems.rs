use serde_json::{Value, json};

use crate::source::Source;

/// The only diagnostic of these sites, as `line: message; fix`.
#[track_caller]
fn problem<const N: usize>(sites: [(Value, Value); N]) -> String {
    let mut source = Source::default();
    for (place, role) in sites {
        source.add(place, role);
    }
    let assembly = source.assemble();
    let [only] = assembly.diagnostics() else {
        panic!("{:#?}", assembly.diagnostics())
    };
    format!(
        "{}: {}; {}",
        only.location.as_ref().unwrap().line,
        only.message,
        only.fix
    )
}

fn event(options: Value) -> (Value, Value) {
    (json!({}), json!({"event": options}))
}

#[test]
fn unknown_names_get_a_suggestion() {
    let menu = event(json!({"name": "recent", "opens_menu": true}));
    let choice = (
        json!({"within": ["recnet"]}),
        json!({"event": {"name": "clear"}}),
    );
    assert_eq!(
        problem([menu, choice]),
        "2: unknown menu or window `recnet` in `Main`; did you mean `recent`?"
    );

    let window = (json!({}), json!({"window": {"name": "find"}}));
    let opener = event(json!({"name": "search", "shows": "fnd"}));
    assert_eq!(
        problem([window, opener]),
        "2: unknown window `fnd` in `Main`; did you mean `find`?"
    );

    let user = (
        json!({}),
        json!({"uses": {"part": "Picker", "name": "fill"}}),
    );
    assert!(problem([user]).starts_with("1: unknown part `Picker`; declare it"));
}

#[test]
fn a_submenu_is_suggested_with_its_whole_path() {
    let file = event(json!({"name": "file", "opens_menu": true}));
    let recent = (
        json!({"within": ["file"]}),
        json!({"event": {"name": "recent", "opens_menu": true}}),
    );
    let clear = (
        json!({"within": ["recent"]}),
        json!({"event": {"name": "clear"}}),
    );
    assert!(problem([file, recent, clear]).ends_with("did you mean `file.recent`?"));
}

#[test]
fn closing_and_quitting_each_have_their_place() {
    assert!(
        problem([event(json!({"name": "ok", "closes_dialog": true}))]).contains("is in no dialog")
    );
    let quit = (
        json!({"component": "About"}),
        json!({"event": {"name": "ok", "quits": true}}),
    );
    assert!(problem([quit]).ends_with("write `closes_dialog`"));
    assert!(
        problem([event(json!({"name": "escape", "dismiss": true}))])
            .contains("no dialog or window")
    );
}

#[test]
fn the_sites_of_one_event_must_agree() {
    let site =
        |option: &str, value: Value| event(json!({"name": "save", "named": true, option: value}));
    assert!(
        problem([site("opens", json!("A")), site("opens", json!("B"))])
            .starts_with("2: `Main.save` has another `opens` at src/lib.rs:1")
    );
    assert!(
        problem([site("opens", json!("A")), site("quits", json!(true))])
            .contains("both `opens` and `quits`")
    );
}

#[test]
fn a_part_must_be_used_and_not_by_itself() {
    let member = (json!({"part": "Tree"}), json!({"event": {"name": "fold"}}));
    assert!(problem([member]).starts_with("1: nothing uses the part `Tree`"));

    let uses = json!({"uses": {"part": "Tree", "name": "child"}});
    let recursive = problem([(json!({}), uses.clone()), (json!({"part": "Tree"}), uses)]);
    assert!(recursive.starts_with("2: the part `Tree` uses itself"));
}

#[test]
fn parts_that_multiply_without_bound_are_refused() {
    let mut source = Source::default();
    source.add(json!({}), json!({"uses": {"part": "P0", "name": "top"}}));
    for level in 0..40 {
        for name in ["left", "right"] {
            let uses = json!({"uses": {"part": format!("P{}", level + 1), "name": name}});
            source.add(json!({"part": format!("P{level}")}), uses);
        }
    }
    let assembly = source.assemble();
    assert!(
        assembly.diagnostics()[0]
            .message
            .contains("more than 50000 sites")
    );
}

#[test]
fn a_window_without_a_scope_gets_both_lines() {
    let window = (
        json!({}),
        json!({"unscoped": {"container": "Window", "title": "Page setup…"}}),
    );
    let text = problem([window]);
    assert!(
        text.contains(r#"#[scope(component = "PageSetup")]"#),
        "{text}"
    );
    assert!(
        text.contains(r#"#[scope(window = "page_setup")]"#),
        "{text}"
    );
}
