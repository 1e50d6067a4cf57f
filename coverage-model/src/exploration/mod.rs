//! What the command tells the explorer, and what the explorer finds.

mod demonstrations;
mod findings;
mod input;
mod merge;
mod warnings;

pub use demonstrations::{Attempt, Demonstration, PerformedStep, Wanted, WantedGap};
pub use findings::{
    BlockCause, Blocked, Compared, Exploration, ExploredLength, Failure, FailureKind, Findings,
};
pub use input::{
    ApplicationInput, Confinement, ExploreSettings, ExplorerInput, ExplorerModel, Rules, Undo,
};
pub use merge::still_blocked;
pub use warnings::{Blemish, warnings};
