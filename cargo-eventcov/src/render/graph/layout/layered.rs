//! The layout of small graphs. Nothing else knows of dagre.

use std::collections::HashMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{GraphLabel, LabelPos};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::{COLUMN_GAP, Layout, Link, MARGIN, NODE_GAP, Point, Route, Size, point};

pub(super) fn layout(nodes: &[Size], links: &[Link]) -> Option<Layout> {
    let mut graph = Graph::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: false,
    });
    for (index, size) in nodes.iter().enumerate() {
        let node = NodeLabel {
            width: size.width,
            height: size.height,
            ..NodeLabel::default()
        };
        graph.set_node(key(index), Some(node));
    }
    for (index, link) in links.iter().enumerate() {
        let edge = EdgeLabel {
            width: link.label.width,
            height: link.label.height,
            labelpos: LabelPos::Center,
            ..EdgeLabel::default()
        };
        graph.set_edge(key(link.from), key(link.to), Some(edge), Some(&key(index)));
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: NODE_GAP,
        edgesep: NODE_GAP / 2.0,
        ranksep: 2.0 * COLUMN_GAP,
        marginx: MARGIN,
        marginy: MARGIN,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let centre = |index: usize| {
        let node = graph.node(&key(index))?;
        Some(point(node.x?, node.y?))
    };
    let edge = |(index, link): (usize, &Link)| {
        graph.edge(&key(link.from), &key(link.to), Some(&key(index)))
    };
    let centres: Vec<Point> = Option::from_iter((0..nodes.len()).map(centre))?;
    let edges: Vec<&EdgeLabel> = Option::from_iter(links.iter().enumerate().map(edge))?;
    let mut ranks = Ranks::default();
    for (centre, size) in centres.iter().zip(nodes) {
        ranks.hold(centre.x, size.width);
    }
    for (edge, link) in edges.iter().zip(links) {
        edge.x.inspect(|&x| ranks.hold(x, link.label.width));
    }
    let route = |(edge, link): (&&EdgeLabel, &Link)| {
        let mut points = Vec::from_iter(edge.points.iter().map(|p| point(p.x, p.y)));
        let label = edge.x.zip(edge.y).map(|(x, y)| point(x, y));
        let label = label.or(points.get(points.len() / 2).copied())?;
        if link.from != link.to {
            let ends = [link.from, link.to].map(|node| (centres[node], nodes[node]));
            points = ranks.cross(ends, points.get(1..points.len() - 1)?);
        }
        Some(Route { points, label })
    };
    let corner = |(centre, size): (&Point, &Size)| {
        point(centre.x - size.width / 2.0, centre.y - size.height / 2.0)
    };
    let &GraphLabel { width, height, .. } = graph.graph_label()?;
    Some(Layout {
        size: Size { width, height },
        nodes: centres.iter().zip(nodes).map(corner).collect(),
        links: Option::from_iter(edges.iter().zip(links).map(route))?,
    })
}

/// The width of each column of nodes or labels, by its centre.
#[derive(Default)]
struct Ranks(HashMap<i64, f64>);

impl Ranks {
    fn hold(&mut self, x: f64, width: f64) {
        let known = self.0.entry(x.round() as i64).or_default();
        *known = known.max(width);
    }

    /// dagre's own lines cut through nodes. These run level through each column, and bend only
    /// between columns.
    fn cross(&self, [from, to]: [(Point, Size); 2], bends: &[Point]) -> Vec<Point> {
        const STUB: f64 = 6.0;
        let direction = (to.0.x - from.0.x).signum();
        // A link that runs backwards stays clear of its opposite.
        let drop = |size: Size| (1.0 - direction) * size.height / 8.0;
        let reach = |at: Point| self.0.get(&(at.x.round() as i64)).unwrap_or(&0.0) / 2.0;
        let beside = |at: Point, by: f64| point(at.x + direction * by, at.y);
        let [start, end] = [from, to].map(|(at, size)| point(at.x, at.y + drop(size)));
        let mut points = vec![
            beside(start, from.1.width / 2.0),
            beside(start, reach(start)),
        ];
        for &bend in bends {
            points.extend([beside(bend, -reach(bend)), beside(bend, reach(bend))]);
        }
        points.extend([
            beside(end, -reach(end) - STUB),
            beside(end, -to.1.width / 2.0),
        ]);
        points.dedup();
        points
    }
}

/// Padded, so that dagre's order of names is the order of the nodes.
fn key(index: usize) -> String {
    format!("{index:04}")
}
