//! What the macros say about each annotated place. They write it as JSON; fields at their default
//! may be left out.

use serde::{Deserialize, Serialize};

use crate::Location;

/// Names a site in registries and traces: a hash of its package and its declaration.
pub type SiteKey = u64;

/// An annotated place in the source, as a binary's registry lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    /// The site's name in traces.
    pub key: SiteKey,
    /// The cargo package that holds it.
    pub package: String,
    /// The crate that holds it, with underscores.
    #[serde(rename = "crate")]
    pub krate: String,
    /// What the annotation says.
    pub declaration: Declaration,
}

impl Site {
    /// Where it is in the source.
    pub fn location(&self) -> Location {
        let Declaration {
            file,
            line,
            column,
            lines,
            triggers,
            ..
        } = &self.declaration;
        Location {
            file: file.clone(),
            line: *line,
            column: Some(*column),
            lines: Some(*lines),
            triggers: triggers.as_slice().into(),
        }
    }
}

/// What one annotation says, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// The source file, as the compiler was given it.
    pub file: String,
    /// The line of the token that makes this a site, from 1.
    pub line: u32,
    /// That token's column, from 1.
    pub column: u32,
    /// The first and last line of the site with the code that it triggers.
    pub lines: (u32, u32),
    /// The same of each piece of code that it triggers from afar, as through a variable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<(u32, u32)>,
    /// The function around it.
    #[serde(default)]
    pub function: Option<String>,
    /// The scope that it stands in.
    #[serde(default)]
    pub place: Place,
    /// What it declares.
    pub role: Role,
}

/// Where in the interface a site stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The component; `Main` if neither this nor `part` is given.
    pub component: Option<String>,
    /// The reusable widget that the site belongs to.
    pub part: Option<String>,
    /// The menus and windows around it, outermost first, spelled as in ids.
    pub within: Vec<String>,
    /// The menu or header whose closure holds the site. It overrides `within`, since the parent
    /// may be renamed to tell it from another.
    pub parent: Option<SiteKey>,
}

/// What a site is to the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// An event.
    Event(Box<EventDeclaration>),
    /// Escape, the backdrop or the title bar's button: closes the window that the site is directly
    /// within, or else its dialog.
    Dismiss,
    /// The component of the site's place exists.
    Component {
        /// It is a dialog that opens by itself.
        #[serde(default)]
        unprompted: bool,
    },
    /// A window, tab or page, directly in the site's place.
    Window {
        /// Its name, spelled as in ids.
        name: String,
        /// It is shown whenever its parent is.
        #[serde(default)]
        open_at_start: bool,
    },
    /// A copy of a reusable widget's events.
    Uses {
        /// The reusable widget.
        part: String,
        /// The copy's name, spelled as in ids.
        name: String,
    },
    /// No event: it only hands on to one.
    Forwards,
    /// No event, for a stated reason.
    Skip {
        /// The name that the event would have had.
        name: String,
        /// The author's reason.
        reason: String,
    },
    /// A `Modal`, `Window` or viewport that holds sites and has no declared scope.
    Unscoped {
        /// `Modal`, `Window` or `viewport`.
        container: String,
        /// Its title or id, if that is a literal.
        #[serde(default)]
        title: Option<String>,
    },
}

/// The options of an event. The macros have already folded `kind` into the other fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventDeclaration {
    /// The last part of the id.
    pub name: String,
    /// The author wrote `name`, so other sites that give the same one are the same event.
    pub named: bool,
    /// Suffixes that may tell it from an equal id, best first: gesture, field, function.
    pub distinctions: Vec<String>,
    /// It was found in a guard clause, a `matches!`, the wheel or the like. It never changes the id
    /// of an event that was not.
    pub indirect: bool,
    /// The widget's label, if that is a literal.
    pub label: Option<String>,
    /// The kind of code that was annotated.
    pub form: Form,
    /// How a user performs it, if the code or the author says.
    pub on: Option<Gesture>,
    /// It shows a menu.
    pub opens_menu: bool,
    /// The window that it shows, as a dotted path spelled as in ids.
    pub shows: Option<String>,
    /// It is a collapsing header: it shows a window named like itself, or in a menu, a submenu.
    pub header: bool,
    /// The header is open at first.
    pub open_at_start: bool,
    /// The dialog that it opens.
    pub opens: Option<String>,
    /// It closes its dialog.
    pub closes_dialog: bool,
    /// It quits the application.
    pub quits: bool,
    /// The author wrote only `kind = "termination"`, which is right in dialogs and in the root.
    pub terminates: bool,
    /// It opens or closes only sometimes.
    pub maybe: bool,
    /// It closes the innermost window around it.
    pub closes_window: bool,
    /// The [`Role::Dismiss`] sites of its dialog or window count as this event.
    pub dismiss: bool,
    /// The keys that perform it, such as `Ctrl+S`.
    pub shortcut: Option<String>,
    /// One event per label.
    pub each: Vec<Choice>,
    /// It stays live behind dialogs.
    pub global: bool,
    /// Its id before a rename.
    pub was: Option<String>,
}

impl EventDeclaration {
    /// Whether `dismiss` stands alone, and so marks a path to an event rather than an event.
    pub(super) fn is_only_a_way_to_dismiss(&self) -> bool {
        let closes = self.closes_dialog || self.closes_window || self.terminates || self.quits;
        self.dismiss && !closes && !self.named && self.opens.is_none()
    }
}

/// One of the events of a site that has `each`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The label, as written.
    pub label: String,
    /// The last part of the id, which takes the place of the site's name.
    pub name: String,
}

/// The kind of code that an event's annotation stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// A function.
    #[default]
    Handler,
    /// A variant of a command enum.
    Command,
    /// Whatever `event!` was given.
    Expression,
    /// A widget, or a read of its response.
    Widget,
    /// A key, a shortcut or other input that no widget takes.
    Key,
    /// A condition, statement or match arm marked with `#[event]`.
    Statement,
}

/// What a user does to perform an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gesture {
    /// A click with the primary button.
    Click,
    /// Two quick clicks.
    DoubleClick,
    /// Three quick clicks.
    TripleClick,
    /// A click with the secondary button.
    SecondaryClick,
    /// A click with the middle button.
    MiddleClick,
    /// Changing the widget's value: a click, a drag or a run of typing.
    Change,
    /// A whole drag or press.
    Drag,
    /// Giving the widget the keyboard focus.
    Focus,
    /// Taking the keyboard focus away, as Enter does.
    LostFocus,
    /// Pressing a key.
    Key,
    /// Holding a key.
    KeyDown,
    /// A run of typing that the code reads from the input.
    Text,
    /// The command to copy.
    Copy,
    /// The command to cut.
    Cut,
    /// Pasting text.
    Paste,
    /// A run of scrolling, with the wheel or a touchpad.
    Wheel,
    /// A run of zooming, by a pinch or with Ctrl and the wheel.
    Zoom,
    /// Dropping files on the window.
    DropFiles,
    /// Dropping a dragged widget on a target.
    Drop,
}
