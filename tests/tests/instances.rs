//! No pair joins two instances of the application, and one instance loses none.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_tests::{Figures, Project};

type ByTest = BTreeMap<String, BTreeSet<String>>;

#[test]
fn each_test_earns_the_pairs_of_its_instances() {
    let project = Project::new("instances");
    let figures = project.run("--format json").exits(0).figures();
    let sources = ["src/lib.rs", "tests/one.rs", "tests/several.rs"].map(|it| project.read(it));
    let expected = expected(&sources.concat());
    let found = found(&figures, expected.keys());
    let wrong = found.iter().filter(|&(test, it)| expected[test] != *it);
    assert_eq!(Vec::from_iter(wrong), [], "these differ from the fixture");

    let lines = Vec::from_iter(sources[2].lines());
    let test = lines.iter().position(|it| it.contains("fn nothing_shows"));
    let line = test.unwrap() + 3;
    assert!(lines[line - 1].contains("Shared::default()"));
    let advice = format!("put `eventcov::new_recording();` before tests/several.rs:{line}");
    assert!(figures.notes(&advice), "{}", figures.0["notes"]);

    // What the tests' source said is kept with the run.
    let elsewhere = Project::empty("elsewhere");
    elsewhere.copy(&project.keep_run("kept"), "kept".as_ref());
    let again = elsewhere
        .run("report kept --format json")
        .exits(0)
        .figures();
    assert_eq!(again.0["covered"], figures.0["covered"]);
}

/// What each `// pairs:` says of the test below it.
fn expected(source: &str) -> ByTest {
    let tests = source.split("// pairs:").skip(1).map(|text| {
        let (pairs, code) = text.split_once('\n').unwrap();
        let words = code.split(|it: char| it != '_' && !it.is_alphanumeric());
        let mut words = words.filter(|it| !["", "test", "fn", "unread"].contains(it));
        let pairs = pairs.split_whitespace().map(str::to_owned).collect();
        (words.next().unwrap().to_owned(), pairs)
    });
    tests.collect()
}

fn found<'a>(figures: &Figures, tests: impl Iterator<Item = &'a String>) -> ByTest {
    let doubt = |test| figures.notes(&format!("{test}` may have begun"));
    let doubts = tests.map(|test| (test.clone(), doubt(test).then(|| "?".to_owned())));
    let mut found: ByTest = doubts
        .map(|(test, it)| (test, it.into_iter().collect()))
        .collect();
    let last = |name: &serde_json::Value, separator| {
        let name = name.as_str().unwrap();
        name.rsplit(separator).next().unwrap().to_owned()
    };
    for sequence in figures.0["covered"].as_array().unwrap() {
        assert_eq!(sequence.get("more_tests"), None, "{sequence}");
        if let [first, second] = sequence["events"].as_array().unwrap().as_slice() {
            for test in sequence["tests"].as_array().unwrap() {
                let pairs = found.get_mut(&last(test, ':')).unwrap();
                pairs.insert(last(first, '.') + &last(second, '.'));
            }
        }
    }
    found
}

#[test]
fn instances_that_share_a_context_earn_no_pair_until_the_test_marks_them() {
    let project = Project::new("two-harnesses");
    project.write(
        "src/lib.rs",
        r#"#[derive(Default)]
        pub struct Counter(i32);

        #[eventcov::component("Main")]
        impl Counter {
            pub fn ui(&mut self, ui: &mut egui::Ui) {
                if ui.button("Up").clicked() { self.0 += 1 }
                if ui.button("Down").clicked() { self.0 -= 1 }
            }
        }

        #[test]
        fn each_counts_from_zero() {
            use egui_kittest::kittest::Queryable;
            let draw = |ui: &mut egui::Ui, counter: &mut Counter| counter.ui(ui);
            let mut harness = egui_kittest::Harness::new_ui_state(draw, Counter::default());
            for button in ["Up", "Down"] {
                *harness.state_mut() = Counter::default();
                for _ in 0..2 {
                    harness.get_by_label(button).click();
                    harness.run();
                }
            }
        }"#,
    );
    let figures = project.run("--format json").exits(0).figures();
    assert_eq!([figures.length(1), figures.length(2)], [(2, 2), (0, 4)]);
    assert!(figures.notes("src/lib.rs:18"), "{}", figures.0["notes"]);

    project.replace(
        "src/lib.rs",
        "*harness",
        "eventcov::new_recording(); *harness",
    );
    let figures = project.run("--format json").exits(0).figures();
    assert_eq!(
        figures.covered_pairs(),
        ["Main.down Main.down", "Main.up Main.up"]
    );
    assert!(!figures.notes("new instance"));
}
