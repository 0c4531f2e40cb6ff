//! The least cut that splits an undirected graph in two.
//!
//! Each round notes the cut around every single node, and then merges nodes that no lighter cut needs to part.
//! Capacities stay in their encoded form, which orders as they do. They are only added, so floats never cancel.

use std::collections::BinaryHeap;

use base::Lists;
use base::memory::{NONE, collected, enqueue, filled};
use petgraph::Undirected;
use petgraph::unionfind::UnionFind;

use crate::column::INFINITE;
use crate::error::Fault;
use crate::number::sealed::Decode;
use crate::{Amount, Capacity, Error, FlowGraph, Network};

/// Finds the least capacity of a cut that splits an undirected graph in two, and the nodes on one side of it. `None`
/// if there are fewer than two nodes. A graph that is not connected has a cut of 0.
///
/// Nagamochi and Ibaraki's contraction (1992), in at most V rounds of O(E log E) each; memory O(V + E). Integers
/// are exact, and floats are added as `f64`, so cuts that differ only by the rounding of their sums may be confused.
/// There is no short proof that no cut is lighter: that takes the V − 1 flows of a
/// [`gomory_hu_tree`](crate::gomory_hu_tree).
///
/// # Errors
///
/// [`Error::BadCapacity`] names the edge. If every cut is infinite, [`Error::Unbounded`] gives a path of infinite
/// edges between the first two nodes. A least cut too large for its type gives [`Error::Overflow`].
///
/// ```
/// use flow::petgraph::graphmap::UnGraphMap;
///
/// let roads = UnGraphMap::<_, _>::from_edges([("a", "b", 5), ("b", "c", 1), ("c", "d", 4), ("d", "a", 2)]);
/// let (width, side) = flow::global_min_cut(&roads, |(_, _, width)| *width)?.unwrap();
/// assert_eq!((width, side), (3, vec!["a", "b"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn global_min_cut<G: FlowGraph<EdgeType = Undirected>, C: Capacity>(
    graph: G,
    capacity: impl FnMut(G::EdgeRef) -> C,
) -> Result<Option<(C::Amount, Vec<G::NodeId>)>, Error<G::NodeId, G::EdgeId>> {
    let network = Network::from_graph(graph, capacity)?;
    let (shape, count) = (&*network.shape, network.node_count());
    if count < 2 {
        return Ok(None);
    }
    let edges = || shape.arcs.ends().zip(shape.arcs.capacity.iter()).step_by(2);
    let (least, side) = least_cut::<C::Amount>(count, collected(edges())?)?;
    // The greatest finite capacity also stands for those that were too large to encode.
    if least >= INFINITE - 1 {
        let infinite = edges().map(|(ends, capacity)| (ends, i128::from(capacity == INFINITE)));
        if least_cut::<i128>(count, collected(infinite)?)?.0 > 0 {
            network.max_flow(shape.node(0), shape.node(1))?;
        }
        return Err(Error::Overflow);
    }
    let side = (0..count).filter(|&node| side[node]).map(|node| shape.node(node as u32));
    Ok(Some((C::Amount::from_bits(least), side.collect())))
}

/// Its ends and its encoded capacity.
type Edge = ((u32, u32), i128);

/// A sum that is too large counts as infinite.
fn sum<A: Amount>(a: i128, b: i128) -> i128 {
    if a.max(b) == INFINITE {
        return INFINITE;
    }
    A::from_bits(a).plus_checked(A::from_bits(b)).map_or(INFINITE, A::bits)
}

/// The capacity of a least cut, and which nodes are on the side of node 0.
fn least_cut<A: Amount>(mut count: usize, mut edges: Vec<Edge>) -> Result<(i128, Vec<bool>), Fault> {
    // For each of the caller's nodes, the node that it has been merged into.
    let mut owners = collected(0..count as u32)?;
    let (mut least, mut side) = (INFINITE, Vec::new());
    while count > 1 && least > 0 {
        simplify::<A>(&mut edges);
        let mut degrees = filled(count, 0)?;
        for &((a, b), capacity) in &edges {
            for end in [a, b] {
                degrees[end as usize] = sum::<A>(degrees[end as usize], capacity);
            }
        }
        if let Some((degree, node)) = degrees.iter().copied().zip(0..).min()
            && degree < least
        {
            least = degree;
            side = collected(owners.iter().map(|&owner| (owner == node) == (owners[0] == node)))?;
        }

        let mut merged = UnionFind::new(count);
        merge_well_connected::<A>(count, &edges, least, &mut merged)?;
        merge_followers::<A>(&edges, &degrees, &mut merged)?;
        let mut numbers = filled(count, NONE)?;
        count = 0;
        let ends = edges.iter_mut().flat_map(|((a, b), _)| [a, b]);
        for node in owners.iter_mut().chain(ends) {
            let number = &mut numbers[merged.find_mut(*node) as usize];
            if *number == NONE {
                *number = count as u32;
                count += 1;
            }
            *node = *number;
        }
    }
    Ok((least, side))
}

/// Drops loops and joins parallel edges.
fn simplify<A: Amount>(edges: &mut Vec<Edge>) {
    edges.retain_mut(|((a, b), _)| {
        (*a, *b) = (*a.min(b), *a.max(b));
        a != b
    });
    edges.sort_unstable();
    edges.dedup_by(|next, kept| {
        let is_parallel = next.0 == kept.0;
        if is_parallel {
            kept.1 = sum::<A>(kept.1, next.1);
        }
        is_parallel
    });
}

/// Visits next the node that is most strongly tied to those before it. When an edge brings a node's tie up to some
/// amount, that much can flow between its ends, so no cut below `least` parts them once the tie reaches `least`.
fn merge_well_connected<A: Amount>(
    count: usize,
    edges: &[Edge],
    least: i128,
    merged: &mut UnionFind<u32>,
) -> Result<(), Fault> {
    // Edge e has its ends at 2e and 2e + 1.
    let mut ends = filled(2 * edges.len(), 0)?;
    for (edge, &((a, b), _)) in edges.iter().enumerate() {
        (ends[2 * edge], ends[2 * edge + 1]) = (a, b);
    }
    let incident = Lists::positions(count, &ends)?;
    let (mut ties, mut visited) = (filled(count, 0)?, filled(count, false)?);
    let mut waiting = BinaryHeap::from(collected((0..count as u32).map(|node| (0, node)))?);
    let mut last_two = [0; 2];
    while let Some((_, node)) = waiting.pop() {
        if std::mem::replace(&mut visited[node as usize], true) {
            continue;
        }
        last_two = [last_two[1], node];
        for &end in &incident[node as usize] {
            let other = ends[end as usize ^ 1];
            if !visited[other as usize] {
                let tie = &mut ties[other as usize];
                *tie = sum::<A>(*tie, edges[end as usize / 2].1);
                enqueue(&mut waiting, (*tie, other))?;
                if *tie >= least {
                    merged.union(node, other);
                }
            }
        }
    }
    // The cut around the last node is the least that parts it from the one before (Stoer and Wagner, 1997). So a
    // round always merges something, however floats are rounded.
    merged.union(last_two[0], last_two[1]);
    Ok(())
}

/// A node with half its capacity on one edge can follow that edge's other end across a cut at no cost (Padberg and
/// Rinaldi, 1990). Without this a ring would take a round for each node. The edges must share no end.
fn merge_followers<A: Amount>(
    edges: &[Edge],
    degrees: &[i128],
    merged: &mut UnionFind<u32>,
) -> Result<(), Fault> {
    let mut taken = filled(degrees.len(), false)?;
    for &((a, b), capacity) in edges {
        let degree = degrees[a as usize].min(degrees[b as usize]);
        let is_free = !taken[a as usize] && !taken[b as usize];
        if is_free && degree != INFINITE && sum::<A>(capacity, capacity) >= degree {
            (taken[a as usize], taken[b as usize]) = (true, true);
            merged.union(a, b);
        }
    }
    Ok(())
}
