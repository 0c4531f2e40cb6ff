//! Bound propagation: a row bounds each of its variables by what the others can add up to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::memory::{filled, push};
use base::{Lists, Meter, Watch};

use crate::interval::{Interval, times};
use crate::region::Region;
use crate::{Error, Model};

/// Which rows are worth applying.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Eagerness {
    /// Those with one free variable, and those that fix one. Tighter bounds would only hide a flow's shape.
    Fixing,
    /// Also those that give a variable a bound that it lacked, which the search needs.
    Bounding,
}

/// Applies rows, and keeps their order, from which the check derives the same bounds.
#[derive(Default)]
pub(crate) struct Tightener {
    pub(crate) steps: Vec<u32>,
    /// The variables that each step changed.
    changed: Lists<u32>,
    bounds: Vec<(u32, Interval)>,
}

impl Tightener {
    /// Propagation can creep, so it stops after this many passes' worth of work.
    const PASSES: u64 = 30;

    /// Returns false if nothing is legal. The last step then shows it.
    pub(crate) fn run(
        &mut self,
        model: &Model,
        region: &mut Region,
        eagerness: Eagerness,
        watch: &Watch,
    ) -> Result<bool, Error> {
        let rows = &model.matrix.rows;
        let meter = Meter::new(watch);
        let first_change = self.changed.entries().len();
        for row in 0..rows.len() {
            meter.spend(1 + rows[row].len())?;
            if !self.apply(model, region, row, eagerness)? {
                return Ok(false);
            }
        }
        if self.changed.entries().len() == first_change {
            return Ok(true);
        }

        let memberships =
            || (0..rows.len()).flat_map(|row| rows[row].iter().map(move |&v| (v as usize, row as u32)));
        let rows_of = Lists::gather(model.variable_count(), memberships)?;
        let budget = Self::PASSES * meter.spent() + 100_000;
        // Short rows go first, so that a long one is not read again for each link of a chain.
        let mut queue = BinaryHeap::new();
        let mut is_queued = filled(rows.len(), false)?;
        let mut next_change = first_change;
        while meter.spent() < budget {
            for &variable in &self.changed.entries()[next_change..] {
                meter.spend(rows_of[variable as usize].len())?;
                for &row in &rows_of[variable as usize] {
                    if !std::mem::replace(&mut is_queued[row as usize], true) {
                        queue.push(Reverse((rows[row as usize].len() as u32, row)));
                    }
                }
            }
            next_change = self.changed.entries().len();
            let Some(Reverse((length, row))) = queue.pop() else { break };
            is_queued[row as usize] = false;
            meter.spend(length as usize)?;
            if !self.apply(model, region, row as usize, eagerness)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn apply(
        &mut self,
        model: &Model,
        region: &mut Region,
        row: usize,
        eagerness: Eagerness,
    ) -> Result<bool, Error> {
        let limits = region.rows.get(row);
        if limits == Interval::ALL {
            return Ok(true);
        }
        let sum = region.free_sum(model, row)?;
        let limits = limits.plus(-sum.fixed)?;
        let range = sum.range();
        self.bounds.clear();
        if limits.meet(range).is_empty() {
            return self.record(row).map(|()| false);
        }
        let has_room = |limit: Option<i128>, end: Option<i128>| {
            limit.is_none_or(|limit| end.is_some_and(|end| (limit - end).abs() >= sum.widest))
        };
        if sum.infinite == [0; 2]
            && has_room(limits.upper, range.lower)
            && has_room(limits.lower, range.upper)
        {
            return Ok(true);
        }

        let mut is_worthwhile = sum.count == 1;
        for (variable, coefficient) in model.matrix.terms(row).filter(|term| region.is_free(term.0)) {
            let old = region.variables.get(variable);
            let share = old.times(coefficient)?;
            let others = |side: usize, own: Option<i128>| {
                (sum.infinite[side] == usize::from(own.is_none()))
                    .then(|| sum.finite[side] - own.unwrap_or(0))
            };
            let left = Interval {
                lower: limits.lower.zip(others(1, share.upper)).map(|(min, most)| min - most),
                upper: limits.upper.zip(others(0, share.lower)).map(|(max, least)| max - least),
            };
            let new = old.meet(if model.is_real(variable) {
                // A real's bound is rounded outward, so that none of its values is lost.
                let slack = coefficient.abs() - 1;
                Interval {
                    lower: left.lower.map(|end| end - slack),
                    upper: left.upper.map(|end| end + slack),
                }
                .over(coefficient)
            } else {
                left.over(times(coefficient, region.denominator)?).times(region.denominator)?
            });
            if new != old {
                let gains_bound =
                    (new.lower.is_some(), new.upper.is_some()) != (old.lower.is_some(), old.upper.is_some());
                is_worthwhile |= new.is_empty() || new.fixed().is_some();
                is_worthwhile |= gains_bound && eagerness == Eagerness::Bounding;
                push(&mut self.bounds, (variable as u32, new))?;
            }
        }
        if !is_worthwhile || self.bounds.is_empty() {
            return Ok(true);
        }
        for &(variable, bounds) in &self.bounds {
            region.variables.set(variable as usize, bounds)?;
        }
        self.record(row)?;
        Ok(!self.bounds.iter().any(|(_, bounds)| bounds.is_empty()))
    }

    fn record(&mut self, row: usize) -> Result<(), Error> {
        push(&mut self.steps, row as u32)?;
        Ok(self.changed.push(self.bounds.iter().map(|&(variable, _)| variable))?)
    }

    /// The steps on which the bounds of these rows' variables rest.
    pub(crate) fn steps_behind(
        &self,
        model: &Model,
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<u32>, Error> {
        let mut matters = filled(model.variable_count(), false)?;
        let mark = |matters: &mut [bool], row: usize| {
            model.matrix.rows[row].iter().for_each(|&variable| matters[variable as usize] = true);
        };
        rows.for_each(|row| mark(&mut matters, row));
        let mut kept = Vec::new();
        for (step, &row) in self.steps.iter().enumerate().rev() {
            if self.changed[step].iter().any(|&variable| matters[variable as usize]) {
                mark(&mut matters, row as usize);
                push(&mut kept, row)?;
            }
        }
        kept.reverse();
        Ok(kept)
    }
}
