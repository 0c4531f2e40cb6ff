//! Min-cost flow by a few max-flows, where only the arcs at one node, the hub, have costs (Hochbaum, 2001).
//!
//! That is so of weights on the nodes of a matching, and of convex costs on loads. Each arc at the hub then turns from
//! empty to full, or the reverse, as the potential of its other end passes a threshold, and some optimum has every
//! potential at a threshold. Give all nodes one potential between two thresholds and find a max-flow: the nodes that
//! excess can still reach belong lower, and the others higher. Each side is bisected in turn, all in the same max-flow.

use base::Gauge;
use base::memory::{collected, filled, push};

use super::problem::{Problem, Verdict};
use crate::column::Column;
use crate::error::Fault;
use crate::max_flow::parted::Parted;
use crate::number::Word;
use crate::options::Meter;

/// An arc at the hub. Its node gains `room` in supply as its potential passes the threshold.
struct Spoke<W> {
    arc: u32,
    node: u32,
    /// The threshold's place among the distinct ones.
    rank: u32,
    room: W,
}

/// A node's potential is one of the thresholds with ranks from `low` to `high`.
#[derive(Clone, Copy)]
struct Bracket {
    low: u32,
    high: u32,
    /// The thresholds that its balance counts as passed.
    passed: u32,
}

/// `None` if arcs away from `hub` make a cycle with a cost, if amounts need more than 61 bits, or if there is a
/// negative cycle without limit.
pub(super) fn solve(problem: &Problem, hub: u32, meter: &mut Meter) -> Result<Option<Verdict>, Fault> {
    let arcs = problem.arcs;
    if problem.dearest.saturating_mul(arcs.node_count as i128) > i128::MAX / 8 {
        return Ok(None);
    }
    let inner = arcs.ends().enumerate().filter(|&(arc, (tail, head))| {
        (tail == hub) == (head == hub) && tail != head && problem.room(arc) > 0
    });
    let inner = inner.map(|(arc, (tail, head))| (tail, head, problem.cost(arc)));
    let Some(gauge) = Gauge::of(arcs.node_count, inner, meter)? else { return Ok(None) };
    let Ok(ample) = problem.most_flow().map(|most| most.saturating_add(1)) else { return Ok(None) };
    let spokes = arcs.ends().enumerate().filter(|&(_, (tail, head))| tail == hub || head == hub);
    let greatest = spokes.map(|(arc, _)| problem.room(arc).min(ample)).fold(ample, i128::saturating_add);
    if greatest < (i32::MAX / 4).into() {
        bisect::<i32>(problem, hub, gauge, ample, meter)
    } else if greatest < (i64::MAX / 4).into() {
        bisect::<i64>(problem, hub, gauge, ample, meter)
    } else {
        Ok(None)
    }
}

/// No arc gets more room than `ample`.
fn bisect<W: Word>(
    problem: &Problem,
    hub: u32,
    mut gauge: Gauge,
    ample: i128,
    meter: &mut Meter,
) -> Result<Option<Verdict>, Fault> {
    let arcs = problem.arcs;
    let mut potentials = collected((0..arcs.node_count as u32).map(|node| gauge.find(node).1))?;
    drop(gauge);
    let mut capacities = collected((0..arcs.len()).map(|arc| W::narrow(problem.room(arc).min(ample))))?;
    let threshold = |arc: u32, node: u32| {
        let cost = problem.cost(arc as usize);
        (if arcs.tails[arc as usize] == hub { cost } else { -cost }) - potentials[node as usize]
    };
    let mut spokes = Vec::new();
    for (arc, (tail, head)) in (0..).zip(arcs.ends()).filter(|&(_, (tail, head))| tail == hub || head == hub)
    {
        let room = std::mem::take(&mut capacities[arc as usize]);
        if tail != head {
            push(&mut spokes, Spoke { arc, node: if tail == hub { head } else { tail }, rank: 0, room })?;
        }
    }
    let mut thresholds = collected(spokes.iter().map(|spoke| threshold(spoke.arc, spoke.node)))?;
    thresholds.sort_unstable();
    thresholds.dedup();
    if thresholds.is_empty() {
        thresholds.push(0);
    }

    let mut network = Parted::new(arcs, capacities, hub)?;
    let balances = network.balances();
    for (balance, surplus) in balances.iter_mut().zip(problem.surplus.iter()) {
        *balance = W::narrow(surplus);
    }
    balances[hub as usize] = W::ZERO;
    for spoke in &mut spokes {
        let own = threshold(spoke.arc, spoke.node);
        spoke.rank = thresholds.partition_point(|&other| other < own) as u32;
        if arcs.heads[spoke.arc as usize] == hub {
            balances[spoke.node as usize] -= spoke.room;
        }
    }
    let whole = Bracket { low: 0, high: thresholds.len() as u32 - 1, passed: 0 };
    let mut brackets = filled(arcs.node_count, whole)?;
    while brackets.iter().any(|bracket| bracket.low < bracket.high) {
        let middle = |Bracket { low, high, .. }| (low + high).div_ceil(2);
        pass_to(middle, &mut brackets, &spokes, network.balances());
        for (bracket, is_lower) in brackets.iter_mut().zip(network.split(meter)?) {
            if !is_lower {
                bracket.low = bracket.passed;
            } else if bracket.low < bracket.high {
                bracket.high = bracket.passed - 1;
            }
        }
    }

    // Just below its threshold a part must be rid of all its excess, and just above it of all its deficits.
    pass_to(|bracket| bracket.low, &mut brackets, &spokes, network.balances());
    if network.split(meter)?.contains(&true) {
        return Ok(Some(Verdict::Infeasible));
    }
    pass_to(|bracket| bracket.low + 1, &mut brackets, &spokes, network.balances());
    network.split(meter)?;
    let mut unused = collected(network.balances().iter().copied())?;
    if unused.iter().any(|&balance| balance < W::ZERO) {
        return Ok(Some(Verdict::Infeasible));
    }

    let mut flows = network.into_flows();
    for Spoke { arc, node, rank, room } in spokes {
        let low = brackets[node as usize].low;
        let mut gained = if rank <= low { room } else { W::ZERO };
        if rank == low {
            gained -= room.min(unused[node as usize]);
            unused[node as usize] -= room - gained;
        }
        flows.set(
            arc as usize,
            (if arcs.tails[arc as usize] == hub { gained } else { room - gained }).wide(),
        )?;
    }
    for (potential, bracket) in potentials.iter_mut().zip(&brackets) {
        *potential += thresholds[bracket.low as usize];
    }
    potentials[hub as usize] = 0;
    for (arc, _) in
        arcs.ends().enumerate().filter(|&(arc, (tail, head))| tail == head && problem.cost(arc) < 0)
    {
        flows.set(arc, problem.room(arc).min(ample))?;
    }
    Ok(problem.if_optimal(flows, Column::from_values(potentials.into_iter())?))
}

/// Moves each node's trial potential until it has passed so many thresholds, and its balance with it.
fn pass_to<W: Word>(
    passed: impl Fn(Bracket) -> u32,
    brackets: &mut [Bracket],
    spokes: &[Spoke<W>],
    balances: &mut [W],
) {
    for &Spoke { node, rank, room, .. } in spokes {
        let bracket = brackets[node as usize];
        match (rank < bracket.passed, rank < passed(bracket)) {
            (false, true) => balances[node as usize] += room,
            (true, false) => balances[node as usize] -= room,
            _ => {}
        }
    }
    for bracket in brackets {
        bracket.passed = passed(*bracket);
    }
}
