//! `cargo eventcov plan`.

use std::num::NonZeroUsize;

use eventcov_model::plan::{Plan, gaps, plan};
use eventcov_model::{Crossing, EventId, Flow, Kind, Model, Origins, Recording, sequences_line};

use crate::analysis::{Analysis, InputArgs};
use crate::render::output::Destination;
use crate::render::skeleton;
use crate::render::text::style::{FAINT, place};
use crate::render::text::{Line, Page};
use crate::support::error::{Exit, Result};
use crate::support::terminal;
use crate::support::wording::counted;

/// The longest test that people are asked to read, unless they say otherwise.
const READABLE_STEPS: usize = 30;
/// How many gaps a warning names.
const LISTED: usize = 20;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The most steps in one test [default: 30, and no limit for jsonl]
    #[arg(long, value_name = "N")]
    max_steps: Option<NonZeroUsize>,
    /// Leave out what generated tests already cover
    #[arg(long)]
    with_generated: bool,
    /// Plan every sequence, as if nothing were covered
    #[arg(long, conflicts_with = "with_generated")]
    from_scratch: bool,
    /// The format of the plan
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: Format,
    #[command(flatten)]
    destination: Destination,
    /// Name every gap that the plan leaves open
    #[arg(long)]
    show_missing: bool,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Steps for people
    Text,
    /// Test skeletons for egui_kittest
    Rust,
    /// The sequences format, a test on each line
    Jsonl,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, analyses) = args.input.load()?;
    let target = args.destination.target(&context)?;
    if args.format != Format::Text {
        analyses.only_application()?;
    }
    let mut output = String::new();
    for analysis in &analyses.applications {
        let (flow, name) = (analysis.coverage.flow(), &analysis.declared.name);
        let tests = args.plan(analysis)?;
        output += &match args.format {
            Format::Text => steps(flow, name, &tests)?,
            Format::Rust => skeletons(flow.model(), &tests),
            Format::Jsonl => {
                let line = |(name, test): (String, &[EventId])| {
                    sequences_line(flow.model(), &Recording::new(name, test.to_vec()))
                };
                named(&tests).map(line).collect()
            }
        };
    }
    target.write(&output, args.format == Format::Text)?;
    Ok(Exit::Passed)
}

impl Args {
    /// Says on standard error what the tests achieve, and what they cannot.
    fn plan(&self, analysis: &Analysis) -> Result<Vec<Vec<EventId>>> {
        let covered_by = match (self.from_scratch, self.with_generated) {
            (true, _) => Origins::NONE,
            (_, true) => Origins::PASSED,
            _ => Origins::WRITTEN,
        };
        let gaps = gaps(&analysis.coverage, covered_by)?;
        let readable = (self.format != Format::Jsonl).then_some(READABLE_STEPS);
        let max_steps = self.max_steps.map(NonZeroUsize::get).or(readable);
        let Plan {
            tests,
            unreachable,
            too_long,
        } = plan(analysis.coverage.flow(), &gaps, max_steps)?;

        let model = analysis.coverage.model();
        let chain = |gap: usize| model.ids(&gaps[gap]).join(" → ");
        self.warn(
            "unreachable from the start of the application",
            unreachable.iter().map(|&gap| chain(gap)),
        );
        let needed = too_long
            .iter()
            .map(|&(_, steps)| steps)
            .max()
            .unwrap_or_default();
        let cause =
            format!("out of reach within the limit on steps (--max-steps {needed} would do)");
        self.warn(&cause, too_long.iter().map(|&(gap, _)| chain(gap)));

        let name = &analysis.declared.name;
        if gaps.is_empty() {
            terminal::status(
                "Planned",
                format!("nothing: {name} has no gaps at this length"),
            );
        } else {
            let closed = counted(gaps.len() - unreachable.len() - too_long.len(), "gap");
            let steps = counted(tests.iter().map(Vec::len).sum(), "step");
            terminal::status(
                "Planned",
                format!(
                    "{} of {steps} in all, for {closed} of {name}",
                    counted(tests.len(), "test")
                ),
            );
        }
        Ok(tests)
    }

    fn warn(&self, cause: &str, gaps: impl ExactSizeIterator<Item = String>) {
        let count = gaps.len();
        let mut lines = vec![format!("{} {cause}:", counted(count, "gap"))];
        lines.extend(gaps.take(if self.show_missing { count } else { LISTED }));
        if let more @ 1.. = count + 1 - lines.len() {
            lines.push(format!("and {more} more; --show-missing lists them"));
        }
        if count > 0 {
            terminal::warning(lines.join("\n"));
        }
    }
}

fn named(tests: &[Vec<EventId>]) -> impl Iterator<Item = (String, &[EventId])> {
    let digits = tests.len().to_string().len();
    (1..)
        .zip(tests)
        .map(move |(number, test)| (format!("planned_{number:0digits$}"), test.as_slice()))
}

fn steps(flow: &Flow, application: &str, tests: &[Vec<EventId>]) -> Result<String> {
    let model = flow.model();
    // The tests hold their menus even where the criteria skip them.
    let unskipped = Flow::new(model, &eventcov_model::Criteria::default())?;
    let mut page = Page::default();
    for (name, test) in named(tests) {
        page.heading(format!("{name}: start {application}, then"));
        let digits = test.len().to_string().len();
        let rows = test.iter().enumerate().map(|(index, &id)| {
            let event = model.event(id);
            let crossing = test
                .get(index + 1)
                .and_then(|&next| unskipped.crossing(id, next));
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
    }
    Ok(page.to_string())
}

fn skeletons(model: &Model, tests: &[Vec<EventId>]) -> String {
    if tests.is_empty() {
        return String::new();
    }
    let mut code = format!(
        "fn start() -> egui_kittest::Harness<'static> {{\n    {}\n}}\n",
        skeleton::NEW_HARNESS
    );
    for (name, test) in named(tests) {
        code += "\n";
        code += &skeleton::head(&name, "start()");
        code.extend(
            test.iter()
                .map(|&event| skeleton::step(&model.event(event).entry)),
        );
        code += skeleton::TAIL;
    }
    code
}
