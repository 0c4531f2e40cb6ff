//! Bounds as literals, and the trail that records why each holds.

use crate::search::program::Program;
use base::Halt;
use base::memory::{NONE, collected, filled, push};

/// `view >= bound`. View `2v` is variable `v`, and view `2v + 1` is its negative, so an upper bound is a literal too.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Literal {
    pub(super) view: u32,
    pub(super) bound: i64,
}

impl Literal {
    pub(super) fn at_least(variable: usize, bound: i64) -> Literal {
        Literal { view: 2 * variable as u32, bound }
    }

    pub(super) fn at_most(variable: usize, bound: i64) -> Literal {
        Literal { view: 2 * variable as u32 + 1, bound: -bound }
    }

    pub(super) fn negated(self) -> Literal {
        Literal { view: self.view ^ 1, bound: 1 - self.bound }
    }

    pub(super) fn variable(self) -> usize {
        self.view as usize / 2
    }
}

#[derive(Clone, Copy)]
pub(super) enum Reason {
    Decision,
    Clause(u32),
    Inequality(u32),
}

/// One rise of a view's lower bound.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) literal: Literal,
    pub(super) level: u32,
    pub(super) reason: Reason,
    /// The bound before, and the step that set it, if one did.
    pub(super) before: i64,
    pub(super) previous: u32,
}

pub(super) struct Trail {
    /// Each view's lower bound: now, and before any decision.
    pub(super) lower: Vec<i64>,
    pub(super) root: Vec<i64>,
    pub(super) steps: Vec<Step>,
    /// Where each decision stands among the steps.
    pub(super) decisions: Vec<usize>,
    /// Each view's last step.
    latest: Vec<u32>,
}

impl Trail {
    pub(super) fn new(program: &Program) -> Result<Self, Halt> {
        let bounds = || collected(program.variables.iter().flat_map(|own| [own.lower, -own.upper]));
        Ok(Trail {
            lower: bounds()?,
            root: bounds()?,
            steps: Vec::new(),
            decisions: Vec::new(),
            latest: filled(2 * program.variables.len(), NONE)?,
        })
    }

    #[inline]
    pub(super) fn holds(&self, literal: Literal) -> bool {
        self.lower[literal.view as usize] >= literal.bound
    }

    #[inline]
    pub(super) fn fails(&self, literal: Literal) -> bool {
        -self.lower[literal.view as usize ^ 1] < literal.bound
    }

    pub(super) fn bounds_of(&self, variable: usize) -> (i64, i64) {
        (self.lower[2 * variable], -self.lower[2 * variable + 1])
    }

    /// The literal must neither hold nor fail.
    #[inline]
    pub(super) fn assign(&mut self, literal: Literal, reason: Reason) -> Result<(), Halt> {
        let (view, level) = (literal.view as usize, self.decisions.len() as u32);
        let step = Step { literal, level, reason, before: self.lower[view], previous: self.latest[view] };
        self.latest[view] = self.steps.len() as u32;
        self.lower[view] = literal.bound;
        if level == 0 {
            self.root[view] = literal.bound;
        }
        Ok(push(&mut self.steps, step)?)
    }

    pub(super) fn undo_last(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.lower[step.literal.view as usize] = step.before;
            self.latest[step.literal.view as usize] = step.previous;
        }
    }

    /// The view's lower bound when the trail had so many steps.
    #[inline]
    pub(super) fn lower_at(&self, view: u32, length: usize) -> i64 {
        let (mut place, mut bound) = (self.latest[view as usize], self.lower[view as usize]);
        while place != NONE && place as usize >= length {
            (place, bound) = (self.steps[place as usize].previous, self.steps[place as usize].before);
        }
        bound
    }

    /// The first step since which the literal holds. `None` if it held before any decision.
    #[inline]
    pub(super) fn place_of(&self, literal: Literal) -> Option<usize> {
        if self.root[literal.view as usize] >= literal.bound {
            return None;
        }
        let mut place = self.latest[literal.view as usize] as usize;
        while self.steps[place].before >= literal.bound {
            place = self.steps[place].previous as usize;
        }
        Some(place)
    }
}
