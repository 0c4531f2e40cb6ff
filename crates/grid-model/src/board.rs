//! A rectangle of tiles, at one byte a cell.

use std::collections::TryReserveError;
use std::sync::Arc;

use base::bits::count_where;
use base::memory::reserved;

use crate::listed::Listing;
use crate::sieve::Sieve;
use crate::{Cell, Error, MAX_CELLS, Numbers, Role, Step, Tile, Wrap};

/// A rectangle of tiles. A cell's index is its position in reading order, or on a [listed](Board::listed) board
/// in its list.
///
/// Methods that take a cell or an index panic if it is not on the board, as slices do.
#[derive(Clone, Debug)]
pub struct Board {
    rows: u32,
    columns: u32,
    codes: Vec<u8>,
    tiles: Vec<Tile>,
    /// The number of cells with each code.
    census: Vec<usize>,
    /// The role for each code, padded so that no look-up needs a bounds check.
    roles: [Role; 256],
    weights: Option<Arc<Numbers>>,
    wrap: Wrap,
    listing: Option<Arc<Listing>>,
}

impl Board {
    /// `codes` holds each cell's position in `tiles`, in reading order.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`], or [`Error::Malformed`] if the codes do not fit the size or the tiles.
    pub fn new(rows: usize, columns: usize, codes: Vec<u8>, tiles: Vec<Tile>) -> Result<Board, Error> {
        if rows.max(columns).max(rows.saturating_mul(columns)) > MAX_CELLS {
            return Err(Error::TooLarge);
        }
        if codes.len() != rows * columns {
            return Err(Error::Malformed("the number of cells is not rows times columns"));
        }
        let mut census = census(&codes);
        if tiles.len() > 256 || census[tiles.len()..].iter().any(|&count| count > 0) {
            return Err(Error::Malformed("each cell must have one of at most 256 tiles"));
        }
        census.truncate(tiles.len());
        let mut roles = [Role::Wall; 256];
        roles.iter_mut().zip(&tiles).for_each(|(role, tile)| *role = tile.role);
        let (rows, columns) = (rows as u32, columns as u32);
        Ok(Board {
            rows,
            columns,
            codes,
            tiles,
            census,
            roles,
            weights: None,
            wrap: Wrap::default(),
            listing: None,
        })
    }

    /// Reads rows of the [default symbols](Tile::defaults).
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] for another symbol, or rows of unequal length.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Board, Error> {
        let (tiles, columns) = (Tile::defaults(), rows.first().map_or(0, |row| row.as_ref().len()));
        if rows.iter().any(|row| row.as_ref().len() != columns) {
            return Err(Error::Malformed("the rows differ in length"));
        }
        let code =
            |byte| tiles.iter().position(|tile| tile.symbol.as_bytes() == [byte]).map(|code| code as u8);
        let codes: Option<_> = rows.iter().flat_map(|row| row.as_ref().bytes()).map(code).collect();
        Board::new(
            rows.len(),
            columns,
            codes.ok_or(Error::Malformed("a symbol is not one of the defaults"))?,
            tiles,
        )
    }

    /// Gives each cell a weight of its own, in reading order.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] unless there is one for each cell.
    pub fn set_weights(&mut self, weights: Vec<i128>) -> Result<(), Error> {
        self.set_weight_list(Numbers::try_from_iter(weights)?)
    }

    /// Like [`set_weights`](Self::set_weights), for weights that are compact already.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] unless there is one for each cell.
    pub fn set_weight_list(&mut self, weights: Numbers) -> Result<(), Error> {
        if weights.len() != self.len() {
            return Err(Error::Malformed("the number of weights is not the number of cells"));
        }
        self.weights = Some(Arc::new(weights));
        Ok(())
    }

    pub(crate) fn with_listing(self, [rows, columns]: [u32; 2], listing: Listing) -> Board {
        Board { rows, columns, listing: Some(Arc::new(listing)), ..self }
    }

    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.listing.as_deref()
    }

    /// Whether only [listed](Self::listed) cells have an index.
    pub fn is_listed(&self) -> bool {
        self.listing.is_some()
    }

    /// Joins edges of the board.
    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.wrap = wrap;
    }

    /// Which edges are joined.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The number of rows.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    /// The tiles, used or not.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// Each cell's position in [`tiles`](Self::tiles), in reading order.
    #[inline]
    pub fn codes(&self) -> &[u8] {
        &self.codes
    }

    /// The tiles that are on the board, each with the number of its cells.
    pub fn census(&self) -> impl Iterator<Item = (&Tile, usize)> {
        self.tiles.iter().zip(self.census.iter().copied()).filter(|&(_, count)| count > 0)
    }

    pub(crate) fn used_codes(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).zip(&self.census).filter(|&(_, &count)| count > 0).map(|(code, _)| code)
    }

    /// The number of cells with a role.
    pub fn count(&self, role: Role) -> usize {
        self.census().filter(|(tile, _)| tile.role == role).map(|(_, count)| count).sum()
    }

    /// A bit for each cell whose tile passes a test, from the lowest bit on. Each row starts a new word.
    ///
    /// # Errors
    ///
    /// If there is too little memory.
    pub fn bits(&self, test: impl Fn(&Tile) -> bool) -> Result<Vec<u64>, TryReserveError> {
        let (sieve, width) = (Sieve::new(self, test), self.columns.max(1) as usize);
        let mut words = reserved(self.len().div_ceil(width) * width.div_ceil(64))?;
        self.codes.chunks(width).for_each(|row| words.extend(row.chunks(64).map(|codes| sieve.mask(codes))));
        Ok(words)
    }

    /// Whether the cell is on the board.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// The index of a cell.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        self.find(cell).expect("the cell is not on the board")
    }

    /// The index of a cell, or `None` if it is off the board or not listed.
    #[inline(always)]
    pub fn find(&self, cell: Cell) -> Option<usize> {
        match &self.listing {
            None => {
                self.contains(cell).then(|| cell.row as usize * self.columns as usize + cell.column as usize)
            }
            Some(listing) => listing.find(cell),
        }
    }

    #[inline(always)]
    pub(crate) fn code(&self, cell: Cell) -> u8 {
        assert!(self.contains(cell), "the cell is not on the board");
        match &self.listing {
            None => self.codes[cell.row as usize * self.columns as usize + cell.column as usize],
            Some(listing) => listing.find(cell).map_or(listing.gap, |index| self.codes[index]),
        }
    }

    /// The cell at an index.
    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        assert!(index < self.len(), "the index is not on the board");
        match &self.listing {
            None => Cell { row: index as u32 / self.columns, column: index as u32 % self.columns },
            Some(listing) => listing.cells[index],
        }
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let (columns, listing) = (self.columns, self.listing.clone());
        let mut next = Cell { row: 0, column: 0 };
        (0..self.len()).map(move |index| {
            if let Some(listing) = &listing {
                return listing.cells[index];
            }
            let cell = next;
            next.column += 1;
            if next.column == columns {
                next = Cell { row: cell.row + 1, column: 0 };
            }
            cell
        })
    }

    /// The tile of a cell.
    #[inline]
    pub fn tile(&self, cell: Cell) -> &Tile {
        &self.tiles[usize::from(self.code(cell))]
    }

    /// The role of a cell.
    #[inline(always)]
    pub fn role(&self, cell: Cell) -> Role {
        self.roles[usize::from(self.code(cell))]
    }

    /// The role of the cell at an index.
    #[inline(always)]
    pub fn role_at(&self, index: usize) -> Role {
        self.roles[usize::from(self.codes[index])]
    }

    /// The weight of a cell: its own, or else its tile's.
    #[inline(always)]
    pub fn weight(&self, cell: Cell) -> i128 {
        match &self.weights {
            Some(weights) => {
                assert!(self.contains(cell), "the cell is not on the board");
                self.find(cell).map_or(0, |index| weights.get(index))
            }
            None => self.tile(cell).weight,
        }
    }

    /// The cells' own weights, in reading order, if they have any.
    pub fn weight_list(&self) -> Option<&Arc<Numbers>> {
        self.weights.as_ref()
    }

    /// The weight of the cell at an index.
    #[inline(always)]
    pub fn weight_at(&self, index: usize) -> i128 {
        match &self.weights {
            Some(weights) => weights.get(index),
            None => self.tiles[usize::from(self.codes[index])].weight,
        }
    }

    /// Whether the cells have weights of their own.
    pub fn has_weights(&self) -> bool {
        self.weights.is_some()
    }

    /// Where a step from `cell` lands, or `None` if that is off the board.
    #[inline(always)]
    pub fn step(&self, cell: Cell, step: Step) -> Option<Cell> {
        let axis = |at: u32, by: i32, size: u32, wraps: bool| match i64::from(at) + i64::from(by) {
            to if (to as u64) < u64::from(size) => Some(to as u32),
            to if wraps => to.checked_rem_euclid(size.into()).map(|to| to as u32),
            _ => None,
        };
        let row = axis(cell.row, step.down, self.rows, self.wrap.vertical)?;
        Some(Cell { row, column: axis(cell.column, step.right, self.columns, self.wrap.horizontal)? })
    }
}

/// How often each byte occurs. Neighbours are often equal, so four tables keep the increments apart.
fn census(codes: &[u8]) -> Vec<usize> {
    // Most boards have only a few codes, and counting one takes many cells at a time.
    let greatest = codes.iter().copied().fold(0, u8::max);
    if greatest < 8 {
        let count = |code: u8| count_where(codes, |&own| own == code);
        return (0..=u8::MAX).map(|code| if code <= greatest { count(code) } else { 0 }).collect();
    }
    let mut tables = [[0u32; 256]; 4];
    for chunk in codes.chunks(4) {
        tables.iter_mut().zip(chunk).for_each(|(table, &code)| table[usize::from(code)] += 1);
    }
    (0..256).map(|code| tables.iter().map(|table| table[code] as usize).sum()).collect()
}
