//! The best potentials, whose difference along each arc must lie within its bounds.
//!
//! The dual is a min-cost flow with an edge for each bound. If each node has just two potentials to choose from, the
//! nodes that take the higher one are a closure, and a minimum cut finds the best (Picard, 1976).

use base::memory::{filled, push};
use base::{Column, Numbers};
use flow::{Limit, Network};

use super::max_flow::{marks, max_flow};
use super::transshipment::{Shipped, Transshipment};
use super::{Graph, Verdict};
use crate::interval::{Interval, Intervals, plus};
use crate::run::Run;
use crate::{Error, Form};

/// An edge's owner is twice its arc, plus 1 if it stands for the lower bound.
type Owners = Vec<u32>;

pub(super) fn standard_form(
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
        return closure.solve(graph, gains, run);
    }
    let (dual, owners) = standard_form(graph, bounds, gains)?;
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

/// A node on the source's side takes its higher potential. The root is the sink.
pub(super) struct Closure {
    pub(super) network: Network,
    /// Those of the first edges, which have no limit. The others join the terminals.
    owners: Owners,
    pub(super) lows: Vec<i128>,
}

impl Closure {
    /// The first arcs are the spanning tree.
    pub(super) fn of(
        graph: &Graph,
        bounds: &Intervals,
        gains: &Column,
        run: &Run,
    ) -> Result<Option<Closure>, Error> {
        let count = graph.node_count;
        let (tree, rows) = graph.ends.split_at(count - 1);
        let (mut lows, mut weights) = (filled(count, 0)?, filled(count, 0)?);
        for (arc, &ends) in tree.iter().enumerate() {
            let (node, sign) = match ends {
                [0, head] => (head as usize, 1),
                [tail, 0] => (tail as usize, -1),
                _ => return Ok(None),
            };
            let Interval { lower: Some(low), upper: Some(high) } = bounds.get(arc).times(sign)? else {
                return Ok(None);
            };
            if high != low + 1 {
                return Ok(None);
            }
            (lows[node], weights[node]) = (low, sign * gains.get(arc));
        }

        let mut closure = Closure { network: Network::with_nodes(count + 1), owners: Vec::new(), lows };
        for (arc, ends) in (tree.len()..).zip(rows) {
            run.watch.tick(arc)?;
            let [tail, head] = ends.map(|node| node as usize);
            let play = bounds.get(arc).plus(closure.lows[tail] - closure.lows[head])?;
            if !play.contains(0) || ends.contains(&0) {
                return Ok(None);
            }
            for (side, [from, to]) in [(0, [head, tail]), (1, [tail, head])] {
                if !play.contains([1, -1][side]) {
                    closure.network.add_edge(from, to, Limit::<i128>::Infinite)?;
                    push(&mut closure.owners, (2 * arc + side) as u32)?;
                }
            }
        }
        for (node, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0) {
            let [from, to] = if weight > 0 { [count, node] } else { [node, 0] };
            closure.network.add_edge(from, to, weight.abs())?;
        }
        Ok(Some(closure))
    }

    fn solve(self, graph: &Graph, gains: &Column, run: &mut Run) -> Result<Verdict, Error> {
        let best = max_flow(self.network, [graph.node_count, 0], Form::MinCut, run)??;
        let is_high = marks(graph.node_count, best.min_cut().side)?;
        let flows = best.edges().take(self.owners.len()).map(|edge| (edge.edge, edge.amount));
        let mut prices = prices(graph, &self.owners, flows)?;
        // What the rows leave of a node's gain falls to its own arc.
        let mut surplus = filled(graph.node_count, 0i128)?;
        for (arc, &[tail, head]) in graph.ends.iter().enumerate().skip(gains.len()) {
            surplus[head as usize] = plus(surplus[head as usize], prices.get(arc))?;
            surplus[tail as usize] = plus(surplus[tail as usize], -prices.get(arc))?;
        }
        for (arc, &[tail, head]) in graph.ends.iter().enumerate().take(gains.len()) {
            prices.set(arc, gains.get(arc) - surplus[head as usize] + surplus[tail as usize])?;
        }
        Ok(Verdict::Optimal {
            values: tensions(graph, |node| self.lows[node] + i128::from(is_high[node]))?,
            prices,
        })
    }
}
