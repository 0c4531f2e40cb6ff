//! Finds rows whose halves add up to a broken cut, by Gaussian elimination modulo 2 (Koster, Zymolka and Kutschka's
//! {0, ½}-cuts). Odd cycles are the simplest of them.

use super::domain::Domain;
use super::matrix::Matrix;
use super::relaxation::Relaxation;
use base::memory::{collected, filled, push};
use base::{Halt, Meter};

/// A cut is broken by half of what the distances in it lack of 1.
const MOST_DISTANCE: f64 = 0.9;
const MOST_ROWS: usize = 60;

/// A sum of rows modulo 2. Variables that stand at a bound are taken into the constant.
#[derive(Clone)]
struct Combination {
    rows: Vec<usize>,
    /// The ranks of the variables with an odd coefficient.
    ranks: Vec<usize>,
    is_odd: bool,
}

/// Sets of rows with an odd constant, and with slacks and odd variables that are together less than 1 from their bounds.
/// The most promising come first.
pub(super) fn odd_sets(
    matrix: &Matrix,
    domain: &Domain,
    relaxation: &Relaxation,
    meter: &Meter,
) -> Result<Vec<Vec<usize>>, Halt> {
    let (columns, count) = (&relaxation.simplex.columns, matrix.variables.len());
    let slack = |row: usize| columns[count + row].distance() * relaxation.row_scales[row];
    // The furthest variables are eliminated first.
    let mut inner = collected((0..count).filter(|&variable| columns[variable].distance() > 1e-6))?;
    inner.sort_by(|&a, &b| columns[b].distance().total_cmp(&columns[a].distance()));
    let mut rank_of = filled(count, None)?;
    inner.iter().enumerate().for_each(|(rank, &variable)| rank_of[variable] = Some(rank));
    let mut rows = collected((0..matrix.rows.len()).filter(|&row| slack(row) < MOST_DISTANCE))?;
    rows.sort_by_key(|&row| ((slack(row) * 100.0) as u32, matrix.rows[row].len()));

    let mut pivots: Vec<Option<Combination>> = filled(inner.len(), None)?;
    let mut found = Vec::new();
    for row in rows {
        meter.spend(4 * matrix.rows[row].len())?;
        let limit =
            if columns[count + row].is_high() { matrix.limits[row].min } else { matrix.limits[row].max };
        let mut sum = Combination { rows: vec![row], ranks: Vec::new(), is_odd: limit % 2 != 0 };
        for (variable, _) in matrix.row(row).filter(|term| term.1 % 2 != 0) {
            let bound =
                if columns[variable].is_high() { domain.upper[variable] } else { domain.lower[variable] };
            sum.is_odd ^= bound % 2 != 0;
            sum.ranks.extend(rank_of[variable]);
        }
        sum.ranks.sort_unstable();
        while sum.rows.len() <= MOST_ROWS {
            meter.spend(30 + 6 * (sum.rows.len() + sum.ranks.len()))?;
            let slacks: f64 = sum.rows.iter().map(|&row| slack(row)).sum();
            let distances: f64 = sum.ranks.iter().map(|&rank| columns[inner[rank]].distance()).sum();
            if sum.is_odd && slacks + distances < MOST_DISTANCE {
                // The depth of the cut, if it has terms in proportion to its rows.
                let depth = (1.0 - slacks - distances) / (sum.rows.len() as f64).sqrt();
                push(&mut found, (depth, sum.rows.clone()))?;
            }
            let Some(&first) = sum.ranks.first() else { break };
            let Some(pivot) = &mut pivots[first] else {
                pivots[first] = Some(sum);
                break;
            };
            let next = Combination {
                rows: in_one_only(&sum.rows, &pivot.rows),
                ranks: in_one_only(&sum.ranks, &pivot.ranks),
                is_odd: sum.is_odd != pivot.is_odd,
            };
            if sum.rows.len() < pivot.rows.len() && slacks < 1e-6 {
                *pivot = sum;
            }
            sum = next;
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(found.into_iter().map(|(_, rows)| rows).collect())
}

/// The symmetric difference of two sorted lists.
fn in_one_only(left: &[usize], right: &[usize]) -> Vec<usize> {
    let mut both = [left, right].concat();
    both.sort();
    both.chunk_by(usize::eq).filter(|run| run.len() == 1).map(|run| run[0]).collect()
}
