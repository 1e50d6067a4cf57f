//! `cargo eventcov check`.

use std::collections::HashSet;

use eventcov_model::report::UnannotatedSite;
use eventcov_model::{Diagnostic, Flow};
use serde::Serialize;

use crate::analysis::{Context, ModelArgs, Subject};
use crate::error::{Exit, Result};
use crate::render::diagnostics::Sources;
use crate::render::text::style::{BAD, GOOD, PARTIAL, counted};
use crate::render::text::{Line, Page};
use crate::terminal;

/// The version of the JSON format.
const VERSION: u32 = 1;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The format of the findings
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: Format,
    /// Exit with 1 if there is a warning or an unannotated site
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Debug, Serialize)]
struct Checked {
    version: u32,
    applications: Vec<Findings>,
}

#[derive(Debug, Serialize)]
struct Findings {
    name: String,
    events: usize,
    /// Errors first.
    diagnostics: Vec<Diagnostic>,
    audited: bool,
    unannotated: Vec<UnannotatedSite>,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, subjects) = args.model.load()?;
    let applications = subjects.iter().map(|subject| Findings::of(subject, &context));
    let checked = Checked {
        version: VERSION,
        applications: applications.collect(),
    };
    let all = &checked.applications;
    match args.format {
        Format::Text => terminal::print(&text(all, &context))?,
        Format::Json => {
            let json = serde_json::to_string_pretty(&checked).expect("findings are plain data");
            terminal::print_raw(&(json + "\n"))?;
        }
    }
    Ok(if all.iter().any(|findings| findings.errors() > 0) {
        Exit::BadInput
    } else if args.deny_warnings && !all.iter().all(Findings::is_clean) {
        Exit::GateFailed
    } else {
        Exit::Passed
    })
}

impl Findings {
    fn of(subject: &Subject, context: &Context) -> Self {
        let (model, mut diagnostics) = subject.check();
        match model.map(|model| Flow::new(&model, &context.criteria)) {
            Some(Ok(flow)) => diagnostics.extend(flow.warnings()),
            Some(Err(error)) => diagnostics.push(error),
            None => {}
        }
        let audit = subject.application().and_then(|it| it.audit.as_ref());
        diagnostics.extend(audit.iter().flat_map(|audit| audit.warnings.clone()));
        diagnostics.sort_by(|a, b| (a.severity, &a.location).cmp(&(b.severity, &b.location)));
        Self {
            name: subject.name.clone(),
            events: subject.model_file().events.len(),
            diagnostics,
            audited: audit.is_some(),
            unannotated: audit.map(|it| it.unannotated.clone()).unwrap_or_default(),
        }
    }

    fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|it| it.is_error()).count()
    }

    fn is_clean(&self) -> bool {
        self.diagnostics.is_empty() && self.unannotated.is_empty()
    }

    fn summary(&self) -> Line {
        let warnings = self.diagnostics.len() - self.errors();
        let mut line = Line::plain(format!("{}: {}", self.name, counted(self.events, "event")));
        let sites = (self.unannotated.len(), "unannotated site", PARTIAL);
        let counts = [(self.errors(), "error", BAD), (warnings, "warning", PARTIAL)];
        for (count, noun, style) in counts.into_iter().chain(self.audited.then_some(sites)) {
            let style = if count == 0 { GOOD } else { style.bold() };
            line = line.then_plain(", ").then(style, counted(count, noun));
        }
        line
    }
}

/// Applications that share a library share its findings, which are shown once.
fn text(applications: &[Findings], context: &Context) -> String {
    let mut sources = Sources::new(&context.root);
    let (mut text, mut shown) = (String::new(), HashSet::new());
    let mut summary = Page::default();
    for findings in applications {
        let own = findings.diagnostics.iter();
        let own = own.map(|it| (it.clone(), Vec::from_iter(it.location.clone())));
        let alike = |a: &UnannotatedSite, b: &UnannotatedSite| {
            (&a.location.file, &a.function, &a.fix) == (&b.location.file, &b.function, &b.fix)
        };
        let sites = findings.unannotated.chunk_by(alike).map(|sites| {
            let function = sites[0].function.as_deref().unwrap_or_default();
            let message = format!("{} in `{function}`", counted(sites.len(), "unannotated site"));
            let places = sites.iter().map(|site| site.location.clone()).collect();
            (Diagnostic::warning(message, &sites[0].fix), places)
        });
        for (diagnostic, places) in own.chain(sites).filter(|it| shown.insert(it.clone())) {
            text += &sources.render(&diagnostic, &places);
        }
        summary.text(0, &findings.summary());
    }
    text + &summary.to_string()
}
