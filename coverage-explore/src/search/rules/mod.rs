//! The failures that are seen on the screen, and that the application survives.

pub(super) mod focus;
pub(super) mod undo;

use eventcov_model::exploration::FailureKind;
use rustc_hash::FxHashMap;

pub(super) use self::undo::History;
use crate::driver::Fault;

/// A text of the screen, and how many of the same come before it.
type Item = (String, usize);

fn items<'a>(says: impl IntoIterator<Item = &'a String>) -> Vec<Item> {
    let mut counts = FxHashMap::<&str, usize>::default();
    let number = |text: &'a String| {
        (
            text.clone(),
            *counts.entry(text).and_modify(|it| *it += 1).or_default(),
        )
    };
    says.into_iter().map(number).collect()
}

/// What is held against a screen.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    Shows(Item),
    Lacks(Item),
    /// The first comes before the second.
    Orders(Item, Item),
}

impl Claim {
    fn holds_on(&self, screen: &[Item]) -> bool {
        let place = |item| screen.iter().position(|it| it == item);
        match self {
            Self::Shows(item) => place(item).is_some(),
            Self::Lacks(item) => place(item).is_none(),
            Self::Orders(first, second) => {
                place(first).zip(place(second)).is_some_and(|(a, b)| a < b)
            }
        }
    }

    pub(super) fn against_undo(&self) -> Fault {
        self.fault(
            FailureKind::Undo,
            "Undo led to a screen that was not shown before",
        )
    }

    fn fault(&self, kind: FailureKind, cause: &str) -> Fault {
        let count =
            |text: &str| format!("harness.says().iter().filter(|it| *it == {text:?}).count()");
        let (what, check) = match self {
            Self::Shows((text, 0)) => (
                format!("says {text:?}"),
                format!("!harness.says().contains(&{text:?}.to_owned())"),
            ),
            Self::Lacks((text, 0)) => (
                format!("lacks {text:?}"),
                format!("harness.says().contains(&{text:?}.to_owned())"),
            ),
            Self::Shows((text, nth)) => (
                format!("says {text:?} once more"),
                format!("{} <= {nth}", count(text)),
            ),
            Self::Lacks((text, nth)) => (
                format!("lacks one {text:?}"),
                format!("{} > {nth}", count(text)),
            ),
            Self::Orders((first, _), (second, _)) => (
                format!("has {first:?} before {second:?}"),
                format!(
                    "!harness.says().iter().skip_while(|it| *it != {first:?}).any(|it| it == {second:?})"
                ),
            ),
        };
        Fault {
            check: Some(format!("assert!({check}, {cause:?});")),
            ..Fault::new(kind, format!("{cause}: it {what}"))
        }
    }
}

/// `between` is what has the id.
pub(super) fn clash(between: &str) -> Fault {
    Fault {
        check: Some(
            "assert_eq!(harness.id_clashes(), [\"\"; 0], \"an id is used twice\");".to_owned(),
        ),
        ..Fault::new(
            FailureKind::IdClash,
            format!("an id is used twice, by a {between}"),
        )
    }
}
