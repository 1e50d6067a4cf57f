//! Damaged copies of a file, for the parsers' tests. `PROPTEST_CASES` sets how many.

use proptest::prelude::*;
use proptest::sample::Index;

/// Replaces a few stretches of `sample` with other stretches of it, or with troublesome text.
pub(super) fn edits_of(sample: &'static str) -> impl Strategy<Value = String> {
    let stretch = |text: &str, start: Index, length: usize| {
        let start = text.floor_char_boundary(start.index(text.len() + 1));
        start..text.floor_char_boundary(start + length)
    };
    let insertion = prop_oneof![
        (any::<Index>(), 0..80_usize)
            .prop_map(move |(start, length)| sample[stretch(sample, start, length)].to_owned()),
        "[-+@\"\\\\ ,#\t\r\n\u{85}é0-9]{0,3}|0|4294967295|18446744073709551616",
    ];
    let edit = (
        any::<Index>(),
        prop_oneof![0..3_usize, 0..60_usize],
        insertion,
    );
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut text = sample.to_owned();
        for (start, length, insertion) in edits {
            text.replace_range(stretch(&text, start, length), &insertion);
        }
        text
    })
}
