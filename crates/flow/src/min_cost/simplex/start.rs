//! The first tree of the network simplex method: cheap paths toward the demands.
//!
//! From a bare star, each node that only passes flow on would need a pivot of its own to join the tree, and
//! more to find a good place in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::Lists;
use base::memory::{NONE, collected, enqueue, filled, reserved};

use super::pricing::Candidate;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// Nodes without a surplus, each with a usable candidate that leads from it to a demand or to a node earlier
/// in the list.
///
/// This is Dijkstra's search. With negative costs the paths need not be the cheapest, which is harmless.
pub(super) fn paths_to_demands<W: Word>(
    candidates: &[Candidate<W>],
    surplus: &[i128],
    is_usable: impl Fn(u32) -> bool,
    meter: &mut Meter,
) -> Result<Vec<(u32, u32)>, Fault> {
    let mut open = collected(surplus.iter().map(|&amount| amount == 0))?;
    let mut found = reserved(open.iter().filter(|&&open| open).count())?;
    if !open.contains(&true) {
        return Ok(found);
    }
    let entering =
        Lists::positions(surplus.len(), &collected(candidates.iter().map(|candidate| candidate.to))?)?;
    let mut best = filled(surplus.len(), (W::MAX, NONE))?;
    let mut demands = (0..).zip(surplus).filter(|&(_, &amount)| amount < 0).map(|(node, _)| (W::ZERO, node));
    let mut heap = BinaryHeap::new();
    while let Some((distance, node)) = demands.next().or_else(|| heap.pop().map(|Reverse(entry)| entry)) {
        if std::mem::replace(&mut open[node as usize], false) {
            found.push((node, best[node as usize].1));
        } else if surplus[node as usize] == 0 {
            continue;
        }
        meter.spend(entering[node as usize].len() + 1)?;
        for &number in &entering[node as usize] {
            let Candidate { from, cost, .. } = candidates[number as usize];
            if open[from as usize] && distance + cost < best[from as usize].0 && is_usable(number) {
                best[from as usize] = (distance + cost, number);
                enqueue(&mut heap, Reverse((distance + cost, from)))?;
            }
        }
    }
    Ok(found)
}
