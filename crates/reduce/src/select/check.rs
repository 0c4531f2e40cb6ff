//! The check of `select`.

use grid_model::{Cell, Role, Step};

use crate::checking::{Choice, add_times, index_of, legal, meets, proved, wrong_certificate};
use crate::memory::{collected, filled};
use crate::{Answer, Certificate, Link, Problem, Refusal};

const SIDES: [Step; 4] = [Step::ROW, Step::COLUMN, Step { down: 0, right: -1 }, Step { down: -1, right: 0 }];

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let (board, choice) = (&problem.board, Choice::new(problem, answer)?);
    let left_out = |cell: Cell, step: Step| {
        board
            .step(cell, step)
            .filter(|&other| board.role(other) != Role::Wall && !choice.is_chosen[board.index(other)])
    };
    let mut value = choice.weight;
    for &cell in choice.cells {
        let missing = problem.rules.requires.iter().find_map(|&step| left_out(cell, step));
        legal!(
            missing.is_none(),
            "{} requires {}, which is not chosen",
            problem.place_of(cell),
            problem.place_of(missing.unwrap_or(cell))
        );
        value -=
            problem.rules.boundary * SIDES.iter().filter_map(|&side| left_out(cell, side)).count() as i128;
    }
    match certificate {
        None => Ok(value),
        Some(Certificate::Flow(links)) => {
            meets(problem, value, passed_bound(problem, links)?).map(|()| value)
        }
        Some(_) => Err(wrong_certificate()),
    }
}

fn requires(problem: &Problem, from: Cell, to: Cell) -> bool {
    problem.rules.requires.iter().any(|&step| problem.board.step(from, step) == Some(to))
}

/// A cell may pass weight to one that it requires, or up to the boundary cost to a neighbour: no legal set is
/// worth less for it. With the weights so moved, the best set just takes every positive cell.
fn passed_bound(problem: &Problem, links: &[Link]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let mut weights = collected(board.cells().map(|cell| board.weight(cell)))?;
    let mut used_sides = filled(board.len(), [false; 4])?;
    for &Link { from, to, amount } in links {
        let to = to.ok_or_else(wrong_certificate)?;
        let (here, there) = (index_of(problem, from)?, index_of(problem, to)?);
        let mut across_a_side = || {
            let free = SIDES
                .iter()
                .zip(&mut used_sides[here])
                .find(|(side, used)| !**used && board.step(from, **side) == Some(to));
            amount <= problem.rules.boundary && free.map(|(_, used)| *used = true).is_some()
        };
        let allowed =
            amount >= 0 && board.role(to) != Role::Wall && (requires(problem, from, to) || across_a_side());
        proved!(allowed, "{} cannot pass that much to {}", problem.place_of(from), problem.place_of(to));
        add_times(&mut weights[here], amount, -1)?;
        add_times(&mut weights[there], amount, 1)?;
    }
    let mut bound = 0;
    for (cell, weight) in board.cells().zip(weights) {
        match board.role(cell) {
            Role::Open => add_times(&mut bound, weight.max(0), 1)?,
            Role::Fixed => add_times(&mut bound, weight, 1)?,
            _ => {}
        }
    }
    Ok(bound)
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let (board, Certificate::Chain(chain)) = (&problem.board, certificate) else {
        return Err(wrong_certificate());
    };
    let &[first, .., last] = &chain[..] else { return Err(wrong_certificate()) };
    for &cell in chain {
        index_of(problem, cell)?;
        proved!(board.role(cell) != Role::Wall, "nothing requires the wall at {}", problem.place_of(cell));
    }
    let holds = chain.windows(2).all(|step| requires(problem, step[0], step[1]));
    proved!(
        holds && board.role(first) == Role::Fixed && board.role(last) == Role::Gap,
        "that is no chain from a fixed cell to a gap"
    );
    let how = if chain.len() > 2 { ", through other cells," } else { "" };
    Ok(format!(
        "the fixed cell at {} requires{how} the gap at {}, which cannot be chosen",
        problem.place_of(first),
        problem.place_of(last)
    ))
}
