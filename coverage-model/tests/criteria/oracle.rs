//! The criteria as the manual words them, by plain enumeration over the names in a model's file.
//! It shares no code with the crate.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::{Criteria, EventEntry, Excluded, Kind, ModelFile};

/// An event's place in the file.
pub(crate) type Event = usize;

/// The last event, and the openers of the dialogs that the sequence entered, replacing ones included.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct State<'a> {
    last: Event,
    began_in: &'a str,
    openers: Vec<Event>,
}

/// Every state that a sequence may be in.
pub(crate) type States<'a> = BTreeSet<State<'a>>;

pub(crate) struct Oracle<'a> {
    pub(crate) file: &'a ModelFile,
    pub(crate) criteria: &'a Criteria,
}

impl<'a> Oracle<'a> {
    fn entry(&self, event: Event) -> &'a EventEntry {
        &self.file.events[event]
    }

    fn own(&self, component: &str, scope: Option<&str>) -> Vec<Event> {
        (0..self.file.events.len())
            .filter(|&event| {
                self.entry(event).component == component
                    && self.entry(event).within.as_deref() == scope
            })
            .collect()
    }

    fn shown(&self, component: &str, scope: Option<&str>) -> Vec<Event> {
        let windows = self.file.windows.iter().filter(|window| {
            window.component == component
                && window.within.as_deref() == scope
                && window.open_at_start
        });
        windows
            .flat_map(|window| self.shown(component, Some(&window.name)))
            .chain(self.own(component, scope))
            .collect()
    }

    /// The menus and the windows around an event, innermost first.
    fn enclosing(&self, event: Event) -> (Vec<&'a str>, Vec<&'a str>) {
        let entry = self.entry(event);
        let (mut menus, mut windows) = (Vec::new(), Vec::new());
        let mut within = entry.within.as_deref();
        while let Some(name) = within {
            if let Some(window) = self
                .file
                .windows
                .iter()
                .find(|window| window.name == name && window.component == entry.component)
            {
                windows.push(name);
                within = window.within.as_deref();
            } else {
                menus.push(name);
                within = self
                    .file
                    .events
                    .iter()
                    .find(|menu| menu.id == name)
                    .unwrap()
                    .within
                    .as_deref();
            }
        }
        (menus, windows)
    }

    fn around(&self, event: Event) -> Vec<Event> {
        let entry = self.entry(event);
        let windows = self
            .enclosing(event)
            .1
            .into_iter()
            .skip(entry.closes_window.into());
        windows
            .map(Some)
            .chain([None])
            .flat_map(|scope| self.own(&entry.component, scope))
            .collect()
    }

    fn successors(&self, state: &State<'a>) -> Vec<State<'a>> {
        let entry = self.entry(state.last);
        let at = |last| State {
            last,
            ..state.clone()
        };
        let mut stays = self.around(state.last);
        match entry.kind {
            Kind::SystemInteraction => {}
            Kind::MenuOpen => {
                let menus = self
                    .enclosing(state.last)
                    .0
                    .into_iter()
                    .chain([entry.id.as_str()]);
                stays.extend(menus.flat_map(|menu| self.own(&entry.component, Some(menu))));
            }
            Kind::UnrestrictedFocus => {
                stays.extend(self.shown(&entry.component, entry.opens.as_deref()))
            }
            Kind::RestrictedFocus | Kind::Termination => stays.retain(|_| entry.maybe),
        }
        let mut next: Vec<_> = stays.into_iter().map(at).collect();
        if entry.kind == Kind::RestrictedFocus {
            let openers = [state.openers.as_slice(), &[state.last]].concat();
            let shown = self.shown(entry.opens.as_ref().unwrap(), None);
            next.extend(shown.into_iter().map(|event| State {
                openers: openers.clone(),
                ..at(event)
            }));
        }
        if entry.kind == Kind::Termination {
            match state
                .openers
                .iter()
                .rposition(|&opener| !self.entry(opener).closes_dialog)
            {
                Some(depth) => {
                    let around = self.around(state.openers[depth]);
                    next.extend(around.into_iter().map(|event| State {
                        openers: state.openers[..depth].to_vec(),
                        ..at(event)
                    }));
                }
                None => next.extend(
                    self.any_openers(state.began_in)
                        .into_iter()
                        .flat_map(|opener| self.around(opener))
                        .map(|event| self.begin(event)),
                ),
            }
        }
        next
    }

    /// The openers that a return from `dialog` may go to, through those that replace.
    fn any_openers(&self, dialog: &'a str) -> Vec<Event> {
        let (mut dialogs, mut openers) = (vec![dialog], Vec::new());
        let mut done = 0;
        while let Some(&dialog) = dialogs.get(done) {
            done += 1;
            for (event, entry) in self.file.events.iter().enumerate() {
                if entry.kind != Kind::RestrictedFocus || entry.opens.as_deref() != Some(dialog) {
                } else if !entry.closes_dialog {
                    openers.push(event);
                } else if !dialogs.contains(&entry.component.as_str()) {
                    dialogs.push(&entry.component);
                }
            }
        }
        openers
    }

    fn begin(&self, event: Event) -> State<'a> {
        State {
            last: event,
            began_in: &self.entry(event).component,
            openers: Vec::new(),
        }
    }

    fn matches(&self, pattern: &str, event: Event) -> bool {
        let id = &self.entry(event).id;
        pattern
            .strip_suffix('*')
            .map_or(id == pattern, |prefix| id.starts_with(prefix))
    }

    fn excludes(&self, before: Option<Event>, event: Event) -> bool {
        self.criteria
            .exclusions
            .iter()
            .any(|exclusion| match &exclusion.target {
                Excluded::Event(pattern) => self.matches(pattern, event),
                Excluded::Pair(first, second) => {
                    before.is_some_and(|before| self.matches(first, before))
                        && self.matches(second, event)
                }
            })
    }

    pub(crate) fn skips(&self, event: Event) -> bool {
        self.criteria.skip_menus && self.entry(event).kind == Kind::MenuOpen
    }

    /// Goes on through skipped menus, drops what is excluded, and groups the rest by event.
    fn settle(
        &self,
        before: Option<Event>,
        mut pending: Vec<State<'a>>,
    ) -> BTreeMap<Event, States<'a>> {
        let (mut menus, mut settled) = (States::new(), BTreeMap::<_, States>::new());
        while let Some(state) = pending.pop() {
            if !self.skips(state.last) {
                if !self.excludes(before, state.last) {
                    settled.entry(state.last).or_default().insert(state);
                }
            } else if !self.excludes(None, state.last) && menus.insert(state.clone()) {
                pending.extend(self.successors(&state));
            }
        }
        settled
    }

    /// The events that may come next, each with the states after it.
    pub(crate) fn next(&self, states: &States<'a>) -> BTreeMap<Event, States<'a>> {
        self.settle(
            states.first().map(|state| state.last),
            states
                .iter()
                .flat_map(|state| self.successors(state))
                .collect(),
        )
    }

    /// The events that a test may begin with, each with the states after it.
    pub(crate) fn start(&self) -> BTreeMap<Event, States<'a>> {
        self.settle(
            None,
            self.shown(&self.file.root, None)
                .into_iter()
                .map(|event| self.begin(event))
                .collect(),
        )
    }

    /// Every sequence up to the criteria's length.
    pub(crate) fn sequences(&self) -> BTreeSet<Vec<Event>> {
        let counted = (0..self.file.events.len())
            .filter(|&event| !self.skips(event) && !self.excludes(None, event));
        let mut pending: Vec<_> = counted
            .map(|event| (vec![event], States::from([self.begin(event)])))
            .collect();
        let mut all = BTreeSet::new();
        while let Some((sequence, states)) = pending.pop() {
            if sequence.len() < self.criteria.length {
                pending.extend(
                    self.next(&states)
                        .into_iter()
                        .map(|(event, states)| ([sequence.as_slice(), &[event]].concat(), states)),
                );
            }
            all.insert(sequence);
        }
        all
    }

    /// The names of the rows and columns that hold a sequence, but for the invocation column.
    pub(crate) fn cells(&self, sequence: &[Event]) -> Vec<String> {
        let (n, first) = (sequence.len(), &self.entry(sequence[0]).component);
        let pairs = sequence
            .windows(2)
            .map(|pair| (self.entry(pair[0]), self.entry(pair[1])));
        let crossings: Vec<_> = pairs.filter(|(a, b)| a.component != b.component).collect();
        let mut cells = vec![format!("application {n}")];
        match crossings[..] {
            [] => cells.push(format!("component {first} {n}")),
            [(_, entered), ..]
                if crossings
                    .iter()
                    .all(|(from, _)| from.kind == Kind::RestrictedFocus) =>
            {
                cells.push(format!("invocation {first} {} {n}", entered.component));
                if n == 2 && entered.kind == Kind::Termination {
                    cells.push(format!(
                        "invocation {first} {} terminations",
                        entered.component
                    ));
                }
            }
            [(_, resumed)] if n == 2 => cells.push(format!("return {first} {}", resumed.component)),
            _ => {}
        }
        cells
    }
}
