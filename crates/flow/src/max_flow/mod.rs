//! Maximum and minimum flows.
//!
//! [`Network`] holds what the caller stated. `expand` rewrites node capacities and several terminals as
//! plain arcs, `fixed_point` turns floats into integers, `bounds` removes lower bounds, and `plain` solves
//! what is left: `sample` thins out dense networks, `terminals` bounds the numbers, `build` makes the residual
//! graph in `adjacency`, and the `engines` run on it. A `lattice` has a residual graph of its own for the same engines.

mod adjacency;
pub(crate) mod bounds;
mod build;
mod cut_tree;
mod draw;
mod engines;
mod expand;
mod fixed_point;
mod incremental;
mod lattice;
mod network;
pub(crate) mod parted;
pub(crate) mod paths;
mod plain;
mod result;
mod sample;
mod terminals;
mod walk;

pub use cut_tree::{CutTree, gomory_hu_tree};
pub use incremental::IncrementalFlow;
pub use lattice::{Lattice, LatticeCostFlow, LatticeEdge, LatticeFlow, Side};
pub use network::Network;
pub use result::{Cut, Flow, Path};

use crate::{Capacity, Error, FlowGraph};

/// Finds a greatest flow from `source` to `sink`, and a cut of the same capacity.
///
/// The cut is the proof: all flow must cross it, so no flow can be greater (Ford and Fulkerson, 1956).
/// An undirected edge carries flow either way. For several terminals, node capacities, lower bounds or a
/// named engine, start from [`Network::from_graph`].
///
/// Time O(V²E) at worst and near-linear on most graphs; memory O(V + E). Nothing recurses.
///
/// # Floats
///
/// Float capacities are turned into 128-bit fixed-point numbers, so the search always ends. If they all fit,
/// which is so when the greatest is at most 2⁶⁴/E times the least nonzero one, the cut is a true minimum
/// cut for the exact binary values, and each amount is exact before it is rounded to `f64`. Otherwise
/// the value may be too low, by at most E³ parts in 2¹¹⁰. No edge ever carries more than its capacity.
///
/// # Errors
///
/// [`Error::UnknownNode`], [`Error::SourceIsSink`] and [`Error::BadCapacity`] name the culprit.
/// [`Error::Unbounded`] gives a path of infinite edges. Totals near 2¹²⁷ give [`Error::Overflow`].
///
/// ```
/// use flow::petgraph::graph::DiGraph;
///
/// let graph = DiGraph::<(), u8>::from_edges([(0, 1, 200), (0, 1, 100), (1, 2, 250), (1, 2, 250)]);
/// let best = flow::max_flow(&graph, 0.into(), 2.into(), |edge| *edge.weight())?;
/// assert_eq!(best.value(), 300);
/// assert_eq!(best.min_cut().side, [0.into()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn max_flow<G: FlowGraph, C: Capacity>(
    graph: G,
    source: G::NodeId,
    sink: G::NodeId,
    capacity: impl FnMut(G::EdgeRef) -> C,
) -> Result<Flow<C::Amount, G::NodeId, G::EdgeId>, Error<G::NodeId, G::EdgeId>> {
    Network::from_graph(graph, capacity)?.max_flow(source, sink)
}
