//! The follows relation as data, and how skipping menus and excluding events change it.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::route::Shortcuts;
use super::sets::{SetId, Sets};
use crate::{ComponentId, EventId};

/// How a sequence gets from one event to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Crossing {
    /// It stays in the component.
    Stay,
    /// It enters a dialog on top of the component.
    Enter,
    /// It enters a dialog that takes the place of the component.
    Replace,
    /// It returns from a dialog to an opener.
    Return,
}

/// The ways on from one event. They lead to different components, so no pair takes two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exits {
    pub(crate) component: ComponentId,
    pub(crate) stays: SetId,
    pub(crate) enters: SetId,
    /// What may follow once the dialog that it enters has closed. None if that replaces its own.
    pub(crate) resumes: Option<SetId>,
    /// It may close its dialog.
    pub(crate) closes: bool,
    /// The events that it must not return to, because the pair is excluded.
    pub(crate) barred: SetId,
}

impl Exits {
    pub(super) fn none(component: ComponentId) -> Self {
        Self {
            component,
            stays: SetId::EMPTY,
            enters: SetId::EMPTY,
            resumes: None,
            closes: false,
            barred: SetId::EMPTY,
        }
    }
}

/// What may follow what.
#[derive(Debug)]
pub(crate) struct Relation {
    pub(crate) root: ComponentId,
    pub(crate) sets: Sets,
    /// The events that count.
    pub(crate) events: SetId,
    pub(crate) exits: Vec<Exits>,
    /// Per component, the events on view when it appears.
    pub(crate) shown: Vec<SetId>,
    /// Per component, where a sequence that began inside it may return to.
    pub(crate) returns: Vec<SetId>,
    /// Per event, the steps that a user takes to perform it: more than one if its menus are skipped.
    pub(super) steps: Vec<u32>,
    pub(super) shortcuts: OnceLock<Shortcuts>,
}

impl Relation {
    pub(super) fn new(
        root: ComponentId,
        mut sets: Sets,
        exits: Vec<Exits>,
        shown: Vec<SetId>,
        returns: Vec<SetId>,
    ) -> Self {
        let mut all = FixedBitSet::with_capacity(exits.len());
        all.insert_range(..);
        let events = sets.intern(all);
        Self {
            root,
            sets,
            events,
            steps: vec![1; exits.len()],
            exits,
            shown,
            returns,
            shortcuts: OnceLock::new(),
        }
    }

    pub(crate) fn exits(&self, event: EventId) -> &Exits {
        &self.exits[event.index()]
    }

    pub(crate) fn counts(&self, event: EventId) -> bool {
        self.sets.contains(self.events, event)
    }

    pub(crate) fn start(&self) -> SetId {
        self.shown[self.root.index()]
    }

    /// Where a sequence that begins with `event` may return to at once, before `barred` applies.
    pub(crate) fn open_returns(&self, event: EventId) -> SetId {
        self.returns[self.exits(event).component.index()]
    }

    /// How `second` follows `first`, if closing the dialog of `first` would resume `resumed`.
    #[inline]
    pub(crate) fn crossing_into(
        &self,
        first: EventId,
        second: EventId,
        resumed: impl FnOnce() -> SetId,
    ) -> Option<Crossing> {
        let exits = self.exits(first);
        if self.sets.contains(exits.stays, second) {
            Some(Crossing::Stay)
        } else if self.sets.contains(exits.enters, second) {
            Some(if exits.resumes.is_some() {
                Crossing::Enter
            } else {
                Crossing::Replace
            })
        } else if exits.closes
            && self.sets.contains(resumed(), second)
            && !self.sets.contains(exits.barred, second)
        {
            Some(Crossing::Return)
        } else {
            None
        }
    }

    /// How `second` follows `first`, if the two are a sequence.
    #[inline]
    pub(crate) fn crossing(&self, first: EventId, second: EventId) -> Option<Crossing> {
        self.crossing_into(first, second, || self.open_returns(first))
    }

    /// The events that may follow `event`, if closing its dialog would resume `resumed`.
    pub(crate) fn followers(
        &self,
        event: EventId,
        resumed: SetId,
    ) -> impl Iterator<Item = EventId> {
        let exits = self.exits(event);
        let resumed = if exits.closes { resumed } else { SetId::EMPTY };
        self.sets
            .members(exits.stays)
            .chain(self.sets.members(exits.enters))
            .chain(self.sets.difference(resumed, exits.barred))
    }

    /// The relation without the `removed` events, and without each event's `barred` followers.
    pub(super) fn without(
        &self,
        removed: &FixedBitSet,
        barred: impl Fn(EventId) -> Option<FixedBitSet>,
    ) -> Self {
        let mut narrowed = self.map_sets(removed, |_| {});
        for (index, exits) in narrowed.exits.iter_mut().enumerate() {
            let Some(barred) = barred(EventId::from_index(index)) else {
                continue;
            };
            let sets = &mut narrowed.sets;
            for set in [&mut exits.stays, &mut exits.enters] {
                let mut kept = sets.bits(*set).clone();
                kept.difference_with(&barred);
                *set = sets.intern(kept);
            }
            if exits.closes {
                exits.barred =
                    sets.intern(&barred & sets.bits(narrowed.returns[exits.component.index()]));
            }
        }
        narrowed
    }

    /// The relation without the `menus`, in which whatever they lead to follows at once. `steps`
    /// says what each event then takes to perform.
    pub(super) fn skipping(&self, menus: &FixedBitSet, steps: Vec<u32>) -> Self {
        // Most sets hold the same menus: those of the menu bar.
        let mut behind = FxHashMap::default();
        let widened = self.map_sets(menus, |set| {
            let on_view = behind.entry(&*set & menus);
            set.union_with(on_view.or_insert_with_key(|on_view| self.behind(on_view, menus)));
        });
        Self { steps, ..widened }
    }

    /// The events that opening any number of `menus` leads to, beginning with one `on_view`.
    fn behind(&self, on_view: &FixedBitSet, menus: &FixedBitSet) -> FixedBitSet {
        let mut behind = FixedBitSet::with_capacity(menus.len());
        let (mut opened, mut pending) = (on_view.clone(), on_view.clone());
        while !pending.is_clear() {
            for menu in pending.ones() {
                behind.union_with(self.sets.bits(self.exits[menu].stays));
            }
            pending = &behind & menus;
            pending.difference_with(&opened);
            opened.union_with(&pending);
        }
        behind
    }

    /// A copy in which each set of followers is widened, and then loses the `removed` events.
    fn map_sets(&self, removed: &FixedBitSet, mut widen: impl FnMut(&mut FixedBitSet)) -> Self {
        let mut sets = Sets::new(self.exits.len());
        let mut mapped = vec![None; self.sets.len()];
        let mut map = |old: SetId| {
            *mapped[old.index()].get_or_insert_with(|| {
                let mut set = self.sets.bits(old).clone();
                widen(&mut set);
                set.difference_with(removed);
                sets.intern(set)
            })
        };
        let map_exits = |(index, exits): (usize, &Exits)| {
            debug_assert_eq!(exits.barred, SetId::EMPTY, "pairs are excluded last");
            if removed.contains(index) {
                return Exits::none(exits.component);
            }
            Exits {
                stays: map(exits.stays),
                enters: map(exits.enters),
                resumes: exits.resumes.map(&mut map),
                ..*exits
            }
        };
        let exits = self.exits.iter().enumerate().map(map_exits).collect();
        let shown = self.shown.iter().copied().map(&mut map).collect();
        let returns = self.returns.iter().copied().map(&mut map).collect();
        let events = map(self.events);
        Self {
            root: self.root,
            sets,
            events,
            exits,
            shown,
            returns,
            steps: self.steps.clone(),
            shortcuts: OnceLock::new(),
        }
    }
}
