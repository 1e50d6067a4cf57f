//! The flags that say what to analyse, for the commands that run no tests.

use std::path::PathBuf;

use eventcov_model::Diagnostic;

use super::Analyses;
use crate::project::applications::{self, Application};
use crate::project::cargo::{Build, CargoArgs, Warnings, Workspace};
use crate::project::{Context, CriteriaArgs, DeclaredApplication};
use crate::record::runs::{Run, RunSelection, Store};
use crate::support::error::{Error, Result};
use crate::support::terminal;

/// A model with recordings: the last run, run folders, or files.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    /// Run folders to merge, or folders that hold them [default: the last run]
    #[arg(value_name = "DIR", conflicts_with = "model")]
    runs: Vec<PathBuf>,
    /// Read the recordings from this file (JSON Lines or .tst) or folder (of .tst); may be repeated
    #[arg(long, value_name = "FILE", requires = "model")]
    sequences: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
}

/// A model alone: the annotations as they are now, or a file.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct ModelArgs {
    /// Read the model from this file (JSON or .EFG) instead of the annotations
    #[arg(long, value_name = "FILE")]
    pub(crate) model: Option<PathBuf>,
    /// Only this one of several applications
    #[arg(long, value_name = "NAME", conflicts_with = "model")]
    application: Option<String>,
    #[command(flatten)]
    pub(crate) criteria: CriteriaArgs,
    #[command(flatten)]
    pub(crate) cargo: CargoArgs,
}

/// What [`InputArgs`] named, not yet analysed.
#[derive(Debug)]
pub(crate) enum Source<'a> {
    Files {
        model: &'a PathBuf,
        sequences: &'a [PathBuf],
    },
    /// The store stays locked until the traces are read.
    Runs {
        runs: Vec<Run>,
        applications: Vec<Application>,
        store: Option<Store>,
        /// Why they are not of the workspace's code.
        staleness: Option<Box<Diagnostic>>,
    },
}

impl ModelArgs {
    /// Builds the project unless a file is named. The models may have errors.
    pub(crate) fn load(&self) -> Result<(Context, Vec<DeclaredApplication>)> {
        if let Some(path) = &self.model {
            let mut context = Context::in_current_folder(&self.criteria)?;
            context.inputs.push(path.clone());
            return Ok((context, vec![DeclaredApplication::of_file(path)?]));
        }
        let context = Context::in_workspace(Workspace::load(&self.cargo)?, &self.criteria)?;
        let workspace = context.workspace()?;
        let _store = Store::open(workspace)?;
        let build = Build::run(workspace, &[], Warnings::Show)?;
        let mut applications = applications::find(&build, &context.settings)?;
        self.keep_chosen(&mut applications)?;
        let declared = applications
            .into_iter()
            .map(DeclaredApplication::of_annotations)
            .collect();
        Ok((context, declared))
    }

    fn keep_chosen(&self, applications: &mut Vec<Application>) -> Result<()> {
        let Some(name) = &self.application else {
            return Ok(());
        };
        if applications
            .iter()
            .all(|application| application.name != *name)
        {
            let known = applications
                .iter()
                .map(|application| application.name.as_str());
            return Err(
                Error::input(format!("there is no application `{name}`")).suggest(name, known)
            );
        }
        applications.retain(|application| application.name == *name);
        Ok(())
    }
}

impl InputArgs {
    pub(crate) fn load(&self) -> Result<(Context, Analyses)> {
        let (context, source) = self.open()?;
        let analyses = source.analyse(&context)?;
        Ok((context, analyses))
    }

    /// The first half of [`Self::load`], for a caller that may yet change the criteria.
    pub(crate) fn open(&self) -> Result<(Context, Source<'_>)> {
        let ModelArgs {
            model,
            criteria,
            cargo,
            ..
        } = &self.model;
        if let Some(model) = model {
            let mut context = Context::in_current_folder(criteria)?;
            context.inputs.push(model.clone());
            for path in &self.sequences {
                context.inputs.extend(super::sequences::files_of(path)?);
            }
            let sequences = &self.sequences;
            return Ok((context, Source::Files { model, sequences }));
        }
        let needs_project =
            self.runs.is_empty() || cargo.manifest_path.is_some() || is_in_project();
        let mut workspace = needs_project.then(|| Workspace::load(cargo)).transpose()?;
        let (runs, store) = match &workspace {
            Some(workspace) if self.runs.is_empty() => {
                let store = Store::open_to_read(workspace);
                (last_runs(&store)?, Some(store))
            }
            _ => (Run::read_all(&self.runs)?, None),
        };
        super::difference::check_selections(&runs)?;
        let mut staleness = None;
        if let Some(workspace) = &mut workspace {
            // The same settings then apply as when the tests ran.
            workspace.default_to(&RunSelection::of(&runs).packages);
            staleness = match &store {
                Some(store) => (runs.iter().find_map(|run| run.staleness(workspace)))
                    .or_else(|| store.failed_build()),
                None => runs.iter().find_map(|run| run.staleness_of_copy(workspace)),
            };
        }
        let mut applications = runs[0].applications.clone();
        if let Some(workspace) = workspace.as_ref().filter(|_| cargo.selects_packages()) {
            applications.retain(|it| workspace.is_selected(&it.options.own_package));
            if applications.is_empty() {
                return Err(
                    Error::input("this run holds no application of the selected packages")
                        .in_file(&runs[0].folder)
                        .help("run their tests first, with `cargo eventcov -p NAME`"),
                );
            }
        }
        self.model.keep_chosen(&mut applications)?;
        let mut context = match workspace {
            Some(workspace) => Context::in_workspace(workspace, criteria)?,
            None => Context::in_current_folder(criteria)?,
        };
        context.inputs.extend(runs.iter().flat_map(Run::contents));
        Ok((
            context,
            Source::Runs {
                runs,
                applications,
                store,
                staleness: staleness.map(Box::new),
            },
        ))
    }
}

impl Source<'_> {
    pub(crate) fn staleness(&self) -> Option<&Diagnostic> {
        match self {
            Self::Files { .. } => None,
            Self::Runs { staleness, .. } => staleness.as_deref(),
        }
    }

    /// Whether it is the last run, which the user did not name.
    pub(crate) fn is_last_run(&self) -> bool {
        matches!(self, Self::Runs { store: Some(_), .. })
    }

    pub(crate) fn analyse(self, context: &Context) -> Result<Analyses> {
        match self {
            Self::Files { model, sequences } => super::of_files(context, model, sequences),
            Self::Runs {
                runs,
                applications,
                store: _store,
                staleness,
            } => {
                if let Some(warning) = staleness {
                    terminal::warning_at(&(*warning).into());
                }
                let declared = applications
                    .into_iter()
                    .map(DeclaredApplication::of_annotations);
                super::of_runs(context, runs, declared.collect())
            }
        }
    }
}

fn last_runs(store: &Store) -> Result<Vec<Run>> {
    let runs = store.current()?;
    if runs.is_empty() {
        return Err(Error::input("there is no run yet of this workspace")
            .in_file(store.current_folder())
            .help("run `cargo eventcov` first, or name run folders, or --model and --sequences"));
    }
    Ok(runs)
}

fn is_in_project() -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    here.ancestors()
        .any(|folder| folder.join("Cargo.toml").is_file())
}
