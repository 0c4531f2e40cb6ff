//! The auction (Bertsekas, 1979), which brings the prices near their final values.
//!
//! A waiting row takes its best column, and raises the price until that column is `slack` worse than its next
//! best. So every row holds a column within `slack` of its best. The smaller the slack, the better the prices,
//! and the more they must be right already for the bidding to end soon.

use base::memory::NONE;

use super::market::Market;
use super::shortlists::Shortlists;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// Lets all rows bid until each holds a column. Returns how often a shortlist had to be renewed.
///
/// There must be two columns at least.
#[inline(always)]
pub(super) fn round<W: Word>(
    market: &mut Market<W>,
    lists: &mut Shortlists<W>,
    slack: W,
    meter: &mut Meter,
) -> Result<usize, Fault> {
    let level = market.level_lowest_prices();
    market.set_spare_columns_aside(level);
    let mut renewals = 0;
    while let Some(mut row) = market.waiting.pop() {
        while row != NONE {
            if row == market.spare_row() {
                meter.spend(market.columns)?;
                row = bid_for_spare_row(market, slack);
                continue;
            }
            let mut choice = Choice::listed(market, lists, row);
            if choice.best > lists.floor(row) {
                renewals += 1;
                meter.spend(market.columns)?;
                lists.renew(market, row);
                choice = Choice::listed(market, lists, row);
            }
            meter.spend(lists.of(row).len())?;
            market.price[choice.column] += choice.second.min(lists.floor(row)) - choice.best + slack;
            row = market.give(choice.column, row);
        }
    }
    Ok(renewals)
}

/// The two least values offered, and the column of the least.
struct Choice<W> {
    best: W,
    second: W,
    column: usize,
}

impl<W: Word> Choice<W> {
    const EMPTY: Self = Choice { best: W::MAX, second: W::MAX, column: 0 };

    #[inline(always)]
    fn listed(market: &Market<W>, lists: &Shortlists<W>, row: u32) -> Self {
        let mut choice = Choice::EMPTY;
        for entry in lists.of(row) {
            choice.offer(entry.cell + market.price[entry.column as usize], entry.column as usize);
        }
        choice
    }

    #[inline(always)]
    fn offer(&mut self, value: W, column: usize) {
        self.column = std::hint::select_unpredictable(value < self.best, column, self.column);
        self.second = self.second.min(self.best.max(value));
        self.best = self.best.min(value);
    }
}

/// The spare row replaces a column that it lost. It raises all of its prices at once, since bids between
/// its own columns would only do the same in small steps. Returns the row that loses a column.
#[inline(always)]
fn bid_for_spare_row<W: Word>(market: &mut Market<W>, slack: W) -> u32 {
    let spare = market.spare_row();
    let mut best = W::MAX;
    for (&price, &owner) in market.price.iter().zip(&market.owner) {
        best = best.min(price.max(if owner == spare { W::MAX } else { W::ZERO }));
    }
    let mut column = u32::MAX;
    for (place, (&price, &owner)) in market.price.iter().zip(&market.owner).enumerate() {
        column = column.min(if (price == best) & (owner != spare) { place as u32 } else { u32::MAX });
    }
    let loser = market.give(column as usize, spare);
    for (price, &owner) in market.price.iter_mut().zip(&market.owner) {
        *price = (*price).max(if owner == spare { best + slack } else { W::ZERO });
    }
    loser
}
