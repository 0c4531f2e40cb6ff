//! Variables, rows, and the sums that are written with them.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use base::Number;

use crate::Error;

macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// Its number, from 0 in the order of adding.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The one with this number. A model refuses a number that it does not have.
            #[inline]
            pub fn from_index(index: usize) -> Self {
                $name(u32::try_from(index).unwrap_or(u32::MAX))
            }
        }
    };
}

numbered! {
    /// A variable of a [`Model`](crate::Model).
    Variable
}

numbered! {
    /// A row of a [`Model`](crate::Model): a sum that must lie between two limits.
    Row
}

/// Multiples of variables, and a constant. It is written with `+`, `-` and `*`, such as `8 * x + 6 * y - 1`.
///
/// If a number outgrows 128 bits, the model that is given the sum says so.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    terms: Vec<(Variable, Number)>,
    constant: Number,
    has_overflowed: bool,
}

impl Sum {
    /// Adds a multiple of a variable, which may be in the sum already.
    #[inline]
    pub fn add_term(&mut self, variable: Variable, coefficient: Number) {
        self.terms.push((variable, coefficient));
    }

    /// The variables with their coefficients, as they were added.
    pub fn terms(&self) -> &[(Variable, Number)] {
        &self.terms
    }

    /// The part that holds no variable.
    pub fn constant(&self) -> Number {
        self.constant
    }

    pub(crate) fn exact(self) -> Result<(Vec<(Variable, Number)>, Number), Error> {
        if self.has_overflowed { Err(Error::Overflow) } else { Ok((self.terms, self.constant)) }
    }
}

fn replace(number: &mut Number, by: Option<Number>, has_overflowed: &mut bool) {
    *has_overflowed |= by.is_none();
    *number = by.unwrap_or_default();
}

impl From<Variable> for Sum {
    fn from(variable: Variable) -> Sum {
        Sum { terms: vec![(variable, Number::ONE)], ..Sum::default() }
    }
}

impl From<Number> for Sum {
    fn from(constant: Number) -> Sum {
        Sum { constant, ..Sum::default() }
    }
}

impl From<i128> for Sum {
    fn from(constant: i128) -> Sum {
        Number::from(constant).into()
    }
}

impl FromIterator<(Variable, Number)> for Sum {
    fn from_iter<I: IntoIterator<Item = (Variable, Number)>>(terms: I) -> Sum {
        Sum { terms: terms.into_iter().collect(), ..Sum::default() }
    }
}

impl<T: Into<Sum>> std::iter::Sum<T> for Sum {
    fn sum<I: Iterator<Item = T>>(parts: I) -> Sum {
        parts.fold(Sum::default(), Add::add)
    }
}

impl<T: Into<Sum>> AddAssign<T> for Sum {
    fn add_assign(&mut self, other: T) {
        let other = other.into();
        self.terms.extend(other.terms);
        let constant = self.constant.checked_add(other.constant).filter(|_| !other.has_overflowed);
        replace(&mut self.constant, constant, &mut self.has_overflowed);
    }
}

impl<T: Into<Sum>> SubAssign<T> for Sum {
    fn sub_assign(&mut self, other: T) {
        *self += -other.into();
    }
}

impl Mul<Sum> for Number {
    type Output = Sum;

    fn mul(self, mut sum: Sum) -> Sum {
        for number in sum.terms.iter_mut().map(|term| &mut term.1).chain([&mut sum.constant]) {
            replace(number, number.checked_mul(self), &mut sum.has_overflowed);
        }
        sum
    }
}

impl Mul<Variable> for Number {
    type Output = Sum;

    fn mul(self, variable: Variable) -> Sum {
        Sum::from_iter([(variable, self)])
    }
}

macro_rules! operators {
    ($($operand:ty),+) => {$(
        impl<T: Into<Sum>> Add<T> for $operand {
            type Output = Sum;

            fn add(self, other: T) -> Sum {
                let mut sum = Sum::from(self);
                sum.add_assign(other);
                sum
            }
        }

        impl<T: Into<Sum>> Sub<T> for $operand {
            type Output = Sum;

            fn sub(self, other: T) -> Sum {
                self.add(other.into().neg())
            }
        }

        impl Neg for $operand {
            type Output = Sum;

            fn neg(self) -> Sum {
                -1 * self
            }
        }

        impl Mul<$operand> for i128 {
            type Output = Sum;

            fn mul(self, operand: $operand) -> Sum {
                Number::from(self) * operand
            }
        }
    )+};
}

operators!(Variable, Sum);

/// What a goal seeks the most or the least of: a sum, and perhaps some squares.
#[derive(Clone, Debug, Default)]
pub struct Objective {
    pub(crate) linear: Sum,
    pub(crate) squares: Vec<(Number, Sum)>,
}

impl Objective {
    /// Adds `weight` times the square of a sum of integer variables. The square must be a cost: its weight is
    /// positive in a goal that minimises, and negative in one that maximises.
    #[must_use]
    pub fn square(mut self, weight: impl Into<Number>, of: impl Into<Sum>) -> Objective {
        self.squares.push((weight.into(), of.into()));
        self
    }
}

impl<T: Into<Sum>> From<T> for Objective {
    fn from(linear: T) -> Objective {
        Objective { linear: linear.into(), squares: Vec::new() }
    }
}
