//! How long loops notice a deadline or an interrupt.

use std::cell::Cell;
use std::time::Instant;

use gridflow_reduce::{Monitor, Options};

use crate::error::{Error, Result};

/// The units of work between two looks at the clock. Less work than this is never stopped.
const STRIDE: usize = 1 << 16;

/// A clone counts on its own, and can be sent to another thread.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch {
    deadline: Option<Instant>,
    monitor: Option<&'static Monitor>,
    work: Cell<usize>,
}

impl Watch {
    pub(crate) fn new(options: &Options) -> Watch {
        Watch { deadline: options.deadline, monitor: options.monitor, work: Cell::new(0) }
    }

    /// Counts `work` cells, bytes or arcs as done, and fails with [`Error::stopped`] once it is time to stop.
    ///
    /// It costs an addition and a comparison, so once for each row or line is never too often.
    #[inline]
    pub(crate) fn tick(&self, work: usize) -> Result<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() < STRIDE { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&self) -> Result<()> {
        self.work.set(0);
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.monitor.is_some_and(Monitor::is_interrupted)
        {
            return Err(Error::stopped());
        }
        Ok(())
    }
}
