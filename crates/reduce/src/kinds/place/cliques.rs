//! Moves as groups that hold one piece at most.

use std::collections::BTreeSet;

use grid_model::Step;

use crate::stated::{Quota, Rows};
use crate::{Error, Problem};
use base::Watch;
use base::memory::NONE;

/// `indices` are the items' cells, and `item_at` gives the item at each index, or `NONE`.
pub(super) fn add(
    rows: &mut Rows,
    problem: &Problem,
    indices: &[u32],
    item_at: &[u32],
    watch: &Watch,
) -> Result<(), Error> {
    let board = &problem.board;
    let mut members = Vec::new();
    let mut steps = 0;
    for clique in cliques(&problem.rules.moves) {
        for cell in indices.iter().map(|&index| board.cell(index as usize)) {
            // Each placing of the clique is added once, from the first of its offsets that has an item.
            for (first, &origin) in clique.iter().enumerate() {
                steps += 1;
                watch.tick(steps)?;
                let item = |offset: &Step| {
                    let landed = board.step(cell, difference(*offset, origin)?)?;
                    Some(item_at[board.index(landed)]).filter(|&item| item != NONE)
                };
                if clique[..first].iter().rev().all(|offset| item(offset).is_none()) {
                    members.clear();
                    members.extend(clique[first..].iter().filter_map(item));
                    members.sort_unstable();
                    members.dedup();
                    if members.len() > 1 {
                        rows.add_group(&members, Quota::ONE)?;
                    }
                }
            }
        }
    }
    Ok(())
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
