//! Bars: every two neighbours that share a bar save one piece, but no cell joins both sideways and upward.

use grid_model::{Board, Cell, Numbers, Role};

use super::pieces::{Savings, conflicts, is_open, pieces, statement};
use crate::kinds::Statement;
use crate::{Answer, Certificate, Error};
use base::Watch;
use base::memory::{NONE, collected, filled, push};

/// A join is named by the index of its second cell: the right one or the lower one.
struct Joins<'a> {
    board: &'a Board,
    horizontal: Vec<u32>,
    /// The number of the vertical join at each index, or `NONE`. It has a spare row at the end.
    vertical_at: Vec<u32>,
}

pub(super) fn state<'a>(board: &'a Board, watch: &Watch) -> Result<Statement<'a>, Error> {
    let open = || board.cells().filter(|&cell| board.role(cell) == Role::Open);
    let beside = open().filter(|cell| is_open(board, cell.row, cell.column.wrapping_sub(1)));
    let horizontal = collected(beside.map(|cell| board.index(cell) as u32))?;
    let mut vertical_at = filled(board.len() + board.columns() as usize, NONE)?;
    let below = open().filter(|cell| is_open(board, cell.row.wrapping_sub(1), cell.column));
    let vertical = collected(below.map(|cell| board.index(cell) as u32))?;
    for (number, &index) in (0..).zip(&vertical) {
        vertical_at[index as usize] = number;
    }
    let joins = Joins { board, horizontal, vertical_at };
    let meets = |&join: &u32| joins.meeting(join).map(|index| joins.vertical_at[index]);
    let mut graph = conflicts(&joins.horizontal, vertical.len(), meets, watch)?;
    graph.positions = Some([collected(joins.horizontal.iter().copied())?, vertical]);
    statement(graph, board.count(Role::Open), joins)
}

impl Joins<'_> {
    /// The vertical joins that share a cell with a horizontal one.
    #[inline]
    fn meeting(&self, join: u32) -> impl Iterator<Item = usize> + use<'_> {
        let index = join as usize;
        let below = index + self.board.columns() as usize;
        [index - 1, index, below - 1, below].into_iter().filter(|&other| self.vertical_at[other] != NONE)
    }
}

impl Savings for Joins<'_> {
    fn pieces(&self, made: &Numbers) -> Result<Answer, Error> {
        let board = self.board;
        let mut joins_left = filled(board.len(), false)?;
        for (&index, made) in self.horizontal.iter().zip(made.iter()) {
            joins_left[index as usize] = made == 1;
        }
        let joins_above = |cell: Cell| {
            let join = self.vertical_at[board.index(cell)];
            join != NONE && made.get(self.horizontal.len() + join as usize) == 1
        };
        pieces(board, |cell| joins_left[board.index(cell)], joins_above)
    }

    fn proof(&self, matched: &Numbers) -> Result<Certificate, Error> {
        let mut bends = Vec::new();
        bends.try_reserve_exact(matched.nonzero().len())?;
        let mut conflict = 0;
        for &join in &self.horizontal {
            for index in self.meeting(join) {
                conflict += 1;
                if matched.get(conflict - 1) == 0 {
                    continue;
                }
                let right = self.board.cell(join as usize);
                let lower = self.board.cell(index);
                let elbow = Cell { row: right.row, column: lower.column };
                let beside = if elbow == right { Cell { column: right.column - 1, ..right } } else { right };
                let upright = if elbow == lower { Cell { row: lower.row - 1, ..lower } } else { lower };
                push(&mut bends, [elbow, beside, upright])?;
            }
        }
        Ok(Certificate::Bends(bends))
    }
}
