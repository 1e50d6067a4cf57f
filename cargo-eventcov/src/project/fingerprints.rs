//! Knows a site again after its id has changed, by a hash of its code.
//!
//! The hash leaves out the layout, the attributes, and the words that the id is made of. So it
//! survives a reworded label, a renamed function and a move, and it differs for a widget that does
//! something else.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use eventcov_model::Location;
use eventcov_model::annotations::{Form, Role, Site};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use serde::{Deserialize, Serialize};

use crate::project::audit::Audit;
use crate::support::{checksum, files};

/// The fingerprints of an application's sites, by `file:line:column`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprints(BTreeMap<String, String>);

impl Fingerprints {
    /// A site whose file cannot be read has none.
    pub(crate) fn new(root: &Path, sites: &[Site], audit: Option<&Audit>) -> Self {
        let declared = sites.iter().filter_map(|site| {
            let name = match &site.declaration.role {
                // A variant is only a name, and another key is another event.
                Role::Event(event) if event.form == Form::Command => return None,
                Role::Event(event) if event.form == Form::Key => "",
                Role::Event(event) => &event.name,
                Role::Skip { name, .. } => name,
                Role::Component { .. } | Role::Window { .. } | Role::Uses { .. } => return None,
                _ => "",
            };
            Some((site.location(), name))
        });
        let unannotated = audit.into_iter().flat_map(|audit| &audit.unannotated);
        let unannotated = unannotated.map(|site| (site.location.clone(), site.name.as_str()));
        let mut places = Vec::from_iter(declared.chain(unannotated));
        places.sort();
        let mut all = BTreeMap::new();
        for of_file in places.chunk_by(|(a, _), (b, _)| a.file == b.file) {
            let text = files::read_text(&root.join(&of_file[0].0.file));
            let code = Code::new(&text.unwrap_or_default());
            let entry = |(place, name): &(_, &str)| Some((key(place), code.hash(place, name)?));
            all.extend(of_file.iter().filter_map(entry));
        }
        Self(all)
    }

    pub(crate) fn at(&self, place: &Location) -> Option<&str> {
        self.0.get(&key(place)).map(String::as_str)
    }
}

fn key(place: &Location) -> String {
    let file = files::normalize(Path::new(&place.file.replace('\\', "/")));
    let file = files::portable(&file, Path::new(""));
    format!("{file}:{}:{}", place.line, place.column.unwrap_or(1))
}

/// The tokens of a file in their order. A group is its opening bracket, and then what it holds.
struct Code(Vec<Token>);

struct Token {
    text: String,
    /// Its line and column, from 1.
    start: (u32, u32),
    last_line: u32,
    /// The group that holds it.
    parent: Option<usize>,
    /// The innermost braces around it.
    block: Option<usize>,
    /// The index after all that it holds.
    end: usize,
}

impl Code {
    fn new(text: &str) -> Self {
        let mut tokens: Vec<Token> = Vec::new();
        let file = text.parse::<TokenStream>().unwrap_or_default();
        let mut open = vec![(file.into_iter(), None, None)];
        while let Some(&mut (ref mut rest, parent, block)) = open.last_mut() {
            let index = tokens.len();
            let Some(tree) = rest.next() else {
                parent
                    .into_iter()
                    .for_each(|it: usize| tokens[it].end = index);
                open.pop();
                continue;
            };
            let span = tree.span();
            let text = match tree {
                TokenTree::Group(group) => {
                    let (bracket, block) = match group.delimiter() {
                        Delimiter::Brace => ("{", Some(index)),
                        Delimiter::Bracket => ("[", block),
                        _ => ("(", block),
                    };
                    open.push((group.stream().into_iter(), Some(index), block));
                    bracket.to_owned()
                }
                other => other.to_string(),
            };
            tokens.push(Token {
                text,
                start: (span.start().line as u32, span.start().column as u32 + 1),
                last_line: span.end().line as u32,
                parent,
                block,
                end: index + 1,
            });
        }
        Self(tokens)
    }

    fn hash(&self, place: &Location, name: &str) -> Option<String> {
        let tokens = &self.0;
        let position = (place.line, place.column.unwrap_or(1));
        let site = (tokens.partition_point(|it| it.start <= position)).checked_sub(1)?;
        let statement = self.statement(site);
        // What it triggers may come later, as after a guard clause, or elsewhere, as after a `let`.
        let own_lines = tokens[statement.clone()].iter().map(|it| it.last_line);
        let last_line = *place.span().end();
        let after = |line| tokens.partition_point(|it| it.start.0 <= line);
        let end = match own_lines.max()? < last_line {
            true => after(last_line),
            false => statement.end,
        };
        let triggers = place.triggers.iter();
        let triggers = triggers.map(|&(first, last)| after(first.saturating_sub(1))..after(last));
        let ranges = triggers.chain(std::iter::once(statement.start..end));
        let mut kept = BTreeSet::from_iter(ranges.flat_map(|it| self.without_attributes(it)));
        let naming = self.naming(&kept, statement, name);
        kept.retain(|index| !naming.contains(index));
        let words = kept.into_iter().map(|index| tokens[index].text.as_str());
        // A formatter adds and removes the first three.
        let words = words.filter(|word| !["{", ";", ",", "else"].contains(word));
        let hash = checksum(Vec::from_iter(words).join(" ").as_bytes());
        Some(hash[8..].to_owned())
    }

    /// The statement, match arm or function around a token. Each branch of an `if` is its own.
    fn statement(&self, mut inner: usize) -> Range<usize> {
        let tokens = &self.0;
        let block = tokens[inner].block;
        while let Some(parent) = tokens[inner].parent.filter(|&it| Some(it) != block) {
            inner = parent;
        }
        let all = block.map_or(0..tokens.len(), |it| it + 1..tokens[it].end);
        let is_one_of = |index: usize, ends: &[&str]| {
            tokens[index].parent == block && ends.contains(&tokens[index].text.as_str())
        };
        let before = (all.start..inner).rfind(|&it| is_one_of(it, &[";", ",", "{"]));
        let start = before.map_or(all.start, |it| tokens[it].end);
        let mut is_arm = false;
        let last = (inner..all.end).find(|&it| {
            is_arm |= self.is_arrow(it);
            is_one_of(it, &[";", "{"]) || is_arm && is_one_of(it, &[","])
        });
        start..last.map_or(all.end, |it| tokens[it].end)
    }

    fn without_attributes(&self, mut range: Range<usize>) -> Vec<usize> {
        let mut kept = Vec::new();
        while let Some(index) = range.next() {
            match &self.0[index..] {
                [mark, group, ..] if mark.text == "#" && group.text == "[" => {
                    range.start = group.end;
                }
                _ => kept.push(index),
            }
        }
        kept
    }

    /// The tokens that may have given a site its name: a function's name, the widget's labels, or
    /// else the first word that is spelled like it.
    fn naming(&self, kept: &BTreeSet<usize>, statement: Range<usize>, name: &str) -> Vec<usize> {
        let tokens = &self.0;
        let block = tokens[statement.start].block;
        let head = kept.range(statement.start..).copied();
        let head = head.take_while(|&it| it < statement.end && !self.is_arrow(it));
        let head = head.filter(|&it| tokens[it].block == block);
        if let Some(keyword) = head.clone().find(|&it| tokens[it].text == "fn") {
            return vec![keyword + 1];
        }
        let labels = Vec::from_iter(head.filter(|&it| tokens[it].text.ends_with('"')));
        if !labels.is_empty() {
            return labels;
        }
        let is_name = |&it: &usize| {
            let word = &tokens[it].text;
            word.starts_with(char::is_alphabetic) && eventcov_syntax::slug(word) == name
        };
        Vec::from_iter(kept.iter().copied().find(is_name))
    }

    fn is_arrow(&self, index: usize) -> bool {
        matches!(&self.0[index..], [first, second, ..] if first.text == "=" && second.text == ">")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` stands before the site's token, whose code reaches to the end of the text.
    fn hash((name, marked): (&str, &str)) -> String {
        let (before, _) = marked.split_once('^').unwrap();
        let line = before.split('\n').count() as u32;
        let place = Location {
            column: Some(before.rsplit('\n').next().unwrap().chars().count() as u32 + 1),
            lines: Some((line, marked.lines().count() as u32)),
            ..Location::new("a.rs", line)
        };
        let code = Code::new(&marked.replace('^', ""));
        code.hash(&place, name).unwrap()
    }

    const UNDO: (&str, &str) = ("undo", r#"if ui.button("Undo").^clicked() { undo("x") }"#);

    #[test]
    fn wording_layout_and_surroundings_do_not_matter() {
        for code in [
            r#"if ui.button("Zurück").^clicked() { undo("x") } next();"#,
            "#[event(maybe)]\nif ui\n.button(\"Undo\",)\n.^clicked() {\n// Why.\nundo(\"x\");\n}",
            r#"menu("é", |ui| { if a { b } else if ui.button("A").^clicked() { undo("x") } });"#,
        ] {
            assert_eq!(hash(("other", code)), hash(UNDO), "{code}");
        }
    }

    #[test]
    fn the_word_that_gives_the_name_does_not_matter() {
        for code in [
            "#[handler] pub fn ^NAME<A, B>(&mut self) { self.n += 1 }",
            "if ui.button(icon).^clicked() { self.NAME() }",
            "ui.^checkbox(&mut self.NAME, label);",
        ] {
            let named = |name| hash((name, &code.replace("NAME", name)));
            assert_eq!(named("load"), named("reload"), "{code}");
        }
    }

    #[test]
    fn what_a_site_does_matters() {
        for code in [
            r#"if ui.button("NAME").^clicked() { self.NAME() }"#,
            r#"if ui.button("Go").^clicked() { run("NAME") }"#,
            r#"ui.^checkbox(&mut self.NAME, "NAME");"#,
            "let go = ui.button(\"NAME\").^clicked();\nif go { NAME() }",
            r#"match key { Key::^A => run("NAME"), _ => {} }"#,
            "fn ^NAME() { NAME_all() }",
        ] {
            let named = |name| hash((name, &code.replace("NAME", name)));
            assert_ne!(named("save"), named("load"), "{code}");
        }
    }
}
