//! The most walks on a lattice, and the lightest of those, with no list of arcs.

use base::Numbers;
use base::memory::collected;
use flow::{Algorithm, EdgeFlow, Lattice, LatticeCostFlow, LatticeEdge, LatticeFlow, Side};
use model::Form;
use model::plain::Run;

use super::lattice::{LatticeError, add_edges, as_limit};
use super::walks::Traffic;
use super::{Objective, Outcome, Primal, Proof, Routes};
use crate::Error;

impl Routes {
    /// `None` if these are other routes, or have no limit. The rows then show why.
    pub(super) fn solve_on_lattice(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let patterns = &self.patterns;
        if self.lower.uniform() != Some(0) {
            return Ok(None);
        }
        let size = (2 * self.len(), self.len() * (patterns.len() + 1));
        let (traffic, duals) = if self.objectives == [Objective::MOST] {
            let solve = |options| self.lattice(options)?.max_flow();
            let Ok(best) = run.engine(Form::MaxFlow, size, solve, LatticeFlow::engines)? else {
                return Ok(None);
            };
            (self.traffic(|edge| best.flow(edge), best.steps())?, vec![of_cut(best.min_cut())?])
        } else {
            let (sign, is_greatest) = match self.objectives[..] {
                _ if self.once || run.algorithm() != Algorithm::Auto || patterns.len() > 32 => {
                    return Ok(None);
                }
                [Objective::HEAVIEST] => (1, false),
                [Objective::MOST, Objective::Weight(sign)] => (sign, true),
                _ => return Ok(None),
            };
            let cost = |node| if self.is_present[node] { -sign * self.weights.get(node) } else { 0 };
            let solve = |options| {
                let lattice = self.lattice(options)?;
                if is_greatest { lattice.min_cost_max_flow(cost) } else { lattice.min_cost_flow(cost) }
            };
            let Ok(best) = run.engine(Form::MinCostFlow, size, solve, |_| &[Algorithm::Hungarian])? else {
                return Ok(None);
            };
            let mut duals = Vec::from_iter(best.min_cut().map(of_cut).transpose()?);
            duals.push(self.lattice_potentials(&best, cost)?);
            (self.traffic(|edge| best.flow(edge), best.steps())?, duals)
        };
        let primal = Primal { walks: traffic.into_walks(self.has_limited_arcs())?, ..Primal::default() };
        Ok(Some(Outcome::Optimal(primal, Proof::Duals(duals))))
    }

    fn lattice(&self, options: flow::Options) -> Result<Lattice, LatticeError> {
        let Routes { extent, patterns, is_present, .. } = self;
        let mut lattice = extent.lattice(options)?;
        lattice.set_source_capacities(|node| as_limit(self.starts.get(node)))?;
        lattice.set_sink_capacities(|node| as_limit(self.ends.get(node)))?;
        lattice.set_node_capacities(|node| as_limit(self.upper.get(node)))?;
        for pattern in patterns {
            let is_open = |from: usize, to: usize| is_present[from] & is_present[to];
            add_edges(&mut lattice, pattern.offset, &[(pattern, false)], is_open)?;
        }
        Ok(lattice)
    }

    fn traffic(
        &self,
        flow: impl Fn(LatticeEdge) -> i128,
        mut steps: impl Iterator<Item = EdgeFlow<i128, usize, usize>>,
    ) -> Result<Traffic, Error> {
        let starts =
            self.starts.nonzero().map(|(node, _)| (node as u32, flow(LatticeEdge::FromSource(node))));
        let mut traffic = Traffic::new(self.len())?;
        traffic.starts = collected(starts.filter(|&(_, amount)| amount > 0))?;
        for (node, _) in self.ends.nonzero() {
            traffic.ends.set(node, flow(LatticeEdge::ToSink(node)))?;
        }
        steps.try_for_each(|step| traffic.add_step([step.from as u32, step.to as u32], step.amount))?;
        Ok(traffic)
    }

    /// The potentials where walks arrive, enter and leave.
    fn lattice_potentials(
        &self,
        best: &LatticeCostFlow,
        cost: impl Fn(usize) -> i128,
    ) -> Result<Numbers, Error> {
        let mut potentials = Numbers::zeros(3 * self.len())?;
        for node in 0..self.len() {
            let [entrance, exit] = best.potentials(node);
            potentials.set(3 * node, entrance - cost(node))?;
            potentials.set(3 * node + 1, entrance)?;
            potentials.set(3 * node + 2, exit)?;
        }
        Ok(potentials)
    }
}

/// A walk gains 1 where it starts, and the source's side of the cut lies that much lower.
fn depths(side: Side) -> [i8; 3] {
    match side {
        Side::Source => [-1, -1, -1],
        Side::Cut => [-1, -1, 0],
        Side::Sink => [0, 0, 0],
    }
}

fn of_cut(cut: &[Side]) -> Result<Numbers, Error> {
    Ok(collected(cut.iter().map(|&side| depths(side)))?.into_flattened().into())
}
