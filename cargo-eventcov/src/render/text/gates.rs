//! The gates' part of the report for a terminal.

use super::style::{ACCENT, BAD, FAINT, GOOD};
use super::{Line, Options, Page};
use crate::gate::{Changes, Gate, Status, Verdict};

/// The most entries of a list that are shown unless the user asks for all.
const SHOWN: usize = 10;

/// The verdict comes last, where a terminal and a job's log leave the reader.
pub(super) fn render(verdict: &Verdict, options: Options) -> String {
    let mut out = Writer {
        page: Page::default(),
        most: if options.show_missing {
            usize::MAX
        } else {
            SHOWN
        },
    };
    verdict.changes.iter().for_each(|it| out.changes(it));
    for touched in &verdict.touched {
        let name = &touched.application;
        (out.page).heading(format_args!("Events of {name} that the diff touches"));
        out.list(1, &touched.events);
    }
    let tests = match verdict.counts_generated {
        true => ", counting planned tests",
        false => "",
    };
    for gates in (verdict.gates).chunk_by(|a, b| a.application == b.application) {
        let name = &gates[0].application;
        out.page.heading(format_args!("Gates of {name}{tests}"));
        gates.iter().for_each(|gate| out.gate(gate));
    }
    let mut page = out.page;
    page.gap();
    if verdict.passed && verdict.baseline_outdated {
        page.text(0, &Line::plain(Verdict::OUTDATED));
        page.gap();
    }
    let word = match verdict.passed {
        true => Line::styled(GOOD.bold(), "PASSED:"),
        false => Line::styled(BAD.bold(), "FAILED:"),
    };
    page.labelled(0, &word, &Line::plain(verdict.headline()));
    format!("\n{page}")
}

struct Writer {
    page: Page,
    most: usize,
}

impl Writer {
    fn changes(&mut self, changes: &Changes) {
        let name = &changes.application;
        (self.page).heading(format_args!("Changes in {name} since the baseline"));
        let lists = changes.lists();
        if lists.is_empty() {
            self.list(1, &[]);
        }
        for (heading, entries) in lists {
            let heading = Line::plain(format_args!("{heading} ({})", entries.len()));
            self.page.text(1, &heading);
            self.list(2, &entries);
        }
    }

    fn list(&mut self, level: usize, entries: &[String]) {
        if entries.is_empty() {
            self.page.text(level, &Line::styled(FAINT, "none"));
        }
        for entry in entries.iter().take(self.most) {
            self.page.text(level, &Line::plain(entry));
        }
        self.others(level, entries.len());
    }

    fn others(&mut self, level: usize, count: usize) {
        if count > self.most {
            let text = format!("… and {} more (--show-missing)", count - self.most);
            self.page.text(level, &Line::styled(FAINT, text));
        }
    }

    fn gate(&mut self, gate: &Gate) {
        let status = match gate.status {
            Status::Passed => Line::styled(GOOD, "pass "),
            Status::Failed => Line::styled(BAD.bold(), "FAIL "),
            Status::Skipped => Line::styled(FAINT, "skip "),
        };
        let line = Line::plain(format_args!("{}: {}", gate.title(), gate.summary));
        self.page.labelled(1, &status, &line);
        for failure in gate.failures.iter().take(self.most) {
            self.page.text(4, &Line::plain(&failure.message));
            let details = [
                ("at", failure.location.as_ref().map(ToString::to_string)),
                ("perform", failure.steps()),
                ("help", failure.fix.clone()),
            ];
            for (label, detail) in details {
                if let Some(detail) = detail {
                    let label = Line::styled(ACCENT, format_args!("{label:<7}"));
                    self.page.labelled(5, &label, &Line::plain(detail));
                }
            }
        }
        self.others(4, gate.failures.len());
    }
}
