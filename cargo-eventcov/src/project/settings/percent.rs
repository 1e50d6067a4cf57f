//! A threshold, kept exactly as it was written.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

const MAX_DECIMALS: usize = 15;

/// A percentage from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Percent {
    digits: u64,
    decimals: u32,
}

impl Percent {
    /// The share of the whole, as numerator and denominator: 66.6 is (666, 1000).
    pub(crate) fn fraction(self) -> (u64, u64) {
        (self.digits, 100 * 10_u64.pow(self.decimals))
    }
}

impl FromStr for Percent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refusal = || format!("`{text}` is not a percentage from 0 to 100, such as 66.6");
        let number = text.strip_suffix('%').unwrap_or(text);
        let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
        let decimals = decimals.trim_end_matches('0');
        let digits = format!("{whole}{decimals}");
        if decimals.len() > MAX_DECIMALS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(refusal());
        }
        let percent = Self {
            digits: digits.parse().map_err(|_| refusal())?,
            decimals: decimals.len() as u32,
        };
        let (share, whole) = percent.fraction();
        if share <= whole {
            Ok(percent)
        } else {
            Err(refusal())
        }
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = 10_u64.pow(self.decimals);
        match self.decimals as usize {
            0 => write!(f, "{}", self.digits),
            width => write!(f, "{}.{:0width$}", self.digits / unit, self.digits % unit),
        }
    }
}

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A float prints as the shortest decimal that reads back as it: what the user wrote.
        f64::deserialize(deserializer)?
            .to_string()
            .parse()
            .map_err(de::Error::custom)
    }
}

impl schemars::JsonSchema for Percent {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Percent".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "number", "minimum": 0, "maximum": 100 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_exact() {
        let percent: Percent = "66.070".parse().unwrap();
        assert_eq!(percent.fraction(), (6607, 10_000));
        assert_eq!(percent.to_string(), "66.07");
    }

    #[test]
    fn only_numbers_from_0_to_100_are_percentages() {
        for text in [
            "",
            ".",
            "-1",
            "+1",
            "100.01",
            "NaN",
            "1e1",
            "1.2.3",
            "99999999999999999999",
        ] {
            assert!(text.parse::<Percent>().is_err(), "{text}");
        }
    }
}
