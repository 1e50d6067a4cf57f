//! Refuses a page that would take minutes to make, and that no browser would open.

use std::collections::HashMap;

use eventcov_model::{ApplicationReport, Count, Criteria, Flow, Kind};

use crate::support::error::{Error, Result};

const MOST_PAIRS: usize = 25_000_000;
/// The way back from a termination to each of its dialog's openers takes a search of all events.
const MOST_SEARCHED_EVENTS: usize = 50_000_000;
/// The page holds the route to each event.
const MOST_STEPS: usize = 2_000_000;

pub(super) fn check(flow: &Flow, report: &ApplicationReport) -> Result<()> {
    // The page also shows the pairs that are excluded.
    let criteria = Criteria {
        exclusions: Vec::new(),
        ..flow.criteria().clone()
    };
    let whole = Flow::new(flow.model(), &criteria)?;
    let mut terminations = HashMap::<&str, usize>::new();
    for event in (report.events.iter()).filter(|event| event.kind == Kind::Termination) {
        *terminations.entry(&event.component).or_default() += 1;
    }
    let searches = (report.returns.iter()).filter_map(|row| terminations.get(&*row.from));
    let steps = flow.events().filter_map(|event| flow.distance(event));

    let excess = if searches.sum::<usize>() * report.events.len() > MOST_SEARCHED_EVENTS {
        "too many ways back from its dialogs".to_owned()
    } else if steps.sum::<usize>() > MOST_STEPS {
        "too many steps on the ways to its events".to_owned()
    } else if whole.pairs().nth(MOST_PAIRS).is_some() {
        format!("more than {} pairs", Count::from(MOST_PAIRS as u64))
    } else {
        return Ok(());
    };
    let name = &report.name;
    Err(Error::input(format!(
        "`{name}` is too large for an HTML report: it has {excess}"
    ))
    .help("use `--format json`"))
}
