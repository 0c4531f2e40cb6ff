//! Takes a table from the caller's numbers to the narrowest integers that hold it, and back.

use std::fmt;

use base::memory::MAX_ITEMS;

use super::engines::{self, Engines};
use super::result::Assignment;
use super::table::{self, FloatRange, Range};
use crate::error::Fault;
use crate::number::{Word, add};
use crate::options::Meter;
use crate::rounding::Rounding;
use crate::{Algorithm, Amount, Cost, Error, Options};

/// The bits that a rounded float may take, so that it fits the engines' 64.
const CELL_BITS: u32 = 56;

/// Solves one assignment after another in the same memory. `A` is `i128`, or `f64` for float costs.
///
/// It allocates only for a table that is larger, or needs wider numbers, than those before it.
///
/// ```
/// let mut assigner = flow::Assigner::new();
/// for gap in [0.25, 0.5] {
///     let best = assigner.assign_slice(2, 2, &[gap, 3.0, 4.0, gap])?;
///     assert_eq!((best.cost(), best.column_of(1)), (2.0 * gap, Some(1)));
/// }
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone)]
pub struct Assigner<A = i128> {
    small: Engines<i32>,
    medium: Engines<i64>,
    large: Engines<i128>,
    pub(super) best: Assignment<A>,
    options: Options,
}

impl<A: Amount> Default for Assigner<A> {
    fn default() -> Self {
        Assigner::new()
    }
}

impl<A> fmt::Debug for Assigner<A> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Assigner").field("options", &self.options).finish_non_exhaustive()
    }
}

impl<A: Amount> Assigner<A> {
    /// An assigner that holds no memory yet.
    pub fn new() -> Self {
        Assigner {
            small: Engines::default(),
            medium: Engines::default(),
            large: Engines::default(),
            best: Assignment::empty(),
            options: Options::default(),
        }
    }

    /// Chooses the engine and the deadline for later solves. [`Algorithm::Hungarian`] and
    /// [`Algorithm::Auction`] apply.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Solves a table that is stored row after row, in which every pair is allowed unless it costs infinity.
    ///
    /// # Errors
    ///
    /// As [`assign`](Self::assign), and [`Error::Malformed`] if there are not `rows` × `columns` costs.
    pub fn assign_slice<C: Cost<Total = A>>(
        &mut self,
        rows: usize,
        columns: usize,
        costs: &[C],
    ) -> Result<&Assignment<A>, Error> {
        if rows.checked_mul(columns) != Some(costs.len()) {
            return Err(Error::Malformed("the number of costs must be the rows times the columns"));
        }
        self.assign(rows, columns, move |row, column| Some(costs[row * columns + column]))
    }

    /// Finds the cheapest of the largest assignments; see [`assign`](crate::assign()).
    ///
    /// # Errors
    ///
    /// As [`assign`](crate::assign()), and those of [`Options`].
    pub fn assign<C: Cost<Total = A>>(
        &mut self,
        rows: usize,
        columns: usize,
        mut cost: impl FnMut(usize, usize) -> Option<C>,
    ) -> Result<&Assignment<A>, Error> {
        let algorithm = self.options.algorithm;
        if !matches!(algorithm, Algorithm::Auto | Algorithm::Hungarian | Algorithm::Auction) {
            return Err(Error::Inapplicable(algorithm));
        }
        if rows.max(columns) > MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        let mut job = Job { rows, columns, algorithm, best: &mut self.best, meter: Meter::new(self.options) };
        if A::IS_FLOAT {
            job.solve_floats(&mut self.medium, &mut cost)?;
        } else if !(job.solve_integers(&mut self.small, &mut cost)?
            || job.solve_integers(&mut self.medium, &mut cost)?
            || job.solve_integers(&mut self.large, &mut cost)?)
        {
            return Err(Error::Overflow);
        }
        Ok(&self.best)
    }
}

/// One call of [`Assigner::assign`].
struct Job<'a, A> {
    rows: usize,
    columns: usize,
    algorithm: Algorithm,
    best: &'a mut Assignment<A>,
    meter: Meter,
}

impl<A: Amount> Job<'_, A> {
    /// Returns false as soon as a cost turns out too large for `W`.
    fn solve_integers<W: Word, C: Cost>(
        &mut self,
        engines: &mut Engines<W>,
        cost: &mut impl FnMut(usize, usize) -> Option<C>,
    ) -> Result<bool, Fault> {
        // A cost that `W` cannot hold is stored as one that is out of range.
        let cell = |row, column| match cost(row, column) {
            Some(cost) => {
                cost.stated().and_then(W::fitting).filter(|&cost| cost != W::MAX).unwrap_or(-W::MAX)
            }
            None => W::MAX,
        };
        let mut range = Range::default();
        let fits = |cells: &[W]| {
            table::measure(&mut range, cells);
            range.fits(self.rows.min(self.columns))
        };
        if !table::copy(&mut engines.market, (self.rows, self.columns), cell, fits, &mut self.meter)? {
            return Ok(false);
        }
        self.solve(engines, range, 0)?;
        let mut total = 0;
        for (row, column) in self.best.pairs() {
            let (row, column) = if self.rows > self.columns { (column, row) } else { (row, column) };
            total = add(total, engines.market.row(row as u32)[column].wide())?;
        }
        self.best.cost = A::from_bits(total);
        Ok(true)
    }

    fn solve_floats<C: Cost>(
        &mut self,
        engines: &mut Engines<i64>,
        cost: &mut impl FnMut(usize, usize) -> Option<C>,
    ) -> Result<(), Error> {
        let mut real = |row, column| cost(row, column).map_or(f64::INFINITY, C::real);
        let most_pairs = self.rows.min(self.columns);
        let mut ceiling = None;
        loop {
            let cell = |row, column| match real(row, column) {
                f64::INFINITY => i64::MAX,
                cost if cost.is_nan() => f64::NAN.to_bits() as i64,
                cost => cost.to_bits() as i64,
            };
            let mut floats = FloatRange::default();
            let is_finite = |cells: &[i64]| {
                table::measure_floats(&mut floats, cells);
                floats.largest().is_finite()
            };
            if !table::copy(&mut engines.market, (self.rows, self.columns), cell, is_finite, &mut self.meter)?
            {
                let mut pairs =
                    (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| (row, column)));
                let is_bad = |cost: f64| cost.is_nan() || cost == f64::NEG_INFINITY;
                let (row, column) =
                    pairs.find(|&(row, column)| is_bad(real(row, column))).unwrap_or_default();
                return Err(Error::BadEntry { row, column });
            }

            // A forbidden pair's penalty is up to twice the largest cost for each pair.
            let steps = if floats.has_gaps { 2 * most_pairs + 1 } else { 1 };
            let rounding = Rounding::new(ceiling.unwrap_or(floats.largest()), steps, CELL_BITS);
            let (range, exponent) = table::round(&mut engines.market, floats, &rounding, &mut self.meter)?;
            self.solve(engines, range, exponent)?;

            let mut total = 0.0;
            let mut needed = floats.largest_negative();
            for (row, column) in self.best.pairs() {
                let cost = real(row, column);
                total += cost;
                needed = needed.max(cost);
            }
            self.best.cost = A::from_bits(total.to_bits().into());
            ceiling = rounding.lower_ceiling(needed, 2 * most_pairs + 2);
            if ceiling.is_none() {
                return if self.best.is_finite() { Ok(()) } else { Err(Error::Overflow) };
            }
        }
    }

    fn solve<W: Word>(
        &mut self,
        engines: &mut Engines<W>,
        range: Range<W>,
        exponent: i32,
    ) -> Result<(), Fault> {
        let penalty = table::fill_gaps(&mut engines.market, range);
        let ran = engines::solve(engines, self.algorithm, &mut self.meter)?;
        self.best.read(&engines.market, self.rows > self.columns, (penalty, exponent), ran, &mut self.meter)
    }
}
