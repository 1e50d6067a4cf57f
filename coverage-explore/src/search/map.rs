//! The model's positions as a graph, built as far as it is needed.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use eventcov_model::{EventId, Position};
use rustc_hash::FxHashMap;

use super::obstacle::Precondition;
use crate::application::Application;

/// Dialogs that open one another have positions without end.
const MOST_POSITIONS_SEARCHED: usize = 20_000;

/// Stands for a position of the model. The default is the start of the application.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PositionId(usize);

/// An event that counts, after the skipped menus that lead to it.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) events: Rc<[EventId]>,
    pub(crate) to: PositionId,
}

impl Move {
    pub(crate) fn event(&self) -> EventId {
        self.events[self.events.len() - 1]
    }
}

pub(crate) struct Map<'a> {
    app: &'a Application,
    nodes: RefCell<Vec<Node>>,
    ids: RefCell<FxHashMap<Position, PositionId>>,
}

/// Both lists are in the order of their events.
struct Node {
    position: Position,
    edges: Option<Rc<[(EventId, PositionId)]>>,
    moves: Option<Rc<[Move]>>,
}

impl<'a> Map<'a> {
    pub(super) fn new(app: &'a Application) -> Self {
        let map = Self {
            app,
            nodes: RefCell::default(),
            ids: RefCell::default(),
        };
        map.id(app.permitted.start());
        map
    }

    pub(crate) fn last(&self, position: PositionId) -> Option<EventId> {
        self.nodes.borrow()[position.0].position.last()
    }

    /// The events that may come next, menus included.
    pub(crate) fn edges(&self, position: PositionId) -> Rc<[(EventId, PositionId)]> {
        if let Some(edges) = &self.nodes.borrow()[position.0].edges {
            return Rc::clone(edges);
        }
        let flow = &self.app.permitted;
        let from = self.nodes.borrow()[position.0].position.clone();
        let edge = |event| Some((event, self.id(flow.step(&from, event)?)));
        let mut edges: Vec<_> = flow.choices(&from).filter_map(edge).collect();
        edges.sort_by_key(|&(event, _)| event);
        Rc::clone(
            self.nodes.borrow_mut()[position.0]
                .edges
                .insert(edges.into()),
        )
    }

    pub(crate) fn after(&self, position: PositionId, event: EventId) -> Option<PositionId> {
        let edges = self.edges(position);
        Some(edges[edges.binary_search_by_key(&event, |edge| edge.0).ok()?].1)
    }

    /// Where an event leads that the model does not expect here. One from behind a dialog, or from
    /// a dialog that opened by itself, leads nowhere.
    pub(crate) fn guess_after(&self, position: PositionId, event: EventId) -> Option<PositionId> {
        let component = self.app.component(event);
        let is_in_front =
            |&(next, _): &(EventId, PositionId)| self.app.component(next) == component;
        if !self.edges(position).iter().any(is_in_front) {
            return None;
        }
        let route = self.route(position, 0, |_, _| true, |_, next| next.event() == event)?;
        Some(route.last()?.to)
    }

    /// What the last event must have done, if it is a `maybe`, for `next` to follow.
    pub(crate) fn turn(&self, position: PositionId, next: EventId) -> Option<Precondition> {
        Precondition::between(self.app, self.last(position)?, next)
    }

    pub(crate) fn move_to(&self, position: PositionId, event: EventId) -> Option<Move> {
        let moves = self.moves(position);
        Some(moves[moves.binary_search_by_key(&event, Move::event).ok()?].clone())
    }

    pub(crate) fn walk(&self, position: PositionId, events: &[EventId]) -> Option<PositionId> {
        events
            .iter()
            .try_fold(position, |from, &event| Some(self.move_to(from, event)?.to))
    }

    /// The fewest usable moves up to and including one that is wanted. `offset` picks among equals.
    pub(crate) fn route(
        &self,
        start: PositionId,
        offset: usize,
        is_usable: impl Fn(PositionId, &Move) -> bool,
        is_wanted: impl Fn(PositionId, &Move) -> bool,
    ) -> Option<Vec<Move>> {
        let mut came_by: FxHashMap<PositionId, (PositionId, Move)> = FxHashMap::default();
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
            let of_kind = |is_change: bool| {
                let moves = early.iter().chain(late);
                moves.filter(move |next| self.app.is_change(next.event()) == is_change)
            };
            for next in of_kind(false).chain(of_kind(true)) {
                let is_new = next.to != start && !came_by.contains_key(&next.to);
                if is_new && came_by.len() < MOST_POSITIONS_SEARCHED && is_usable(from, next) {
                    came_by.insert(next.to, (from, next.clone()));
                    queue.push_back(next.to);
                }
            }
        }
        None
    }

    fn moves(&self, position: PositionId) -> Rc<[Move]> {
        if let Some(moves) = &self.nodes.borrow()[position.0].moves {
            return Rc::clone(moves);
        }
        let (mut moves, mut met) = (Vec::new(), vec![false; self.app.model().events().len()]);
        let mut queue = VecDeque::from([(Vec::new(), position)]);
        while let Some((menus, from)) = queue.pop_front() {
            for &(event, to) in self
                .edges(from)
                .iter()
                .filter(|(event, _)| !std::mem::replace(&mut met[event.index()], true))
            {
                let events = [&menus[..], &[event]].concat();
                if self.app.counted.skips(event) {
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
        Rc::clone(
            self.nodes.borrow_mut()[position.0]
                .moves
                .insert(moves.into()),
        )
    }

    fn id(&self, position: Position) -> PositionId {
        *self
            .ids
            .borrow_mut()
            .entry(position)
            .or_insert_with_key(|position| {
                let mut nodes = self.nodes.borrow_mut();
                nodes.push(Node {
                    position: position.clone(),
                    edges: None,
                    moves: None,
                });
                PositionId(nodes.len() - 1)
            })
    }
}
