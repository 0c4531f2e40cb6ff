//! Following a solve from another thread, and stopping it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::{Error, Number};

/// What a solve is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// No solve has begun.
    Waiting,
    /// Building the model.
    Reducing,
    /// Running a flow engine.
    Solving,
    /// Running the exact search.
    Searching,
    /// Checking the answer and its proof.
    Checking,
    /// Finding the other optima.
    Explaining,
}

/// How far a solve has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What it is busy with.
    pub stage: Stage,
    /// The best value that a search has found.
    pub value: Option<Number>,
    /// What no answer can beat.
    pub bound: Option<Number>,
}

impl Progress {
    const WAITING: Progress = Progress { stage: Stage::Waiting, value: None, bound: None };
}

/// Shared between a solve and whoever watches it, through [`Options::monitor`](crate::Options::monitor).
#[derive(Debug)]
pub struct Monitor {
    interrupted: AtomicBool,
    progress: Mutex<Progress>,
}

impl Monitor {
    /// A monitor that can stand in a `static`.
    pub const fn new() -> Monitor {
        Monitor { interrupted: AtomicBool::new(false), progress: Mutex::new(Progress::WAITING) }
    }

    /// Makes the solve stop as at its deadline. It is safe in a signal handler.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }

    /// Whether [`interrupt`](Self::interrupt) was called.
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// The flag that [`interrupt`](Self::interrupt) sets, for [`flow::Options::interrupt`].
    pub fn flag(&self) -> &AtomicBool {
        &self.interrupted
    }

    /// Makes it ready for another solve.
    pub fn reset(&self) {
        self.interrupted.store(false, Ordering::Relaxed);
        *self.lock() = Progress::WAITING;
    }

    /// How far the solve has come.
    pub fn progress(&self) -> Progress {
        *self.lock()
    }

    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Monitor {
    fn default() -> Self {
        Monitor::new()
    }
}

/// The solver's side: when to stop, and whom to tell. The default never stops.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Watch {
    pub(crate) deadline: Option<Instant>,
    pub(crate) monitor: Option<&'static Monitor>,
}

impl Watch {
    /// The steps of a loop between two looks at the clock.
    const INTERVAL: usize = 1 << 14;

    pub(crate) fn expired(&self) -> bool {
        self.monitor.is_some_and(Monitor::is_interrupted)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// For each step of a long loop. A problem too small to reach the interval is never stopped.
    #[inline]
    pub(crate) fn tick(&self, step: usize) -> Result<(), Error> {
        if (step + 1).is_multiple_of(Self::INTERVAL) && self.expired() {
            Err(Error::TimedOut)
        } else {
            Ok(())
        }
    }

    /// After a pass of so many steps that did not look at the clock.
    pub(crate) fn after_pass(&self, steps: usize) -> Result<(), Error> {
        if steps >= Self::INTERVAL && self.expired() { Err(Error::TimedOut) } else { Ok(()) }
    }

    pub(crate) fn enter(&self, stage: Stage) {
        if let Some(monitor) = self.monitor {
            monitor.lock().stage = stage;
        }
    }

    pub(crate) fn report(&self, value: Option<Number>, bound: Option<Number>) {
        if let Some(monitor) = self.monitor {
            let mut progress = monitor.lock();
            progress.value = value;
            progress.bound = bound;
        }
    }
}
