//! `eventcov.toml`.

mod explore;
mod percent;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use eventcov_model::limits::LENGTH;
use eventcov_protocol::version::Format;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use self::explore::Explore;
pub(crate) use self::explore::{Confine, ExploreArgs, UndoEntry};
pub(crate) use self::percent::Percent;
use crate::support::error::{Error, Result};
use crate::support::files;

pub(crate) const FILE_NAME: &str = "eventcov.toml";
const MAX_SIZE: u64 = 16 << 20;
const FORMAT: Format = Format {
    name: "settings file",
    version: 1,
};

/// The settings of `cargo eventcov`. Flags override them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    /// The version of this format: 1.
    #[schemars(with = "Option<u64>")]
    version: Option<Spanned<u64>>,
    /// The longest sequences to count; 3 by default.
    #[schemars(with = "Option<usize>")]
    length: Option<Spanned<usize>>,
    /// Leave the events that open menus out of the model and the recordings.
    pub(crate) skip_menus: bool,
    /// Tests that count for nothing, by patterns of their names, such as `snapshots::*`.
    pub(crate) ignore_tests: Vec<String>,
    /// Take pictures of the interface for the HTML report; true by default.
    pub(crate) pictures: Option<bool>,
    /// The least coverage of each application.
    pub(crate) fail_under: Thresholds,
    /// What the gates count and ask for, beside percentages.
    pub(crate) gates: GateSettings,
    /// Settings of single components, by name.
    #[schemars(with = "BTreeMap<String, ComponentSettings>")]
    pub(crate) components: BTreeMap<Spanned<String>, ComponentSettings>,
    /// Which packages make up an application, by its name.
    #[schemars(with = "BTreeMap<String, ApplicationSettings>")]
    pub(crate) applications: BTreeMap<Spanned<String>, ApplicationSettings>,
    /// Events and pairs that count on neither side of any fraction.
    #[schemars(with = "Vec<Exclusion>")]
    pub(crate) exclude: Vec<Spanned<Exclusion>>,
    /// How the tests of `eventcov-explore` go about it.
    pub(crate) explore: Explore,

    /// The file that these settings came from.
    #[serde(skip)]
    pub(crate) path: Option<PathBuf>,
    #[serde(skip)]
    pub(crate) text: String,
    /// The files of single packages, which do not apply because several are selected.
    #[serde(skip)]
    pub(crate) passed_over: Vec<Settings>,
    /// Where each line of the text ends.
    #[serde(skip)]
    line_ends: Vec<usize>,
}

/// The least coverage that passes, in percent.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "a table such as `{ events = 100 }`")]
pub(crate) struct Thresholds {
    /// Of events.
    pub(crate) events: Option<Percent>,
    /// Of pairs of events.
    pub(crate) interactions: Option<Percent>,
    /// Of events that open a dialog.
    pub(crate) invocations: Option<Percent>,
    /// Of pairs of an event that opens a dialog and one that closes it.
    pub(crate) terminations: Option<Percent>,
    /// Of longer sequences, by their length: `length = { 3 = 20 }`.
    #[schemars(with = "BTreeMap<String, Percent>")]
    pub(crate) length: BTreeMap<Spanned<String>, Percent>,
}

impl Thresholds {
    fn are_set(&self) -> bool {
        let named = [
            &self.events,
            &self.interactions,
            &self.invocations,
            &self.terminations,
        ];
        named.iter().any(|it| it.is_some()) || !self.length.is_empty()
    }
}

/// What the gates count and ask for, beside percentages.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct GateSettings {
    /// Count planned tests beside written ones. Random walks never count.
    pub(crate) count_generated: bool,
    /// Fail if the application did what its annotations do not allow.
    pub(crate) deny_mismatch: bool,
    /// The percentage to cover of the pairs that are new since the baseline. Without it, one pair
    /// into and one out of each new event must be covered.
    pub(crate) new_pairs: Option<Percent>,
}

/// The settings of one component.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ComponentSettings {
    /// The least coverage of this component.
    pub(crate) fail_under: Thresholds,
}

/// The settings of one application.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ApplicationSettings {
    /// Its workspace packages, its own first. They share their component names.
    #[schemars(with = "Vec<String>")]
    pub(crate) packages: Vec<Spanned<String>>,
    /// The component that it starts in; `Main` by default.
    pub(crate) root: Option<String>,
}

/// An event or a pair that is left out, with every sequence through it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table under `[[exclude]]`")]
pub(crate) struct Exclusion {
    /// An event's id, or a pattern such as `Main.help.*`.
    pub(crate) event: Option<String>,
    /// Two ids or patterns.
    // TOML would fill an array from a longer list, and drop the rest.
    #[schemars(with = "Option<[String; 2]>")]
    pub(crate) pair: Option<Vec<String>>,
    /// Why no test needs to perform it.
    pub(crate) reason: String,
}

impl Settings {
    /// Reads the file that the user named, or else the one in the first folder that has one.
    pub(crate) fn find(named: Option<&Path>, folders: &[&Path]) -> Result<Self> {
        let mut candidates = folders.iter().map(|folder| folder.join(FILE_NAME));
        // A dangling link is a file that cannot be read, and must not turn the gates off.
        match named
            .map(Path::to_owned)
            .or_else(|| candidates.find(|path| path.symlink_metadata().is_ok()))
        {
            Some(path) => Self::parse(files::read_text_up_to(&path, MAX_SIZE)?, &path),
            None => Ok(Self::default()),
        }
    }

    pub(crate) fn parse(text: String, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<Spanned<u64>>,
        }
        let line = |span: Range<usize>| files::line_at(text.as_bytes(), span.start);
        let refusal = |error: toml::de::Error| {
            explain(error.message()).at(path, error.span().map_or(1, line))
        };
        // First, since a later version may have keys that this one does not know.
        if let Some(version) = toml::from_str::<Header>(&text).map_err(refusal)?.version {
            FORMAT
                .check(*version.get_ref())
                .map_err(Error::from)
                .map_err(|error| error.at(path, line(version.span())))?;
        }
        let parsed: Self = toml::from_str(&text).map_err(refusal)?;
        let settings = Self {
            path: Some(path.to_owned()),
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
            text,
            ..parsed
        };
        settings.validate()?;
        Ok(settings)
    }

    pub(crate) fn length(&self) -> Option<usize> {
        self.length.as_ref().map(|length| *length.get_ref())
    }

    /// Keeps a wider selection of packages from turning a package's gates off.
    pub(crate) fn check_no_gate_is_passed_over(&self) -> Result<()> {
        self.check_passed_over("sets gates", |it| {
            let (gates, components) = (&it.gates, it.components.values());
            let mut thresholds = components.map(|it| &it.fail_under).chain([&it.fail_under]);
            gates.deny_mismatch || gates.new_pairs.is_some() || thresholds.any(Thresholds::are_set)
        })
    }

    /// Keeps it from having the explorer perform what a package forbids.
    pub(crate) fn check_no_ban_is_passed_over(&self) -> Result<()> {
        self.check_passed_over("keeps the explorer from some events", |it| {
            let excludes_events = it.exclude.iter().any(|it| it.get_ref().event.is_some());
            excludes_events || !it.explore.never.is_empty()
        })
    }

    fn check_passed_over(&self, what: &str, matters: impl Fn(&Self) -> bool) -> Result<()> {
        let mut mattering = self.passed_over.iter().filter(|it| matters(it));
        let Some(file) = mattering.find_map(|it| it.path.as_ref()) else {
            return Ok(());
        };
        let cause =
            format!("this file {what}, and does not apply while several packages are selected");
        Err(Error::input(cause)
            .in_file(file)
            .help("select its package alone with -p, or name the settings for all with --settings"))
    }

    /// What a path in the settings stands for.
    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        let file = self.path.as_deref().unwrap_or(Path::new(FILE_NAME));
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        file.parent().unwrap_or(&file).join(path)
    }

    /// The line that holds a value.
    pub(crate) fn line<T>(&self, value: &Spanned<T>) -> usize {
        1 + (self.line_ends).partition_point(|&end| end < value.span().start)
    }

    /// An error that points at a value.
    pub(crate) fn error<T>(&self, value: &Spanned<T>, cause: impl std::fmt::Display) -> Error {
        Error::input(cause).at(
            self.path.as_deref().unwrap_or(Path::new(FILE_NAME)),
            self.line(value),
        )
    }

    fn validate(&self) -> Result<()> {
        if let Some(length) = &self.length {
            parse_length(&length.get_ref().to_string())
                .map_err(|cause| self.error(length, cause))?;
        }
        let per_component = self
            .components
            .values()
            .map(|component| &component.fail_under);
        for length in per_component
            .chain([&self.fail_under])
            .flat_map(|thresholds| thresholds.length.keys())
        {
            parse_length(length.get_ref()).map_err(|cause| self.error(length, cause))?;
        }
        for entry in &self.exclude {
            let exclusion = entry.get_ref();
            if exclusion.event.is_some() == exclusion.pair.is_some() {
                return Err(self
                    .error(entry, "an exclusion needs either `event` or `pair`")
                    .help(r#"write `event = "Main.help.*"` or `pair = ["Main.a", "Main.b"]`"#));
            }
            if exclusion.pair.as_ref().is_some_and(|ids| ids.len() != 2) {
                return Err(self
                    .error(entry, "a `pair` needs exactly two ids")
                    .help("write one exclusion for each pair"));
            }
            if exclusion.reason.trim().is_empty() {
                return Err(self
                    .error(entry, "this exclusion has an empty `reason`")
                    .help("say why no test needs it"));
            }
        }
        Ok(())
    }
}

pub(crate) fn parse_length(text: &str) -> Result<usize, String> {
    let length = text
        .parse()
        .ok()
        .filter(|length| (1..=LENGTH).contains(length));
    length.ok_or_else(|| format!("`{text}` is not a sequence length from 1 to {LENGTH}"))
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn explain(message: &str) -> Error {
    match message
        .strip_prefix("unknown field `")
        .and_then(|rest| rest.rsplit_once("`, expected "))
    {
        Some((key @ "fail-under-new-pairs", _)) => {
            Error::input(format!("`{key}` is a flag, not a key"))
                .help("write `new-pairs` under `[gates]`")
        }
        Some((key, _)) if key.starts_with("fail-under-") => {
            Error::input(format!("`{key}` is a flag, not a key"))
                .help("write thresholds under `[fail-under]`, such as `events = 100`")
        }
        Some((key, known)) => Error::input(format!("unknown key `{key}`"))
            .suggest(key, known.split('`').skip(1).step_by(2)),
        None => Error::input(message.replace("expected f64", "expected a number"))
            .help("correct the settings at this line"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Settings> {
        Settings::parse(text.to_owned(), Path::new(FILE_NAME))
    }

    #[test]
    fn every_table_is_read() {
        let settings = parse(
            r#"version = 1
            length = 4
            fail-under = { events = 100, interactions = 66.67, length = { 3 = 5 } }
            components.Print.fail-under.interactions = 90
            applications.editor = { packages = ["editor", "widgets"], root = "Shell" }
            [[exclude]]
            pair = ["Main.undo", "Main.undo"]
            reason = "one level of undo""#,
        )
        .unwrap();
        assert_eq!(settings.length(), Some(4));
        assert_eq!(
            settings.fail_under.interactions.unwrap().fraction(),
            (6667, 10_000)
        );
        assert_eq!(
            settings.components["Print"]
                .fail_under
                .interactions
                .unwrap()
                .to_string(),
            "90"
        );
        assert_eq!(settings.applications["editor"].packages.len(), 2);
        assert_eq!(settings.line(&settings.exclude[0]), 6);
    }

    #[test]
    fn each_mistake_is_refused_with_its_line() {
        for (text, expected) in [
            (
                "\nlenght = 3",
                ":2: unknown key `lenght` (did you mean `length`?)",
            ),
            (
                "[fail-under]\n\nevnts = 1",
                ":3: unknown key `evnts` (did you mean `events`?)",
            ),
            (
                "[fail-under]\nevents = 101",
                ":2: `101` is not a percentage",
            ),
            (
                "[fail-under.length]\nthree = 1",
                ":2: `three` is not a sequence length",
            ),
            ("length = 0", ":1: `0` is not a sequence length"),
            (
                "novel = 1\nversion = 2",
                ":2: this settings file has version 2, and",
            ),
            ("version = 0", ":1: this settings file has version 0, and"),
            ("\n[[exclude]]\nevent = 'a'", ":2: missing field `reason`"),
            (
                "\n[[exclude]]\nreason = 'a'",
                ":2: an exclusion needs either",
            ),
            (
                "[[exclude]]\npair = ['a', 'b', 'c']\nreason = 'a'",
                ":1: a `pair` needs exactly two ids",
            ),
            ("fail-under = 90", "expected a table such as"),
            ("fail-under.events = '90%'", "expected a number"),
            ("fail-under-events = 90", "under `[fail-under]`"),
            ("length = 2\n<<<<<<< HEAD", ":2: "),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
