//! Reading a petgraph graph, whatever its type's quirks.

use std::hash::Hash;

use base::memory::{MAX_ITEMS, NONE, filled, push};
use petgraph::visit::{EdgeRef, GraphBase, GraphProp, IntoEdges, IntoNodeIdentifiers, NodeIndexable};

use crate::Error;
use crate::error::Fault;
use crate::ids::Ids;

/// A graph that this crate can read. It is implemented for every type that qualifies.
///
/// That includes references to petgraph's `Graph`, `StableGraph`, `GraphMap`, `Csr`, `MatrixGraph` and
/// `adj::List`, directed or not, and the `Reversed`, `UndirectedAdaptor`, `NodeFiltered` and
/// `EdgeFiltered` views of them.
pub trait FlowGraph:
    GraphBase<NodeId: Eq + Hash, EdgeId: Eq + Hash> + GraphProp + IntoEdges + IntoNodeIdentifiers + NodeIndexable
{
}

impl<G> FlowGraph for G where
    G: GraphBase<NodeId: Eq + Hash, EdgeId: Eq + Hash>
        + GraphProp
        + IntoEdges
        + IntoNodeIdentifiers
        + NodeIndexable
{
}

pub(crate) type GraphError<G> = Error<<G as GraphBase>::NodeId, <G as GraphBase>::EdgeId>;

pub(crate) fn nodes_of<G: FlowGraph>(graph: G) -> Result<Vec<G::NodeId>, Fault> {
    let mut nodes = Vec::new();
    for node in graph.node_identifiers() {
        push(&mut nodes, node)?;
    }
    if nodes.len() > MAX_ITEMS { Err(Fault::TooLarge) } else { Ok(nodes) }
}

/// Calls `visit` once for each edge, with the positions of its ends in `nodes`. Returns the edges' ids in that order.
pub(crate) fn for_each_edge<G: FlowGraph>(
    graph: G,
    nodes: &[G::NodeId],
    mut visit: impl FnMut(u32, u32, G::EdgeRef) -> Result<(), GraphError<G>>,
) -> Result<Ids<G::EdgeId>, GraphError<G>> {
    // Indices can have holes, and `node_bound` is too small for a MatrixGraph with removed nodes.
    let bound = nodes.iter().map(|&node| graph.to_index(node) + 1).max().unwrap_or(0);
    let mut positions = filled(bound, NONE)?;
    for (position, &node) in nodes.iter().enumerate() {
        positions[graph.to_index(node)] = position as u32;
    }
    let position = |node| {
        let found = positions.get(graph.to_index(node)).copied().filter(|&position| position != NONE);
        found.ok_or(Error::UnknownNode(node))
    };

    let (mut ids, mut ends, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
    let mut take = |edge: G::EdgeRef| {
        let (from, to) = (position(edge.source())?, position(edge.target())?);
        if ids.len() == MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        push(&mut ids, edge.id())?;
        if !graph.is_directed() {
            push(&mut ends, [from.min(to), from.max(to)])?;
        }
        visit(from, to, edge)
    };
    if graph.is_directed() {
        graph.edge_references().try_for_each(take)?;
        return Ok(Ids::listed(ids));
    }

    // An undirected Csr lists each edge twice under different ids, so edges are taken from their lower end. But an
    // `UndirectedAdaptor` has a loop twice at its node, and over an undirected graph every edge: its list is right.
    let mut at_lower_ends = 0;
    for (here, &node) in (0..).zip(nodes) {
        for edge in graph.edges(node) {
            at_lower_ends += usize::from(position(edge.source())?.min(position(edge.target())?) == here);
        }
    }
    let repeats_edges = at_lower_ends > graph.edge_references().count();
    if repeats_edges {
        graph.edge_references().try_for_each(&mut take)?;
    }
    for (here, &node) in (0..).zip(nodes) {
        for edge in graph.edges(node) {
            let (from, to) = (position(edge.source())?, position(edge.target())?);
            if !repeats_edges && from.min(to) == here {
                take(edge)?;
            } else {
                push(&mut aliases, (edge.id(), [from.min(to), from.max(to)]))?;
            }
        }
    }
    Ok(Ids::with_aliases(ids, ends, aliases))
}
