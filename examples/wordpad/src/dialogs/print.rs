//! File > Print.

use egui::{Button, Context, DragValue, RadioButton, TextEdit, Ui};

use super::form::{self, Answer};
use super::properties::Properties;
use crate::folder::is_file_name;
use crate::printout::{Extent, Job, Source};

#[derive(Debug)]
pub(crate) struct Print {
    pub(super) job: Job,
    source: Source,
    properties: Option<Properties>,
}

#[eventcov::component("Print")]
impl Print {
    /// Starts from the last job, as far as that still fits the document.
    pub(crate) fn new(job: Job, source: Source) -> Self {
        let mut print = Self {
            job,
            source,
            properties: None,
        };
        if print.lacks_its_selection() && !cfg!(feature = "fault-stale-dialog") {
            print.job.extent = Extent::All;
        }
        print
    }

    pub(crate) fn lacks_its_selection(&self) -> bool {
        self.job.extent == Extent::Selection && self.source.selection.is_empty()
    }

    pub(super) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let mut answer = None;
        let modal = form::modal(ctx, "Print to a text file", 380.0, |ui| {
            ui.horizontal(|ui| {
                let label = ui.label("Output name");
                ui.add(TextEdit::singleline(&mut self.job.output))
                    .labelled_by(label.id);
            });
            self.extent(ui);
            form::section(ui, "Sheets");
            ui.horizontal(|ui| {
                let label = ui.label("Copies");
                ui.add(DragValue::new(&mut self.job.copies).range(1..=9))
                    .labelled_by(label.id);
                ui.checkbox(&mut self.job.collate, "Collate");
                ui.checkbox(&mut self.job.page_numbers, "Page numbers");
            });
            let problem = self.problem();
            form::problem(ui, problem);
            form::buttons(ui, |ui| {
                #[event(closes_dialog, dismiss)]
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                #[event(closes_dialog)]
                if ui
                    .add_enabled(problem.is_none(), Button::new("Print"))
                    .clicked()
                {
                    answer = Some(Answer::Ok);
                }
                #[event(opens = "Properties")]
                if ui.button("Properties…").clicked() {
                    self.properties = Some(Properties::new(self.job.finish.clone()));
                }
            });
        });
        if modal.should_close() {
            answer = Some(Answer::Cancel);
        }
        self.show_properties(ctx);
        answer
    }

    fn extent(&mut self, ui: &mut Ui) {
        let job = &mut self.job;
        form::section(ui, "Range");
        ui.radio_value(&mut job.extent, Extent::All, "All");
        let selection = RadioButton::new(job.extent == Extent::Selection, "Selection");
        if ui
            .add_enabled(!self.source.selection.is_empty(), selection)
            .clicked()
        {
            job.extent = Extent::Selection;
        }
        ui.horizontal(|ui| {
            ui.radio_value(&mut job.extent, Extent::Pages, "Pages");
            let range = (job.first_page, job.last_page);
            let label = ui.label("from");
            ui.add(DragValue::new(&mut job.first_page).range(1..=999))
                .labelled_by(label.id);
            let label = ui.label("to");
            ui.add(DragValue::new(&mut job.last_page).range(1..=999))
                .labelled_by(label.id);
            if range != (job.first_page, job.last_page) {
                job.extent = Extent::Pages;
            }
        });
    }

    fn show_properties(&mut self, ctx: &Context) {
        if let Some(mut properties) = self.properties.take() {
            match properties.show(ctx) {
                None => self.properties = Some(properties),
                Some(Answer::Ok) => self.job.finish = properties.finish,
                Some(Answer::Cancel) => {}
            }
        }
    }

    fn problem(&self) -> Option<&'static str> {
        let job = &self.job;
        let last_page = || job.last_page.min(job.pages(&self.source).len());
        if !is_file_name(&job.output) {
            Some("That is not a valid file name.")
        } else if job.extent == Extent::Pages && job.first_page > last_page() {
            Some("That range holds no page.")
        } else {
            None
        }
    }
}
