//! Decides whether a run passes.

mod baseline;
mod diff;
#[cfg(test)]
mod fuzz;
mod item;
mod text;
mod verdict;

pub(crate) use self::item::{Item, ItemKind};
pub(crate) use self::text::text;
pub(crate) use self::verdict::{Changes, Failure, Gate, Status, Verdict};
