//! Proposes `#[component]` lines.

use std::collections::BTreeMap;

use proc_macro2::LineColumn;

use super::spelling::Spelling;
use super::{Change, Proposal};
use crate::project::audit::{DeclaredScope, Function, helpers_option};
use crate::support::error::{Error, Result};
use crate::support::files;

/// `scopes` has the scope of each of the functions.
pub(super) fn propose(
    functions: &[Function],
    scopes: &[DeclaredScope],
    spelling: &Spelling,
    proposal: &mut Proposal,
) -> Result<Vec<Change>> {
    let functions = Vec::from_iter(functions.iter().zip(scopes));
    let mut changes = Vec::new();
    for of_file in functions.chunk_by(|(a, _), (b, _)| a.file == b.file) {
        let attributes = attributes(of_file, spelling);
        if attributes.is_empty() {
            continue;
        }
        proposal.attributes += attributes.len();
        for (function, _) in of_file.iter().filter(|(function, _)| wants_one(function)) {
            let sites = function.sites.iter();
            proposal.sites += sites.filter(|site| site.obstacle.is_none()).count();
        }
        let file = &of_file[0].0.file;
        let text = insert(&files::read_text(file)?, attributes.into_iter()).ok_or_else(|| {
            Error::input("the file changed while it was read")
                .in_file(file)
                .help("try again")
        })?;
        changes.push(Change::to(file, &text)?);
    }
    Ok(changes)
}

fn wants_one(function: &Function) -> bool {
    let has_sites = function.sites.iter().any(|site| site.obstacle.is_none());
    has_sites && !function.is_component && !function.is_helper && function.position.start.is_some()
}

fn attributes(
    functions: &[(&Function, &DeclaredScope)],
    spelling: &Spelling,
) -> BTreeMap<LineColumn, String> {
    let components = components(functions)
        .into_iter()
        .map(|(place, (arguments, helpers))| {
            let arguments = [arguments]
                .into_iter()
                .chain(helpers_option(helpers.into_iter()));
            (
                place,
                spelling.component(&Vec::from_iter(arguments).join(", ")),
            )
        });
    let helpers = functions.iter().filter_map(|(function, _)| {
        let is_new = function.is_helper && !function.is_handler && !function.is_component;
        Some((
            function.position.start.filter(|_| is_new)?,
            spelling.forwards(),
        ))
    });
    components.chain(helpers).collect()
}

/// The arguments and the helpers of each `#[component]`.
///
/// One attribute serves a whole impl, if most of its functions that draw would have the same.
/// Those of the others override it.
fn components<'a>(
    functions: &[(&'a Function, &DeclaredScope)],
) -> BTreeMap<LineColumn, (String, Vec<&'a str>)> {
    let mut places = BTreeMap::new();
    for &(function, scope) in functions.iter().filter(|(function, _)| wants_one(function)) {
        let arguments = function.arguments(scope);
        let impl_start = function.position.impl_start;
        let siblings = || {
            functions
                .iter()
                .filter(|(it, _)| it.position.impl_start == impl_start)
        };
        let drawing = siblings().filter(|(sibling, _)| wants_one(sibling));
        let alike = drawing
            .clone()
            .filter(|(sibling, scope)| sibling.arguments(scope) == arguments)
            .count();
        // An attribute that names no component would inherit the impl's scope.
        let can_override = |(sibling, scope): &(&Function, &DeclaredScope)| {
            let own = sibling.arguments(scope);
            own == arguments || own.starts_with('"')
        };
        let is_shared = alike > 1
            && 2 * alike > drawing.clone().count()
            && drawing.clone().all(can_override)
            && siblings().all(|(sibling, _)| {
                !sibling.is_component && !sibling.is_handler && sibling.events.is_empty()
            });
        let place = impl_start.filter(|_| is_shared).or(function.position.start);
        if let Some(place) = place {
            let (_, helpers) = places.entry(place).or_insert((arguments, Vec::new()));
            helpers.extend(function.helpers());
        }
    }
    places
}

/// Puts each attribute before the item at its place, on a line of its own if the item has one.
fn insert(
    text: &str,
    attributes: impl DoubleEndedIterator<Item = (LineColumn, String)>,
) -> Option<String> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(str::to_owned));
    for (place, attribute) in attributes.rev() {
        let line = lines.get_mut(place.line.checked_sub(1)?)?;
        let (offset, _) = line.char_indices().nth(place.column)?;
        let before = &line[..offset];
        let addition = if before.trim().is_empty() {
            format!("{attribute}\n{before}")
        } else {
            format!("{attribute} ")
        };
        line.insert_str(offset, &addition);
    }
    Some(lines.concat())
}
