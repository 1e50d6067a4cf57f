//! How many sites become events: by the audit, and by the widgets that egui reports at run time.

use std::collections::BTreeMap;
use std::fs;

use eventcov_syntax::survey;

use crate::ON;
use crate::copies::Copies;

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
    let program = copies.example(example, "on", ON);
    let mut events = 0;
    let mut left = BTreeMap::<_, usize>::new();
    for file in copies.sources(folder) {
        let file = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
        for function in survey(&file).functions {
            events += function.events;
            let uncovered = function.uncovered.into_iter().map(|site| site.spelling);
            for spelling in
                uncovered.chain(function.passed_over.into_iter().map(|site| site.spelling))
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

    let census = copies.run(&program, &["census"]).stdout;
    let mut missed = BTreeMap::<_, usize>::new();
    for widget in census
        .lines()
        .filter_map(|line| line.strip_prefix("missed "))
    {
        *missed.entry(widget).or_default() += 1;
    }
    let found = census
        .lines()
        .filter(|line| line.starts_with("found "))
        .count();
    println!(
        "  {found} of the {} controls on screen belong to a site; the others:",
        census.lines().count()
    );
    missed
        .iter()
        .for_each(|(widget, count)| println!("    {count} {widget}"));
    share >= 0.9 && lines <= 2.0
}
