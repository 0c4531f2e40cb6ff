//! What the models of `place` share: the pieces that must be there, and the proof of `fill`.

use base::memory::filled;
use grid_model::{Cell, Numbers, Role};

use crate::kinds::definition::{fill_bonus, for_each_goal};
use crate::stated::Proof;
use crate::{Certificate, Error, Goal, Problem};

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

/// Tells the indices of the cells that may be chosen, or must be.
pub(super) fn candidates(problem: &Problem) -> Result<impl Fn(usize) -> bool + '_, Error> {
    let board = &problem.board;
    let mut is_attacked = filled(if problem.rules.moves.is_empty() { 0 } else { board.len() }, false)?;
    for cell in required(problem).flat_map(|cell| problem.landings(cell).flatten()) {
        is_attacked[board.index(cell)] = problem.demand(cell) == 0;
    }
    Ok(move |index| (problem.capacity_at(index) != Some(0)) & (is_attacked.get(index) != Some(&true)))
}

/// Makes a certificate of each goal's dual and a bonus, which is 0 but for `fill`.
pub(super) fn certificate(
    problem: &Problem,
    proof: Proof,
    of: impl Fn(&Numbers, i128) -> Result<Certificate, Error>,
) -> Result<Certificate, Error> {
    match &proof {
        Proof::Duals(duals) if problem.rules.goals == [Goal::Fill] && problem.has_plain_amounts() => {
            let windows = problem.rules.lines.iter().map(|lines| lines.window.unwrap_or(1) as usize);
            let bonus = fill_bonus(
                problem,
                &duals[1],
                windows.sum::<usize>().min(duals[1].len()) + problem.rules.moves.len(),
            )?;
            let mut dual = duals[1].clone();
            for (place, price) in duals[0].nonzero() {
                let total = bonus.checked_mul(price).and_then(|own| own.checked_add(dual.get(place)));
                dual.set(place, total.ok_or(Error::Overflow)?)?;
            }
            of(&dual, bonus)
        }
        _ => for_each_goal(proof, |dual| of(&dual, 0)),
    }
}
