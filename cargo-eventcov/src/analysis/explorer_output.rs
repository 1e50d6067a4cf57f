//! Reads what the generated tests found.

use eventcov_model::exploration::Findings;

use crate::record::runs::Run;
use crate::support::error::{Error, Result};
use crate::support::files;

/// What the generated tests of the runs found in an application.
pub(super) fn findings(runs: &[Run], application: &str) -> Result<Vec<Findings>> {
    #[derive(serde::Deserialize)]
    struct Header {
        version: u64,
    }
    let mut findings = Vec::new();
    for run in runs {
        for path in run.attachments(Findings::EXTENSION)? {
            let text = files::read_text(&path)?;
            let Header { version } = files::parse_json(&text, &path)?;
            Findings::FORMAT
                .check(version)
                .map_err(Error::from)
                .map_err(|error| error.in_file(&path))?;
            findings.push(files::parse_json::<Findings>(&text, &path)?);
        }
    }
    findings.retain(|found| found.application == application);
    Ok(findings)
}
