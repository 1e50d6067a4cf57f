//! The model's positions as a graph, built as far as it is needed.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use eventcov_model::{EventId, Position};
use rustc_hash::FxHashMap;

use super::Need;
use crate::subject::Subject;

/// Dialogs that open one another have positions without end.
const MOST_PLACES_SEARCHED: usize = 20_000;

/// A position of the model. The default is the start of the application.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place(usize);

/// An event that counts, after the skipped menus that lead to it.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) events: Rc<[EventId]>,
    pub(crate) to: Place,
}

impl Move {
    pub(crate) fn event(&self) -> EventId {
        self.events[self.events.len() - 1]
    }
}

pub(crate) struct Map<'a> {
    subject: &'a Subject,
    nodes: RefCell<Vec<Node>>,
    places: RefCell<FxHashMap<Position, Place>>,
}

/// Both lists are in the order of their events.
struct Node {
    position: Position,
    edges: Option<Rc<[(EventId, Place)]>>,
    moves: Option<Rc<[Move]>>,
}

impl<'a> Map<'a> {
    pub(super) fn new(subject: &'a Subject) -> Self {
        let map = Self {
            subject,
            nodes: RefCell::default(),
            places: RefCell::default(),
        };
        map.place(subject.permitted.start());
        map
    }

    pub(crate) fn last(&self, place: Place) -> Option<EventId> {
        self.nodes.borrow()[place.0].position.last()
    }

    /// The events that may come next, menus included.
    pub(crate) fn edges(&self, place: Place) -> Rc<[(EventId, Place)]> {
        if let Some(edges) = &self.nodes.borrow()[place.0].edges {
            return Rc::clone(edges);
        }
        let (flow, position) = (
            &self.subject.permitted,
            self.nodes.borrow()[place.0].position.clone(),
        );
        let edge = |event| Some((event, self.place(flow.step(&position, event)?)));
        let mut edges: Vec<_> = flow.choices(&position).filter_map(edge).collect();
        edges.sort_by_key(|&(event, _)| event);
        Rc::clone(self.nodes.borrow_mut()[place.0].edges.insert(edges.into()))
    }

    pub(crate) fn after(&self, place: Place, event: EventId) -> Option<Place> {
        let edges = self.edges(place);
        Some(edges[edges.binary_search_by_key(&event, |edge| edge.0).ok()?].1)
    }

    /// Where an event leads that the model does not expect here. One from behind a dialog, or from
    /// a dialog that opened by itself, leads nowhere.
    pub(crate) fn guess_after(&self, place: Place, event: EventId) -> Option<Place> {
        let component = self.subject.component(event);
        let is_in_front = |&(next, _): &(EventId, Place)| self.subject.component(next) == component;
        if !self.edges(place).iter().any(is_in_front) {
            return None;
        }
        let route = self.route(place, 0, |_, _| true, |_, next| next.event() == event)?;
        Some(route.last()?.to)
    }

    /// What the last event must have done, if it is a `maybe`, for `next` to follow.
    pub(crate) fn turn(&self, place: Place, next: EventId) -> Option<Need> {
        Need::between(self.subject, self.last(place)?, next)
    }

    pub(crate) fn move_to(&self, place: Place, event: EventId) -> Option<Move> {
        let moves = self.moves(place);
        Some(moves[moves.binary_search_by_key(&event, Move::event).ok()?].clone())
    }

    pub(crate) fn walk(&self, place: Place, events: &[EventId]) -> Option<Place> {
        events
            .iter()
            .try_fold(place, |from, &event| Some(self.move_to(from, event)?.to))
    }

    /// The fewest usable moves up to and including one that is wanted. `offset` picks among equals.
    pub(crate) fn route(
        &self,
        start: Place,
        offset: usize,
        is_usable: impl Fn(Place, &Move) -> bool,
        is_wanted: impl Fn(Place, &Move) -> bool,
    ) -> Option<Vec<Move>> {
        let mut came_by: FxHashMap<Place, (Place, Move)> = FxHashMap::default();
        let mut queue = VecDeque::from([start]);
        while let Some(mut from) = queue.pop_front() {
            let moves = self.moves(from);
            let (late, early) = moves.split_at(offset.checked_rem(moves.len()).unwrap_or(0));
            if let Some(last) = early.iter().chain(late).find(|next| is_wanted(from, next)) {
                let mut route = vec![last.clone()];
                while let Some((before, by)) = came_by.remove(&from) {
                    route.push(by);
                    from = before;
                }
                route.reverse();
                return Some(route);
            }
            // On the way, Cancel is better than OK: it leaves what has been prepared.
            let of_kind = |is_deed: bool| {
                let moves = early.iter().chain(late);
                moves.filter(move |next| self.subject.is_deed(next.event()) == is_deed)
            };
            for next in of_kind(false).chain(of_kind(true)) {
                let is_new = next.to != start && !came_by.contains_key(&next.to);
                if is_new && came_by.len() < MOST_PLACES_SEARCHED && is_usable(from, next) {
                    came_by.insert(next.to, (from, next.clone()));
                    queue.push_back(next.to);
                }
            }
        }
        None
    }

    fn moves(&self, place: Place) -> Rc<[Move]> {
        if let Some(moves) = &self.nodes.borrow()[place.0].moves {
            return Rc::clone(moves);
        }
        let (mut moves, mut met) = (Vec::new(), vec![false; self.subject.model().events().len()]);
        let mut queue = VecDeque::from([(Vec::new(), place)]);
        while let Some((menus, from)) = queue.pop_front() {
            for &(event, to) in self
                .edges(from)
                .iter()
                .filter(|(event, _)| !std::mem::replace(&mut met[event.index()], true))
            {
                let events = [&menus[..], &[event]].concat();
                if self.subject.counted.skips(event) {
                    queue.push_back((events, to));
                } else {
                    moves.push(Move {
                        events: events.into(),
                        to,
                    });
                }
            }
        }
        moves.sort_by_key(Move::event);
        Rc::clone(self.nodes.borrow_mut()[place.0].moves.insert(moves.into()))
    }

    fn place(&self, position: Position) -> Place {
        *self
            .places
            .borrow_mut()
            .entry(position)
            .or_insert_with_key(|position| {
                let mut nodes = self.nodes.borrow_mut();
                nodes.push(Node {
                    position: position.clone(),
                    edges: None,
                    moves: None,
                });
                Place(nodes.len() - 1)
            })
    }
}
