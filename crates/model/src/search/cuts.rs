//! Cutting planes: rows that all legal values keep, but that the relaxation's solution breaks. Floats choose which
//! to try. Each is derived in integers, and is valid whatever they chose.

use std::collections::BTreeSet;

use super::cliques::ConflictGraph;
use super::domain::Domain;
use super::matrix::{Matrix, float};
use super::parity::odd_sets;
use super::program::gcd;
use super::relaxation::Relaxation;
use super::simplex::Column;
use base::memory::{collected, filled};
use base::{Halt, Meter};

/// A cut must be broken by this much.
const LEAST_VIOLATION: f64 = 0.02;
/// Rows are combined with multipliers of a small denominator if one fits, or else rounded to this fine one.
const SMALL_DENOMINATOR: i64 = 24;
const FINE_DENOMINATOR: i64 = 55_440;
/// Rows with larger coefficients are not combined. With the limits on terms, that keeps coefficients under 2^55.
const LARGEST_SOURCE: i128 = 1 << 16;
const LARGEST_COEFFICIENT: i64 = 1 << 10;
const MOST_TERMS: usize = 200;
/// Of two cuts at an angle with a greater cosine, only the better is taken.
const PARALLEL: f64 = 0.7;

/// The bound from which a variable's distance is measured.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Nearer,
    Lower,
}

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

    let mut rounder = Rounder { matrix, domain, sums: filled(values.len(), None)?, touched: Vec::new() };
    let columns = &relaxation.simplex.columns;
    for row in 0..own_rows {
        meter.spend(matrix.rows[row].len())?;
        let divisors = matrix.row(row).filter(|term| is_fractional(term.0)).map(|term| term.1.abs());
        let divisors: BTreeSet<_> = divisors.flat_map(|divisor| [divisor, divisor / 2]).collect();
        for &divisor in divisors.range(2..=LARGEST_SOURCE).rev().take(6) {
            for origin in [Origin::Nearer, Origin::Lower] {
                cuts.extend(rounder.cut(&[(row, 1)], divisor as i64, origin, columns, meter));
            }
        }
    }
    for rows in odd_sets(matrix, domain, relaxation, meter)?.into_iter().take(100 + own_rows / 2) {
        meter.spend(rows.len())?;
        let halves = collected(rows.into_iter().map(|row| (row, 1)))?;
        cuts.extend(rounder.cut(&halves, 2, Origin::Nearer, columns, meter));
    }
    // Short rows of the inverse give short cuts.
    let basis = relaxation.simplex.basis.iter().map(|&basic| basic as usize).enumerate();
    let mut fractional = collected(basis.filter(|&(_, basic)| is_fractional(basic)))?;
    fractional.sort_by(|a, b| columns[a.1].weight.total_cmp(&columns[b.1].weight));
    for (position, _) in fractional.into_iter().take(50 + own_rows / 10) {
        meter.spend(relaxation.simplex.inverse.size() + 2 * matrix.rows.len())?;
        relaxation.simplex.load_ray(position, 1.0);
        let (multiples, modulus) = as_fractions(relaxation);
        cuts.extend(rounder.cut(&multiples, modulus, Origin::Nearer, &relaxation.simplex.columns, meter));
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
    for (_, length, cut) in scored.into_iter().take(200 + own_rows) {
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
fn as_fractions(relaxation: &Relaxation) -> (Vec<(usize, i64)>, i64) {
    let is_whole = |number: f64| (number.abs() - (number.abs() + 0.5) as i64 as f64).abs() < 1e-6;
    let entries =
        relaxation.simplex.ray.iter().zip(&relaxation.row_scales).map(|(entry, scale)| entry / scale);
    let entries = entries.enumerate().filter(|&(_, entry)| entry != 0.0 && !is_whole(entry));
    let entries: Vec<_> = entries.take(MOST_TERMS + 1).collect();
    let modulus = (2..=SMALL_DENOMINATOR)
        .find(|&modulus| entries.iter().all(|(_, entry)| is_whole(entry * modulus as f64)))
        .unwrap_or(FINE_DENOMINATOR);
    let numerator = |entry: f64| ((entry * modulus as f64).round() as i64).rem_euclid(modulus);
    (entries.into_iter().map(|(row, entry)| (row, numerator(entry))).collect(), modulus)
}

/// Derives cuts from combinations of rows.
struct Rounder<'a> {
    matrix: &'a Matrix,
    domain: &'a Domain,
    /// Scratch: a coefficient for each of the `touched` variables.
    sums: Vec<Option<i64>>,
    touched: Vec<usize>,
}

impl Rounder<'_> {
    /// The terms of a sum of multiples of rows. The same rows give the same variables in the same order.
    fn combine(&mut self, multiples: impl Iterator<Item = (usize, i64)>) -> Vec<(usize, i64)> {
        for (row, multiple) in multiples {
            for (variable, coefficient) in self.matrix.row(row) {
                if self.sums[variable].is_none() {
                    self.touched.push(variable);
                }
                *self.sums[variable].get_or_insert(0) += multiple * coefficient as i64;
            }
        }
        self.touched.drain(..).map(|variable| (variable, self.sums[variable].take().unwrap_or(0))).collect()
    }

    /// Gomory's mixed-integer cut. For halves of an odd cycle of pairs, it is Edmonds' blossom inequality.
    ///
    /// Whole multiples of rows add up to an equation on the distances `z` of variables and row sums from one of their
    /// bounds. Modulo `d` it reads `sum(f * z) = g`. Distances are whole and not negative, so
    /// `sum(min(f * (d - g), (d - f) * g) * z) >= g * (d - g)`.
    fn cut(
        &mut self,
        multiples: &[(usize, i64)],
        modulus: i64,
        origin: Origin,
        columns: &[Column],
        meter: &Meter,
    ) -> Option<Cut> {
        let (matrix, domain) = (self.matrix, self.domain);
        let length: usize = multiples.iter().map(|&(row, _)| matrix.rows[row].len()).sum();
        let mut entries = multiples.iter().flat_map(|&(row, _)| matrix.row(row));
        if length > 20 * MOST_TERMS
            || multiples.len() > MOST_TERMS
            || entries.any(|term| term.1.abs() > LARGEST_SOURCE)
        {
            return None;
        }
        meter.count(200 + 20 * length);

        // The equation is `sum(multiple * (row's terms - row's sum)) = 0`. Each distance is `sign * (quantity - bound)`.
        let side_of_row = |row: usize| match columns[matrix.variables.len() + row].is_high() {
            true => (1, matrix.limits[row].min),
            false => (-1, matrix.limits[row].max),
        };
        let side_of_variable = |variable: usize| match origin == Origin::Nearer && columns[variable].is_high()
        {
            true => (-1, i128::from(domain.upper[variable])),
            false => (1, i128::from(domain.lower[variable])),
        };
        let factors = self.combine(multiples.iter().copied());
        let of_rows = multiples.iter().map(|&(row, multiple)| i128::from(multiple) * side_of_row(row).1);
        let of_variables =
            factors.iter().map(|&(variable, factor)| i128::from(factor) * side_of_variable(variable).1);
        let remainder =
            (of_rows.sum::<i128>() - of_variables.sum::<i128>()).rem_euclid(modulus.into()) as i64;
        let weight = |factor: i64, sign: i64| {
            let fraction = (factor * sign).rem_euclid(modulus);
            sign * (fraction * (modulus - remainder)).min((modulus - fraction) * remainder)
        };

        let mut max = i128::from(-remainder * (modulus - remainder));
        let mut terms = self.combine(multiples.iter().map(|&(row, multiple)| {
            let (sign, bound) = side_of_row(row);
            max -= i128::from(weight(-multiple, sign)) * bound;
            (row, -weight(-multiple, sign))
        }));
        for ((variable, term), (_, factor)) in terms.iter_mut().zip(factors) {
            let (sign, bound) = side_of_variable(*variable);
            let own = if domain.is_fixed(*variable) { *term } else { weight(factor, sign) };
            max -= i128::from(own) * bound;
            *term -= own;
        }
        terms.retain(|term| term.1 != 0);

        // Large coefficients are rounded to multiples of a divisor, and the maximum pays for the worst that can do.
        let common = terms.iter().fold(0, |common, term| gcd(common, term.1.abs().into())) as i64;
        let divisor = common.max(terms.iter().map(|term| term.1.abs()).max()? / LARGEST_COEFFICIENT);
        let mut rounded = Vec::new();
        for (variable, factor) in terms {
            let (lower, upper) = (domain.lower[variable], domain.upper[variable]);
            let below = factor.rem_euclid(divisor);
            let is_noise = |error: i64| error.saturating_mul(upper - lower) <= divisor / 50;
            let is_up = !is_noise(below) && (is_noise(divisor - below) || columns[variable].is_high());
            let error = if is_up { below - divisor } else { below };
            max -= i128::from(error) * i128::from(if is_up { upper } else { lower });
            if factor != error {
                rounded.push((variable, ((factor - error) / divisor).into()));
            }
        }
        (rounded.len() <= MOST_TERMS).then(|| {
            rounded.sort_unstable();
            Cut { terms: rounded, max: max.div_euclid(divisor.into()) }
        })
    }
}
