//! A graph as a picture that needs no other tool.

use std::fmt::{self, Display};

use super::Graph;
use super::layout::{self, Link, Point, Size};
use crate::render::xml;
use crate::support::terminal;

const TITLE_FONT: f64 = 14.0;
const SMALL_FONT: f64 = 11.0;
const LINE_HEIGHT: f64 = 14.0;
const NODE_HEIGHT: f64 = 44.0;
const NODE_PADDING: f64 = 10.0;
const LABEL_PADDING: f64 = 8.0;
pub(super) const INK: &str = "#0f172a";
pub(super) const FAINT_INK: &str = "#475569";

pub(super) struct Svg<'a>(pub(super) &'a Graph);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        let titles = Vec::from_iter(graph.nodes.iter().map(|node| node.label()));
        let labels = Vec::from_iter(graph.edges.iter().map(|edge| graph.label(edge)));
        let sizes = Vec::from_iter(titles.iter().map(|lines| Size {
            width: widest(&lines[..1], TITLE_FONT).max(widest(lines, SMALL_FONT))
                + 2.0 * NODE_PADDING,
            height: NODE_HEIGHT,
        }));
        let link = |(edge, lines): (&super::Edge, &Vec<String>)| Link {
            from: edge.from,
            to: edge.to,
            label: Size {
                width: widest(lines, SMALL_FONT) + LABEL_PADDING,
                height: lines.len() as f64 * LINE_HEIGHT,
            },
        };
        let links = Vec::from_iter(graph.edges.iter().zip(&labels).map(link));
        let layout = layout::layout(&sizes, &links);

        begin(f, layout.size, &graph.application)?;
        writeln!(
            f,
            r#"<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z" fill="{FAINT_INK}"/></marker>"#
        )?;
        for (edge, route) in graph.edges.iter().zip(&layout.links) {
            let dashes = if edge.kind.is_dashed() { "5 3" } else { "none" };
            writeln!(
                f,
                r#"<path d="{}" fill="none" stroke="{FAINT_INK}" stroke-dasharray="{dashes}" marker-end="url(#tip)"/>"#,
                route.svg_path()
            )?;
        }
        for ((lines, link), route) in labels.iter().zip(&links).zip(&layout.links) {
            edge_label(f, lines, link.label, route.label)?;
        }
        for (index, node) in graph.nodes.iter().enumerate() {
            let (Point { x, y }, Size { width, height }) = (layout.nodes[index], sizes[index]);
            let (fill, border) = node.kind.colours();
            let events = Vec::from_iter(node.events.iter().map(|id| xml::text(id))).join("\n");
            writeln!(
                f,
                r#"<g><title>{events}</title><rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height}" rx="6" fill="{fill}" stroke="{border}"/>"#
            )?;
            let styles = [(19.0, TITLE_FONT, INK), (35.0, SMALL_FONT, FAINT_INK)];
            for (line, (baseline, font, ink)) in titles[index].iter().zip(styles) {
                centred(f, line, (x + width / 2.0, y + baseline), font, ink)?;
            }
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

fn edge_label(
    f: &mut fmt::Formatter<'_>,
    lines: &[String],
    size: Size,
    centre: Point,
) -> fmt::Result {
    let Size { width, height } = size;
    let (x, y) = (centre.x - width / 2.0, centre.y - height / 2.0);
    if !lines.is_empty() {
        writeln!(
            f,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height}" fill="white"/>"#
        )?;
    }
    for (index, line) in lines.iter().enumerate() {
        let baseline = y + index as f64 * LINE_HEIGHT + SMALL_FONT;
        centred(f, line, (centre.x, baseline), SMALL_FONT, FAINT_INK)?;
    }
    Ok(())
}

fn centred(
    f: &mut fmt::Formatter<'_>,
    text: &str,
    (x, y): (f64, f64),
    font: f64,
    ink: &str,
) -> fmt::Result {
    writeln!(
        f,
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{font}" fill="{ink}" text-anchor="middle">{}</text>"#,
        xml::text(text)
    )
}

pub(super) fn widest<'a>(lines: impl IntoIterator<Item = &'a String>, font: f64) -> f64 {
    let width = |line: &String| layout::text_width(&terminal::escape(line), font);
    lines.into_iter().map(width).fold(0.0, f64::max)
}

/// Opens a picture. It has a background of its own, to be legible on a dark page.
pub(super) fn begin(f: &mut fmt::Formatter<'_>, size: Size, title: &str) -> fmt::Result {
    let (width, height) = (size.width.ceil(), size.height.ceil());
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif">"#
    )?;
    writeln!(f, "<title>{}</title>", xml::text(title))?;
    writeln!(f, r#"<rect width="100%" height="100%" fill="white"/>"#)
}
