//! Works out which state each event reads and changes, for the ranking of gaps.
//!
//! An event's code is that on its own lines, the functions that this calls, and the code that serves
//! what it asks for: through a variable, a command, or a flag that is reset once it is seen.

mod effects;
mod facts;
mod items;
mod names;
mod reach;
#[cfg(test)]
mod tests;
mod walk;

use std::path::Path;

use eventcov_model::Location;
use eventcov_model::annotations::Site;
use eventcov_model::ranking::{SiteState, StateUses};
use eventcov_protocol::declaration::Role;

pub(super) use self::facts::Facts;
use self::reach::Program;
use crate::support::files;

/// The places of the events among the sites, each once, with their files named as in the model.
pub(super) fn places(sites: &[Site]) -> Vec<Location> {
    let events = sites
        .iter()
        .filter(|it| matches!(it.declaration.role, Role::Event(_)));
    let mut places = Vec::from_iter(events.map(Site::location));
    for place in &mut places {
        place.file = files::portable(&files::normalize(Path::new(&place.file)), Path::new(""));
    }
    places.sort();
    places.dedup();
    places
}

/// `sites` are the places of all events.
pub(super) fn uses(facts: &Facts, sites: &[Location]) -> StateUses {
    let program = Program::new(facts, sites);
    let mut uses = StateUses::default();
    // Only the state that events touch gets a name.
    let mut numbers = vec![None; program.names.spelled.len()];
    for (index, site) in sites.iter().enumerate() {
        let [reads, writes] = program.reach(index).map(|states| {
            let number = |state: u32| {
                *numbers[state as usize].get_or_insert_with(|| {
                    uses.names
                        .push(program.names.spelled[state as usize].clone());
                    uses.names.len() as u32 - 1
                })
            };
            Vec::from_iter(states.into_iter().map(number))
        });
        if !(reads.is_empty() && writes.is_empty()) {
            uses.sites.push(SiteState {
                place: (site.file.clone(), site.line, site.column),
                reads,
                writes,
            });
        }
    }
    uses
}
