//! A number for each item, which takes no room while all are the same.

use std::ops::{Bound, RangeBounds};

use flow::Limit;
use grid_model::Numbers;

use crate::Error;

/// Stands for no limit in a list of upper bounds.
pub(crate) const UNLIMITED: i128 = -1;

pub(crate) fn from_limit(limit: Option<u64>) -> i128 {
    limit.map_or(UNLIMITED, i128::from)
}

pub(super) fn as_limit(bound: i128) -> Limit<i128> {
    if bound == UNLIMITED { Limit::Infinite } else { Limit::Finite(bound) }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    len: usize,
    first: i128,
    /// `None` while every number equals the first.
    each: Option<Numbers>,
}

impl Column {
    pub(crate) fn same(len: usize, number: i128) -> Column {
        Column { len, first: number, each: None }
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

    #[inline]
    pub(crate) fn get(&self, item: usize) -> i128 {
        self.each.as_ref().map_or(self.first, |each| each.get(item))
    }

    /// The number that all items share, if it is known that they do.
    pub(crate) fn uniform(&self) -> Option<i128> {
        self.each.is_none().then_some(self.first)
    }

    #[inline]
    pub(crate) fn push(&mut self, number: i128) -> Result<(), Error> {
        if self.len == 0 {
            self.first = number;
        } else if self.each.is_some() || number != self.first {
            self.spelled_out()?.push(number)?;
        }
        self.len += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn set(&mut self, item: usize, number: i128) -> Result<(), Error> {
        if self.each.is_some() || number != self.first {
            self.spelled_out()?.set(item, number)?;
        }
        Ok(())
    }

    #[inline]
    fn spelled_out(&mut self) -> Result<&mut Numbers, Error> {
        if self.each.is_none() {
            self.each = Some(Numbers::try_from_iter(std::iter::repeat_n(self.first, self.len))?);
        }
        Ok(self.each.get_or_insert_default())
    }
}

impl From<Numbers> for Column {
    fn from(numbers: Numbers) -> Column {
        let first = numbers.iter().next().unwrap_or(0);
        let differs = numbers.iter().any(|number| number != first);
        Column { len: numbers.len(), first, each: differs.then_some(numbers) }
    }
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
