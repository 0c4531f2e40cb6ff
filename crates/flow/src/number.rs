//! The number types that callers give and get, and those that the engines compute in.

use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, BitOr, Neg, Shl, Shr, Sub, SubAssign};

use crate::column::{Column, INFINITE};
use crate::error::{Error, Fault};

/// A capacity that may be infinite. Floats can also use their own infinity.
///
/// ```
/// use flow::{Limit, Network};
///
/// let mut network = Network::with_nodes(3);
/// network.add_edge(0, 1, Limit::<u32>::Infinite)?;
/// network.add_edge(1, 2, Limit::Finite(3))?;
/// assert_eq!(network.max_flow(0, 2)?.value(), 3);
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Limit<T> {
    /// At most this much.
    Finite(T),
    /// Any amount.
    Infinite,
}

/// A type that capacities can have: any integer type, `f32`, `f64`, or a [`Limit`] of one of them.
pub trait Capacity: Copy + sealed::Encode {
    /// The type of flows and their totals: `i128` for every integer type, `f64` for floats.
    type Amount: Amount;
}

/// The type of a flow: `i128` or `f64`.
pub trait Amount: Copy + Debug + Display + PartialOrd + sealed::Decode {}

/// A type that supplies can have: any integer type.
pub trait Integer: Copy + sealed::Widen {}

/// A type that costs and weights can have: any integer type, `f32` or `f64`.
///
/// Integers are exact. Floats are rounded to multiples of one unit, and that problem is solved
/// exactly. With V nodes, or rows and columns, the unit is a power of two of at most (V + 1) × 2⁻⁵³ × C, where C is
/// the greatest size of a cost. So an answer misses the optimum by less than one unit for each unit of flow, or
/// each pair, in which the two differ, and whole numbers of ordinary size are exact. Totals are added up from the
/// costs as they were given.
///
/// A stand-in for infinity, such as 1e300, does not coarsen the unit unless the answer uses it: C counts as no
/// more than 64 × (V + 1) times the greatest size of a cost that is used or negative, if that is not zero.
/// The [checks](crate::check) allow each edge an error of (V + 1) × 2⁻⁴⁸ × C.
pub trait Cost: Copy + sealed::State {
    /// The type of totals and prices: `i128` for every integer type, `f64` for floats.
    type Total: Amount;
}

#[allow(unreachable_pub, reason = "sealed traits are public in name only")]
pub(crate) mod sealed {
    pub trait Encode {
        /// An integer that orders as the capacity does: the number itself, or a float's bits.
        /// `None` for a negative number or NaN.
        fn encode(self) -> Option<i128>;
    }

    pub trait Decode: Sized {
        const IS_FLOAT: bool;

        /// The amount `units` × 2^`exponent`.
        fn decode(units: i128, exponent: i32) -> Self;

        /// The amount as given, or a float's bits; the inverse of `Encode::encode`.
        fn bits(self) -> i128;

        fn from_bits(bits: i128) -> Self;

        /// The nearest float.
        fn real(self) -> f64;

        /// `None` if the result is not finite; likewise for `minus` and `times`.
        fn plus_checked(self, other: Self) -> Option<Self>;

        fn minus(self, other: Self) -> Option<Self>;

        fn times(self, count: i128) -> Option<Self>;
    }

    pub trait State {
        /// The number itself, or a float's bits as an `i64`. `None` if it is not finite or too large.
        fn stated(self) -> Option<i128>;

        /// The nearest float.
        fn real(self) -> f64;
    }

    pub trait Widen {
        /// `None` if the number, or its negation, is not a finite `i128`.
        fn widen(self) -> Option<i128>;
    }
}

// One impl for all integer types lets the compiler find the amount's type from an untyped literal.
impl<T: Integer + sealed::Encode> Capacity for T {
    type Amount = i128;
}

impl<T: Integer> Cost for T {
    type Total = i128;
}

impl<T: Integer> sealed::State for T {
    #[inline]
    fn stated(self) -> Option<i128> {
        self.widen()
    }

    #[inline]
    fn real(self) -> f64 {
        self.widen().unwrap_or(INFINITE) as f64
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl sealed::Encode for $type {
            #[inline]
            fn encode(self) -> Option<i128> {
                // A capacity cut down here can only bind in a flow that is refused as an overflow.
                let capacity = i128::try_from(self).unwrap_or(INFINITE).min(INFINITE - 1);
                (capacity >= 0).then_some(capacity)
            }
        }

        impl Integer for $type {}

        impl sealed::Widen for $type {
            #[inline]
            fn widen(self) -> Option<i128> {
                i128::try_from(self).ok().filter(|number| number.unsigned_abs() < INFINITE as u128)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Capacity for $type {
            type Amount = f64;
        }

        impl Cost for $type {
            type Total = f64;
        }

        impl sealed::State for $type {
            #[inline]
            fn stated(self) -> Option<i128> {
                self.is_finite().then(|| (f64::from(self).to_bits() as i64).into())
            }

            #[inline]
            fn real(self) -> f64 {
                self.into()
            }
        }

        impl sealed::Encode for $type {
            #[inline]
            fn encode(self) -> Option<i128> {
                let capacity = f64::from(self);
                if capacity == f64::INFINITY {
                    return Some(INFINITE);
                }
                (capacity >= 0.0).then(|| capacity.abs().to_bits().into())
            }
        }
    )*};
}
floats!(f32 f64);

impl<T: Capacity> Capacity for Limit<T> {
    type Amount = T::Amount;
}

impl<T: Capacity> sealed::Encode for Limit<T> {
    #[inline]
    fn encode(self) -> Option<i128> {
        match self {
            Limit::Finite(capacity) => capacity.encode(),
            Limit::Infinite => Some(INFINITE),
        }
    }
}

impl Amount for i128 {}

impl sealed::Decode for i128 {
    const IS_FLOAT: bool = false;

    #[inline]
    fn decode(units: i128, _exponent: i32) -> Self {
        units
    }

    #[inline]
    fn bits(self) -> i128 {
        self
    }

    #[inline]
    fn from_bits(bits: i128) -> Self {
        bits
    }

    fn real(self) -> f64 {
        self as f64
    }

    #[inline]
    fn plus_checked(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    #[inline]
    fn minus(self, other: Self) -> Option<Self> {
        self.checked_sub(other)
    }

    #[inline]
    fn times(self, count: i128) -> Option<Self> {
        self.checked_mul(count)
    }
}

impl Amount for f64 {}

impl sealed::Decode for f64 {
    const IS_FLOAT: bool = true;

    fn decode(units: i128, exponent: i32) -> Self {
        // Two steps, because 2^exponent alone may not be a normal float.
        let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
        units as f64 * power(exponent / 2) * power(exponent - exponent / 2)
    }

    fn bits(self) -> i128 {
        self.to_bits().into()
    }

    #[inline]
    fn from_bits(bits: i128) -> Self {
        f64::from_bits(bits as u64)
    }

    #[inline]
    fn real(self) -> f64 {
        self
    }

    #[inline]
    fn plus_checked(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|number| number.is_finite())
    }

    #[inline]
    fn minus(self, other: Self) -> Option<Self> {
        Some(self - other).filter(|number| number.is_finite())
    }

    #[inline]
    fn times(self, count: i128) -> Option<Self> {
        Some(self * count as f64).filter(|number| number.is_finite())
    }
}

/// A cost as a [`Column`] keeps it.
#[inline]
pub(crate) fn stated<C: Cost, N, E>(cost: C, edge: E) -> Result<i128, Error<N, E>> {
    cost.stated().ok_or(if <C::Total as sealed::Decode>::IS_FLOAT {
        Error::BadCost(edge)
    } else {
        Error::Overflow
    })
}

/// A sum that is finite and can be negated.
#[inline]
pub(crate) fn add(a: i128, b: i128) -> Result<i128, Fault> {
    a.checked_add(b).filter(|sum| sum.unsigned_abs() < INFINITE as u128 - 1).ok_or(Fault::Overflow)
}

/// Replaces each count by the sum of the counts up to and including it.
pub(crate) fn accumulate(counts: &mut [u32]) {
    let mut sum = 0;
    for count in counts {
        sum += *count;
        *count = sum;
    }
}

/// An integer that an engine computes in. Each solve takes the narrowest that cannot overflow.
pub(crate) trait Word:
    Copy
    + Send
    + Sync
    + Ord
    + Debug
    + Default
    + BitOr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;

    /// The caller knows that `value` fits.
    fn narrow(value: i128) -> Self;
    fn fitting(value: i128) -> Option<Self>;
    fn wide(self) -> i128;
    fn column(values: Vec<Self>) -> Column;
}

macro_rules! words {
    ($($type:ty => $form:ident),*) => {$(
        impl Word for $type {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MAX: Self = <$type>::MAX;

            #[inline]
            fn narrow(value: i128) -> Self {
                debug_assert!(Self::try_from(value).is_ok());
                value as $type
            }

            #[inline]
            fn fitting(value: i128) -> Option<Self> {
                Self::try_from(value).ok()
            }

            #[inline]
            fn wide(self) -> i128 {
                self.into()
            }

            fn column(values: Vec<Self>) -> Column {
                Column::$form(values.into_iter().map(Into::into).collect())
            }
        }
    )*};
}
words!(i8 => Small, i16 => Small, i32 => Small, i64 => Medium, i128 => Large);
