//! One depth-first search from each free left node, where no two searches enter the same right node. O(E).

use base::memory::{NONE, push};

use super::adjacency::Adjacency;
use super::state::{CLOSED, State};
use crate::error::Fault;
use crate::options::Meter;

/// The mark of a right node that a search has entered. It is above every distance.
const USED: u32 = CLOSED - 1;

/// Which way a search may go.
#[derive(Clone, Copy)]
pub(super) enum Course {
    /// One level down with each step, which gives Dinic's blocking flow.
    Downhill,
    /// Anywhere, so that one pass finds paths of all lengths (Pothen and Fan, 1990).
    Any,
}

/// Augments along the paths found, and drops the free nodes that are hopeless.
///
/// The marks must be exact distances. Afterwards only [`CLOSED`] keeps its meaning.
pub(super) fn augment(
    graph: &Adjacency,
    state: &mut State,
    course: Course,
    meter: &mut Meter,
) -> Result<(), Fault> {
    let (mut stack, mut kept) = (Vec::new(), 0);
    for place in 0..state.free.len() {
        let root = state.free[place];
        meter.spend(graph.of(root).len())?;
        let lowest = graph.of(root).iter().map(|&right| state.right[right as usize].mark).min();
        let settled = match (lowest, course) {
            (None | Some(CLOSED), _) => true,
            (Some(USED), _) => false,
            (Some(top), Course::Downhill) => {
                search(graph, state, &mut stack, root, |mark, depth| mark == top - depth, meter)?
            }
            (_, Course::Any) => search(graph, state, &mut stack, root, |mark, _| mark < USED, meter)?,
        };
        state.free[kept] = root;
        kept += usize::from(!settled);
    }
    state.free.truncate(kept);
    Ok(())
}

/// Returns whether `root` was matched. `admits` judges a right node by its mark and the pairs before it.
///
/// The stack holds the path's left nodes, each with its first untried slot.
fn search(
    graph: &Adjacency,
    state: &mut State,
    stack: &mut Vec<(u32, u32)>,
    root: u32,
    admits: impl Fn(u32, u32) -> bool,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    stack.clear();
    push(stack, (root, graph.offsets[root as usize]))?;
    while let Some(depth) = stack.len().checked_sub(1) {
        let (left, slot) = &mut stack[depth];
        let untried = &graph.targets[*slot as usize..graph.slots(*left).end];
        let skipped =
            untried.iter().position(|&right| admits(state.right[right as usize].mark, depth as u32));
        meter.spend(skipped.unwrap_or(untried.len()) + 1)?;
        let Some(skipped) = skipped else {
            stack.pop();
            continue;
        };
        *slot += skipped as u32 + 1;
        let node = &mut state.right[untried[skipped] as usize];
        node.mark = USED;
        if node.mate == NONE {
            for &(left, slot) in stack.iter() {
                state.join(left, graph.targets[slot as usize - 1]);
            }
            return Ok(true);
        }
        push(stack, (node.mate, graph.offsets[node.mate as usize]))?;
    }
    Ok(false)
}
