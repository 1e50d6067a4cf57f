//! The workspace, settings and criteria that a command works under.

use std::path::{Path, PathBuf};

use eventcov_model::{Criteria, Excluded, Exclusion, Location};

use crate::project::cargo::Workspace;
use crate::project::settings::{self, Settings};
use crate::support::error::{Error, Result};
use crate::support::files;

/// The flags that decide which sequences count.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Criteria")]
pub(crate) struct CriteriaArgs {
    /// The longest sequences to count [default: 3]
    #[arg(long, value_name = "N", value_parser = settings::parse_length)]
    pub(crate) length: Option<usize>,
    /// Leave the events that open menus out of the model and the recordings
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    skip_menus: Option<bool>,
    /// The settings to read instead of eventcov.toml
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

#[derive(Debug)]
pub(crate) struct Context {
    /// There is none for `--model`, nor for run folders that are read outside a project.
    pub(crate) workspace: Option<Workspace>,
    /// What the paths in locations are relative to.
    pub(crate) root: PathBuf,
    pub(crate) settings: Settings,
    /// The settings, overridden by the flags.
    pub(crate) criteria: Criteria,
    /// The files and folders that the command reads, which no output may replace.
    pub(crate) inputs: Vec<PathBuf>,
}

impl Context {
    pub(crate) fn in_workspace(workspace: Workspace, args: &CriteriaArgs) -> Result<Self> {
        let settings = workspace.settings(args.settings.as_deref())?;
        let context = Self::new(workspace.root.clone(), settings, args);
        Ok(Self {
            workspace: Some(workspace),
            ..context
        })
    }

    pub(crate) fn in_current_folder(args: &CriteriaArgs) -> Result<Self> {
        let root =
            std::env::current_dir().map_err(|error| Error::io("find", Path::new("."), &error))?;
        let settings = Settings::find(args.settings.as_deref(), &[&root])?;
        Ok(Self::new(root, settings, args))
    }

    fn new(root: PathBuf, settings: Settings, args: &CriteriaArgs) -> Self {
        let criteria = Criteria {
            length: args
                .length
                .or(settings.length())
                .unwrap_or(Criteria::default().length),
            skip_menus: args.skip_menus.unwrap_or(settings.skip_menus),
            exclusions: exclusions(&settings, &root),
        };
        tracing::debug!(settings = ?settings.path, length = criteria.length, skip_menus = criteria.skip_menus, exclusions = criteria.exclusions.len(), "chose the criteria");
        Self {
            workspace: None,
            inputs: Vec::from_iter(settings.path.clone()),
            root,
            settings,
            criteria,
        }
    }

    /// Where pages go.
    pub(crate) fn output_folder(&self) -> PathBuf {
        match &self.workspace {
            Some(workspace) => workspace.output.clone(),
            None => self.root.join("target").join("eventcov"),
        }
    }

    /// For what cannot be done without one.
    pub(crate) fn workspace(&self) -> Result<&Workspace> {
        self.workspace.as_ref().ok_or_else(|| {
            Error::input("this needs a cargo project").help("run it in one, and without --model")
        })
    }
}

fn exclusions(settings: &Settings, root: &Path) -> Vec<Exclusion> {
    let file = settings
        .path
        .as_ref()
        .map(|path| files::portable(path, root));
    let convert = |entry: &toml::Spanned<settings::Exclusion>| {
        let settings::Exclusion {
            event,
            pair,
            reason,
        } = entry.get_ref().clone();
        let pair = pair.and_then(|ids| <[String; 2]>::try_from(ids).ok());
        let pair = pair.map(|[first, second]| Excluded::Pair(first, second));
        Some(Exclusion {
            target: event.map(Excluded::Event).or(pair)?,
            reason,
            location: (file.as_ref()).map(|file| Location::new(file, settings.line(entry) as u32)),
        })
    };
    settings.exclude.iter().filter_map(convert).collect()
}
