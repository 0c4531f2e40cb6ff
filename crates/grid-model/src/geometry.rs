//! Places and offsets.

/// A place on a board, counted from 0 at the top left. Cells order as they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row.
    pub row: u32,
    /// The column.
    pub column: u32,
}

/// An offset from one cell to another: a move, or the direction of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// Rows downward.
    pub down: i32,
    /// Columns to the right.
    pub right: i32,
}

impl Step {
    /// Along a row.
    pub const ROW: Step = Step { down: 0, right: 1 };
    /// Down a column.
    pub const COLUMN: Step = Step { down: 1, right: 0 };
    /// Down and to the right.
    pub const DIAGONAL: Step = Step { down: 1, right: 1 };
    /// Down and to the left.
    pub const ANTIDIAGONAL: Step = Step { down: 1, right: -1 };

    /// The opposite step.
    #[must_use]
    pub fn reversed(self) -> Step {
        Step { down: self.down.saturating_neg(), right: self.right.saturating_neg() }
    }

    /// This step or its opposite, whichever goes forward in reading order. Both make the same lines.
    #[must_use]
    pub fn forward(self) -> Step {
        self.max(self.reversed())
    }
}

/// Which edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wrap {
    /// The left edge joins the right.
    pub horizontal: bool,
    /// The top edge joins the bottom.
    pub vertical: bool,
}
