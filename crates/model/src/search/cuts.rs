//! Cutting planes: rows that all legal values keep, but that the relaxation's solution breaks. Floats choose which
//! to try. Each is derived in integers, and is valid whatever they chose.

use std::collections::{BTreeMap, BTreeSet};

use super::cliques::ConflictGraph;
use super::domain::Domain;
use super::matrix::{Matrix, float};
use super::program::gcd;
use super::relaxation::Relaxation;
use super::simplex::Status;
use base::memory::collected;
use base::{Halt, Meter};

/// A cut must be broken by this much.
const LEAST_VIOLATION: f64 = 0.02;
/// Rows are combined with multipliers of at most this denominator, which keeps the cuts' coefficients small.
const LARGEST_DENOMINATOR: i128 = 12;
const LARGEST_COEFFICIENT: i128 = 1 << 10;
const MOST_TERMS: usize = 200;

/// The sum of the terms is at most `max`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub(super) terms: Vec<(usize, i128)>,
    pub(super) max: i128,
}

/// The cuts that are most broken for their length come first.
pub(super) fn separate(
    matrix: &Matrix,
    domain: &Domain,
    relaxation: &mut Relaxation,
    meter: &Meter,
) -> Result<Vec<Cut>, Halt> {
    let values = collected((0..matrix.variables.len()).map(|variable| relaxation.value(domain, variable)))?;
    let is_fractional =
        |variable: usize| values.get(variable).is_some_and(|value| value.1.abs() > LEAST_VIOLATION);
    let mut cuts = BTreeSet::new();

    let mut graph = ConflictGraph::new(matrix)?;
    let value = |variable: u32| values[variable as usize].0 as f64 + values[variable as usize].1;
    for first in (0..values.len() as u32).filter(|&variable| is_fractional(variable as usize)) {
        let mut candidates = graph.of(matrix, first, meter);
        candidates.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        for &second in candidates.iter().take(8).filter(|&&second| is_fractional(second as usize)) {
            let clique = graph.grow(matrix, [first, second], &candidates, meter)?;
            if clique.iter().map(|&member| value(member)).sum::<f64>() > 1.0 + LEAST_VIOLATION {
                cuts.insert(Cut {
                    terms: clique.iter().map(|&member| (member as usize, 1)).collect(),
                    max: 1,
                });
            }
        }
    }

    for position in 0..matrix.rows.len() {
        if is_fractional(relaxation.simplex.basis[position] as usize) {
            meter.spend(relaxation.simplex.inverse.size() + matrix.rows.len())?;
            relaxation.simplex.load_ray(position, 1.0);
            cuts.extend(gomory_cut(matrix, domain, relaxation, meter));
        }
    }

    let mut scored = Vec::new();
    for cut in cuts {
        let whole: i128 =
            cut.terms.iter().map(|&(variable, factor)| factor * i128::from(values[variable].0)).sum();
        let rest: f64 = cut.terms.iter().map(|&(variable, factor)| float(factor) * values[variable].1).sum();
        let violation = float(whole - cut.max) + rest;
        let length = float(cut.terms.iter().map(|term| term.1 * term.1).sum()).sqrt();
        if violation > LEAST_VIOLATION * length {
            scored.push((violation / length, cut));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(scored.into_iter().map(|(_, cut)| cut).collect())
}

/// Gomory's cut from the row of the inverse in `ray`, if its entries are simple fractions. For an odd cycle of pairs
/// they are halves, and the cut is Edmonds' blossom inequality.
///
/// Whole multiples of rows add up to an equation on the distances `z` of variables and row sums from one of their
/// bounds. Modulo the denominator `d` it reads `sum(f * z) = g`. Distances are whole and not negative, so
/// `sum(min(f * (d - g), (d - f) * g) * z) >= g * (d - g)`.
fn gomory_cut(matrix: &Matrix, domain: &Domain, relaxation: &Relaxation, meter: &Meter) -> Option<Cut> {
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-6;
    let multipliers =
        relaxation.simplex.ray.iter().zip(&relaxation.row_scales).map(|(entry, scale)| entry / scale);
    let multipliers = multipliers.enumerate().filter(|&(_, entry)| entry != 0.0 && !is_whole(entry));
    let multipliers: Vec<_> = multipliers.take(MOST_TERMS + 1).collect();
    let modulus = (2..=LARGEST_DENOMINATOR)
        .find(|&modulus| multipliers.iter().all(|(_, entry)| is_whole(entry * float(modulus))))?;
    let length: usize = multipliers.iter().map(|&(row, _)| matrix.rows[row].len()).sum();
    if length > 20 * MOST_TERMS || multipliers.len() > MOST_TERMS {
        return None;
    }
    meter.count(60 * length);

    // The equation is `sum(multiple * (row's terms - row's sum)) = 0`. Each distance is `sign * (quantity - bound)`.
    let status = |index: usize| relaxation.simplex.columns[index].status;
    let mut factors: BTreeMap<usize, i128> = BTreeMap::new();
    let mut rows = Vec::new();
    for &(row, multiplier) in &multipliers {
        let multiple = ((multiplier * float(modulus)).round() as i128).rem_euclid(modulus);
        for (variable, coefficient) in matrix.row(row) {
            if coefficient.abs() > LARGEST_COEFFICIENT {
                return None;
            }
            *factors.entry(variable).or_default() += multiple * coefficient;
        }
        rows.push(match status(matrix.variables.len() + row) {
            Status::AtUpper => (row, -multiple, 1, matrix.limits[row].min),
            _ => (row, -multiple, -1, matrix.limits[row].max),
        });
    }
    let variables: Vec<_> = (factors.into_iter())
        .map(|(variable, factor)| match status(variable) {
            Status::AtUpper => (variable, factor, -1, i128::from(domain.upper[variable])),
            _ => (variable, factor, 1, i128::from(domain.lower[variable])),
        })
        .collect();
    let constant: i128 = rows.iter().chain(&variables).map(|&(_, factor, _, bound)| factor * bound).sum();
    let remainder = (-constant).rem_euclid(modulus);
    let weight = |factor: i128, sign: i128| {
        let fraction = (factor * sign).rem_euclid(modulus);
        sign * (fraction * (modulus - remainder)).min((modulus - fraction) * remainder)
    };

    let mut terms: BTreeMap<usize, i128> = BTreeMap::new();
    let mut max = -remainder * (modulus - remainder);
    for &(row, factor, sign, bound) in &rows {
        max -= weight(factor, sign) * bound;
        for (variable, coefficient) in matrix.row(row) {
            *terms.entry(variable).or_default() -= weight(factor, sign) * coefficient;
        }
    }
    for &(variable, factor, sign, bound) in &variables {
        let term = terms.entry(variable).or_default();
        if domain.is_fixed(variable) {
            max -= std::mem::take(term) * bound;
        } else {
            max -= weight(factor, sign) * bound;
            *term -= weight(factor, sign);
        }
    }
    terms.retain(|_, factor| *factor != 0);
    let divisor = terms.values().fold(0, |divisor, factor| gcd(divisor, factor.abs())).max(1);
    let terms: Vec<_> = terms.into_iter().map(|(variable, factor)| (variable, factor / divisor)).collect();
    let is_small = terms.len() <= MOST_TERMS && terms.iter().all(|term| term.1.abs() <= LARGEST_COEFFICIENT);
    is_small.then_some(Cut { terms, max: max.div_euclid(divisor) })
}
