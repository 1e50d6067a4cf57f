//! Tells the application's controls from egui's own: scroll bars, title bars, resize handles and
//! selectable labels.

use std::cell::OnceCell;

use super::snapshot::{Node, PassEnd, Placed, View};
use crate::driver::Widget;

/// No scroll bar or resize handle of egui's default styles is thicker, in points.
const HANDLE_THICKNESS: f32 = 14.0;
/// The side of the corner by which a `Resize` is dragged.
const CORNER_SIZE: f32 = 12.0;
/// The same of a window's corners.
const WINDOW_CORNER_SIZE: f32 = 20.0;

pub(super) struct BuiltInControls<'a> {
    view: &'a dyn View,
    end: &'a PassEnd,
    title_bars: OnceCell<Vec<Widget>>,
}

impl<'a> BuiltInControls<'a> {
    pub(super) fn new(view: &'a dyn View, end: &'a PassEnd) -> Self {
        Self {
            view,
            end,
            title_bars: OnceCell::new(),
        }
    }

    /// The part of the answer that asks egui nothing. egui keeps most of its own from the focus.
    pub(super) fn plainly_includes(&self, control: &Placed) -> bool {
        !control.widget.enabled || control.moves_layer || !control.focusable && control.drags
    }

    /// What AccessKit knows of the control, which may be nothing.
    pub(super) fn node(&self, control: &Placed) -> Node {
        self.view.node(control).unwrap_or_default()
    }

    /// What to call the control, unless it is built in. `next` is the one drawn after it.
    pub(super) fn kind_unless_included(
        &self,
        control: &Placed,
        node: &Node,
        next: Option<&Placed>,
    ) -> Option<String> {
        if self.is_in_title_bar(&control.widget) {
            return None;
        }
        match &*node.role {
            "ScrollBar" | "Splitter" | "Window" => None,
            _ if !node.has_role() && !control.drags => Some("clickable area".to_owned()),
            _ if !node.has_role() => {
                let is_egui = is_handle(control)
                    || self.is_window_corner(control)
                    || self.is_background(control, next);
                (!is_egui).then(|| "draggable area".to_owned())
            }
            "Label" => Some("clickable label".to_owned()),
            role => Some(words(role)),
        }
    }

    fn is_in_title_bar(&self, widget: &Widget) -> bool {
        let middle = f32::midpoint(widget.rect[1], widget.rect[3]);
        let mut bars = self
            .title_bars
            .get_or_init(|| self.view.title_bars())
            .iter();
        bars.any(|bar| bar.layer == widget.layer && (bar.rect[1]..=bar.rect[3]).contains(&middle))
    }

    /// Up to egui 0.33 these can take the focus. Each lies on a corner of its window.
    fn is_window_corner(&self, control: &Placed) -> bool {
        let [left, top, right, bottom] = control.widget.rect;
        let is_on_corner = |surface: &Placed| {
            let [x1, y1, x2, y2] = surface.widget.rect;
            [x1, x2].iter().any(|x| (left..=right).contains(x))
                && [y1, y2].iter().any(|y| (top..=bottom).contains(y))
        };
        let mut surfaces = (self.end.controls.iter())
            .filter(|it| it.moves_layer && it.widget.layer == control.widget.layer);
        let is_square = [right - left, bottom - top].map(f32::round) == [WINDOW_CORNER_SIZE; 2];
        is_square && !control.clicks && surfaces.any(is_on_corner)
    }

    /// Whether it is the surface by which a scroll area is dragged.
    fn is_background(&self, control: &Placed, next: Option<&Placed>) -> bool {
        let [left, top, right, bottom] = control.widget.rect;
        let overlaps = |other: &Placed| {
            let rect = other.widget.rect;
            other.widget.layer == control.widget.layer
                && rect[0] < right
                && left < rect[2]
                && rect[1] < bottom
                && top < rect[3]
        };
        self.end.has_focusable_backgrounds && !control.clicks && next.is_some_and(overlaps)
    }
}

/// egui gives no role to the handles of tables, nor in older versions to any.
fn is_handle(control: &Placed) -> bool {
    let [left, top, right, bottom] = control.widget.rect;
    let (width, height) = (right - left, bottom - top);
    let (short, long) = (width.min(height), width.max(height));
    let is_corner = !control.clicks && (short - CORNER_SIZE).abs() < 0.5 && long - short < 0.5;
    is_corner || short <= HANDLE_THICKNESS && long >= 2.0 * short
}

/// `CheckBox` as "check box".
fn words(role: &str) -> String {
    let mut words = String::new();
    for letter in role.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
    }
    words
}
