//! Counts work. Effort is shared out by this count and never by the clock, so that runs repeat exactly.

use std::cell::Cell;
use std::collections::TryReserveError;

use crate::Error;
use base::Watch;

/// The work between two looks at the clock. A unit is about one entry of the matrix read.
const LOOK_EVERY: u64 = 1 << 16;

/// Why a step was abandoned. Answers and bounds found before it still hold.
#[derive(Debug)]
pub(super) enum Stop {
    Expired,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Failed(error)
    }
}

impl From<TryReserveError> for Stop {
    fn from(error: TryReserveError) -> Self {
        Stop::Failed(error.into())
    }
}

/// `None` if time ran out.
pub(super) fn unless_expired<T>(result: Result<T, Stop>) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Expired) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

pub(super) struct Meter<'a> {
    watch: &'a Watch,
    spent: Cell<u64>,
    next_look: Cell<u64>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(watch: &'a Watch) -> Self {
        Meter { watch, spent: Cell::new(0), next_look: Cell::new(LOOK_EVERY) }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Counts work where stopping would leave things half done.
    #[inline]
    pub(super) fn count(&self, work: usize) {
        self.spent.set(self.spent.get() + work as u64);
    }

    /// Counts work, and fails if time has run out.
    #[inline]
    pub(super) fn spend(&self, work: usize) -> Result<(), Stop> {
        self.count(work + 1);
        if self.spent() >= self.next_look.get() {
            if self.watch.expired() {
                return Err(Stop::Expired);
            }
            self.next_look.set(self.spent() + LOOK_EVERY);
        }
        Ok(())
    }
}
