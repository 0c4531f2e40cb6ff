//! The library as WebAssembly, for the playground in `web/`.
//!
//! [`Files`] open as a [`Problem`], and that is solved to a [`Solved`]. Facts cross as JSON text, in the shapes
//! that `web/src/solver/protocol.ts` names, and so do errors. Numbers cross as text, because they are exact.

mod facts;
mod problem;
mod solved;

use std::sync::OnceLock;
use std::time::Duration;

use gridflow::{Monitor, Options, Variant};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

pub use self::facts::Fault;
pub use self::problem::{Files, Problem};
pub use self::solved::Solved;

/// A worker does one thing at a time.
static MONITOR: Monitor = Monitor::new();

/// Options with a deadline. Only those make long loops read the clock, which is when the worker can call
/// [`progress`] and [`interrupt`].
fn limits(seconds: u32) -> Options<'static> {
    let mut options = Options::default();
    options.deadline = Some(Instant::now() + Duration::from_secs(seconds.into()));
    options.monitor = Some(&MONITOR);
    options
}

static LAST_PANIC: OnceLock<String> = OnceLock::new();

#[wasm_bindgen(start)]
fn keep_panics() {
    std::panic::set_hook(Box::new(|panic| _ = LAST_PANIC.set(panic.to_string())));
}

/// What went wrong, if the module has trapped because of a panic. It is not used again after that.
#[wasm_bindgen]
pub fn last_panic() -> Option<String> {
    LAST_PANIC.get().cloned()
}

/// Forgets the last job's progress and interrupt.
#[wasm_bindgen]
pub fn begin() {
    MONITOR.reset();
}

/// Makes the job stop as at its deadline.
#[wasm_bindgen]
pub fn interrupt() {
    MONITOR.interrupt();
}

/// How far the job has come.
#[wasm_bindgen]
pub fn progress() -> String {
    facts::progress(MONITOR.progress()).to_string()
}

/// The JSON Schema of problem files.
#[wasm_bindgen]
pub fn schema() -> String {
    gridflow::schema()
}

/// The name and the TOML of each built-in variant.
#[wasm_bindgen]
pub fn variants() -> String {
    let entry = |name| json!({ "name": name, "toml": Variant::built_in_toml(name).ok() });
    Value::from_iter(Variant::built_in_names().map(entry)).to_string()
}
