//! Kuhn's algorithm (1955): search from each free left node in turn for an augmenting path.
//!
//! The search is breadth-first. One that fails closes all that it saw, so failures cost O(E) in total.

use base::memory::{NONE, reserved};

use super::adjacency::Adjacency;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

/// A left node in a search, and the place in the queue of the node that found it.
#[derive(Clone, Copy)]
struct Visit {
    left: u32,
    from: u32,
}

pub(super) fn run(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    run_within(graph, state, |_| u64::MAX, meter)
}

/// Searches from each free node in turn, until the edges looked at outnumber the `allowance`, which is told
/// how many edges have been closed. The nodes that are not settled by then stay in `state.free`.
///
/// The marks must be 0, as the greedy start leaves them.
pub(super) fn run_within(
    graph: &Adjacency,
    state: &mut State,
    allowance: impl Fn(u64) -> u64,
    meter: &mut Meter,
) -> Result<(), Fault> {
    meter.note(Algorithm::Hungarian);
    // A search visits its root and the mates of right nodes, each once.
    let mut queue = reserved(graph.left_count().min(graph.right_count + 1))?;
    let (start, mut settled, mut closed) = (meter.spent(), 0, 0);
    while let Some(&root) = state.free.get(settled) {
        let number = settled as u32 + 1;
        let limit = start.saturating_add(allowance(closed));
        let before = meter.spent();
        if !search(graph, state, &mut queue, root, number, limit, meter)? {
            break;
        }
        if state.left_mate[root as usize] == NONE {
            closed += meter.spent() - before;
        }
        settled += 1;
    }
    state.free.drain(..settled);
    Ok(())
}

/// Returns whether `root` was matched or shown to be hopeless before the meter passed `limit`.
///
/// `stamp` marks the right nodes that this search has seen, and is above every earlier mark but [`CLOSED`].
#[inline]
fn search(
    graph: &Adjacency,
    state: &mut State,
    queue: &mut Vec<Visit>,
    root: u32,
    stamp: u32,
    limit: u64,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    queue.clear();
    queue.push(Visit { left: root, from: NONE });
    let mut done = 0;
    while let Some(visit) = queue.get(done) {
        if meter.spent() > limit {
            return Ok(false);
        }
        let neighbours = graph.of(visit.left);
        meter.spend(neighbours.len())?;
        for &right in neighbours {
            let node = &mut state.right[right as usize];
            if node.mark >= stamp {
                continue;
            }
            if node.mate == NONE {
                let (mut right, mut place) = (right, done);
                while let Some(&Visit { left, from }) = queue.get(place) {
                    let released = state.left_mate[left as usize];
                    state.join(left, right);
                    (right, place) = (released, from as usize);
                }
                return Ok(true);
            }
            node.mark = stamp;
            queue.push(Visit { left: node.mate, from: done as u32 });
        }
        done += 1;
    }
    for visit in &queue[1..] {
        state.right[state.left_mate[visit.left as usize] as usize].mark = CLOSED;
    }
    Ok(true)
}
