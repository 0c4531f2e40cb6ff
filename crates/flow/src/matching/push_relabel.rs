//! Push-relabel for matching, with double pushes and global relabelling (Goldberg and Kennedy, 1995).
//!
//! A right node's mark is a lower bound on the number of pairs that an alternating path from it to a free
//! right node must break. A free left node takes its lowest neighbour, whose old mate becomes free.

use std::hint::black_box;

use base::memory::NONE;

use super::adjacency::Adjacency;
use super::batch::{BATCH, Batch};
use super::distances::Distances;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

/// A global relabelling does this many times the work of the pushes that follow it. Pushes cost more for each
/// edge, and soon wander, because the free nodes that the marks lead to are taken.
const RELABELLING_PER_PUSH: u64 = 3;

pub(super) fn run(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    meter.note(Algorithm::PushRelabel);
    if state.free.is_empty() {
        return Ok(());
    }
    let mut distances = Distances::new(graph, state, meter)?;
    while !state.free.is_empty() {
        round(graph, state, &mut distances, meter)?;
    }
    Ok(())
}

/// One global relabelling, and the pushes that follow it. O(V + E).
pub(super) fn round(
    graph: &Adjacency,
    state: &mut State,
    distances: &mut Distances,
    meter: &mut Meter,
) -> Result<(), Fault> {
    let before = meter.spent();
    distances.measure(state, meter)?;
    let limit = meter.spent() + (meter.spent() - before) / RELABELLING_PER_PUSH;
    let mut batch = Batch::new();
    while !state.free.is_empty() && meter.spent() <= limit {
        push_all(graph, state, &mut batch, meter)?;
    }
    Ok(())
}

/// Gives each free left node one double push.
fn push_all(graph: &Adjacency, state: &mut State, batch: &mut Batch, meter: &mut Meter) -> Result<(), Fault> {
    let mut kept = 0;
    for start in (0..state.free.len()).step_by(BATCH) {
        let places = start..state.free.len().min(start + BATCH);
        // Counts the work, and brings the lists into the cache together.
        let mut work = places.len();
        batch.neighbours(graph, &state.free[places.clone()], |rights| work += black_box(rights).len());
        meter.spend(work)?;
        for place in places {
            if let Some(evicted) = double_push(graph, state, state.free[place]) {
                state.free[kept] = evicted;
                kept += 1;
            }
        }
    }
    state.free.truncate(kept);
    Ok(())
}

/// Matches `left` to its lowest neighbour, unless all are closed. Returns the node that loses its mate.
#[inline]
fn double_push(graph: &Adjacency, state: &mut State, left: u32) -> Option<u32> {
    let (mut lowest, mut second) = (u64::MAX, u64::MAX);
    for &right in graph.of(left) {
        let candidate = u64::from(state.right[right as usize].mark) << 32 | u64::from(right);
        second = second.min(lowest.max(candidate));
        lowest = lowest.min(candidate);
    }
    if (lowest >> 32) as u32 == CLOSED {
        return None;
    }
    let node = &mut state.right[lowest as u32 as usize];
    // With no other open neighbour, the node is closed by the very definition.
    node.mark = ((second >> 32) as u32).saturating_add(1);
    let evicted = node.mate;
    state.join(left, lowest as u32);
    if evicted == NONE {
        return None;
    }
    state.left_mate[evicted as usize] = NONE;
    Some(evicted)
}
