//! Chooses the engine for a min-cost flow.

use super::paths::{self, Effort};
use super::problem::{Problem, Verdict};
use super::scaling;
use super::simplex::{self, Basis};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

/// Shortest paths go first if there are this many nodes for each unit of surplus and each negative arc.
const FEW: usize = 16;

/// A pivot costs more the more nodes there are, and from about this many on, cost scaling overtakes the simplex.
const MANY_NODES: usize = 100_000;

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
    match scaling::solve(problem, meter)? {
        Some(verdict) => Ok(verdict),
        None => simplex::solve(problem, None, None, meter),
    }
}

fn auto(problem: &Problem, meter: &mut Meter) -> Result<Verdict, Fault> {
    let units = problem.total_surplus()?;
    let negatives = (0..problem.arcs.len()).filter(|&arc| problem.cost(arc) < 0).count();
    let suits_scaling = || problem.arcs.node_count >= MANY_NODES && scaling::fits(problem);
    if units.saturating_add(negatives as i128) <= (problem.arcs.node_count / FEW) as i128 {
        if let Some(verdict) = paths::solve(problem, Effort::WhileItPays, meter)? {
            return Ok(verdict);
        }
    } else if units == 0 {
        let mut relief = |meter: &mut Meter| match paths::solve(problem, Effort::WhileItPays, meter)? {
            None if suits_scaling() => scaling::solve(problem, meter),
            verdict => Ok(verdict),
        };
        return simplex::solve(problem, None, Some(&mut relief), meter);
    }
    if suits_scaling() { by_scaling(problem, meter) } else { simplex::solve(problem, None, None, meter) }
}
