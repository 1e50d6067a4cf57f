//! Input that a function hands on. It stays listed only where the audit loses sight of it.

use std::collections::HashSet;

use eventcov_syntax::Callee;

use super::functions::Function;

/// Takes out the sites that the function which they call accounts for.
pub(super) fn drop_followed(functions: &mut [Function]) {
    let names = HashSet::<_>::from_iter(functions.iter().map(|function| &function.name));
    let (mut readers, mut widgets) = (HashSet::new(), HashSet::new());
    for function in &*functions {
        let has_sites =
            function.is_handler || !function.events.is_empty() || !function.sites.is_empty();
        if function.reads_input
            || function.is_handler
            || function
                .sites
                .iter()
                .any(|it| it.is_indirect && it.callee.is_none())
        {
            readers.insert(function.name.clone());
        }
        let delegates = function.calls.iter().any(|call| names.contains(&call.name));
        if let Some(owner) = function.position.path.rsplit("::").nth(1)
            && (has_sites || delegates)
        {
            widgets.insert(format!("{owner}::{}", function.name));
        }
    }
    for function in functions {
        function.sites.retain(|site| match &site.callee {
            Some(Callee::Reader(name)) => !readers.contains(name),
            Some(Callee::Widget(method)) => !widgets.contains(method),
            Some(Callee::Own) | None => true,
        });
    }
}
