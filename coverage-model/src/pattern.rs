//! Patterns for ids.

/// Whether `id` matches `pattern`, in which `*` stands for any text and `?` for one character.
///
/// Ids may hold any character, as the `Main.*` of a calculator does, so a backslash makes the next
/// character stand for itself. Every text is a valid pattern.
///
/// ```
/// use eventcov_model::id_matches;
///
/// assert!(id_matches("Main.help.*", "Main.help.about"));
/// assert!(id_matches(r"Main.\*", "Main.*"));
/// assert!(!id_matches(r"Main.\*", "Main.+"));
/// ```
pub fn id_matches(pattern: &str, id: &str) -> bool {
    let (mut pattern, mut id) = (pattern.chars(), id.chars());
    // Only the last `*` ever needs to take more, so matching never backtracks further.
    let mut last_star = None;
    loop {
        let matched = match pattern.next() {
            Some('*') => {
                last_star = Some((pattern.clone(), id.clone()));
                true
            }
            Some('?') => id.next().is_some(),
            Some('\\') => id.next() == pattern.next().or(Some('\\')),
            None if id.as_str().is_empty() => return true,
            literal => id.next() == literal,
        };
        if !matched {
            let Some((after_star, rest)) = &mut last_star else {
                return false;
            };
            if rest.next().is_none() {
                return false;
            }
            (pattern, id) = (after_star.clone(), rest.clone());
        }
    }
}

/// The pattern that matches `id` and nothing else.
pub fn exact_pattern(id: &str) -> String {
    let mut pattern = String::with_capacity(id.len());
    for character in id.chars() {
        if is_special(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

/// The most comparisons that [`id_matches`] makes for so many `ids`, of so many `bytes` in all.
pub(crate) fn matching_work(pattern: &str, ids: usize, bytes: usize) -> usize {
    match pattern.split_once('*') {
        // What follows a star is tried at every place of an id.
        Some((_, rest)) => bytes.saturating_mul(1 + rest.len()),
        None if pattern.contains(is_special) => bytes.min(ids.saturating_mul(pattern.len())),
        None => 0,
    }
}

pub(crate) fn is_special(character: char) -> bool {
    matches!(character, '*' | '?' | '\\')
}
