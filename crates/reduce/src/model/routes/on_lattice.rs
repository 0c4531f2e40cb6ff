//! The most walks on a lattice. The arcs go to the engine as offsets.

use flow::{LatticeEdge, LatticeFlow, Limit, Side};
use grid_model::Numbers;

use super::stated::{Arcs, Routes};
use super::walks::Traffic;
use crate::Error;
use crate::memory::collected;
use crate::model::aim::Aim;
use crate::model::column::{UNLIMITED, as_limit};
use crate::model::outcome::{Outcome, Plan, Proof};
use crate::model::run::{MAX_FLOW, Run};

impl Routes {
    /// `None` if these are other routes, or have no limit. The circulation that is spelled out then shows why.
    pub(super) fn most_on_lattice(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let Arcs::Lattice { extent, patterns, is_present } = &self.arcs else { return Ok(None) };
        if self.aims != [Aim::MOST] || self.lower.uniform() != Some(0) {
            return Ok(None);
        }
        let solve = |options| {
            let mut lattice = extent.lattice(options)?;
            lattice.set_source_capacities(|node| as_limit(self.starts.get(node)))?;
            lattice.set_sink_capacities(|node| as_limit(self.ends.get(node)))?;
            lattice.set_node_capacities(|node| as_limit(self.upper.get(node)))?;
            for pattern in patterns {
                lattice.add_offset(&pattern.offset.map(|shift| shift as isize), |from, to| {
                    match is_present[from] && is_present[to] && pattern.leaves(from) {
                        true => as_limit(pattern.limit(from).unwrap_or(UNLIMITED)),
                        false => Limit::Finite(0),
                    }
                })?;
            }
            lattice.max_flow()
        };
        let size = (2 * self.len(), self.len() * (patterns.len() + 1));
        let Ok(best) = run.engine(MAX_FLOW, size, solve, LatticeFlow::engines)? else { return Ok(None) };

        let starts = (0..self.len()).map(|node| (node as u32, best.flow(LatticeEdge::FromSource(node))));
        let traffic = Traffic {
            starts: collected(starts.filter(|&(_, amount)| amount > 0))?,
            steps: collected(best.steps().map(|step| ([step.from as u32, step.to as u32], step.amount)))?,
            ends: Numbers::try_from_iter((0..self.len()).map(|node| best.flow(LatticeEdge::ToSink(node))))?,
        };
        // A walk gains 1 where it starts, and the source's side of the cut lies that much lower.
        let mut potentials = Numbers::zeros(3 * self.len())?;
        for (node, side) in best.min_cut().iter().enumerate() {
            let lowered = match side {
                Side::Source => 3,
                Side::Cut => 2,
                Side::Sink => 0,
            };
            for place in 0..lowered {
                potentials.set(3 * node + place, -1)?;
            }
        }
        drop(best);
        let plan = Plan { walks: traffic.into_walks()?, ..Plan::default() };
        Ok(Some(Outcome::Optimal(plan, Proof::Duals(vec![potentials]))))
    }
}
