//! JUnit XML, with a test suite per application and a test case per gate.

use std::fmt::Write;

use eventcov_model::Report;

use crate::gate::{Gate, Status, Verdict};
use crate::render::xml::attribute;

pub(crate) fn render(report: &Report, verdict: Option<&Verdict>) -> String {
    let gates = verdict.map_or(&[][..], |verdict| &verdict.gates);
    // The baseline may name applications that the report no longer has.
    let mut names: Vec<&str> = (report.applications.iter().map(|it| it.name.as_str()))
        .chain(gates.iter().map(|gate| gate.application.as_str()))
        .collect();
    names.sort_unstable();
    names.dedup();

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let _ = writeln!(
        xml,
        "<testsuites name=\"eventcov\" {}>",
        totals(gates.iter())
    );
    for name in names {
        let gates = gates.iter().filter(|gate| gate.application == name);
        let skipped = count(gates.clone(), Status::Skipped);
        let (name, totals) = (attribute(name), totals(gates.clone()));
        let _ = writeln!(
            xml,
            "  <testsuite name=\"{name}\" {totals} skipped=\"{skipped}\">"
        );
        gates.for_each(|gate| xml.push_str(&test_case(gate)));
        if let Some(stale) = &report.stale {
            let why = attribute(&stale.to_string());
            let _ = writeln!(xml, "    <system-err>{why}</system-err>");
        }
        xml.push_str("  </testsuite>\n");
    }
    xml + "</testsuites>\n"
}

fn totals<'a>(gates: impl Iterator<Item = &'a Gate> + Clone) -> String {
    let (tests, failures) = (gates.clone().count(), count(gates, Status::Failed));
    format!(r#"tests="{tests}" failures="{failures}" errors="0""#)
}

fn count<'a>(gates: impl Iterator<Item = &'a Gate>, status: Status) -> usize {
    gates.filter(|gate| gate.status == status).count()
}

fn test_case(gate: &Gate) -> String {
    let summary = attribute(&gate.summary);
    let result = match gate.status {
        Status::Passed => format!("<system-out>{summary}</system-out>"),
        Status::Skipped => format!("<skipped message=\"{summary}\"/>"),
        Status::Failed => {
            // GitLab shows the text and not the message, so the text begins with it.
            let mut text = summary.clone();
            for failure in &gate.failures {
                text.push('\n');
                let place = failure.location.iter().map(ToString::to_string);
                for line in place.chain(failure.lines()) {
                    let _ = write!(text, "\n{}", attribute(&line));
                }
            }
            let kind = attribute(&gate.name);
            format!("<failure type=\"{kind}\" message=\"{summary}\">{text}</failure>")
        }
    };
    // GitLab keeps one case of each class and name, whatever its suite.
    let (class, name) = (attribute(&gate.application), attribute(&gate.title()));
    let start = format!(r#"<testcase classname="eventcov.{class}" name="{name}" time="0">"#);
    format!("    {start}\n      {result}\n    </testcase>\n")
}
