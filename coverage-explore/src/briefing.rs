//! Reads what the command tells its test processes, and picks this test target's application.

use std::fs;
use std::path::Path;

use eventcov_model::exploration::{BriefedApplication, Briefing};

use crate::subject::Setup;

pub(crate) fn application(path: &Path, setup: Setup) -> Result<BriefedApplication, String> {
    choose(read(path)?.applications, setup)
}

fn read(path: &Path) -> Result<Briefing, String> {
    #[derive(serde::Deserialize)]
    struct Header {
        version: u32,
    }
    let damaged = |error: &dyn std::fmt::Display| {
        format!(
            "cannot read {}: {error}\nhelp: run `cargo eventcov` again",
            path.display()
        )
    };
    let bytes = fs::read(path).map_err(|error| damaged(&error))?;
    let version = match serde_json::from_slice::<Briefing>(&bytes) {
        Ok(briefing) if briefing.version == Briefing::VERSION => return Ok(briefing),
        Ok(briefing) => briefing.version,
        Err(error) => match serde_json::from_slice(&bytes) {
            Ok(Header { version }) if version != Briefing::VERSION => version,
            _ => return Err(damaged(&error)),
        },
    };
    Err(if version > Briefing::VERSION {
        "cargo-eventcov is too new for this eventcov-explore\nhelp: upgrade the dev-dependency"
            .to_owned()
    } else {
        "cargo-eventcov is too old for this eventcov-explore\nhelp: upgrade with `cargo install cargo-eventcov`".to_owned()
    })
}

/// The application that a test target is for: the one that it is named after, that of its package,
/// or the only one.
fn choose(
    mut applications: Vec<BriefedApplication>,
    setup: Setup,
) -> Result<BriefedApplication, String> {
    let tests: [&dyn Fn(&BriefedApplication) -> bool; 5] = [
        &|application| {
            setup.target.strip_prefix("explore_") == Some(&application.name.replace('-', "_"))
        },
        &|application| application.options.own_package == setup.package,
        &|application| application.name == setup.package,
        &|application| {
            application
                .sites
                .iter()
                .any(|site| site.package == setup.package)
        },
        &|_| true,
    ];
    for test in tests {
        if let [index] = (0..applications.len())
            .filter(|&index| test(&applications[index]))
            .collect::<Vec<_>>()[..]
        {
            return Ok(applications.swap_remove(index));
        }
    }
    let names: Vec<_> = applications
        .iter()
        .map(|application| format!("`explore_{}`", application.name.replace('-', "_")))
        .collect();
    Err(format!(
        "the test target `{}` could be for any of several applications\nhelp: name it {}",
        setup.target,
        names.join(" or ")
    ))
}
