//! An assignment in the making: a full table with no more rows than columns, and a price on each column.
//!
//! A column's value to a row is the cell plus the price. If every row holds a column of least value, and the
//! columns left over have the least price, no assignment is cheaper. Those columns count as held by one more
//! row, the spare row, whose cells are all zero.

use base::memory::{NONE, refill};

use crate::error::Fault;
use crate::number::Word;

/// Cells may be as large as the greatest word divided by this.
///
/// With cells within ±A, prices stay below 8A, the distances of a search below 10A, and its keys below 40A.
pub(super) const HEADROOM: i128 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Market<W> {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Row after row, and then the spare row.
    pub(super) cells: Vec<W>,
    /// The least and the greatest cell.
    pub(super) least: W,
    pub(super) greatest: W,
    /// Never negative. Prices only rise, except all together.
    pub(super) price: Vec<W>,
    pub(super) owner: Vec<u32>,
    /// The column of each row. The spare row's entry names any one of its columns.
    pub(super) held: Vec<u32>,
    /// The rows that hold nothing.
    pub(super) waiting: Vec<u32>,
    sorted_prices: Vec<W>,
}

impl<W: Word> Market<W> {
    /// Starts with nothing assigned, once `cells` holds the rows.
    #[inline(always)]
    pub(super) fn open(&mut self) -> Result<(), Fault> {
        self.cells.resize((self.rows + 1) * self.columns, W::ZERO);
        refill(&mut self.price, self.columns, W::ZERO)?;
        if self.spare_count() > 0 {
            refill(&mut self.sorted_prices, self.columns, W::ZERO)?;
        }
        refill(&mut self.owner, self.columns, NONE)?;
        refill(&mut self.held, self.rows + 1, NONE)?;
        refill(&mut self.waiting, self.rows, NONE)?;
        self.release_all();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn row(&self, row: u32) -> &[W] {
        &self.cells[row as usize * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub(super) fn value(&self, row: u32, column: usize) -> W {
        self.row(row)[column] + self.price[column]
    }

    #[inline(always)]
    pub(super) fn spare_row(&self) -> u32 {
        self.rows as u32
    }

    #[inline(always)]
    pub(super) fn spare_count(&self) -> usize {
        self.columns - self.rows
    }

    /// Gives a column to a row, and returns its former owner.
    #[inline(always)]
    pub(super) fn give(&mut self, column: usize, row: u32) -> u32 {
        self.held[row as usize] = column as u32;
        std::mem::replace(&mut self.owner[column], row)
    }

    pub(super) fn release_all(&mut self) {
        self.owner.fill(NONE);
        self.held.fill(NONE);
        self.waiting.clear();
        self.waiting.extend((0..self.rows as u32).rev());
    }

    /// Raises the lowest prices to one level, until there are enough for the spare row. Returns that level.
    pub(super) fn level_lowest_prices(&mut self) -> W {
        let Some(last) = self.spare_count().checked_sub(1) else { return W::ZERO };
        self.sorted_prices.copy_from_slice(&self.price);
        let level = *self.sorted_prices.select_nth_unstable(last).1;
        for price in &mut self.price {
            *price = level.max(*price);
        }
        level
    }

    /// Gives the spare row its columns, from the free ones whose price is `level`.
    pub(super) fn set_spare_columns_aside(&mut self, level: W) {
        let mut missing = self.spare_count();
        for (owner, &price) in self.owner.iter_mut().zip(&self.price) {
            if missing > 0 && *owner == NONE && price == level {
                *owner = self.rows as u32;
                missing -= 1;
            }
        }
    }
}
