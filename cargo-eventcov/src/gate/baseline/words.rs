//! The words of a baseline's line: bare, or quoted as JSON strings.

use std::borrow::Cow;

/// Joins words into a line that [`split`] reads back.
pub(super) fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.into_iter().map(quote).collect();
    words.join(" ")
}

fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && c != '"';
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        serde_json::Value::from(word).to_string().into()
    }
}

/// Fails on a quotation that is not closed, or that runs into the next word.
pub(super) fn split(line: &str) -> Option<Vec<Cow<'_, str>>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let end = if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            words.push(strings.next()?.ok()?.into());
            strings.byte_offset()
        } else {
            let end = rest
                .find(|c: char| c.is_whitespace() || c == '"')
                .unwrap_or(rest.len());
            words.push(rest[..end].into());
            end
        };
        rest = &rest[end..];
        if rest.starts_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        rest = rest.trim_start();
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_what_needs_quotes_gets_them() {
        assert_eq!(
            join(["Main.+", "a b", "", "é\n"]),
            r#"Main.+ "a b" "" "é\n""#
        );
    }

    #[test]
    fn stray_quotes_are_refused() {
        for line in ["a \"b", "a\"b\"", "\"a\"b", r#""\x""#] {
            assert_eq!(split(line), None, "{line}");
        }
    }

    proptest! {
        #[test]
        fn any_words_come_back(words in prop::collection::vec("(?s).{0,6}", 0..4)) {
            let line = join(words.iter().map(String::as_str));
            prop_assert!(!line.contains(['\n', '\r']));
            prop_assert_eq!(split(&line).unwrap(), words);
        }
    }
}
