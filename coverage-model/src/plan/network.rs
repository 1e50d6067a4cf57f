//! Minimum-cost flow over links of unlimited capacity.
//!
//! This is the primal-dual method: one shortest-path search fixes the price of the next unit, and
//! then everything that can be sent at that price is sent. Routes through an interface have few
//! distinct lengths, so there are few rounds however much flows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::budget::{Budget, GLANCE};
use crate::Diagnostic;

/// A directed link between two nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) cost: i64,
}

/// How often to use each link so that every surplus (positive) meets a deficit (negative) at the
/// least cost. `None` if the links do not allow it.
pub(super) fn cheapest_flow(
    links: &[Link],
    surplus: Vec<i64>,
    budget: &mut Budget,
) -> Result<Option<Vec<i64>>, Diagnostic> {
    let mut moves = vec![Vec::new(); surplus.len()];
    for (index, link) in links.iter().enumerate() {
        let (link, Link { from, to, cost }) = (index, *link);
        moves[from].push(Move {
            link,
            to,
            cost,
            undoes: false,
        });
        moves[to].push(Move {
            link,
            to: from,
            cost: -cost,
            undoes: true,
        });
    }
    let mut network = Network {
        flow: vec![0; links.len()],
        price: vec![0; surplus.len()],
        moves,
        surplus,
    };
    while network.surplus.iter().any(|&units| units > 0) {
        if network.raise_prices().is_none() {
            return Ok(None);
        }
        loop {
            budget.spend(2 * links.len(), GLANCE)?;
            if !network.send_along_shortest_paths() {
                break;
            }
        }
    }
    Ok(Some(network.flow))
}

/// Using a link once more, or once less.
#[derive(Clone, Copy)]
struct Move {
    link: usize,
    to: usize,
    cost: i64,
    undoes: bool,
}

struct Network {
    moves: Vec<Vec<Move>>,
    flow: Vec<i64>,
    surplus: Vec<i64>,
    /// Potentials that keep the net cost of every possible move from being negative.
    price: Vec<i64>,
}

impl Network {
    fn capacity(&self, step: &Move) -> i64 {
        if step.undoes {
            self.flow[step.link]
        } else {
            i64::MAX
        }
    }

    fn net_cost(&self, from: usize, step: &Move) -> i64 {
        step.cost + self.price[from] - self.price[step.to]
    }

    fn is_free(&self, from: usize, step: &Move) -> bool {
        self.net_cost(from, step) == 0 && self.capacity(step) > 0
    }

    fn sources(&self) -> Vec<usize> {
        (0..self.surplus.len())
            .filter(|&node| self.surplus[node] > 0)
            .collect()
    }

    /// Makes the cheapest way to every deficit free. Fails if none can be reached.
    fn raise_prices(&mut self) -> Option<()> {
        let mut distance = vec![i64::MAX; self.price.len()];
        let mut queue = BinaryHeap::new();
        for source in self.sources() {
            distance[source] = 0;
            queue.push(Reverse((0, source)));
        }
        let mut farthest = None;
        while let Some(Reverse((here, node))) = queue.pop() {
            if here > distance[node] {
                continue;
            }
            if self.surplus[node] < 0 {
                farthest = Some(here);
            }
            for step in self.moves[node]
                .iter()
                .filter(|step| self.capacity(step) > 0)
            {
                let there = here + self.net_cost(node, step);
                if there < distance[step.to] {
                    distance[step.to] = there;
                    queue.push(Reverse((there, step.to)));
                }
            }
        }
        let farthest = farthest?;
        for (price, distance) in self.price.iter_mut().zip(distance) {
            *price += distance.min(farthest);
        }
        Some(())
    }

    /// One phase of Dinic's algorithm over the free moves. Says whether anything was sent.
    fn send_along_shortest_paths(&mut self) -> bool {
        let sources = self.sources();
        let levels = self.levels(&sources);
        let mut tried = vec![0; levels.len()];
        let mut sent = false;
        for source in sources {
            let mut path: Vec<Move> = Vec::new();
            while self.surplus[source] > 0 {
                let node = path.last().map_or(source, |step| step.to);
                if self.surplus[node] < 0 {
                    self.send(source, &path, node);
                    path.clear();
                    sent = true;
                } else if let Some(step) = self.moves[node].get(tried[node]) {
                    if levels[step.to] == levels[node] + 1 && self.is_free(node, step) {
                        path.push(*step);
                    } else {
                        tried[node] += 1;
                    }
                } else if path.pop().is_some() {
                    tried[path.last().map_or(source, |step| step.to)] += 1;
                } else {
                    break;
                }
            }
        }
        sent
    }

    /// How many free moves each node is from a source.
    fn levels(&self, sources: &[usize]) -> Vec<usize> {
        let mut levels = vec![usize::MAX; self.price.len()];
        for &source in sources {
            levels[source] = 0;
        }
        let mut queue: VecDeque<usize> = sources.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            for step in &self.moves[node] {
                if levels[step.to] == usize::MAX && self.is_free(node, step) {
                    levels[step.to] = levels[node] + 1;
                    queue.push_back(step.to);
                }
            }
        }
        levels
    }

    fn send(&mut self, source: usize, path: &[Move], sink: usize) {
        let wanted = self.surplus[source].min(-self.surplus[sink]);
        let units = path
            .iter()
            .map(|step| self.capacity(step))
            .fold(wanted, i64::min);
        for step in path {
            self.flow[step.link] += if step.undoes { -units } else { units };
        }
        self.surplus[source] -= units;
        self.surplus[sink] += units;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NODES: usize = 6;

    /// Tries every way to match the units with each other, at shortest-path prices.
    fn best_matching(distance: &[[i64; NODES]], from: &[usize], to: &mut Vec<usize>) -> i64 {
        let Some((&source, rest)) = from.split_first() else {
            return 0;
        };
        let costs = (0..to.len()).map(|index| {
            let sink = to.remove(index);
            let cost = distance[source][sink] + best_matching(distance, rest, to);
            to.insert(index, sink);
            cost
        });
        costs.min().unwrap()
    }

    proptest! {
        #[test]
        fn the_flow_balances_at_the_cost_of_the_best_matching(
            links in prop::collection::vec((0..NODES, 0..NODES, 0..6i64), 0..20),
            units in prop::collection::vec((0..NODES, 0..NODES), 0..6),
        ) {
            const FAR: i64 = 1 << 30;
            let links: Vec<_> = links.into_iter().map(|(from, to, cost)| Link { from, to, cost }).collect();
            let mut distance = [[FAR; NODES]; NODES];
            for (node, row) in distance.iter_mut().enumerate() {
                row[node] = 0;
                for link in links.iter().cycle().take(links.len() * NODES) {
                    row[link.to] = row[link.to].min(row[link.from] + link.cost);
                }
            }
            let mut surplus = vec![0; NODES];
            for &(from, to) in &units {
                surplus[from] += 1;
                surplus[to] -= 1;
            }
            let (from, mut to): (Vec<_>, Vec<_>) = units.into_iter().unzip();
            let best = best_matching(&distance, &from, &mut to);

            let flow = cheapest_flow(&links, surplus.clone(), &mut Budget::new()).unwrap();
            prop_assert_eq!(flow.is_some(), best < FAR);
            if let Some(flow) = flow {
                let mut cost = 0;
                for (link, units) in links.iter().zip(flow) {
                    prop_assert!(units >= 0);
                    surplus[link.from] -= units;
                    surplus[link.to] += units;
                    cost += units * link.cost;
                }
                prop_assert_eq!((cost, surplus), (best, vec![0; NODES]));
            }
        }
    }
}
