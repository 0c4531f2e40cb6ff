//! Finds one optimum: a greedy answer first, and then the parts in turn until all are solved.

use super::cliques;
use super::matrix::Matrix;
use super::parts::{self, Keep, Part, Parts};
use super::portfolio::{Portfolio, Scope};
use super::program::Program;
use super::state::State;
use crate::Error;
use base::memory::{collected, push};
use base::{Halt, Meter, Watch};

/// What a search has found.
#[derive(Debug)]
pub(crate) struct Found {
    /// The best legal values.
    pub(crate) best: Option<Vec<i64>>,
    /// No legal values gain more.
    pub(crate) bound: i128,
    /// Whether `best` is an optimum or, if there is none, nothing is legal.
    pub(crate) proved: bool,
}

/// Searches until the optimum is proved or the watch expires. `start` must be legal. `report` is given the best gain
/// and the bound when they have improved.
///
/// # Errors
///
/// [`Error::Overflow`] if the gains or a row can sum to more than 2^125.
pub(crate) fn maximise(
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
    let mut search = Search::new(matrix, state, Scope::Whole, meter)?;
    let mut reported = (state.value(), state.bound);
    while !state.is_proved() {
        let result = search.take_turns(state, meter);
        if (state.value(), state.bound) != reported {
            reported = (state.value(), state.bound);
            report(reported.0, reported.1);
        }
        result?;
    }
    Ok(())
}

/// A program after presolving, with a state and a portfolio for each part.
pub(super) struct Search {
    /// The values of the variables that are in no part, and what they gain. The others' are scratch.
    values: Vec<i64>,
    fixed_gain: i128,
    parts: Vec<Part>,
    states: Vec<State>,
    /// A portfolio is made at its part's first turn, and dropped once the part is solved.
    unsolved: Vec<(usize, Option<Box<Portfolio>>)>,
    scope: Scope,
}

impl Search {
    /// Each part starts from the incumbent, if that is legal there.
    pub(super) fn new(matrix: Matrix, state: &mut State, scope: Scope, meter: &Meter) -> Result<Self, Halt> {
        let matrix = cliques::merge(matrix, meter)?;
        let Parts { fixed, parts } = parts::split(&matrix, Keep::One, meter)?.unwrap_or_else(|| {
            state.limit(i128::MIN);
            Parts::default()
        });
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
            push(&mut states, own)?;
        }
        let unsolved = collected((0..parts.len()).map(|index| (index, None)))?;
        Ok(Search { fixed_gain: matrix.gain_of(&fixed), values: fixed, parts, states, unsolved, scope })
    }

    fn total(&self, share: fn(&State) -> Option<i128>) -> Option<i128> {
        let shares = self.states.iter().zip(&self.parts).map(|(own, part)| Some(share(own)? * part.unit));
        Some(self.fixed_gain + shares.sum::<Option<i128>>()?)
    }

    /// Gives each unsolved part its turns, and then tells `state` what they found, even if time ran out.
    pub(super) fn take_turns(&mut self, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        if state.is_proved() {
            return Ok(());
        }
        let bound = |own: &State| own.is_feasible().then_some(own.bound);
        let gap = self.total(bound).map_or(-1, |bound| bound.saturating_sub(state.target()));
        let result = self.unsolved.iter_mut().try_for_each(|(index, portfolio)| {
            let (part, own) = (&self.parts[*index], &mut self.states[*index]);
            // No part may fall short of its bound by more than the whole may.
            own.require(own.bound.saturating_sub(gap.div_euclid(part.unit)));
            if self.parts.len() == 1 {
                own.limit((state.bound - self.fixed_gain).div_euclid(part.unit));
            }
            let new = || Box::new(Portfolio::new(&part.matrix, self.scope));
            portfolio.get_or_insert_with(new).take_turns(&part.matrix, own, meter)?;
            portfolio.take_if(|_| own.is_proved());
            Ok(())
        });
        self.unsolved.retain(|&(index, _)| !self.states[index].is_proved());
        if let Some(gain) = self.total(State::value).filter(|&gain| Some(gain) > state.value()) {
            for (own, part) in self.states.iter().zip(&self.parts) {
                part.scatter(own.incumbent.as_ref().map_or(&[], |best| &best.1), &mut self.values);
            }
            state.offer(gain, &self.values)?;
        }
        state.limit(self.total(bound).unwrap_or(i128::MIN));
        result
    }
}
