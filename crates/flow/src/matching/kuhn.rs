//! Kuhn's algorithm (1955): search from each free left node in turn for an augmenting path.
//!
//! The search is breadth-first. One that fails closes all that it saw, so failures cost O(E) in total.

use std::ops::Range;

use base::memory::{NONE, extend, push};

use super::adjacency::Adjacency;
use super::state::{CLOSED, Right, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

/// The mark of a right node from which no path within its part leads to a free one, though one may lead out of it.
const BORDERING: u32 = CLOSED - 1;

/// A left node in a search, and the place in the queue of the node that found it.
#[derive(Clone, Copy)]
struct Visit {
    left: u32,
    from: u32,
}

/// Some left and right nodes of a matching, each side a range of numbers. Searches stay within it.
pub(super) struct Part<'a> {
    pub(super) first_left: u32,
    pub(super) left_mate: &'a mut [u32],
    pub(super) first_right: u32,
    pub(super) right: &'a mut [Right],
}

#[derive(PartialEq, Eq)]
enum Outcome {
    Matched,
    Hopeless,
    /// A path may lead through another part.
    Open,
    Unfinished,
}

pub(super) fn run(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    run_within(graph, state, 0, |_| u64::MAX, meter)
}

/// Searches from each free node in turn, until the edges looked at outnumber the `allowance`, which is told
/// how many edges have been closed. The nodes that are not settled by then stay in `state.free`.
///
/// No mark but [`CLOSED`] may be above `stamped`. The greedy start leaves them 0.
pub(super) fn run_within(
    graph: &Adjacency,
    state: &mut State,
    stamped: u32,
    allowance: impl Fn(u64) -> u64,
    meter: &mut Meter,
) -> Result<(), Fault> {
    meter.note(Algorithm::Hungarian);
    let mut whole =
        Part { first_left: 0, left_mate: &mut state.left_mate, first_right: 0, right: &mut state.right };
    state.free = whole.settle(graph, &state.free, stamped, allowance, meter)?;
    Ok(())
}

impl Part<'_> {
    /// As [`run_within`], from these free nodes of the part. Returns those that are not settled.
    pub(super) fn settle(
        &mut self,
        graph: &Adjacency,
        free: &[u32],
        stamped: u32,
        allowance: impl Fn(u64) -> u64,
        meter: &base::Meter,
    ) -> Result<Vec<u32>, Fault> {
        let mut queue = vec![Visit { left: NONE, from: NONE }];
        let (start, mut closed, mut is_bordering, mut unsettled) = (meter.spent(), 0, false, Vec::new());
        for (place, &root) in free.iter().enumerate() {
            let (stamp, before) = (stamped + 1 + place as u32, meter.spent());
            match self.search(
                graph,
                &mut queue,
                root,
                stamp,
                start.saturating_add(allowance(closed)),
                meter,
            )? {
                Outcome::Matched => {}
                Outcome::Hopeless => closed += meter.spent() - before,
                Outcome::Open => {
                    (closed, is_bordering) = (closed + meter.spent() - before, true);
                    push(&mut unsettled, root)?;
                }
                Outcome::Unfinished => {
                    extend(&mut unsettled, free[place..].iter().copied())?;
                    break;
                }
            }
        }
        if is_bordering {
            self.right
                .iter_mut()
                .for_each(|node| node.mark = if node.mark == BORDERING { 0 } else { node.mark });
        }
        Ok(unsettled)
    }

    fn lefts(&self) -> Range<u32> {
        self.first_left..self.first_left + self.left_mate.len() as u32
    }

    /// Gives up once the meter passes `limit`.
    ///
    /// `stamp` marks the right nodes that this search has seen, and is above every earlier search's.
    #[inline]
    fn search(
        &mut self,
        graph: &Adjacency,
        queue: &mut Vec<Visit>,
        root: u32,
        stamp: u32,
        limit: u64,
        meter: &base::Meter,
    ) -> Result<Outcome, Fault> {
        queue[0] = Visit { left: root, from: NONE };
        let (lefts, mut is_open) = (self.lefts(), false);
        let (mut done, mut len) = (0, 1);
        while done < len {
            if meter.spent() > limit {
                return Ok(Outcome::Unfinished);
            }
            let neighbours = graph.of(queue[done].left);
            meter.spend(neighbours.len())?;
            if queue.len() < len + neighbours.len() {
                extend(queue, std::iter::repeat_n(queue[0], len + neighbours.len()))?;
            }
            for &right in neighbours {
                let Some(node) = self.right.get_mut(right.wrapping_sub(self.first_right) as usize) else {
                    is_open = true;
                    continue;
                };
                // Every mate is written and only the new ones are counted, because a branch would be unpredictable.
                let is_new = node.mark < stamp;
                is_open |= node.mark == BORDERING;
                node.mark = node.mark.max(stamp);
                if lefts.contains(&node.mate) {
                    queue[len] = Visit { left: node.mate, from: done as u32 };
                    len += usize::from(is_new);
                } else if node.mate == NONE {
                    self.augment(queue, done, right);
                    return Ok(Outcome::Matched);
                } else {
                    is_open = true;
                }
            }
            done += 1;
        }
        let (mark, outcome) = if is_open { (BORDERING, Outcome::Open) } else { (CLOSED, Outcome::Hopeless) };
        for visit in &queue[1..len] {
            let mate = self.left_mate[(visit.left - self.first_left) as usize];
            self.right[(mate - self.first_right) as usize].mark = mark;
        }
        Ok(outcome)
    }

    /// Gives a free right node to the left node at a place in the queue, and each released one to the node before.
    #[inline]
    fn augment(&mut self, queue: &[Visit], mut place: usize, mut right: u32) {
        while let Some(&Visit { left, from }) = queue.get(place) {
            self.right[(right - self.first_right) as usize].mate = left;
            right = std::mem::replace(&mut self.left_mate[(left - self.first_left) as usize], right);
            place = from as usize;
        }
    }
}
