//! The walk through a frame: its state, and where it begins.

mod calls;
mod control;
mod drawing;
mod expressions;
mod methods;
mod pages;
mod patterns;

use std::collections::BTreeSet;
use std::rc::Rc;

use eventcov_syntax::Anchor;
use proc_macro2::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use syn::Expr;

use self::control::Region;
use super::graph::{Graph, Name, Node, PathId, Term};
use super::{ContainerKind, Deed, FieldId, Frame, Program, Turn};
use crate::project::source::Reading;

/// Whether widgets take input here.
const ENABLED: Cell = Cell::Local(0);
/// Whether `ui.close()` has been called in the innermost container.
const CLOSED: Cell = Cell::Local(1);

pub(super) fn frame<'a>(reading: &'a Reading<'a>) -> Frame<'a> {
    // A function that seemed to be called by nothing may be found to be, by one that is walked later.
    let first = Walk::through(reading, Program::of(reading), &BTreeSet::new());
    let called = BTreeSet::from_iter(first.frame.calls.iter().map(|call| call.callee));
    match first.roots.iter().any(|root| called.contains(root)) {
        true => Walk::through(reading, first.frame.program, &called).frame,
        false => first.frame,
    }
}

struct Walk<'a> {
    reading: &'a Reading<'a>,
    frame: Frame<'a>,
    roots: Vec<usize>,
    walked: FxHashSet<usize>,
    state: State,
    path: PathId,
    /// The code so far has left by `return`, `break` or the like.
    has_left: bool,
    regions: Vec<Region<'a>>,
    at: Position<'a>,
    /// By site and `Position::run`.
    firings: FxHashMap<(usize, usize), usize>,
    runs: usize,
    known_calls: FxHashSet<(Anchor, usize)>,
    /// The innermost showing.
    inside: Option<usize>,
    /// The activation that began each showing which is open.
    showers: FxHashMap<usize, Rc<Activation<'a>>>,
    /// The firing of the annotated statement that owns the controls here.
    owner: Option<usize>,
    lent: Vec<drawing::Lent>,
    /// The types of the locals that were bound without one.
    local_types: FxHashMap<usize, Name>,
    /// The expressions walked so far.
    work: usize,
    /// The work after which no further function that draws nothing is entered.
    allowance: usize,
    /// How often the loops around this point repeat it.
    repeats: usize,
}

#[derive(Clone)]
struct State {
    fields: Rc<Vec<Node>>,
    locals: Rc<Vec<Node>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cell {
    Field(FieldId),
    Local(usize),
}

/// What a closure takes along.
#[derive(Clone, Default)]
struct Position<'a> {
    activation: Rc<Activation<'a>>,
    variables: Option<Rc<Variable<'a>>>,
    /// Tells the calls of a function apart, and the turns of a loop.
    run: usize,
    turn: Option<Turn>,
}

/// One call of a function.
#[derive(Default)]
struct Activation<'a> {
    function: usize,
    file: usize,
    /// What `Self` means.
    own: Option<Name>,
    draws: bool,
    caller: Option<(Rc<Activation<'a>>, CallSite<'a>)>,
}

#[derive(Clone, Copy)]
struct CallSite<'a> {
    expr: &'a Expr,
    name: Span,
}

struct Variable<'a> {
    name: String,
    value: Operand<'a>,
    outer: Option<Rc<Variable<'a>>>,
}

/// The value of an expression.
#[derive(Clone)]
struct Operand<'a> {
    node: Node,
    of_type: Option<Name>,
    /// It is known to be an `Option`, a list or the like of its type.
    is_wrapped: bool,
    /// Where it is kept.
    cell: Option<Cell>,
    /// A variable that is bound to it stands for that cell.
    is_reference: bool,
    kind: Kind<'a>,
}

#[derive(Clone, Default)]
enum Kind<'a> {
    #[default]
    Plain,
    Tuple(Rc<[Operand<'a>]>),
    Closure(&'a syn::ExprClosure, Position<'a>),
    /// One of the application's, with its name in the source.
    Function(usize, Span),
    /// What `lock()` gives: unwrapped, it is the value itself.
    Guard,
    /// A widget or its response, with the label if that is a constant.
    Widget(Option<Rc<str>>),
    Builder(Builder),
    /// What showing a modal gives, with whether `ui.close()` was called in it.
    Shown(Node),
    /// The rectangle or the size of the whole screen.
    Screen,
    /// The length of this list of variants.
    Length(Node),
}

/// A container that has not been shown yet.
#[derive(Clone)]
struct Builder {
    kind: ContainerKind,
    title: Option<Rc<str>>,
    /// What `open` was lent.
    flag: Option<Cell>,
}

impl<'a> Operand<'a> {
    fn of(node: Node) -> Self {
        Self {
            node,
            of_type: None,
            is_wrapped: false,
            cell: None,
            is_reference: false,
            kind: Kind::Plain,
        }
    }

    /// A value that is made from this one, and has its type.
    fn derived(&self, node: Node) -> Self {
        Self {
            of_type: self.of_type.clone(),
            ..Self::of(node)
        }
    }

    fn copied(self) -> Self {
        Self {
            cell: None,
            is_reference: false,
            ..self
        }
    }

    fn with(self, kind: Kind<'a>) -> Self {
        Self { kind, ..self }
    }
}

impl<'a> Walk<'a> {
    /// Walks every function that draws, from those that nothing calls.
    fn through(reading: &'a Reading<'a>, program: Program<'a>, called: &BTreeSet<usize>) -> Self {
        let mut graph = Graph::new();
        let fields = (0..program.fields.len()).map(|field| graph.add(Term::Initial(field)));
        let state = State {
            fields: Rc::new(fields.collect()),
            locals: Rc::new(vec![Node::TRUE, Node::FALSE]),
        };
        let names = reading.functions.iter().flat_map(|it| &it.calls);
        let names = FxHashSet::from_iter(names.map(|call| &call.name));
        let mut roots = Vec::from_iter(
            (0..reading.functions.len()).filter(|&it| program.body(it).is_some_and(|it| it.draws)),
        );
        roots.sort_by_key(|&root| {
            let is_app = program.body(root).and_then(|it| it.of_trait.as_deref()) == Some("App");
            let is_named = names.contains(&reading.functions[root].name);
            (called.contains(&root), !is_app, is_named)
        });
        let frame = Frame {
            program,
            graph,
            fields: Vec::new(),
            firings: Vec::new(),
            showings: Vec::new(),
            calls: Vec::new(),
            deeds: Vec::new(),
            requests: Vec::new(),
            needs: Default::default(),
            backdrops: Vec::new(),
            quits: Vec::new(),
        };
        let mut walk = Self {
            reading,
            frame,
            roots: Vec::new(),
            walked: FxHashSet::default(),
            state,
            path: PathId::default(),
            has_left: false,
            regions: Vec::new(),
            at: Position::default(),
            firings: FxHashMap::default(),
            runs: 0,
            known_calls: FxHashSet::default(),
            inside: None,
            showers: FxHashMap::default(),
            owner: None,
            lent: Vec::new(),
            local_types: FxHashMap::default(),
            work: 0,
            allowance: 0,
            repeats: 1,
        };
        for root in roots {
            if !walk.walked.contains(&root) {
                walk.roots.push(root);
                walk.enter_root(root);
            }
        }
        walk.frame.fields = walk.state.fields.to_vec();
        walk
    }

    fn root(&self) -> usize {
        self.roots.last().copied().unwrap_or_default()
    }

    fn graph(&mut self) -> &mut Graph {
        &mut self.frame.graph
    }

    fn unknown(&mut self) -> Operand<'a> {
        Operand::of(self.graph().unknown())
    }

    fn new_run(&mut self) {
        self.runs += 1;
        self.at.run = self.runs;
    }

    fn read(&mut self, cell: Cell) -> Node {
        let held = match cell {
            Cell::Field(field) => self.state.fields.get(field),
            Cell::Local(local) => self.state.locals.get(local),
        };
        held.copied().unwrap_or_else(|| self.graph().unknown())
    }

    fn write(&mut self, cell: Option<Cell>, value: Node) {
        match cell {
            Some(Cell::Local(local)) if local < self.state.locals.len() => {
                Rc::make_mut(&mut self.state.locals)[local] = value;
            }
            Some(Cell::Field(field)) if field < self.state.fields.len() => {
                self.note_deed(Some((field, value)));
                let is_seen =
                    self.frame.graph.step(self.path).condition == self.state.fields[field];
                if is_seen && value == Node::FALSE {
                    let request = self.graph().add(Term::Initial(field));
                    self.frame.requests.push(request);
                }
                let written = self.frame.graph.add(Term::Written(self.path, value));
                Rc::make_mut(&mut self.state.fields)[field] = written;
            }
            _ => self.note_deed(None),
        }
    }

    fn note_deed(&mut self, write: Option<(FieldId, Node)>) {
        let (graph, path) = (&self.frame.graph, self.path);
        if graph.depends_on_firing(path) || write.is_some_and(|(_, it)| graph.has_firing(it)) {
            self.frame.deeds.push(Deed { path, write });
        }
    }

    fn new_local(&mut self, value: Node) -> Cell {
        self.local_types.remove(&self.state.locals.len());
        Rc::make_mut(&mut self.state.locals).push(value);
        Cell::Local(self.state.locals.len() - 1)
    }

    fn bind(&mut self, name: String, value: Operand<'a>, is_mutable: bool) {
        let value = match value.cell {
            Some(_) if value.is_reference => value,
            _ if is_mutable => Operand {
                cell: Some(self.new_local(value.node)),
                ..value.copied()
            },
            _ => value.copied(),
        };
        let outer = self.at.variables.take();
        self.at.variables = Some(Rc::new(Variable { name, value, outer }));
    }

    fn variable(&mut self, name: &str) -> Option<Operand<'a>> {
        let mut all = std::iter::successors(self.at.variables.as_ref(), |it| it.outer.as_ref());
        let mut value = all.find(|variable| variable.name == name)?.value.clone();
        if let Some(cell) = value.cell {
            value.node = self.read(cell);
        }
        if let (Some(Cell::Local(local)), None) = (value.cell, &value.of_type) {
            value.of_type = self.local_types.get(&local).cloned();
            value.is_wrapped = value.of_type.is_some();
        }
        Some(value)
    }

    /// Runs `walk`, and then forgets the variables that it bound.
    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at.clone();
        let result = walk(self);
        self.at = outer;
        result
    }

    fn typed(&self, written: &syn::Type, own: Option<&Name>, value: Operand<'a>) -> Operand<'a> {
        let Some(of_type) = self.frame.program.type_of(written, own) else {
            return value;
        };
        let outermost = crate::project::audit::type_name(written);
        Operand {
            is_wrapped: ["Option", "Vec", "VecDeque", "Result"].contains(&&*outermost),
            of_type: Some(of_type),
            ..value
        }
    }
}
