//! Minimum-cost flow.

pub(crate) mod engines;
mod greatest;
mod incremental;
mod network;
mod paths;
pub(crate) mod problem;
mod result;
mod scaling;
pub(crate) mod simplex;
mod thresholds;

pub use greatest::MinCostMaxFlow;
pub use incremental::IncrementalCostFlow;
pub use network::CostNetwork;
pub use result::CostFlow;

use crate::{Capacity, Cost, Error, FlowGraph, Integer};

/// Finds a cheapest flow in which each node sends out its supply, and node potentials that prove it.
///
/// A negative supply is a demand. Costs may be negative, and so may cycles. Supplies and capacities
/// are integers. Costs may also be floats, with the guarantee that [`Cost`] states. For lower bounds or edits,
/// start from [`CostNetwork::from_graph`].
///
/// The potentials are the proof. Call an edge's cost plus the potential of its tail, less that of its head,
/// its reduced cost: edges where it is negative are full, and those where it is positive are at their lower
/// bound, so no cycle of changes saves anything.
///
/// If the costs lie on the nodes, or on the edges of one node, it takes O(log V) max-flows. Where there are few units to
/// send, each takes a [shortest path](crate::Algorithm::Hungarian), in O(E log V). Other networks go to the network
/// simplex, or to [cost scaling](crate::Algorithm::CostScaling) if that takes too long or is likely to. Memory O(V + E).
///
/// # Errors
///
/// [`Error::Unbalanced`] gives both totals. [`Error::Infeasible`] and [`Error::Unbounded`] come with their
/// proofs. [`Error::BadCapacity`], [`Error::BadCost`] and [`Error::Undirected`] name the edge.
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
pub fn min_cost_flow<G: FlowGraph, S: Integer, C: Capacity<Amount = i128>, W: Cost>(
    graph: G,
    supply: impl FnMut(G::NodeId) -> S,
    capacity: impl FnMut(G::EdgeRef) -> C,
    cost: impl FnMut(G::EdgeRef) -> W,
) -> Result<CostFlow<G::NodeId, G::EdgeId, W::Total>, Error<G::NodeId, G::EdgeId>> {
    CostNetwork::from_graph(graph, supply, capacity, cost)?.min_cost_flow()
}

/// Sends as much as can be from `source` to `sink`, and among such flows finds a cheapest.
///
/// A minimum cut proves the value, and potentials the cost. The result also gives its paths, and the least cost of
/// every smaller amount. To send no more than a limit, use [`CostNetwork::min_cost_flow_up_to`].
///
/// It costs one [`max_flow`](crate::max_flow()) and one [`min_cost_flow`].
///
/// # Errors
///
/// As those two. [`Error::Unbounded`] holds an infinite path or a negative cycle.
///
/// ```
/// use flow::petgraph::graph::DiGraph;
///
/// // Each road has a capacity and a cost.
/// let roads = DiGraph::<(), (u32, i32)>::from_edges([(0, 1, (2, 1)), (1, 2, (9, 1)), (0, 2, (1, 5))]);
/// let best = flow::min_cost_max_flow(&roads, 0.into(), 2.into(), |road| road.weight().0, |road| road.weight().1)?;
/// assert_eq!((best.value(), best.cost()), (3, 9));
/// assert_eq!(best.curve()?, [(0, 0), (2, 4), (3, 9)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn min_cost_max_flow<G: FlowGraph, C: Capacity<Amount = i128>, W: Cost>(
    graph: G,
    source: G::NodeId,
    sink: G::NodeId,
    capacity: impl FnMut(G::EdgeRef) -> C,
    cost: impl FnMut(G::EdgeRef) -> W,
) -> Result<MinCostMaxFlow<G::NodeId, G::EdgeId, W::Total>, Error<G::NodeId, G::EdgeId>> {
    CostNetwork::from_graph(graph, |_| 0, capacity, cost)?.min_cost_max_flow(source, sink)
}
