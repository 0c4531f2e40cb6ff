//! Exact distances to the free right nodes: Dinic's levels, and push-relabel's global relabelling.
//!
//! The distance of a right node is the least number of pairs that an alternating path from it to a free right
//! node must break.

use base::memory::{NONE, filled};

use super::adjacency::Adjacency;
use super::batch::Batch;
use super::state::{CLOSED, State};
use crate::error::Fault;
use crate::options::Meter;

/// A breadth-first search from the free right nodes, and its arrays.
pub(super) struct Distances {
    /// The edges from the right side, without those of left nodes whose mates are closed.
    transposed: Adjacency,
    /// By left node. Far smaller than the marks, so the test that every edge needs stays in the cache.
    seen: Vec<bool>,
    /// The right nodes of one level, and the left nodes that they find. Each has a spare place at the end.
    rights: Vec<u32>,
    lefts: Vec<u32>,
    batch: Batch,
}

impl Distances {
    pub(super) fn new(graph: &Adjacency, state: &State, meter: &mut Meter) -> Result<Self, Fault> {
        let mut seen = filled(graph.left_count(), false)?;
        for (seen, &mate) in seen.iter_mut().zip(&state.left_mate) {
            *seen = mate != NONE && state.right[mate as usize].mark == CLOSED;
        }
        Ok(Distances {
            transposed: graph.transposed(|left| !seen[left as usize], meter)?,
            seen,
            rights: filled(graph.right_count + 1, 0)?,
            lefts: filled(graph.left_count().min(graph.right_count) + 1, 0)?,
            batch: Batch::new(),
        })
    }

    /// Sets each mark to the node's distance, or to [`CLOSED`] if it has none.
    ///
    /// The loops write every candidate and count only the true ones, because a branch would be unpredictable.
    pub(super) fn measure(&mut self, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
        let Distances { transposed, seen, rights, lefts, batch } = self;
        let (seen, rights, lefts) = (&mut seen[..], &mut rights[..], &mut lefts[..]);
        // No path leads through a free left node.
        for (seen, &mate) in seen.iter_mut().zip(&state.left_mate) {
            *seen = mate == NONE;
        }
        let mut len = 0;
        for (number, right) in (0..).zip(&mut state.right) {
            right.mark = CLOSED;
            rights[len] = number;
            len += usize::from(right.mate == NONE);
        }
        meter.spend(state.right.len() / 4)?;
        let mut distance = 0;
        while len > 0 {
            for &right in &rights[..len] {
                state.right[right as usize].mark = distance;
            }
            let mut found = 0;
            batch.neighbours(transposed, &rights[..len], meter, |neighbours| {
                let mut end = found;
                for &left in neighbours {
                    lefts[end] = left;
                    end += usize::from(!std::mem::replace(&mut seen[left as usize], true));
                }
                found = end;
            })?;
            for (right, &left) in rights.iter_mut().zip(&lefts[..found]) {
                *right = state.left_mate[left as usize];
            }
            (len, distance) = (found, distance + 1);
        }
        Ok(())
    }
}
