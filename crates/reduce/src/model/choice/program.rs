//! A choice as an integer program.

use grid_model::MAX_CELLS;

use super::stated::Choice;
use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::{Column, UNLIMITED};
use crate::model::formulation::{Formulation, Term};
use base::Watch;
use base::memory::{collected, push};

impl Choice {
    /// Each item's upper bound, or its groups' if that is less.
    fn reach(&self) -> Result<Column, Error> {
        let mut reach = self.upper.clone();
        if reach.uniform() == Some(1) {
            return Ok(reach);
        }
        let lists = self.lists()?;
        for group in 0..self.group_count() {
            let Some(max) = self.quota(group).max.map(i128::from) else { continue };
            for item in lists.get(group).iter().map(|&item| item as usize) {
                if reach.get(item) == UNLIMITED || reach.get(item) > max {
                    reach.set(item, max.max(self.lower.get(item)))?;
                }
            }
        }
        Ok(reach)
    }

    /// The items without a limit that gain in the first aim that they matter to, if they are legal at all.
    pub(super) fn rays(&self) -> Result<Vec<usize>, Error> {
        let reach = self.reach()?;
        let mut rays = Vec::new();
        if reach.uniform().is_some_and(|reach| reach != UNLIMITED) {
            return Ok(rays);
        }
        let lists = self.lists()?;
        let mut is_even = base::memory::filled(self.len(), false)?;
        for group in (0..self.group_count()).filter(|&group| self.quota(group).even) {
            for &item in lists.get(group) {
                is_even[item as usize] = true;
            }
        }
        for item in (0..self.len()).filter(|&item| reach.get(item) == UNLIMITED) {
            let effect = |&aim: &Aim| match aim {
                Aim::Even => -i128::from(is_even[item]),
                other => other.gain(self.weights.get(item)),
            };
            if self.aims.iter().map(effect).find(|&effect| effect != 0).is_some_and(|effect| effect > 0) {
                push(&mut rays, item)?;
            }
        }
        Ok(rays)
    }

    /// Unless it is `for_export`, an item without a limit gets one that is beyond any need. A square is the sum of the
    /// odd numbers, so an even load has a variable for each unit, and the cheap ones fill first.
    pub(in crate::model) fn formulation(
        &self,
        for_export: bool,
        watch: &Watch,
    ) -> Result<Formulation, Error> {
        let reach = self.reach()?;
        let greatest_min = self.quotas.iter().map(|quota| i128::from(quota.min)).max().unwrap_or(0);
        let bounded = |item: usize| match reach.get(item) {
            UNLIMITED => self.lower.get(item).max(greatest_min) + 1,
            reach => reach,
        };
        let is_open_ended = for_export && self.aims.iter().all(|aim| matches!(aim, Aim::Linear { .. }));
        let mut formulation = Formulation::default();
        formulation.observed = self.len();
        for item in 0..self.len() {
            let term = Term { count: 1, weight: self.weights.get(item), ..Term::default() };
            let upper = if is_open_ended { reach.get(item) } else { bounded(item) };
            formulation.add_variable(self.lower.get(item), upper, term)?;
            watch.tick(item)?;
        }

        let lists = self.lists()?;
        for group in 0..self.group_count() {
            let quota = self.quota(group);
            let items = lists.get(group);
            let terms = items.iter().map(|&item| (item as usize, 1));
            if self.can_bind(group, items) {
                let min = Some(quota.min.into()).filter(|&min| min > 0);
                formulation.program.add_row(terms.clone(), min, quota.max.map(i128::from))?;
            }
            if quota.even {
                let most: i128 = items.iter().map(|&item| bounded(item as usize)).sum();
                let most = quota.max.map_or(most, |max| most.min(max.into()));
                if most > MAX_CELLS as i128 {
                    return Err(Error::TooLarge);
                }
                let mut balance = collected(terms)?;
                for load in 0..most {
                    let unit =
                        formulation.add_variable(0, 1, Term { square: 2 * load + 1, ..Term::default() })?;
                    push(&mut balance, (unit, -1))?;
                    watch.tick(unit)?;
                }
                formulation.program.add_row(balance, Some(0), Some(0))?;
                push(&mut formulation.even_groups, items.to_vec())?;
            }
            watch.tick(group)?;
        }
        Ok(formulation)
    }
}
