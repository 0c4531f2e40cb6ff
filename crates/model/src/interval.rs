//! Intervals of whole numbers, whose ends may be missing, and arithmetic that reports overflow.

use crate::Error;

/// The whole numbers from `lower` to `upper`. `None` is infinity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) lower: Option<i128>,
    pub(crate) upper: Option<i128>,
}

impl Interval {
    pub(crate) const ALL: Interval = Interval { lower: None, upper: None };

    pub(crate) fn between(lower: i128, upper: i128) -> Interval {
        Interval { lower: Some(lower), upper: Some(upper) }
    }

    pub(crate) fn point(number: i128) -> Interval {
        Interval::between(number, number)
    }

    /// Its only number, if it has just one.
    #[inline]
    pub(crate) fn fixed(self) -> Option<i128> {
        self.lower.filter(|_| self.lower == self.upper)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        matches!((self.lower, self.upper), (Some(lower), Some(upper)) if lower > upper)
    }

    #[inline]
    pub(crate) fn contains(self, number: i128) -> bool {
        self.lower.is_none_or(|lower| lower <= number) && self.upper.is_none_or(|upper| number <= upper)
    }

    /// The number in it that is nearest to this one.
    #[inline]
    pub(crate) fn clamp(self, number: i128) -> i128 {
        number.max(self.lower.unwrap_or(i128::MIN)).min(self.upper.unwrap_or(i128::MAX))
    }

    /// The end that a number of this sign points to.
    #[inline]
    pub(crate) fn end(self, sign: i128) -> Option<i128> {
        if sign > 0 { self.upper } else { self.lower }
    }

    #[inline]
    pub(crate) fn meet(self, other: Interval) -> Interval {
        let upper = match (self.upper, other.upper) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        };
        Interval { lower: self.lower.max(other.lower), upper }
    }

    #[inline]
    fn map(self, change: impl Fn(i128) -> Result<i128, Error>) -> Result<Interval, Error> {
        Ok(Interval {
            lower: self.lower.map(&change).transpose()?,
            upper: self.upper.map(&change).transpose()?,
        })
    }

    #[inline]
    pub(crate) fn plus(self, number: i128) -> Result<Interval, Error> {
        self.map(|end| plus(end, number))
    }

    /// The sums of a number from each.
    pub(crate) fn sum(self, other: Interval) -> Result<Interval, Error> {
        let add = |a: Option<i128>, b| a.zip(b).map(|(a, b)| plus(a, b)).transpose();
        Ok(Interval { lower: add(self.lower, other.lower)?, upper: add(self.upper, other.upper)? })
    }

    pub(crate) fn width(self) -> Option<i128> {
        Some(self.upper? - self.lower?)
    }

    /// The factor is not 0.
    #[inline]
    pub(crate) fn times(self, factor: i128) -> Result<Interval, Error> {
        let Interval { lower, upper } = self.map(|end| times(end, factor))?;
        Ok(if factor > 0 { Interval { lower, upper } } else { Interval { lower: upper, upper: lower } })
    }

    /// The numbers whose product with `divisor` lies in it.
    #[inline]
    pub(crate) fn over(self, divisor: i128) -> Interval {
        let negate = |end: Option<i128>| end.map(|end| -end);
        let Interval { lower, upper } = if divisor > 0 {
            self
        } else {
            Interval { lower: negate(self.upper), upper: negate(self.lower) }
        };
        match divisor.abs() {
            1 => Interval { lower, upper },
            size => Interval {
                lower: lower.map(|lower| -(-lower).div_euclid(size)),
                upper: upper.map(|upper| upper.div_euclid(size)),
            },
        }
    }
}

/// Every number stays below 2¹²⁴ in size, so a few of them can be added or negated with no further check.
#[inline]
pub(crate) fn fitting(number: Option<i128>) -> Result<i128, Error> {
    number.filter(|number| number.unsigned_abs() < 1 << 124).ok_or(Error::Overflow)
}

#[inline]
pub(crate) fn plus(a: i128, b: i128) -> Result<i128, Error> {
    fitting(a.checked_add(b))
}

#[inline]
pub(crate) fn times(a: i128, b: i128) -> Result<i128, Error> {
    match (i32::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Ok(i128::from(a) * i128::from(b)),
        _ => fitting(a.checked_mul(b)),
    }
}

/// The greatest common divisor, which is 0 only for two zeros.
#[inline]
pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.abs(), b.abs());
    while b != 0 && a != 1 {
        (a, b) = if a == 0 { (b, 0) } else { (b, a % b) };
    }
    a
}

pub(crate) fn power_of_ten(exponent: u32) -> Result<i128, Error> {
    fitting(10i128.checked_pow(exponent))
}
