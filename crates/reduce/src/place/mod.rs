//! `place`: cells such that every segment holds its quota and no two are a move apart.
//!
//! Up to two families of lines are a matching or a flow between their segments. Moves alone are a minimum cut,
//! if they two-colour the cells. Anything else goes to the exact solver.

mod backtrack;
mod check;
mod check_lines;
mod gains;
mod leapers;
mod lines;
pub(crate) mod quotas;

pub(crate) use backtrack::backtrack;
pub(crate) use gains::Gains;
pub(crate) use leapers::attacked_by_fixed;
pub(crate) use lines::{remaining_quotas, unit_matching};

use grid_model::{Role, Segments};

use crate::plan::{Outcome, Plan, Reduction};
use crate::{Answer, Certificate, Error, Problem, Refusal, Segment};

pub(crate) struct Place;

impl Reduction for Place {
    fn plan<'a>(&self, problem: &'a Problem, explain: bool) -> Result<Plan<'a>, Error> {
        if let Some(certificate) = fixed_conflict(problem)? {
            return Ok(Plan::Settled(Outcome::Impossible(certificate)));
        }
        let rules = &problem.rules;
        match (&rules.lines[..], rules.moves.is_empty()) {
            ([], _) => leapers::plan(problem, explain),
            ([_] | [_, _], true) => lines::plan(problem, explain),
            ([_, _, third, ..], _) => Ok(Plan::Search(crate::words::third_family(third))),
            _ => Ok(Plan::Search("it has both lines and moves".into())),
        }
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal> {
        check::check(problem, answer, certificate)
    }

    fn refute(&self, problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
        check::refute(problem, certificate)
    }
}

/// The proof, if the fixed cells break a rule by themselves.
fn fixed_conflict(problem: &Problem) -> Result<Option<Certificate>, Error> {
    let board = &problem.board;
    if board.count(Role::Fixed) == 0 {
        return Ok(None);
    }
    for cell in problem.cells_with(Role::Fixed) {
        if let Some(other) = problem.landings(cell).flatten().find(|&other| board.role(other) == Role::Fixed)
        {
            return Ok(Some(Certificate::Chain(vec![cell, other])));
        }
    }
    for (family, lines) in (0..).zip(&problem.rules.lines) {
        let segments = Segments::new(board, &lines.family)?;
        for (&start, fixed) in segments.starts().iter().zip(lines::fixed_counts(problem, &segments)?) {
            if lines.pick(&lines.max, board, start as usize).is_some_and(|max| fixed > max) {
                let allow = vec![Segment { family, start: board.cell(start as usize) }];
                return Ok(Some(Certificate::Shortage { need: Vec::new(), allow }));
            }
        }
    }
    Ok(None)
}
