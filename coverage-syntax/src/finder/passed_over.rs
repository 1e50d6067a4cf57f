//! Code that takes input in a way that no probe can observe. The audit lists it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{Expr, Ident};

use super::Finder;
use crate::bindings::Term;
use crate::members::Use;
use crate::sources::Source;
use crate::survey::{Callee, PassedOver};
use crate::tree::{callee, is_place, referent, variable};
use crate::{keys, members, reads, vocabulary};

const NO_RESPONSE: &str = "egui draws its widgets, and hands back no response";
const EDITOR: &str = "its response may not tell of the widgets in it";
const IN_MACRO: &str = "it is inside a macro call";

impl<'ast> Finder<'ast> {
    pub(super) fn pass_over(&mut self, token: &Ident, reason: &'static str) {
        if self.is_searching()
            && !self.is_excused()
            && let Some(function) = self.function()
        {
            function.passed_over.push(PassedOver {
                draws: [NO_RESPONSE, EDITOR].contains(&reason),
                ..PassedOver::new(token, reason)
            });
        }
    }

    /// Notes a call of a function, whose path has `owner` before its name.
    pub(super) fn unobservable_function(&mut self, owner: &str, name: &Ident) {
        let reason = match name.to_string().as_str() {
            "custom" if owner == "CollapsingHeader" => "it hands back no response",
            "global_theme_preference_buttons"
            | "global_theme_preference_switch"
            | "zoom_menu_buttons"
            | "color_picker_color32"
            | "color_picker_hsva_2d"
            | "font_id_ui"
            | "font_family_ui" => NO_RESPONSE,
            _ => return,
        };
        self.pass_over(name, reason);
    }

    pub(super) fn unobservable_method(&mut self, call: &'ast syn::ExprMethodCall) {
        let (receiver, name) = (&*call.receiver, &call.method);
        let reason = match name.to_string().as_str() {
            // Applications have methods of these names too.
            "settings_ui" | "style_ui" | "inspection_ui" | "memory_ui" | "texture_ui"
                if is_context(receiver) =>
            {
                NO_RESPONSE
            }
            "ui" | "details_ui" | "radio_buttons" if self.is_setting(self.term(receiver)) => {
                NO_RESPONSE
            }
            "loaders_ui" if is_context(receiver) => return self.list(name, NO_RESPONSE),
            "ui" | "show" => return self.shown_editor(call),
            method if members::is_input_of_context(method) && is_context(receiver) => {
                return self.list(
                    name,
                    "it reads a gesture from the context, not from a widget",
                );
            }
            "dnd_drag_source" => "its id is not a variable or a field",
            _ => return,
        };
        self.pass_over(name, reason);
    }

    /// Notes a call such as `Toggle::new(&mut on).show(ui)`, whose value may be of any type.
    fn shown_editor(&mut self, call: &'ast syn::ExprMethodCall) {
        let chain = self.bindings.chain(self.term(&call.receiver));
        let is_lent = |argument: &Term<'_>| vocabulary::lends_value(argument.expr);
        let is_ui = |argument| vocabulary::holds_ui(&self.bindings, self.term(argument));
        let Some((module, function)) = callee(chain.root.expr) else {
            return;
        };
        let mut types = [function, module].into_iter();
        if let Some(owner) = types.find(|it| it.starts_with(char::is_uppercase) && it != "Self")
            && chain.arguments().iter().any(is_lent)
            && call.args.first().is_some_and(is_ui)
        {
            let callee = Callee::Widget(format!("{owner}::{}", call.method));
            let reason = "a widget edits a value, in code in which no event was found";
            self.list_unless(&call.method, reason, callee);
        }
    }

    /// Whether a value is evidently one of egui's styles or options, which draw their own editors.
    fn is_setting(&self, term: Term<'ast>) -> bool {
        const TYPES: [&str; 4] = ["CodeTheme", "Style", "ThemePreference", "Visuals"];
        const GETTERS: [&str; 4] = ["style", "visuals", "spacing", "options"];
        let term = self.bindings.value(term);
        match term.expr {
            Expr::Field(field) => self.is_setting(term.with(&field.base)),
            Expr::MethodCall(call) if is_context(&call.receiver) => {
                let name = call.method.to_string();
                name.split('_').any(|word| GETTERS.contains(&word))
            }
            Expr::MethodCall(call) => self.is_setting(term.with(&call.receiver)),
            Expr::Call(_) => callee(term.expr).is_some_and(|(it, _)| TYPES.contains(&it.as_str())),
            _ => false,
        }
    }

    /// Notes a statement such as `ui.add(&mut stroke);`. False if it is none.
    ///
    /// egui's editors of strokes, margins and frames return the response of their layout, which
    /// is never clicked or changed.
    pub(super) fn editor(&mut self, statement: &Expr) -> bool {
        let Expr::MethodCall(call) = statement else {
            return false;
        };
        let is_editor = |added| vocabulary::lends_value(added) && is_place(added);
        let is_one = call.method == "add"
            && vocabulary::is_ui(&call.receiver)
            && call.args.first().is_some_and(is_editor);
        if is_one {
            self.pass_over(&call.method, EDITOR);
        }
        is_one
    }

    /// Notes what looks like a site among the tokens of a macro call.
    pub(super) fn scan(&mut self, tokens: TokenStream) {
        use TokenTree::{Group, Ident, Punct};
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match &tokens[index..] {
                [Punct(dot), Ident(name), Group(arguments), ..]
                    if dot.as_char() == '.'
                        && arguments.delimiter() == Delimiter::Parenthesis
                        && takes_input(&name.to_string()) =>
                {
                    self.pass_over(name, IN_MACRO);
                }
                [Ident(owner), Punct(_), Punct(_), Ident(_), ..]
                    if vocabulary::is_active_type(&owner.to_string()) =>
                {
                    self.pass_over(owner, IN_MACRO);
                }
                [Punct(dot), Ident(name), rest @ ..] if dot.as_char() == '.' => {
                    let is_call =
                        matches!(rest, [Group(it), ..] if it.delimiter() == Delimiter::Parenthesis);
                    if is_indirect_input(&name.to_string(), is_call) {
                        self.list(name, IN_MACRO);
                    }
                }
                _ => {}
            }
            if let Group(group) = token {
                self.scan(group.stream());
            }
        }
    }
}

/// Whether a method's name alone says that it is a site.
fn takes_input(method: &str) -> bool {
    let is_read = [
        "clicked",
        "changed",
        "dragged",
        "gained_focus",
        "lost_focus",
    ]
    .iter()
    .any(|end| method.ends_with(end));
    let is_key = (1..=2).any(|count| keys::gesture(method, count).is_some());
    is_read || is_key || vocabulary::is_active_widget(method)
}

/// The same of the other input that a macro call may hold.
fn is_indirect_input(member: &str, is_call: bool) -> bool {
    let is_amount = matches!(members::of(&Source::State, member), Use::Measures(_));
    let is_button = ["primary_", "secondary_", "middle_", "any_", "button_"]
        .iter()
        .filter_map(|button| member.strip_prefix(button))
        .any(|state| ["pressed", "released", "down"].contains(&state));
    is_amount || is_call && (is_button || reads::is_input(member))
}

fn is_context(expr: &Expr) -> bool {
    let is_named_so = |name: &Ident| {
        let name = name.to_string();
        name.ends_with("ctx") || name.ends_with("context")
    };
    match referent(expr) {
        Expr::MethodCall(call) if call.method == "clone" => is_context(&call.receiver),
        Expr::MethodCall(call) => is_named_so(&call.method),
        Expr::Field(field) => {
            matches!(&field.member, syn::Member::Named(name) if is_named_so(name))
        }
        other => vocabulary::is_ui(other) || variable(other).is_some_and(is_named_so),
    }
}
