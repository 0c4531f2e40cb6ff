//! The rows that can still bind, each over its free variables and divided by their common factor.

use base::memory::{NONE, collected, filled, push};
use base::{Column, Meter, Numbers, Watch};

use super::twins::Twins;
use crate::interval::{Interval, gcd, plus, times};
use crate::intervals::Intervals;
use crate::model::Matrix;
use crate::network::Partition;
use crate::region::Region;
use crate::{Error, Model};

/// A part of a model, with its own numbers for variables and rows. Its variables are in the model's order.
#[derive(Default)]
pub(crate) struct Reduced {
    /// The model's number for each variable.
    pub(crate) variables: Vec<u32>,
    pub(crate) matrix: Matrix,
    /// What each sum may be, and can be by the bounds of its variables.
    pub(crate) limits: Intervals,
    /// Whose lower and upper limit that is: twice a row of the model, plus 1 if it is negated. [`NONE`] if only the
    /// bounds set that end.
    pub(crate) owners: Vec<[u32; 2]>,
}

pub(crate) enum Presolved {
    Reduced(Box<Reduced>),
    /// No whole numbers meet this row.
    Indivisible(usize),
    /// These prices show that a row contradicts the bounds, or a parallel row.
    Clash(Numbers),
    /// A real variable may need a denominator that is so many times as great.
    Finer(i128),
}

impl Reduced {
    /// It has all variables of the model, fixed ones too, until [`subset`](Self::subset) leaves some out.
    pub(crate) fn of(model: &Model, region: &Region, watch: &Watch) -> Result<Presolved, Error> {
        let mut reduced =
            Reduced { variables: collected(0..model.variable_count() as u32)?, ..Reduced::default() };
        let mut twins = Twins::new(model.variable_count())?;
        let meter = Meter::new(watch);
        let mut terms = Vec::new();
        let is_free = collected((0..model.variable_count()).map(|variable| region.is_free(variable)))?;
        for row in (0..model.row_count()).filter(|&row| region.rows.get(row) != Interval::ALL) {
            meter.spend(1 + model.matrix.rows[row].len())?;
            let sum = region.free_sum(model, row)?;
            let (limits, range) = (region.rows.get(row).plus(-sum.fixed)?, sum.range());
            if limits.meet(range) == range {
                continue;
            }
            if limits.meet(range).is_empty() && !limits.is_empty() {
                let mut prices = Numbers::zeros(model.row_count())?;
                prices.set(row, if limits.upper.is_some() && limits.upper < range.lower { 1 } else { -1 })?;
                return Ok(Presolved::Clash(prices));
            }
            terms.clear();
            terms.extend(model.matrix.terms(row).filter(|term| is_free[term.0]));
            let Some(&(_, first)) = terms.first() else { return Ok(Presolved::Indivisible(row)) };
            let factor = match first {
                1 | -1 => first,
                _ => first.signum() * terms.iter().fold(0, |factor, term| gcd(factor, term.1)),
            };
            if factor != 1 {
                terms
                    .iter_mut()
                    .for_each(|term| term.1 = if factor == -1 { -term.1 } else { term.1 / factor });
            }
            let step = if sum.has_real { 1 } else { region.denominator };
            if sum.has_real && factor.abs() > 1 {
                let common = [limits.lower, limits.upper].into_iter().flatten().fold(factor, gcd);
                if common < factor.abs() {
                    return Ok(Presolved::Finer(factor.abs() / common));
                }
            }
            let (limits, range) = (limits.over(times(factor, step)?).times(step)?, range.over(factor));
            let kept = limits.meet(range);
            if kept.is_empty() {
                return Ok(Presolved::Indivisible(row));
            }
            let owner = 2 * row as u32 + u32::from(factor < 0);
            let owners = [kept.lower != range.lower, kept.upper != range.upper]
                .map(|binds| if binds { owner } else { NONE });

            if let Some(twin) = twins.find_or_add(&terms, &reduced.matrix)? {
                if let Some(prices) = reduced.merge(twin, kept, owners, model)? {
                    return Ok(Presolved::Clash(prices));
                }
                continue;
            }
            reduced.matrix.push_whole(terms.iter().copied(), 0)?;
            reduced.limits.push(kept)?;
            push(&mut reduced.owners, owners)?;
        }
        Ok(Presolved::Reduced(reduced.into()))
    }

    fn merge(
        &mut self,
        row: usize,
        limits: Interval,
        owners: [u32; 2],
        model: &Model,
    ) -> Result<Option<Numbers>, Error> {
        let old = self.limits.get(row);
        let new = old.meet(limits);
        for (side, is_tighter) in [new.lower != old.lower, new.upper != old.upper].into_iter().enumerate() {
            if is_tighter {
                self.owners[row][side] = owners[side];
            }
        }
        self.limits.set(row, new)?;
        if !new.is_empty() {
            return Ok(None);
        }
        let mut prices = Numbers::zeros(model.row_count())?;
        self.hand_price(row, -1, &mut prices)?;
        self.hand_price(row, 1, &mut prices)?;
        Ok(Some(prices))
    }

    /// Gives a row's price to the row of the model whose limit it is for.
    ///
    /// A limit that only the bounds set needs none: all its variables are at those bounds, and stay best there.
    pub(crate) fn hand_price(&self, row: usize, price: i128, prices: &mut Numbers) -> Result<(), Error> {
        let owner = self.owners[row][usize::from(price > 0)];
        if price != 0 && owner != NONE {
            prices.set(owner as usize / 2, if owner.is_multiple_of(2) { price } else { -price })?;
        }
        Ok(())
    }

    /// The price that a row would have handed on.
    pub(crate) fn price_from(&self, row: usize, prices: &Numbers) -> i128 {
        let handed = |owner: u32| match owner as usize / 2 {
            origin if origin >= prices.len() => 0,
            origin if owner.is_multiple_of(2) => prices.get(origin),
            origin => -prices.get(origin),
        };
        handed(self.owners[row][0]).min(0) + handed(self.owners[row][1]).max(0)
    }

    /// The model's variables that would gain by moving at the prices that are handed on.
    pub(crate) fn pressed(&self, gains: &Column, price: impl Fn(usize) -> i128) -> Result<Vec<usize>, Error> {
        let mut left = Numbers::try_from_iter(gains.iter())?;
        for row in 0..self.row_count() {
            let price = price(row);
            if price != 0 && self.owners[row][usize::from(price > 0)] != NONE {
                for (variable, coefficient) in self.matrix.terms(row) {
                    left.set(variable, plus(left.get(variable), -times(coefficient, price)?)?)?;
                }
            }
        }
        Ok(collected(left.nonzero().map(|(variable, _)| self.variables[variable] as usize))?)
    }

    pub(crate) fn row_count(&self) -> usize {
        self.owners.len()
    }

    /// The limits that rows of the model set.
    pub(crate) fn stated_limits(&self, row: usize) -> Interval {
        let (limits, owners) = (self.limits.get(row), self.owners[row]);
        Interval {
            lower: limits.lower.filter(|_| owners[0] != NONE),
            upper: limits.upper.filter(|_| owners[1] != NONE),
        }
    }

    /// A row of the model that this one stands for.
    pub(crate) fn origin(&self, row: usize) -> usize {
        self.owners[row][0].min(self.owners[row][1]) as usize / 2
    }

    /// For each variable, whether a row has it.
    pub(crate) fn occurring(&self) -> Result<Vec<bool>, Error> {
        let mut occurs = filled(self.variables.len(), false)?;
        self.matrix.rows.entries().iter().for_each(|&variable| occurs[variable as usize] = true);
        Ok(occurs)
    }

    /// For each variable, the least variable of its independent part.
    pub(crate) fn parts(&self) -> Result<Vec<u32>, Error> {
        let mut parts = Partition::new(self.variables.len())?;
        for row in self.matrix.rows.iter() {
            row.iter().for_each(|&variable| parts.join(row[0], variable));
        }
        Ok(collected((0..self.variables.len() as u32).map(|variable| parts.least(variable)))?)
    }

    /// Some variables in order, and some rows that have no others. `places` is scratch, with a place for each variable.
    pub(crate) fn subset(
        &self,
        variables: impl Iterator<Item = usize>,
        rows: impl Iterator<Item = usize>,
        places: &mut [u32],
    ) -> Result<Reduced, Error> {
        let mut subset = Reduced::default();
        for variable in variables {
            places[variable] = subset.variables.len() as u32;
            push(&mut subset.variables, self.variables[variable])?;
        }
        for row in rows {
            let terms = self
                .matrix
                .terms(row)
                .map(|(variable, coefficient)| (places[variable] as usize, coefficient));
            subset.matrix.push_whole(terms, 0)?;
            subset.limits.push(self.limits.get(row))?;
            push(&mut subset.owners, self.owners[row])?;
        }
        Ok(subset)
    }

    /// The variables that are kept, with their rows. A row's variables are all kept, or none of them.
    pub(crate) fn keeping(&self, is_kept: impl Fn(usize) -> bool) -> Result<Reduced, Error> {
        let rows = (0..self.row_count()).filter(|&row| is_kept(self.matrix.rows[row][0] as usize));
        let variables = (0..self.variables.len()).filter(|&variable| is_kept(variable));
        self.subset(variables, rows, &mut filled(self.variables.len(), 0)?)
    }

    /// The numbers of its variables, out of those of the model's.
    pub(crate) fn gather(&self, number: impl Fn(usize) -> i128) -> Result<Column, Error> {
        Ok(Column::collect(self.variables.iter().map(|&variable| number(variable as usize)))?)
    }
}
