//! Wrong annotations, held against real egui input.

use eventcov_tests::Project;

#[test]
fn each_wrong_annotation_is_one_mismatch_and_its_fix_ends_it() {
    let project = Project::new("mismatches");
    let report = project.eventcov(["--format", "json"]).exits(0).json();
    let source = project.read("src/lib.rs");

    let found: Vec<_> = (report["applications"][0]["mismatches"]
        .as_array()
        .unwrap()
        .iter())
    .map(|mismatch| {
        let line = mismatch["location"]["line"].as_u64().unwrap() as usize;
        let code = source.lines().nth(line - 1).unwrap();
        let text = |field: &str| mismatch[field].as_str().unwrap();
        (
            text("cause"),
            code,
            text("fix"),
            mismatch["count"].as_u64().unwrap(),
        )
    })
    .collect();
    let expected = [
        (
            "wrong-component",
            "\"Reset\"",
            "`component = \"Options\"`",
            1,
        ),
        ("wrong-component", "Key::F2", "`global`", 1),
        ("wrong-menu", "\"New\"", "`menu = \"file\"`", 1),
        ("did-not-open", "\"Save\"", "`maybe`", 2),
        ("did-not-close", "\"OK\"", "`maybe`", 3),
        ("unexpected-pair", "\"About\"", "`opens = \"About\"`", 2),
        ("unexpected-pair", "\"Cancel\"", "`closes_dialog`", 3),
        ("only-inside", "\"Print\"", "`forwards`", 1),
        ("not-a-widget", "timer.changed", "skip", 1),
        ("unlisted-label", "button(size)", "\"Huge\"", 1),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, (cause, code, fix, count)) in found.iter().zip(expected) {
        assert_eq!((found.0, found.3), (cause, count), "{found:?}");
        assert!(found.1.contains(code) && found.2.contains(fix), "{found:?}");
    }
    project.eventcov(["report", "--deny-mismatch"]).exits(1);

    let fixed = source.replace("/* fix: ", "").replace(" */", "");
    project.write(
        "src/lib.rs",
        fixed.replace("(\"Main\")] // is in Options", "(\"Options\")]"),
    );
    let report = project
        .eventcov(["--deny-mismatch", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(
        report["applications"][0]["mismatches"]
            .as_array()
            .map_or(0, Vec::len),
        0
    );
}
