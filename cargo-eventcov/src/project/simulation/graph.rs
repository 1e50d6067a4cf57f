//! Formulas, which share their parts, and the conditions on the way to a piece of code.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::FieldId;

pub(crate) type Name = Rc<str>;

/// `Some`, `Ok` and a list that is not empty. A list's parts are its last element and the rest.
pub(super) const SOME: &str = "Some";
/// `None`, `Err` and the empty list.
pub(super) const NONE: &str = "None";
pub(super) const TRUE: &str = "true";
pub(super) const FALSE: &str = "false";
pub(super) const TUPLE: &str = "()";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    pub(super) const TRUE: Self = Self(0);
    pub(super) const FALSE: Self = Self(1);
    pub(super) const NONE: Self = Self(2);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    /// A variant with its parts. A literal is one whose name is its text, a string's after a `"`.
    Make(Name, Rc<[Node]>),
    /// Whether the firing of this index happens.
    Fired(usize),
    /// A field when the frame begins.
    Initial(FieldId),
    Unknown(usize),
    /// If, then, else.
    Choice(Node, Node, Node),
    Is(Node, Name),
    /// A part of a value, if that is this variant.
    Part(Node, Name, usize),
    /// A value that was put in a field there.
    Written(PathId, Node),
}

/// The conditions on the way to a piece of code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PathId(u32);

pub(super) struct Step {
    pub(super) before: PathId,
    pub(super) condition: Node,
    has_firing: bool,
}

pub(super) struct Graph {
    /// Each with whether it depends on a firing.
    terms: Vec<(Term, bool)>,
    nodes: FxHashMap<Term, Node>,
    steps: Vec<Step>,
}

impl Graph {
    pub(super) fn new() -> Self {
        let start = Step {
            before: PathId::default(),
            condition: Node::TRUE,
            has_firing: false,
        };
        let mut graph = Self {
            terms: Vec::new(),
            nodes: FxHashMap::default(),
            steps: vec![start],
        };
        for name in [TRUE, FALSE, NONE] {
            graph.make(name, &[]);
        }
        graph
    }

    pub(super) fn term(&self, node: Node) -> &Term {
        &self.terms[node.0 as usize].0
    }

    pub(super) fn has_firing(&self, node: Node) -> bool {
        self.terms[node.0 as usize].1
    }

    pub(super) fn add(&mut self, term: Term) -> Node {
        if let Some(&node) = self.nodes.get(&term) {
            return node;
        }
        let node = self.push(term.clone());
        self.nodes.insert(term, node);
        node
    }

    fn push(&mut self, term: Term) -> Node {
        let any = |nodes: &[Node]| nodes.iter().any(|&node| self.has_firing(node));
        let has_firing = match &term {
            Term::Fired(_) => true,
            Term::Initial(_) | Term::Unknown(_) => false,
            Term::Make(_, parts) => any(parts),
            &Term::Choice(condition, then, otherwise) => any(&[condition, then, otherwise]),
            &(Term::Is(value, _) | Term::Part(value, ..) | Term::Written(_, value)) => {
                any(&[value])
            }
        };
        self.terms.push((term, has_firing));
        Node(self.terms.len() as u32 - 1)
    }

    pub(super) fn unknown(&mut self) -> Node {
        self.push(Term::Unknown(self.terms.len()))
    }

    pub(super) fn make(&mut self, name: &str, parts: &[Node]) -> Node {
        self.add(Term::Make(name.into(), parts.into()))
    }

    pub(super) fn some(&mut self, value: Node) -> Node {
        self.push_on(Node::NONE, value)
    }

    pub(super) fn push_on(&mut self, list: Node, element: Node) -> Node {
        self.make(SOME, &[element, list])
    }

    pub(super) fn choice(&mut self, condition: Node, then: Node, otherwise: Node) -> Node {
        match (condition, then, otherwise) {
            (Node::FALSE, ..) => otherwise,
            _ if condition == Node::TRUE || then == otherwise => then,
            (_, Node::TRUE, Node::FALSE) => condition,
            _ => self.add(Term::Choice(condition, then, otherwise)),
        }
    }

    pub(super) fn not(&mut self, condition: Node) -> Node {
        self.choice(condition, Node::FALSE, Node::TRUE)
    }

    pub(super) fn and(&mut self, one: Node, other: Node) -> Node {
        self.choice(one, other, Node::FALSE)
    }

    pub(super) fn or(&mut self, one: Node, other: Node) -> Node {
        self.choice(one, Node::TRUE, other)
    }

    /// Of a type with two variants, only the first is ever asked for.
    pub(super) fn is(&mut self, value: Node, name: &str) -> Node {
        match (name, self.term(value)) {
            (_, Term::Make(made, _)) if **made == *name => Node::TRUE,
            (_, Term::Make(..)) => Node::FALSE,
            (TRUE, _) => value,
            (FALSE, _) => self.not(value),
            (NONE, _) => {
                let is_some = self.is(value, SOME);
                self.not(is_some)
            }
            _ => self.add(Term::Is(value, name.into())),
        }
    }

    pub(super) fn part(&mut self, value: Node, name: &str, index: usize) -> Node {
        match self.term(value) {
            Term::Make(made, parts) if **made == *name && index < parts.len() => parts[index],
            _ => self.add(Term::Part(value, name.into(), index)),
        }
    }

    pub(super) fn equal(&mut self, one: Node, other: Node) -> Node {
        let (value, name, parts) = match (self.term(one), self.term(other)) {
            (_, Term::Make(name, parts)) => (one, name.clone(), parts.clone()),
            (Term::Make(name, parts), _) => (other, name.clone(), parts.clone()),
            _ => return self.unknown(),
        };
        let mut all = self.is(value, &name);
        let compared = if &*name == SOME { 1 } else { parts.len() };
        for (index, &wanted) in parts.iter().enumerate().take(compared) {
            let part = self.part(value, &name, index);
            let same = self.equal(part, wanted);
            all = self.and(all, same);
        }
        all
    }

    /// The name of a variant without parts, or of a literal.
    pub(super) fn constant(&self, node: Node) -> Option<&Name> {
        match self.term(node) {
            Term::Make(name, parts) if parts.is_empty() => Some(name),
            _ => None,
        }
    }

    pub(super) fn string(&self, node: Node) -> Option<&str> {
        self.constant(node)?.strip_prefix('"')
    }

    /// The elements of a list that is the same in every frame.
    pub(super) fn elements(&self, mut list: Node) -> Option<Vec<Node>> {
        let mut elements = Vec::new();
        while list != Node::NONE {
            match self.term(list) {
                Term::Make(name, parts) if &**name == SOME => {
                    elements.push(parts[0]);
                    list = parts[1];
                }
                _ => return None,
            }
        }
        elements.reverse();
        Some(elements)
    }

    pub(super) fn step(&self, path: PathId) -> &Step {
        &self.steps[path.0 as usize]
    }

    pub(super) fn extend(&mut self, before: PathId, condition: Node) -> PathId {
        if condition == Node::TRUE {
            return before;
        }
        self.steps.push(Step {
            before,
            condition,
            has_firing: self.has_firing(condition) || self.depends_on_firing(before),
        });
        PathId(self.steps.len() as u32 - 1)
    }

    pub(super) fn depends_on_firing(&self, path: PathId) -> bool {
        self.step(path).has_firing
    }

    /// The steps of a path after those of `start`, outermost first.
    pub(super) fn steps(&self, start: PathId, path: PathId) -> Vec<PathId> {
        let outwards = std::iter::successors(Some(path), |&it| Some(self.step(it).before));
        let mut steps = Vec::from_iter(outwards.take_while(|&step| step > start));
        steps.reverse();
        steps
    }

    /// The same as one condition.
    pub(super) fn since(&mut self, start: PathId, path: PathId) -> Node {
        let steps = self.steps(start, path).into_iter();
        steps.fold(Node::TRUE, |all, it| self.and(all, self.step(it).condition))
    }
}
