//! The caller's names for the nodes and edges of a bipartite graph.

use std::hash::Hash;
use std::sync::OnceLock;

use super::adjacency::Adjacency;
use crate::ids::Ids;

/// An edge and its ends. In a graph without sides, the earlier node is on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pair<N, E> {
    /// The end on the left side.
    pub left: N,
    /// The end on the right side.
    pub right: N,
    /// The edge.
    pub edge: E,
}

/// Left nodes have the numbers from 0, and right nodes follow them.
#[derive(Debug)]
pub(crate) struct Sides<N, E> {
    pub(crate) adjacency: Adjacency,
    nodes: Ids<N>,
    edges: Ids<E>,
    /// The number of the edge in each slot, unless the two are the same.
    order: Option<Vec<u32>>,
    /// The inverse of `order`, built on first use.
    slots: OnceLock<Vec<u32>>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Sides<N, E> {
    pub(super) fn new(adjacency: Adjacency, order: Option<Vec<u32>>, nodes: Ids<N>, edges: Ids<E>) -> Self {
        Sides { adjacency, nodes, edges, order, slots: OnceLock::new() }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.adjacency.left_count() + self.adjacency.right_count
    }

    #[inline]
    pub(crate) fn node(&self, number: usize) -> N {
        self.nodes.id(number)
    }

    #[inline]
    pub(crate) fn node_number(&self, node: N) -> Option<usize> {
        self.nodes.number(node, self.node_count())
    }

    #[inline]
    pub(crate) fn edge_number(&self, slot: usize) -> usize {
        self.order.as_ref().map_or(slot, |order| order[slot] as usize)
    }

    #[inline]
    pub(crate) fn edge(&self, slot: usize) -> E {
        self.edges.id(self.edge_number(slot))
    }

    pub(crate) fn slot(&self, edge: E) -> Option<usize> {
        let number = self.edges.number(edge, self.adjacency.targets.len())?;
        let Some(order) = &self.order else { return Some(number) };
        let slots = self.slots.get_or_init(|| {
            let mut slots = vec![0; order.len()];
            for (slot, &number) in (0..).zip(order) {
                slots[number as usize] = slot;
            }
            slots
        });
        Some(slots[number] as usize)
    }

    #[inline(always)]
    pub(super) fn pair(&self, left: u32, slot: usize) -> Pair<N, E> {
        let right = self.adjacency.left_count() + self.adjacency.targets[slot] as usize;
        Pair { left: self.node(left as usize), right: self.node(right), edge: self.edge(slot) }
    }
}
