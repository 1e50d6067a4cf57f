//! The rules of what may follow an event: `own`, `shown`, `around`, and the table by kind.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::relation::{Exits, Relation};
use super::sets::{SetId, Sets};
use crate::model::{Event, Graph, Structure};
use crate::{ComponentId, EventId, Kind, Scope, WindowId};

impl Relation {
    /// What may follow what in a model, with nothing skipped or excluded.
    pub(crate) fn of(structure: &Structure) -> Self {
        match &structure.graph {
            Some(graph) => of_graph(structure, graph),
            None => of_scopes(structure),
        }
    }
}

fn of_graph(structure: &Structure, graph: &Graph) -> Relation {
    let mut sets = Sets::new(structure.events.len());
    let mut intern = |events: &[EventId]| {
        let mut set = FixedBitSet::with_capacity(structure.events.len());
        set.extend(events.iter().map(|event| event.index()));
        sets.intern(set)
    };
    let exits = graph
        .follows
        .iter()
        .map(|follows| Exits {
            stays: intern(follows),
            ..Exits::none(structure.root)
        })
        .collect();
    let mut shown = vec![SetId::EMPTY; structure.components.len()];
    shown[structure.root.index()] = intern(&graph.start);
    let returns = vec![SetId::EMPTY; shown.len()];
    Relation::new(structure.root, sets, exits, shown, returns)
}

fn of_scopes(structure: &Structure) -> Relation {
    let scopes = Scopes::new(structure);
    let mut sets = Sets::new(structure.events.len());
    let components = (0..structure.components.len()).map(ComponentId::from_index);
    let shown: Vec<_> = components
        .map(|component| sets.intern(scopes.shown(Scope::Component(component))))
        .collect();

    let mut exits = Vec::with_capacity(structure.events.len());
    for (id, event) in structure.event_ids().zip(&structure.events) {
        let mut exit = Exits {
            stays: sets.intern(scopes.stays(id, event)),
            ..Exits::none(event.component)
        };
        exit.closes = event.kind() == Kind::Termination;
        if let Some(dialog) = event.opens {
            exit.enters = shown[dialog.index()];
            if !event.entry.closes_dialog {
                exit.resumes = Some(sets.intern(scopes.around(event)));
            }
        }
        exits.push(exit);
    }

    let mut returns = vec![scopes.empty(); structure.components.len()];
    for dialog in &structure.components {
        let mut resumed = scopes.empty();
        for resumes in dialog
            .openers
            .iter()
            .filter_map(|opener| exits[opener.index()].resumes)
        {
            resumed.union_with(sets.bits(resumes));
        }
        for successor in &dialog.successors {
            returns[successor.index()].union_with(&resumed);
        }
    }
    let returns = returns.into_iter().map(|set| sets.intern(set)).collect();
    Relation::new(structure.root, sets, exits, shown, returns)
}

struct Scopes<'a> {
    structure: &'a Structure,
    own: FxHashMap<Scope, FixedBitSet>,
    open_at_start: FxHashMap<Scope, Vec<WindowId>>,
}

impl<'a> Scopes<'a> {
    fn new(structure: &'a Structure) -> Self {
        let mut scopes = Self {
            structure,
            own: FxHashMap::default(),
            open_at_start: FxHashMap::default(),
        };
        for (index, event) in structure.events.iter().enumerate() {
            scopes
                .own
                .entry(event.parent)
                .or_insert_with(|| FixedBitSet::with_capacity(structure.events.len()))
                .insert(index);
        }
        for (index, window) in structure
            .windows
            .iter()
            .enumerate()
            .filter(|(_, window)| window.open_at_start)
        {
            scopes
                .open_at_start
                .entry(window.parent)
                .or_default()
                .push(WindowId::from_index(index));
        }
        scopes
    }

    fn empty(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.structure.events.len())
    }

    /// The events directly in any of these scopes.
    fn own(&self, scopes: impl IntoIterator<Item = Scope>) -> FixedBitSet {
        let mut events = self.empty();
        for own in scopes.into_iter().filter_map(|scope| self.own.get(&scope)) {
            events.union_with(own);
        }
        events
    }

    /// The events on view when a component or window appears.
    fn shown(&self, scope: Scope) -> FixedBitSet {
        let mut events = self.own([scope]);
        for &window in self.open_at_start.get(&scope).into_iter().flatten() {
            events.union_with(&self.shown(Scope::Window(window)));
        }
        events
    }

    /// The events that are certainly on view after an event, once its menus have closed.
    fn around(&self, event: &Event) -> FixedBitSet {
        let lasting = self
            .structure
            .outwards(event.parent)
            .filter(|scope| !matches!(scope, Scope::Menu(_)));
        self.own(lasting.skip(event.entry.closes_window.into()))
    }

    /// The events of its own component that may follow an event.
    fn stays(&self, id: EventId, event: &Event) -> FixedBitSet {
        match (event.kind(), event.shows) {
            (Kind::MenuOpen, _) => self.own(self.structure.outwards(Scope::Menu(id))),
            (Kind::RestrictedFocus | Kind::Termination, _) if !event.entry.maybe => self.empty(),
            (_, Some(window)) => &self.around(event) | &self.shown(Scope::Window(window)),
            (_, None) => self.around(event),
        }
    }
}
