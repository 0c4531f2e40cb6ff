//! Exact decimal numbers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// The most decimal places that 128 bits can scale by.
pub const MAX_DECIMALS: u32 = 38;

/// An exact decimal number. It prints with no exponent and no needless zeros.
///
/// ```
/// use base::Number;
///
/// let number: Number = "1.250e1".parse()?;
/// assert_eq!((number.to_string(), number.in_units(3)), ("12.5".to_owned(), Some(12_500)));
/// # Ok::<(), base::NumberError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Number {
    /// Not a multiple of ten unless `decimals` is 0, so that equal numbers are equal in form.
    units: i128,
    decimals: u32,
}

/// Why a text is not a [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// It is not written as a number.
    #[error("it is not a number")]
    Malformed,
    /// It has too many digits.
    #[error("it is too large or too precise for 128 bits")]
    OutOfRange,
}

impl Number {
    /// 0.
    pub const ZERO: Number = Number { units: 0, decimals: 0 };
    /// 1.
    pub const ONE: Number = Number { units: 1, decimals: 0 };

    /// The number `units` / 10^`decimals`.
    #[inline]
    pub fn new(mut units: i128, mut decimals: u32) -> Number {
        while decimals > 0 && units % 10 == 0 {
            (units, decimals) = (units / 10, if units == 0 { 0 } else { decimals - 1 });
        }
        Number { units, decimals }
    }

    /// The decimal places that it needs.
    #[inline]
    pub fn decimals(self) -> u32 {
        self.decimals
    }

    /// The number without its decimal point.
    #[inline]
    pub fn units(self) -> i128 {
        self.units
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        // Reading the digits rounds once, where a division would round twice.
        format!("{}e-{}", self.units, self.decimals).parse().unwrap_or(f64::NAN)
    }

    /// The number times 10^`decimals`, if that is whole and fits.
    #[inline]
    pub fn in_units(self, decimals: u32) -> Option<i128> {
        match decimals.checked_sub(self.decimals)? {
            0 => Some(self.units),
            more => self.units.checked_mul(10i128.checked_pow(more)?),
        }
    }

    /// The sum, if it fits.
    #[inline]
    pub fn checked_add(self, other: Number) -> Option<Number> {
        let decimals = self.decimals.max(other.decimals);
        Some(Number::new(self.in_units(decimals)?.checked_add(other.in_units(decimals)?)?, decimals))
    }

    /// The difference, if it fits.
    #[inline]
    pub fn checked_sub(self, other: Number) -> Option<Number> {
        self.checked_add(other.checked_neg()?)
    }

    /// The opposite, if it fits.
    #[inline]
    pub fn checked_neg(self) -> Option<Number> {
        Some(Number { units: self.units.checked_neg()?, ..self })
    }

    /// The product, if it fits.
    #[inline]
    pub fn checked_mul(self, other: Number) -> Option<Number> {
        let product = Number::new(self.units.checked_mul(other.units)?, self.decimals + other.decimals);
        (product.decimals <= MAX_DECIMALS).then_some(product)
    }

    /// The greatest whole number that is no greater.
    pub fn floor(self) -> i128 {
        10i128
            .checked_pow(self.decimals)
            .map_or(-i128::from(self.units < 0), |one| self.units.div_euclid(one))
    }

    /// The least whole number that is no less.
    pub fn ceil(self) -> i128 {
        self.floor() + i128::from(self.decimals > 0)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.decimals > other.decimals {
            return other.cmp(self).reverse();
        }
        match self.in_units(other.decimals) {
            Some(units) => units.cmp(&other.units),
            None if self.units == 0 => 0.cmp(&other.units),
            // In the other's units it is beyond 128 bits, so its sign decides.
            None => self.units.cmp(&0),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i128> for Number {
    fn from(units: i128) -> Self {
        Number { units, decimals: 0 }
    }
}

impl FromStr for Number {
    type Err = NumberError;

    /// Reads an optional sign, digits with an optional point, and an optional exponent.
    fn from_str(text: &str) -> Result<Self, NumberError> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(i128::from(whole).into());
        }
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = |text| str::strip_prefix(text, ['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = unsigned(mantissa).split_once('.').unwrap_or((unsigned(mantissa), ""));
        if whole.len() + fraction.len() == 0
            || unsigned(exponent).is_empty()
            || ![whole, fraction, unsigned(exponent)].into_iter().all(is_digits)
        {
            return Err(NumberError::Malformed);
        }
        let fraction = fraction.trim_end_matches('0');
        let exact = || {
            let append = |units: i128, digit: u8| units.checked_mul(10)?.checked_add((digit - b'0').into());
            let units = whole.bytes().chain(fraction.bytes()).try_fold(0, append)?;
            let units = if mantissa.starts_with('-') { -units } else { units };
            let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
            let places = u32::try_from(shift.abs()).ok()?;
            let number = if shift < 0 {
                Number::new(units, places)
            } else {
                Number::from(units).in_units(places)?.into()
            };
            (number.decimals <= MAX_DECIMALS).then_some(number)
        };
        exact().ok_or(NumberError::OutOfRange)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decimals == 0 {
            return self.units.fmt(out);
        }
        let digits = format!("{:01$}", self.units.unsigned_abs(), self.decimals.min(1000) as usize + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.decimals.min(1000) as usize);
        out.pad_integral(self.units >= 0, "", &format!("{whole}.{fraction}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_order_by_value_and_round_once() {
        let texts = ["-1e38", "-2.5", "-1e-38", "0", "1e-38", "0.1", "0.25", "3", "1e38"];
        let numbers = texts.map(|text| text.parse::<Number>().unwrap());
        for (position, (number, text)) in numbers.iter().zip(texts).enumerate() {
            assert_eq!(number.to_f64(), text.parse::<f64>().unwrap());
            for (other_position, other) in numbers.iter().enumerate() {
                assert_eq!(number.cmp(other), position.cmp(&other_position), "{number} and {other}");
            }
        }
    }

    #[test]
    fn arithmetic_is_exact_or_refused() {
        let [a, b, huge] = ["-2.5", "0.04", "1e38"].map(|text| text.parse::<Number>().unwrap());
        let results = [a.checked_add(b), a.checked_sub(b), a.checked_mul(b)];
        assert_eq!(results.map(|number| number.unwrap().to_string()), ["-2.46", "-2.54", "-0.1"]);
        assert_eq!([a.floor(), a.ceil(), b.floor(), b.ceil()], [-3, -2, 0, 1]);
        assert_eq!([huge.checked_add(huge), huge.checked_add(b), huge.checked_mul(a)], [None; 3]);
    }

    #[test]
    fn texts_are_read_exactly() {
        for (text, shown) in [
            ("5.0", "5"),
            ("-.050", "-0.05"),
            ("+1e3", "1000"),
            ("120E-2", "1.2"),
            ("-0.0", "0"),
            ("7.", "7"),
        ] {
            assert_eq!(text.parse::<Number>().unwrap().to_string(), shown);
        }
        for text in ["", ".", "-", "1e", "1.2.3", "--1", "inf", "1 0", "e5", "1e+-2"] {
            assert_eq!(text.parse::<Number>(), Err(NumberError::Malformed), "{text}");
        }
        for text in ["1e39", "1e-39", "1e99999999999", &"9".repeat(39)] {
            assert_eq!(text.parse::<Number>(), Err(NumberError::OutOfRange), "{text}");
        }
    }
}
