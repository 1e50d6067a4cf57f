//! What the command tells the explorer, and what the explorer finds.

mod findings;
mod input;
mod merge;
mod warnings;

pub use self::merge::still_blocked;
pub use findings::{
    BlockCause, Blocked, Exploration, ExploredLength, Failure, FailureKind, Findings,
};
pub use input::{
    ApplicationInput, Confinement, ExploreSettings, ExplorerInput, ExplorerModel, Rules, Undo,
};
pub use warnings::{Blemish, warnings};
