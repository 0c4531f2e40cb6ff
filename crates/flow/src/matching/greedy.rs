//! The matching that every engine starts from.

use base::memory::{NONE, filled, reserved};

use super::adjacency::Adjacency;
use super::state::{Right, State};
use crate::error::Fault;
use crate::options::Meter;

/// Added to a matched node's chances, so that one minimum finds a free node.
const TAKEN: u32 = 1 << 31;

/// Matches each left node in turn to the free neighbour that has the fewest chances left.
pub(super) fn start(graph: &Adjacency, meter: &mut Meter) -> Result<State, Fault> {
    let mut chances = filled(graph.right_count, 0u32)?;
    for rights in graph.targets.chunks(1 << 12) {
        meter.spend(rights.len())?;
        for &right in rights {
            chances[right as usize] += 1;
        }
    }
    let mut left_mate = filled(graph.left_count(), NONE)?;
    let mut free = reserved(graph.left_count())?;
    for (left, mate) in (0..).zip(&mut left_mate) {
        let neighbours = graph.of(left);
        meter.spend(neighbours.len())?;
        let mut best = u64::MAX;
        for &right in neighbours {
            let count = &mut chances[right as usize];
            *count -= 1;
            best = best.min(u64::from(*count) << 32 | u64::from(right));
        }
        if best >> 32 < TAKEN.into() {
            *mate = best as u32;
            chances[*mate as usize] += TAKEN;
        } else if !neighbours.is_empty() {
            free.push(left);
        }
    }
    drop(chances);
    let mut right = filled(graph.right_count, Right { mate: NONE, mark: 0 })?;
    for (left, &mate) in (0..).zip(&left_mate) {
        if let Some(node) = right.get_mut(mate as usize) {
            node.mate = left;
        }
    }
    Ok(State { left_mate, right, free })
}
