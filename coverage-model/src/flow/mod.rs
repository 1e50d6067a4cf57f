//! Which sequences count: the follows relation of a model, under some criteria.

mod exclusions;
mod position;
mod relation;
mod route;
mod rules;
mod sequences;
mod sets;

use std::collections::VecDeque;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

pub(crate) use self::exclusions::Matched;
pub use self::position::Position;
pub use self::relation::Crossing;
pub(crate) use self::relation::Relation;
use self::sequences::Sequences;
pub(crate) use self::sets::SetId;
use crate::{ComponentId, Criteria, Diagnostic, Event, EventId, Kind, Model, Scope, limits};

/// The events and sequences that count, once menus are skipped and exclusions applied. Clones are
/// cheap.
#[derive(Clone, Debug)]
pub struct Flow(Arc<Applied>);

#[derive(Debug)]
struct Applied {
    model: Model,
    criteria: Criteria,
    exclusions: Vec<Matched>,
    relation: Arc<Relation>,
    /// The relation before menus were skipped, if they were.
    with_menus: Option<Relation>,
}

impl Flow {
    /// Applies `criteria` to a model.
    ///
    /// # Errors
    ///
    /// If the length or the exclusions are beyond the [`limits`].
    pub fn new(model: &Model, criteria: &Criteria) -> Result<Self, Diagnostic> {
        if !(1..=limits::LENGTH).contains(&criteria.length) {
            let fix = format!("choose a length from 1 to {}", limits::LENGTH);
            return Err(Diagnostic::error(
                format!("sequences of length {} cannot be counted", criteria.length),
                fix,
            ));
        }
        let mut exclusions = Matched::all(model, &criteria.exclusions)?;
        let excluded = exclusions::excluded_events(model, &exclusions);
        let mut relation = Arc::clone(model.relation());
        let mut with_menus = None;
        if criteria.skip_menus {
            let unskipped = relation.without(&excluded, |_| None);
            relation = Arc::new(skip_menus(model, &unskipped));
            with_menus = Some(unskipped);
        }
        if !exclusions.is_empty() {
            exclusions
                .iter_mut()
                .for_each(|exclusion| exclusion.count_pairs(&relation));
            relation = Arc::new(relation.without(&excluded, |first| {
                exclusions::barred_after(&exclusions, first)
            }));
        }
        Ok(Self(Arc::new(Applied {
            model: model.clone(),
            criteria: criteria.clone(),
            exclusions,
            relation,
            with_menus,
        })))
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// The criteria.
    pub fn criteria(&self) -> &Criteria {
        &self.0.criteria
    }

    /// The events that count, in the model's order.
    pub fn events(&self) -> impl Iterator<Item = EventId> {
        self.members(self.relation().events)
    }

    /// Whether an event counts: it is neither excluded nor a skipped menu.
    pub fn counts(&self, event: EventId) -> bool {
        self.relation().counts(event)
    }

    /// Whether an event is a skipped menu, which recordings pass over as if it were not there.
    pub fn skips(&self, event: EventId) -> bool {
        self.0.criteria.skip_menus && self.model().event(event).kind() == Kind::MenuOpen
    }

    /// The first exclusion that removes an event of `sequence` or a pair in it, as an index into
    /// the criteria's exclusions.
    pub fn exclusion_of(&self, sequence: &[EventId]) -> Option<usize> {
        self.0
            .exclusions
            .iter()
            .position(|Matched { first, second, .. }| match second {
                None => sequence.iter().any(|event| first.contains(event.index())),
                Some(second) => sequence.windows(2).any(|pair| {
                    first.contains(pair[0].index()) && second.contains(pair[1].index())
                }),
            })
    }

    /// How `second` follows `first`, if the two are a sequence.
    pub fn crossing(&self, first: EventId, second: EventId) -> Option<Crossing> {
        self.relation().crossing(first, second)
    }

    /// Whether the two events are a sequence.
    pub fn follows(&self, first: EventId, second: EventId) -> bool {
        self.crossing(first, second).is_some()
    }

    /// The events that make a sequence with `event` in front: those that stay, enter, then return.
    pub fn followers(&self, event: EventId) -> impl Iterator<Item = EventId> {
        self.relation()
            .followers(event, self.relation().open_returns(event))
    }

    /// Every sequence of two events.
    pub fn pairs(&self) -> impl Iterator<Item = (EventId, EventId)> {
        self.events()
            .flat_map(|first| self.followers(first).map(move |second| (first, second)))
    }

    /// The events on view when a component appears.
    pub fn shown(&self, component: ComponentId) -> impl Iterator<Item = EventId> {
        self.members(self.relation().shown[component.index()])
    }

    /// The events that open a dialog. A `maybe` one is left out if nothing could show that it did.
    pub fn invocations(&self) -> impl Iterator<Item = EventId> {
        self.events().filter(|&event| {
            let Event { opens, entry, .. } = self.model().event(event);
            opens.is_some() && (!entry.maybe || self.entered(event).next().is_some())
        })
    }

    /// The pairs of an event that opens a dialog and a termination that the dialog shows at once.
    pub fn invocation_terminations(&self) -> impl Iterator<Item = (EventId, EventId)> {
        self.invocations().flat_map(move |opener| {
            let closers = self
                .entered(opener)
                .filter(|&event| self.relation().exits(event).closes);
            closers.map(move |termination| (opener, termination))
        })
    }

    /// The events of its dialog that may follow `opener`.
    pub fn entered(&self, opener: EventId) -> impl Iterator<Item = EventId> {
        self.members(self.relation().exits(opener).enters)
    }

    /// Every sequence of `length` events, lazily. There may be more than anyone can list.
    ///
    /// It gives up in a model where nearly all stacks of dialogs lead to dead ends. A caller that
    /// needs them all compares their number with the total.
    pub fn sequences(&self, length: usize) -> impl Iterator<Item = Vec<EventId>> {
        Sequences::new(self.relation(), length, self.events()).fuse()
    }

    /// The position at the start of the application, before any event.
    pub fn start(&self) -> Position {
        Position::start(self.relation())
    }

    /// The position after `sequence`, which may begin at any event. None if it is no sequence.
    pub fn position_after(&self, sequence: &[EventId]) -> Option<Position> {
        let (&first, rest) = sequence
            .split_first()
            .filter(|(first, _)| self.counts(**first))?;
        let mut position = Position::after(self.relation(), first);
        rest.iter()
            .all(|&event| self.advance(&mut position, event).is_some())
            .then_some(position)
    }

    /// The events that may come next at a position.
    pub fn choices<'a>(&'a self, position: &Position) -> impl Iterator<Item = EventId> + use<'a> {
        position.choices(self.relation())
    }

    /// Moves a position on to `event` if that may come next, and otherwise changes nothing.
    pub fn advance(&self, position: &mut Position, event: EventId) -> Option<Crossing> {
        position.advance(self.relation(), event)
    }

    /// The position after one more event, if that may come next.
    pub fn step(&self, position: &Position, event: EventId) -> Option<Position> {
        let mut next = position.clone();
        self.advance(&mut next, event).map(|_| next)
    }

    /// The fewest steps from the start of the application before `event` can be performed.
    pub fn distance(&self, event: EventId) -> Option<usize> {
        self.relation().distance(event)
    }

    /// The shortest test that ends with `sequence`: every step from the start of the application,
    /// skipped menus included. None if it is no sequence, or cannot be reached.
    pub fn route(&self, sequence: &[EventId]) -> Option<Vec<EventId>> {
        self.with_menus(&self.bare_route(sequence)?)
    }

    /// As [`route`](Self::route), but without the skipped menus.
    pub fn bare_route(&self, sequence: &[EventId]) -> Option<Vec<EventId>> {
        self.relation().route(sequence)
    }

    /// A sequence from the start of the application, with the skipped menus put back in so that a
    /// user can perform it. None if it cannot be performed from the start.
    pub fn with_menus(&self, test: &[EventId]) -> Option<Vec<EventId>> {
        let relation = self.0.with_menus.as_ref().unwrap_or(self.relation());
        let mut position = Position::start(relation);
        let mut steps = Vec::with_capacity(test.len());
        for &event in test {
            if position.advance(relation, event).is_none() {
                let menus;
                (menus, position) = self.through_menus(relation, position, event)?;
                steps.extend(menus);
            }
            steps.push(event);
        }
        Some(steps)
    }

    /// The fewest skipped menus that lead from a position to `event`, and the position after it.
    fn through_menus(
        &self,
        relation: &Relation,
        from: Position,
        event: EventId,
    ) -> Option<(Vec<EventId>, Position)> {
        let mut opened = FxHashSet::default();
        let mut queue = VecDeque::from([(Vec::new(), from)]);
        while let Some((menus, mut position)) = queue.pop_front() {
            if position.advance(relation, event).is_some() {
                return Some((menus, position));
            }
            for menu in position
                .choices(relation)
                .filter(|&choice| self.skips(choice) && opened.insert(choice))
            {
                let mut next = position.clone();
                next.advance(relation, menu);
                queue.push_back(([menus.as_slice(), &[menu]].concat(), next));
            }
        }
        None
    }

    /// The steps that a user takes to perform an event: more than one if its menus are skipped.
    pub(crate) fn steps(&self, event: EventId) -> usize {
        self.relation().steps[event.index()] as usize
    }

    fn members(&self, set: SetId) -> impl Iterator<Item = EventId> {
        self.relation().sets.members(set)
    }

    pub(crate) fn exclusions(&self) -> &[Matched] {
        &self.0.exclusions
    }

    pub(crate) fn relation(&self) -> &Relation {
        &self.0.relation
    }
}

fn skip_menus(model: &Model, relation: &Relation) -> Relation {
    let mut menus = FixedBitSet::with_capacity(model.events().len());
    menus.extend(
        model
            .events()
            .filter(|&event| model.event(event).kind() == Kind::MenuOpen)
            .map(EventId::index),
    );
    let steps = |event| {
        1 + model
            .scopes_around(event)
            .filter(|scope| matches!(scope, Scope::Menu(_)))
            .count() as u32
    };
    relation.skipping(&menus, model.events().map(steps).collect())
}
