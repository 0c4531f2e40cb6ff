//! Ctrl-C, and the line on a terminal that shows how a long solve is getting on.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use gridflow::Monitor;
use gridflow::reduce::Stage;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::SIGINT;

pub(super) static MONITOR: Monitor = Monitor::new();

static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Set while there is no answer to save, so that Ctrl-C ends the program at once.
static NOTHING_TO_SAVE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A shorter wait needs no explaining.
const QUIET_TIME: Duration = Duration::from_secs(1);
const REFRESH_TIME: Duration = Duration::from_millis(50);

/// Does some work while a terminal shows what it is, once the command has run for a second.
pub(super) fn showing<T>(task: &'static str, started: Instant, work: impl FnOnce() -> T) -> T {
    if io::stderr().is_terminal() { beside(started, || task.to_owned(), work) } else { work() }
}

/// Solves while a terminal shows the stage. Ctrl-C interrupts [`MONITOR`], and a second one ends the program.
pub(super) fn solving<T>(started: Instant, solve: impl FnOnce() -> T) -> T {
    // Without the handlers Ctrl-C only loses the answer, as it does in any program.
    _ = signal_hook::flag::register_conditional_default(SIGINT, NOTHING_TO_SAVE.clone())
        .and_then(|_| signal_hook::flag::register(SIGINT, CTRL_C.clone()));
    let solved = beside(started, stage, solve);
    NOTHING_TO_SAVE.store(true, Ordering::Relaxed);
    solved
}

/// Ends the program by the signal that was caught, which tells a shell to stop the script that it is in.
pub(super) fn end_if_interrupted() {
    if CTRL_C.load(Ordering::Relaxed) {
        _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

fn beside<T>(started: Instant, describe: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    let (done, is_done) = mpsc::channel::<()>();
    let follow = move || {
        let mut line = None;
        while is_done.recv_timeout(REFRESH_TIME) == Err(mpsc::RecvTimeoutError::Timeout) {
            // Tools such as `timeout` send one Ctrl-C twice, so only a later one counts as the second.
            if MONITOR.is_interrupted() {
                NOTHING_TO_SAVE.store(true, Ordering::Relaxed);
            } else if CTRL_C.load(Ordering::Relaxed) {
                MONITOR.interrupt();
            }
            if started.elapsed() >= QUIET_TIME {
                let text = format!("{} s: {}", started.elapsed().as_secs(), describe());
                line.get_or_insert_with(status_line).set_message(text);
            }
        }
        if let Some(line) = line {
            line.finish_and_clear();
        }
    };
    std::thread::scope(|scope| {
        if std::thread::Builder::new().spawn_scoped(scope, follow).is_err() {
            NOTHING_TO_SAVE.store(true, Ordering::Relaxed);
        }
        let _ends_the_thread_when_dropped = done;
        work()
    })
}

/// It is hidden unless standard error is a terminal.
fn status_line() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_msg}").unwrap_or_else(|_| ProgressStyle::default_spinner());
    ProgressBar::no_length().with_style(style)
}

fn stage() -> String {
    let progress = MONITOR.progress();
    let mut text = match progress.stage {
        Stage::Reducing => "reducing",
        Stage::Searching => "searching",
        Stage::Checking => "checking",
        Stage::Explaining => "explaining",
        _ => "solving",
    }
    .to_owned();
    if let Some(value) = progress.value {
        text += &format!(", best value {value}");
    }
    if let Some(bound) = progress.bound {
        text += &format!(", bound {bound}");
    }
    text
}
