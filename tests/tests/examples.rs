//! The examples, measured and explored as the README says.
//!
//! Their reports, baselines and generated steps are pinned as snapshots.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::fs::{self, File};
use std::path::Path;

use eventcov_model::Origin;
use eventcov_model::annotations::{Assembly, Site, parse_trace};
use eventcov_tests::{
    Example, Figures, Outcome, assert_snapshot, cargo, eventcov_in, executable, files_in, items,
    repository, spelled,
};
use serde_json::{Value, json};

/// A snapshot shows this much of a value, and a digest of the whole.
const SHOWN_CHARACTERS: usize = 400;

/// Keeps the other tests from replacing the workspace's last run, until it is dropped.
fn lock_last_run() -> File {
    let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("examples.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

fn abridged(text: &str) -> String {
    let Some((end, _)) = text.char_indices().nth(SHOWN_CHARACTERS) else {
        return text.to_owned();
    };
    let digest = eventcov_protocol::hash::fnv1a(text.bytes());
    format!("{}… {} bytes, {digest:016x}", &text[..end], text.len())
}

/// Pins each field of the last run's report, and the steps of each generated test.
#[track_caller]
fn assert_run_is_pinned(name: &str, report: &Figures) {
    let mut report = report.0.clone();
    for failure in report["exploration"]["failures"].as_array_mut().unwrap() {
        failure["saved"] = json!("a temporary file");
    }
    let mut snapshot = String::new();
    for (field, value) in report.as_object().unwrap() {
        let fields = match value.as_object().filter(|_| field == "exploration") {
            Some(inner) => Vec::from_iter(inner.iter().map(|(k, v)| (format!("{field}.{k}"), v))),
            None => vec![(field.clone(), value)],
        };
        for (field, value) in fields {
            writeln!(snapshot, "{field}: {}", abridged(&value.to_string())).unwrap();
        }
    }
    for (test, (passes, mut processes)) in generated_steps() {
        // The names of the traces, and so their order, depend on process ids.
        processes.sort();
        let steps = abridged(&processes.join(" | "));
        writeln!(snapshot, "\n{test}, in {passes} passes: {steps}").unwrap();
    }
    assert_snapshot(&format!("tests/snapshots/{name}.txt"), &snapshot);
}

/// By generated test of the last run: the passes of egui, and the events of each of its processes.
fn generated_steps() -> BTreeMap<String, (u64, Vec<String>)> {
    let target = executable().ancestors().nth(2).unwrap();
    let mut files = files_in(&target.join("eventcov/run"));
    let manifest = files.iter().find(|file| file.ends_with("run.json"));
    let manifest: Value = serde_json::from_slice(&fs::read(manifest.unwrap()).unwrap()).unwrap();
    let application = &manifest["applications"][0];
    let sites: Vec<Site> = serde_json::from_value(application["sites"].clone()).unwrap();
    let options = serde_json::from_value(application["options"].clone()).unwrap();
    let assembly = Assembly::new("example", &sites, &options);

    let mut tests = BTreeMap::<_, (u64, Vec<_>)>::new();
    files.retain(|file| file.extension().is_some_and(|it| it == "trace"));
    for trace in files.iter().map(|file| fs::read_to_string(file).unwrap()) {
        let recordings = parse_trace(trace.as_bytes()).unwrap().recordings;
        let test = recordings.first().and_then(|first| first.test.as_ref());
        let Some(test) = test.filter(|test| test.origin != Origin::Written) else {
            continue;
        };
        let (passes, processes) = tests.entry(test.name.clone()).or_default();
        let records = trace.lines().flat_map(serde_json::from_str::<Value>);
        *passes += (records.filter_map(|it| it["after"]["passes"].as_u64())).sum::<u64>();
        let pieces = recordings.iter().flat_map(|it| assembly.interpret(it));
        processes.push(Vec::from_iter(pieces.map(|ids| ids.join(" "))).join(" | "));
    }
    tests
}

/// The example's own baseline is its snapshot.
#[track_caller]
fn assert_baseline_is_pinned(example: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let saved = scratch.path().join("eventcov.baseline");
    let mut command = eventcov_in(repository());
    Outcome::of(command.args(["report", "--save-baseline"]).arg(&saved)).exits(0);
    let file = format!("examples/{example}/eventcov.baseline");
    assert_snapshot(&file, &fs::read_to_string(saved).unwrap());
}

fn totals(row: &Value) -> Vec<u64> {
    items(&row["lengths"])
        .iter()
        .map(|cell| cell["total"].as_u64().unwrap())
        .collect()
}

#[track_caller]
fn assert_clean(report: &Figures) {
    for findings in ["mismatches", "unannotated", "warnings", "notes"] {
        assert_eq!(report.0[findings], json!([]), "{findings}");
    }
}

#[test]
fn wordpad_has_the_dialogs_of_the_paper() {
    let _lock = lock_last_run();
    let line = "--length 6 --explore-length 2 --random-steps 200";
    let report = Outcome::of(&mut Example::new("wordpad").command(line))
        .exits(0)
        .figures();
    assert_clean(&report);

    let component = |name: &str| {
        items(&report.0["components"])
            .iter()
            .find(|row| row["name"] == name)
            .unwrap()
    };
    for (name, expected) in [
        ("FileOpen", [10, 80, 640, 5_120, 40_960, 327_680]),
        ("FileSave", [10, 80, 640, 5_120, 40_960, 327_680]),
        ("Print", [12, 108, 972, 8_748, 78_732, 708_588]),
        ("Properties", [13, 143, 1_573, 17_303, 190_333, 2_093_663]),
        ("PageSetup", [11, 88, 704, 5_632, 45_056, 360_448]),
        ("FormatFont", [9, 63, 441, 3_087, 21_609, 151_263]),
    ] {
        assert_eq!(totals(component(name)), expected, "{name}");
    }
    assert!(totals(component("Main"))[0] >= 50);
    let mut invocations = items(&report.0["invocations"]).iter();
    let properties = invocations
        .find(|row| row["from"] == "Print" && row["to"] == "Properties")
        .unwrap();
    assert_eq!(totals(properties), [13, 260, 3_913, 52_520, 663_013]);
    assert_eq!(properties["invocation"]["total"], 1);
    assert_eq!(properties["invocation_termination"]["total"], 2);

    only_impossible_pairs_are_blocked(&report);
    assert_run_is_pinned("wordpad", &report);
    assert_baseline_is_pinned("wordpad");
}

/// Each of these has been checked against wordpad's source.
fn only_impossible_pairs_are_blocked(report: &Figures) {
    let edits = "Main.insert.bullet Main.edit.cut Main.edit.delete";
    let new_documents = "Main.file.new Main.ctrl_n Main.new SaveChanges.discard SaveChanges.save";
    let opens = "Main.file.open Main.ctrl_o Main.open";
    let first_saves = "Main.file.save Main.ctrl_s Main.save";
    let impossible = [
        // These always change the text, which ends what could be redone.
        (edits, "Main.redo"),
        // A new document has no history.
        (new_documents, "Main.undo"),
        (new_documents, "Main.redo"),
        // Open begins in the top folder with no file chosen, and so does the first Save.
        (opens, "FileOpen.browser.up"),
        (opens, "FileOpen.open"),
        (first_saves, "FileSave.browser.up"),
    ];
    let expected: BTreeSet<_> = (impossible.iter())
        .flat_map(|(firsts, second)| {
            let firsts = firsts.split(' ');
            firsts.map(move |first| format!("{first} {second}: {second} was disabled"))
        })
        .collect();
    let blocked: BTreeSet<_> = (items(&report.0["exploration"]["blocked"]).iter())
        .map(|pair| {
            format!(
                "{}: {}",
                spelled(&pair["events"]),
                pair["reason"].as_str().unwrap()
            )
        })
        .collect();
    assert_eq!(blocked, expected);
    let pairs = &report.0["lengths"][1];
    assert_eq!(
        [&pairs["with_generated"], &pairs["total"]],
        [2_979 - 22, 2_979]
    );
}

#[test]
fn a_menu_that_the_pointer_opens_is_not_clicked_shut() {
    let _lock = lock_last_run();
    let scratch = tempfile::tempdir().unwrap();
    let plan = scratch.path().join("plan.jsonl");
    let line = r#"{"test": "menus", "events": ["Main.file", "Main.help", "Main.insert"]}"#;
    fs::write(&plan, line).unwrap();
    let wordpad = Example::new("wordpad");
    let mut command = wordpad.command("--test explore");
    let report = Outcome::of(command.env("EVENTCOV_REPLAY", plan))
        .exits(0)
        .figures();
    assert_eq!(report.0["lengths"][2]["with_generated"], 1);
}

#[test]
fn the_calculator_is_explored_whole_and_the_headline_stays_that_of_written_tests() {
    let _lock = lock_last_run();
    let report = Outcome::of(&mut Example::new("calculator").command(""))
        .exits(0)
        .figures();
    assert_clean(&report);
    assert_eq!([report.length(1), report.length(2)], [(23, 23), (59, 529)]);
    assert_eq!(report.0["lengths"][1]["with_generated"], 529);
    assert_run_is_pinned("calculator", &report);
    assert_baseline_is_pinned("calculator");
}

#[test]
fn the_calculators_fault_is_found_and_shrunk_to_four_keys() {
    let _lock = lock_last_run();
    let line = "--features seeded-fault --test explore --explore-length 0 --random-steps 12000 -- random::1";
    let report = Outcome::of(&mut Example::new("calculator").command(line))
        .exits(3)
        .figures();
    let [failure] = items(&report.0["exploration"]["failures"]) else {
        panic!("{}", report.0["exploration"]);
    };
    assert_eq!(
        failure["message"],
        "took the logarithm of a division by zero"
    );
    let keys = items(&failure["events"]);
    assert_eq!(
        (keys.len(), &keys[0], &keys[3]),
        (4, &json!("Main.divide"), &json!("Main.log"))
    );
    assert_run_is_pinned("calculator-fault", &report);
}

#[test]
fn the_crates_that_need_egui_pass_their_own_tests() {
    // With an example selected too, cargo reuses the egui that was built for it.
    let line = "test --locked -p eventcov -p eventcov-explore -p calculator";
    // The explorer is compiled again for these, which is not worth optimising.
    let unoptimised = "--config=profile.dev.package.eventcov-explore.opt-level=0";
    let test = |targets: &[&str]| {
        let mut command = cargo();
        (command.current_dir(repository()).args(line.split(' '))).arg(unoptimised);
        Outcome::of(command.args(targets)).exits(0)
    };
    (test(&["--lib", "--features=eventcov/record"]).stdout_has("search::tests::"))
        .stdout_has("record::recorder::");
    test(&["--doc"]).stdout_has("coverage-runtime/src/");
}
