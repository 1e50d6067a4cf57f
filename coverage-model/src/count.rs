//! Exact totals.

use std::borrow::Cow;
use std::fmt;

use num_bigint::BigUint;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// JavaScript and jq read JSON numbers as doubles, which are exact only up to here.
const LARGEST_JSON_NUMBER: u64 = 1 << 53;

/// A whole number of any size. JSON holds one above 2^53 as a decimal string.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.0 == BigUint::ZERO
    }

    /// Its value, if that fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// Its value.
    pub fn as_big(&self) -> &BigUint {
        &self.0
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl From<BigUint> for Count {
    fn from(value: BigUint) -> Self {
        Self(value)
    }
}

/// Writes the digits in groups of three, as in `2,093,663`.
impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.to_string();
        let mut grouped = String::new();
        for (index, digit) in digits.char_indices() {
            if index > 0 && (digits.len() - index).is_multiple_of(3) {
                grouped.push(',');
            }
            grouped.push(digit);
        }
        f.pad(&grouped)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(number) if number <= LARGEST_JSON_NUMBER => serializer.serialize_u64(number),
            _ => serializer.collect_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a whole number, or a string of digits")]
        enum Written {
            Number(u64),
            Digits(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => Ok(number.into()),
            Written::Digits(digits) => digits.parse().map(Self).map_err(de::Error::custom),
        }
    }
}

impl JsonSchema for Count {
    fn schema_name() -> Cow<'static, str> {
        "Count".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A whole number. One above 2^53 is written as a decimal string.",
            "oneOf": [
                { "type": "integer", "minimum": 0, "maximum": LARGEST_JSON_NUMBER },
                { "type": "string", "pattern": "^[0-9]+$" },
            ],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_switches_to_a_string_above_two_to_the_53() {
        for (number, json) in [
            (1 << 53, "9007199254740992"),
            ((1 << 53) + 1, "\"9007199254740993\""),
        ] {
            let count = Count::from(number);
            assert_eq!(serde_json::to_string(&count).unwrap(), json);
            assert_eq!(serde_json::from_str::<Count>(json).unwrap(), count);
        }
    }

    #[test]
    fn digits_are_grouped() {
        let shown = [0, 999, 1000, 2_093_663].map(|number| Count::from(number).to_string());
        assert_eq!(shown, ["0", "999", "1,000", "2,093,663"]);
    }
}
