//! The data that the page's script reads. `script/types.js` describes it from the other side.
//!
//! Events, scopes, components and tests are named by their positions in the application's lists.

use std::collections::BTreeMap;

use serde::Serialize;

/// Left, top, width and height.
pub(super) type Rect = [f32; 4];
/// How many tests there are, and then some of them.
pub(super) type Tests = Vec<usize>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Page {
    pub(super) version: &'static str,
    pub(super) verdict: Banner,
    pub(super) counts_generated: bool,
    pub(super) applications: Vec<Application>,
}

#[derive(Serialize)]
pub(super) struct Banner {
    pub(super) state: &'static str,
    pub(super) headline: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Application {
    pub(super) name: String,
    pub(super) summary: String,
    pub(super) notes: Vec<String>,
    pub(super) criteria: Vec<Criterion>,
    pub(super) gates: Vec<Gate>,
    pub(super) changes: Vec<ChangeList>,
    pub(super) tables: Vec<Table>,
    pub(super) graph: Graph,
    pub(super) gaps: Vec<Gap>,
    pub(super) related_gaps: Vec<Gap>,
    pub(super) components: Vec<Component>,
    pub(super) scopes: Vec<ScopeView>,
    pub(super) events: Vec<Event>,
    /// Why pairs are related.
    pub(super) relations: Vec<String>,
    pub(super) tests: Vec<Test>,
    pub(super) findings: Vec<Section>,
    pub(super) images: Vec<Image>,
    pub(super) pictures_note: &'static str,
    pub(super) skeleton: Skeleton,
}

#[derive(Serialize)]
pub(super) struct Share {
    pub(super) fraction: String,
    pub(super) percent: String,
    pub(super) share: f64,
    pub(super) full: bool,
}

#[derive(Serialize)]
pub(super) struct Figure {
    #[serde(flatten)]
    pub(super) written: Share,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) generated: Option<Share>,
}

#[derive(Serialize)]
pub(super) struct Criterion {
    pub(super) title: &'static str,
    pub(super) meaning: &'static str,
    pub(super) figure: Figure,
    pub(super) change: Option<Change>,
}

#[derive(Serialize)]
pub(super) struct Change {
    pub(super) gained: usize,
    pub(super) lost: usize,
}

#[derive(Serialize)]
pub(super) struct ChangeList {
    pub(super) title: &'static str,
    pub(super) entries: Vec<ChangeEntry>,
    pub(super) total: usize,
}

#[derive(Serialize)]
pub(super) struct ChangeEntry {
    pub(super) text: String,
    pub(super) subject: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Gate {
    pub(super) title: String,
    pub(super) status: crate::gate::Status,
    pub(super) summary: String,
    pub(super) failures: Vec<Finding>,
}

#[derive(Serialize)]
pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) meaning: &'static str,
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Row>,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub(super) name: String,
    pub(super) component: Option<usize>,
    pub(super) cells: Vec<Option<Figure>>,
}

#[derive(Serialize)]
pub(super) struct Graph {
    pub(super) size: [f64; 2],
    pub(super) nodes: Vec<[f64; 4]>,
    pub(super) links: Vec<GraphLink>,
}

#[derive(Serialize)]
pub(super) struct GraphLink {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) path: String,
    pub(super) at: [f64; 2],
    pub(super) figure: Figure,
}

#[derive(Serialize)]
pub(super) struct Gap {
    pub(super) events: Vec<usize>,
    /// The events without the menus between them.
    pub(super) subject: Vec<usize>,
    pub(super) reason: String,
    pub(super) route: Option<Vec<usize>>,
    pub(super) place: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Component {
    pub(super) name: String,
    pub(super) events: Option<Figure>,
    /// Those that begin in it, as in its matrix.
    pub(super) pairs: Option<Figure>,
    pub(super) scopes: Vec<usize>,
}

#[derive(Clone, Serialize)]
pub(super) struct ScopeView {
    pub(super) title: String,
    pub(super) kind: &'static str,
    pub(super) component: usize,
    pub(super) events: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) picture: Option<Picture>,
}

#[derive(Clone, Serialize)]
pub(super) struct Picture {
    pub(super) image: usize,
    pub(super) outlines: Vec<(usize, Rect)>,
}

#[derive(Serialize)]
pub(super) struct Image {
    pub(super) url: String,
    pub(super) size: [f32; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Event {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) kind: eventcov_model::Kind,
    pub(super) scope: usize,
    pub(super) count: u64,
    pub(super) generated_count: u64,
    pub(super) tests: Tests,
    #[serde(flatten)]
    pub(super) pairs: Pairs,
    #[serde(flatten)]
    pub(super) related: Related,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) excluded: Option<String>,
    pub(super) skipped: bool,
    #[serde(flatten)]
    pub(super) steps: Steps,
    pub(super) code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source: Option<Source>,
}

/// The pairs that begin with one event.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Pairs {
    pub(super) followers: String,
    #[serde(rename = "pairs")]
    pub(super) tally: Tally,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) pair_tests: BTreeMap<usize, Tests>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) reasons: BTreeMap<usize, String>,
}

/// The related pairs that begin with one event. Those that [`Pairs`] lacks reach across menus.
#[derive(Default, Serialize)]
pub(super) struct Related {
    #[serde(rename = "related", skip_serializing_if = "String::is_empty")]
    pub(super) bits: String,
    #[serde(rename = "relations", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) reasons: BTreeMap<usize, Option<usize>>,
    #[serde(rename = "performedAcross", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) performed: BTreeMap<usize, char>,
    #[serde(rename = "stepsAcross", skip_serializing_if = "Option::is_none")]
    pub(super) steps: Option<Steps>,
}

#[derive(Default, Serialize)]
pub(super) struct Tally {
    pub(super) written: usize,
    pub(super) generated: usize,
    pub(super) missed: usize,
    pub(super) blocked: usize,
}

/// How a test gets to one event, and on to those that follow it.
#[derive(Default, Serialize)]
pub(super) struct Steps {
    pub(super) route: Option<Vec<usize>>,
    pub(super) menus: Vec<usize>,
    pub(super) detours: Vec<Detour>,
}

/// The steps before some second events, where those differ from the route to the first.
#[derive(Serialize)]
pub(super) struct Detour {
    pub(super) before: Option<Vec<usize>>,
    pub(super) next: Vec<usize>,
}

#[derive(Default, Serialize)]
pub(super) struct Source {
    pub(super) place: String,
    pub(super) line: u32,
    pub(super) first: u32,
    pub(super) lines: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) note: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Test {
    pub(super) name: String,
    pub(super) origin: eventcov_model::Origin,
    pub(super) failed: bool,
    pub(super) steps: usize,
    pub(super) recordings: Vec<Vec<usize>>,
    pub(super) alone: Vec<Vec<usize>>,
    pub(super) alone_total: usize,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Finding {
    pub(super) title: String,
    /// The event or pair that the title leads to.
    pub(super) subject: Vec<String>,
    pub(super) detail: Option<String>,
    pub(super) place: Option<String>,
    /// Gestures in words, where they say more than the events.
    pub(super) steps: Vec<String>,
    pub(super) events: Vec<String>,
    /// The events and pairs that it holds for.
    pub(super) cases: Vec<Vec<String>>,
    pub(super) tests: Vec<String>,
    pub(super) help: Option<String>,
    pub(super) code: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Section {
    pub(super) title: &'static str,
    pub(super) meaning: &'static str,
    /// It asks for a change, and is not only for the record.
    pub(super) urgent: bool,
    pub(super) entries: Vec<Finding>,
}

/// The script puts a test's name and the code of its steps between these.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skeleton {
    pub(super) before_name: String,
    pub(super) before_steps: String,
    pub(super) tail: String,
}
