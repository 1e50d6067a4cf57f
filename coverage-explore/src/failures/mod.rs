//! The failures that one test has met: shrunk, grouped and turned into code.

mod replay;
mod saved;
mod script;
mod shrink;

use std::io::{self, Write as _};

use eventcov_model::EventId;
use eventcov_model::exploration::{Failure, FailureKind};

pub(crate) use self::replay::{Replay, replay};
pub(crate) use self::saved::Saved;
use crate::action::Action;
use crate::protocol::{Fault, Purpose};
use crate::remote::Remote;
use crate::subject::Subject;

/// A failure that turns up again by another path is shrunk again, this often in all.
const MOST_SHRINKS: u64 = 3;

#[derive(Default)]
pub(crate) struct Failures {
    pub(crate) groups: Vec<Group>,
    /// Failures are noted as they come: neither shrunk nor repeated.
    pub(crate) keeps_whole: bool,
    /// The shrunk sequences of events that fail at their last.
    doomed: Vec<Vec<EventId>>,
}

/// The occurrences of one failure, and the shortest way to it.
pub(crate) struct Group {
    pub(crate) failure: Failure,
    pub(crate) actions: Vec<Action>,
}

impl Failures {
    /// Whether the event is expected to fail after these, since they hold a known way to a failure.
    pub(crate) fn dooms(&self, events: &[EventId], event: EventId) -> bool {
        let mut ways = self
            .doomed
            .iter()
            .filter_map(|way| way.strip_suffix(&[event]));
        ways.any(|way| {
            let mut rest = events.iter();
            way.iter().all(|step| rest.any(|event| event == step))
        })
    }

    /// Takes in a failure that the actions led to. `spares` may stand in for several of them. Gives
    /// the event that the last action fired, if that was found out.
    pub(crate) fn investigate(
        &mut self,
        subject: &Subject,
        fault: &Fault,
        actions: &[Action],
        spares: &[Action],
        step: u64,
    ) -> io::Result<Option<EventId>> {
        let id = identity(fault, actions.last());
        if self.keeps_whole {
            self.groups.push(Group {
                failure: bare(id, fault),
                actions: actions.to_vec(),
            });
            return Ok(None);
        }
        let known = self.groups.iter().position(|group| group.failure.id == id);
        if let Some(group) = known.map(|index| &mut self.groups[index]) {
            group.failure.occurrences += 1;
            if group.failure.occurrences > MOST_SHRINKS || fault.kind == FailureKind::Hang {
                return Ok(None);
            }
        } else {
            // Hundreds of replays follow, in which the test would look stuck.
            let (kind, steps) = (fault.kind, actions.len());
            let _ = writeln!(
                io::stderr(),
                "shrinking a failure ({kind}) that came at step {steps}"
            );
        }
        // Spares make a sequence look its best, which is worth the time only once.
        let shrunk = shrink::shrink(
            subject,
            fault,
            actions,
            if known.is_some() { &[] } else { spares },
        )?;
        let end = |actions: &[Action]| actions.last().map(|last| last.with_hurry(false));
        let is_same_end = end(&shrunk) == end(actions);
        let (mut group, replay) = Group::narrate(subject, fault, shrunk)?;
        group.failure.found_at_step = step;
        if replay.last_event.is_some() {
            self.doomed.push(replay.events);
        }
        match known.map(|index| &mut self.groups[index]) {
            None => self.groups.push(group),
            Some(old) if group.failure.reproducible && group.actions.len() < old.actions.len() => {
                (group.failure.occurrences, group.failure.found_at_step) =
                    (old.failure.occurrences, old.failure.found_at_step);
                *old = group;
            }
            Some(_) => {}
        }
        Ok(replay.last_event.filter(|_| is_same_end))
    }
}

impl Group {
    /// Performs the actions once more, in a new process, for their events and their code.
    pub(crate) fn narrate(
        subject: &Subject,
        fault: &Fault,
        actions: Vec<Action>,
    ) -> io::Result<(Self, Replay)> {
        let mut remote = Remote::new(subject, subject.settings.hang_time);
        let replay = replay(&mut remote, Purpose::Narration, &actions)?;
        let id = identity(fault, actions.last());
        let again = replay
            .fault
            .as_ref()
            .filter(|again| identity(again, replay.actions.last()) == id);
        let fault = again.unwrap_or(fault);
        let events: Vec<_> = replay
            .events
            .iter()
            .map(|&event| subject.id(event).to_owned())
            .collect();
        let failure = Failure {
            code: script::test(subject.setup.items, &id, fault.kind, &remote.code),
            events,
            reproducible: again.is_some(),
            ..bare(id, fault)
        };
        Ok((Self { failure, actions }, replay))
    }
}

fn bare(id: String, fault: &Fault) -> Failure {
    Failure {
        id,
        kind: fault.kind,
        message: fault.message.clone(),
        place: fault.place.clone(),
        events: Vec::new(),
        reproducible: false,
        occurrences: 1,
        found_at_step: 0,
        tests: Vec::new(),
        code: String::new(),
        saved: None,
    }
}

/// Names a failure, so that all that fail in the same way get the same name.
fn identity(fault: &Fault, last: Option<&Action>) -> String {
    let headline = fault.message.lines().next().unwrap_or_default();
    let essence = match (fault.kind, &fault.place) {
        (_, Some(place)) => place.clone(),
        // These say nothing of their cause, so the last gesture has to.
        (FailureKind::Hang | FailureKind::Exit, None) => {
            let aim = last.map(|action| action.control.as_ref().ok_or(&action.input));
            let status = if fault.kind == FailureKind::Exit {
                headline
            } else {
                ""
            };
            format!(
                "{status}{}",
                serde_json::to_string(&aim).unwrap_or_default()
            )
        }
        // What an invariant reports often holds values.
        (_, None) => {
            let unquoted: String = headline.split(['"', '`']).step_by(2).collect();
            unquoted.chars().filter(|c| c.is_alphabetic()).collect()
        }
    };
    // FNV-1a, since the name of a saved failure must not change with the compiler.
    let hash = essence.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    format!("{}_{hash:08x}", fault.kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_that_differ_only_in_values_are_one() {
        let id = |message| identity(&Fault::new(FailureKind::Invariant, message), None);
        assert_eq!(id(r#"3 rows hold "a""#), id(r#"14 rows hold "other""#));
        assert_ne!(id("3 rows are empty"), id("3 columns are empty"));
    }
}
