//! Searches over plain arcs, for the steps that are not worth a residual graph.

use std::collections::BinaryHeap;

use base::Lists;
use base::memory::{NONE, filled, reserved};

use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::shape::Arcs;

/// The greatest least capacity over all paths from `source` to `sink`, and the arcs of such a path.
/// It is `floor`, with no arcs, if no path is wider than that.
pub(super) fn widest_path(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    floor: i128,
) -> Result<(i128, Vec<usize>), Fault> {
    let leaving = Lists::positions(arcs.node_count, &arcs.tails)?;
    let mut width = filled(arcs.node_count, floor)?;
    let mut entered_by = filled(arcs.node_count, NONE)?;
    width[source as usize] = INFINITE;
    let mut heap = BinaryHeap::from([(INFINITE, source)]);
    while let Some((here, node)) = heap.pop() {
        if here < width[node as usize] {
            continue;
        }
        for &arc in &leaving[node as usize] {
            let (head, there) = (arcs.heads[arc as usize], here.min(arcs.capacity.get(arc as usize)));
            if there > width[head as usize] {
                (width[head as usize], entered_by[head as usize]) = (there, arc);
                heap.push((there, head));
            }
        }
    }
    let into = |node: u32| Some(entered_by[node as usize]).filter(|&arc| arc != NONE).map(|arc| arc as usize);
    let mut path: Vec<usize> = std::iter::successors(into(sink), |&arc| into(arcs.tails[arc])).collect();
    path.reverse();
    Ok((width[sink as usize], path))
}

/// Which nodes can be sent more flow from `start` if `forward`, else which can send more to it.
pub(super) fn residual_reach(
    arcs: &Arcs,
    flows: &Column,
    start: u32,
    forward: bool,
) -> Result<Vec<bool>, Fault> {
    let (near, far) = if forward { (&arcs.tails, &arcs.heads) } else { (&arcs.heads, &arcs.tails) };
    let (along, against) =
        (Lists::positions(arcs.node_count, near)?, Lists::positions(arcs.node_count, far)?);
    let mut reached = filled(arcs.node_count, false)?;
    let mut stack = reserved(arcs.node_count)?;
    reached[start as usize] = true;
    stack.push(start);
    while let Some(node) = stack.pop() {
        let [along, against] =
            [&along, &against].map(|lists| lists[node as usize].iter().map(|&arc| arc as usize));
        let raised = along.filter(|&arc| arcs.room(arc, flows.get(arc)) > 0).map(|arc| far[arc]);
        let lowered =
            against.filter(|&arc| flows.get(arc) > arcs.lower.get_or_zero(arc)).map(|arc| near[arc]);
        for next in raised.chain(lowered) {
            if !std::mem::replace(&mut reached[next as usize], true) {
                stack.push(next);
            }
        }
    }
    Ok(reached)
}
