//! Turns float costs into integers, so that no engine ever rounds. [`Cost`](crate::Cost) states the guarantee.

use crate::number::sealed::Decode;

/// The bits that the cost of a path through all nodes may take, so that the engines run in 64 bits.
pub(crate) const PATH_BITS: u32 = 57;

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
