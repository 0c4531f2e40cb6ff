//! Splits a flow into simple paths.

use base::Lists;
use base::memory::{NONE, collected, filled};

use crate::column::Column;
use crate::error::Fault;
use crate::shape::Arcs;

/// Calls `found` with the amount and the arcs of each path from `source` to `sink`. Cycles are dropped.
///
/// Each path and each cycle empties an arc, so there are at most as many as arcs.
pub(crate) fn decompose(
    arcs: &Arcs,
    mut remaining: Vec<i128>,
    source: u32,
    sink: u32,
    mut found: impl FnMut(i128, &[u32]),
) -> Result<(), Fault> {
    let (starts, leaving) = Lists::positions(arcs.node_count, &arcs.tails)?.into_parts();
    let mut current = collected(starts.iter().copied())?;
    // How many arcs of the path lie before each node on it.
    let mut position = filled(arcs.node_count, NONE)?;
    position[source as usize] = 0;
    let mut path: Vec<u32> = Vec::new();
    loop {
        let node = path.last().map_or(source, |&arc| arcs.heads[arc as usize]) as usize;
        let untried = &leaving[current[node] as usize..starts[node + 1] as usize];
        // Flow is conserved, so only the source can run out of arcs.
        let Some(skipped) = untried.iter().position(|&arc| remaining[arc as usize] > 0) else {
            return Ok(());
        };
        current[node] += skipped as u32;
        let head = arcs.heads[untried[skipped] as usize] as usize;
        path.push(untried[skipped]);
        if head != sink as usize && position[head] == NONE {
            position[head] = path.len() as u32;
            continue;
        }

        let from = if head == sink as usize { 0 } else { position[head] as usize };
        let amount = path[from..].iter().map(|&arc| remaining[arc as usize]).min().unwrap_or(0);
        if head == sink as usize {
            found(amount, &path);
        }
        path.pop().into_iter().for_each(|arc| remaining[arc as usize] -= amount);
        for arc in path.drain(from..) {
            remaining[arc as usize] -= amount;
            position[arcs.heads[arc as usize] as usize] = NONE;
        }
    }
}

/// The flows to split, without what the two arcs of an undirected edge send back and forth.
pub(crate) fn net_flows(
    flows: &Column,
    arc_count: usize,
    undirected_arcs: usize,
) -> Result<Vec<i128>, Fault> {
    Ok(collected((0..arc_count).map(|arc| {
        if arc < undirected_arcs { (flows.get(arc) - flows.get(arc ^ 1)).max(0) } else { flows.get(arc) }
    }))?)
}
