//! Answers one question many times: is there an optimum under these assumptions?

use super::domain::Assumption;
use super::learning::Learner;
use super::matrix::Matrix;
use super::maximise::improve;
use super::program::Program;
use super::state::State;
use super::tree::{Outcome, Tree};
use base::{Halt, Meter};

/// The work spent on the root's relaxation and cuts before the search goes on without them.
const ROOT_EFFORT: u64 = 200_000_000;

pub(super) struct Oracle<'a> {
    matrix: &'a Matrix,
    optimum: i128,
    tree: Tree,
    learner: Option<Learner>,
    effort: u64,
}

impl<'a> Oracle<'a> {
    /// `best` is an optimum.
    pub(super) fn new(matrix: &'a Matrix, best: &[i64], meter: &Meter) -> Result<Self, Halt> {
        let optimum = matrix.gain_of(best);
        let mut tree = Tree::new(Matrix::copy_of(matrix, meter)?, meter)?;
        tree.solve_root(optimum, meter.spent() + ROOT_EFFORT, meter)?;
        Ok(Oracle {
            matrix,
            optimum,
            tree,
            learner: Learner::new(matrix, meter)?,
            effort: 100 * matrix.size() as u64,
        })
    }

    /// Later assumptions on a variable must lie within earlier ones.
    pub(super) fn find(
        &mut self,
        assumptions: &[Assumption],
        meter: &Meter,
    ) -> Result<Option<Vec<i64>>, Halt> {
        let mut outcome = Outcome::Paused;
        if let Some(learner) = &mut self.learner {
            learner.assume(assumptions)?;
            let effort = self.effort as f64 * learner.promise();
            outcome = learner.run(self.optimum, meter.spent() + effort as u64, meter)?;
        }
        if matches!(outcome, Outcome::Paused) {
            self.tree.assume(assumptions)?;
            outcome = self.tree.run(self.optimum, meter.spent() + self.effort, meter)?;
        }
        match outcome {
            Outcome::Found(values) => return Ok(Some(values)),
            Outcome::Exhausted => return Ok(None),
            Outcome::Paused => {}
        }
        // A fresh search has its own cuts and the local searches. The others may next take as long as it did.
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
