//! The layout of graphs that are too large or too dense for dagre.

use std::collections::VecDeque;

use super::{COLUMN_GAP, Layout, Link, MARGIN, NODE_GAP, Point, Route, Size, point};

/// One column per distance from the root, in time linear in the size of the graph.
pub(super) fn layout(nodes: &[Size], links: &[Link]) -> Layout {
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
