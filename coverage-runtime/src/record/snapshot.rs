//! What egui says of a pass, in plain data.

use std::any::Any;

pub use eventcov_protocol::Modifiers;

pub use crate::driver::Placed;
use crate::driver::Widget;

/// What the recorder may ask of a context during a pass.
pub(super) trait View {
    /// The context itself.
    fn context(&self) -> &dyn Any;
    /// Reads the input.
    fn start(&self) -> PassStart;
    /// Reads what the pass has come to so far.
    fn end(&self) -> PassEnd;
    /// Tells the last control of each layer so far, unless no id has been used since the count
    /// in `ids_used`, which it updates.
    fn last_controls(&self, ids_used: &mut usize, each: &mut dyn FnMut(LastControl));
    /// The title bars of the windows.
    fn title_bars(&self) -> Vec<Widget>;
    /// What AccessKit knows of a control, if it is on.
    fn node(&self, control: &Placed) -> Option<Node>;
}

/// Tells a pass from the others of its context.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassId {
    /// The value of its viewport's `Id`.
    pub viewport: u64,
    /// The number of passes that the viewport has completed.
    pub number: u64,
    /// The bits of egui's clock. Between two passes, the number is already that of the next.
    pub time: u64,
}

/// The input of a pass.
#[derive(Debug, Default, PartialEq)]
pub struct PassStart {
    /// egui discarded the pass before, and draws the same frame again.
    pub is_repeat: bool,
    /// What came from the integration, in order.
    pub events: Vec<RawEvent>,
    /// The widget with the keyboard focus.
    pub focused: Option<u64>,
    /// The widget that a press would go to.
    pub under_pointer: Option<u64>,
    /// The widget that was clicked, or touched for long.
    pub clicked: Option<u64>,
    /// The widget that is being dragged.
    pub dragged: Option<u64>,
}

/// One of egui's `Event`s, or other input.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are named as in egui")]
pub enum RawEvent {
    Key {
        /// The variant of `Key`.
        key: String,
        pressed: bool,
        modifiers: Modifiers,
    },
    PointerButton {
        pressed: bool,
    },
    PointerMoved,
    Text(String),
    Copy,
    Cut,
    Paste(String),
    Wheel(Modifiers),
    Zoom,
    DroppedFiles,
    CloseRequested,
    /// The `Debug` of an event that only some versions or features of egui have.
    Other(String),
}

/// The state of egui at the end of a pass.
#[derive(Debug, Default)]
pub struct PassEnd {
    /// The top modal layer, as the pass found it.
    pub modal: Option<u64>,
    /// The widget with the keyboard focus.
    pub focused: Option<u64>,
    /// A pointer button is down.
    pub pointer_down: bool,
    /// A pointer button was released, or a widget was clicked with the keyboard.
    pub clicked: bool,
    /// A widget reported a new value.
    pub changed: bool,
    /// The labels of the widgets that were clicked or changed.
    pub labels: Vec<String>,
    /// The input that the application added during the pass.
    pub added_events: Vec<RawEvent>,
    /// The widgets that sense clicks or drags, layer by layer and in the order of drawing.
    pub controls: Vec<Placed>,
    /// egui lets its scroll areas take the focus, as it did up to 0.33.
    pub has_focusable_backgrounds: bool,
}

impl PassEnd {
    /// The label of the widget that was used, unless several were.
    pub(super) fn only_label(&self) -> Option<String> {
        let (first, others) = self.labels.split_first()?;
        others
            .iter()
            .all(|other| other == first)
            .then(|| first.clone())
    }
}

/// How far a layer has been drawn. egui moves the handles of a window behind its contents, so
/// a count would not do, and those are passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LastControl {
    /// The value of the layer's `Id`.
    pub layer: u64,
    /// The value of the control's `Id`.
    pub id: u64,
}

/// What AccessKit knows of a control.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The variant of `Role`.
    pub role: String,
    /// Its label.
    pub label: Option<String>,
}

impl Node {
    pub(super) fn has_role(&self) -> bool {
        !matches!(&*self.role, "" | "Unknown" | "GenericContainer")
    }

    /// Whether it is the button in a title bar, which is the one piece that the application sees.
    pub(super) fn closes_window(&self) -> bool {
        self.label.as_deref() == Some("Close window")
    }
}
