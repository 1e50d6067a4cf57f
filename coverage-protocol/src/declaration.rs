//! What the macros say about each annotated place.
//!
//! A site's key is a hash of this JSON, so the order and the spelling of its members are fixed, and
//! a new member must be left out at its default.

use crate::json::{Json, Object, object, write_variant};
use crate::version::Format;
use crate::{Gesture, SiteKey};

/// The format in which a program lists its sites.
pub const REGISTRY: Format = Format {
    name: "registry",
    version: 1,
};

/// What one annotation says, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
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
    #[cfg_attr(
        feature = "read",
        serde(default, skip_serializing_if = "Vec::is_empty")
    )]
    pub triggers: Vec<(u32, u32)>,
    /// The function around it.
    pub function: Option<String>,
    /// The scope that it stands in.
    #[cfg_attr(feature = "read", serde(default))]
    pub place: Place,
    /// What it declares.
    pub role: Role,
}

/// Where in the interface a site stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
pub struct Place<Parent = SiteKey> {
    /// The component; `Main` if neither this nor `part` is given.
    pub component: Option<String>,
    /// The reusable widget that the site belongs to.
    pub part: Option<String>,
    /// The menus and windows around it, outermost first, spelled as in ids.
    #[cfg_attr(feature = "read", serde(default))]
    pub within: Vec<String>,
    /// The menu or header whose closure holds the site. It overrides `within`, since the parent
    /// may be renamed to tell it from another.
    pub parent: Option<Parent>,
}

/// What a site is to the model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "read", serde(rename_all = "kebab-case"))]
pub enum Role {
    /// An event.
    Event(Box<EventDeclaration>),
    /// Escape, the backdrop or the title bar's button: closes the window that the site is directly
    /// within, or else its dialog.
    Dismiss,
    /// The component of the site's place exists.
    Component {
        /// It is a dialog that opens by itself.
        #[cfg_attr(feature = "read", serde(default))]
        unprompted: bool,
    },
    /// A window, tab or page, directly in the site's place.
    Window {
        /// Its name, spelled as in ids.
        name: String,
        /// It is shown whenever its parent is.
        #[cfg_attr(feature = "read", serde(default))]
        open_at_start: bool,
        /// It comes up by itself.
        #[cfg_attr(feature = "read", serde(default))]
        unprompted: bool,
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
        title: Option<String>,
    },
}

/// The options of an event. The macros have already folded `kind` into the other fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "read", serde(default))]
pub struct EventDeclaration {
    /// The last part of the id.
    pub name: String,
    /// The author wrote `name`, so other sites that give the same one are the same event.
    pub named: bool,
    /// Suffixes that may tell it from an equal id, best first: gesture, field, function.
    pub distinctions: Vec<String>,
    /// It is neither a widget on a `ui` nor a plain read of a click or a key, but for example a
    /// guard clause, a `matches!` or the wheel. It gives way to an annotation on the code that it
    /// triggers, and never changes the id of an event that is not indirect.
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
    pub fn is_only_a_way_to_dismiss(&self) -> bool {
        self.dismiss && !self.closes() && !self.named && self.opens.is_none()
    }

    /// Whether it closes a dialog, a window or the application.
    pub fn closes(&self) -> bool {
        self.closes_dialog || self.closes_window || self.terminates || self.quits
    }
}

/// One of the events of a site that has `each`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
pub struct Choice {
    /// The label, as written.
    pub label: String,
    /// The last part of the id, which takes the place of the site's name.
    pub name: String,
}

/// The kind of code that an event's annotation stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "read", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "read", serde(rename_all = "kebab-case"))]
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

impl Declaration {
    /// The key of the site, in a package of this name.
    pub fn key(&self, package: &str) -> SiteKey {
        crate::hash::fnv1a(package.bytes().chain(self.to_json().bytes()))
    }
}

object!(Declaration { file, line, column, lines, triggers: ?, function: ?, place, role });
object!(Place { component: ?, part: ?, within: ?, parent: ? });
object!(Choice { label, name });
object!(EventDeclaration {
    name, named: ?, distinctions: ?, label: ?, form, on: ?, opens_menu: ?, shows: ?, indirect: ?,
    header: ?, open_at_start: ?, opens: ?, closes_dialog: ?, quits: ?, terminates: ?, maybe: ?,
    closes_window: ?, dismiss: ?, shortcut: ?, each: ?, global: ?, was: ?
});

impl Json for Role {
    fn write(&self, text: &mut String) {
        let (tag, members) = match self {
            Self::Dismiss | Self::Forwards => return write_variant(self, text),
            Self::Event(event) => return Object::with("event", &**event).write(text),
            Self::Component { unprompted } => (
                "component",
                Object::default().optional("unprompted", unprompted),
            ),
            Self::Window {
                name,
                open_at_start,
                unprompted,
            } => (
                "window",
                Object::with("name", name)
                    .optional("open_at_start", open_at_start)
                    .optional("unprompted", unprompted),
            ),
            Self::Uses { part, name } => ("uses", Object::with("part", part).member("name", name)),
            Self::Skip { name, reason } => {
                ("skip", Object::with("name", name).member("reason", reason))
            }
            Self::Unscoped { container, title } => (
                "unscoped",
                Object::with("container", container).optional("title", title),
            ),
        };
        Object::with(tag, &members).write(text);
    }
}

impl Json for Form {
    fn write(&self, text: &mut String) {
        write_variant(self, text);
    }
}

impl Json for Gesture {
    fn write(&self, text: &mut String) {
        self.name().write(text);
    }
}
