//! Long lists of whole numbers that are often all the same.

use std::collections::TryReserveError as Error;
use std::sync::Arc;

use crate::Numbers;

/// A whole number for each item, which takes no room while all are the same.
#[derive(Clone, Debug, Default)]
pub struct Column {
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
    /// Somebody else's list, until it is changed.
    Shared(Arc<Numbers>),
}

impl Column {
    /// So many copies of a number.
    pub fn same(len: usize, number: i128) -> Column {
        Column { len, first: number, each: Each::Same }
    }

    /// Collects numbers.
    pub fn collect(numbers: impl IntoIterator<Item = i128>) -> Result<Column, Error> {
        let mut numbers = numbers.into_iter();
        let Some(first) = numbers.next() else { return Ok(Column::default()) };
        let mut len = 0;
        let other = numbers.find(|&number| {
            len += 1;
            number != first
        });
        Ok(match other {
            None => Column::same(len + 1, first),
            Some(other) => {
                Numbers::try_from_iter(std::iter::repeat_n(first, len).chain([other]).chain(numbers))?.into()
            }
        })
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// `None` if the numbers are known to be the same.
    #[inline(always)]
    pub fn list(&self) -> Option<&Numbers> {
        match &self.each {
            Each::Same => None,
            Each::Own(numbers) => Some(numbers),
            Each::Shared(numbers) => Some(numbers),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The numbers in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = i128> + Clone + '_ {
        (0..self.len).map(|item| self.get(item))
    }

    /// The number of an item.
    #[inline(always)]
    pub fn get(&self, item: usize) -> i128 {
        match self.list() {
            None => self.first,
            Some(list) => list.get(item),
        }
    }

    /// The numbers that are not 0, with their items.
    pub fn nonzero(&self) -> impl Iterator<Item = (usize, i128)> + '_ {
        let same = self.uniform().filter(|&number| number != 0);
        let all = same.into_iter().flat_map(|number| (0..self.len).map(move |item| (item, number)));
        all.chain(self.list().into_iter().flat_map(Numbers::nonzero))
    }

    /// The number that all items share, if it is known that they do.
    pub fn uniform(&self) -> Option<i128> {
        self.list().is_none().then_some(self.first)
    }

    /// Appends a number.
    #[inline(always)]
    pub fn push(&mut self, number: i128) -> Result<(), Error> {
        match &mut self.each {
            Each::Own(numbers) => numbers.push(number)?,
            Each::Same if number == self.first => {}
            Each::Same if self.len == 0 => self.first = number,
            _ => self.push_spelled_out(number)?,
        }
        self.len += 1;
        Ok(())
    }

    /// Appends numbers.
    #[inline]
    pub fn extend(&mut self, mut numbers: impl Iterator<Item = i128> + Clone) -> Result<(), Error> {
        if self.uniform().is_some_and(|same| numbers.clone().all(|number| number == same)) {
            self.len += numbers.count();
            return Ok(());
        }
        numbers.try_for_each(|number| self.push(number))
    }

    /// Replaces the number of an item.
    #[inline]
    pub fn set(&mut self, item: usize, number: i128) -> Result<(), Error> {
        if self.list().is_some() || number != self.first {
            self.spelled_out()?.set(item, number)?;
        }
        Ok(())
    }

    #[cold]
    fn push_spelled_out(&mut self, number: i128) -> Result<(), Error> {
        self.spelled_out()?.push(number)
    }

    #[inline]
    fn spelled_out(&mut self) -> Result<&mut Numbers, Error> {
        if !matches!(self.each, Each::Own(_)) {
            self.each = Each::Own(match self.list() {
                Some(list) => Numbers::try_from_iter(list.iter())?,
                None => Numbers::try_from_iter(std::iter::repeat_n(self.first, self.len))?,
            });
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
