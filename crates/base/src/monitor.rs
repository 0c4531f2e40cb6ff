//! Following a solve from another thread, and stopping it.

use std::sync::atomic::{AtomicBool, Ordering, fence};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::Number;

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

/// Shared between a solve and whoever watches it, through the solve's options.
#[derive(Debug)]
pub struct Monitor {
    interrupted: AtomicBool,
    /// The copy of `interrupted` that solves read.
    flag: OnceLock<Arc<Flag>>,
    progress: Mutex<Progress>,
}

/// A flag that is `'static` to those who read it, because a network keeps its options but has no lifetime. It is
/// used again once it is dropped.
#[derive(Debug)]
pub struct Flag(&'static AtomicBool);

static SPARE_FLAGS: Mutex<Vec<&'static AtomicBool>> = Mutex::new(Vec::new());

impl Flag {
    /// The flag itself, which must not be read after this is dropped.
    pub fn get(&self) -> &'static AtomicBool {
        self.0
    }
}

impl Drop for Flag {
    fn drop(&mut self) {
        self.0.store(false, Ordering::SeqCst);
        locked(&SPARE_FLAGS).push(self.0);
    }
}

pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Monitor {
    /// A monitor, which may also stand in a `static`.
    pub const fn new() -> Monitor {
        let progress = Mutex::new(Progress::WAITING);
        Monitor { interrupted: AtomicBool::new(false), flag: OnceLock::new(), progress }
    }

    /// Makes the solve stop as at its deadline. It is safe in a signal handler.
    pub fn interrupt(&self) {
        self.set_interrupted(true);
    }

    /// Whether [`interrupt`](Self::interrupt) was called.
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::SeqCst)
    }

    /// The flag that [`interrupt`](Self::interrupt) sets, for the options of a flow. It is this monitor's only until
    /// that is dropped.
    pub fn flag(&self) -> &'static AtomicBool {
        self.shared_flag().get()
    }

    /// The same flag, for a reader that may outlive the monitor.
    pub fn shared_flag(&self) -> Arc<Flag> {
        let spare = || locked(&SPARE_FLAGS).pop().unwrap_or_else(|| Box::leak(Box::default()));
        let flag = self.flag.get_or_init(|| Arc::new(Flag(spare())));
        fence(Ordering::SeqCst);
        flag.0.fetch_or(self.is_interrupted(), Ordering::SeqCst);
        Arc::clone(flag)
    }

    /// Makes it ready for another solve.
    pub fn reset(&self) {
        self.set_interrupted(false);
        *locked(&self.progress) = Progress::WAITING;
    }

    /// How far the solve has come.
    pub fn progress(&self) -> Progress {
        *locked(&self.progress)
    }

    /// For the solver: a stage begins.
    pub fn enter(&self, stage: Stage) {
        locked(&self.progress).stage = stage;
    }

    /// For the solver: the best value and the bound so far.
    pub fn report(&self, value: Option<Number>, bound: Option<Number>) {
        let mut progress = locked(&self.progress);
        progress.value = value;
        progress.bound = bound;
    }

    /// With the fence in `shared_flag`, either this sees the flag or that sees the interrupt.
    fn set_interrupted(&self, interrupted: bool) {
        self.interrupted.store(interrupted, Ordering::SeqCst);
        fence(Ordering::SeqCst);
        if let Some(flag) = self.flag.get() {
            flag.0.store(interrupted, Ordering::SeqCst);
        }
    }
}

impl Default for Monitor {
    fn default() -> Self {
        Monitor::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_follows_its_own_monitor_alone() {
        let early = Monitor::new();
        early.interrupt();
        assert!(early.flag().load(Ordering::SeqCst));
        drop(early);

        let late = Monitor::new();
        let flag = late.flag();
        assert!(!flag.load(Ordering::SeqCst));
        late.interrupt();
        assert!(flag.load(Ordering::SeqCst));
    }
}
