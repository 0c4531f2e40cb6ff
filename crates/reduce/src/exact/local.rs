//! A legal answer at any size: greedy, and then a local search that forces one variable in and repairs the rest.

use std::time::Instant;

use super::Model;
use crate::Error;
use crate::memory::{collected, filled};

/// Compares by how little the rules still lack, and then by gain.
type Score = (i64, i128);

pub(super) struct LocalSearch<'a> {
    model: &'a Model,
    /// The rules of each variable, as stretches of `rules`.
    starts: Vec<u32>,
    rules: Vec<u32>,
    chosen: Vec<bool>,
    held: Vec<u32>,
    /// Never falls from one move to the next, and no rule ever holds more than its limit.
    score: Score,
    /// The choice when the score last rose is `chosen` with these variables flipped.
    drift: Vec<u32>,
    rng: fastrand::Rng,
    work: u64,
}

impl<'a> LocalSearch<'a> {
    pub(super) fn new(model: &'a Model, deadline: Instant) -> Result<Self, Error> {
        let (count, all_rules) = (model.gains.len(), 0..model.limits.len());
        let mut starts = filled(count + 1, 0u32)?;
        all_rules
            .clone()
            .flat_map(|rule| model.members(rule))
            .for_each(|&member| starts[member as usize] += 1);
        (1..=count).for_each(|variable| starts[variable] += starts[variable - 1]);
        let mut rules = filled(model.size(), 0)?;
        for rule in all_rules.rev() {
            for &member in model.members(rule) {
                starts[member as usize] -= 1;
                rules[starts[member as usize] as usize] = rule as u32;
            }
        }
        let score = (-model.limits.iter().map(|limits| i64::from(limits[0])).sum::<i64>(), 0);
        let (chosen, held) = (filled(count, false)?, filled(model.limits.len(), 0)?);
        let rng = fastrand::Rng::with_seed(0);
        let mut search =
            LocalSearch { model, starts, rules, chosen, held, score, drift: Vec::new(), rng, work: 0 };

        let mut order = collected(0..count as u32)?;
        if Instant::now() < deadline {
            order.sort_by_key(|&variable| std::cmp::Reverse(model.gains[variable as usize]));
        }
        order.into_iter().for_each(|variable| search.take_if_it_helps(variable));
        search.drift = Vec::new();
        Ok(search)
    }

    /// The gain of the best choice so far, if that is legal.
    pub(super) fn best_gain(&self) -> Option<i128> {
        (self.score.0 == 0).then_some(self.score.1)
    }

    /// The first choice that reached the best gain, so that it does not depend on when the search stopped.
    pub(super) fn best(&self) -> Option<Vec<bool>> {
        let mut best = self.best_gain().map(|_| self.chosen.clone())?;
        self.drift.iter().for_each(|&variable| best[variable as usize] ^= true);
        Some(best)
    }

    /// Stops after `moves` moves, at the bound, or at the deadline.
    pub(super) fn improve(&mut self, moves: u64, bound: i128, deadline: Instant) {
        self.work = u64::MAX;
        for _ in 0..moves {
            if self.work > 1 << 14 {
                self.work = 0;
                if Instant::now() >= deadline {
                    return;
                }
            }
            if self.best_gain() == Some(bound) || self.chosen.is_empty() {
                return;
            }
            self.try_move();
        }
    }

    fn rules_of(&self, variable: u32) -> std::ops::Range<usize> {
        self.starts[variable as usize] as usize..self.starts[variable as usize + 1] as usize
    }

    fn flip(&mut self, variable: u32) {
        self.toggle(variable);
        self.drift.push(variable);
    }

    fn toggle(&mut self, variable: u32) {
        let taken = !self.chosen[variable as usize];
        self.chosen[variable as usize] = taken;
        self.score.1 +=
            if taken { self.model.gains[variable as usize] } else { -self.model.gains[variable as usize] };
        for &rule in &self.rules[self.rules_of(variable)] {
            let (held, min) = (&mut self.held[rule as usize], self.model.limits[rule as usize][0]);
            self.score.0 += i64::from(min.saturating_sub(*held));
            *held = if taken { *held + 1 } else { *held - 1 };
            self.score.0 -= i64::from(min.saturating_sub(*held));
        }
    }

    fn take_if_it_helps(&mut self, variable: u32) {
        let states = self.rules[self.rules_of(variable)]
            .iter()
            .map(|&rule| (self.held[rule as usize], self.model.limits[rule as usize]));
        if !self.chosen[variable as usize]
            && states.clone().all(|(held, [_, max])| held < max)
            && (self.model.gains[variable as usize] > 0 || states.clone().any(|(held, [min, _])| held < min))
        {
            self.flip(variable);
        }
    }

    /// The members of a rule, from a random one round to the one before it.
    fn shuffled(&mut self, rule: usize) -> impl Iterator<Item = u32> + use<'a> {
        let members = self.model.members(rule);
        self.work += members.len() as u64;
        let (before, after) = members.split_at(self.rng.u32(..members.len() as u32) as usize);
        after.iter().chain(before).copied()
    }

    fn try_move(&mut self) {
        let (before, kept) = (self.score, self.drift.len());
        let variable = self.rng.u32(..self.chosen.len() as u32);
        self.work += 1;
        if self.chosen[variable as usize] {
            self.flip(variable);
        } else {
            self.force_in(variable);
        }
        // What was dropped leaves room in its rules.
        for place in kept..self.drift.len() {
            let dropped = self.drift[place];
            for slot in self.rules_of(dropped).filter(|_| dropped != variable || before.0 < 0) {
                self.shuffled(self.rules[slot] as usize).for_each(|other| self.take_if_it_helps(other));
            }
        }

        if self.score < before {
            while self.drift.len() > kept
                && let Some(variable) = self.drift.pop()
            {
                self.toggle(variable);
            }
        } else if self.score > before {
            self.drift.clear();
        } else if self.drift.len() > 2 * self.chosen.len() {
            let mut odd = vec![false; self.chosen.len()];
            self.drift.drain(..).for_each(|variable| odd[variable as usize] ^= true);
            self.drift.extend((0..).zip(odd).filter(|(_, odd)| *odd).map(|(variable, _)| variable));
        }
    }

    /// Chooses a variable, after dropping one from each of its rules that is full.
    fn force_in(&mut self, variable: u32) {
        for slot in self.rules_of(variable) {
            let rule = self.rules[slot] as usize;
            if self.held[rule] == self.model.limits[rule][1] {
                let Some(victim) = self.shuffled(rule).find(|&other| self.chosen[other as usize]) else {
                    return;
                };
                self.flip(victim);
            }
        }
        self.flip(variable);
    }
}
