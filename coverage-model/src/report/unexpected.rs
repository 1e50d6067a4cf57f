//! The recorded pairs that the model lacks.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::build::TEST_CAP;
use super::{Mismatch, MismatchCause};
use crate::{Coverage, EventId, Kind, Model, Scope};

/// The first `cap` of the pairs that cannot happen, the most frequent first, and whether there are
/// more. Mismatches say something of the application, so failed tests show them too.
pub(super) fn mismatches(coverage: &Coverage, cap: usize) -> (Vec<Mismatch>, bool) {
    let (flow, model) = (coverage.flow(), coverage.model());
    let mut seen = FxHashMap::<_, (u64, BTreeSet<&str>)>::default();
    let mut more = false;
    for recording in coverage
        .recordings()
        .iter()
        .filter(|recording| !recording.unordered)
    {
        for (first, second) in recording.events.windows(2).map(|it| (it[0], it[1])) {
            // A recording whose menus are skipped need not hold them.
            if model.allows(first, second)
                || flow.follows(first, second)
                || flow.exclusion_of(&[first, second]).is_some()
            {
                continue;
            }
            if seen.len() == cap && !seen.contains_key(&(first, second)) {
                more = true;
                continue;
            }
            let (count, tests) = seen.entry((first, second)).or_default();
            *count += 1;
            if tests.insert(&recording.test) && tests.len() > TEST_CAP {
                tests.pop_last();
            }
        }
    }
    let mut seen: Vec<_> = seen.into_iter().collect();
    seen.sort_unstable_by_key(|&(pair, (count, _))| (std::cmp::Reverse(count), pair));
    let mismatch = |((first, second), (count, tests)): (_, (_, BTreeSet<&str>))| {
        let (culprit, fix) = explain(model, first, second);
        Mismatch {
            cause: MismatchCause::UnexpectedPair,
            message: format!(
                "`{}` followed `{}`, which the model does not allow",
                model.id(second),
                model.id(first)
            ),
            events: model.ids(&[first, second]),
            location: model.event(culprit).location().cloned(),
            fix,
            count,
            tests: tests.into_iter().map(str::to_owned).collect(),
        }
    };
    (seen.into_iter().map(mismatch).collect(), more)
}

/// The event whose entry is most likely wrong, and what would allow the pair.
fn explain(model: &Model, first: EventId, second: EventId) -> (EventId, String) {
    let (before, after) = (model.event(first), model.event(second));
    let (a, b) = (before.id(), after.id());
    let leaves = matches!(before.kind(), Kind::RestrictedFocus | Kind::Termination);
    match after.parent {
        _ if model.is_graph() => (
            first,
            format!("if `{b}` can follow `{a}`, add that to the graph"),
        ),
        _ if leaves && !before.entry.maybe && before.component == after.component => (
            first,
            format!("if `{a}` sometimes stays in its component, mark it `maybe`"),
        ),
        Scope::Menu(menu) => (
            second,
            format!(
                "record `{}` before `{b}`, or take `{b}` out of that menu",
                model.id(menu)
            ),
        ),
        _ => (
            first,
            format!(
                "check the kind of `{a}` and the place of `{b}`, or record the events between them"
            ),
        ),
    }
}
