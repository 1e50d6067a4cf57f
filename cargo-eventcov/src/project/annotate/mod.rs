//! Writes the annotations that the source itself shows to be right.
//!
//! Each round simulates a frame, proposes edits, and keeps those with which the model has no new
//! error. The next round reads the edited text, so it sees what the macros will see.

mod choices;
mod closures;
mod containers;
mod helpers;
mod links;
mod naming;
mod observed;
mod placing;
mod proposals;
mod questions;
mod scopes;
mod tabs;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use eventcov_model::Location;
use eventcov_model::annotations::Repair;
use eventcov_model::report::UnannotatedSite;

use self::containers::Containers;
use self::proposals::{Proposal, Proposer};
pub(crate) use self::questions::{Question, questions};
use super::simulation::Frame;
use super::source::{Reading, Sources};

/// What a round works from.
struct View<'a> {
    reading: &'a Reading<'a>,
    frame: &'a Frame<'a>,
    containers: OnceCell<Containers>,
    before: &'a Before,
}

impl View<'_> {
    fn containers(&self) -> &Containers {
        (self.containers).get_or_init(|| Containers::of(self.reading, self.frame))
    }
}

/// What the author had annotated when the rounds began. That stays as it is, unless it is incomplete.
struct Before {
    /// The functions that had a `#[component]`.
    components: BTreeSet<usize>,
    /// The dialogs and windows that had a scope, by their own names.
    containers: BTreeSet<String>,
}

/// An edit that was made, for the reader.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) location: Location,
    /// Its file, as that was then.
    text: Rc<str>,
    /// The options that were written.
    pub(crate) options: String,
    pub(crate) why: String,
}

impl Reason {
    /// Moves it to its line in the file as that is on disk.
    pub(crate) fn settle(&mut self, sources: &Sources) {
        sources.move_to_disk(&mut self.location, Some(&self.text));
    }
}

type Round = for<'a> fn(&View<'a>) -> Vec<Proposal>;

/// Those that are there twice or more leave work for their next turn.
const ROUNDS: &[Round] = &[
    helpers::relays,
    helpers::single_widgets,
    helpers::unobserved,
    scopes::propose,
    closures::propose,
    placing::name_menus,
    placing::name_menus,
    placing::name_menus,
    placing::propose,
    scopes::adopt_strays,
    choices::propose,
    links::propose,
    naming::propose,
    naming::propose,
];

pub(crate) fn annotate(sources: &mut Sources) -> Vec<Reason> {
    let before = Before::of(&sources.reading());
    let (mut reasons, mut rounds) = (Vec::new(), ROUNDS.iter().enumerate());
    loop {
        let reading = sources.reading();
        let (frame, containers) = (Frame::of(&reading), OnceCell::new());
        let view = View {
            reading: &reading,
            frame: &frame,
            containers,
            before: &before,
        };
        // Rounds that change nothing share one reading.
        let edited = rounds.find_map(|(round, propose)| {
            let proposals = propose(&view);
            tracing::debug!(round, proposals = proposals.len(), "proposed annotations");
            sound(sources, &proposals, &mut reasons)
        });
        drop(view);
        drop(frame);
        match edited {
            Some(edited) => *sources = edited,
            None => return reasons,
        }
    }
}

/// Writes what the tests showed, of these very sources.
pub(crate) fn observed(
    sources: &mut Sources,
    repairs: &[Repair],
    controls: &[UnannotatedSite],
) -> Vec<Reason> {
    let (proposals, mut reasons) = (
        observed::propose(&sources.reading(), repairs, controls),
        Vec::new(),
    );
    if let Some(edited) = sound(sources, &proposals, &mut reasons) {
        *sources = edited;
    }
    reasons
}

/// Makes the proposals with which the model has no more errors than before. `None` if none of those
/// changes anything.
fn sound(sources: &Sources, proposals: &[Proposal], reasons: &mut Vec<Reason>) -> Option<Sources> {
    if proposals.is_empty() {
        return None;
    }
    let errors = |sources: &Sources| {
        let diagnostics = sources.reading().diagnostics().into_iter();
        Vec::from_iter(diagnostics.filter(|it| it.is_error()))
    };
    let mut allowed = errors(sources).len();
    let (mut kept, mut best) = (Vec::<&Proposal>::new(), None);
    let mut groups = vec![proposals];
    while let Some(group) = groups.pop() {
        let edits = kept.iter().copied().chain(group).flat_map(|it| &it.edits);
        let edited = sources
            .edited(edits)
            .map(|edited| (errors(&edited), edited));
        match edited {
            Some((errors, edited)) if errors.len() <= allowed => {
                (allowed, best) = (errors.len(), Some(edited));
                kept.extend(group);
            }
            _ if group.len() > 1 => {
                let (first, second) = group.split_at(group.len() / 2);
                groups.extend([second, first]);
            }
            _ => {
                let errors = edited.map(|(errors, _)| errors);
                tracing::debug!(proposal = ?group[0].reasons, ?errors, "withdrew an annotation");
            }
        }
    }
    let edited = best.filter(|edited| !edited.reads_as(sources))?;
    reasons.extend(kept.iter().flat_map(|it| it.reasons.iter().cloned()));
    Some(edited)
}

impl Before {
    fn of(reading: &Reading<'_>) -> Self {
        let functions = reading.functions.iter().enumerate();
        let scopes = reading.sites.iter().filter_map(containers::declared_name);
        Self {
            components: functions
                .filter(|it| it.1.is_component)
                .map(|it| it.0)
                .collect(),
            containers: scopes.map(str::to_owned).collect(),
        }
    }
}
