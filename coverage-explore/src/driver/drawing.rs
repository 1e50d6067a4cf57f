//! What the application paints by itself, as on a canvas, where neither widgets nor texts tell of it.

use serde::{Deserialize, Serialize};

use crate::input::{Percent, Performer, Rect, Shape};

/// A control that is thinner than this is no canvas.
const THIN: f32 = 32.0;
/// How many figures a walk is told of.
const MOST_FIGURES: usize = 24;

/// A painted shape, for the pointer to aim at.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Figure {
    /// The index of the control that it lies in, unless that is the window.
    pub(crate) control: Option<usize>,
    /// Its corners there.
    pub(crate) corners: [Percent; 2],
}

/// The bounds of the shapes. Those of plain controls and tooltips are left out, since they follow
/// the pointer.
pub(super) fn bounds(performer: &Performer) -> Vec<Rect> {
    let (pass, screen) = (&performer.snapshot().pass, performer.screen());
    let plain = (screen.controls.iter().zip(&screen.places)).filter_map(|(seen, &(_, rect))| {
        let (width, height) = rect.size();
        (seen.shape == Shape::Text || width.min(height) < THIN).then_some(rect)
    });
    let taken = Vec::from_iter(plain.chain(pass.tooltips()));
    let is_free = |shape: &Rect| !taken.iter().any(|it| it.contains(shape.centre()));
    pass.shapes.iter().copied().filter(is_free).collect()
}

/// A sample of the shapes, without backgrounds.
pub(super) fn figures(performer: &Performer, bounds: &[Rect]) -> Vec<Figure> {
    let (window, screen) = (performer.snapshot().pass.screen, performer.screen());
    let figure = |rect: &Rect| {
        let holds_it = |&index: &usize| {
            let (seen, (_, place)) = (&screen.controls[index], screen.places[index]);
            seen.is_own() && seen.target.is_some() && place.contains(rect.centre())
        };
        let control = (0..screen.controls.len()).rfind(holds_it);
        let around = control.map_or(window, |index| screen.places[index].1);
        let corners = [rect.0, rect.1].map(|it| around.percent_of(it));
        (!rect.expand(THIN / 2.0).encloses(around)).then_some(Figure { control, corners })
    };
    let sample = bounds.iter().step_by(bounds.len() / MOST_FIGURES + 1);
    sample.filter_map(figure).collect()
}
