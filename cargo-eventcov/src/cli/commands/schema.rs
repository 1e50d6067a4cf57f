//! `cargo eventcov schema`.

use eventcov_model::{ModelFile, SequencesLine};
use schemars::generate::SchemaSettings;

use crate::project::settings::Settings;
use crate::render::json::JsonReport;
use crate::support::error::{Exit, Result};
use crate::support::terminal;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The format to describe
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// eventcov.toml
    Settings,
    /// The file of --model
    Model,
    /// One line of a file of --sequences
    Sequences,
    /// The output of --format json
    Report,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    // The latest draft that editors for TOML understand too.
    let read = SchemaSettings::draft07();
    let written = read.clone().for_serialize().into_generator();
    let read = read.into_generator();
    let (title, mut schema) = match args.format {
        Format::Settings => ("settings", read.into_root_schema_for::<Settings>()),
        Format::Model => ("model", read.into_root_schema_for::<ModelFile>()),
        Format::Sequences => ("recording", read.into_root_schema_for::<SequencesLine>()),
        Format::Report => ("report", written.into_root_schema_for::<JsonReport>()),
    };
    schema.insert("title".to_owned(), format!("eventcov {title}").into());
    terminal::print_raw(&format!("{:#}\n", schema.as_value()))?;
    Ok(Exit::Passed)
}
