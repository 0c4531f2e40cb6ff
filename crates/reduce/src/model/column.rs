//! A number for each item, which takes no room while all are the same.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use flow::Limit;
use grid_model::Numbers;

use crate::Error;
use base::memory::filled;

/// Stands for no limit in a list of upper bounds.
pub(crate) const UNLIMITED: i128 = -1;

pub(crate) fn from_limit(limit: Option<u64>) -> i128 {
    limit.map_or(UNLIMITED, i128::from)
}

/// The sum of two limits.
#[inline]
pub(super) fn sum(a: i128, b: i128) -> i128 {
    if a == UNLIMITED || b == UNLIMITED { UNLIMITED } else { a + b }
}

#[inline]
pub(super) fn as_limit(bound: i128) -> Limit<i128> {
    if bound == UNLIMITED { Limit::Infinite } else { Limit::Finite(bound) }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    len: usize,
    first: i128,
    each: Each,
}

#[derive(Clone, Debug, Default)]
enum Each {
    /// Every number equals the first.
    #[default]
    Same,
    Own(Numbers),
    /// The board's own list, until it is changed.
    Shared(Arc<Numbers>),
}

impl Column {
    pub(crate) fn same(len: usize, number: i128) -> Column {
        Column { len, first: number, each: Each::Same }
    }

    pub(crate) fn collect(numbers: impl IntoIterator<Item = i128>) -> Result<Column, Error> {
        let mut column = Column::default();
        for number in numbers {
            column.push(number)?;
        }
        Ok(column)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// `None` if the numbers are known to be the same.
    #[inline(always)]
    pub(crate) fn list(&self) -> Option<&Numbers> {
        match &self.each {
            Each::Same => None,
            Each::Own(numbers) => Some(numbers),
            Each::Shared(numbers) => Some(numbers),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, item: usize) -> i128 {
        match self.list() {
            None => self.first,
            Some(list) => list.get(item),
        }
    }

    /// The numbers that are not 0, with their items.
    pub(crate) fn nonzero(&self) -> impl Iterator<Item = (usize, i128)> + '_ {
        let same = self.uniform().filter(|&number| number != 0);
        let all = same.into_iter().flat_map(|number| (0..self.len).map(move |item| (item, number)));
        all.chain(self.list().into_iter().flat_map(Numbers::nonzero))
    }

    /// The number that all items share, if it is known that they do.
    pub(crate) fn uniform(&self) -> Option<i128> {
        self.list().is_none().then_some(self.first)
    }

    #[inline]
    pub(crate) fn push(&mut self, number: i128) -> Result<(), Error> {
        if self.len == 0 {
            self.first = number;
        } else if self.list().is_some() || number != self.first {
            self.spelled_out()?.push(number)?;
        }
        self.len += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn set(&mut self, item: usize, number: i128) -> Result<(), Error> {
        if self.list().is_some() || number != self.first {
            self.spelled_out()?.set(item, number)?;
        }
        Ok(())
    }

    #[inline]
    fn spelled_out(&mut self) -> Result<&mut Numbers, Error> {
        if !matches!(self.each, Each::Own(_)) {
            self.each = Each::Own(Numbers::try_from_iter((0..self.len).map(|item| self.get(item)))?);
        }
        let Each::Own(numbers) = &mut self.each else { unreachable!("it has just been spelled out") };
        Ok(numbers)
    }

    fn of(each: Each) -> Column {
        let mut column = Column { len: 0, first: 0, each };
        let Some(list) = column.list() else { return column };
        let first = list.iter().next().unwrap_or(0);
        if list.iter().all(|number| number == first) {
            return Column::same(list.len(), first);
        }
        column.len = list.len();
        column.first = first;
        column
    }
}

impl From<Numbers> for Column {
    fn from(numbers: Numbers) -> Column {
        Column::of(Each::Own(numbers))
    }
}

impl From<Arc<Numbers>> for Column {
    fn from(numbers: Arc<Numbers>) -> Column {
        Column::of(Each::Shared(numbers))
    }
}

/// A list that has `number` at these places, and 0 at all others.
#[inline]
pub(super) fn marked(
    len: usize,
    places: impl Iterator<Item = usize>,
    number: i128,
) -> Result<Numbers, Error> {
    let small = i8::try_from(number);
    let mut marks = filled(len, 0i8)?;
    places.for_each(|place| marks[place] = small.unwrap_or(1));
    Ok(match small {
        Ok(_) => marks.into(),
        Err(_) => Numbers::try_from_iter(marks.into_iter().map(|mark| number * i128::from(mark)))?,
    })
}

/// Adds a caller's weight to the total of all so far, which must stay below 2¹²⁴ so that sums need no checks.
pub(super) fn admit_weight(total: &mut u128, weight: i128) -> Result<(), Error> {
    *total = Some(total.saturating_add(weight.unsigned_abs()))
        .filter(|&sum| sum < 1 << 124)
        .ok_or(Error::Overflow)?;
    Ok(())
}

/// The least and the greatest number of a caller's range, as a model keeps them.
pub(super) fn bounds_of(range: impl RangeBounds<u64>) -> Result<(u64, Option<u64>), Error> {
    let empty = || Error::invalid("a range of amounts is empty", "raise its end");
    let least = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(start) => start.checked_add(1).ok_or_else(empty)?,
        Bound::Unbounded => 0,
    };
    let most = match range.end_bound() {
        Bound::Included(&end) => Some(end),
        Bound::Excluded(end) => Some(end.checked_sub(1).ok_or_else(empty)?),
        Bound::Unbounded => None,
    };
    if most.is_some_and(|most| most < least) { Err(empty()) } else { Ok((least, most)) }
}

/// A caller's number for an item or node, of which there are `count`.
pub(super) fn known(number: usize, count: usize) -> Result<u32, Error> {
    if number >= count {
        return Err(Error::invalid(format!("the model has no item or node {number}"), "add it first"));
    }
    u32::try_from(number).map_err(|_| Error::TooLarge)
}
