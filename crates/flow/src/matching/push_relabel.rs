//! Push-relabel for matching, with double pushes and global relabelling (Goldberg and Kennedy, 1995).
//!
//! A right node's mark is a lower bound on the number of pairs that an alternating path from it to a free
//! right node must break. A free left node takes its lowest neighbour, whose old mate becomes free.

use super::bipartite::Adjacency;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, reserved};
use crate::options::Meter;

pub(super) fn run(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    meter.note(Algorithm::PushRelabel);
    if state.free.is_empty() {
        return Ok(());
    }
    let is_open = |left: u32| {
        let mate = state.left_mate[left as usize];
        mate == NONE || state.right[mate as usize].mark != CLOSED
    };
    let transposed = graph.transposed(is_open)?;
    let mut queue = reserved(graph.right_count)?;
    while !state.free.is_empty() {
        let mut allowance = relabel_all(&transposed, state, &mut queue, meter)? / 2;
        loop {
            let work = push_all(graph, state);
            meter.spend(work)?;
            allowance = allowance.saturating_sub(work);
            if allowance == 0 || state.free.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

/// Makes every mark exact, and closes the nodes that reach no free one. Returns the work done.
fn relabel_all(
    transposed: &Adjacency,
    state: &mut State,
    queue: &mut Vec<u32>,
    meter: &mut Meter,
) -> Result<usize, Fault> {
    queue.clear();
    for (number, right) in (0..).zip(&mut state.right) {
        right.mark = if right.mate == NONE { 0 } else { CLOSED };
        if right.mate == NONE {
            queue.push(number);
        }
    }
    let (mut done, mut work) = (0, state.right.len() / 8);
    while let Some(&right) = queue.get(done) {
        done += 1;
        let (lefts, next) = (transposed.of(right), state.right[right as usize].mark + 1);
        work += lefts.len();
        for &left in lefts {
            let mate = state.left_mate[left as usize];
            if let Some(node) = state.right.get_mut(mate as usize)
                && node.mark == CLOSED
            {
                node.mark = next;
                queue.push(mate);
            }
        }
    }
    meter.spend(work)?;
    Ok(work)
}

/// Gives each free left node one double push. Returns the work done.
fn push_all(graph: &Adjacency, state: &mut State) -> usize {
    let (mut kept, mut work) = (0, 0);
    for place in 0..state.free.len() {
        let left = state.free[place];
        let (mut lowest, mut second) = (u64::MAX, u64::MAX);
        let neighbours = graph.of(left);
        work += neighbours.len() + 1;
        for &right in neighbours {
            let candidate = u64::from(state.right[right as usize].mark) << 32 | u64::from(right);
            second = second.min(lowest.max(candidate));
            lowest = lowest.min(candidate);
        }
        if (lowest >> 32) as u32 == CLOSED {
            continue;
        }
        let node = &mut state.right[lowest as u32 as usize];
        // With no other open neighbour, the node is closed by the very definition.
        node.mark = ((second >> 32) as u32).saturating_add(1);
        let evicted = node.mate;
        state.join(left, lowest as u32);
        if evicted != NONE {
            state.left_mate[evicted as usize] = NONE;
            state.free[kept] = evicted;
            kept += 1;
        }
    }
    state.free.truncate(kept);
    work
}
