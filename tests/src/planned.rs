//! Reads the tests that `plan --format rust` prints.

use serde_json::Value;

use crate::items;

/// One test for one gap.
#[derive(Debug)]
pub struct PrintedTest {
    /// Its function's name.
    pub name: String,
    /// The events that its comment names.
    pub gap: Vec<String>,
    /// It is for opening a dialog.
    pub is_invocation: bool,
    /// The code that starts the application.
    pub start: String,
    /// The comment of each step, which names its event, and its code.
    pub steps: Vec<(String, String)>,
}

impl PrintedTest {
    /// The code before the first test, and the tests.
    pub fn read(code: &str) -> (&str, Vec<Self>) {
        let headers = code
            .match_indices("\n#[test]\n")
            .map(|(at, _)| code[..at].rfind("\n/// ").unwrap());
        let starts = Vec::from_iter(headers.chain([code.len()]));
        let tests = starts.windows(2).map(|it| Self::new(&code[it[0]..it[1]]));
        (&code[..starts[0]], tests.collect())
    }

    fn new(code: &str) -> Self {
        let (purpose, rest) = code["\n/// ".len()..].split_once("\n#[test]\nfn ").unwrap();
        let (name, body) = rest.split_once("() {\n").unwrap();
        let mut parts = body.split("    // ");
        let start = parts.next().unwrap().to_owned();
        let steps = parts.map(|it| it.split_once('\n').unwrap());
        let steps =
            steps.take_while(|it| !it.0.starts_with("The last step") && !it.0.starts_with("TODO"));
        Self {
            name: name.to_owned(),
            gap: purpose
                .split(": ")
                .next()
                .unwrap()
                .split(" → ")
                .map(str::to_owned)
                .collect(),
            is_invocation: purpose.contains("never opened its dialog"),
            start,
            steps: steps
                .map(|(event, code)| (event.to_owned(), code.to_owned()))
                .collect(),
        }
    }

    /// Whether a report on its run credits this very test with its gap.
    pub fn closes_its_gap(&self, report: &Value) -> bool {
        let is_by_it = |entry: &&Value| items(&entry["tests"]).iter().any(|it| *it == self.name);
        let mut events = items(&report["events"]).iter().filter(is_by_it);
        let sequences = items(&report["covered"]).iter().filter(is_by_it);
        let mut sequences = sequences.map(|it| items(&it["events"]));
        let component = |id: &Value| id.as_str().unwrap().split('.').next().map(str::to_owned);
        match &self.gap[..] {
            [opener] if self.is_invocation => {
                sequences.any(|it| it[0] == *opener && component(&it[0]) != component(&it[1]))
                    || self.steps.last().is_some_and(|it| it.0 == *opener)
                        && events.any(|it| it["id"] == *opener)
            }
            [event] => events.any(|it| it["id"] == *event),
            gap => sequences.any(|it| it == gap),
        }
    }
}
