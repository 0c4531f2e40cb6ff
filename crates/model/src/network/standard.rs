//! A graph's problem as a plain maximum flow or min-cost flow, for other programs.

use base::Column;
use flow::{CostNetwork, Network};

use super::closure::Closure;
use super::{Graph, Law, circulation, tension};
use crate::Error;
use crate::interval::{plus, times};
use crate::intervals::Intervals;
use crate::run::Run;

/// A network and the optimum that is sought on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Optimum {
    /// The greatest flow from node 0 to node 1. No edge has a lower bound.
    MaxFlow(Network),
    /// The least cost of a flow that meets the supplies.
    MinCost(CostNetwork),
}

impl Graph {
    /// Also returns an offset and a factor: the best gain is the one, plus the other times the optimum.
    pub(crate) fn standard(
        &self,
        bounds: &Intervals,
        gains: &Column,
        run: &Run,
    ) -> Result<(Optimum, i128, i128), Error> {
        if self.law == Law::Potentials {
            return Ok(match Closure::of(self, bounds, gains, run)? {
                Some(closure) => (Optimum::MaxFlow(closure.network), closure.best_case, -1),
                None => (
                    Optimum::MinCost(tension::Merged::none(self, bounds).dual(gains)?.0.cost_network(run)?),
                    0,
                    1,
                ),
            });
        }
        let (problem, _) = circulation::standard_form(self, bounds, gains)?;
        let offset = gains
            .nonzero()
            .try_fold(0, |total, (arc, gain)| plus(total, times(gain, bounds.get(arc).clamp(0))?))?;
        Ok(match problem.as_one_max_flow(run)? {
            Some((network, gain)) => (Optimum::MaxFlow(network), offset, gain),
            None => (Optimum::MinCost(problem.cost_network(run)?), offset, -1),
        })
    }
}
