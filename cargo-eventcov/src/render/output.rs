//! The formats of a report, and where each goes.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::project::Context;
use crate::project::overwriting::{self, ResultFile};
use crate::support::error::{Error, Result};
use crate::support::{files, terminal};

/// A format of the report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// Tables for people
    #[default]
    Text,
    /// The whole report, for scripts
    Json,
    /// One page with pictures of the interface, which works offline
    Html,
    /// A comment or a job summary
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// JUnit XML, with a test case per gate
    Junit,
    /// LCOV, for marks in an editor's gutter
    Lcov,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// The format of the report [default: text]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// Write the report to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    output_path: Option<PathBuf>,
    /// Also write the report in this format to this file; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_output)]
    write: Vec<(Format, PathBuf)>,
    /// List every event and pair that is missed
    #[arg(long)]
    pub(crate) show_missing: bool,
}

/// One rendering of the report.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub(crate) format: Format,
    target: Target,
}

/// A file, or else standard output.
#[derive(Clone, Debug)]
pub(crate) struct Target(Option<ResultFile>);

impl OutputArgs {
    pub(crate) fn has_format(&self, format: Format) -> bool {
        self.format == Some(format) || self.write.iter().any(|(written, _)| *written == format)
    }

    /// The files, then standard output. That shows the text if nothing else claims it.
    /// None may replace a file that is `taken`.
    pub(crate) fn outputs(&self, context: &Context, taken: &[PathBuf]) -> Result<Vec<Output>> {
        let format = self.format.unwrap_or_default();
        let mut named = self.write.clone();
        named.extend(self.output_path.clone().map(|path| (format, path)));
        let mut outputs = Vec::new();
        for (index, (format, path)) in named.iter().enumerate() {
            overwriting::check_not_input(path, taken)?;
            let target = Target(Some(ResultFile::new(path, context)?));
            target.check()?;
            if (named[..index].iter()).any(|(_, other)| files::are_same(other, path)) {
                return Err(Error::input("two reports would be written to this file")
                    .in_file(path)
                    .help("name a file for each report"));
            }
            outputs.push(Output {
                format: *format,
                target,
            });
        }
        let printed = match self.output_path {
            None => Some(format),
            Some(_) => (format != Format::Text).then_some(Format::Text),
        };
        outputs.extend(printed.map(|format| Output {
            format,
            target: Target(None),
        }));
        Ok(outputs)
    }
}

impl Output {
    /// Whether it is the text on standard output.
    pub(crate) fn is_for_people(&self) -> bool {
        self.target.0.is_none() && self.format == Format::Text
    }

    /// Whether standard output must hold this and nothing else.
    pub(crate) fn owns_standard_output(&self) -> bool {
        self.target.0.is_none() && self.format != Format::Text
    }

    pub(crate) fn write(&self, report: &str) -> Result<()> {
        self.target.write(report, self.format == Format::Text)
    }
}

/// Where a command that has one result puts it.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Destination {
    /// Write to this file instead of standard output
    #[arg(long = "output-path", value_name = "FILE")]
    path: Option<PathBuf>,
}

impl Destination {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Refuses a file that the command reads.
    pub(crate) fn target(&self, context: &Context) -> Result<Target> {
        let file = self.path().map(|path| ResultFile::new(path, context));
        file.transpose().map(Target)
    }
}

impl Target {
    /// Refuses a file that [`Self::write`] might refuse. Call it before work that takes long.
    pub(crate) fn check(&self) -> Result<()> {
        self.0.as_ref().map_or(Ok(()), ResultFile::check)
    }

    /// A result that is `styled` loses its styles wherever colour is off.
    pub(crate) fn write(&self, result: &str, styled: bool) -> Result<()> {
        match (&self.0, styled) {
            (None, true) => terminal::print(result),
            (None, false) => terminal::print_raw(result),
            (Some(file), true) => {
                let plain = anstream::adapter::strip_str(result).to_string();
                file.write(&terminal::disarm(&plain))
            }
            (Some(file), false) => file.write(result),
        }
    }
}

fn parse_output(text: &str) -> Result<(Format, PathBuf), String> {
    let names = Format::value_variants()
        .iter()
        .filter_map(Format::to_possible_value);
    let names: Vec<_> = names.map(|value| value.get_name().to_owned()).collect();
    let usage = || {
        format!(
            "expected FORMAT=FILE, where FORMAT is one of {}",
            names.join(", ")
        )
    };
    let (format, path) = text
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .ok_or_else(usage)?;
    let format = Format::from_str(format, true).map_err(|_| usage())?;
    Ok((format, path.into()))
}
