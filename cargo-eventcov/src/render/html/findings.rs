//! Everything that a report says beside its figures, in one shape.

use std::collections::BTreeMap;

use eventcov_model::Location;
use eventcov_model::report::{ApplicationReport, FailedTests};

use super::data::{Finding, Gate, Section};
use crate::gate::{self, Verdict};
use crate::render::lines_table;
use crate::support::wording::{counted, series};

const MOST_BLOCKED_FOR_A_REASON: usize = 100;

pub(super) fn gates(verdict: &Verdict, application: &str) -> Vec<Gate> {
    let failure = |failure: &gate::Failure| Finding {
        title: failure.message.clone(),
        subject: failure.events.clone(),
        place: place(&failure.location),
        events: failure.route.clone(),
        help: failure.fix.clone(),
        ..Finding::default()
    };
    // An application that has dropped out of the model has no page of its own.
    let is_gone = |name: &String| verdict.changes.iter().all(|it| it.application != *name);
    let own = verdict.gates.iter().filter(|gate| {
        gate.application == application || !verdict.changes.is_empty() && is_gone(&gate.application)
    });
    Vec::from_iter(own.map(|gate| Gate {
        title: gate.title(),
        status: gate.status,
        summary: gate.summary.clone(),
        failures: gate.failures.iter().map(failure).collect(),
    }))
}

pub(super) fn sections(report: &ApplicationReport, lost_pictures: Vec<Finding>) -> Vec<Section> {
    let urgent = |title, meaning, entries| Section {
        title,
        meaning,
        urgent: true,
        entries,
    };
    let noted = |title, meaning, entries| Section {
        urgent: false,
        ..urgent(title, meaning, entries)
    };
    let mut sections = vec![
        urgent(
            "Failures",
            "What generated tests ran into, each shrunk to the fewest steps found.",
            failures(report),
        ),
        urgent(
            "Failed tests",
            "A test that fails earns no coverage.",
            report.failed.iter().map(failed_tests).collect(),
        ),
        urgent(
            "Mismatches",
            "The application did something that its annotations do not allow.",
            mismatches(report),
        ),
        urgent(
            "Unannotated sites",
            "These look like events, and are in none of the figures.",
            unannotated(report),
        ),
        urgent(
            "Warnings",
            "About the model and the exclusions.",
            warnings(report),
        ),
        noted(
            "Blocked",
            "Each reason why generated tests tried events and pairs in vain.",
            blocked(report),
        ),
        noted(
            lines_table::MISLEADING,
            "Line coverage shows these events as tested.",
            run_but_not_performed(report),
        ),
        noted(
            "Exclusions",
            "Left out of both sides of every fraction.",
            exclusions(report),
        ),
        noted(
            "Skipped sites",
            "Declared to be no events.",
            skipped(report),
        ),
        noted(
            "Unreadable pictures",
            "The figures do not depend on them.",
            lost_pictures,
        ),
    ];
    sections.retain(|section| !section.entries.is_empty());
    sections
}

fn failures(report: &ApplicationReport) -> Vec<Finding> {
    let failures = report.exploration.iter().flat_map(|it| &it.failures);
    Vec::from_iter(failures.map(|failure| Finding {
        title: format!("{}: {}", failure.kind, failure.message),
        detail: (!failure.reproducible).then(|| "It did not happen again on replay.".to_owned()),
        place: failure.place.clone(),
        steps: match failure.way() {
            way if way == failure.events => Vec::new(),
            way => way.to_vec(),
        },
        events: failure.events.clone(),
        tests: failure.tests.clone(),
        help: (failure.saved.as_ref()).map(|file| format!("Later runs replay it from {file}.")),
        code: Some(failure.code.clone()),
        ..Finding::default()
    }))
}

/// One entry for each reason, since one disabled button blocks many pairs. The matrix has them all.
fn blocked(report: &ApplicationReport) -> Vec<Finding> {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    let blocked = report.exploration.iter().flat_map(|it| &it.blocked);
    for blocked in blocked.filter(|blocked| blocked.events.len() <= 2) {
        by_reason
            .entry(&blocked.reason)
            .or_default()
            .push(&blocked.events);
    }
    Vec::from_iter(by_reason.into_iter().map(|(reason, all)| {
        let (listed, rest) = all.split_at(all.len().min(MOST_BLOCKED_FOR_A_REASON));
        Finding {
            title: reason.clone(),
            subject: all[0].clone(),
            cases: listed.iter().copied().cloned().collect(),
            help: (!rest.is_empty()).then(|| format!("and {}", counted(rest.len(), "other"))),
            ..Finding::default()
        }
    }))
}

fn run_but_not_performed(report: &ApplicationReport) -> Vec<Finding> {
    Vec::from_iter(lines_table::misleading(report).map(|event| Finding {
        title: event.id.clone(),
        place: place(&event.location),
        events: vec![event.id.clone()],
        ..Finding::default()
    }))
}

fn failed_tests(failed: &FailedTests) -> Finding {
    let added = failed.would_add.iter().zip(["event", "pair"]);
    let added = Vec::from_iter(added.map(|(&count, noun)| counted(count as usize, noun)));
    Finding {
        title: format!("{} failed", counted(failed.tests.len(), "test")),
        detail: Some(format!("Passing would have added {}.", series(&added))),
        tests: failed.tests.clone(),
        ..Finding::default()
    }
}

fn mismatches(report: &ApplicationReport) -> Vec<Finding> {
    Vec::from_iter(report.mismatches.iter().map(|mismatch| Finding {
        title: mismatch.message.clone(),
        detail: Some(mismatch.fix.clone()),
        place: place(&mismatch.location),
        events: mismatch.events.clone(),
        tests: mismatch.tests.clone(),
        help: Some(format!(
            "Seen {}.",
            counted(mismatch.count as usize, "time")
        )),
        ..Finding::default()
    }))
}

fn unannotated(report: &ApplicationReport) -> Vec<Finding> {
    Vec::from_iter(report.unannotated.iter().map(|site| Finding {
        title: match &site.function {
            Some(function) => format!("{} in {function}", site.name),
            None => site.name.clone(),
        },
        detail: Some(site.fix.clone()),
        place: Some(site.location.to_string()),
        ..Finding::default()
    }))
}

fn warnings(report: &ApplicationReport) -> Vec<Finding> {
    Vec::from_iter(report.warnings.iter().map(|warning| Finding {
        title: warning.message.clone(),
        detail: Some(warning.fix.clone()),
        place: place(&warning.location),
        ..Finding::default()
    }))
}

fn exclusions(report: &ApplicationReport) -> Vec<Finding> {
    Vec::from_iter(report.exclusions.iter().map(|excluded| Finding {
        title: excluded.exclusion.target.to_string(),
        detail: Some(excluded.exclusion.reason.clone()),
        place: place(&excluded.exclusion.location),
        tests: excluded.performed_by.clone(),
        help: Some(format!("{}.", counted(excluded.matched as usize, "match"))),
        ..Finding::default()
    }))
}

fn skipped(report: &ApplicationReport) -> Vec<Finding> {
    Vec::from_iter(report.skipped.iter().map(|site| Finding {
        title: site.id.clone(),
        detail: Some(site.reason.clone()),
        place: Some(site.location.to_string()),
        ..Finding::default()
    }))
}

fn place(location: &Option<Location>) -> Option<String> {
    location.as_ref().map(Location::to_string)
}
