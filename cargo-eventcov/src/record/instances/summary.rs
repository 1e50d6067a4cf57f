//! What a piece of code can do to instances of the application, and in which orders.

use std::collections::BTreeSet;

use eventcov_model::Location;
use eventcov_model::annotations::{InstanceCount, Order, Symbol};

/// The code as a regular expression of symbols, of which only the ends and the pairs are kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    /// Every way through it has a symbol.
    is_certain: bool,
    first: BTreeSet<Symbol>,
    last: BTreeSet<Symbol>,
    pairs: BTreeSet<(Symbol, Symbol)>,
    /// The most instances that it makes, where 2 stands for any more.
    pub(super) made: u8,
    pub(super) made_at: BTreeSet<Location>,
    pub(super) start: Start,
    /// It goes back to an instance after it has made or copied another.
    pub(super) overlaps: bool,
    pub(super) makes_context: bool,
    /// One of its loops makes instances, and no egui context for them.
    pub(super) shares_context: bool,
}

/// What the first state of an instance depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Start {
    #[default]
    Nothing,
    Constants,
    Variables,
}

impl Summary {
    pub(super) fn of(symbol: Symbol) -> Self {
        Self {
            is_certain: true,
            first: [symbol.clone()].into(),
            last: [symbol].into(),
            ..Self::default()
        }
    }

    pub(super) fn new_instance(at: Location) -> Self {
        Self {
            made: 1,
            made_at: [at].into(),
            ..Self::of(Symbol::New)
        }
    }

    /// Code that cannot be read.
    pub(super) fn any_events() -> Self {
        Self::of(Symbol::Event).repeated()
    }

    pub(super) fn then(mut self, next: Self) -> Self {
        self.pairs.extend(product(&self.last, &next.first));
        if !self.is_certain {
            self.first.extend(next.first.iter().cloned());
        }
        if next.is_certain {
            self.last.clear();
        }
        self.is_certain |= next.is_certain;
        self.made = (self.made + next.made).min(2);
        self.with(next)
    }

    pub(super) fn or(mut self, other: Self) -> Self {
        self.first.extend(other.first.iter().cloned());
        self.is_certain &= other.is_certain;
        self.made = self.made.max(other.made);
        self.with(other)
    }

    pub(super) fn optional(self) -> Self {
        self.or(Self::default())
    }

    /// Any number of times.
    pub(super) fn repeated(mut self) -> Self {
        self.pairs.extend(product(&self.last, &self.first));
        self.made = (self.made * 2).min(2);
        self.optional()
    }

    /// Leaves out the instances that it makes.
    pub(super) fn events_only(self) -> Self {
        match (self.made, self.has_events()) {
            (0, _) => Self {
                overlaps: false,
                start: Start::Nothing,
                made_at: BTreeSet::new(),
                ..self
            },
            (_, true) => Self::any_events(),
            (_, false) => Self::default(),
        }
    }

    fn with(mut self, other: Self) -> Self {
        self.last.extend(other.last);
        self.pairs.extend(other.pairs);
        self.made_at.extend(other.made_at);
        self.start = self.start.max(other.start);
        self.overlaps |= other.overlaps;
        self.makes_context |= other.makes_context;
        self.shares_context |= other.shares_context;
        self
    }

    pub(super) fn has_events(&self) -> bool {
        let later = self.pairs.iter().map(|(_, second)| second);
        (self.first.iter().chain(later)).any(|it| !matches!(it, Symbol::New | Symbol::Mark))
    }

    pub(super) fn is_several(&self) -> bool {
        self.made > 1 || self.overlaps
    }

    /// Unless the type `is_whole` application, a new one of it may or may not begin an instance.
    pub(super) fn instance_count(&self, is_whole: bool) -> InstanceCount {
        let mut pairs = self.pairs.clone();
        if !is_whole {
            let before = pairs.iter().filter(|(_, it)| *it == Symbol::New);
            let before = before.map(|(it, _)| it.clone()).collect();
            let after = pairs.iter().filter(|(it, _)| *it == Symbol::New);
            let after = after.map(|(_, it)| it.clone()).collect();
            pairs.extend(product(&before, &after));
        }
        InstanceCount::Several {
            made_at: self.made_at.iter().cloned().collect(),
            order: (!self.overlaps).then_some(Order(pairs)),
            starts_vary: match self.start {
                Start::Nothing => false,
                Start::Constants => self.made_at.len() > 1,
                Start::Variables => true,
            },
            shares_context: self.shares_context && is_whole,
        }
    }
}

fn product<'a>(
    firsts: &'a BTreeSet<Symbol>,
    seconds: &'a BTreeSet<Symbol>,
) -> impl Iterator<Item = (Symbol, Symbol)> + 'a {
    (firsts.iter()).flat_map(move |a| seconds.iter().map(move |b| (a.clone(), b.clone())))
}
