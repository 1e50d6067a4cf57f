//! Sets of events. Most events of a component have the same followers, so equal sets are stored,
//! summed and searched once.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::EventId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SetId(u32);

impl SetId {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(crate) struct Sets {
    sets: Vec<Arc<FixedBitSet>>,
    ids: FxHashMap<Arc<FixedBitSet>, SetId>,
}

impl Sets {
    pub(crate) fn new(events: usize) -> Self {
        let mut sets = Self {
            sets: Vec::new(),
            ids: FxHashMap::default(),
        };
        sets.intern(FixedBitSet::with_capacity(events));
        sets
    }

    pub(crate) fn intern(&mut self, set: FixedBitSet) -> SetId {
        *self.ids.entry(Arc::new(set)).or_insert_with_key(|set| {
            self.sets.push(Arc::clone(set));
            SetId(self.sets.len() as u32 - 1)
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.sets.len()
    }

    pub(crate) fn bits(&self, set: SetId) -> &FixedBitSet {
        &self.sets[set.index()]
    }

    pub(crate) fn contains(&self, set: SetId, event: EventId) -> bool {
        self.bits(set).contains(event.index())
    }

    pub(crate) fn members(&self, set: SetId) -> impl Iterator<Item = EventId> {
        self.bits(set).ones().map(EventId::from_index)
    }

    /// The members of `set` that are not in `without`.
    pub(crate) fn difference(&self, set: SetId, without: SetId) -> impl Iterator<Item = EventId> {
        self.members(set)
            .filter(move |&event| !self.contains(without, event))
    }
}
