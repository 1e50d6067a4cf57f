//! Which event of the baseline became which event of today's model.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use eventcov_model::{EventEntry, ModelFile};

use crate::gate::verdict::Rename;

/// Likeness is measured for every pair of a removed and an added event, up to this many.
const MAX_CANDIDATES: usize = 100_000;

pub(super) struct Renames {
    /// Each old id, and the id that its event has now, if it is still there.
    forward: BTreeMap<String, Option<String>>,
    backward: HashMap<String, String>,
}

impl Renames {
    pub(super) fn new(old: &ModelFile, new: &ModelFile) -> Self {
        let mut renames = Self {
            forward: old.events.iter().map(|it| (it.id.clone(), None)).collect(),
            backward: HashMap::new(),
        };
        let mut events: Vec<&EventEntry> = new.events.iter().collect();
        // A menu comes before what is in it, and the file's order decides nothing.
        events.sort_unstable_by_key(|event| &event.id);
        // A `was` is history once the baseline knows the new id.
        let (kept, added): (Vec<&EventEntry>, Vec<_>) =
            (events.into_iter()).partition(|event| renames.forward.contains_key(&event.id));
        for event in &added {
            event
                .was
                .iter()
                .for_each(|was| renames.link(was, &event.id));
        }
        for event in kept {
            renames.link(&event.id, &event.id);
        }
        for event in added {
            if let Some(was) = renames.id_under_old_parent(&event.id) {
                renames.link(&was, &event.id);
            }
        }
        renames
    }

    /// Does nothing unless both are free.
    fn link(&mut self, old: &str, new: &str) {
        if let Some(successor @ None) = self.forward.get_mut(old)
            && !self.backward.contains_key(new)
        {
            *successor = Some(new.to_owned());
            self.backward.insert(new.to_owned(), old.to_owned());
        }
    }

    /// Ids hold those of the menus around them, so one `was` on a menu carries its entries.
    fn id_under_old_parent(&self, id: &str) -> Option<String> {
        id.rmatch_indices('.').find_map(|(dot, _)| {
            let (parent, rest) = id.split_at(dot);
            Some(format!("{}{rest}", self.old_id(parent)?))
        })
    }

    pub(super) fn old_id(&self, new: &str) -> Option<&str> {
        self.backward.get(new).map(String::as_str)
    }

    pub(super) fn new_id(&self, old: &str) -> Option<&str> {
        self.forward.get(old)?.as_deref()
    }

    pub(super) fn removed(&self) -> impl Iterator<Item = &str> {
        let ids = self.forward.iter();
        ids.filter_map(|(old, new)| new.is_none().then_some(old.as_str()))
    }

    pub(super) fn carried(&self) -> impl Iterator<Item = Rename> {
        self.forward.iter().filter_map(|(from, to)| {
            let to = to.clone().filter(|to| to != from)?;
            let from = from.clone();
            Some(Rename { from, to })
        })
    }

    /// Pairs removed events with added ones that are like them, the likest first.
    pub(super) fn suggest(&self, old: &ModelFile, new: &ModelFile) -> Vec<Rename> {
        let removed = old.events.iter().filter(|it| self.new_id(&it.id).is_none());
        let added = new.events.iter().filter(|it| self.old_id(&it.id).is_none());
        let (removed, added): (Vec<_>, Vec<_>) = (removed.collect(), added.collect());
        if removed.len() * added.len() > MAX_CANDIDATES {
            return Vec::new();
        }
        let mut crowds = HashMap::<_, usize>::new();
        for event in removed.iter().chain(&added) {
            *crowds.entry(role(event)).or_default() += 1;
        }
        let mut candidates = BTreeSet::new();
        for from in &removed {
            for to in added.iter().filter(|to| to.kind == from.kind) {
                let same_role = role(from) == role(to);
                let (one, other) = (last_part(&from.id), last_part(&to.id));
                let distance = strsim::osa_distance(one, other);
                let is_alike = match same_role {
                    true => crowds[&role(from)] == 2 || distance * 2 <= one.len().max(other.len()),
                    false => distance == 0,
                };
                if is_alike {
                    candidates.insert((distance, !same_role, &from.id, &to.id));
                }
            }
        }
        let (mut taken_old, mut taken_new) = (HashSet::new(), HashSet::new());
        let mut suggestions = Vec::new();
        for (_, _, from, to) in candidates {
            if !taken_old.contains(from) && taken_new.insert(to) {
                taken_old.insert(from);
                let (from, to) = (from.clone(), to.clone());
                suggestions.push(Rename { from, to });
            }
        }
        suggestions
    }
}

/// Where an event sits and what it does.
fn role(event: &EventEntry) -> impl Eq + std::hash::Hash {
    (&event.component, &event.within, event.kind)
}

/// The end of an id's last part, short enough to compare.
fn last_part(id: &str) -> &str {
    let name = id.rsplit_once('.').map_or(id, |(_, name)| name);
    &name[name.floor_char_boundary(name.len().saturating_sub(40))..]
}
