//! What the models of `place` share: the pieces that must be there, and the aims.

use grid_model::{Cell, Role};

use crate::model::Aim;
use crate::{Error, Goal, Problem};
use base::memory::filled;

/// Whether some cell may hold more than one.
pub(super) fn has_amounts(problem: &Problem) -> bool {
    problem.rules.capacity.iter().any(|capacity| capacity.is_none_or(|capacity| capacity > 1))
}

/// The cells that are fixed or have a demand.
pub(super) fn required(problem: &Problem) -> impl Iterator<Item = Cell> + '_ {
    let demanded =
        problem.rules.demand.iter().any(|&demand| demand > 0).then(|| problem.cells_with(Role::Open));
    problem
        .cells_with(Role::Fixed)
        .chain(demanded.into_iter().flatten().filter(|&cell| problem.demand(cell) > 0))
}

/// Two required cells a move apart.
pub(super) fn clash(problem: &Problem) -> Option<[Cell; 2]> {
    required(problem).find_map(|cell| {
        problem.landings(cell).flatten().find(|&other| problem.demand(other) > 0).map(|other| [cell, other])
    })
}

/// Tells the cells that may be chosen, or must be.
pub(super) fn candidates(problem: &Problem) -> Result<impl Fn(Cell) -> bool + '_, Error> {
    let board = &problem.board;
    let mut is_attacked = filled(if problem.rules.moves.is_empty() { 0 } else { board.len() }, false)?;
    for cell in required(problem).flat_map(|cell| problem.landings(cell).flatten()) {
        is_attacked[board.index(cell)] = problem.demand(cell) == 0;
    }
    Ok(move |cell| (problem.capacity(cell) != Some(0)) & (is_attacked.get(board.index(cell)) != Some(&true)))
}

/// The aims, and the bonus of `fill`: enough that one more cell outweighs any difference in weight.
pub(super) fn aims(problem: &Problem) -> (Vec<Aim>, i128) {
    if problem.rules.goal != Goal::Fill || !problem.has_plain_amounts() {
        return (Aim::of(&problem.goals), 0);
    }
    let bonus = 1 + problem.uniform_weight().unwrap_or(problem.total_weight);
    (vec![Aim::fill(bonus)], bonus)
}
