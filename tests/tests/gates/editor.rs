//! A small application as a model and sequences, which needs no build.

use eventcov_tests::{Outcome, Project};
use serde_json::{Value, json};

pub(crate) const REPORT: &str = "report --model model.json --sequences tests.jsonl";

/// They cover 6 of the 7 events, 6 of the 22 pairs, the invocation and no termination.
pub(crate) const TESTS: [&str; 2] = ["type undo type", "file print copies ok type"];

const EVENTS: [(&str, &str); 7] = [
    ("Main.type", "system-interaction"),
    ("Main.undo", "system-interaction"),
    ("Main.file", "menu-open"),
    ("Main.file.print", "restricted-focus"),
    ("Print.copies", "system-interaction"),
    ("Print.ok", "termination"),
    ("Print.cancel", "termination"),
];

pub(crate) struct Editor {
    pub(crate) project: Project,
    events: Vec<Value>,
    tests: Vec<String>,
}

impl Editor {
    pub(crate) fn new() -> Self {
        Self::in_folder("editor")
    }

    /// In `src/app.rs`, the events have three lines each.
    pub(crate) fn in_folder(folder: &str) -> Self {
        let mut editor = Self {
            project: Project::empty(folder),
            events: Vec::new(),
            tests: TESTS.map(String::from).into(),
        };
        let source = EVENTS.map(|(id, _)| format!("if {id} {{\n    on_{id}();\n}}\n"));
        editor.project.write("src/app.rs", source.concat());
        for (id, kind) in EVENTS {
            editor.add(id, kind);
        }
        editor.set("print", "within", "Main.file");
        editor.set("print", "opens", "Print");
        editor
    }

    pub(crate) fn add(&mut self, id: &str, kind: &str) {
        let line = 3 * self.events.len() + 1;
        let component = id.split('.').next();
        let locations = json!([{ "file": "src/app.rs", "line": line, "lines": [line, line + 2] }]);
        let event =
            json!({ "id": id, "component": component, "kind": kind, "locations": locations });
        self.events.push(event);
    }

    /// Events go by the last part of their ids.
    pub(crate) fn set(&mut self, name: &str, key: &str, value: impl Into<Value>) {
        let index = self.position(name);
        self.events[index][key] = value.into();
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.events.remove(self.position(name));
    }

    pub(crate) fn reverse(&mut self) {
        self.events.reverse();
        self.tests.reverse();
    }

    /// Each test is names with spaces between, perhaps after `generated:`, `random:` or `failed:`.
    pub(crate) fn tests(&mut self, tests: &[&str]) {
        self.tests = tests.iter().map(|&test| test.to_owned()).collect();
    }

    pub(crate) fn add_test(&mut self, test: &str) {
        self.tests.push(test.to_owned());
    }

    pub(crate) fn write(&self) {
        let model =
            json!({ "version": 1, "name": "editor", "root": "Main", "events": self.events });
        self.project.write("model.json", model.to_string());
        let line = |test: &String| {
            let (origin, names) = test.split_once(": ").unwrap_or(("written", test));
            let id = |name| &self.events[self.position(name)]["id"];
            let events: Vec<_> = names.split(' ').map(id).collect();
            let line = match origin {
                "failed" => json!({ "test": test, "events": events, "failed": true }),
                _ => json!({ "test": test, "events": events, "origin": origin }),
            };
            format!("{line}\n")
        };
        (self.project).write(
            "tests.jsonl",
            String::from_iter(self.tests.iter().map(line)),
        );
    }

    #[track_caller]
    pub(crate) fn report(&self, flags: &str) -> Outcome {
        self.write();
        (self.project).run(&format!("{REPORT} {flags}"))
    }

    #[track_caller]
    pub(crate) fn verdict(&self, flags: &str, exit: i32) -> Value {
        let report = self.report(&format!("{flags} --format json"));
        let verdict = report.exits(exit).json()["verdict"].take();
        assert_eq!(verdict["passed"], exit == 0);
        verdict
    }

    fn position(&self, name: &str) -> usize {
        let is_named = |event: &Value| event["id"].as_str().unwrap().ends_with(&format!(".{name}"));
        self.events.iter().position(is_named).expect(name)
    }
}

/// The one gate of this name.
#[track_caller]
pub(crate) fn gate<'a>(verdict: &'a Value, name: &str) -> &'a Value {
    let mut gates = verdict["gates"].as_array().unwrap().iter();
    gates.find(|gate| gate["name"] == name).expect(name)
}

/// What each gate measured, as `6/7`.
pub(crate) fn measured(verdict: &Value) -> Vec<String> {
    let fraction =
        |it: &Value| format!("{}/{}", it["measured"]["covered"], it["measured"]["total"]);
    Vec::from_iter(verdict["gates"].as_array().unwrap().iter().map(fraction))
}

/// A list of ids in each entry, spelled as tests are.
pub(crate) fn each(entries: &Value, key: &str) -> Vec<String> {
    let name = |id: &Value| id.as_str().unwrap().rsplit('.').next().unwrap().to_owned();
    let names = |entry: &Value| Vec::from_iter(entry[key].as_array().unwrap().iter().map(name));
    Vec::from_iter(
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|it| names(it).join(" ")),
    )
}
