//! What the finder reports: the sites, and the probes that would observe them.

use proc_macro2::{Span, TokenStream};
use syn::{Block, Expr};

use crate::options::EventOptions;

/// A place in the source that declares something to the model.
#[derive(Clone)]
pub struct Site {
    /// The token that makes it a site.
    pub span: Span,
    /// Its first and last token, with the code that it triggers.
    pub extent: (Span, Span),
    /// The first and last token of each piece of code that runs because it fired.
    pub triggers: Vec<(Span, Span)>,
    /// The name of the function around it.
    pub function: Option<String>,
    /// That function's body.
    pub body: Option<Anchor>,
    /// The `cfg` predicates between the body and the site.
    pub cfg: Vec<TokenStream>,
    /// The path to egui, if an annotation around it gives one.
    pub egui: Option<syn::Path>,
    /// Where in the interface it stands.
    pub place: Place,
    /// What it declares.
    pub role: Role,
    /// How its firings make up gestures.
    pub firing: Firing,
    /// The event that it would be without `skip` or `forwards`.
    pub silenced: Option<Box<Event>>,
    /// It is annotated code that is handed something to draw on.
    pub may_draw: bool,
}

/// Where in the interface a site stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The component, unless that is the default or a part.
    pub component: Option<String>,
    /// The reusable widget.
    pub part: Option<String>,
    /// The menus and windows around it, outermost first.
    pub within: Vec<String>,
    /// The index of the menu or header whose closure holds it directly.
    pub parent: Option<usize>,
}

/// What a site is to the model. The variants are those of the registry.
#[derive(Clone)]
#[expect(missing_docs, reason = "`eventcov-model` documents the registry")]
pub enum Role {
    Event(Box<Event>),
    Dismiss,
    Component {
        unprompted: bool,
    },
    Window {
        name: String,
        open_at_start: bool,
    },
    Uses {
        part: String,
        name: String,
    },
    Forwards,
    Skip {
        name: String,
        reason: String,
    },
    Unscoped {
        container: &'static str,
        title: Option<String>,
    },
}

/// What the code and the author say of an event.
#[derive(Clone, Default)]
pub struct Event {
    /// The last part of the id.
    pub name: String,
    /// Suffixes that may tell it from an equal id, best first.
    pub distinctions: Vec<String>,
    /// The widget's label, if that is a literal.
    pub label: Option<String>,
    /// The kind of code that it stands on.
    pub form: Form,
    /// The method or widget that gave it away, such as `clicked` or `checkbox`.
    pub spelling: String,
    /// It is neither a widget on a `ui` nor a plain read of a click or a key, but for example a
    /// guard clause, a `matches!` or the wheel. It gives way to an annotation on the code that it
    /// triggers, and to another event of its name.
    pub indirect: bool,
    /// It is a collapsing header.
    pub header: bool,
    /// The header is open at first.
    pub open_at_start: bool,
    /// The author's options, over what the code shows of `on`, `shortcut` and `opens_menu`.
    pub options: EventOptions,
}

/// The kind of code that an event stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "`eventcov-model` documents the registry")]
pub enum Form {
    #[default]
    Handler,
    Command,
    Expression,
    Widget,
    Key,
    Statement,
}

/// What a user does to perform an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`eventcov-model` documents the registry")]
pub enum Gesture {
    Click,
    DoubleClick,
    TripleClick,
    SecondaryClick,
    MiddleClick,
    Change,
    Drag,
    Focus,
    LostFocus,
    Key,
    KeyDown,
    Text,
    Copy,
    Cut,
    Paste,
    Wheel,
    Zoom,
    DropFiles,
    Drop,
}

impl Gesture {
    /// The gestures that `on` takes.
    pub(crate) const OF_OPTION: [Self; 17] = [
        Self::Click,
        Self::DoubleClick,
        Self::TripleClick,
        Self::SecondaryClick,
        Self::MiddleClick,
        Self::Change,
        Self::Drag,
        Self::Focus,
        Self::LostFocus,
        Self::Text,
        Self::Copy,
        Self::Cut,
        Self::Paste,
        Self::Wheel,
        Self::Zoom,
        Self::DropFiles,
        Self::Drop,
    ];

    /// Its spelling in `on` and in the registry.
    pub fn name(self) -> &'static str {
        match self {
            Self::Click => "click",
            Self::DoubleClick => "double-click",
            Self::TripleClick => "triple-click",
            Self::SecondaryClick => "secondary-click",
            Self::MiddleClick => "middle-click",
            Self::Change => "change",
            Self::Drag => "drag",
            Self::Focus => "focus",
            Self::LostFocus => "lost-focus",
            Self::Key => "key",
            Self::KeyDown => "key-down",
            Self::Text => "text",
            Self::Copy => "copy",
            Self::Cut => "cut",
            Self::Paste => "paste",
            Self::Wheel => "wheel",
            Self::Zoom => "zoom",
            Self::DropFiles => "drop-files",
            Self::Drop => "drop",
        }
    }

    /// Whether it is made with something other than the pointer's buttons and plain keys.
    pub fn has_input_of_its_own(self) -> bool {
        use Gesture::*;
        matches!(
            self,
            Focus | LostFocus | Text | Copy | Cut | Paste | Wheel | Zoom | DropFiles | Drop
        )
    }

    pub(crate) fn firing(self) -> Firing {
        match self {
            Self::Click | Self::SecondaryClick | Self::MiddleClick | Self::Key => Firing::Once,
            Self::Copy | Self::Cut | Self::Paste | Self::DropFiles | Self::Drop => Firing::Once,
            Self::DoubleClick | Self::TripleClick => Firing::DoubleClick,
            Self::Change | Self::Drag | Self::Text | Self::Wheel | Self::Zoom => Firing::Run,
            Self::Focus | Self::LostFocus => Firing::Focus,
            Self::KeyDown => Firing::Held,
        }
    }

    pub(crate) fn test(self) -> Test {
        Test::of(match self {
            Self::Click | Self::Key | Self::KeyDown => &["clicked"],
            Self::DoubleClick => &["double_clicked"],
            Self::TripleClick => &["triple_clicked"],
            Self::SecondaryClick => &["secondary_clicked"],
            Self::MiddleClick => &["middle_clicked"],
            Self::Change => &["changed"],
            Self::Drag => &["dragged", "drag_stopped"],
            Self::Focus => &["gained_focus"],
            Self::LostFocus => &["lost_focus"],
            // A response only says where such input would go. The recorder knows whether any came.
            Self::Text | Self::Copy | Self::Cut | Self::Paste => &["has_focus"],
            Self::Wheel | Self::Zoom | Self::DropFiles | Self::Drop => &["contains_pointer"],
        })
    }
}

/// How the firings of a site make up gestures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the runtime documents its type of this name")]
pub enum Firing {
    Once,
    DoubleClick,
    Run,
    Held,
    Focus,
    Dismiss,
}

/// Names a node of a syntax tree, for as long as the node does not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// An expression.
    Expr(usize),
    /// A block.
    Block(usize),
    /// A statement.
    Stmt(usize),
}

impl From<&syn::Stmt> for Anchor {
    fn from(statement: &syn::Stmt) -> Self {
        Self::Stmt(std::ptr::from_ref(statement).addr())
    }
}

impl From<&Expr> for Anchor {
    fn from(expr: &Expr) -> Self {
        Self::Expr(std::ptr::from_ref(expr).addr())
    }
}

impl From<&Block> for Anchor {
    fn from(block: &Block) -> Self {
        Self::Block(std::ptr::from_ref(block).addr())
    }
}

/// A point at which the recorder has to look.
#[derive(Clone)]
pub struct Probe {
    /// The node to look at.
    pub anchor: Anchor,
    /// The index of the site that it observes.
    pub site: usize,
    /// How to look.
    pub kind: ProbeKind,
}

/// How the recorder looks at a node.
#[derive(Clone)]
pub enum ProbeKind {
    /// A `Response` is the subject. With no test, it is only noted as being on screen.
    Response(Subject, Option<Test>),
    /// The node draws a widget, and hands back no `Response` of it. egui is asked for that by id.
    Lookup {
        /// The `Ui` that it is drawn in.
        ui: Box<Expr>,
        /// Its id, unless that is the next automatic one.
        id: Option<Box<Expr>>,
        /// What to ask of the response.
        test: Test,
    },
    /// The value is what a menu, a combo box or a header returns.
    Menu,
    /// The value is a condition. It counts only if the witness has the type that it should.
    Condition(Option<Witness>),
    /// The same, but the site fires when the value is false.
    Unless(Option<Witness>),
    /// The site fires if a check passes before the node runs, in builds where these `cfg` hold.
    Before(Check, Vec<TokenStream>),
    /// The value is a `Response` to test, a condition or the result of a statement.
    Value {
        /// The test, if it is a `Response`.
        test: Test,
        /// Nothing reads the value, so a `bool` is no condition.
        discarded: bool,
    },
    /// The node runs as a handler does.
    Handler,
    /// The node is the body of an `async` handler with this return type.
    AsyncHandler(Box<syn::ReturnType>),
    /// The node runs because a key was pressed or a condition held.
    Triggered(Option<Witness>),
    /// The controls that the node draws are the site's.
    Owns,
    /// The node draws a copy of a reusable widget.
    Uses,
    /// The node reads the input of this `Ui` or `Context`.
    Frame(Box<Expr>),
    /// The node lends this flag to a window.
    Opened(Box<Expr>),
    /// The node shows the window that was lent this flag.
    Closed(Box<Expr>),
}

/// What a probe finds out by itself. The expressions have no effects.
#[derive(Clone)]
pub enum Check {
    /// Only that the code got here.
    Reached(Option<Witness>),
    /// That this number or vector is not zero.
    Scrolled(Box<Expr>),
    /// That it is not one.
    Zoomed(Box<Expr>),
    /// That this list is not empty.
    Filled(Box<Expr>),
}

/// Where a probe finds its `Response`.
#[derive(Clone)]
pub enum Subject {
    /// In the node's value, as this expression of [`Subject::VALUE`].
    Value(Box<Expr>),
    /// In this place, which may be read before the node is evaluated.
    Place(Box<Expr>),
}

impl Subject {
    /// The variable that holds the node's value.
    pub const VALUE: &str = "__eventcov_value";
}

/// Asks a `Response` whether a gesture was made.
#[derive(Clone)]
pub struct Test {
    /// Methods of which any may say so.
    pub methods: &'static [&'static str],
    /// The variant of `PointerButton` that they take.
    pub button: Option<syn::Ident>,
}

impl Test {
    pub(crate) fn of(methods: &'static [&'static str]) -> Self {
        let button = None;
        Self { methods, button }
    }
}

/// An expression without effects, whose type shows whether a site is egui's.
#[derive(Clone)]
pub enum Witness {
    /// It should be an `InputState`.
    Input(Box<Expr>),
    /// It should be a `Key`.
    Key(Box<Expr>),
    /// It should be a `ModalResponse` or a `Response`.
    Modal(Box<Expr>),
}
