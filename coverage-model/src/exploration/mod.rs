//! What the command tells the explorer, and what the explorer finds.

mod findings;
mod input;
mod merge;

pub use findings::{
    BlockCause, Blocked, Exploration, ExploredLength, Failure, FailureKind, Findings,
};
pub use input::{ApplicationInput, Confinement, ExploreSettings, ExplorerInput, ExplorerModel};
