//! `pairs`: the most disjoint pairs of open cells a move apart. A matching, if the moves two-colour the cells.

mod check;

use grid_model::Role;

use crate::memory::collected;
use crate::plan::{Meaning, Outcome, Plan, Reduction, Task};
use crate::sides::Sides;
use crate::{Answer, Certificate, Error, Problem, Refusal};

pub(crate) struct Pairs;

impl Reduction for Pairs {
    fn plan<'a>(&self, problem: &'a Problem, _explain: bool) -> Result<Plan<'a>, Error> {
        let sides = match Sides::new(problem, |cell| problem.board.role(cell) == Role::Open)? {
            Ok(sides) => sides,
            Err(odd_cycle) => return Ok(Plan::Search(odd_cycle)),
        };
        let graph = sides.graph(problem)?;
        let decode = move |best: flow::Matching| {
            let ends = best.pairs().map(|pair| (sides.cells[pair.left], sides.cells[pair.right]));
            let pairs = collected(ends.map(|(a, b)| [a.min(b), a.max(b)]))?;
            let blockers = collected(best.cover().map(|node| sides.cells[node]))?;
            Ok(Outcome::Optimal(Answer::Pairs(pairs), Certificate::Blockers(blockers), None))
        };
        Ok(Plan::Flow(Task::Matching(graph, Box::new(decode)), Meaning::SAME))
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal> {
        check::check(problem, answer, certificate)
    }
}
