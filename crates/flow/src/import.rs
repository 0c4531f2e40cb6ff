//! Reading a petgraph graph, whatever its type's quirks.

use std::hash::Hash;

use petgraph::visit::{EdgeRef, GraphBase, GraphProp, IntoEdges, IntoNodeIdentifiers, NodeIndexable};

use crate::Error;
use crate::error::Fault;
use crate::memory::{MAX_ITEMS, NONE, filled, push};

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

/// Calls `visit` once for each edge, with the positions of its ends in `nodes`.
pub(crate) fn for_each_edge<G: FlowGraph>(
    graph: G,
    nodes: &[G::NodeId],
    visit: impl FnMut(u32, u32, G::EdgeRef) -> Result<(), GraphError<G>>,
) -> Result<(), GraphError<G>> {
    for_each_edge_and_mirror(graph, nodes, visit, |_, _| Ok(()))
}

/// Also calls `mirror` for each undirected edge with the id that it has at its other end, and its ends in order.
pub(crate) fn for_each_edge_and_mirror<G: FlowGraph>(
    graph: G,
    nodes: &[G::NodeId],
    mut visit: impl FnMut(u32, u32, G::EdgeRef) -> Result<(), GraphError<G>>,
    mut mirror: impl FnMut(G::EdgeId, [u32; 2]) -> Result<(), Fault>,
) -> Result<(), GraphError<G>> {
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

    // An `UndirectedAdaptor` lists a loop twice at its node, and over an undirected graph every edge.
    let repeats_edges = || {
        let starts_at = |here, edge: &G::EdgeRef| {
            [edge.source(), edge.target()].into_iter().all(|end| position(end).is_ok_and(|end| end >= here))
        };
        let counts = (0..)
            .zip(nodes)
            .map(|(here, &node)| graph.edges(node).filter(|edge| starts_at(here, edge)).count());
        counts.sum::<usize>() > graph.edge_references().count()
    };
    if graph.is_directed() || repeats_edges() {
        for edge in graph.edge_references() {
            visit(position(edge.source())?, position(edge.target())?, edge)?;
        }
        return Ok(());
    }
    // An undirected Csr lists each edge twice under different ids, so edges are taken from their lower end.
    for (here, &node) in (0..).zip(nodes) {
        for edge in graph.edges(node) {
            let (from, to) = (position(edge.source())?, position(edge.target())?);
            if from.min(to) == here {
                visit(from, to, edge)?;
            } else {
                mirror(edge.id(), [from.min(to), here])?;
            }
        }
    }
    Ok(())
}
