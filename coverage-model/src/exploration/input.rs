//! The file that test processes find through `$EVENTCOV_MODEL`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::annotations::{Assembly, EventTable};
use crate::{Criteria, ModelFile};

/// The applications of a run, as JSON. A test binary may not link all of an application's sites.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplorerInput {
    /// The version of the format.
    pub version: u32,
    /// Every application that the run measures.
    pub applications: Vec<ApplicationInput>,
}

impl ExplorerInput {
    /// The version of this format. The explorer reads no other.
    pub const VERSION: u32 = 4;
}

/// One application, and how to explore it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApplicationInput {
    /// Its name.
    pub name: String,
    /// The package of its binary, or its library.
    pub package: String,
    /// The packages that hold its sites.
    pub annotated_packages: BTreeSet<String>,
    /// Its events, and how they are told apart.
    pub model: ExplorerModel,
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

/// A finished model, with what ties it to the running application.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplorerModel {
    /// The model.
    pub file: ModelFile,
    /// Which event each control fires.
    pub table: EventTable,
    /// The ids of the events whose annotation stands on a widget.
    pub widgets: BTreeSet<String>,
}

impl From<&Assembly> for ExplorerModel {
    fn from(assembly: &Assembly) -> Self {
        let file = assembly.model_file().clone();
        let places = BTreeSet::from_iter(assembly.widgets().map(|site| site.location()));
        let widgets = (file.events.iter())
            .filter(|event| event.locations.iter().any(|it| places.contains(it)))
            .map(|event| event.id.clone());
        Self {
            widgets: widgets.collect(),
            table: assembly.table().clone(),
            file,
        }
    }
}

/// The `[explore]` settings, with the flags that override them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExploreSettings {
    /// The longest sequences that are planned; 0 for none.
    pub length: usize,
    /// What all choices are drawn from.
    pub seed: u64,
    /// The most time of all generated tests together.
    pub time: Option<Duration>,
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
    /// The chords that the application's source mentions.
    pub keys: Vec<String>,
    /// The least width and height of the window, unless it cannot be resized.
    pub smallest_window: Option<[u16; 2]>,
    /// What counts as a failure besides a panic.
    pub rules: Rules,
    /// What the application may reach, unless it is not confined.
    pub confinement: Option<Confinement>,
}

/// What is checked on the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// Two widgets may have one id.
    pub allows_id_clashes: bool,
    /// The ways to undo, which only bring back what was shown before.
    pub undo: Vec<Undo>,
    /// Focusing a field without typing changes nothing that follows.
    pub harmless_focus: bool,
    /// The rules pass over texts that hold one of these.
    pub volatile: Vec<String>,
}

impl Rules {
    /// Whether any needs to know what the screen says.
    pub fn read_the_screen(&self) -> bool {
        self.harmless_focus || !self.undo.is_empty()
    }
}

/// A way to undo.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Undo {
    /// The event with this id.
    Event(String),
    /// A click on a control with this label.
    Label(String),
    /// These keys.
    Keys(String),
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
            time: None,
            random_steps: Some(500),
            random_time: None,
            test_time: Duration::from_secs(120),
            hang_time: Duration::from_secs(10),
            animated: false,
            never: Vec::new(),
            values: Vec::new(),
            keys: Vec::new(),
            smallest_window: Some([200, 150]),
            rules: Rules::default(),
            confinement: Some(Confinement::default()),
        }
    }
}
