//! Graphs that need not be bipartite: a largest matching, and whether there are two sides.

mod bipartition;
mod blossom;
mod graph;
mod links;
mod result;

pub use bipartition::Bipartition;
pub use graph::GeneralGraph;
pub use result::GeneralMatching;

use crate::{Error, FlowGraph};

/// Finds a largest set of edges that share no node, in any graph, and a barrier that proves it.
///
/// Without the barrier's nodes the graph falls into parts. Each part of odd size leaves a node single or
/// matched into the barrier, so at least (odd parts − barrier nodes) nodes stay single in every matching
/// (Tutte, 1947; Berge, 1958). This one leaves exactly so many. Edge direction and loops are ignored.
///
/// Edmonds' blossom algorithm: time O(VE log V) at worst and near-linear on most graphs, memory O(V + E).
/// Nothing recurses. For a deadline, or for plain indices, start from a [`GeneralGraph`].
///
/// # Errors
///
/// [`Error::TooLarge`] or [`Error::OutOfMemory`].
///
/// ```
/// use flow::petgraph::graphmap::UnGraphMap;
///
/// let friends = UnGraphMap::<_, ()>::from_edges([("a", "b"), ("b", "c"), ("c", "a"), ("a", "d")]);
/// let pairs = flow::maximum_matching(&friends)?;
/// assert_eq!((pairs.len(), pairs.mate("b")), (2, Some("c")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn maximum_matching<G: FlowGraph>(
    graph: G,
) -> Result<GeneralMatching<G::NodeId, G::EdgeId>, Error<G::NodeId, G::EdgeId>> {
    GeneralGraph::from_graph(graph)?.max_matching()
}

/// Splits the nodes into two sides so that every edge crosses, or finds an odd cycle, which rules that out.
///
/// The first node of each connected part goes left. Edge direction is ignored. O(V + E).
///
/// # Errors
///
/// [`Error::TooLarge`] or [`Error::OutOfMemory`].
///
/// ```
/// use flow::Bipartition;
/// use flow::petgraph::graphmap::UnGraphMap;
///
/// let mut graph = UnGraphMap::<_, ()>::from_edges([('a', 'b'), ('b', 'c')]);
/// assert_eq!(flow::bipartition(&graph)?, Bipartition::Sides { left: vec!['a', 'c'], right: vec!['b'] });
/// graph.add_edge('c', 'a', ());
/// assert!(matches!(flow::bipartition(&graph)?, Bipartition::OddCycle { nodes, .. } if nodes.len() == 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn bipartition<G: FlowGraph>(
    graph: G,
) -> Result<Bipartition<G::NodeId, G::EdgeId>, Error<G::NodeId, G::EdgeId>> {
    GeneralGraph::from_graph(graph)?.bipartition()
}
