//! What the generated tests noticed that is no failure.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Findings;
use crate::Diagnostic;

/// How many examples a warning gives.
const EXAMPLES: usize = 5;

/// Something that kittest would panic on, in a written test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blemish {
    /// An input of this AccessKit role has no name.
    Unnamed(String),
    /// No font has this character.
    MissingGlyph(char),
}

/// One warning for each of kittest's checks that fails, and for each rule that was never checked.
pub fn warnings(findings: &[Findings]) -> Vec<Diagnostic> {
    let (mut roles, mut glyphs) = (Vec::new(), Vec::new());
    for blemish in BTreeSet::from_iter(findings.iter().flat_map(|it| &it.blemishes)) {
        match blemish {
            Blemish::Unnamed(role) => roles.push(role.clone()),
            Blemish::MissingGlyph(glyph) => glyphs.push(format!("U+{:04X}", u32::from(*glyph))),
        }
    }
    let warning = |what: &str, mut examples: Vec<String>, fix: &str| {
        if examples.len() > EXAMPLES {
            examples.splice(EXAMPLES.., ["…".to_owned()]);
        }
        let message = format!("the explorer saw {what}: {}", examples.join(", "));
        (!examples.is_empty()).then(|| Diagnostic::warning(message, fix))
    };
    let mut warnings = Vec::from_iter(warning(
        "inputs that have no name",
        roles,
        "label them, or build the harness with `.with_accessibility_check(false)`",
    ));
    warnings.extend(warning(
        "characters that no font has",
        glyphs,
        "add a font, or build the harness with `.allow_missing_glyphs()`",
    ));

    let mut checks = BTreeMap::<_, u64>::new();
    for (rule, count) in findings.iter().flat_map(|it| &it.checks) {
        *checks.entry(rule).or_default() += count;
    }
    let unchecked = checks.into_iter().filter(|&(_, count)| count == 0);
    warnings.extend(unchecked.map(|(rule, _)| {
        Diagnostic::warning(
            format!("the explorer never came to check the rule `{rule}`"),
            "see that the application has what the rule is about, or give the walks more steps",
        )
    }));
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_speaks_for_all_tests() {
        let of_test = |undos, focuses| Findings {
            blemishes: ('a'..='f').map(Blemish::MissingGlyph).collect(),
            checks: [("undo".into(), undos), ("harmless-focus".into(), focuses)].into(),
            ..Findings::default()
        };
        let warnings = warnings(&[of_test(0, 0), of_test(1, 0)]);
        let expected = [
            "the explorer saw characters that no font has: U+0061, U+0062, U+0063, U+0064, U+0065, …",
            "the explorer never came to check the rule `harmless-focus`",
        ];
        assert_eq!(
            Vec::from_iter(warnings.iter().map(|it| &it.message)),
            expected
        );
    }
}
