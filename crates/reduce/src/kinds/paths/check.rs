//! The check of `paths`.

use grid_model::Cell;

use super::traffic::{Traffic, ends_of};
use super::{check_potentials, check_tolls, limits};
use crate::kinds::checking::{per_goal, proved, wrong_answer, wrong_certificate};
use crate::{Answer, Certificate, Goal, Problem, Refusal, Status};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
    threads: usize,
) -> Result<Vec<Option<i128>>, Refusal> {
    let Answer::Paths(walks) = answer else { return Err(wrong_answer(problem)) };
    let traffic = Traffic::new(problem, walks)?;
    let count = walks.len() as i128;
    match certificate {
        None => {}
        Some(Certificate::Tolls { bonus, tolls }) => {
            check_tolls::check(problem, count, traffic.weight, *bonus, tolls)?
        }
        Some(other) => check_potentials::check(problem, walks, &traffic, per_goal(problem, other)?, threads)?,
    }
    Ok(problem.goals.iter().map(|goal| Some(if goal.is_weight() { traffic.weight } else { count })).collect())
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
    match certificate {
        Certificate::Chain(walk) => Ok((Status::Unbounded, unlimited(problem, walk)?)),
        Certificate::Potentials(_) => {
            Ok((Status::Infeasible, check_potentials::refute(problem, certificate)?))
        }
        _ => Err(wrong_certificate()),
    }
}

/// A walk that can be added any number of times, and gains in the first goal that it matters to.
fn unlimited(problem: &Problem, walk: &[Cell]) -> Result<String, Refusal> {
    let (first, last) = ends_of(problem, walk)?;
    let has_no_limit = limits::starts(problem, first).is_none()
        && limits::ends(problem, last).is_none()
        && walk.iter().all(|&cell| limits::visits(problem, cell).is_none())
        && (problem.rules.sides.is_none() || walk.len() == 1);
    proved!(has_no_limit, "that walk has a limit");
    let weighs = !problem.rules.once && walk[1..].iter().any(|&cell| problem.board.weight(cell) > 0);
    let decisive = problem.goals.iter().find(|goal| weighs || !goal.is_weight());
    proved!(matches!(decisive, Some(Goal::Most | Goal::Heaviest)), "more of that walk are no better");
    Ok(format!("any number of walks can go from {} to {}", problem.place_of(first), problem.place_of(last)))
}
