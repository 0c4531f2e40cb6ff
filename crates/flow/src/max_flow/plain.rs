//! Max-flow with one source, one sink and no lower bounds: picks the word size and the engines.

use super::terminals::Terminals;
use super::{build, engines, sample, walk};
use crate::Algorithm;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;
use crate::shape::Arcs;

#[derive(Clone, Debug)]
pub(super) struct Solution {
    pub(super) value: i128,
    pub(super) flows: Column,
    /// The smallest source side of a cut that proves the value.
    pub(super) side: Vec<bool>,
}

pub(super) enum Plain {
    Solved(Solution),
    /// The arcs of an infinite path.
    Unbounded(Vec<usize>),
}

pub(super) fn solve(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Plain, Fault> {
    let mut solve_part = |part: &Arcs| solve_whole(part, source, sink, algorithm, meter);
    match sample::solve(arcs, source, sink, &mut solve_part)? {
        Some(found) => Ok(found),
        None => solve_part(arcs),
    }
}

fn solve_whole(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Plain, Fault> {
    // Every capacity is cut down to `ceiling`, which is above the value. That changes no minimum cut.
    let terminals = Terminals::new(arcs, source, sink)?;
    let mut ceiling = terminals.sums(INFINITE).into_iter().fold(INFINITE, i128::min).saturating_add(1);
    if ceiling == INFINITE {
        if let (INFINITE, path) = walk::widest_path(arcs, source, sink, INFINITE - 1)? {
            return Ok(Plain::Unbounded(path));
        }
        ceiling = arcs.capacity.iter().filter(|&capacity| capacity != INFINITE).fold(1, i128::saturating_add);
    }
    if terminals.greatest_word(ceiling) == INFINITE {
        let (width, _) = walk::widest_path(arcs, source, sink, 0)?;
        // The arcs that are no wider than the widest path make a cut.
        ceiling = arcs.capacity.iter().filter(|&capacity| capacity <= width).fold(1, i128::saturating_add);
    }

    let greatest = terminals.greatest_word(ceiling);
    let solution = if greatest < i32::MAX.into() {
        solve_in::<i32>(arcs, terminals.capacities(ceiling)?, source, sink, algorithm, meter)?
    } else if greatest < i64::MAX.into() {
        solve_in::<i64>(arcs, terminals.capacities(ceiling)?, source, sink, algorithm, meter)?
    } else if greatest < INFINITE {
        solve_in::<i128>(arcs, terminals.capacities(ceiling)?, source, sink, algorithm, meter)?
    } else {
        return Err(Fault::Overflow);
    };
    Ok(Plain::Solved(solution))
}

fn solve_in<W: Word>(
    arcs: &Arcs,
    capacities: Vec<W>,
    source: u32,
    sink: u32,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Solution, Fault> {
    let (mut graph, origin) = build::residual(arcs, capacities, source, sink)?;
    let mut side = engines::run(&mut graph, algorithm, meter)?;
    side[source as usize] = true;
    let (value, flows) = origin.flows(graph);
    Ok(Solution { value, flows, side })
}
