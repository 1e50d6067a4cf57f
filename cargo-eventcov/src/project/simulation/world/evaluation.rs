//! The values and the truth of a frame's formulas, in a world whose facts are given.

use std::rc::Rc;

use super::super::graph::{Name, Node, PathId, SOME, TRUE, Term};
use super::{Truth, Unseen, Value, Values, World};

/// Past this many, a set of values says nothing.
const MOST_VALUES: usize = 24;

impl World<'_> {
    pub(super) fn truth(&mut self, condition: Node, frame: u8) -> Truth {
        let truth = self.question(condition, &[], TRUE, true, frame);
        match self.given.get(&condition) {
            Some(&holds) if frame == 0 && truth.may_hold && truth.may_fail => Truth {
                may_hold: holds,
                may_fail: !holds,
                ..truth
            },
            _ => truth,
        }
    }

    pub(super) fn question(
        &mut self,
        node: Node,
        parts: &[(Name, usize)],
        variant: &str,
        holds: bool,
        frame: u8,
    ) -> Truth {
        let mut values = self.values(node, frame);
        let mut truth = Truth::default();
        for (name, index) in parts {
            truth.may_fail |= (values.all.iter()).any(|it| self.is(it, name) != Some(true));
            values = self.parts(&values, name, *index);
        }
        let mut is_sure = false;
        for value in values.all.iter() {
            let answer = self.is(value, variant).map(|is| is == holds);
            truth.may_hold |= answer != Some(false);
            truth.may_fail |= answer != Some(true);
            is_sure |= answer == Some(true);
        }
        truth.may_fail |= !truth.may_hold;
        Truth {
            is_caused: values.is_caused,
            is_guess: truth.may_hold && !is_sure,
            ..truth
        }
    }

    fn is(&self, value: &Value, variant: &str) -> Option<bool> {
        match value {
            Value::Unseen(unseen) => {
                (self.known(unseen, variant)).or((self.succeeds && variant == SOME).then_some(true))
            }
            Value::Made(node, _) => match self.frame.graph.term(*node) {
                Term::Make(name, _) => Some(**name == *variant),
                _ => None,
            },
        }
    }

    pub(super) fn path(&mut self, path: PathId, frame: u8) -> Truth {
        if let Some(&known) = self.paths.get(&(path, frame)) {
            return known;
        }
        let step = self.frame.graph.step(path);
        let mut truth = match path == PathId::default() {
            true => self.truth(Node::TRUE, frame),
            false => self.path(step.before, frame),
        };
        if truth.may_hold {
            let own = self.truth(step.condition, frame);
            truth.may_hold = own.may_hold;
            truth.may_fail |= own.may_fail;
            truth.is_caused = truth.is_caused
                || own.may_hold && own.is_caused && self.passes(step.condition, own, frame);
        }
        self.paths.insert((path, frame), truth);
        truth
    }

    /// Whether a condition that the event brought about ends with its frame, as a request does.
    /// Code behind one that lasts runs in every frame, and is no reaction to the event.
    fn passes(&mut self, condition: Node, now: Truth, frame: u8) -> bool {
        if self.is_lookahead || matches!(self.frame.graph.term(condition), Term::Fired(_)) {
            // What the event itself may write is no background, or it would seem not to last.
            return frame == 0;
        }
        let lookahead = self.lookahead.get_or_insert_with(|| {
            Box::new(Self {
                fired: self.fired,
                given: self.given.clone(),
                facts: self.facts.clone(),
                succeeds: self.succeeds,
                is_lookahead: true,
                ..Self::quiet(self.frame)
            })
        });
        let next = lookahead.truth(condition, frame + 1);
        !next.may_hold || now.holds() && !next.holds()
    }

    pub(super) fn values(&mut self, node: Node, frame: u8) -> Values {
        if let Some(known) = self.values.get(&(node, frame)) {
            return known.clone();
        }
        let values = self.compute(node, frame);
        self.values.insert((node, frame), values.clone());
        values
    }

    fn compute(&mut self, node: Node, frame: u8) -> Values {
        match self.frame.graph.term(node) {
            Term::Make(_, parts) => {
                let frame = if parts.is_empty() { 0 } else { frame };
                Values::of(vec![Value::Made(node, frame)], false)
            }
            Term::Fired(firing) => {
                let fires = frame == 0 && self.fired == Some(*firing);
                Values::boolean(fires, !fires, fires)
            }
            Term::Initial(field) if frame > 0 => self.values(self.frame.fields[*field], frame - 1),
            Term::Initial(_) | Term::Unknown(_) => {
                let (root, parts) = (node, Vec::new());
                Values::of(vec![Value::Unseen(Unseen { root, parts })], false)
            }
            Term::Is(value, variant) => {
                let truth = self.question(*value, &[], variant, true, frame);
                Values::boolean(truth.may_hold, truth.may_fail, truth.is_caused)
            }
            Term::Part(value, variant, index) => {
                let whole = self.values(*value, frame);
                self.parts(&whole, variant, *index)
            }
            &Term::Written(path, value) => {
                let (reached, values) = (self.path(path, frame), self.values(value, frame));
                // What is taken out of an `Option` and put back keeps its cause.
                let is_put_back = match self.frame.graph.term(value) {
                    Term::Make(name, parts) if &**name == SOME && !parts.is_empty() => {
                        matches!(self.frame.graph.term(parts[0]), Term::Part(..))
                            && self.values(parts[0], frame).is_caused
                    }
                    _ => false,
                };
                let is_caused = reached.is_caused || values.is_caused || is_put_back;
                Values {
                    is_caused,
                    is_background: !is_caused
                        && reached.may_fail
                        && !(self.keeps_background && frame > 0),
                    ..values
                }
            }
            &Term::Choice(condition, then, otherwise) => {
                let truth = self.truth(condition, frame);
                let then = truth.may_hold.then(|| self.values(then, frame));
                let otherwise = truth.may_fail.then(|| self.values(otherwise, frame));
                let mut values = Values::union(then.into_iter().chain(otherwise).collect());
                values.is_caused |= truth.is_caused;
                values
            }
        }
    }

    fn parts(&mut self, whole: &Values, variant: &Name, index: usize) -> Values {
        let mut found = Vec::new();
        for value in whole.all.iter() {
            match value {
                _ if self.is(value, variant) == Some(false) => {}
                Value::Unseen(unseen) => {
                    let mut part = unseen.clone();
                    part.parts.push((variant.clone(), index));
                    found.push(Values::of(vec![Value::Unseen(part)], false));
                }
                &Value::Made(node, frame) => {
                    if let Term::Make(_, parts) = self.frame.graph.term(node) {
                        found.extend(parts.get(index).map(|&part| self.values(part, frame)));
                    }
                }
            }
        }
        let mut parts = Values::union(found);
        parts.is_caused |= whole.is_caused;
        parts
    }
}

impl Values {
    fn of(all: Vec<Value>, is_caused: bool) -> Self {
        Self {
            all: Rc::new(all),
            is_caused,
            is_background: false,
        }
    }

    fn boolean(may_hold: bool, may_fail: bool, is_caused: bool) -> Self {
        let both = [(may_hold, Node::TRUE), (may_fail, Node::FALSE)].into_iter();
        let possible = both.filter_map(|(may, node)| may.then_some(Value::Made(node, 0)));
        Self::of(possible.collect(), is_caused)
    }

    /// What happens in the background is taken not to happen, where anything else can.
    fn union(mut sets: Vec<Self>) -> Self {
        if sets.iter().any(|set| !set.is_background) {
            sets.retain(|set| !set.is_background);
        }
        if sets.len() == 1 {
            return sets.remove(0);
        }
        let mut all = Vec::from_iter(sets.iter().flat_map(|set| set.all.iter().cloned()));
        all.sort();
        all.dedup();
        all.truncate(MOST_VALUES);
        Self {
            is_background: sets.iter().any(|set| set.is_background),
            ..Self::of(all, sets.iter().any(|set| set.is_caused))
        }
    }
}
