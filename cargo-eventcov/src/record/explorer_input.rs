//! What the generated tests are told: each application, and how to explore it.

use std::collections::BTreeSet;
use std::path::Path;

use eventcov_model::exploration::{ApplicationInput, Confinement, ExplorerInput, Undo};
use eventcov_model::ranking::Ranking;
use eventcov_model::report::GapKind;
use eventcov_model::{Coverage, Criteria, Flow, id_matches};
use toml::Spanned;

use super::explorer_hints::Hints;
use crate::project::cargo::explorer;
use crate::project::settings::{Confine, ExploreArgs, Settings, UndoEntry};
use crate::project::{Annotations, Context, DeclaredApplication};
use crate::support::error::{Error, Result};

/// How many pairs the explorer compares in the order of the ranking, before it chains the rest.
const RELATED: usize = 200;

/// What the test processes are told. Their temporary folders go in `scratch`.
pub(crate) fn prepare(
    context: &Context,
    flags: &ExploreArgs,
    declared: &[DeclaredApplication],
    scratch: &Path,
) -> Result<ExplorerInput> {
    let settings = &context.settings;
    let explore = &settings.explore;
    let workspace = context.workspace()?;
    let is_explored = workspace.selected().any(|it| explorer(it).is_some());
    if is_explored {
        settings.check_no_ban_is_passed_over()?;
    }
    let output = &workspace.output;
    let failures = (explore.failures.as_ref())
        .map_or_else(|| output.join("failures"), |it| settings.resolve(it));
    let confinement = confinement(settings)?;
    let applications = &Vec::from_iter(declared.iter().filter_map(|it| it.annotations.as_ref()));
    for pattern in explore.never.iter().chain(explore.values.keys()) {
        check_scope(context, pattern, declared)?;
        check_pattern(settings, pattern, applications)
            .map_err(|error| skip_refusal(settings, pattern, applications).unwrap_or(error))?;
    }
    if let Some((pattern, _)) = explore.values.iter().find(|(_, values)| values.is_empty()) {
        return Err(settings
            .error(pattern, "this list of values is empty")
            .help("give at least one, or remove it"));
    }
    check_rules(context, declared, applications)?;
    let input = |(declared, annotations): (&DeclaredApplication, &Annotations)| {
        let application = &annotations.application;
        let name = &application.name;
        let mut chosen = explore.with(flags);
        chosen.confinement.clone_from(&confinement);
        chosen.rules.undo = undo(settings, annotations);
        if is_explored {
            let packages = application
                .own_code()
                .filter_map(|it| workspace.package(it));
            let hints = Hints::of(packages);
            let stated = explore.min_size.as_ref().map(Spanned::get_ref);
            let stated = stated.map(|sides| [0, 1].map(|side| sides[side].get()));
            let is_resizable = (explore.resizable).unwrap_or(stated.is_some() || !hints.is_fixed);
            let smallest = stated.or(hints.min_size).or(chosen.smallest_window);
            chosen.smallest_window = smallest.filter(|_| is_resizable);
            chosen.keys = hints.keys.into_iter().collect();
        }
        for id in ids(annotations) {
            let matches = |pattern: &Spanned<String>| matches(pattern.get_ref(), name, id);
            chosen
                .never
                .extend(explore.never.iter().any(matches).then(|| id.clone()));
            // The longest pattern is the most particular.
            let values = explore
                .values
                .iter()
                .filter(|(pattern, _)| matches(pattern));
            let values = values.max_by_key(|(pattern, _)| pattern.get_ref().len());
            chosen
                .values
                .extend(values.map(|(_, values)| (id.clone(), values.clone())));
        }
        let sites = application.sites.iter();
        ApplicationInput {
            name: application.name.clone(),
            package: application.options.own_package.clone(),
            annotated_packages: sites.map(|site| site.package.clone()).collect(),
            model: (&annotations.assembly).into(),
            criteria: context.criteria.clone(),
            settings: chosen,
            related: (is_explored.then(|| related(context, declared)).flatten())
                .unwrap_or_default(),
            wanted: None,
            failures: failures.join(name),
            scratch: scratch.to_owned(),
            output: output.clone(),
        }
    };
    Ok(ExplorerInput {
        version: ExplorerInput::VERSION,
        applications: declared
            .iter()
            .filter_map(|it| Some((it, it.annotations.as_ref()?)))
            .map(input)
            .collect(),
    })
}

/// The best pairs by the source alone, since the written tests have not run yet.
fn related(context: &Context, declared: &DeclaredApplication) -> Option<Vec<Vec<String>>> {
    let model = declared.sound_model()?;
    let criteria = Criteria {
        length: 2,
        ..context.criteria.clone()
    };
    let coverage = Coverage::new(&Flow::new(model, &criteria).ok()?, Vec::new()).ok()?;
    let (relations, sightings) = (declared.relations(), Default::default());
    let gaps = Ranking::new(&coverage, &relations, &sightings).related(RELATED);
    // Another test performs every global event behind every dialog.
    let plain = gaps.iter().filter(|it| it.kind != GapKind::BehindDialog);
    Some(plain.map(|it| model.ids(&it.events)).collect())
}

fn check_rules(
    context: &Context,
    declared: &[DeclaredApplication],
    applications: &[&Annotations],
) -> Result<()> {
    let (settings, explore) = (&context.settings, &context.settings.explore);
    for entry in &explore.undo {
        match entry.get_ref() {
            UndoEntry::Events(pattern) => {
                let pattern = &Spanned::new(entry.span(), pattern.clone());
                check_scope(context, pattern, declared)?;
                check_pattern(settings, pattern, applications).map_err(|error| {
                    if pattern.get_ref().contains('.') {
                        return error;
                    }
                    error.help(
                        "without an event, write `{ label = \"Undo\" }` or `{ keys = \"Ctrl+Z\" }`",
                    )
                })?;
            }
            UndoEntry::Label { label: text } | UndoEntry::Keys { keys: text } => {
                if text.trim().is_empty() {
                    let error = settings.error(entry, "this way to undo is empty");
                    return Err(error.help("fill it in, or remove it"));
                }
            }
        }
    }
    if let Some(empty) = explore
        .volatile
        .iter()
        .find(|it| it.get_ref().trim().is_empty())
    {
        let error = settings.error(
            empty,
            "this entry of `volatile` would hide nearly every text",
        );
        return Err(error.help("give some words of the text, or remove it"));
    }
    match explore
        .min_size
        .as_ref()
        .filter(|it| it.get_ref().len() != 2)
    {
        Some(size) => Err(
            (settings.error(size, "`min-size` takes a width and a height"))
                .help("write it as `[320, 240]`"),
        ),
        None => Ok(()),
    }
}

fn undo(settings: &Settings, annotations: &Annotations) -> Vec<Undo> {
    let name = &annotations.application.name;
    let ways = |entry: &Spanned<UndoEntry>| match entry.get_ref() {
        UndoEntry::Events(pattern) => (ids(annotations).filter(|id| matches(pattern, name, id)))
            .map(|id| Undo::Event(id.clone()))
            .collect(),
        UndoEntry::Label { label } => vec![Undo::Label(label.trim().to_owned())],
        UndoEntry::Keys { keys } => vec![Undo::Keys(keys.clone())],
    };
    settings.explore.undo.iter().flat_map(ways).collect()
}

fn confinement(settings: &Settings) -> Result<Option<Confinement>> {
    let explore = &settings.explore;
    if explore.confine == Some(Confine::Always(false)) {
        return Ok(None);
    }
    let existing = |entry: &Spanned<String>| {
        let path = settings.resolve(entry.get_ref());
        if entry.get_ref().is_empty() {
            return Err(
                (settings.error(entry, "this path under `writable` is empty"))
                    .help("name a folder, or remove it"),
            );
        }
        match path.metadata() {
            Ok(_) => Ok(path),
            Err(error) => Err(settings
                .error(entry, format!("cannot find {}: {error}", path.display()))
                .help("create it, or correct the path, which is taken from this file's folder")),
        }
    };
    Ok(Some(Confinement {
        writable: explore
            .writable
            .iter()
            .map(existing)
            .collect::<Result<_>>()?,
        network: explore.network,
        is_optional: matches!(explore.confine, Some(Confine::Only(_))),
    }))
}

fn ids(annotations: &Annotations) -> impl Iterator<Item = &String> {
    let events = &annotations.assembly.model_file().events;
    events.iter().map(|event| &event.id)
}

/// Splits `editor:Main.*`, which is for one application only.
fn scoped(pattern: &str) -> (Option<&str>, &str) {
    match pattern
        .split_once(':')
        .filter(|(application, _)| !application.contains('.'))
    {
        Some((application, pattern)) => (Some(application), pattern),
        None => (None, pattern),
    }
}

fn matches(pattern: &str, application: &str, id: &str) -> bool {
    let (scope, pattern) = scoped(pattern);
    scope.is_none_or(|scope| scope == application) && id_matches(pattern, id)
}

/// A pattern may be for an application that this run leaves out, but not for one that there is not.
fn check_scope(
    context: &Context,
    pattern: &Spanned<String>,
    measured: &[DeclaredApplication],
) -> Result<()> {
    let (Some(scope), _) = scoped(pattern.get_ref()) else {
        return Ok(());
    };
    let settings = &context.settings;
    let mut known: BTreeSet<_> = measured.iter().map(|it| it.name.clone()).collect();
    known.extend(
        settings
            .applications
            .keys()
            .map(|name| name.get_ref().clone()),
    );
    for package in &context.workspace()?.packages {
        known.insert(package.name.to_string());
        for binary in package.targets.iter().filter(|target| target.is_bin()) {
            known.extend([
                binary.name.clone(),
                format!("{}/{}", package.name, binary.name),
            ]);
        }
    }
    if known.contains(scope) {
        return Ok(());
    }
    Err(settings
        .error(pattern, format!("there is no application `{scope}`"))
        .suggest(scope, known.iter().map(String::as_str)))
}

/// Says why a pattern that names a `skip` matches no event. Taking it would promise too much: a
/// function that is marked so still runs when it is called.
fn skip_refusal(
    settings: &Settings,
    pattern: &Spanned<String>,
    applications: &[&Annotations],
) -> Option<Error> {
    let id = applications.iter().find_map(|it| {
        let mut ids = it.assembly.skipped().iter().map(|site| &site.id);
        ids.find(|id| matches(pattern.get_ref(), &it.application.name, id))
    })?;
    let cause = format!("`{id}` is marked `skip`, and so is no event");
    Some(settings.error(pattern, cause).help(
        "remove it here: the explorer presses no control or key that is marked `skip`\n\
         to keep a handler from running, take its `skip` away and leave it under `never`",
    ))
}

/// A mistake in `never` would let the event be performed, so it stops the run.
fn check_pattern(
    settings: &Settings,
    pattern: &Spanned<String>,
    applications: &[&Annotations],
) -> Result<()> {
    let text = pattern.get_ref();
    let (scope, bare) = scoped(text);
    let concerned = || {
        (applications.iter()).filter(|it| scope.is_none_or(|scope| scope == it.application.name))
    };
    let known = || concerned().flat_map(|it| ids(it).map(String::as_str));
    if concerned().next().is_none() || known().any(|id| id_matches(bare, id)) {
        return Ok(());
    }
    Err(settings
        .error(pattern, format!("`{text}` matches no event"))
        .help("`cargo eventcov list` shows the ids; write `NAME:PATTERN` for one of several applications")
        .suggest(bare, known()))
}
