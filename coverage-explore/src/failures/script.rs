//! Writes a failure as a kittest test.

use eventcov_model::exploration::FailureKind;

/// `setup` is the items given to `main!`, and `steps` is what the worker narrated.
pub(super) fn test(setup: &[&str], name: &str, kind: FailureKind, steps: &[String]) -> String {
    let mut body = vec!["use eventcov_explore::prelude::*;"];
    body.extend(setup.iter().flat_map(|item| item.lines()));
    body.extend([
        "",
        "let folder = TempDir::new().unwrap();",
        "let mut harness = start(folder.path());",
    ]);
    body.extend(steps.iter().map(String::as_str));
    // The narration of any other failure breaks off before the frames that fail.
    body.push(match kind {
        FailureKind::Invariant => "invariant(harness.state()).unwrap();",
        _ => "harness.run();",
    });
    let mut code = format!("#[test]\n#[allow(dead_code, unused_imports)]\nfn {name}() {{\n");
    for line in body {
        code.extend([if line.is_empty() { "" } else { "    " }, line, "\n"]);
    }
    code + "}\n"
}
