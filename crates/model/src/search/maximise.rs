//! Finds one optimum: a greedy answer first, and then the parts in turn until all are solved.

use super::cliques;
use super::matrix::Matrix;
use super::meter::{Meter, Stop, unless_expired};
use super::parts::{self, Keep, Parts};
use super::portfolio::{Knowledge, Portfolio};
use super::program::Program;
use crate::Error;
use base::Watch;
use base::memory::{collected, push};

/// What a search has found.
#[derive(Debug)]
pub struct Found {
    /// The best legal values.
    pub best: Option<Vec<i64>>,
    /// No legal values gain more.
    pub bound: i128,
    /// Whether `best` is an optimum or, if there is none, nothing is legal.
    pub proved: bool,
}

/// Searches until the optimum is proved or the watch expires. `start` must be legal. `report` is given the best gain
/// and the bound when they have improved.
///
/// # Errors
///
/// [`Error::Overflow`] if the gains or a row can sum to more than 2^125.
pub fn maximise(
    program: &Program,
    start: Option<&[i64]>,
    watch: &Watch,
    report: &dyn Fn(Option<i128>, i128),
) -> Result<Found, Error> {
    let mut known = Knowledge::new(program)?;
    if let Some(start) = start {
        known.offer(program.gain_of(start), start)?;
    }
    unless_expired(improve(program, &mut known, &Meter::new(watch), report))?;
    Ok(Found { proved: known.is_proved(), bound: known.bound, best: known.best.map(|best| best.1) })
}

/// Works on `known` until it is proved. If the watch expires first, it holds all that was found.
pub(super) fn improve(
    program: &Program,
    known: &mut Knowledge,
    meter: &Meter,
    report: &dyn Fn(Option<i128>, i128),
) -> Result<(), Stop> {
    let matrix = Matrix::copy_of(program, meter)?;
    known.guess(&matrix, false, meter)?;
    report(known.value(), known.bound);
    if known.is_proved() {
        return Ok(());
    }
    let Some(Parts { mut fixed, parts }) = parts::split(&cliques::merge(matrix, meter)?, Keep::One, meter)?
    else {
        known.limit(i128::MIN);
        return Ok(());
    };

    let mut states = Vec::new();
    for part in &parts {
        meter.spend(2 * part.matrix.size())?;
        let mut own = Knowledge::new(&part.matrix)?;
        if let Some((_, best)) = &known.best {
            let values = part.gather(best)?;
            if part.matrix.is_legal(&values) {
                own.offer(part.matrix.gain_of(&values), &values)?;
            }
        }
        push(&mut states, (own, None))?;
    }
    let fixed_gain = program.gain_of(&fixed);
    let total = |states: &[(Knowledge, _)], share: fn(&Knowledge) -> Option<i128>| {
        let shares = states.iter().zip(&parts).map(|(state, part)| Some(share(&state.0)? * part.unit));
        Some(fixed_gain + shares.sum::<Option<i128>>()?)
    };

    let mut unsolved = collected(0..parts.len())?;
    let mut reported = (known.value(), known.bound);
    let mut result = Ok(());
    loop {
        known.limit(total(&states, |own| own.is_feasible().then_some(own.bound)).unwrap_or(i128::MIN));
        let value = total(&states, Knowledge::value).max(known.value());
        if (value, known.bound) != reported {
            reported = (value, known.bound);
            report(value, known.bound);
        }
        if result.is_err() || known.is_proved() || value == Some(known.bound) {
            break;
        }
        result = unsolved.iter().try_for_each(|&index| {
            let (own, portfolio): &mut (Knowledge, Option<Box<Portfolio>>) = &mut states[index];
            let matrix = &parts[index].matrix;
            portfolio
                .get_or_insert_with(|| Box::new(Portfolio::new(matrix)))
                .take_turns(matrix, own, meter)?;
            if own.is_proved() {
                *portfolio = None;
            }
            Ok(())
        });
        unsolved.retain(|&index| !states[index].0.is_proved());
    }
    if let Some(gain) = total(&states, Knowledge::value) {
        for ((own, _), part) in states.iter().zip(&parts) {
            part.scatter(own.best.as_ref().map_or(&[], |best| &best.1), &mut fixed);
        }
        known.offer(gain, &fixed)?;
    }
    result
}
