//! The order in which the page lists things: by component, then by menu and window.

use std::collections::BTreeMap;

use eventcov_model::{EventId, Model, Scope};

use super::data::ScopeView;

/// The events of a scope are neighbours here, which groups the matrix and keeps its rows short.
pub(super) struct Catalog<'a> {
    pub(super) model: &'a Model,
    /// The root comes first.
    pub(super) components: Vec<&'a str>,
    /// Those that hold events.
    pub(super) scopes: Vec<ScopeView>,
    pub(super) events: Vec<EventId>,
    /// By the model's index of the event.
    positions: Vec<usize>,
    scope_of: Vec<usize>,
}

impl<'a> Catalog<'a> {
    /// `drawn` puts some events before the others, in the order in which a user sees them.
    pub(super) fn new(model: &'a Model, drawn: &[EventId]) -> Self {
        let mut ranks = vec![usize::MAX; model.events().len()];
        for (rank, event) in drawn.iter().enumerate().rev() {
            ranks[event.index()] = rank;
        }
        let mut events: Vec<_> = model.events().collect();
        events.sort_by_key(|event| ranks[event.index()]);
        let mut components: Vec<_> = model.components().collect();
        components.sort_by_key(|&component| component != model.root());
        // A path runs from the component inwards, so a scope sorts right after its parent.
        let mut by_path = BTreeMap::<_, Vec<EventId>>::new();
        for event in events {
            let component = model.event(event).component;
            let rank = components.iter().position(|&other| other == component);
            let mut path: Vec<_> = model.scopes_around(event).collect();
            path.reverse();
            let order = path.iter().map(|&scope| match scope {
                Scope::Menu(menu) => (Some(ranks[menu.index()]), scope),
                _ => (None, scope),
            });
            // Menus come before windows.
            let order = order.map(|(rank, scope)| (rank.is_none(), rank, scope));
            let key = (rank.unwrap_or_default(), Vec::from_iter(order));
            by_path.entry(key).or_default().push(event);
        }

        let mut catalog = Self {
            model,
            components: Vec::from_iter(components.iter().map(|&it| &*model.component(it).name)),
            scopes: Vec::new(),
            events: Vec::new(),
            positions: vec![0; model.events().len()],
            scope_of: Vec::new(),
        };
        for ((component, path), events) in by_path {
            let path: Vec<_> = path.into_iter().map(|(.., scope)| scope).collect();
            catalog.add_scope(component, &path, events);
        }
        catalog
    }

    fn add_scope(&mut self, component: usize, path: &[Scope], events: Vec<EventId>) {
        let first = self.events.len();
        for event in events {
            self.positions[event.index()] = self.events.len();
            self.scope_of.push(self.scopes.len());
            self.events.push(event);
        }
        let inner = path.iter().skip(usize::from(path.len() > 1));
        let titles: Vec<_> = inner.map(|&scope| title(self.model, scope)).collect();
        self.scopes.push(ScopeView {
            title: titles.join(" › "),
            kind: match path.last() {
                Some(Scope::Menu(_)) => "menu",
                Some(Scope::Window(_)) => "window",
                _ if component == 0 => "root",
                _ => "dialog",
            },
            component,
            events: (first..self.events.len()).collect(),
            picture: None,
        });
    }

    pub(super) fn position(&self, event: EventId) -> usize {
        self.positions[event.index()]
    }

    pub(super) fn positions(&self, events: &[EventId]) -> Vec<usize> {
        events.iter().map(|&event| self.position(event)).collect()
    }

    pub(super) fn find(&self, id: &str) -> Option<usize> {
        Some(self.position(self.model.find_event(id)?))
    }

    pub(super) fn component(&self, name: &str) -> Option<usize> {
        self.components.iter().position(|&other| other == name)
    }

    /// The name of each event. Those of one widget have one label, so their ids tell them apart.
    pub(super) fn distinct_names(&self) -> Vec<String> {
        let names = self.events.iter().map(|&event| name(self.model, event));
        let keys = Vec::from_iter(names.zip(&self.scope_of));
        let mut counts = BTreeMap::<_, usize>::new();
        keys.iter()
            .for_each(|key| *counts.entry(key).or_default() += 1);
        let distinct = |(key @ (name, _), &event): (&(&str, _), _)| match counts[key] {
            1 => (*name).to_owned(),
            _ => format!("{name} ({})", short_id(self.model, event)),
        };
        keys.iter().zip(&self.events).map(distinct).collect()
    }

    pub(super) fn scope_of(&self, position: usize) -> usize {
        self.scope_of[position]
    }
}

/// An event's label or keys, or else what its id adds to its scope.
pub(super) fn name(model: &Model, event: EventId) -> &str {
    let entry = &model.event(event).entry;
    let label = entry.label.as_deref().filter(|it| !it.trim().is_empty());
    let label = label.or(entry.shortcut.as_deref());
    label.unwrap_or_else(|| short_id(model, event))
}

fn short_id(model: &Model, event: EventId) -> &str {
    within(model, model.id(event), model.scopes_around(event))
}

fn title(model: &Model, scope: Scope) -> &str {
    match scope {
        Scope::Component(component) => &model.component(component).name,
        Scope::Menu(menu) => name(model, menu),
        Scope::Window(window) => {
            let window = model.window(window);
            let around = [window.parent, Scope::Component(window.component)];
            within(model, &window.name, around)
        }
    }
}

/// An id without the innermost of the scopes that it begins with.
fn within<'a>(model: &Model, id: &'a str, around: impl IntoIterator<Item = Scope>) -> &'a str {
    let rest = around.into_iter().find_map(|scope| {
        let prefix = match scope {
            Scope::Component(component) => &model.component(component).name,
            Scope::Window(window) => &model.window(window).name,
            Scope::Menu(menu) => model.id(menu),
        };
        id.strip_prefix(prefix)?.strip_prefix('.')
    });
    rest.filter(|rest| !rest.is_empty()).unwrap_or(id)
}
