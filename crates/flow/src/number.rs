//! The number types that callers give and get, and those that the engines compute in.

use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use crate::column::{Column, INFINITE};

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

/// A type that costs, weights and supplies can have: any integer type.
pub trait Integer: Copy + sealed::Widen {}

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

    fn from_bits(bits: i128) -> Self {
        bits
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

    fn from_bits(bits: i128) -> Self {
        f64::from_bits(bits as u64)
    }
}

/// An integer that an engine computes in. Each solve takes the narrowest that cannot overflow.
pub(crate) trait Word:
    Copy + Ord + Debug + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self> + AddAssign + SubAssign
{
    const ZERO: Self;
    const MAX: Self;

    /// The caller knows that `value` fits.
    fn narrow(value: i128) -> Self;
    fn wide(self) -> i128;
    fn column(values: Vec<Self>) -> Column;
}

macro_rules! words {
    ($($type:ty => $form:ident),*) => {$(
        impl Word for $type {
            const ZERO: Self = 0;
            const MAX: Self = <$type>::MAX;

            #[inline]
            fn narrow(value: i128) -> Self {
                debug_assert!(Self::try_from(value).is_ok());
                value as $type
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
words!(i16 => Small, i32 => Small, i64 => Medium, i128 => Large);
