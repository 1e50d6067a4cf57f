//! `report` judges only a run of this workspace's present code.

use eventcov_tests::{Outcome, Project};

const GATE: &str = "report --baseline saved";

#[track_caller]
fn assert_refused(project: &Project, why: &str) {
    for command in [
        GATE,
        "report --fail-under-events 1",
        "report --save-baseline new",
    ] {
        (project.run(command).exits(2))
            .stderr_has("no gate can judge the last run")
            .stderr_has(why);
    }
    assert!(!project.path("new").exists());
}

#[test]
fn a_run_of_older_code_is_not_judged_and_every_format_says_so() {
    let project = Project::new("handlers");
    project.write("tests/data/steps.txt", "play");
    project.write("src/words.txt", "one");
    project.write("menus/file.txt", "Open");
    let script = r#"fn main() { println!("cargo::rerun-if-changed=menus") }"#;
    project.write("build.rs", script);
    project.append(
        "src/lib.rs",
        "pub const WORDS: &str = include_str!(\"words.txt\");\n",
    );
    project.run("--save-baseline saved").exits(0);
    project.write("README.md", "No test reads this.");
    project.run(GATE).exits(0).never_says("has changed");

    for file in [
        "src/lib.rs",
        "src/words.txt",
        "tests/data/steps.txt",
        "Cargo.toml",
        "build.rs",
        "menus/file.txt",
    ] {
        let before = project.read(file);
        project.append(file, "\n\n");
        assert_refused(&project, file);
        // Only the contents matter.
        project.write(file, before);
        project.run(GATE).exits(0);
    }

    project.write("tests/more.rs", "");
    assert_refused(&project, "tests/more.rs");
    for format in ["text", "markdown", "json", "html", "github", "junit"] {
        let report = project.run(&format!("report --write {format}=out.{format}"));
        report.exits(0).stderr_has("has changed since the run");
        let written = project.read(format!("out.{format}"));
        assert!(written.contains("has changed since the run"), "{format}");
    }
    (project.run("report --format lcov")).stdout_has("TN:stale_run");
    // Whoever names a folder has chosen the run.
    project.keep_run("shard");
    project.run("report shard --baseline saved").exits(0);
}

#[test]
fn a_run_is_not_judged_after_a_failed_build() {
    let project = Project::new("handlers");
    let check = "const _: () = assert!(option_env!(\"BREAK\").is_none());\n";
    project.append("src/lib.rs", check);
    project.run("--save-baseline saved").exits(0);
    Outcome::of(project.command().arg("--no-report").env("BREAK", "1")).exits(4);
    assert_refused(&project, "a build has failed since the run");
    project.run("--no-report").exits(0);
    project.run(GATE).exits(0);
}

#[test]
fn workspaces_that_share_a_target_folder_keep_their_own_runs() {
    // They are two checkouts of one project, so no name tells them apart.
    let [first, second] = ["first", "second"].map(|it| Project::in_folder("handlers", it));
    second.append(
        "src/lib.rs",
        "#[eventcov::handler] pub fn only_in_second() {}\n",
    );
    let run = |project: &Project, line: &str| {
        let mut command = project.command();
        command.env("CARGO_TARGET_DIR", first.path("target"));
        Outcome::of(command.args(line.split(' ')))
    };
    run(&first, "--no-report").exits(0);
    (run(&second, "report").exits(2)).stderr_has("no run yet of this workspace");
    run(&second, "--no-report").exits(0);
    for _ in 0..2 {
        for command in ["report --format json", "plan"] {
            run(&first, command).exits(0).never_says("only_in_second");
            run(&second, command).exits(0).says("only_in_second");
        }
        run(&first, "--no-report").exits(0);
    }
}
