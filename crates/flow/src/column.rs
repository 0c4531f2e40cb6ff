//! One 128-bit number for each edge, stored in as few bytes as the numbers allow.

use base::memory::{collected, filled, push};

use crate::error::Fault;
use crate::number::Word;

/// An infinite capacity.
pub(crate) const INFINITE: i128 = i128::MAX;

/// In the narrow forms the type's greatest value stands for [`INFINITE`].
#[derive(Clone, Debug)]
pub(crate) enum Column {
    Small(Vec<i32>),
    Medium(Vec<i64>),
    Large(Vec<i128>),
}

impl Default for Column {
    fn default() -> Self {
        Column::Small(Vec::new())
    }
}

fn narrow<T: TryFrom<i128> + PartialEq>(value: i128, infinite: T) -> Option<T> {
    if value == INFINITE {
        Some(infinite)
    } else {
        T::try_from(value).ok().filter(|small| *small != infinite)
    }
}

#[inline]
fn widen<T: Into<i128> + PartialEq>(value: T, infinite: T) -> i128 {
    if value == infinite { INFINITE } else { value.into() }
}

impl Column {
    pub(crate) fn zeros(len: usize) -> Result<Self, Fault> {
        Ok(Column::Small(filled(len, 0)?))
    }

    pub(crate) fn from_values(values: impl Iterator<Item = i128>) -> Result<Self, Fault> {
        let mut column = Column::default();
        for value in values {
            column.push(value)?;
        }
        Ok(column)
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Column::Small(values) => values.len(),
            Column::Medium(values) => values.len(),
            Column::Large(values) => values.len(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> i128 {
        match self {
            Column::Small(values) => widen(values[index], i32::MAX),
            Column::Medium(values) => widen(values[index], i64::MAX),
            Column::Large(values) => values[index],
        }
    }

    /// For columns that are mostly zero and end after their last other value.
    #[inline]
    pub(crate) fn get_or_zero(&self, index: usize) -> i128 {
        if index < self.len() { self.get(index) } else { 0 }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = i128> + Clone + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The values, each cut down to `ceiling`. The results must fit in `W`.
    pub(crate) fn words_up_to<W: Word>(&self, ceiling: i128) -> Result<Vec<W>, Fault> {
        match (self, i32::try_from(ceiling)) {
            (Column::Small(values), Ok(ceiling)) => {
                Ok(collected(values.iter().map(|&value| W::narrow(value.min(ceiling).into())))?)
            }
            _ => Ok(collected(self.iter().map(|value| W::narrow(value.min(ceiling))))?),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: i128) -> Result<(), Fault> {
        match self {
            Column::Small(values) if let Some(value) = narrow(value, i32::MAX) => Ok(push(values, value)?),
            Column::Medium(values) if let Some(value) = narrow(value, i64::MAX) => Ok(push(values, value)?),
            Column::Large(values) => Ok(push(values, value)?),
            _ => self.push_wider(value),
        }
    }

    /// Sets a value, first padding the column with zeros if it ends before `index`.
    pub(crate) fn set(&mut self, index: usize, value: i128) -> Result<(), Fault> {
        while self.len() <= index {
            self.push(0)?;
        }
        match self {
            Column::Small(values) if let Some(value) = narrow(value, i32::MAX) => values[index] = value,
            Column::Medium(values) if let Some(value) = narrow(value, i64::MAX) => values[index] = value,
            Column::Large(values) => values[index] = value,
            _ => {
                self.grow_wider()?;
                self.set(index, value)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn push_wider(&mut self, value: i128) -> Result<(), Fault> {
        self.grow_wider()?;
        self.push(value)
    }

    fn grow_wider(&mut self) -> Result<(), Fault> {
        *self = match &*self {
            Column::Small(values) => Column::Medium(collected(
                values.iter().map(|&value| if value == i32::MAX { i64::MAX } else { value.into() }),
            )?),
            _ => Column::Large(collected(self.iter())?),
        };
        Ok(())
    }
}
