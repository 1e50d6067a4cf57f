//! What the command tells the explorer, and what the explorer finds.

mod briefing;
mod findings;
mod merge;

pub use briefing::{BriefedApplication, Briefing, Confinement, ExploreSettings};
pub use findings::{
    BlockCause, Blocked, Exploration, ExploredLength, Failure, FailureKind, Findings,
};
