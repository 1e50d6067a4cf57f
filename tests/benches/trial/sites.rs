//! How many sites become events: by the audit, and by the widgets that egui reports at run time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use eventcov_syntax::survey;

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
    let mut listed = BTreeSet::new();
    for file in copies.sources(folder) {
        let syntax = syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap();
        for function in survey(&syntax) {
            events += function.events.len();
            let uncovered = function.uncovered.into_iter();
            let passed_over = function.passed_over.into_iter();
            let sites = (uncovered.map(|site| (site.span, site.spelling)))
                .chain(passed_over.map(|site| (site.span, site.spelling)));
            for (span, spelling) in sites {
                *left.entry(spelling).or_default() += 1;
                listed.insert((file.clone(), span.start().line));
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
    print_census(copies, &copies.run(&program, &["census"]).stdout, &listed);
    share >= 0.9 && lines <= 2.0
}

/// Counts the controls on screen, and shows the lines that drew those of which nothing tells.
fn print_census(copies: &Copies, census: &str, listed: &BTreeSet<(PathBuf, usize)>) {
    let mut counts = BTreeMap::<_, usize>::new();
    let mut others = BTreeMap::<_, usize>::new();
    for control in census.lines() {
        let (verdict, place) = control.split_once(' ').unwrap();
        let mut parts = place.rsplitn(3, ':').skip(1);
        let line: usize = parts.next().unwrap().parse().unwrap();
        let place = (copies.root.join(parts.next().unwrap()), line);
        let class = match verdict {
            "own" => "are a site's widget",
            "part" => "are drawn by the same call as one",
            _ if listed.contains(&place) => "are drawn on a line that the audit lists",
            _ => {
                *others.entry(place).or_default() += 1;
                "are neither:"
            }
        };
        *counts.entry(class).or_default() += 1;
    }
    println!("  of {} controls on screen,", census.lines().count());
    for (class, count) in counts {
        println!("  {count:5} {class}");
    }
    for ((file, line), count) in others {
        let source = fs::read_to_string(&file).unwrap();
        let code = source.lines().nth(line - 1).unwrap().trim();
        let name = file.file_name().unwrap().display();
        println!("  {count:9} {name}:{line}: {code}");
    }
}
