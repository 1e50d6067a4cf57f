//! All that the page knows of each event.

use eventcov_model::{ApplicationReport, Coverage, Origins};

use super::catalog::Catalog;
use super::data::{Event, Pairs, Related};
use super::sources::Sources;
use super::test_list::TestList;
use super::{pairs, steps};
use crate::render::skeleton::Dialect;

const MOST_TESTS_OF_AN_EVENT: usize = 100;

pub(super) fn describe(
    coverage: &Coverage,
    report: &ApplicationReport,
    catalog: &Catalog<'_>,
    test_list: &TestList,
    sources: &mut Sources<'_>,
    dialect: Dialect,
) -> Vec<Event> {
    let (flow, names) = (coverage.flow(), catalog.distinct_names());
    let event = |(position, pairs): (usize, Pairs)| {
        let id = catalog.events[position];
        let event = flow.model().event(id);
        let performed = coverage.sequence(&[id]);
        let excluded = match flow.exclusion_of(&[id]) {
            Some(index) => Some(flow.criteria().exclusions[index].reason.clone()),
            None => flow.skips(id).then(|| "Menus are skipped.".to_owned()),
        };
        Event {
            id: event.id().to_owned(),
            name: names[position].clone(),
            kind: event.kind(),
            scope: catalog.scope_of(position),
            count: performed.count(Origins::WRITTEN),
            generated_count: performed.count(Origins::GENERATED | Origins::RANDOM),
            tests: test_list.naming(&performed, MOST_TESTS_OF_AN_EVENT),
            pairs,
            related: Related::default(),
            excluded,
            skipped: flow.skips(id),
            steps: steps::to(id, flow, catalog),
            code: dialect.step(&event.entry),
            source: event.location().map(|location| sources.around(location)),
        }
    };
    let pairs = pairs::of_each_event(coverage, report, catalog, test_list);
    pairs.into_iter().enumerate().map(event).collect()
}
