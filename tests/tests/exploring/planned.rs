//! What the planned tests do beyond the sequences that count.

use eventcov_tests::{Project, items, spelled};
use serde_json::json;

#[test]
fn a_drag_is_aimed_at_each_drop_target_and_files_are_dropped() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"use egui::{Id, Sense, Ui};

           #[derive(Default)]
           pub struct App { pub broken: bool }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut Ui) {
                   sources(ui);
                   ui.add_space(200.0);
                   #[event(name = "trash")]
                   if let Some(_) = ui.label("Trash").dnd_release_payload::<u8>() {}
                   #[event(name = "second")]
                   if let Some(_) = ui.label("Shelf").dnd_release_payload::<char>() {}
                   #[event(name = "zone")]
                   let (_, _dropped) = ui.dnd_drop_zone::<u8, _>(Default::default(), |ui| ui.label("Here"));
                   #[event(name = "files")]
                   if !ui.input(|input| input.raw.dropped_files.is_empty()) {}
               }
           }

           #[eventcov::handler(forwards)]
           fn sources(ui: &mut Ui) {
               ui.allocate_response(egui::vec2(40.0, 20.0), Sense::drag());
               ui.dnd_drag_source(Id::unique("number"), 1_u8, |ui| ui.label("Number"));
               ui.dnd_drag_source(Id::unique("letter"), 'a', |ui| ui.label("Letter"));
           }"#,
    );
    let report = project.run("--format json").exits(0).figures();
    assert_eq!(
        report.events(),
        ["Main.files", "Main.second", "Main.trash", "Main.zone"]
    );
    assert_eq!(report.0["lengths"][0]["with_generated"], 4);
    assert_eq!(report.0["exploration"]["blocked"], json!([]));
}

#[test]
fn a_global_event_comes_inside_each_dialog_before_each_way_to_close_it() {
    let project = Project::new("troubles");
    project.write(
        "src/lib.rs",
        r#"use egui::{Id, Key, Modal, Modifiers, Ui};

           #[derive(Default)]
           pub struct App { pub broken: bool, tab: usize, edited: [bool; 2], asking: Option<usize> }

           #[eventcov::component("Main")]
           impl App {
               pub fn ui(&mut self, ui: &mut Ui) {
                   #[event(global)]
                   if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Tab)) {
                       self.tab = 1 - self.tab;
                   }
                   if ui.button("Edit").clicked() {
                       self.edited[self.tab] = true;
                   }
                   #[event(opens = "Question", maybe)]
                   if ui.button("Reload").clicked() && self.edited[self.tab] {
                       self.asking = Some(self.tab);
                   }
                   #[scope(component = "Question")]
                   if let Some(asked) = self.asking {
                       Modal::new(Id::unique("question")).show(ui.ctx(), |ui| {
                           #[event(closes_dialog)]
                           if ui.button("Confirm").clicked() {
                               self.broken = asked != self.tab;
                               (self.edited[self.tab], self.asking) = (false, None);
                           }
                           #[event(closes_dialog)]
                           if ui.button("Cancel").clicked() {
                               self.asking = None;
                           }
                       });
                   }
               }
           }"#,
    );
    let without = project.run("--format json -- length_2").exits(0).figures();
    let report = project.run("--format json").exits(3).figures();
    let [failure] = items(&report.0["exploration"]["failures"]) else {
        panic!("{}", report.0["exploration"]);
    };
    assert_eq!(
        spelled(&failure["events"]),
        "Main.edit Main.reload Main.ctrl_tab Question.confirm"
    );
    assert_eq!(failure["tests"], json!(["global_events"]));
    assert_eq!(report.0["lengths"][1], without.0["lengths"][1]);
    assert_eq!(report.0["mismatches"], json!([]));
}
