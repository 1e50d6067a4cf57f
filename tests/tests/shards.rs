//! Run folders: merging them, and refusing them.

use std::fs;
use std::path::{Path, PathBuf};

use eventcov_tests::{Outcome, Project, eventcov_in, files_in, has_cargo_tool, repository};

fn file_ending_in(folder: &Path, ending: &str) -> PathBuf {
    let mut files = files_in(folder).into_iter();
    files
        .find(|path| path.to_string_lossy().ends_with(ending))
        .unwrap()
}

#[test]
fn shards_merged_equal_one_whole_run() {
    let project = Project::new("lone-library");
    let whole = project.run("--format json").exits(0).stdout;
    let whole_run = project.keep_run("whole");
    project.run("--no-report --lib").exits(0).never_says("Main");
    let first = project.keep_run("first");

    let checkout = Project::in_folder("lone-library", "another checkout");
    checkout.run("--no-report --test ui").exits(0);
    let second = checkout.keep_run("second");
    for path in files_in(&second) {
        assert!(
            !fs::read_to_string(path)
                .unwrap()
                .contains("another checkout")
        );
    }

    let elsewhere = Project::empty("no project");
    let merge = |folders: &[&PathBuf]| {
        Outcome::of(
            elsewhere
                .command()
                .args(["report", "--format", "json"])
                .args(folders),
        )
    };
    assert_eq!(merge(&[&first, &second]).exits(0).stdout, whole);
    assert_eq!(
        merge(&[&second, &first, &second, &whole_run])
            .exits(0)
            .stdout,
        whole
    );
    assert_ne!(merge(&[&second]).exits(0).stdout, whole);

    project
        .run("report whole --save-baseline whole.baseline")
        .exits(0);
    let gate = |folders: &str| project.run(&format!("report {folders} --baseline whole.baseline"));
    project.run("--no-report --test ui").exits(0);
    gate("first target/eventcov/run").exits(0);
    gate("first").exits(2).stderr_has("--lib");

    if has_cargo_tool("nextest") {
        for part in [1, 2] {
            project
                .run(&format!("nextest --no-report --partition count:{part}/2"))
                .exits(0);
            project.keep_run(&format!("downloads/part-{part}"));
        }
        assert_eq!(merge(&[&project.path("downloads")]).exits(0).stdout, whole);
        gate("downloads").exits(0);
        gate("downloads/part-1").exits(2).stderr_has("--partition");
    }

    // The same model, though every site has moved.
    checkout.replace("src/lib.rs", "\n", "\n\n\n");
    checkout.run("--no-report --test ui").exits(0);
    let moved = checkout.keep_run("moved");
    checkout
        .run("report moved")
        .exits(0)
        .never_says("has changed");
    checkout
        .run("report second")
        .exits(0)
        .stderr_has("the source has changed since the run");
    let merged = merge(&[&first, &moved]).exits(0);
    assert_eq!(merged.figures().length(2), (5, 37));
    assert_eq!(merge(&[&moved, &first]).exits(0).stdout, merged.stdout);

    checkout.replace("src/lib.rs", "fn cancel", "fn leave");
    checkout.run("--no-report --test ui").exits(0);
    merge(&[&first, &checkout.keep_run("renamed")])
        .exits(2)
        .stderr_has("different models")
        .stderr_has("event `Open.cancel` is only in the")
        .stderr_has("event `Open.leave` is only in the");
}

#[test]
fn a_repeat_within_a_test_is_counted_and_one_in_another_run_is_not() {
    let project = Project::new("lone-library");
    let thrice =
        "#[test] fn t() { for _ in 0..3 { eventcov::record_test(\"saves\", notes::save) } }";
    project.write("tests/ui.rs", thrice);
    for folder in ["first", "second"] {
        project.run("--no-report --test ui").exits(0);
        project.keep_run(folder);
    }
    for folders in ["first", "first second"] {
        let report = project.run(&format!("report {folders} --format lcov"));
        report.exits(0).stdout_has("FNDA:3,Main.save\n");
    }
    let manifest = file_ending_in(&project.path("first"), "run.json");
    let mut report = project.command();
    report
        .args(["report", "first", "--output-path"])
        .arg(manifest);
    Outcome::of(&mut report)
        .exits(2)
        .stderr_has("would replace");
}

#[test]
fn a_damaged_run_folder_is_refused_with_the_place() {
    let project = Project::new("lone-library");
    project.run("--no-report --lib").exits(0);
    let run = project.keep_run("run");
    let damaged = |ending: &str, damage: &dyn Fn(&str) -> String| {
        let path = file_ending_in(&run, ending);
        let sound = fs::read_to_string(&path).unwrap();
        fs::write(&path, damage(&sound)).unwrap();
        let outcome = project
            .run("report run")
            .exits(2)
            .stderr_has(ending)
            .stderr_has("help:");
        fs::write(&path, sound).unwrap();
        outcome
    };
    let lines = |text: &str, count| text.split_inclusive('\n').take(count).collect::<String>();
    damaged(".trace", &|text| lines(text, 3)).stderr_has("cut short");
    damaged(".trace", &|text| lines(text, 3) + "{\"step").stderr_has(".trace:4");
    damaged(".trace", &|text| text.replacen("{\"step\"", "?", 1)).stderr_has(".trace:3");
    damaged(".trace", &|_| String::new()).stderr_has("empty");
    damaged("run.json", &|text| text[..text.len() / 2].to_owned()).stderr_has("damaged");
    damaged("run.json", &|text| {
        text.replacen("\"version\":1", "\"version\":2", 1)
    })
    .stderr_has("has version 2, and");
    damaged("run.json", &|text| {
        text.replacen("\"version\":1", "\"version\":0", 1)
    })
    .stderr_has("has version 0, and");
    project.run("report run").exits(0);

    let trace = file_ending_in(&run, ".trace");
    fs::rename(&trace, project.path("aside")).unwrap();
    project.run("report run").exits(2).stderr_has(".trace");
    fs::rename(project.path("aside"), trace).unwrap();
    fs::remove_file(file_ending_in(&run, "run.json")).unwrap();
    project
        .run("report run target/eventcov/run")
        .exits(2)
        .stderr_has("no run.json");
    project
        .run("report src")
        .exits(2)
        .stderr_has("there is no run here");
}

#[test]
fn a_run_folder_of_each_version_is_still_read() {
    for (version, expected) in [(1, [(6, 9), (5, 37)]), (2, [(4, 42), (3, 1682)])] {
        let mut command = eventcov_in(std::env::temp_dir());
        command
            .args(["report", "--format", "json"])
            .arg(repository().join(format!("tests/frozen/v{version}/run")));
        let figures = Outcome::of(&mut command).exits(0).figures();
        assert_eq!([figures.length(1), figures.length(2)], expected);
    }
}
