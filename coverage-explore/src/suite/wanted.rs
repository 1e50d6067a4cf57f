//! The one test that answers `cargo eventcov plan`.

use std::fs;
use std::sync::Arc;
use std::time::Instant;

use eventcov_model::exploration::Wanted;
use libtest_mimic::Failed;

use crate::application::Application;
use crate::driver::{ProcessDriver, Purpose};
use crate::search::demonstrate::demonstrate;
use crate::search::{Budget, Halt, Session};

pub(super) fn run(app: &Arc<Application>, wanted: &Wanted) -> Result<(), Failed> {
    let budget = Budget {
        steps: None,
        deadline: Instant::now().checked_add(app.settings.test_time),
    };
    let longest = wanted
        .gaps
        .iter()
        .map(|it| it.events.len())
        .max()
        .unwrap_or(1);
    let another = || ProcessDriver::boxed(app) as _;
    let mut session = Session::new(
        app,
        another(),
        Purpose::Unrecorded,
        longest,
        budget,
        app.settings.seed,
    );
    let (mut attempts, mut found) = (Vec::new(), 0);
    while found < wanted.count && attempts.len() < wanted.gaps.len() {
        let rest = &wanted.gaps[attempts.len()..];
        match demonstrate(
            &mut session,
            &rest[..rest.len().min(wanted.count - found)],
            &another,
        ) {
            Ok(more) => attempts.extend(more),
            Err(Halt::OutOfBudget) => break,
            Err(Halt::FailedToStart) => return Err("the application fails as it starts".into()),
            Err(Halt::Io(error)) => return Err(error.into()),
        }
        found = attempts.iter().flatten().count();
    }
    session.end()?;
    Ok(fs::write(&wanted.answer, serde_json::to_vec(&attempts)?)?)
}
