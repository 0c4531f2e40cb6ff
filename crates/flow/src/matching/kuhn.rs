//! Kuhn's algorithm (1955): search from each free left node in turn for an augmenting path.
//!
//! The search is breadth-first. One that fails closes all that it saw, so failures cost O(E) in total.

use super::bipartite::Adjacency;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, reserved};
use crate::options::Meter;

/// A left node in a search, and the place in the queue of the node that found it.
#[derive(Clone, Copy)]
struct Visit {
    left: u32,
    from: u32,
}

/// Searches from every free node. A search that has looked at `patience` edges is put off, and its node
/// stays in `state.free`. So do all remaining nodes once `give_up` says so, given the number of searches so
/// far and how many of them were put off.
pub(super) fn run(
    graph: &Adjacency,
    state: &mut State,
    patience: usize,
    give_up: impl Fn(usize, usize) -> bool,
    meter: &mut Meter,
) -> Result<(), Fault> {
    meter.note(Algorithm::Hungarian);
    state.reset_marks(0);
    let mut queue = reserved(graph.left_count())?;
    let mut put_off = 0;
    for searches in 0..state.free.len() {
        if give_up(searches, put_off) {
            state.free.drain(put_off..searches);
            return Ok(());
        }
        let root = state.free[searches];
        let (settled, work) = search(graph, state, &mut queue, root, searches as u32 + 1, patience);
        meter.spend(work)?;
        if !settled {
            state.free[put_off] = root;
            put_off += 1;
        }
    }
    state.free.truncate(put_off);
    Ok(())
}

/// Returns whether `root` was matched or shown to be hopeless, and the work done.
#[inline]
fn search(
    graph: &Adjacency,
    state: &mut State,
    queue: &mut Vec<Visit>,
    root: u32,
    stamp: u32,
    patience: usize,
) -> (bool, usize) {
    queue.clear();
    queue.push(Visit { left: root, from: NONE });
    let (mut done, mut work) = (0, 0);
    while let Some(visit) = queue.get(done) {
        if work > patience {
            return (false, work);
        }
        let neighbours = graph.of(visit.left);
        work += neighbours.len();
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
                return (true, work);
            }
            node.mark = stamp;
            queue.push(Visit { left: node.mate, from: done as u32 });
        }
        done += 1;
    }
    for visit in &queue[1..] {
        state.right[state.left_mate[visit.left as usize] as usize].mark = CLOSED;
    }
    (true, work)
}
