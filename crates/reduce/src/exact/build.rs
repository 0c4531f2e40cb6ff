//! States `place` and `cover` as models.

use std::collections::BTreeSet;
use std::time::Instant;

use grid_model::{Cell, Role, Segments, Step};

use super::Model;
use crate::memory::{NONE, collected, filled, push};
use crate::place::quotas::Quota;
use crate::place::{Gains, attacked_by_fixed, remaining_quotas};
use crate::{Error, Problem, Segment};

/// A variable for each open cell that no fixed one attacks. `None` if the deadline passes first.
pub(crate) fn place_model(
    problem: &Problem,
    gains: Gains,
    deadline: Option<Instant>,
) -> Result<Option<(Model, Vec<Cell>)>, Error> {
    let (board, attacked) = (&problem.board, attacked_by_fixed(problem)?);
    let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    let cells = collected(problem.cells_with(Role::Open).filter(|&cell| !attacked[board.index(cell)]))?;
    let mut model = Model::default();
    model.gains = collected(cells.iter().map(|&cell| gains.of(cell)))?;
    model.gains.iter().try_fold(0i128, |sum, gain| sum.checked_add(gain.abs())).ok_or(Error::Overflow)?;
    let mut variable_at = filled(board.len(), NONE)?;
    (0..).zip(&cells).for_each(|(variable, &cell)| variable_at[board.index(cell)] = variable);

    for lines in &problem.rules.lines {
        if is_late() {
            return Ok(None);
        }
        let segments = Segments::new(board, &lines.family)?;
        let segment_of = |cell: Cell| segments.of(board.index(cell)).unwrap_or_default();
        let mut starts = filled(segments.starts().len() + 1, 0)?;
        cells.iter().for_each(|&cell| starts[segment_of(cell)] += 1);
        (1..starts.len()).for_each(|segment| starts[segment] += starts[segment - 1]);
        let mut members = filled(cells.len(), 0)?;
        for (variable, &cell) in cells.iter().enumerate().rev() {
            starts[segment_of(cell)] -= 1;
            members[starts[segment_of(cell)]] = variable as u32;
        }
        for (stretch, quota) in starts.windows(2).zip(remaining_quotas(problem, lines, &segments)?) {
            model.add_rule(&members[stretch[0]..stretch[1]], quota)?;
        }
        model.end_family();
    }

    let mut members = Vec::new();
    for clique in cliques(&problem.rules.moves) {
        for (number, &cell) in cells.iter().enumerate() {
            if number.is_multiple_of(1024) && is_late() {
                return Ok(None);
            }
            // Each placing of the clique is added once, from the first of its offsets that has a variable.
            for (first, &origin) in clique.iter().enumerate() {
                let variable = |offset: &Step| {
                    let landed = board.step(cell, difference(*offset, origin)?)?;
                    Some(variable_at[board.index(landed)]).filter(|&variable| variable != NONE)
                };
                if first == 0 || clique[..first].iter().rev().all(|offset| variable(offset).is_none()) {
                    members.clear();
                    members.extend(clique[first..].iter().filter_map(variable));
                    members.sort_unstable();
                    members.dedup();
                    model.add_rule(&members, Quota { min: 0, max: Some(1) })?;
                }
            }
        }
    }
    if !problem.rules.moves.is_empty() {
        model.end_family();
    }
    Ok(Some((model, cells)))
}

fn difference(a: Step, b: Step) -> Option<Step> {
    Some(Step { down: a.down.checked_sub(b.down)?, right: a.right.checked_sub(b.right)? })
}

/// Sets of offsets that are all a move apart, such that each move is in one. For kings it is a 2 × 2 block.
/// One rule for a clique is both smaller and tighter than one for each pair.
fn cliques(moves: &[Step]) -> Vec<Vec<Step>> {
    let origin = Step { down: 0, right: 0 };
    let mut uncovered: BTreeSet<Step> = moves.iter().copied().filter(|&step| step > origin).collect();
    let mut cliques = Vec::new();
    while let Some(seed) = uncovered.pop_first() {
        let mut clique = vec![origin, seed];
        for &offset in moves.iter().rev() {
            let apart = |&other: &Step| {
                difference(offset, other).filter(|step| *step != origin && moves.binary_search(step).is_ok())
            };
            if let Some(steps) = clique.iter().map(apart).collect::<Option<Vec<Step>>>() {
                steps.iter().for_each(|step| _ = uncovered.remove(&step.forward()));
                clique.push(offset);
            }
        }
        clique.sort_unstable();
        cliques.push(clique);
    }
    cliques
}

/// A variable for leaving out each segment that holds an open cell; no cell may lose all of its segments.
pub(crate) fn cover_model(problem: &Problem) -> Result<(Model, Vec<Segment>), Error> {
    let (board, families) = (&problem.board, problem.rules.lines.len());
    let (mut model, mut names) = (Model::default(), Vec::new());
    let mut variables = filled(board.count(Role::Open) * families, 0)?;
    for (family, lines) in problem.rules.lines.iter().enumerate() {
        let segments = Segments::new(board, &lines.family)?;
        let mut variable_of = filled(segments.starts().len(), NONE)?;
        for (own, cell) in variables.chunks_mut(families).zip(problem.cells_with(Role::Open)) {
            let segment = segments.of(board.index(cell)).unwrap_or_default();
            if variable_of[segment] == NONE {
                let start = segments.starts()[segment] as usize;
                variable_of[segment] = u32::try_from(names.len()).map_err(|_| Error::TooLarge)?;
                push(&mut names, Segment { family: family as u32, start: board.cell(start) })?;
                push(&mut model.gains, lines.pick(&lines.cost, board, start))?;
            }
            own[family] = variable_of[segment];
        }
    }
    for own in variables.chunks(families) {
        model.add_rule(own, Quota { min: 0, max: Some(families as u64 - 1) })?;
    }
    model.end_family();
    Ok((model, names))
}
