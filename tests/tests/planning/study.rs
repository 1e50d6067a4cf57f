use eventcov_tests::Project;
use serde_json::json;

use super::{FILES, files};

const MATRIX: &str =
    "test,<b>order</b>,any,none\nforth,0,1,0\nback,1,1,0\nsaves,0,0,0\nidle,0,0,0\n";

fn pool() -> Project {
    let project = files(&[
        ("forth", "type undo"),
        ("back", "undo type"),
        ("saves", "file save yes"),
        ("idle", "file"),
    ]);
    project.write("faults.csv", MATRIX);
    project
}

fn study(project: &Project, flags: &str) -> eventcov_tests::Outcome {
    project.run(&format!("study {FILES} --matrix faults.csv {flags}"))
}

#[test]
fn criteria_are_compared_with_each_other_and_with_chance() {
    let project = pool();
    project.write(
        "lines.csv",
        "line,forth,back,saves,idle\nlib.rs:1,1,1,1,1\nlib.rs:2,0,1,0,0\n",
    );
    let findings = study(
        &project,
        "--line-matrix lines.csv --levels 100,50 --format json",
    )
    .exits(0)
    .json();
    assert_eq!(findings["unstable"], true);
    assert_eq!(findings["faults"]["survived"], json!(["none"]));
    let criteria = findings["criteria"].as_array().unwrap();
    let units = criteria
        .iter()
        .map(|it| (it["name"].as_str().unwrap(), it["units"].as_u64().unwrap()));
    let expected = [
        ("statements", 2),
        ("events", 5),
        ("pairs", 4),
        ("length 3", 1),
        ("invocation-termination", 1),
    ];
    assert_eq!(Vec::from_iter(units), expected);

    // All the pairs take three of the four tests. A random three lack `back` one time in four.
    let pairs = &criteria[2]["levels"][1];
    assert_eq!(
        [
            &pairs["size"]["min"],
            &pairs["size"]["max"],
            &pairs["faults"]["min"]
        ],
        [3.0, 3.0, 2.0]
    );
    assert!(
        (pairs["control_faults"]["mean"].as_f64().unwrap() - 1.75).abs() < 0.05,
        "{pairs}"
    );
    assert_eq!(criteria[3]["usually_found"], json!([]));
}

#[test]
fn every_output_holds_the_findings() {
    let project = pool();
    let text = study(&project, "--html")
        .exits(0)
        .stdout_has("3.0 ± 0.0")
        .stdout_has("1 fault set apart: survived");
    text.stderr_has("statements are left out")
        .stderr_has("the pool is too small for length 3 at 50%, 70%, 90%, 95%");
    let page = project.read("target/eventcov/study/index.html");
    assert!(page.contains("&lt;b&gt;order") && !page.contains("<b>"));
    assert_eq!(page.matches("<svg").count(), 4);
    let csv = study(&project, "--format csv")
        .stdout_has("\npairs,100,size,3,0,3,3,3,3,3\n")
        .stdout;
    assert_eq!(project.read("target/eventcov/study/study.csv"), csv);
    assert_ne!(study(&project, "--format csv --seed 1").stdout, csv);
}

#[test]
fn a_matrix_reads_the_same_however_it_was_saved() {
    let project = pool();
    let clean = study(&project, "--suites 20 --format json").exits(0).stdout;
    let saved = format!(
        "\u{feff}Faults by test;;;\n\n{}",
        MATRIX.trim_end().replace(',', ";").replace('1', "TRUE")
    )
    .replace('\n', "\r\n");
    for bytes in [
        saved.clone().into_bytes(),
        b"fault,idle,back,saves,forth\nnone,0,0,0,0\nany,0,1,0,1\n<b>order</b>,0,1,0,0\n".into(),
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        project.write("faults.csv", bytes);
        assert_eq!(
            study(&project, "--suites 20 --format json").exits(0).stdout,
            clean
        );
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let project = pool();
    for (matrix, place, cause) in [
        (
            MATRIX.replace("back", "bakc"),
            "faults.csv:3",
            "did you mean `back`?",
        ),
        (
            MATRIX.replace("saves,0,", "saves,"),
            "faults.csv:4",
            "has 3 cells",
        ),
        (MATRIX.repeat(2), "faults.csv:6", "mixes runs"),
        (
            MATRIX.replace("idle", "\0"),
            "faults.csv:5",
            "not a text file",
        ),
    ] {
        project.write("faults.csv", matrix);
        study(&project, "")
            .exits(2)
            .stderr_has(place)
            .stderr_has(cause);
    }
    project.write("faults.csv", MATRIX.replace("idle,0,0,0\n", ""));
    study(&project, "")
        .exits(0)
        .stderr_has("leaves out 1 test that the matrix lacks");
    study(&project, "--levels 0").exits(2);
    project.write("s.jsonl", "");
    study(&project, "")
        .exits(2)
        .stderr_has("the pool is too small");
}
