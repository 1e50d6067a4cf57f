//! The flags of the gates.

use std::path::PathBuf;

use crate::project::settings::{self, Percent};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Gates")]
pub(crate) struct GateArgs {
    /// Fail if less than this percentage of the events is covered
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub(super) fail_under_events: Option<Percent>,
    /// The same for pairs of events
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub(super) fail_under_interactions: Option<Percent>,
    /// The same for events that open a dialog
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub(super) fail_under_invocations: Option<Percent>,
    /// The same for pairs of an event that opens a dialog and one that closes it
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub(super) fail_under_terminations: Option<Percent>,
    /// The same for sequences of N events; may be repeated
    #[arg(long, value_name = "N=P", value_parser = parse_length_threshold)]
    pub(super) fail_under_length: Vec<(usize, Percent)>,
    /// Hold only the events that this diff touches, and their pairs, against the thresholds; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    pub(super) in_diff: Option<PathBuf>,
    /// Write what is covered to this file, for --baseline
    #[arg(long, value_name = "FILE")]
    pub(super) save_baseline: Option<PathBuf>,
    /// Fail if coverage in this file is lost, or if something new is untested or unannotated
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Read the --baseline file as it is in this git revision
    #[arg(long, value_name = "REV", requires = "baseline", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(super) baseline_ref: Option<String>,
    /// The percentage of new pairs to cover [default: one into and one out of each new event]
    #[arg(
        long,
        value_name = "P",
        requires = "baseline",
        allow_negative_numbers = true
    )]
    pub(super) fail_under_new_pairs: Option<Percent>,
    /// Fail if the application did what its annotations do not allow
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(super) deny_mismatch: Option<bool>,
    /// Let the gates count planned tests beside written ones; random walks never count
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(super) count_generated: Option<bool>,
}

impl GateArgs {
    /// The files that the gates read or write.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let files = [&self.baseline, &self.save_baseline, &self.in_diff];
        files.into_iter().flatten().cloned()
    }
}

fn parse_length_threshold(text: &str) -> Result<(usize, Percent), String> {
    let (length, percent) = text
        .split_once('=')
        .ok_or("expected a length and a percentage, such as 3=20")?;
    Ok((settings::parse_length(length)?, percent.parse()?))
}
