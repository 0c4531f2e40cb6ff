//! One number for each node of a lattice, none negative, in as few bytes as the numbers allow.

use std::ops::Range;

use base::memory::{filled, reserved};

use crate::column::INFINITE;
use crate::error::Fault;
use crate::number::Word;
use base::bits::{mask_where, ones};

/// A type that a plane is stored in. Its greatest value stands for [`INFINITE`].
trait Stored: Copy + Ord + Into<i128> {
    const INFINITE: Self;

    /// Keeps the low bits, so that [`INFINITE`] stays infinite.
    fn encode(value: i128) -> Self;

    #[inline]
    fn decode(self) -> i128 {
        if self == Self::INFINITE { INFINITE } else { self.into() }
    }
}

macro_rules! stored {
    ($($type:ty)*) => {$(
        impl Stored for $type {
            const INFINITE: Self = <$type>::MAX;

            #[inline]
            fn encode(value: i128) -> Self {
                value as $type
            }
        }
    )*};
}
stored!(u8 u16 u32 u64 i128);

#[derive(Clone, Debug)]
enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    I128(Vec<i128>),
}

/// Evaluates `$body` with the vector, whatever its type.
macro_rules! with_values {
    ($plane:expr, $values:ident => $body:expr) => {
        match $plane {
            Values::U8($values) => $body,
            Values::U16($values) => $body,
            Values::U32($values) => $body,
            Values::U64($values) => $body,
            Values::I128($values) => $body,
        }
    };
}

#[derive(Clone, Debug)]
pub(super) struct Plane {
    values: Values,
    pub(super) greatest_finite: i128,
    pub(super) has_infinite: bool,
}

impl Plane {
    /// A plane that was never filled reads as zeros.
    pub(super) const ZEROS: Plane =
        Plane { values: Values::U8(Vec::new()), greatest_finite: 0, has_infinite: false };

    pub(super) fn with_capacity(len: usize) -> Result<Self, Fault> {
        Ok(Plane { values: Values::U8(reserved(len)?), ..Plane::ZEROS })
    }

    pub(super) fn zeros(len: usize) -> Result<Self, Fault> {
        Ok(Plane { values: Values::U8(filled(len, 0)?), ..Plane::ZEROS })
    }

    /// The nodes of a range whose numbers are not 0.
    #[inline]
    pub(super) fn nonzero(&self, nodes: Range<usize>) -> impl Iterator<Item = usize> + '_ {
        nodes.clone().step_by(64).flat_map(move |first| ones(first, self.nonzero_mask(first..nodes.end)))
    }

    fn nonzero_mask(&self, nodes: Range<usize>) -> u64 {
        with_values!(&self.values, values => mask_where(values.get(nodes).unwrap_or_default(), |&value| value != 0))
    }

    #[inline(always)]
    pub(super) fn get(&self, node: usize) -> i128 {
        with_values!(&self.values, values => values.get(node).map_or(0, |value| value.decode()))
    }

    /// Appends numbers, within the capacity. `W::MAX` stands for an infinite one.
    pub(super) fn extend<W: Word>(&mut self, words: &[W]) -> Result<(), Fault> {
        let mut greatest = W::ZERO;
        let mut has_infinite = false;
        for &word in words {
            let is_infinite = word == W::MAX;
            has_infinite |= is_infinite;
            greatest = greatest.max(if is_infinite { W::ZERO } else { word });
        }
        self.has_infinite |= has_infinite;
        self.admit(greatest.wide())?;
        with_values!(&mut self.values, values => append(values, words));
        Ok(())
    }

    /// Replaces a node's number by a finite one.
    #[inline(always)]
    pub(super) fn set(&mut self, node: usize, number: i128) -> Result<(), Fault> {
        if number > self.greatest_finite {
            self.admit(number)?;
        }
        with_values!(&mut self.values, values => values[node] = Stored::encode(number));
        Ok(())
    }

    /// Widens the plane until it can hold this number.
    fn admit(&mut self, finite: i128) -> Result<(), Fault> {
        self.greatest_finite = self.greatest_finite.max(finite);
        while !with_values!(&self.values, values => holds(values, self.greatest_finite)) {
            self.values = match &self.values {
                Values::U8(values) => Values::U16(widened(values)?),
                Values::U16(values) => Values::U32(widened(values)?),
                Values::U32(values) => Values::U64(widened(values)?),
                Values::U64(values) => Values::I128(widened(values)?),
                Values::I128(_) => unreachable!("every finite number fits in the widest plane"),
            };
        }
        Ok(())
    }

    /// Appends zeros up to this length.
    pub(super) fn pad(&mut self, len: usize) {
        with_values!(&mut self.values, values => values.resize(len, 0));
    }

    /// Appends the number that `value` gives for each of a few `items`, or returns the item that has none.
    #[inline]
    pub(super) fn extend_with(
        &mut self,
        items: Range<usize>,
        buffer: &mut Vec<i32>,
        mut value: impl FnMut(usize) -> Option<i128>,
    ) -> Result<Option<usize>, Fault> {
        // Numbers mostly fit in 32 bits, and vector instructions then do the rest.
        buffer.resize(items.len(), 0);
        let mut stored = 0;
        for (index, item) in items.enumerate() {
            buffer[index] = match value(item) {
                None => return Ok(Some(item)),
                Some(INFINITE) => i32::MAX,
                Some(small) if small < i32::MAX.into() => small as i32,
                Some(large) => {
                    self.extend(&buffer[stored..index])?;
                    self.extend(&[large])?;
                    stored = index + 1;
                    0
                }
            };
        }
        self.extend(&buffer[stored..])?;
        Ok(None)
    }

    /// Replaces `words` by the numbers of a run, each cut down to `ceiling`.
    pub(super) fn read<W: Word>(&self, run: Range<usize>, ceiling: W, words: &mut Vec<W>) {
        words.clear();
        with_values!(&self.values, values => read(values.get(run.clone()).unwrap_or_default(), ceiling, words));
        words.resize(run.len(), W::ZERO);
    }

    /// It stops at [`INFINITE`].
    pub(super) fn sum(&self) -> i128 {
        match &self.values {
            _ if self.has_infinite => INFINITE,
            Values::U8(values) => short_sum(values),
            Values::U16(values) => short_sum(values),
            Values::U32(values) => short_sum(values),
            Values::U64(values) => values.iter().map(|&value| i128::from(value)).sum(),
            Values::I128(values) => values.iter().copied().fold(0, i128::saturating_add),
        }
    }
}

fn holds<T: Stored>(_values: &[T], finite: i128) -> bool {
    finite < T::INFINITE.into()
}

fn append<T: Stored, W: Word>(values: &mut Vec<T>, words: &[W]) {
    values
        .extend(words.iter().map(|&word| if word == W::MAX { T::INFINITE } else { T::encode(word.wide()) }));
}

fn widened<T: Stored, U: Stored>(values: &Vec<T>) -> Result<Vec<U>, Fault> {
    let mut wider = reserved(values.capacity())?;
    wider.extend(values.iter().map(|value| U::encode(value.decode())));
    Ok(wider)
}

fn read<T: Stored, W: Word>(values: &[T], ceiling: W, words: &mut Vec<W>) {
    let limit = T::encode(ceiling.wide().min(T::INFINITE.into()));
    words.extend(values.iter().map(|&value| if value >= limit { ceiling } else { W::narrow(value.into()) }));
}

/// A lattice has fewer than 2³² nodes.
fn short_sum<T: Copy + Into<u64>>(values: &[T]) -> i128 {
    values.iter().map(|&value| value.into()).sum::<u64>().into()
}
