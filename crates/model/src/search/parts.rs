//! Presolving: fixes what can be fixed, and splits the rest into parts that share no row.

use super::domain::Domain;
use super::matrix::{Background, Matrix};
use super::program::{Program, Variable, gcd};
use base::memory::{collected, filled, push};
use base::{Halt, Meter};

/// Which optima presolving must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    One,
    All,
}

pub(super) struct Part {
    /// The whole program's numbers for the part's variables.
    pub(super) variables: Vec<u32>,
    pub(super) matrix: Matrix,
    /// What a unit of the part's gain is worth in the whole program.
    pub(super) unit: i128,
}

impl Part {
    /// How many of its variables are among the first `count` of the whole program. They come first here too.
    pub(super) fn shown(&self, count: usize) -> usize {
        self.variables.partition_point(|&variable| (variable as usize) < count)
    }

    pub(super) fn gather(&self, whole: &[i64]) -> Result<Vec<i64>, Halt> {
        Ok(collected(self.variables.iter().map(|&variable| whole[variable as usize]))?)
    }

    pub(super) fn scatter(&self, own: &[i64], whole: &mut [i64]) {
        for (&variable, &value) in self.variables.iter().zip(own) {
            whole[variable as usize] = value;
        }
    }
}

#[derive(Default)]
pub(super) struct Parts {
    /// The values of the variables that are in no part, and zero for the others.
    pub(super) fixed: Vec<i64>,
    /// The smallest first.
    pub(super) parts: Vec<Part>,
}

/// `None` if it is proved that nothing is legal.
pub(super) fn split(matrix: &Matrix, keep: Keep, meter: &Meter) -> Result<Option<Parts>, Halt> {
    let mut domain = Domain::new(matrix, meter)?;
    if !domain.propagate(matrix, meter)? || !fix_by_duality(matrix, &mut domain, keep, meter)? {
        return Ok(None);
    }
    let mut background = Background::new(matrix, &domain.lower, meter)?;
    let mut is_placed = collected((0..matrix.variables.len()).map(|variable| domain.is_fixed(variable)))?;
    let fixed =
        collected(domain.lower.iter().zip(&is_placed).map(|(&value, &fixed)| if fixed { value } else { 0 }))?;
    let mut is_read = filled(matrix.rows.len(), false)?;
    let mut parts = Vec::new();
    for seed in 0..is_placed.len() {
        if std::mem::replace(&mut is_placed[seed], true) {
            continue;
        }
        let mut variables = vec![seed as u32];
        let mut place = 0;
        while let Some(&variable) = variables.get(place) {
            place += 1;
            for (row, _) in matrix.column(variable as usize) {
                if !std::mem::replace(&mut is_read[row], true)
                    && (domain.can_break(matrix, row, true) || domain.can_break(matrix, row, false))
                {
                    meter.spend(8 * matrix.rows[row].len())?;
                    for (other, _) in matrix.row(row) {
                        if !std::mem::replace(&mut is_placed[other], true) {
                            push(&mut variables, other as u32)?;
                        }
                    }
                }
            }
        }
        variables.sort_unstable();
        meter.spend(500)?;
        let (matrix, unit) = cut_out(matrix, &domain, &mut background, &variables, meter)?;
        push(&mut parts, Part { variables, matrix, unit })?;
    }
    parts.sort_by_key(|part| part.variables.len());
    Ok(Some(Parts { fixed, parts }))
}

/// The program on some variables, within the domain. Its gains are divided by their greatest common divisor, which is
/// returned too: a bound can then be rounded down to a multiple of it.
pub(super) fn cut_out(
    matrix: &Matrix,
    domain: &Domain,
    background: &mut Background,
    free: &[u32],
    meter: &Meter,
) -> Result<(Matrix, i128), Halt> {
    let gain = |variable: u32| matrix.variables[variable as usize].gain;
    let unit = free.iter().fold(0, |unit, &variable| gcd(unit, gain(variable).abs())).max(1);
    let variables = collected(free.iter().map(|&variable| Variable {
        lower: domain.lower[variable as usize],
        upper: domain.upper[variable as usize],
        gain: gain(variable) / unit,
    }))?;
    Ok((background.restrict(matrix, free, Program { variables, ..Program::default() }, meter)?, unit))
}

/// Dual fixing: a variable goes to a bound if going there loses nothing and can break no row. Returns false if
/// propagation then fails.
fn fix_by_duality(matrix: &Matrix, domain: &mut Domain, keep: Keep, meter: &Meter) -> Result<bool, Halt> {
    for variable in 0..matrix.variables.len() {
        meter.spend(4 * matrix.columns[variable].len())?;
        let gain = matrix.variables[variable].gain;
        for upward in [false, true] {
            let is_wanted = if gain == 0 { keep == Keep::One } else { upward == (gain > 0) };
            let mut column = matrix.column(variable);
            if is_wanted && column.all(|(row, factor)| !domain.can_break(matrix, row, upward == (factor > 0)))
            {
                let value = if upward { domain.upper[variable] } else { domain.lower[variable] };
                domain.narrow(matrix, variable, value, value)?;
            }
        }
    }
    domain.propagate(matrix, meter)
}
