//! What to perform from the start so that a missed sequence may become possible.

use eventcov_model::{EventId, Kind};

use crate::session::{Deed, Need, Session};

/// How many of a dialog's or window's other events are tried before a sequence.
const MOST_OPTIONS: usize = 16;
/// How many settings are.
const MOST_SETTINGS: usize = 16;
/// In how many orders all of a dialog's events are.
const SHUFFLES: usize = 12;
/// How many prefixes hold random deeds, and how many each.
const CHANCES: usize = 6;
const DEEDS_BY_CHANCE: usize = 4;

/// What is known about a miss.
pub(super) struct Ingredients {
    /// The recipe for the need that was missed.
    pub(super) remedy: Vec<Deed>,
    /// The recipes for the sequence's other needs.
    pub(super) others: Vec<Deed>,
    /// The sequence's events before the one that was missed.
    pub(super) begun: Vec<Deed>,
    /// The event that was missed.
    pub(super) missed: EventId,
}

impl Ingredients {
    /// The recipes in several arrangements, the likeliest first.
    pub(super) fn usual(&self) -> Vec<Vec<Deed>> {
        let (remedy, others, begun) = (&self.remedy[..], &self.others[..], &self.begun[..]);
        let ample = &self.ample_remedy()[..];
        vec![
            // One recipe may undo another.
            [others, remedy].concat(),
            [remedy, others].concat(),
            remedy.to_vec(),
            // Undoing twice takes two edits.
            [others, ample].concat(),
            // A switch must be off before it can be turned on.
            [others, remedy, begun].concat(),
            // What has been done once may change nothing the second time.
            [others, begun, remedy].concat(),
            [others, begun, ample].concat(),
        ]
    }

    /// What an OK does depends on the options beside it, so these add each in turn.
    pub(super) fn with_options(&self, session: &Session<'_>) -> Vec<Vec<Deed>> {
        let subject = session.subject;
        let around = self.begun.last().map(|deed| deed.event).into_iter();
        let mut options = Vec::new();
        for event in around.chain([self.missed]) {
            let beside = subject.beside(event).into_iter().take(MOST_OPTIONS);
            options.extend(beside.filter(|&other| other != event));
        }
        options.sort_unstable();
        options.dedup();
        let mut prefixes = Vec::new();
        for option in options {
            let option = &[Deed::from(option)][..];
            prefixes.push([&self.remedy, option, &self.others].concat());
            // An option may offer other choices once the sequence has been begun.
            if self
                .begun
                .last()
                .is_some_and(|last| subject.beside(self.missed).contains(&last.event))
            {
                prefixes.push([&self.others, &self.begun, option].concat());
            }
        }
        prefixes
    }

    /// A recipe may not be enough by itself, as when typing twice is one step of a history. These put
    /// a few deeds of the root before it, at random.
    pub(super) fn with_chance(&self, session: &mut Session<'_>) -> Vec<Vec<Deed>> {
        let subject = session.subject;
        let is_plain = |&event: &EventId| {
            subject.is_in_root(event)
                && subject.entry(event).kind == Kind::SystemInteraction
                && subject.is_preparation(event)
                && session.beliefs.holds_at_start(Need::Live(event))
        };
        let mut plain: Vec<_> = subject.events().filter(is_plain).map(Deed::from).collect();
        if self.remedy.is_empty() || !subject.is_in_root(self.missed) {
            return Vec::new();
        }
        session.rng.shuffle(&mut plain);
        let prefix = |deeds: &[Deed]| [&self.others, deeds, &self.ample_remedy()].concat();
        plain
            .chunks(DEEDS_BY_CHANCE)
            .take(CHANCES)
            .map(prefix)
            .collect()
    }

    /// An event that undoes the remedy may not if it finds its own result, such as the text that it
    /// would insert already selected. These perform it beforehand, in the same setting.
    pub(super) fn with_settings(&self, session: &Session<'_>) -> Vec<Vec<Deed>> {
        if self.remedy.is_empty() || self.begun.is_empty() {
            return Vec::new();
        }
        let prefix = |setting: Deed| {
            let setting = &[setting][..];
            [&self.others, setting, &self.begun, &self.remedy, setting].concat()
        };
        settings(session).into_iter().map(prefix).collect()
    }

    /// A dialog may show what an earlier visit left, such as a new folder. These use all of it in
    /// some order and cancel, and do the same with the dialogs that share its code.
    pub(super) fn with_visits(&self, session: &mut Session<'_>) -> Vec<Vec<Deed>> {
        let subject = session.subject;
        let dialog = subject.component(self.missed);
        let is_inside = |deed: &Deed| subject.component(deed.event) == dialog;
        if subject.is_in_root(self.missed) || !self.begun.last().is_some_and(is_inside) {
            return Vec::new();
        }
        let (copies, mut prefixes) = (subject.copies(self.missed), Vec::new());
        for &copy in copies.iter().cycle().take(SHUFFLES * copies.len()) {
            let kind = |event| subject.entry(event).kind;
            let mut visit = subject.beside(copy);
            visit.retain(|&event| kind(event) == Kind::SystemInteraction);
            session.rng.shuffle(&mut visit);
            let events = &subject.model().component(subject.component(copy)).events;
            visit.extend(events.iter().find(|&&event| subject.entry(event).dismiss));
            let visit: Vec<_> = visit.into_iter().map(Deed::from).collect();
            prefixes.push([&visit[..], &self.others, &self.ample_remedy()].concat());
        }
        prefixes
    }

    /// The remedy with each deed repeated, once for every event up to the one that was missed.
    fn ample_remedy(&self) -> Vec<Deed> {
        let times = self.begun.len() + 1;
        let repeated = |deed: &Deed| vec![deed.clone(); times];
        self.remedy.iter().flat_map(repeated).collect()
    }
}

/// The deeds that are likeliest to change what others do: those that have been seen to, and those
/// that share a menu with an entry that is disabled at first, as Select all does with Cut.
fn settings(session: &Session<'_>) -> Vec<Deed> {
    let subject = session.subject;
    let is_free = |event: &EventId| session.beliefs.holds_at_start(Need::Live(*event));
    let menus = (subject.events())
        .filter(|&event| subject.entry(event).kind == Kind::MenuOpen)
        .map(|menu| subject.contents(menu));
    let entries = menus
        .filter(|entries| !entries.iter().all(is_free))
        .flatten();
    let free = entries.filter(|&entry| is_free(entry) && subject.is_preparation(*entry));
    let mut settings: Vec<_> = free.map(|&entry| Deed::from(entry)).collect();
    for cause in session.beliefs.causes() {
        let is_new = settings.iter().all(|setting| setting.event != cause.event);
        if is_new && subject.is_in_root(cause.event) {
            settings.push(cause);
        }
    }
    settings.truncate(MOST_SETTINGS);
    settings
}
