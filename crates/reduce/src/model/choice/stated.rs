//! What a choice holds, and the calls that state one.

use std::borrow::Cow;
use std::ops::RangeBounds;

use grid_model::MAX_CELLS;

use crate::model::aim::Aim;
use crate::model::column::{Column, admit_weight, bounds_of, from_limit, known};
use crate::model::lattice::Adjacency;
use crate::{Error, Goal};
use base::memory::{NONE, collected, filled, push};

/// Chooses an amount of each item, such that every group holds its quota. The goal is `heaviest` unless it is set.
///
/// It is a flow if the groups that can bind split into two sides, such that two groups of a side are disjoint or
/// one inside the other. That is found out in time linear in the groups' sizes, for a fixed number of groups an item.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(crate) weights: Column,
    pub(crate) lower: Column,
    pub(crate) upper: Column,
    pub(crate) members: Members,
    /// By group. If it is empty, each holds one item at most.
    pub(crate) quotas: Vec<Quota>,
    pub(crate) aims: Vec<Aim>,
    total_weight: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quota {
    pub(crate) min: u64,
    pub(crate) max: Option<u64>,
    pub(crate) even: bool,
}

impl Quota {
    pub(crate) const ONE: Quota = Quota { min: 0, max: Some(1), even: false };
}

/// Which items lie in which groups.
#[derive(Clone, Debug)]
pub(crate) enum Members {
    /// Any groups. Unless they `may_nest`, they are searched without a look.
    Listed { lists: Lists, may_nest: bool },
    /// Each item lies in two groups, or `NONE`. With a `left_count`, the first is below it and the second is not.
    Two { ends: Vec<[u32; 2]>, left_count: Option<usize> },
    /// The items are the edges of a graph, and the groups its nodes.
    Edges(Adjacency),
    /// The items are the cells of a table of so many rows and columns, and the groups its rows and then its columns.
    Table([usize; 2]),
}

impl Members {
    pub(crate) fn listed(may_nest: bool) -> Members {
        Members::Listed { lists: Lists::default(), may_nest }
    }
}

/// Lists of numbers, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    ends: Vec<u32>,
    entries: Vec<u32>,
}

impl Lists {
    /// List `key` gets each `entry` that `pairs` gives with it, in order.
    pub(crate) fn gather<I: Iterator<Item = (usize, u32)>>(
        count: usize,
        pairs: impl Fn() -> I,
    ) -> Result<Lists, Error> {
        let mut ends = filled(count + 1, 0u32)?;
        pairs().for_each(|(key, _)| ends[key + 1] += 1);
        for key in 0..count {
            ends[key + 1] += ends[key];
        }
        let mut entries = filled(ends[count] as usize, 0)?;
        pairs().for_each(|(key, entry)| {
            entries[ends[key] as usize] = entry;
            ends[key] += 1;
        });
        ends.pop();
        Ok(Lists { ends, entries })
    }

    #[inline]
    pub(crate) fn get(&self, list: usize) -> &[u32] {
        let start = list.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start as usize..self.ends[list] as usize]
    }
}

impl Choice {
    /// A choice with no items.
    pub fn new() -> Choice {
        Choice::of(Members::listed(true), vec![Aim::HEAVIEST])
    }

    pub(crate) fn of(members: Members, aims: Vec<Aim>) -> Choice {
        let none = Column::default;
        Choice {
            weights: none(),
            lower: none(),
            upper: none(),
            members,
            quotas: Vec::new(),
            aims,
            total_weight: 0,
        }
    }

    /// Each edge may be chosen once, and each node holds one at most.
    pub(crate) fn matching(graph: Adjacency, weight: i128, aim: Aim) -> Choice {
        let count = graph.targets.len();
        let mut choice = Choice::of(Members::Edges(graph), vec![aim]);
        choice.weights = Column::same(count, weight);
        choice.lower = Column::same(count, 0);
        choice.upper = Column::same(count, 1);
        choice
    }

    /// Each cell may be chosen as often as `allowed` says, 0 or 1, and each row and column holds one at most.
    pub(crate) fn table(sizes: [usize; 2], weights: Column, allowed: Column, aims: Vec<Aim>) -> Choice {
        Choice {
            lower: Column::same(weights.len(), 0),
            upper: allowed,
            weights,
            ..Choice::of(Members::Table(sizes), aims)
        }
    }

    /// Adds an item whose amount lies in a range, such as `0..=1`, and returns its number, from 0. Each unit of it
    /// has this weight.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for an empty range, and [`Error::Overflow`] once the weights sum to 2¹²⁴.
    pub fn add_item(&mut self, weight: i128, amount: impl RangeBounds<u64>) -> Result<usize, Error> {
        let (lower, upper) = bounds_of(amount)?;
        admit_weight(&mut self.total_weight, weight)?;
        self.push_item(weight, lower, upper)?;
        Ok(self.len() - 1)
    }

    /// Adds a group of items whose amounts must sum to a number in a range, and returns its number, from 0.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for an empty range, or an item that is unknown or listed twice.
    pub fn add_group(
        &mut self,
        items: impl IntoIterator<Item = usize>,
        load: impl RangeBounds<u64>,
    ) -> Result<usize, Error> {
        let (min, max) = bounds_of(load)?;
        let mut items =
            items.into_iter().map(|item| known(item, self.len())).collect::<Result<Vec<_>, _>>()?;
        items.sort_unstable();
        if let Some(twice) = items.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::invalid(format!("item {} is in a group twice", twice[0]), "list it once"));
        }
        self.push_group(&items, Quota { min, max, even: false })?;
        Ok(self.quotas.len() - 1)
    }

    /// Makes the goal `even` count a group's load.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such group.
    pub fn make_even(&mut self, group: usize) -> Result<(), Error> {
        let quota = self.quotas.get_mut(group);
        quota
            .ok_or_else(|| Error::invalid(format!("the model has no group {group}"), "add it first"))?
            .even = true;
        Ok(())
    }

    /// Seeks each goal among the optima of those before it.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is none.
    pub fn set_goals(&mut self, goals: &[Goal]) -> Result<(), Error> {
        self.aims = Aim::of_stated(goals, Goal::Heaviest)?;
        Ok(())
    }

    #[inline]
    pub(crate) fn push_item(&mut self, weight: i128, lower: u64, upper: Option<u64>) -> Result<(), Error> {
        if self.len() == MAX_CELLS {
            return Err(Error::TooLarge);
        }
        self.lower.push(lower.into())?;
        self.upper.push(from_limit(upper))?;
        self.weights.push(weight)
    }

    /// For listed members. The items must be distinct.
    pub(crate) fn push_group(&mut self, items: &[u32], quota: Quota) -> Result<(), Error> {
        if let Members::Listed { lists, .. } = &mut self.members {
            if lists.entries.len() + items.len() > MAX_CELLS || lists.ends.len() == MAX_CELLS {
                return Err(Error::TooLarge);
            }
            lists.entries.try_reserve(items.len())?;
            lists.entries.extend_from_slice(items);
            push(&mut lists.ends, lists.entries.len() as u32)?;
        }
        Ok(push(&mut self.quotas, quota)?)
    }

    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    pub(super) fn group_count(&self) -> usize {
        match &self.members {
            Members::Edges(graph) => graph.node_count(),
            Members::Table([rows, columns]) => rows + columns,
            Members::Listed { .. } | Members::Two { .. } => self.quotas.len(),
        }
    }

    /// A load is even only if that is an aim.
    #[inline]
    pub(super) fn quota(&self, group: usize) -> Quota {
        let quota = self.quotas.get(group).copied().unwrap_or(Quota::ONE);
        Quota { even: quota.even && self.aims.contains(&Aim::Even), ..quota }
    }

    /// Whether an item's amount is not settled from the start.
    #[inline]
    pub(super) fn is_free(&self, item: usize) -> bool {
        self.lower.get(item) != self.upper.get(item)
    }

    /// The weight that all free items share, if they do.
    pub(super) fn free_weight(&self) -> Option<i128> {
        self.weights.uniform().or_else(|| {
            let mut weights =
                (0..self.len()).filter(|&item| self.is_free(item)).map(|item| self.weights.get(item));
            let first = weights.next().unwrap_or(1);
            weights.all(|weight| weight == first).then_some(first)
        })
    }

    /// The two groups of each item, unless the members are listed.
    pub(super) fn ends(&self) -> Result<Cow<'_, [[u32; 2]]>, Error> {
        Ok(match &self.members {
            Members::Listed { .. } => Cow::Borrowed(&[]),
            Members::Two { ends, .. } => Cow::Borrowed(ends),
            Members::Edges(graph) => Cow::Owned(collected(graph.edges())?),
            &Members::Table([rows, columns]) => {
                let ends = |item: usize| [(item / columns) as u32, (rows + item % columns) as u32];
                Cow::Owned(collected((0..self.len()).map(ends))?)
            }
        })
    }

    /// The items of each group.
    pub(super) fn lists(&self) -> Result<Cow<'_, Lists>, Error> {
        if let Members::Listed { lists, .. } = &self.members {
            return Ok(Cow::Borrowed(lists));
        }
        let ends = self.ends()?;
        let pairs = || {
            let all = (0..).zip(ends.iter()).flat_map(|(item, groups)| groups.map(|group| (group, item)));
            all.filter(|&(group, _)| group != NONE).map(|(group, item)| (group as usize, item))
        };
        Ok(Cow::Owned(Lists::gather(self.group_count(), pairs)?))
    }

    /// What the settled items put into each group.
    pub(super) fn settled_loads(&self) -> Result<Column, Error> {
        if self.lower.uniform() == Some(0) {
            return Ok(Column::same(self.group_count(), 0));
        }
        let lists = self.lists()?;
        let settled = |&item: &u32| Some(item as usize).filter(|&item| !self.is_free(item));
        let load = |group| lists.get(group).iter().filter_map(settled).map(|item| self.lower.get(item)).sum();
        Column::collect((0..self.group_count()).map(load))
    }
}

impl Default for Choice {
    fn default() -> Self {
        Choice::new()
    }
}
