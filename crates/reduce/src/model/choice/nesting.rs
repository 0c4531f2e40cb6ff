//! Splits the groups into two laminar sides, and makes the circulation.

use super::stated::{Choice, Lists, Members};
use crate::Error;
use crate::model::circulation::{Circulation, Dual, FIRST_NODE, HUB};
use crate::model::column::{Column, UNLIMITED};
use crate::model::graph::Colouring;
use crate::model::outcome::Obstacle;
use base::Watch;
use base::memory::{NONE, collected, filled};

/// Two forests of groups. Only the free items count, and only the groups that can bind.
pub(crate) struct Nesting {
    /// For each group, 0 for the left side and 1 for the right; `None` if it cannot bind.
    sides: Vec<Option<u8>>,
    /// For each group, the smallest one around it on its side, or `NONE`.
    parents: Vec<u32>,
    /// For each item, its smallest group on each side, or `NONE`.
    leaves: Vec<[u32; 2]>,
}

impl Choice {
    /// There is no nesting to return if the members are given in two sides already.
    pub(in crate::model) fn nest(&self, watch: &Watch) -> Result<Result<Option<Nesting>, Obstacle>, Error> {
        Ok(match &self.members {
            Members::Listed { lists, may_nest: true } => self.nest_listed(lists, watch)?.map(Some),
            Members::Listed { may_nest: false, .. } | Members::Two { left_count: None, .. } => {
                Err(Obstacle::Stated)
            }
            Members::Two { .. } | Members::Edges(_) | Members::Table(_) => Ok(None),
        })
    }

    pub(super) fn can_bind(&self, group: usize, items: &[u32]) -> bool {
        let quota = self.quota(group);
        let total = |bounds: &Column| match bounds.uniform() {
            Some(bound @ 0..) => Some(bound * items.len() as i128),
            _ => items
                .iter()
                .map(|&item| Some(bounds.get(item as usize)).filter(|&bound| bound != UNLIMITED))
                .sum(),
        };
        let least = total(&self.lower).unwrap_or(0);
        let most = total(&self.upper);
        let may_overflow = quota.max.is_some_and(|max| most.is_none_or(|most| most > max.into()));
        quota.even || least < quota.min.into() || may_overflow
    }

    /// Two groups cross if they share an item and neither holds the other. They must then lie on different sides, so
    /// the sides are a two-colouring of the crossings.
    fn nest_listed(&self, lists: &Lists, watch: &Watch) -> Result<Result<Nesting, Obstacle>, Error> {
        let count = self.group_count();
        let is_free = collected((0..self.len()).map(|item| self.is_free(item)))?;
        let free_items =
            |group: usize| lists.get(group).iter().map(|&item| item as usize).filter(|&item| is_free[item]);
        let sizes = collected((0..count).map(|group| free_items(group).count()))?;
        let mut largest_first =
            collected((0..count).filter(|&group| self.can_bind(group, lists.get(group))))?;
        largest_first.sort_by_key(|&group| std::cmp::Reverse(sizes[group]));
        let groups_of = Lists::gather(self.len(), || {
            largest_first.iter().flat_map(|&group| free_items(group).map(move |item| (item, group as u32)))
        })?;

        let mut colouring = Colouring::new(count)?;
        let mut shared = filled(count, 0)?;
        let mut met = Vec::new();
        let mut steps = 0;
        for &group in &largest_first {
            for item in free_items(group) {
                for &larger in groups_of.get(item).iter().take_while(|&&other| other as usize != group) {
                    if shared[larger as usize] == 0 {
                        met.push(larger as usize);
                    }
                    shared[larger as usize] += 1;
                    steps += 1;
                    watch.tick(steps)?;
                }
            }
            met.retain(|&larger| std::mem::take(&mut shared[larger]) < sizes[group]);
            for (position, &crossed) in met.iter().enumerate() {
                if !colouring.require(group, crossed, true) {
                    return Ok(Err(Obstacle::Crossing([group, met[position.saturating_sub(1)], crossed])));
                }
            }
            met.clear();
        }

        let mut nesting = Nesting {
            sides: filled(count, None)?,
            parents: filled(count, NONE)?,
            leaves: filled(self.len(), [NONE; 2])?,
        };
        for group in largest_first {
            let side = usize::from(colouring.root(group).1);
            nesting.sides[group] = Some(side as u8);
            for item in free_items(group) {
                nesting.parents[group] = std::mem::replace(&mut nesting.leaves[item][side], group as u32);
            }
        }
        Ok(Ok(nesting))
    }

    fn two_sides(&self) -> Result<Nesting, Error> {
        let count = self.group_count();
        let left_count = match &self.members {
            Members::Two { left_count, .. } => left_count.unwrap_or(count),
            Members::Edges(graph) => graph.left_count(),
            Members::Table([rows, _]) => *rows,
            Members::Listed { .. } => count,
        };
        Ok(Nesting {
            sides: collected((0..count).map(|group| Some(u8::from(group >= left_count))))?,
            parents: filled(count, NONE)?,
            leaves: self.ends()?.into_owned(),
        })
    }

    /// The arcs are the items and then the groups. The flow through a group leaves out its settled items, which must
    /// not overfill it.
    pub(super) fn circulation(&self, nesting: Option<Nesting>, watch: &Watch) -> Result<Circulation, Error> {
        let nesting = nesting.map_or_else(|| self.two_sides(), Ok)?;
        let node = |group: u32| if group == NONE { HUB } else { FIRST_NODE + group as usize };
        let mut arcs = Circulation::new(FIRST_NODE + self.group_count(), Dual::Margins)?;
        arcs.observed = self.len();
        arcs.cycle_weight = self.free_weight();
        for (item, leaves) in nesting.leaves.into_iter().enumerate() {
            let ends = if self.is_free(item) { leaves.map(node) } else { [HUB; 2] };
            arcs.add(ends, self.lower.get(item), self.upper.get(item), self.weights.get(item))?;
            watch.tick(item)?;
        }
        let settled = self.settled_loads()?;
        for (group, (side, parent)) in nesting.sides.into_iter().zip(nesting.parents).enumerate() {
            let own = FIRST_NODE + group;
            let Some(side) = side else {
                arcs.add([own; 2], 0, 0, 0)?;
                continue;
            };
            let quota = self.quota(group);
            let base = settled.get(group);
            let lower = (i128::from(quota.min) - base).max(0);
            let upper = quota.max.map_or(UNLIMITED, |max| i128::from(max) - base);
            arcs.add(if side == 0 { [node(parent), own] } else { [own, node(parent)] }, lower, upper, 0)?;
            if quota.even {
                arcs.evens.push((self.len() + group, base));
            }
        }
        Ok(arcs)
    }
}
