//! How long loops notice a deadline or an interrupt, and share their work among threads.

use std::ops::Range;

use base::{Meter, pipeline, threads_for};
use gridflow_reduce::Options;

use crate::error::{Error, Result};

/// The cells in a block of rows that one thread takes.
const STRIDE: usize = 1 << 16;

/// A clone counts on its own, and can be sent to another thread.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    meter: Meter,
    threads: usize,
}

impl Default for Watch {
    fn default() -> Self {
        Watch::new(&Options::default())
    }
}

impl Watch {
    pub(crate) fn new(options: &Options) -> Watch {
        Watch::of(&options.watch(), options.threads)
    }

    pub(crate) fn of(watch: &base::Watch, threads: usize) -> Watch {
        Watch { meter: Meter::new(watch), threads }
    }

    /// For the crates below, which count their own work.
    pub(crate) fn plain(&self) -> base::Watch {
        self.meter.watch()
    }

    /// Counts `work` cells, bytes or arcs as done, and fails with [`Error::stopped`] once it is time to stop.
    ///
    /// It costs an addition and a comparison, so once for each row or line is never too often.
    #[inline]
    pub(crate) fn tick(&self, work: usize) -> Result<()> {
        self.meter.spend(work).map_err(|_| Error::stopped())
    }

    /// The threads to use for so many cells.
    pub(crate) fn threads_for(&self, cells: usize) -> usize {
        threads_for(self.threads, cells)
    }

    /// Cuts `count` rows of `width` cells into blocks. Threads `prepare` those side by side, and `take` gets them in order.
    pub(crate) fn in_blocks<T: Send>(
        &self,
        (count, width): (usize, usize),
        prepare: impl Fn(Range<usize>) -> T + Sync,
        mut take: impl FnMut(Range<usize>, T) -> Result<()>,
    ) -> Result<()> {
        let height = STRIDE.div_ceil(width.max(1));
        let rows = |block: usize| block * height..count.min((block + 1) * height);
        let threads = self.threads_for(count.saturating_mul(width));
        let take = |block, prepared| {
            self.tick(rows(block).len() * width)?;
            take(rows(block), prepared)
        };
        pipeline(count.div_ceil(height), threads, |block| prepare(rows(block)), take)
    }
}
