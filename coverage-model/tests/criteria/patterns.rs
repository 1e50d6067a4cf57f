//! Fuzzes the patterns for ids.

use eventcov_model::{exact_pattern, id_matches};
use fastrand::Rng;

fn matches_by_definition(pattern: &[char], id: &[char]) -> bool {
    match (pattern, id) {
        ([], _) => id.is_empty(),
        (['*', rest @ ..], _) => {
            (0..=id.len()).any(|taken| matches_by_definition(rest, &id[taken..]))
        }
        (_, []) => false,
        (['?', rest @ ..], [_, id @ ..]) => matches_by_definition(rest, id),
        (['\\', literal, rest @ ..] | [literal, rest @ ..], [first, id @ ..]) => {
            literal == first && matches_by_definition(rest, id)
        }
    }
}

#[test]
fn matching_agrees_with_its_definition() {
    let mut random = Rng::with_seed(0);
    let mut text = || -> Vec<char> {
        (0..random.usize(..7))
            .filter_map(|_| random.choice("aaa.é🦀**?\\[".chars().collect::<Vec<_>>()))
            .collect()
    };
    for _ in 0..crate::seeds(300) * 100 {
        let (pattern, id) = (text(), text());
        let expected = matches_by_definition(&pattern, &id);
        let [pattern, id] = [pattern, id].map(String::from_iter);
        assert_eq!(id_matches(&pattern, &id), expected, "{pattern:?} on {id:?}");
        assert!(id_matches(&exact_pattern(&id), &id));
        assert_eq!(id_matches(&exact_pattern(&pattern), &id), pattern == id);
    }
}

#[test]
fn many_stars_do_not_backtrack_exponentially() {
    assert!(!id_matches(&("*a".repeat(400) + "b"), &"a".repeat(1000)));
}
