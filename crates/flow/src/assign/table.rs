//! Copies the caller's table into a market, turned so that it has no more rows than columns.

use multiversion::multiversion;

use super::market::{HEADROOM, Market};
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;
use crate::rounding::Rounding;

/// A tall table is turned this many of its rows at a time, so that reading and writing both stay in the cache.
const BAND: usize = 16;

/// The least and the greatest allowed cell, taking in zero, and whether any pair is forbidden.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Range<W> {
    pub(super) least: W,
    pub(super) greatest: W,
    pub(super) has_gaps: bool,
}

impl<W: Word> Range<W> {
    /// A cost for forbidden pairs that is more than any one more allowed pair can add to the total.
    fn penalty(&self, rows: usize) -> i128 {
        let spread = self.greatest.wide().saturating_sub(self.least.wide());
        spread
            .saturating_mul(rows as i128)
            .saturating_add(self.least.wide())
            .max(self.greatest.wide())
            .saturating_add(1)
    }

    /// Whether the engines can work in `W` on a table of this range.
    pub(super) fn fits(&self, rows: usize) -> bool {
        let limit = W::MAX.wide() / HEADROOM;
        let greatest = if self.has_gaps { self.penalty(rows) } else { self.greatest.wide() };
        -limit <= self.least.wide() && greatest <= limit
    }
}

/// Stores `cell(row, column)` for each pair, where `W::MAX` marks a forbidden one. After each band of cells,
/// `go_on` sees them and may stop the copy, which then returns false.
#[inline]
pub(super) fn copy<W: Word>(
    market: &mut Market<W>,
    (rows, columns): (usize, usize),
    mut cell: impl FnMut(usize, usize) -> W,
    mut go_on: impl FnMut(&[W]) -> bool,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    market.rows = rows.min(columns);
    market.columns = rows.max(columns);
    let cells = &mut market.cells;
    cells.clear();
    let room = (market.rows + 1).checked_mul(market.columns).ok_or(Fault::OutOfMemory)?;
    cells.try_reserve_exact(room)?;
    if rows <= columns {
        for row in 0..rows {
            meter.spend(columns)?;
            cells.extend((0..columns).map(|column| cell(row, column)));
            if !go_on(&cells[row * columns..]) {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    for column in 1..=columns {
        meter.spend(rows)?;
        cells.resize(column * rows, W::ZERO);
    }
    for first in (0..rows).step_by(BAND) {
        meter.spend(BAND * columns)?;
        for column in 0..columns {
            let band = &mut cells[column * rows..][first..rows.min(first + BAND)];
            for (offset, place) in band.iter_mut().enumerate() {
                *place = cell(first + offset, column);
            }
        }
    }
    Ok(cells.chunks(rows).all(go_on))
}

/// Widens `range` to hold `cells`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn measure<W: Word>(range: &mut Range<W>, cells: &[W]) {
    let Range { mut least, mut greatest, .. } = *range;
    let mut top = W::ZERO;
    for &cell in cells {
        least = least.min(cell);
        greatest = greatest.max(if cell == W::MAX { W::ZERO } else { cell });
        top = top.max(cell);
    }
    *range = Range { least, greatest, has_gaps: range.has_gaps || top == W::MAX };
}

/// Gives forbidden pairs their penalty, and returns it: the cells below it are the allowed ones.
pub(super) fn fill_gaps<W: Word>(market: &mut Market<W>, range: Range<W>) -> W {
    market.least = range.least;
    market.greatest = range.greatest;
    if !range.has_gaps {
        return W::MAX;
    }
    let penalty = W::narrow(range.penalty(market.rows));
    market.greatest = penalty;
    for cell in &mut market.cells {
        *cell = penalty.min(*cell);
    }
    penalty
}

/// A range of floats, which are stored as their bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FloatRange {
    /// The bits of the greatest size of a cost, and of a negative cost. They order as the sizes do.
    largest: i64,
    largest_negative: i64,
    pub(super) has_gaps: bool,
}

impl FloatRange {
    pub(super) fn largest(&self) -> f64 {
        f64::from_bits(self.largest as u64)
    }

    pub(super) fn largest_negative(&self) -> f64 {
        f64::from_bits(self.largest_negative as u64)
    }
}

/// Widens `range` to hold `cells`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn measure_floats(range: &mut FloatRange, cells: &[i64]) {
    let FloatRange { mut largest, mut largest_negative, mut has_gaps } = *range;
    for &cell in cells {
        largest = largest.max(if cell == i64::MAX { 0 } else { cell & i64::MAX });
        largest_negative = largest_negative.max(if cell < 0 { cell & i64::MAX } else { 0 });
        has_gaps |= cell == i64::MAX;
    }
    *range = FloatRange { largest, largest_negative, has_gaps };
}

/// Replaces the bits of floats by whole units, and returns the bits that any of those has set.
#[multiversion(targets("x86_64+avx2"))]
fn to_units(cells: &mut [i64], rounding: &Rounding) -> i64 {
    let mut used_bits = 0;
    for cell in cells {
        let units = truncated(rounding.units(f64::from_bits(*cell as u64)));
        let is_gap = *cell == i64::MAX;
        used_bits |= if is_gap { 0 } else { units };
        *cell = if is_gap { i64::MAX } else { units };
    }
    used_bits
}

/// `float as i64` for a float below 2^63 in size, by shifts, since AVX2 has no such conversion.
#[inline(always)]
fn truncated(float: f64) -> i64 {
    let bits = float.to_bits();
    let (mantissa, exponent) = (bits << 11 | 1 << 63, bits << 1 >> 53);
    let shift = (1023 + 63u64).wrapping_sub(exponent);
    let size = if shift < 64 { (mantissa >> shift) as i64 } else { 0 };
    if (bits as i64) < 0 { -size } else { size }
}

/// Replaces the bits of floats by whole units. Returns their range, and the unit as a power of two.
pub(super) fn round(
    market: &mut Market<i64>,
    floats: FloatRange,
    rounding: &Rounding,
    meter: &mut Meter,
) -> Result<(Range<i64>, i32), Fault> {
    let mut used_bits = 0;
    for row in market.cells.chunks_mut(market.columns.max(1)) {
        meter.spend(row.len())?;
        used_bits |= to_units(row, rounding);
    }
    // Whole numbers and halves need no fine unit, and the auction then needs fewer rounds.
    let shift = if used_bits == 0 { 0 } else { used_bits.trailing_zeros() };
    if shift > 0 {
        for cell in &mut market.cells {
            *cell = if *cell == i64::MAX { i64::MAX } else { *cell >> shift };
        }
    }
    let range = Range {
        least: -(rounding.units(floats.largest_negative()) as i64 >> shift),
        greatest: rounding.units(floats.largest()) as i64 >> shift,
        has_gaps: floats.has_gaps,
    };
    Ok((range, rounding.exponent() + shift as i32))
}

#[cfg(test)]
mod tests {
    #[test]
    fn truncating_by_shifts_is_the_cast() {
        let mut rng = fastrand::Rng::with_seed(1);
        for exponent in -1074..62 {
            for float in [0.0, 1.0, -1.0, 1.0 + rng.f64(), -1.0 - rng.f64()] {
                let float = float * 2f64.powi(exponent);
                assert_eq!(super::truncated(float), float as i64, "{float:e}");
            }
        }
    }
}
