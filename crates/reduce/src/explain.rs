//! The other optima of a solved problem: what they have in common, and a list of them.

use std::collections::HashSet;

use grid_model::{Cell, Numbers, Role};
use model::plain::{Optima, Run};

use crate::kinds::{Decoder, Purpose, Statement};
use crate::stated::{Primal, Rows};
use crate::{Answer, Error, Explanation, Options, Problem, Solution, score};
use base::memory::{filled, push};

/// The optimum is kept whatever happens here: if time runs out, the solution says so.
pub(crate) fn add_other_optima(
    problem: &Problem,
    options: &Options,
    run: &mut Run,
    solution: &mut Solution,
) -> Result<(), Error> {
    let kind = problem.rules.kind;
    if !kind.lists_optima() {
        solution.why_unexplained = Some(format!("the optima of `{kind}` cannot be listed"));
        return Ok(());
    }
    match find_others(problem, options, run, solution) {
        Err(Error::TimedOut) => solution.why_unexplained = Some("the time ran out".into()),
        found => found?,
    }
    Ok(())
}

fn find_others(
    problem: &Problem,
    options: &Options,
    run: &mut Run,
    solution: &mut Solution,
) -> Result<(), Error> {
    let Statement::Model(model, decoder) =
        problem.rules.kind.definition().state(problem, Purpose::List, &run.watch)?
    else {
        return Err(Error::CheckFailed("a problem with an optimum was refuted".into()));
    };
    let mut rows = model.rows(&run.watch)?;
    rows.take_model(problem.rules.decimals, false)?.with_optima(run, |optima| {
        let mut wanted = options.optima;
        if options.explain {
            let varies = Numbers::try_from_iter(optima.varies()?.into_iter().map(i128::from))?;
            let explanation =
                explanation(problem, &*decoder, &rows.primal(optima.best()?)?, &rows.primal(&varies)?)?;
            solution.listed_all = explanation.unique;
            solution.explanation = Some(explanation);
            wanted = wanted.max(2);
        }
        if !solution.listed_all {
            solution.listed_all = list(problem, optima, &rows, &*decoder, wanted, solution)?;
        }
        Ok(())
    })?
}

/// Returns whether those are all, which takes a look for one more.
fn list(
    problem: &Problem,
    optima: &Optima,
    rows: &Rows,
    decoder: &dyn Decoder,
    wanted: usize,
    solution: &mut Solution,
) -> Result<bool, Error> {
    let mut seen: HashSet<Answer> = solution.answer.iter().cloned().collect();
    let mut visit = |values: &Numbers| {
        let answer = decoder.answer(&Primal::of(rows.primal(values)?))?;
        if seen.contains(&answer) {
            return Ok(true);
        }
        if seen.len() >= wanted {
            return Ok(false);
        }
        // An optimal dual proves every optimum.
        let reached =
            score(problem, &answer, solution.certificate.as_ref()).map_err(|refusal| refusal.into_error())?;
        if solution.score.as_ref() != Some(&reached) {
            return Err(Error::CheckFailed("a listed answer is not as good as the first".into()));
        }
        seen.insert(answer.clone());
        push(&mut solution.others, answer)?;
        Ok(true)
    };
    let mut goes_on = visit(optima.best()?);
    let is_all = goes_on == Ok(true)
        && optima.list(wanted, &mut |values| {
            goes_on = visit(values);
            Ok(goes_on == Ok(true))
        })?;
    Ok(goes_on? && is_all)
}

fn explanation(
    problem: &Problem,
    decoder: &dyn Decoder,
    best: &Numbers,
    varies: &Numbers,
) -> Result<Explanation, Error> {
    let decode = |wanted: fn(bool, bool) -> bool| {
        let parts = best.iter().zip(varies.iter());
        let flags = parts.map(|(amount, varies)| i128::from(wanted(amount > 0, varies > 0)));
        decoder.answer(&Primal::of(Numbers::try_from_iter(flags)?))
    };
    let mut explanation = Explanation { unique: varies.nonzero().len() == 0, ..Explanation::default() };
    let always = decode(|chosen, varies| chosen && !varies)?;
    let Some(always_cells) = cells_of(&always) else {
        explanation.parts = Some([always, decode(|chosen, varies| !chosen && !varies)?]);
        return Ok(explanation);
    };
    let board = &problem.board;
    explanation.always = always_cells.into_iter().filter(|&cell| board.role(cell) == Role::Open).collect();
    // The model need not hold the cells that can never be chosen.
    let mut is_possible = filled(board.len(), false)?;
    for cell in cells_of(&decode(|chosen, varies| chosen || varies)?).unwrap_or_default() {
        is_possible[board.index(cell)] = true;
    }
    explanation.never =
        problem.cells_with(Role::Open).filter(|&cell| !is_possible[board.index(cell)]).collect();
    Ok(explanation)
}

fn cells_of(answer: &Answer) -> Option<Vec<Cell>> {
    match answer {
        Answer::Cells(cells) => Some(cells.clone()),
        Answer::Amounts(amounts) => Some(amounts.iter().map(|&(cell, _)| cell).collect()),
        Answer::Segments(_)
        | Answer::Pairs(_)
        | Answer::Paths(_)
        | Answer::Rectangles(_)
        | Answer::Sides(_) => None,
    }
}
