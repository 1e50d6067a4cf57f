//! `github-action`: everything that `action.yml` does, where tests can reach it.

mod checkout;
mod event;
mod marks;

use std::env;
use std::fs::OpenOptions;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};

use self::event::{Acceptance, Event};
use crate::cli::Cli;
use crate::render::{github, markdown};
use crate::support::error::{Error, Exit, Result};
use crate::support::{files, terminal};

pub(crate) fn run() -> Result<Exit> {
    let outputs = Outputs::new()?;
    // Test output and labels are the pull request's text, and must not pass for workflow commands.
    let token = format!("eventcov-{:016x}", RandomState::new().hash_one(()));
    terminal::print_raw(&format!("::stop-commands::{token}\n"))?;
    let outcome = gate(&outputs);
    let outcome = outcome.inspect_err(terminal::error);
    terminal::print_raw(&format!("\n::{token}::\n"))?;
    match outcome {
        Ok((exit, marks)) => outputs.publish(&marks).map(|()| exit),
        Err(error) => publish_error(&error).map(|()| error.exit),
    }
}

/// Returns the workflow commands that mark lines.
fn gate(outputs: &Outputs) -> Result<(Exit, String)> {
    let event = Event::read(&runner_path("GITHUB_EVENT_PATH")?)?;
    let exit = run_command(arguments(&event, outputs)?)?;
    let [.., marks] = outputs.files();
    let marks = files::read_text(&marks)?;
    Ok(match &event.pull_request {
        Some(request) => (exit, marks::on_lines_of(request.head(), &marks)),
        None => (exit, marks),
    })
}

fn run_command(arguments: Vec<String>) -> Result<Exit> {
    let command_line = std::iter::once("cargo-eventcov".to_owned()).chain(arguments);
    let cli = Cli::from_words(&Vec::from_iter(command_line.map(Into::into))).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default();
        Error::input(cause.trim_start_matches("error: "))
            .help("correct the input `args`; the Action itself gives `--baseline` and `--in-diff`")
    })?;
    cli.run()
}

/// The command line that the Action's inputs stand for.
fn arguments(event: &Event, outputs: &Outputs) -> Result<Vec<String>> {
    let is_windows = env::var("RUNNER_OS").as_deref() == Ok("Windows");
    let mut arguments = words(&input("ARGS"), is_windows).ok_or_else(|| {
        Error::input("the input `args` has a quote that is not closed").help("close it")
    })?;
    let in_diff = match input("IN_DIFF").as_str() {
        "true" => true,
        "false" | "" => false,
        other => {
            return Err(Error::input(format!("the input `in-diff` is `{other}`"))
                .help("write `true` or `false`"));
        }
    };
    if let Some(request) = &event.pull_request {
        request.check_checkout()?;
    }

    let mut flags = outputs.flags();
    let baseline = input("BASELINE");
    if !baseline.is_empty() {
        flags.push(format!("--baseline={baseline}"));
        let label = input("ACCEPT_LABEL");
        let acceptance = event.acceptance(&label);
        match acceptance {
            Acceptance::None => {}
            Acceptance::Given => terminal::note(format_args!(
                "the label `{label}` accepts this pull request's own baseline"
            )),
            Acceptance::Earlier => terminal::warning(format!(
                "the label `{label}` is from before this run; remove it and add it again to \
                 accept these commits"
            )),
        }
        if let Some(request) = &event.pull_request
            && acceptance != Acceptance::Given
        {
            flags.push(format!("--baseline-ref={}", request.base()?.commit));
        }
    }
    if in_diff && let Some(base) = event.base()? {
        // The events of a model file may be in any language.
        let has_model = arguments.iter().any(|it| it.starts_with("--model"));
        let file = outputs.folder.join("changes.diff");
        files::write_atomic(&file, base.diff(has_model)?)?;
        flags.push(format!("--in-diff={}", file.display()));
    }
    let end = arguments.iter().position(|argument| argument == "--");
    let end = end.unwrap_or(arguments.len());
    arguments.splice(end..end, flags);
    Ok(arguments)
}

/// Splits as a shell would, but on Windows a backslash is part of a path.
fn words(line: &str, is_windows: bool) -> Option<Vec<String>> {
    if !is_windows {
        return shlex::split(line);
    }
    // No variable can hold a NUL.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|it| it.replace('\0', "\\")).collect())
}

fn input(name: &str) -> String {
    let value = env::var(format!("INPUT_{name}")).unwrap_or_default();
    value.trim().to_owned()
}

fn runner_path(variable: &str) -> Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| {
        Error::input(format!("{variable} is not set"))
            .help("this command is for the GitHub Action; elsewhere run `cargo eventcov`")
    })
}

/// The reports, in a folder that the runner empties after the job.
struct Outputs {
    folder: PathBuf,
}

impl Outputs {
    const FORMATS: [(&str, &str); 3] = [
        ("json", "report.json"),
        ("markdown", "report.md"),
        ("github", "annotations.txt"),
    ];

    fn new() -> Result<Self> {
        let parent = runner_path("RUNNER_TEMP")?;
        let folder = tempfile::Builder::new()
            .prefix("eventcov-")
            .tempdir_in(&parent);
        let folder = folder.map_err(|error| Error::io("write", &parent, &error))?;
        Ok(Self {
            folder: folder.keep(),
        })
    }

    fn flags(&self) -> Vec<String> {
        let flag =
            |(format, file)| format!("--write={format}={}", self.folder.join(file).display());
        Self::FORMATS.map(flag).into()
    }

    fn files(&self) -> [PathBuf; 3] {
        Self::FORMATS.map(|(_, file)| self.folder.join(file))
    }

    fn publish(&self, marks: &str) -> Result<()> {
        let [json, markdown, _] = self.files();
        terminal::print_raw(marks)?;
        append("GITHUB_STEP_SUMMARY", &files::read_text(&markdown)?)?;
        let (json, markdown) = (json.display(), markdown.display());
        append(
            "GITHUB_OUTPUT",
            &format!("json={json}\nmarkdown={markdown}\n"),
        )
    }
}

fn publish_error(error: &Error) -> Result<()> {
    let lines: Vec<String> = error.to_string().lines().map(String::from).collect();
    let title = "Event coverage could not be checked";
    terminal::print_raw(&github::command("error", title, None, &lines))?;
    append("GITHUB_STEP_SUMMARY", &markdown::refusal(title, &lines))
}

fn append(variable: &str, text: &str) -> Result<()> {
    let write = |path: &Path| {
        let mut file = OpenOptions::new().append(true).create(true).open(path)?;
        file.write_all(text.as_bytes())
    };
    let path = runner_path(variable)?;
    write(&path).map_err(|error| Error::io("write", &path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_escapes_except_on_windows() {
        let line = r#"report D:\a\runs "my runs\" '\\host\b'"#;
        let paths = ["report", r"D:\a\runs", r"my runs\", r"\\host\b"];
        assert_eq!(words(line, true).unwrap(), paths);
        assert_eq!(words(r"my\ runs", false).unwrap(), ["my runs"]);
    }
}
