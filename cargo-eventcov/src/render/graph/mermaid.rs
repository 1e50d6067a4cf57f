//! Mermaid's flowcharts, which GitHub draws in Markdown.

use std::fmt::{self, Display};

use super::{Graph, NodeKind};
use crate::support::terminal;

pub(super) struct Mermaid<'a>(pub(super) &'a Graph);

impl Display for Mermaid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        writeln!(f, "flowchart LR")?;
        for (index, node) in graph.nodes.iter().enumerate() {
            let (open, close) = match node.kind {
                NodeKind::Root | NodeKind::Dialog => ("[[", "]]"),
                NodeKind::Window => ("[", "]"),
                NodeKind::Menu | NodeKind::Event => ("(", ")"),
            };
            writeln!(f, "  n{index}{open}{}{close}", quoted(&node.label()))?;
        }
        for edge in &graph.edges {
            let arrow = if edge.kind.is_dashed() { "-.->" } else { "-->" };
            write!(f, "  n{} {arrow}", edge.from)?;
            let label = graph.label(edge);
            if !label.is_empty() {
                write!(f, "|{}|", quoted(&label))?;
            }
            writeln!(f, " n{}", edge.to)?;
        }
        Ok(())
    }
}

/// Mermaid reads HTML, Markdown and its own directives in a label, so most marks become entities.
fn quoted(lines: &[String]) -> String {
    let escape = |line: &String| {
        let line = terminal::escape(line);
        let characters: Vec<char> = line.chars().collect();
        let in_word = |index: usize| {
            let is_letter = |index| {
                characters
                    .get(index)
                    .is_some_and(|c: &char| c.is_alphanumeric())
            };
            is_letter(index.wrapping_sub(1)) && is_letter(index + 1)
        };
        let spell = |(index, &c): (usize, &char)| match c {
            ' ' | ',' => c.to_string(),
            '.' | '_' | '-' if in_word(index) => c.to_string(),
            _ if c.is_ascii_punctuation() => format!("#{};", u32::from(c)),
            _ => c.to_string(),
        };
        String::from_iter(characters.iter().enumerate().map(spell))
    };
    format!(
        "\"{}\"",
        Vec::from_iter(lines.iter().map(escape)).join("<br>")
    )
}
