//! The check of `select`.

use grid_model::{Cell, Numbers, Role, Step};

use crate::kinds::checking::{
    Chosen, add_at, add_times, index_of, meets, proved, too_large, wrong_certificate,
};
use crate::rules::ORTHOGONAL;
use crate::{Answer, Certificate, Link, Links, Problem, Refusal};
use base::memory::filled;

/// The cost of the side that a step from a cell crosses.
#[inline]
fn boundary(problem: &Problem, cell: Cell, step: Step) -> i128 {
    problem.rules.sides.as_ref().map_or(problem.rules.boundary, |sides| sides.at(&problem.board, cell, step))
}

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let board = &problem.board;
    let chosen = Chosen::new(problem, answer)?;
    let left_out = |cell: Cell, step: Step| {
        board
            .step(cell, step)
            .filter(|&other| !chosen.is_chosen[board.index(other)] && board.role(other) != Role::Wall)
    };
    let mut value = chosen.weight;
    for &cell in chosen.cells {
        if let Some(missing) = problem.requires_at(cell).iter().find_map(|&step| left_out(cell, step)) {
            let [cell, missing] = [cell, missing].map(|cell| problem.place_of(cell));
            return Err(Refusal::Illegal(format!("{cell} requires {missing}, which is not chosen")));
        }
        for side in ORTHOGONAL {
            if left_out(cell, side).is_some() {
                value -= boundary(problem, cell, side);
            }
        }
    }
    let bound = match certificate {
        None => return Ok(value),
        Some(Certificate::Flow(passed)) => moved_bound(problem, passed, &Links::default())?,
        Some(Certificate::Shares { passed, shared }) => moved_bound(problem, passed, shared)?,
        Some(_) => return Err(wrong_certificate()),
    };
    meets(problem, value, bound).map(|()| value)
}

fn requires(problem: &Problem, from: Cell, to: Cell) -> bool {
    problem.requires_at(from).iter().any(|&step| problem.board.step(from, step) == Some(to))
}

/// For each cell, a bit for each of its sides that a link has used.
struct UsedSides(Vec<u8>);

impl UsedSides {
    /// Takes an unused side between two cells whose cost `fits`. It is marked from the first cell, and if `from_both`
    /// from the second too.
    fn take(
        &mut self,
        problem: &Problem,
        [from, to]: [Cell; 2],
        from_both: bool,
        fits: impl Fn(i128) -> bool,
    ) -> bool {
        let board = &problem.board;
        for (bit, step) in ORTHOGONAL.into_iter().enumerate() {
            let is_free = self.0[board.index(from)] >> bit & 1 == 0;
            if is_free
                && from != to
                && board.step(from, step) == Some(to)
                && fits(boundary(problem, from, step))
            {
                self.0[board.index(from)] |= 1 << bit;
                // Opposite steps lie at opposite ends of the list.
                self.0[board.index(to)] |= u8::from(from_both) << (ORTHOGONAL.len() - 1 - bit);
                return true;
            }
        }
        false
    }
}

/// A cell may pass weight to one that it requires, or up to the boundary cost to a neighbour. A side with a reward is
/// worth at most that, plus an amount that each of its chosen cells gives up. No legal set is worth less for any of
/// this, and with the weights so moved, the best set just takes every positive cell.
fn moved_bound(problem: &Problem, passed: &Links, shared: &Links) -> Result<i128, Refusal> {
    let board = &problem.board;
    let mut given = Numbers::zeros(board.len())?;
    let mut used = UsedSides(filled(board.len(), 0)?);
    let ends = |link: Link| {
        let ends = [link.from, link.to.ok_or_else(wrong_certificate)?];
        for cell in ends {
            index_of(problem, cell)?;
            proved!(
                board.role(cell) != Role::Wall,
                "the wall at {} has no weight to move",
                problem.place_of(cell)
            );
        }
        Ok(ends)
    };
    for link in passed.iter() {
        let [from, to] = ends(link)?;
        let allowed = link.amount >= 0
            && (requires(problem, from, to)
                || used.take(problem, [from, to], false, |cost| link.amount <= cost));
        proved!(allowed, "{} cannot pass that much to {}", problem.place_of(from), problem.place_of(to));
        add_at(&mut given, board.index(from), link.amount)?;
        add_at(&mut given, board.index(to), -link.amount)?;
    }
    let mut bound = rewards(problem);
    for link in shared.iter() {
        let [from, to] = ends(link)?;
        let allowed = used.take(problem, [from, to], true, |cost| (cost..=-cost).contains(&link.amount));
        proved!(allowed, "{} cannot share that much with {}", problem.place_of(from), problem.place_of(to));
        add_at(&mut given, board.index(from), link.amount)?;
        add_at(&mut given, board.index(to), link.amount)?;
        add_times(&mut bound, link.amount, 1)?;
    }
    for (cell, given) in board.cells().zip(given.iter()) {
        let kept = board.weight(cell).checked_sub(given).ok_or_else(too_large)?;
        match board.role(cell) {
            Role::Open => add_times(&mut bound, kept.max(0), 1)?,
            Role::Fixed => add_times(&mut bound, kept, 1)?,
            _ => {}
        }
    }
    Ok(bound)
}

/// The sum of all rewards on sides between two cells that are no walls.
fn rewards(problem: &Problem) -> i128 {
    let board = &problem.board;
    if problem.rules.sides.is_none() && problem.rules.boundary >= 0 {
        return 0;
    }
    let mut total = 0;
    for cell in board.cells().filter(|&cell| board.role(cell) != Role::Wall) {
        for step in [Step::ROW, Step::COLUMN] {
            if board.step(cell, step).is_some_and(|other| other != cell && board.role(other) != Role::Wall) {
                total += (-boundary(problem, cell, step)).max(0);
            }
        }
    }
    total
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
