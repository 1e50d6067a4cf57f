//! The report for a comment or a job summary: the verdict, then the changes, and the rest folded.

mod lines;
mod page;

use eventcov_model::report::{Figure, Gap, LengthFigure};
use eventcov_model::{ApplicationReport, Fraction, Location, Report};

use self::page::{Page, code, prose};
use crate::gate::{Changes, Failure, Status, Verdict};

/// The most entries in a list that is in plain view, and in one that is folded.
const OPEN: usize = 10;
const FOLDED: usize = 50;

pub(crate) fn render(report: &Report, verdict: Option<&Verdict>) -> String {
    let mut page = Page::default();
    match verdict {
        Some(verdict) => {
            let mark = if verdict.passed { "✅" } else { "❌" };
            page.paragraph(format!("## {mark} Event coverage: {}", verdict.headline()));
        }
        None => page.paragraph("## Event coverage"),
    }
    if let Some(stale) = &report.stale {
        let why = located(&stale.message, stale.location.as_ref());
        page.paragraph(format!("**Out of date**: {why}"));
    }
    failed_tests(&mut page, report);
    if let Some(verdict) = verdict {
        failures(&mut page, verdict);
        if verdict.passed && verdict.baseline_outdated {
            page.paragraph(Verdict::OUTDATED);
        }
        for application in &verdict.changes {
            changes(&mut page, application);
        }
        page.paragraph("### Coverage");
    }
    headline_figures(&mut page, report);
    if let Some(verdict) = verdict {
        gates(&mut page, verdict);
    }
    for application in &report.applications {
        let name = code_in_html(&application.name);
        if !application.gaps.is_empty() {
            page.folded(format!("What to test next in {name}"), |page| {
                page.list(OPEN, application.gaps.iter().take(OPEN).map(gap));
            });
        }
        page.folded(format!("Details of {name}"), |page| {
            rows(page, application);
            lines::write(page, application);
            findings(page, application);
        });
    }
    page.finish()
}

/// What stands in for the report when there is none.
pub(crate) fn refusal(title: &str, lines: &[String]) -> String {
    let mut page = Page::default();
    page.paragraph(format!("## ❌ {title}"));
    page.list(FOLDED, lines.iter().map(|line| prose(line)));
    page.finish()
}

/// Markdown is not read inside a `<summary>`.
fn code_in_html(text: &str) -> String {
    let text = super::clip(&crate::support::terminal::escape(text), 200);
    format!("<code>{}</code>", super::xml::escape(&text))
}

fn failed_tests(page: &mut Page, report: &Report) {
    for application in &report.applications {
        if let Some(failed) = &application.failed {
            let name = code(&application.name);
            page.paragraph(format!(
                "**Failed tests of {name}**, which earn no coverage"
            ));
            page.list(OPEN, failed.tests.iter().map(code));
        }
    }
}

fn failures(page: &mut Page, verdict: &Verdict) {
    for gate in verdict.failed_gates() {
        let (application, title) = (code(&gate.application), code(gate.title()));
        let summary = prose(&gate.summary);
        page.paragraph(format!("**{title} in {application}**: {summary}"));
        page.list(OPEN, gate.failures.iter().map(failure));
    }
}

fn failure(failure: &Failure) -> String {
    let mut text = located(&failure.message, failure.location.as_ref());
    if let Some(route) = failure.steps() {
        text += &format!("\n  - Perform {}", code(route));
    }
    if let Some(help) = &failure.fix {
        text += &format!("\n  - Help: {}", prose(help));
    }
    text
}

fn gap(gap: &Gap) -> String {
    let events = code(gap.events.join(" → "));
    let place = gap.location.iter().map(|it| format!(" ({})", code(it)));
    format!(
        "{events}: {}{}",
        prose(&gap.reason),
        String::from_iter(place)
    )
}

fn located(message: &str, location: Option<&Location>) -> String {
    match location {
        Some(location) => format!("{}: {}", code(location), prose(message)),
        None => prose(message),
    }
}

fn changes(page: &mut Page, changes: &Changes) {
    page.paragraph(format!("### Changes in {}", code(&changes.application)));
    let lists = changes.lists();
    if lists.is_empty() {
        page.paragraph("Nothing differs from the baseline.");
    }
    for (heading, entries) in lists {
        let heading = format!("{heading} ({})", entries.len());
        let list = |page: &mut Page| page.list(FOLDED, entries.iter().map(code));
        if entries.len() <= OPEN {
            page.paragraph(format!("**{heading}**"));
            list(page);
        } else {
            page.folded(heading, list);
        }
    }
}

fn headline_figures(page: &mut Page, report: &Report) {
    page.line("| Application | Events | Interactions | Invocations | Terminations |");
    page.line("|---|--:|--:|--:|--:|");
    for application in &report.applications {
        let figures = [
            application.length(1),
            application.length(2),
            Some(&application.invocation),
            Some(&application.invocation_termination),
        ];
        page.row(std::iter::once(code(&application.name)).chain(figures.map(cell)));
    }
    page.line("");
}

fn cell(figure: Option<&Figure>) -> String {
    let share = |fraction: Fraction| match fraction.percent() {
        Some(percent) => format!("{fraction} ({})", prose(&percent.to_string())),
        None => "–".to_owned(),
    };
    match figure {
        Some(figure) if figure.with_generated.is_some() && !figure.total.is_zero() => {
            let (written, all) = (share(figure.written()), share(figure.all()));
            format!("{written}<br>{all} with generated tests")
        }
        Some(figure) => share(figure.written()),
        None => String::new(),
    }
}

fn gates(page: &mut Page, verdict: &Verdict) {
    page.folded("All gates", |page| {
        if verdict.counts_generated {
            page.paragraph("The gates count written and planned tests.");
        }
        page.line("| Application | Gate | Result | |\n|---|---|---|---|");
        for gate in &verdict.gates {
            let status = match gate.status {
                Status::Passed => "passed",
                Status::Failed => "**failed**",
                Status::Skipped => "skipped",
            };
            let (application, title) = (code(&gate.application), code(gate.title()));
            page.row([application, title, status.into(), prose(&gate.summary)]);
        }
    });
    for touched in verdict.touched.iter().filter(|it| !it.events.is_empty()) {
        let name = code_in_html(&touched.application);
        page.folded(format!("Events of {name} that the diff touches"), |page| {
            page.list(FOLDED, touched.events.iter().map(code));
        });
    }
}

fn rows(page: &mut Page, application: &ApplicationReport) {
    let lengths = 1..=application.lengths.len();
    let headings = lengths.clone().map(|n| format!("Length {n}"));
    page.row(std::iter::once(String::new()).chain(headings));
    page.line(format!("|---|{}", "--:|".repeat(application.lengths.len())));
    let mut row = |name: String, cells: &[LengthFigure]| {
        let figure = |n| cells.iter().find(|it| it.n == n).map(|it| &it.figure);
        page.row(std::iter::once(name).chain(lengths.clone().map(figure).map(cell)));
    };
    row("**Application**".to_owned(), &application.lengths);
    for component in &application.components {
        row(code(&component.name), &component.lengths);
    }
    for invocation in &application.invocations {
        let name = format!("{} opens {}", code(&invocation.from), code(&invocation.to));
        row(name, &invocation.lengths);
    }
    for returning in &application.returns {
        let name = format!(
            "{} returns to {}",
            code(&returning.from),
            code(&returning.to)
        );
        let figure = returning.figure.clone();
        row(name, &[LengthFigure { n: 2, figure }]);
    }
    page.line("");
}

fn findings(page: &mut Page, application: &ApplicationReport) {
    let advice = |message: &str, fix: &str, location: Option<&Location>| {
        located(&format!("{message}; {fix}"), location)
    };
    let untested = (application.events.iter())
        .filter(|event| event.count == 0)
        .map(|event| located(&format!("`{}`", event.id), event.location.as_ref()));
    let mismatches = (application.mismatches.iter())
        .map(|it| advice(&it.message, &it.fix, it.location.as_ref()));
    let unannotated = (application.unannotated.iter())
        .map(|it| advice(&format!("`{}`", it.name), &it.fix, Some(&it.location)));
    let warnings =
        (application.warnings.iter()).map(|it| advice(&it.message, &it.fix, it.location.as_ref()));
    let lists: [(&str, Vec<String>); 5] = [
        ("Events that no written test performs", untested.collect()),
        ("Mismatches", mismatches.collect()),
        ("Unannotated sites", unannotated.collect()),
        ("Warnings", warnings.collect()),
        (
            "Notes",
            application.notes.iter().map(|note| prose(note)).collect(),
        ),
    ];
    for (heading, entries) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        page.paragraph(format!("**{heading} ({})**", entries.len()));
        page.list(FOLDED, entries.into_iter());
    }
}
