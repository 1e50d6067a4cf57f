//! What the registry says of a site.

use eventcov_protocol::declaration::{Declaration, Place};
use eventcov_protocol::SiteKey;
use eventcov_syntax::Site;

pub(crate) fn of(site: &Site, parent: Option<SiteKey>) -> Declaration {
    let at = site.span.unwrap();
    let line = at.line() as u32;
    // Tokens that a `macro_rules!` put together may come from anywhere.
    let line_of = |span: proc_macro::Span| match span.file() == at.file() {
        true => span.line() as u32,
        false => line,
    };
    let first = line_of(site.extent.0.unwrap()).min(line);
    let last = line_of(site.extent.1.unwrap().end()).max(line);
    let triggers = (site.triggers.iter())
        .map(|(first, last)| (line_of(first.unwrap()), line_of(last.unwrap().end())))
        .filter(|&(start, end)| start <= end && (start < first || last < end));
    Declaration {
        file: at.file(),
        line,
        column: at.column() as u32,
        lines: (first, last),
        triggers: triggers.collect(),
        function: site.function.clone(),
        place: Place {
            component: site.place.component.clone(),
            part: site.place.part.clone(),
            within: site.place.within.clone(),
            parent,
        },
        role: site.role.clone(),
    }
}
