//! Expressions other than calls and control flow.

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Pat, Token, UnOp};

use super::super::graph::{Node, SOME, TUPLE};
use super::patterns::path_end;
use super::{Activation, CallSite, Cell, Kind, Operand, Walk};
use crate::project::source::MacroInput;

/// The longest range of numbers that counts as a list of choices.
const LONGEST_RANGE: i64 = 40;

impl<'a> Walk<'a> {
    /// The value of an expression, with no regard to a site that it may be.
    pub(super) fn plain(&mut self, expr: &'a Expr) -> Operand<'a> {
        self.work += 1;
        match expr {
            Expr::MethodCall(call) => {
                let name = call.method.span();
                return self.method_call(CallSite { expr, name }, call);
            }
            Expr::Call(call) => return self.function_call(expr, call),
            Expr::Path(path) => {
                let name = path.path.get_ident().map(ToString::to_string);
                let variable = name.and_then(|name| self.variable(&name));
                return variable.unwrap_or_else(|| self.item(&path.path));
            }
            Expr::Field(field) => {
                let whole = self.expr(&field.base);
                return self.field(&whole, &field.member.to_token_stream().to_string());
            }
            Expr::Lit(literal) => return Operand::of(self.literal(&literal.lit)),
            Expr::Paren(inner) => return self.expr(&inner.expr),
            Expr::Group(inner) => return self.expr(&inner.expr),
            Expr::Await(inner) => return self.expr(&inner.base),
            Expr::Reference(reference) => {
                let value = self.expr(&reference.expr);
                return Operand {
                    is_reference: true,
                    ..value
                };
            }
            Expr::Unary(unary) => {
                let value = self.expr(&unary.expr);
                match unary.op {
                    UnOp::Deref(_) => {
                        return Operand {
                            is_reference: false,
                            ..value
                        };
                    }
                    UnOp::Not(_) => return Operand::of(self.graph().not(value.node)),
                    _ => {}
                }
            }
            Expr::Binary(binary) => return Operand::of(self.binary(binary)),
            Expr::Assign(assign) => {
                let value = self.expr(&assign.right);
                self.assign(&assign.left, &value);
            }
            Expr::Let(binding) => {
                let value = self.expr(&binding.expr);
                return Operand::of(self.pattern(&binding.pat, value));
            }
            Expr::If(branch) => return self.if_else(branch, None),
            Expr::Match(choice) => {
                let value = self.expr(&choice.expr);
                return self.arms(choice, &choice.arms, &value);
            }
            Expr::Block(block) if block.label.is_some() => {
                return self.region(false, |walk| walk.block(&block.block));
            }
            Expr::Block(block) => return self.block(&block.block),
            Expr::Unsafe(block) => return self.block(&block.block),
            Expr::Async(block) => _ = self.region(true, |walk| walk.block(&block.block)),
            Expr::ForLoop(each) => {
                let list = self.expr(&each.expr);
                self.each(&list, |walk, element| {
                    walk.bind_choice(&each.pat, element);
                    walk.block(&each.body)
                });
            }
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::Loop(repeat) => self.turn(Node::TRUE, |walk| walk.block(&repeat.body)),
            Expr::Return(syn::ExprReturn { expr: value, .. })
            | Expr::Break(syn::ExprBreak { expr: value, .. }) => {
                let value = value.as_ref().map(|value| self.expr(value));
                let returns = matches!(expr, Expr::Return(_));
                return self.leave(returns, value.unwrap_or(Operand::of(Node::NONE)));
            }
            Expr::Continue(_) => return self.leave(false, Operand::of(Node::NONE)),
            Expr::Try(attempt) => {
                let value = self.expr(&attempt.expr);
                let is_some = self.graph().is(value.node, SOME);
                let fails = self.graph().not(is_some);
                self.when(fails, |walk| walk.leave(true, Operand::of(Node::NONE)));
                return self.unwrapped(value);
            }
            Expr::Closure(closure) => {
                return self.unknown().with(Kind::Closure(closure, self.at.clone()));
            }
            Expr::Tuple(tuple) => {
                let elements = self.operands(&tuple.elems);
                return self.tuple(elements);
            }
            Expr::Array(array) => return self.list(&array.elems),
            Expr::Range(range) => return self.range(range),
            Expr::Struct(literal) => return self.struct_literal(literal),
            Expr::Macro(call) => return self.macro_call(&call.mac),
            Expr::Index(index) => {
                let whole = self.expr(&index.expr);
                let index = self.expr(&index.index);
                let tab = self.chosen_tab(&whole, &index);
                return tab.unwrap_or_else(|| whole.derived(self.graph().unknown()));
            }
            Expr::Cast(cast) => _ = self.expr(&cast.expr),
            _ => {}
        }
        self.unknown()
    }

    pub(super) fn operands(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Vec<Operand<'a>> {
        all.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn tuple(&mut self, elements: Vec<Operand<'a>>) -> Operand<'a> {
        let nodes = Vec::from_iter(elements.iter().map(|element| element.node));
        Operand {
            of_type: elements.iter().find_map(|it| it.of_type.clone()),
            ..Operand::of(self.graph().make(TUPLE, &nodes)).with(Kind::Tuple(elements.into()))
        }
    }

    fn list(&mut self, elements: &'a Punctuated<Expr, Token![,]>) -> Operand<'a> {
        let mut list = Operand::of(Node::NONE);
        for element in self.operands(elements) {
            list.node = self.graph().push_on(list.node, element.node);
            list.of_type = list.of_type.or(element.of_type);
        }
        Operand {
            is_wrapped: true,
            ..list
        }
    }

    fn range(&mut self, range: &'a syn::ExprRange) -> Operand<'a> {
        let [start, end] = [&range.start, &range.end].map(|bound| {
            let node = self.expr(bound.as_ref()?).node;
            self.frame.graph.constant(node)?.parse::<i64>().ok()
        });
        let last = i64::from(matches!(range.limits, syn::RangeLimits::Closed(_)));
        let numbers = start
            .zip(end)
            .map(|(start, end)| start..end.saturating_add(last));
        let numbers = numbers.filter(|it| it.end - it.start <= LONGEST_RANGE);
        let Some(numbers) = numbers.filter(|_| self.at.activation.draws) else {
            return self.unknown();
        };
        Operand::of(numbers.fold(Node::NONE, |list, number| {
            let number = self.graph().make(&number.to_string(), &[]);
            self.graph().push_on(list, number)
        }))
    }

    fn binary(&mut self, binary: &'a syn::ExprBinary) -> Node {
        let left = self.expr(&binary.left);
        if let BinOp::And(_) = binary.op {
            return self.conjunction(left.node, &binary.right);
        }
        let right = self.expr(&binary.right);
        if let BinOp::Sub(_) = binary.op
            && let Some(tab) = self.last_tab(&left, &right)
        {
            return tab.node;
        }
        let (graph, right) = (self.graph(), right.node);
        let value = match binary.op {
            BinOp::Or(_) | BinOp::BitOr(_) | BinOp::BitOrAssign(_) => graph.or(left.node, right),
            BinOp::BitAnd(_) | BinOp::BitAndAssign(_) => graph.and(left.node, right),
            BinOp::BitXorAssign(_) if right == Node::TRUE => graph.not(left.node),
            BinOp::Eq(_) => graph.equal(left.node, right),
            BinOp::Ne(_) => {
                let equal = graph.equal(left.node, right);
                graph.not(equal)
            }
            _ => graph.unknown(),
        };
        if eventcov_syntax::is_assignment(binary.op) {
            self.write(left.cell, value);
        }
        value
    }

    /// `left && right`. What `right` binds stays bound, as in a chain of `let`.
    pub(super) fn conjunction(&mut self, left: Node, right: &'a Expr) -> Node {
        let mut bound = self.at.variables.clone();
        let then = |walk: &mut Self| {
            let value = walk.expr(right);
            bound.clone_from(&walk.at.variables);
            value
        };
        let value = self.branch(left, then, |_| Operand::of(Node::FALSE));
        self.at.variables = bound;
        value.node
    }

    fn assign(&mut self, target: &'a Expr, value: &Operand<'a>) {
        if let Expr::Tuple(targets) = target {
            for (index, target) in targets.elems.iter().enumerate() {
                let element = self.element(value, index);
                self.assign(target, &element);
            }
            return;
        }
        let place = self.expr(target);
        self.write(place.cell, value.node);
        // `let mut action = None` gets its type here, and `window = window.title(…)` keeps its kind.
        if let (Expr::Path(path), Some(cell @ Cell::Local(_))) = (target, place.cell) {
            self.learn(cell, value);
            if let (Some(name), Kind::Builder(_)) = (path.path.get_ident(), &value.kind) {
                self.bind(name.to_string(), value.clone(), true);
            }
        }
    }

    pub(super) fn field(&mut self, whole: &Operand<'a>, name: &str) -> Operand<'a> {
        let program = &self.frame.program;
        let is_foreign = !matches!(whole.kind, Kind::Plain | Kind::Guard);
        let index = name.parse::<usize>().ok();
        let is_guess = whole.of_type.is_none() && (index.is_some() || name == "inner");
        let field = program.field(whole.of_type.as_ref(), name);
        match (field.filter(|_| !is_foreign && !is_guess), index) {
            (Some(field), _) => self.held_in(field),
            (None, Some(index)) => self.element(whole, index),
            (None, None) if name == "inner" => whole.derived(whole.node),
            (None, None) => match whole.kind {
                Kind::Widget(_) => self.unknown().with(whole.kind.clone()),
                _ => self.unknown(),
            },
        }
    }

    fn held_in(&mut self, field: usize) -> Operand<'a> {
        let cell = Cell::Field(field);
        let value = Operand {
            cell: Some(cell),
            ..Operand::of(self.read(cell))
        };
        let field = &self.frame.program.fields[field];
        match field.written {
            Some(written) => self.typed(written, field.owner.as_ref(), value),
            None => value,
        }
    }

    /// A variant, a constant, a static or a function.
    pub(super) fn item(&mut self, path: &syn::Path) -> Operand<'a> {
        let (program, (owner, name)) = (&self.frame.program, path_end(path));
        let own = program.named(&owner, self.at.activation.own.as_ref());
        let is_foreign = own.is_none() && owner.starts_with(char::is_uppercase);
        let constant = program.constant(own.as_ref(), &name, self.at.activation.file);
        if let Some(constant) = constant.filter(|_| !is_foreign && self.work < self.allowance) {
            let (value, own) = (constant.value, constant.owner.clone());
            let outer = self.at.activation.clone();
            return self.scoped(|walk| {
                let (function, file) = (outer.function, outer.file);
                walk.at.variables = None;
                walk.at.activation = Activation {
                    function,
                    file,
                    own,
                    ..Activation::default()
                }
                .into();
                walk.expr(value)
            });
        }
        if let Some(variant) = self.variant(path) {
            return Operand {
                of_type: variant.own.map(|(owner, _)| owner),
                ..Operand::of(self.graph().make(&variant.name, &[]))
            };
        }
        let is_static = !is_foreign && name.starts_with(char::is_uppercase);
        if let Some(field) = self.frame.program.field(None, &name).filter(|_| is_static) {
            return self.held_in(field);
        }
        let (function, of_type) = (self.resolve_path(path), self.own_type(path));
        let span = path.segments.last().map(|last| last.ident.span());
        let kind = function
            .zip(span)
            .map(|(it, span)| Kind::Function(it, span));
        Operand {
            of_type,
            ..self.unknown().with(kind.unwrap_or_default())
        }
    }

    /// A value that lasts only for the frame, such as a function's result, gives its fields their
    /// values. One that lasts is a new one beside the others of its type, and so changes nothing.
    fn struct_literal(&mut self, literal: &'a syn::ExprStruct) -> Operand<'a> {
        literal.rest.iter().for_each(|rest| _ = self.expr(rest));
        let given = literal.fields.iter();
        let given = given.map(|it| (it.member.to_token_stream().to_string(), self.expr(&it.expr)));
        let given = Vec::from_iter(given);
        if let Some(variant) = self.variant(&literal.path).filter(|it| it.own.is_some()) {
            let mut parts = vec![Node::NONE; given.len()];
            for (name, value) in &given {
                let part = variant.position(name).and_then(|it| parts.get_mut(it));
                part.into_iter().for_each(|part| *part = value.node);
            }
            return Operand {
                of_type: variant.own.map(|(owner, _)| owner),
                ..Operand::of(self.graph().make(&variant.name, &parts))
            };
        }
        let of_type = self.own_type(&literal.path);
        let own = of_type
            .as_ref()
            .and_then(|it| self.frame.program.types.get(it));
        if own.is_some_and(|own| !own.is_kept) {
            for (name, value) in given {
                let field = self.frame.program.field(of_type.as_ref(), &name);
                self.write(field.map(Cell::Field), value.node);
            }
        }
        Operand {
            of_type,
            ..self.unknown()
        }
    }

    pub(super) fn macro_call(&mut self, call: &'a syn::Macro) -> Operand<'a> {
        match self.reading.macro_input(call) {
            Some(MacroInput::List(elements)) => self.list(elements),
            Some(MacroInput::Matches(value, pattern)) => {
                let value = self.expr(value);
                Operand::of(self.scoped(|walk| walk.pattern(pattern, value)))
            }
            None => {
                let stops = ["panic", "unreachable", "todo", "unimplemented"];
                match path_end(&call.path).1.as_str() {
                    name if stops.contains(&name) => self.has_left = true,
                    "bail" => return self.leave(true, Operand::of(Node::NONE)),
                    _ => {}
                }
                self.unknown()
            }
        }
    }

    /// Binds the variables of a loop, and notes one that tells its fixed choices apart.
    pub(super) fn bind_choice(&mut self, pattern: &'a Pat, element: Operand<'a>) {
        let outer = self.at.variables.clone();
        self.pattern(pattern, element);
        let bound = std::iter::successors(self.at.variables.as_ref(), |it| it.outer.as_ref());
        let is_new = |it: &&std::rc::Rc<_>| {
            outer
                .as_ref()
                .is_none_or(|old| !std::rc::Rc::ptr_eq(old, it))
        };
        let shown = bound.take_while(is_new).filter_map(|variable| {
            let (name, value) = (
                &variable.name,
                self.frame.graph.constant(variable.value.node)?,
            );
            if let Some(text) = value.strip_prefix('"') {
                // An icon makes a poor name.
                let rank = if text.contains(char::is_alphanumeric) {
                    0
                } else {
                    2
                };
                return Some((rank, name.clone(), text));
            }
            // `1.0` displays as `1`.
            let Some((owner, variant)) = value.split_once("::") else {
                return (!value.contains('.')).then(|| (3, name.clone(), &**value));
            };
            let derives = self.frame.program.types.get(owner).map(|own| &own.derives);
            let has = |wanted: &str| {
                derives.map_or(owner == "Key", |all| all.iter().any(|it| it == wanted))
            };
            (has("Debug") && has("Copy"))
                .then(|| (1, format!("format!(\"{{{name}:?}}\")"), variant))
        });
        // Of equals, this takes the one that was bound first.
        let best = shown
            .filter(|it| it.2 != "None")
            .max_by_key(|it| std::cmp::Reverse(it.0));
        let best = best.map(|(_, expression, label)| (expression, label.to_owned()));
        if let Some(turn) = &mut self.at.turn {
            turn.shown_by = best.or(turn.shown_by.take());
        }
    }
}
