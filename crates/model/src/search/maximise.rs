//! Finds one optimum: a greedy answer first, and then the parts in turn until all are solved.

use super::cliques;
use super::matrix::Matrix;
use super::parts::{self, Keep, Parts};
use super::portfolio::{Portfolio, State};
use super::program::Program;
use crate::Error;
use base::memory::{collected, push};
use base::{Halt, Meter, Watch};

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
    program.check_sizes()?;
    let mut state = State::new(program);
    if let Some(start) = start {
        state.offer(program.gain_of(start), start)?;
    }
    unless_expired(improve(program, &mut state, &Meter::new(watch), report))?;
    if state.incumbent.is_none() && !state.is_proved() {
        // Time ran out early. An empty board is often legal, and better than no answer.
        let least = collected(program.variables.iter().map(|variable| variable.lower))?;
        if program.is_legal(&least) {
            state.offer(program.gain_of(&least), &least)?;
        }
    }
    Ok(Found { proved: state.is_proved(), bound: state.bound, best: state.incumbent.map(|best| best.1) })
}

/// `None` if time ran out. Answers and bounds found before that still hold.
pub(super) fn unless_expired<T>(result: Result<T, Halt>) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Halt::TimedOut) => Ok(None),
        Err(halt) => Err(halt.into()),
    }
}

/// Works on `state` until it is proved. If the watch expires first, it holds all that was found.
pub(super) fn improve(
    program: &Program,
    state: &mut State,
    meter: &Meter,
    report: &dyn Fn(Option<i128>, i128),
) -> Result<(), Halt> {
    let matrix = Matrix::copy_of(program, meter)?;
    state.guess(&matrix, false, meter)?;
    report(state.value(), state.bound);
    if state.is_proved() {
        return Ok(());
    }
    let Some(Parts { mut fixed, parts }) = parts::split(&cliques::merge(matrix, meter)?, Keep::One, meter)?
    else {
        state.limit(i128::MIN);
        return Ok(());
    };

    let mut states = Vec::new();
    for part in &parts {
        meter.spend(2 * part.matrix.size())?;
        let mut own = State::new(&part.matrix);
        if let Some((_, best)) = &state.incumbent {
            let values = part.gather(best)?;
            if part.matrix.is_legal(&values) {
                own.offer(part.matrix.gain_of(&values), &values)?;
            }
        }
        push(&mut states, (own, None))?;
    }
    let fixed_gain = program.gain_of(&fixed);
    let total = |states: &[(State, _)], share: fn(&State) -> Option<i128>| {
        let shares = states.iter().zip(&parts).map(|(state, part)| Some(share(&state.0)? * part.unit));
        Some(fixed_gain + shares.sum::<Option<i128>>()?)
    };

    let mut unsolved = collected(0..parts.len())?;
    let mut reported = (state.value(), state.bound);
    let mut result = Ok(());
    loop {
        state.limit(total(&states, |own| own.is_feasible().then_some(own.bound)).unwrap_or(i128::MIN));
        let value = total(&states, State::value).max(state.value());
        if (value, state.bound) != reported {
            reported = (value, state.bound);
            report(value, state.bound);
        }
        if result.is_err() || state.is_proved() || value == Some(state.bound) {
            break;
        }
        result = unsolved.iter().try_for_each(|&index| {
            let (own, portfolio): &mut (State, Option<Box<Portfolio>>) = &mut states[index];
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
    if let Some(gain) = total(&states, State::value) {
        for ((own, _), part) in states.iter().zip(&parts) {
            part.scatter(own.incumbent.as_ref().map_or(&[], |best| &best.1), &mut fixed);
        }
        state.offer(gain, &fixed)?;
    }
    result
}
