//! The best potentials, whose difference along each arc must lie within its bounds.
//!
//! The dual is a min-cost flow with an edge for each bound.

use base::memory::push;
use base::{Column, Numbers};

use super::closure::Closure;
use super::transshipment::{Shipped, Transshipment};
use super::{Graph, Verdict};
use crate::interval::{Interval, Intervals, plus};
use crate::run::Run;
use crate::{Error, Form};

/// An edge's owner is twice its arc, plus 1 if it stands for the lower bound.
type Owners = Vec<u32>;

pub(super) fn dual(
    graph: &Graph,
    bounds: &Intervals,
    gains: &Column,
) -> Result<(Transshipment, Owners), Error> {
    let mut dual = Transshipment::with_nodes(graph.node_count)?;
    let mut owners = Vec::new();
    for (arc, &[tail, head]) in graph.ends.iter().enumerate() {
        let Interval { lower, upper } = bounds.get(arc);
        if let Some(upper) = upper {
            dual.add_edge([tail, head], None, upper)?;
            push(&mut owners, 2 * arc as u32)?;
        }
        if let Some(lower) = lower {
            dual.add_edge([head, tail], None, -lower)?;
            push(&mut owners, 2 * arc as u32 + 1)?;
        }
    }
    gains.nonzero().try_for_each(|(arc, gain)| dual.presend(graph.ends[arc], -gain))?;
    Ok((dual, owners))
}

fn prices(
    graph: &Graph,
    owners: &[u32],
    flows: impl Iterator<Item = (usize, i128)>,
) -> Result<Numbers, Error> {
    let mut prices = Numbers::zeros(graph.ends.len())?;
    for (edge, flow) in flows {
        let arc = owners[edge] as usize / 2;
        prices.set(arc, plus(prices.get(arc), if owners[edge].is_multiple_of(2) { flow } else { -flow })?)?;
    }
    Ok(prices)
}

fn tensions(graph: &Graph, potential: impl Fn(usize) -> i128) -> Result<Numbers, Error> {
    let tension =
        |&[tail, head]: &[u32; 2]| potential(head as usize).saturating_sub(potential(tail as usize));
    Ok(Numbers::try_from_iter(graph.ends.iter().map(tension))?)
}

pub(super) fn solve(
    graph: &Graph,
    bounds: &Intervals,
    gains: &Column,
    run: &mut Run,
) -> Result<Verdict, Error> {
    if let Some(closure) = Closure::of(graph, bounds, gains, run)? {
        return closure.solve(run);
    }
    let (dual, owners) = self::dual(graph, bounds, gains)?;
    Ok(match dual.min_cost(Form::Tension, run)? {
        Shipped::Optimal { flows, potentials } => Verdict::Optimal {
            values: tensions(graph, |node| potentials.get(node))?,
            prices: prices(graph, &owners, flows.nonzero())?,
        },
        Shipped::Cycle(edges) => {
            Verdict::Infeasible { prices: prices(graph, &owners, edges.into_iter().map(|edge| (edge, 1)))? }
        }
        Shipped::Stuck(is_stuck) => {
            Verdict::Unbounded { ray: tensions(graph, |node| -i128::from(is_stuck[node]))? }
        }
    })
}
