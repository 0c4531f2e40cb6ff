//! The number in each cell of a table, in as few bytes as hold them all.

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::Numbers;

use crate::error::{Error, Result};
use crate::watch::Watch;

/// The weights of a board, in units of their last decimal place, must sum to less than this.
const MOST_TOTAL: u128 = 1 << 124;

/// The digits of a double that are never noise.
const SURE_DIGITS: i32 = 15;

/// A number or none for each cell, all in units of the same decimal place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weights {
    units: Numbers,
    decimals: u32,
    /// A bit for each cell without a number, up to the last such cell.
    holes: Vec<u64>,
    /// A warning, if they had to be rounded.
    pub(crate) rounding: Option<Error>,
}

impl Weights {
    /// A number for every cell.
    pub(crate) fn new(units: Numbers, decimals: u32) -> Weights {
        Weights { units, decimals, ..Weights::default() }
    }

    /// Replaces the number in one of a board's `cells`.
    pub(crate) fn set(&mut self, index: usize, number: Option<Number>, cells: usize) -> Result<()> {
        if self.is_empty() && number.is_none() {
            return Ok(());
        }
        while self.units.len() < cells {
            self.push_hole()?;
        }
        let Some(number) = number else { return self.mark_hole(index) };
        let decimals = self.decimals.max(number.decimals());
        let units = number.in_units(decimals).ok_or_else(overflow)?;
        self.units = self.rescaled(decimals, &Watch::default())?.ok_or_else(overflow)?;
        self.decimals = decimals;
        if let Some(word) = self.holes.get_mut(index / 64) {
            *word &= !(1 << (index % 64));
        }
        Ok(self.units.set(index, units)?)
    }

    /// Whether the board has no numbers at all.
    pub(crate) fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    pub(crate) fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The number in a cell, times 10^`decimals`.
    #[inline]
    pub(crate) fn units(&self, index: usize) -> Option<i128> {
        let is_hole = self.holes.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1);
        (index < self.units.len() && !is_hole).then(|| self.units.get(index))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Option<i128>> {
        (0..self.units.len()).map(|index| self.units(index))
    }

    /// The weights for a board, in units of a decimal place that is no coarser than their own.
    /// `otherwise` gives the weight of a cell without a number.
    pub(crate) fn into_units(
        mut self,
        decimals: u32,
        otherwise: impl Fn(usize) -> i128,
        watch: &Watch,
    ) -> Result<Numbers> {
        self.units = self.rescaled(decimals, watch)?.ok_or_else(overflow)?;
        for (number, mut word) in self.holes.into_iter().enumerate() {
            while word != 0 {
                let index = 64 * number + word.trailing_zeros() as usize;
                self.units.set(index, otherwise(index))?;
                word &= word - 1;
            }
            watch.tick(64)?;
        }
        Ok(self.units)
    }

    /// Takes the units out, in a finer decimal place. If one of them does not fit in it, they all stay.
    fn rescaled(&mut self, decimals: u32, watch: &Watch) -> Result<Option<Numbers>> {
        if decimals == self.decimals {
            return Ok(Some(std::mem::take(&mut self.units)));
        }
        let Some(factor) = 10i128.checked_pow(decimals - self.decimals) else { return Ok(None) };
        let mut finer = Numbers::default();
        for units in self.units.iter() {
            let Some(units) = units.checked_mul(factor) else { return Ok(None) };
            finer.push(units)?;
            watch.tick(1)?;
        }
        Ok(Some(finer))
    }

    fn push_hole(&mut self) -> Result<()> {
        self.mark_hole(self.units.len())?;
        Ok(self.units.push(0)?)
    }

    fn mark_hole(&mut self, index: usize) -> Result<()> {
        if let Some(more) = (index / 64 + 1).checked_sub(self.holes.len()) {
            self.holes.try_reserve(more)?;
            self.holes.resize(index / 64 + 1, 0);
        }
        self.holes[index / 64] |= 1 << (index % 64);
        Ok(())
    }
}

fn overflow() -> Error {
    gridflow_reduce::Error::Overflow.into()
}

/// Collects weights exactly for as long as 128 bits allow, and otherwise rounds them all at the end.
pub(crate) struct Collector<'a> {
    cells: usize,
    /// Stands in for the units of `exact` while all are whole and small, which is much quicker to fill.
    wholes: Option<Vec<i32>>,
    exact: Weights,
    /// Takes over from `exact` once the numbers have no common unit.
    loose: Option<Vec<Option<Number>>>,
    watch: &'a Watch,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(cells: usize, watch: &'a Watch) -> Result<Self> {
        let mut wholes = Vec::new();
        wholes.try_reserve_exact(cells)?;
        Ok(Collector { cells, wholes: Some(wholes), exact: Weights::default(), loose: None, watch })
    }

    /// All of these at once.
    pub(crate) fn collect(
        cells: usize,
        numbers: impl IntoIterator<Item = Option<Number>>,
        watch: &'a Watch,
    ) -> Result<Weights> {
        let mut collector = Collector::new(cells, watch)?;
        for number in numbers {
            collector.push(number)?;
            watch.tick(1)?;
        }
        collector.finish()
    }

    /// Takes all of these, or none once another sort of number has occurred. Returns how many it took.
    #[inline]
    pub(crate) fn push_wholes(&mut self, numbers: impl Iterator<Item = i32>) -> usize {
        let Some(wholes) = &mut self.wholes else { return 0 };
        let before = wholes.len();
        wholes.extend(numbers);
        wholes.len() - before
    }

    /// Takes `units` / 10^`decimals`, mostly without a 128-bit division.
    #[inline]
    pub(crate) fn push_short(&mut self, units: i128, decimals: u32) -> Result<()> {
        if self.wholes.is_none()
            && self.loose.is_none()
            && let Some(more) = self.exact.decimals.checked_sub(decimals)
            && let Some(units) = 10i128.checked_pow(more).and_then(|factor| units.checked_mul(factor))
        {
            return Ok(self.exact.units.push(units)?);
        }
        self.push(Some(Number::new(units, decimals)))
    }

    pub(crate) fn push(&mut self, number: Option<Number>) -> Result<()> {
        if let Some(wholes) = &mut self.wholes
            && let Some(whole) = number.map_or(Some(0), |number| number.in_units(0)?.try_into().ok())
        {
            if number.is_none() {
                self.exact.mark_hole(wholes.len())?;
            }
            wholes.push(whole);
            return Ok(());
        }
        self.settle();
        if self.loose.is_none() {
            let Some(number) = number else { return self.exact.push_hole() };
            if number.decimals() > self.exact.decimals
                && let Some(finer) = self.exact.rescaled(number.decimals(), self.watch)?
            {
                self.exact.units = finer;
                self.exact.decimals = number.decimals();
            }
            if let Some(units) = number.in_units(self.exact.decimals) {
                return Ok(self.exact.units.push(units)?);
            }
        }
        self.loosen()?.push(number);
        Ok(())
    }

    /// Takes a number that had to be rounded to fit at all.
    pub(crate) fn push_rounded(&mut self, number: Number) -> Result<()> {
        self.loosen()?.push(Some(number));
        Ok(())
    }

    fn settle(&mut self) {
        if let Some(wholes) = self.wholes.take() {
            self.exact.units = wholes.into();
        }
    }

    fn loosen(&mut self) -> Result<&mut Vec<Option<Number>>> {
        self.settle();
        if self.loose.is_none() {
            let exact = std::mem::take(&mut self.exact);
            let mut loose = Vec::new();
            loose.try_reserve_exact(self.cells)?;
            for units in exact.iter() {
                loose.push(units.map(|units| Number::new(units, exact.decimals)));
                self.watch.tick(1)?;
            }
            self.loose = Some(loose);
        }
        Ok(self.loose.get_or_insert_default())
    }

    pub(crate) fn finish(mut self) -> Result<Weights> {
        self.settle();
        if self.loose.is_none() && (self.exact.decimals == 0 || self.sum_fits()) {
            return Ok(self.exact);
        }
        let loose = std::mem::take(self.loosen()?);
        let decimals = decimals_to_keep(&loose).ok_or_else(overflow)?;
        let mut rounded = Collector::new(loose.len(), self.watch)?;
        for number in loose {
            rounded.push(number.map(|number| round(number, decimals)))?;
            self.watch.tick(1)?;
        }
        rounded.settle();
        if rounded.loose.is_some() {
            return Err(overflow());
        }
        let warning = Error::new(format!(
            "the weights have too many digits to add exactly, so they are rounded to {decimals} decimal places"
        ));
        Ok(Weights {
            rounding: Some(warning.cure("round them yourself to the places that matter")),
            ..rounded.exact
        })
    }

    /// A cell without a number counts as 1, the weight that its tile has by default.
    fn sum_fits(&self) -> bool {
        let one = 10u128.saturating_pow(self.exact.decimals);
        let sizes = self.exact.iter().map(|units| units.map_or(one, i128::unsigned_abs));
        sizes.fold(0, u128::saturating_add) < MOST_TOTAL
    }
}

/// Fifteen places, or fifteen digits of the largest number if that is more, as far as the sum has room for them.
/// `None` if even the largest would be lost, or if the trouble is no noise but short numbers of very different sizes.
fn decimals_to_keep(numbers: &[Option<Number>]) -> Option<u32> {
    let mut largest = 0.0f64;
    let mut total = 1.0;
    let mut has_noise = false;
    for number in numbers {
        match number {
            Some(number) => {
                let digits = number.in_units(number.decimals())?.unsigned_abs() as f64;
                let size = digits / 10f64.powi(number.decimals() as i32);
                has_noise |= number.decimals() > 0 && digits >= 10f64.powi(SURE_DIGITS - 1);
                largest = largest.max(size);
                total += size;
            }
            None => total += 1.0,
        }
    }
    if !has_noise && largest >= 10f64.powi(SURE_DIGITS) {
        return None;
    }
    let leading_zeros = (-largest.log10()).clamp(0.0, 100.0) as i32;
    let room = (MOST_TOTAL as f64 / 2.0 / total).log10().floor() as i32;
    let decimals = room.min(SURE_DIGITS + leading_zeros);
    u32::try_from(decimals).ok().filter(|_| decimals >= leading_zeros)
}

/// Halves go away from zero.
fn round(number: Number, decimals: u32) -> Number {
    let Some(dropped) = number.decimals().checked_sub(decimals).filter(|&dropped| dropped > 0) else {
        return number;
    };
    let units = number.in_units(number.decimals()).unwrap_or_default();
    let tenths = 10i128.checked_pow(dropped - 1).map_or(0, |factor| units / factor);
    Number::new(tenths / 10 + tenths % 10 / 5, decimals)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collected(texts: &[&str]) -> Result<(Vec<String>, bool)> {
        let watch = Watch::default();
        let mut collector = Collector::new(texts.len(), &watch)?;
        for text in texts {
            collector.push(text.parse().ok())?;
        }
        let numbers = collector.finish()?;
        let shown = |units: Option<i128>| units.map(|units| Number::new(units, numbers.decimals).to_string());
        Ok((
            numbers.iter().map(|units| shown(units).unwrap_or_default()).collect(),
            numbers.rounding.is_some(),
        ))
    }

    #[test]
    fn numbers_stay_exact_through_every_change_of_width_and_unit() {
        let mut texts =
            ["7", "", "-2147483648", "0.5", "-9223372036854775808", "0.000000000001", "2147483647"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            rng.shuffle(&mut texts);
            let some = &texts[..rng.usize(1..=texts.len())];
            let (shown, is_rounded) = collected(some).unwrap();
            assert!(shown == some && !is_rounded, "{some:?} became {shown:?}");
        }
    }

    #[test]
    fn only_numbers_that_do_not_fit_together_are_rounded() {
        let (shown, is_rounded) =
            collected(&["6.123233995736766e-17", "", "-0.1234567890123455", "9e7"]).unwrap();
        assert!(shown == ["0", "", "-0.123456789012346", "90000000"] && is_rounded, "{shown:?}");
        assert!(!collected(&["6.123233995736766e-17", "1"]).unwrap().1);
        assert!(collected(&["1e38", "0.5"]).is_err());
    }
}
