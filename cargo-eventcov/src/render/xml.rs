//! Keeps users' text as text in XML, SVG and HTML.

use crate::support::terminal;

/// One line, for the text of an element. XML has no way to spell controls, U+FFFE or U+FFFF.
pub(crate) fn text(text: &str) -> String {
    markup(&terminal::escape(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

/// One line, for the value of an attribute.
pub(super) fn attribute(value: &str) -> String {
    quotes(&text(value))
}

/// For text that holds no control characters but line breaks, which stay.
pub(super) fn escape(text: &str) -> String {
    quotes(&markup(text))
}

fn markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn quotes(text: &str) -> String {
    text.replace('"', "&quot;")
}
