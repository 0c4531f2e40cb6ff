//! Lower bounds, by two plain max-flows: one finds a feasible flow, and the other improves it.

use base::memory::filled;

use super::plain::{self, Plain, Solution};
use super::walk;
use crate::Algorithm;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::number::add;
use crate::options::Meter;
use crate::shape::Arcs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Most,
    Least,
    Any,
}

pub(super) enum Outcome {
    Solved(Solution),
    /// The arcs of an infinite path.
    Unbounded(Vec<usize>),
    /// `side` must send out more than it can if `sends`, else take in more than it can.
    Infeasible {
        side: Vec<bool>,
        sends: bool,
    },
}

/// Unless this is a greatest flow without lower bounds, no arc may enter `source` or leave `sink`.
pub(super) fn solve(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    goal: Goal,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Outcome, Fault> {
    if goal == Goal::Most && arcs.lower.is_empty() {
        return Ok(match plain::solve(arcs, source, sink, algorithm, meter)? {
            Plain::Solved(solution) => Outcome::Solved(solution),
            Plain::Unbounded(path) => Outcome::Unbounded(path),
        });
    }

    let mut start = match balance(arcs, &Column::default(), Some((sink, source)), algorithm, meter)? {
        Balance::Met(flows) => flows,
        // A set with a terminal in it is large and says little; its mirror image names the starved nodes.
        Balance::Missed { flooded, starved } if flooded[source as usize] && !starved[sink as usize] => {
            return Ok(Outcome::Infeasible { side: starved, sends: false });
        }
        Balance::Missed { flooded, .. } => return Ok(Outcome::Infeasible { side: flooded, sends: true }),
    };
    let value = start.get(arcs.len());
    if goal == Goal::Any {
        return Ok(Outcome::Solved(Solution { value, flows: start, side: Vec::new() }));
    }

    let mut slack = Arcs::with_nodes(arcs.node_count);
    for (arc, (tail, head)) in arcs.ends().enumerate() {
        slack.add(tail, head, arcs.room(arc, start.get(arc)))?;
        slack.add(head, tail, start.get(arc) - arcs.lower.get_or_zero(arc))?;
    }
    let (from, to, sign) = if goal == Goal::Most { (source, sink, 1) } else { (sink, source, -1) };
    let change = match plain::solve(&slack, from, to, algorithm, meter)? {
        Plain::Solved(change) => change,
        Plain::Unbounded(path) => {
            return Ok(Outcome::Unbounded(path.into_iter().map(|arc| arc / 2).collect()));
        }
    };
    for arc in 0..arcs.len() {
        start.set(arc, add(start.get(arc), change.flows.get(2 * arc) - change.flows.get(2 * arc + 1))?)?;
    }
    let side =
        if goal == Goal::Most { change.side } else { walk::residual_reach(arcs, &start, source, false)? };
    Ok(Outcome::Solved(Solution { value: add(value, sign * change.value)?, flows: start, side }))
}

pub(crate) enum Balance {
    /// The flow on each arc, and then on the return arc if there is one.
    Met(Column),
    /// More must leave `flooded` than can, and more must enter `starved` than can.
    Missed { flooded: Vec<bool>, starved: Vec<bool> },
}

/// Finds a flow within the bounds in which each node sends out its supply. The supplies sum to zero.
pub(crate) fn balance(
    arcs: &Arcs,
    supplies: &Column,
    return_arc: Option<(u32, u32)>,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Balance, Fault> {
    let mut surplus = filled(arcs.node_count, 0)?;
    surplus.iter_mut().zip(supplies.iter()).for_each(|(slot, supply)| *slot = supply);
    let mut shifted = Arcs::with_nodes(arcs.node_count + 2);
    for (arc, (tail, head)) in arcs.ends().enumerate() {
        let lower = arcs.lower.get_or_zero(arc);
        surplus[head as usize] = add(surplus[head as usize], lower)?;
        surplus[tail as usize] = add(surplus[tail as usize], -lower)?;
        shifted.add(tail, head, arcs.room(arc, lower))?;
    }
    if let Some((tail, head)) = return_arc {
        shifted.add(tail, head, INFINITE)?;
    }
    let kept = shifted.len();

    let (source, sink) = (arcs.node_count as u32, arcs.node_count as u32 + 1);
    let mut needed = 0;
    for (node, &amount) in (0..).zip(&surplus) {
        if amount > 0 {
            needed = add(needed, amount)?;
            shifted.add(source, node, amount)?;
        } else if amount < 0 {
            shifted.add(node, sink, -amount)?;
        }
    }
    let Plain::Solved(found) = plain::solve(&shifted, source, sink, algorithm, meter)? else {
        unreachable!("every arc from the source is finite");
    };
    if found.value < needed {
        let starved = walk::residual_reach(&shifted, &found.flows, sink, false)?;
        return Ok(Balance::Missed { flooded: found.side, starved });
    }
    let mut flows = Column::default();
    for arc in 0..kept {
        flows.push(add(found.flows.get(arc), arcs.lower.get_or_zero(arc))?)?;
    }
    Ok(Balance::Met(flows))
}
