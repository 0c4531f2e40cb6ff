//! The exact solver, for rules that are no flow problem.
//!
//! A local search gives a legal answer, and flow relaxations give a true bound. If they differ, branch and bound
//! by microlp closes the gap. Whatever it returns is checked in integers. Pairs have Edmonds' algorithm instead.

mod blossom;
mod bound;
mod branch;
mod build;
mod local;
mod model;

use std::time::Instant;

pub(crate) use build::{cover_model, place_model};
pub(crate) use model::Model;

use self::branch::Verdict;
use self::local::LocalSearch;
use crate::memory::collected;
use crate::place::{self, Gains};
use crate::plan::Outcome;
use crate::{Answer, Certificate, Error, Kind, Problem};

/// The moves of the local search, for each variable, before branch and bound takes over.
const FIRST_MOVES: u64 = 300;

pub(crate) fn solve(
    problem: &Problem,
    deadline: Instant,
    engines: &mut Vec<String>,
) -> Result<Outcome, Error> {
    match problem.rules.kind {
        Kind::Pairs => {
            engines.push("blossom".into());
            blossom::solve(problem, deadline)
        }
        Kind::Cover => cover(problem, deadline, engines),
        _ => place(problem, deadline, engines),
    }
}

fn place(problem: &Problem, deadline: Instant, engines: &mut Vec<String>) -> Result<Outcome, Error> {
    let gains = Gains::new(problem);
    let answer = |cells: &mut dyn Iterator<Item = grid_model::Cell>| -> Result<Answer, Error> {
        let mut cells = collected(cells.chain(problem.cells_with(grid_model::Role::Fixed)))?;
        cells.sort();
        Ok(Answer::Cells(cells))
    };
    let Some((model, cells)) = place_model(problem, gains, Some(deadline))? else {
        let no_minimum = problem.rules.lines.iter().all(|lines| lines.min.iter().all(|&min| min == 0));
        let best_case = problem
            .cells_with(grid_model::Role::Open)
            .map(|cell| gains.of(cell).max(0))
            .fold(0, i128::saturating_add);
        return Ok(Outcome::Unfinished(
            no_minimum.then(|| answer(&mut std::iter::empty())).transpose()?,
            gains.value_bound(best_case),
        ));
    };
    let exact_in_floats = branch::is_exact_in_floats(&model);
    let found = optimise(&model, deadline, exact_in_floats, engines)?;
    if !found.proved && !exact_in_floats && Instant::now() < deadline {
        engines.push("backtrack".into());
        if let proved @ (Outcome::Optimal(..) | Outcome::Impossible(_)) = place::backtrack(problem, deadline)?
        {
            return Ok(proved);
        }
    }
    let chosen = found.chosen.map(|chosen| {
        answer(&mut cells.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|(&cell, _)| cell))
    });
    Ok(outcome(chosen.transpose()?, found.proved, gains.value_bound(found.bound)))
}

/// The model chooses the segments to leave out.
fn cover(problem: &Problem, deadline: Instant, engines: &mut Vec<String>) -> Result<Outcome, Error> {
    let (model, segments) = cover_model(problem)?;
    let found = optimise(&model, deadline, branch::is_exact_in_floats(&model), engines)?;
    let kept = found.chosen.map(|dropped| {
        collected(segments.iter().zip(dropped).filter(|(_, dropped)| !dropped).map(|(&segment, _)| segment))
    });
    Ok(outcome(kept.transpose()?.map(Answer::Segments), found.proved, Some(model.best_case() - found.bound)))
}

fn outcome(answer: Option<Answer>, proved: bool, bound: Option<i128>) -> Outcome {
    match answer {
        Some(answer) if proved => Outcome::Optimal(answer, Certificate::Search, None),
        None if proved => Outcome::Impossible(Certificate::Search),
        answer => Outcome::Unfinished(answer, bound),
    }
}

struct Found {
    chosen: Option<Vec<bool>>,
    /// No choice gains more.
    bound: i128,
    /// Whether `chosen` is best, or, if it is `None`, there is no legal choice.
    proved: bool,
}

fn optimise(
    model: &Model,
    deadline: Instant,
    exact_in_floats: bool,
    engines: &mut Vec<String>,
) -> Result<Found, Error> {
    if model.has_hopeless_rule() {
        return Ok(Found { chosen: None, bound: 0, proved: true });
    }
    engines.push("local-search".into());
    let mut search = LocalSearch::new(model, deadline)?;
    let bound = bound::bound(model, Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2)?;
    search.improve(FIRST_MOVES * model.gains.len() as u64, bound, deadline);

    if search.best_gain() != Some(bound)
        && exact_in_floats
        && branch::is_small_enough(model)
        && Instant::now() < deadline
    {
        engines.push("branch-and-bound".into());
        match branch::solve(model, search.best(), deadline) {
            Verdict::Infeasible if search.best_gain().is_none() => {
                return Ok(Found { chosen: None, bound, proved: true });
            }
            Verdict::Found { chosen, proved }
                if let Some(gain) = model.gain_if_legal(&chosen)
                    && Some(gain) >= search.best_gain() =>
            {
                return Ok(Found { chosen: Some(chosen), bound, proved: proved || gain == bound });
            }
            _ => {}
        }
    }
    if exact_in_floats {
        search.improve(u64::MAX, bound, deadline);
    }
    Ok(Found { chosen: search.best(), bound, proved: search.best_gain() == Some(bound) })
}
