//! Draws a model: its structure as a graph, and its pairs as a matrix.

mod dot;
pub(crate) mod layout;
mod matrix;
mod mermaid;
mod structure;
pub(crate) mod svg;

use serde::Serialize;

pub(crate) use self::structure::{dialogs, pairs, structure};
use crate::support::wording::counted;

/// The version of the JSON format.
const VERSION: u32 = 1;
/// The most events that the label of an edge names.
const NAMED_ON_EDGE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Dot,
    Mermaid,
    Svg,
    Json,
}

/// What a graph shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum View {
    /// Menus, windows and dialogs, and the events that open them
    #[default]
    Structure,
    /// Dialogs alone: the integration graph
    Dialogs,
    /// Which event may follow which: the event-flow graph, in SVG as a matrix
    Pairs,
}

#[derive(Debug, Serialize)]
pub(crate) struct Graph {
    version: u32,
    application: String,
    view: View,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Debug, Serialize)]
struct Node {
    kind: NodeKind,
    name: String,
    component: String,
    /// The events that it holds, and that no other node does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
enum NodeKind {
    Root,
    Dialog,
    Window,
    Menu,
    Event,
}

/// Joins two nodes, by their positions.
#[derive(Debug, Serialize)]
struct Edge {
    from: usize,
    to: usize,
    kind: EdgeKind,
    /// The events that lead along it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum EdgeKind {
    Opens,
    /// Opens a dialog in place of its own.
    Replaces,
    /// Holds a window that is open at the start.
    Holds,
    Follows,
}

impl Graph {
    pub(crate) fn render(&self, format: Format) -> String {
        match format {
            Format::Dot => dot::Dot(self).to_string(),
            Format::Mermaid => mermaid::Mermaid(self).to_string(),
            Format::Svg if self.view == View::Pairs => matrix::Matrix(self).to_string(),
            Format::Svg => svg::Svg(self).to_string(),
            Format::Json => serde_json::to_string(self).expect("a graph is plain data") + "\n",
        }
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The lines beside an edge. A menu is named after its event, which would say nothing new.
    fn label(&self, edge: &Edge) -> Vec<String> {
        let from = &self.nodes[edge.from];
        if self.nodes[edge.to].kind == NodeKind::Menu {
            return Vec::new();
        }
        let scope = without(&from.name, &from.component);
        let short = |id: &String| without(without(id, &from.component), scope).to_owned();
        let mut lines = Vec::from_iter(edge.events.iter().take(NAMED_ON_EDGE).map(short));
        if edge.events.len() > NAMED_ON_EDGE {
            lines.push(format!("and {} more", edge.events.len() - NAMED_ON_EDGE));
        }
        match edge.kind {
            EdgeKind::Replaces => lines.push("(replaces)".to_owned()),
            EdgeKind::Holds => lines.push("(open at start)".to_owned()),
            EdgeKind::Opens | EdgeKind::Follows => {}
        }
        lines
    }
}

impl Node {
    /// The name, and under it what the node is and holds.
    fn label(&self) -> Vec<String> {
        let (name, kind) = match self.kind {
            NodeKind::Event => return vec![self.name.clone()],
            NodeKind::Root => (self.name.as_str(), "root"),
            NodeKind::Dialog => (self.name.as_str(), "dialog"),
            NodeKind::Window => (without(&self.name, &self.component), "window"),
            NodeKind::Menu => (without(&self.name, &self.component), "menu"),
        };
        let events = counted(self.events.len(), "event");
        vec![name.to_owned(), format!("{kind}, {events}")]
    }
}

impl NodeKind {
    /// The fill and the border.
    fn colours(self) -> (&'static str, &'static str) {
        match self {
            Self::Root => ("#dbeafe", "#1d4ed8"),
            Self::Dialog => ("#fef3c7", "#b45309"),
            Self::Window => ("#dcfce7", "#15803d"),
            Self::Menu | Self::Event => ("#f1f5f9", "#64748b"),
        }
    }
}

impl EdgeKind {
    fn is_dashed(self) -> bool {
        matches!(self, Self::Replaces | Self::Holds)
    }
}

/// An id without the scope that the picture already shows.
fn without<'a>(id: &'a str, scope: &str) -> &'a str {
    let rest = id.strip_prefix(scope).and_then(|id| id.strip_prefix('.'));
    rest.filter(|rest| !rest.is_empty()).unwrap_or(id)
}
