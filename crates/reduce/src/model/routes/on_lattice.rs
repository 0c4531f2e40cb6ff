//! The most walks on a lattice, and the lightest of those, with no list of arcs.

use flow::{LatticeEdge, LatticeFlow, Side};
use grid_model::Numbers;

use super::lightest;
use super::stated::{Arcs, Routes};
use super::walks::Traffic;
use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::as_limit;
use crate::model::lattice::add_edges;
use crate::model::outcome::{Outcome, Plan, Proof};
use crate::model::run::{MAX_FLOW, Run};
use base::memory::{collected, filled};

impl Routes {
    /// `None` if these are other routes, or have no limit. The circulation that is spelled out then shows why.
    pub(super) fn solve_on_lattice(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        if self.lower.uniform() != Some(0) {
            return Ok(None);
        }
        let found = match self.aims[..] {
            [Aim::MOST] => self.most(run)?.map(|(traffic, cut)| (traffic, vec![cut])),
            [Aim::Linear { unit: bonus @ 1.., sign: -1 }] => {
                lightest::solve(self, bonus, run)?.map(|(traffic, potentials)| (traffic, vec![potentials]))
            }
            [Aim::MOST, Aim::LIGHTEST] => self.most_then_lightest(run)?,
            _ => None,
        };
        let Some((traffic, duals)) = found else { return Ok(None) };
        let plan = Plan { walks: traffic.into_walks(self.has_limited_arcs())?, ..Plan::default() };
        Ok(Some(Outcome::Optimal(plan, Proof::Duals(duals))))
    }

    /// Where the cut leaves no margin, the potentials of a solve with a bonus serve for the weights alone.
    fn most_then_lightest(&self, run: &mut Run) -> Result<Option<(Traffic, Vec<Numbers>)>, Error> {
        let bonus = 1 + (0..self.len()).map(|node| self.weights.get(node).max(0)).sum::<i128>();
        let Some((traffic, potentials)) = lightest::solve(self, bonus, run)? else { return Ok(None) };
        let Some((_, cut)) = self.most(run)? else { return Ok(None) };
        let for_weight = potentials.iter().zip(cut.iter()).map(|(potential, side)| potential - bonus * side);
        let for_weight = Numbers::try_from_iter(for_weight)?;
        Ok(Some((traffic, vec![cut, for_weight])))
    }

    fn most(&self, run: &mut Run) -> Result<Option<(Traffic, Numbers)>, Error> {
        let Arcs::Lattice { extent, patterns, is_present } = &self.arcs else { return Ok(None) };
        let solve = |options| {
            let mut lattice = extent.lattice(options)?;
            lattice.set_source_capacities(|node| as_limit(self.starts.get(node)))?;
            lattice.set_sink_capacities(|node| as_limit(self.ends.get(node)))?;
            lattice.set_node_capacities(|node| as_limit(self.upper.get(node)))?;
            for pattern in patterns {
                let is_open = |from: usize, to: usize| is_present[from] & is_present[to];
                add_edges(&mut lattice, pattern.offset, &[(pattern, false)], is_open)?;
            }
            lattice.max_flow()
        };
        let size = (2 * self.len(), self.len() * (patterns.len() + 1));
        let Ok(best) = run.engine(MAX_FLOW, size, solve, LatticeFlow::engines)? else { return Ok(None) };

        let starts =
            self.starts.nonzero().map(|(node, _)| (node as u32, best.flow(LatticeEdge::FromSource(node))));
        let mut ends = Numbers::zeros(self.len())?;
        for (node, _) in self.ends.nonzero() {
            ends.set(node, best.flow(LatticeEdge::ToSink(node)))?;
        }
        let traffic = Traffic {
            starts: collected(starts.filter(|&(_, amount)| amount > 0))?,
            steps: collected(best.steps().map(|step| ([step.from as u32, step.to as u32], step.amount)))?,
            ends,
        };
        // A walk gains 1 where it starts, and the source's side of the cut lies that much lower.
        let mut potentials = filled(3 * self.len(), 0i8)?;
        for (own, side) in potentials.as_chunks_mut().0.iter_mut().zip(best.min_cut()) {
            *own = match side {
                Side::Source => [-1, -1, -1],
                Side::Cut => [-1, -1, 0],
                Side::Sink => [0, 0, 0],
            };
        }
        Ok(Some((traffic, potentials.into())))
    }
}
