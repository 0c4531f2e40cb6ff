//! Boards of tiles, the lines that cross them, and segment graphs. It knows no solver.
//!
//! A [`Family`] of lines cuts a [`Board`] into segments: longest runs that land on no wall. Two families make a
//! [`SegmentGraph`], in which each open cell joins the two segments that it lies on.
//!
//! ```
//! use grid_model::{Board, Family, SegmentGraph, Step};
//!
//! let board = Board::from_rows(&[".X..", "....", "XX..", "...."])?;
//! let graph = SegmentGraph::new(&board, &Family::along(Step::ROW), &Family::along(Step::COLUMN))?;
//! assert_eq!(grid_model::petgraph::algo::maximum_matching(&graph).len(), 5);
//! # Ok::<(), grid_model::Error>(())
//! ```

mod board;
mod family;
mod geometry;
mod listed;
mod segment_graph;
mod sieve;
mod tile;
mod visit;

pub use base::Numbers;
pub use board::Board;
pub use family::{Family, Segments};
pub use geometry::{Cell, Step, Wrap};
pub use petgraph;
pub use segment_graph::{Legend, SegmentGraph};
pub use tile::{Role, Tile};
pub use visit::SegmentEdge;

/// The most cells on a board.
pub const MAX_CELLS: usize = base::memory::MAX_ITEMS;

/// Why a board or a graph could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The parts do not fit together; the text says how.
    #[error("{0}")]
    Malformed(&'static str),
    /// The board has more than [`MAX_CELLS`] cells, rows or columns.
    #[error("the board has more than {MAX_CELLS} cells")]
    TooLarge,
    /// A large array could not be allocated.
    #[error("there is not enough memory")]
    OutOfMemory,
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Error::OutOfMemory
    }
}
