//! The filter that makes nextest run exactly the tests to keep.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Analyses, Analysis};
use crate::record::runs::Run;
use crate::study::pool::Pool;
use crate::support::error::{Error, Result};

pub(super) fn filter(kept: &[(&Analysis, Pool<'_>)], analyses: &Analyses) -> Result<String> {
    check_runnable(kept, analyses)?;
    let mut binaries = BTreeMap::<_, BTreeSet<_>>::new();
    for (analysis, pool) in kept {
        for &name in &pool.names {
            let test = analysis.test(name);
            let filter = exactly("test", test.map_or(name, |test| &test.name));
            binaries
                .entry(test.map(|test| &test.binary))
                .or_default()
                .insert(filter);
        }
    }
    let groups = binaries.into_iter().map(|(binary, tests)| {
        let tests = Vec::from_iter(tests).join(" | ");
        match binary {
            Some(binary) => format!("({} & ({tests}))", exactly("binary_id", binary)),
            None => tests,
        }
    });
    let filter = groups.reduce(|filter, group| format!("{filter} | {group}"));
    Ok(filter.unwrap_or_else(|| "none()".into()))
}

/// `record_test` can give a recording a name that no harness knows. A filter would silently miss it.
fn check_runnable(kept: &[(&Analysis, Pool<'_>)], analyses: &Analyses) -> Result<()> {
    let mut known = BTreeMap::<_, BTreeSet<_>>::new();
    for (process, _) in analyses.runs.iter().flat_map(Run::processes) {
        for test in process.tests.keys() {
            known.entry(&process.binary.id).or_default().insert(test);
        }
    }
    let mut tests = kept
        .iter()
        .flat_map(|(analysis, pool)| pool.names.iter().filter_map(|name| analysis.test(name)));
    match tests.find(|test| {
        known
            .get(&test.binary)
            .is_some_and(|names| !names.contains(&test.name))
    }) {
        Some(test) => Err(Error::input(format!(
            "`{}` names a recording and no test, so a filter cannot select it",
            test.name
        ))
        .help("name the recording like its test, or use `--format text`")),
        None => Ok(()),
    }
}

fn exactly(predicate: &str, name: &str) -> String {
    let escape = |c: char| match c {
        '\\' | ')' | ',' => format!("\\{c}"),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    format!(
        "{predicate}(={})",
        name.chars().map(escape).collect::<String>()
    )
}
