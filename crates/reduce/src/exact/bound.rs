//! A true bound from flow relaxations: keep two sets of disjoint rules, drop the rest, and solve what is left.

use std::time::Instant;

use flow::Algorithm;

use super::Model;
use crate::memory::{NONE, collected, filled, push};
use crate::place::quotas::{Found, Quota, Quotas};
use crate::{Error, Stats};

/// The most sets of disjoint rules that are tried against each other.
const MOST_PARTITIONS: usize = 4;

/// Rules that share no variable. A variable in none of them has a part of its own.
struct Partition {
    part_of: Vec<u32>,
    room: Vec<u64>,
}

/// No legal choice gains more. Whatever is not done by the deadline is left out, which only weakens it.
pub(super) fn bound(model: &Model, deadline: Instant) -> Result<i128, Error> {
    let mut bound = model.best_case();
    let mut partitions: Vec<Partition> = Vec::new();
    // Families come first; where there are few, the last is also read backward.
    let orders = model
        .families
        .iter()
        .map(|rules| (rules, false))
        .chain(model.families.last().map(|rules| (rules, true)));
    for (rules, backward) in orders.take(MOST_PARTITIONS).take_while(|_| Instant::now() < deadline) {
        let nth = |place: usize| if backward { rules.end - 1 - (place - rules.start) } else { place };
        let partition = Partition::new(model, rules.clone().map(nth))?;
        bound = bound.min(partition.bound(model)?);
        partitions.push(partition);
    }
    let pairs = (0..partitions.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    for (first, second) in pairs.take_while(|_| Instant::now() < deadline) {
        bound = bound.min(relax(model, &partitions[first], &partitions[second], deadline)?.unwrap_or(bound));
    }
    Ok(bound)
}

impl Partition {
    /// Takes rules greedily, those that forbid the most first. Part of a rule is a rule too.
    fn new(model: &Model, rules: impl Iterator<Item = usize> + Clone) -> Result<Self, Error> {
        let mut partition = Partition { part_of: filled(model.gains.len(), NONE)?, room: Vec::new() };
        let forbids = |rule: usize, members: usize| members.saturating_sub(model.limits[rule][1] as usize);
        let mut least = rules.clone().map(|rule| forbids(rule, model.members(rule).len())).max().unwrap_or(0);
        while least > 0 {
            for rule in rules.clone() {
                let free =
                    model.members(rule).iter().filter(|&&member| partition.part_of[member as usize] == NONE);
                if forbids(rule, free.count()) >= least {
                    for &member in model.members(rule) {
                        let part = &mut partition.part_of[member as usize];
                        *part = (*part).min(partition.room.len() as u32);
                    }
                    push(&mut partition.room, model.limits[rule][1].into())?;
                }
            }
            // Exact order matters for small rules, which overlap; large ones are lines, which do not.
            least = (least - 1).min(3);
        }
        for part in partition.part_of.iter_mut().filter(|part| **part == NONE) {
            *part = partition.room.len() as u32;
            push(&mut partition.room, 1)?;
        }
        Ok(partition)
    }

    /// Each part is filled with copies of its best variable, or takes all that gain.
    fn bound(&self, model: &Model) -> Result<i128, Error> {
        let mut parts = filled(self.room.len(), (0, 0))?;
        for (&part, &gain) in self.part_of.iter().zip(&model.gains) {
            let (best, sum): &mut (i128, i128) = &mut parts[part as usize];
            (*best, *sum) = (gain.max(*best), *sum + gain.max(0));
        }
        Ok(parts
            .iter()
            .zip(&self.room)
            .map(|(&(best, sum), &room)| best.saturating_mul(room.into()).min(sum))
            .sum())
    }
}

fn relax(
    model: &Model,
    left: &Partition,
    right: &Partition,
    deadline: Instant,
) -> Result<Option<i128>, Error> {
    let gaining = || (0..model.gains.len()).filter(|&variable| model.gains[variable] > 0);
    let quotas = Quotas {
        groups: collected(
            left.room.iter().chain(&right.room).map(|&room| Quota { min: 0, max: Some(room) }),
        )?,
        left_count: left.room.len(),
        items: collected(
            gaining()
                .map(|variable| [left.part_of[variable], left.room.len() as u32 + right.part_of[variable]]),
        )?,
        gains: collected(gaining().map(|variable| model.gains[variable]))?,
    };
    if Instant::now() >= deadline {
        return Ok(None);
    }
    Ok(match quotas.task()?.0.run(Algorithm::Auto, Some(deadline), &mut Stats::default())? {
        Some((quotas, Found::Best { chosen, .. })) => {
            Some(quotas.gains.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|(gain, _)| gain).sum())
        }
        _ => None,
    })
}
