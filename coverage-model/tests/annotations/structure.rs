use eventcov_model::{Kind, Model};
use serde_json::json;

use crate::source::{Source, entry, ids};

#[test]
fn a_header_shows_a_window_or_in_a_menu_a_submenu() {
    let mut source = Source::default();
    let header = source.event(
        json!({}),
        json!({"name": "more", "header": true, "open_at_start": true}),
    );
    let place = json!({"within": ["more"], "parent": header});
    let menu = source.event(place, json!({"name": "sort", "opens_menu": true}));
    source.event(
        json!({"within": ["more", "sort"], "parent": menu}),
        json!({"name": "by", "header": true}),
    );
    let assembly = source.assemble_cleanly();

    assert_eq!(entry(&assembly, "Main.more").kind, Kind::UnrestrictedFocus);
    assert_eq!(entry(&assembly, "Main.more.sort.by").kind, Kind::MenuOpen);
    let [window] = &assembly.model_file().windows[..] else {
        panic!("one window")
    };
    assert_eq!((&*window.name, window.open_at_start), ("Main.more", true));
    Model::new(assembly.model_file().clone()).unwrap();
}

#[test]
fn shows_means_the_nearest_window_of_its_name() {
    let mut source = Source::default();
    source.add(json!({}), json!({"window": {"name": "options"}}));
    source.add(json!({}), json!({"window": {"name": "fonts"}}));
    source.add(
        json!({"within": ["options"]}),
        json!({"window": {"name": "fonts"}}),
    );
    source.event(json!({}), json!({"name": "outer", "shows": "fonts"}));
    source.event(
        json!({"within": ["options"]}),
        json!({"name": "tab", "shows": "fonts"}),
    );
    let assembly = source.assemble_cleanly();

    assert_eq!(
        entry(&assembly, "Main.outer").opens.as_deref(),
        Some("Main.fonts")
    );
    assert_eq!(
        entry(&assembly, "Main.options.tab").opens.as_deref(),
        Some("Main.options.fonts")
    );
}

#[test]
fn dismissing_is_the_marked_event_or_one_of_its_own() {
    let mut source = Source::default();
    let (save, about) = (json!({"component": "Save"}), json!({"component": "About"}));
    source.event(
        save.clone(),
        json!({"name": "cancel", "closes_dialog": true, "dismiss": true}),
    );
    let escape_save = source.add(save, json!("dismiss"));
    source.event(about.clone(), json!({"name": "dismiss"}));
    let escape_about = source.add(about.clone(), json!("dismiss"));
    let elsewhere = source.event(about, json!({"name": "escape", "dismiss": true}));
    source.add(json!({}), json!({"window": {"name": "find"}}));
    let cross = source.add(json!({"within": ["find"]}), json!("dismiss"));
    let assembly = source.assemble_cleanly();

    assert_eq!(
        assembly.event_of(escape_save, None, &[]),
        Some("Save.cancel")
    );
    assert_eq!(
        assembly.event_of(escape_about, None, &[]),
        Some("About.dismiss_dialog")
    );
    assert_eq!(
        assembly.event_of(elsewhere, None, &[]),
        Some("About.dismiss_dialog")
    );
    assert_eq!(
        entry(&assembly, "About.dismiss_dialog").kind,
        Kind::Termination
    );
    assert_eq!(
        assembly.event_of(cross, None, &[]),
        Some("Main.find.dismiss")
    );
    assert!(entry(&assembly, "Main.find.dismiss").closes_window);
    assert_eq!(assembly.model_file().events.len(), 4);
}

#[test]
fn each_use_of_a_part_has_its_own_events() {
    let mut source = Source::default();
    let hue = source.event(json!({"part": "Slider"}), json!({"name": "value"}));
    let inner = source.add(
        json!({"part": "Picker"}),
        json!({"uses": {"part": "Slider", "name": "hue"}}),
    );
    source.event(json!({}), json!({"name": "format", "opens_menu": true}));
    let fill = source.add(
        json!({}),
        json!({"uses": {"part": "Picker", "name": "fill"}}),
    );
    let text = source.add(
        json!({"within": ["format"]}),
        json!({"uses": {"part": "Picker", "name": "text"}}),
    );
    let assembly = source.assemble_cleanly();

    assert_eq!(
        ids(&assembly),
        [
            "Main.fill.hue.value",
            "Main.format.text.hue.value",
            "Main.format"
        ]
    );
    assert_eq!(
        assembly.event_of(hue, None, &[fill, inner]),
        Some("Main.fill.hue.value")
    );
    assert_eq!(
        assembly.event_of(hue, None, &[text, inner]),
        Some("Main.format.text.hue.value")
    );
    assert_eq!(assembly.event_of(hue, None, &[]), None);
    assert_eq!(entry(&assembly, "Main.fill.hue.value").within, None);
    assert_eq!(
        entry(&assembly, "Main.format.text.hue.value")
            .within
            .as_deref(),
        Some("Main.format")
    );
}

#[test]
fn the_choices_of_a_skipped_menu_stand_where_it_does() {
    let mut source = Source::default();
    let menu = source.add(
        json!({}),
        json!({"skip": {"name": "debug", "reason": "for us"}}),
    );
    source.event(
        json!({"within": ["debug"], "parent": menu}),
        json!({"name": "dump"}),
    );
    let assembly = source.assemble_cleanly();
    assert_eq!(ids(&assembly), ["Main.dump"]);
    assert_eq!(assembly.skipped()[0].id, "Main.debug");
}
