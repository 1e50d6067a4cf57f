//! Shortest ways from the start of the application.
//!
//! Searching over stacks of dialogs would explode. Instead, the shortest ways through each dialog
//! are found once, and a search steps over a dialog as if it were one long edge.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::position::Position;
use super::relation::{Crossing, Relation};
use super::sets::SetId;
use crate::{ComponentId, EventId};

/// Dialogs that each need the next one twice make ways of exponential length. No test is that long.
const LONGEST_WAY: u32 = 100_000;

/// What every search needs, found on first use.
#[derive(Debug)]
pub(super) struct Shortcuts {
    passages: Passages,
    from_start: Tree,
}

/// Per set of events that a dialog is entered at, and per set that its termination must not return
/// to, the shortest way through.
type Passages = FxHashMap<SetId, BTreeMap<SetId, Passage>>;

#[derive(Clone, Debug)]
struct Passage {
    steps: u32,
    events: Arc<[EventId]>,
}

/// An event, and how many of the dialogs that the route must leave open are open at it.
type Node = (EventId, usize);

/// Each node that a search reached, and how.
#[derive(Debug, Default)]
struct Tree(FxHashMap<Node, Arrival>);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    /// The steps before the node's own.
    steps: u32,
    from: Option<Node>,
    /// The dialog that was passed through on the way.
    through: Option<Arc<[EventId]>>,
}

impl Tree {
    fn path(&self, mut node: Node) -> Option<Vec<EventId>> {
        let mut backwards = Vec::new();
        loop {
            let arrival = self.0.get(&node)?;
            backwards.push(node.0);
            backwards.extend(
                arrival
                    .through
                    .iter()
                    .flat_map(|events| events.iter().rev()),
            );
            match arrival.from {
                Some(from) => node = from,
                None => break,
            }
        }
        backwards.reverse();
        Some(backwards)
    }
}

/// Which dialogs a search may enter and leave open.
#[derive(Clone, Copy)]
enum Descent<'a> {
    Never,
    /// Any, and then one after the other that resumes each of these events when it closes.
    Towards(&'a [EventId]),
}

impl Relation {
    /// The shortest sequence from the start of the application that ends with `sequence`.
    pub(super) fn route(&self, sequence: &[EventId]) -> Option<Vec<EventId>> {
        let Some((&first, rest)) = sequence.split_first() else {
            return Some(Vec::new());
        };
        // Where the sequence closes a dialog that it did not open, the route has to open it from
        // the right place.
        let mut resumed = Vec::new();
        let mut position = Position::after(self, first);
        for &event in rest {
            let opened_none = position.depth() == 0;
            if position.advance(self, event)? == Crossing::Return && opened_none {
                resumed.insert(0, event);
            }
        }
        let Shortcuts {
            passages,
            from_start,
        } = self.shortcuts();
        let mut route = if resumed.is_empty() {
            from_start.path((first, 0))?
        } else {
            self.search([self.start()], Descent::Towards(&resumed), passages)
                .path((first, resumed.len()))?
        };
        route.extend(rest);
        Some(route)
    }

    /// The fewest steps that a user takes before `event`.
    pub(super) fn distance(&self, event: EventId) -> Option<usize> {
        self.shortcuts()
            .from_start
            .0
            .get(&(event, 0))
            .map(|arrival| arrival.steps as usize)
    }

    /// Per event, whether it can be reached from the start or from one of these dialogs.
    pub(crate) fn reachable(&self, entrances: impl Iterator<Item = ComponentId>) -> Vec<bool> {
        let sources = entrances
            .chain([self.root])
            .map(|component| self.shown[component.index()]);
        let tree = self.search(sources, Descent::Towards(&[]), &self.shortcuts().passages);
        (0..self.exits.len())
            .map(|index| tree.0.contains_key(&(EventId::from_index(index), 0)))
            .collect()
    }

    fn shortcuts(&self) -> &Shortcuts {
        self.shortcuts.get_or_init(|| {
            let passages = self.passages();
            Shortcuts {
                from_start: self.search([self.start()], Descent::Towards(&[]), &passages),
                passages,
            }
        })
    }

    /// A way through one dialog may pass through another, so this repeats until none gets shorter.
    fn passages(&self) -> Passages {
        let mut entrances: Vec<_> = self
            .exits
            .iter()
            .filter(|exits| exits.resumes.is_some())
            .map(|exits| exits.enters)
            .collect();
        entrances.sort_unstable();
        entrances.dedup();
        let mut passages = Passages::default();
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for &entrance in &entrances {
                let tree = self.search([entrance], Descent::Never, &passages);
                let closing = tree
                    .0
                    .iter()
                    .filter(|((event, _), _)| self.exits(*event).closes);
                let mut ends: Vec<_> = closing
                    .map(|(&node, arrival)| (arrival.steps + self.steps[node.0.index()], node))
                    .collect();
                ends.sort_unstable();
                let known = passages.entry(entrance).or_default();
                for (steps, node) in ends {
                    let barred = self.exits(node.0).barred;
                    if known
                        .get(&barred)
                        .is_none_or(|passage| steps < passage.steps)
                    {
                        known.extend(tree.path(node).map(|events| {
                            (
                                barred,
                                Passage {
                                    steps,
                                    events: events.into(),
                                },
                            )
                        }));
                        improved = true;
                    }
                }
            }
        }
        passages
    }

    /// Dijkstra's algorithm. The queue holds sets rather than events, so each is expanded once.
    fn search(
        &self,
        sources: impl IntoIterator<Item = SetId>,
        descent: Descent,
        passages: &Passages,
    ) -> Tree {
        let mut tree = Tree::default();
        let mut reached = FxHashMap::<usize, FixedBitSet>::default();
        let mut expanded = FxHashSet::default();
        let mut queue: BinaryHeap<_> = sources
            .into_iter()
            .map(|set| Reverse((Arrival::default(), set, SetId::EMPTY, 0)))
            .collect();
        while let Some(Reverse((arrival, set, barred, layer))) = queue.pop() {
            if arrival.steps > LONGEST_WAY || !expanded.insert((set, barred, layer)) {
                continue;
            }
            let reached = reached.entry(layer).or_default();
            let mut fresh = self.sets.bits(set).clone();
            fresh.difference_with(self.sets.bits(barred));
            fresh.difference_with(reached);
            reached.union_with(&fresh);
            for event in fresh.ones().map(EventId::from_index) {
                tree.0.insert((event, layer), arrival.clone());
                let exits = self.exits(event);
                let next = Arrival {
                    steps: arrival.steps + self.steps[event.index()],
                    from: Some((event, layer)),
                    through: None,
                };
                let mut offer = |arrival: &Arrival, set, barred, layer| {
                    if set != SetId::EMPTY && !expanded.contains(&(set, barred, layer)) {
                        queue.push(Reverse((arrival.clone(), set, barred, layer)));
                    }
                };
                offer(&next, exits.stays, SetId::EMPTY, layer);
                let Some(resumes) = exits.resumes else {
                    offer(&next, exits.enters, SetId::EMPTY, layer);
                    continue;
                };
                for (&barred, passage) in passages.get(&exits.enters).into_iter().flatten() {
                    let back = Arrival {
                        steps: next.steps + passage.steps,
                        from: next.from,
                        through: Some(Arc::clone(&passage.events)),
                    };
                    offer(&back, resumes, barred, layer);
                }
                if let Descent::Towards(resumed) = descent {
                    if layer == 0 {
                        offer(&next, exits.enters, SetId::EMPTY, 0);
                    }
                    if resumed
                        .get(layer)
                        .is_some_and(|&resumed| self.sets.contains(resumes, resumed))
                    {
                        offer(&next, exits.enters, SetId::EMPTY, layer + 1);
                    }
                }
            }
        }
        tree
    }
}
