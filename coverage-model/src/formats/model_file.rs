//! The model as JSON.

use std::collections::BTreeMap;
use std::fmt;

use eventcov_protocol::version::Format;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::Location;
use crate::annotations::Gesture;

/// An application's components, windows and events, as a file holds them: by name, and unchecked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `root` and `events`")]
pub struct ModelFile {
    /// The version of the format; 1 if absent.
    #[serde(default = "first_version")]
    pub version: u32,
    /// The application's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The component that the application starts in.
    pub root: String,
    /// More about components. One that has events need not be listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub components: Vec<ComponentEntry>,
    /// The modeless windows, tabs and pages.
    #[serde(default, skip_serializing_if = "is_default")]
    pub windows: Vec<WindowEntry>,
    /// The events.
    pub events: Vec<EventEntry>,
    /// What may follow what, for a model that knows nothing of dialogs, menus and windows. Its
    /// sequences are plain walks, and its report has only the application row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graph: Option<GraphEntry>,
}

impl ModelFile {
    /// The format, with the version that this release writes.
    pub const FORMAT: Format = Format {
        name: "model",
        version: 1,
    };

    /// A model with no events yet.
    pub fn new(root: impl Into<String>) -> Self {
        Self {
            version: Self::FORMAT.version,
            name: None,
            root: root.into(),
            components: Vec::new(),
            windows: Vec::new(),
            events: Vec::new(),
            graph: None,
        }
    }
}

fn first_version() -> u32 {
    1
}

/// The root, or a modal dialog.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with a `name`")]
pub struct ComponentEntry {
    /// Its name.
    pub name: String,
    /// It opens by itself, on an error or a timer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unprompted: bool,
    /// Where it is declared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<Location>,
}

/// A modeless window, tab or page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `name` and `component`")]
pub struct WindowEntry {
    /// Its name, unique among the windows of its component. An event may have the same as its id.
    pub name: String,
    /// The component that it belongs to.
    pub component: String,
    /// The window that it sits in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// It is shown whenever its parent is, as a default tab is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub open_at_start: bool,
    /// It comes up by itself, as the message of an error does, so no event need show it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unprompted: bool,
    /// Where it is declared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub location: Option<Location>,
}

/// Something that a user can do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `id`, `component` and `kind`")]
pub struct EventEntry {
    /// Its name: any text, unique among the events.
    pub id: String,
    /// The component that it belongs to.
    pub component: String,
    /// What it does to the interface.
    pub kind: Kind,
    /// The id of the menu-open event, or the name of the window, that it sits in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// The dialog that a restricted-focus event opens, or the window that an unrestricted-focus
    /// event shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opens: Option<String>,
    /// The dialog opens or closes only sometimes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub maybe: bool,
    /// The innermost window around the event goes away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closes_window: bool,
    /// The dialog that it opens replaces its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closes_dialog: bool,
    /// It stays live behind dialogs, where it is allowed but never required.
    #[serde(default, skip_serializing_if = "is_default")]
    pub global: bool,
    /// Escape, the backdrop and the title bar's button also count as this event.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dismiss: bool,
    /// Its widget's label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// How a user performs it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>", extend("enum" = Vec::from_iter(Gesture::ALL.iter().map(Some).chain([None]))))]
    pub on: Option<Gesture>,
    /// The keys that perform it, such as `Ctrl+S`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shortcut: Option<String>,
    /// Its id before a rename.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<String>,
    /// Its places in the source, the main one first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locations: Vec<Location>,
}

impl EventEntry {
    /// An event directly in its component, with no flags.
    pub fn new(id: impl Into<String>, component: impl Into<String>, kind: Kind) -> Self {
        Self {
            id: id.into(),
            component: component.into(),
            kind,
            ..Self::default()
        }
    }
}

/// What an event does to the interface.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// It acts on the application.
    #[default]
    SystemInteraction,
    /// It shows a menu, whose choices are the events within it.
    MenuOpen,
    /// It shows a modeless window, tab or page of the same component.
    UnrestrictedFocus,
    /// It opens a modal dialog.
    RestrictedFocus,
    /// It closes its dialog, or quits.
    Termination,
}

/// Writes the kind as files spell it.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SystemInteraction => "system-interaction",
            Self::MenuOpen => "menu-open",
            Self::UnrestrictedFocus => "unrestricted-focus",
            Self::RestrictedFocus => "restricted-focus",
            Self::Termination => "termination",
        })
    }
}

/// An event-flow graph, given edge by edge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object with `start` and `follows`")]
pub struct GraphEntry {
    /// The events that a test may begin with.
    pub start: Vec<String>,
    /// For each event, those that may follow it.
    pub follows: BTreeMap<String, Vec<String>>,
}
