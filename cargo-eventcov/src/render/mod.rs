//! Writes a report in each format.

pub(crate) mod github;
pub(crate) mod graph;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod lcov;
mod lines_table;
pub(crate) mod markdown;
pub(crate) mod output;
pub(crate) mod plan;
pub(crate) mod skeleton;
pub(crate) mod text;
pub(crate) mod xml;

/// Cuts text to at most `most` characters, of which the last then says so.
fn clip(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
