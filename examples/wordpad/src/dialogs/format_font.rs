//! Format > Font.

use egui::text::LayoutJob;
use egui::{Context, FontFamily, Label, RichText, Slider, Ui};

use super::form::{self, Answer};
use crate::font::{Font, INKS};

#[derive(Debug)]
pub(crate) struct FormatFont {
    pub(super) font: Font,
}

#[eventcov::component("FormatFont")]
impl FormatFont {
    pub(crate) fn new(font: Font) -> Self {
        Self { font }
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Font", 340.0, |ui| {
            self.controls(ui);
            let sample = LayoutJob::single_section("AaBbYyZz".to_owned(), self.font.format(100));
            ui.add_sized([ui.available_width(), 56.0], Label::new(sample));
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

    fn controls(&mut self, ui: &mut Ui) {
        let font = &mut self.font;
        form::section(ui, "Typeface");
        ui.horizontal(|ui| {
            ui.radio_value(&mut font.family, FontFamily::Proportional, "Proportional");
            ui.radio_value(&mut font.family, FontFamily::Monospace, "Monospace");
        });
        ui.add(Slider::new(&mut font.size, 8..=32).text("Size"));
        form::section(ui, "Effects");
        ui.horizontal(|ui| {
            ui.checkbox(&mut font.italic, "Italic");
            ui.checkbox(&mut font.underline, "Underline");
            ui.checkbox(&mut font.strikeout, "Strikeout");
        });
        form::section(ui, "Ink");
        ui.horizontal(|ui| {
            for (name, ink) in INKS {
                #[event(name = "ink")]
                ui.radio_value(&mut font.ink, ink, RichText::new(name).color(ink));
            }
        });
    }
}
