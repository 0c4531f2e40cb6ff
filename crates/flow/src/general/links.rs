//! The edges of an undirected graph, and the caller's names for them.

use base::{Halt, Lists};

use crate::ids::Ids;

#[derive(Debug)]
pub(crate) struct Links<N, E> {
    pub(crate) node_count: usize,
    /// By edge.
    pub(crate) ends: Vec<[u32; 2]>,
    pub(crate) nodes: Ids<N>,
    pub(crate) edges: Ids<E>,
}

impl<N, E> Links<N, E> {
    /// The neighbours of each node, in the order of the edges, without loops.
    pub(super) fn neighbours(&self) -> Result<Lists<u32>, Halt> {
        let proper = || self.ends.iter().filter(|[a, b]| a != b);
        Lists::gather(self.node_count, || proper().flat_map(|&[a, b]| [(a as usize, b), (b as usize, a)]))
    }
}
