//! The most walks on a lattice, and the lightest of those, with no list of arcs.

use base::memory::collected;
use flow::{Algorithm, EdgeFlow, Lattice, LatticeCostFlow, LatticeEdge, LatticeFlow, Side};
use grid_model::Numbers;

use super::stated::{Arcs, Routes};
use super::walks::Traffic;
use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::as_limit;
use crate::model::lattice::{LatticeError, add_edges};
use crate::model::outcome::{Outcome, Plan, Proof};
use crate::model::run::{MAX_FLOW, MIN_COST, Run};

impl Routes {
    /// `None` if these are other routes, or have no limit. The circulation that is spelled out then shows why.
    pub(super) fn solve_on_lattice(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let Arcs::Lattice { patterns, .. } = &self.arcs else { return Ok(None) };
        if self.lower.uniform() != Some(0) {
            return Ok(None);
        }
        let size = (2 * self.len(), self.len() * (patterns.len() + 1));
        let (traffic, duals) = if self.aims == [Aim::MOST] {
            let solve = |options| self.lattice(options)?.max_flow();
            let Ok(best) = run.engine(MAX_FLOW, size, solve, LatticeFlow::engines)? else { return Ok(None) };
            (self.traffic(|edge| best.flow(edge), best.steps())?, vec![of_cut(best.min_cut())?])
        } else {
            let (sign, is_greatest) = match self.aims[..] {
                _ if self.once || run.algorithm != Algorithm::Auto || patterns.len() > 32 => return Ok(None),
                [Aim::HEAVIEST] => (1, false),
                [Aim::Linear { unit: 1.., sign: -1 }] => (-1, true),
                [Aim::MOST, Aim::Linear { unit: 0, sign }] => (sign, true),
                _ => return Ok(None),
            };
            let cost = |node| if self.is_present(node) { -sign * self.weights.get(node) } else { 0 };
            let solve = |options| {
                let lattice = self.lattice(options)?;
                if is_greatest { lattice.min_cost_max_flow(cost) } else { lattice.min_cost_flow(cost) }
            };
            let Ok(best) = run.engine(MIN_COST, size, solve, |_| &[Algorithm::Hungarian])? else {
                return Ok(None);
            };
            let duals = match (&self.aims[..], best.min_cut()) {
                ([_, _], Some(cut)) => vec![of_cut(cut)?, self.potentials(&best, cost, 0)?],
                ([aim, ..], _) => vec![self.potentials(&best, cost, aim.gain(0))?],
                _ => return Ok(None),
            };
            (self.traffic(|edge| best.flow(edge), best.steps())?, duals)
        };
        let plan = Plan { walks: traffic.into_walks(self.has_limited_arcs())?, ..Plan::default() };
        Ok(Some(Outcome::Optimal(plan, Proof::Duals(duals))))
    }

    fn lattice(&self, options: flow::Options) -> Result<Lattice, LatticeError> {
        let Arcs::Lattice { extent, patterns, is_present } = &self.arcs else {
            return Err(LatticeError::Malformed("the arcs are listed"));
        };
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
        steps: impl Iterator<Item = EdgeFlow<i128, usize, usize>>,
    ) -> Result<Traffic, Error> {
        let starts =
            self.starts.nonzero().map(|(node, _)| (node as u32, flow(LatticeEdge::FromSource(node))));
        let mut ends = Numbers::zeros(self.len())?;
        for (node, _) in self.ends.nonzero() {
            ends.set(node, flow(LatticeEdge::ToSink(node)))?;
        }
        Ok(Traffic {
            starts: collected(starts.filter(|&(_, amount)| amount > 0))?,
            steps: collected(steps.map(|step| ([step.from as u32, step.to as u32], step.amount)))?,
            ends,
        })
    }

    /// The potentials where walks arrive, enter and leave, if each walk gains `bonus`.
    fn potentials(
        &self,
        best: &LatticeCostFlow,
        cost: impl Fn(usize) -> i128,
        bonus: i128,
    ) -> Result<Numbers, Error> {
        let own = |node: usize| {
            let [_, at_entrance, at_exit] = best.min_cut().map_or([0; 3], |cut| depths(cut[node]));
            let [entrance, exit] = best.potentials(node);
            let entrance = entrance + bonus * i128::from(at_entrance);
            [entrance - cost(node), entrance, exit + bonus * i128::from(at_exit)]
        };
        Ok(Numbers::try_from_iter((0..self.len()).flat_map(own))?)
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
