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

    /// A line goes with the nearest annotation: the innermost around it, else the last above it,
    /// else the first of its file. That of a reusable widget has several components, and so none.
    fn of_line(&self, file: &str, line: u32) -> Option<&'a str> {
        let distance = |place: &Location| {
            let (first, last) = place.span().into_inner();
            (
                first > line,
                line.saturating_sub(last),
                first.abs_diff(line),
            )
        };
        let places = self.0.get(file)?;
        let (nearest, owner) = places.iter().min_by_key(|(place, _)| distance(place))?;
        let mut as_near = places
            .iter()
            .filter(|(place, _)| distance(place) == distance(nearest));
        as_near.all(|(_, other)| other == owner).then_some(owner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_goes_with_the_nearest_annotation() {
        let places = [(10, 20), (12, 13), (30, 30), (40, 41)].map(|lines| Location {
            lines: Some(lines),
            ..Location::new("a.rs", lines.0)
        });
        let stretches = [
            (0, "Main"),
            (1, "Inline"),
            (2, "Open"),
            (3, "Open"),
            (3, "Save"),
        ];
        let owners = Owners(HashMap::from([(
            "a.rs",
            stretches.map(|(place, name)| (&places[place], name)).into(),
        )]));
        let found = [1, 13, 14, 35, 41].map(|line| owners.of_line("a.rs", line).unwrap_or("none"));
        assert_eq!(found, ["Main", "Inline", "Main", "Open", "none"]);
        assert_eq!(owners.of_line("b.rs", 12), None);
    }
}
