//! Cutting planes: rows that all legal values keep, but that the relaxation's solution breaks. Floats choose which
//! to try. Each is derived in integers, and is valid whatever they chose.

use std::collections::{BTreeMap, BTreeSet};

use super::cliques::ConflictGraph;
use super::domain::Domain;
use super::matrix::{Matrix, float};
use super::program::{Limits, gcd};
use super::relaxation::Relaxation;
use base::memory::{collected, filled};
use base::{Halt, Meter};

/// A cut must be broken by this much.
const LEAST_VIOLATION: f64 = 0.02;
/// Rows are combined with multipliers of a small denominator if one fits, or else rounded to this fine one.
const SMALL_DENOMINATOR: i128 = 24;
const FINE_DENOMINATOR: i128 = 55_440;
/// Rows with larger coefficients are not combined. With the limits on terms, that keeps all sums under 2^125.
const LARGEST_SOURCE: i128 = 1 << 16;
const LARGEST_COEFFICIENT: i128 = 1 << 10;
const MOST_TERMS: usize = 200;
/// Of two cuts at an angle with a greater cosine, only the better is taken.
const PARALLEL: f64 = 0.7;

/// The sum of the terms is at most `max`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub(super) terms: Vec<(usize, i128)>,
    pub(super) max: i128,
}

/// Cliques, and mixed-integer roundings of the first `own_rows` rows and of the tableau's. The best come first.
pub(super) fn separate(
    matrix: &Matrix,
    own_rows: usize,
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

    for row in 0..own_rows {
        meter.spend(matrix.rows[row].len())?;
        let divisors = matrix.row(row).filter(|term| is_fractional(term.0)).map(|term| term.1.abs());
        let divisors: BTreeSet<_> = divisors.flat_map(|divisor| [divisor, divisor / 2]).collect();
        for &divisor in divisors.range(2..=FINE_DENOMINATOR).rev().take(6) {
            cuts.extend(rounding_cut(&[(row, 1)], divisor, matrix, domain, relaxation, meter));
        }
    }

    for position in 0..matrix.rows.len() {
        if is_fractional(relaxation.simplex.basis[position] as usize) {
            meter.spend(relaxation.simplex.inverse.size() + matrix.rows.len())?;
            relaxation.simplex.load_ray(position, 1.0);
            let (multiples, modulus) = as_fractions(relaxation);
            cuts.extend(rounding_cut(&multiples, modulus, matrix, domain, relaxation, meter));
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
            scored.push((violation / length, length, cut));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<(f64, Cut)> = Vec::new();
    let mut dense = filled(values.len(), 0.0)?;
    for (_, length, cut) in scored.into_iter().take(20 + own_rows) {
        cut.terms.iter().for_each(|&(variable, factor)| dense[variable] = float(factor) / length);
        let is_new = chosen.iter().all(|(length, other)| {
            meter.count(other.terms.len());
            other.terms.iter().map(|term| dense[term.0] * float(term.1)).sum::<f64>() < PARALLEL * length
        });
        meter.spend(cut.terms.len())?;
        cut.terms.iter().for_each(|term| dense[term.0] = 0.0);
        if is_new && chosen.len() < 20 + own_rows / 4 {
            chosen.push((length, cut));
        }
    }
    Ok(chosen.into_iter().map(|(_, cut)| cut).collect())
}

/// The row of the inverse in `ray`, as numerators by row and their denominator. Whole entries change no cut.
fn as_fractions(relaxation: &Relaxation) -> (Vec<(usize, i128)>, i128) {
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-6;
    let entries =
        relaxation.simplex.ray.iter().zip(&relaxation.row_scales).map(|(entry, scale)| entry / scale);
    let entries = entries.enumerate().filter(|&(_, entry)| entry != 0.0 && !is_whole(entry));
    let entries: Vec<_> = entries.take(MOST_TERMS + 1).collect();
    let modulus = (2..=SMALL_DENOMINATOR)
        .find(|&modulus| entries.iter().all(|(_, entry)| is_whole(entry * float(modulus))))
        .unwrap_or(FINE_DENOMINATOR);
    let numerator = |entry: f64| ((entry * float(modulus)).round() as i128).rem_euclid(modulus);
    (entries.into_iter().map(|(row, entry)| (row, numerator(entry))).collect(), modulus)
}

/// Gomory's mixed-integer cut from a combination of rows. For halves of an odd cycle of pairs, it is Edmonds' blossom
/// inequality.
///
/// Whole multiples of rows add up to an equation on the distances `z` of variables and row sums from one of their
/// bounds. Modulo `d` it reads `sum(f * z) = g`. Distances are whole and not negative, so
/// `sum(min(f * (d - g), (d - f) * g) * z) >= g * (d - g)`.
fn rounding_cut(
    multipliers: &[(usize, i128)],
    modulus: i128,
    matrix: &Matrix,
    domain: &Domain,
    relaxation: &Relaxation,
    meter: &Meter,
) -> Option<Cut> {
    let length: usize = multipliers.iter().map(|&(row, _)| matrix.rows[row].len()).sum();
    if length > 20 * MOST_TERMS || multipliers.len() > MOST_TERMS {
        return None;
    }
    meter.count(60 * length);

    // The equation is `sum(multiple * (row's terms - row's sum)) = 0`. Each distance is `sign * (quantity - bound)`.
    let is_high = |index: usize| {
        let column = &relaxation.simplex.columns[index];
        column.upper - column.value < column.value - column.lower
    };
    let mut factors: BTreeMap<usize, i128> = BTreeMap::new();
    let mut rows = Vec::new();
    for &(row, multiple) in multipliers {
        for (variable, coefficient) in matrix.row(row) {
            if coefficient.abs() > LARGEST_SOURCE {
                return None;
            }
            *factors.entry(variable).or_default() += multiple * coefficient;
        }
        let Limits { min, max } = matrix.limits[row];
        let (sign, bound) = if is_high(matrix.variables.len() + row) { (1, min) } else { (-1, max) };
        rows.push((row, -multiple, sign, bound));
    }
    let variables: Vec<_> = (factors.into_iter())
        .map(|(variable, factor)| match is_high(variable) {
            true => (variable, factor, -1, i128::from(domain.upper[variable])),
            false => (variable, factor, 1, i128::from(domain.lower[variable])),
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

    // Large coefficients are rounded to multiples of a divisor, and the maximum pays for the worst that can do.
    let mut divisor = terms.values().fold(0, |divisor, factor| gcd(divisor, factor.abs())).max(1);
    let largest = terms.values().map(|factor| factor.abs()).max()?;
    divisor = divisor.max(largest / LARGEST_COEFFICIENT);
    let mut rounded = Vec::new();
    for (variable, factor) in terms {
        let (lower, upper) = (i128::from(domain.lower[variable]), i128::from(domain.upper[variable]));
        let below = factor.rem_euclid(divisor);
        let is_noise = |error: i128| error * (upper - lower) <= divisor / 50;
        let is_up = !is_noise(below) && (is_noise(divisor - below) || is_high(variable));
        let error = if is_up { below - divisor } else { below };
        max -= (error * lower).min(error * upper);
        if factor != error {
            rounded.push((variable, (factor - error) / divisor));
        }
    }
    (rounded.len() <= MOST_TERMS).then_some(Cut { terms: rounded, max: max.div_euclid(divisor) })
}
