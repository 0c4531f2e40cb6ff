//! `partition`: the fewest rectangles or bars that tile the open cells.
//!
//! For either shape there are horizontal and vertical savings, each worth one piece, and two that meet exclude
//! each other. The most savings are an independent set of a bipartite graph.

mod bars;
mod check;
mod pieces;
mod rectangles;

use grid_model::Wrap;

use super::{Definition, Purpose, Statement};
use crate::{Answer, Certificate, Error, Goal, Problem, Refusal, Rules, Shape};
use base::Watch;

pub(super) struct Partition;

impl Definition for Partition {
    fn keys(&self) -> &'static [&'static str] {
        &["shape"]
    }

    fn goals(&self, _: &Rules) -> Vec<Goal> {
        vec![Goal::Fewest]
    }

    /// The savings leave open how the other corners are cut.
    fn lists_optima(&self) -> bool {
        false
    }

    fn validate(&self, problem: &Problem) -> Result<(), Error> {
        if problem.board.wrap() != Wrap::default() {
            return Err(
                Error::invalid("rectangles do not wrap round the board", "remove `wrap`").at_key("wrap")
            );
        }
        Ok(())
    }

    fn state<'a>(&self, problem: &'a Problem, _: Purpose, watch: &Watch) -> Result<Statement<'a>, Error> {
        match problem.rules.shape {
            Shape::Rectangle => rectangles::state(&problem.board, watch),
            Shape::Bar => bars::state(&problem.board, watch),
        }
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
        _threads: usize,
    ) -> Result<Vec<Option<i128>>, Refusal> {
        Ok(vec![Some(check::check(problem, answer, certificate)?)])
    }
}
