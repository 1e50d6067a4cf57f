//! Sets an application's lines beside its components and events.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use eventcov_model::report::{ComponentLines, LineFigure, LineReport, TestLines};
use eventcov_model::{ApplicationReport, Location, ModelFile};

use super::{Counts, Lines};

impl Lines {
    pub(crate) fn report(&self, model: &ModelFile, events: &ApplicationReport) -> LineReport {
        let owners = Owners::of(model);
        let mut components: BTreeMap<_, _> = events
            .components
            .iter()
            .map(|row| (row.name.as_str(), LineFigure::default()))
            .collect();
        let mut report = LineReport::default();
        for (file, line, count) in self.total.lines() {
            let part = owners
                .of_line(file, line)
                .and_then(|name| components.get_mut(name));
            for figure in [part.unwrap_or(&mut report.elsewhere), &mut report.all] {
                figure.covered += u64::from(count > 0);
                figure.total += 1;
            }
        }
        let components = components.into_iter().map(|(name, figure)| ComponentLines {
            name: name.to_owned(),
            figure,
        });
        report.components = components.collect();

        let missed = events
            .events
            .iter()
            .filter(|event| event.count + event.generated_count == 0);
        let missed: BTreeSet<_> = missed.map(|event| &event.id).collect();
        let misleading = model
            .events
            .iter()
            .filter(|event| missed.contains(&event.id) && all_ran(&self.total, &event.locations));
        report.run_but_not_performed = misleading.map(|event| event.id.clone()).collect();
        report.tests = by_test(&self.tests);
        report
    }
}

fn all_ran(counts: &Counts, places: &[Location]) -> bool {
    let counts = places
        .iter()
        .flat_map(|place| counts.within(&place.file, place.span()));
    counts.min().is_some_and(|least| least > 0)
}

fn by_test(tests: &BTreeMap<String, Counts>) -> Vec<TestLines> {
    let mut runners = HashMap::<_, usize>::new();
    for line in tests.values().flat_map(Counts::lines_run) {
        *runners.entry(line).or_default() += 1;
    }
    let row = |(test, counts): (&String, &Counts)| TestLines {
        test: test.clone(),
        lines: counts.lines_run().count() as u64,
        only: counts.lines_run().filter(|line| runners[line] == 1).count() as u64,
    };
    tests.iter().map(row).collect()
}

/// The annotated stretches of each file, with their components.
struct Owners<'a>(HashMap<&'a str, Vec<(&'a Location, &'a str)>>);

impl<'a> Owners<'a> {
    fn of(model: &'a ModelFile) -> Self {
        let events = model
            .events
            .iter()
            .flat_map(|it| it.locations.iter().map(|place| (place, &it.component)));
        let windows = model
            .windows
            .iter()
            .filter_map(|it| Some((it.location.as_ref()?, &it.component)));
        let components = model
            .components
            .iter()
            .filter_map(|it| Some((it.location.as_ref()?, &it.name)));
        let mut files = HashMap::<_, Vec<_>>::new();
        for (place, component) in events.chain(windows).chain(components) {
            files
                .entry(place.file.as_str())
                .or_default()
                .push((place, component.as_str()));
        }
        Self(files)
    }

    /// The component of the shortest stretch around a line, unless several share that stretch, as
    /// they do the code of a reusable widget.
    fn of_line(&self, file: &str, line: u32) -> Option<&'a str> {
        let around = || {
            self.0
                .get(file)
                .into_iter()
                .flatten()
                .filter(|(place, _)| place.span().contains(&line))
        };
        let length = |place: &Location| place.span().end() - place.span().start();
        let (shortest, owner) = around().min_by_key(|(place, _)| length(place))?;
        around()
            .all(|(place, other)| other == owner || length(place) > length(shortest))
            .then_some(owner)
    }
}
