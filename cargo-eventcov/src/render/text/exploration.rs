//! What the generated tests found.

use std::collections::BTreeMap;

use eventcov_model::Count;
use eventcov_model::exploration::{Exploration, ExploredLength, Failure};

use super::Options;
use super::findings::{SHOWN, more, some_of};
use super::line::Line;
use super::page::Page;
use super::style::{self, ACCENT, FAINT, PARTIAL};
use crate::support::wording::{counted, series};

pub(super) fn write(page: &mut Page, exploration: &Exploration, options: Options) {
    let limit = if options.show_missing {
        usize::MAX
    } else {
        SHOWN
    };
    left_over(page, exploration, options, limit);
    if !exploration.failures.is_empty() {
        page.heading(format!(
            "{} in generated tests",
            counted(exploration.failures.len(), "failure")
        ));
        exploration
            .failures
            .iter()
            .for_each(|failure| write_failure(page, failure));
    }
}

fn left_over(page: &mut Page, exploration: &Exploration, options: Options, limit: usize) {
    let tally = |count: fn(&ExploredLength) -> u64| {
        let lengths = exploration
            .lengths
            .iter()
            .filter(|length| count(length) > 0);
        let parts: Vec<_> = lengths
            .map(|length| style::sequences(&Count::from(count(length)), length.n))
            .collect();
        (!parts.is_empty()).then(|| series(&parts))
    };
    if let Some(blocked) = tally(|length| length.blocked) {
        page.heading(format!("Blocked for generated tests: {blocked}"));
        let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let shortest = exploration
            .blocked
            .iter()
            .map(|blocked| blocked.events.len())
            .filter(|&n| n > 1)
            .min();
        for blocked in exploration
            .blocked
            .iter()
            .filter(|blocked| blocked.events.len() == shortest.unwrap_or(1))
        {
            by_reason
                .entry(&blocked.reason)
                .or_default()
                .push(&blocked.events);
        }
        let mut reasons = Vec::from_iter(by_reason);
        reasons.sort_by_key(|(_, sequences)| usize::MAX - sequences.len());
        let rows = reasons.iter().take(limit).map(|(reason, sequences)| {
            let rest = if sequences.len() > 1 {
                format!(" and {} more", sequences.len() - 1)
            } else {
                String::new()
            };
            [
                Line::plain(reason),
                style::chain(sequences[0]).then(FAINT, rest),
            ]
        });
        page.list(1, rows);
        offer_exclusions(page, exploration, options);
    }
    if let Some(untried) = tally(|length| length.never_tried) {
        page.heading(format!("Never tried by generated tests: {untried}"));
        let cause = match &exploration.out_of_time[..] {
            [] => "Their tests did not run to the end, or were filtered out.".to_owned(),
            tests => format!(
                "Out of time: {}. Raise `test-seconds` or `seconds` under [explore].",
                some_of(tests, SHOWN)
            ),
        };
        page.text(1, &Line::styled(FAINT, cause));
        if options.show_missing {
            page.list(
                1,
                exploration
                    .never_tried
                    .iter()
                    .map(|pair| [style::chain(pair)]),
            );
            let pairs = exploration
                .lengths
                .get(1)
                .map_or(0, |pairs| pairs.never_tried);
            more(
                page,
                1,
                pairs as usize,
                exploration.never_tried.len(),
                "interaction",
            );
        }
    }
}

fn offer_exclusions(page: &mut Page, exploration: &Exploration, options: Options) {
    let exclusions = exploration.exclusions();
    if exclusions.is_empty() {
        return;
    }
    if !options.show_missing {
        let hint = Line::styled(ACCENT, "--show-missing")
            .then(FAINT, " lists them all, as exclusions to paste.");
        return page.text(1, &hint);
    }
    page.heading("Exclusions for eventcov.toml, for those that no user can perform either");
    page.verbatim(&exclusions);
}

fn write_failure(page: &mut Page, failure: &Failure) {
    let headline = failure.message.lines().next().unwrap_or_default();
    page.text(
        1,
        &Line::styled(PARTIAL, format!("{}: {headline}", failure.kind)),
    );
    let mut detail = |label, text: Line| page.labelled(2, &Line::styled(FAINT, label), &text);
    if let Some(place) = &failure.place {
        detail("   at", Line::plain(place));
    }
    let start = Line::plain("the start");
    detail(
        "after",
        if failure.way().is_empty() {
            start
        } else {
            style::chain(failure.way())
        },
    );
    let once = if failure.reproducible {
        ""
    } else {
        ", but not when repeated"
    };
    let times = counted(failure.occurrences as usize, "time");
    detail(
        " seen",
        Line::plain(format!("{times}{once}, in {}", some_of(&failure.tests, 2))),
    );
}
