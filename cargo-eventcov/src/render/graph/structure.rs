//! Makes each view of a model that has been checked.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use eventcov_model::{EventEntry, Kind, ModelFile};

use super::{Edge, EdgeKind, Graph, Node, NodeKind, VERSION, View};

/// Components, their menus and windows, and what opens each.
pub(crate) fn structure(name: &str, model: &ModelFile) -> Graph {
    let mut builder = Builder::with_components(model);
    for menu in model
        .events
        .iter()
        .filter(|event| event.kind == Kind::MenuOpen)
    {
        builder.add(NodeKind::Menu, &menu.component, &menu.id);
    }
    for window in &model.windows {
        builder.add(NodeKind::Window, &window.component, &window.name);
    }
    for window in model.windows.iter().filter(|window| window.open_at_start) {
        let from = builder.scope(&window.component, window.within.as_deref());
        let to = builder.find(NodeKind::Window, &window.component, &window.name);
        if let Some((from, to)) = from.zip(to) {
            builder
                .edges
                .entry((from, to, EdgeKind::Holds))
                .or_default();
        }
    }
    builder.finish(name, model, View::Structure)
}

/// Components, and what opens each.
pub(crate) fn dialogs(name: &str, model: &ModelFile) -> Graph {
    Builder::with_components(model).finish(name, model, View::Dialogs)
}

/// `follows` says whether the second of two events, by their positions, may follow the first.
pub(crate) fn pairs(
    name: &str,
    events: &[&EventEntry],
    follows: impl Fn(usize, usize) -> bool,
) -> Graph {
    let node = |event: &&EventEntry| Node {
        kind: NodeKind::Event,
        name: event.id.clone(),
        component: event.component.clone(),
        events: Vec::new(),
    };
    let edge = |(from, to)| Edge {
        from,
        to,
        kind: EdgeKind::Follows,
        events: Vec::new(),
    };
    let all = (0..events.len()).flat_map(|from| (0..events.len()).map(move |to| (from, to)));
    Graph {
        version: VERSION,
        application: name.to_owned(),
        view: View::Pairs,
        nodes: events.iter().map(node).collect(),
        edges: all.filter(|&(a, b)| follows(a, b)).map(edge).collect(),
    }
}

#[derive(Default)]
struct Builder<'a> {
    nodes: Vec<Node>,
    /// Each node's position, by its kind, component and name.
    positions: HashMap<(NodeKind, &'a str, &'a str), usize>,
    edges: BTreeMap<(usize, usize, EdgeKind), Vec<String>>,
}

impl<'a> Builder<'a> {
    fn with_components(model: &'a ModelFile) -> Self {
        let listed = model.components.iter().map(|component| &component.name);
        let used = model.events.iter().map(|event| &event.component);
        let mut builder = Self::default();
        builder.add(NodeKind::Root, &model.root, &model.root);
        for name in BTreeSet::from_iter(listed.chain(used)) {
            if *name != model.root {
                builder.add(NodeKind::Dialog, name, name);
            }
        }
        builder
    }

    fn add(&mut self, kind: NodeKind, component: &'a str, name: &'a str) {
        let position = self.nodes.len();
        self.positions.insert((kind, component, name), position);
        self.nodes.push(Node {
            kind,
            name: name.to_owned(),
            component: component.to_owned(),
            events: Vec::new(),
        });
    }

    fn find(&self, kind: NodeKind, component: &str, name: &str) -> Option<usize> {
        self.positions.get(&(kind, component, name)).copied()
    }

    /// The menu or window, if the view has one, or else the component.
    fn scope(&self, component: &str, within: Option<&str>) -> Option<usize> {
        let inner = within.map(|name| [(NodeKind::Menu, name), (NodeKind::Window, name)]);
        let outer = [(NodeKind::Dialog, component), (NodeKind::Root, component)];
        let mut candidates = inner.into_iter().flatten().chain(outer);
        candidates.find_map(|(kind, name)| self.find(kind, component, name))
    }

    fn opened_by(&self, event: &EventEntry) -> Option<usize> {
        let opens = event.opens.as_deref();
        match event.kind {
            Kind::MenuOpen => self.find(NodeKind::Menu, &event.component, &event.id),
            Kind::UnrestrictedFocus => self.find(NodeKind::Window, &event.component, opens?),
            Kind::RestrictedFocus => self.scope(opens?, None),
            Kind::SystemInteraction | Kind::Termination => None,
        }
    }

    fn finish(mut self, name: &str, model: &ModelFile, view: View) -> Graph {
        for event in &model.events {
            let Some(from) = self.scope(&event.component, event.within.as_deref()) else {
                continue;
            };
            self.nodes[from].events.push(event.id.clone());
            if let Some(to) = self.opened_by(event) {
                let kind = if event.closes_dialog {
                    EdgeKind::Replaces
                } else {
                    EdgeKind::Opens
                };
                let events = self.edges.entry((from, to, kind)).or_default();
                events.push(event.id.clone());
            }
        }
        let edge = |((from, to, kind), events)| Edge {
            from,
            to,
            kind,
            events,
        };
        Graph {
            version: VERSION,
            application: name.to_owned(),
            view,
            nodes: self.nodes,
            edges: self.edges.into_iter().map(edge).collect(),
        }
    }
}
