//! Branch and bound, by microlp. It computes in floats, so its callers trust it only within limits.

use std::time::Instant;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use super::Model;

/// Beyond this many entries, one step of microlp can overrun the time limit, and it rarely finishes anyway.
const MOST_ENTRIES: usize = 20_000;

/// Up to this total, a difference of one is far above microlp's tolerances.
const MOST_GAIN: i128 = 1 << 31;

pub(super) enum Verdict {
    Found { chosen: Vec<bool>, proved: bool },
    Infeasible,
    Nothing,
}

pub(super) fn is_small_enough(model: &Model) -> bool {
    model.size() + model.gains.len() <= MOST_ENTRIES
}

pub(super) fn is_exact_in_floats(model: &Model) -> bool {
    model.gains.iter().map(|gain| gain.abs()).sum::<i128>() / common_factor(model) <= MOST_GAIN
}

fn common_factor(model: &Model) -> i128 {
    let gcd = |mut a: i128, mut b: i128| {
        while b != 0 && a != b {
            (a, b) = (b, a % b);
        }
        a
    };
    model.gains.iter().fold(0, |factor, gain| gcd(factor, gain.abs())).max(1)
}

pub(super) fn solve(model: &Model, start: Option<Vec<bool>>, deadline: Instant) -> Verdict {
    let (mut program, factor) = (Problem::new(OptimizationDirection::Maximize), common_factor(model));
    let variables: Vec<_> =
        model.gains.iter().map(|gain| program.add_binary_var((gain / factor) as f64)).collect();
    for (rule, &[min, max]) in model.limits.iter().enumerate() {
        let sum = || model.members(rule).iter().map(|&member| (variables[member as usize], 1.0));
        if min > 0 {
            program.add_constraint(sum(), ComparisonOp::Ge, min.into());
        }
        program.add_constraint(sum(), ComparisonOp::Le, max.into());
    }

    let mut options = SolveOptions::default();
    options.time_limit = Some(deadline.saturating_duration_since(Instant::now()));
    options.warm_start =
        start.map(|start| variables.iter().copied().zip(start.into_iter().map(f64::from)).collect());
    match program.solve_with(options) {
        Ok(outcome) => outcome.solution().map_or(Verdict::Nothing, |solution| Verdict::Found {
            chosen: variables.iter().map(|&variable| solution.var_value(variable) > 0.5).collect(),
            proved: outcome.is_optimal(),
        }),
        Err(microlp::Error::Infeasible) => Verdict::Infeasible,
        Err(_) => Verdict::Nothing,
    }
}
