//! Bars: every two neighbours that share a bar save one piece, but no cell joins both sideways and upward.

use grid_model::{Board, Cell, Role};

use super::{conflicts, is_open, pieces};
use crate::memory::{NONE, collected, filled};
use crate::plan::{Meaning, Outcome, Plan, Task};
use crate::{Certificate, Error};

pub(super) fn plan(board: &Board) -> Result<Plan<'_>, Error> {
    // A join is named by its second cell: the right one or the lower one.
    let open = || board.cells().filter(|&cell| board.role(cell) == Role::Open);
    let horizontal = collected(open().filter(|cell| is_open(board, cell.row, cell.column.wrapping_sub(1))))?;
    let vertical = collected(open().filter(|cell| is_open(board, cell.row.wrapping_sub(1), cell.column)))?;
    let width = board.columns() as usize;
    let mut vertical_at = filled(board.len() + width, NONE)?;
    (0..).zip(&vertical).for_each(|(join, &cell)| vertical_at[board.index(cell)] = join);
    let graph = conflicts(&horizontal, vertical.len(), |&cell| {
        let index = board.index(cell);
        [index - 1, index, index + width - 1, index + width]
            .map(|index| vertical_at[index])
            .into_iter()
            .filter(|&join| join != NONE)
    })?;

    let meaning = Meaning {
        offset: board.count(Role::Open) as i128 - (horizontal.len() + vertical.len()) as i128,
        ..Meaning::SAME
    };
    let decode = move |best: flow::Matching| {
        let mut joins = filled(board.len(), [false; 2])?;
        for node in best.independent_set() {
            match node.checked_sub(horizontal.len()) {
                None => joins[board.index(horizontal[node])][0] = true,
                Some(join) => joins[board.index(vertical[join])][1] = true,
            }
        }
        let bends = collected(best.pairs().map(|pair| {
            let (right, lower) = (horizontal[pair.left], vertical[pair.right - horizontal.len()]);
            let elbow = Cell { row: right.row, column: lower.column };
            let beside = if elbow == right { Cell { column: right.column - 1, ..right } } else { right };
            [elbow, beside, if elbow == lower { Cell { row: lower.row - 1, ..lower } } else { lower }]
        }))?;
        let answer = pieces(board, |cell| joins[board.index(cell)][0], |cell| joins[board.index(cell)][1])?;
        Ok(Outcome::Optimal(answer, Certificate::Bends(bends), None))
    };
    Ok(Plan::Flow(Task::Matching(graph, Box::new(decode)), meaning))
}
