//! Has the explorer perform the gaps, so that their tests are known to pass.

use std::io;

use eventcov_model::exploration::{Attempt, Wanted, WantedGap};
use eventcov_model::ranking::RankedGap;
use eventcov_model::report::GapKind;

use crate::analysis::{Analysis, InputArgs};
use crate::cli::commands::test::cargo_test;
use crate::cli::recording::{self, RecordArgs};
use crate::project::ExplorerTest;
use crate::project::cargo::{CargoArgs, TargetArgs};
use crate::record::runs::RunSelection;
use crate::support::error::{Error, Exit, Result};
use crate::support::{files, process};

/// An explorer that may be started, since the last run is of the code as it is now.
pub(super) struct Performer<'a> {
    pub(super) test: &'a ExplorerTest,
    pub(super) input: &'a InputArgs,
    pub(super) scope: RunSelection,
}

impl Performer<'_> {
    /// Tries the gaps in order until `count` of them have a test. The last run stays as it is.
    pub(super) fn perform(
        &self,
        analysis: &Analysis,
        gaps: &[RankedGap],
        count: usize,
    ) -> Result<Vec<Attempt>> {
        let (model, folder) = (analysis.coverage.model(), process::temporary_folder()?);
        let wanted = |gap: &RankedGap| {
            // An invocation may need one more event, as its route has.
            let entered = gap.route.as_ref().and_then(|it| it.last());
            let entered = entered.filter(|_| {
                gap.kind == GapKind::Invocation && model.event(gap.events[0]).entry.maybe
            });
            WantedGap {
                events: model.ids(&Vec::from_iter(gap.events.iter().chain(entered).copied())),
                is_behind_dialog: gap.kind == GapKind::BehindDialog,
            }
        };
        let answer = folder.path().join("answer.json");
        let wanted = Wanted {
            gaps: gaps.iter().map(wanted).collect(),
            count,
            answer: answer.clone(),
        };
        let (cargo, mut targets) = (self.cargo(), TargetArgs::default());
        targets.test.push(self.test.target.clone());
        let mut args =
            RecordArgs::without_report(self.input.model.criteria.clone(), Default::default());
        args.wanted = Some((analysis.declared.name.clone(), wanted));
        let quiet = ["--quiet".to_owned()];
        let mut tool = cargo_test(&cargo, targets.flags(), &quiet, Default::default());
        // Standard output is the plan's.
        tool.command.stdout(io::stderr());
        recording::record_tests(tool, &args, &cargo, &targets, |_, _, _| Ok(Exit::Passed))?;
        let attempts = files::read_text(&answer)
            .ok()
            .and_then(|it| serde_json::from_str(&it).ok());
        attempts.ok_or_else(|| {
            Error::new(Exit::TestsFailed, "the explorer could not perform the gaps")
                .help("see its message above; `--no-explore` plans from the model alone")
        })
    }

    /// The packages and features of the run, which make its model.
    fn cargo(&self) -> CargoArgs {
        let mut cargo = self.input.model.cargo.clone();
        (cargo.workspace, cargo.exclude) = (false, Vec::new());
        cargo.package = self.scope.packages.iter().cloned().collect();
        cargo.package.push(self.test.package.clone());
        for feature in &self.scope.features {
            match &**feature {
                "--all-features" => cargo.all_features = true,
                "--no-default-features" => cargo.no_default_features = true,
                _ => cargo.features.push(feature.clone()),
            }
        }
        cargo
    }
}
