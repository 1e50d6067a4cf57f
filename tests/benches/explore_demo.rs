//! Explores a scratch copy of `egui_demo_lib`, an application that others wrote.
//!
//! `cargo bench --bench explore_demo` performs the first share of its pairs; `-- all` performs every
//! share, and `-- events` each event once.

use std::collections::BTreeMap;
use std::time::Instant;

use eventcov_tests::{Demo, items};

fn main() {
    let is_asked = |name: &str| std::env::args().any(|argument| argument == name);
    let demo = Demo::annotated();
    let listed = demo.eventcov("--test explore --no-report -- --list length_2::Main");
    let listed = listed.exits(0).stdout;
    let tests = listed.lines().filter_map(|it| it.strip_suffix(": test"));
    let line = if is_asked("events") {
        "--explore-length 1".to_owned()
    } else if is_asked("all") {
        String::new()
    } else {
        let skipped = tests.skip(1).map(|name| format!(" --skip {name}"));
        format!("--{}", skipped.collect::<String>())
    };

    let began = Instant::now();
    let outcome = demo.eventcov(&format!("--test explore --format json {line}"));
    let seconds = began.elapsed().as_secs_f64();
    let report = outcome.figures().0;
    let exploration = &report["exploration"];
    println!("{} steps in {seconds:.0} s", exploration["steps"]);
    for (cell, left) in (items(&report["lengths"]).iter()).zip(items(&exploration["lengths"])) {
        println!(
            "length {}: {} of {} performed, {} blocked, {} never tried",
            cell["n"], cell["with_generated"], cell["total"], left["blocked"], left["never_tried"]
        );
    }
    let mut causes = BTreeMap::<_, usize>::new();
    for blocked in items(&exploration["blocked"]) {
        let cause = blocked["cause"].as_str().unwrap();
        *causes
            .entry((items(&blocked["events"]).len(), cause))
            .or_default() += 1;
    }
    for ((length, cause), count) in causes {
        println!("blocked at length {length}: {count} {cause}");
    }
    for failure in items(&exploration["failures"]) {
        println!("failed: {} after {}", failure["message"], failure["events"]);
    }
}
