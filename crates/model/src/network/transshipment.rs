//! The standard form of a flow problem: supplies at the nodes, and edges with a capacity and a cost.

use base::memory::{filled, push};
use base::{Column, Numbers};
use flow::{Algorithm, CostFlow, CostNetwork, Limit};

use super::resumption::Resumption;
use crate::interval::plus;
use crate::run::Run;
use crate::{Error, Form};

/// The last flow is mended if there are this many nodes for each unit that is left to route.
const NODES_TO_A_UNIT: i128 = 4;

/// The supplies add up to 0, and no edge is a loop.
pub(crate) struct Transshipment {
    pub(super) supplies: Vec<i128>,
    pub(super) ends: Vec<[u32; 2]>,
    /// An edge with no room is never added, so 0 is free to mean no limit.
    capacities: Column,
    pub(super) costs: Column,
}

pub(super) enum Shipped {
    /// An edge's reduced cost is its cost, plus the potential of its tail, less that of its head. It is negative only
    /// on full edges, and positive only on empty ones.
    Optimal { flows: Numbers, potentials: Numbers },
    /// These nodes supply more than can leave them.
    Stuck(Vec<bool>),
    /// The edges of a cycle that has no limit and a negative cost.
    Cycle(Vec<usize>),
}

impl Transshipment {
    pub(super) fn with_nodes(count: usize) -> Result<Transshipment, Error> {
        let (ends, capacities, costs) = Default::default();
        Ok(Transshipment { supplies: filled(count, 0)?, ends, capacities, costs })
    }

    /// A capacity is positive.
    #[inline]
    pub(super) fn add_edge(
        &mut self,
        ends: [u32; 2],
        capacity: Option<i128>,
        cost: i128,
    ) -> Result<(), Error> {
        push(&mut self.ends, ends)?;
        self.capacities.push(capacity.unwrap_or(0))?;
        Ok(self.costs.push(cost)?)
    }

    /// Accounts for a flow that is settled, and has no edge.
    #[inline]
    pub(super) fn presend(&mut self, [tail, head]: [u32; 2], amount: i128) -> Result<(), Error> {
        if amount != 0 {
            self.supplies[tail as usize] = plus(self.supplies[tail as usize], -amount)?;
            self.supplies[head as usize] = plus(self.supplies[head as usize], amount)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn capacity(&self, edge: usize) -> Option<i128> {
        Some(self.capacities.get(edge)).filter(|&capacity| capacity != 0)
    }

    #[inline]
    pub(super) fn ends_of(&self, edge: usize) -> [usize; 2] {
        self.ends[edge].map(|node| node as usize)
    }

    /// Solves it with the cheapest engine that fits. A named engine for a more general problem takes it as that.
    /// A maximum flow goes on from the `last` flows.
    pub(super) fn solve(&self, last: Option<&Numbers>, run: &mut Run) -> Result<Shipped, Error> {
        if matches!(run.algorithm(), Algorithm::NetworkSimplex | Algorithm::CostScaling) {
            return self.min_cost(Form::MinCostFlow, run);
        }
        if run.algorithm() != Algorithm::SearchTrees
            && let Some(shipped) = self.as_matching(run)?
        {
            return Ok(shipped);
        }
        match self.as_max_flow(last, run)? {
            Some(shipped) => Ok(shipped),
            None => self.min_cost(Form::MinCostFlow, run),
        }
    }

    /// As [`solve`](Self::solve), unless the last potentials leave so little to route that it is better to mend the last flows.
    pub(super) fn solve_from(
        &self,
        flows: &Numbers,
        potentials: Option<&Numbers>,
        run: &mut Run,
    ) -> Result<Shipped, Error> {
        if potentials.is_some() && run.algorithm() == Algorithm::Auto {
            let resumed = Resumption::new(self, flows, potentials)?;
            if resumed.units() <= self.supplies.len() as i128 / NODES_TO_A_UNIT {
                return resumed.finish(run);
            }
        }
        self.solve(Some(flows), run)
    }

    pub(super) fn cost_network(&self, run: &Run) -> Result<CostNetwork, Error> {
        let mut network = CostNetwork::with_nodes(self.supplies.len());
        for (node, &supply) in self.supplies.iter().enumerate().filter(|(_, supply)| **supply != 0) {
            network.set_supply(node, supply)?;
        }
        for edge in 0..self.ends.len() {
            run.watch.tick(edge)?;
            let [tail, head] = self.ends_of(edge);
            network.add_edge(tail, head, limit(self.capacity(edge)), self.costs.get(edge))?;
        }
        Ok(network)
    }

    pub(super) fn min_cost(&self, form: Form, run: &mut Run) -> Result<Shipped, Error> {
        let mut network = self.cost_network(run)?;
        let solve = |options| {
            network.set_options(options);
            network.min_cost_flow()
        };
        let engines: fn(&CostFlow) -> &[Algorithm] = CostFlow::engines;
        match run.engine(form, (self.supplies.len(), self.ends.len()), solve, engines)? {
            Ok(best) => Ok(Shipped::Optimal {
                flows: Numbers::try_from_iter(best.edges().map(|edge| edge.amount))?,
                potentials: Numbers::try_from_iter(best.potentials().map(|(_, potential)| potential))?,
            }),
            Err(flow::Error::Unbounded { edges, .. }) => Ok(Shipped::Cycle(edges)),
            // A max-flow finds the smallest set of nodes that shows it.
            Err(none) => self.feasible_flows(&mut run.aside())?.err().map(Shipped::Stuck).ok_or(none.into()),
        }
    }
}

#[inline]
pub(super) fn limit(capacity: Option<i128>) -> Limit<i128> {
    capacity.map_or(Limit::Infinite, Limit::Finite)
}
