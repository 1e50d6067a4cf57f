//! Small files whose models explode. Each is finished or refused with its limit.

use eventcov_tests::Project;
use serde_json::{Value, json};

fn event(component: &str, name: impl ToString, kind: &str) -> Value {
    let id = format!("{component}.{}", name.to_string());
    json!({ "id": id, "component": component, "kind": kind })
}

fn opener(component: &str, dialog: &str) -> Value {
    let mut opener = event(component, dialog, "restricted-focus");
    opener["opens"] = dialog.into();
    opener
}

fn replacer(component: &str, dialog: &str) -> Value {
    let mut opener = opener(component, dialog);
    opener["closes_dialog"] = true.into();
    opener
}

fn closer(dialog: &str) -> Value {
    event(dialog, "close", "termination")
}

fn dialogs(prefix: &str, count: usize) -> Vec<String> {
    Vec::from_iter((0..count).map(|number| format!("{prefix}{number}")))
}

fn model(events: impl IntoIterator<Item = Value>) -> Project {
    let folder = Project::empty("model");
    let model = json!({ "root": "Main", "events": Vec::from_iter(events) });
    folder.write("m.json", model.to_string());
    folder
}

fn flat(events: usize) -> Project {
    model((0..events).map(|number| event("Main", number, "system-interaction")))
}

/// Dialogs that all open each other.
fn clique(size: usize) -> Project {
    let all = dialogs("D", size);
    model(all.iter().flat_map(|dialog| {
        let others = all.iter().filter(move |other| *other != dialog);
        let openers = others.map(|other| opener(other, dialog));
        openers.chain([opener("Main", dialog), closer(dialog)])
    }))
}

fn exclude(folder: &Project, targets: impl Iterator<Item = String>) {
    let entries = targets.map(|target| format!("[[exclude]]\n{target}\nreason = 'r'\n"));
    folder.write("eventcov.toml", String::from_iter(entries));
}

#[track_caller]
fn refused(folder: &Project, command: &str, cause: &str) {
    let outcome = folder.run(&format!("{command} --model m.json"));
    outcome.exits(2).stderr_has(cause);
}

#[test]
fn the_pairs_of_thirty_dialogs_that_open_each_other_are_planned() {
    let folder = clique(30);
    let plan = "plan --model m.json --length 2 --format jsonl --output-path s.jsonl";
    folder.run(plan).exits(0);
    let report = folder.run("report --model m.json --sequences s.jsonl --length 2 --format json");
    assert_eq!(report.figures().length(2), (54_000, 54_000));
    let best = folder.run("plan --model m.json --format jsonl").exits(0);
    assert_eq!(best.stdout.lines().count(), 20);
    best.stderr_has("2,376,900 gaps of length 3")
        .stderr_has("here are the best 20");
}

#[test]
fn plans_that_would_take_minutes_are_cut_short_and_such_pages_refused() {
    let (flat, clique) = (flat(5_001), clique(90));
    (flat.run("plan --model m.json --length 1").exits(0))
        .stderr_has("would take too long, so here are the best 20");
    refused(&flat, "report --format html", "25,000,000 pairs");
    refused(&clique, "report --format html", "too many ways back");
}

#[test]
fn dialogs_beyond_the_limits_are_refused() {
    let pages = dialogs("Page", 320);
    let next = pages.iter().zip(pages.iter().cycle().skip(1));
    let ring = next.map(|(page, next)| replacer(page, next));
    let wizard = model(ring.chain([opener("Main", "Page0")]));
    refused(&wizard, "list", "102080 pairs of a dialog and one that can");

    let (before, after) = (dialogs("A", 230), dialogs("B", 230));
    let ways_in = before
        .iter()
        .flat_map(|it| [opener("Main", it), opener(it, "Hub")]);
    let ways_on = after
        .iter()
        .flat_map(|it| [replacer("Hub", it), closer(it)]);
    refused(
        &model(ways_in.chain(ways_on)),
        "report",
        "the limit is 50000",
    );

    let both = (0..1_001).flat_map(|number| {
        let mut opener = opener("Main", "D");
        opener["id"] = number.to_string().into();
        [opener, event("D", number, "termination")]
    });
    refused(&model(both), "report", "1002001 invocation-termination");
}

#[test]
fn exclusions_that_would_take_minutes_to_match_are_refused() {
    let folder = flat(2_000);
    let long = "a".repeat(900);
    exclude(&folder, (0..200).map(|it| format!("event = '*{long}{it}'")));
    refused(&folder, "report", "applying the exclusions");
}

#[test]
fn the_search_for_missed_sequences_ends_among_dead_ends() {
    // There are 6^20 stacks of dialogs, and nothing follows any of them.
    let mut layers = vec![vec!["Main".to_owned()]];
    layers.extend((0..20).map(|layer| dialogs(&format!("L{layer}_"), 6)));
    let mut events = vec![event("Loop", "again", "system-interaction")];
    for [outer, inner] in layers.array_windows() {
        let ways = outer
            .iter()
            .flat_map(|it| inner.iter().map(|to| opener(it, to)));
        events.splice(..0, ways);
    }
    events.extend(layers[20].iter().map(|it| closer(it)));
    let folder = model(events);
    exclude(&folder, ["pair = ['*.close', '*']".to_owned()].into_iter());
    let report = folder.run("report --model m.json --length 22 --format json");
    assert_eq!(report.exits(0).figures().length(22), (0, 1));
}
