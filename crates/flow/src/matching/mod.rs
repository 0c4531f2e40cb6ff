//! Bipartite matching: largest, heaviest, and cheapest among the largest.
//!
//! The engines for the largest matching share one `State`, so that each can take over from another.

mod adjacency;
mod bands;
mod batch;
mod bipartite;
mod diagonals;
mod disjoint_paths;
mod distances;
mod engines;
mod greedy;
mod hopcroft_karp;
mod kuhn;
mod push_relabel;
mod result;
mod sides;
mod state;
mod structure;
mod weighted;

pub use bipartite::Bipartite;
pub use result::Matching;
pub use sides::Pair;
pub use structure::Usage;
pub use weighted::WeightedMatching;

use self::weighted::Aim;
use crate::{Cost, Error, FlowGraph};

/// Finds a largest set of edges that share no node, and a set of as many nodes that touches every edge.
///
/// That cover is the proof: no two matched edges can use the same cover node (König, 1931). `is_left` puts
/// each node on a side. Edge direction is ignored.
///
/// Time O(VE log V) at worst and near-linear on most graphs; memory O(V + E). For the O(E√V) bound, choose
/// [`Algorithm::Dinic`](crate::Algorithm::Dinic) on a [`Bipartite`]. Nothing recurses.
///
/// # Errors
///
/// [`Error::SameSide`] names the first edge whose ends `is_left` puts together.
///
/// ```
/// use flow::petgraph::graphmap::UnGraphMap;
///
/// let skills = UnGraphMap::<_, ()>::from_edges([("cook", "soup"), ("cook", "bread"), ("baker", "bread")]);
/// let pairs = flow::bipartite_matching(&skills, |node| node == "cook" || node == "baker")?;
/// assert_eq!(pairs.len(), 2);
/// assert_eq!(pairs.mate("cook"), Some("soup"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn bipartite_matching<G: FlowGraph>(
    graph: G,
    is_left: impl FnMut(G::NodeId) -> bool,
) -> Result<Matching<G::NodeId, G::EdgeId>, Error<G::NodeId, G::EdgeId>> {
    Bipartite::from_graph(graph, is_left)?.max_matching()
}

/// Finds a matching of the greatest total weight, whatever its size, and node prices that prove it.
///
/// Weights may be integers, or floats with the guarantee that [`Cost`] states. Shortest augmenting paths, in
/// O(VE log V) at worst; a graph that holds most pairs is solved as a table, by [`assign`](crate::assign()).
///
/// # Errors
///
/// [`Error::SameSide`], [`Error::BadCost`], or [`Error::Overflow`] if the weights are too near 2¹²⁷.
///
/// ```
/// use flow::petgraph::graph::UnGraph;
///
/// let graph = UnGraph::<(), i32>::from_edges([(0, 2, 9), (0, 3, 4), (1, 2, 4)]);
/// let best = flow::heaviest_matching(&graph, |node| node.index() < 2, |edge| *edge.weight())?;
/// assert_eq!((best.len(), best.total()), (1, 9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn heaviest_matching<G: FlowGraph, W: Cost>(
    graph: G,
    is_left: impl FnMut(G::NodeId) -> bool,
    weight: impl FnMut(G::EdgeRef) -> W,
) -> Result<WeightedMatching<G::NodeId, G::EdgeId, W::Total>, Error<G::NodeId, G::EdgeId>> {
    let (bipartite, weights) = Bipartite::with_weights(graph, is_left, weight)?;
    weighted::solve(&bipartite.sides, weights, Aim::Heaviest, bipartite.options)
}

/// Finds the matching of the least total cost among those with the most edges: the assignment problem.
///
/// It costs one largest matching and one [`heaviest_matching`]. For a table, [`assign`](crate::assign()) is faster.
///
/// # Errors
///
/// [`Error::SameSide`], [`Error::BadCost`], or [`Error::Overflow`] if the costs times the size are too near 2¹²⁷.
///
/// ```
/// use flow::petgraph::graph::UnGraph;
///
/// let graph = UnGraph::<(), i32>::from_edges([(0, 2, 1), (0, 3, 4), (1, 2, 4)]);
/// let best = flow::cheapest_largest_matching(&graph, |node| node.index() < 2, |edge| *edge.weight())?;
/// assert_eq!((best.len(), best.total()), (2, 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn cheapest_largest_matching<G: FlowGraph, W: Cost>(
    graph: G,
    is_left: impl FnMut(G::NodeId) -> bool,
    cost: impl FnMut(G::EdgeRef) -> W,
) -> Result<WeightedMatching<G::NodeId, G::EdgeId, W::Total>, Error<G::NodeId, G::EdgeId>> {
    let (bipartite, costs) = Bipartite::with_weights(graph, is_left, cost)?;
    weighted::solve(&bipartite.sides, costs, Aim::CheapestLargest, bipartite.options)
}
