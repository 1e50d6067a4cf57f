//! What the walk knows of the standard library: options, lists, cells and channels.

use super::super::graph::{Node, SOME};
use super::patterns::path_end;
use super::{CallSite, Cell, Kind, Operand, Walk};

impl<'a> Walk<'a> {
    pub(super) fn wrapped(&mut self, value: Operand<'a>) -> Operand<'a> {
        let some = value.derived(self.graph().some(value.node));
        Operand {
            is_wrapped: true,
            ..some.with(value.kind.inside())
        }
    }

    pub(super) fn unwrapped(&mut self, value: Operand<'a>) -> Operand<'a> {
        if let Kind::Guard = value.kind {
            return value.with(Kind::Plain);
        }
        let inner = value.derived(self.graph().part(value.node, SOME, 0));
        inner.with(value.kind.inside())
    }

    /// A local that began as `None` or as an empty list has the type of what is put in it.
    pub(super) fn learn(&mut self, cell: Cell, value: &Operand<'a>) {
        if let (Cell::Local(local), Some(of_type)) = (cell, &value.of_type) {
            self.local_types.insert(local, of_type.clone());
        }
    }

    /// `None` if the method is not one of those that are known.
    pub(super) fn known_method(
        &mut self,
        site: CallSite<'a>,
        name: &str,
        receiver: &Operand<'a>,
        arguments: &[Operand<'a>],
    ) -> Option<Operand<'a>> {
        let (node, own) = (receiver.node, receiver.clone());
        let is_some = self.graph().is(node, SOME);
        Some(match (name, arguments) {
            (
                "as_mut" | "as_ref" | "as_deref" | "as_deref_mut" | "borrow" | "borrow_mut"
                | "get_mut" | "iter" | "iter_mut" | "by_ref" | "as_slice",
                [],
            ) => Operand {
                is_reference: true,
                ..own
            },
            ("lock" | "try_lock" | "read" | "write", []) => Operand {
                is_reference: true,
                ..own.with(Kind::Guard)
            },
            (
                "clone" | "cloned" | "copied" | "to_owned" | "to_vec" | "to_string" | "as_str"
                | "into" | "into_iter" | "collect" | "rev" | "ok" | "get" | "first" | "last"
                | "front" | "back" | "last_mut" | "first_mut" | "next",
                [],
            )
            | ("load" | "ok_or" | "ok_or_else" | "map_err" | "context" | "with_context", [_]) => {
                own.copied()
            }
            ("unwrap", []) | ("expect", [_]) => self.unwrapped(own),
            ("is_some" | "is_ok", []) => Operand::of(is_some),
            ("is_none" | "is_err", []) => Operand::of(self.graph().not(is_some)),
            ("is_empty", []) if self.frame.graph.string(node).is_none() => {
                Operand::of(self.graph().not(is_some))
            }
            ("len", []) if self.holds_tabs(receiver) => self.unknown().with(Kind::Length(node)),
            ("saturating_sub", [less]) => self.last_tab(receiver, less)?,
            ("get" | "get_mut", [index]) => {
                let tab = self.chosen_tab(receiver, index)?;
                self.branch(
                    is_some,
                    |walk| walk.wrapped(tab),
                    |_| Operand::of(Node::NONE),
                )
            }
            ("enumerate", []) => self.enumerated(receiver),
            ("then" | "then_some", [then]) => {
                let then = |walk: &mut Self| {
                    let value = walk.value_or_call(site, then);
                    walk.wrapped(value)
                };
                self.branch(node, then, |_| Operand::of(Node::NONE))
            }
            ("for_each", [body]) => {
                self.each(receiver, |walk, element| {
                    walk.invoke(site, body, vec![element])
                });
                Operand::of(Node::NONE)
            }
            _ => match self.changing_method(name, receiver, arguments) {
                Some(value) => value,
                None => self.option_method(site, name, receiver, arguments)?,
            },
        })
    }

    fn changing_method(
        &mut self,
        name: &str,
        receiver: &Operand<'a>,
        arguments: &[Operand<'a>],
    ) -> Option<Operand<'a>> {
        let (mut cell, mut old) = (receiver.cell, receiver.clone().copied());
        let carried = arguments.first().unwrap_or(receiver).of_type.as_ref();
        if ["send", "try_send", "try_recv", "try_iter"].contains(&name) {
            let channel = Cell::Field(self.frame.program.channel(carried?)?);
            (cell, old.node) = (Some(channel), self.read(channel));
        }
        let graph = self.graph();
        let new = match (name, arguments) {
            ("take" | "clear" | "try_iter", []) | ("drain", [_]) => Node::NONE,
            ("pop" | "pop_front" | "pop_back" | "try_recv", []) => {
                let (is_some, rest) = (graph.is(old.node, SOME), graph.part(old.node, SOME, 1));
                graph.choice(is_some, rest, Node::NONE)
            }
            ("push" | "push_back" | "push_front" | "send" | "try_send", [element]) => {
                graph.push_on(old.node, element.node)
            }
            ("extend" | "append", [more]) => [1, 0].into_iter().fold(old.node, |list, back| {
                let rest = (0..back).fold(more.node, |rest, _| graph.part(rest, SOME, 1));
                let (is_there, element) = (graph.is(rest, SOME), graph.part(rest, SOME, 0));
                let longer = graph.push_on(list, element);
                graph.choice(is_there, longer, list)
            }),
            ("replace" | "insert" | "get_or_insert", [value]) => graph.some(value.node),
            ("get_or_insert_with", [_]) | ("get_or_insert_default", []) => {
                let value = graph.unknown();
                graph.some(value)
            }
            ("set" | "clone_from", [value]) | ("store" | "swap", [value, _])
                if name != "swap"
                    || graph
                        .constant(value.node)
                        .is_some_and(|it| it.parse::<bool>().is_ok()) =>
            {
                value.node
            }
            _ => return None,
        };
        self.write(cell, new);
        if let Some((cell, element)) = cell.zip(arguments.first()) {
            self.learn(cell, element);
        }
        if name.starts_with("get_or_insert") || name == "insert" {
            old = old.derived(self.graph().unknown());
        }
        Some(old)
    }

    fn option_method(
        &mut self,
        site: CallSite<'a>,
        name: &str,
        option: &Operand<'a>,
        arguments: &[Operand<'a>],
    ) -> Option<Operand<'a>> {
        // On a fixed list these are an iterator's, and the closure is the body of a loop.
        let is_list = self
            .frame
            .graph
            .elements(option.node)
            .is_some_and(|all| all.len() > 1);
        if let (true, "map" | "filter" | "any" | "filter_map", [body]) = (is_list, name, arguments)
        {
            self.each(option, |walk, element| {
                walk.invoke(site, body, vec![element])
            });
            return Some(self.unknown());
        }
        let constant = Operand::of;
        let (function, otherwise) = match (name, arguments) {
            ("map" | "and_then" | "filter", [function]) => (Some(function), constant(Node::NONE)),
            ("is_some_and" | "is_ok_and", [function]) => (Some(function), constant(Node::FALSE)),
            ("is_none_or", [function]) => (Some(function), constant(Node::TRUE)),
            ("map_or" | "map_or_else", [default, function]) => (Some(function), default.clone()),
            ("unwrap_or" | "unwrap_or_else" | "or" | "or_else", [default]) => {
                (None, default.clone())
            }
            ("flatten", []) => (None, constant(Node::NONE)),
            _ => return None,
        };
        let is_some = self.graph().is(option.node, SOME);
        let then = |walk: &mut Self| {
            let inner = walk.unwrapped(option.clone());
            let Some(function) = function else {
                return if name.starts_with("or") {
                    option.clone().copied()
                } else {
                    inner
                };
            };
            let value = walk.invoke(site, function, vec![inner]);
            match name {
                "map" => walk.wrapped(value),
                "filter" => {
                    option.derived(walk.graph().choice(value.node, option.node, Node::NONE))
                }
                _ => value,
            }
        };
        Some(self.branch(is_some, then, |walk| walk.value_or_call(site, &otherwise)))
    }

    fn value_or_call(&mut self, site: CallSite<'a>, value: &Operand<'a>) -> Operand<'a> {
        match value.kind {
            Kind::Closure(..) | Kind::Function(..) => self.invoke(site, value, Vec::new()),
            _ => value.clone(),
        }
    }

    fn enumerated(&mut self, list: &Operand<'a>) -> Operand<'a> {
        let Some(elements) = self.frame.graph.elements(list.node) else {
            return list.derived(self.graph().unknown());
        };
        let pairs = elements.into_iter().enumerate();
        list.derived(pairs.fold(Node::NONE, |all, (index, element)| {
            let index = Operand::of(self.graph().make(&index.to_string(), &[]));
            let pair = self.tuple(vec![index, Operand::of(element)]).node;
            self.graph().push_on(all, pair)
        }))
    }

    pub(super) fn foreign_function(
        &mut self,
        site: CallSite<'a>,
        path: &syn::Path,
        arguments: Vec<Operand<'a>>,
    ) -> Operand<'a> {
        let (owner, name) = path_end(path);
        let own = (self.frame.program).named(&owner, self.at.activation.own.as_ref());
        match (owner.as_str(), name.as_str(), &arguments[..]) {
            ("mem" | "", "take", [place]) | ("mem" | "", "replace", [place, _]) => {
                // A flag that is `None` is not `true` either.
                let new = arguments.get(1).map_or(Node::NONE, |value| value.node);
                self.write(place.cell, new);
                place.clone().copied()
            }
            ("Vec" | "VecDeque" | "String", "new" | "with_capacity", _) => Operand::of(Node::NONE),
            (
                "Box" | "Rc" | "Arc" | "Mutex" | "RefCell" | "String",
                "new" | "from" | "clone",
                [value],
            ) => value.clone(),
            ("process", "exit", _) => {
                self.frame.quits.push(self.path);
                Operand::of(Node::NONE)
            }
            (_, "iter" | "default", []) if own.is_some() => self.derived_function(own, &name),
            _ if own.is_some() || self.own_type(path).is_some() => {
                let of_type = own.or(self.own_type(path));
                Operand {
                    of_type,
                    ..self.unknown()
                }
            }
            _ => self.egui_function(site, &owner, &name, &arguments),
        }
    }

    /// `Default::default`, and the `iter` over an enum's variants that strum derives.
    fn derived_function(&mut self, of_type: Option<super::Name>, name: &str) -> Operand<'a> {
        let program = &self.frame.program;
        let Some((owner, own)) = of_type
            .as_ref()
            .and_then(|it| program.types.get_key_value(it))
        else {
            return self.unknown();
        };
        let graph = &mut self.frame.graph;
        if name == "iter" {
            let variants = own
                .variants
                .iter()
                .map(|it| format!("{owner}::{}", it.ident));
            let list = variants.fold(Node::NONE, |list, variant| {
                let variant = graph.make(&variant, &[]);
                graph.push_on(list, variant)
            });
            return Operand {
                of_type,
                ..Operand::of(list)
            };
        }
        let fields = own.fields.iter().filter(|_| !own.is_kept);
        let defaults = fields.filter_map(|&field| {
            let default = program.default_of(program.fields[field].written?)?;
            Some((Cell::Field(field), graph.make(&default, &[])))
        });
        for (cell, value) in Vec::from_iter(defaults) {
            self.write(Some(cell), value);
        }
        Operand {
            of_type,
            ..self.unknown()
        }
    }
}
