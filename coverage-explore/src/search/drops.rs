//! Which drags fire the drops of the model. Nothing in egui says what a target takes, and the
//! recorder knows the widgets of few targets.

use eventcov_model::EventId;
use fastrand::Rng;

use crate::application::Application;
use crate::input::{Action, Control, Destination, Drag, Input, SeenControl, Shape};

/// How many drags are made for one drop, in search of one that fires it.
const MOST_DRAGS: usize = 24;

/// The drags that have fired a drop.
#[derive(Default)]
pub(super) struct Drops(Vec<(EventId, Action)>);

fn destination(action: &Action) -> Option<&Destination> {
    match &action.input {
        Input::DragTo(drag) => Some(&drag.to),
        _ => None,
    }
}

/// The letters and digits of a name, as an id has them.
fn letters(text: &str) -> String {
    text.to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

impl Drops {
    pub(super) fn learn(&mut self, event: EventId, action: &Action) {
        let known = (event, action.with_fast_input(false));
        if !self.0.contains(&known) {
            self.0.push(known);
        }
    }

    /// Drags that may fire the event, the likeliest first.
    pub(super) fn towards(
        &self,
        app: &Application,
        event: EventId,
        screen: &[SeenControl],
        rng: &mut Rng,
    ) -> Vec<Action> {
        let mut usable = Vec::from_iter(
            screen
                .iter()
                .filter(|seen| seen.enabled && seen.event.is_none_or(|it| !app.is_forbidden(it))),
        );
        rng.shuffle(&mut usable);
        let is_drawn = usable.iter().any(|seen| seen.event == Some(event));
        let names = [
            app.entry(event).label.as_deref(),
            app.id(event).rsplit('.').next(),
        ];
        let names = Vec::from_iter(names.into_iter().flatten().map(letters));
        let is_named = |control: &Control| match control {
            Control::Text { text, .. } | Control::Node { label: text, .. } => Some(letters(text))
                .is_some_and(|text| !text.is_empty() && names.iter().any(|it| it.contains(&text))),
            Control::Event { .. } => false,
        };
        let targets = usable
            .iter()
            .filter(|seen| seen.event == Some(event) || !is_drawn);
        let mut targets = Vec::from_iter(targets.map(|seen| {
            let (control, at) = (seen.control.clone(), None);
            (
                !is_named(&control),
                seen.shape != Shape::Label,
                Destination::Control { control, at },
            )
        }));
        targets.extend((!is_drawn).then_some((true, true, Destination::Blank)));

        let mut drags = Vec::new();
        for (is_unnamed, is_no_label, to) in &targets {
            for source in usable.iter().filter(|seen| seen.shape == Shape::Handle) {
                let action = Action::on(&source.control, Input::DragTo(Drag::to(to.clone())));
                let mut fired_there = self
                    .0
                    .iter()
                    .filter(|(_, known)| destination(known) == Some(to));
                // One target would come between another and the event before it, as would a drag that is an event.
                let rank = (
                    !self.0.contains(&(event, action.clone())),
                    fired_there
                        .next()
                        .map_or(1, |(other, _)| if *other == event { 0 } else { 2 }),
                    (
                        *is_unnamed,
                        *is_no_label,
                        !source.is_own(),
                        source.event.is_some(),
                    ),
                );
                drags.push((rank, action));
            }
        }
        drags.sort_by_key(|(rank, _)| *rank);
        drags
            .into_iter()
            .take(MOST_DRAGS)
            .map(|(_, action)| action)
            .collect()
    }
}
