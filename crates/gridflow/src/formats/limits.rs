//! The limit on the size of a problem.

use gridflow_reduce::grid_model::MAX_CELLS;

use crate::error::{Error, Result};

pub(crate) fn too_many(things: &str) -> Error {
    Error::new(format!("there are more than 500 million {things}, which is the limit"))
        .cure("split the problem into smaller ones")
}

/// The number of cells in a board of this size, if that is within the limit.
pub(crate) fn cell_count(rows: u64, columns: u64) -> Result<usize> {
    let cells = rows.saturating_mul(columns);
    if cells.max(rows).max(columns) <= MAX_CELLS as u64 { Ok(cells as usize) } else { Err(too_many("cells")) }
}
