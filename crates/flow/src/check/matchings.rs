//! Checks of matchings, with covers or prices.

use std::hash::Hash;

use super::ledger::add_to;
use super::refusal::{Refusal, UNKNOWN, overflow};
use crate::{Bipartite, Integer};

/// Checks that `edges` share no node and that `cover` is as large and touches every edge. Returns the size.
///
/// # Errors
///
/// The first fault found.
///
/// ```
/// let graph = flow::Bipartite::from_edges(2, 1, [(0, 0), (1, 0)])?;
/// let best = graph.max_matching()?;
/// assert_eq!(flow::check::matching(&graph, best.pairs().map(|pair| pair.edge), best.cover()), Ok(1));
/// assert!(flow::check::matching(&graph, [0], [0]).is_err());
/// # Ok::<(), flow::Error>(())
/// ```
pub fn matching<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    graph: &Bipartite<N, E>,
    edges: impl IntoIterator<Item = E>,
    cover: impl IntoIterator<Item = N>,
) -> Result<usize, Refusal<N, E>> {
    let size = disjoint(graph, edges)?.iter().filter(|&&matched| matched).count();
    let covered = flags(graph, cover)?;
    if let Some((_, _, slot)) = all_edges(graph).find(|&(left, right, _)| !covered[left] && !covered[right]) {
        return Err(Refusal::Edge(graph.sides.edge(slot), "has no end in the cover"));
    }
    if covered.iter().filter(|&&covered| covered).count() != size {
        return Err(Refusal::Unproved("the cover is larger than the matching"));
    }
    Ok(size)
}

/// Checks that `lefts` are left nodes with fewer neighbours than their number.
///
/// # Errors
///
/// The first fault found.
pub fn hall_violator<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    graph: &Bipartite<N, E>,
    lefts: impl IntoIterator<Item = N>,
) -> Result<(), Refusal<N, E>> {
    let mut marked = flags(graph, lefts)?;
    let left_count = graph.sides.adjacency.left_count();
    if let Some(stray) = (left_count..marked.len()).find(|&node| marked[node]) {
        return Err(Refusal::Node(graph.sides.node(stray), "is not a left node"));
    }
    for (left, right, _) in all_edges(graph) {
        marked[right] |= marked[left];
    }
    let count = |side: &[bool]| side.iter().filter(|&&marked| marked).count();
    if count(&marked[left_count..]) < count(&marked[..left_count]) {
        Ok(())
    } else {
        Err(Refusal::Unproved("these nodes have enough neighbours"))
    }
}

/// Checks that `edges` share no node and that `prices` prove them heaviest. Returns their weight.
///
/// # Errors
///
/// The first fault found.
pub fn heaviest_matching<N: Copy + Eq + Hash, E: Copy + Eq + Hash, W: Integer>(
    graph: &Bipartite<N, E>,
    mut weight: impl FnMut(E) -> W,
    edges: impl IntoIterator<Item = E>,
    prices: impl IntoIterator<Item = (N, i128)>,
) -> Result<i128, Refusal<N, E>> {
    greatest_gain(graph, |edge| weight(edge).widen(), edges, prices)
}

/// Checks that `cover` proves `edges` a largest matching, and `prices` and `bonus` the cheapest of that
/// size. Returns its cost.
///
/// # Errors
///
/// The first fault found.
pub fn cheapest_largest_matching<N: Copy + Eq + Hash, E: Copy + Eq + Hash, W: Integer>(
    graph: &Bipartite<N, E>,
    mut cost: impl FnMut(E) -> W,
    edges: &[E],
    cover: impl IntoIterator<Item = N>,
    prices: impl IntoIterator<Item = (N, i128)>,
    bonus: i128,
) -> Result<i128, Refusal<N, E>> {
    let size = matching(graph, edges.iter().copied(), cover)?;
    let gain =
        greatest_gain(graph, |edge| bonus.checked_sub(cost(edge).widen()?), edges.iter().copied(), prices)?;
    bonus.checked_mul(size as i128).and_then(|earned| earned.checked_sub(gain)).ok_or_else(overflow)
}

fn greatest_gain<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    graph: &Bipartite<N, E>,
    mut gain: impl FnMut(E) -> Option<i128>,
    edges: impl IntoIterator<Item = E>,
    prices: impl IntoIterator<Item = (N, i128)>,
) -> Result<i128, Refusal<N, E>> {
    let matched = disjoint(graph, edges)?;
    let (mut price, mut bound, mut total) = (vec![0; graph.sides.node_count()], 0, 0);
    for (node, amount) in prices {
        if amount < 0 {
            return Err(Refusal::Node(node, "has a negative price"));
        }
        add_to(&mut price[graph.sides.node_number(node).ok_or(Refusal::Node(node, UNKNOWN))?], amount)?;
        add_to(&mut bound, amount)?;
    }
    for (left, right, slot) in all_edges(graph) {
        let gain = gain(graph.sides.edge(slot)).ok_or_else(overflow)?;
        // Both prices are part of `bound`, so their sum fits.
        if gain > price[left] + price[right] {
            return Err(Refusal::Edge(graph.sides.edge(slot), "gains more than the prices of its ends"));
        }
        if matched[slot] {
            add_to(&mut total, gain)?;
        }
    }
    if total == bound {
        Ok(total)
    } else {
        Err(Refusal::Unproved("the prices sum to more than the matching gains"))
    }
}

/// The numbers of both ends and the slot of every edge.
fn all_edges<N, E>(graph: &Bipartite<N, E>) -> impl Iterator<Item = (usize, usize, usize)> {
    let adjacency = &graph.sides.adjacency;
    (0..adjacency.left_count()).flat_map(move |left| {
        let right = move |slot: usize| adjacency.left_count() + adjacency.targets[slot] as usize;
        adjacency.slots(left as u32).map(move |slot| (left, right(slot), slot))
    })
}

fn flags<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    graph: &Bipartite<N, E>,
    nodes: impl IntoIterator<Item = N>,
) -> Result<Vec<bool>, Refusal<N, E>> {
    let mut flags = vec![false; graph.sides.node_count()];
    for node in nodes {
        flags[graph.sides.node_number(node).ok_or(Refusal::Node(node, UNKNOWN))?] = true;
    }
    Ok(flags)
}

/// Which slots hold `edges`, if those share no node.
fn disjoint<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    graph: &Bipartite<N, E>,
    edges: impl IntoIterator<Item = E>,
) -> Result<Vec<bool>, Refusal<N, E>> {
    let mut matched = vec![false; graph.sides.adjacency.targets.len()];
    for edge in edges {
        if std::mem::replace(&mut matched[graph.sides.slot(edge).ok_or(Refusal::Edge(edge, UNKNOWN))?], true)
        {
            return Err(Refusal::Edge(edge, super::refusal::TWICE));
        }
    }
    let mut used = vec![false; graph.sides.node_count()];
    for (left, right, _) in all_edges(graph).filter(|&(_, _, slot)| matched[slot]) {
        for node in [left, right] {
            if std::mem::replace(&mut used[node], true) {
                return Err(Refusal::Node(graph.sides.node(node), "is in two pairs"));
            }
        }
    }
    Ok(matched)
}
