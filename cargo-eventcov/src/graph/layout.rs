//! Places the nodes and edges of a directed graph, left to right. Nothing else knows of dagre.

use std::collections::{HashMap, VecDeque};

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{GraphLabel, LabelPos};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use unicode_width::UnicodeWidthStr;

const MARGIN: f64 = 12.0;
const NODE_GAP: f64 = 16.0;
const COLUMN_GAP: f64 = 64.0;
/// dagre takes minutes on a large or dense graph, which gets plain columns instead.
const DAGRE_MAX_NODES: usize = 200;
const DAGRE_MAX_LINKS: usize = 120;
const DAGRE_MAX_EXTRA_LINKS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

/// An edge between two nodes, by their positions, and the room that its label needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) label: Size,
}

/// Where everything goes, in the order in which it was given.
#[derive(Debug, PartialEq)]
pub(crate) struct Layout {
    pub(crate) size: Size,
    /// The top left corner of each node.
    pub(crate) nodes: Vec<Point>,
    pub(crate) links: Vec<Route>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Route {
    points: Vec<Point>,
    /// The centre of the label.
    pub(crate) label: Point,
}

impl Route {
    /// A smooth line from border to border, as the `d` of an SVG path.
    pub(crate) fn svg_path(&self) -> String {
        let spell = |point: Point| format!("{:.1} {:.1}", point.x, point.y);
        let Some(first) = self.points.first() else {
            return String::new();
        };
        let mut path = format!("M{}", spell(*first));
        for (from, to) in self.points.iter().zip(&self.points[1..]) {
            let halfway = from.x.midpoint(to.x);
            path += &if from.y == to.y {
                format!("H{:.1}", to.x)
            } else {
                let (leave, arrive) = (point(halfway, from.y), point(halfway, to.y));
                format!("C{} {} {}", spell(leave), spell(arrive), spell(*to))
            };
        }
        path
    }
}

/// A generous guess at the width of a line in a sans-serif font.
pub(crate) fn text_width(text: &str, font_size: f64) -> f64 {
    let capitals = text.chars().filter(|c| c.is_uppercase()).count();
    (text.width() as f64 * 0.62 + capitals as f64 * 0.12) * font_size
}

/// Lays out a graph whose root is the first node. Cycles and parallel links are allowed.
pub(crate) fn layout(nodes: &[Size], links: &[Link]) -> Layout {
    let suits_dagre = (1..=DAGRE_MAX_NODES).contains(&nodes.len())
        && links.len() <= DAGRE_MAX_LINKS.max(nodes.len() + DAGRE_MAX_EXTRA_LINKS);
    suits_dagre
        .then(|| with_dagre(nodes, links))
        .flatten()
        .unwrap_or_else(|| in_columns(nodes, links))
}

fn with_dagre(nodes: &[Size], links: &[Link]) -> Option<Layout> {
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

/// One column per distance from the root, in time linear in the size of the graph.
fn in_columns(nodes: &[Size], links: &[Link]) -> Layout {
    let widest_label = links.iter().map(|link| link.label.width);
    let gap = widest_label.fold(0.0, f64::max) + 2.0 * COLUMN_GAP;
    // The labels of the links into a node are stacked in front of it.
    let mut stacks = vec![0.0; nodes.len()];
    let stack = |link: &Link| {
        stacks[link.to] += link.label.height;
        stacks[link.to] - link.label.height / 2.0
    };
    let depths = Vec::from_iter(links.iter().map(stack));
    let mut corners = vec![Point::default(); nodes.len()];
    let mut size = Size {
        width: MARGIN + gap / 2.0,
        height: 2.0 * MARGIN,
    };
    for column in columns(nodes.len(), links) {
        let mut y = MARGIN;
        for &node in &column {
            let room = nodes[node].height.max(stacks[node]);
            corners[node] = point(size.width, y + (room - nodes[node].height) / 2.0);
            y += room + NODE_GAP;
        }
        let widths = column.iter().map(|&node| nodes[node].width);
        size.width += widths.fold(0.0, f64::max) + gap;
        size.height = size.height.max(y);
    }
    let route = |(link, depth): (&Link, f64)| {
        let left = |node: usize| point(corners[node].x, corners[node].y + nodes[node].height / 2.0);
        let right = |node: usize| point(corners[node].x + nodes[node].width, left(node).y);
        let (start, end) = (right(link.from), left(link.to));
        let label = point(end.x - gap / 2.0, end.y - stacks[link.to] / 2.0 + depth);
        let [before, after] =
            [-0.5, 0.5].map(|side| point(label.x + side * link.label.width, label.y));
        Route {
            points: vec![start, before, after, end],
            label,
        }
    };
    Layout {
        size,
        links: links.iter().zip(depths).map(route).collect(),
        nodes: corners,
    }
}

/// A breadth-first search from the root, and then from each node that it did not reach.
fn columns(count: usize, links: &[Link]) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); count];
    for link in links {
        successors[link.from].push(link.to);
    }
    let mut placed = vec![false; count];
    let mut columns: Vec<Vec<usize>> = Vec::new();
    for start in 0..count {
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((node, depth)) = queue.pop_front() {
            if !std::mem::replace(&mut placed[node], true) {
                columns.resize_with(columns.len().max(depth + 1), Vec::new);
                columns[depth].push(node);
                queue.extend(successors[node].iter().map(|&next| (next, depth + 1)));
            }
        }
    }
    columns
}

fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NODE: Size = Size {
        width: 80.0,
        height: 30.0,
    };

    /// Nodes are inside the picture and apart, and each link runs between its own two nodes.
    fn check(count: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Layout {
        let link = |(from, to)| Link {
            from,
            to,
            label: NODE,
        };
        let links: Vec<_> = pairs.into_iter().map(link).collect();
        let layout = layout(&vec![NODE; count], &links);
        assert_eq!(layout.nodes.len(), count);
        for (index, a) in layout.nodes.iter().enumerate() {
            assert!(a.x >= 0.0 && a.x + NODE.width <= layout.size.width);
            assert!(a.y >= 0.0 && a.y + NODE.height <= layout.size.height);
            for b in &layout.nodes[..index] {
                assert!((a.x - b.x).abs() >= NODE.width || (a.y - b.y).abs() >= NODE.height);
            }
        }
        let touches = |at: &Point, node: usize| {
            (-0.5..NODE.width + 0.5).contains(&(at.x - layout.nodes[node].x))
                && (-0.5..NODE.height + 0.5).contains(&(at.y - layout.nodes[node].y))
        };
        for (link, route) in links.iter().zip(&layout.links) {
            assert!(touches(&route.points[0], link.from), "{link:?} {route:?}");
            assert!(touches(route.points.last().unwrap(), link.to));
        }
        layout
    }

    #[test]
    fn small_graphs_run_from_the_root_and_are_the_same_each_time() {
        let links = [(0, 1), (0, 1), (1, 2), (2, 1), (0, 2), (2, 3), (3, 3)];
        let layout = check(5, links);
        assert!(layout.nodes[0].x < layout.nodes[1].x);
        assert_eq!(layout, check(5, links));
        check(1, []);
        check(0, []);
    }

    #[test]
    fn dense_and_deep_graphs_are_laid_out_too() {
        check(40, (0..40).flat_map(|a| (0..40).map(move |b| (a, b))));
        check(2000, (1..2000).map(|node| (node - 1, node)));
    }
}
