//! A cheapest assignment and its proof, in the caller's rows and columns.

use base::memory::{NONE, refill};

use super::market::Market;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;
use crate::{Algorithm, Amount};

/// The cheapest of the largest assignments, and its proof. `A` is `i128`, or `f64` for float costs.
///
/// The [`cover`](Self::cover) shows that no assignment has more pairs. The prices show that none with as
/// many is cheaper: no allowed pair costs less than [`bonus`](Self::bonus) less the prices of its row and its
/// column, the chosen pairs cost exactly that, and only their rows and columns have a price.
#[derive(Clone)]
pub struct Assignment<A = i128> {
    rows: Lines<A>,
    columns: Lines<A>,
    len: usize,
    pub(super) cost: A,
    bonus: A,
    engines: &'static [Algorithm],
}

/// What is known of the rows, or of the columns.
#[derive(Clone)]
struct Lines<A> {
    mates: Vec<u32>,
    prices: Vec<A>,
    cover: Vec<usize>,
}

impl<A: Amount> Lines<A> {
    const EMPTY: Self = Lines { mates: Vec::new(), prices: Vec::new(), cover: Vec::new() };

    fn reset(&mut self, count: usize, most_pairs: usize) -> Result<(), Fault> {
        refill(&mut self.mates, count, NONE)?;
        refill(&mut self.prices, count, A::from_bits(0))?;
        self.cover.clear();
        self.cover.try_reserve(most_pairs).map_err(|_| Fault::OutOfMemory)
    }

    fn mate(&self, line: usize) -> Option<usize> {
        self.mates.get(line).filter(|&&mate| mate != NONE).map(|&mate| mate as usize)
    }
}

impl<A: Amount> Assignment<A> {
    pub(super) fn empty() -> Self {
        let zero = A::from_bits(0);
        Assignment {
            rows: Lines::EMPTY,
            columns: Lines::EMPTY,
            len: 0,
            cost: zero,
            bonus: zero,
            engines: &[],
        }
    }

    /// Takes all but the cost from a solved market, whose cells count units of 2^`exponent`.
    pub(super) fn read<W: Word>(
        &mut self,
        market: &Market<W>,
        is_turned: bool,
        (penalty, exponent): (W, i32),
        engines: &'static [Algorithm],
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (rows, columns) =
            if is_turned { (&mut self.columns, &mut self.rows) } else { (&mut self.rows, &mut self.columns) };
        rows.reset(market.rows, market.rows)?;
        columns.reset(market.columns, market.rows)?;
        let held = || (0..).zip(&market.held[..market.rows]).map(|(row, &column)| (row, column as usize));

        // A row on a forbidden pair has the greatest value of all, and its column the lowest price. So the
        // prices of both come to nothing.
        let lowest = market.price.iter().copied().min().unwrap_or(W::ZERO);
        let top = held().map(|(row, column)| market.value(row, column)).max().unwrap_or(lowest);
        self.len = 0;
        for (row, column) in held() {
            if market.row(row)[column] < penalty {
                rows.mates[row as usize] = column as u32;
                columns.mates[column] = row;
                rows.prices[row as usize] = A::decode((top - market.value(row, column)).wide(), exponent);
                columns.prices[column] = A::decode((market.price[column] - lowest).wide(), exponent);
                self.len += 1;
            }
        }
        self.bonus = A::decode((top - lowest).wide(), exponent);
        self.engines = engines;
        find_cover(market, penalty, rows, columns, meter)
    }

    pub(super) fn is_finite(&self) -> bool {
        let totals = [self.cost, self.bonus];
        let mut numbers = totals.iter().chain(&self.rows.prices).chain(&self.columns.prices);
        numbers.all(|number| number.real().is_finite())
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no pairs, which is so only if none is allowed.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The sum of the costs of the pairs.
    pub fn cost(&self) -> A {
        self.cost
    }

    /// The pairs as (row, column), in the order of their rows.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.rows.mates.len()).filter_map(|row| Some((row, self.rows.mate(row)?)))
    }

    /// The column that a row is assigned to, if any. O(1).
    pub fn column_of(&self, row: usize) -> Option<usize> {
        self.rows.mate(row)
    }

    /// The row that is assigned to a column, if any. O(1).
    pub fn row_of(&self, column: usize) -> Option<usize> {
        self.columns.mate(column)
    }

    /// The price of each row, and of each column. None is negative.
    pub fn prices(&self) -> (&[A], &[A]) {
        (&self.rows.prices, &self.columns.prices)
    }

    /// What each pair earns, before its cost and the prices.
    pub fn bonus(&self) -> A {
        self.bonus
    }

    /// Rows and columns, in order, that hold every allowed pair and are as many as the chosen pairs (König).
    pub fn cover(&self) -> (&[usize], &[usize]) {
        (&self.rows.cover, &self.columns.cover)
    }

    /// The engines that ran, in the order in which they ended.
    pub fn engines(&self) -> &[Algorithm] {
        self.engines
    }
}

/// König's cover: the columns that alternating paths from single rows reach, and the rows of the other pairs.
fn find_cover<W: Word, A: Amount>(
    market: &Market<W>,
    penalty: W,
    rows: &mut Lines<A>,
    columns: &mut Lines<A>,
    meter: &mut Meter,
) -> Result<(), Fault> {
    // The rows' cover serves as the queue. A reached column lacks its mate until the search is over.
    let queue = &mut rows.cover;
    queue.extend((0..market.rows).filter(|&row| rows.mates[row] == NONE));
    while let Some(row) = queue.pop() {
        meter.spend(market.columns)?;
        for (&cell, mate) in market.row(row as u32).iter().zip(&mut columns.mates) {
            if (cell < penalty) & (*mate != NONE) {
                queue.push(std::mem::replace(mate, NONE) as usize);
            }
        }
    }
    for (row, &column) in rows.mates.iter().enumerate() {
        let Some(mate) = columns.mates.get_mut(column as usize) else { continue };
        if std::mem::replace(mate, row as u32) == NONE {
            columns.cover.push(column as usize);
        } else {
            rows.cover.push(row);
        }
    }
    columns.cover.sort_unstable();
    Ok(())
}
