//! Print > Properties.

use egui::{Context, Slider, TextEdit, Ui};

use super::form::{self, Answer};
use crate::printout::Finish;

#[derive(Debug)]
pub(super) struct Properties {
    pub(super) finish: Finish,
}

#[eventcov::component("Properties")]
impl Properties {
    pub(super) fn new(finish: Finish) -> Self {
        Self { finish }
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Printer properties", 340.0, |ui| {
            self.controls(ui);
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui.button("OK").clicked() {
                    answer = Some(Answer::Ok);
                }
                if ui.button("Restore defaults").clicked() {
                    self.finish = Finish::default();
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        answer
    }

    fn controls(&mut self, ui: &mut Ui) {
        let finish = &mut self.finish;
        form::section(ui, "Lines");
        ui.horizontal(|ui| {
            ui.radio_value(&mut finish.double_spaced, false, "Single spacing");
            ui.radio_value(&mut finish.double_spaced, true, "Double spacing");
        });
        ui.add(Slider::new(&mut finish.tab_width, 1..=8).text("Tab width"));
        form::section(ui, "In the margins");
        ui.horizontal(|ui| {
            ui.checkbox(&mut finish.title, "Title");
            ui.checkbox(&mut finish.line_numbers, "Line numbers");
            ui.checkbox(&mut finish.border, "Border");
        });
        ui.horizontal(|ui| {
            let label = ui.label("Stamp");
            ui.add(TextEdit::singleline(&mut finish.stamp))
                .labelled_by(label.id);
        });
        form::section(ui, "Between pages");
        ui.horizontal(|ui| {
            ui.radio_value(&mut finish.form_feed, true, "Form feed");
            ui.radio_value(&mut finish.form_feed, false, "Dashed line");
        });
        ui.checkbox(&mut finish.reverse, "Last page first");
    }
}
