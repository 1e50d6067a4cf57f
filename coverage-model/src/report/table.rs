//! Turns the counts of a [`Coverage`] into the rows of a report.

use num_bigint::BigUint;

use super::{ComponentRow, Figure, InvocationRow, LengthFigure, ReturnRow};
use crate::coverage::Tally;
use crate::{ComponentId, Coverage};

pub(super) struct Table<'a> {
    pub(super) coverage: &'a Coverage,
    /// Generated tests ran, so each figure says what they add.
    pub(super) with_generated: bool,
}

impl Table<'_> {
    fn figure(&self, covered: Tally, total: impl Into<BigUint>) -> Figure {
        Figure {
            covered: covered.written,
            with_generated: self.with_generated.then_some(covered.passed),
            total: total.into().into(),
        }
    }

    pub(super) fn lengths(
        &self,
        covered: &[Tally],
        totals: &[BigUint],
        shortest: usize,
    ) -> Vec<LengthFigure> {
        let lengths = shortest..=self.coverage.flow().criteria().length;
        lengths
            .map(|n| LengthFigure {
                n,
                figure: self.figure(covered[n - 1], totals[n - 1].clone()),
            })
            .collect()
    }

    fn name(&self, component: ComponentId) -> String {
        self.coverage.model().component(component).name.clone()
    }

    pub(super) fn components(&self) -> Vec<ComponentRow> {
        let (model, covered, totals) = (
            self.coverage.model(),
            self.coverage.covered(),
            self.coverage.totals(),
        );
        let row = |component: ComponentId| ComponentRow {
            name: self.name(component),
            location: model.component(component).location.clone(),
            lengths: self.lengths(
                &covered.components[component.index()],
                &totals.components[component.index()],
                1,
            ),
        };
        model
            .components()
            .filter(|_| !model.is_graph())
            .map(row)
            .collect()
    }

    /// The invocation rows, and the sums of their two columns.
    pub(super) fn invocations(&self) -> (Vec<InvocationRow>, [Figure; 2]) {
        let coverage = self.coverage;
        let (flow, covered, totals) = (coverage.flow(), coverage.covered(), coverage.totals());
        let mut columns = vec![[(Tally::default(), 0_u64); 2]; totals.invocations.len()];
        let mut sums = [(Tally::default(), 0_u64); 2];
        let openings = flow
            .invocations()
            .map(|opener| (0, opener, coverage.invocation(opener)));
        let closings = flow
            .invocation_terminations()
            .map(|(opener, termination)| (1, opener, coverage.sequence(&[opener, termination])));
        for (column, opener, performed) in openings.chain(closings) {
            let Some(row) = totals.invocation_of(opener) else {
                continue;
            };
            let one = Tally::one(performed.origins());
            for (tally, total) in [&mut columns[row][column], &mut sums[column]] {
                tally.add(one);
                *total += 1;
            }
        }
        let figures =
            |cells: [(Tally, u64); 2]| cells.map(|(tally, total)| self.figure(tally, total));
        let rows = totals
            .invocations
            .iter()
            .zip(&covered.invocations)
            .zip(columns)
            .map(|((((from, to), totals), (_, covered)), cells)| {
                let [invocation, invocation_termination] = figures(cells);
                InvocationRow {
                    from: self.name(*from),
                    to: self.name(*to),
                    invocation,
                    invocation_termination,
                    lengths: self.lengths(covered, totals, 2),
                }
            });
        (rows.collect(), figures(sums))
    }

    pub(super) fn returns(&self) -> Vec<ReturnRow> {
        let row = |(&(from, to), total): (_, &BigUint)| {
            let covered = self
                .coverage
                .covered()
                .returns
                .get(&(from, to))
                .copied()
                .unwrap_or_default();
            ReturnRow {
                from: self.name(from),
                to: self.name(to),
                figure: self.figure(covered, total.clone()),
            }
        };
        self.coverage.totals().returns.iter().map(row).collect()
    }
}
