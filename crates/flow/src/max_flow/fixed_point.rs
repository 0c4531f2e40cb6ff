//! Turns float capacities into integers, so that no engine ever rounds.

use super::walk;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::shape::Arcs;

/// The bits that a sum over all arcs may take.
const TOTAL_BITS: i32 = 122;

/// A positive float, given by its bits, as an odd mantissa and an exponent.
pub(super) fn split(bits: i128) -> (i128, i32) {
    let (fraction, biased) = (bits & ((1 << 52) - 1), (bits >> 52) as i32);
    let (mantissa, exponent) =
        if biased == 0 { (fraction, -1074) } else { (fraction | 1 << 52, biased - 1075) };
    (mantissa >> mantissa.trailing_zeros(), exponent + mantissa.trailing_zeros() as i32)
}

pub(super) fn bit_length(number: i128) -> i32 {
    128 - number.leading_zeros() as i32
}

/// The least e such that the float is below 2^e.
pub(super) fn magnitude(bits: i128) -> i32 {
    let (mantissa, exponent) = split(bits);
    exponent + bit_length(mantissa)
}

/// Replaces float bits in `arcs` by multiples of 2^e, rounded down, and returns e.
pub(super) fn convert(arcs: &mut Arcs, source: u32, sink: u32) -> Result<i32, Fault> {
    let is_number = |bits: &i128| *bits != 0 && *bits != INFINITE;
    let numbers = || arcs.capacity.iter().chain(arcs.lower.iter()).filter(is_number);
    let Some(finest) = numbers().map(|bits| split(bits).1).min() else { return Ok(0) };
    let count_bits = bit_length(arcs.len() as i128);
    let mut top = numbers().map(magnitude).max().unwrap_or(finest);

    if top + count_bits - finest > TOTAL_BITS {
        // No flow needs more on an arc than the widest path, or the greatest lower bound, a few times for
        // each arc. Capacities above that never bind, so they need not set the scale.
        let widest = walk::widest_path(arcs, source, sink, 0)?.0;
        let needed = arcs.lower.iter().chain([widest]).filter(is_number).map(magnitude).max();
        top = top.min(needed.unwrap_or(finest) + count_bits + 2);
    }
    let unit = finest.max(top + count_bits - TOTAL_BITS);
    let to_units = |bits: i128| {
        if !is_number(&bits) {
            return bits;
        }
        match split(bits) {
            _ if magnitude(bits) > top => 1 << (top - unit),
            (mantissa, exponent) if exponent >= unit => mantissa << (exponent - unit),
            (mantissa, exponent) => mantissa >> (unit - exponent).min(127),
        }
    };
    arcs.capacity = Column::from_values(arcs.capacity.iter().map(to_units))?;
    arcs.lower = Column::from_values(arcs.lower.iter().map(to_units))?;
    Ok(unit)
}
