//! Plain proofs that a choice is infeasible.

use grid_model::Numbers;

use super::stated::Choice;
use crate::Error;
use crate::model::column::UNLIMITED;
use crate::model::outcome::Proof;
use base::memory::filled;

impl Choice {
    /// The proof, if the least amounts alone overfill a group.
    pub(super) fn overfull(&self) -> Result<Option<Proof>, Error> {
        if self.lower.uniform() == Some(0) {
            return Ok(None);
        }
        let lists = self.lists()?;
        for group in 0..self.group_count() {
            let least: i128 = lists.get(group).iter().map(|&item| self.lower.get(item as usize)).sum();
            if self.quota(group).max.is_some_and(|max| least > max.into()) {
                let mut prices = Numbers::zeros(self.group_count())?;
                prices.set(group, 1)?;
                return Ok(Some(Proof::Farkas(prices)));
            }
        }
        Ok(None)
    }

    /// Drops each price of 1 or −1 that Farkas' bound can do without, so that a message names only what matters.
    pub(super) fn trimmed(&self, mut prices: Numbers) -> Result<Numbers, Error> {
        let lists = self.lists()?;
        let items = |group: usize| lists.get(group).iter().map(|&item| item as usize);
        let mut margins = filled(self.len(), 0)?;
        for (group, price) in prices.nonzero() {
            for item in items(group) {
                margins[item] -= price as i64;
            }
        }
        // Once a group that needs something is dropped, those that supplied it can go too.
        for price in [-1, 1] {
            for group in 0..self.group_count() {
                if prices.get(group) != price.into() {
                    continue;
                }
                // What its items add to the bound, or take from it, for the step from this price to 0.
                let amount = |item: usize| match margins[item].max(margins[item] + price) {
                    1.. => Some(self.upper.get(item)).filter(|&upper| upper != UNLIMITED),
                    _ => Some(self.lower.get(item)),
                };
                let load: Option<i128> = items(group).map(amount).sum();
                let quota = self.quota(group);
                let is_needless = match price {
                    1 => load.zip(quota.max).is_some_and(|(load, max)| load <= max.into()),
                    _ => load.is_none_or(|load| load >= quota.min.into()),
                };
                if is_needless {
                    prices.set(group, 0)?;
                    for item in items(group) {
                        margins[item] += price;
                    }
                }
            }
        }
        Ok(prices)
    }
}
