//! Writes a failure as a kittest test.

use std::io::Write as _;
use std::process::{Command, Stdio};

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
    code += "}\n";
    formatted(&code).unwrap_or(code)
}

/// The macro knows its items only as tokens, without their layout.
fn formatted(code: &str) -> Option<String> {
    let mut rustfmt = Command::new("rustfmt")
        .arg("--edition=2024")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    // It reads all of its input before it writes.
    let written = rustfmt.stdin.take()?.write_all(code.as_bytes());
    let output = rustfmt.wait_with_output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| written.is_ok() && output.status.success())
}
