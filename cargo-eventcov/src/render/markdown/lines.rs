//! Lines beside events.

use eventcov_model::ApplicationReport;

use super::page::{Page, code};
use super::{FOLDED, cell, located};
use crate::render::lines_table;

pub(super) fn write(page: &mut Page, application: &ApplicationReport) {
    if application.lines.is_none() {
        return;
    }
    let lengths = lines_table::lengths(application);
    let headings = &["Lines", "Events", "Interactions"][..=*lengths.end()];
    page.line(format!(
        "| {} | {} |",
        lines_table::TITLE,
        headings.join(" | ")
    ));
    page.line(format!("|---|{}", "--:|".repeat(headings.len())));
    for row in lines_table::rows(application) {
        let name = if row.is_component {
            code(row.name)
        } else {
            row.name.to_owned()
        };
        let events = lengths.clone().map(|n| cell(row.length(n)));
        page.row([name, cell(Some(&row.lines))].into_iter().chain(events));
    }
    page.line("");
    let misleading = lines_table::misleading(application)
        .map(|event| located(&format!("`{}`", event.id), event.location.as_ref()));
    let misleading = Vec::from_iter(misleading);
    if !misleading.is_empty() {
        page.paragraph(format!(
            "**{} ({})**",
            lines_table::MISLEADING,
            misleading.len()
        ));
        page.list(FOLDED, misleading.into_iter());
    }
}
