//! Dinic's algorithm on the unit network of a matching (Hopcroft and Karp, 1973).
//!
//! A phase labels every level and augments along level paths of any length, not only the shortest, which
//! keeps the bound of O(√V) phases and needs far fewer in practice.

use super::bipartite::Adjacency;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, reserved};
use crate::options::Meter;

/// The mark of a right node that is not in this phase's level graph, or is used up.
const UNSEEN: u32 = 0;

/// Runs one phase and returns the number of new pairs. If that is 0, the matching is complete.
pub(super) fn phase(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<usize, Fault> {
    meter.note(Algorithm::Dinic);
    let before = state.free.len();
    if !label(graph, state, meter)? {
        for right in state.right.iter_mut().filter(|right| right.mark != UNSEEN) {
            right.mark = CLOSED;
        }
        state.free.clear();
        return Ok(0);
    }
    let mut stack = reserved(graph.left_count())?;
    let mut kept = 0;
    for place in 0..before {
        let root = state.free[place];
        if !augment(graph, state, &mut stack, root, meter)? {
            state.free[kept] = root;
            kept += 1;
        }
    }
    state.free.truncate(kept);
    Ok(before - kept)
}

/// Marks right nodes with their distance from the free left nodes. Returns whether a free one was reached.
fn label(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<bool, Fault> {
    state.reset_marks(UNSEEN);
    let mut queue = reserved(graph.left_count())?;
    queue.extend(&state.free);
    let (mut done, mut level, mut found) = (0, 0, false);
    while done < queue.len() {
        level += 1;
        for place in std::mem::replace(&mut done, queue.len())..queue.len() {
            let neighbours = graph.of(queue[place]);
            meter.spend(neighbours.len())?;
            for &right in neighbours {
                let node = &mut state.right[right as usize];
                if node.mark == UNSEEN {
                    node.mark = level;
                    if node.mate == NONE { found = true } else { queue.push(node.mate) }
                }
            }
        }
    }
    Ok(found)
}

/// Searches the level graph depth-first. Each right node is entered at most once in a phase.
fn augment(
    graph: &Adjacency,
    state: &mut State,
    stack: &mut Vec<(u32, u32)>,
    root: u32,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    stack.clear();
    stack.push((root, graph.offsets[root as usize]));
    while let level = stack.len() as u32
        && let Some((left, slot)) = stack.last_mut()
    {
        let untried = &graph.targets[*slot as usize..graph.slots(*left).end];
        let Some(skipped) = untried.iter().position(|&right| state.right[right as usize].mark == level)
        else {
            meter.spend(untried.len() + 1)?;
            stack.pop();
            continue;
        };
        *slot += skipped as u32 + 1;
        let node = &mut state.right[untried[skipped] as usize];
        node.mark = UNSEEN;
        if node.mate == NONE {
            for &(left, slot) in stack.iter() {
                state.join(left, graph.targets[slot as usize - 1]);
            }
            return Ok(true);
        }
        stack.push((node.mate, graph.offsets[node.mate as usize]));
    }
    Ok(false)
}
