//! Goals on one variable that only stands above some sums, or only below them.
//!
//! Such a variable spoils a flow, but once it has a value its rows are plain limits. So a bisection finds the best value.

use std::borrow::Cow;

use base::memory::filled;
use base::{Number, Numbers};

use crate::interval::{Interval, gcd, plus, times};
use crate::region::Region;
use crate::{Error, Model, Row, Variable};

pub(crate) struct Bottleneck {
    pub(crate) goal: usize,
    pub(crate) variable: usize,
    /// 1 if the goal wants it high, and -1 if low. Its rows all get looser the other way.
    pub(crate) sign: i128,
    /// Its rows, with its coefficient in each.
    rows: Vec<(usize, i128)>,
}

impl Bottleneck {
    /// Those of a linear model. No two share a row.
    pub(crate) fn all(model: &Model) -> Result<Vec<Bottleneck>, Error> {
        let mut found = Vec::new();
        let mut is_taken = filled(model.row_count(), false)?;
        for goal in 0..model.goals.len() {
            let Some(own) = Bottleneck::of(model, goal) else { continue };
            if own.rows.iter().all(|&(row, _)| !is_taken[row]) {
                own.rows.iter().for_each(|&(row, _)| is_taken[row] = true);
                found.push(own);
            }
        }
        Ok(found)
    }

    fn of(model: &Model, goal: usize) -> Option<Bottleneck> {
        let mut gains = model.goals[goal].gains();
        let (variable, gain) = gains.next().filter(|_| gains.next().is_none())?;
        if model.goals[..goal].iter().any(|earlier| earlier.gain(variable) != 0) {
            return None;
        }
        let mut rows = Vec::new();
        for (row, members) in model.matrix.rows.iter().enumerate() {
            let Ok(place) = members.binary_search(&(variable as u32)) else { continue };
            let coefficient = model.matrix.coefficients.get(model.matrix.rows.span(row).start + place);
            let is_loosened = model.limits.units.get(row).end(-gain.signum() * coefficient).is_none();
            // Above real sums, the best value need not be any that a bisection tries.
            let is_whole = |&member: &u32| member as usize == variable || !model.is_real(member as usize);
            if !is_loosened || (model.is_real(variable) && !members.iter().all(is_whole)) {
                return None;
            }
            rows.push((row, coefficient));
        }
        (!rows.is_empty()).then_some(Bottleneck { goal, variable, sign: gain.signum(), rows })
    }

    /// The earlier goals are sought without its rows. So this adds what they say at its loosest bound, as rows without it.
    pub(crate) fn add_loosest_rows(&self, model: &mut Cow<Model>) -> Result<(), Error> {
        let variable = Variable::from_index(self.variable);
        let (lower, upper) = model.bounds(variable);
        let whole = |bound: Number| if self.sign > 0 { bound.ceil() } else { bound.floor() };
        let loosest = if self.sign > 0 { lower } else { upper };
        let Some(loosest) = loosest.filter(|_| self.goal > 0) else { return Ok(()) };
        let loosest = if model.is_real(self.variable) { loosest } else { whole(loosest).into() };
        for row in self.rows.iter().map(|&(row, _)| Row::from_index(row)) {
            let (own, others): (Vec<_>, Vec<_>) = model.terms(row).partition(|term| term.0 == variable);
            let moved = |limit: Option<Number>| {
                limit
                    .map(|limit| limit.checked_sub(own[0].1.checked_mul(loosest)?))
                    .map(|left| left.ok_or(Error::Overflow))
            };
            let (min, max) = model.limits(row);
            model.to_mut().add_row(&others, moved(min).transpose()?, moved(max).transpose()?)?;
        }
        Ok(())
    }

    /// Takes its rows out of the region, and returns their limits.
    pub(crate) fn lift(&self, region: &mut Region) -> Result<Vec<Interval>, Error> {
        let limits = self.rows.iter().map(|&(row, _)| region.rows.get(row)).collect();
        self.rows.iter().try_for_each(|&(row, _)| region.rows.set(row, Interval::ALL))?;
        Ok(limits)
    }

    /// Gives it a value, and puts its rows back.
    pub(crate) fn settle(&self, region: &mut Region, limits: &[Interval], value: i128) -> Result<(), Error> {
        self.rows.iter().zip(limits).try_for_each(|(&(row, _), &limits)| region.rows.set(row, limits))?;
        region.variables.set(self.variable, Interval::point(value))
    }

    /// The distance between two values that it can need.
    pub(crate) fn step(&self, model: &Model, region: &Region) -> i128 {
        if model.is_real(self.variable) { 1 } else { region.denominator }
    }

    /// By how much the denominator must grow before a real one can take every value that its rows may ask of it.
    pub(crate) fn missing_factor(&self, model: &Model, region: &Region) -> i128 {
        let factor = |&(row, coefficient): &(usize, i128)| {
            let limit = region.rows.get(row).end(self.sign * coefficient).unwrap_or(0);
            coefficient.abs() / gcd(gcd(coefficient, limit), region.denominator)
        };
        let reals = self.rows.iter().filter(|_| model.is_real(self.variable));
        reals.map(factor).find(|&factor| factor > 1).unwrap_or(1)
    }

    /// The best value that the other values leave it, if anything bounds it.
    pub(crate) fn best_with(
        &self,
        model: &Model,
        region: &Region,
        limits: &[Interval],
        values: &Numbers,
    ) -> Result<Option<i128>, Error> {
        let step = self.step(model, region);
        let mut allowed = region.variables.get(self.variable);
        for (&(row, coefficient), limits) in self.rows.iter().zip(limits) {
            let mut others = model.matrix.terms(row).filter(|term| term.0 != self.variable);
            let sum =
                others.try_fold(0, |sum, (other, factor)| plus(sum, times(factor, values.get(other))?))?;
            allowed = allowed.meet(limits.plus(-sum)?.over(times(coefficient, step)?).times(step)?);
        }
        Ok(allowed.end(self.sign))
    }
}
