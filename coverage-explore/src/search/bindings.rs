//! Which gestures fire which events: from the annotations where they say, and else by trying.

use eventcov_model::annotations::Gesture;
use eventcov_model::exploration::BlockCause;
use eventcov_model::{ComponentId, EventId};
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::drops::Drops;
use super::inputs;
use crate::application::Application;
use crate::input::{Action, Control, Input, SeenControl, Shape, common_keys};

/// Labels that hold a number make new controls without end.
const MOST_GUESSES: usize = 400;
/// How deep unannotated menus may be nested.
const DEEPEST_DETOUR: usize = 4;

/// A control, with the layer that tells one dialog's OK from another's.
type Located = (u64, Control);

/// What the screen offers towards an event.
pub(crate) enum Offer {
    /// Gestures that should fire it, to be tried in order.
    Ready(Vec<Action>),
    /// A gesture that has not been tried yet.
    Guess(Action),
    /// A gesture that fires nothing, and has shown the event's control before.
    Detour(Action),
    Nothing(BlockCause),
}

pub(crate) struct Bindings<'a> {
    app: &'a Application,
    /// By event: the gestures that were seen to fire it, with their layers.
    learned: Vec<Vec<(u64, Action)>>,
    /// By event: its annotated widget has been on screen, so there is no need to look for another.
    is_drawn: Vec<bool>,
    guesses_left: Vec<usize>,
    guessed: FxHashSet<(ComponentId, u64, Action)>,
    /// The silent gesture that brought a control on screen.
    shown_by: FxHashMap<Located, (u64, Action)>,
    common_keys: Vec<String>,
    drops: Drops,
}

impl<'a> Bindings<'a> {
    pub(crate) fn new(app: &'a Application) -> Self {
        let (events, mut keys) = (app.events().count(), common_keys());
        // Escape stays first, since it is what most dialogs are dismissed by.
        keys.splice(1..1, app.settings.keys.iter().cloned());
        Self {
            app,
            learned: vec![Vec::new(); events],
            is_drawn: app.events().map(|event| app.is_widget(event)).collect(),
            guesses_left: vec![MOST_GUESSES; events],
            guessed: FxHashSet::default(),
            shown_by: FxHashMap::default(),
            common_keys: keys,
            drops: Drops::default(),
        }
    }

    /// Whether the screen shows a control of the event, and if so whether one is enabled.
    pub(crate) fn enabled(&self, event: EventId, screen: &[SeenControl]) -> Option<bool> {
        let learned = &self.learned[event.index()];
        let controls = screen.iter().filter(|seen| {
            seen.event == Some(event) || learned.iter().any(|binding| is_aimed_at(binding, seen))
        });
        controls.map(|seen| seen.enabled).max()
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
            let on = self.app.entry(event).on;
            let inputs = inputs::without_control(self.app, event, on);
            actions.extend(inputs.into_iter().map(Action::keyboard));
        }
        if let Some(keys) = self
            .app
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

    pub(crate) fn offer(&self, event: EventId, screen: &[SeenControl], rng: &mut Rng) -> Offer {
        let mut actions = Vec::new();
        let is_annotated = |seen: &&SeenControl| seen.enabled && seen.event == Some(event);
        let mut annotated: Vec<_> = screen.iter().filter(is_annotated).collect();
        rng.shuffle(&mut annotated);
        annotated.sort_by_key(|seen| seen.shape == Shape::Compound);
        for seen in annotated.into_iter().take(2) {
            let inputs = inputs::for_gesture(self.app, event, seen.on, seen.shape, rng);
            actions.extend(
                inputs
                    .into_iter()
                    .map(|input| Action::on(&seen.control, input)),
            );
        }
        for binding in &self.learned[event.index()] {
            if let Some(seen) = screen
                .iter()
                .find(|seen| seen.enabled && is_aimed_at(binding, seen))
            {
                // A slider does not change when it is dragged to where it is.
                if !matches!(seen.shape, Shape::Button | Shape::Handle) {
                    let inputs = inputs::for_gesture(self.app, event, None, seen.shape, rng);
                    actions.extend(
                        inputs
                            .into_iter()
                            .map(|input| Action::on(&seen.control, input)),
                    );
                }
                actions.push(binding.1.clone());
            }
        }
        let enabled = self.enabled(event, screen);
        let is_drop = self.app.entry(event).on == Some(Gesture::Drop);
        if enabled != Some(false) {
            actions.extend(self.keys(event));
        }
        if is_drop {
            actions.extend(self.drops.towards(self.app, event, screen, rng));
        }
        match enabled {
            _ if !actions.is_empty() => Offer::Ready(actions),
            Some(false) => Offer::Nothing(BlockCause::Disabled),
            _ if is_drop => Offer::Nothing(BlockCause::Unsupported),
            Some(true) => Offer::Nothing(BlockCause::Disabled),
            None => self.search(event, screen),
        }
    }

    /// Takes in what a gesture did.
    pub(crate) fn learn(
        &mut self,
        action: &Action,
        fired: &[EventId],
        before: &[SeenControl],
        after: &[SeenControl],
    ) {
        for event in after.iter().filter_map(|seen| seen.event) {
            self.is_drawn[event.index()] = true;
        }
        if let (Input::DragTo(_), Some(&event)) = (&action.input, fired.last()) {
            return self.drops.learn(event, action);
        }
        let layer = layer_of(action, before);
        match (fired.last(), &action.control) {
            (Some(&event), _) if !self.is_drawn[event.index()] => {
                let binding = (layer, action.clone());
                let known = &mut self.learned[event.index()];
                let is_alike =
                    |other: &(u64, Action)| (other.0, &other.1.control) == (layer, &action.control);
                if !known.iter().any(is_alike) {
                    known.push(binding);
                }
            }
            (None, Some(Control::Node { .. })) => {
                let was_there = |new: &&SeenControl| {
                    before
                        .iter()
                        .any(|old| (old.layer, &old.control) == (new.layer, &new.control))
                };
                for new in after.iter().filter(|new| new.is_own() && !was_there(new)) {
                    self.shown_by
                        .entry((new.layer, new.control.clone()))
                        .or_insert_with(|| (layer, action.clone()));
                }
            }
            _ => {}
        }
    }

    pub(crate) fn note_guess(&mut self, event: EventId, action: &Action, screen: &[SeenControl]) {
        self.guessed.insert((
            self.app.component(event),
            layer_of(action, screen),
            action.clone(),
        ));
        self.guesses_left[event.index()] = self.guesses_left[event.index()].saturating_sub(1);
    }

    /// Looks for an event of which the screen shows no known control.
    fn search(&self, event: EventId, screen: &[SeenControl]) -> Offer {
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
        if self.guesses_left[event.index()] == 0 {
            return Offer::Nothing(BlockCause::NoControl);
        }
        let component = self.app.component(event);
        let is_new = |layer: u64, action: &Action| {
            !self.guessed.contains(&(component, layer, action.clone()))
        };
        let on = self.app.entry(event).on;
        let key = || {
            let mut keys = self
                .common_keys
                .iter()
                .map(|keys| Action::keyboard(Input::Press(keys.clone())));
            keys.find(|action| is_new(0, action)).map(Offer::Guess)
        };
        if matches!(on, Some(Gesture::Key | Gesture::KeyDown)) {
            return key().unwrap_or(Offer::Nothing(BlockCause::NoControl));
        }
        // From the front, where a menu or dialog has just opened.
        let unknown = || {
            screen
                .iter()
                .rev()
                .filter(|seen| seen.enabled && seen.event.is_none() && seen.is_own())
        };
        let control = |inputs: &dyn Fn(Shape) -> Vec<Input>| {
            unknown().find_map(|seen| {
                let inputs = inputs(seen.shape).into_iter();
                let mut actions = inputs.map(|input| Action::on(&seen.control, input));
                actions
                    .find(|action| is_new(seen.layer, action))
                    .map(Offer::Guess)
            })
        };
        // A guess inside an unannotated menu closes it on the choices that are still untried.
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
                    .any(|seen| (seen.layer, &seen.control) == (*layer, control))
            });
            untried
                .find_map(|control| self.detour(control.clone(), screen))
                .map(Offer::Guess)
        };
        (control(&|shape| inputs::usual(self.app, event, shape))
            .or_else(hidden)
            .or_else(|| control(&inputs::unusual))
            .or_else(key))
        .unwrap_or(Offer::Nothing(BlockCause::NoControl))
    }

    /// The first of the silent gestures that lead from this screen to the control.
    fn detour(&self, mut control: Located, screen: &[SeenControl]) -> Option<Action> {
        for _ in 0..DEEPEST_DETOUR {
            let binding = self.shown_by.get(&control)?;
            if screen
                .iter()
                .any(|seen| seen.enabled && is_aimed_at(binding, seen))
            {
                return Some(binding.1.clone());
            }
            control = (binding.0, binding.1.control.clone()?);
        }
        None
    }
}

fn is_aimed_at((layer, action): &(u64, Action), seen: &SeenControl) -> bool {
    *layer == seen.layer && action.control.as_ref() == Some(&seen.control)
}

fn layer_of(action: &Action, screen: &[SeenControl]) -> u64 {
    let mut targets = screen
        .iter()
        .filter(|seen| action.control.as_ref() == Some(&seen.control));
    targets.next().map_or(0, |seen| seen.layer)
}
