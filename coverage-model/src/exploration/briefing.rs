//! The file that test processes find through `$EVENTCOV_MODEL`.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Criteria;
use crate::annotations::{AssemblyOptions, Site};

/// The applications of a run, as JSON. A test binary may not link all of an application's sites.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Briefing {
    /// The version of the format.
    pub version: u32,
    /// Every application that the run measures.
    pub applications: Vec<BriefedApplication>,
}

impl Briefing {
    /// The variable that holds the file's path.
    pub const VARIABLE: &str = "EVENTCOV_MODEL";
    /// The version of this format. An explorer of version 1 would not confine the application.
    pub const VERSION: u32 = 2;
}

/// One application, and how to explore it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BriefedApplication {
    /// Its name.
    pub name: String,
    /// Its sites.
    pub sites: Vec<Site>,
    /// How to assemble them.
    pub options: AssemblyOptions,
    /// Which of its sequences count.
    pub criteria: Criteria,
    /// How to explore it.
    pub settings: ExploreSettings,
    /// The folder of its saved failures, which need not exist.
    pub failures: PathBuf,
    /// Where its temporary folders go. The command removes this, however the tests end.
    pub scratch: PathBuf,
    /// The command's own folder, somewhere in which the test processes record.
    pub output: PathBuf,
}

/// The `[explore]` settings, with the flags that override them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExploreSettings {
    /// The longest sequences that are planned; 0 for none.
    pub length: usize,
    /// What all choices are drawn from.
    pub seed: u64,
    /// The most steps of all random walks together.
    pub random_steps: Option<u64>,
    /// The most time of all random walks together.
    pub random_time: Option<Duration>,
    /// The most time of each planned test.
    pub test_time: Duration,
    /// How long one step may take before it is a hang.
    pub hang_time: Duration,
    /// The application repaints without end by design.
    pub animated: bool,
    /// The ids of the events that are never to be performed.
    pub never: Vec<String>,
    /// Ids of events, each with the texts to type for it.
    pub values: Vec<(String, Vec<String>)>,
    /// What the application may reach, unless it is not confined.
    pub confinement: Option<Confinement>,
}

/// What a confined application may reach besides its own temporary folders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    /// The folders and files that it may change.
    pub writable: Vec<PathBuf>,
    /// It may use sockets.
    pub network: bool,
    /// It may start on a system that can refuse less than this, or nothing.
    pub is_optional: bool,
}

impl Default for ExploreSettings {
    fn default() -> Self {
        Self {
            length: 2,
            seed: 0,
            random_steps: Some(500),
            random_time: None,
            test_time: Duration::from_secs(120),
            hang_time: Duration::from_secs(10),
            animated: false,
            never: Vec::new(),
            values: Vec::new(),
            confinement: Some(Confinement::default()),
        }
    }
}
