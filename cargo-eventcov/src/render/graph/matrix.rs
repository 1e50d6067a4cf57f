//! The pairs as a picture of a matrix. Nearly every event may follow every other, so arrows would
//! hide each other.

use std::fmt::{self, Display};

use super::layout::Size;
use super::svg::{self, FAINT_INK, INK};
use super::{Edge, Graph};

const CELL: usize = 14;
const FONT: f64 = 11.0;
const MARGIN: usize = 12;
const KEY_HEIGHT: usize = 44;
const KEY_WIDTH: usize = 420;
const WITHIN: &str = "#3b82f6";
const ACROSS: &str = "#f59e0b";

pub(super) struct Matrix<'a>(pub(super) &'a Graph);

impl Display for Matrix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Graph { nodes, edges, .. } = self.0;
        let names = svg::widest(nodes.iter().map(|node| &node.name), FONT) as usize;
        let (left, top) = (MARGIN + names, MARGIN + KEY_HEIGHT + names);
        let side = nodes.len() * CELL;
        let size = Size {
            width: ((left + side).max(KEY_WIDTH) + MARGIN) as f64,
            height: (top + side + MARGIN) as f64,
        };
        svg::begin(f, size, &self.0.application)?;
        key(f)?;
        writeln!(
            f,
            r#"<g transform="translate({left} {top})" font-size="{FONT}" fill="{INK}">"#
        )?;
        writeln!(
            f,
            r##"<rect width="{side}" height="{side}" fill="#f1f5f9"/>"##
        )?;

        let crosses = |edge: &Edge| nodes[edge.from].component != nodes[edge.to].component;
        let adjoins =
            |a: &Edge, b: &Edge| (a.from, a.to + 1, crosses(a)) == (b.from, b.to, crosses(b));
        for run in edges.chunk_by(adjoins) {
            let (x, y, width) = (run[0].to * CELL, run[0].from * CELL, run.len() * CELL);
            let fill = if crosses(&run[0]) { ACROSS } else { WITHIN };
            writeln!(
                f,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{CELL}" fill="{fill}"/>"#
            )?;
        }
        for (index, node) in nodes.iter().enumerate() {
            let (at, name) = (index * CELL, crate::render::xml::text(&node.name));
            let is_first = index > 0 && nodes[index - 1].component != node.component;
            let ink = if is_first { FAINT_INK } else { "white" };
            writeln!(
                f,
                r#"<path d="M0 {at}H{side}M{at} 0V{side}" stroke="{ink}"/>"#
            )?;
            let baseline = at + FONT as usize;
            writeln!(
                f,
                r#"<text x="-4" y="{baseline}" text-anchor="end">{name}</text>"#
            )?;
            writeln!(
                f,
                r#"<text x="4" y="{baseline}" transform="rotate(-90)">{name}</text>"#
            )?;
        }
        writeln!(f, "</g>\n</svg>")
    }
}

fn key(f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(
        f,
        r#"<g transform="translate({MARGIN} {MARGIN})" font-size="12" fill="{INK}">"#
    )?;
    writeln!(
        f,
        r#"<text y="12">The event of a column may follow the event of a row:</text>"#
    )?;
    for (x, fill, meaning) in [
        (0, WITHIN, "within a component"),
        (170, ACROSS, "into or out of a dialog"),
    ] {
        writeln!(
            f,
            r#"<rect x="{x}" y="20" width="12" height="12" fill="{fill}"/>"#
        )?;
        writeln!(f, r#"<text x="{}" y="30">{meaning}</text>"#, x + 18)?;
    }
    writeln!(f, "</g>")
}
