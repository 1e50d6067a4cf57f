//! How many sites become events: by the audit, and by the widgets that egui reports at run time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use eventcov_syntax::survey;
use eventcov_tests::files_in;
use serde_json::Value;

use crate::ON;
use crate::copies::Copies;

/// Builds against the copies of egui that note which call made each widget.
const TRACED_EGUI: &[&str] = &[
    "--config=patch.crates-io.egui.path='egui_of_demo'",
    "--config=patch.crates-io.older.path='egui_of_fd'",
    "--config=patch.crates-io.older.package='egui'",
    "--config=profile.dev.package.'egui@0.37.0'.opt-level=0",
];

pub(crate) fn compare(copies: &Copies, added_lines: [usize; 2]) -> bool {
    let crates = [("demo", "demo"), ("fd", "dialog")]
        .into_iter()
        .zip(added_lines);
    let verdicts: Vec<_> = crates
        .map(|((folder, example), added)| one(copies, folder, example, added))
        .collect();
    !verdicts.contains(&false)
}

fn one(copies: &Copies, folder: &str, example: &str, added: usize) -> bool {
    let program = copies.example(example, "census", &[ON, TRACED_EGUI].concat());
    let mut events = 0;
    let mut left = BTreeMap::<_, usize>::new();
    for file in copies.sources(folder) {
        let syntax = syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap();
        for function in survey(&syntax) {
            events += function.events.len();
            let uncovered = function.uncovered.into_iter();
            let passed_over = function.passed_over.into_iter();
            for spelling in
                (uncovered.map(|site| site.spelling)).chain(passed_over.map(|site| site.spelling))
            {
                *left.entry(spelling).or_default() += 1;
            }
        }
    }
    let share = events as f64 / (events + left.values().sum::<usize>()) as f64;
    let lines = 5.0 * added as f64 / events as f64;
    println!(
        "{folder}: {events} events, {:.1}% of the audited sites (target 90%); left: {left:?}",
        100.0 * share
    );
    println!("  {added} added lines: {lines:.2} per five events (target 2)");
    let traces = tempfile::tempdir().unwrap();
    let census = copies.run(&program, &["census"], traces.path()).stdout;
    let is_whole = print_census(copies, &census, &listed_controls(copies, traces.path()));
    share >= 0.9 && lines <= 2.0 && is_whole
}

type Line = (PathBuf, usize);

/// The lines at which the recorder lists a control.
fn listed_controls(copies: &Copies, traces: &Path) -> BTreeSet<Line> {
    let text = String::from_iter(
        files_in(traces)
            .iter()
            .map(|it| fs::read_to_string(it).unwrap()),
    );
    let records = text
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let lines = records.filter_map(|record| {
        let code = &record["control"]["code"];
        Some((
            copies.root.join(code["file"].as_str()?),
            code["line"].as_u64()? as usize,
        ))
    });
    lines.collect()
}

/// Counts the controls on screen, and says whether each belongs to an event or is listed.
fn print_census(copies: &Copies, census: &str, listed: &BTreeSet<Line>) -> bool {
    let mut counts = BTreeMap::<_, usize>::new();
    let (mut unseen, mut needless) = (BTreeSet::new(), listed.clone());
    for control in census.lines() {
        let mut words = control.split(' ');
        let verdict = words.next().unwrap();
        let calls = Vec::from_iter(words.map(|place| {
            let mut parts = place.rsplitn(3, ':').skip(1);
            let line = parts.next().unwrap().parse().unwrap();
            (copies.root.join(parts.next().unwrap()), line)
        }));
        let class = match (verdict, calls.iter().find(|call| listed.contains(call))) {
            ("own", _) => "are a site's widget",
            ("part", _) => "are drawn by the same call as one",
            ("cell", _) => "are further cells of a table's row that is one",
            (_, Some(_)) => {
                needless.retain(|line| !calls.contains(line));
                "are drawn by a call that the report lists"
            }
            _ if is_forwarding(&calls[0]) => "are drawn by a function that is marked `forwards`",
            _ => {
                unseen.insert(calls[0].clone());
                "are none of these"
            }
        };
        *counts.entry(class).or_default() += 1;
    }
    println!(
        "  of {} working controls on screen,",
        census.lines().count()
    );
    for (class, count) in counts {
        println!("  {count:5} {class}");
    }
    println!("  the report lists controls at {} lines", listed.len());
    for (what, lines) in [("unseen", &unseen), ("listed without need", &needless)] {
        for (file, line) in lines {
            let source = fs::read_to_string(file).unwrap();
            let code = source.lines().nth(line - 1).unwrap().trim();
            println!(
                "  {what}: {}:{line}: {code}",
                file.file_name().unwrap().display()
            );
        }
    }
    unseen.is_empty()
}

fn is_forwarding((file, line): &Line) -> bool {
    let source = fs::read_to_string(file).unwrap();
    let before = Vec::from_iter(source.lines().take(*line));
    let function = before.iter().rposition(|text| text.contains("fn "));
    function.is_some_and(|at| at > 0 && before[at - 1].contains("forwards"))
}
