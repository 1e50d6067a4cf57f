//! Many pull requests to one application, each judged with `--baseline` and no other flag.

use eventcov_tests::Project;
use toml::{Table, Value};

const REQUESTS: &str = include_str!("pull_requests.toml");
const FILES: [(&str, &str); 3] = [
    ("source", "src/lib.rs"),
    ("tests", "tests/ui.rs"),
    ("settings", "eventcov.toml"),
];

#[test]
fn each_pull_request_gets_its_colour_for_the_right_reason() {
    let project = Project::new("gated");
    project.run("--save-baseline saved").exits(0);
    let originals = FILES.map(|(key, file)| (key, file, project.read(file)));
    let mut wrong = Vec::new();
    for (name, request) in REQUESTS.parse::<Table>().unwrap() {
        for (key, file, original) in &originals {
            let text = edited(original, request.get(key));
            // Writing it again would make cargo build it again.
            if text != project.read(file) {
                project.write(file, text);
            }
        }
        let (code, words) = match request.get("red") {
            Some(words) => (1, words),
            None => (0, &request["green"]),
        };
        let outcome = project.run("--baseline saved");
        if outcome.code != Some(code) || !outcome.stdout.contains(words.as_str().unwrap()) {
            wrong.push(format!(
                "=== {name}: expected {code} and {words}\n{outcome:?}"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn edited(original: &str, edits: Option<&Value>) -> String {
    let edits = edits.into_iter().flat_map(|it| it.as_array().unwrap());
    edits.fold(original.to_owned(), |text, edit| {
        let [old, new] = [0, 1].map(|side| edit[side].as_str().unwrap());
        assert!(text.contains(old), "the fixture does not hold {old:?}");
        text.replace(old, new)
    })
}
