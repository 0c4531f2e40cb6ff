//! Exact distances to the free right nodes: Dinic's levels, and push-relabel's global relabelling.
//!
//! The distance of a right node is the least number of pairs that an alternating path from it to a free right
//! node must break.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use base::bits::places_where;
use base::memory::{NONE, collected, extend};
use base::search_by_levels;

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
    seen: Vec<AtomicBool>,
    marks: Vec<AtomicU32>,
}

/// The left nodes that are found before their mates are looked up.
const BUFFER: usize = 1024;

impl Distances {
    pub(super) fn new(graph: &Adjacency, state: &State, meter: &mut Meter) -> Result<Self, Fault> {
        let is_open = |&mate: &u32| mate == NONE || state.right[mate as usize].mark != CLOSED;
        let is_open = collected(state.left_mate.iter().map(is_open))?;
        Ok(Distances {
            transposed: graph.transposed(|left| is_open[left as usize], meter)?,
            seen: is_open.into_iter().map(AtomicBool::new).collect(),
            marks: collected(state.right.iter().map(|_| AtomicU32::new(CLOSED)))?,
        })
    }

    /// Sets each mark to the node's distance, or to [`CLOSED`] if it has none.
    ///
    /// Two threads may both find a node, and then both give it the same mark. So nothing depends on their number.
    pub(super) fn measure(&mut self, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
        // No path leads through a free left node.
        for (seen, &mate) in self.seen.iter_mut().zip(&state.left_mate) {
            *seen.get_mut() = mate == NONE;
        }
        let free =
            collected(places_where(&state.right, |right| right.mate == NONE).map(|right| right as u32))?;
        let Distances { transposed, seen, marks } = &*self;
        let (seen, marks, mates) = (&seen[..], &marks[..], &state.left_mate[..]);
        search_by_levels(
            free,
            meter.threads_for(marks.len()),
            &meter.watch(),
            |_| true,
            || (Batch::new(), [0; BUFFER]),
            |(batch, room), rights, distance, found| {
                rights.iter().for_each(|&right| marks[right as usize].store(distance, Relaxed));
                let mut outcome = Ok(());
                let spare = AtomicBool::new(false);
                batch.neighbours(transposed, rights, |neighbours| {
                    for neighbours in neighbours.chunks(BUFFER) {
                        // Every candidate is written and only the new ones are counted, because a branch would be
                        // unpredictable. A flag that is set already is left alone, so that other cores keep their copy.
                        let mut count = 0;
                        for &left in neighbours {
                            let flag = &seen[left as usize];
                            let is_new = !flag.load(Relaxed);
                            select_unpredictable(is_new, flag, &spare).store(true, Relaxed);
                            room[count % BUFFER] = left;
                            count += usize::from(is_new);
                        }
                        outcome = outcome.clone().and(extend(found, room[..count].iter().copied()));
                    }
                });
                found.iter_mut().for_each(|node| *node = mates[*node as usize]);
                Ok(outcome?)
            },
        )?;
        let mut work = state.right.len() / 4;
        for ((right, mark), ends) in
            state.right.iter_mut().zip(&mut self.marks).zip(self.transposed.offsets.windows(2))
        {
            right.mark = std::mem::replace(mark.get_mut(), CLOSED);
            work += usize::from(right.mark != CLOSED) * (1 + ends[1] - ends[0]) as usize;
        }
        Ok(meter.spend(work)?)
    }
}
