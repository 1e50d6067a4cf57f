//! Measures the ranking of gaps, on wordpad and on a scratch copy of `egui_demo_lib`.
//!
//! `cargo bench --bench ranking` does all of it; `-- wordpad`, `-- demo` or `-- time` one part.

mod interaction;
mod time;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use eventcov_tests::{Demo, Outcome, PrintedTest, eventcov_in, repository};

/// An application with an explorer.
struct Subject<'a> {
    name: &'a str,
    /// The package's folder.
    folder: &'a Path,
    command: &'a dyn Fn() -> Command,
}

impl Subject<'_> {
    fn run(&self, line: &str) -> Outcome {
        Outcome::of((self.command)().args(line.split_whitespace()))
    }

    /// Runs `code` as a test file of the package, with the further words of `line`.
    fn run_file(&self, code: &str, line: &str) -> Outcome {
        let file = self.folder.join("tests/ranking_benchmark.rs");
        fs::write(&file, code).unwrap();
        let outcome = self.run(&format!("-p {} --test ranking_benchmark {line}", self.name));
        fs::remove_file(file).unwrap();
        outcome
    }

    /// The words of `tests` make a run without the explorer's pairs, and those of `explored` one with.
    fn measure(&self, tests: &str, explored: &str, least_pasted: usize) -> bool {
        let record = |line| self.run(&format!("-p {} --no-report {line}", self.name));
        record(tests).exits(0);
        let top = self.run("plan --top 20 --format rust").exits(0).stdout;
        let (related, random) = (
            interaction::ranked_pairs(self),
            interaction::random_pairs(self),
        );
        let by_source = interaction::count(self, "related", &related);
        // Measuring has replaced the run, which `plan` starts from.
        record(tests).exits(0);
        let random = interaction::count(self, "random", &random);
        let report = self.run_file(&top, "--length 4 --format json").figures().0;
        let tests = PrintedTest::read(&top).1;
        let pasted = tests.iter().filter(|it| it.closes_its_gap(&report)).count();
        record(explored).exits(0);
        let ranked = interaction::count(self, "compared", &interaction::ranked_pairs(self));
        println!(
            "{}: {pasted} of the top 20 tests pass and close their gap (target {least_pasted})",
            self.name
        );
        println!(
            "{}: {ranked} of the first 100 ranked pairs interact, {by_source} without the explorer, and {random} of 100 random ones (target 70, and twice as many)",
            self.name
        );
        pasted >= least_pasted && ranked >= 70 && ranked >= 2 * random
    }
}

fn main() -> ExitCode {
    let parts = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_asked = |name: &str| parts.is_empty() || parts.iter().any(|it| it == name);
    let mut is_met = true;
    if is_asked("wordpad") {
        let wordpad = Subject {
            name: "wordpad",
            folder: &repository().join("examples/wordpad"),
            command: &|| eventcov_in(repository()),
        };
        is_met &= wordpad.measure("--test wordpad", "--explore-length 2", 19);
    }
    if is_asked("demo") {
        let demo = Demo::annotated();
        let subject = Subject {
            name: "egui_demo_lib",
            folder: demo.root(),
            command: &|| demo.command(),
        };
        is_met &= subject.measure(
            "--test explore --explore-length 0",
            "--test explore --explore-seconds 120 --random-steps 0",
            16,
        );
    }
    if is_asked("time") {
        is_met &= time::measure();
    }
    ExitCode::from(u8::from(!is_met))
}
