//! The best circulation: a flow within its bounds on each arc, and a balance at each node.

use base::memory::{filled, push};
use base::{Column, Numbers};

use super::resumption::add_owned;
use super::transshipment::{Shipped, Transshipment};
use super::{Graph, Last, Verdict};
use crate::Error;
use crate::interval::plus;
use crate::intervals::Intervals;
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

/// The potentials under which the arcs of the tree have these prices.
fn potentials(graph: &Graph, prices: &Numbers) -> Result<Numbers, Error> {
    let tree = &graph.ends[graph.ends.len() - prices.len()..];
    let mut row_above = filled(graph.node_count, 0)?;
    (0u32..).zip(tree).for_each(|(row, &[tail, head])| row_above[tail.max(head) as usize] = row);
    let mut potentials = Numbers::zeros(graph.node_count)?;
    for (node, &row) in row_above.iter().enumerate().skip(1) {
        let ([tail, head], price) = (tree[row as usize], prices.get(row as usize));
        let rise = if head > tail { price } else { -price };
        potentials.set(node, plus(potentials.get(tail.min(head) as usize), rise)?)?;
    }
    Ok(potentials)
}

pub(super) fn solve(
    graph: &Graph,
    bounds: &Intervals,
    gains: &Column,
    last: Option<Last>,
    run: &mut Run,
) -> Result<Verdict, Error> {
    let (problem, owners) = standard_form(graph, bounds, gains)?;
    let shipped = match last {
        Some(Last { values, prices }) => {
            let flow = |&owner: &u32| {
                let arc = owner as usize / 2;
                let change = values.get(arc) - bounds.get(arc).clamp(0);
                (if owner.is_multiple_of(2) { change } else { -change }).max(0)
            };
            let flows = Numbers::try_from_iter(owners.iter().map(flow))?;
            let potentials = prices.map(|prices| potentials(graph, &prices)).transpose()?;
            problem.solve_from(&flows, potentials.as_ref(), run)?
        }
        None => problem.solve(None, run)?,
    };
    let rises = |potential: &dyn Fn(usize) -> i128| {
        let rise =
            |&[tail, head]: &[u32; 2]| potential(head as usize).saturating_sub(potential(tail as usize));
        let of_rows = graph.ends[gains.len()..].iter().map(rise);
        Numbers::try_from_iter(std::iter::repeat_n(0, gains.len()).chain(of_rows))
    };
    Ok(match shipped {
        Shipped::Optimal { flows, potentials } => {
            let mut values = Numbers::try_from_iter((0..bounds.len()).map(|arc| bounds.get(arc).clamp(0)))?;
            add_owned(&mut values, &owners, flows.nonzero())?;
            Verdict::Optimal { values, prices: rises(&|node| potentials.get(node))? }
        }
        Shipped::Stuck(is_stuck) => {
            Verdict::Infeasible { prices: rises(&|node| -i128::from(is_stuck[node]))? }
        }
        Shipped::Cycle(edges) => {
            let mut ray = Numbers::zeros(bounds.len())?;
            add_owned(&mut ray, &owners, edges.into_iter().map(|edge| (edge, 1)))?;
            Verdict::Unbounded { ray }
        }
    })
}
