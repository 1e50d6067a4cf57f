//! Finds the pages of which the user chooses one, and the code that draws each.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::annotations::Form;
use eventcov_syntax::Anchor;
use proc_macro2::LineColumn;

use super::containers::{declared, facts, holds_at_start, key};
use crate::project::simulation::{ContainerKind, Fact, Frame, Showing, World};
use crate::project::source::{Holder, Reading, extent};

/// The pages that are tabs: two or more of one `match` or chain draw widgets, and the user chooses
/// which. Each has the label of the widget that surely chooses it, if a number stands for it.
pub(super) fn tabs(reading: &Reading<'_>, frame: &Frame<'_>) -> BTreeMap<usize, Option<String>> {
    let mut pages = BTreeSet::new();
    for firing in &frame.firings {
        let around = frame.around(firing.inside);
        let arms = around.take_while(|&it| frame.showings[it].kind == ContainerKind::Page);
        if (reading.sites[firing.site].event()).is_some_and(|it| it.form == Form::Widget) {
            pages.extend(arms);
        }
    }
    pages.retain(|&page| declared(reading, frame, &frame.showings[page]).is_none());
    let key = |&page: &usize| Some((page, key(frame, page, &facts(frame, page, None))?));
    let keyed = Vec::from_iter(pages.iter().filter_map(key));
    let name = |page: usize| {
        (
            frame.showings[page].function,
            frame.showings[page].name.start(),
        )
    };
    let code = |page: usize| Anchor::from(frame.showings[page].expr);
    let has_sibling = |(page, key): &&(usize, Fact)| {
        keyed.iter().any(|(other, theirs)| {
            name(*other) == name(*page) && code(*other) != code(*page) && key.is_rival(theirs)
        })
    };
    let pages = Vec::from_iter(keyed.iter().filter(has_sibling));
    let (mut unchosen, mut labels) = (pages.clone(), BTreeMap::new());
    unchosen.retain(|(_, key)| key.variant().is_none() || !holds_at_start(frame, key));
    for (index, firing) in frame.firings.iter().enumerate() {
        let world = (!unchosen.is_empty()).then(|| World::firing(frame, index));
        let Some(mut world) = world.flatten() else {
            continue;
        };
        unchosen.retain(|(page, key)| {
            let after = world.after(key);
            let chooses =
                after.may_hold && after.is_caused && !after.is_guess && !world.before(key).holds();
            // A number may as well be a count, so only a sure choice will do.
            let chooses = chooses && (key.variant().is_some() || after.holds());
            if chooses && key.variant().is_none() {
                labels.insert(*page, firing.label.clone());
            }
            !chooses
        });
    }
    unchosen.retain(|(_, key)| !holds_at_start(frame, key));
    let is_tab = |&page: &usize| unchosen.iter().all(|(other, _)| name(*other) != name(page));
    let tabs = pages.iter().map(|it| it.0).filter(is_tab);
    tabs.map(|page| (page, labels.remove(&page).flatten()))
        .collect()
}

/// What takes the scope of a page. A branch can have no attribute, so each of its statements that
/// draws does, unless it shows a window.
pub(super) fn holders<'a>(
    reading: &Reading<'a>,
    frame: &Frame<'_>,
    page: &Showing<'_>,
) -> Vec<&'a Holder> {
    let spots = reading.spots(reading.file_of(page.function));
    let Some(branch) = page.branch else {
        let start = extent(page.expr).start;
        return Vec::from_iter(spots.around(start).find(|it| it.extent.start < start));
    };
    let sites = reading.sites_of(page.function).map(|it| &reading.sites[it]);
    let calls = frame.calls.iter().filter(|it| it.caller == page.function);
    let drawn = sites.filter(|it| it.takes_input()).map(|it| it.start());
    let drawn = Vec::from_iter(drawn.chain(calls.map(|it| it.names[1].start())));
    let windows = (frame.showings.iter())
        .filter(|it| it.function == page.function && it.kind != ContainerKind::Page);
    let windows = Vec::from_iter(windows.map(|it| it.name.start()));
    let holds =
        |holder: &Holder, places: &[LineColumn]| places.iter().any(|it| holder.extent.contains(it));
    spots
        .of_block(branch)
        .filter(|it| holds(it, &drawn) && !holds(it, &windows))
        .collect()
}
