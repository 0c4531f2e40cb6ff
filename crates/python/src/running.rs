//! Runs long work without the interpreter's lock, and lets Ctrl-C stop it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridflow::{Monitor, flow};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// So many items are solved in moments, which is not worth a thread to watch for Ctrl-C.
const FEW_ITEMS: usize = 1 << 16;

/// That of a main thread, on which the command line runs the same code.
const STACK_BYTES: usize = 8 << 20;

/// The solvers borrow a monitor for ever, so each is leaked once and then reused. There are as many as there
/// have been calls at one time.
static IDLE_MONITORS: Mutex<Vec<&'static Monitor>> = Mutex::new(Vec::new());

struct Lease(&'static Monitor);

impl Lease {
    fn new() -> Lease {
        let idle = IDLE_MONITORS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Lease(idle.unwrap_or_else(|| Box::leak(Box::new(Monitor::new()))))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.0.reset();
        IDLE_MONITORS.lock().unwrap_or_else(PoisonError::into_inner).push(self.0);
    }
}

/// Does the work on a thread of its own, because Python runs signal handlers only on its main thread.
///
/// If a handler raises, the monitor is interrupted, and the exception is passed on once the work has stopped.
pub(crate) fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&'static Monitor) -> T + Send,
) -> PyResult<T> {
    let lease = Lease::new();
    let monitor = lease.0;
    std::thread::scope(|scope| {
        let (done, is_done) = mpsc::channel::<()>();
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let _ends_the_wait_when_dropped = done;
            work(monitor)
        })?;
        let (signal, outcome) = py.detach(move || {
            let mut signal = Ok(());
            while signal.is_ok() && is_done.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread may find that the interpreter has shut down.
                signal = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            if signal.is_err() {
                monitor.interrupt();
            }
            (signal, worker.join())
        });
        signal?;
        outcome.map_err(|_| {
            PyRuntimeError::new_err("this is a bug in gridflow; please report it with the input")
        })
    })
}

/// Runs an engine on so many cells, or nodes and edges, without the interpreter's lock.
pub(crate) fn on_items<T: Send>(
    py: Python<'_>,
    items: usize,
    work: impl FnOnce(flow::Options) -> T + Send,
) -> PyResult<T> {
    if items <= FEW_ITEMS {
        return Ok(py.detach(|| work(flow::Options::default())));
    }
    interruptibly(py, |monitor| work(flow::Options::default().interrupt(monitor.flag())))
}
