//! Solves grid problems described in TOML, with a checked proof for every answer.

mod batch;
mod config;
mod context;
mod error;
mod formats;
mod load;
mod loader;
#[cfg(test)]
mod property_tests;
mod render;
mod report;
mod watch;

#[path = "../../cli/src/allocator.rs"]
mod allocator;
#[path = "../../cli/src/arguments.rs"]
mod arguments;
#[path = "../../cli/src/commands/mod.rs"]
mod commands;
#[path = "../../cli/src/reading_flags.rs"]
mod reading_flags;

pub use commands::run;
pub use error::{Error, Exit, Position, Result, Warning};
pub use formats::reading::{Format, Reading};
pub use loader::{Disk, Loader};
