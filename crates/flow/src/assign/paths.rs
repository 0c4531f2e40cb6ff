//! Shortest augmenting paths (Tomizawa, 1971; Jonker and Volgenant, 1987), which make the prices exact.
//!
//! Throughout, each row that holds a column holds one of least value. A waiting row finds the nearest free
//! column by Dijkstra's search. In a wide table the search reads a row's shortlist first, and comes back for
//! the rest only if it gets as far as the list's floor. A narrow table has a search of its own.

use base::memory::{NONE, refill};

use super::frontier::{BLOCK, Frontier};
use super::market::Market;
use super::narrow::NarrowSearch;
use super::shortlists::Shortlists;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// Up to this many columns, a whole row is read as fast as a shortlist.
pub(super) const NARROW: usize = 192;

/// What a key stands for. Among equal distances the earlier comes first, so that a search ends soon.
#[derive(Clone, Copy)]
enum Step {
    FreeColumn,
    RestOfRow,
    HeldColumn,
}

#[inline(always)]
fn key<W: Word>(distance: W, step: Step) -> W {
    (distance << 2) + W::narrow(step as i128)
}

#[inline(always)]
fn column_key<W: Word>(distance: W, owner: u32) -> W {
    key(distance, if owner == NONE { Step::FreeColumn } else { Step::HeldColumn })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Search<W> {
    /// By column, and `W::MAX` outside a search.
    distance: Vec<W>,
    /// The row that each column was reached from.
    via: Vec<u32>,
    /// Once a column is settled, its key stands for the rest of its owner's row.
    frontier: Frontier<W>,
    /// By row: whether its list was renewed in this search, so that only the whole row can tell more.
    renewed_for: Vec<u32>,
    narrow: NarrowSearch<W>,
    /// Cells read, with each step that runs on no vectors counted as `SCALAR` cells.
    work: u64,
}

const SCALAR: u64 = 8;

impl<W: Word> Search<W> {
    pub(super) fn open(&mut self, market: &Market<W>) -> Result<(), Fault> {
        if market.columns <= NARROW {
            return self.narrow.open(market.columns);
        }
        refill(&mut self.distance, market.columns, W::MAX)?;
        refill(&mut self.via, market.columns, NONE)?;
        refill(&mut self.renewed_for, market.rows, NONE)?;
        self.frontier.open(market.columns)
    }

    /// Assigns all rows, which must all be waiting, unless that takes more work than `budget`.
    #[inline(always)]
    pub(super) fn assign_all(
        &mut self,
        market: &mut Market<W>,
        lists: &mut Shortlists<W>,
        budget: u64,
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        self.work = 0;
        self.renewed_for.fill(NONE);
        // While the spare row can choose among the cheapest columns, any of them may end a path.
        let level = market.level_lowest_prices();
        let cheapest = market.price.iter().filter(|&&price| price == level).count();
        let mut choices = (market.spare_count() > 0).then(|| cheapest - market.spare_count());
        while let Some(root) = market.waiting.pop() {
            if choices.take_if(|choices| *choices == 0).is_some() {
                market.set_spare_columns_aside(level);
            }
            let end = if market.columns <= NARROW {
                let end = self.narrow.augment(market, root);
                self.work += (self.narrow.steps() as u64 - 1) * (market.columns as u64 + 16 * SCALAR);
                meter.spend(self.narrow.steps() * market.columns)?;
                end
            } else {
                self.augment(market, lists, root, meter)?
            };
            if let Some(choices) = &mut choices
                && market.price[end] == level
            {
                *choices -= 1;
            }
            // A quarter of the budget is free, and the rest is earned row by row.
            let earned = 1.0 - 0.75 * market.waiting.len() as f64 / market.rows as f64;
            if self.work as f64 > earned * budget as f64 {
                break;
            }
        }
        Ok(market.waiting.is_empty())
    }

    /// Finds a column for `root`, and returns the column that is no longer free.
    #[inline(always)]
    fn augment(
        &mut self,
        market: &mut Market<W>,
        lists: &mut Shortlists<W>,
        root: u32,
        meter: &mut Meter,
    ) -> Result<usize, Fault> {
        let mut best = best_listed(market, lists, root);
        if best.0 >= key(lists.floor(root), Step::RestOfRow) {
            self.renew(market, lists, root, root, meter)?;
            best = best_listed(market, lists, root);
        }
        if market.owner[best.1] == NONE {
            market.give(best.1, root);
            return Ok(best.1);
        }
        let mut rest_of_root = self.relax_list(market, lists, root, W::ZERO);

        let mut spare_is_settled = false;
        let end = loop {
            let least = self.frontier.least();
            if rest_of_root < least {
                rest_of_root = W::MAX;
                self.relax_row(market, root, W::ZERO, meter)?;
                continue;
            }
            let column = self.frontier.take(least);
            self.work += 16 * SCALAR;
            meter.spend(BLOCK)?;
            let row = market.owner[column];
            if row == NONE {
                break column;
            }
            let offset = self.distance[column] - market.value(row, column);
            if row == market.spare_row() {
                if !std::mem::replace(&mut spare_is_settled, true) {
                    market.held[row as usize] = column as u32;
                    self.relax_row(market, row, offset, meter)?;
                }
                continue;
            }
            let is_first_visit = least == key(self.distance[column], Step::HeldColumn);
            if !is_first_visit && self.renewed_for[row as usize] == root {
                self.relax_row(market, row, offset, meter)?;
                continue;
            }
            if !is_first_visit {
                self.renew(market, lists, row, root, meter)?;
            }
            let rest = self.relax_list(market, lists, row, offset);
            self.frontier.lower(column, rest);
        };
        self.finish(market, end);
        Ok(end)
    }

    #[inline(always)]
    fn renew(
        &mut self,
        market: &Market<W>,
        lists: &mut Shortlists<W>,
        row: u32,
        root: u32,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        lists.renew(market, row);
        self.renewed_for[row as usize] = root;
        self.work += market.columns as u64;
        Ok(meter.spend(market.columns)?)
    }

    /// A column's distance by way of `row` is its value plus `offset`. Returns the key of the rest of the row.
    #[inline(always)]
    fn relax_list(&mut self, market: &Market<W>, lists: &Shortlists<W>, row: u32, offset: W) -> W {
        for entry in lists.of(row) {
            let column = entry.column as usize;
            let distance = offset + entry.cell + market.price[column];
            if distance < self.distance[column] {
                self.distance[column] = distance;
                self.via[column] = row;
                self.frontier.lower(column, column_key(distance, market.owner[column]));
            }
        }
        self.work += lists.of(row).len() as u64 * SCALAR;
        key(offset + lists.floor(row), Step::RestOfRow)
    }

    #[inline(always)]
    fn relax_row(&mut self, market: &Market<W>, row: u32, offset: W, meter: &mut Meter) -> Result<(), Fault> {
        let cells = market.row(row);
        for (block, least) in self.frontier.block_least.iter_mut().enumerate() {
            let span = block * BLOCK..market.columns.min((block + 1) * BLOCK);
            *least = relax_block(
                (row, offset),
                &cells[span.clone()],
                &market.price[span.clone()],
                &market.owner[span.clone()],
                &mut self.distance[span.clone()],
                &mut self.via[span.clone()],
                &mut self.frontier.keys[span],
            );
        }
        self.work += market.columns as u64;
        Ok(meter.spend(market.columns)?)
    }

    /// Raises the prices so that the path to `end` is tight, and shifts its rows along it.
    #[inline(always)]
    fn finish(&mut self, market: &mut Market<W>, end: usize) {
        let length = self.distance[end];
        for (price, distance) in market.price.iter_mut().zip(&mut self.distance) {
            *price += length - length.min(*distance);
            *distance = W::MAX;
        }
        self.frontier.clear();
        let mut column = end as u32;
        while column != NONE {
            let row = self.via[column as usize];
            let released = market.held[row as usize];
            market.give(column as usize, row);
            column = released;
        }
    }
}

/// The least key among a row's listed columns, and that column.
#[inline(always)]
fn best_listed<W: Word>(market: &Market<W>, lists: &Shortlists<W>, row: u32) -> (W, usize) {
    let mut best = (W::MAX, 0);
    for entry in lists.of(row) {
        let column = entry.column as usize;
        let key = column_key(entry.cell + market.price[column], market.owner[column]);
        if key < best.0 {
            best = (key, column);
        }
    }
    best
}

/// Returns the least key. All slices have one length, and there are no branches, so that this runs on vectors.
#[inline(always)]
fn relax_block<W: Word>(
    (row, offset): (u32, W),
    cells: &[W],
    prices: &[W],
    owners: &[u32],
    distances: &mut [W],
    via: &mut [u32],
    keys: &mut [W],
) -> W {
    let mut least = W::MAX;
    for column in 0..cells.len() {
        let distance = offset + cells[column] + prices[column];
        let is_nearer = distance < distances[column];
        distances[column] = distance.min(distances[column]);
        via[column] ^= (via[column] ^ row) & u32::from(is_nearer).wrapping_neg();
        keys[column] =
            keys[column].min(if is_nearer { column_key(distance, owners[column]) } else { W::MAX });
        least = least.min(keys[column]);
    }
    least
}
