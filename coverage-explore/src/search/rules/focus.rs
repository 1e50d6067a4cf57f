//! Focusing a field without typing changes nothing that follows.
//!
//! The same steps are performed without the focus, and must end in the same screen.

use std::io;

use eventcov_model::exploration::FailureKind;

use super::{Claim, items};
use crate::driver::Fault;
use crate::input::{Action, Input};
use crate::search::replay::{Replay, Replayer};

/// `None` unless the replay ends in giving the focus, and then clicks. Keys would go to the field.
pub(in crate::search) fn judge(
    replayer: &mut Replayer<'_>,
    replay: &Replay,
) -> io::Result<Option<Result<(), Fault>>> {
    let Replay { actions, looks, .. } = replay;
    let clicks = actions
        .iter()
        .rev()
        .take_while(|it| it.input == Input::Click)
        .count();
    let Some(focus) = actions.len().checked_sub(clicks + 1) else {
        return Ok(None);
    };
    let is_fair = replayer.app().settings.rules.harmless_focus
        && clicks > 0
        && actions[focus].input == Input::GiveFocus
        && looks.len() > actions.len()
        // Taking the focus from another field may well have an effect, and so may keeping it.
        && !looks[focus].is_engaged
        && looks[actions.len()].focused.is_empty();
    if !is_fair {
        return Ok(None);
    }
    let mut without = actions.clone();
    without.remove(focus);
    let Some(expected) = replayer.says_after(&without)? else {
        return Ok(None);
    };
    let (expected, found) = (items(&expected), items(&looks[actions.len()].says));
    let lacking = expected
        .iter()
        .filter(|it| !found.contains(it))
        .cloned()
        .map(Claim::Lacks);
    let further = found
        .iter()
        .filter(|it| !expected.contains(it))
        .cloned()
        .map(Claim::Shows);
    let mut claims = Vec::from_iter(lacking.chain(further));
    if claims.is_empty() {
        return Ok(Some(Ok(())));
    }
    // What differs after a mere pause shows the time, or is random.
    without.insert(focus, Action::keyboard(Input::Wait));
    let Some(again) = replayer.says_after(&without)?.map(|it| items(&it)) else {
        return Ok(None);
    };
    let is_steady = again.iter().all(|it| expected.contains(it));
    claims
        .retain(|claim| !claim.holds_on(&again) && (is_steady || matches!(claim, Claim::Lacks(_))));
    let cause = "focusing a field, with nothing typed, changed the screen that followed";
    Ok(Some(claims.first().map_or(Ok(()), |it| {
        Err(it.fault(FailureKind::Focus, cause))
    })))
}
