//! Choosing variables for the greatest gain, where each rule limits how many of its members are chosen.

use std::ops::Range;

use crate::Error;
use crate::memory::push;
use crate::place::quotas::Quota;

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) gains: Vec<i128>,
    /// The fewest and the most chosen members of each rule, cut down to one more than its size.
    pub(crate) limits: Vec<[u32; 2]>,
    /// Where each rule's members end.
    ends: Vec<u32>,
    members: Vec<u32>,
    /// Stretches of rules. Those of one family of lines share no member.
    pub(super) families: Vec<Range<usize>>,
}

impl Model {
    /// Adds a rule, unless it can never bind.
    pub(super) fn add_rule(&mut self, members: &[u32], quota: Quota) -> Result<(), Error> {
        let size = members.len() as u64;
        let limits = [quota.min.min(size + 1), quota.max.map_or(size, |max| max.min(size))];
        if limits == [0, size] {
            return Ok(());
        }
        if self.members.len() + members.len() > grid_model::MAX_CELLS {
            return Err(Error::TooLarge);
        }
        self.members.try_reserve(members.len())?;
        self.members.extend(members);
        push(&mut self.ends, self.members.len() as u32)?;
        Ok(push(&mut self.limits, limits.map(|limit| limit as u32))?)
    }

    /// Ends a family at the rules added so far.
    pub(super) fn end_family(&mut self) {
        self.families.push(self.families.last().map_or(0, |last| last.end)..self.limits.len());
    }

    #[inline]
    pub(crate) fn members(&self, rule: usize) -> &[u32] {
        &self.members
            [rule.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[rule] as usize]
    }

    /// The members of all rules together.
    pub(super) fn size(&self) -> usize {
        self.members.len()
    }

    /// The gain if no rule were in the way.
    pub(super) fn best_case(&self) -> i128 {
        self.gains.iter().map(|&gain| gain.max(0)).sum()
    }

    pub(super) fn has_hopeless_rule(&self) -> bool {
        self.limits.iter().any(|[min, max]| min > max)
    }

    pub(super) fn gain_if_legal(&self, chosen: &[bool]) -> Option<i128> {
        let held = |rule| self.members(rule).iter().filter(|&&member| chosen[member as usize]).count() as u32;
        let legal =
            self.limits.iter().enumerate().all(|(rule, &[min, max])| (min..=max).contains(&held(rule)));
        legal
            .then(|| self.gains.iter().zip(chosen).filter(|(_, chosen)| **chosen).map(|(gain, _)| gain).sum())
    }
}
