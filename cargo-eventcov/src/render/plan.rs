//! Planned tests, as steps for people and as Rust.

use eventcov_model::exploration::Demonstration;
use eventcov_model::{Criteria, Crossing, EventId, Flow, Kind, Model};

use super::skeleton::{self, Dialect, Frame};
use super::text::style::{FAINT, place};
use super::text::{Line, Page};
use crate::project::ExplorerTest;
use crate::support::error::Result;

/// How many of the texts that came or went are named.
const CHANGES: usize = 5;

pub(crate) struct PlannedTest {
    pub(crate) name: String,
    /// The one gap that it is for, and why.
    pub(crate) purpose: Option<String>,
    pub(crate) events: Vec<EventId>,
    /// The explorer has performed it.
    pub(crate) shown: Option<Demonstration>,
}

impl PlannedTest {
    /// What the last step changed on screen, if that is known.
    fn changes(&self) -> Vec<String> {
        let Some(shown) = &self.shown else {
            return Vec::new();
        };
        let list = |(verb, texts): (&str, &Vec<String>)| {
            let quoted = texts
                .iter()
                .take(CHANGES)
                .map(|it| format!("{:?}", super::clip(it, 60)));
            let more = texts
                .len()
                .checked_sub(CHANGES + 1)
                .map(|it| format!("{} more", it + 1));
            format!(
                "The last step {verb}: {}",
                Vec::from_iter(quoted.chain(more)).join(", ")
            )
        };
        let both = [("showed", &shown.appeared), ("took away", &shown.vanished)];
        let changes = Vec::from_iter(both.into_iter().filter(|it| !it.1.is_empty()).map(list));
        match changes.is_empty() {
            true => vec!["The last step changed no text on screen.".to_owned()],
            false => changes,
        }
    }
}

pub(crate) fn steps(model: &Model, application: &str, tests: &[PlannedTest]) -> Result<String> {
    // The tests hold their menus even where the criteria skip them.
    let unskipped = Flow::new(model, &Criteria::default())?;
    let mut page = Page::default();
    for test in tests {
        page.heading(format!("{}: start {application}, then", test.name));
        let digits = test.events.len().to_string().len();
        let rows = test.events.iter().enumerate().map(|(index, &id)| {
            let event = model.event(id);
            let next = test.events.get(index + 1);
            let crossing = next.and_then(|&next| unskipped.crossing(id, next));
            let outcome = match (crossing.filter(|_| event.entry.maybe), event.kind()) {
                (None, _) => "",
                (Some(Crossing::Stay), Kind::Termination) => ", so that it stays open",
                (Some(Crossing::Stay), _) => ", so that no dialog opens",
                (Some(Crossing::Enter | Crossing::Replace), _) => ", so that its dialog opens",
                (Some(Crossing::Return), _) => ", so that it closes",
            };
            let action = skeleton::describe(&event.entry);
            // Without a label, only the source says which widget is meant.
            let hint = if action.ends_with(event.id()) {
                place(event.location())
            } else {
                Line::styled(FAINT, event.id())
            };
            let number = format!("{:digits$}.", index + 1);
            [
                Line::styled(FAINT, number),
                Line::plain(action + outcome),
                hint,
            ]
        });
        page.list(1, rows);
        let purpose = test.purpose.iter().map(|it| format!("It closes {it}."));
        for remark in purpose.chain(test.changes()) {
            page.text(1, &Line::styled(FAINT, remark));
        }
    }
    Ok(page.to_string())
}

/// A whole test file.
pub(crate) fn rust(
    model: &Model,
    tests: &[PlannedTest],
    dialect: Dialect,
    explorer: Option<&ExplorerTest>,
) -> String {
    if tests.is_empty() {
        return String::new();
    }
    let Frame {
        preamble: mut code,
        start,
        check,
    } = Frame::new(explorer);
    if tests.iter().any(|it| it.shown.is_none()) {
        code += &format!("\n{}", dialect.helpers());
    }
    for test in tests {
        code += "\n";
        code.extend(
            test.purpose
                .iter()
                .map(|it| format!("/{}", skeleton::comment(it))),
        );
        code += &format!("#[test]\nfn {}() {{\n{start}", test.name);
        match &test.shown {
            None => code.extend(
                test.events
                    .iter()
                    .map(|&it| dialect.step(&model.event(it).entry)),
            ),
            Some(shown) => {
                for (index, step) in shown.steps.iter().enumerate() {
                    let what = if step.events.is_empty() {
                        "(no event)".to_owned()
                    } else {
                        step.events.join(", ")
                    };
                    code.extend((index > 0).then(|| format!("    {}", skeleton::comment(&what))));
                    code.extend(step.code.iter().map(|line| format!("    {line}\n")));
                }
            }
        }
        code += check;
        code.extend(
            test.changes()
                .iter()
                .map(|it| format!("    {}", skeleton::comment(it))),
        );
        code += Frame::TAIL;
    }
    code
}
