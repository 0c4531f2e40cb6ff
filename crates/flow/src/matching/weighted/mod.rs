//! Weighted matchings. Both aims come down to a matching of the greatest gain.

mod engines;
mod munkres;
mod result;

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

pub use result::WeightedMatching;

use super::result::Matching;
use super::sides::Sides;
use crate::column::Column;
use crate::error::Fault;
use crate::number::add;
use crate::options::Meter;
use crate::rounding::{self, Solved};
use crate::{Algorithm, Amount, Error, Options};
use base::memory::{NONE, filled};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Heaviest,
    CheapestLargest,
}

/// `weights` are by slot, as they were stated.
pub(super) fn solve<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount>(
    sides: &Arc<Sides<N, E>>,
    weights: Column,
    aim: Aim,
    options: Options,
) -> Result<WeightedMatching<N, E, A>, Error<N, E>> {
    let graph = &sides.adjacency;
    let negated = |amount: A| A::from_bits(0).minus(amount).ok_or(Fault::Overflow);
    let mut costs = weights;
    let mut cover = Vec::new();
    if aim == Aim::Heaviest {
        for slot in 0..costs.len() {
            let weight = costs.get(slot);
            costs.set(slot, if A::IS_FLOAT { (weight as i64 ^ i64::MIN).into() } else { -weight })?;
        }
    } else {
        let largest = super::engines::solve(graph, None, Algorithm::Auto, &mut Meter::new(options))?;
        cover = Matching::new(sides.clone(), largest, Vec::new()).cover().collect();
    }

    let mut meter = Meter::new(options);
    let engine = |costs: &Column| {
        let mut bonus = 0;
        if aim == Aim::CheapestLargest {
            // One more pair changes at most 2k + 1 others, where k is the size, so this always pays for it.
            let dearest = costs.iter().map(i128::abs).max().unwrap_or(0);
            bonus = add(dearest.checked_mul(2 * cover.len() as i128 + 1).ok_or(Fault::Overflow)?, 1)?;
            add(bonus, dearest)?;
        }
        let gains = Column::from_values(costs.iter().map(|cost| bonus - cost))?;
        let priced = engines::heaviest(graph, &gains, options, &mut meter)?;
        let mut is_matched = filled(costs.len(), false)?;
        for &slot in priced.slots.iter().filter(|&&slot| slot != NONE) {
            is_matched[slot as usize] = true;
        }
        Ok::<_, Fault>((priced, bonus, is_matched))
    };
    let Solved { solution: (priced, bonus, _), total, exponent, .. } =
        rounding::solve(&costs, sides.node_count(), engine, |(_, _, is_matched), slot| {
            is_matched[slot].into()
        })?;
    if !rounding::are_finite::<A>(&priced.prices, exponent) || !A::decode(bonus, exponent).real().is_finite()
    {
        return Err(Error::Overflow);
    }
    Ok(WeightedMatching {
        sides: sides.clone(),
        priced,
        exponent,
        total: if aim == Aim::Heaviest { negated(total)? } else { total },
        bonus,
        cover,
        engines: meter.into_engines(),
        right_mates: OnceLock::new(),
    })
}
