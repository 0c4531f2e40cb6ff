//! Boards that are nearly all gaps, kept as the list of their other cells.

use base::memory::{collected, filled};

use crate::{Board, Cell, Error, MAX_CELLS, Numbers, Role, Tile};

/// The cells of a listed board, in reading order.
#[derive(Debug)]
pub(crate) struct Listing {
    pub(crate) cells: Vec<Cell>,
    /// The index of each row's first cell, and at the end the number of cells.
    row_starts: Vec<u32>,
    /// The code of every cell that is not listed.
    pub(crate) gap: u8,
}

impl Listing {
    #[inline]
    pub(crate) fn find(&self, cell: Cell) -> Option<usize> {
        let &[start, end] = self.row_starts.get(cell.row as usize..)?.first_chunk()?;
        let row = &self.cells[start as usize..end as usize];
        Some(start as usize + row.binary_search_by_key(&cell.column, |own| own.column).ok()?)
    }
}

impl Board {
    /// A board that takes time and memory only for the listed `cells`, as a list of pairs should. They are in reading
    /// order, each with its code. Every other cell has the tile at `gap`.
    ///
    /// Only listed cells have an index, so [`len`](Self::len), [`cells`](Self::cells), the codes, the weights and the
    /// census are theirs alone. [`Segments`](crate::Segments) take its rows, columns and groups, if it has no walls.
    ///
    /// ```
    /// use grid_model::{Board, Cell, Role, Tile};
    ///
    /// let (far, tiles) = (Cell { row: 99_999, column: 7 }, vec![Tile::new(".", Role::Open), Tile::new("", Role::Gap)]);
    /// let board = Board::listed([100_000, 100_000], vec![far], vec![0], tiles, 1)?;
    /// assert_eq!((board.len(), board.role(far), board.role(Cell { row: 0, column: 0 })), (1, Role::Open, Role::Gap));
    /// # Ok::<(), grid_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Board::new`]; also if the cells are out of order or off the board, or the tile at `gap` is no gap.
    pub fn listed(
        [rows, columns]: [usize; 2],
        cells: Vec<Cell>,
        codes: Vec<u8>,
        tiles: Vec<Tile>,
        gap: u8,
    ) -> Result<Board, Error> {
        if rows.max(columns) > MAX_CELLS {
            return Err(Error::TooLarge);
        }
        let is_inside = |cell: &Cell| (cell.row as usize) < rows && (cell.column as usize) < columns;
        if !cells.is_sorted_by(|a, b| a < b) || !cells.iter().all(is_inside) {
            return Err(Error::Malformed(
                "the listed cells must be on the board, each once and in reading order",
            ));
        }
        if tiles.get(usize::from(gap)).is_none_or(|tile| tile.role != Role::Gap) {
            return Err(Error::Malformed("the cells that are not listed must be gaps"));
        }
        let board = Board::new(1, cells.len(), codes, tiles)?;
        let mut row_starts = filled(rows + 1, 0u32)?;
        for cell in &cells {
            row_starts[cell.row as usize + 1] += 1;
        }
        for row in 0..rows {
            row_starts[row + 1] += row_starts[row];
        }
        Ok(board.with_listing([rows as u32, columns as u32], Listing { cells, row_starts, gap }))
    }

    /// The same board, with these cells listed too if it is a listed one.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`], or [`Error::Malformed`] for a cell off the board.
    pub fn including(&self, more: impl Iterator<Item = Cell>) -> Result<Board, Error> {
        let Some(listing) = self.listing() else { return Ok(self.clone()) };
        let mut cells = collected(self.cells().chain(more))?;
        cells.sort();
        cells.dedup();
        let codes = collected(cells.iter().map(|&cell| self.code(cell)))?;
        let size = [self.rows() as usize, self.columns() as usize];
        self.copied_onto(Board::listed(size, cells, codes, self.tiles().to_vec(), listing.gap)?)
    }

    /// The same board with an index for every cell.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn spread(&self) -> Result<Board, Error> {
        let Some(listing) = self.listing() else { return Ok(self.clone()) };
        let (rows, columns) = (self.rows() as usize, self.columns() as usize);
        let count = rows.checked_mul(columns).filter(|&count| count <= MAX_CELLS).ok_or(Error::TooLarge)?;
        let mut codes = filled(count, listing.gap)?;
        for (cell, &code) in self.cells().zip(self.codes()) {
            codes[cell.row as usize * columns + cell.column as usize] = code;
        }
        self.copied_onto(Board::new(rows, columns, codes, self.tiles().to_vec())?)
    }

    /// Gives its weights and its wrap to a board that has all its cells. The further gaps weigh nothing.
    fn copied_onto(&self, mut other: Board) -> Result<Board, Error> {
        if let Some(own) = self.weight_list() {
            let mut weights = Numbers::zeros(other.len())?;
            for (cell, weight) in self.cells().zip(own.iter()) {
                weights.set(other.index(cell), weight)?;
            }
            other.set_weight_list(weights)?;
        }
        other.set_wrap(self.wrap());
        Ok(other)
    }
}
