//! The report for scripts.

use eventcov_model::Report;
use schemars::JsonSchema;
use serde::Serialize;

use crate::gate::Verdict;

/// The coverage of one or more applications, and what the gates made of it.
#[derive(Serialize, JsonSchema)]
pub(crate) struct JsonReport<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// Absent if no gate was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<&'a Verdict>,
}

pub(crate) fn render(report: &Report, verdict: Option<&Verdict>) -> String {
    let json = serde_json::to_string_pretty(&JsonReport { report, verdict });
    json.expect("a report is JSON") + "\n"
}
