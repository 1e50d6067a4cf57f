//! The less usual ways in which cargo and nextest build and start tests.

use std::process::Command;

use eventcov_tests::{Outcome, Project, files_in, has_cargo_tool};

const AB: [&str; 1] = ["Main.a Main.b"];

#[track_caller]
fn pairs(command: &mut Command) -> Vec<String> {
    let figures = Outcome::of(command.arg("--format=json")).exits(0).figures();
    assert_eq!(figures.events(), ["Main.a", "Main.b", "Main.c"]);
    figures.covered_pairs()
}

fn command(project: &Project, line: &str) -> Command {
    let mut command = project.command();
    command.args(line.split_whitespace());
    command
}

fn script(project: &Project, path: &str, line: &str) {
    project.write(path, format!("#!/bin/sh\n{line}\n"));
    Outcome::of(Command::new("chmod").arg("+x").arg(project.path(path))).exits(0);
}

fn host(project: &Project) -> String {
    let version = project.cargo(["-vV"]).stdout;
    let host = version.lines().find_map(|it| it.strip_prefix("host: "));
    host.unwrap().to_owned()
}

/// Runs a line of the shell under the variables of `show-env`.
fn by_hand(project: &Project, variables: &str, line: &str) {
    let mut shell = project.prepare(eventcov_tests::isolated("sh"));
    Outcome::of(shell.arg("-c").arg(format!("{variables}\"$CARGO\" {line}"))).exits(0);
}

#[test]
fn tests_that_only_a_flag_selects_earn_their_pairs() {
    let project = Project::new("targets");
    let all = ["Main.a Main.a", AB[0], "Main.b Main.c", "Main.c Main.a"];
    for (flags, expected) in [
        ("--lib", &all[..1]),
        ("", &all[1..2]),
        ("--test ui-slow", &all[2..3]),
        ("--example my-demo", &all[3..]),
        ("--lib --test * --examples", &all),
    ] {
        assert_eq!(pairs(&mut command(&project, flags)), expected, "{flags}");
    }
    if has_cargo_tool("nextest") {
        let targets = "nextest --lib --test * --examples";
        assert_eq!(pairs(&mut command(&project, targets)), all);
        let filter = project.run("minimize --format nextest").exits(0).stdout;
        assert_eq!(pairs(command(&project, targets).args(["-E", &filter])), all);
    }
    let variables = project.run("show-env").exits(0).stdout;
    by_hand(
        &project,
        &variables,
        "test $EVENTCOV_CARGO_FLAGS --examples",
    );
    assert_eq!(pairs(&mut command(&project, "report")), all[3..]);

    packages_are_named_as_for_cargo(&project);
    a_listing_leaves_the_last_run(&project);
}

fn packages_are_named_as_for_cargo(project: &Project) {
    let root = project.root().canonicalize().unwrap();
    for spec in [
        &format!("path+file://{}#targets", root.display()),
        "targets:0",
    ] {
        assert_eq!(pairs(project.command().args(["-p", spec])), AB);
    }
    let unknown = project.run("-p targets@9.9.9");
    unknown.exits(2).stderr_has("no package `targets@9.9.9`");
}

fn a_listing_leaves_the_last_run(project: &Project) {
    project.run("-- --list").exits(0).stdout_has("ab: test");
    project.run("-- --help").exits(0);
    project.run("--fail-under-events 1 -- --list").exits(2);
    assert_eq!(pairs(&mut command(project, "report")), AB);
}

#[test]
fn the_users_runner_is_found_wherever_cargo_finds_it() {
    let project = Project::new("targets");
    project.replace(
        "tests/ui.rs",
        "is_none()",
        "is_none() && std::env::var_os(\"RUN\").is_some()",
    );
    script(&project, "run.sh", "RUN=1 exec \"$@\"");
    let own = format!("target.{}.runner", host(&project));
    project.write("tools/runner.toml", format!("{own} = './run.sh'"));
    let variable = format!("CARGO_{own}")
        .replace(['.', '-'], "_")
        .to_uppercase();
    let tools = ["test", "nextest"].into_iter();
    for tool in tools.filter(|&tool| tool == "test" || has_cargo_tool(tool)) {
        let from_src = || {
            let mut command = command(&project, tool);
            command.current_dir(project.path("src"));
            command
        };
        for config in [
            format!("{own}='../run.sh'"),
            "target.'cfg(unix)'.runner=['../run.sh']".to_owned(),
            "../tools/runner.toml".to_owned(),
        ] {
            assert_eq!(pairs(from_src().args(["--config", &config])), AB);
        }
        assert_eq!(pairs(from_src().env(&variable, "../run.sh")), AB);
        project.write(".cargo/config.toml", "include = ['../tools/runner.toml']");
        assert_eq!(pairs(&mut from_src()), AB);
        project.write(".cargo/config.toml", "");
    }
    project.run("").exits(3);

    // A pipeline also loses the exit code.
    project.write(
        ".cargo/config.toml",
        "target.'cfg(unix)'.runner = './run.sh'",
    );
    script(&project, "run.sh", "RUN=1 \"$@\" | sed 's/^/> /'");
    assert_eq!(pairs(&mut project.command()), AB);
    let failed = Outcome::of(command(&project, "--format json").env("FAIL", "1"));
    assert_eq!(failed.exits(3).figures().length(2).0, 0);
    script(&project, "run.sh", "RUN=1 \"$@\" > /dev/null");
    project
        .run("")
        .exits(3)
        .says("passes on its standard output");
}

#[test]
fn nextests_profiles_and_setup_scripts_lose_nothing_unnoticed() {
    if !has_cargo_tool("nextest") {
        return;
    }
    let project = Project::new("targets");
    project.write(
        ".config/nextest.toml",
        r#"experimental = ["setup-scripts"]
        [scripts.setup]
        plain.command = ["sh", "-c", "\"$CARGO\" build"]
        advised.command = ["sh", "-c", "\"$CARGO\" build $EVENTCOV_CARGO_FLAGS"]
        start.command = ["sh", "-c", "target/debug/targets"]
        [profile]
        plain.scripts = [{ filter = "all()", setup = "plain" }]
        advised.scripts = [{ filter = "all()", setup = "advised" }]
        start.scripts = [{ filter = "all()", setup = "start" }]
        quick.default-filter = "not test(child)""#,
    );
    let rebuilt = "rebuilt `targets::bin/targets` without recording";
    project.run("nextest -P plain").exits(0).stderr_has(rebuilt);
    for flags in ["-P advised", "-P start ab"] {
        let outcome = project.run(&format!("nextest {flags} --format json"));
        let figures = outcome.exits(0).never_says(rebuilt).figures();
        assert_eq!(figures.length(1), (3, 3), "{flags}");
    }

    project.run("nextest --save-baseline saved").exits(0);
    project.run("nextest -P start --baseline saved").exits(0);
    let quick = project.run("nextest -P quick --baseline saved");
    quick.exits(2).stderr_has("not test(child)");
    let mut by_variable = command(&project, "nextest --baseline saved");
    Outcome::of(by_variable.env("NEXTEST_PROFILE", "quick")).exits(2);
}

#[test]
fn a_build_script_that_always_runs_and_writes_annotations_is_no_obstacle() {
    let project = Project::new("targets");
    project.write(
        "build.rs",
        r##"fn main() {
            println!("cargo::rerun-if-changed=absent");
            let file = std::env::var("OUT_DIR").unwrap() + "/made.rs";
            std::fs::write(file, "#[eventcov::handler] pub fn c() {}").unwrap();
        }"##,
    );
    let included = r#"include!(concat!(env!("OUT_DIR"), "/made.rs"));"#;
    project.replace(
        "src/lib.rs",
        "#[eventcov::handler]\npub fn c() {}",
        included,
    );
    let variables = project.run("show-env").exits(0).stdout;
    by_hand(&project, &variables, "test $EVENTCOV_CARGO_FLAGS");
    assert_eq!(pairs(&mut command(&project, "report")), AB);

    // The fixtures' build folder is outside the project.
    let lcov = project.run("report --format lcov").exits(0);
    lcov.stdout_has("SF:target/debug/build/").never_says("SF:/");
    for file in files_in(&project.path("target/eventcov/run")) {
        assert!(!project.read(&file).contains("\"/"), "{}", file.display());
    }

    project.append("src/lib.rs", "#[eventcov::handler]\npub fn d() {}\n");
    by_hand(&project, &variables, "test $EVENTCOV_CARGO_FLAGS");
    project
        .run("report")
        .exits(2)
        .stderr_has("after `show-env`");
}

#[test]
fn remapped_paths_and_a_dylib_in_a_folder_of_its_own_are_found() {
    let project = Project::new("targets");
    // With a target, the flags do not reach the macros and their dependencies.
    project.write(".cargo/config.toml", "build.target = 'host-tuple'");
    let mut remapped = command(&project, "--format lcov");
    remapped.env("RUSTFLAGS", "--remap-path-prefix src=/build/src");
    Outcome::of(&mut remapped)
        .exits(0)
        .stdout_has("SF:src/lib.rs");

    project.write(".cargo/config.toml", "");
    let manifest = "[package]\nname = 'helper'\nedition = '2024'\n[lib]\ncrate-type = ['dylib']\n";
    project.write("helper/Cargo.toml", manifest);
    project.write("helper/src/lib.rs", "pub fn one() -> u8 { 1 }");
    project.replace("Cargo.toml", "[lib]", "helper = { path = 'helper' }\n[lib]");
    project.append(
        "tests/ui.rs",
        "#[test]\nfn links() { assert_eq!(helper::one(), 1); }",
    );
    let mut new_layout = project.command();
    new_layout
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true");
    assert_eq!(pairs(&mut new_layout), AB);
}

#[test]
fn selecting_more_packages_turns_no_gate_off() {
    let project = Project::new("workspace");
    project.write("editor/eventcov.toml", "[fail-under]\nevents = 100\n");
    let refusal = project.run("--workspace").exits(2);
    refusal.stderr_has("sets gates").stderr_has("--settings");
}
