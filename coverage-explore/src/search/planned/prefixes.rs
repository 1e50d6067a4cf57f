//! What to perform from the start so that a missed sequence may become possible.

use eventcov_model::{EventId, Kind};

use crate::search::Session;
use crate::search::obstacle::Precondition;
use crate::search::preconditions::Change;

/// How many of a dialog's or window's other events are tried before a sequence.
const MOST_OPTIONS: usize = 16;
/// How many settings are.
const MOST_SETTINGS: usize = 16;
/// In how many orders all of a dialog's events are.
const SHUFFLES: usize = 12;
/// How many prefixes hold random changes, and how many each.
const CHANCES: usize = 6;
const CHANGES_BY_CHANCE: usize = 4;

/// Makes prefixes from what is known about a miss.
pub(super) struct Prefixes {
    /// The recipe for the precondition that was missed.
    pub(super) recipe: Vec<Change>,
    /// The recipes for the sequence's other preconditions.
    pub(super) others: Vec<Change>,
    /// The sequence's events before the one that was missed.
    pub(super) begun: Vec<Change>,
    /// The event that was missed.
    pub(super) missed: EventId,
}

impl Prefixes {
    /// The recipes in several arrangements, the likeliest first.
    pub(super) fn usual(&self) -> Vec<Vec<Change>> {
        let (recipe, others, begun) = (&self.recipe[..], &self.others[..], &self.begun[..]);
        let repeated = &self.repeated_recipe()[..];
        vec![
            // One recipe may undo another.
            [others, recipe].concat(),
            [recipe, others].concat(),
            recipe.to_vec(),
            // Undoing twice takes two edits.
            [others, repeated].concat(),
            // A switch must be off before it can be turned on.
            [others, recipe, begun].concat(),
            // What has been done once may change nothing the second time.
            [others, begun, recipe].concat(),
            [others, begun, repeated].concat(),
        ]
    }

    /// What an OK does depends on the options beside it, so these add each in turn.
    pub(super) fn with_options(&self, session: &Session<'_>) -> Vec<Vec<Change>> {
        let app = session.app;
        let around = self.begun.last().map(|change| change.event).into_iter();
        let mut options = Vec::new();
        for event in around.chain([self.missed]) {
            let beside = app.beside(event).into_iter().take(MOST_OPTIONS);
            options.extend(beside.filter(|&other| other != event));
        }
        options.sort_unstable();
        options.dedup();
        let mut prefixes = Vec::new();
        for option in options {
            let option = &[Change::from(option)][..];
            prefixes.push([&self.recipe, option, &self.others].concat());
            // An option may offer other choices once the sequence has been begun.
            if self
                .begun
                .last()
                .is_some_and(|last| app.beside(self.missed).contains(&last.event))
            {
                prefixes.push([&self.others, &self.begun, option].concat());
            }
        }
        prefixes
    }

    /// A recipe may not be enough by itself, as when typing twice is one step of a history. These put
    /// a few changes of the root before it, at random.
    pub(super) fn with_chance(&self, session: &mut Session<'_>) -> Vec<Vec<Change>> {
        let app = session.app;
        let is_plain = |&event: &EventId| {
            app.is_in_root(event)
                && app.entry(event).kind == Kind::SystemInteraction
                && app.is_preparation(event)
                && session
                    .preconditions
                    .holds_at_start(Precondition::Live(event))
        };
        let mut plain: Vec<_> = app.events().filter(is_plain).map(Change::from).collect();
        if self.recipe.is_empty() || !app.is_in_root(self.missed) {
            return Vec::new();
        }
        session.rng.shuffle(&mut plain);
        let prefix = |changes: &[Change]| [&self.others, changes, &self.repeated_recipe()].concat();
        plain
            .chunks(CHANGES_BY_CHANCE)
            .take(CHANCES)
            .map(prefix)
            .collect()
    }

    /// An event that undoes the recipe may not if it finds its own result, such as the text that it
    /// would insert already selected. These perform it beforehand, in the same setting.
    pub(super) fn with_settings(&self, session: &Session<'_>) -> Vec<Vec<Change>> {
        if self.recipe.is_empty() || self.begun.is_empty() {
            return Vec::new();
        }
        let prefix = |setting: Change| {
            let setting = &[setting][..];
            [&self.others, setting, &self.begun, &self.recipe, setting].concat()
        };
        settings(session).into_iter().map(prefix).collect()
    }

    /// A dialog may show what an earlier visit left, such as a new folder. These use all of it in
    /// some order and cancel, and do the same with the dialogs that share its code.
    pub(super) fn with_visits(&self, session: &mut Session<'_>) -> Vec<Vec<Change>> {
        let app = session.app;
        let dialog = app.component(self.missed);
        let is_inside = |change: &Change| app.component(change.event) == dialog;
        if app.is_in_root(self.missed) || !self.begun.last().is_some_and(is_inside) {
            return Vec::new();
        }
        let (copies, mut prefixes) = (app.copies(self.missed), Vec::new());
        for &copy in copies.iter().cycle().take(SHUFFLES * copies.len()) {
            let kind = |event| app.entry(event).kind;
            let mut visit = app.beside(copy);
            visit.retain(|&event| kind(event) == Kind::SystemInteraction);
            session.rng.shuffle(&mut visit);
            let events = &app.model().component(app.component(copy)).events;
            visit.extend(events.iter().find(|&&event| app.entry(event).dismiss));
            let visit: Vec<_> = visit.into_iter().map(Change::from).collect();
            prefixes.push([&visit[..], &self.others, &self.repeated_recipe()].concat());
        }
        prefixes
    }

    /// The recipe with each change repeated, once for every event up to the one that was missed.
    fn repeated_recipe(&self) -> Vec<Change> {
        let times = self.begun.len() + 1;
        let repeated = |change: &Change| vec![change.clone(); times];
        self.recipe.iter().flat_map(repeated).collect()
    }
}

/// The changes that are likeliest to change what others do: those that have been seen to, and those
/// that share a menu with an entry that is disabled at first, as Select all does with Cut.
fn settings(session: &Session<'_>) -> Vec<Change> {
    let app = session.app;
    let is_free = |event: &EventId| {
        session
            .preconditions
            .holds_at_start(Precondition::Live(*event))
    };
    let menus = (app.events())
        .filter(|&event| app.entry(event).kind == Kind::MenuOpen)
        .map(|menu| app.contents(menu));
    let entries = menus
        .filter(|entries| !entries.iter().all(is_free))
        .flatten();
    let free = entries.filter(|&entry| is_free(entry) && app.is_preparation(*entry));
    let mut settings: Vec<_> = free.map(|&entry| Change::from(entry)).collect();
    for cause in session.preconditions.causes() {
        let is_new = settings.iter().all(|setting| setting.event != cause.event);
        if is_new && app.is_in_root(cause.event) {
            settings.push(cause);
        }
    }
    settings.truncate(MOST_SETTINGS);
    settings
}
