//! How egui spells its widgets and menus, from 0.31 on.

use syn::Expr;

use crate::bindings::{Bindings, Chain, Term};
use crate::names::{self, Clues};
use crate::tree::{boolean, borrowed_type, callee, is_place, name_of, path_end, referent};

/// What a widget does without any code that reads its response.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Behaviour {
    /// Nothing: a button, a label.
    Inert,
    /// A click acts: a checkbox, a radio value, a link.
    Clicks,
    /// Drags or typing change a value.
    Edits,
    /// A drag carries it elsewhere.
    Drags,
    /// It is not egui's, and may do either.
    Custom,
    /// It shows its closure in a popup.
    Menu,
    /// It shows its closure below itself.
    Header { open: bool },
}

/// An expression that puts a widget on screen.
pub(crate) struct Widget {
    pub(crate) behaviour: Behaviour,
    pub(crate) spelling: String,
    pub(crate) clues: Clues,
    pub(crate) response: Response,
    /// See [`indirect`](eventcov_protocol::declaration::EventDeclaration::indirect).
    pub(crate) is_indirect: bool,
}

/// Where the `Response` of a widget is to be had.
pub(crate) enum Response {
    /// It is the expression's value.
    Value,
    /// It is the field `response` of the value.
    Field,
    /// It is that field of the value's `text_edit`.
    OfTextEdit,
    /// Only from egui, by the id that is given or else by the next one of the `Ui`.
    Lookup {
        ui: Box<Expr>,
        id: Option<Box<Expr>>,
    },
}

/// The positions of a widget's arguments: its label, its value, and the value that it sets.
type Arguments = (Option<usize>, Option<usize>, Option<usize>);

const NONE: Arguments = (None, None, None);
const LABELLED: Arguments = (Some(0), None, None);
const BOUND: Arguments = (None, Some(0), None);

/// The methods of `Ui`, with the number of their arguments.
fn ui_method(name: &str, count: usize) -> Option<(Behaviour, Arguments)> {
    use Behaviour::*;
    Some(match (name, count) {
        ("button" | "small_button" | "link" | "label" | "heading" | "monospace", 1) => {
            (Inert, LABELLED)
        }
        ("radio" | "selectable_label" | "colored_label", 2) => (Inert, (Some(1), None, None)),
        ("checkbox" | "toggle_value", 2) => (Clicks, (Some(1), Some(0), None)),
        ("radio_value" | "selectable_value", 3) => (Clicks, (Some(2), Some(0), Some(1))),
        ("hyperlink", 1) | ("hyperlink_to", 2) => (Clicks, LABELLED),
        ("text_edit_singleline" | "text_edit_multiline" | "code_editor", 1) => (Edits, BOUND),
        ("drag_angle" | "drag_angle_tau", 1) => (Edits, BOUND),
        (_, 1) if name.starts_with("color_edit_button_") => (Edits, BOUND),
        ("menu_button" | "menu_image_button", 2) => (Menu, LABELLED),
        ("menu_image_text_button", 3) => (Menu, (Some(1), None, None)),
        ("collapsing", 2) => (Header { open: false }, LABELLED),
        _ => return None,
    })
}

/// The constructors of the types that implement `Widget`.
fn widget_type(owner: &str, constructor: &str) -> Option<(Behaviour, Arguments)> {
    use Behaviour::*;
    Some(match (owner, constructor) {
        ("Button", "selectable" | "image_and_text" | "opt_image_and_text")
        | ("RadioButton" | "SelectableLabel", _) => (Inert, (Some(1), None, None)),
        ("Button" | "ImageButton" | "Label" | "Link" | "Image", _) => (Inert, LABELLED),
        ("Separator" | "Spinner" | "ProgressBar", _) => (Inert, NONE),
        ("Checkbox", _) => (Clicks, (Some(1), Some(0), None)),
        ("Hyperlink", _) => (Clicks, LABELLED),
        ("Slider" | "RangeSlider" | "DragValue" | "TextEdit" | "DatePickerButton", _) => {
            (Edits, BOUND)
        }
        _ => return None,
    })
}

/// Recognises an expression that puts a widget on screen.
pub(crate) fn widget<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Option<Widget> {
    let call = match term.expr {
        Expr::MethodCall(call) => call,
        Expr::Call(call) => return function(bindings, term, call),
        _ => return None,
    };
    let name = name_of(&call.method);
    let arguments: Vec<_> = call.args.iter().map(|arg| term.with(arg)).collect();
    if let Some(known) = ui_method(&name, arguments.len()) {
        return Some(described(bindings, name, known, &arguments));
    }
    match (name.as_str(), arguments.as_slice()) {
        ("dnd_drag_source", [id, payload, _]) if is_place(&call.receiver) && is_place(id.expr) => {
            let mut source = described(bindings, name, (Behaviour::Drags, NONE), &[]);
            source.clues.identifier = names::identifier(payload.expr);
            let (ui, id) = (call.receiver.clone(), Some(Box::new(id.expr.clone())));
            Some(Widget {
                response: Response::Lookup { ui, id },
                ..source
            })
        }
        ("show_toggle_button", [ui, _]) if is_ui(ui.expr) => {
            let mut toggle = described(bindings, name, (Behaviour::Clicks, NONE), &[]);
            toggle.clues.identifier = names::identifier(&call.receiver);
            Some(toggle)
        }
        ("add", [added])
        | ("add_sized" | "add_enabled" | "add_visible" | "put" | "place", [_, added]) => {
            let chain = bindings.chain(*added);
            built(bindings, &chain).or_else(|| {
                holds_ui(bindings, term.with(&call.receiver)).then(|| Widget {
                    is_indirect: !is_ui(&call.receiver),
                    ..custom(bindings, *added)
                })
            })
        }
        (
            "ui" | "show" | "show_ui" | "show_index" | "show_unindented" | "body"
            | "body_unindented",
            [_, ..],
        ) => shown(
            bindings,
            &bindings.chain(term.with(&call.receiver)),
            &name,
            &arguments,
        ),
        _ => None,
    }
}

/// The functions of `Ui`, `egui::menu` and `egui::color_picker`, which take the `Ui` first.
fn function<'ast>(
    bindings: &Bindings<'ast>,
    term: Term<'ast>,
    call: &'ast syn::ExprCall,
) -> Option<Widget> {
    let (module, name) = callee(&call.func)?;
    let known = match (module.as_str(), name.as_str()) {
        ("Ui", _) => ui_method(&name, call.args.len().checked_sub(1)?)?,
        ("menu", "menu_button") => (Behaviour::Menu, LABELLED),
        ("color_picker", _) if name.starts_with("color_edit_button_") => (Behaviour::Edits, BOUND),
        ("egui" | "widgets", "reset_button" | "reset_button_with") => {
            (Behaviour::Clicks, (Some(1), Some(0), None))
        }
        _ => return None,
    };
    let arguments: Vec<_> = call.args.iter().skip(1).map(|arg| term.with(arg)).collect();
    let mut widget = described(bindings, name, known, &arguments);
    widget.is_indirect = module == "Ui";
    if widget.behaviour == Behaviour::Clicks && module != "Ui" {
        let ui = Box::new(call.args.first().filter(|ui| is_place(ui))?.clone());
        widget.response = Response::Lookup { ui, id: None };
    }
    Some(widget)
}

/// A builder that shows itself.
fn shown<'ast>(
    bindings: &Bindings<'ast>,
    chain: &Chain<'ast>,
    method: &str,
    arguments: &[Term<'ast>],
) -> Option<Widget> {
    let (owner, constructor) = callee(chain.root.expr)?;
    let given = chain.arguments();
    let is_true = |term: Term<'_>| boolean(term.expr) == Some(true);
    let mut widget = match (owner.as_str(), method) {
        ("ComboBox", "show_ui" | "show_index") => {
            let label = match constructor.as_str() {
                "from_label" => Some(0),
                "new" => Some(1),
                _ => None,
            };
            let behaviour = if method == "show_ui" {
                Behaviour::Menu
            } else {
                Behaviour::Edits
            };
            let mut combo = described(bindings, owner, (behaviour, (label, None, None)), &given);
            if let [_, selected, _, _] = arguments {
                combo.clues.read_field(selected.expr, None);
            }
            combo.clues.aside = given.first().and_then(|salt| names::words(bindings, *salt));
            let selected = chain.argument_of(&["selected_text"]);
            combo.clues.identifier = combo
                .clues
                .identifier
                .or_else(|| names::identifier(selected?.expr));
            combo
        }
        ("MenuButton" | "SubMenuButton", "ui") => {
            described(bindings, owner, (Behaviour::Menu, LABELLED), &given)
        }
        ("CollapsingHeader", "show" | "show_unindented") => {
            let open = chain.argument_of(&["default_open"]).is_some_and(is_true);
            described(
                bindings,
                owner,
                (Behaviour::Header { open }, LABELLED),
                &given,
            )
        }
        ("CollapsingState", "body" | "body_unindented") => {
            let open = given.get(2).copied().is_some_and(is_true);
            let mut header = described(bindings, owner, (Behaviour::Header { open }, NONE), &[]);
            header.clues.aside = given.get(1).and_then(|id| names::words(bindings, *id));
            header
        }
        ("TextEdit", "show") => Widget {
            response: Response::Field,
            ..built(bindings, chain)?
        },
        ("CompletionPopup", "show") => Widget {
            response: Response::OfTextEdit,
            ..built(bindings, &bindings.chain(*arguments.get(1)?))?
        },
        (_, "ui") if arguments.len() == 1 => built(bindings, chain)?,
        _ => return None,
    };
    widget.clues.aside = widget.clues.aside.or_else(|| aside(bindings, chain));
    Some(widget)
}

/// One of egui's own widget types.
fn built<'ast>(bindings: &Bindings<'ast>, chain: &Chain<'ast>) -> Option<Widget> {
    let (owner, constructor) = callee(chain.root.expr)?;
    let known = widget_type(&owner, &constructor)?;
    let is_text_edit = owner == "TextEdit";
    let mut widget = described(bindings, owner, known, &chain.arguments());
    if let Some(label) = chain.argument_of(&["text"]) {
        widget.clues.read_label(bindings, label);
    }
    widget.clues.aside = aside(bindings, chain);
    let interactive = chain.argument_of(&["interactive"]);
    let is_fixed = |term: Term<'_>| boolean(term.expr) == Some(false);
    // `&mut text.as_str()` is how egui shows text that can be selected but not edited.
    let is_read_only = chain.arguments().first().is_some_and(|text| {
        matches!(bindings.value(*text).expr, Expr::MethodCall(call) if call.method == "as_str")
    });
    if is_text_edit && (is_read_only || interactive.is_some_and(is_fixed)) {
        widget.behaviour = Behaviour::Inert;
    }
    Some(widget)
}

fn custom<'ast>(bindings: &Bindings<'ast>, added: Term<'ast>) -> Widget {
    let chain = bindings.chain(added);
    let mut clues = helper(bindings, chain.root);
    clues.aside = aside(bindings, &chain);
    let variable = bindings
        .find(added)
        .and_then(|_| names::identifier(added.expr));
    clues.identifier = clues.identifier.or(variable);
    Widget {
        behaviour: Behaviour::Custom,
        spelling: "add".to_owned(),
        clues,
        response: Response::Value,
        is_indirect: false,
    }
}

/// What the arguments of an unknown function say of the widget that it makes.
pub(crate) fn helper<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> Clues {
    let mut clues = Clues::default();
    let (name, arguments): (_, Vec<_>) = match term.expr {
        Expr::Call(call) => {
            let (owner, name) = callee(&call.func).unwrap_or_default();
            let is_type = owner.starts_with(char::is_uppercase) && owner != "Self";
            (
                names::telling(if is_type { &owner } else { &name }),
                call.args.iter().collect(),
            )
        }
        Expr::MethodCall(call) => {
            let name = name_of(&call.method);
            let is_plain =
                name.starts_with("allocate_") || ["interact", "show"].contains(&name.as_str());
            (
                names::telling(&name).filter(|_| !is_plain),
                call.args.iter().collect(),
            )
        }
        Expr::Struct(literal) => (
            names::telling(&path_end(&literal.path).1),
            literal.fields.iter().map(|field| &field.expr).collect(),
        ),
        other => {
            clues.words = names::words(bindings, term);
            (names::identifier(other), Vec::new())
        }
    };
    // Which argument is the label is not known, so only one that says so counts.
    let is_label = |argument: &&&Expr| {
        matches!(referent(argument), Expr::Field(_) | Expr::MethodCall(_))
            && quote::ToTokens::to_token_stream(argument)
                .to_string()
                .contains("label")
    };
    clues.identifier = arguments
        .iter()
        .find(is_label)
        .and_then(|label| names::identifier(label));
    match term.expr {
        Expr::Call(_) | Expr::MethodCall(_) | Expr::Struct(_) => clues.maker = name,
        _ => clues.identifier = name,
    }
    let mut words = arguments
        .iter()
        .filter_map(|arg| names::words(bindings, term.with(arg)));
    clues.words = clues.words.or_else(|| words.next());
    if let Some(bound) = arguments.iter().find(|argument| lends_value(argument)) {
        clues.read_field(bound, None);
    }
    clues
}

/// Whether an argument is a value for a widget to edit.
pub(crate) fn lends_value(argument: &Expr) -> bool {
    matches!(argument, Expr::Reference(to) if to.mutability.is_some() && !is_ui(argument))
}

fn described<'ast>(
    bindings: &Bindings<'ast>,
    spelling: String,
    (behaviour, (label, bound, alternative)): (Behaviour, Arguments),
    arguments: &[Term<'ast>],
) -> Widget {
    let argument = |position: Option<usize>| arguments.get(position?).copied();
    let mut clues = Clues::default();
    if let Some(label) = argument(label) {
        clues.read_label(bindings, label);
    }
    if let Some(bound) = argument(bound) {
        clues.read_field(bound.expr, argument(alternative).map(|term| term.expr));
    }
    Widget {
        behaviour,
        spelling,
        clues,
        response: Response::Value,
        is_indirect: false,
    }
}

fn aside<'ast>(bindings: &Bindings<'ast>, chain: &Chain<'ast>) -> Option<String> {
    ["hint_text", "id_salt", "id_source", "id", "prefix"]
        .iter()
        .find_map(|method| names::words(bindings, chain.argument_of(&[method])?))
}

/// Whether an expression looks like a `Ui`. Too many types have an `add` to take it on trust.
pub(crate) fn is_ui(expr: &Expr) -> bool {
    match referent(expr) {
        Expr::Path(path) => names_ui(&path_end(&path.path).1),
        Expr::Index(index) => is_ui(&index.expr),
        Expr::Field(field) => matches!(&field.member, syn::Member::Named(name) if name == "ui"),
        _ => false,
    }
}

/// Whether a variable is named as a `Ui` would be.
pub fn names_ui(variable: &str) -> bool {
    let mut words = variable.split('_');
    words.any(|word| ["ui", "uis", "col", "cols", "column", "columns"].contains(&word))
}

/// Whether a term is a `Ui`, by its name or by where it comes from.
pub(crate) fn holds_ui<'ast>(bindings: &Bindings<'ast>, term: Term<'ast>) -> bool {
    is_ui(term.expr)
        || bindings
            .find(term)
            .is_some_and(|(_, variable)| variable.is_ui)
}

pub(crate) fn is_child_ui(value: &Expr) -> bool {
    matches!(referent(value), Expr::MethodCall(call)
        if call.method == "new_child" || call.method.to_string().starts_with("child_ui"))
}

pub(crate) fn is_typed_ui(pattern: &syn::Pat) -> bool {
    matches!(pattern, syn::Pat::Type(typed) if is_ui_type(&typed.ty))
}

pub(crate) fn is_ui_type(written: &syn::Type) -> bool {
    borrowed_type(written).is_some_and(|name| name == "Ui")
}

/// Whether a method of `Ui` draws a widget that acts without being read.
pub(crate) fn is_active_widget(method: &str) -> bool {
    let mut known = (1..=3).filter_map(|count| ui_method(method, count));
    known.any(|(behaviour, _)| behaviour != Behaviour::Inert)
}

/// The same of a type.
pub(crate) fn is_active_type(name: &str) -> bool {
    widget_type(name, "new").is_some_and(|(behaviour, _)| behaviour != Behaviour::Inert)
}
