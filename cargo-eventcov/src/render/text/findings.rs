//! What a reader must know before trusting the figures.

use eventcov_model::Count;
use eventcov_model::report::{ApplicationReport, Mismatch, MismatchCause};
use eventcov_model::report::{UnannotatedKind, UnannotatedSite};

use super::Options;
use super::line::Line;
use super::page::Page;
use super::style::{self, ACCENT, FAINT, PARTIAL};
use crate::support::wording::{counted, series};

/// How many of a list are shown without `--show-missing`.
pub(super) const SHOWN: usize = 3;

pub(super) fn write(page: &mut Page, report: &ApplicationReport, options: Options) {
    let limit = if options.show_missing {
        usize::MAX
    } else {
        SHOWN
    };
    failed_tests(page, report, limit);
    mismatches(page, report, limit);
    unannotated(page, report, limit);
    if options.show_missing {
        left_out(page, report);
    }
    remarks(page, report, options, limit);
}

fn failed_tests(page: &mut Page, report: &ApplicationReport, limit: usize) {
    let Some(failed) = &report.failed else {
        return;
    };
    page.heading("Failed tests earn no coverage");
    let lengths = (1..).zip(&failed.would_add);
    let added: Vec<_> = lengths
        .filter(|(_, count)| **count > 0)
        .map(|(length, count)| style::sequences(&Count::from(*count), length))
        .collect();
    let added = if added.is_empty() {
        "nothing".to_owned()
    } else {
        series(&added) + ":"
    };
    let tests = some_of(&failed.tests, limit);
    page.text(1, &Line::plain(format!("{tests} would have added {added}")));
    let sequences = failed.sequences.iter().take(limit);
    page.list(2, sequences.map(|events| [style::chain(events)]));
    let total = failed.would_add.iter().sum::<u64>() as usize;
    more(
        page,
        2,
        total,
        failed.sequences.len().min(limit),
        "sequence",
    );
}

fn mismatches(page: &mut Page, report: &ApplicationReport, limit: usize) {
    let mut mismatches = Vec::from_iter(&report.mismatches);
    mismatches.sort_by_key(|mismatch| mismatch.cause);
    for group in mismatches.chunk_by(|a, b| a.cause == b.cause) {
        let count = counted(group.len(), "mismatch");
        page.heading(format!("{count}: {}", describe(group[0].cause)));
        for mismatch in group.iter().take(limit) {
            write_mismatch(page, mismatch);
        }
        more(page, 1, group.len(), limit, "mismatch");
    }
}

fn describe(cause: MismatchCause) -> &'static str {
    match cause {
        MismatchCause::UnexpectedPair => "a pair that the model lacks",
        MismatchCause::WrongComponent => "an event in another dialog than declared",
        MismatchCause::WrongMenu => "an event in another menu than declared",
        MismatchCause::DidNotOpen => "a dialog did not open",
        MismatchCause::DidNotClose => "a dialog did not close",
        MismatchCause::OnlyInside => "an event that only ever ran inside another",
        MismatchCause::NotAWidget => "a site that is no widget",
        MismatchCause::UnlistedLabel => "a label that `each` does not list",
        MismatchCause::UnplacedPart => "a reusable widget outside any `uses` scope",
    }
}

fn write_mismatch(page: &mut Page, mismatch: &Mismatch) {
    page.text(1, &Line::styled(PARTIAL, &mismatch.message));
    let mut detail = |label, text: Line| page.labelled(2, &Line::styled(FAINT, label), &text);
    if let Some(location) = &mismatch.location {
        detail("  at", Line::plain(location));
    }
    let mut seen = match mismatch.count {
        1 => "once".to_owned(),
        count => format!("{} times", Count::from(count)),
    };
    if !mismatch.tests.is_empty() {
        seen += &format!(", in {}", some_of(&mismatch.tests, 2));
    }
    detail("seen", Line::plain(seen));
    for (index, line) in mismatch.fix.lines().enumerate() {
        let label = if index == 0 { " fix" } else { "    " };
        detail(label, Line::styled(ACCENT, line));
    }
}

fn unannotated(page: &mut Page, report: &ApplicationReport, limit: usize) {
    if report.unannotated.is_empty() {
        return;
    }
    let count = counted(report.unannotated.len(), "unannotated site");
    page.heading(format!("{count}, in none of the figures"));
    let rows = report.unannotated.iter().take(limit).map(|site| {
        [
            Line::plain(&site.name),
            Line::plain(site.function.as_deref().unwrap_or_default()),
            style::place(Some(&site.location)),
        ]
    });
    page.list(1, rows);
    more(page, 1, report.unannotated.len(), limit, "site");
    let is_control = |site: &UnannotatedSite| site.kind == UnannotatedKind::Control;
    if !report.unannotated.iter().all(is_control) {
        let next = Line::styled(ACCENT, "cargo eventcov check");
        page.text(
            1,
            &next.then(FAINT, " says how to cover each that the source shows."),
        );
    }
    if report.unannotated.iter().any(is_control) {
        let advice = "A control that a test had on screen belongs to the `#[event]` of the statement that \
            draws it, or to the events of a `#[component]`.";
        page.text(1, &Line::styled(FAINT, advice));
    }
}

fn left_out(page: &mut Page, report: &ApplicationReport) {
    if report.exclusions.is_empty() && report.skipped.is_empty() {
        return;
    }
    page.heading("Left out on purpose");
    let excluded = report.exclusions.iter().map(|excluded| {
        let exclusion = &excluded.exclusion;
        let matched = format!(" ({})", counted(excluded.matched as usize, "match"));
        [
            Line::plain(&exclusion.target).then(FAINT, matched),
            Line::plain(&exclusion.reason),
            style::place(exclusion.location.as_ref()),
        ]
    });
    let skipped = report.skipped.iter().map(|site| {
        [
            Line::plain(&site.id),
            Line::plain(&site.reason),
            style::place(Some(&site.location)),
        ]
    });
    page.list(1, excluded.chain(skipped));
}

fn remarks(page: &mut Page, report: &ApplicationReport, options: Options, limit: usize) {
    let mut notes = report.notes.clone();
    let left_out = [
        (report.exclusions.len(), "exclusion"),
        (report.skipped.len(), "skipped site"),
    ];
    let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
    let left_out = Vec::from_iter(left_out.map(|(count, noun)| counted(count, noun)));
    if !left_out.is_empty() && !options.show_missing {
        let left_out = series(&left_out);
        notes.push(format!(
            "left out on purpose: {left_out}, which --show-missing lists"
        ));
    }
    if report.warnings.is_empty() && notes.is_empty() {
        return;
    }
    page.gap();
    for warning in report.warnings.iter().take(limit) {
        page.labelled(
            0,
            &Line::styled(PARTIAL.bold(), "warning:"),
            &Line::plain(warning),
        );
        page.labelled(
            0,
            &Line::styled(FAINT, "     fix"),
            &Line::plain(&warning.fix),
        );
    }
    more(page, 0, report.warnings.len(), limit, "warning");
    for note in notes {
        page.labelled(0, &Line::styled(ACCENT.bold(), "note:"), &Line::plain(note));
    }
}

/// `a, b and 3 more`.
pub(super) fn some_of(names: &[String], limit: usize) -> String {
    let mut shown = Vec::from_iter(names.iter().take(limit).cloned());
    if names.len() > limit {
        shown.push(format!("{} more", names.len() - limit));
    }
    series(&shown)
}

pub(super) fn more(page: &mut Page, level: usize, total: usize, shown: usize, noun: &str) {
    if total > shown {
        let rest = counted(total - shown, &format!("more {noun}"));
        let hint = if shown == SHOWN {
            " (--show-missing)"
        } else {
            ""
        };
        page.text(level, &Line::styled(FAINT, format!("and {rest}{hint}")));
    }
}
