//! The edges of a bipartite graph, as the engines read them.

use std::ops::Range;

use base::Lists;

use crate::error::Fault;
use crate::options::Meter;

/// The neighbours of each node of one side. An edge's place in `targets` is its slot.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    pub(crate) offsets: Vec<u32>,
    pub(crate) targets: Vec<u32>,
    pub(crate) right_count: usize,
}

impl Adjacency {
    pub(crate) fn left_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn slots(&self, left: u32) -> Range<usize> {
        self.offsets[left as usize] as usize..self.offsets[left as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn of(&self, left: u32) -> &[u32] {
        &self.targets[self.slots(left)]
    }

    /// The same edges from the right side, without those of the left nodes that `keep` refuses.
    pub(super) fn transposed(
        &self,
        keep: impl Fn(u32) -> bool,
        meter: &mut Meter,
    ) -> Result<Adjacency, Fault> {
        let kept = || (0..self.left_count() as u32).filter(|&left| keep(left));
        let edges = || kept().flat_map(|left| self.of(left).iter().map(move |&right| (right as usize, left)));
        meter.spend(2 * self.targets.len())?;
        let (offsets, targets) = Lists::gather(self.right_count, edges)?.into_parts();
        Ok(Adjacency { offsets, targets, right_count: self.left_count() })
    }
}
