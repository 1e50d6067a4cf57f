//! Whether the first event of a pair changes what the second does to the screen.
//!
//! The explorer only supplies the steps. Each pair is performed with and without its first event by
//! plain kittest code, which compares what the second event brings onto the screen. A pair that
//! cannot be performed, or whose first event merely leads to the second, does not interact.

use std::fmt::Write as _;

use eventcov_tests::{Outcome, PrintedTest, items};
use serde_json::Value;

use crate::Subject;

const PAIRS: usize = 100;
/// So few that the explorer has time for all.
const PAIRS_PER_PLAN: usize = 25;

/// The painted texts with their style, and the state of each control. Places and colours are left
/// out, since the pointer and the focus change those by themselves.
const OBSERVER: &str = r#"
type Screen = std::collections::BTreeSet<String>;

fn screen<State>(harness: &egui_kittest::Harness<State>) -> Screen {
    use egui_kittest::kittest::NodeT as _;
    fn texts(shape: &egui::Shape, screen: &mut Screen) {
        match shape {
            egui::Shape::Vec(shapes) => shapes.iter().for_each(|it| texts(it, screen)),
            egui::Shape::Text(text) => {
                let job = &text.galley.job;
                let style = job.sections.first().map(|it| (&it.format.font_id, it.format.italics));
                screen.insert(format!("{:?} {:?} {style:?}", job.text, job.halign));
            }
            _ => {}
        }
    }
    let mut screen = Screen::new();
    harness.output().shapes.iter().for_each(|it| texts(&it.shape, &mut screen));
    for node in harness.query_all_by(|_| true) {
        let it = node.accesskit_node();
        if it.toggled().is_some() || it.numeric_value().is_some() || it.label().is_some() {
            screen.insert(format!("{:?}", (it.label(), it.toggled(), it.numeric_value(), it.is_disabled())));
        }
    }
    screen
}

fn compare(pair: &str, with: fn() -> Screen, without: fn() -> Screen) {
    let effect = |test| std::panic::catch_unwind(test).ok();
    let first = effect(with);
    // What differs between two runs of the same steps is no effect of the first event.
    let interacts = first.is_some() && first == effect(with) && first != effect(without);
    println!("\nVERDICT {interacts} {pair}");
}
"#;

type Pair = [String; 2];

fn ends(gap: &Value) -> Pair {
    let events = items(&gap["events"]);
    [&events[0], &events[events.len() - 1]].map(|it| it.as_str().unwrap().to_owned())
}

/// The first related pairs of the last run.
pub(crate) fn ranked_pairs(subject: &Subject<'_>) -> Vec<Pair> {
    let report = subject.run("report --format json").exits(0).figures().0;
    Vec::from_iter(items(&report["related"]).iter().take(PAIRS).map(ends))
}

/// These reach across menus too, since opening a menu could hardly interact.
pub(crate) fn random_pairs(subject: &Subject<'_>) -> Vec<Pair> {
    let all = subject.run("report --skip-menus --length 2 --show-missing --format json");
    let mut random = Vec::from_iter(items(&all.exits(0).figures().0["missed"]).iter().map(ends));
    fastrand::Rng::with_seed(0).shuffle(&mut random);
    random.truncate(PAIRS);
    random
}

/// How many of the pairs interact.
pub(crate) fn count(subject: &Subject<'_>, group: &str, pairs: &[Pair]) -> usize {
    let report = subject.run("report --format json").exits(0).figures().0;
    let (mut preamble, mut performed) = (String::new(), Vec::new());
    for some in pairs.chunks(PAIRS_PER_PLAN) {
        let mut plan = (subject.command)();
        plan.args(["plan", "--format=rust"]);
        plan.args(some.iter().map(|it| format!("--gap={}", it.join(","))));
        let planned = Outcome::of(&mut plan).exits(0);
        let (items, tests) = PrintedTest::read(&planned.stdout);
        preamble = items.to_owned();
        // Steps from the model alone might fail, and so pass for a pair that does not interact.
        planned.stderr_has(&format!("the explorer performed {}\n", tests.len()));
        performed.extend(tests);
    }
    println!(
        "{}: {} of {} {group} pairs could be performed",
        subject.name,
        performed.len(),
        pairs.len()
    );
    let mut code = format!("#![allow(warnings)]\n{preamble}{OBSERVER}");
    for (index, test) in performed.iter().enumerate() {
        let Some(without) = without_first(test, &report) else {
            continue;
        };
        let [with, without] = [&test.steps, &without].map(|it| effect(&test.start, it));
        let pair = test.gap.join(" ");
        let _ = writeln!(
            code,
            "#[test]\nfn pair_{index}() {{ compare({pair:?}, {with}, {without}) }}"
        );
    }
    let line = "--no-report -- --show-output";
    let output = subject.run_file(&code, line).exits(0).stdout;
    let verdicts = Vec::from_iter(output.lines().filter_map(|it| it.strip_prefix("VERDICT ")));
    if std::env::args().any(|it| it == "--verbose") {
        println!("{}", verdicts.join("\n"));
    }
    verdicts.iter().filter(|it| it.starts_with("true")).count()
}

/// A closure that gives what the last step brings onto the screen.
fn effect(start: &str, steps: &[(String, String)]) -> String {
    let ((_, last), earlier) = steps.split_last().unwrap();
    let earlier = String::from_iter(earlier.iter().map(|it| &*it.1));
    format!(
        "|| {{\n{start}{earlier}let before = screen(&harness);\n{last}&screen(&harness) - &before }}"
    )
}

/// The same steps without the first event of the gap, its menus, and the dialog that it closes.
fn without_first(test: &PrintedTest, report: &Value) -> Option<Vec<(String, String)>> {
    let field = |id: &str, name: &str| {
        let event = items(&report["events"]).iter().find(|it| it["id"] == id);
        event
            .and_then(|it| it[name].as_str())
            .unwrap_or_default()
            .to_owned()
    };
    let (first, second, steps) = (&test.gap[0], test.gap.last()?, &test.steps);
    let end = steps[..steps.len() - 1]
        .iter()
        .rposition(|it| it.0.contains(&**first))?;
    let (component, mut start) = (field(second, "component"), end);
    let is_closer = field(first, "kind") == "termination";
    let leads_there = match &*field(first, "kind") {
        "restricted-focus" => field(first, "component") != component,
        "unrestricted-focus" => second.rsplit_once('.').map(|it| it.0) != Some(&component),
        _ => false,
    };
    if leads_there {
        return None;
    }
    while is_closer && field(&steps[start].0, "component") != component {
        start = start.checked_sub(1)?;
    }
    while start > 0 && field(&steps[start - 1].0, "kind") == "menu-open" {
        start -= 1;
    }
    Some([&steps[..start], &steps[end + 1..]].concat())
}
