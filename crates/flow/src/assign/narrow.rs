//! One shortest augmenting path in a table so narrow that each step reads a whole row.
//!
//! A step is one pass without branches, which keeps only each column's key. The path is found afterwards, among the
//! few rows that were read.

use base::memory::{NONE, refill};

use super::frontier::position;
use super::market::Market;
use crate::error::Fault;
use crate::number::Word;

/// A row that the search has read, and the column by which it came there.
#[derive(Clone, Copy, Debug)]
struct Visit<W> {
    column: u32,
    distance: W,
    row: u32,
    /// A column's distance by way of this row is its value plus this.
    offset: W,
}

#[derive(Clone, Debug, Default)]
pub(super) struct NarrowSearch<W> {
    /// Twice the distance, which is never negative, or-ed with the tag.
    keys: Vec<W>,
    /// 0 for a free column, so that it comes first among equals; 1 for a held one; `W::MAX` once it is settled.
    tags: Vec<W>,
    visits: Vec<Visit<W>>,
}

impl<W: Word> NarrowSearch<W> {
    pub(super) fn open(&mut self, columns: usize) -> Result<(), Fault> {
        refill(&mut self.keys, columns, W::MAX)?;
        refill(&mut self.tags, columns, W::ZERO)?;
        Ok(self.visits.try_reserve(columns + 1)?)
    }

    /// The number of rows that the last search read.
    pub(super) fn steps(&self) -> usize {
        self.visits.len()
    }

    /// Finds a column for `root`, and returns the column that is no longer free.
    #[inline(always)]
    pub(super) fn augment(&mut self, market: &mut Market<W>, root: u32) -> usize {
        for ((key, tag), &owner) in self.keys.iter_mut().zip(&mut self.tags).zip(&market.owner) {
            (*key, *tag) = (W::MAX, if owner == NONE { W::ZERO } else { W::ONE });
        }
        self.visits.clear();
        let mut visit = Visit { column: NONE, distance: W::ZERO, row: root, offset: -market.least };
        let (end, length) = loop {
            self.visits.push(visit);
            let least = relax(visit.offset, market.row(visit.row), &market.price, &self.tags, &mut self.keys);
            let (column, distance) = (position(&self.keys, least), least >> 1);
            let row = market.owner[column];
            if row == NONE {
                break (column, distance);
            }
            (self.keys[column], self.tags[column]) = (W::MAX, W::MAX);
            visit =
                Visit { column: column as u32, distance, row, offset: distance - market.value(row, column) };
        };

        let (mut column, mut distance) = (end as u32, length);
        while column != NONE {
            let leads_here =
                |visit: &&Visit<W>| visit.offset + market.value(visit.row, column as usize) == distance;
            let visit = self.visits.iter().find(leads_here).expect("some row gave the column its distance");
            market.give(column as usize, visit.row);
            (column, distance) = (visit.column, visit.distance);
        }
        for visit in &self.visits[1..] {
            market.price[visit.column as usize] += length - visit.distance;
        }
        end
    }
}

/// Returns the least key.
#[inline(always)]
fn relax<W: Word>(offset: W, cells: &[W], prices: &[W], tags: &[W], keys: &mut [W]) -> W {
    let mut least = W::MAX;
    for (((key, &cell), &price), &tag) in keys.iter_mut().zip(cells).zip(prices).zip(tags) {
        *key = (*key).min((offset + cell + price) << 1 | tag);
        least = least.min(*key);
    }
    least
}
