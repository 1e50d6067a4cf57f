//! Works out what an application needs for its first report.

mod explorer;
mod manifest;
mod origin;
mod settings;

use eventcov_model::Diagnostic;

pub(crate) use self::origin::DependencySource;
use crate::project::annotate::{self, Question};
use crate::project::audit;
use crate::project::cargo::Workspace;
use crate::project::source::{self, Change, Sources};
use crate::support::error::Result;

#[derive(Debug, Default)]
pub(crate) struct Proposal {
    pub(crate) changes: Vec<Change>,
    /// How many lines of source the changes add or alter.
    pub(crate) lines: usize,
    /// How many events the model then has.
    pub(crate) events: usize,
    pub(crate) questions: Vec<Question>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// For the selected packages, and the workspace's packages that they use.
pub(crate) fn propose(
    workspace: &Workspace,
    origin: &DependencySource,
    explores: bool,
) -> Result<Proposal> {
    audit::with_large_stack(|| {
        let (mut sources, mut warnings) = Sources::read(workspace)?;
        annotate::annotate(&mut sources);
        let (packages, changed) = (source::packages(workspace)?, sources.changed_packages());
        let mut manifests = manifest::Manifests::new(&workspace.root, origin);
        for package in &packages {
            let is_changed = changed.contains(package.name.as_str());
            if (is_changed || packages.len() == 1) && source::runtime(package).is_none() {
                manifests.add_ours(package, "dependencies", "eventcov")?;
            }
            warnings.extend(source::feature_needed(package).filter(|_| is_changed));
        }
        let (reading, edits) = (sources.reading(), sources.changes());
        let test = explores.then(|| explorer::propose(workspace, &reading, &mut manifests));
        let mut changes = manifests.changes();
        changes.extend(settings::propose(workspace, &reading)?);
        changes.extend(test.transpose()?.into_iter().flatten());
        Ok(Proposal {
            lines: edits.iter().map(Change::new_lines).sum(),
            events: reading.assembly().model_file().events.len(),
            questions: annotate::questions(&reading),
            changes: changes.into_iter().chain(edits).collect(),
            warnings,
        })
    })
}
