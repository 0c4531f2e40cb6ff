//! The edges of an undirected graph, and the caller's names for them.

use crate::error::Fault;
use crate::ids::Ids;
use crate::memory::{Groups, accumulate, filled};
use crate::options::Meter;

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
    pub(super) fn neighbours(&self, meter: &mut Meter) -> Result<Groups, Fault> {
        let mut offsets = filled(self.node_count + 2, 0u32)?;
        for &[a, b] in &self.ends {
            meter.spend(1)?;
            if a != b {
                offsets[a as usize + 2] += 1;
                offsets[b as usize + 2] += 1;
            }
        }
        accumulate(&mut offsets);
        let mut items = filled(offsets[self.node_count + 1] as usize, 0)?;
        for &[a, b] in &self.ends {
            meter.spend(1)?;
            if a == b {
                continue;
            }
            for (node, neighbour) in [(a, b), (b, a)] {
                let next = &mut offsets[node as usize + 1];
                items[*next as usize] = neighbour;
                *next += 1;
            }
        }
        offsets.pop();
        Ok(Groups { offsets, items })
    }
}
