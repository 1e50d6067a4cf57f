//! The user's project: its workspace, settings, source and applications.

pub(crate) mod annotate;
pub(crate) mod applications;
pub(crate) mod audit;
pub(crate) mod baseline_file;
pub(crate) mod cargo;
mod context;
mod declared;
mod explorer_test;
pub(crate) mod fingerprints;
pub(crate) mod init;
pub(crate) mod overwriting;
pub(crate) mod settings;
mod simulation;
pub(crate) mod source;

pub(crate) use self::context::{Context, CriteriaArgs};
pub(crate) use self::declared::{Annotations, DeclaredApplication};
pub(crate) use self::explorer_test::ExplorerTest;
