//! Solves a dense network on a sample of its arcs, since building its residual graph takes longer than the
//! search, and few of the arcs are ever needed.
//!
//! A greatest flow in the sample is greatest in the whole network if no other arc leaves its cut. Arcs that do
//! leave it join the sample for the next round.

use base::memory::push;

use super::draw::{ARCS_PER_NODE, Draw};
use super::plain::{Plain, Solution};
use crate::column::Column;
use crate::error::Fault;
use crate::shape::Arcs;

/// All rounds together take no more than one arc in this many, which bounds the loss if sampling fails.
const BUDGET_SHARE: usize = 4;

/// Each round also scans every arc, so there are no more than this.
const ROUNDS: usize = 4;

/// `None` if the network is too sparse, or needs too many of its arcs.
pub(super) fn solve(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    mut solve_part: impl FnMut(&Arcs) -> Result<Plain, Fault>,
) -> Result<Option<Plain>, Fault> {
    let mut budget = arcs.len() / BUDGET_SHARE;
    // The budget must allow for a second round.
    if arcs.node_count > budget / (2 * ARCS_PER_NODE) {
        return Ok(None);
    }
    let draw = Draw::new(arcs, source, sink)?;
    let mut kept = Vec::new();
    if !keep(arcs, &mut kept, budget, |arc, tail, head| draw.takes(arc, tail, head))? {
        return Ok(None);
    }
    for _ in 0..ROUNDS {
        budget -= kept.len();
        let found = match solve_part(&part(arcs, &kept)?) {
            Ok(Plain::Solved(found)) => found,
            Ok(Plain::Unbounded(path)) => {
                return Ok(Some(Plain::Unbounded(path.into_iter().map(|arc| kept[arc] as usize).collect())));
            }
            // The whole network may yet be unbounded, which is the better answer.
            Err(Fault::Overflow) => break,
            Err(fault) => return Err(fault),
        };
        let (before, side) = (kept.len(), &found.side);
        if !keep(arcs, &mut kept, budget.max(before), |_, tail, head| {
            side[tail as usize] & !side[head as usize]
        })? {
            break;
        }
        if kept.len() == before {
            let mut flows = Column::zeros(arcs.len())?;
            for (&arc, flow) in kept.iter().zip(found.flows.iter()) {
                flows.set(arc as usize, flow)?;
            }
            return Ok(Some(Plain::Solved(Solution { flows, ..found })));
        }
    }
    Ok(None)
}

/// Adds the arcs that are `needed` to the ascending list `kept`. Returns false if it would outgrow `limit`.
fn keep(
    arcs: &Arcs,
    kept: &mut Vec<u32>,
    limit: usize,
    needed: impl Fn(u32, u32, u32) -> bool,
) -> Result<bool, Fault> {
    let mut merged = Vec::new();
    let mut old = kept.iter().copied().peekable();
    for (arc, _) in (0..).zip(arcs.ends()).filter(|&(arc, (tail, head))| needed(arc, tail, head)) {
        while let Some(earlier) = old.next_if(|&earlier| earlier < arc) {
            push(&mut merged, earlier)?;
        }
        old.next_if_eq(&arc);
        push(&mut merged, arc)?;
        if merged.len() > limit {
            return Ok(false);
        }
    }
    old.try_for_each(|later| push(&mut merged, later))?;
    *kept = merged;
    Ok(kept.len() <= limit)
}

fn part(arcs: &Arcs, kept: &[u32]) -> Result<Arcs, Fault> {
    let mut part = Arcs::with_nodes(arcs.node_count);
    for arc in kept.iter().map(|&arc| arc as usize) {
        part.add(arcs.tails[arc], arcs.heads[arc], arcs.capacity.get(arc))?;
    }
    Ok(part)
}
