//! For each row, the few columns that were its best when it last looked at them all.
//!
//! Prices only rise, so the least value outside a list, its floor, stays a lower bound. While a listed column
//! is at or below the floor, the rest of the row need not be read.

use base::memory::refill;

use super::market::Market;
use crate::error::Fault;
use crate::number::Word;

/// A list has room for this many columns, and a row is read this many cells at a time.
const ROOM: usize = 32;

/// What a list keeps when it overflows.
const KEPT: usize = ROOM / 2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry<W> {
    pub(super) cell: W,
    pub(super) column: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Shortlists<W> {
    entries: Vec<Entry<W>>,
    lens: Vec<u8>,
    floors: Vec<W>,
}

impl<W: Word> Shortlists<W> {
    pub(super) fn open(&mut self, market: &Market<W>) -> Result<(), Fault> {
        refill(&mut self.entries, market.rows * ROOM, Entry::default())?;
        refill(&mut self.lens, market.rows, 0)?;
        Ok(refill(&mut self.floors, market.rows, market.least)?)
    }

    #[inline(always)]
    pub(super) fn of(&self, row: u32) -> &[Entry<W>] {
        &self.entries[row as usize * ROOM..][..self.lens[row as usize].into()]
    }

    #[inline(always)]
    pub(super) fn floor(&self, row: u32) -> W {
        self.floors[row as usize]
    }

    /// Lowers all prices together until the least is zero, and the floors with them.
    pub(super) fn lower_prices(&mut self, market: &mut Market<W>) {
        let excess = market.price.iter().copied().min().unwrap_or(W::ZERO);
        for price in &mut market.price {
            *price -= excess;
        }
        for floor in &mut self.floors {
            *floor = market.least.max(*floor - excess);
        }
    }

    /// Lists the row's best columns at today's prices.
    #[inline(always)]
    pub(super) fn renew(&mut self, market: &Market<W>, row: u32) {
        let (cells, last_cells) = market.row(row).as_chunks::<ROOM>();
        let (prices, last_prices) = market.price.as_chunks::<ROOM>();
        let mut lane_least = [W::MAX; ROOM];
        for (cells, prices) in cells.iter().zip(prices) {
            for lane in 0..ROOM {
                lane_least[lane] = lane_least[lane].min(cells[lane] + prices[lane]);
            }
        }
        // At least `KEPT` values are below this, and seldom more than `ROOM`.
        let floor = if cells.is_empty() { W::MAX } else { kth_least(&lane_least) + W::ONE };
        let entries = &mut self.entries[row as usize * ROOM..][..ROOM];
        let mut list = List { entries, len: 0, floor };

        // Each row starts at a place of its own, so that rows do not all list the same among equal columns.
        let start = row as usize * cells.len() / market.rows;
        for chunk in (start..cells.len()).chain(0..start) {
            let mut signs = W::ZERO;
            for lane in 0..ROOM {
                signs = signs | (cells[chunk][lane] + prices[chunk][lane] - list.floor);
            }
            if signs >= W::ZERO {
                continue;
            }
            let mut below = 0u32;
            for lane in 0..ROOM {
                below |= u32::from(cells[chunk][lane] + prices[chunk][lane] < list.floor) << lane;
            }
            while below != 0 {
                let lane = below.trailing_zeros() as usize;
                below &= below - 1;
                list.offer(cells[chunk][lane], chunk * ROOM + lane, &market.price);
            }
        }
        for (column, &cell) in (market.columns - last_prices.len()..).zip(last_cells) {
            list.offer(cell, column, &market.price);
        }
        self.lens[row as usize] = list.len as u8;
        self.floors[row as usize] = list.floor;
    }
}

/// The least value that `KEPT` of the values do not exceed. Counting needs no branches.
#[inline(always)]
fn kth_least<W: Word>(values: &[W; ROOM]) -> W {
    let mut ranks = [W::ZERO; ROOM];
    for &other in values {
        for lane in 0..ROOM {
            ranks[lane] += W::narrow((other < values[lane]).into());
        }
    }
    let mut kth = -W::MAX;
    for lane in 0..ROOM {
        kth = kth.max(if ranks[lane] < W::narrow(KEPT as i128) { values[lane] } else { -W::MAX });
    }
    kth
}

/// A list while it is being written.
struct List<'a, W> {
    entries: &'a mut [Entry<W>],
    len: usize,
    floor: W,
}

impl<W: Word> List<'_, W> {
    #[inline(always)]
    fn offer(&mut self, cell: W, column: usize, price: &[W]) {
        if cell + price[column] < self.floor {
            self.entries[self.len] = Entry { cell, column: column as u32 };
            self.len += 1;
            if self.len == ROOM {
                self.keep_best(price);
            }
        }
    }

    fn keep_best(&mut self, price: &[W]) {
        let value = |entry: &Entry<W>| entry.cell + price[entry.column as usize];
        self.entries.select_nth_unstable_by_key(KEPT, value);
        self.floor = value(&self.entries[KEPT]);
        self.len = KEPT;
    }
}
