//! `cargo eventcov show-env`.

use std::fmt::Write as _;

use crate::project::cargo::{Build, CargoArgs, Warnings, Workspace};
use crate::project::settings::ExploreArgs;
use crate::project::{Context, CriteriaArgs, DeclaredApplication, applications};
use crate::record::runs::Store;
use crate::record::{Environment, explorer_input};
use crate::support::error::{Error, Exit, Result};
use crate::support::{files, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The syntax to print
    #[arg(long, value_name = "NAME", default_value = "sh")]
    shell: Shell,
    #[command(flatten)]
    criteria: CriteriaArgs,
    #[command(flatten)]
    cargo: CargoArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Shell {
    /// `export NAME='value'`
    Sh,
    /// `set -gx NAME 'value'`
    Fish,
    /// `$env:NAME = 'value'`
    Powershell,
    /// `NAME=value`, without quotes, as for $GITHUB_ENV
    Plain,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let context = Context::in_workspace(Workspace::load(&args.cargo)?, &args.criteria)?;
    let workspace = context.workspace()?;
    let store = Store::open(workspace)?;
    let build = Build::run(workspace, &[], Warnings::Show);
    let build = build.inspect_err(|error| store.note_failure(error))?;
    let applications = applications::find(&build, &context.settings)?;
    let declared = DeclaredApplication::all_sound(&context, &applications)?;
    // No command outlives these tests, so what an interruption leaves goes with the next call.
    let scratch = workspace.output.join(".scratch");
    files::remove_folder(&scratch)?;
    files::create_folder(&scratch)?;
    let input = explorer_input::prepare(&context, &ExploreArgs::default(), &declared, &scratch)?;
    let draft = store.external_draft(&build, applications)?;
    let Environment {
        variables,
        flag: None,
    } = Environment::write(&build, &draft, &input)?
    else {
        return Err(Error::input("cargo's runner cannot be set by a variable here")
            .help("put cargo-eventcov on PATH or in a folder without spaces, and give no runner with --config"));
    };
    let mut script = String::new();
    for (name, value) in variables {
        let _ = writeln!(
            script,
            "{}",
            args.shell.assignment(&name, &value.to_string_lossy())
        );
    }
    terminal::print_raw(&script)?;
    Ok(Exit::Passed)
}

impl Shell {
    fn assignment(self, name: &str, value: &str) -> String {
        match self {
            Self::Sh => format!("export {name}='{}'", value.replace('\'', r"'\''")),
            Self::Fish => format!(
                "set -gx {name} '{}'",
                value.replace('\\', r"\\").replace('\'', r"\'")
            ),
            Self::Powershell => {
                // It takes typographic quotes for plain ones.
                let is_quote = |c| matches!(c, '\'' | '\u{2018}'..='\u{201b}');
                let doubled = |c| std::iter::repeat_n(c, 1 + usize::from(is_quote(c)));
                let value = String::from_iter(value.chars().flat_map(doubled));
                format!("$env:{name} = '{value}'")
            }
            Self::Plain => format!("{name}={value}"),
        }
    }
}
