//! One way for a frame to go: what is assumed of its start, and what can be asked of it.

mod evaluation;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::graph::{Name, Node, PathId, SOME, TRUE, Term};
use super::{FieldId, Frame};

/// What an event asks for may be done at the start of the next frame, so it shows in the one after.
const SETTLED: u8 = 2;

/// That a value which the frame starts from is some variant, or is not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    of: Unseen,
    variant: Name,
    holds: bool,
}

/// Facts, each with the step of a path that asks for it.
pub(super) type Needs = Rc<[(PathId, Fact)]>;

/// An initial or unknown value, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Unseen {
    root: Node,
    parts: Vec<(Name, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    /// A `Make`, whose parts are as in this frame.
    Made(Node, u8),
    Unseen(Unseen),
}

#[derive(Clone, Default)]
struct Values {
    all: Rc<Vec<Value>>,
    is_caused: bool,
    /// It was written under a condition that has nothing to do with the event, such as a timer's.
    is_background: bool,
}

/// The fields that an event writes with their values, and the calls of unknown code that it makes.
#[derive(PartialEq)]
pub(crate) struct Deeds(BTreeSet<Result<Write, usize>>);

type Write = (FieldId, Rc<Vec<Value>>);

/// What a condition may come to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Truth {
    pub(crate) may_hold: bool,
    pub(crate) may_fail: bool,
    /// It depends on the event.
    pub(crate) is_caused: bool,
    /// It may hold only because nothing is known of a value.
    pub(crate) is_guess: bool,
}

impl Deeds {
    /// Without the calls, which are others in each turn of a loop.
    pub(crate) fn writes(mut self) -> Self {
        self.0.retain(Result::is_ok);
        self
    }
}

impl Truth {
    pub(crate) fn holds(self) -> bool {
        self.may_hold && !self.may_fail
    }
}

impl Fact {
    /// The field that it is about, if any.
    pub(crate) fn field(&self, frame: &Frame<'_>) -> Option<FieldId> {
        match frame.graph.term(self.of.root) {
            Term::Initial(field) => Some(*field),
            _ => None,
        }
    }

    /// The variant of an enum that it asks for, as `Enum::Variant`.
    pub(crate) fn variant(&self) -> Option<&str> {
        (self.holds && self.variant.contains("::")).then_some(&*self.variant)
    }

    /// The variant, number or string that it asks for, which rules out the others.
    pub(crate) fn choice(&self) -> Option<&str> {
        (self.holds && ![SOME, TRUE].contains(&&*self.variant)).then_some(&*self.variant)
    }

    /// Whether it asks for another choice of the same value.
    pub(crate) fn is_rival(&self, other: &Self) -> bool {
        self.of == other.of && self.variant != other.variant && self.holds && other.holds
    }

    /// It asks for something to be there or to be set, and not for it to be absent.
    pub(crate) fn is_presence(&self) -> bool {
        self.holds || self.variant.contains("::")
    }

    /// Whether it holds of a field with this value. Nothing is known of the value's parts.
    pub(crate) fn holds_of(&self, value: &str) -> bool {
        self.of.parts.is_empty() && (*self.variant == *value) == self.holds
    }
}

/// One way for the frame to go: the sites that fire, and what is known of the rest.
pub(crate) struct World<'f> {
    frame: &'f Frame<'f>,
    fired: Option<usize>,
    /// The conditions on the way to it, where they would be open otherwise.
    given: FxHashMap<Node, bool>,
    /// In the order in which they were assumed, each with the step that asked for it.
    facts: Vec<(PathId, Fact)>,
    keeps_background: bool,
    /// An `Option` or a `Result` of which nothing is known is `Some` or `Ok`.
    succeeds: bool,
    /// A copy that is asked about the next frame, and asks no further.
    lookahead: Option<Box<Self>>,
    is_lookahead: bool,
    values: FxHashMap<(Node, u8), Values>,
    paths: FxHashMap<(PathId, u8), Truth>,
}

impl<'f> World<'f> {
    /// Nothing fires.
    pub(crate) fn quiet(frame: &'f Frame<'f>) -> Self {
        Self {
            frame,
            fired: None,
            given: FxHashMap::default(),
            facts: Vec::new(),
            keeps_background: false,
            succeeds: false,
            lookahead: None,
            is_lookahead: false,
            values: FxHashMap::default(),
            paths: FxHashMap::default(),
        }
    }

    /// Nothing fires, but whatever else may happen does, once the first frame has emptied the queues.
    pub(crate) fn restless(frame: &'f Frame<'f>) -> Self {
        Self {
            keeps_background: true,
            ..Self::quiet(frame)
        }
    }

    /// The frame gets to a piece of code. `None` if it cannot.
    pub(crate) fn reaching(frame: &'f Frame<'f>, path: PathId) -> Option<Self> {
        let mut world = Self::quiet(frame);
        world.facts = Self::needed(frame, path)?.to_vec();
        Some(world.settle(path))
    }

    /// One site fires. `None` if it cannot.
    pub(crate) fn firing(frame: &'f Frame<'f>, index: usize) -> Option<Self> {
        let firing = &frame.firings[index];
        let mut world = Self::reaching(frame, firing.path)?;
        world.fired = Some(index);
        world.forget();
        for condition in [firing.enabled, firing.needs] {
            world.assume(firing.path, condition, &[], TRUE, true);
        }
        Some(world)
    }

    /// What has to hold on the way to a piece of code. Paths share their beginnings, and so this.
    fn needed(frame: &'f Frame<'f>, path: PathId) -> Option<Needs> {
        if path == PathId::default() {
            return Some(Rc::new([]));
        }
        if let Some(known) = frame.needs.borrow().get(&path) {
            return known.clone();
        }
        let step = frame.graph.step(path);
        let needed = Self::needed(frame, step.before).and_then(|before| {
            let mut world = Self::quiet(frame);
            world.facts = before.to_vec();
            world.assume(path, step.condition, &[], TRUE, true);
            let is_possible = world.truth(step.condition, 0).may_hold;
            is_possible.then(|| world.facts.into())
        });
        frame.needs.borrow_mut().insert(path, needed.clone());
        needed
    }

    /// Makes the conditions of a path hold, also where no single fact follows from them.
    fn settle(mut self, path: PathId) -> Self {
        let graph = &self.frame.graph;
        let steps = graph.steps(PathId::default(), path);
        // Of `a || b`, one side will do. That is chosen last, so that it contradicts nothing.
        for &step in &steps {
            let mut condition = graph.step(step).condition;
            while let &Term::Choice(first, Node::TRUE, _) = graph.term(condition)
                && self.truth(condition, 0).may_fail
            {
                self.assume(step, first, &[], TRUE, true);
                condition = first;
            }
        }
        self.facts.sort_by_key(|(step, _)| *step);
        let mut pending = Vec::from_iter(steps.iter().map(|&it| (graph.step(it).condition, true)));
        while let Some((condition, holds)) = pending.pop() {
            match *graph.term(condition) {
                Term::Choice(denied, Node::FALSE, Node::TRUE) => pending.push((denied, !holds)),
                Term::Choice(one, other, Node::FALSE) if holds => {
                    pending.extend([(one, true), (other, true)])
                }
                _ => _ = self.given.insert(condition, holds),
            }
        }
        self.forget();
        self
    }

    fn forget(&mut self) {
        self.values.clear();
        self.paths.clear();
        self.lookahead = None;
    }

    /// What the steps after `start` ask of fields, outermost first.
    pub(crate) fn facts_since(&self, start: PathId) -> Vec<Fact> {
        let facts = self.facts.iter().filter(|(step, _)| *step > start);
        let of_fields = facts.filter(|(_, fact)| fact.field(self.frame).is_some());
        of_fields.map(|(_, fact)| fact.clone()).collect()
    }

    pub(crate) fn grant(&mut self, fact: &Fact) {
        self.record(
            PathId::default(),
            fact.of.clone(),
            &fact.variant,
            fact.holds,
        );
    }

    /// No request is left over from an earlier frame, unless the world needs it.
    pub(crate) fn drop_requests(&mut self) {
        for &root in &self.frame.requests {
            let parts = Vec::new();
            self.record(PathId::default(), Unseen { root, parts }, TRUE, false);
        }
    }

    /// From now on, whatever may fail or be missing does not.
    pub(crate) fn succeed(&mut self) {
        self.succeeds = true;
        self.forget();
    }

    /// Lets a fact fail, unless it is known to hold.
    pub(crate) fn deny(&mut self, fact: &Fact) {
        let mut of = Unseen {
            root: fact.of.root,
            parts: Vec::new(),
        };
        for part in &fact.of.parts {
            match self.known(&of, &part.0) {
                Some(true) => of.parts.push(part.clone()),
                Some(false) => return,
                None => return self.record(PathId::default(), of, &part.0, false),
            }
        }
        self.record(PathId::default(), of, &fact.variant, !fact.holds);
    }

    /// A fact when the frame begins.
    pub(crate) fn before(&mut self, fact: &Fact) -> Truth {
        self.fact(fact, 0)
    }

    /// A fact once the event has had its effect.
    pub(crate) fn after(&mut self, fact: &Fact) -> Truth {
        self.fact(fact, SETTLED)
    }

    fn fact(&mut self, fact: &Fact, frame: u8) -> Truth {
        let (root, parts) = (fact.of.root, &fact.of.parts);
        self.question(root, parts, &fact.variant, fact.holds, frame)
    }

    pub(crate) fn is_reached(&mut self, path: PathId) -> Truth {
        self.path(path, 0)
    }

    /// Whether the event leads to a piece of code, in its own frame or the next.
    pub(crate) fn leads_to(&mut self, path: PathId) -> Option<Truth> {
        let frames = (0..SETTLED).map(|frame| self.path(path, frame));
        { frames }.find(|truth| truth.may_hold && truth.is_caused)
    }

    /// Whether a site is drawn and takes input.
    pub(crate) fn can_fire(&mut self, firing: usize) -> bool {
        let firing = &self.frame.firings[firing];
        self.path(firing.path, 0).may_hold && self.truth(firing.enabled, 0).may_hold
    }

    /// What the event does, in a form that compares with another's.
    pub(crate) fn deeds(&mut self) -> Deeds {
        let mut deeds = BTreeSet::new();
        for (index, deed) in self.frame.deeds.iter().enumerate() {
            let reached = self.is_reached(deed.path);
            match deed.write {
                _ if !reached.may_hold => {}
                Some((field, value)) => {
                    let values = self.values(value, 0);
                    if reached.is_caused || values.is_caused {
                        deeds.insert(Ok((field, values.all)));
                    }
                }
                None => deeds.extend(reached.is_caused.then_some(Err(index))),
            }
        }
        Deeds(deeds)
    }

    /// The fields that the event writes, in the order of the code.
    pub(crate) fn written(&mut self) -> Vec<FieldId> {
        let deeds = self.frame.deeds.iter();
        let writes = deeds.filter_map(|deed| Some((deed.path, deed.write?.0)));
        let caused = writes.filter(|&(path, _)| self.leads_to(path).is_some());
        caused.map(|(_, field)| field).collect()
    }

    /// Records what follows if the value at `parts` of `node` is `variant`, or is not.
    fn assume(
        &mut self,
        step: PathId,
        node: Node,
        parts: &[(Name, usize)],
        variant: &str,
        holds: bool,
    ) {
        if !self.question(node, parts, variant, holds, 0).may_fail {
            return;
        }
        if let [Value::Unseen(only)] = &self.values(node, 0).all[..] {
            let (root, parts) = (only.root, [&only.parts[..], parts].concat());
            return self.record(step, Unseen { root, parts }, variant, holds);
        }
        match self.frame.graph.term(node) {
            Term::Fired(_) | Term::Initial(_) | Term::Unknown(_) => {}
            &Term::Written(_, value) => self.assume(step, value, parts, variant, holds),
            Term::Is(value, variant) => self.assume(step, *value, &[], variant, holds),
            Term::Part(value, name, index) => {
                let parts = [&[(name.clone(), *index)], parts].concat();
                self.assume(step, *value, &parts, variant, holds);
            }
            Term::Make(_, made) => {
                if let [(_, index), rest @ ..] = parts
                    && let Some(&part) = made.get(*index)
                {
                    self.assume(step, part, rest, variant, holds);
                }
            }
            &Term::Choice(condition, then, otherwise) => {
                let truth = self.truth(condition, 0);
                let mut is_open = |branch, may_be_taken: bool| {
                    may_be_taken
                        && !self.values(branch, 0).is_background
                        && self.question(branch, parts, variant, holds, 0).may_hold
                };
                let open = [(then, truth.may_hold), (otherwise, truth.may_fail)];
                let (branch, is_then) = match open.map(|(branch, may)| is_open(branch, may)) {
                    [true, false] => (then, true),
                    [false, true] => (otherwise, false),
                    _ => return,
                };
                let other = if is_then { otherwise } else { then };
                if !self.values(other, 0).is_background {
                    self.assume(step, condition, &[], TRUE, is_then);
                }
                self.assume(step, branch, parts, variant, holds);
            }
        }
    }

    fn record(&mut self, step: PathId, of: Unseen, variant: &str, holds: bool) {
        if self.known(&of, variant).is_none() {
            let variant = variant.into();
            self.facts.push((step, Fact { of, variant, holds }));
            self.forget();
        }
    }

    fn known(&self, of: &Unseen, variant: &str) -> Option<bool> {
        let mut facts = self.facts.iter().filter(|(_, fact)| fact.of == *of);
        facts.find_map(|(_, fact)| match *fact.variant == *variant {
            true => Some(fact.holds),
            false => fact.holds.then_some(false),
        })
    }
}
