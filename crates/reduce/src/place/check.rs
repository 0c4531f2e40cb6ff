//! The check of `place`: moves here, and lines in `check_lines`.

use grid_model::{Cell, Role};

use super::check_lines;
use crate::checking::{Choice, add_times, index_of, is_move, legal, open_index, proved, wrong_certificate};
use crate::memory::filled;
use crate::{Answer, Certificate, Goal, Link, Problem, Refusal};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let (board, choice) = (&problem.board, Choice::new(problem, answer)?);
    for &step in &problem.rules.moves {
        for (cell, other) in choice.cells.iter().filter_map(|&cell| Some((cell, board.step(cell, step)?))) {
            let clash = other != cell && choice.is_chosen[board.index(other)];
            legal!(!clash, "{} and {} are a move apart", problem.place_of(cell), problem.place_of(other));
        }
    }
    let Choice { cells, weight, is_chosen } = choice;
    drop(is_chosen);

    let cover = if let Some(Certificate::Cover(cover)) = certificate { Some(&cover[..]) } else { None };
    check_lines::quotas_and_cover(problem, cells, cover)?;
    let (bonus, bound) = match certificate {
        None | Some(Certificate::Cover(_)) => return Ok(weight),
        Some(Certificate::Prices { bonus, prices }) => {
            (*bonus, check_lines::priced_bound(problem, prices, gain_rule(problem, *bonus)?)?)
        }
        Some(Certificate::Rivals { bonus, links }) => {
            (*bonus, shared_bound(problem, links, gain_rule(problem, *bonus)?)?)
        }
        Some(_) => return Err(wrong_certificate()),
    };
    let (gain, mut reached) = (gain_rule(problem, bonus)?, 0);
    for &cell in cells.iter().filter(|&&cell| board.role(cell) == Role::Open) {
        add_times(&mut reached, gain(cell), 1)?;
    }
    proved!(
        reached == bound,
        "the certificate leaves room for an answer that is better by {}",
        problem.number(bound.saturating_sub(reached))
    );
    Ok(weight)
}

/// What each open cell gains, such that the greatest total gain meets the goal.
fn gain_rule(problem: &Problem, bonus: i128) -> Result<impl Fn(Cell) -> i128, Refusal> {
    let goal = problem.rules.goal;
    if goal == Goal::Fill {
        let spread = || problem.cells_with(Role::Open).map(|cell| problem.board.weight(cell).abs()).sum();
        let enough = bonus > problem.uniform_weight().unwrap_or_else(spread) && bonus < i128::MAX / 2;
        proved!(enough, "the certificate's bonus does not put the number of cells before their weight");
    } else {
        proved!(bonus == 0, "only the goal `fill` takes a bonus");
    }
    Ok(
        move |cell| {
            if goal == Goal::Max { problem.board.weight(cell) } else { bonus - problem.board.weight(cell) }
        },
    )
}

/// A link is paid at most once, since only one of its cells is chosen. Cells also keep what their links leave.
fn shared_bound(problem: &Problem, links: &[Link], gain: impl Fn(Cell) -> i128) -> Result<i128, Refusal> {
    let board = &problem.board;
    let (mut shared, mut bound) = (filled(board.len(), 0)?, 0);
    for link in links {
        let to = link.to.ok_or_else(wrong_certificate)?;
        for end in [link.from, to] {
            add_times(&mut shared[open_index(problem, end)?], link.amount, 1)?;
        }
        let rivals = link.amount >= 0 && is_move(problem, link.from, link.to);
        proved!(
            rivals,
            "{} and {} cannot share that amount",
            problem.place_of(link.from),
            problem.place_of(to)
        );
        add_times(&mut bound, link.amount, 1)?;
    }
    for fixed in problem.cells_with(Role::Fixed) {
        for ruled_out in problem.rules.moves.iter().filter_map(|&step| board.step(fixed, step)) {
            shared[board.index(ruled_out)] = i128::MAX;
        }
    }
    for cell in problem.cells_with(Role::Open) {
        add_times(&mut bound, gain(cell).saturating_sub(shared[board.index(cell)]).max(0), 1)?;
    }
    Ok(bound)
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    match certificate {
        Certificate::Shortage { need, allow } => check_lines::shortage(problem, need, allow),
        Certificate::Chain(cells) if let &[a, b] = &cells[..] => {
            index_of(problem, a).and(index_of(problem, b))?;
            let clash = [a, b].iter().all(|&cell| problem.board.role(cell) == Role::Fixed)
                && is_move(problem, a, Some(b));
            proved!(clash, "those are not two fixed cells a move apart");
            Ok(format!(
                "the fixed pieces at {} and {} are a move apart",
                problem.place_of(a),
                problem.place_of(b)
            ))
        }
        _ => Err(wrong_certificate()),
    }
}
