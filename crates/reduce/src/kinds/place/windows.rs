//! Long windows along one family of lines, at a cost that does not grow with their length.
//!
//! Each window's load is a variable: the load before it, plus the cell that enters, less the cell that leaves. Then a
//! cell and a load each stand in two rows, with opposite signs, so the rows conserve a flow.
//! The price of a window is the potential of its row less that of the next.

use base::Watch;
use base::memory::{NONE, collected, filled, push};
use grid_model::{Cell, Numbers, Segments, Wrap};

use super::pieces;
use crate::kinds::definition::unexpected_proof;
use crate::kinds::{Decoder, Statement, layout};
use crate::stated::{Objective, Primal, Proof, Rows};
use crate::{Answer, Certificate, Error, Goal, Problem, Segment};

/// Shorter windows are as small written out, and presolve can then drop those that cannot bind.
const SHORTEST: u32 = 16;

/// `None` unless such windows are the only rule, no cell is required, and the goals are sums.
pub(super) fn state<'a>(
    problem: &'a Problem,
    families: &[u32],
    watch: &Watch,
) -> Result<Option<Statement<'a>>, Error> {
    let (board, &[family]) = (&problem.board, families) else { return Ok(None) };
    let lines = &problem.rules.lines[family as usize];
    let Some(length) = lines.window.filter(|&length| length >= SHORTEST) else { return Ok(None) };
    let is_plain = problem.rules.moves.is_empty()
        && board.wrap() == Wrap::default()
        && lines.max.iter().all(Option::is_some)
        && pieces::required(problem).next().is_none()
        && !problem.goals.iter().any(|goal| matches!(goal, Goal::MinMax | Goal::MaxMin));
    if !is_plain {
        return Ok(None);
    }

    let segments = Segments::new(board, &lines.family)?;
    let cells = collected(board.cells().filter(|&cell| problem.capacity(cell) != Some(0)))?;
    let mut rows = Rows::new(Objective::of(&problem.goals));
    let mut item_at = filled(board.len(), NONE)?;
    for &cell in &cells {
        item_at[board.index(cell)] = rows.add_item(board.weight(cell), 0, problem.capacity(cell))? as u32;
    }
    rows.end_items()?;
    let (mut windows, max) = (Vec::new(), lines.picker(&lines.max, board));
    for &start in segments.starts() {
        let line = collected(lines.family.cells(board, board.cell(start as usize)))?;
        let length = line.len().min(length as usize);
        let terms = |cells: &[Cell], sign| {
            let items = cells.iter().map(|&cell| item_at[board.index(cell)]).filter(|&item| item != NONE);
            Vec::from_iter(items.map(|item| (item as usize, sign)))
        };
        for first in 0..=line.len() - length {
            watch.tick(windows.len())?;
            let load = rows.add_helper(max(start as usize))?;
            let mut change = match first {
                0 => terms(&line[..length], 1),
                _ => [
                    terms(&line[first - 1..first], -1),
                    terms(&line[first + length - 1..][..1], 1),
                    vec![(load - 1, 1)],
                ]
                .concat(),
            };
            change.push((load, -1));
            rows.model.add_whole_row(change.into_iter(), Some(0), Some(0))?;
            push(&mut windows, (Segment { family, start: line[first] }, first + length < line.len()))?;
        }
    }
    Ok(Some(Statement::of(rows, Sliding { problem, cells, windows })))
}

struct Sliding<'a> {
    problem: &'a Problem,
    /// By variable. The loads come after them.
    cells: Vec<Cell>,
    /// By row: its window, and whether another follows on the same segment.
    windows: Vec<(Segment, bool)>,
}

impl Sliding<'_> {
    fn prices(&self, potentials: &Numbers) -> Result<Numbers, Error> {
        let mut prices = Numbers::zeros(self.windows.len())?;
        for (row, &(_, goes_on)) in self.windows.iter().enumerate() {
            let next = if goes_on { potentials.get(row + 1) } else { 0 };
            prices.set(row, potentials.get(row).checked_sub(next).ok_or(Error::Overflow)?)?;
        }
        Ok(prices)
    }
}

impl Decoder for Sliding<'_> {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        let amounts = primal.chosen().map(|(item, amount)| (self.cells[item], amount));
        Ok(match pieces::has_amounts(self.problem) {
            true => Answer::Amounts(collected(amounts)?),
            false => Answer::Cells(collected(amounts.map(|(cell, _)| cell))?),
        })
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        let Proof::Duals(duals) = proof else { return Err(unexpected_proof()) };
        let duals = duals.iter().map(|potentials| self.prices(potentials)).collect::<Result<_, _>>()?;
        pieces::certificate(self.problem, Proof::Duals(duals), |prices, bonus| {
            let prices = collected(prices.nonzero().map(|(row, price)| (self.windows[row].0, price)))?;
            Ok(Certificate::Prices { bonus, prices })
        })
    }

    fn name(&self, item: usize) -> Option<String> {
        self.cells.get(item).map(|&cell| layout::variable("x", cell))
    }
}
