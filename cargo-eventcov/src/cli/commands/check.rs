//! `cargo eventcov check`.

use std::collections::HashSet;
use std::path::Path;

use cargo_metadata::Package;
use eventcov_model::report::{UnannotatedKind, UnannotatedSite};
use eventcov_model::{ApplicationReport, Coverage, Criteria, Diagnostic, Flow, Model};
use serde::Serialize;

use crate::analysis::ModelArgs;
use crate::project::audit::{Audit, Auditor};
use crate::project::cargo::Workspace;
use crate::project::{Context, DeclaredApplication};
use crate::render::text::style::{BAD, GOOD, PARTIAL};
use crate::render::text::{Line, Page};
use crate::support::diagnostics::Sources;
use crate::support::error::{Exit, Result};
use crate::support::terminal;
use crate::support::wording::counted;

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
struct Checked<'a> {
    version: u32,
    applications: &'a [CheckResult],
}

#[derive(Debug, Serialize)]
struct CheckResult {
    name: String,
    events: usize,
    /// Errors first.
    diagnostics: Vec<Diagnostic>,
    audited: bool,
    unannotated: Vec<UnannotatedSite>,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, declared) = match args.model.load() {
        Err(error) if error.exit == Exit::NoAnnotations => {
            let workspace = Workspace::load(&args.model.cargo)?;
            let selected = workspace.selected();
            let unannotated = selected.filter_map(|it| CheckResult::of_unannotated(&workspace, it));
            print(&Vec::from_iter(unannotated), &workspace.root, args.format)?;
            return Err(error);
        }
        loaded => loaded?,
    };
    let all = declared
        .iter()
        .map(|declared| CheckResult::of(declared, &context));
    let all = all.collect::<Result<Vec<_>>>()?;
    print(&all, &context.root, args.format)?;
    Ok(if all.iter().any(|findings| findings.errors() > 0) {
        Exit::BadInput
    } else if args.deny_warnings && !all.iter().all(CheckResult::is_clean) {
        Exit::GateFailed
    } else {
        Exit::Passed
    })
}

impl CheckResult {
    fn of(declared: &DeclaredApplication, context: &Context) -> Result<Self> {
        let mut diagnostics = declared.diagnostics.clone();
        if let Some(model) = declared.sound_model() {
            // The report on no tests says which exclusions match nothing.
            let criteria = Criteria {
                length: 1,
                ..context.criteria.clone()
            };
            let coverage = Coverage::new(&Flow::new(model, &criteria)?, Vec::new())?;
            diagnostics.extend(ApplicationReport::new(&coverage, Default::default()).warnings);
        }
        let file = declared.assembly().map(|assembly| assembly.model_file());
        let file = file.or(declared.sound_model().map(Model::file));
        let events = file.map_or(0, |model| model.events.len());
        Ok(Self::new(
            &declared.name,
            events,
            diagnostics,
            declared.audit(),
        ))
    }

    fn of_unannotated<'a>(workspace: &'a Workspace, package: &'a Package) -> Option<Self> {
        let audit = Auditor::new(workspace).audit(&[package], &[package], None)?;
        Some(Self::new(&package.name, 0, Vec::new(), Some(&audit)))
    }

    fn new(
        name: &str,
        events: usize,
        mut diagnostics: Vec<Diagnostic>,
        audit: Option<&Audit>,
    ) -> Self {
        let Audit {
            unannotated,
            warnings,
            ..
        } = audit.cloned().unwrap_or_default();
        diagnostics.extend(warnings);
        diagnostics.sort_by_cached_key(|it| (it.severity, it.location.clone(), it.message.clone()));
        diagnostics.dedup();
        Self {
            name: name.to_owned(),
            events,
            diagnostics,
            audited: audit.is_some(),
            unannotated,
        }
    }

    fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|it| it.is_error()).count()
    }

    /// No annotation brings back what only another platform builds, so that is no fault.
    fn is_clean(&self) -> bool {
        let mut sites = self.unannotated.iter();
        self.diagnostics.is_empty() && sites.all(|site| site.kind == UnannotatedKind::NotBuilt)
    }

    fn summary(&self) -> Line {
        let warnings = self.diagnostics.len() - self.errors();
        let mut line = Line::plain(format!("{}: {}", self.name, counted(self.events, "event")));
        let sites = (self.unannotated.len(), "unannotated site", PARTIAL);
        let counts = [
            (self.errors(), "error", BAD),
            (warnings, "warning", PARTIAL),
        ];
        for (count, noun, style) in counts.into_iter().chain(self.audited.then_some(sites)) {
            let style = if count == 0 { GOOD } else { style.bold() };
            line = line.then_plain(", ").then(style, counted(count, noun));
        }
        line
    }
}

fn print(applications: &[CheckResult], root: &Path, format: Format) -> Result<()> {
    match format {
        Format::Text => terminal::print(&text(applications, root)),
        Format::Json => {
            let checked = Checked {
                version: VERSION,
                applications,
            };
            let json = serde_json::to_string_pretty(&checked).expect("findings are plain data");
            terminal::print_raw(&(json + "\n"))
        }
    }
}

/// Applications that share a library share its findings, which are shown once.
fn text(applications: &[CheckResult], root: &Path) -> String {
    let mut sources = Sources::new(root);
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
            let noun = match sites[0].kind {
                UnannotatedKind::NotBuilt => "unbuilt event",
                _ => "unannotated site",
            };
            let message = format!("{} in `{function}`", counted(sites.len(), noun));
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
