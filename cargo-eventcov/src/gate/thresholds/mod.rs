//! The gates that ask for a percentage.

mod examples;
mod figures;

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::{ComponentId, EventId, Fraction};

use self::figures::Figures;
use super::tested::Tested;
use super::{Gate, GateArgs, Status};
use crate::project::settings::{self, Percent, Settings};
use crate::support::error::Result;

/// What a threshold is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Metric {
    Events,
    Interactions,
    Invocations,
    Terminations,
    Length(usize),
}

impl Metric {
    fn name(self) -> String {
        match self {
            Self::Events => "events".to_owned(),
            Self::Interactions => "interactions".to_owned(),
            Self::Invocations => "invocations".to_owned(),
            Self::Terminations => "terminations".to_owned(),
            Self::Length(n) => format!("length-{n}"),
        }
    }

    /// The length of the sequences, if it is about those.
    fn length(self) -> Option<usize> {
        match self {
            Self::Events => Some(1),
            Self::Interactions => Some(2),
            Self::Invocations | Self::Terminations => None,
            Self::Length(n) => Some(n),
        }
    }
}

/// The least percentages, of whole applications and by component.
#[derive(Debug)]
pub(super) struct Thresholds(BTreeMap<(Option<String>, Metric), Percent>);

/// The part of an application that a threshold is held against.
#[derive(Clone, Copy, Debug)]
struct Part<'a> {
    component: Option<ComponentId>,
    /// With a diff, only what holds one of these events.
    touched: Option<&'a BTreeSet<EventId>>,
}

impl Part<'_> {
    fn is_touched(self, events: &[EventId]) -> bool {
        let touches = |touched: &BTreeSet<_>| events.iter().any(|event| touched.contains(event));
        self.touched.is_none_or(touches)
    }
}

impl Thresholds {
    pub(super) fn new(settings: &Settings, args: &GateArgs) -> Self {
        let mut all = Self::of_settings(settings);
        let named = [
            args.fail_under_events,
            args.fail_under_interactions,
            args.fail_under_invocations,
            args.fail_under_terminations,
        ];
        all.add(None, named, args.fail_under_length.iter().copied());
        all
    }

    pub(super) fn of_settings(settings: &Settings) -> Self {
        let mut all = Self(BTreeMap::new());
        all.add_settings(None, &settings.fail_under);
        for (name, component) in &settings.components {
            all.add_settings(Some(name.get_ref()), &component.fail_under);
        }
        all
    }

    /// Those that hold for an application, each with the title of its gate.
    pub(super) fn titles(&self, tested: Tested<'_>) -> impl Iterator<Item = (String, Percent)> {
        self.0
            .iter()
            .filter_map(move |((component, metric), &least)| {
                let Some(name) = component else {
                    return Some((metric.name(), least));
                };
                tested.model().find_component(name)?;
                Some((format!("{} of {name}", metric.name()), least))
            })
    }

    fn add_settings(&mut self, component: Option<&String>, given: &settings::Thresholds) {
        let named = [
            given.events,
            given.interactions,
            given.invocations,
            given.terminations,
        ];
        let lengths = given.length.iter().map(|(length, &percent)| {
            let length = settings::parse_length(length.get_ref());
            (length.expect("the settings are validated"), percent)
        });
        self.add(component, named, lengths);
    }

    fn add(
        &mut self,
        component: Option<&String>,
        named: [Option<Percent>; 4],
        lengths: impl Iterator<Item = (usize, Percent)>,
    ) {
        use Metric::*;
        let named = [Events, Interactions, Invocations, Terminations]
            .into_iter()
            .zip(named);
        let lengths = lengths.map(|(length, percent)| (Length(length), Some(percent)));
        for (metric, percent) in named.chain(lengths) {
            (self.0).extend(percent.map(|percent| ((component.cloned(), metric), percent)));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A gate per threshold, but for those of other applications' components.
    pub(super) fn judge(
        &self,
        tested: Tested<'_>,
        touched: Option<&BTreeSet<EventId>>,
    ) -> Result<Vec<Gate>> {
        let lengths = self.0.keys().filter_map(|(_, metric)| metric.length());
        let figures = Figures::new(tested, lengths.max().unwrap_or(0), touched)?;
        let mut gates = Vec::new();
        for ((name, metric), &percent) in &self.0 {
            let component = match name
                .as_ref()
                .map(|name| tested.model().find_component(name))
            {
                Some(None) => continue,
                known => known.flatten(),
            };
            let part = Part { component, touched };
            let measured = figures.of(*metric, part);
            let mut gate = percentage_gate(tested, &metric.name(), measured, percent);
            if gate.status == Status::Failed {
                gate.failures = figures.examples(*metric, part);
            }
            if touched.is_some() {
                gate.summary = format!("in the diff, {}", gate.summary);
            }
            gate.component.clone_from(name);
            gates.push(gate);
        }
        Ok(gates)
    }
}

/// Compares exactly, and leaves the failures to the caller.
pub(super) fn percentage_gate(
    tested: Tested<'_>,
    name: &str,
    measured: Fraction,
    least: Percent,
) -> Gate {
    let (share, whole) = least.fraction();
    let passed = measured.at_least(share, whole);
    let summary = match measured.percent() {
        Some(percent) if passed == Some(true) => format!("{measured} ({percent}) meets {least}%"),
        Some(percent) => format!("{measured} ({percent}) is under {least}%"),
        None => "there is nothing to measure".to_owned(),
    };
    Gate {
        status: Status::of(passed),
        measured: Some(measured),
        threshold: Some(least.to_string()),
        ..tested.gate(name, summary, [])
    }
}
