//! Going on from the flow that an earlier goal, bisection or refinement ended with.
//!
//! What is left to solve is the residual problem: the last flow is sent in advance, and can be taken back. If that flow
//! came with potentials, costs are reduced by them, and each edge starts where its reduced cost wants it. A small change
//! of the problem then leaves few units to route, and no negative cost.

use base::Numbers;
use base::memory::{collected, push};

use super::transshipment::{Shipped, Transshipment};
use crate::interval::plus;
use crate::run::Run;
use crate::{Error, Form};

/// A flow within the capacities, which need not meet the supplies.
pub(super) struct Resumption<'a> {
    problem: &'a Transshipment,
    pub(super) flows: Numbers,
    potentials: Option<&'a Numbers>,
    /// What each node has left to send.
    supplies: Vec<i128>,
    /// Whether the potentials prove the flow the cheapest for what it does send.
    is_priced: bool,
}

impl<'a> Resumption<'a> {
    pub(super) fn new(
        problem: &'a Transshipment,
        flows: &Numbers,
        potentials: Option<&'a Numbers>,
    ) -> Result<Self, Error> {
        let supplies = collected(problem.supplies.iter().copied())?;
        let is_priced = potentials.is_some();
        let mut own = Resumption { problem, flows: flows.clone(), potentials, supplies, is_priced };
        for edge in (0..flows.len()).filter(|_| potentials.is_some()) {
            match (own.reduced_cost(edge)?.signum(), problem.capacity(edge)) {
                (1, _) => own.flows.set(edge, 0)?,
                (-1, Some(capacity)) => own.flows.set(edge, capacity)?,
                (-1, None) => own.is_priced = false,
                _ => {}
            }
        }
        for (edge, flow) in own.flows.nonzero() {
            let [tail, head] = problem.ends_of(edge);
            own.supplies[tail] = plus(own.supplies[tail], -flow)?;
            own.supplies[head] = plus(own.supplies[head], flow)?;
        }
        Ok(own)
    }

    #[inline]
    fn reduced_cost(&self, edge: usize) -> Result<i128, Error> {
        let [tail, head] = self.problem.ends_of(edge);
        let fall = self.potentials.map_or(0, |potentials| potentials.get(tail) - potentials.get(head));
        plus(self.problem.costs.get(edge), fall)
    }

    /// The units that are yet to be routed.
    pub(super) fn units(&self) -> i128 {
        units(&self.supplies)
    }

    /// An edge's owner is twice the edge that it stands for, plus 1 if it takes the flow back.
    pub(super) fn residual(&self) -> Result<(Transshipment, Vec<u32>), Error> {
        let mut residual = Transshipment::with_nodes(self.supplies.len())?;
        residual.supplies.copy_from_slice(&self.supplies);
        let mut owners = Vec::new();
        for (edge, &[tail, head]) in self.problem.ends.iter().enumerate() {
            let (flow, cost) = (self.flows.get(edge), self.reduced_cost(edge)?);
            let room = self.problem.capacity(edge).map(|capacity| capacity - flow);
            if room != Some(0) {
                residual.add_edge([tail, head], room, cost)?;
                push(&mut owners, 2 * edge as u32)?;
            }
            if flow > 0 {
                residual.add_edge([head, tail], Some(flow), -cost)?;
                push(&mut owners, 2 * edge as u32 + 1)?;
            }
        }
        Ok((residual, owners))
    }

    /// Solves what is left as a min-cost flow.
    pub(super) fn finish(mut self, run: &mut Run) -> Result<Shipped, Error> {
        if let Some(potentials) = self.potentials.filter(|_| self.is_priced && self.units() == 0) {
            return Ok(Shipped::Optimal { flows: self.flows, potentials: potentials.clone() });
        }
        let (residual, owners) = self.residual()?;
        Ok(match residual.min_cost(Form::MinCostFlow, run)? {
            Shipped::Optimal { flows, potentials } => {
                add_owned(&mut self.flows, &owners, flows.nonzero())?;
                let earlier = |node: usize| self.potentials.map_or(0, |earlier| earlier.get(node));
                let sums = potentials.iter().enumerate().map(|(node, own)| own.saturating_add(earlier(node)));
                Shipped::Optimal { flows: self.flows, potentials: Numbers::try_from_iter(sums)? }
            }
            Shipped::Cycle(edges) => {
                Shipped::Cycle(edges.iter().map(|&edge| owners[edge] as usize / 2).collect())
            }
            stuck => stuck,
        })
    }
}

/// All that the nodes have to send.
pub(super) fn units(supplies: &[i128]) -> i128 {
    supplies.iter().fold(0, |total, &supply| total.saturating_add(supply.max(0)))
}

/// Adds each edge's amount to the total at half its owner, or takes it off if the owner is odd.
pub(super) fn add_owned(
    totals: &mut Numbers,
    owners: &[u32],
    mut amounts: impl Iterator<Item = (usize, i128)>,
) -> Result<(), Error> {
    amounts.try_for_each(|(edge, amount)| {
        let (place, is_back) = (owners[edge] as usize / 2, owners[edge] % 2 == 1);
        Ok(totals.set(place, plus(totals.get(place), if is_back { -amount } else { amount })?)?)
    })
}

#[cfg(test)]
mod tests {
    use base::{Column, Numbers};

    use crate::plain::{Run, Solved, Start};
    use crate::{Model, Options, Sense};

    /// Rows and columns of a table, each of which holds three at most.
    fn table(gains: &[i128]) -> Model {
        let mut model = Model::with_wholes(gains.len(), Some(2)).unwrap();
        for (line, [across, along]) in (0..20).flat_map(|line| [(line, [20, 1]), (line, [1, 20])]) {
            model
                .add_whole_row((0..20).map(|place| (line * across + place * along, 1)), None, Some(3))
                .unwrap();
        }
        model
            .add_whole_goal(Sense::Maximize, (Column::collect(gains.iter().copied()).unwrap(), 0), 0, &[])
            .unwrap();
        model
    }

    /// The gain, whether an engine ran, and where the next solve can start.
    fn solve(gains: &[i128], start: Start) -> (i128, bool, Start) {
        let mut run = Run::new(&Options::default());
        let Solved { values, proofs, .. } = table(gains).solve_plainly(false, start, &mut run).unwrap();
        let gain = values.iter().flat_map(Numbers::iter).zip(gains).map(|(value, gain)| value * gain).sum();
        (gain, !run.stats.engines.is_empty(), Start { values, proofs })
    }

    #[test]
    fn the_last_optimum_needs_no_engine_and_any_start_gives_the_optimum() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut gains = Vec::from_iter((0..400).map(|_| rng.i128(-9..99)));
        let (_, _, mut start) = solve(&gains, Start::default());
        for _ in 0..200 {
            assert!(!solve(&gains, start.clone()).1);
            for _ in 0..1 << rng.u8(..7) {
                gains[rng.usize(..400)] = rng.i128(-9..99);
            }
            let (gain, _, next) = solve(&gains, start);
            assert_eq!(gain, solve(&gains, Start::default()).0);
            start = next;
        }
    }
}
