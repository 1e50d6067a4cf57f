//! Tries the annotations on two crates that others wrote: `egui_demo_lib` and `egui-file-dialog`.
//!
//! `cargo bench --bench trial` runs the two benchmarks. `-- sites` and `-- tests` run the slower
//! comparisons instead. The crates are copied to `eventcov-trial` in the temporary folder.

mod copies;
mod sites;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Instant;

use copies::Copies;

const OFF: &[&str] = &[];
const ON: &[&str] = &["--features", "eventcov/record"];

fn main() -> ExitCode {
    let is_asked = |name: &str| std::env::args().any(|argument| argument == name);
    let copies = Copies::fresh();
    let passed = if is_asked("tests") {
        same_results(&copies)
    } else if is_asked("sites") {
        sites::compare(&copies, copies.annotate())
    } else {
        copies.annotate();
        frame_time(&copies) & build_time(&copies)
    };
    if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// The crates' own tests, what they paint and the compiler's warnings: plain, off and on.
fn same_results(copies: &Copies) -> bool {
    let results = |features: &[&str]| {
        let test = ["test", "--workspace", "--lib", "--tests", "--no-fail-fast"];
        let run = copies.cargo(&[&test, features, &["--", "--show-output"]].concat());
        let lines = run.stdout.lines().chain(run.stderr.lines());
        let is_result = |line: &&str| {
            ["test ", "snapshot ", "warning", "error"]
                .iter()
                .any(|start| line.starts_with(start))
                && !line.starts_with("test result")
                && !line.contains("has been running")
        };
        lines
            .filter(is_result)
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    let plain = results(OFF);
    let count = |start: &str, end: &str| {
        plain
            .iter()
            .filter(|line| line.starts_with(start) && line.ends_with(end))
            .count()
    };
    let passed = count("test ", " ok");
    println!(
        "plain: {passed} of {} tests pass, {} snapshots",
        count("test ", ""),
        count("snapshot ", "")
    );

    copies.annotate();
    copies.annotate_everything();
    let differences = [("off", OFF), ("on", ON)].map(|(name, features)| {
        let annotated = results(features);
        let differences: Vec<_> = plain.symmetric_difference(&annotated).collect();
        println!("{name}: {} differences {differences:#?}", differences.len());
        differences.len()
    });
    passed > 0 && differences == [0, 0]
}

fn frame_time(copies: &Copies) -> bool {
    let optimised = [ON, &["--config=profile.dev.package.eventcov.opt-level=2"]].concat();
    let modes = [("off", OFF), ("on", ON), ("optimised", &optimised)];
    let programs = modes.map(|(name, flags)| copies.example("demo", name, flags));
    let traces = tempfile::tempdir().unwrap();
    let [off, on, optimised] = least(5, |mode| {
        let nanoseconds = copies.run(&programs[mode], &[], traces.path()).stdout;
        nanoseconds.trim().parse::<f64>().unwrap() / 1e6
    });
    verdict("a frame of the demo", off, on, "ms", 1.15)
        & verdict(
            "the same with eventcov optimised",
            off,
            optimised,
            "ms",
            1.15,
        )
}

fn build_time(copies: &Copies) -> bool {
    let mut edits = 0;
    let [off, on] = least(4, |mode| {
        // Each mode sees one changed function, and all that follows it moved down.
        edits += 1;
        let body = "fn gallery_grid_contents(&mut self, ui: &mut egui::Ui) {";
        copies.replace(
            "demo/src/demo/widget_gallery.rs",
            body,
            &format!("{body}\nstd::hint::black_box({edits});"),
        );
        let start = Instant::now();
        let build = ["build", "--workspace", "--example", "demo"];
        copies.cargo(&[&build, [OFF, ON][mode]].concat()).exits(0);
        start.elapsed().as_secs_f64()
    });
    verdict("an incremental build of the demo", off, on, "s", 1.25)
}

/// The least measure of each mode. They take turns, so that both meet the same load.
fn least<const MODES: usize>(rounds: usize, mut measure: impl FnMut(usize) -> f64) -> [f64; MODES] {
    (0..rounds).fold([f64::MAX; MODES], |least, _| {
        std::array::from_fn(|mode| least[mode].min(measure(mode)))
    })
}

fn verdict(what: &str, off: f64, on: f64, unit: &str, target: f64) -> bool {
    let ratio = on / off;
    println!(
        "{what}: {off:.2} {unit} off, {on:.2} {unit} on: {ratio:.2} times (target {target:.2})"
    );
    ratio <= target
}
