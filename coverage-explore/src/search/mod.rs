//! Decides what to do next. It sees the application only through a [`Driver`](crate::driver::Driver).

mod bindings;
mod drops;
mod failures;
mod inputs;
mod map;
mod obstacle;
pub(crate) mod planned;
mod preconditions;
mod pursuit;
mod replay;
mod rules;
pub(crate) mod scripted;
mod session;
mod shrink;
#[cfg(test)]
mod tests;
pub(crate) mod walk;

pub(crate) use self::failures::Group;
pub(crate) use self::replay::Replayer;
pub(crate) use self::session::{Budget, Halt, Session};
