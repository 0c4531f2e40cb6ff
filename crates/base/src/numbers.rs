//! Long lists of whole numbers, most of which are small.

use std::collections::TryReserveError as Error;

use crate::bits::{count_where, mask_where};
use crate::memory::{filled, push, reserved};

/// A list of whole numbers, each kept in the narrowest of 8, 32, 64 and 128 bits that holds them all.
///
/// ```
/// use base::Numbers;
///
/// let mut numbers = Numbers::from(vec![3, -4]);
/// numbers.push(1 << 100)?;
/// assert_eq!(numbers.iter().collect::<Vec<_>>(), [3, -4, 1 << 100]);
/// # Ok::<(), std::collections::TryReserveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Numbers(Width);

#[derive(Clone, Debug)]
enum Width {
    Bits8(Vec<i8>),
    Bits32(Vec<i32>),
    Bits64(Vec<i64>),
    Bits128(Vec<i128>),
}

/// Evaluates the body with `$list` bound to the vector, whatever its width.
macro_rules! at_any_width {
    ($width:expr, $list:ident => $body:expr) => {
        match $width {
            Width::Bits8($list) => $body,
            Width::Bits32($list) => $body,
            Width::Bits64($list) => $body,
            Width::Bits128($list) => $body,
        }
    };
}

// At 128 bits the conversions that the other widths need do nothing.
#[allow(clippy::useless_conversion)]
impl Numbers {
    /// So many zeros.
    ///
    /// # Errors
    ///
    /// Too little memory, as for every method that can make the list longer or wider.
    pub fn zeros(len: usize) -> Result<Numbers, Error> {
        Ok(Numbers(Width::Bits8(filled(len, 0)?)))
    }

    /// Collects numbers.
    pub fn try_from_iter(source: impl IntoIterator<Item = i128>) -> Result<Numbers, Error> {
        let mut source = source.into_iter();
        let mut numbers = Numbers(Width::Bits8(reserved(source.size_hint().0)?));
        // The width is looked at only when a number outgrows it, or the list its room.
        while let Some(number) = at_any_width!(&mut numbers.0, list => source.find(|&number| {
            let fitted = number.try_into().ok().filter(|_| list.len() < list.capacity());
            fitted.map(|fitted| list.push(fitted)).is_none()
        })) {
            numbers.push_at_any_width(number)?;
        }
        Ok(numbers)
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        at_any_width!(&self.0, list => list.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number at a position. Panics beyond the end.
    #[inline(always)]
    pub fn get(&self, position: usize) -> i128 {
        at_any_width!(&self.0, list => list[position].into())
    }

    /// The numbers as they lie in memory, if they are kept in 32 bits.
    pub fn as_slice(&self) -> Option<&[i32]> {
        if let Width::Bits32(list) = &self.0 { Some(list) } else { None }
    }

    /// The numbers in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = i128> + Clone + '_ {
        Iter { numbers: self, positions: 0..self.len() }
    }

    /// The greatest number, if there is any.
    pub fn greatest(&self) -> Option<i128> {
        at_any_width!(&self.0, list => list.iter().copied().reduce(Ord::max).map(Into::into))
    }

    /// The numbers that are not 0, with their positions.
    #[inline]
    pub fn nonzero(&self) -> impl ExactSizeIterator<Item = (usize, i128)> + '_ {
        let count = at_any_width!(&self.0, list => count_where(list, |&number| number != 0));
        Nonzero { numbers: self, left: count, end: 0, mask: 0 }
    }

    /// A bit for each of the 64 numbers from `first` on.
    fn nonzero_mask(&self, first: usize) -> u64 {
        at_any_width!(&self.0, list => mask_where(&list[first..], |&number| number != 0))
    }

    /// Replaces the number at a position. Panics beyond the end.
    #[inline(always)]
    pub fn set(&mut self, position: usize, number: i128) -> Result<(), Error> {
        match &mut self.0 {
            Width::Bits8(list) if let Ok(small) = number.try_into() => list[position] = small,
            Width::Bits32(list) if let Ok(small) = number.try_into() => list[position] = small,
            _ => self.set_at_any_width(position, number)?,
        }
        Ok(())
    }

    fn set_at_any_width(&mut self, position: usize, number: i128) -> Result<(), Error> {
        while at_any_width!(&mut self.0, list => number.try_into().map(|fitted| list[position] = fitted).is_err())
        {
            self.widen()?;
        }
        Ok(())
    }

    /// Appends a number.
    #[inline(always)]
    pub fn push(&mut self, number: i128) -> Result<(), Error> {
        match &mut self.0 {
            Width::Bits8(list) if let Ok(small) = number.try_into() => push(list, small),
            Width::Bits32(list) if let Ok(small) = number.try_into() => push(list, small),
            _ => self.push_at_any_width(number),
        }
    }

    fn push_at_any_width(&mut self, number: i128) -> Result<(), Error> {
        let position = self.len();
        at_any_width!(&mut self.0, list => push(list, 0)?);
        self.set_at_any_width(position, number)
    }

    #[cold]
    fn widen(&mut self) -> Result<(), Error> {
        fn wider<Narrow: Copy, Wide: From<Narrow>>(list: &Vec<Narrow>) -> Result<Vec<Wide>, Error> {
            let mut wide = Vec::new();
            wide.try_reserve_exact(list.capacity())?;
            wide.extend(list.iter().map(|&number| Wide::from(number)));
            Ok(wide)
        }
        self.0 = match &self.0 {
            Width::Bits8(list) => Width::Bits32(wider(list)?),
            Width::Bits32(list) => Width::Bits64(wider(list)?),
            Width::Bits64(list) => Width::Bits128(wider(list)?),
            Width::Bits128(_) => return Ok(()),
        };
        Ok(())
    }
}

/// Zeros fall at random, so it finds the other numbers 64 at a time, with no branch for each.
struct Nonzero<'a> {
    numbers: &'a Numbers,
    left: usize,
    /// `mask` has a bit for each of the 64 numbers before this position that is still to come.
    end: usize,
    mask: u64,
}

impl Iterator for Nonzero<'_> {
    type Item = (usize, i128);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, i128)> {
        self.left = self.left.checked_sub(1)?;
        while self.mask == 0 {
            self.mask = self.numbers.nonzero_mask(self.end);
            self.end += 64;
        }
        let position = self.end - 64 + self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some((position, self.numbers.get(position)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Nonzero<'_> {}

#[derive(Clone)]
struct Iter<'a> {
    numbers: &'a Numbers,
    positions: std::ops::Range<usize>,
}

impl Iterator for Iter<'_> {
    type Item = i128;

    #[inline]
    fn next(&mut self) -> Option<i128> {
        self.positions.next().map(|position| self.numbers.get(position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }

    /// A whole pass looks at the width only once.
    #[inline]
    #[allow(clippy::useless_conversion)]
    fn fold<T, F: FnMut(T, i128) -> T>(self, start: T, add: F) -> T {
        at_any_width!(&self.numbers.0, list => list[self.positions].iter().map(|&number| number.into()).fold(start, add))
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl PartialEq for Numbers {
    fn eq(&self, other: &Numbers) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Numbers {}

impl Default for Numbers {
    fn default() -> Self {
        Numbers(Width::Bits8(Vec::new()))
    }
}

impl From<Vec<i8>> for Numbers {
    fn from(list: Vec<i8>) -> Self {
        Numbers(Width::Bits8(list))
    }
}

impl From<Vec<i32>> for Numbers {
    fn from(list: Vec<i32>) -> Self {
        Numbers(Width::Bits32(list))
    }
}

impl From<Vec<i64>> for Numbers {
    fn from(list: Vec<i64>) -> Self {
        Numbers(Width::Bits64(list))
    }
}
