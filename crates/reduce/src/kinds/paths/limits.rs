//! What the rules of `paths` allow at one cell. `None` is no limit.

use grid_model::{Cell, Role};

use crate::Problem;

/// How many walks may use a cell.
#[inline]
pub(super) fn visits(problem: &Problem, cell: Cell) -> Option<u64> {
    let tile = problem.board.tile(cell);
    match tile.role {
        Role::Wall => Some(0),
        Role::Open => problem.entry(&problem.rules.capacity, cell).unwrap_or(tile.capacity),
        _ => tile.capacity,
    }
}

/// How many walks may start at a cell.
#[inline]
pub(super) fn starts(problem: &Problem, cell: Cell) -> Option<u64> {
    match problem.board.role(cell) {
        Role::Source => problem.board.tile(cell).walks,
        Role::Open if problem.rules.ends_anywhere => None,
        _ => Some(0),
    }
}

/// How many walks may end at a cell: on it as a sink, or by a move off the board.
#[inline]
pub(super) fn ends(problem: &Problem, cell: Cell) -> Option<i128> {
    let (board, rules) = (&problem.board, &problem.rules);
    let mut total = match board.role(cell) {
        Role::Wall => return Some(0),
        Role::Sink => i128::from(board.tile(cell).walks?),
        Role::Open if rules.ends_anywhere => return None,
        _ => 0,
    };
    if rules.border_is_sink {
        for &step in problem.moves_at(cell).iter().filter(|&&step| board.step(cell, step).is_none()) {
            total += rules.sides.as_ref()?.at(board, cell, step);
        }
    }
    Some(total)
}

/// Whether a cell is a sink, or has a move to one off the board, whatever the limits.
#[inline]
pub(super) fn may_end(problem: &Problem, cell: Cell) -> bool {
    match problem.board.role(cell) {
        Role::Sink => true,
        Role::Open if problem.rules.ends_anywhere => true,
        _ => problem.rules.border_is_sink && problem.landings(cell).any(|landed| landed.is_none()),
    }
}

/// The different cells that a walk can go on to.
pub(super) fn neighbours(problem: &Problem, cell: Cell) -> Vec<Cell> {
    let mut cells: Vec<Cell> = problem.landings(cell).flatten().collect();
    cells.retain(|&next| problem.board.role(next) != Role::Wall);
    cells.sort_unstable();
    cells.dedup();
    cells
}
