//! What neither the source nor the tests decide, with the line to write for each answer.

use eventcov_model::annotations::Role;
use eventcov_model::report::{Mismatch, MismatchCause};
use eventcov_model::{FIXED, Location};
use eventcov_syntax::Repetition;

use super::containers::declared_name;
use crate::project::source::{ReadSite, Reading};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Question {
    pub(crate) location: Location,
    pub(crate) text: String,
    /// Each with what to write for it.
    pub(crate) answers: [(&'static str, String); 2],
}

impl Question {
    /// Of input that no event accounts for.
    pub(crate) fn is_event(location: Location, subject: &str) -> Self {
        Self {
            location,
            text: format!("is {subject} something that a user does?"),
            answers: [
                (
                    "yes",
                    "`#[event(name = \"…\")]` on the code that reacts to it".to_owned(),
                ),
                (
                    "no",
                    "`#[event(skip = \"…\")]` on this statement".to_owned(),
                ),
            ],
        }
    }

    /// Of a mismatch that more than one thing could cause.
    pub(crate) fn of_mismatch(mismatch: &Mismatch) -> Option<Self> {
        let (text, yes, no) = match mismatch.cause {
            MismatchCause::NotAWidget => (
                "is it something that a user does?",
                "`eventcov::event!` around it",
                "`#[event(skip = \"not a widget\")]` here".to_owned(),
            ),
            _ => (
                "is the application at fault?",
                "correct it, and leave the annotations",
                mismatch.fix.trim_end_matches(FIXED).to_owned(),
            ),
        };
        Some(Self {
            location: mismatch.location.clone()?,
            text: format!("{}; {text}", mismatch.message),
            answers: [("yes", yes.to_owned()), ("no", no)],
        })
    }
}

pub(crate) fn questions(reading: &Reading<'_>) -> Vec<Question> {
    let listed = reading.functions.iter().flat_map(|function| {
        function.sites.iter().map(|site| {
            let mut question =
                Question::is_event(site.location.clone(), &format!("`{}`", site.name));
            // `#[event]` means nothing elsewhere.
            for (_, answer) in question
                .answers
                .iter_mut()
                .filter(|_| !function.is_component)
            {
                *answer += &format!(", with `#[eventcov::component]` on `{}`", function.name);
            }
            question
        })
    });
    let mut all = Vec::from_iter(
        listed.chain(
            reading
                .sites
                .iter()
                .filter_map(|site| of_loop(reading, site)),
        ),
    );
    for warning in reading.diagnostics() {
        let Some(place) = warning
            .location
            .filter(|_| warning.message.starts_with("no"))
        else {
            continue;
        };
        let is_there = |site: &&ReadSite<'_>| {
            (
                &site.location.file,
                site.location.line,
                site.location.column,
            ) == (&place.file, place.line, place.column)
        };
        let is_about_closing = warning.message.starts_with("nothing closes");
        all.extend(
            reading
                .sites
                .iter()
                .filter(is_there)
                .find_map(|site| of_container(site, is_about_closing)),
        );
    }
    all.sort();
    all.dedup_by(|a, b| {
        (&a.location.file, a.location.line, &a.answers)
            == (&b.location.file, b.location.line, &b.answers)
    });
    all
}

fn of_loop(reading: &Reading<'_>, site: &ReadSite<'_>) -> Option<Question> {
    let Some(Repetition::Loop(choices)) = &site.sketched.repetition else {
        return None;
    };
    crate::project::audit::fixed_choices(choices, &reading.functions)?;
    let is_open = |it: &&eventcov_model::annotations::EventDeclaration| {
        !it.named && it.each.is_empty() && it.label.is_none() && !it.opens_menu && !it.header
    };
    let name = &site.event().filter(is_open)?.name;
    Some(Question {
        location: site.location.clone(),
        text: "is each choice of this loop an event of its own?".to_owned(),
        answers: [
            (
                "yes",
                "`#[event(each = [\"…\", \"…\"])]` here, with their labels".to_owned(),
            ),
            ("no", format!("`#[event(name = {name:?})]` here")),
        ],
    })
}

fn of_container(site: &ReadSite<'_>, is_about_closing: bool) -> Option<Question> {
    let name = declared_name(site)?;
    let (text, yes, no) = match site.role() {
        Role::Component { .. } if is_about_closing => (
            format!("does an event close `{name}`?"),
            "`#[event(closes_dialog)]` on that event".to_owned(),
            "`#[event(dismiss)]` on the code that closes it",
        ),
        Role::Component { .. } => (
            format!("does an event open `{name}`?"),
            format!("`#[event(opens = {name:?})]` on that event"),
            "`unprompted` in this annotation",
        ),
        _ => {
            let path = Vec::from_iter(site.place().within.iter().map(String::as_str).chain([name]));
            (
                format!("does an event show `{name}`?"),
                format!("`#[event(shows = {:?})]` on that event", path.join(".")),
                "`unprompted` in this annotation, or `open_at_start` if it shows from the start",
            )
        }
    };
    let location = site.location.clone();
    Some(Question {
        location,
        text,
        answers: [("yes", yes), ("no", no.to_owned())],
    })
}
