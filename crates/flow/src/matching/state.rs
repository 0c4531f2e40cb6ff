//! A matching in the making, and the greedy start.

use super::bipartite::Adjacency;
use crate::error::Fault;
use crate::memory::{NONE, filled};

/// The mark of a right node from which no alternating path leads to a free right node.
///
/// That never changes once it is true, so every engine skips closed nodes. All neighbours of a closed
/// node's mate are closed too. An engine ends when that also holds for every free left node; then the
/// closed nodes and the mates of the other right nodes are König's cover.
pub(super) const CLOSED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Right {
    pub(super) mate: u32,
    /// [`CLOSED`], or whatever the running engine keeps here. It shares a cache line with `mate`.
    pub(super) mark: u32,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) left_mate: Vec<u32>,
    pub(super) right: Vec<Right>,
    /// The free left nodes that may still be matched.
    pub(super) free: Vec<u32>,
}

impl State {
    /// Matches each left node in turn to the free neighbour that has the fewest chances left.
    pub(super) fn greedy(graph: &Adjacency) -> Result<Self, Fault> {
        /// Added to a matched node's chances, so that one minimum finds a free node.
        const TAKEN: u32 = 1 << 31;

        let mut chances = filled(graph.right_count, 0u32)?;
        for &right in &graph.targets {
            chances[right as usize] += 1;
        }
        let mut state = State {
            left_mate: filled(graph.left_count(), NONE)?,
            right: filled(graph.right_count, Right { mate: NONE, mark: 0 })?,
            free: crate::memory::reserved(graph.left_count())?,
        };
        for left in 0..graph.left_count() as u32 {
            let mut best = u64::MAX;
            for &right in graph.of(left) {
                let count = &mut chances[right as usize];
                *count -= 1;
                best = best.min(u64::from(*count) << 32 | u64::from(right));
            }
            if best >> 32 < TAKEN.into() {
                chances[best as u32 as usize] += TAKEN;
                state.join(left, best as u32);
            } else if best != u64::MAX {
                state.free.push(left);
            }
        }
        Ok(state)
    }

    #[inline]
    pub(super) fn join(&mut self, left: u32, right: u32) {
        self.left_mate[left as usize] = right;
        self.right[right as usize].mate = left;
    }

    /// Sets every mark but [`CLOSED`].
    pub(super) fn reset_marks(&mut self, mark: u32) {
        for right in &mut self.right {
            right.mark = if right.mark == CLOSED { CLOSED } else { mark };
        }
    }
}
