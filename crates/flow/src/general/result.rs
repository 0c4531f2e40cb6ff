//! A largest matching of any graph and its barrier, in the caller's ids.

use std::hash::Hash;
use std::sync::Arc;

use base::memory::{NONE, filled};

use super::links::Links;
use crate::Pair;
use crate::error::Fault;

/// A largest matching of any graph, and its proof. `N` and `E` are the graph's node and edge ids.
#[derive(Clone)]
pub struct GeneralMatching<N = usize, E = usize> {
    links: Arc<Links<N, E>>,
    /// The matched edge at each node.
    edge_at: Vec<u32>,
    barrier: Vec<u32>,
    len: usize,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> GeneralMatching<N, E> {
    pub(super) fn new(links: Arc<Links<N, E>>, mates: &[u32], barrier: Vec<u32>) -> Result<Self, Fault> {
        let mut edge_at = filled(links.node_count, NONE)?;
        let mut len = 0;
        for (edge, &[a, b]) in (0..).zip(&links.ends) {
            if mates[a as usize] == b && edge_at[a as usize] == NONE {
                edge_at[a as usize] = edge;
                edge_at[b as usize] = edge;
                len += 1;
            }
        }
        Ok(GeneralMatching { links, edge_at, barrier, len })
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no pairs.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The pairs, each with its earlier node on the left, in the order of those nodes. O(V) in all.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<N, E>> + '_ {
        let Links { nodes, edges, .. } = &*self.links;
        (0..self.edge_at.len()).filter_map(|node| {
            let mate = self.mate_number(node).filter(|&mate| mate > node)?;
            Some(Pair {
                left: nodes.id(node),
                right: nodes.id(mate),
                edge: edges.id(self.edge_at[node] as usize),
            })
        })
    }

    fn mate_number(&self, node: usize) -> Option<usize> {
        let &[a, b] = self.links.ends.get(self.edge_at[node] as usize)?;
        Some(if a as usize == node { b } else { a } as usize)
    }

    /// The node that `node` is paired with, if any. O(1), after O(V) on the first call.
    pub fn mate(&self, node: N) -> Option<N> {
        let number = self.links.nodes.number(node, self.links.node_count)?;
        Some(self.links.nodes.id(self.mate_number(number)?))
    }

    /// The Tutte–Berge barrier, in the order of the nodes; [`maximum_matching`](crate::maximum_matching)
    /// says what it proves. It is the one of Gallai and Edmonds: the nodes that every largest matching
    /// uses, beside a node that some largest matching leaves single.
    pub fn barrier(&self) -> impl ExactSizeIterator<Item = N> + '_ {
        self.barrier.iter().map(|&node| self.links.nodes.id(node as usize))
    }
}
