//! One application in a JSON report.

use serde_json::Value;

use crate::Outcome;

/// What a JSON report says of one application.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures(pub Value);

impl Outcome {
    /// The applications of the JSON report on standard output.
    #[track_caller]
    pub fn applications(&self) -> Vec<Figures> {
        let report = self.json();
        list(&report["applications"])
            .cloned()
            .map(Figures)
            .collect()
    }

    /// The only application of the JSON report on standard output.
    #[track_caller]
    pub fn figures(&self) -> Figures {
        let mut applications = self.applications();
        assert_eq!(applications.len(), 1, "{self:?}");
        applications.remove(0)
    }
}

impl Figures {
    /// The application's name.
    pub fn name(&self) -> &str {
        text(&self.0["name"])
    }

    /// How many sequences of `n` events are covered, and how many there are.
    pub fn length(&self, n: usize) -> (u64, u64) {
        let figure = &self.0["lengths"][n - 1];
        (
            figure["covered"].as_u64().unwrap(),
            figure["total"].as_u64().unwrap(),
        )
    }

    /// The ids of all events, sorted.
    pub fn events(&self) -> Vec<&str> {
        sorted(list(&self.0["events"]).map(|event| text(&event["id"])))
    }

    /// The ids of the covered events, sorted.
    pub fn covered_events(&self) -> Vec<&str> {
        let covered = list(&self.0["events"]).filter(|event| event["count"] != 0);
        sorted(covered.map(|event| text(&event["id"])))
    }

    /// The covered pairs, each as `first second`, sorted.
    pub fn covered_pairs(&self) -> Vec<String> {
        let sequences = list(&self.0["covered"]).map(|it| list(&it["events"]).map(text).collect());
        let pairs = sequences.filter(|events: &Vec<_>| events.len() == 2);
        sorted(pairs.map(|events| events.join(" ")))
    }

    /// The tests that perform an event.
    pub fn tests_of(&self, id: &str) -> Vec<&str> {
        let events = list(&self.0["events"]).filter(|event| event["id"] == id);
        sorted(events.flat_map(|event| list(&event["tests"])).map(text))
    }

    /// Whether one of the notes holds `words`.
    pub fn notes(&self, words: &str) -> bool {
        list(&self.0["notes"]).any(|note| text(note).contains(words))
    }
}

#[track_caller]
fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().expect("a list").iter()
}

fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}
