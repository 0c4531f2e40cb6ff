//! What the model of a plain `place` problem can add to its solution, since its rows have names.

use std::sync::Arc;

use gridflow_reduce::{Certificate, Kind, Method, Options, Problem, Solution, Status};

use super::Solved;
use crate::config::Config;
use crate::error::{Exit, Result};
use crate::watch::Watch;
use crate::what_if::WhatIf;

/// Gives a search that found nothing the quotas that conflict as its reason, and an optimum that is to be explained the
/// worth of its quotas. If time or memory runs out, the solution stays as it is.
pub(crate) fn add(
    config: &Config,
    problem: &Arc<Problem>,
    solution: &mut Solution,
    options: &Options,
) -> Result<Option<WhatIf>> {
    let (board, rules) = (problem.board(), problem.rules());
    if rules.kind != Kind::Place || !matches!(options.method, Method::Flow(_)) {
        return Ok(None);
    }
    let mut plain = *options;
    (plain.explain, plain.optima) = (false, 0);
    let program = || config.bare(problem.clone(), &Watch::new(options));
    // The lines of a drawn board are the rules of a game, which nobody can move.
    let is_table = board.has_weights() || !rules.row_labels.is_empty() || !rules.column_labels.is_empty();
    let found = match solution.status {
        Status::Infeasible if solution.certificate == Some(Certificate::Search) => {
            program().and_then(|mut program| {
                program.model.clear_goals();
                let solved = Solved::new(&Arc::new(program), &plain)?;
                if !solved.solution.conflict.is_empty() {
                    solution.reason = solved.reason;
                }
                Ok(None)
            })
        }
        Status::Optimal
            if options.explain && is_table && solution.value.is_some() && !rules.lines.is_empty() =>
        {
            program().and_then(|program| Solved::new(&Arc::new(program), &plain)?.limits(options))
        }
        _ => Ok(None),
    };
    found.or_else(|error| if error.exit() == Exit::Bug { Err(error) } else { Ok(None) })
}
