//! What the finder reports: the sites, and the probes that would observe them.

use eventcov_protocol::declaration::{self, EventDeclaration, Role};
use eventcov_protocol::{Firing, Gesture};
use proc_macro2::{Span, TokenStream};
use syn::{Block, Expr};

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
    /// The method or widget that gave its event away, such as `clicked` or `checkbox`.
    pub spelling: String,
    /// The code that says which of its `each` fired.
    pub label: Option<Expr>,
    /// How its firings make up gestures.
    pub firing: Firing,
    /// The event that it would be without `skip` or `forwards`.
    pub silenced: Option<Box<EventDeclaration>>,
    /// It is annotated code that is handed something to draw on.
    pub may_draw: bool,
    /// The index of the key that it stands in for, when further modifiers are held.
    pub narrows: Option<usize>,
}

/// Where in the interface a site stands. Its parent is an index into the sites.
pub type Place = declaration::Place<usize>;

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
    /// The value is a condition. It counts only if the value to check has the type that it should.
    Condition(Option<TypeCheck>),
    /// The same, but the site fires when the value is false.
    Unless(Option<TypeCheck>),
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
    Triggered(Option<TypeCheck>),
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
    Reached(Option<TypeCheck>),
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

    pub(crate) fn for_gesture(gesture: Gesture) -> Self {
        Self::of(gesture.response_methods())
    }
}

/// An expression without effects, whose type shows whether a site is egui's.
#[derive(Clone)]
pub enum TypeCheck {
    /// It should be an `InputState`.
    Input(Box<Expr>),
    /// It should be a `Key`.
    Key(Box<Expr>),
    /// It should be a `ModalResponse` or a `Response`.
    Modal(Box<Expr>),
}
