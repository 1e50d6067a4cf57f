//! Makes a part of a local closure that is written in one place and draws in others, such as menus.

use std::collections::{BTreeMap, BTreeSet};

use super::naming::{camel_case, unique};
use super::{Proposal, Proposer, View};
use crate::project::audit::DeclaredScope;
use crate::project::source::{Holder, ReadSite, line_column};

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    let reading = view.reading;
    let parts = reading
        .sites
        .iter()
        .filter_map(|it| it.place().part.clone());
    let (mut taken, mut seen) = (parts.collect(), BTreeSet::new());
    let propose = |site: &ReadSite<'_>| {
        let function = site
            .function
            .filter(|it| !view.before.components.contains(it))?;
        let spots = reading.spots(site.file);
        let closure = spots.around(site.start()).find(|it| !it.calls.is_empty())?;
        if !seen.insert((function, closure.extent.start)) || closure.annotation("scope").is_some() {
            return None;
        }
        let own = DeclaredScope::of(site.place().clone(), false);
        let calls = reading.functions[function].calls.iter();
        let calls =
            Vec::from_iter(calls.filter(|it| closure.calls.contains(&line_column(&it.location))));
        // The site may be in a menu of the closure's own, and so deeper than the calls.
        if calls.len() != closure.calls.len() || calls.iter().all(|call| call.scope.holds(&own)) {
            return None;
        }
        let name = closure.binds.clone()?;
        let part = unique(vec![camel_case(&name)], &mut taken);
        Proposer::one(reading, |proposer| {
            let why = "it draws where it is called";
            proposer.attribute(
                function,
                closure,
                "scope",
                [format!("part = {part:?}")],
                why,
            )?;
            let mut copies = BTreeMap::new();
            calls.iter().try_for_each(|call| {
                let start = line_column(&call.location);
                let statement = spots
                    .around(start)
                    .next()
                    .filter(|it| it.extent.start == start);
                let holder = statement.cloned().unwrap_or(Holder::at(start));
                let name = unique(
                    vec![name.clone()],
                    copies.entry(call.scope.id()).or_default(),
                );
                let options = [format!("uses = {part:?}"), format!("name = {name:?}")];
                proposer.attribute(function, &holder, "scope", options, "")
            })
        })
    };
    reading
        .sites
        .iter()
        .filter(|it| it.takes_input())
        .filter_map(propose)
        .collect()
}
