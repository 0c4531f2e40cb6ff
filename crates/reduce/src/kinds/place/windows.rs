//! The windows of a segment, and the running totals that long ones are stated with.

use std::ops::Range;

use base::memory::{NONE, collected, extend, push};
use grid_model::{Cell, Family, Segments, Step};

use crate::stated::{Rows, Totals};
use crate::{Error, Lines, Problem};

/// Shorter windows are as small written out, and presolve can then drop those that cannot bind.
const SHORTEST: u32 = 16;

/// Beside other rules, windows are written out up to so many terms. The test for a flow and the search see more in them.
const MOST_TERMS: usize = 1 << 22;

/// Beside moves the limit is higher, since the search leans on the cliques that it finds in both.
const MOST_TERMS_WITH_MOVES: usize = 1 << 25;

/// The running totals along each direction that has long windows. `item_at` gives the item at each index, or `NONE`.
pub(super) fn totals(
    problem: &Problem,
    families: &[&Lines],
    item_at: &[u32],
    rows: &mut Rows,
) -> Result<Vec<(Step, Totals)>, Error> {
    let board = &problem.board;
    let most_terms = if problem.rules.moves.is_empty() { MOST_TERMS } else { MOST_TERMS_WITH_MOVES };
    let mut found: Vec<(Step, Totals)> = Vec::new();
    for lines in families {
        let Some((length, step)) = lines.window.filter(|&length| length >= SHORTEST).zip(lines.family.step())
        else {
            continue;
        };
        let is_one_way = problem.rules.moves.is_empty()
            && board.wrap() == Default::default()
            && families.iter().all(|other| other.family.step() == Some(step));
        let terms = || {
            let segments = Segments::new(board, &lines.family)?;
            let lengths =
                segments.starts().iter().map(|&start| lines.family.length(board, board.cell(start as usize)));
            Ok::<usize, Error>(
                lengths
                    .map(|own| own.saturating_sub(length as usize).saturating_mul(length as usize))
                    .fold(0, usize::saturating_add),
            )
        };
        if found.iter().any(|other| other.0 == step) || !(is_one_way || terms()? > most_terms) {
            continue;
        }
        if found.is_empty() {
            rows.end_items()?;
        }
        let whole = Family::through_walls(step);
        // Short chains of totals are solved far sooner, but a group may reach over several lines.
        let is_one_chain = families.iter().any(|other| other.family.step().is_none());
        let mut order = Vec::new();
        for &start in Segments::new(board, &whole)?.starts() {
            let items = whole.cells(board, board.cell(start as usize)).map(|cell| item_at[board.index(cell)]);
            extend(&mut order, items.filter(|&item| item != NONE).chain((!is_one_chain).then_some(NONE)))?;
        }
        found.push((step, Totals::new(rows, order)?));
    }
    Ok(found)
}

/// The windows of one segment.
#[derive(Default)]
pub(super) struct Windows {
    /// In order. A ring goes on until its last window ends.
    pub(super) items: Vec<u32>,
    cells: Vec<Cell>,
    /// How many of the items lie before each cell.
    before: Vec<u32>,
    length: usize,
}

impl Windows {
    /// Takes up the segment from `start`.
    pub(super) fn lay(
        &mut self,
        problem: &Problem,
        lines: &Lines,
        start: Cell,
        item_at: &[u32],
    ) -> Result<(), Error> {
        let board = &problem.board;
        self.cells = collected(lines.family.cells(board, start))?;
        let count = self.cells.len();
        self.length = count.min(lines.window.unwrap_or(1) as usize);
        let is_ring =
            lines.family.step().and_then(|step| board.step(self.cells[count - 1], step)) == Some(start);
        let again = if is_ring && self.length < count { self.length - 1 } else { 0 };
        self.items.clear();
        self.before = vec![0];
        for &cell in self.cells.iter().chain(&self.cells[..again]) {
            let item = item_at[board.index(cell)];
            if item != NONE {
                push(&mut self.items, item)?;
            }
            push(&mut self.before, self.items.len() as u32)?;
        }
        Ok(())
    }

    /// Each one's first cell, and its part of the items.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Cell, Range<usize>)> {
        let parts = self
            .before
            .iter()
            .zip(&self.before[self.length..])
            .map(|(&from, &to)| from as usize..to as usize);
        self.cells.iter().copied().zip(parts)
    }
}
