//! Graphviz's DOT language.

use std::fmt::{self, Display};

use super::Graph;
use crate::support::terminal;

pub(super) struct Dot<'a>(pub(super) &'a Graph);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        let name = quoted(std::slice::from_ref(&graph.application));
        writeln!(f, "digraph {name} {{\n  rankdir=LR")?;
        writeln!(
            f,
            "  node [shape=box, style=\"rounded,filled\", fontname=sans]"
        )?;
        writeln!(f, "  edge [fontname=sans, fontsize=11]")?;
        for (index, node) in graph.nodes.iter().enumerate() {
            let (label, (fill, border)) = (quoted(&node.label()), node.kind.colours());
            writeln!(
                f,
                "  n{index} [label={label}, fillcolor=\"{fill}\", color=\"{border}\"]"
            )?;
        }
        for edge in &graph.edges {
            write!(f, "  n{} -> n{}", edge.from, edge.to)?;
            let label = graph.label(edge);
            if !label.is_empty() {
                let style = if edge.kind.is_dashed() {
                    ", style=dashed"
                } else {
                    ""
                };
                write!(f, " [label={}{style}]", quoted(&label))?;
            }
            writeln!(f)?;
        }
        writeln!(f, "}}")
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn quoted(lines: &[String]) -> String {
    let escape = |line: &String| {
        let line = terminal::escape(line).replace('\\', r"\\");
        line.replace('"', "\\\"").replace('&', "&amp;")
    };
    format!(
        "\"{}\"",
        Vec::from_iter(lines.iter().map(escape)).join(r"\n")
    )
}
