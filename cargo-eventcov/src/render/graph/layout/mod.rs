//! Places the nodes and edges of a directed graph, left to right.

mod columns;
mod layered;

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
        .then(|| layered::layout(nodes, links))
        .flatten()
        .unwrap_or_else(|| columns::layout(nodes, links))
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
