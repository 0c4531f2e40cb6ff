//! How long loops notice a deadline or an interrupt, and count their work.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use web_time::Instant;

use crate::Halt;

/// When to stop. The default never does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Watch {
    /// Soon after this moment.
    pub deadline: Option<Instant>,
    /// Soon after another thread or a signal handler sets this flag.
    pub interrupt: Option<&'static AtomicBool>,
}

impl Watch {
    /// The steps of a loop between two looks at the clock.
    const INTERVAL: usize = 1 << 14;

    /// Whether it is time to stop.
    pub fn expired(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// For each step of a long loop. A problem too small to reach the interval is never stopped.
    #[inline]
    pub fn tick(&self, step: usize) -> Result<(), Halt> {
        if (step + 1).is_multiple_of(Self::INTERVAL) { self.after_pass(step + 1) } else { Ok(()) }
    }

    /// After a pass of so many steps that did not look at the clock.
    pub fn after_pass(&self, steps: usize) -> Result<(), Halt> {
        if steps >= Self::INTERVAL && self.expired() { Err(Halt::TimedOut) } else { Ok(()) }
    }
}

/// Counts work, roughly in entries of an array read. Effort is shared out by this count and never by the clock, so
/// that runs repeat exactly. A clone counts on its own.
#[derive(Clone, Debug)]
pub struct Meter {
    watch: Watch,
    spent: Cell<u64>,
    next_look: Cell<u64>,
}

impl Meter {
    /// The work between two looks at the clock. Less work than this is never stopped.
    const INTERVAL: u64 = 1 << 16;

    /// A meter at 0.
    pub fn new(watch: &Watch) -> Meter {
        Meter { watch: *watch, spent: Cell::new(0), next_look: Cell::new(Self::INTERVAL) }
    }

    /// When it stops.
    pub fn watch(&self) -> Watch {
        self.watch
    }

    /// The work so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Counts work where stopping would leave things half done.
    #[inline]
    pub fn count(&self, work: usize) {
        self.spent.set(self.spent.get().saturating_add(work as u64));
    }

    /// Counts work, and fails if it is time to stop.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), Halt> {
        self.count(work);
        if self.spent() < self.next_look.get() { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&self) -> Result<(), Halt> {
        if self.watch.expired() {
            return Err(Halt::TimedOut);
        }
        self.next_look.set(self.spent().saturating_add(Self::INTERVAL));
        Ok(())
    }
}
