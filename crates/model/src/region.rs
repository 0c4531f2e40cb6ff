//! The values that are still legal, in whole numbers.

use base::Watch;

use crate::interval::{Interval, plus, power_of_ten, times};
use crate::intervals::Intervals;
use crate::{Domain, Error, Model};

/// The bounds and limits of a model, times a common denominator. Presolve and each goal narrow them.
///
/// The bounds of an integer are multiples of the denominator.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub(crate) denominator: i128,
    pub(crate) variables: Intervals,
    pub(crate) rows: Intervals,
}

/// A row without its fixed variables.
pub(crate) struct FreeSum {
    /// What the fixed variables add up to.
    pub(crate) fixed: i128,
    /// How many variables are free.
    pub(crate) count: usize,
    pub(crate) has_real: bool,
    /// The least and the greatest sum of their finite ends, and how many ends each of the two lacks.
    pub(crate) finite: [i128; 2],
    pub(crate) infinite: [usize; 2],
    /// The most by which one variable can change the sum, if all are bounded.
    pub(crate) widest: i128,
}

impl FreeSum {
    /// What the free variables can add up to, by their bounds alone.
    pub(crate) fn range(&self) -> Interval {
        let end = |side: usize| (self.infinite[side] == 0).then_some(self.finite[side]);
        Interval { lower: end(0), upper: end(1) }
    }
}

impl Model {
    pub(crate) fn is_real(&self, variable: usize) -> bool {
        self.domains[variable] == Domain::Real
    }

    fn has_real(&self, row: usize) -> bool {
        self.matrix.rows[row].iter().any(|&variable| self.is_real(variable as usize))
    }

    /// The least power of ten that makes whole every bound and limit that concerns a real variable.
    pub(crate) fn least_denominator(&self) -> Result<i128, Error> {
        let reals = (0..self.variable_count()).filter(|&variable| self.is_real(variable));
        let Some(decimals) = reals.map(|variable| self.bounds.decimals.get(variable)).max() else {
            return Ok(1);
        };
        let beyond = self.limits.decimals.nonzero().filter(|&(row, _)| self.has_real(row));
        let beyond = beyond.map(|(row, decimals)| decimals - self.matrix.decimals.get(row));
        power_of_ten(beyond.fold(decimals, i128::max) as u32)
    }
}

impl Region {
    /// The denominator is a multiple of the model's least.
    pub(crate) fn new(model: &Model, denominator: i128, watch: &Watch) -> Result<Region, Error> {
        let scale = |units: Interval, excess: i128, is_real: &dyn Fn() -> bool| {
            if excess <= 0 {
                return units.times(times(denominator, power_of_ten(-excess as u32)?)?);
            }
            let one = power_of_ten(excess as u32)?;
            if is_real() { units.times(denominator / one) } else { units.over(one).times(denominator) }
        };
        let is_whole = |decimals: &base::Column| denominator == 1 && decimals.uniform() == Some(0);
        let mut region = Region { denominator, variables: Intervals::default(), rows: Intervals::default() };
        if is_whole(&model.bounds.decimals) {
            region.variables = model.bounds.units.clone();
        }
        for variable in region.variables.len()..model.variable_count() {
            watch.tick(variable)?;
            let (units, excess) = (model.bounds.units.get(variable), model.bounds.decimals.get(variable));
            region.variables.push(scale(units, excess, &|| model.is_real(variable))?)?;
        }
        if is_whole(&model.limits.decimals) && is_whole(&model.matrix.decimals) {
            region.rows = model.limits.units.clone();
        }
        for row in region.rows.len()..model.row_count() {
            watch.tick(row)?;
            let excess = model.limits.decimals.get(row) - model.matrix.decimals.get(row);
            region.rows.push(scale(model.limits.units.get(row), excess, &|| model.has_real(row))?)?;
        }
        Ok(region)
    }

    #[inline(always)]
    pub(crate) fn is_free(&self, variable: usize) -> bool {
        self.variables.get(variable).fixed().is_none()
    }

    pub(crate) fn free_sum(&self, model: &Model, row: usize) -> Result<FreeSum, Error> {
        let mut sum =
            FreeSum { fixed: 0, count: 0, has_real: false, finite: [0; 2], infinite: [0; 2], widest: 0 };
        // A row has under 2²⁹ terms, so shares of 32 bits add up in 64 with no check.
        let (mut fixed, mut least, mut most, mut widest) = (0i64, 0i64, 0i64, 0i64);
        for (variable, coefficient) in model.matrix.terms(row) {
            if let Some([lower, upper]) = small_share(self.variables.small(variable), coefficient) {
                // Fixed variables fall at random, so they get no branch.
                let is_free = lower != upper;
                let settled = lower * i64::from(!is_free);
                (fixed, least, most) = (fixed + settled, least + lower - settled, most + upper - settled);
                widest = widest.max(upper - lower);
                sum.count += usize::from(is_free);
                sum.has_real |= is_free & model.is_real(variable);
                continue;
            }
            let share = self.variables.get(variable).times(coefficient)?;
            if let Some(share) = share.fixed() {
                sum.fixed = plus(sum.fixed, share)?;
                continue;
            }
            sum.count += 1;
            sum.has_real |= model.is_real(variable);
            sum.widest = sum.widest.max(share.upper.unwrap_or(0) - share.lower.unwrap_or(0));
            for (side, end) in [share.lower, share.upper].into_iter().enumerate() {
                sum.finite[side] = plus(sum.finite[side], end.unwrap_or(0))?;
                sum.infinite[side] += usize::from(end.is_none());
            }
        }
        sum.fixed = plus(sum.fixed, fixed.into())?;
        sum.finite = [plus(sum.finite[0], least.into())?, plus(sum.finite[1], most.into())?];
        sum.widest = sum.widest.max(widest.into());
        Ok(sum)
    }
}

/// The least and the most that a term adds, if its coefficient is 1 or -1 and its bounds fit in 32 bits.
#[inline(always)]
fn small_share(bounds: Option<[i32; 2]>, coefficient: i128) -> Option<[i64; 2]> {
    let [lower, upper] = [i64::from(bounds?[0]), i64::from(bounds?[1])];
    match coefficient {
        1 => Some([lower, upper]),
        -1 => Some([-upper, -lower]),
        _ => None,
    }
}
