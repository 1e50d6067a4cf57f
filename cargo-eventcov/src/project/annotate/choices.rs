//! Fills in `each` for the sites in loops over fixed choices.

use std::collections::BTreeMap;

use super::{Proposal, Proposer, View};
use crate::project::simulation::Firing;

/// A longer list, such as the notes of a keyboard, is data rather than a set of commands.
const MOST_CHOICES: usize = 24;

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    let mut by_site = BTreeMap::<_, Vec<_>>::new();
    for firing in &view.frame.firings {
        by_site.entry(firing.site).or_default().push(firing);
    }
    let propose = |(site, firings): (usize, Vec<&Firing<'_>>)| {
        let event = view.reading.sites[site].event()?;
        if event.named || !event.each.is_empty() || event.opens_menu || event.header {
            return None;
        }
        let name = format!("name = {:?}", event.name);
        let mut options = each(firings.iter().copied())?;
        if firings.iter().all(|firing| firing.sets_data) {
            let why = "its choices differ only in data, as the positions of a slider do";
            return Proposer::one(view.reading, |it| it.event(site, [name], why));
        }
        if options.len() > 1 {
            // Without labels, only the finder can say that the widget is made from the choice.
            view.reading.site(site).repetition.as_ref()?;
            // The values of a variable say less than labels do.
            options.insert(0, name);
        }
        let why = "its loop runs over these fixed choices";
        Proposer::one(view.reading, |it| it.event(site, options, why))
    };
    by_site.into_iter().filter_map(propose).collect()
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
