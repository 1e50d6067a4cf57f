//! `cargo eventcov test` and `nextest` on small projects.

use eventcov_tests::{Outcome, Project, has_cargo_tool};

const PAIRS: [&str; 5] = [
    "Main.open Open.pick",
    "Main.write Main.save",
    "Main.write Main.undo",
    "Open.ok Main.write",
    "Open.pick Open.ok",
];

#[test]
fn a_lone_library_in_a_path_with_spaces() {
    let project = Project::in_folder("lone-library", "my notes & é");
    let whole = project
        .run("--format json")
        .exits(0)
        .stderr_has("test saves ... ok")
        .figures();
    assert_eq!(whole.name(), "notes");
    assert_eq!([whole.length(1), whole.length(2)], [(6, 9), (5, 37)]);
    assert_eq!(whole.covered_pairs(), PAIRS);
    assert_eq!(
        whole.tests_of("Main.write"),
        ["opens_a_note", "saves", "undoes"]
    );
    assert!(whole.events().contains(&"About.close"));
    assert_eq!(
        project.run("report --format json").exits(0).figures(),
        whole
    );

    for how in ["-q", "-- --nocapture", "-- --test-threads=1 --show-output"] {
        let figures = project
            .run(&format!("--format json {how}"))
            .exits(0)
            .figures();
        assert_eq!(figures, whole, "{how}");
    }
    if has_cargo_tool("nextest") {
        assert_eq!(
            project.run("nextest --format json").exits(0).figures(),
            whole
        );
    }

    // A filter leaves the model whole, and nothing of the run before.
    for filter in ["--lib", "-- undoes", "undoes"] {
        let figures = project
            .run(&format!("test --format json {filter}"))
            .exits(0)
            .figures();
        assert_eq!(
            [figures.length(1), figures.length(2)],
            [(2, 9), (1, 37)],
            "{filter}"
        );
    }

    project
        .run("--write json=out/report.json --locked")
        .exits(0)
        .stdout_has("test saves ... ok")
        .stdout_has("src/lib.rs:");
    assert!(project.read("out/report.json").contains("About.close"));

    project.run("clean").exits(0);
    project
        .run("report")
        .exits(2)
        .stderr_has("there is no run yet");
}

#[test]
fn a_library_with_only_unit_tests_has_the_events_that_its_users_get() {
    let project = Project::new("lone-library");
    std::fs::remove_dir_all(project.path("tests")).unwrap();
    let events = || project.run("--format json").exits(0).figures().length(1);
    assert_eq!(events(), (2, 9));
    project.append(
        "src/lib.rs",
        "#[cfg(not(test))]\n#[eventcov::handler]\npub fn print() {}\n",
    );
    assert_eq!(events(), (2, 10));

    // No program can link this.
    project.replace("Cargo.toml", "[lib]", "[lib]\ncrate-type = ['cdylib']");
    assert_eq!(events(), (2, 9));
}

#[test]
fn going_back_and_forth_rebuilds_nothing_and_keeps_the_users_configuration() {
    let project = Project::new("lone-library");
    project.append(
        "tests/ui.rs",
        "#[test]\nfn is_configured() { assert_eq!(env!(\"SET\"), \"yes\"); }",
    );
    project.write(".cargo/config.toml", "[env]\nSET = 'yes'\n");
    project.cargo(["test"]).exits(0);
    let lock = project.read("Cargo.lock");
    project.run("--locked").exits(0).says("Compiling notes");
    project.cargo(["test"]).exits(0).never_says("Compiling");
    project.run("--locked").exits(0).never_says("Compiling");
    assert_eq!(project.read("Cargo.lock"), lock);

    let figures = project
        .run("--features redo --format json")
        .exits(0)
        .figures();
    assert_eq!(figures.length(1), (6, 10));
}

#[cfg(unix)]
#[test]
fn the_users_runner_still_runs_the_tests() {
    let project = Project::new("lone-library");
    project.append(
        "tests/ui.rs",
        "#[test]\nfn is_wrapped() { std::env::var(\"WRAPPED\").unwrap(); }",
    );
    project.run("").exits(3);
    for runner in ["'env WRAPPED=1'", "['env', 'WRAPPED=1']"] {
        project.write(
            ".cargo/config.toml",
            format!("[target.'cfg(unix)']\nrunner = {runner}\n"),
        );
        assert_eq!(
            project
                .run("--format json")
                .exits(0)
                .figures()
                .covered_pairs(),
            PAIRS
        );
    }

    project.write(".cargo/config.toml", "");
    let host = project.cargo(["-vV"]).stdout;
    let host = host
        .lines()
        .find_map(|line| line.strip_prefix("host: "))
        .unwrap();
    let runner = format!("--config=target.{host}.runner=['env','WRAPPED=1']");
    let tools = ["test", "nextest"].into_iter();
    for tool in tools.filter(|&tool| tool == "test" || has_cargo_tool(tool)) {
        let outcome = project
            .run(&format!("{tool} {runner} --format json"))
            .exits(0)
            .never_says("warning:");
        assert_eq!(outcome.figures().covered_pairs(), PAIRS, "{tool}");
    }
    project.write(
        ".cargo/config.toml",
        format!("[target.{host}]\nrunner = ['env', 'WRAPPED=1']\n"),
    );

    // Cargo splits a runner that it finds in a variable at its spaces.
    let elsewhere = project.path("my tools/cargo-eventcov");
    std::fs::create_dir(project.path("my tools")).unwrap();
    Outcome::of(
        std::process::Command::new("cp")
            .arg(eventcov_tests::executable())
            .arg(&elsewhere),
    )
    .exits(0);
    let mut command = project.prepare(eventcov_tests::isolated(&elsewhere));
    let outcome = Outcome::of(command.args(["--format", "json"])).exits(0);
    assert_eq!(outcome.figures().covered_pairs(), PAIRS);
}

#[cfg(unix)]
#[test]
fn tests_started_by_hand_record_under_show_env() {
    let project = Project::new("lone-library");
    let script = project.run("show-env").exits(0).stdout;
    let by_hand = |line: &str| {
        let mut shell = project.prepare(eventcov_tests::isolated("sh"));
        Outcome::of(shell.arg("-c").arg(format!("{script}\"$CARGO\" {line}"))).exits(0)
    };
    by_hand("test $EVENTCOV_CARGO_FLAGS");
    assert_eq!(
        project
            .run("report --format json")
            .exits(0)
            .figures()
            .covered_pairs(),
        PAIRS
    );
    by_hand("test $EVENTCOV_CARGO_FLAGS --lib");
    assert_eq!(
        project
            .run("report --format json")
            .exits(0)
            .figures()
            .length(2),
        (1, 37)
    );
    by_hand("test");
    project
        .run("report")
        .exits(2)
        .stderr_has("not built to record");
}

#[cfg(unix)]
#[test]
fn a_nextest_wrapper_that_drops_the_runner_is_refused() {
    if !has_cargo_tool("nextest") {
        return;
    }
    let project = Project::new("lone-library");
    let wrapper = "experimental = ['wrapper-scripts']\n\
                   profile.default.scripts = [{ filter = 'test(saves)', run-wrapper = 'plain' }]\n\
                   [scripts.wrapper.plain]\ncommand = 'env'\n";
    project.write(".config/nextest.toml", wrapper);
    project.run("nextest").exits(2).stderr_has("within-wrapper");
    project.append(".config/nextest.toml", "target-runner = 'within-wrapper'\n");
    assert_eq!(
        project
            .run("nextest --format json")
            .exits(0)
            .figures()
            .covered_pairs(),
        PAIRS
    );
}

#[test]
fn only_known_tests_cover_pairs() {
    let project = Project::new("harnesses");
    let mut command = project.command();
    command
        .env("RUST_TEST_THREADS", "4")
        .args(["--format", "json"]);
    let figures = Outcome::of(&mut command).exits(0).figures();
    assert_eq!(
        figures.covered_pairs(),
        [
            "Main.expected_1 Main.expected_2",
            "Main.left_1 Main.left_2",
            "Main.named_1 Main.named_2",
            "Main.right_1 Main.right_2",
        ]
    );
    for event in ["Main.spawned_2", "Main.doc_2", "Main.custom_2"] {
        assert!(figures.covered_events().contains(&event), "{event}");
    }
    assert_eq!(figures.tests_of("Main.named_1"), ["named by hand"]);
    assert!(figures.notes("count at length 1 only"));

    // This harness ignores `--list` and performs its events, but that is no test.
    project.run("--test custom -- --list").exits(0);
    let kept = project.run("report --format json").exits(0);
    assert_eq!(kept.figures(), figures);
}

#[test]
fn two_harnesses_in_one_test_are_two_recordings() {
    let figures = Project::new("two-harnesses")
        .run("--format json")
        .exits(0)
        .figures();
    assert_eq!(
        figures.covered_pairs(),
        ["Main.down Main.down", "Main.up Main.up"]
    );
}

#[test]
fn like_mismatches_stay_apart_and_need_no_covered_event() {
    let project = Project::new("two-harnesses");
    project.write(
        "src/lib.rs",
        r#"struct Counter;
        impl Counter {
            fn clicked(&self) -> bool { true }
        }

        #[eventcov::component("Main")]
        pub fn ui(ui: &mut egui::Ui, ending: &str) {
            let (first, second) = (Counter, Counter);
            if first.clicked() {}
            if second.clicked() {}
            #[event(name = "ending", each = ["LF", "CRLF"])]
            if ui.button(ending).clicked() {}
        }

        #[test]
        fn clicks_an_unlisted_label() {
            use egui_kittest::kittest::Queryable;
            let mut harness = egui_kittest::Harness::new_ui(|it| ui(it, "CR"));
            harness.get_by_label("CR").click();
            harness.run();
        }"#,
    );
    let figures = project.run("--format json").exits(0).figures();
    let mismatches = figures.0["mismatches"].as_array().unwrap().iter();
    let mut causes: Vec<_> = mismatches.map(|it| it["cause"].as_str().unwrap()).collect();
    causes.sort_unstable();
    assert_eq!(causes, ["not-a-widget", "not-a-widget", "unlisted-label"]);
    assert_eq!(figures.length(1).0, 0);
}

#[test]
fn each_binary_of_a_workspace_is_an_application() {
    let project = Project::new("workspace");
    project.write(
        "eventcov.toml",
        "[applications.editor]\npackages = ['editor', 'plugin', 'widgets']\n\
         [applications.viewer]\npackages = ['editor', 'plugin', 'widgets']\n\
         [[exclude]]\npair = ['Main.print', 'Main.print']\nreason = 'saves paper'\n",
    );
    let applications = project
        .run("-p editor --format json")
        .exits(0)
        .applications();
    let [editor, viewer] = applications.as_slice() else {
        panic!("{applications:?}");
    };
    assert_eq!([editor.name(), viewer.name()], ["editor", "viewer"]);
    // `export` is in a crate that is not linked, `print` in no test, and `correct` is optional.
    assert_eq!(
        editor.events(),
        [
            "Main.bold",
            "Main.export",
            "Main.italic",
            "Main.print",
            "Main.write"
        ]
    );
    assert_eq!(editor.covered_pairs(), ["Main.bold Main.write"]);
    assert_eq!(viewer.covered_events(), ["Main.scroll"]);
    assert!(!viewer.events().contains(&"Main.write"));
    assert_eq!(editor.length(2), (1, 24));
    assert_eq!(viewer.0["warnings"], serde_json::json!([]));
    let chosen = project
        .run("report --application viewer --format json")
        .exits(0);
    assert_eq!(chosen.figures().events(), viewer.events());

    // `widgets` is selected to turn recording on, without its tests or its default features.
    let launcher = project
        .run("-p launcher --format json")
        .exits(0)
        .never_says("is_bold_twice");
    assert_eq!(launcher.figures().events(), ["Main.bold", "Main.italic"]);
    assert_eq!(launcher.figures().covered_events(), ["Main.italic"]);

    let applications = project
        .run("--workspace --format json")
        .exits(0)
        .applications();
    let names: Vec<_> = applications
        .iter()
        .map(|application| application.name())
        .collect();
    assert_eq!(names, ["editor", "launcher", "spelling", "viewer"]);
    assert_eq!(
        applications[0].covered_pairs(),
        ["Main.bold Main.bold", "Main.bold Main.write"]
    );
    assert_eq!(applications[0].tests_of("Main.italic"), [""; 0]);
}

#[test]
fn a_build_script_and_a_procedural_macro_are_no_obstacle() {
    let project = Project::new("workspace");
    project.replace("Cargo.toml", "\"editor\",", "\"derive\", \"editor\",");
    project.write(
        "derive/Cargo.toml",
        "[package]\nname = 'derive'\nedition = '2024'\n[lib]\nproc-macro = true\n",
    );
    project.write(
        "derive/src/lib.rs",
        "#[test]\nfn links_std_dynamically() {}",
    );
    project.replace(
        "spelling/src/lib.rs",
        "#[eventcov",
        "#[cfg(flagged)]\n#[eventcov",
    );
    project.write(
        "spelling/build.rs",
        "fn main() { println!(\"cargo::rustc-cfg=flagged\"); }",
    );
    let mut command = project.command();
    command.current_dir(project.root().parent().unwrap());
    command.args(
        "--manifest-path workspace/Cargo.toml -p spelling -p derive --format json".split(' '),
    );
    assert_eq!(
        Outcome::of(&mut command).exits(0).figures().events(),
        ["Main.correct"]
    );
}

#[test]
fn the_inventory_fallback_gives_the_same_figures_and_no_warning() {
    let project = Project::new("lone-library");
    project.replace(
        "Cargo.toml",
        "runtime\"",
        "runtime\", features = [\"inventory\"]",
    );
    project.append("Cargo.toml", "\n[lints.rust]\nwarnings = \"deny\"\n");
    let figures = project.run("--format json").exits(0).figures();
    assert_eq!([figures.length(1), figures.length(2)], [(6, 9), (5, 37)]);
}
