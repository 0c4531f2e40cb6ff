//! What each unit of a cheapest flow costs, found by taking the flow back along shortest paths.

use base::memory::{collected, push};

use super::residual::{Direction, Residual};
use super::router::HEADROOM;
use super::search::Search;
use crate::column::Column;
use crate::error::Fault;
use crate::min_cost::problem::Problem;
use crate::options::Meter;

/// `flows` is a cheapest flow of `value` from `source` to `sink`, as `potentials` prove. Returns amounts with the
/// cost of each of their units, from the dearest to the cheapest. Neighbours differ in cost.
pub(in crate::min_cost) fn slopes(
    problem: &Problem,
    (flows, potentials): (&Column, &Column),
    (source, sink): (u32, u32),
    mut value: i128,
    meter: &mut Meter,
) -> Result<Vec<(i128, i128)>, Fault> {
    if problem.far()? >= i128::MAX / (2 * HEADROOM) {
        return Err(Fault::Overflow);
    }
    let mut residual = Residual::new(problem, &collected(flows.iter())?, Direction::Forward, meter)?;
    let mut search = Search::<i128, i128>::new(potentials.len())?;
    for (node, potential) in search.nodes.iter_mut().zip(potentials.iter()) {
        node.potential = potential;
    }
    search.nodes[source as usize].is_goal = true;
    let mut slopes: Vec<(i128, i128)> = Vec::new();
    // While there is flow, there is a way back.
    while value > 0 && search.nearest_goal(&residual, sink, meter)?.is_some() {
        let amount = search.augment(&mut residual, source, value)?;
        let cost = search.nodes[sink as usize].potential - search.nodes[source as usize].potential;
        value -= amount;
        match slopes.last_mut() {
            Some(last) if last.1 == cost => last.0 += amount,
            _ => push(&mut slopes, (amount, cost))?,
        }
    }
    Ok(slopes)
}
