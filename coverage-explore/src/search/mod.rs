//! Decides what to do next. It sees the application only through a [`Driver`](crate::driver::Driver).

mod bindings;
mod failures;
mod inputs;
mod map;
mod obstacle;
pub(crate) mod planned;
mod preconditions;
mod pursuit;
pub(crate) mod random;
mod replay;
pub(crate) mod scripted;
mod session;
mod shrink;
#[cfg(test)]
mod tests;

pub(crate) use self::failures::Group;
pub(crate) use self::replay::replay;
pub(crate) use self::session::{Budget, Halt, Session};
