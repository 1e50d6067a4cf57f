//! Calls of the application's own functions and closures, which the walk enters.

use std::rc::Rc;

use quote::ToTokens;
use syn::{Expr, ExprMethodCall, FnArg, ReturnType};

use super::super::DrawingCall;
use super::super::graph::{NONE, Name, Node, SOME};
use super::super::program::Field;
use super::patterns::path_end;
use super::{Activation, CallSite, Cell, Kind, Operand, Position, Walk};
use crate::project::audit::mentions;

/// A function with no more calls than this is entered even if it can change nothing.
const GETTER_SIZE: usize = 40;
/// The expressions that one call from drawing code into other code may take.
const WORK_PER_CALL: usize = 20_000;
/// Past this many expressions, no function is entered a second time.
const MOST_WORK: usize = 4_000_000;
const DEEPEST: usize = 32;

impl<'a> Walk<'a> {
    /// What a root is lent lasts from frame to frame, as a field does.
    pub(super) fn enter_root(&mut self, function: usize) {
        let Some(body) = self.frame.program.body(function) else {
            return;
        };
        let mut arguments = Vec::new();
        for input in &body.signature.inputs {
            let name = match input {
                FnArg::Typed(typed) => typed.pat.to_token_stream().to_string(),
                FnArg::Receiver(_) => "self".to_owned(),
            };
            let (field, owner, written) = (self.frame.program.fields.len(), None, None);
            let fields = &self.frame.program.fields;
            let is_it = |it: &Field<'_>| it.owner.is_none() && it.name == name;
            let field = fields.iter().position(is_it).unwrap_or(field);
            if field == fields.len() {
                self.frame.program.fields.push(Field {
                    owner,
                    name,
                    written,
                });
                let initial = self.graph().add(super::Term::Initial(field));
                Rc::make_mut(&mut self.state.fields).push(initial);
            }
            arguments.push(Operand {
                cell: Some(Cell::Field(field)),
                is_reference: true,
                ..Operand::of(self.read(Cell::Field(field)))
            });
        }
        self.allowance = usize::MAX;
        self.enter(function, None, arguments);
    }

    pub(super) fn function_call(&mut self, expr: &'a Expr, call: &'a syn::ExprCall) -> Operand<'a> {
        let path = match &*call.func {
            Expr::Path(path) => Some(&path.path),
            _ => None,
        };
        let name = path.and_then(|path| path.segments.last());
        let name = name.map_or(call.paren_token.span.open(), |last| last.ident.span());
        let (site, function) = (CallSite { expr, name }, self.expr(&call.func));
        let arguments = self.operands(&call.args);
        if let Some(variant) = path.and_then(|path| self.variant(path)) {
            let parts = Vec::from_iter(arguments.iter().map(|argument| argument.node));
            return match (variant.name.as_str(), arguments.into_iter().next()) {
                (SOME, Some(held)) => self.wrapped(held),
                (NONE, _) => Operand::of(Node::NONE),
                (name, _) => Operand {
                    of_type: variant.own.map(|(owner, _)| owner),
                    ..Operand::of(self.graph().make(name, &parts))
                },
            };
        }
        match (&function.kind, path) {
            (Kind::Closure(..) | Kind::Function(..), _) => self.invoke(site, &function, arguments),
            (_, Some(path)) => self.foreign_function(site, path, arguments),
            _ => self.unknown(),
        }
    }

    pub(super) fn method_call(
        &mut self,
        site: CallSite<'a>,
        call: &'a ExprMethodCall,
    ) -> Operand<'a> {
        let receiver = self.expr(&call.receiver);
        let arguments = self.operands(&call.args);
        let name = call.method.to_string();
        let mut methods = self.methods_of(&receiver, &name, &arguments);
        if methods.is_empty() || receiver.is_wrapped {
            if let Some(value) = self.known_method(site, &name, &receiver, &arguments) {
                return value;
            }
            methods = self.only_method(&receiver, &name, &arguments);
        }
        if methods.is_empty() {
            for function in self.frame.program.behind_macro(&name) {
                // Nothing is known of what the macro's method hands on.
                self.call(site, site.name, function, Vec::new());
            }
            return self.foreign_method(site, &name, &receiver, &arguments);
        }
        let receiver = Operand {
            is_reference: true,
            ..receiver
        };
        self.one_of(site, &methods, &[&[receiver], &arguments[..]].concat())
    }

    /// Calls one of the implementations of a trait's method.
    fn one_of(
        &mut self,
        site: CallSite<'a>,
        methods: &[usize],
        arguments: &[Operand<'a>],
    ) -> Operand<'a> {
        let call = |walk: &mut Self, method| walk.call(site, site.name, method, arguments.to_vec());
        match methods {
            [] => self.unknown(),
            &[only] => call(self, only),
            [first, others @ ..] => {
                let condition = self.graph().unknown();
                let others = |walk: &mut Self| walk.one_of(site, others, arguments);
                self.branch(condition, |walk| call(walk, *first), others)
            }
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = (usize, &super::super::program::Body<'a>)> {
        let all = self.frame.program.by_name.get(name).into_iter().flatten();
        all.filter_map(|&function| Some((function, self.frame.program.body(function)?)))
    }

    fn methods_of(
        &self,
        receiver: &Operand<'a>,
        name: &str,
        arguments: &[Operand<'a>],
    ) -> Vec<usize> {
        let Some(own) = receiver
            .of_type
            .as_ref()
            .filter(|_| matches!(receiver.kind, Kind::Plain))
        else {
            return Vec::new();
        };
        let methods = self.named(name).filter(|(_, body)| {
            let is_of_type =
                body.owner.as_ref() == Some(own) || body.of_trait.as_ref() == Some(own);
            is_of_type && takes(body.signature, arguments)
        });
        methods.map(|(method, _)| method).collect()
    }

    /// Where the type says nothing, the name must be one that foreign code is unlikely to share.
    fn only_method(
        &self,
        receiver: &Operand<'a>,
        name: &str,
        arguments: &[Operand<'a>],
    ) -> Vec<usize> {
        let methods = Vec::from_iter(
            self.named(name)
                .filter(|it| takes(it.1.signature, arguments)),
        );
        let is_telling = name.contains('_') || name.len() >= 8;
        let is_extension = |body: &super::super::program::Body<'_>| {
            let owner = body.owner.as_deref().unwrap_or_default();
            self.frame.program.named(owner, None).is_none()
        };
        let is_one_trait = |first: &Option<Name>| {
            first.is_some() && methods.iter().all(|it| it.1.of_trait == *first)
        };
        let is_known = match &methods[..] {
            _ if receiver.is_wrapped => false,
            [(_, only)] => is_telling || is_extension(only) && only.draws,
            [(_, first), ..] => is_telling && is_one_trait(&first.of_trait),
            [] => false,
        };
        (methods.iter().filter(|_| is_known).map(|it| it.0)).collect()
    }

    pub(super) fn resolve_path(&self, path: &syn::Path) -> Option<usize> {
        let (owner, name) = path_end(path);
        let own = (self.frame.program).named(&owner, self.at.activation.own.as_ref());
        if own.is_none() && owner.starts_with(char::is_uppercase) {
            return None;
        }
        let candidates = Vec::from_iter(self.named(&name).filter(|(_, body)| body.owner == own));
        let is_near = |function: usize, file: usize| match owner.as_str() {
            "" | "self" => file == self.at.activation.file,
            module => self.reading.functions[function]
                .position
                .path
                .split("::")
                .any(|it| it == module),
        };
        let near = candidates.iter().find(|(it, body)| is_near(*it, body.file));
        // `module::name` may be a foreign function, unless a module of that name re-exports it.
        let is_ours = own.is_some()
            || ["", "self", "super", "crate"].contains(&&*owner)
            || self.reading.has_module(&owner);
        let only = candidates
            .first()
            .filter(|_| is_ours && candidates.len() == 1);
        near.or(only).map(|(function, _)| *function)
    }

    /// Calls a closure, or a function that is held as a value.
    pub(super) fn invoke(
        &mut self,
        site: CallSite<'a>,
        callee: &Operand<'a>,
        arguments: Vec<Operand<'a>>,
    ) -> Operand<'a> {
        let (closure, position) = match &callee.kind {
            &Kind::Function(function, name) => return self.call(site, name, function, arguments),
            Kind::Closure(closure, position) if self.regions.len() < 8 * DEEPEST => {
                (*closure, position)
            }
            _ => return self.unknown(),
        };
        self.note_contents(closure, &position.activation);
        self.region(true, |walk| {
            let is_local = Rc::ptr_eq(&position.activation, &walk.at.activation);
            let (run, turn) = (walk.at.run, walk.at.turn.clone());
            walk.at = position.clone();
            if is_local {
                (walk.at.run, walk.at.turn) = (run, turn);
            }
            // A closure that the application calls by name draws anew each time.
            if is_local && matches!(site.expr, Expr::Call(call) if matches!(&*call.func, Expr::Path(it) if it.path.get_ident().is_some())) {
                walk.new_run();
            }
            let mut arguments = arguments.into_iter();
            for input in &closure.inputs {
                let argument = arguments.next().unwrap_or_else(|| walk.unknown());
                walk.bind_choice(input, argument);
            }
            walk.expr(&closure.body)
        })
    }

    /// `name` is where the source names the function.
    pub(super) fn call(
        &mut self,
        site: CallSite<'a>,
        name: proc_macro2::Span,
        function: usize,
        arguments: Vec<Operand<'a>>,
    ) -> Operand<'a> {
        let Some(body) = self.frame.program.body(function) else {
            return self.unknown();
        };
        let callers =
            std::iter::successors(Some(&self.at.activation), |it| Some(&it.caller.as_ref()?.0));
        let callers = Vec::from_iter(callers.map(|activation| activation.function));
        let has_closure = arguments
            .iter()
            .any(|it| matches!(it.kind, Kind::Closure(..)));
        let is_recursive = callers.contains(&function);
        let (draws, matters) = (
            body.draws,
            body.may_write || body.size <= GETTER_SIZE || has_closure,
        );
        let (signature, own) = (body.signature, body.owner.clone());
        if draws && !is_recursive && self.known_calls.insert((site.expr.into(), function)) {
            let path = |function: usize| &self.reading.functions[function].position.path;
            tracing::trace!(
                caller = path(self.at.activation.function),
                callee = path(function),
                "found a call that draws"
            );
            self.frame.calls.push(DrawingCall {
                caller: self.at.activation.function,
                callee: function,
                expr: site.expr,
                names: [name, site.name],
            });
        }
        let outer = self.allowance;
        let is_affordable = self.work < MOST_WORK || !self.walked.contains(&function);
        self.allowance = match draws {
            true => usize::MAX,
            false => outer.min(self.work + WORK_PER_CALL),
        };
        let is_entered = (draws || matters && self.work < outer)
            && is_affordable
            && !is_recursive
            && callers.len() < DEEPEST;
        let value = match is_entered {
            true => self.enter(function, Some(site), arguments),
            false => self.call_back(site, None, &arguments).unwrap_or_else(|| {
                self.note_deed(None);
                self.unknown()
            }),
        };
        self.allowance = outer;
        match &signature.output {
            ReturnType::Type(_, written) => self.typed(written, own.as_ref(), value),
            ReturnType::Default => value,
        }
    }

    fn enter(
        &mut self,
        function: usize,
        site: Option<CallSite<'a>>,
        arguments: Vec<Operand<'a>>,
    ) -> Operand<'a> {
        let Some(body) = self.frame.program.body(function) else {
            return self.unknown();
        };
        let (signature, block, own) = (body.signature, body.block, body.owner.clone());
        let activation = Activation {
            function,
            file: body.file,
            own: own.clone(),
            draws: body.draws,
            caller: site.map(|site| (self.at.activation.clone(), site)),
        };
        self.walked.insert(function);
        self.region(true, |walk| {
            walk.at = Position {
                activation: activation.into(),
                ..Position::default()
            };
            walk.new_run();
            let mut arguments = arguments.into_iter();
            for input in &signature.inputs {
                let argument = arguments.next().unwrap_or_else(|| walk.unknown());
                match input {
                    FnArg::Typed(typed) => {
                        let argument = walk.typed(&typed.ty, own.as_ref(), argument);
                        walk.pattern(&typed.pat, argument);
                    }
                    FnArg::Receiver(_) => {
                        let (of_type, is_wrapped) = (own.clone(), false);
                        walk.bind(
                            "self".to_owned(),
                            Operand {
                                of_type,
                                is_wrapped,
                                ..argument
                            },
                            false,
                        );
                    }
                }
            }
            walk.block(block)
        })
    }

    /// Foreign code is taken to call each closure that it is given, once, and the drawing methods
    /// of the traits that an argument implements. The value is that of the last closure.
    pub(super) fn call_back(
        &mut self,
        site: CallSite<'a>,
        given: Option<&Operand<'a>>,
        arguments: &[Operand<'a>],
    ) -> Option<Operand<'a>> {
        let mut value = None;
        for argument in arguments {
            if let Kind::Closure(..) | Kind::Function(..) = argument.kind {
                value = Some(self.invoke(site, argument, given.into_iter().cloned().collect()));
            }
            for method in self.callbacks(argument) {
                self.call(site, site.name, method, vec![argument.clone()]);
            }
        }
        value
    }

    fn callbacks(&self, argument: &Operand<'a>) -> Vec<usize> {
        let program = &self.frame.program;
        if argument.of_type.is_none() || argument.is_wrapped || !self.at.activation.draws {
            return Vec::new();
        }
        let is_callback = |function: &usize| {
            program.body(*function).is_some_and(|body| {
                let of_trait = body.of_trait.as_deref().filter(|&it| it != "App");
                let is_foreign = of_trait.is_some_and(|it| program.named(it, None).is_none());
                body.draws && is_foreign && body.owner == argument.of_type
            })
        };
        (0..program.bodies.len()).filter(is_callback).collect()
    }
}

fn takes(method: &syn::Signature, arguments: &[Operand<'_>]) -> bool {
    let has_closure = arguments
        .iter()
        .any(|it| matches!(it.kind, Kind::Closure(..)));
    method.receiver().is_some()
        && method.inputs.len() == arguments.len() + 1
        && (!has_closure || mentions(method.to_token_stream(), &["Fn", "FnMut", "FnOnce"]))
}
