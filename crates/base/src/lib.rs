//! What the crates of gridflow share: large arrays, exact decimals and time limits.

pub mod bits;
mod column;
mod frontier;
mod gauge;
mod lists;
pub mod memory;
mod monitor;
mod number;
mod numbers;
mod threads;
mod watch;

pub use column::Column;
pub use frontier::search_by_levels;
pub use gauge::Gauge;
pub use lists::Lists;
pub use monitor::{Flag, Monitor, Progress, Stage};
pub use number::{MAX_DECIMALS, Number, NumberError};
pub use numbers::Numbers;
pub use threads::{join, parallel_map, pipeline, threads_for};
pub use watch::{Meter, Watch};

/// Why a long job was given up. The error of each crate converts from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The deadline passed, or the job was interrupted.
    TimedOut,
    /// There are more than [`memory::MAX_ITEMS`] of something.
    TooLarge,
    /// A large array could not be allocated.
    OutOfMemory,
}

impl From<std::collections::TryReserveError> for Halt {
    fn from(_: std::collections::TryReserveError) -> Self {
        Halt::OutOfMemory
    }
}
