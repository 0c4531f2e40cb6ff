//! An integer program, as a model states it.

use crate::Error;
use base::memory::{collected, push};
use base::{Halt, Lists};

/// No sum of gains, and no row's sum, may be larger than this. Differences of such sums then fit in 128 bits.
pub(super) const LARGEST_SUM: i128 = 1 << 125;

#[derive(Clone, Copy, Debug)]
pub(super) struct Variable {
    pub(super) lower: i64,
    pub(super) upper: i64,
    pub(super) gain: i128,
}

impl Variable {
    /// The greatest absolute value, and at least 1.
    pub(super) fn magnitude(&self) -> u64 {
        self.lower.unsigned_abs().max(self.upper.unsigned_abs()).max(1)
    }
}

/// The least and the greatest value of a row's sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Limits {
    pub(super) min: i128,
    pub(super) max: i128,
}

/// A coefficient's place in the program's table. Nearly all are 1 or -1, so this keeps a term at eight bytes.
pub(super) type Code = u32;

/// The code of 1.
pub(super) const ONE: Code = 0;
const MINUS_ONE: Code = 1;

/// Maximise the sum of `gain * variable` over whole numbers, with each variable and each row within its bounds.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(super) variables: Vec<Variable>,
    pub(super) rows: Lists<(u32, Code)>,
    pub(super) limits: Vec<Limits>,
    pub(super) coefficients: Vec<i128>,
    /// Optima are told apart by the variables before this one.
    pub(super) shown: usize,
}

impl Default for Program {
    fn default() -> Self {
        Program {
            variables: Vec::new(),
            rows: Lists::default(),
            limits: Vec::new(),
            coefficients: vec![1, -1],
            shown: usize::MAX,
        }
    }
}

impl Program {
    /// Returns the variable's number. Needs `lower <= upper`. The search takes any bounds that are less than 2^63 apart.
    pub(crate) fn add_variable(&mut self, lower: i64, upper: i64, gain: i128) -> Result<usize, Error> {
        debug_assert!(lower <= upper);
        if self.variables.len() >= base::memory::MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        push(&mut self.variables, Variable { lower, upper, gain })?;
        Ok(self.variables.len() - 1)
    }

    /// Each term is a variable and its coefficient. No variable may occur twice.
    pub(crate) fn add_row(
        &mut self,
        terms: impl IntoIterator<Item = (usize, i128)>,
        min: Option<i128>,
        max: Option<i128>,
    ) -> Result<(), Error> {
        Ok(self.push_row(terms, Limits { min: min.unwrap_or(i128::MIN), max: max.unwrap_or(i128::MAX) })?)
    }

    /// Lets `optima` and `backbone` look at the first `count` variables only.
    pub(crate) fn show(&mut self, count: usize) {
        self.shown = count;
    }

    pub(crate) fn set_gain(&mut self, variable: usize, gain: i128) {
        self.variables[variable].gain = gain;
    }

    pub(crate) fn set_bounds(&mut self, variable: usize, lower: i64, upper: i64) {
        debug_assert!(lower <= upper);
        self.variables[variable].lower = lower;
        self.variables[variable].upper = upper;
    }

    /// The lower bound, upper bound and gain of each variable.
    pub(crate) fn variables(&self) -> impl ExactSizeIterator<Item = (i64, i64, i128)> {
        self.variables.iter().map(|variable| (variable.lower, variable.upper, variable.gain))
    }

    /// The terms, minimum and maximum of each row.
    pub(crate) fn rows(
        &self,
    ) -> impl Iterator<Item = (impl Iterator<Item = (usize, i128)>, Option<i128>, Option<i128>)> {
        self.limits.iter().enumerate().map(|(row, &Limits { min, max })| {
            (self.row(row), (min > i128::MIN).then_some(min), (max < i128::MAX).then_some(max))
        })
    }

    pub(super) fn push_row(
        &mut self,
        terms: impl IntoIterator<Item = (usize, i128)>,
        limits: Limits,
    ) -> Result<(), Halt> {
        let mut stored = Ok(());
        let coded = terms.into_iter().filter(|term| term.1 != 0).map(|(variable, coefficient)| {
            let code = match coefficient {
                1 => ONE,
                -1 => MINUS_ONE,
                _ => {
                    if let Err(error) = push(&mut self.coefficients, coefficient) {
                        stored = Err(error);
                    }
                    (self.coefficients.len() - 1) as Code
                }
            };
            (variable as u32, code)
        });
        self.rows.push(coded)?;
        stored?;
        Ok(push(&mut self.limits, limits)?)
    }

    #[inline]
    pub(super) fn decoded(&self, terms: &[(u32, Code)]) -> impl Iterator<Item = (usize, i128)> {
        terms.iter().map(|&(index, code)| (index as usize, self.coefficients[code as usize]))
    }

    /// The variables of a row, with their coefficients.
    #[inline]
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, i128)> {
        self.decoded(&self.rows[row])
    }

    pub(super) fn without_rows(&self) -> Result<Program, Halt> {
        Ok(Program { variables: collected(self.variables.iter().copied())?, ..Program::default() })
    }

    /// A measure of the work in one pass over the program.
    pub(super) fn size(&self) -> usize {
        self.variables.len() + self.rows.len() + self.rows.entries().len()
    }

    pub(super) fn gain_of(&self, values: &[i64]) -> i128 {
        self.variables.iter().zip(values).map(|(variable, &value)| variable.gain * i128::from(value)).sum()
    }

    pub(super) fn sum_of(&self, row: usize, values: &[i64]) -> i128 {
        self.row(row).map(|(variable, coefficient)| coefficient * i128::from(values[variable])).sum()
    }

    pub(super) fn is_legal(&self, values: &[i64]) -> bool {
        self.variables
            .iter()
            .zip(values)
            .all(|(variable, value)| (variable.lower..=variable.upper).contains(value))
            && (self.limits.iter().enumerate())
                .all(|(row, limits)| (limits.min..=limits.max).contains(&self.sum_of(row, values)))
    }

    /// Refuses a program whose sums could overflow. All else in the search relies on this.
    pub(super) fn check_sizes(&self) -> Result<(), Error> {
        let fits = |terms: &mut dyn Iterator<Item = (usize, i128)>| {
            let sizes = terms.map(|(variable, coefficient)| {
                coefficient.unsigned_abs().saturating_mul(self.variables[variable].magnitude().into())
            });
            sizes.fold(0, u128::saturating_add) <= LARGEST_SUM as u128
        };
        let is_narrow = |own: &Variable| own.lower > i64::MIN && own.upper.checked_sub(own.lower).is_some();
        let all_fit = self.variables.iter().all(is_narrow)
            && fits(&mut self.gains())
            && (0..self.rows.len()).all(|row| fits(&mut self.row(row)));
        if all_fit { Ok(()) } else { Err(Error::Overflow) }
    }

    /// The range of a sum of terms, by the variables' bounds alone.
    pub(super) fn range_of(&self, terms: impl Iterator<Item = (usize, i128)>) -> Limits {
        let mut range = Limits { min: 0, max: 0 };
        for (variable, coefficient) in terms {
            let Variable { lower, upper, .. } = self.variables[variable];
            let ends = [lower, upper].map(|value| coefficient * i128::from(value));
            range.min += ends[0].min(ends[1]);
            range.max += ends[0].max(ends[1]);
        }
        range
    }

    /// The objective's terms.
    pub(super) fn gains(&self) -> impl Iterator<Item = (usize, i128)> {
        self.variables.iter().map(|variable| variable.gain).enumerate().filter(|term| term.1 != 0)
    }
}

pub(super) fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 && a != 1 {
        // Division in 128 bits is a slow call.
        (a, b) = (
            b,
            u64::try_from(a).ok().zip(u64::try_from(b).ok()).map_or_else(|| a % b, |(a, b)| (a % b).into()),
        );
    }
    a.abs()
}
