//! The arithmetic of checks on costs: exact for integers, and within a tolerance for floats.

use std::cmp::Ordering;

use crate::{Amount, Cost};

/// The cost as a total, unless it is NaN, infinite or too large.
#[inline]
pub(super) fn total_of<C: Cost>(cost: C) -> Option<C::Total> {
    use crate::number::sealed::Decode;
    cost.stated().map(C::Total::from_bits)
}

/// Learns how closely prices can be expected to fit a problem's costs. It never looks at the prices, so an
/// answer cannot widen its own tolerance.
#[derive(Clone, Copy, Default)]
pub(super) struct Sizes {
    largest: f64,
    /// The greatest size of a cost that is used or negative.
    needed: f64,
}

impl Sizes {
    #[inline]
    pub(super) fn note<A: Amount>(&mut self, cost: A, is_used: bool) {
        if A::IS_FLOAT {
            self.largest = self.largest.max(cost.real().abs());
            if is_used || cost.real() < 0.0 {
                self.needed = self.needed.max(cost.real().abs());
            }
        }
    }

    pub(super) fn tolerance(self, nodes: usize) -> Tolerance {
        let nodes = nodes as f64 + 1.0;
        let scale =
            if self.needed > 0.0 { self.largest.min(64.0 * nodes * self.needed) } else { self.largest };
        Tolerance(scale.max(f64::MIN_POSITIVE) * (16.0 * f64::EPSILON * nodes))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tolerance(f64);

impl Tolerance {
    /// How `cost` compares with `upper - lower - rest`. `None` if that is not a number or does not fit.
    ///
    /// Only `upper` and `lower` may be far greater than the result, so floats lose nothing that matters.
    #[inline]
    pub(super) fn compare<A: Amount>(self, cost: A, [upper, lower, rest]: [A; 3]) -> Option<Ordering> {
        let target = upper.minus(lower)?.minus(rest)?;
        if A::IS_FLOAT && (cost.real() - target.real()).abs() <= self.0 {
            return Some(Ordering::Equal);
        }
        cost.partial_cmp(&target)
    }

    /// How `cost` compares with `bonus` less two prices that are not negative.
    #[inline]
    pub(super) fn compare_with_prices<A: Amount>(
        self,
        cost: A,
        bonus: A,
        [a, b]: [A; 2],
    ) -> Option<Ordering> {
        self.compare(cost, if a > b { [bonus, a, b] } else { [bonus, b, a] })
    }
}
