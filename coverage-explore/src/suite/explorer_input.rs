//! Reads what the command tells its test processes, and picks this test target's application.

use std::cmp::Ordering;
use std::fs;
use std::path::{Path, PathBuf};

use eventcov::driver::CAN_RECORD;
use eventcov_model::exploration::{ApplicationInput, ExplorerInput};
use eventcov_protocol::variables;

use super::Setup;
use crate::application::Application;

/// `None` unless the process runs under `cargo eventcov`.
pub(super) fn load(setup: Setup) -> Result<Option<Application>, String> {
    let Some(path) = path_in(variables::MODEL).filter(|_| CAN_RECORD) else {
        return Ok(None);
    };
    let input = choose(read(&path)?.applications, setup)?;
    Application::new(input, path_in(variables::TRACES)).map(Some)
}

pub(super) fn path_in(variable: &str) -> Option<PathBuf> {
    variables::value(variable).map(PathBuf::from)
}

fn read(path: &Path) -> Result<ExplorerInput, String> {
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
    let Header { version } = serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
    let (age, help) = match version.cmp(&ExplorerInput::VERSION) {
        Ordering::Equal => return serde_json::from_slice(&bytes).map_err(|error| damaged(&error)),
        Ordering::Less => ("old", "upgrade with `cargo install cargo-eventcov`"),
        Ordering::Greater => ("new", "upgrade the dev-dependency"),
    };
    Err(format!(
        "cargo-eventcov is too {age} for this eventcov-explore\nhelp: {help}"
    ))
}

/// The application that a test target is for: the one that it is named after, that of its package,
/// or the only one.
fn choose(
    mut applications: Vec<ApplicationInput>,
    setup: Setup,
) -> Result<ApplicationInput, String> {
    let tests: [&dyn Fn(&ApplicationInput) -> bool; 5] = [
        &|application| {
            setup.target.strip_prefix("explore_") == Some(&application.name.replace('-', "_"))
        },
        &|application| application.package == setup.package,
        &|application| application.name == setup.package,
        &|application| application.annotated_packages.contains(setup.package),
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
