//! Which events share state. Arlt and others (2012) found that such pairs are the ones worth a test.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::exploration::Findings;
use crate::{EventId, Kind, Model};

/// What the source says that the code of each event reads and changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateUses {
    /// The pieces of state, such as `Document.text`.
    pub names: Vec<String>,
    /// The sites that touch any.
    pub sites: Vec<SiteState>,
}

/// The state of one site, as indices into the names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteState {
    /// Its file, line and column.
    pub place: (String, u32, Option<u32>),
    /// What its code, or a condition that enables it, reads.
    pub reads: Vec<u32>,
    /// What its code changes.
    pub writes: Vec<u32>,
}

/// The pairs whose first event changes what the second uses.
#[derive(Clone, Debug, Default)]
pub struct Relations {
    states: Vec<State>,
    /// By event: the states that it changes, the rarest first.
    writes: Vec<Vec<usize>>,
    /// By event: the weight of all the states that it uses.
    used: Vec<u64>,
    verdicts: FxHashMap<[EventId; 2], Verdict>,
}

/// Whether the explorer saw one event change what the next does. The most telling comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Interacts,
    #[default]
    Unknown,
    Idle,
}

#[derive(Clone, Debug)]
struct State {
    name: String,
    readers: FixedBitSet,
    writers: FixedBitSet,
    users: FixedBitSet,
    /// It grows with the logarithm of the number of users, from 4.
    commonness: u32,
    /// It falls with the same, down to 1.
    weight: u64,
}

/// Why two events are related.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) state: usize,
    pub(super) verdict: Verdict,
    /// The lower, the likelier that the order of the two matters.
    pub(super) cost: u64,
}

impl Relations {
    /// Ties the uses to the events that stand at their sites. A menu only leads to others.
    pub fn new(model: &Model, uses: &StateUses) -> Self {
        let count = model.events().len();
        let none = FixedBitSet::with_capacity(count);
        let state = |name: &String| State {
            name: name.rsplit('.').next().unwrap_or(name).to_owned(),
            readers: none.clone(),
            writers: none.clone(),
            users: none.clone(),
            commonness: 0,
            weight: 0,
        };
        let mut states = Vec::from_iter(uses.names.iter().map(state));
        let sites = uses
            .sites
            .iter()
            .map(|it| ((&it.place.0, it.place.1, it.place.2), it));
        let sites = FxHashMap::from_iter(sites);
        for event in model
            .events()
            .filter(|&it| model.event(it).kind() != Kind::MenuOpen)
        {
            let places = model.event(event).entry.locations.iter();
            for site in places.filter_map(|it| sites.get(&(&it.file, it.line, it.column))) {
                for (indices, writes) in [(&site.reads, false), (&site.writes, true)] {
                    for &index in indices {
                        let Some(state) = states.get_mut(index as usize) else {
                            continue;
                        };
                        let role = if writes {
                            &mut state.writers
                        } else {
                            &mut state.readers
                        };
                        role.insert(event.index());
                        state.users.insert(event.index());
                    }
                }
            }
        }
        let (mut writes, mut used) = (vec![Vec::new(); count], vec![0; count]);
        let commonness = |users: usize| (users.max(2) as u64).saturating_pow(4).ilog2();
        for (index, state) in states.iter_mut().enumerate() {
            state.commonness = commonness(state.users.count_ones(..));
            state.weight = u64::from(commonness(count) - state.commonness) + 1;
            state
                .writers
                .ones()
                .for_each(|event| writes[event].push(index));
            state
                .users
                .ones()
                .for_each(|event| used[event] += state.weight);
        }
        for changed in &mut writes {
            changed.sort_by_key(|&it| (states[it].commonness, states[it].name.len()));
        }
        Self {
            states,
            writes,
            used,
            verdicts: FxHashMap::default(),
        }
    }

    /// Takes in what the explorer saw. Where runs disagree, a pair can interact.
    pub fn observe(&mut self, model: &Model, findings: &[Findings]) {
        for compared in findings.iter().flat_map(|it| &it.compared) {
            if let [Some(first), Some(second)] =
                compared.pair.each_ref().map(|it| model.find_event(it))
            {
                let verdict = self
                    .verdicts
                    .entry([first, second])
                    .or_insert(Verdict::Idle);
                if compared.interacts {
                    *verdict = Verdict::Interacts;
                }
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    fn changed_by(&self, event: EventId) -> impl Iterator<Item = (usize, &State)> {
        let indices = self.writes.get(event.index()).into_iter().flatten();
        indices.map(|&index| (index, &self.states[index]))
    }

    /// The events that use state which `first` changes, whether or not they may follow it.
    pub fn followers(&self, first: EventId) -> impl Iterator<Item = EventId> + use<> {
        let mut users = FixedBitSet::with_capacity(self.writes.len());
        (self.changed_by(first)).for_each(|(_, state)| users.union_with(&state.users));
        users.into_ones().map(EventId::from_index)
    }

    /// Some of those among the `candidates`, beginning with the closest.
    pub(super) fn closest(
        &self,
        first: EventId,
        mut candidates: FixedBitSet,
        most: usize,
    ) -> Vec<EventId> {
        let mut found = Vec::new();
        for (_, state) in self.changed_by(first) {
            for users in [&state.readers, &state.writers] {
                let mut fresh = Vec::from_iter(candidates.intersection(users));
                // Each event begins elsewhere, so that the first few do not take every place.
                let start = fresh.partition_point(|&it| it <= first.index());
                fresh.rotate_left(start);
                found.extend(
                    fresh
                        .into_iter()
                        .take(most - found.len())
                        .map(EventId::from_index),
                );
                if found.len() == most {
                    return found;
                }
                candidates.difference_with(users);
            }
        }
        found
    }

    /// The cost falls with the rarity of what the two share, and with its share of all that they
    /// touch. So an event that replaces the whole document is only loosely tied to each part of it.
    pub(super) fn link(&self, first: EventId, second: EventId) -> Option<Link> {
        let (mut best, mut shared, mut changed) = (None::<(u32, usize)>, 0, 0);
        for (index, state) in self.changed_by(first) {
            changed += state.weight;
            if state.users.contains(second.index()) {
                shared += state.weight;
                // Merely overwriting a value is less likely to go wrong than reading it.
                let cost = state.commonness << u32::from(!state.readers.contains(second.index()));
                best = best.filter(|it| it.0 <= cost).or(Some((cost, index)));
            }
        }
        let (cost, state) = best?;
        let looseness = 16 * (changed * self.used[second.index()]).isqrt() / shared;
        // Doing the same twice says little that doing it once does not.
        let cost = (u64::from(cost) * looseness) << (4 * u32::from(first == second));
        let verdict = self
            .verdicts
            .get(&[first, second])
            .copied()
            .unwrap_or_default();
        Some(Link {
            state,
            verdict,
            cost,
        })
    }

    /// Why the order of the two may matter, if they are related.
    pub fn reason(&self, first: EventId, second: EventId) -> Option<String> {
        let link = self.link(first, second)?;
        let State { name, writers, .. } = &self.states[link.state];
        let shared = match writers.contains(second.index()) {
            true if first == second => format!("each time changes `{name}`"),
            true => format!("both change `{name}`"),
            false => format!("one changes `{name}`, and the next uses it"),
        };
        Some(match link.verdict {
            Verdict::Interacts => format!("{shared}; seen to interact"),
            Verdict::Unknown | Verdict::Idle => shared,
        })
    }
}
