//! `cargo eventcov study`.

use std::path::PathBuf;

use crate::analysis::InputArgs;
use crate::project::overwriting::ResultFile;
use crate::render::output::Destination;
use crate::study::{self, StudyArgs};
use crate::support::browser::open;
use crate::support::error::{Exit, Result};
use crate::support::terminal;

const PAGE: &str = "index.html";
const FIGURES: &str = "study.csv";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    study: StudyArgs,
    /// The format of the findings
    #[arg(
        long,
        value_name = "NAME",
        default_value = "text",
        help_heading = "Output"
    )]
    format: Format,
    #[command(flatten, next_help_heading = "Output")]
    destination: Destination,
    /// Also write a page with plots, the plots as SVG, and the figures as CSV
    #[arg(long, help_heading = "Output")]
    html: bool,
    /// Write that page and open it in a browser
    #[arg(long, help_heading = "Output")]
    open: bool,
    /// The folder for that page [default: eventcov/study in the target folder]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    html_dir: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Tables for people
    Text,
    /// A row for each criterion, level and measure
    Csv,
    /// Everything; unstable
    Json,
    /// A page with plots
    Html,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (mut context, source) = args.input.open()?;
    context.inputs.extend(args.study.files());
    // Pairs are a criterion at any length.
    context.criteria.length = context.criteria.length.max(2);
    let target = args.destination.target(&context)?;
    target.check()?;
    let folder = (args.html_dir.clone()).unwrap_or_else(|| context.output_folder().join("study"));
    let has_page = args.html || args.open || args.html_dir.is_some();
    let in_folder = |name: &str| ResultFile::new(&folder.join(name), &context);
    if has_page {
        in_folder(PAGE)?.check()?;
        in_folder(FIGURES)?.check()?;
    }
    let analyses = source.analyse(&context)?;
    let findings = study::run(&args.study, &context, &analyses)?;

    let output = match args.format {
        Format::Text => study::text(&findings),
        Format::Csv => study::csv(&findings),
        Format::Json => {
            serde_json::to_string_pretty(&findings).expect("the findings are JSON") + "\n"
        }
        Format::Html => study::html(&findings),
    };
    target.write(&output, args.format == Format::Text)?;
    findings.notes.iter().for_each(terminal::note);

    if has_page {
        in_folder(FIGURES)?.write(&study::csv(&findings))?;
        in_folder(PAGE)?.write(&study::html(&findings))?;
        for (name, svg) in study::plots(&findings) {
            in_folder(&format!("{name}.svg"))?.write(&svg)?;
        }
        let page = folder.join(PAGE);
        terminal::status("Wrote", page.display());
        if args.open {
            open(&page);
        }
    }
    Ok(Exit::Passed)
}
