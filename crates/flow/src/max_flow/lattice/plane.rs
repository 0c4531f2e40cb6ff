//! One number for each node of a lattice, none negative, in as few bytes as the numbers allow.

use std::ops::Range;

use crate::column::INFINITE;
use crate::error::Fault;
use crate::memory::reserved;
use crate::number::Word;

/// A type that a plane is stored in. Its greatest value stands for [`INFINITE`].
trait Stored: Copy + Ord + Default + Into<i128> + TryFrom<i128> {
    const INFINITE: Self;

    #[inline]
    fn encode(value: i128) -> Option<Self> {
        if value == INFINITE {
            return Some(Self::INFINITE);
        }
        Self::try_from(value).ok().filter(|&stored| stored != Self::INFINITE)
    }

    #[inline]
    fn decode(self) -> i128 {
        if self == Self::INFINITE { INFINITE } else { self.into() }
    }
}

macro_rules! stored {
    ($($type:ty)*) => {$(
        impl Stored for $type {
            const INFINITE: Self = <$type>::MAX;
        }
    )*};
}
stored!(u8 u16 u32 u64 i128);

#[derive(Clone, Debug)]
pub(super) enum Plane {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    I128(Vec<i128>),
}

/// Evaluates `$body` with the plane's vector, whatever its type.
macro_rules! with_values {
    ($plane:expr, $values:ident => $body:expr) => {
        match $plane {
            Plane::U8($values) => $body,
            Plane::U16($values) => $body,
            Plane::U32($values) => $body,
            Plane::U64($values) => $body,
            Plane::I128($values) => $body,
        }
    };
}

/// What the choice of a word size needs to know of some capacities.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub(super) greatest_finite: i128,
    /// Stops at [`INFINITE`].
    pub(super) finite_sum: i128,
    pub(super) has_infinite: bool,
}

impl Summary {
    pub(super) fn merged(self, other: Summary) -> Summary {
        Summary {
            greatest_finite: self.greatest_finite.max(other.greatest_finite),
            finite_sum: self.finite_sum.saturating_add(other.finite_sum),
            has_infinite: self.has_infinite || other.has_infinite,
        }
    }

    pub(super) fn sum(self) -> i128 {
        if self.has_infinite { INFINITE } else { self.finite_sum }
    }
}

impl Plane {
    /// A plane that was never filled reads as zeros.
    pub(super) const ZEROS: Plane = Plane::U8(Vec::new());

    pub(super) fn with_capacity(len: usize) -> Result<Self, Fault> {
        reserved(len).map(Plane::U8)
    }

    #[inline]
    pub(super) fn get(&self, node: usize) -> i128 {
        with_values!(self, values => values.get(node).map_or(0, |value| value.decode()))
    }

    /// Appends `count` numbers, which must be within the capacity.
    #[inline]
    pub(super) fn extend(
        &mut self,
        count: usize,
        mut source: impl Iterator<Item = i128>,
    ) -> Result<(), Fault> {
        let start = with_values!(self, values => values.len());
        with_values!(self, values => values.resize(start + count, 0));
        let mut done = start;
        while let Some((index, misfit)) =
            with_values!(self, values => store(&mut values[done..], &mut source))
        {
            done += index;
            self.widen_for(done, misfit)?;
            done += 1;
        }
        Ok(())
    }

    /// Widens the plane until `value` fits, and puts it at `index`.
    #[cold]
    fn widen_for(&mut self, index: usize, value: i128) -> Result<(), Fault> {
        while with_values!(self, values => store(&mut values[index..=index], &mut [value].into_iter()))
            .is_some()
        {
            *self = match self {
                Plane::U8(values) => Plane::U16(widened(values)?),
                Plane::U16(values) => Plane::U32(widened(values)?),
                Plane::U32(values) => Plane::U64(widened(values)?),
                Plane::U64(values) => Plane::I128(widened(values)?),
                Plane::I128(_) => unreachable!("every number fits in the widest plane"),
            };
        }
        Ok(())
    }

    /// Replaces `words` by the numbers of a run, each cut down to `ceiling`.
    pub(super) fn read<W: Word>(&self, run: Range<usize>, ceiling: W, words: &mut Vec<W>) {
        words.clear();
        with_values!(self, values => read(values.get(run.clone()).unwrap_or_default(), ceiling, words));
        words.resize(run.len(), W::ZERO);
    }

    pub(super) fn summary(&self) -> Summary {
        with_values!(self, values => values.chunks(1 << 12).map(summary).fold(Summary::default(), Summary::merged))
    }
}

/// Fills `slots`, or stops at the first number that does not fit and returns it with its index.
#[inline]
fn store<T: Stored>(slots: &mut [T], source: &mut impl Iterator<Item = i128>) -> Option<(usize, i128)> {
    for (index, (slot, value)) in slots.iter_mut().zip(source).enumerate() {
        match T::encode(value) {
            Some(stored) => *slot = stored,
            None => return Some((index, value)),
        }
    }
    None
}

fn widened<T: Stored, U: Stored + From<T>>(values: &Vec<T>) -> Result<Vec<U>, Fault> {
    let mut wider = reserved(values.capacity())?;
    wider.extend(values.iter().map(|&value| if value == T::INFINITE { U::INFINITE } else { U::from(value) }));
    Ok(wider)
}

fn read<T: Stored, W: Word>(values: &[T], ceiling: W, words: &mut Vec<W>) {
    let limit = T::encode(ceiling.wide()).unwrap_or(T::INFINITE);
    words.extend(values.iter().map(|&value| if value >= limit { ceiling } else { W::narrow(value.into()) }));
}

fn summary<T: Stored>(values: &[T]) -> Summary {
    let finite = || values.iter().map(|&value| if value == T::INFINITE { T::default() } else { value });
    let finite_sum = if size_of::<T>() <= 2 {
        // A chunk of such numbers sums in 32 bits, which vector instructions add many at a time.
        finite().map(|value| value.into() as u32).sum::<u32>().into()
    } else {
        finite().map(T::into).fold(0, i128::saturating_add)
    };
    let greatest_finite = finite().fold(T::default(), T::max).into();
    Summary { greatest_finite, finite_sum, has_infinite: values.contains(&T::INFINITE) }
}
