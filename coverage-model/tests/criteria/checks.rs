//! The errors and warnings of a model.

use eventcov_model::{Diagnostic, Model, limits};
use serde_json::{Value, json};

/// An event of the component that its id begins with.
fn event(id: &str, kind: &str, mut more: Value) -> Value {
    more["id"] = id.into();
    more["kind"] = kind.into();
    more["component"] = id.split('.').next().into();
    more
}

fn plain(id: &str) -> Value {
    event(id, "system-interaction", json!({}))
}

fn opener(id: &str, dialog: &str) -> Value {
    event(id, "restricted-focus", json!({"opens": dialog}))
}

fn closer(id: &str) -> Value {
    event(id, "termination", json!({}))
}

/// A sound model, and `events` from its line 2 on. `fields` are more of the file's.
fn model_text(fields: &str, events: &[Value]) -> String {
    let sound = [
        event("Main.file", "menu-open", json!({})),
        event("Main.find", "unrestricted-focus", json!({"opens": "Find"})),
        event("Main.next", "system-interaction", json!({"within": "Find"})),
        opener("Main.print", "Print"),
        closer("Print.ok"),
    ];
    let events: Vec<_> = events.iter().chain(&sound).map(Value::to_string).collect();
    let windows = if fields.contains("\"windows\"") {
        ""
    } else {
        r#""windows": [{"name": "Find", "component": "Main"}],"#
    };
    format!(
        "{{{fields} {windows} \"root\": \"Main\", \"events\": [\n{}]}}",
        events.join(",\n")
    )
}

fn check(fields: &str, events: &[Value]) -> Vec<Diagnostic> {
    Model::from_json("m.json", &model_text(fields, events))
        .map_or_else(|errors| errors, |model| model.warnings().to_vec())
}

/// Asserts the diagnostics: each as it is displayed, and a part of its fix.
#[track_caller]
fn assert_says(found: &[Diagnostic], errors: bool, expected: &[(&str, &str)]) {
    assert_eq!(
        found.iter().map(ToString::to_string).collect::<Vec<_>>(),
        expected
            .iter()
            .map(|(message, _)| *message)
            .collect::<Vec<_>>()
    );
    for (diagnostic, (_, fix)) in found.iter().zip(expected) {
        assert!(
            diagnostic.fix.contains(fix) && diagnostic.is_error() == errors,
            "{diagnostic:?}"
        );
    }
}

#[test]
fn a_sound_model_has_no_warning() {
    assert_says(&check("", &[]), false, &[]);
}

#[test]
fn each_mistake_in_an_event_gives_one_error() {
    let system = |more| event("Main.x", "system-interaction", more);
    for (mistake, message, fix) in [
        (
            opener("Main.x", "Pirnt"),
            "`Main.x` opens `Pirnt`, which is no known dialog",
            "did you mean `Print`?",
        ),
        (
            opener("Main.x", "Find"),
            "`Main.x` opens `Find`, which is no known dialog",
            "unrestricted-focus",
        ),
        (
            opener("Print.x", "Main"),
            "`Print.x` opens the root, `Main`",
            "close its dialog",
        ),
        (
            opener("Print.x", "Print"),
            "`Print.x` opens its own dialog, `Print`",
            "its own name",
        ),
        (
            system(json!({"within": "Main.fiel"})),
            "`Main.x` is within `Main.fiel`, which is no menu or window of `Main`",
            "did you mean `Main.file`?",
        ),
        (
            system(json!({"within": "find", "closes_window": true})),
            "`Main.x` is within `find`, which is no menu or window of `Main`",
            "did you mean `Find`?",
        ),
        (
            system(json!({"within": "Main.print"})),
            "`Main.x` is within `Main.print`, which is no menu or window of `Main`",
            "menu-open",
        ),
        (
            event("Print.x", "termination", json!({"within": "Main.file"})),
            "`Print.x` is within `Main.file`, which is no menu or window of `Print`",
            "belongs to `Main`",
        ),
        (
            event("Main.x", "unrestricted-focus", json!({"opens": "Fnid"})),
            "`Main.x` shows `Fnid`, which is no window of `Main`",
            "did you mean `Find`?",
        ),
        (
            event("Main.x", "unrestricted-focus", json!({"opens": "Print"})),
            "`Main.x` shows `Print`, which is no window of `Main`",
            "restricted-focus",
        ),
        (
            event("Main.x", "menu-open", json!({"within": "Main.x"})),
            "`Main.x` is within itself",
            "break the circle",
        ),
        (
            system(json!({"opens": "Print"})),
            "the system-interaction event `Main.x` has `opens`",
            "remove `opens`",
        ),
        (
            system(json!({"maybe": true})),
            "the system-interaction event `Main.x` has `maybe`",
            "remove `maybe`",
        ),
        (
            system(json!({"closes_window": true})),
            "`Main.x` has `closes_window`, but is in no window",
            "within its window",
        ),
        (
            event("Main.x", "restricted-focus", json!({})),
            "the restricted-focus event `Main.x` names no dialog",
            "`opens`",
        ),
        (
            event("Main.x", "unrestricted-focus", json!({})),
            "the unrestricted-focus event `Main.x` names no window",
            "name the window",
        ),
        (
            event("Main.x", "menu-open", json!({"closes_window": true})),
            "the menu-open event `Main.x` has `closes_window`",
            "remove",
        ),
        (
            event("Print.x", "termination", json!({"closes_dialog": true})),
            "the termination event `Print.x` has `closes_dialog`",
            "remove",
        ),
        (
            event(
                "Main.x",
                "restricted-focus",
                json!({"opens": "Print", "closes_dialog": true}),
            ),
            "the restricted-focus event `Main.x` has `closes_dialog` in the root, which no dialog can replace",
            "remove",
        ),
        (
            system(json!({"close_window": true})),
            "the format has no field `close_window`",
            "did you mean `closes_window`?",
        ),
        (plain(""), "an id or a name is empty", "name"),
    ] {
        assert_says(
            &check("", &[mistake]),
            true,
            &[(&format!("m.json:2: {message}"), fix)],
        );
    }
}

#[test]
fn all_mistakes_are_named_at_once() {
    let found = check(
        "",
        &[
            plain("Main.x"),
            plain("Main.x"),
            opener("Main.y", "Nowhere"),
        ],
    );
    let expected = [
        ("m.json:3: the event `Main.x` is declared twice", "rename"),
        (
            "m.json:4: `Main.y` opens `Nowhere`, which is no known dialog",
            "declare",
        ),
    ];
    assert_says(&found, true, &expected);
}

#[test]
fn an_error_names_the_place_in_the_source_if_there_is_one() {
    let mistake = event(
        "Main.x",
        "termination",
        json!({"opens": "Print", "locations": [{"file": "src/ui.rs", "line": 40}]}),
    );
    assert_says(
        &check("", &[mistake]),
        true,
        &[(
            "src/ui.rs:40: the termination event `Main.x` has `opens`",
            "remove",
        )],
    );
}

#[test]
fn mistakes_in_windows_and_the_root_are_errors() {
    for (window, message, fix) in [
        (
            r#"{"name": "Find", "component": "Main"}"#,
            "the window `Find` is declared twice",
            "rename",
        ),
        (
            r#"{"name": "Tab", "component": "Prnt"}"#,
            "the window `Tab` belongs to `Prnt`, which is no component",
            "did you mean `Print`?",
        ),
        (
            r#"{"name": "Tab", "component": "Main", "within": "Tab"}"#,
            "`Tab` is within itself",
            "circle",
        ),
        (
            r#"{"name": "Tab", "component": "Print", "within": "Find"}"#,
            "the window `Tab` is within `Find`, which is no window of `Print`",
            "declare",
        ),
    ] {
        let fields = format!(r#""windows": [{{"name": "Find", "component": "Main"}}, {window}],"#);
        assert_says(
            &check(&fields, &[]),
            true,
            &[(&format!("m.json:1: {message}"), fix)],
        );
    }
    let misrooted = model_text("", &[]).replace(r#""root": "Main""#, r#""root": "main""#);
    let expected = [(
        "m.json:1: the root `main` is no component of the model",
        "did you mean `Main`?",
    )];
    assert_says(
        &Model::from_json("m.json", &misrooted).unwrap_err(),
        true,
        &expected,
    );
}

#[test]
fn a_window_may_share_its_name_with_anything_but_a_menu() {
    let header = |kind, more| {
        [
            event("Main.more", kind, more),
            event(
                "Main.x",
                "system-interaction",
                json!({"within": "Main.more"}),
            ),
        ]
    };
    let fields = r#""windows": [{"name": "Find", "component": "Main"}, {"name": "Find", "component": "Print"}, {"name": "Main.more", "component": "Main"}],"#;
    assert_says(
        &check(
            fields,
            &header("unrestricted-focus", json!({"opens": "Main.more"})),
        ),
        false,
        &[],
    );
    let expected = [(
        "m.json:3: `Main.x` is within `Main.more`, which is both a menu and a window",
        "rename",
    )];
    assert_says(
        &check(fields, &header("menu-open", json!({}))),
        true,
        &expected,
    );
}

#[test]
fn dialogs_may_replace_each_other_but_not_stand_on_themselves() {
    let replacer = |id, dialog| {
        event(
            id,
            "restricted-focus",
            json!({"opens": dialog, "closes_dialog": true}),
        )
    };
    assert_says(
        &check(
            "",
            &[
                replacer("Print.next", "Page"),
                replacer("Page.back", "Print"),
            ],
        ),
        false,
        &[],
    );
    assert_says(
        &check(
            "",
            &[
                opener("Print.next", "Page"),
                opener("Page.again", "Print"),
                closer("Page.ok"),
            ],
        ),
        false,
        &[],
    );
    let found = check(
        "",
        &[opener("Print.next", "Page"), replacer("Page.back", "Print")],
    );
    let message = "m.json:2: `Print.next` opens `Page`, which `Print` can replace, so `Print` would stand on top of itself";
    assert_says(&found, true, &[(message, "closes_dialog")]);
}

#[test]
fn dialogs_that_nothing_opens_or_closes_get_one_warning() {
    assert_says(
        &check("", &[closer("About.ok"), plain("About.copy")]),
        false,
        &[("m.json:2: nothing opens the dialog `About`", "unprompted")],
    );
    assert_says(
        &check(
            r#""components": [{"name": "About", "unprompted": true}],"#,
            &[closer("About.ok")],
        ),
        false,
        &[],
    );
    assert_says(
        &check("", &[plain("About.copy"), opener("Main.about", "About")]),
        false,
        &[("m.json:2: nothing closes the dialog `About`", "termination")],
    );
    assert_says(
        &check(
            "",
            &[
                event("About.ok", "termination", json!({"maybe": true})),
                opener("Main.about", "About"),
            ],
        ),
        false,
        &[],
    );
}

#[test]
fn unreachable_events_get_a_warning() {
    let fields = r#""windows": [{"name": "Find", "component": "Main"}, {"name": "Log", "component": "Main"}],"#;
    let found = check(
        fields,
        &[
            event(
                "Main.about",
                "restricted-focus",
                json!({"within": "Log", "opens": "About"}),
            ),
            closer("About.ok"),
            event("Main.clear", "system-interaction", json!({"within": "Log"})),
        ],
    );
    let expected = [
        (
            "m.json:1: no event that can be reached shows the window `Log`",
            "add `shows = \"Log\"`",
        ),
        (
            "m.json:3: `About.ok` cannot be reached from the start of the application",
            "open `About`",
        ),
    ];
    assert_says(&found, false, &expected);
}

#[test]
fn nesting_is_accepted_up_to_its_limit() {
    let menus = |count: usize| -> Vec<_> {
        let within = |depth: usize| depth.checked_sub(1).map(|outer| format!("Main.m{outer}"));
        (0..count)
            .map(|depth| {
                event(
                    &format!("Main.m{depth}"),
                    "menu-open",
                    json!({"within": within(depth)}),
                )
            })
            .collect()
    };
    assert_says(&check("", &menus(limits::NESTING + 1)), false, &[]);
    assert_says(
        &check("", &menus(limits::NESTING + 2)),
        true,
        &[(
            "m.json:103: `Main.m101` is within more than 100 menus and windows",
            "nest",
        )],
    );
}

#[test]
fn a_circle_of_any_size_is_refused() {
    for size in [
        2,
        limits::NESTING,
        limits::NESTING + 1,
        limits::NESTING + 2,
        3 * limits::NESTING,
    ] {
        let menu = |index| {
            event(
                &format!("Main.m{index}"),
                "menu-open",
                json!({"within": format!("Main.m{}", (index + 1) % size)}),
            )
        };
        assert!(
            check("", &(0..size).map(menu).collect::<Vec<_>>())[0].is_error(),
            "{size}"
        );
    }
}

#[test]
fn what_can_happen_is_allowed_although_it_is_not_required() {
    let events = [
        event(
            "Main.close",
            "system-interaction",
            json!({"within": "Find", "closes_window": true}),
        ),
        event("Main.zoom", "system-interaction", json!({"global": true})),
        event(
            "Main.new",
            "system-interaction",
            json!({"within": "Main.file"}),
        ),
        plain("Main.type"),
        plain("Print.copies"),
        plain("Error.details"),
        closer("Error.ok"),
    ];
    let model = Model::from_json(
        "m.json",
        &model_text(
            r#""components": [{"name": "Error", "unprompted": true}],"#,
            &events,
        ),
    )
    .unwrap();
    for (first, second, allowed) in [
        ("Main.type", "Main.next", true),
        ("Print.ok", "Main.next", true),
        ("Main.close", "Main.next", false),
        ("Main.print", "Main.next", false),
        ("Print.copies", "Main.next", false),
        ("Main.type", "Main.new", false),
        ("Main.print", "Main.zoom", true),
        ("Print.copies", "Main.zoom", true),
        ("Main.zoom", "Print.ok", true),
        ("Main.type", "Print.ok", false),
        ("Print.copies", "Error.ok", true),
        ("Error.ok", "Print.copies", true),
        ("Error.details", "Main.type", false),
        ("Error.ok", "Error.ok", true),
    ] {
        let [a, b] = [first, second].map(|id| model.find_event(id).unwrap());
        assert_eq!(model.allows(a, b), allowed, "{first} → {second}");
    }
}
