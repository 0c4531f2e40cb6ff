//! Transshipments that need only a maximum flow.
//!
//! That is so if some hub has no cycle of any cost beside it, and the cycles through it gain all the same or nothing.
//! The hub then splits into a source and a sink.

use base::memory::{collected, filled, push};
use base::{Gauge, Meter, Numbers};
use flow::{Flow, Network};

use super::closure::{SINK, SOURCE};
use super::resumption::{Resumption, add_owned, units};
use super::transshipment::{Shipped, Transshipment, limit};
use crate::interval::plus;
use crate::run::Run;
use crate::{Error, Form};

/// Potentials under which no edge costs anything, if the hub takes one of two at each of its edges.
struct Levels {
    hub: usize,
    /// Of the edges between the other nodes.
    gauge: Gauge,
    /// For each root, the least and the greatest potential that the edges of its tree ask of the hub.
    spans: Vec<Option<[i128; 2]>>,
}

impl Levels {
    fn of(problem: &Transshipment, hub: usize, run: &Run) -> Result<Option<Levels>, Error> {
        let count = problem.supplies.len();
        let touches_hub = |edge: &usize| problem.ends_of(*edge).contains(&hub);
        let inner = (0..problem.ends.len()).filter(|edge| !touches_hub(edge)).map(|edge| {
            let [tail, head] = problem.ends_of(edge);
            (tail as u32, head as u32, problem.costs.get(edge))
        });
        let Some(gauge) = Gauge::of(count, inner, &Meter::new(&run.watch))? else { return Ok(None) };
        let mut levels = Levels { hub, gauge, spans: filled(count, None)? };
        for edge in (0..problem.ends.len()).filter(touches_hub) {
            let (root, level) = levels.asked(problem, edge)?;
            levels.spans[root] = match levels.spans[root] {
                None => Some([level; 2]),
                Some([low, high]) if low == high => Some([low.min(level), high.max(level)]),
                Some(span) if span.contains(&level) => continue,
                Some(_) => return Ok(None),
            };
        }
        Ok(Some(levels))
    }

    /// The root at the far end of an edge of the hub, and the hub's potential at which the edge costs nothing.
    fn asked(&mut self, problem: &Transshipment, edge: usize) -> Result<(usize, i128), Error> {
        let [tail, head] = problem.ends_of(edge);
        let (other, sign) = if tail == self.hub { (head, -1) } else { (tail, 1) };
        let (root, potential) = self.gauge.find(other as u32);
        Ok((root as usize, plus(potential, sign * problem.costs.get(edge))?))
    }
}

/// The inner error is a path without limit.
pub(super) fn max_flow(
    mut network: Network,
    [source, sink]: [usize; 2],
    form: Form,
    run: &mut Run,
) -> Result<Result<Flow, flow::Error>, Error> {
    let size = (network.node_count(), network.edges().len());
    let solve = |options| {
        network.set_options(options);
        network.max_flow(source, sink)
    };
    run.engine(form, size, solve, Flow::engines)
}

pub(super) fn marks(count: usize, nodes: Vec<usize>) -> Result<Vec<bool>, Error> {
    let mut is_marked = filled(count, false)?;
    nodes.into_iter().filter(|&node| node < count).for_each(|node| is_marked[node] = true);
    Ok(is_marked)
}

impl Transshipment {
    /// Flows that meet the supplies, or nodes that supply more than can leave them.
    pub(super) fn feasible_flows(&self, run: &mut Run) -> Result<Result<Numbers, Vec<bool>>, Error> {
        if self.supplies.iter().all(|&supply| supply == 0) {
            return Ok(Ok(Numbers::zeros(self.ends.len())?));
        }
        let count = self.supplies.len();
        let (source, sink) = (count, count + 1);
        let mut network = Network::with_nodes(count + 2);
        for edge in 0..self.ends.len() {
            run.watch.tick(edge)?;
            let [tail, head] = self.ends_of(edge);
            network.add_edge(tail, head, limit(self.capacity(edge)))?;
        }
        let mut needed = 0;
        for (node, &supply) in self.supplies.iter().enumerate().filter(|(_, supply)| **supply != 0) {
            let (tail, head) = if supply > 0 { (source, node) } else { (node, sink) };
            network.add_edge(tail, head, supply.abs())?;
            needed = plus(needed, supply.max(0))?;
        }
        let best = max_flow(network, [source, sink], Form::MaxFlow, run)??;
        if best.value() == needed {
            return Ok(Ok(Numbers::try_from_iter(
                best.edges().take(self.ends.len()).map(|edge| edge.amount),
            )?));
        }
        // The nodes on the other side than the root are the rules that clash, so the fewer the plainer.
        let cuts = [marks(count, best.min_cut().side)?, marks(count, best.largest_min_cut()?.side)?];
        let apart = |side: &Vec<bool>| side.iter().filter(|&&is_inside| is_inside != side[0]).count();
        Ok(Err(cuts.into_iter().min_by_key(apart).unwrap_or_default()))
    }

    /// Goes on from the last flow, unless that leaves more to route than none does.
    fn feasible_flows_from(
        &self,
        last: Option<&Numbers>,
        run: &mut Run,
    ) -> Result<Result<Numbers, Vec<bool>>, Error> {
        let resumed = last.map(|flows| Resumption::new(self, flows, None)).transpose()?;
        match resumed.filter(|resumed| resumed.units() <= units(&self.supplies)) {
            None => self.feasible_flows(run),
            Some(resumed) if resumed.units() == 0 => Ok(Ok(resumed.flows)),
            Some(mut resumed) => {
                let (residual, owners) = resumed.residual()?;
                let more = match residual.feasible_flows(run)? {
                    Ok(more) => more,
                    stuck => return Ok(stuck),
                };
                add_owned(&mut resumed.flows, &owners, more.nonzero())?;
                Ok(Ok(resumed.flows))
            }
        }
    }

    fn levels(&self, run: &Run) -> Result<Option<Levels>, Error> {
        let costly = self.costs.nonzero().next().map_or([0; 2], |(edge, _)| self.ends_of(edge));
        let mut hubs = [0].into_iter().chain(costly.into_iter().filter(|&node| node != 0));
        hubs.find_map(|hub| Levels::of(self, hub, run).transpose()).transpose()
    }

    /// The residual network, in which the source and the sink come first and replace the hub. An edge's owner is twice
    /// the edge that it stands for, plus 1 if it takes a flow back.
    fn split(&self, levels: &mut Levels, flows: &Numbers, run: &Run) -> Result<(Network, Vec<u32>), Error> {
        let mut network = Network::with_nodes(self.supplies.len() + 1);
        let mut owners = Vec::new();
        for edge in 0..self.ends.len() {
            run.watch.tick(edge)?;
            let mut ends = self.ends_of(edge).map(|node| node + 1 + usize::from(node < levels.hub));
            if let Some(side) = self.ends_of(edge).iter().position(|&end| end == levels.hub) {
                let (root, level) = levels.asked(self, edge)?;
                ends[side] =
                    if levels.spans[root].is_some_and(|[low, _]| level > low) { SOURCE } else { SINK };
            }
            let flow = flows.get(edge);
            network.add_edge(ends[0], ends[1], limit(self.capacity(edge).map(|capacity| capacity - flow)))?;
            push(&mut owners, 2 * edge as u32)?;
            if flow > 0 {
                network.add_edge(ends[1], ends[0], flow)?;
                push(&mut owners, 2 * edge as u32 + 1)?;
            }
        }
        Ok((network, owners))
    }

    /// The network and what each unit of its flow gains, if there are no supplies and all units gain the same.
    pub(super) fn as_one_max_flow(&self, run: &Run) -> Result<Option<(Network, i128)>, Error> {
        let Some(mut levels) = self.levels(run)? else { return Ok(None) };
        let mut gains = levels.spans.iter().flatten().map(|[low, high]| high - low).filter(|&gain| gain > 0);
        let gain = gains.next().unwrap_or(1);
        if gains.any(|other| other != gain) || self.supplies.iter().any(|&supply| supply != 0) {
            return Ok(None);
        }
        Ok(Some((self.split(&mut levels, &Numbers::zeros(self.ends.len())?, run)?.0, gain)))
    }

    /// `None` if the costs need more than a maximum flow.
    pub(super) fn as_max_flow(
        &self,
        last: Option<&Numbers>,
        run: &mut Run,
    ) -> Result<Option<Shipped>, Error> {
        let Some(mut levels) = self.levels(run)? else { return Ok(None) };
        let mut flows = match self.feasible_flows_from(last, run)? {
            Ok(flows) => flows,
            Err(stuck) => return Ok(Some(Shipped::Stuck(stuck))),
        };
        let count = self.supplies.len();
        let mut is_with_source = filled(count, false)?;
        if levels.spans.iter().flatten().any(|[low, high]| low < high) {
            let (network, owners) = self.split(&mut levels, &flows, run)?;
            let best = match max_flow(network, [SOURCE, SINK], Form::MaxFlow, run)? {
                Err(flow::Error::Unbounded { edges, .. }) => {
                    return Ok(Some(Shipped::Cycle(
                        edges.iter().map(|&edge| owners[edge] as usize / 2).collect(),
                    )));
                }
                best => best?,
            };
            let carrying = best.edges().filter(|edge| edge.amount != 0);
            add_owned(&mut flows, &owners, carrying.map(|edge| (edge.edge, edge.amount)))?;
            let side = best.min_cut().side.into_iter().filter(|&node| node > SINK);
            is_with_source =
                marks(count, collected(side.map(|node| node - 2 + usize::from(node - 2 >= levels.hub)))?)?;
        }
        let mut potentials = Numbers::zeros(count)?;
        for (node, &is_with_source) in is_with_source.iter().enumerate() {
            let (root, potential) = levels.gauge.find(node as u32);
            potentials.set(
                node,
                potential - levels.spans[root as usize].unwrap_or_default()[usize::from(is_with_source)],
            )?;
        }
        Ok(Some(Shipped::Optimal { flows, potentials }))
    }
}
