//! The rural postman problem: a cheap closed walk from a depot that uses every required link.
//!
//! Where the required links hang together with the depot, balancing them by minimum-cost flow is
//! optimal. Otherwise the problem is NP-hard, and each island is joined by its shortest approach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::budget::{Budget, PLANNED_STEP};
use super::network::{Link, cheapest_flow};
use crate::Diagnostic;

/// The node where the walk begins and ends.
pub(super) const DEPOT: usize = 0;

/// A fresh balance is cheaper, but may drop a link that held an island. After this many, the links
/// in use are kept.
const FRESH_BALANCES: usize = 3;

/// The links of the walk in order, as indices into `required` followed by `optional`.
///
/// Every node must reach the depot by optional links, and the depot must reach the start of every
/// required link.
pub(super) fn walk(
    nodes: usize,
    required: &[Link],
    optional: &[Link],
    budget: &mut Budget,
) -> Result<Vec<usize>, Diagnostic> {
    let links = [required, optional].concat();
    let mut kept = vec![0; links.len()];
    kept[..required.len()].fill(1);
    for round in 0.. {
        let uses = balance(nodes, &links, &kept, required.len(), budget)?;
        let bridges = bridges(nodes, &links, &uses, required.len());
        if bridges.is_empty() {
            budget.spend(uses.iter().sum::<i64>() as usize, PLANNED_STEP)?;
            return Ok(circuit(nodes, &links, uses));
        }
        if round >= FRESH_BALANCES {
            kept = uses;
        }
        for bridge in bridges {
            kept[bridge] += 1;
        }
    }
    unreachable!("once the links in use are kept, one more round joins every island")
}

/// Adds optional links until every node is left as often as it is entered.
fn balance(
    nodes: usize,
    links: &[Link],
    kept: &[i64],
    first_optional: usize,
    budget: &mut Budget,
) -> Result<Vec<i64>, Diagnostic> {
    let mut surplus = vec![0; nodes];
    for (link, uses) in links.iter().zip(kept) {
        surplus[link.from] -= uses;
        surplus[link.to] += uses;
    }
    let added = cheapest_flow(&links[first_optional..], surplus, budget)?
        .expect("there is a way from anywhere through the depot to every required link");
    let mut uses = kept.to_vec();
    for (uses, added) in uses[first_optional..].iter_mut().zip(added) {
        *uses += added;
    }
    Ok(uses)
}

fn outgoing(nodes: usize, links: &[Link], wanted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut outgoing = vec![Vec::new(); nodes];
    for index in (0..links.len()).filter(|&index| wanted(index)) {
        outgoing[links[index].from].push(index);
    }
    outgoing
}

/// Optional links that lead from the depot's island to all others, nearest first.
fn bridges(nodes: usize, links: &[Link], uses: &[i64], first_optional: usize) -> Vec<usize> {
    let used = outgoing(nodes, links, |link| uses[link] > 0);
    let optional = outgoing(nodes, links, |link| link >= first_optional);
    let mut joined = vec![false; nodes];
    let mut distance = vec![i64::MAX; nodes];
    let mut approach: Vec<Option<usize>> = vec![None; nodes];
    let mut bridges = Vec::new();
    let mut queue = BinaryHeap::from([Reverse((0, DEPOT))]);
    while let Some(Reverse((here, node))) = queue.pop() {
        if here > distance[node] {
            continue;
        }
        if !joined[node] && (node == DEPOT || !used[node].is_empty()) {
            let mut joining = vec![node];
            let mut back = node;
            while let Some(link) = approach[back].filter(|_| !joined[back]) {
                bridges.push(link);
                back = links[link].from;
                joining.push(back);
            }
            // An island is balanced, so each of its nodes leads to all the others.
            while let Some(member) = joining.pop() {
                if !std::mem::replace(&mut joined[member], true) {
                    distance[member] = 0;
                    queue.push(Reverse((0, member)));
                    joining.extend(used[member].iter().map(|&link| links[link].to));
                }
            }
            continue;
        }
        for &link in &optional[node] {
            let Link { to, cost, .. } = links[link];
            // A tie goes to the island that joined last: a chain needs fewer ways back than a star.
            if here + cost <= distance[to] {
                approach[to] = Some(link);
            }
            if here + cost < distance[to] {
                distance[to] = here + cost;
                queue.push(Reverse((here + cost, to)));
            }
        }
    }
    bridges
}

/// Hierholzer's algorithm.
fn circuit(nodes: usize, links: &[Link], mut uses: Vec<i64>) -> Vec<usize> {
    let outgoing = outgoing(nodes, links, |link| uses[link] > 0);
    let mut spent = vec![0; nodes];
    let (mut trail, mut circuit) = (Vec::<usize>::new(), Vec::new());
    loop {
        let node = trail.last().map_or(DEPOT, |&link| links[link].to);
        if let Some(&link) = outgoing[node].get(spent[node]) {
            uses[link] -= 1;
            spent[node] += usize::from(uses[link] == 0);
            trail.push(link);
        } else if let Some(link) = trail.pop() {
            circuit.push(link);
        } else {
            circuit.reverse();
            return circuit;
        }
    }
}
