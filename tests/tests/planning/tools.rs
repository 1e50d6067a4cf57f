//! Through cargo-llvm-cov and cargo-mutants themselves.

use eventcov_tests::{Outcome, Project, has_cargo_tool, items};
use serde_json::json;

#[test]
fn a_missing_tool_is_named_with_the_way_to_install_it() {
    let project = Project::new("counter");
    // Cargo takes an alias before an installed subcommand.
    let mut command = project.command();
    command
        .env("CARGO_ALIAS_LLVM_COV", "no-such-subcommand")
        .arg("--lines");
    Outcome::of(&mut command)
        .exits(2)
        .stderr_has("cargo install cargo-llvm-cov");
}

#[test]
fn lines_stand_beside_events_and_mutants_make_a_matrix() {
    if !has_cargo_tool("llvm-cov") || !has_cargo_tool("mutants") {
        return;
    }
    let project = Project::new("counter");
    let report = project
        .run("--lines=per-test --format json")
        .exits(0)
        .json();
    let lines = &report["applications"][0]["lines"];
    assert_eq!(
        lines["components"],
        json!([{"name": "Main", "covered": 12, "total": 15}])
    );
    assert_eq!(lines["run_but_not_performed"], json!(["Main.beep"]));
    let tests = [("counts", 6, 3), ("counts_twice", 3, 0), ("drains", 9, 6)];
    let tests = tests.map(|(test, lines, only)| json!({"test": format!("counter::ui {test}"), "lines": lines, "only": only}));
    assert_eq!(lines["tests"], json!(tests));
    project
        .run("report")
        .stdout_has("12/15")
        .stdout_has("nobody performed them: 1 event");
    project
        .run("report --format markdown")
        .stdout_has("| Lines beside events | Lines | Events | Interactions |")
        .stdout_has("| `Main` | 12/15 (80.0%) | 2/4 (50.0%) | 2/16 (12.5%) |")
        .stdout_has("nobody performed them (1)**\n\n- `src/lib.rs:25`: `Main.beep`");
    let page = project.run("report --format html").exits(0).stdout;
    for data in [
        r#""columns":["Component","Lines","Events","Pairs"]"#,
        r#"{"name":"Main","component":0,"cells":[{"fraction":"12/15""#,
        r#""title":"Main.beep","subject":[],"detail":null,"place":"src/lib.rs:25""#,
    ] {
        assert!(page.contains(data), "the page lacks {data}");
    }

    project.write(
        ".cargo/mutants.toml",
        r"exclude_re = ['(drain|double) -> Count', '\+ with -', '\+=']",
    );
    let source = project.read("src/lib.rs");
    let record = ["test", "--features=eventcov/record"];
    project.cargo(record).exits(0);
    project
        .run("study --mutants --timeout 3 --max-mutants 2")
        .exits(0)
        .stderr_has("2/2");
    let study = project
        .run("study --mutants --timeout 3 --format json")
        .exits(0);
    let findings = study
        .stderr_has("with 2 mutants already tried")
        .never_says(" 2/6 ")
        .stderr_has("6/6")
        .json();
    let faults = json!({
        "found": ["src/lib.rs:12:19: replace != with == in drain", "src/lib.rs:7:19: replace + with * in up"],
        "look_equivalent": ["src/lib.rs:25:5: replace draw with ()"],
        "not_reached": ["src/lib.rs:20:19: replace << with >> in double"],
        "survived": [],
        "timeouts": ["src/lib.rs:13:17: replace -= with /= in drain"],
        "unviable": ["src/lib.rs:7:5: replace up -> Count with Default::default()"],
    });
    assert_eq!(findings["faults"], faults);
    assert_eq!(findings["criteria"][0]["units"], 12);
    let matrix = project.read("target/eventcov/mutants/counter.csv");
    let row = matrix.lines().find(|row| row.contains("+ with *")).unwrap();
    assert!(
        matrix.starts_with("fault,status,run,counts,counts_twice,drains\n")
            && row.ends_with(",1,1,0"),
        "{matrix}"
    );
    project
        .run("study --matrix target/eventcov/mutants/counter.csv")
        .exits(0)
        .stdout_has("Faults that they find: 2.");

    // Neither the source nor what was built of it has been touched.
    assert_eq!(project.read("src/lib.rs"), source);
    project.cargo(record).exits(0).never_says("Compiling");
    project.append("src/lib.rs", "\n");
    project
        .run("study --mutants")
        .exits(2)
        .stderr_has("the code has changed since the last run");
    project.run("").exits(0);
    project
        .run("study --mutants --timeout 3 --max-mutants 1")
        .exits(0)
        .stderr_has("the stored matrix is of other code or tests");
    assert_eq!(
        project.read("target/eventcov/mutants/counter.old.csv"),
        matrix
    );
}

#[test]
fn the_curve_leaves_out_the_lines_of_prefixes() {
    if !has_cargo_tool("llvm-cov") {
        return;
    }
    let project = Project::new("prefixes");
    project.run("--explore-length 1 --random-steps 0").exits(0);
    project.write("faults.csv", "test,fault\nlength_1::Main,1\n");
    let source = project.read("src/lib.rs");
    let marked = |marks: &[&str]| -> u64 {
        let comments = source.lines().filter_map(|line| line.split_once(" // "));
        comments.filter(|(_, mark)| marks.contains(mark)).count() as u64
    };
    // For each length: the sequences tried, those that were infeasible, and the lines not run.
    let curve = |flags: &str| {
        let line = format!("study --matrix faults.csv --length 2 --format json {flags}");
        let findings = project.run(&line).exits(0).json();
        Vec::from_iter(items(&findings["curve"]).iter().map(|point| {
            let [tried, infeasible, lines, of_lines] = ["tried", "infeasible", "lines", "of_lines"]
                .map(|key| point[key].as_u64().unwrap());
            (tried, infeasible, of_lines - lines)
        }))
    };

    // Every prefix starts the application, and so does the search for the bell.
    let (singles, pairs) = (marked(&["start", "pair"]), marked(&["start"]));
    assert_eq!(curve("--curve"), [(4, 1, singles), (10, 4, pairs)]);
    // This seed draws the closing of the dialog, whose prefix opens it.
    let closing = marked(&["start", "pair", "ring", "ask"]);
    assert_eq!(curve("--curve=1 --seed 0")[0], (1, 0, closing));
}

#[test]
fn a_mutant_that_removes_events_fails_the_generated_tests_that_need_them() {
    if !has_cargo_tool("mutants") {
        return;
    }
    let project = Project::new("prefixes");
    project.write(
        ".cargo/mutants.toml",
        "examine_re = ['replace App::buttons with']",
    );
    project.write(
        "pool.jsonl",
        r#"{"test": "asks", "events": ["Main.ask"]}
           {"test": "rings", "events": ["Main.ring"]}"#,
    );
    for args in [&["test"][..], &["study", "--mutants"]] {
        let mut command = project.command();
        command.env("EVENTCOV_REPLAY", project.path("pool.jsonl"));
        Outcome::of(command.args(args)).exits(0);
    }
    let matrix = project.read("target/eventcov/mutants/prefixes.csv");
    assert!(
        matrix.starts_with("fault,status,run,asks,rings\n") && matrix.ends_with(",1,0\n"),
        "{matrix}"
    );
}
