//! Fills in `each` for the sites in loops over fixed choices.

use std::collections::BTreeMap;

use super::{Proposal, Proposer, View};
use crate::project::simulation::{Firing, World};

/// A longer list, such as the notes of a keyboard, is data rather than a set of commands.
const MOST_CHOICES: usize = 24;
const FIXED: &str = "its loop runs over these fixed choices";

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    let mut by_site = BTreeMap::<_, Vec<_>>::new();
    for firing in &view.frame.firings {
        by_site.entry(firing.site).or_default().push(firing);
    }
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for (site, firings) in by_site {
        let first = site - view.reading.number_in_file(site);
        let key = view.reading.site(site).site.narrows.map(|it| first + it);
        by_key
            .entry(key.unwrap_or(site))
            .or_default()
            .push((site, firings));
    }
    let propose = |(key, sites): (usize, Vec<(usize, Vec<&Firing<'_>>)>)| {
        let (options, why) = options(view, key, &sites.iter().find(|it| it.0 == key)?.1)?;
        Proposer::one(view.reading, |proposer| {
            if sites.len() == 1 {
                return proposer.event(key, options, why);
            }
            // On the key, `each` would make one event of all its modifiers.
            let why = "each branch asks for other modifiers";
            proposer.event(key, ["forwards"], why)?;
            sites
                .iter()
                .try_for_each(|(site, firings)| chord(view, proposer, *site, firings))
        })
    };
    by_key.into_iter().filter_map(propose).collect()
}

fn options(
    view: &View<'_>,
    site: usize,
    firings: &[&Firing<'_>],
) -> Option<(Vec<String>, &'static str)> {
    let event = view.reading.sites[site].event()?;
    if event.named || !event.each.is_empty() || event.opens_menu || event.header {
        return None;
    }
    let name = format!("name = {:?}", event.name);
    let mut options = each(firings.iter().copied())?;
    if firings.iter().all(|firing| firing.sets_data) {
        let why = "its choices differ only in data, as the positions of a slider do";
        return Some((vec![name], why));
    }
    if options.len() > 1 {
        // Without labels, the widget must be made from the choice, or act on it.
        if view.reading.site(site).repetition.is_none() && !acts_differently(view, site) {
            return None;
        }
        // The values of a variable say less than labels do.
        options.insert(0, name);
    }
    Some((options, FIXED))
}

/// Makes the events of a key with some modifiers those of the first statement that it runs.
fn chord(
    view: &View<'_>,
    proposer: &mut Proposer<'_>,
    site: usize,
    firings: &[&Firing<'_>],
) -> Option<()> {
    let read = &view.reading.sites[site];
    let statement = view
        .reading
        .spots(read.file)
        .of_block(firings[0].block?)
        .next()?;
    let mut options = each(firings.iter().copied()).filter(|_| statement.head.is_none())?;
    options.insert(0, format!("name = {:?}", read.event()?.name));
    proposer.attribute(read.function?, statement, "event", options, FIXED)
}

fn acts_differently(view: &View<'_>, site: usize) -> bool {
    let firings = (0..view.frame.firings.len()).filter(|&it| view.frame.firings[it].site == site);
    let mut writes = firings.filter_map(|it| Some(World::firing(view.frame, it)?.deeds().writes()));
    writes
        .next()
        .is_some_and(|first| writes.any(|other| other != first))
}

/// The options that make an event of each firing: the labels, or else the values of a variable.
pub(super) fn each<'f, 'a: 'f>(
    firings: impl Iterator<Item = &'f Firing<'a>>,
) -> Option<Vec<String>> {
    let firings = Vec::from_iter(firings);
    let turns = Vec::from_iter(firings.iter().map(|it| it.turn.as_ref()))
        .into_iter()
        .collect::<Option<Vec<_>>>()?;
    if let Some(labels) = distinct(firings.iter().map(|it| it.label.as_deref())) {
        return Some(vec![format!("each = {labels:?}")]);
    }
    let shown = turns
        .iter()
        .map(|turn| turn.shown_by.as_ref())
        .collect::<Option<Vec<_>>>()?;
    let expression = &shown.first()?.0;
    let values = distinct(
        shown
            .iter()
            .map(|(by, value)| (by == expression).then_some(&**value)),
    )?;
    Some(vec![
        format!("each = {values:?}"),
        format!("label = {expression}"),
    ])
}

fn distinct<'l>(labels: impl Iterator<Item = Option<&'l str>>) -> Option<Vec<&'l str>> {
    let mut all = Vec::new();
    for label in labels {
        let label = label.map(str::trim).filter(|label| !label.is_empty())?;
        if !all.contains(&label) {
            all.push(label);
        }
    }
    (2..=MOST_CHOICES).contains(&all.len()).then_some(all)
}
