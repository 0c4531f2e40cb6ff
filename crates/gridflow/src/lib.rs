//! Solves grid problems described in TOML, and checks every answer.
//!
//! An [`Instance`] is a problem, from a file or from text. Solving it gives a [`Report`], which holds the typed
//! answer, draws itself, and serialises to the JSON that `gridflow solve --format json` prints.
//!
//! ```
//! let report = gridflow::Instance::from_toml("board = ['.X..', '....', 'XX..', '....']")?.solve()?;
//! assert_eq!(report.value(), Some(5.into()));
//! # Ok::<(), gridflow::Error>(())
//! ```
//!
//! A [`Variant`] is the rules alone. They are parsed once, and then apply to any [`Grid`]:
//!
//! ```
//! use gridflow::{Cell, Grid, Variant};
//!
//! let knights = Variant::named("knights")?.on(Grid::open(3, 3)?)?;
//! assert_eq!(knights.solve()?.count(), Some(5));
//!
//! let mut grid = knights.grid()?;
//! grid.set_symbol(Cell { row: 1, column: 1 }, "#")?;
//! assert_eq!(knights.with_grid(grid)?.solve()?.count(), Some(4));
//! # Ok::<(), gridflow::Error>(())
//! ```
//!
//! An [`Opener`] says how files are read and which [`Loader`] supplies them. Nothing here prints or exits:
//! [`Error`]s and [`Warning`]s are values.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `png` | Pictures as PNG. SVG needs no feature. |
//! | `batch` | The module `batch`: folders of problems, logs and their reports |
//! | `workbooks` | Tables from `.xlsx`, `.xls` and `.ods` files, and answers as `.xlsx` |
//! | `cli` | The `gridflow` command, with all of those. It is on by default. |

#[cfg(feature = "batch")]
pub mod batch;
mod breaches;
mod config;
mod context;
mod cure;
mod earlier;
mod error;
mod export;
mod formats;
mod grid;
mod instance;
mod loader;
mod opener;
mod program;
#[cfg(test)]
mod property_tests;
mod render;
mod report;
mod variant;
mod verify;
mod watch;
mod what_if;

/// Values for a model's `[data]`, which [`Opener::data`] takes.
pub mod data {
    pub use language::{Datum, Fields, Texts};
}

pub use breaches::BrokenRule;
pub use config::schema;
pub use cure::Cure;
pub use error::{Error, Exit, Position, Result, Warning};
pub use export::ExportFormat;
pub use formats::reading::{Format, Hidden, Layout, Reading, RowLabels};
pub use grid::Grid;
pub use gridflow_reduce::grid_model::Cell;
pub use gridflow_reduce::{
    self as reduce, Answer, Certificate, Method, Monitor, Number, Options, flow, grid_model,
};
pub use instance::Instance;
pub use loader::{Disk, Loader};
pub use model;
pub use opener::Opener;
pub use program::statement::{Key, Table};
pub use render::picture::{PictureFormat, PictureOptions, PicturePart};
pub use render::sheet::{SheetFormat, SheetOptions};
pub use report::{Report, Status};
pub use variant::Variant;
pub use verify::Verdict;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct LibraryPage;
