//! The last frame as the adapter copies it, and what follows from that alone.
//!
//! The widgets are read as the recorder reads them, but later, once egui has settled the order of the
//! layers. The recorder also never sees a context that no annotated code is given.

use eventcov::driver::Placed;
use eventcov_protocol::picture::Bounds;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::{Layer, Order, Rect, Text};

/// How egui begins the text that it paints at an id clash.
const CLASH_MARK: &str = "🔥 ";
/// A longer text is content, which names nothing.
const LONGEST_NAME: usize = 80;
/// A fill of this opacity hides what lies under it. A modal's backdrop has 100.
const HIDING_ALPHA: u8 = 90;

#[derive(Debug)]
pub struct Pass {
    pub is_whole: bool,
    pub focused: Option<u64>,
    pub modal: Option<Layer>,
    /// From back to front.
    pub areas: Vec<Area>,
    /// Those that no dialog blocks, in any order.
    pub layers: Vec<DrawnLayer>,
    /// The seconds since the last click.
    pub since_click: f32,
    pub seconds_per_frame: f32,
    /// The most seconds between the clicks of a double click.
    pub double_click_delay: f64,
    pub(crate) screen: Rect,
    /// In the order of the tree.
    pub(crate) nodes: Vec<Node>,
    /// Where anything but text is painted.
    pub(crate) shapes: Vec<Rect>,
    painted: Vec<Painted>,
    clashes: Vec<String>,
}

#[derive(Debug)]
pub struct Area {
    pub layer: Layer,
    /// The layer of a `Scene` has none.
    pub rect: Option<Bounds>,
    pub is_interactable: bool,
    pub is_above_modal: bool,
}

#[derive(Debug)]
pub struct DrawnLayer {
    pub layer: Layer,
    /// In the screen's points.
    pub widgets: Vec<Placed>,
    /// The ids of those that are laid out and not shown.
    pub hidden: Vec<u64>,
}

/// What AccessKit knows of a widget.
#[derive(Debug)]
pub struct Node {
    pub id: u64,
    pub role: &'static str,
    pub label: Option<String>,
    pub value: Option<String>,
    /// It is ticked or selected, if it can be.
    pub is_on: Option<bool>,
}

#[derive(Debug)]
struct Painted {
    text: String,
    /// The part that is not clipped.
    rect: Rect,
    is_hidden: bool,
}

/// One thing that the screen says.
pub(crate) struct Said {
    pub(crate) text: String,
    /// It only informs: it is no control's name, state or content.
    pub(crate) is_prose: bool,
    /// It holds what was typed.
    pub(crate) is_content: bool,
}

impl Pass {
    pub fn new(screen: Bounds, is_whole: bool) -> Self {
        Self {
            is_whole,
            focused: None,
            modal: None,
            areas: Vec::new(),
            layers: Vec::new(),
            since_click: 0.0,
            seconds_per_frame: 0.0,
            double_click_delay: 0.0,
            screen: screen.into(),
            nodes: Vec::new(),
            shapes: Vec::new(),
            painted: Vec::new(),
            clashes: Vec::new(),
        }
    }

    pub fn add_node(&mut self, node: Node) {
        self.nodes.push(node);
    }

    /// `rect` is measured from `origin`.
    pub fn paint_text(&mut self, text: &str, [x, y]: [f32; 2], rect: Bounds, clip: Bounds) {
        if let Some(warning) = text
            .strip_prefix(CLASH_MARK)
            .filter(|it| it.contains(" use of "))
        {
            self.clashes.push(warning.to_owned());
        } else if self.is_whole && text.len() <= LONGEST_NAME && !text.trim().is_empty() {
            let rect = Rect::from([rect[0] + x, rect[1] + y, rect[2] + x, rect[3] + y]);
            let rect = rect.intersect(clip.into()).intersect(self.screen);
            let (text, is_hidden) = (text.to_owned(), rect.is_empty());
            self.painted.push(Painted {
                text,
                rect,
                is_hidden,
            });
        }
    }

    pub fn paint_shape(&mut self, rect: Bounds, clip: Bounds) {
        let rect = Rect::from(rect).intersect(clip.into());
        self.shapes.extend(Some(rect).filter(|it| !it.is_empty()));
    }

    pub fn paint_fill(&mut self, rect: Bounds, clip: Bounds, alpha: u8) {
        self.paint_shape(rect, clip);
        if alpha >= HIDING_ALPHA {
            let fill = Rect::from(rect).intersect(clip.into());
            for painted in &mut self.painted {
                painted.is_hidden |= fill.contains(painted.rect.centre());
            }
        }
    }

    pub(crate) fn tooltips(&self) -> impl Iterator<Item = Rect> {
        let areas = self.areas.iter();
        let tooltips = areas.filter(|it| it.layer.order == Order::Tooltip);
        tooltips.filter_map(|it| it.rect.map(Rect::from))
    }

    /// The short texts that the pointer can be put on.
    pub(crate) fn texts(&self) -> Vec<Text> {
        let tooltips = Vec::from_iter(self.tooltips());
        let mut counts = FxHashMap::<&str, usize>::default();
        let mut texts = Vec::new();
        for Painted { text, rect, .. } in self.painted.iter().filter(|it| !it.is_hidden) {
            if !tooltips.iter().any(|it| it.contains(rect.centre())) {
                let nth = *counts.entry(text).and_modify(|it| *it += 1).or_default();
                texts.push(Text {
                    text: text.clone(),
                    nth,
                    rect: *rect,
                });
            }
        }
        texts
    }

    #[track_caller]
    pub fn text_rect(&self, text: &str, nth: usize) -> Bounds {
        let mut texts = self.texts().into_iter();
        let Some(Text {
            rect: Rect(min, max),
            ..
        }) = texts.find(|it| it.text == text && it.nth == nth)
        else {
            panic!(
                "the screen does not show the text {text:?} {} times",
                nth + 1
            );
        };
        [min.0, min.1, max.0, max.1]
    }

    /// What AccessKit has, also where it is scrolled away, and then what is only painted. Tooltips,
    /// the focus and what is enabled are left out.
    pub(crate) fn said(&self) -> Vec<Said> {
        let tooltips = self
            .layers
            .iter()
            .filter(|it| it.layer.order == Order::Tooltip);
        let tooltips =
            FxHashSet::from_iter(tooltips.flat_map(|it| &it.widgets).map(|it| it.widget.id));
        let (mut said, mut known) = (Vec::new(), FxHashSet::default());
        for node in &self.nodes {
            let [label, value] =
                [&node.label, &node.value].map(|it| it.as_deref().filter(|it| !it.is_empty()));
            known.extend(label.into_iter().chain(value));
            let mut text = match (label, value) {
                _ if tooltips.contains(&node.id) => continue,
                (Some(label), Some(value)) if label != value => format!("{label}: {value}"),
                (Some(text), _) | (_, Some(text)) => text.to_owned(),
                (None, None) if node.is_on.is_some() => node.role.to_owned(),
                (None, None) => continue,
            };
            text.extend(
                node.is_on
                    .map(|is_on| if is_on { " [on]" } else { " [off]" }),
            );
            let is_content = value.is_some() && node.role.ends_with("Input");
            said.push(Said {
                text,
                is_prose: node.role == "Label",
                is_content,
            });
        }
        let loose = self.painted.iter().filter(|it| !known.contains(&*it.text));
        said.extend(loose.map(|it| Said {
            text: it.text.clone(),
            is_prose: true,
            is_content: false,
        }));
        said
    }

    pub fn says(&self) -> Vec<String> {
        self.said().into_iter().map(|it| it.text).collect()
    }

    /// What each clash is between, such as `Button "Friends"`. Its id would differ from case to case.
    pub fn id_clashes(&self) -> Vec<String> {
        let describe = |warning: &String| {
            let (what, id) = warning.split_once(" use of ")?.1.rsplit_once(" ID ")?;
            let id = u16::from_str_radix(id, 16).ok()?;
            let node = self.nodes.iter().find(|node| node.id as u16 == id);
            Some(
                match node.filter(|node| what == "widget" && node.role != "Unknown") {
                    Some(Node {
                        role,
                        label: Some(label),
                        ..
                    }) => format!("{role} {label:?}"),
                    Some(node) => node.role.to_owned(),
                    None => what.to_owned(),
                },
            )
        };
        let mut clashes = Vec::from_iter(self.clashes.iter().filter_map(describe));
        clashes.dedup();
        clashes
    }
}
