//! Numbers and lists in sentences.

use eventcov_model::Count;

/// `1 event`, `2,093 events`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    counted_big(&Count::from(count as u64), noun)
}

pub(crate) fn counted_big(count: &Count, noun: &str) -> String {
    let ending = match count.to_u64() {
        Some(1) => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// `a, b and c`.
pub(crate) fn series(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
