//! Chooses the engine for a min-cost flow.

use super::paths::{self, Effort};
use super::problem::{HUB_DEGREE, Problem, Standing, Verdict, busiest_of};
use super::simplex::{self, Basis};
use super::{scaling, thresholds};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

/// Shortest paths go first if there are this many nodes for each unit of surplus and each negative arc.
const FEW: usize = 16;

/// Where most arcs meet at hubs, each search spreads over the whole network. Then only so many units count as few.
const FEW_IN_A_CROWD: usize = 32;

/// A circulation tries them once the pivots' work in the tree comes to this many passes over the arcs.
const DEAR_PASSES: usize = 2;

/// Cost scaling typically takes as long as the simplex does for this much work on each arc, and on each node.
const SCALING_WORK: [u64; 2] = [80, 3000];

/// If there is a `basis`, the simplex starts from it and leaves its last tree there.
pub(crate) fn solve(
    problem: &Problem,
    algorithm: Algorithm,
    basis: Option<&mut Basis>,
    meter: &mut Meter,
) -> Result<Verdict, Fault> {
    let verdict = match algorithm {
        Algorithm::Auto if basis.is_none() => auto(problem, meter)?,
        Algorithm::Auto | Algorithm::NetworkSimplex => simplex::solve(problem, basis, None, meter)?,
        Algorithm::Hungarian => {
            paths::solve(problem, Effort::ToTheEnd, meter)?.ok_or(Fault::Inapplicable(algorithm))?
        }
        Algorithm::CostScaling if scaling::fits(problem) => by_scaling(problem, meter)?,
        other => return Err(Fault::Inapplicable(other)),
    };
    problem.restore(verdict)
}

fn by_scaling(problem: &Problem, meter: &mut Meter) -> Result<Verdict, Fault> {
    match scaling::solve(problem, None, meter)? {
        Some(verdict) => Ok(verdict),
        None => simplex::solve(problem, None, None, meter),
    }
}

fn auto(problem: &Problem, meter: &mut Meter) -> Result<Verdict, Fault> {
    // A hub with few arcs does not stand out, but networks tend to begin with it.
    let degrees = problem.degrees()?;
    let (busiest, degree) = busiest_of(&degrees);
    let mut hubs = vec![busiest, 0];
    hubs.dedup();
    for hub in hubs.into_iter().filter(|_| problem.arcs.node_count > 0) {
        if let Some(verdict) = thresholds::solve(problem, hub, meter)? {
            return Ok(verdict);
        }
    }
    let units = problem.total_surplus()?;
    let negatives = (0..problem.arcs.len()).filter(|&arc| problem.cost(arc) < 0).count();
    let at_hubs: usize = degrees.iter().filter(|&&own| own >= HUB_DEGREE).map(|&own| own as usize).sum();
    let is_crowded = at_hubs.saturating_sub(degree as usize) > problem.arcs.len() / 2;
    let few = (problem.arcs.node_count / FEW).min(if is_crowded { FEW_IN_A_CROWD } else { usize::MAX });
    let are_few = units.saturating_add(negatives as i128) <= few as i128;
    if are_few && let Some(verdict) = paths::solve(problem, Effort::WhileItPays, meter)? {
        return Ok(verdict);
    }

    // The simplex is the faster on most networks, but has no bound. It gets as much work as cost scaling would need,
    // and none if it is likely to need more.
    let [for_an_arc, for_a_node] = SCALING_WORK;
    let budget = for_an_arc * problem.arcs.len() as u64 + for_a_node * problem.arcs.node_count as u64;
    let is_dear = likely_simplex_work(problem, units) > budget;
    let mut until_paths = (units == 0 && !are_few).then_some(DEAR_PASSES * problem.arcs.len());
    if is_dear && until_paths.is_none() && scaling::fits(problem) {
        return by_scaling(problem, meter);
    }
    let mut limit = meter.spent() + budget;
    let mut relief = |work: usize, standing: &dyn Fn() -> Result<Standing, Fault>, meter: &mut Meter| {
        until_paths = until_paths.map(|left| left.saturating_sub(work));
        if until_paths.take_if(|left| *left == 0).is_some() {
            if let Some(verdict) = paths::solve(problem, Effort::WhileItPays, meter)? {
                return Ok(Some(verdict));
            }
            limit = if is_dear { 0 } else { limit };
        }
        if meter.spent() < limit {
            return Ok(None);
        }
        limit = u64::MAX;
        if scaling::fits(problem) { scaling::solve(problem, Some(standing()?), meter) } else { Ok(None) }
    };
    simplex::solve(problem, None, Some(&mut relief), meter)
}

/// It takes about two pivots for each node, and at least one for each arc that the `units` fill. A pivot takes a few
/// times the root of the number of arcs.
fn likely_simplex_work(problem: &Problem, units: i128) -> u64 {
    let count = problem.arcs.len();
    let room: f64 =
        (0..count).map(|arc| problem.room(arc).min(units).min(i64::MAX.into()) as i64 as f64).sum();
    let filled = (units as f64 / room.max(1.0)).min(1.0) * count as f64;
    (filled as u64).max(2 * problem.arcs.node_count as u64) * 3 * count.isqrt() as u64
}
