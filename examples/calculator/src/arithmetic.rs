//! Numbers as a calculator holds and shows them.

use std::fmt;

/// The most digits that the display holds.
const DIGITS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    pub(crate) fn apply(self, left: f64, right: f64) -> Reading {
        match self {
            Self::Add => Reading::of(left + right),
            Self::Subtract => Reading::of(left - right),
            Self::Multiply => Reading::of(left * right),
            Self::Divide if right == 0.0 => Reading::Error(Error::DivisionByZero),
            Self::Divide => Reading::of(left / right),
        }
    }

    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '−',
            Self::Multiply => '×',
            Self::Divide => '÷',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Error {
    DivisionByZero,
    OutOfRange,
}

/// What the display shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reading {
    Typing(String),
    Result(f64),
    /// An operator was just pressed, and its right operand has not begun.
    LeftOperand(f64),
    Error(Error),
}

impl Default for Reading {
    fn default() -> Self {
        Self::Result(0.0)
    }
}

impl Reading {
    fn of(value: f64) -> Self {
        if value.is_finite() {
            // Adding zero turns -0 into 0.
            Self::Result(value + 0.0)
        } else {
            Self::Error(Error::OutOfRange)
        }
    }

    pub(crate) fn value(&self) -> Option<f64> {
        match self {
            Self::Typing(digits) => digits.parse().ok(),
            Self::Result(value) | Self::LeftOperand(value) => Some(*value),
            Self::Error(_) => None,
        }
    }

    /// Applies a function to the number. An error stays as it is.
    pub(crate) fn map(&mut self, function: impl FnOnce(f64) -> f64) {
        if let Some(value) = self.value() {
            *self = Self::of(function(value));
        }
    }

    /// Types a digit or the decimal point, starting a new number if none is being typed.
    pub(crate) fn push(&mut self, key: char) {
        let mut digits = match std::mem::take(self) {
            Self::Typing(digits) => digits,
            _ => "0".to_owned(),
        };
        if digits == "0" && key != '.' {
            digits.clear();
        }
        if digits.len() < DIGITS && !(key == '.' && digits.contains('.')) {
            digits.push(key);
        }
        *self = Self::Typing(digits);
    }

    pub(crate) fn pop(&mut self) {
        if let Self::Typing(digits) = self {
            digits.pop();
            if digits.is_empty() {
                digits.push('0');
            }
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Typing(digits) => f.write_str(digits),
            Self::Result(value) | Self::LeftOperand(value) => f.write_str(&rounded(*value)),
            Self::Error(Error::DivisionByZero) => f.write_str("Division by zero"),
            Self::Error(Error::OutOfRange) => f.write_str("Out of range"),
        }
    }
}

/// Rounds to what the display holds, so that 0.1 + 0.2 reads 0.3.
pub(crate) fn rounded(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e12).contains(&value.abs()) {
        return format!("{value:.6e}");
    }
    let decimals = DIGITS.saturating_sub(format!("{:.0}", value.abs()).len());
    let fixed = format!("{value:.decimals$}");
    if decimals == 0 {
        return fixed;
    }
    fixed.trim_end_matches('0').trim_end_matches('.').to_owned()
}
