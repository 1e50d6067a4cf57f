use eventcov_model::annotations::{Assembly, AssemblyOptions};
use serde_json::json;

use crate::source::{Source, entry, ids};

#[test]
fn only_sites_that_give_one_name_are_one_event() {
    let mut source = Source::default();
    let button = source.event(json!({}), json!({"name": "save", "named": true}));
    let key = source.event(
        json!({}),
        json!({"name": "save", "named": true, "opens": "Save"}),
    );
    source.event(
        json!({}),
        json!({"name": "save", "distinctions": ["click", "toolbar"]}),
    );
    let assembly = source.assemble_cleanly();

    assert_eq!(ids(&assembly), ["Main.save", "Main.save_click"]);
    assert_eq!(
        assembly.event_of(button, None, &[]),
        assembly.event_of(key, None, &[])
    );
    assert_eq!(entry(&assembly, "Main.save").opens.as_deref(), Some("Save"));
    assert_eq!(entry(&assembly, "Main.save").locations.len(), 2);
}

#[test]
fn namesakes_are_told_apart_by_their_best_distinction() {
    let mut source = Source::default();
    for (name, gesture, function) in [
        ("row", "click", "list"),
        ("row", "double_click", "list"),
        ("add", "click", "fonts"),
        ("add", "click", "colours"),
        ("tab", "click", "left"),
        ("tab", "click", "right"),
        ("tab", "drag", "left"),
        ("tab", "drag", "right"),
    ] {
        source.event(
            json!({}),
            json!({"name": name, "distinctions": [gesture, function]}),
        );
    }
    assert_eq!(
        ids(&source.assemble_cleanly()),
        [
            "Main.row",
            "Main.row_double_click",
            "Main.add_fonts",
            "Main.add_colours",
            "Main.tab_click_left",
            "Main.tab_click_right",
            "Main.tab_drag_left",
            "Main.tab_drag_right",
        ]
    );
}

#[test]
fn a_number_takes_no_other_events_id() {
    let mut source = Source::default();
    for name in ["ok", "ok", "ok_2"] {
        source.event(json!({}), json!({"name": name, "distinctions": ["click"]}));
    }
    let assembly = source.assemble();
    assert_eq!(ids(&assembly), ["Main.ok", "Main.ok_3", "Main.ok_2"]);
    assert_eq!(assembly.numbered(), ["Main.ok_3"]);
    assert!(!assembly.diagnostics()[0].is_error());
}

#[test]
fn choices_follow_a_menu_that_is_renamed() {
    let mut source = Source::default();
    for function in ["wide", "narrow"] {
        let options = json!({"name": "file", "opens_menu": true, "distinctions": [function]});
        let menu = source.event(json!({}), options);
        source.event(
            json!({"within": ["file"], "parent": menu}),
            json!({"name": "new"}),
        );
    }
    let assembly = source.assemble_cleanly();
    assert_eq!(
        entry(&assembly, "Main.file_narrow.new").within.as_deref(),
        Some("Main.file_narrow")
    );
    assert_eq!(assembly.model_file().events.len(), 4);
}

#[test]
fn a_site_counts_once_however_its_file_is_spelled() {
    let mut source = Source::default();
    source.event(json!({}), json!({"name": "new"}));
    let mut included = source.sites[0].clone();
    (included.key, included.declaration.file) = (77, r"tests\..\src\lib.rs".to_owned());
    source.sites.extend([included, source.sites[0].clone()]);

    let assembly = source.assemble_cleanly();
    assert_eq!(ids(&assembly), ["Main.new"]);
    assert_eq!(assembly.event_of(77, None, &[]), Some("Main.new"));
}

#[test]
fn each_label_is_an_event() {
    let mut source = Source::default();
    let each = json!([{"label": "LF", "name": "lf"}, {"label": "CRLF", "name": "crlf"}]);
    let site = source.event(json!({}), json!({"name": "ending", "each": each}));
    let assembly = source.assemble_cleanly();

    assert_eq!(ids(&assembly), ["Main.lf", "Main.crlf"]);
    assert_eq!(
        assembly.event_of(site, Some("CRLF"), &[]),
        Some("Main.crlf")
    );
    assert_eq!(assembly.event_of(site, Some("CR"), &[]), None);
    assert_eq!(assembly.event_of(site, None, &[]), None);
}

#[test]
fn a_librarys_component_yields_its_name_unless_it_is_listed() {
    let mut source = Source::default();
    source.event(json!({}), json!({"name": "quit", "opens": "Confirm"}));
    source.event(json!({"component": "Confirm"}), json!({"name": "yes"}));
    source.event(
        json!({"component": "Files"}),
        json!({"name": "delete", "opens": "Confirm"}),
    );
    source.event(json!({"component": "Confirm"}), json!({"name": "no"}));
    for site in &mut source.sites[2..] {
        site.package = "file-picker".to_owned();
    }

    let apart = source.assemble_cleanly();
    assert_eq!(
        ids(&apart),
        [
            "Main.quit",
            "Confirm.yes",
            "Files.delete",
            "file_picker::Confirm.no"
        ]
    );
    assert_eq!(entry(&apart, "Main.quit").opens.as_deref(), Some("Confirm"));
    assert_eq!(
        entry(&apart, "Files.delete").opens.as_deref(),
        Some("file_picker::Confirm")
    );

    let options = AssemblyOptions {
        root: Some("Editor".to_owned()),
        own_package: "app".to_owned(),
        listed_packages: vec!["file-picker".to_owned()],
    };
    let together = Assembly::new("app", &source.sites, &options);
    assert_eq!(
        ids(&together),
        ["Editor.quit", "Confirm.yes", "Files.delete", "Confirm.no"]
    );
}

#[test]
fn the_order_of_the_registries_does_not_matter() {
    let mut source = Source::default();
    let menu = source.event(json!({}), json!({"name": "file", "opens_menu": true}));
    for _ in 0..3 {
        source.event(
            json!({"within": ["file"], "parent": menu}),
            json!({"name": "recent"}),
        );
    }
    let forwards = source.assemble();
    source.sites.reverse();
    assert_eq!(source.assemble().model_file(), forwards.model_file());
}

#[test]
fn an_indirect_event_changes_no_other_id() {
    let mut source = Source::default();
    for (name, indirect, distinctions) in [
        ("row", true, ["click", "list"]),
        ("row", false, ["drag", "list"]),
        ("r", true, ["key", "canvas"]),
        ("r", false, ["key", "toolbar"]),
        ("wheel", true, ["input", "map"]),
        ("wheel", true, ["input", "list"]),
    ] {
        let options = json!({"name": name, "indirect": indirect, "distinctions": distinctions});
        source.event(json!({}), options);
    }
    assert_eq!(
        ids(&source.assemble_cleanly())
            .join(" ")
            .replace("Main.", ""),
        "row_click row r_canvas r wheel_map wheel_list"
    );
}
