//! Writes attributes and their options into text, and changes nothing else.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::{Delimiter, Group, LineColumn, TokenStream, TokenTree};

/// rustfmt puts each option of an attribute on a line of its own past this width.
const OPTIONS_WIDTH: usize = 70;
const LINE_WIDTH: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub(crate) file: usize,
    pub(crate) target: Target,
    /// Each as it is written. It takes the place of one of the same name.
    pub(crate) options: Vec<String>,
    /// The names of the options to take away. That of a leading string is empty.
    pub(crate) removed: &'static [&'static str],
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    /// An attribute with this path, before the token there.
    New(LineColumn, String),
    /// The attribute or the macro call whose path begins there.
    Existing(LineColumn),
    /// An attribute with this path, in place of that one.
    Replaced(LineColumn, String),
}

impl Edit {
    pub(crate) fn new(
        file: usize,
        target: Target,
        options: impl IntoIterator<Item: ToString>,
    ) -> Self {
        Self {
            file,
            target,
            options: options.into_iter().map(|it| it.to_string()).collect(),
            removed: &[],
        }
    }
}

/// `None` if an annotation is not where an edit says.
pub(super) fn apply(text: &str, edits: &[&Edit]) -> Option<String> {
    let mut by_target = BTreeMap::<_, (Vec<String>, Vec<&str>)>::new();
    for edit in edits {
        let (options, removed) = by_target.entry(&edit.target).or_default();
        options.retain(|old| edit.options.iter().all(|new| name(new) != name(old)));
        options.extend(edit.options.iter().cloned());
        removed.extend(edit.removed);
    }
    let offsets = Offsets::of(text);
    let has_existing = by_target.keys().any(|it| !matches!(it, Target::New(..)));
    let tokens = has_existing
        .then(|| text.parse::<TokenStream>().ok())
        .flatten();
    let mut splices = Vec::new();
    for (target, (mut options, removed)) in by_target {
        options.sort_by_key(|option| !name(option).is_empty());
        splices.push(match target {
            Target::New(at, path) => {
                let offset = offsets.at(*at)?;
                let before = &text[offsets.at(LineColumn { column: 0, ..*at })?..offset];
                (offset..offset, attribute(path, &options, before))
            }
            Target::Existing(at) => {
                let annotation = Annotation::find(tokens.clone()?, *at)?;
                annotation.with(text, &offsets, options, &removed)?
            }
            Target::Replaced(at, path) => {
                let old = Annotation::find(tokens.clone()?, *at)?;
                let end = old.arguments.map_or(old.end_of_path, |it| it.span().end());
                (
                    offsets.at(*at)?..offsets.at(end)?,
                    format!("{path}({})", options.join(", ")),
                )
            }
        });
    }
    splices.sort_by_key(|(range, _)| range.start);
    let mut text = text.to_owned();
    for (range, new) in splices.into_iter().rev() {
        text.replace_range(range, &new);
    }
    Some(text)
}

fn name(option: &str) -> &str {
    let end = option.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    &option[..end.unwrap_or(option.len())]
}

/// On a line of its own, if what it stands on begins one.
fn attribute(path: &str, options: &[String], before: &str) -> String {
    let list = options.join(", ");
    let line = match options {
        [] => format!("#[{path}]"),
        _ => format!("#[{path}({list})]"),
    };
    if !before.trim().is_empty() {
        return line + " ";
    }
    // rustfmt leaves an attribute alone unless all its values are literals.
    let is_plain = |option: &String| option.ends_with('"') || !option.contains('=');
    let is_wide = options.len() > 1 && list.chars().count() > OPTIONS_WIDTH
        || before.len() + line.chars().count() > LINE_WIDTH;
    if !is_wide || !options.iter().all(is_plain) {
        return format!("{line}\n{before}");
    }
    let step = if before.contains('\t') { "\t" } else { "    " };
    let list = options.join(&format!(",\n{before}{step}"));
    format!("#[{path}(\n{before}{step}{list}\n{before})]\n{before}")
}

struct Annotation {
    end_of_path: LineColumn,
    arguments: Option<Group>,
    /// Its first argument is the code that it marks.
    is_call: bool,
}

impl Annotation {
    fn find(tokens: TokenStream, at: LineColumn) -> Option<Self> {
        let mut rest = tokens
            .into_iter()
            .skip_while(|token| token.span().end() <= at);
        let first = rest.next()?;
        if let TokenTree::Group(group) = first {
            return Self::find(group.stream(), at);
        }
        let mut found = Self {
            end_of_path: first.span().end(),
            arguments: None,
            is_call: false,
        };
        for token in rest {
            match token {
                TokenTree::Ident(name) => found.end_of_path = name.span().end(),
                TokenTree::Punct(mark) if mark.as_char() == ':' => {}
                TokenTree::Punct(mark) if mark.as_char() == '!' => found.is_call = true,
                TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                    found.arguments = Some(group);
                    break;
                }
                _ => break,
            }
        }
        (first.span().start() == at).then_some(found)
    }

    /// The text to replace, and what goes there.
    fn with(
        &self,
        text: &str,
        offsets: &Offsets<'_>,
        mut new: Vec<String>,
        removed: &[&str],
    ) -> Option<(Range<usize>, String)> {
        let Some(group) = &self.arguments else {
            let end = offsets.at(self.end_of_path)?;
            return Some((end..end, format!("({})", new.join(", "))));
        };
        let tokens = Vec::from_iter(group.stream());
        let items =
            tokens.split(|it| matches!(it, TokenTree::Punct(mark) if mark.as_char() == ','));
        let ranges = items.filter_map(|item| {
            Some(offsets.at(item.first()?.span().start())?..offsets.at(item.last()?.span().end())?)
        });
        let ranges = Vec::from_iter(ranges);
        let old = Vec::from_iter(ranges.iter().map(|range| &text[range.clone()]));
        new.retain(|option| !old.contains(&option.as_str()) || removed.contains(&name(option)));
        let goes = |option: &str| {
            removed.contains(&name(option)) || new.iter().any(|it| name(it) == name(option))
        };
        let code = usize::from(self.is_call);
        let end = ranges
            .last()
            .map_or(offsets.at(group.span_close().start()), |last| {
                Some(last.end)
            })?;
        let leads = new.first().is_some_and(|first| name(first).is_empty());
        if !leads && !old.iter().skip(code).any(|option| goes(option)) {
            let separator = if old.is_empty() || new.is_empty() {
                ""
            } else {
                ", "
            };
            return Some((end..end, format!("{separator}{}", new.join(", "))));
        }
        let kept = old
            .iter()
            .enumerate()
            .filter(|&(index, it)| index < code || !goes(it));
        let kept = kept.map(|(_, option)| (*option).to_owned());
        let all = match leads {
            true => Vec::from_iter(new.iter().cloned().chain(kept)),
            false => Vec::from_iter(kept.chain(new.iter().cloned())),
        };
        Some((
            ranges.first().map_or(end, |first| first.start)..end,
            all.join(", "),
        ))
    }
}

struct Offsets<'a> {
    text: &'a str,
    lines: Vec<usize>,
}

impl<'a> Offsets<'a> {
    fn of(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(end, _)| end + 1);
        let lines = std::iter::once(0).chain(later).collect();
        Self { text, lines }
    }

    fn at(&self, place: LineColumn) -> Option<usize> {
        let start = *self.lines.get(place.line.checked_sub(1)?)?;
        let letters = self.text[start..]
            .char_indices()
            .map(|(offset, _)| start + offset);
        letters.chain([self.text.len()]).nth(place.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `§` marks the place.
    fn edited(
        marked: &str,
        new: Option<&str>,
        options: &[&str],
        removed: &'static [&'static str],
    ) -> String {
        let before = marked.split('§').next().unwrap();
        let at = LineColumn {
            line: before.split('\n').count(),
            column: before.rsplit('\n').next().unwrap().chars().count(),
        };
        let target = new.map_or(Target::Existing(at), |path| Target::New(at, path.into()));
        let edit = Edit {
            removed,
            ..Edit::new(0, target, options)
        };
        apply(&marked.replace('§', ""), &[&edit]).unwrap()
    }

    #[test]
    fn a_new_attribute_gets_a_line_only_if_its_code_begins_one() {
        let new = |text| edited(text, Some("event"), &["quits"], &[]);
        assert_eq!(new("{\n\t§go();\n}"), "{\n\t#[event(quits)]\n\tgo();\n}");
        assert_eq!(new("{ é(); §go() }"), "{ é(); #[event(quits)] go() }");
    }

    #[test]
    fn options_join_those_that_are_there() {
        let added = |text| edited(text, None, &["opens = \"B\"", "maybe"], &[]);
        for (before, after) in [
            ("#[§event] go()", "#[event(opens = \"B\", maybe)] go()"),
            (
                "#[§a::handler( global, )] fn f() {}",
                "#[a::handler( global, opens = \"B\", maybe, )] fn f() {}",
            ),
            (
                "#[§event(opens = \"A\", each = [\"a, b\"])] go()",
                "#[event(each = [\"a, b\"], opens = \"B\", maybe)] go()",
            ),
            (
                "§event!(maybe(a, b))",
                "event!(maybe(a, b), opens = \"B\", maybe)",
            ),
        ] {
            assert_eq!(added(before), after);
        }
    }

    #[test]
    fn a_leading_name_stays_in_front() {
        let text = "#[§component(\"Main\", helpers = [a])] fn f() {}";
        assert_eq!(
            edited(text, None, &["menu = \"m\"", "\"Print\""], &[""]),
            "#[component(\"Print\", menu = \"m\", helpers = [a])] fn f() {}"
        );
    }
}
