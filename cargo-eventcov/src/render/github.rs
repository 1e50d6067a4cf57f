//! Workflow commands, which GitHub Actions turns into annotations on the lines of a pull request.

use std::path::Path;

use eventcov_model::{Location, Report};

use super::clip;
use crate::gate::{Gate, Verdict};
use crate::support::{files, git, terminal};

/// GitHub shows ten annotations of each level per step, and silently drops the others. One is left
/// for the runner's own "Process completed with exit code 1", or for our count of the others.
const MAX_PER_LEVEL: usize = 9;
/// The runner cuts a message at 4,096 UTF-16 units, of which a character takes up to two.
const MAX_MESSAGE_CHARS: usize = 2_048;
const MAX_TITLE_CHARS: usize = 255;

struct Annotation<'a> {
    title: String,
    location: Option<&'a Location>,
    lines: Vec<String>,
}

/// The report's paths are relative to `workspace`.
pub(crate) fn render(report: &Report, verdict: Option<&Verdict>, workspace: &Path) -> String {
    let errors = verdict.map(errors).unwrap_or_default();
    let mut warnings = warnings(report);
    // Beside a baseline or a diff, the events that were untested all along would be noise.
    if verdict.is_none_or(|verdict| verdict.changes.is_empty() && verdict.touched.is_empty()) {
        let is_marked = |it: &Annotation| errors.iter().any(|error| error.location == it.location);
        warnings.extend(untested(report).filter(|it| !is_marked(it)));
    }
    let notices = verdict.map(notices).unwrap_or_default();

    let (mut text, mut others) = (String::new(), 0);
    for (level, annotations) in [
        ("error", errors),
        ("warning", warnings),
        ("notice", notices),
    ] {
        others += annotations.len().saturating_sub(MAX_PER_LEVEL);
        for annotation in annotations.iter().take(MAX_PER_LEVEL) {
            let place = annotation.location.map(|location| {
                let root = git::repository_of(workspace).unwrap_or(workspace);
                let file = files::normalize(workspace.join(&location.file));
                (files::portable(&file, root), location.line)
            });
            text += &command(level, &annotation.title, place, &annotation.lines);
        }
    }
    if others > 0 {
        let message = format!("{others} more do not fit GitHub's limit; the report lists them");
        text += &command("notice", "Annotations left out", None, &[message]);
    }
    text
}

/// One line that makes an annotation. The file is relative to the repository's root.
pub(crate) fn command(
    level: &str,
    title: &str,
    place: Option<(String, u32)>,
    lines: &[String],
) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| {
        let text = data(&terminal::escape(text));
        text.replace(':', "%3A").replace(',', "%2C")
    };
    let place = place.map(|(file, line)| format!("file={},line={line},", property(&file)));
    let title = property(&clip(title, MAX_TITLE_CHARS));
    let lines: Vec<_> = lines.iter().map(|line| terminal::escape(line)).collect();
    let message = data(&clip(&lines.join("\n"), MAX_MESSAGE_CHARS));
    format!(
        "::{level} {}title={title}::{message}\n",
        place.unwrap_or_default()
    )
}

/// The failed gates take turns, so that a long one does not crowd the others out.
fn errors(verdict: &Verdict) -> Vec<Annotation<'_>> {
    let mut ranked: Vec<_> = (verdict.failed_gates())
        .flat_map(|gate| by_line(gate).into_iter().enumerate())
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked
        .into_iter()
        .map(|(_, annotation)| annotation)
        .collect()
}

fn by_line(gate: &Gate) -> Vec<Annotation<'_>> {
    let start = |location| Annotation {
        title: format!("{} in {}: {}", gate.title(), gate.application, gate.summary),
        location,
        lines: Vec::new(),
    };
    let mut annotations: Vec<Annotation> = Vec::new();
    for failure in &gate.failures {
        let location = failure.location.as_ref();
        let known = annotations.iter().position(|it| it.location == location);
        let index = known.unwrap_or_else(|| {
            annotations.push(start(location));
            annotations.len() - 1
        });
        annotations[index].lines.extend(failure.lines());
    }
    if annotations.is_empty() {
        annotations.push(Annotation {
            lines: vec![gate.summary.clone()],
            ..start(None)
        });
    }
    annotations
}

fn annotation<'a>(title: &str, location: Option<&'a Location>, text: &str) -> Annotation<'a> {
    Annotation {
        title: title.to_owned(),
        location,
        lines: vec![text.to_owned()],
    }
}

fn warnings(report: &Report) -> Vec<Annotation<'_>> {
    let mut warnings = Vec::new();
    for application in &report.applications {
        if let Some(failed) = &application.failed {
            let text = format!("these earn no coverage: {}", failed.tests.join(", "));
            warnings.push(annotation("Failed tests", None, &text));
        }
        for it in &application.warnings {
            let text = format!("{}; {}", it.message, it.fix);
            warnings.push(annotation("Event coverage", it.location.as_ref(), &text));
        }
        for it in &application.mismatches {
            let text = format!("{}; {}", it.message, it.fix);
            warnings.push(annotation("Mismatch", it.location.as_ref(), &text));
        }
    }
    warnings
}

fn untested(report: &Report) -> impl Iterator<Item = Annotation<'_>> {
    let events = report.applications.iter().flat_map(|it| &it.events);
    events.filter(|event| event.count == 0).map(|event| {
        let text = format!("no written test performs `{}`", event.id);
        annotation("Untested event", event.location.as_ref(), &text)
    })
}

/// What a reviewer should see, whether or not it fails a gate.
fn notices(verdict: &Verdict) -> Vec<Annotation<'_>> {
    let mut notices = Vec::new();
    for changes in &verdict.changes {
        for it in &changes.new_exclusions {
            let text = format!("`{}` no longer counts: {}", it.target, it.reason);
            notices.push(annotation("New exclusion", it.location.as_ref(), &text));
        }
        for it in &changes.new_skips {
            let text = format!("`{}` is no event: {}", it.id, it.reason);
            notices.push(annotation("New skip", Some(&it.location), &text));
        }
    }
    notices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_a_property_or_the_line() {
        let place = Some(("a,b:%.rs".to_owned(), 7));
        let lines = ["50%0A\r\n::error::x".to_owned(), "two".to_owned()];
        assert_eq!(
            command("error", "t::,\n", place, &lines),
            "::error file=a%2Cb%3A%25.rs,line=7,title=t%3A%3A%2C\\n::50%250A\\r\\n::error::x%0Atwo\n"
        );
    }
}
