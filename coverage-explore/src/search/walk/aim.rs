//! Chooses the control that a gesture goes to, and the point in it.

use rustc_hash::FxHashMap;

use super::experience::{Arm, draw};
use super::gestures::{Choice, Family};
use crate::driver::{Figure, hash_of, without_numbers};
use crate::input::{Control, Percent, SeenControl, Shape};

/// How much likelier a control is for having just appeared.
const JUST_SHOWN: f32 = 4.0;

impl Family {
    /// How well it suits a control of a shape, or without one, any point of the window.
    fn suits(self, shape: Option<Shape>) -> f32 {
        use Shape::{Button, Compound, Frame, Handle, Label, Number, Slider, Text};
        match (self, shape) {
            (Self::Click | Self::OtherClick, Some(Button | Compound | Handle)) => 8.0,
            (Self::Click | Self::OtherClick, Some(Text | Number | Slider)) => 3.0,
            (Self::Drag, Some(Handle)) => 10.0,
            (Self::Drag, Some(Slider | Number | Frame)) => 4.0,
            (Self::Drag, Some(Button)) => 0.3,
            (Self::Type | Self::Focus, Some(Text | Number)) => 8.0,
            (Self::Type, None) => 1.0,
            (Self::Type | Self::Focus, _) => 0.0,
            (Self::Wheel | Self::Zoom, None) => 4.0,
            (Self::Wheel | Self::Zoom, Some(Handle | Frame | Label)) => 2.0,
            (Self::Wheel | Self::Zoom, _) => 0.4,
            _ => 1.0,
        }
    }
}

impl<'a> Choice<'a> {
    /// What is painted in a control, or without one, outside all.
    fn figures_in(&self, seen: Option<&SeenControl>) -> impl Iterator<Item = &'a Figure> {
        let screen = self.screen;
        (self.look.figures.iter())
            .filter(move |it| it.control.and_then(|it| screen.get(it)) == seen)
    }

    /// A point of a control, or of the window: often one on something that is painted there.
    pub(super) fn point_in(&mut self, seen: Option<&SeenControl>) -> Percent {
        let figures = Vec::from_iter(self.figures_in(seen));
        let is_guided = self.experience.is_some();
        let figure = self
            .rng
            .choice(figures)
            .filter(|_| is_guided && self.chance(60));
        let Some(&Figure {
            corners: [from, to],
            ..
        }) = figure
        else {
            return self.point();
        };
        // A round figure does not fill its corners.
        let mut between = |from: u8, to: u8| (self.rng.u8(from..=to) + self.rng.u8(from..=to)) / 2;
        (between(from.0, to.0), between(from.1, to.1))
    }

    /// Near an edge or in the middle, where widgets tell places apart, or else anywhere.
    fn point(&mut self) -> Percent {
        let is_marked = self.rng.bool();
        let mut share = || {
            if is_marked {
                self.pick([1, 20, 50, 50, 80, 99])
            } else {
                self.rng.u8(..=100)
            }
        };
        (share(), share())
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = &'a SeenControl> + use<'a> {
        self.screen.iter().filter(|seen| seen.target.is_some())
    }

    /// The same for the rows of a list, and for anything else that differs only in a number.
    fn kind_of(&self, control: Option<&Control>) -> u64 {
        match control {
            Some(Control::Event { id, .. }) => hash_of(id),
            Some(Control::Node { role, label, nth }) if label.is_empty() => hash_of((role, nth)),
            Some(Control::Node { label: text, .. } | Control::Text { text, .. }) => {
                hash_of(without_numbers(text))
            }
            None => 0,
        }
    }

    /// A control for the family, or none for a point of the window.
    pub(super) fn target(&mut self, family: Family) -> Option<(Option<&'a SeenControl>, Arm)> {
        let targets = self.targets().map(Some).chain([None]);
        let targets = targets.filter(|it| family.suits(it.map(|seen| seen.shape)) > 0.0);
        let targets = Vec::from_iter(targets.map(|it| {
            (
                it,
                Arm::new(family, self.kind_of(it.map(|seen| &seen.control))),
            )
        }));
        // Unnamed widgets may well do different things, but count as one list.
        let list =
            |seen: Option<&SeenControl>, arm: Arm| match seen.map(|it| (&it.control, it.shape)) {
                Some((Control::Node { label, .. }, shape)) if label.is_empty() => hash_of(shape),
                _ => arm.target,
            };
        let mut counts = FxHashMap::<u64, f32>::default();
        targets
            .iter()
            .for_each(|&(seen, arm)| *counts.entry(list(seen, arm)).or_default() += 1.0);
        let weight = |seen: Option<&SeenControl>, arm: Arm| {
            let Some(experience) = self.experience else {
                return 1.0;
            };
            let target = seen.and_then(|it| it.target).unwrap_or_default();
            let is_new =
                seen.is_some_and(|new| self.before.iter().all(|old| old.control != new.control));
            let factors = [
                (is_new, JUST_SHOWN),
                (target.is_large, 2.0),
                (self.figures_in(seen).next().is_some(), 3.0),
                (target.is_out_of_view, 0.1),
                (
                    seen.and_then(|it| it.event)
                        .is_some_and(|it| self.app.quits(it)),
                    0.05,
                ),
            ];
            let factor: f32 = factors.iter().filter(|it| it.0).map(|it| it.1).product();
            // A long list must not crowd out the buttons beside it.
            family.suits(seen.map(|it| it.shape))
                * experience.of_target(arm, self.look.words)
                * factor
                / counts[&list(seen, arm)].powf(0.7)
        };
        let weighted = Vec::from_iter(
            targets
                .iter()
                .map(|&(seen, arm)| ((seen, arm), weight(seen, arm))),
        );
        draw(self.rng, weighted)
    }
}
