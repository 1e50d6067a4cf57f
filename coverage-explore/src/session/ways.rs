//! Which gestures fire which events: from the annotations where they say, and else by trying.

use eventcov_model::annotations::Gesture;
use eventcov_model::exploration::BlockCause;
use eventcov_model::{ComponentId, EventId};
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs;
use crate::action::{Action, Control, Input, Shape};
use crate::keys;
use crate::protocol::Sighting;
use crate::subject::Subject;

/// Labels that hold a number make new controls without end.
const MOST_PROBES: usize = 400;
/// How deep unannotated menus may be nested.
const DEEPEST_DETOUR: usize = 4;

/// A control, with the layer that tells one dialog's OK from another's.
type Located = (u64, Control);

/// What the screen offers towards an event.
pub(crate) enum Offer {
    /// Gestures that should fire it, to be tried in order.
    Ready(Vec<Action>),
    /// A gesture that has not been tried yet.
    Probe(Action),
    /// A gesture that fires nothing, and has shown the event's control before.
    Detour(Action),
    Nothing(BlockCause),
}

pub(crate) struct Ways<'a> {
    subject: &'a Subject,
    /// By event: the gestures that were seen to fire it, with their layers.
    learned: Vec<Vec<(u64, Action)>>,
    /// By event: its annotated widget has been on screen, so there is no need to look for another.
    is_drawn: Vec<bool>,
    probes_left: Vec<usize>,
    probed: FxHashSet<(ComponentId, u64, Action)>,
    /// The silent gesture that brought a control on screen.
    shown_by: FxHashMap<Located, (u64, Action)>,
    guesses: Vec<String>,
}

impl<'a> Ways<'a> {
    pub(crate) fn new(subject: &'a Subject) -> Self {
        let events = subject.events().count();
        Self {
            subject,
            learned: vec![Vec::new(); events],
            is_drawn: subject
                .events()
                .map(|event| subject.is_widget(event))
                .collect(),
            probes_left: vec![MOST_PROBES; events],
            probed: FxHashSet::default(),
            shown_by: FxHashMap::default(),
            guesses: keys::guesses(),
        }
    }

    /// Whether the screen shows a control of the event, and if so whether one is enabled.
    pub(crate) fn enabled(&self, event: EventId, screen: &[Sighting]) -> Option<bool> {
        let learned = &self.learned[event.index()];
        let controls = screen.iter().filter(|sighting| {
            sighting.event == Some(event.index())
                || learned.iter().any(|way| is_aimed_at(way, sighting))
        });
        controls.map(|sighting| sighting.enabled).max()
    }

    /// Whether anything is known of how the event looks on screen.
    pub(crate) fn has_control(&self, event: EventId) -> bool {
        let learned = &self.learned[event.index()];
        self.is_drawn[event.index()] || learned.iter().any(|(_, action)| action.control.is_some())
    }

    /// The keys that are known to fire the event.
    pub(crate) fn keys(&self, event: EventId) -> Vec<Action> {
        let learned = self.learned[event.index()].iter().map(|(_, action)| action);
        let mut actions: Vec<_> = learned
            .filter(|action| action.control.is_none())
            .cloned()
            .collect();
        if actions.is_empty() {
            let on = self.subject.entry(event).on;
            let inputs = inputs::without_control(self.subject, event, on);
            actions.extend(inputs.into_iter().map(Action::keyboard));
        }
        if let Some(keys) = self
            .subject
            .entry(event)
            .shortcut
            .as_ref()
            .filter(|_| actions.is_empty())
        {
            actions.push(Action::keyboard(Input::Press(keys.clone())));
            // Applications read a key that writes a character either way.
            if keys.chars().count() == 1 {
                actions.push(Action::keyboard(Input::Type(keys.clone())));
            }
        }
        actions
    }

    pub(crate) fn offer(&self, event: EventId, screen: &[Sighting], rng: &mut Rng) -> Offer {
        let mut actions = Vec::new();
        let is_annotated =
            |sighting: &&Sighting| sighting.enabled && sighting.event == Some(event.index());
        let mut annotated: Vec<_> = screen.iter().filter(is_annotated).collect();
        rng.shuffle(&mut annotated);
        annotated.sort_by_key(|sighting| sighting.shape == Shape::Compound);
        for sighting in annotated.into_iter().take(2) {
            let inputs = inputs::for_gesture(self.subject, event, sighting.on, sighting.shape, rng);
            actions.extend(
                inputs
                    .into_iter()
                    .map(|input| Action::on(&sighting.control, input)),
            );
        }
        for way in &self.learned[event.index()] {
            if let Some(sighting) = screen
                .iter()
                .find(|sighting| sighting.enabled && is_aimed_at(way, sighting))
            {
                // A slider does not change when it is dragged to where it is.
                if !matches!(sighting.shape, Shape::Button | Shape::Handle) {
                    let inputs =
                        inputs::for_gesture(self.subject, event, None, sighting.shape, rng);
                    actions.extend(
                        inputs
                            .into_iter()
                            .map(|input| Action::on(&sighting.control, input)),
                    );
                }
                actions.push(way.1.clone());
            }
        }
        let enabled = self.enabled(event, screen);
        if enabled != Some(false) {
            actions.extend(self.keys(event));
        }
        let on = self.subject.entry(event).on;
        match enabled {
            _ if !actions.is_empty() => Offer::Ready(actions),
            _ if matches!(on, Some(Gesture::Drop | Gesture::DropFiles)) => {
                Offer::Nothing(BlockCause::Unsupported)
            }
            Some(_) => Offer::Nothing(BlockCause::Disabled),
            None => self.search(event, screen),
        }
    }

    /// Takes in what a gesture did.
    pub(crate) fn learn(
        &mut self,
        action: &Action,
        fired: &[EventId],
        before: &[Sighting],
        after: &[Sighting],
    ) {
        for event in after.iter().filter_map(|sighting| sighting.event) {
            self.is_drawn[event] = true;
        }
        let layer = layer_of(action, before);
        match (fired.last(), &action.control) {
            (Some(&event), _) if !self.is_drawn[event.index()] => {
                let way = (layer, action.clone());
                let known = &mut self.learned[event.index()];
                let is_alike =
                    |other: &(u64, Action)| (other.0, &other.1.control) == (layer, &action.control);
                if !known.iter().any(is_alike) {
                    known.push(way);
                }
            }
            (None, Some(Control::Node { .. })) => {
                let was_there = |new: &&Sighting| {
                    before
                        .iter()
                        .any(|old| (old.layer, &old.control) == (new.layer, &new.control))
                };
                for new in after.iter().filter(|new| !was_there(new)) {
                    self.shown_by
                        .entry((new.layer, new.control.clone()))
                        .or_insert_with(|| (layer, action.clone()));
                }
            }
            _ => {}
        }
    }

    pub(crate) fn note_probe(&mut self, event: EventId, action: &Action, screen: &[Sighting]) {
        self.probed.insert((
            self.subject.component(event),
            layer_of(action, screen),
            action.clone(),
        ));
        self.probes_left[event.index()] = self.probes_left[event.index()].saturating_sub(1);
    }

    /// Looks for an event of which the screen shows no known control.
    fn search(&self, event: EventId, screen: &[Sighting]) -> Offer {
        let learned = &self.learned[event.index()];
        let controls = learned
            .iter()
            .filter_map(|(layer, action)| Some((*layer, action.control.clone()?)));
        if let Some(detour) = controls
            .into_iter()
            .find_map(|control| self.detour(control, screen))
        {
            return Offer::Detour(detour);
        }
        if self.has_control(event) {
            return Offer::Nothing(BlockCause::Absent);
        }
        if self.probes_left[event.index()] == 0 {
            return Offer::Nothing(BlockCause::NoControl);
        }
        let component = self.subject.component(event);
        let is_new = |layer: u64, action: &Action| {
            !self.probed.contains(&(component, layer, action.clone()))
        };
        let on = self.subject.entry(event).on;
        let key = || {
            let mut keys = self
                .guesses
                .iter()
                .map(|keys| Action::keyboard(Input::Press(keys.clone())));
            keys.find(|action| is_new(0, action)).map(Offer::Probe)
        };
        if matches!(on, Some(Gesture::Key | Gesture::KeyDown)) {
            return key().unwrap_or(Offer::Nothing(BlockCause::NoControl));
        }
        // From the front, where a menu or dialog has just opened.
        let unknown = || {
            screen
                .iter()
                .rev()
                .filter(|sighting| sighting.enabled && sighting.event.is_none())
        };
        let control = |inputs: &dyn Fn(Shape) -> Vec<Input>| {
            unknown().find_map(|sighting| {
                let inputs = inputs(sighting.shape).into_iter();
                let mut actions = inputs.map(|input| Action::on(&sighting.control, input));
                actions
                    .find(|action| is_new(sighting.layer, action))
                    .map(Offer::Probe)
            })
        };
        // A probe inside an unannotated menu closes it on the choices that are still untried.
        let hidden = || {
            let is_untried =
                |(layer, control): &&Located| is_new(*layer, &Action::on(control, Input::Click));
            let untried = self
                .shown_by
                .keys()
                .filter(|(_, control)| matches!(control, Control::Node { .. }));
            let mut untried = untried.filter(is_untried).filter(|(layer, control)| {
                !screen
                    .iter()
                    .any(|sighting| (sighting.layer, &sighting.control) == (*layer, control))
            });
            untried
                .find_map(|control| self.detour(control.clone(), screen))
                .map(Offer::Probe)
        };
        (control(&|shape| inputs::usual(self.subject, event, shape))
            .or_else(hidden)
            .or_else(|| control(&inputs::unusual))
            .or_else(key))
        .unwrap_or(Offer::Nothing(BlockCause::NoControl))
    }

    /// The first of the silent gestures that lead from this screen to the control.
    fn detour(&self, mut control: Located, screen: &[Sighting]) -> Option<Action> {
        for _ in 0..DEEPEST_DETOUR {
            let way = self.shown_by.get(&control)?;
            if screen
                .iter()
                .any(|sighting| sighting.enabled && is_aimed_at(way, sighting))
            {
                return Some(way.1.clone());
            }
            control = (way.0, way.1.control.clone()?);
        }
        None
    }
}

fn is_aimed_at((layer, action): &(u64, Action), sighting: &Sighting) -> bool {
    *layer == sighting.layer && action.control.as_ref() == Some(&sighting.control)
}

fn layer_of(action: &Action, screen: &[Sighting]) -> u64 {
    let mut targets = screen
        .iter()
        .filter(|sighting| action.control.as_ref() == Some(&sighting.control));
    targets.next().map_or(0, |sighting| sighting.layer)
}
