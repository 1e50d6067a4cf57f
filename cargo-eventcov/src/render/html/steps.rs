//! The steps that lead to each event and pair, without a list for each of millions of pairs.
//!
//! A pair's steps are the route to its first event, the skipped menus around its second, and the
//! second. The exceptions are detours: mostly a dialog that has to be opened from another place.

use std::collections::BTreeMap;

use eventcov_model::{Crossing, EventId, Flow, Position};

use super::catalog::Catalog;
use super::data::{Detour, Steps};

pub(super) fn to(event: EventId, flow: &Flow, catalog: &Catalog<'_>) -> Steps {
    let Some(route) = flow.route(&[event]) else {
        return Steps::default();
    };
    let before = &route[..route.len() - 1];
    // In a plain graph, the menus that lead to an event depend on where one comes from.
    let menus_vary = flow.model().is_graph() && flow.criteria().skip_menus;
    let menus = before
        .iter()
        .rev()
        .take_while(|&&step| flow.skips(step) && !menus_vary);
    let menus = &before[before.len() - menus.count()..];

    let mut detours = BTreeMap::<_, Vec<usize>>::new();
    let mut known = Vec::from_iter(Way::new(flow, flow.bare_route(&[event])));
    let may_return = flow.model().event(event).kind() == eventcov_model::Kind::Termination;
    for next in flow
        .followers(event)
        .take_while(|_| may_return || menus_vary)
    {
        let before = if menus_vary {
            flow.route(&[event, next]).map(without_last)
        } else if flow.crossing(event, next) == Some(Crossing::Return) {
            way_back(flow, [event, next], &mut known)
        } else {
            continue;
        };
        if before.as_ref() != Some(&route) {
            detours
                .entry(before)
                .or_default()
                .push(catalog.position(next));
        }
    }
    Steps {
        menus: catalog.positions(menus),
        route: Some(catalog.positions(&route)),
        detours: Vec::from_iter(detours.into_iter().map(|(before, next)| Detour {
            before: before.map(|steps| catalog.positions(&steps)),
            next,
        })),
    }
}

/// A route from the start, and where it ends.
struct Way {
    steps: Vec<EventId>,
    end: Position,
}

impl Way {
    fn new(flow: &Flow, bare_route: Option<Vec<EventId>>) -> Option<Self> {
        let (bare_route, mut end) = (bare_route?, flow.start());
        for &step in &bare_route {
            flow.advance(&mut end, step)?;
        }
        let steps = flow.with_menus(&bare_route)?;
        Some(Self { steps, end })
    }
}

/// A search for each pair would take minutes, and one way serves all that its opener returns to.
fn way_back(flow: &Flow, pair: [EventId; 2], known: &mut Vec<Way>) -> Option<Vec<EventId>> {
    let leads_there = |way: &&Way| flow.step(&way.end, pair[1]).is_some();
    if let Some(way) = known
        .iter()
        .filter(leads_there)
        .min_by_key(|way| way.steps.len())
    {
        return Some(way.steps.clone());
    }
    known.push(Way::new(flow, flow.bare_route(&pair).map(without_last))?);
    known.last().map(|way| way.steps.clone())
}

fn without_last(mut steps: Vec<EventId>) -> Vec<EventId> {
    steps.pop();
    steps
}
