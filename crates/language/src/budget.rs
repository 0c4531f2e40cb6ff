//! Counts the work of an expansion or a check against its limit, and looks at the clock.

use base::{Meter, Watch};

use crate::error::{Error, Result};
use crate::limits;

#[derive(Debug)]
pub(crate) struct Budget(Meter);

impl Budget {
    pub(crate) fn new(watch: &Watch) -> Budget {
        Budget(Meter::new(watch))
    }

    #[inline]
    pub(crate) fn spent(&self) -> u64 {
        self.0.spent()
    }

    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Result<()> {
        self.0.spend(steps)?;
        if self.spent() > limits::STEPS { Err(too_much_work()) } else { Ok(()) }
    }

    /// Refuses a loop early if, at its pace so far, it would take several times the limit.
    #[inline]
    pub(crate) fn foresee(&self, spent_before: u64, turns_done: usize, turns: usize) -> Result<()> {
        let spent = self.spent() - spent_before;
        let is_telling = spent > limits::STEPS / 50 && turns_done >= 8;
        if is_telling && (spent / turns_done as u64).saturating_mul(turns as u64) > 4 * limits::STEPS {
            return Err(too_much_work());
        }
        Ok(())
    }
}

#[cold]
fn too_much_work() -> Error {
    Error::past_limit("the loops take", limits::STEPS, "steps")
}
