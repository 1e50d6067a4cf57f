//! Names for the events that only a number would tell apart.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_syntax::slug;

use super::{Proposal, Proposer, View};
use crate::project::simulation::{PathId, World};

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    let (reading, assembly) = (view.reading, view.reading.assembly());
    let by_place = BTreeMap::from_iter(
        reading
            .sites
            .iter()
            .enumerate()
            .filter(|it| it.1.event().is_some())
            .map(|(index, site)| {
                (
                    (
                        &site.location.file,
                        site.location.line,
                        site.location.column,
                    ),
                    index,
                )
            }),
    );
    let events = assembly.model_file().events.iter().filter_map(|event| {
        let place = event.locations.first()?;
        Some((
            &*event.id,
            *by_place.get(&(&place.file, place.line, place.column))?,
        ))
    });
    let events = BTreeMap::from_iter(events);
    let last = |id: &str| id.rsplit('.').next().unwrap_or(id).to_owned();
    let mut taken = BTreeSet::from_iter(events.keys().map(|id| last(id)));
    let mut named = BTreeSet::new();
    let propose = |id: &String| {
        let (site, (shared, _)) = (*events.get(&**id)?, id.rsplit_once('_')?);
        let event = reading.sites[site].event().filter(|_| named.insert(site))?;
        let is_alike = |other: &str| {
            other == shared
                || other
                    .rsplit_once('_')
                    .is_some_and(|it| it.0 == shared && it.1.parse::<usize>().is_ok())
        };
        let alike = Vec::from_iter(events.iter().filter(|it| is_alike(it.0)).map(|it| *it.1));
        let name = distinct_name(view, site, &event.name, &alike, &mut taken);
        let why = format!("only a number would tell it from `{shared}`");
        Proposer::one(reading, |it| {
            it.event(site, [format!("name = {name:?}")], &why)
        })
    };
    assembly.numbered().iter().filter_map(propose).collect()
}

/// `name`, with a word that the code says of this site and of as few of the others as can be.
pub(super) fn distinct_name(
    view: &View<'_>,
    site: usize,
    name: &str,
    alike: &[usize],
    taken: &mut BTreeSet<String>,
) -> String {
    let others = Vec::from_iter(
        alike
            .iter()
            .filter(|&&it| it != site)
            .map(|&it| hints(view, it)),
    );
    let sharers = |hint: &String| others.iter().filter(|theirs| theirs.contains(hint)).count();
    let mut hints = hints(view, site);
    hints.retain(|hint| hint != name && sharers(hint) < others.len().max(1));
    hints.sort_by_cached_key(sharers);
    let names = hints.iter().map(|hint| {
        if hint.contains(name) {
            hint.clone()
        } else {
            format!("{hint}_{name}")
        }
    });
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    names
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}

/// From the best: its type, the state in which it shows, what it writes and calls, and the site before it.
fn hints(view: &View<'_>, site: usize) -> Vec<String> {
    let (frame, read, mut hints) = (view.frame, &view.reading.sites[site], Vec::new());
    let firing = frame.firings.iter().position(|firing| firing.site == site);
    hints.extend(
        read.function
            .and_then(|it| frame.program.owner(it))
            .map(ToString::to_string),
    );
    if let Some(mut world) = firing.and_then(|firing| World::firing(frame, firing)) {
        let facts = world.facts_since(PathId::default());
        hints.extend(
            facts
                .iter()
                .rev()
                .filter_map(|fact| Some(fact.variant()?.rsplit("::").next()?.to_owned())),
        );
        hints.extend(
            world
                .written()
                .into_iter()
                .take(2)
                .map(|it| frame.program.field_name(it).to_owned()),
        );
        let fields = facts
            .iter()
            .rev()
            .filter(|fact| fact.is_presence())
            .filter_map(|fact| fact.field(frame));
        hints.extend(fields.map(|field| frame.program.field_name(field).to_owned()));
    }
    hints.extend(
        read.event()
            .into_iter()
            .flat_map(|event| event.distinctions.iter().cloned()),
    );
    // What the code that it triggers calls and names.
    let (first, last) = read.sketched.site.extent;
    let calls = read
        .function
        .into_iter()
        .flat_map(|it| &view.reading.functions[it].calls);
    let within = |call: &&crate::project::audit::Call| {
        (first.start()..last.end()).contains(&crate::project::source::line_column(&call.location))
    };
    hints.extend(
        calls
            .filter(within)
            .map(|call| call.name.clone())
            .filter(|it| {
                it.starts_with(char::is_uppercase)
                    && !matches!(&**it, "Some" | "None" | "Ok" | "Err")
                    || view.reading.functions.iter().any(|own| own.name == *it)
            }),
    );
    let before = (0..site)
        .rev()
        .map(|it| &view.reading.sites[it])
        .take_while(|it| it.function == read.function);
    hints.extend(
        before
            .filter_map(|it| it.event())
            .take(1)
            .map(|it| it.name.clone()),
    );
    hints.iter().map(|hint| snake_case(hint)).collect()
}

/// The first of the names that is free, or else the first with a number.
pub(super) fn unique(names: Vec<String>, taken: &mut BTreeSet<String>) -> String {
    let first = names.first().cloned().unwrap_or_default();
    let numbered = (2..).map(|number| format!("{first}_{number}"));
    let free = names
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.clone()));
    free.unwrap_or_default()
}

pub(super) fn snake_case(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    slug(&spaced)
}

pub(super) fn camel_case(words: &str) -> String {
    let capitalised = words.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
    });
    capitalised.collect()
}
