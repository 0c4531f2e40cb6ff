//! The best circulation: a flow within its bounds on each arc, and a balance at each node.

use base::memory::push;
use base::{Column, Numbers};

use super::transshipment::{Shipped, Transshipment};
use super::{Graph, Verdict};
use crate::Error;
use crate::interval::{Intervals, plus};
use crate::run::Run;

/// Each arc starts at the legal flow nearest to 0, and has an edge for each way in which it can move from there. An
/// edge's owner is twice its arc, plus 1 if it goes backward.
pub(super) fn standard_form(
    graph: &Graph,
    bounds: &Intervals,
    gains: &Column,
) -> Result<(Transshipment, Vec<u32>), Error> {
    let mut problem = Transshipment::with_nodes(graph.node_count)?;
    let mut owners = Vec::new();
    for (arc, &[tail, head]) in graph.ends.iter().enumerate() {
        let range = bounds.get(arc);
        let start = range.clamp(0);
        let gain = if arc < gains.len() { gains.get(arc) } else { 0 };
        problem.presend([tail, head], start)?;
        if range.upper != Some(start) {
            problem.add_edge([tail, head], range.upper.map(|upper| upper - start), -gain)?;
            push(&mut owners, 2 * arc as u32)?;
        }
        if range.lower != Some(start) {
            problem.add_edge([head, tail], range.lower.map(|lower| start - lower), gain)?;
            push(&mut owners, 2 * arc as u32 + 1)?;
        }
    }
    Ok((problem, owners))
}

pub(super) fn solve(
    graph: &Graph,
    bounds: &Intervals,
    gains: &Column,
    run: &mut Run,
) -> Result<Verdict, Error> {
    let (problem, owners) = standard_form(graph, bounds, gains)?;
    let send =
        |flows: &mut Numbers, edge: usize, amount: i128| {
            let arc = owners[edge] as usize / 2;
            Ok::<_, Error>(flows.set(
                arc,
                plus(flows.get(arc), if owners[edge].is_multiple_of(2) { amount } else { -amount })?,
            )?)
        };
    let rises = |potential: &dyn Fn(usize) -> i128| {
        let rise =
            |&[tail, head]: &[u32; 2]| potential(head as usize).saturating_sub(potential(tail as usize));
        Numbers::try_from_iter(graph.ends.iter().map(rise))
    };
    Ok(match problem.solve(run)? {
        Shipped::Optimal { flows, potentials } => {
            let mut values = Numbers::try_from_iter((0..bounds.len()).map(|arc| bounds.get(arc).clamp(0)))?;
            flows.nonzero().try_for_each(|(edge, amount)| send(&mut values, edge, amount))?;
            let mut prices = rises(&|node| potentials.get(node))?;
            gains
                .nonzero()
                .try_for_each(|(arc, gain)| prices.set(arc, prices.get(arc).saturating_add(gain)))?;
            Verdict::Optimal { values, prices }
        }
        Shipped::Stuck(is_stuck) => {
            Verdict::Infeasible { prices: rises(&|node| -i128::from(is_stuck[node]))? }
        }
        Shipped::Cycle(edges) => {
            let mut ray = Numbers::zeros(bounds.len())?;
            edges.into_iter().try_for_each(|edge| send(&mut ray, edge, 1))?;
            Verdict::Unbounded { ray }
        }
    })
}
