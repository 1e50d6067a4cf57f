//! Functions that read one click or key for many callers. Each call is an event, not the function.

use eventcov_syntax::Relay;

use super::callers::unique;
use super::functions::{AuditedSite, Function};

/// Marks the helpers, and makes a site of each of their calls that no annotation covers.
pub(crate) fn find_helpers(functions: &mut [Function]) {
    let mut named = Vec::from_iter(unique(functions, |it| &it.name).into_values());
    named.sort_unstable();
    for &reader in &named {
        if !reads_for_callers(&functions[reader]) {
            continue;
        }
        let chain = with_relays(reader, &named, functions);
        let names = Vec::from_iter(chain.iter().map(|&it| functions[it].name.clone()));
        let callers = || (0..functions.len()).filter(|caller| !chain.contains(caller));
        let calls = callers().flat_map(|caller| &functions[caller].calls);
        let count = calls.filter(|call| names.contains(&call.name)).count();
        if count < 2 && !functions[reader].is_handler {
            continue;
        }
        for (index, function) in functions.iter_mut().enumerate() {
            if chain.contains(&index) {
                function.is_helper = true;
            } else {
                add_sites(function, &names);
            }
        }
    }
}

/// It has no annotation but `forwards`, and nothing in it would be lost if its calls were events.
fn reads_for_callers(function: &Function) -> bool {
    let direct = function.sites.iter().filter(|it| !it.is_indirect);
    let mut sites = direct.clone().filter(|it| it.obstacle.is_none());
    let is_one_event = direct.count() == 1 || sites.all(|site| site.is_any_key);
    function.relay == Some(Relay::Input) && function.events.is_empty() && is_one_event
}

/// The reader, and the functions that only hand on what it says.
fn with_relays(reader: usize, named: &[usize], functions: &[Function]) -> Vec<usize> {
    let mut chain = vec![reader];
    let mut next = 0;
    while let Some(&inner) = chain.get(next) {
        let relay = Some(Relay::Call(functions[inner].name.clone()));
        chain.extend(named.iter().filter(|&&outer| {
            let outer = &functions[outer];
            outer.relay == relay && outer.events.is_empty() && outer.sites.is_empty()
        }));
        next += 1;
    }
    chain
}

fn add_sites(function: &mut Function, helpers: &[String]) {
    let calls = function.calls.iter();
    let uncovered = calls.filter(|call| !call.is_covered && helpers.contains(&call.name));
    let is_call = |site: &AuditedSite| uncovered.clone().any(|call| call.location == site.location);
    function
        .sites
        .retain(|site| !site.is_indirect || !is_call(site));
    function.sites.extend(uncovered.map(|call| AuditedSite {
        location: call.location.clone(),
        name: eventcov_syntax::slug(call.text.as_ref().unwrap_or(&call.name)),
        obstacle: None,
        helper: Some(call.name.clone()),
        draws: false,
        is_any_key: false,
        is_indirect: false,
        callee: None,
        container: call.container,
    }));
    function.sites.sort_by(|a, b| a.location.cmp(&b.location));
}
