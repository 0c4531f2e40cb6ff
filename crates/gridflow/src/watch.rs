//! How long loops notice a deadline or an interrupt, and share their work among threads.

use std::ops::Range;

use base::Meter;
use base::parallel_map;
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

    /// Counts `work` cells, bytes or arcs as done, and fails with [`Error::stopped`] once it is time to stop.
    ///
    /// It costs an addition and a comparison, so once for each row or line is never too often.
    #[inline]
    pub(crate) fn tick(&self, work: usize) -> Result<()> {
        self.meter.spend(work).map_err(|_| Error::stopped())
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
            for (rows, prepared) in parallel_map(batch, self.threads, |_, rows| (rows.clone(), prepare(rows)))
            {
                self.tick(rows.len() * width)?;
                take(rows, prepared)?;
            }
        }
    }
}
