//! Minimum-cost flow.

mod hub;
mod network;
mod pricing;
pub(crate) mod simplex;
mod start;
mod tree;

pub use network::{CostFlow, CostNetwork};

use crate::{Capacity, Error, FlowGraph, Integer};

/// Finds a cheapest flow in which each node sends out its supply, and node potentials that prove it.
///
/// A negative supply is a demand. Costs may be negative, and so may cycles. All numbers are integers; scale
/// decimals first. For lower bounds, start from [`CostNetwork::from_graph`].
///
/// The potentials are the proof. Call an edge's cost plus the potential of its tail, less that of its head,
/// its reduced cost: edges where it is negative are full, and those where it is positive are at their lower
/// bound, so no cycle of changes saves anything.
///
/// Network simplex, with strongly feasible trees so that it cannot cycle. A pivot costs O(V + E) at worst
/// and about √E in practice, and there are typically a few pivots for each edge. If they prove dear
/// on a circulation, [shortest paths](crate::Algorithm::Hungarian) are tried. Memory O(V + E).
///
/// # Errors
///
/// [`Error::Unbalanced`] gives both totals. [`Error::Infeasible`] and [`Error::Unbounded`] come with their
/// proofs. [`Error::BadCapacity`] and [`Error::Undirected`] name the edge.
///
/// ```
/// use flow::petgraph::graph::DiGraph;
///
/// // Each road has a capacity and a cost.
/// let roads = DiGraph::<(), (u32, i32)>::from_edges([(0, 1, (2, 1)), (1, 2, (9, 1)), (0, 2, (9, 5))]);
/// let supply = [3, 0, -3];
/// let best = flow::min_cost_flow(&roads, |node| supply[node.index()], |road| road.weight().0, |road| road.weight().1)?;
/// assert_eq!(best.cost(), 2 * 2 + 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn min_cost_flow<G: FlowGraph, S: Integer, C: Capacity<Amount = i128>, W: Integer>(
    graph: G,
    supply: impl FnMut(G::NodeId) -> S,
    capacity: impl FnMut(G::EdgeRef) -> C,
    cost: impl FnMut(G::EdgeRef) -> W,
) -> Result<CostFlow<G::NodeId, G::EdgeId>, Error<G::NodeId, G::EdgeId>> {
    CostNetwork::from_graph(graph, supply, capacity, cost)?.min_cost_flow()
}
