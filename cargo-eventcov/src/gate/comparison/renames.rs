//! Which event of the baseline became which event of today's model.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use eventcov_model::{EventEntry, Kind, ModelFile};

use crate::gate::omissions::split_id;
use crate::gate::source::EventFingerprints;
use crate::gate::verdict::Rename;

/// Likeness is measured for every pair of a removed and an added event, up to this many.
const MAX_CANDIDATES: usize = 100_000;

/// The events of the baseline, or of today.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) model: &'a ModelFile,
    pub(super) fingerprints: &'a EventFingerprints,
}

pub(super) struct Renames {
    /// Each old id, and the id that its event has now, if it is still there.
    forward: BTreeMap<String, Option<String>>,
    backward: HashMap<String, String>,
    /// The new ids whose link is a guess. They owe what the old ones covered, and are new as well,
    /// so that a wrong guess lets nothing pass.
    guessed: BTreeSet<String>,
}

#[derive(Clone, Copy)]
struct Event<'a> {
    entry: &'a EventEntry,
    /// Its fingerprints, if both sides have such.
    code: Option<&'a [String]>,
}

/// What a renamed event may have kept beside its kind and its code, the surest sign first.
#[derive(Clone, Copy)]
enum Kept {
    AllButComponent,
    Name,
    Place,
    Component,
}

impl Renames {
    pub(super) fn new(old: Side<'_>, new: Side<'_>) -> Self {
        let (old, new) = (old.events(new), new.events(old));
        let mut renames = Self {
            forward: old.iter().map(|it| (it.entry.id.clone(), None)).collect(),
            backward: HashMap::new(),
            guessed: BTreeSet::new(),
        };
        // A `was` is history once the baseline knows the new id.
        let (kept, added): (Vec<&EventEntry>, Vec<_>) = (new.iter().map(|it| it.entry))
            .partition(|event| renames.forward.contains_key(&event.id));
        for event in added {
            (event.was.iter()).for_each(|was| _ = renames.link(was, &event.id));
        }
        for event in kept {
            renames.link(&event.id, &event.id);
        }
        // Each link may leave another one unambiguous.
        let signs = [
            Kept::AllButComponent,
            Kept::Name,
            Kept::Place,
            Kept::Component,
        ];
        while renames.link_entries(&new)
            || signs.iter().any(|&it| renames.link_alike(&old, &new, it))
            || renames.link_menus(&old, &new)
        {}
        renames.guess(&old, &new);
        renames
    }

    /// Does nothing unless both are free, and says whether they were.
    fn link(&mut self, old: &str, new: &str) -> bool {
        let Some(successor @ None) = self.forward.get_mut(old) else {
            return false;
        };
        if self.backward.contains_key(new) {
            return false;
        }
        *successor = Some(new.to_owned());
        self.backward.insert(new.to_owned(), old.to_owned());
        true
    }

    /// Ids hold those of the menus around them, so a renamed menu carries its entries.
    fn link_entries(&mut self, new: &[Event<'_>]) -> bool {
        let mut linked = false;
        for id in new.iter().map(|event| &event.entry.id) {
            let was = id.rmatch_indices('.').find_map(|(dot, _)| {
                let (parent, rest) = id.split_at(dot);
                Some(format!("{}{rest}", self.old_id(parent)?))
            });
            linked |= was.is_some_and(|was| self.link(&was, id));
        }
        linked
    }

    /// Links each removed event that shares its key with one added event and with no other.
    fn link_alike(&mut self, old: &[Event<'_>], new: &[Event<'_>], kept: Kept) -> bool {
        let mut groups = BTreeMap::<_, [Vec<&str>; 2]>::new();
        for (side, events) in self.unlinked(old, new).into_iter().enumerate() {
            for event in events {
                if let Some(key) = event.key(kept) {
                    groups.entry(key).or_default()[side].push(&event.entry.id);
                }
            }
        }
        self.link_sole(groups.into_values())
    }

    /// A removed menu is the added one that its entries went to.
    fn link_menus(&mut self, old: &[Event<'_>], new: &[Event<'_>]) -> bool {
        let [removed, added] = self.unlinked(old, new).map(|events| {
            let holders = events.into_iter().map(|event| event.entry);
            let holders =
                holders.filter(|it| matches!(it.kind, Kind::MenuOpen | Kind::UnrestrictedFocus));
            BTreeSet::from_iter(holders.map(|it| it.id.as_str()))
        });
        let moves = self.forward.iter().filter_map(|(from, to)| {
            let (from, to) = (split_id(from).0, split_id(to.as_ref()?).0);
            Some((*removed.get(from)?, *added.get(to)?))
        });
        let moves = BTreeSet::from_iter(moves);
        let rivals = moves.iter().map(|&(from, to)| {
            let sources = moves.iter().filter(|it| it.1 == to).map(|it| it.0);
            let targets = moves.iter().filter(|it| it.0 == from).map(|it| it.1);
            [sources.collect(), targets.collect()]
        });
        self.link_sole(rivals)
    }

    fn link_sole<'a>(&mut self, groups: impl Iterator<Item = [Vec<&'a str>; 2]>) -> bool {
        let mut linked = false;
        for [old, new] in groups {
            if let ([old], [new]) = (old.as_slice(), new.as_slice()) {
                linked |= self.link(old, new);
            }
        }
        linked
    }

    /// Pairs removed events with added ones that are like them, the likest first.
    fn guess(&mut self, old: &[Event<'_>], new: &[Event<'_>]) {
        let [removed, added] = self.unlinked(old, new);
        if removed.len() * added.len() > MAX_CANDIDATES {
            return;
        }
        let mut crowds = HashMap::<_, usize>::new();
        for event in removed.iter().chain(&added) {
            *crowds.entry(event.role()).or_default() += 1;
        }
        let mut candidates = BTreeSet::new();
        for from in &removed {
            for to in added.iter().filter(|to| to.entry.kind == from.entry.kind) {
                let same_role = from.role() == to.role();
                let (one, other) = (from.short_name(), to.short_name());
                let distance = strsim::osa_distance(one, other);
                let is_alike = match (from.code.zip(to.code), same_role) {
                    // Rewording and rewriting at once leaves no other trace.
                    (_, true) if crowds[&from.role()] == 2 => true,
                    (Some((then, now)), true) => then == now || shares_words(one, other),
                    (Some((then, now)), false) => {
                        distance == 0 && (then == now || from.entry.component == to.entry.component)
                    }
                    (None, true) => distance * 2 <= one.len().max(other.len()),
                    (None, false) => distance == 0,
                };
                if is_alike {
                    candidates.insert((distance, !same_role, &from.entry.id, &to.entry.id));
                }
            }
        }
        for (_, _, from, to) in candidates {
            if self.link(from, to) {
                self.guessed.insert(to.clone());
            }
        }
    }

    /// The removed and the added events.
    fn unlinked<'a>(&self, old: &[Event<'a>], new: &[Event<'a>]) -> [Vec<Event<'a>>; 2] {
        let removed = old.iter().filter(|it| self.new_id(&it.entry.id).is_none());
        let added = new.iter().filter(|it| self.old_id(&it.entry.id).is_none());
        [removed.copied().collect(), added.copied().collect()]
    }

    /// The id that an event had, or is guessed to have had.
    pub(super) fn old_id(&self, new: &str) -> Option<&str> {
        self.backward.get(new).map(String::as_str)
    }

    /// The id that an event is known to have had.
    pub(super) fn former(&self, new: &str) -> Option<&str> {
        self.old_id(new).filter(|_| !self.guessed.contains(new))
    }

    /// The event that owes what an old one covered.
    pub(super) fn new_id(&self, old: &str) -> Option<&str> {
        self.forward.get(old)?.as_deref()
    }

    /// Whether an old event is known to be still in the model.
    pub(super) fn is_carried(&self, old: &str) -> bool {
        self.new_id(old)
            .is_some_and(|new| !self.guessed.contains(new))
    }

    pub(super) fn removed(&self) -> impl Iterator<Item = &str> {
        let ids = self.forward.keys().map(String::as_str);
        ids.filter(|old| !self.is_carried(old))
    }

    /// The ids that are known to have changed, and those that are guessed to have.
    pub(super) fn changed(&self) -> (Vec<Rename>, Vec<Rename>) {
        let changed = self.forward.iter().filter_map(|(from, to)| {
            let to = to.clone().filter(|to| to != from)?;
            let from = from.clone();
            Some(Rename { from, to })
        });
        changed.partition(|it| !self.guessed.contains(&it.to))
    }
}

impl<'a> Side<'a> {
    /// A menu comes before what is in it, and the file's order decides nothing.
    fn events(self, other: Side<'_>) -> Vec<Event<'a>> {
        let event = |entry: &'a EventEntry| {
            let code = self.fingerprints.get(&entry.id).map(Vec::as_slice);
            let code = code.filter(|_| !other.fingerprints.is_empty());
            Event { entry, code }
        };
        let mut events = Vec::from_iter(self.model.events.iter().map(event));
        events.sort_unstable_by_key(|event| &event.entry.id);
        events
    }
}

impl<'a> Event<'a> {
    fn key(self, kept: Kept) -> Option<impl Ord + use<'a>> {
        let EventEntry { id, component, .. } = self.entry;
        let (place, name) = split_id(id);
        let words = match (kept, self.code) {
            (Kept::AllButComponent, Some(_)) => [id.strip_prefix(component)?, ""],
            (Kept::Name, Some(_)) => [name, ""],
            (Kept::Place, Some(_)) => [place, ""],
            (Kept::Component, Some(_)) => [component.as_str(), ""],
            // With no code to go by, only a move within its component is sure.
            (Kept::Name, None) => [name, component],
            (_, None) => return None,
        };
        Some((self.entry.kind, self.code, words))
    }

    /// Where it sits and what it does.
    fn role(self) -> (&'a str, &'a Option<String>, Kind) {
        (&self.entry.component, &self.entry.within, self.entry.kind)
    }

    /// The end of its name, short enough to compare.
    fn short_name(self) -> &'a str {
        let (_, name) = split_id(&self.entry.id);
        &name[name.floor_char_boundary(name.len().saturating_sub(40))..]
    }
}

/// Whether one name is the other with more words, as `undo_typing` is `undo`.
fn shares_words(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| BTreeSet::from_iter(name.split('_')));
    one.is_subset(&other) || other.is_subset(&one)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Events are `id=fingerprint`, and a menu's has no `=`. A guess ends with `?`.
    fn renames(old: &str, new: &str) -> Vec<String> {
        let side = |events: &str| {
            let (mut model, mut fingerprints) = (ModelFile::new("M"), EventFingerprints::new());
            for event in events.split(' ') {
                let (id, code, kind) = match event.split_once('=') {
                    Some((id, code)) => (id, code, Kind::SystemInteraction),
                    None => (event, event, Kind::MenuOpen),
                };
                model.events.push(EventEntry::new(id, &id[..1], kind));
                fingerprints.extend((!code.is_empty()).then(|| (id.into(), vec![code.into()])));
            }
            (model, fingerprints)
        };
        let sides = [side(old), side(new)];
        let [old, new] = sides.each_ref().map(|(model, fingerprints)| Side {
            model,
            fingerprints,
        });
        let (sure, guessed) = Renames::new(old, new).changed();
        let sure = sure.iter().map(|it| format!("{}>{}", it.from, it.to));
        let guessed = guessed.iter().map(|it| format!("{}>{}?", it.from, it.to));
        sure.chain(guessed).collect()
    }

    #[test]
    fn the_same_code_is_the_same_event_unless_there_are_two() {
        assert_eq!(
            renames("M.a=1 M.b=2", "M.x=2 M.y=1"),
            ["M.a>M.y", "M.b>M.x"]
        );
        assert_eq!(renames("M.a=1", "D.a=1"), ["M.a>D.a"]);
        assert_eq!(renames("M.a=1", "M.x=1 M.y=1"), ["M.a>M.x?"]);
        assert_eq!(
            renames("A.ok=1 B.ok=1", "A.yes=1 B.go=1"),
            ["A.ok>A.yes", "B.ok>B.go"]
        );
    }

    #[test]
    fn other_code_is_another_event_and_a_like_name_only_a_guess() {
        assert_eq!(renames("M.undo=1", "M.redo=2 M.cut=3"), [""; 0]);
        assert_eq!(renames("A.ok=1", "B.ok=2"), [""; 0]);
        assert_eq!(renames("A.no=1", "B.close=1"), [""; 0]);
        assert_eq!(
            renames("M.undo=1", "M.undo_all=2 M.cut=3"),
            ["M.undo>M.undo_all?"]
        );
        assert_eq!(renames("M.undo=1", "M.revert=2"), ["M.undo>M.revert?"]);
    }

    #[test]
    fn a_menu_follows_its_entries_and_then_carries_the_others() {
        assert_eq!(
            renames("M.f M.f.a=1 M.f.b=2", "M.g M.g.a=1 M.g.b=3 M.g.c=4"),
            ["M.f>M.g", "M.f.a>M.g.a", "M.f.b>M.g.b"]
        );
        let split = renames("M.f M.f.a=1 M.f.b=2", "M.g M.g.a=1 M.h M.h.b=2");
        assert_eq!(split, ["M.f.a>M.g.a", "M.f.b>M.h.b"]);
    }

    #[test]
    fn without_code_only_a_move_is_sure() {
        assert_eq!(renames("M.a=", "M.f.a=1"), ["M.a>M.f.a"]);
        assert_eq!(renames("M.a=", "M.x=1"), ["M.a>M.x?"]);
    }
}
