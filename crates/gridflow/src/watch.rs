//! How long loops notice a deadline or an interrupt, and share their work among threads.

use std::cell::Cell;
use std::ops::Range;
use std::time::Instant;

use gridflow_reduce::flow::side_by_side;
use gridflow_reduce::{Monitor, Options};

use crate::error::{Error, Result};

/// The units of work between two looks at the clock. Less work than this is never stopped.
const STRIDE: usize = 1 << 16;

/// A clone counts on its own, and can be sent to another thread.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch {
    deadline: Option<Instant>,
    monitor: Option<&'static Monitor>,
    threads: usize,
    work: Cell<usize>,
}

impl Watch {
    pub(crate) fn new(options: &Options) -> Watch {
        Watch {
            deadline: options.deadline,
            monitor: options.monitor,
            threads: options.threads,
            work: Cell::new(0),
        }
    }

    /// Counts `work` cells, bytes or arcs as done, and fails with [`Error::stopped`] once it is time to stop.
    ///
    /// It costs an addition and a comparison, so once for each row or line is never too often.
    #[inline]
    pub(crate) fn tick(&self, work: usize) -> Result<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() < STRIDE { Ok(()) } else { self.look() }
    }

    /// Cuts `count` rows of `width` cells into blocks. Threads `prepare` those side by side, and `take` gets them in order.
    pub(crate) fn in_blocks<T: Send>(
        &self,
        (count, width): (usize, usize),
        prepare: impl Fn(Range<usize>) -> T + Sync,
        mut take: impl FnMut(Range<usize>, T) -> Result<()>,
    ) -> Result<()> {
        let height = STRIDE.div_ceil(width.max(1));
        let mut blocks = (0..count).step_by(height).map(|first| first..count.min(first + height));
        loop {
            let batch = Vec::from_iter(blocks.by_ref().take(self.threads.max(1)));
            if batch.is_empty() {
                return Ok(());
            }
            for (rows, prepared) in side_by_side(batch, self.threads, |_, rows| (rows.clone(), prepare(rows)))
            {
                self.tick(rows.len() * width)?;
                take(rows, prepared)?;
            }
        }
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
