//! The report for a terminal.

pub(crate) mod edits;
mod exploration;
mod findings;
mod gaps;
mod gates;
mod headline;
mod line;
mod lines;
mod page;
mod rows;
pub(crate) mod style;
mod table;

use eventcov_model::report::Report;

pub(crate) use self::line::Line;
pub(crate) use self::page::Page;
use crate::gate::Verdict;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    /// List every gap and finding, not the first few.
    pub(crate) show_missing: bool,
}

/// The text holds styles, which `terminal::print` drops where colour is off.
pub(crate) fn render(report: &Report, verdict: Option<&Verdict>, options: Options) -> String {
    let mut page = Page::default();
    for application in &report.applications {
        headline::write(&mut page, application);
        rows::write(&mut page, application);
        lines::write(&mut page, application, options);
        if options.show_missing {
            gaps::write_all(&mut page, application);
        } else {
            gaps::write_best(&mut page, application);
        }
        if let Some(found) = &application.exploration {
            exploration::write(&mut page, found, options);
        }
        findings::write(&mut page, application, options);
    }
    let gates = verdict.map(|verdict| gates::render(verdict, options));
    page.to_string() + &gates.unwrap_or_default()
}
