//! What the rules of `paths` allow at one cell. `None` is no limit.

use grid_model::{Cell, Role, Tile, Wrap};

use crate::Problem;

/// How many walks may use a cell.
#[inline(always)]
pub(super) fn visits(problem: &Problem, cell: Cell) -> Option<u64> {
    visits_on(problem.board.tile(cell), problem.entry(&problem.rules.capacity, cell))
}

/// `stated` is the `capacity` that the rules give the cell, if any.
#[inline(always)]
pub(super) fn visits_on(tile: &Tile, stated: Option<Option<u64>>) -> Option<u64> {
    match tile.role {
        Role::Wall => Some(0),
        Role::Open => stated.unwrap_or(tile.capacity),
        _ => tile.capacity,
    }
}

/// How many walks may start at a cell.
#[inline(always)]
pub(super) fn starts(problem: &Problem, cell: Cell) -> Option<u64> {
    starts_on(problem, problem.board.tile(cell))
}

#[inline(always)]
pub(super) fn starts_on(problem: &Problem, tile: &Tile) -> Option<u64> {
    match tile.role {
        Role::Source => tile.walks,
        Role::Open if problem.rules.ends_anywhere => None,
        _ => Some(0),
    }
}

/// How many walks may end at a cell: on it as a sink, or by a move off the board.
#[inline(always)]
pub(super) fn ends(problem: &Problem, cell: Cell) -> Option<i128> {
    let (board, rules) = (&problem.board, &problem.rules);
    let mut total = i128::from(ends_on(problem, board.tile(cell))?);
    if rules.border_is_sink && board.role(cell) != Role::Wall {
        for &step in problem.moves_at(cell).iter().filter(|&&step| board.step(cell, step).is_none()) {
            total += rules.sides.as_ref()?.at(board, cell, step);
        }
    }
    Some(total)
}

/// How many walks may end on a tile, without a move off the board.
#[inline(always)]
pub(super) fn ends_on(problem: &Problem, tile: &Tile) -> Option<u64> {
    match tile.role {
        Role::Sink => tile.walks,
        Role::Open if problem.rules.ends_anywhere => None,
        _ => Some(0),
    }
}

/// Whether a cell is a sink, or has a move to one off the board, whatever the limits.
#[inline(always)]
pub(super) fn may_end(problem: &Problem, cell: Cell) -> bool {
    match problem.board.role(cell) {
        Role::Sink => true,
        Role::Open if problem.rules.ends_anywhere => true,
        _ => problem.rules.border_is_sink && problem.landings(cell).any(|landed| landed.is_none()),
    }
}

/// Replaces `cells` by the different cells that a walk can go on to, in reading order.
#[inline(always)]
pub(super) fn neighbours(problem: &Problem, cell: Cell, cells: &mut Vec<Cell>) {
    cells.clear();
    cells.extend(problem.landings(cell).flatten().filter(|&next| problem.board.role(next) != Role::Wall));
    // The moves are distinct and in order, but two can wrap round to one cell.
    if problem.board.wrap() != Wrap::default() {
        cells.sort_unstable();
        cells.dedup();
    }
}
