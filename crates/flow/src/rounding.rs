//! Turns float costs into integers, so that no engine ever rounds. [`Cost`](crate::Cost) states the guarantee.

use crate::column::Column;
use crate::error::Fault;
use crate::number::Amount;
use crate::number::sealed::Decode;

/// The bits that the cost of a path through all nodes may take, so that the engines run in 64 bits.
const PATH_BITS: u32 = 55;

/// Solving again pays if it makes the unit this many times as fine.
const GAIN: f64 = 16.0;

/// The unit that costs are counted in, a power of two, and the ceiling that greater costs are cut down to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounding {
    ceiling: f64,
    exponent: i32,
    /// Their product is the inverse of the unit, which need not be a float itself.
    factors: [f64; 2],
}

impl Rounding {
    /// The finest unit in which `steps` times `ceiling` takes at most `bits`. No cost is below `-ceiling`.
    pub(crate) fn new(ceiling: f64, steps: usize, bits: u32) -> Self {
        let magnitude = (ceiling.to_bits() >> 52) as i32 - 1022;
        let exponent = magnitude + steps.next_power_of_two().ilog2() as i32 - bits as i32;
        let factors = [exponent / 2, exponent - exponent / 2].map(|part| f64::decode(1, -part));
        Rounding { ceiling, exponent, factors }
    }

    /// The cost in units, before its fraction is dropped.
    #[inline]
    pub(crate) fn units(&self, cost: f64) -> f64 {
        cost.min(self.ceiling) * self.factors[0] * self.factors[1]
    }

    /// The unit is two to this power.
    pub(crate) fn exponent(&self) -> i32 {
        self.exponent
    }

    /// A much lower ceiling that changes no optimum, if there is one. `needed` bounds the size of the costs that
    /// some solution uses, and of all negative costs.
    ///
    /// Another solution differs from that one by cycles of at most `nodes` edges. A cycle that adds an edge at
    /// the new ceiling saves less on its other edges than that edge costs.
    pub(crate) fn lower_ceiling(&self, needed: f64, nodes: usize) -> Option<f64> {
        Some(2.0 * nodes as f64 * needed).filter(|&ceiling| ceiling > 0.0 && GAIN * ceiling < self.ceiling)
    }
}

pub(crate) struct Solved<T, A> {
    pub(crate) solution: T,
    /// By the costs as they were stated.
    pub(crate) total: A,
    /// The solution's prices count units of two to this power.
    pub(crate) exponent: i32,
    /// The costs that it was found for, if they are rounded floats.
    pub(crate) rounded: Option<Column>,
}

/// Calls `engine` on whole costs. `amount` tells how often a solution pays the cost at each place.
pub(crate) fn solve<A: Amount, T, X: From<Fault>>(
    costs: &Column,
    nodes: usize,
    mut engine: impl FnMut(&Column) -> Result<T, X>,
    amount: impl Fn(&T, usize) -> i128,
) -> Result<Solved<T, A>, X> {
    let total = |solution: &T| {
        let mut total = A::from_bits(0);
        for place in 0..costs.len() {
            let count = amount(solution, place);
            if count != 0 {
                let paid = A::from_bits(costs.get(place)).times(count);
                total = paid.and_then(|paid| total.plus_checked(paid)).ok_or(Fault::Overflow)?;
            }
        }
        Ok::<A, Fault>(total)
    };
    if !A::IS_FLOAT {
        let solution = engine(costs)?;
        return Ok(Solved { total: total(&solution)?, solution, exponent: 0, rounded: None });
    }

    let reals = || costs.iter().map(|bits| A::from_bits(bits).real());
    let mut rounding = Rounding::new(reals().map(f64::abs).fold(0.0, f64::max), nodes + 1, PATH_BITS);
    loop {
        // Rounding up makes no cycle negative that was not.
        let units = || reals().map(|cost| rounding.units(cost).ceil() as i64);
        let shift = units().fold(0, |bits, units| bits | units).trailing_zeros() % 64;
        let rounded = Column::from_values(units().map(|units| (units >> shift).into()))?;
        let solution = engine(&rounded)?;
        let used = reals().enumerate().filter(|&(place, cost)| cost < 0.0 || amount(&solution, place) != 0);
        let needed = used.map(|(_, cost)| cost.abs()).fold(0.0, f64::max);
        let Some(ceiling) = rounding.lower_ceiling(needed, nodes + 1) else {
            let exponent = rounding.exponent + shift as i32;
            return Ok(Solved { total: total(&solution)?, solution, exponent, rounded: Some(rounded) });
        };
        rounding = Rounding::new(ceiling, nodes + 1, PATH_BITS);
    }
}

/// Whether all these numbers of units can be given as `A`.
pub(crate) fn are_finite<A: Amount>(units: &Column, exponent: i32) -> bool {
    !A::IS_FLOAT || units.iter().all(|units| A::decode(units, exponent).real().is_finite())
}
