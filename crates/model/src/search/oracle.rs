//! Answers one question many times: is there an optimum under these assumptions?

use super::matrix::Matrix;
use super::maximise::improve;
use super::portfolio::State;
use super::program::Program;
use super::tree::{Step, Tree};
use base::{Halt, Meter};

/// The work spent on the root's relaxation and cuts before the search goes on without them.
const ROOT_EFFORT: u64 = 200_000_000;

/// A variable keeps to a range within its bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Assumption {
    pub(super) variable: usize,
    pub(super) lower: i64,
    pub(super) upper: i64,
}

pub(super) struct Oracle<'a> {
    matrix: &'a Matrix,
    optimum: i128,
    tree: Tree,
    effort: u64,
}

impl<'a> Oracle<'a> {
    /// `best` is an optimum.
    pub(super) fn new(matrix: &'a Matrix, best: &[i64], meter: &Meter) -> Result<Self, Halt> {
        let optimum = matrix.gain_of(best);
        let mut tree = Tree::new(Matrix::copy_of(matrix, meter)?, meter)?;
        let until = meter.spent() + ROOT_EFFORT;
        while !tree.has_branched() && meter.spent() < until && tree.advance(optimum, until, meter)?.is_none()
        {
        }
        Ok(Oracle { matrix, optimum, tree, effort: 100 * matrix.size() as u64 })
    }

    /// Later assumptions on a variable must lie within earlier ones.
    pub(super) fn find(
        &mut self,
        assumptions: &[Assumption],
        meter: &Meter,
    ) -> Result<Option<Vec<i64>>, Halt> {
        self.tree.restart();
        for assumption in assumptions {
            self.tree.assume(assumption.variable, (assumption.lower, assumption.upper))?;
        }
        match self.tree.run(self.optimum, meter.spent() + self.effort, meter)? {
            Step::Found(values) => return Ok(Some(values)),
            Step::Exhausted => return Ok(None),
            Step::Paused => {}
        }
        // A fresh search has its own cuts and the local searches. The tree may next take as long as it did.
        let before = meter.spent();
        let mut program = Program::clone(self.matrix);
        for assumption in assumptions {
            program.set_bounds(assumption.variable, assumption.lower, assumption.upper);
        }
        let found = solve_afresh(&program, self.optimum, meter)?;
        self.effort = meter.spent() - before;
        Ok(found)
    }
}

/// Values that gain `optimum`, which none can exceed.
pub(super) fn solve_afresh(
    program: &Program,
    optimum: i128,
    meter: &Meter,
) -> Result<Option<Vec<i64>>, Halt> {
    let mut state = State::seeking(optimum);
    improve(program, &mut state, meter, &|_, _| {})?;
    Ok(state.incumbent.filter(|best| best.0 == optimum).map(|best| best.1))
}
