//! Turns each goal into one: the greatest total gain of the open cells.

use grid_model::{Cell, Role};

use crate::plan::Meaning;
use crate::{Goal, Problem};

#[derive(Clone, Copy)]
pub(crate) struct Gains<'a> {
    problem: &'a Problem,
    /// For `fill`, enough that one more cell outweighs any difference in weight.
    pub(crate) bonus: i128,
    /// The gain that all open cells share, if they do.
    pub(crate) uniform: Option<i128>,
}

impl<'a> Gains<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let weight = problem.uniform_weight();
        let bonus = match (problem.rules.goal, weight) {
            (Goal::Fill, Some(weight)) => weight + 1,
            (Goal::Fill, None) => {
                1 + problem.cells_with(Role::Open).map(|cell| problem.board.weight(cell).abs()).sum::<i128>()
            }
            _ => 0,
        };
        let gains = Gains { problem, bonus, uniform: None };
        Gains { uniform: weight.map(|weight| bonus + gains.sign() * weight), ..gains }
    }

    fn sign(&self) -> i128 {
        if self.problem.rules.goal == Goal::Max { 1 } else { -1 }
    }

    #[inline]
    pub(crate) fn of(&self, cell: Cell) -> i128 {
        self.bonus + self.sign() * self.problem.board.weight(cell)
    }

    fn fixed_weight(&self) -> i128 {
        self.problem.cells_with(Role::Fixed).map(|cell| self.problem.board.weight(cell)).sum()
    }

    /// The meaning of a task whose total gain is `gain`, in terms of the task's optimum.
    pub(crate) fn meaning(&self, gain: Meaning) -> Meaning {
        // With one weight for all cells, the value follows from their number, and needs no bonus.
        if self.problem.rules.goal == Goal::Fill && self.uniform.is_some() {
            let weight = self.bonus - 1;
            return Meaning {
                offset: self.fixed_weight() + weight * gain.offset,
                factor: weight * gain.factor,
                bonus: 0,
            };
        }
        let offset = self.fixed_weight().saturating_add(self.sign() * gain.offset);
        Meaning { offset, factor: self.sign() * gain.factor, bonus: self.bonus }
    }

    /// The bound on the value that follows from a bound on the gain. There is none for `fill`.
    pub(crate) fn value_bound(&self, gain: i128) -> Option<i128> {
        (self.problem.rules.goal != Goal::Fill).then(|| self.fixed_weight() + self.sign() * gain)
    }
}
