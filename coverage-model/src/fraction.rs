//! How much of something is covered, exactly.

use std::fmt;

use num_bigint::BigUint;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Count;

/// So many covered, of so many.
///
/// ```
/// use eventcov_model::Fraction;
///
/// assert_eq!(Fraction::new(6, 9).to_string(), "6/9");
/// assert_eq!(Fraction::new(6, 9).percent().unwrap().to_string(), "66.6%");
/// assert_eq!(Fraction::new(99_999, 100_000).percent().unwrap().to_string(), "99.9%");
/// assert_eq!(Fraction::new(1, 100_000).percent().unwrap().to_string(), "<0.1%");
/// assert_eq!(Fraction::new(0, 0).percent(), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fraction {
    /// How many are covered.
    pub covered: u64,
    /// How many there are.
    pub total: Count,
}

impl Fraction {
    /// `covered` of `total`.
    pub fn new(covered: u64, total: impl Into<Count>) -> Self {
        Self {
            covered,
            total: total.into(),
        }
    }

    /// How many are not covered.
    pub fn missed(&self) -> Count {
        let total = self.total.as_big();
        (total - total.min(&self.covered.into())).into()
    }

    /// Whether nothing is missed, which holds for a total of 0 too.
    pub fn is_full(&self) -> bool {
        self.missed().is_zero()
    }

    /// The share that is covered, for display. A total of 0 has none.
    pub fn percent(&self) -> Option<Percentage> {
        if self.total.is_zero() {
            return None;
        }
        let tenths = BigUint::from(self.covered) * 1000_u32 / self.total.as_big();
        Some(Percentage {
            tenths: u16::try_from(tenths).map_or(1000, |tenths| tenths.min(1000)),
            any: self.covered > 0,
        })
    }

    /// Whether the share is at least `numerator / denominator`, exactly. A total of 0 neither
    /// passes nor fails.
    pub fn at_least(&self, numerator: u64, denominator: u64) -> Option<bool> {
        (!self.total.is_zero())
            .then(|| BigUint::from(self.covered) * denominator >= self.total.as_big() * numerator)
    }
}

/// Writes `1,204/21,659`.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}", Count::from(self.covered), self.total))
    }
}

/// A share rounded down to a tenth of a percent, so that only full coverage reads `100%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Percentage {
    tenths: u16,
    any: bool,
}

impl Percentage {
    /// From 0 to 100, for bars and colours.
    pub fn to_f64(self) -> f64 {
        f64::from(self.tenths) / 10.0
    }
}

/// Writes `0%`, `<0.1%`, `66.6%` or `100%`.
impl fmt::Display for Percentage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tenths {
            0 if self.any => f.pad("<0.1%"),
            0 => f.pad("0%"),
            1000 => f.pad("100%"),
            tenths => f.pad(&format!("{}.{}%", tenths / 10, tenths % 10)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_short_of_full_is_never_100_percent() {
        let almost = Fraction::new(u64::MAX - 1, u64::MAX);
        assert_eq!(almost.percent().unwrap().to_string(), "99.9%");
        assert_eq!(almost.at_least(1, 1), Some(false));
        assert_eq!(Fraction::new(7, 7).percent().unwrap().to_string(), "100%");
    }

    #[test]
    fn thresholds_are_compared_exactly() {
        assert_eq!(Fraction::new(6, 9).at_least(666, 1000), Some(true));
        assert_eq!(Fraction::new(6, 9).at_least(6667, 10_000), Some(false));
        assert_eq!(Fraction::new(0, 0).at_least(1, 2), None);
    }
}
