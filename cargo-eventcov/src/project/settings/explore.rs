//! The `[explore]` table, and the flags that override it.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::time::Duration;

use eventcov_model::exploration::{ExploreSettings, Rules};
use eventcov_model::limits::LENGTH;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

/// How the tests of `eventcov-explore` go about it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Explore {
    /// The longest sequences to plan and perform; 2 by default, and 0 for none.
    #[schemars(with = "Option<u8>")]
    length: Option<PlannedLength>,
    /// What all choices are drawn from; 0 by default.
    seed: Option<u64>,
    /// The seconds of all generated tests together, of which the random walks get half.
    #[schemars(with = "Option<f64>")]
    seconds: Option<Seconds>,
    /// The steps of all random walks together; 500 unless they are given a time.
    random_steps: Option<u64>,
    /// The seconds of all random walks together.
    #[schemars(with = "Option<f64>")]
    random_seconds: Option<Seconds>,
    /// The seconds after which a planned test leaves the rest untried; 120 by default.
    #[schemars(with = "Option<f64>")]
    test_seconds: Option<Seconds>,
    /// The seconds after which a step is a hang; 10 by default.
    #[schemars(with = "Option<f64>")]
    hang_seconds: Option<Seconds>,
    /// The application repaints without end by design, so that is no failure.
    animated: bool,
    /// Ids or patterns of the events never to perform.
    #[schemars(with = "Vec<String>")]
    pub(crate) never: Vec<Spanned<String>>,
    /// The texts to type, by the id or pattern of an event.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    pub(crate) values: BTreeMap<Spanned<String>, Vec<String>>,
    /// The ways to undo, which may only bring back what was shown before.
    #[schemars(with = "Vec<UndoEntry>")]
    pub(crate) undo: Vec<Spanned<UndoEntry>>,
    /// Focusing a field without typing may change nothing that follows.
    harmless_focus: bool,
    /// Parts of the texts that `undo` and `harmless-focus` pass over, such as a clock's.
    #[schemars(with = "Vec<String>")]
    pub(crate) volatile: Vec<Spanned<String>>,
    /// Two widgets may have the same id.
    allow_id_clashes: bool,
    /// Whether the window may be resized; by default, unless the source says otherwise.
    pub(crate) resizable: Option<bool>,
    /// The least width and height of the window; by default what the source says, or 200 by 150.
    #[schemars(with = "Option<[NonZeroU16; 2]>")]
    pub(crate) min_size: Option<Spanned<Vec<NonZeroU16>>>,
    /// The folder for saved failures, from this file; `eventcov/failures` in the target folder by default.
    pub(crate) failures: Option<String>,
    /// Keep the application from writing outside its temporary folders, and off the network; true by default.
    pub(crate) confine: Option<Confine>,
    /// Further folders and files that a confined application may change, from this file.
    #[schemars(with = "Vec<String>")]
    pub(crate) writable: Vec<Spanned<String>>,
    /// Let a confined application use the network, and the sockets of other programs.
    pub(crate) network: bool,
}

/// A way to undo.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "`undo` takes patterns of events, `{ label = \"…\" }` and `{ keys = \"…\" }`"
)]
pub(crate) enum UndoEntry {
    /// The id or pattern of an event.
    Events(String),
    /// A control that need not be annotated.
    Label {
        /// Its label.
        label: String,
    },
    /// A shortcut that need not be annotated.
    Keys {
        /// A chord, such as `Ctrl+Z`.
        keys: String,
    },
}

/// Whether to confine the application.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "`confine` takes true, false or \"where-possible\""
)]
pub(crate) enum Confine {
    Always(bool),
    Only(Systems),
}

/// The systems on which to confine it. On others it starts all the same.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Systems {
    WherePossible,
}

/// The flags of the generated tests.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Generated tests")]
pub(crate) struct ExploreArgs {
    /// The longest sequences to plan and perform [default: 2]
    #[arg(long, value_name = "N")]
    explore_length: Option<PlannedLength>,
    /// What all choices are drawn from [default: 0]
    #[arg(long, value_name = "N")]
    explore_seed: Option<u64>,
    /// The seconds of all generated tests together, of which the random walks get half
    #[arg(long, value_name = "SECONDS")]
    explore_seconds: Option<Seconds>,
    /// The steps of all random walks together [default: 500]
    #[arg(long, value_name = "N")]
    random_steps: Option<u64>,
    /// The seconds of all random walks together
    #[arg(long, value_name = "SECONDS")]
    random_seconds: Option<Seconds>,
}

impl Explore {
    /// The settings that do not depend on the application.
    pub(crate) fn with(&self, flags: &ExploreArgs) -> ExploreSettings {
        let defaults = ExploreSettings::default();
        // A budget comes whole from one place, or a file's steps would cut a flag's seconds short.
        let budgets = [
            (
                flags.random_steps,
                flags.random_seconds,
                flags.explore_seconds,
            ),
            (self.random_steps, self.random_seconds, self.seconds),
        ];
        let (random_steps, random_seconds, seconds) = (budgets.into_iter())
            .find(|budget| !matches!(budget, (None, None, None)))
            .unwrap_or((defaults.random_steps, None, None));
        ExploreSettings {
            length: flags
                .explore_length
                .or(self.length)
                .map_or(defaults.length, |length| length.0),
            seed: flags.explore_seed.or(self.seed).unwrap_or(defaults.seed),
            time: seconds.map(|seconds| seconds.0),
            random_steps,
            random_time: random_seconds.map(|seconds| seconds.0),
            test_time: self
                .test_seconds
                .map_or(defaults.test_time, |seconds| seconds.0),
            hang_time: self
                .hang_seconds
                .map_or(defaults.hang_time, |seconds| seconds.0),
            animated: self.animated,
            rules: Rules {
                allows_id_clashes: self.allow_id_clashes,
                undo: Vec::new(),
                harmless_focus: self.harmless_focus,
                volatile: self
                    .volatile
                    .iter()
                    .map(|it| it.get_ref().clone())
                    .collect(),
            },
            ..defaults
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
struct PlannedLength(usize);

impl TryFrom<i64> for PlannedLength {
    type Error = String;

    fn try_from(length: i64) -> Result<Self, String> {
        length.to_string().parse()
    }
}

impl std::str::FromStr for PlannedLength {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let length = text.parse().ok().filter(|&length| length <= LENGTH);
        length
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a length from 0 to {LENGTH}"))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Seconds(Duration);

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        seconds.to_string().parse()
    }
}

impl std::str::FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = text
            .parse()
            .ok()
            .filter(|seconds| (0.01..=1e7).contains(seconds));
        let seconds = seconds.map(Duration::from_secs_f64).map(Self);
        seconds.ok_or_else(|| format!("`{text}` is not a number of seconds from 0.01 to 10000000"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_of_time_lifts_that_of_steps() {
        let budget = |file: &str, flags: &ExploreArgs| {
            let settings = toml::from_str::<Explore>(file).unwrap().with(flags);
            (
                settings.random_steps,
                settings.random_time.map(|time| time.as_secs()),
            )
        };
        let none = ExploreArgs::default();
        let minute = ExploreArgs {
            random_seconds: "60".parse().ok(),
            ..none.clone()
        };
        assert_eq!(budget("", &none), (Some(500), None));
        assert_eq!(budget("random-seconds = 5", &none), (None, Some(5)));
        assert_eq!(
            budget("random-seconds = 5\nrandom-steps = 9", &none),
            (Some(9), Some(5))
        );
        assert_eq!(budget("seconds = 5", &none), (None, None));
        assert_eq!(budget("random-steps = 9", &minute), (None, Some(60)));
    }

    #[test]
    fn numbers_out_of_range_are_refused() {
        for text in [
            "hang-seconds = 0",
            "test-seconds = nan",
            "random-seconds = inf",
            "length = -1",
            "length = 99",
        ] {
            let error = toml::from_str::<Explore>(text).unwrap_err();
            assert!(error.message().contains("is not a"), "{text}: {error}");
        }
    }
}
