//! Which of a flow's sequences some recordings cover.

mod index;
mod performed;
mod rows;
mod summaries;
mod totals;

use num_bigint::BigUint;

use self::index::{Index, Step};
pub use self::performed::Performed;
pub(crate) use self::rows::Rows;
use crate::{Count, Diagnostic, EventId, Flow, Model, Origins, Recording, limits};

/// What some recordings cover of a [`Flow`], up to the length of its criteria.
///
/// Pairs are known even at length 1, since invocations and returns are made of them.
#[derive(Debug)]
pub struct Coverage {
    flow: Flow,
    recordings: Vec<Recording>,
    by_name: ByName,
    index: Index,
    totals: Rows<BigUint>,
    covered: Rows<Tally>,
}

/// The distinct tests, in the order of their names.
#[derive(Debug)]
struct ByName {
    /// Per test, one of its recordings.
    tests: Vec<u32>,
    /// Per recording, its test.
    test_of: Vec<u32>,
}

/// How many distinct sequences some groups of recordings cover.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) written: u64,
    pub(crate) passed: u64,
    pub(crate) all: u64,
}

impl Tally {
    /// One sequence, which `origins` cover.
    pub(crate) fn one(origins: Origins) -> Self {
        let [written, passed, all] = [Origins::WRITTEN, Origins::PASSED, Origins::ALL]
            .map(|group| origins.intersects(group).into());
        Self {
            written,
            passed,
            all,
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.written += other.written;
        self.passed += other.passed;
        self.all += other.all;
    }

    fn without(self, other: Self) -> Self {
        Self {
            written: self.written - other.written,
            passed: self.passed - other.passed,
            all: self.all - other.all,
        }
    }
}

impl Coverage {
    /// Counts the sequences of `flow`, and finds those that `recordings` hold.
    ///
    /// # Errors
    ///
    /// If counting would take too long, or the rows or the recordings are beyond the [`limits`].
    ///
    /// # Panics
    ///
    /// It may, if the recordings hold events of another model.
    pub fn new(flow: &Flow, recordings: Vec<Recording>) -> Result<Self, Diagnostic> {
        check_recorded(
            recordings
                .iter()
                .map(|recording| recording.events.len().max(1))
                .sum(),
        )?;
        let length = flow.criteria().length.max(2);
        let totals = totals::totals(flow, length)?;

        let mut covered = Rows::<Tally>::new(flow, length);
        // The sequence that was last seen, and who has covered each of its beginnings so far.
        let mut previous: Vec<(EventId, Origins)> = Vec::new();
        let mut gains = [Tally::default(); limits::LENGTH];
        let index = Index::new(flow, &recordings, length, |sequence: &[Step]| {
            let shared = previous
                .iter()
                .zip(sequence)
                .take_while(|((event, _), step)| *event == step.event)
                .count();
            previous.truncate(shared);
            previous.extend(
                sequence[shared..]
                    .iter()
                    .map(|step| (step.event, Origins::NONE)),
            );
            for ((_, origins), gain) in previous.iter_mut().zip(&mut gains) {
                let before = Tally::one(*origins);
                *origins |= sequence[0].origins;
                *gain = Tally::one(*origins).without(before);
            }
            covered.visit_prefixes(flow, index::events(sequence), |n, cell| {
                cell.add(gains[n - 1])
            });
        });
        Ok(Self {
            flow: flow.clone(),
            by_name: ByName::new(&recordings),
            recordings,
            index,
            totals,
            covered,
        })
    }

    /// The sequences that count.
    pub fn flow(&self) -> &Flow {
        &self.flow
    }

    /// The model.
    pub fn model(&self) -> &Model {
        self.flow.model()
    }

    /// The recordings, as they were given.
    pub fn recordings(&self) -> &[Recording] {
        &self.recordings
    }

    /// Where an event, a pair or a longer sequence was performed. One that does not count, or is
    /// longer than the criteria's length, never was.
    pub fn sequence(&self, events: &[EventId]) -> Performed<'_> {
        Performed::new(self, self.index.find(events).into())
    }

    /// Where `opener` opened its dialog. A `maybe` one did only if an event of the dialog came next.
    pub fn invocation(&self, opener: EventId) -> Performed<'_> {
        if !self.model().event(opener).entry.maybe {
            return self.sequence(&[opener]);
        }
        let positions = self
            .flow
            .entered(opener)
            .flat_map(|entered| self.index.find(&[opener, entered]));
        Performed::new(self, positions.copied().collect())
    }

    /// Each sequence of `length` events that some recording holds, in the order of their events.
    pub fn performed(&self, length: usize) -> impl Iterator<Item = (Vec<EventId>, Performed<'_>)> {
        self.index.groups(length).map(move |group| {
            let events = index::events(self.index.window(group[0]))
                .take(length)
                .collect();
            (events, Performed::new(self, group.into()))
        })
    }

    /// The sequences of `length` events that `origins` do not cover, lazily. There may be more
    /// than anyone can list.
    pub fn missed(&self, length: usize, origins: Origins) -> impl Iterator<Item = Vec<EventId>> {
        self.flow
            .sequences(length)
            .filter(move |events| !self.sequence(events).by(origins))
    }

    /// How many sequences of `length` events `origins` do not cover.
    pub(crate) fn missed_count(&self, length: usize, origins: Origins) -> Count {
        let performed = self.index.groups(length);
        let covered = performed.filter(|&group| Performed::new(self, group.into()).by(origins));
        (&self.totals.application[length - 1] - covered.count()).into()
    }

    pub(crate) fn totals(&self) -> &Rows<BigUint> {
        &self.totals
    }

    pub(crate) fn covered(&self) -> &Rows<Tally> {
        &self.covered
    }
}

/// Refuses more recorded events than the limit.
pub(crate) fn check_recorded(events: usize) -> Result<(), Diagnostic> {
    if events <= limits::RECORDED_EVENTS {
        return Ok(());
    }
    let message = format!(
        "the recordings hold more than {} events, which is the limit",
        limits::RECORDED_EVENTS
    );
    Err(Diagnostic::error(
        message,
        "report on fewer recordings at a time",
    ))
}

impl ByName {
    fn new(recordings: &[Recording]) -> Self {
        let name = |recording: u32| &recordings[recording as usize].test;
        let mut order: Vec<_> = (0..recordings.len() as u32).collect();
        order.sort_unstable_by_key(|&recording| name(recording));
        let mut by_name = Self {
            tests: Vec::new(),
            test_of: vec![0; recordings.len()],
        };
        for (test, same) in (0..).zip(order.chunk_by(|&a, &b| name(a) == name(b))) {
            by_name.tests.push(same[0]);
            same.iter()
                .for_each(|&recording| by_name.test_of[recording as usize] = test);
        }
        by_name
    }
}
