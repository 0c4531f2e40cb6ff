//! Checking anybody's claims about a problem, with no solver.

use crate::{Answer, Certificate, Number, Problem, Refusal, Score, Status};

/// Checks anybody's answer against the board and the rules, and returns what it reaches in every goal. A
/// certificate, if given, must also prove it optimal; but [`Certificate::Search`] holds no proof, and counts as none.
/// Near-linear time.
///
/// # Errors
///
/// The first fault found, in the user's words.
pub fn score(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<Score, Refusal> {
    score_side_by_side(problem, answer, certificate, 1)
}

pub(crate) fn score_side_by_side(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
    threads: usize,
) -> Result<Score, Refusal> {
    let proof = certificate.filter(|proof| !matches!(proof, Certificate::Search));
    let values = problem.rules.kind.definition().check(problem, answer, proof, threads)?;
    let reached = problem
        .goals
        .iter()
        .zip(values)
        .map(|(&goal, units)| (goal, units.map(|units| Number::new(units, problem.decimals_of(goal)))));
    Ok(Score { reached: reached.collect() })
}

/// Like [`score`], but returns only the value: 0 for a bottleneck if nothing is chosen.
///
/// # Errors
///
/// The first fault found, in the user's words.
pub fn check_answer(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<Number, Refusal> {
    Ok(score(problem, answer, certificate)?.value().unwrap_or(0.into()))
}

/// Checks that a certificate shows the problem to be infeasible or unbounded. Returns which, and why.
///
/// # Errors
///
/// The first fault found, in the user's words.
pub fn check_impossible(problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
    problem.rules.kind.definition().refute(problem, certificate)
}
