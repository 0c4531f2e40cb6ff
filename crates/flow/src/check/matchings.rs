//! Checks of matchings, with covers or prices.

use std::cmp::Ordering;
use std::hash::Hash;

use super::margin::{Sizes, total_of};
use super::refusal::{Refusal, UNKNOWN, overflow};
use crate::number::sealed::Decode;
use crate::{Amount, Bipartite, Cost};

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
/// Floats are held to the tolerance that [`Cost`] states.
///
/// # Errors
///
/// The first fault found.
pub fn heaviest_matching<N: Copy + Eq + Hash, E: Copy + Eq + Hash, W: Cost>(
    graph: &Bipartite<N, E>,
    mut weight: impl FnMut(E) -> W,
    edges: impl IntoIterator<Item = E>,
    prices: impl IntoIterator<Item = (N, W::Total)>,
) -> Result<W::Total, Refusal<N, E>> {
    let zero = W::Total::from_bits(0);
    let cost = least_cost(graph, |edge| zero.minus(total_of(weight(edge))?), edges, prices, zero)?;
    zero.minus(cost).ok_or_else(overflow)
}

/// Checks that `cover` proves `edges` a largest matching, and `prices` and `bonus` the cheapest of that
/// size. Returns its cost.
///
/// # Errors
///
/// The first fault found.
pub fn cheapest_largest_matching<N: Copy + Eq + Hash, E: Copy + Eq + Hash, W: Cost>(
    graph: &Bipartite<N, E>,
    mut cost: impl FnMut(E) -> W,
    edges: &[E],
    cover: impl IntoIterator<Item = N>,
    prices: impl IntoIterator<Item = (N, W::Total)>,
    bonus: W::Total,
) -> Result<W::Total, Refusal<N, E>> {
    matching(graph, edges.iter().copied(), cover)?;
    least_cost(graph, |edge| total_of(cost(edge)), edges.iter().copied(), prices, bonus)
}

/// The cost of `edges`, if the prices show that no matching gains more, where a pair gains `bonus` less its cost.
fn least_cost<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount>(
    graph: &Bipartite<N, E>,
    mut cost: impl FnMut(E) -> Option<A>,
    edges: impl IntoIterator<Item = E>,
    prices: impl IntoIterator<Item = (N, A)>,
    bonus: A,
) -> Result<A, Refusal<N, E>> {
    let matched = disjoint(graph, edges)?;
    let zero = A::from_bits(0);
    let mut price = vec![zero; graph.sides.node_count()];
    for (node, amount) in prices {
        if amount < zero {
            return Err(Refusal::Node(node, "has a negative price"));
        }
        let sum = &mut price[graph.sides.node_number(node).ok_or(Refusal::Node(node, UNKNOWN))?];
        *sum = sum.plus_checked(amount).ok_or_else(overflow)?;
    }
    let mut cost_at = |slot| cost(graph.sides.edge(slot)).ok_or_else(overflow);
    let mut sizes = Sizes::default();
    if A::IS_FLOAT {
        for (slot, &is_matched) in matched.iter().enumerate() {
            sizes.note(cost_at(slot)?, is_matched);
        }
    }
    let tolerance = sizes.tolerance(price.len());

    let too_high = || Refusal::Unproved("the prices sum to more than the matching gains");
    let mut is_single = vec![true; price.len()];
    let mut total = zero;
    for (left, right, slot) in all_edges(graph) {
        let cost = cost_at(slot)?;
        match tolerance.compare_with_prices(cost, bonus, [price[left], price[right]]).ok_or_else(overflow)? {
            Ordering::Less => {
                return Err(Refusal::Edge(graph.sides.edge(slot), "gains more than the prices of its ends"));
            }
            Ordering::Greater if matched[slot] => return Err(too_high()),
            _ => {}
        }
        if matched[slot] {
            total = total.plus_checked(cost).ok_or_else(overflow)?;
            is_single[left] = false;
            is_single[right] = false;
        }
    }
    let has_idle_price = price.iter().zip(is_single).any(|(&price, is_single)| is_single && price != zero);
    if has_idle_price { Err(too_high()) } else { Ok(total) }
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
