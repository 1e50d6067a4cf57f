//! What the walk knows of egui: sites, widgets and containers.

use std::rc::Rc;

use eventcov_syntax::{Anchor, ProbeKind, names_ui};
use syn::{BinOp, Expr, Pat};

use super::super::graph::{Node, Term};
use super::super::{ContainerKind, Firing, Showing};
use super::{Activation, Builder, CLOSED, CallSite, Cell, ENABLED, Kind, Operand, Walk};

/// A cell that a widget has been lent, with what using the widget would put there.
pub(super) struct Lent {
    cell: Cell,
    value: Node,
    is_data: bool,
}

impl<'a> Walk<'a> {
    /// The value of an expression. If it tells of a site, that is whether the site fires.
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Operand<'a> {
        let Some(marks) = self.reading.marks(expr.into()) else {
            return self.plain(expr);
        };
        let (owner, lent) = (self.owner, self.lent.len());
        let owning = marks
            .probes
            .iter()
            .find(|it| matches!(it.1, ProbeKind::Owns));
        if let Some(&(site, _)) = owning {
            self.owner = self.firing(site);
        }
        let mut value = self.plain(expr);
        self.owner = owner;

        let mut told = marks.condition;
        for &(site, kind) in &marks.probes {
            match kind {
                ProbeKind::Condition(_) => told = told.or(Some((site, true))),
                ProbeKind::Unless(_) => told = told.or(Some((site, false))),
                ProbeKind::Response(..) | ProbeKind::Lookup { .. } | ProbeKind::Menu => {
                    self.use_widget(site, &value, lent);
                }
                _ => {}
            }
        }
        if let Some((site, when)) = told {
            let fired = self.fired(site, &value);
            let graph = self.graph();
            value = Operand::of(match (expr, value.kind) {
                // The other side of `key && condition` has to hold too.
                (Expr::Binary(both), _) if matches!(both.op, BinOp::And(_)) && when => {
                    self.need(site, value.node);
                    fired
                }
                (_, Kind::Shown(closed)) => graph.or(fired, closed),
                _ if when => fired,
                _ => graph.not(fired),
            });
        }
        value
    }

    fn use_widget(&mut self, site: usize, widget: &Operand<'a>, lent: usize) {
        let fired = self.fired(site, widget);
        for Lent {
            cell,
            value,
            is_data,
        } in self.lent.split_off(lent.min(self.lent.len()))
        {
            if let Some(firing) = self.firing(site) {
                self.frame.firings[firing].sets_data = is_data;
            }
            self.when(fired, |walk| {
                walk.write(Some(cell), value);
                Operand::of(Node::NONE)
            });
        }
    }

    fn need(&mut self, site: usize, condition: Node) {
        if let Some(firing) = self.firing(site) {
            self.frame.firings[firing].needs = condition;
        }
    }

    fn fired(&mut self, site: usize, widget: &Operand<'a>) -> Node {
        let Some(firing) = self.firing(site) else {
            return Node::FALSE;
        };
        if let Kind::Widget(Some(label)) = &widget.kind {
            self.frame.firings[firing]
                .label
                .get_or_insert_with(|| label.to_string());
        }
        self.graph().add(Term::Fired(firing))
    }

    /// A site that only hands on fires as the annotated statement around it, if there is one.
    fn firing(&mut self, site: usize) -> Option<usize> {
        if self.reading.site(site).is_excused {
            return self.owner;
        }
        if let Some(&known) = self.firings.get(&(site, self.at.run)) {
            return Some(known);
        }
        let firing = Firing {
            site,
            root: self.root(),
            path: self.path,
            enabled: self.read(ENABLED),
            needs: Node::TRUE,
            inside: self.inside,
            call: self
                .at
                .activation
                .caller
                .as_ref()
                .map(|(_, site)| site.expr),
            label: None,
            sets_data: false,
            turn: self.at.turn.clone(),
            block: None,
        };
        self.firings
            .insert((site, self.at.run), self.frame.firings.len());
        self.frame.firings.push(firing);
        Some(self.frame.firings.len() - 1)
    }

    /// The condition of code, which is a site's firing if the code runs because of one.
    pub(super) fn trigger(&mut self, code: Anchor, condition: Node) -> Node {
        let probes = self
            .reading
            .marks(code)
            .into_iter()
            .flat_map(|it| &it.probes);
        let triggers = probes.filter(|it| {
            matches!(
                it.1,
                ProbeKind::Triggered(_) | ProbeKind::Before(eventcov_syntax::Check::Reached(_), _)
            )
        });
        let mut any = None;
        for &(site, _) in triggers {
            let fired = self.fired(site, &Operand::of(Node::NONE));
            any = Some(any.map_or(fired, |others| self.graph().or(others, fired)));
        }
        any.unwrap_or(condition)
    }

    /// After `let Key::A = key else { return }`, the rest runs because of that key.
    pub(super) fn pass_guard(&mut self, statement: &'a syn::Stmt) {
        let fired = self.trigger(statement.into(), Node::TRUE);
        if fired != Node::TRUE {
            let is_another = self.graph().not(fired);
            self.when(is_another, |walk| {
                walk.leave(false, Operand::of(Node::NONE))
            });
        }
    }

    pub(super) fn showing(
        &mut self,
        site: CallSite<'a>,
        kind: ContainerKind,
        title: Option<&str>,
        contents: impl FnOnce(&mut Self) -> Operand<'a>,
    ) -> Operand<'a> {
        let index = self.frame.showings.len();
        self.frame.showings.push(Showing {
            kind,
            root: self.root(),
            function: self.at.activation.function,
            expr: site.expr,
            branch: None,
            name: site.name,
            wrapper: None,
            title: title.map(str::to_owned),
            path: self.path,
            parent: self.inside,
        });
        if kind != ContainerKind::Page {
            self.showers.insert(index, self.at.activation.clone());
        }
        let outer = self.inside.replace(index);
        let value = contents(self);
        self.inside = outer;
        self.showers.remove(&index);
        value
    }

    /// A container that draws a caller's closure is that caller's.
    pub(super) fn note_contents(
        &mut self,
        closure: &syn::ExprClosure,
        author: &Rc<Activation<'a>>,
    ) {
        let mut around = self.frame.around(self.inside);
        let open = around.find_map(|showing| Some((showing, self.showers.get(&showing)?.clone())));
        drop(around);
        let Some((index, shower)) = open.filter(|_| takes_ui(closure)) else {
            return;
        };
        let mut callers = std::iter::successors(shower.caller.as_ref(), |it| it.0.caller.as_ref());
        if let Some((_, site)) = callers.find(|(caller, _)| Rc::ptr_eq(caller, author)) {
            let showing = &mut self.frame.showings[index];
            showing.wrapper.get_or_insert(showing.function);
            (showing.function, showing.expr, showing.name) =
                (author.function, site.expr, site.name);
            self.showers.insert(index, author.clone());
        }
    }

    fn show(
        &mut self,
        site: CallSite<'a>,
        builder: &Builder,
        arguments: &[Operand<'a>],
    ) -> Operand<'a> {
        let is_open = builder.flag.map_or(Node::TRUE, |flag| self.read(flag));
        let contents = |walk: &mut Self| {
            let outer = [ENABLED, CLOSED].map(|cell| (cell, walk.read(cell)));
            walk.write(Some(ENABLED), Node::TRUE);
            walk.write(Some(CLOSED), Node::FALSE);
            let inner = walk.call_back(site, None, &arguments[arguments.len() - 1..]);
            let inner = inner.unwrap_or_else(|| walk.unknown());
            let closed = walk.read(CLOSED);
            outer
                .into_iter()
                .for_each(|(cell, value)| walk.write(Some(cell), value));
            walk.close_by_title_bar(site, builder.flag, closed);
            match builder.kind {
                ContainerKind::Window => {
                    let inner = walk.wrapped(inner);
                    walk.wrapped(inner)
                }
                _ => inner.derived(inner.node).with(Kind::Shown(closed)),
            }
        };
        let then =
            |walk: &mut Self| walk.showing(site, builder.kind, builder.title.as_deref(), contents);
        self.branch(is_open, then, |_| Operand::of(Node::NONE))
    }

    fn close_by_title_bar(&mut self, site: CallSite<'a>, flag: Option<Cell>, mut closed: Node) {
        let probes = self
            .reading
            .marks(site.expr.into())
            .into_iter()
            .flat_map(|it| &it.probes);
        for &(site, _) in probes.filter(|it| matches!(it.1, ProbeKind::Closed(_))) {
            let fired = self.fired(site, &Operand::of(Node::NONE));
            closed = self.graph().or(fired, closed);
        }
        if flag.is_some() {
            self.when(closed, |walk| {
                walk.write(flag, Node::FALSE);
                Operand::of(Node::NONE)
            });
        }
    }

    pub(super) fn egui_function(
        &mut self,
        site: CallSite<'a>,
        owner: &str,
        name: &str,
        arguments: &[Operand<'a>],
    ) -> Operand<'a> {
        let builder = |kind, title| {
            Kind::Builder(Builder {
                kind,
                title,
                flag: None,
            })
        };
        let kind = match (owner, name) {
            ("Window", "new") => builder(ContainerKind::Window, self.label(arguments)),
            ("Modal", "new") => builder(ContainerKind::Modal, self.label(arguments)),
            ("ViewportBuilder", _) => builder(ContainerKind::Viewport, None),
            _ if owner.starts_with(char::is_uppercase) => Kind::Widget(self.label(arguments)),
            _ => Kind::Plain,
        };
        self.lend(owner, arguments);
        self.note_deed(None);
        self.call_back(site, None, arguments);
        self.unknown().with(kind)
    }

    pub(super) fn foreign_method(
        &mut self,
        site: CallSite<'a>,
        name: &str,
        receiver: &Operand<'a>,
        arguments: &[Operand<'a>],
    ) -> Operand<'a> {
        let is_screen = |it: &Operand<'_>| matches!(it.kind, Kind::Screen);
        match (&receiver.kind, name, arguments) {
            (Kind::Builder(builder), "show", [_, _]) => return self.show(site, builder, arguments),
            (Kind::Builder(builder), ..) => {
                let mut builder = builder.clone();
                match (name, arguments) {
                    ("open", [flag]) => builder.flag = flag.cell,
                    ("with_title", _) => builder.title = self.label(arguments),
                    _ => {}
                }
                return self.unknown().with(Kind::Builder(builder));
            }
            (_, "show_viewport_immediate" | "show_viewport_deferred", [_, given, _]) => {
                let (kind, flag) = (ContainerKind::Viewport, None);
                let title = match &given.kind {
                    Kind::Builder(builder) => builder.title.clone(),
                    _ => None,
                };
                return self.show(site, &Builder { kind, title, flag }, arguments);
            }
            (Kind::Shown(_), "should_close", []) | (Kind::Screen, "size", []) => {
                return receiver.clone();
            }
            (_, "screen_rect" | "content_rect" | "viewport_rect", []) => {
                return self.unknown().with(Kind::Screen);
            }
            (_, "interact" | "allocate_rect" | "allocate_response" | "allocate_exact_size", _)
                if arguments.iter().any(is_screen) =>
            {
                self.frame.backdrops.push(self.path)
            }
            (_, "set_modal_layer", _) => self.frame.backdrops.push(self.path),
            (_, "send_viewport_cmd", [command]) => {
                let command = self.frame.graph.constant(command.node);
                let is_of_root = (self.frame.around(self.inside))
                    .all(|it| self.frame.showings[it].kind != ContainerKind::Viewport);
                if command.is_some_and(|it| &**it == "ViewportCommand::Close") && is_of_root {
                    self.frame.quits.push(self.path);
                }
            }
            (_, "close", []) if receiver.cell.is_none_or(|_| receiver.of_type.is_none()) => {
                self.write(Some(CLOSED), Node::TRUE);
                return self.unknown();
            }
            (_, "disable", []) => self.write(Some(ENABLED), Node::FALSE),
            (_, "set_enabled", [enabled]) => self.enable_only_if(enabled.node),
            (_, "request_repaint" | "close_menu", _) => return self.unknown(),
            _ => {}
        }
        self.lend(name, arguments);
        self.note_deed(None);
        let inner = self.lay_out(site, name, receiver, arguments);
        let label = match (&receiver.kind, name) {
            (_, "shortcut_text" | "right_text") => None,
            (Kind::Widget(label), _) if name != "text" => label.clone(),
            _ => self.label(arguments),
        };
        match inner {
            // An iterator's adapter gives no value of its closure.
            Some(inner) if receiver.of_type.is_none() => inner.derived(inner.node),
            _ if receiver.of_type.is_some() => receiver.derived(self.graph().unknown()),
            _ => self.unknown().with(Kind::Widget(label)),
        }
    }

    /// Runs the closures of a method, each of which has a `Ui` of its own.
    fn lay_out(
        &mut self,
        site: CallSite<'a>,
        name: &str,
        receiver: &Operand<'a>,
        arguments: &[Operand<'a>],
    ) -> Option<Operand<'a>> {
        let is_menu = name.contains("menu") || name == "show_ui";
        let has_closure = arguments
            .iter()
            .any(|it| matches!(it.kind, Kind::Closure(..) | Kind::Function(..)));
        let outer = [ENABLED, CLOSED].map(|cell| self.read(cell));
        if let ("add_enabled_ui", [enabled, _]) = (name, arguments) {
            self.enable_only_if(enabled.node);
        }
        let element = receiver.derived(self.graph().unknown());
        let lent = self.lent.len();
        let inner = self.call_back(site, Some(&element), arguments);
        if has_closure {
            self.lent.truncate(lent);
            self.restore(ENABLED, outer[0]);
        }
        if is_menu {
            self.restore(CLOSED, outer[1]);
            return inner.map(|inner| self.wrapped(inner));
        }
        inner
    }

    fn restore(&mut self, cell: Cell, value: Node) {
        if self.read(cell) != value {
            self.write(Some(cell), value);
        }
    }

    fn enable_only_if(&mut self, condition: Node) {
        let enabled = self.read(ENABLED);
        let enabled = self.graph().and(enabled, condition);
        self.write(Some(ENABLED), enabled);
    }

    /// Notes the value that a widget is given to edit.
    fn lend(&mut self, widget: &str, arguments: &[Operand<'a>]) {
        let Some((cell, first)) = arguments
            .first()
            .filter(|it| it.is_reference)
            .and_then(|it| Some((it.cell?, it)))
        else {
            return;
        };
        let value = match (widget, arguments) {
            ("checkbox" | "toggle_value" | "Checkbox", _) => self.graph().not(first.node),
            ("radio_value" | "selectable_value", [_, value, _]) => {
                self.learn(cell, value);
                value.node
            }
            (
                "text_edit_singleline"
                | "text_edit_multiline"
                | "TextEdit"
                | "Slider"
                | "DragValue",
                _,
            ) => self.graph().unknown(),
            _ => return,
        };
        let is_chosen = widget.ends_with("_value") && arguments.len() == 3;
        let is_data = is_chosen && matches!(self.frame.graph.term(value), Term::Unknown(_));
        self.lent.push(Lent {
            cell,
            value,
            is_data,
        });
    }

    /// A widget's label is its last argument.
    fn label(&self, arguments: &[Operand<'a>]) -> Option<Rc<str>> {
        let last = arguments.last()?;
        match &last.kind {
            Kind::Widget(label) => label.clone(),
            _ => self.frame.graph.string(last.node).map(Rc::from),
        }
    }
}

fn takes_ui(closure: &syn::ExprClosure) -> bool {
    let name = |mut pattern: &Pat| {
        if let Pat::Type(typed) = pattern {
            pattern = &typed.pat;
        }
        matches!(pattern, Pat::Ident(it) if names_ui(&it.ident.to_string()))
    };
    closure.inputs.iter().any(name)
}
