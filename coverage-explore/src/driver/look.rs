//! What a screen is like, for telling whether it is new and whether a step changed it.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};
use serde::{Deserialize, Serialize};

use super::drawing::{self, Figure};
use crate::input::{Control, Order, Performer, Point, Rect, Shape};

/// Places are told apart by a grid of so many cells to a side.
const CELLS: f32 = 4.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Look {
    /// A hash of the prose, leaving out numbers: a rough name for the application's state.
    pub(crate) words: u64,
    /// A hash of all that it says, and in a walk, of how many shapes it draws.
    pub(crate) content: u64,
    /// A hash of all that a user could see change.
    pub(crate) exact: u64,
    /// In a walk, a rough hash of each text and each control. A screen is new if one of them is.
    pub(crate) features: Vec<u32>,
    /// The same for where things lie, how large they are, and how many.
    pub(crate) places: Vec<u32>,
    /// In a walk, some of the shapes that it draws.
    pub(crate) figures: Vec<Figure>,
    /// The indices of the controls whose widget has the focus.
    pub(crate) focused: Vec<usize>,
    /// Something has the focus, or a menu is open, which a click elsewhere would change.
    pub(crate) is_engaged: bool,
    /// What the screen says, if that was asked for.
    pub(crate) says: Vec<String>,
    /// What only the frames on the way to it said.
    pub(crate) glimpsed: Vec<String>,
}

impl Look {
    pub(super) fn of(performer: &Performer, has_features: bool) -> Self {
        let (snapshot, screen) = (performer.snapshot(), performer.screen());
        let (pass, said) = (&snapshot.pass, snapshot.pass.said());
        let prose = said.iter().filter(|it| it.is_prose);
        let is_in_word = |c: &char| !c.is_numeric() && !matches!(c, '.' | ',' | '-');
        let words = String::from_iter(prose.flat_map(|it| it.text.chars()).filter(is_in_word));
        let corners = |Rect(min, max): Rect| [min.0, min.1, max.0, max.1].map(|it| it as i32);
        let rects = Vec::from_iter(screen.places.iter().map(|&(_, rect)| corners(rect)));
        let has_focus =
            |&index: &usize| pass.focused.is_some() && screen.places[index].0 == pass.focused;
        let mut layers = pass.layers.iter().filter(|it| Some(it.layer) != pass.modal);
        let mut look = Self {
            words: hash_of(words),
            focused: (0..screen.places.len()).filter(has_focus).collect(),
            is_engaged: pass.focused.is_some()
                || layers.any(|it| it.layer.order == Order::Foreground),
            ..Self::default()
        };
        let mut shapes = Vec::new();
        if has_features {
            shapes = drawing::bounds(performer);
            look.figures = drawing::figures(performer, &shapes);
            let counts = [shapes.len(), screen.controls.len()].map(magnitude);
            (look.places).extend(counts.iter().enumerate().map(|it| hash_of(it) as u32));
            // What was typed would be new without end.
            let texts = said
                .iter()
                .filter(|it| !it.is_content)
                .map(|it| hash_of(rough(&it.text)));
            look.features.extend(texts.map(|hash| hash as u32));
            let (width, height) = pass.screen.size();
            for (seen, &(_, rect)) in screen.controls.iter().zip(&screen.places) {
                let (Control::Event { id: name, nth }
                | Control::Node {
                    label: name, nth, ..
                }
                | Control::Text { text: name, nth }) = &seen.control;
                let name = (without_numbers(name), seen.shape);
                look.features
                    .push(hash_of((&name, seen.enabled, nth.checked_ilog2())) as u32);
                if matches!(seen.shape, Shape::Handle | Shape::Frame) && !rect.is_empty() {
                    let (Point(x, y), size) = (rect.centre(), rect.size());
                    let cell = [x / width, y / height].map(|share| (share * CELLS) as u8);
                    let size = [size.0, size.1].map(|side| side.log2() as u8);
                    look.places.push(hash_of((name, cell, size)) as u32);
                }
            }
        }
        look.says = said.into_iter().map(|it| it.text).collect();
        look.content = hash_of((&look.says, shapes.len()));
        look.exact = hash_of((
            look.content,
            &screen.controls,
            rects,
            Vec::from_iter(shapes.into_iter().map(corners)),
            pass.focused,
            &performer.clipboard,
        ));
        look
    }

    /// What it says, and an earlier one did not.
    pub(crate) fn new_since(&self, earlier: &Self) -> Vec<String> {
        let said = FxHashSet::from_iter(&earlier.says);
        let new = self.says.iter().filter(|it| !said.contains(it));
        new.cloned().collect()
    }
}

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn without_numbers(text: &str) -> String {
    text.chars().filter(|c| !c.is_numeric()).collect()
}

/// The same for counts that are within about a fifth of each other.
fn magnitude(count: usize) -> u8 {
    (5.0 * (count as f32).ln_1p()) as u8
}

/// The beginning of a text, and whether its numbers are none, short or long.
fn rough(text: &str) -> (String, Option<u32>) {
    const LENGTH: usize = 48;
    let digits = text.chars().filter(|c| c.is_numeric()).count();
    (
        text.chars()
            .filter(|c| !c.is_numeric())
            .take(LENGTH)
            .collect(),
        digits.checked_ilog(3),
    )
}
