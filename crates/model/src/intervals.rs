//! Long lists of intervals, most of which are alike or small.

use base::memory::{collected, push};

use crate::Error;
use crate::interval::Interval;

/// An interval for each item.
#[derive(Clone, Debug)]
pub(crate) enum Intervals {
    /// So many of one.
    Same(usize, Interval),
    /// The extremes of the type stand for missing ends.
    Narrow(Vec<[i32; 2]>),
    Wide(Vec<[i128; 2]>),
}

impl Default for Intervals {
    fn default() -> Self {
        Intervals::Same(0, Interval::ALL)
    }
}

#[inline(always)]
fn narrowed(interval: Interval) -> Option<[i32; 2]> {
    let small = |end: i128| i32::try_from(end).ok().filter(|&end| end != i32::MIN && end != i32::MAX);
    Some([interval.lower.map_or(Some(i32::MIN), small)?, interval.upper.map_or(Some(i32::MAX), small)?])
}

fn widened(interval: Interval) -> [i128; 2] {
    [interval.lower.unwrap_or(i128::MIN), interval.upper.unwrap_or(i128::MAX)]
}

impl Intervals {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Intervals::Same(len, _) => *len,
            Intervals::Narrow(list) => list.len(),
            Intervals::Wide(list) => list.len(),
        }
    }

    pub(crate) fn has_empty(&self) -> bool {
        match self {
            Intervals::Same(len, interval) => *len > 0 && interval.is_empty(),
            Intervals::Narrow(list) => list.iter().any(|[lower, upper]| lower > upper),
            Intervals::Wide(list) => list.iter().any(|[lower, upper]| lower > upper),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, item: usize) -> Interval {
        match self {
            Intervals::Same(_, interval) => *interval,
            Intervals::Narrow(list) => {
                let [lower, upper] = list[item];
                Interval {
                    lower: (lower != i32::MIN).then_some(lower.into()),
                    upper: (upper != i32::MAX).then_some(upper.into()),
                }
            }
            Intervals::Wide(list) => {
                let [lower, upper] = list[item];
                Interval {
                    lower: (lower != i128::MIN).then_some(lower),
                    upper: (upper != i128::MAX).then_some(upper),
                }
            }
        }
    }

    /// Both ends of an item's interval, if it has them and they are kept in 32 bits.
    #[inline(always)]
    pub(crate) fn small(&self, item: usize) -> Option<[i32; 2]> {
        let ends = match self {
            Intervals::Same(_, interval) => narrowed(*interval)?,
            Intervals::Narrow(list) => list[item],
            Intervals::Wide(_) => return None,
        };
        (ends[0] != i32::MIN && ends[1] != i32::MAX).then_some(ends)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, interval: Interval) -> Result<(), Error> {
        match self {
            Intervals::Same(len, same) if *same == interval => *len += 1,
            Intervals::Narrow(list) if let Some(ends) = narrowed(interval) => push(list, ends)?,
            _ => self.push_wider(interval)?,
        }
        Ok(())
    }

    fn push_wider(&mut self, interval: Interval) -> Result<(), Error> {
        match self {
            Intervals::Same(0, _) => *self = Intervals::Same(1, interval),
            Intervals::Wide(list) => push(list, widened(interval))?,
            _ => {
                self.widen()?;
                self.push(interval)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, item: usize, interval: Interval) -> Result<(), Error> {
        match self {
            Intervals::Narrow(list) if let Some(ends) = narrowed(interval) => list[item] = ends,
            _ => self.set_wider(item, interval)?,
        }
        Ok(())
    }

    fn set_wider(&mut self, item: usize, interval: Interval) -> Result<(), Error> {
        match self {
            Intervals::Same(_, same) if *same == interval => {}
            Intervals::Wide(list) => list[item] = widened(interval),
            _ => {
                self.widen()?;
                self.set(item, interval)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self) -> Result<(), Error> {
        *self = match *self {
            Intervals::Same(len, same) if let Some(ends) = narrowed(same) => {
                Intervals::Narrow(collected(std::iter::repeat_n(ends, len))?)
            }
            _ => Intervals::Wide(collected((0..self.len()).map(|item| widened(self.get(item))))?),
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::{Interval, Intervals};

    #[test]
    fn each_interval_comes_back_whatever_came_before() {
        let extremes =
            [i32::MIN, i32::MAX].map(i128::from).into_iter().flat_map(|end| [end - 1, end, end + 1]);
        let ends = Vec::from_iter(extremes.chain([0, 1, 1 << 100]).map(Some).chain([None]));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut list, mut plain) = (Intervals::default(), Vec::new());
            for _ in 0..5 {
                let interval =
                    Interval { lower: ends[rng.usize(..ends.len())], upper: ends[rng.usize(..ends.len())] };
                if plain.is_empty() || rng.bool() {
                    list.push(interval).unwrap();
                    plain.push(interval);
                } else {
                    let item = rng.usize(..plain.len());
                    list.set(item, interval).unwrap();
                    plain[item] = interval;
                }
                assert_eq!(Vec::from_iter((0..list.len()).map(|item| list.get(item))), plain);
                assert_eq!(list.has_empty(), plain.iter().any(|interval| interval.is_empty()));
            }
        }
    }
}
