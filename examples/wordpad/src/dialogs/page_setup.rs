//! File > Page setup, and the choice of printer inside it.

use egui::{Context, DragValue, Grid, Ui};

use super::form::{self, Answer};
use crate::page::{MAX_MARGIN, Orientation, Page, Paper, Pitch};

#[derive(Debug)]
pub(crate) struct PageSetup {
    pub(super) page: Page,
    printer: Option<Printer>,
}

#[eventcov::component("PageSetup")]
impl PageSetup {
    pub(crate) fn new(page: Page) -> Self {
        Self {
            page,
            printer: None,
        }
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Page setup", 320.0, |ui| {
            self.controls(ui);
            let grid = self.page.grid();
            ui.weak(format!(
                "{} lines of {} characters",
                grid.rows, grid.columns
            ));
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui.button("OK").clicked() {
                    answer = Some(Answer::Ok);
                }
                #[event(opens = "Printer")]
                if ui.button("Printer…").clicked() {
                    let pitch = self.page.pitch;
                    self.printer = Some(Printer { pitch });
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        self.show_printer(ctx);
        answer
    }

    fn controls(&mut self, ui: &mut Ui) {
        let page = &mut self.page;
        form::section(ui, "Paper");
        Grid::new("paper").show(ui, |ui| {
            ui.radio_value(&mut page.paper, Paper::A4, "A4");
            ui.radio_value(&mut page.paper, Paper::Letter, "Letter");
            ui.end_row();
            ui.radio_value(&mut page.orientation, Orientation::Portrait, "Portrait");
            ui.radio_value(&mut page.orientation, Orientation::Landscape, "Landscape");
        });
        form::section(ui, "Margins");
        Grid::new("margins").show(ui, |ui| {
            let label = ui.label("Left");
            ui.add(
                DragValue::new(&mut page.left)
                    .range(0..=MAX_MARGIN)
                    .suffix(" mm"),
            )
            .labelled_by(label.id);
            let label = ui.label("Right");
            ui.add(
                DragValue::new(&mut page.right)
                    .range(0..=MAX_MARGIN)
                    .suffix(" mm"),
            )
            .labelled_by(label.id);
            ui.end_row();
            let label = ui.label("Top");
            ui.add(
                DragValue::new(&mut page.top)
                    .range(0..=MAX_MARGIN)
                    .suffix(" mm"),
            )
            .labelled_by(label.id);
            let label = ui.label("Bottom");
            ui.add(
                DragValue::new(&mut page.bottom)
                    .range(0..=MAX_MARGIN)
                    .suffix(" mm"),
            )
            .labelled_by(label.id);
        });
    }

    fn show_printer(&mut self, ctx: &Context) {
        if let Some(mut printer) = self.printer.take() {
            match printer.show(ctx) {
                None => self.printer = Some(printer),
                Some(Answer::Ok) => self.page.pitch = printer.pitch,
                Some(Answer::Cancel) => {}
            }
        }
    }
}

#[derive(Debug)]
struct Printer {
    pitch: Pitch,
}

#[eventcov::component("Printer")]
impl Printer {
    fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Printer", 240.0, |ui| {
            ui.radio_value(&mut self.pitch, Pitch::Standard, "Standard type");
            ui.radio_value(&mut self.pitch, Pitch::Condensed, "Condensed type");
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui.button("OK").clicked() {
                    answer = Some(Answer::Ok);
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        answer
    }
}
