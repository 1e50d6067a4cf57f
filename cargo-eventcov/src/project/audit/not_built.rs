//! Events that the source declares and the build lacks.

use std::collections::HashSet;
use std::path::Path;

use eventcov_model::Location;
use eventcov_model::annotations::Site;
use eventcov_model::report::{UnannotatedKind, UnannotatedSite};

use super::functions::Code;
use crate::support::files;

const FIX: &str = "a `cfg` removes this event from the build, so no figure counts it: measure with \
                   the features, the profile or the platform that have it";

/// The build itself says which `cfg` held, wherever that stands, so none is evaluated here.
pub(super) fn sites(code: &Code, built: &[Site]) -> Vec<UnannotatedSite> {
    let place = |at: &Location| (files::normalize(Path::new(&at.file)), at.line, at.column);
    let mut seen: HashSet<_> = built.iter().map(|site| place(&site.location())).collect();
    let of_functions = code.functions.iter().flat_map(|function| {
        let events = function.events.iter();
        events.map(|event| (&event.location, &function.position.path, event.name.clone()))
    });
    let declared = of_functions.chain(code.commands.events());
    let missing = declared.filter(|(location, ..)| seen.insert(place(location)));
    Vec::from_iter(missing.map(|(location, function, name)| UnannotatedSite {
        location: location.clone(),
        function: Some(function.clone()),
        name,
        fix: FIX.to_owned(),
        kind: UnannotatedKind::NotBuilt,
    }))
}
