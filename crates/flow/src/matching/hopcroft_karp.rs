//! Dinic's algorithm on the unit network of a matching (Hopcroft and Karp, 1973).
//!
//! Levels are counted from the free right nodes, so a search that descends them meets a dead end only where
//! an earlier path of the same phase has passed. Every free left node searches, not only the nearest. Each
//! one that stays free is further away after the phase, which keeps the bound of O(√V) phases.

use super::bipartite::Adjacency;
use super::distances::Distances;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, push};
use crate::options::Meter;

/// The mark of a right node that a search of this phase has entered. It is above every distance.
const USED: u32 = CLOSED - 1;

pub(super) fn run(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    meter.note(Algorithm::Dinic);
    if state.free.is_empty() {
        return Ok(());
    }
    let mut distances = Distances::new(graph, state, meter)?;
    while !state.free.is_empty() {
        distances.measure(state, meter)?;
        block(graph, state, meter)?;
    }
    Ok(())
}

/// Augments along a maximal set of disjoint descending paths, and drops the free nodes that are hopeless.
fn block(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    let (mut stack, mut kept) = (Vec::new(), 0);
    for place in 0..state.free.len() {
        let root = state.free[place];
        meter.spend(graph.of(root).len())?;
        let lowest = graph.of(root).iter().map(|&right| state.right[right as usize].mark).min();
        let settled = match lowest {
            None | Some(CLOSED) => true,
            Some(USED) => false,
            Some(level) => augment(graph, state, &mut stack, root, level, meter)?,
        };
        state.free[kept] = root;
        kept += usize::from(!settled);
    }
    state.free.truncate(kept);
    Ok(())
}

/// Searches depth-first from `root`, through its neighbours on level `top`. Returns whether it was matched.
fn augment(
    graph: &Adjacency,
    state: &mut State,
    stack: &mut Vec<(u32, u32)>,
    root: u32,
    top: u32,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    stack.clear();
    push(stack, (root, graph.offsets[root as usize]))?;
    while let level = top + 1 - stack.len() as u32
        && let Some((left, slot)) = stack.last_mut()
    {
        let untried = &graph.targets[*slot as usize..graph.slots(*left).end];
        let skipped = untried.iter().position(|&right| state.right[right as usize].mark == level);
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
