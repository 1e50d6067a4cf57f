//! How soon the explorer finds bugs in applications that have no annotations.
//!
//! `cargo bench --bench explore_bugs -- small` hunts the small bugs of the fixture, and `-- real` those
//! of published crates, beside a monkey. `-- latest` lists what fails on the latest releases of
//! those crates. A further word picks the bugs whose names hold it.

use std::collections::BTreeMap;
use std::fs;
use std::process::ExitCode;

use eventcov_tests::{Find, Outcome, Project, SMALL_BUGS, hunt, items};

const SMALL_SEEDS: u64 = 10;
const SMALL_SECONDS: f64 = 20.0;
const REAL_SEEDS: u64 = 5;
const REAL_SECONDS: f64 = 60.0;
const LEAST_SHARE: f64 = 0.8;
const MOST_STEPS: usize = 5;

/// Of egui, egui_dock, egui_ltreeview and egui_tiles.
type Versions = [&'static str; 4];

const ON_0_33: Versions = ["0.33.3", "0.18.0", "0.6.0", "0.14.1"];
const ON_0_34: Versions = ["0.34.3", "0.19.1", "0.7.0", "0.15.0"];
const ON_0_35: Versions = ["0.35.0", "0.20.0", "0.8.0", "0.16.0"];
const LATEST: Versions = ["0.37.0", "0.22.0", "0.10.0", "0.18.0"];

/// Each with the written test that confirms it, its host, and words of its failure.
const REAL_BUGS: [(Versions, &str, &str, &str); 9] = [
    (
        ON_0_33,
        "dock_290_narrow_pane",
        "dock",
        "`left != right` failed",
    ),
    (
        ON_0_33,
        "tiles_115_active_tab_moves",
        "tiles",
        "the active tab is no child",
    ),
    (
        ON_0_33,
        "tree_35_pointer_leaves",
        "tree",
        "is dragged it must have a pointer position",
    ),
    (
        ON_0_33,
        "tree_42_drop_on_a_label",
        "tree",
        "the drop quarter should be known",
    ),
    (
        ON_0_34,
        "dock_320_close_while_dragging",
        "dock",
        "index out of bounds",
    ),
    (
        ON_0_34,
        "tree_47_scroll_and_collapse",
        "outline",
        "min > max",
    ),
    (
        ON_0_34,
        "tree_48_shared_menu",
        "two_trees",
        "an id is used twice",
    ),
    (
        ON_0_35,
        "egui_8339_focus_reverts",
        "stock",
        "focusing a field",
    ),
    (
        LATEST,
        "dock_two_overflowing_windows",
        "dock",
        "changed layer_id",
    ),
];

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let filter = words.get(1).map_or("", String::as_str);
    let is_met = match words.first().map(String::as_str) {
        Some("small") => small(filter),
        Some("real") => real(filter),
        Some("latest") => latest(filter),
        _ => small("") & real(""),
    };
    ExitCode::from(u8::from(!is_met))
}

/// One walk, which has one core, for so many seconds.
fn trial(
    project: &Project,
    app: &str,
    words: &str,
    seed: u64,
    seconds: f64,
    is_monkey: bool,
) -> Option<Find> {
    let _ = fs::remove_dir_all(project.path("target/eventcov/failures"));
    let mut command = project.command();
    command
        .env("APP", app)
        .envs(is_monkey.then_some(("EVENTCOV_EXPLORE_UNIFORM", "1")));
    // The time is for two walks.
    command.args([
        format!("--explore-seed={seed}"),
        format!("--random-seconds={}", 2.0 * seconds),
    ]);
    hunt(&mut command, words).filter(|find| find.seconds <= seconds)
}

fn median<T: Copy + PartialOrd>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values = Vec::from_iter(values);
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    values.get(values.len() / 2).copied()
}

fn summary(finds: &[Find], seeds: u64) -> String {
    let seconds = || finds.iter().map(|it| it.seconds);
    let (usual, slowest) = (
        median(seconds()).unwrap_or(f64::NAN),
        seconds().fold(f64::NAN, f64::max),
    );
    let steps = median(finds.iter().map(|it| it.steps)).unwrap_or(0);
    format!(
        "{:>2} of {seeds}, median {usual:4.1} s, slowest {slowest:4.1} s, {steps:>2} steps",
        finds.len()
    )
}

fn small(filter: &str) -> bool {
    // That leaves egui unoptimised, as it is for a user who skips the advice.
    let (project, mut is_met) = (Project::new("bugs").with_own_profile(), true);
    for (app, words) in SMALL_BUGS.into_iter().filter(|it| it.0.contains(filter)) {
        let trials = (0..SMALL_SEEDS)
            .filter_map(|seed| trial(&project, app, words, seed, SMALL_SECONDS, false));
        let finds = Vec::from_iter(trials);
        println!("{app:20}{}", summary(&finds, SMALL_SEEDS));
        is_met &= finds.len() as u64 + 1 >= SMALL_SEEDS;
    }
    println!("target: each for all seeds but one, within {SMALL_SECONDS} s");
    is_met
}

fn hosts(versions: Versions) -> Project {
    let project = Project::new("real-bugs").with_own_profile();
    let mut manifest = String::new();
    let crates = ["egui", "egui_dock", "egui_ltreeview", "egui_tiles"];
    for line in project.read("Cargo.toml").lines() {
        let name = line
            .split(" = ")
            .next()
            .map(|it| it.trim_end_matches("_kittest"));
        let index = crates.iter().position(|&it| Some(it) == name);
        manifest += &index.map_or(line.to_owned(), |it| line.replace(LATEST[it], versions[it]));
        manifest.push('\n');
    }
    project.write("Cargo.toml", manifest);
    project
}

fn real(filter: &str) -> bool {
    let bugs = Vec::from_iter(REAL_BUGS.into_iter().filter(|it| it.1.contains(filter)));
    let mut projects = BTreeMap::new();
    for &(versions, test, _, words) in &bugs {
        let project = projects.entry(versions).or_insert_with(|| hosts(versions));
        let written = [
            "test",
            "--features=eventcov-explore/record",
            "--test=written",
            test,
        ];
        project.cargo(written).exits(101).stdout_has(words);
    }
    // Seed by seed, so that a run that is cut short has tried each bug alike.
    let all = ["explorer", "monkey"].map(|name| {
        let mut finds = Vec::new();
        for seed in 0..REAL_SEEDS {
            for &(versions, test, host, words) in &bugs {
                let project = &projects[&versions];
                let find = trial(project, host, words, seed, REAL_SECONDS, name == "monkey");
                let said = |it: &Find| format!("{:.1} s, {} steps", it.seconds, it.steps);
                let outcome = find.as_ref().map_or("missed".to_owned(), said);
                println!("{name}, seed {seed}, {test}: {outcome}");
                finds.extend(find);
            }
        }
        finds
    });
    let trials = REAL_SEEDS * bugs.len() as u64;
    let [explorer, monkey] = &all;
    println!(
        "explorer: {}\nmonkey:   {}",
        summary(explorer, trials),
        summary(monkey, trials)
    );
    println!(
        "target: {LEAST_SHARE} of the trials, no fewer than the monkey, and at most {MOST_STEPS} steps"
    );
    explorer.len() as f64 >= LEAST_SHARE * trials as f64
        && explorer.len() >= monkey.len()
        && median(explorer.iter().map(|it| it.steps)).is_some_and(|steps| steps <= MOST_STEPS)
}

/// Whether these are real is for a person to judge.
fn latest(filter: &str) -> bool {
    let project = hosts(LATEST);
    for host in ["dock", "tiles", "tree", "outline", "two_trees", "stock"]
        .iter()
        .filter(|it| it.contains(filter))
    {
        let _ = fs::remove_dir_all(project.path("target/eventcov/failures"));
        let line = "--format=json --test=explore --random-seconds=30 -- --test-threads=1";
        let report =
            Outcome::of(project.command().env("APP", host).args(line.split(' '))).figures();
        println!("{host}: {} steps", report.0["exploration"]["steps"]);
        for failure in items(&report.0["exploration"]["failures"]) {
            println!(
                "  {}\n    at {}\n    after {}",
                failure["message"], failure["place"], failure["steps"]
            );
        }
    }
    true
}
