//! Undo only brings back what was shown before.
//!
//! A whole screen seldom comes back: a view was switched since, or the title says "edited". So each
//! change that Undo makes may instead reverse that of an earlier step. What is left is a suspicion,
//! which stands unless a run that leaves out some earlier steps shows the same.

use std::io;

use eventcov_model::exploration::Undo;
use eventcov_protocol::Chord;

use super::{Claim, Item, items};
use crate::application::Application;
use crate::driver::{Fault, Purpose, Response, hash_of, without_numbers};
use crate::input::{Action, Control, Input, SeenControl};
use crate::search::replay::{Replay, Replayer};

/// A text with one of these is about the history itself, as "Nothing to undo" is.
const OWN_WORDS: [&str; 5] = ["undo", "undid", "redo", "redid", "revert"];
/// A suspicion that needs more steps has too many explanations to rule out.
const MOST_STEPS: usize = 12;

/// What the screen has said since the start. It stays empty unless the rule is declared.
#[derive(Default)]
pub(in crate::search) struct History {
    /// At the start, and after each step.
    screens: Vec<Vec<Item>>,
    steps: Vec<Step>,
}

#[derive(Default)]
struct Step {
    /// The same for the steps that fire one event, or use one control.
    source: u64,
    is_undo: bool,
    /// It clicked something that can be ticked or selected.
    is_choice: bool,
    is_repeated: bool,
    gained: Vec<Item>,
    lost: Vec<Item>,
    /// What it showed only in passing, as a drag does.
    glimpsed: Vec<String>,
}

impl Step {
    fn is_idle(&self) -> bool {
        self.gained.is_empty() && self.lost.is_empty()
    }

    /// Whether it chose a view, such as a tab, which the Undo has not taken back.
    fn is_kept_by(&self, undo: &Self) -> bool {
        let is_state = |item: &Item| toggle(&item.0).is_some();
        // The choice in a combo box shows only in its text, once the list has closed.
        let has_state = self.gained.iter().any(is_state);
        let mut signs = self.gained.iter().filter(|it| !has_state || is_state(it));
        self.is_choice && !signs.any(|it| undo.lost.contains(it))
    }
}

/// The label in the text of something that can be ticked or selected.
fn toggle(text: &str) -> Option<&str> {
    (text.strip_suffix(" [on]")).or_else(|| text.strip_suffix(" [off]"))
}

fn screen(says: &[String]) -> Vec<Item> {
    let is_own = |text: &String| {
        OWN_WORDS
            .iter()
            .any(|word| text.to_lowercase().contains(word))
    };
    items(says.iter().filter(|text| !is_own(text)))
}

impl History {
    pub(in crate::search) fn begin(&mut self, start: &Response) {
        self.screens = vec![screen(start.look.as_ref().map_or(&[], |it| &it.says))];
    }

    pub(in crate::search) fn note(
        &mut self,
        app: &Application,
        action: &Action,
        before: &[SeenControl],
        response: &Response,
    ) {
        let (ways, Some(look)) = (&app.settings.rules.undo, &response.look) else {
            return;
        };
        if ways.is_empty() {
            return;
        }
        let seen = before
            .iter()
            .find(|seen| Some(&seen.control) == action.control.as_ref());
        let label = match &action.control {
            Some(Control::Node { label: text, .. } | Control::Text { text, .. }) => Some(text),
            _ => seen.and_then(|seen| app.entry(seen.event?).label.as_ref()),
        };
        let is_its = |way: &Undo| match (way, &action.input, &response.fired[..]) {
            (Undo::Event(id), _, &[Some(event)]) => app.id(event) == id,
            (Undo::Label(wanted), Input::Click, _) => label.is_some_and(|it| it.trim() == wanted),
            (Undo::Keys(wanted), Input::Press(keys), _) => {
                let [wanted, keys] = [wanted, keys].map(|it| Chord::parse(it));
                let held =
                    |it: Chord<'_>| (it.modifiers.ctrl, it.modifiers.alt, it.modifiers.shift);
                held(wanted) == held(keys) && wanted.key.eq_ignore_ascii_case(keys.key)
            }
            _ => false,
        };
        let step = Step {
            source: match response.fired[..] {
                [Some(event), ..] => hash_of(event),
                _ => hash_of(&action.control),
            },
            is_undo: response.refusal.is_none() && ways.iter().any(is_its),
            is_choice: seen.and_then(|it| it.target).is_some_and(|it| it.is_toggle),
            is_repeated: action.repeats > 0,
            glimpsed: look.glimpsed.clone(),
            ..Step::default()
        };
        self.push(step, &look.says);
    }

    fn push(&mut self, mut step: Step, says: &[String]) {
        let (before, after) = (&self.screens[self.steps.len()], screen(says));
        let only_in = |own: &[Item], other: &[Item]| {
            own.iter()
                .filter(|it| !other.contains(it))
                .cloned()
                .collect()
        };
        (step.gained, step.lost) = (only_in(&after, before), only_in(before, &after));
        self.steps.push(step);
        self.screens.push(after);
    }

    pub(in crate::search) fn ends_in_undo(&self) -> bool {
        self.steps
            .last()
            .is_some_and(|last| last.is_undo && !last.is_repeated)
    }

    /// What the last step did, if it was an Undo, that reverses no earlier step.
    pub(in crate::search) fn doubts(&self) -> Vec<Claim> {
        let (Some((undo, steps)), [earlier @ .., now]) =
            (self.steps.split_last(), &self.screens[..])
        else {
            return Vec::new();
        };
        // One gesture may make several edits, as a double click on a checkbox does.
        let is_halfway = |step: &Step| {
            !undo.gained.is_empty() && undo.gained.iter().all(|it| step.glimpsed.contains(&it.0))
        };
        if !self.ends_in_undo() || earlier.contains(now) || steps.iter().any(is_halfway) {
            return Vec::new();
        }
        let edits = || {
            steps
                .iter()
                .enumerate()
                .filter(|(_, step)| !step.is_kept_by(undo))
        };
        let is_brought_back = |item: &Item| {
            edits().any(|(_, step)| {
                let is_its = |it: &Item| step.gained.contains(it) || step.glimpsed.contains(&it.0);
                let is_taken_back =
                    undo.lost.is_empty() || step.gained.is_empty() || undo.lost.iter().any(is_its);
                step.glimpsed.contains(&item.0) || step.lost.contains(item) && is_taken_back
            })
        };
        let is_taken_away = |item: &Item| {
            steps.iter().enumerate().any(|(index, step)| {
                step.glimpsed.contains(&item.0)
                    || step.gained.contains(item) && !self.is_outlived(index)
            })
        };
        let gained = undo.gained.iter().filter(|it| !is_brought_back(it));
        let mut claims = Vec::from_iter(gained.cloned().map(Claim::Shows));
        let lost = undo.lost.iter().filter(|it| !is_taken_away(it));
        claims.extend(lost.cloned().map(Claim::Lacks));
        // Which of two equal texts is which cannot be told.
        let is_unique = |(text, _): &&Item| {
            let twin = (text.clone(), 1);
            !self.screens.iter().any(|it| it.contains(&twin))
        };
        let is_repeated = steps.iter().any(|it| it.is_repeated);
        let unique = Vec::from_iter(now.iter().filter(|it| !is_repeated && is_unique(it)));
        for pair in unique.windows(2) {
            let order = |first: usize| Claim::Orders(pair[first].clone(), pair[1 - first].clone());
            let is_known = |claim: Claim| earlier.iter().any(|screen| claim.holds_on(screen));
            if !is_known(order(0)) && is_known(order(1)) {
                claims.push(order(0));
            }
        }
        claims
    }

    /// Whether the next change after a step came the same way and is still there, so that Undo
    /// cannot have gone back as far as the step.
    fn is_outlived(&self, index: usize) -> bool {
        let [later @ .., _] = &self.steps[index + 1..] else {
            return false;
        };
        let now = &self.screens[self.steps.len()];
        later.iter().find(|it| !it.is_idle()).is_some_and(|next| {
            next.source == self.steps[index].source
                && next.lost.len() < next.gained.len()
                && next.gained.iter().any(|it| now.contains(it))
        })
    }

    /// The sets of steps that the last one may have undone: runs of those that came the same way.
    fn omissions(&self) -> Vec<Vec<usize>> {
        let Some((undo, steps)) = self.steps.split_last() else {
            return Vec::new();
        };
        let mut sets = Vec::new();
        for first in (0..steps.len())
            .rev()
            .filter(|&it| !steps[it].is_kept_by(undo))
        {
            let alike = Vec::from_iter(
                (first..steps.len()).filter(|&it| steps[it].source == steps[first].source),
            );
            let runs = (1..=alike.len()).map(|length| alike[..length].to_vec());
            sets.extend(runs.filter(|run| !self.is_outlived(run[run.len() - 1])));
        }
        sets
    }
}

/// The failure, if the doubts about a replay's last step stand.
pub(in crate::search) fn confirm(
    replayer: &mut Replayer<'_>,
    replay: &Replay,
) -> io::Result<Option<Fault>> {
    let Some((_, before)) = replay
        .actions
        .split_last()
        .filter(|(_, it)| it.len() < MOST_STEPS)
    else {
        return Ok(None);
    };
    // What differs in another run, or changes in a mere pause, shows the time or is random.
    let again = replayer
        .perform(&Purpose::Unrecorded, &replay.actions, Some(""))?
        .history
        .doubts();
    let mut claims = replay.history.doubts();
    claims.retain(|claim| again.contains(claim));
    let paused = replayer.says_after(&[before, &[Action::keyboard(Input::Wait)]].concat())?;
    let known = &replay.history.screens[before.len()];
    for (changed, _) in paused
        .iter()
        .flat_map(|it| screen(it))
        .filter(|it| !known.contains(it))
    {
        let is_it = |(text, _): &Item| without_numbers(text) == without_numbers(&changed);
        claims.retain(
            |claim| !matches!(claim, Claim::Shows(item) | Claim::Lacks(item) if is_it(item)),
        );
    }
    for omitted in replay.history.omissions() {
        let kept = (0..before.len()).filter(|index| !omitted.contains(index));
        let kept = Vec::from_iter(kept.map(|index| before[index].clone()));
        // Steps that need an omitted one, as those in its dialog do, are passed over too.
        if !claims.is_empty()
            && let Some(look) = replayer
                .perform(&Purpose::Unrecorded, &kept, Some(""))?
                .looks
                .pop()
        {
            let says = screen(&look.says);
            claims.retain(|claim| !claim.holds_on(&says) && !is_back(claim, known, &says));
        }
    }
    Ok(claims.first().map(Claim::against_undo))
}

/// Whether the claim is about a row that Undo brought back, and that the `other` run has too. It
/// need not be selected as it was.
fn is_back(claim: &Claim, before: &[Item], other: &[Item]) -> bool {
    let Claim::Shows((text, _)) = claim else {
        return false;
    };
    let is_on = |screen: &[Item]| screen.iter().any(|it| toggle(&it.0) == toggle(text));
    toggle(text).is_some() && !is_on(before) && is_on(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is `source: what the screen says`, with commas between the texts. A source that
    /// begins with `*` is a choice, and the last step is the Undo.
    fn doubts(start: &str, steps: &[&str]) -> Vec<String> {
        let says = |texts: &str| Vec::from_iter(texts.split(", ").map(str::to_owned));
        let mut history = History {
            screens: vec![screen(&says(start))],
            steps: Vec::new(),
        };
        for (source, texts) in steps.iter().filter_map(|it| it.split_once(": ")) {
            let (is_undo, is_choice) = (source == "undo", source.starts_with('*'));
            history.push(
                Step {
                    source: hash_of(source),
                    is_undo,
                    is_choice,
                    ..Step::default()
                },
                &says(texts),
            );
        }
        let claims = history
            .doubts()
            .into_iter()
            .map(|it| it.against_undo().message);
        claims
            .map(|it| it.split_once(": it ").unwrap().1.to_owned())
            .collect()
    }

    #[test]
    fn what_undo_does_not_cover_raises_no_doubt() {
        for (start, steps) in [
            (
                "x, Big [off]",
                &[
                    "type: xy, Big [off]",
                    "*big: xy, Big [on]",
                    "undo: x, Big [on]",
                ][..],
            ),
            (
                "x, a.txt",
                &["type: xy, a.txt*", "undo: x, a.txt*, Undid typing"],
            ),
            (
                "x, a.txt",
                &[
                    "type: xy, a.txt*",
                    "save: xy, a.txt, Saved",
                    "undo: x, a.txt*, Saved",
                ],
            ),
            (
                "a, b, c",
                &["delete: a, c, Deleted", "undo: a, b, c, Deleted"],
            ),
            (
                "x, Bold [off], 1",
                &[
                    "zoom: x, Bold [off], 2",
                    "*bold: x, Bold [on], 2",
                    "undo: x, Bold [off], 2",
                ],
            ),
        ] {
            assert_eq!(doubts(start, steps), [""; 0], "{steps:?}");
        }
    }

    #[test]
    fn a_wrong_text_place_order_or_step_raises_one() {
        assert_eq!(doubts("7", &["add: 8", "undo: 6"]), [r#"says "6""#]);
        let tabs = [
            "add: A [on], B [off], aa",
            "*b: A [off], B [on], b",
            "undo: A [off], B [on], a",
        ];
        assert_eq!(doubts("A [on], B [off], a", &tabs), [r#"says "a""#]);
        assert_eq!(
            doubts("a, b, c", &["delete: a, c", "undo: a, c, b"]),
            [r#"has "c" before "b""#]
        );
        assert_eq!(
            doubts(
                "a, x, b, x, c, x",
                &["x: a, x, c, x", "undo: a, x, c, x, b, x"]
            ),
            [r#"has "c" before "b""#]
        );
        assert_eq!(
            doubts(
                "List",
                &["add: List, 1", "add: List, 1, 2", "undo: List, 2"]
            ),
            [r#"lacks "1""#]
        );
    }
}
