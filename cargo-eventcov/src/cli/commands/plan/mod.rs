//! `cargo eventcov plan`.

mod best;
mod performed;

use std::num::NonZeroUsize;

use eventcov_model::plan::{Plan, gaps, plan};
use eventcov_model::{Diagnostic, Origins, Recording, sequences_line};

use self::performed::Performer;
use crate::analysis::{Analysis, InputArgs};
use crate::project::ExplorerTest;
use crate::render::output::Destination;
use crate::render::plan::{self as render, PlannedTest};
use crate::render::skeleton::Dialect;
use crate::support::error::{Exit, Result};
use crate::support::terminal;
use crate::support::wording::counted;

/// The longest test that people are asked to read, unless they say otherwise.
const READABLE_STEPS: usize = 30;
/// How many gaps a warning names.
const LISTED: usize = 20;
/// How many gaps get a test where the whole plan is too large.
const TOP: usize = 20;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Print a short test for each of the N best gaps, instead of a plan for all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    top: Option<u16>,
    /// Print a short test that ends in these events, such as "Main.cut,Main.undo"; may be repeated
    #[arg(long, value_name = "EVENTS", conflicts_with = "top")]
    gap: Vec<String>,
    /// Do not have the explorer perform those short tests
    #[arg(long)]
    no_explore: bool,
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
    /// Tests for egui_kittest
    Rust,
    /// The sequences format, a test on each line
    Jsonl,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, source) = args.input.open()?;
    let may_explore = !args.no_explore && source.is_last_run() && source.staleness().is_none();
    let analyses = source.analyse(&context)?;
    let target = args.destination.target(&context)?;
    if args.format != Format::Text || !args.gap.is_empty() {
        analyses.only_application()?;
    }
    let mut output = String::new();
    for analysis in &analyses.applications {
        let (model, declared) = (analysis.coverage.model(), &analysis.declared);
        let known = context.workspace().ok().zip(declared.application().ok());
        let explorer = known.and_then(|(workspace, it)| ExplorerTest::find(workspace, it));
        let performer = explorer
            .as_ref()
            .filter(|_| may_explore)
            .map(|test| Performer {
                test,
                input: &args.input,
                scope: analyses.scope(),
            });
        let best = |count| best::tests(args, analysis, count, performer.as_ref());
        let tests = match (args.top, args.gap.len()) {
            (Some(count), _) => best(count.into())?,
            (None, 0) => args.plan(analysis).or_else(|refusal| {
                let Diagnostic { message, fix, .. } = *refusal;
                terminal::note(format!(
                    "{message}, so here are the best {TOP}; for a whole plan, {fix}"
                ));
                best(TOP)
            })?,
            (None, count) => best(count)?,
        };
        output += &match args.format {
            Format::Text => render::steps(model, &declared.name, &tests)?,
            Format::Rust => render::rust(model, &tests, Dialect::of(declared), explorer.as_ref()),
            Format::Jsonl => {
                let recordings = tests
                    .into_iter()
                    .map(|it| Recording::new(it.name, it.events));
                recordings.map(|it| sequences_line(model, &it)).collect()
            }
        };
    }
    target.write(&output, args.format == Format::Text)?;
    Ok(Exit::Passed)
}

impl Args {
    fn covered_by(&self) -> Origins {
        match (self.from_scratch, self.with_generated) {
            (true, _) => Origins::NONE,
            (_, true) => Origins::PASSED,
            _ => Origins::WRITTEN,
        }
    }

    /// The whole plan, unless it is too large. It says on standard error what the tests achieve,
    /// and what they cannot.
    fn plan(&self, analysis: &Analysis) -> Result<Vec<PlannedTest>, Box<Diagnostic>> {
        let gaps = gaps(&analysis.coverage, self.covered_by())?;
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
        let digits = tests.len().to_string().len();
        let test = |(number, events)| PlannedTest {
            name: format!("planned_{number:0digits$}"),
            purpose: None,
            events,
            shown: None,
        };
        Ok((1..).zip(tests).map(test).collect())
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
