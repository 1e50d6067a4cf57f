use eventcov_tests::{Project, has_cargo_tool};

use super::{FILES, files};

#[test]
fn the_tests_to_keep_depend_on_the_length() {
    let project = files(&[
        ("a", "type undo"),
        ("b, (long)", "undo type"),
        ("b, (long)", "file save"),
        ("c", "type"),
    ]);
    let minimize = |flags: &str| {
        project
            .run(&format!("minimize {FILES} {flags}"))
            .exits(0)
            .stderr_has("not equal checking")
            .stdout
    };
    assert_eq!(minimize("--length 1"), "b, (long)\n");
    assert_eq!(minimize("--length 2"), "a\nb, (long)\n");
    assert_eq!(
        minimize("--format nextest"),
        "test(=a) | test(=b\\, (long\\))\n"
    );

    project.write("kept.jsonl", minimize("--format jsonl"));
    assert_eq!(
        project.read("kept.jsonl").lines().count(),
        3,
        "a test's recordings stay together"
    );
    let report = |file: &str| {
        project
            .run(&format!(
                "report --model m.json --sequences {file} --format json"
            ))
            .figures()
    };
    assert_eq!(
        report("kept.jsonl").covered_pairs(),
        report("s.jsonl").covered_pairs()
    );
}

#[test]
fn an_invocation_is_kept_where_the_events_alone_would_lose_it() {
    let project = files(&[("apart", "yes type file save"), ("opens", "save yes")]);
    assert_eq!(
        project.run(&format!("minimize {FILES} --length 1")).stdout,
        "apart\nopens\n"
    );
}

#[test]
fn tests_can_be_weighed_by_time_and_failed_ones_are_never_kept() {
    let project = files(&[("untimed", "type")]);
    project
        .run(&format!("minimize {FILES} --weigh time"))
        .exits(2)
        .stderr_has("the run time of `untimed` is not known");
    project.write(
        "s.jsonl",
        r#"{"test": "slow", "events": ["type", "undo"], "seconds": 5}
           {"test": "one", "events": ["type"], "seconds": 0.25}
           {"test": "two", "events": ["undo"], "seconds": 1}
           {"test": "broken", "events": ["type", "undo", "file"], "seconds": 0, "failed": true}"#,
    );
    assert_eq!(
        project.run(&format!("minimize {FILES} --length 1")).stdout,
        "slow\n"
    );
    let quick = project.run(&format!("minimize {FILES} --length 1 --weigh time"));
    assert_eq!(
        quick.stderr_has("2 of 3 tests (1.25 s of 6.25 s)").stdout,
        "one\ntwo\n"
    );
}

#[test]
fn nextest_runs_exactly_the_kept_tests() {
    if !has_cargo_tool("nextest") {
        return;
    }
    let project = Project::new("counter");
    project.run("nextest").exits(0);
    project
        .run("minimize --weigh time")
        .exits(0)
        .stderr_has("2 of 3 tests");
    let filter = project.run("minimize --format nextest").exits(0).stdout;
    let rerun = project
        .eventcov(["nextest", "-E", filter.trim(), "--format", "json"])
        .exits(0);
    assert_eq!(
        rerun.figures().tests_of("Main.up"),
        ["counts_twice", "drains"]
    );

    let named = r#"#[test] fn outer() { eventcov::record_test("inner", || draw(true)); }"#;
    project.append("tests/ui.rs", named);
    project.run("nextest").exits(0);
    project
        .run("minimize --format nextest")
        .exits(2)
        .stderr_has("`inner` names a recording and no test");
}
