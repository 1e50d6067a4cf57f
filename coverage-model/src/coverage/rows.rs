//! The rows of the report, and which of them a sequence belongs to.

use std::collections::BTreeMap;

use crate::{ComponentId, EventId, Flow};

/// A cell for each row and length. The cell of length `n` is at index `n - 1`.
#[derive(Debug)]
pub(crate) struct Rows<T> {
    pub(crate) application: Vec<T>,
    pub(crate) components: Vec<Vec<T>>,
    /// Sorted by component and dialog.
    pub(crate) invocations: Vec<((ComponentId, ComponentId), Vec<T>)>,
    /// By dialog and the component that it returns to. Only pairs have these rows.
    pub(crate) returns: BTreeMap<(ComponentId, ComponentId), T>,
    /// Per opener, its place in `invocations`.
    invocation_of: Vec<Option<usize>>,
}

impl<T: Clone + Default> Rows<T> {
    pub(super) fn new(flow: &Flow, length: usize) -> Self {
        let model = flow.model();
        let row = vec![T::default(); length];
        let ends = |opener| {
            model
                .event(opener)
                .opens
                .map(|dialog| (model.event(opener).component, dialog))
        };
        let mut edges: Vec<_> = flow.invocations().filter_map(ends).collect();
        edges.sort_unstable();
        edges.dedup();
        Self {
            invocation_of: model
                .events()
                .map(|event| edges.binary_search(&ends(event)?).ok())
                .collect(),
            invocations: edges.into_iter().map(|edge| (edge, row.clone())).collect(),
            components: vec![row.clone(); model.components().len()],
            returns: BTreeMap::new(),
            application: row,
        }
    }

    /// The place in `invocations` of the row that an opener belongs to.
    pub(crate) fn invocation_of(&self, opener: EventId) -> Option<usize> {
        self.invocation_of[opener.index()]
    }

    pub(super) fn invocation_mut(&mut self, opener: EventId) -> Option<&mut Vec<T>> {
        self.invocation_of(opener)
            .map(|row| &mut self.invocations[row].1)
    }

    /// Hands `visit` the length and each cell of every beginning of `sequence`, itself included.
    #[inline]
    pub(super) fn visit_prefixes(
        &mut self,
        flow: &Flow,
        sequence: impl IntoIterator<Item = EventId>,
        mut visit: impl FnMut(usize, &mut T),
    ) {
        #[derive(Clone, Copy)]
        enum Row {
            Component,
            Invocation(usize),
            ApplicationOnly,
        }
        let relation = flow.relation();
        let mut row = Row::Component;
        let mut last = None;
        for (index, event) in sequence.into_iter().enumerate() {
            let component = relation.exits(event).component;
            if let Some(last) = last.replace(event)
                && let from = relation.exits(last)
                && from.component != component
            {
                if from.closes {
                    row = Row::ApplicationOnly;
                    if index == 1 {
                        visit(
                            2,
                            self.returns.entry((from.component, component)).or_default(),
                        );
                    }
                } else if let Row::Component = row {
                    row = self
                        .invocation_of(last)
                        .map_or(Row::ApplicationOnly, Row::Invocation);
                }
            }
            visit(index + 1, &mut self.application[index]);
            match row {
                Row::Component => visit(index + 1, &mut self.components[component.index()][index]),
                Row::Invocation(row) => visit(index + 1, &mut self.invocations[row].1[index]),
                Row::ApplicationOnly => {}
            }
        }
    }
}
