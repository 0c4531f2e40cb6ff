//! The shape that a family of a model takes on its board.

use gridflow_reduce::grid_model::{Board, Cell};
use model::Number;

use crate::program::key::Labels;
use crate::program::statement::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Each key holds one cell.
    Spots,
    /// Each holds two.
    Links,
    /// Placements, segments or other groups of cells.
    Pieces,
}

pub(super) struct Part {
    pub(super) cells: Vec<Cell>,
    /// The rest of the key, such as a digit or a time step.
    pub(super) rest: String,
    pub(super) amount: Number,
}

pub(super) struct Figure<'a> {
    pub(super) name: &'a str,
    pub(super) form: Form,
    pub(super) parts: Vec<Part>,
    /// Whether some cell is in two parts.
    pub(super) overlaps: bool,
}

impl Part {
    /// What must be written on it, for its shape does not say so.
    pub(super) fn caption(&self, shows_ones: bool) -> String {
        match (self.rest.is_empty(), self.amount == Number::ONE) {
            (true, true) if !shows_ones => String::new(),
            (true, _) => self.amount.to_string(),
            (false, true) => self.rest.clone(),
            (false, false) => format!("{}×{}", self.rest, self.amount),
        }
    }
}

impl<'a> Figure<'a> {
    /// `None` unless it has entries, and every key holds cells of the board.
    pub(super) fn of(table: &'a Table, board: &Board, labels: Labels) -> Option<Figure<'a>> {
        let mut parts = Vec::new();
        for (key, amount) in &table.entries {
            let (cells, rest) = key.split();
            if cells.is_empty() || !cells.iter().all(|&cell| board.contains(cell)) {
                return None;
            }
            let rest = rest.iter().map(|leaf| leaf.word(labels)).collect::<Vec<_>>().join(",");
            parts.push(Part { cells, rest, amount: *amount });
        }
        let size = parts.first()?.cells.len();
        let form = match size {
            _ if parts.iter().any(|part| part.cells.len() != size) => Form::Pieces,
            1 => Form::Spots,
            2 => Form::Links,
            _ => Form::Pieces,
        };
        let mut is_taken = vec![false; board.len()];
        let mut cells = parts.iter().flat_map(|part| &part.cells);
        let overlaps = cells.any(|&cell| std::mem::replace(&mut is_taken[board.index(cell)], true));
        Some(Figure { name: &table.name, form, parts, overlaps })
    }

    pub(super) fn has_amounts(&self) -> bool {
        self.parts.iter().any(|part| part.amount != Number::ONE)
    }

    /// `pairs()` puts the earlier cell first, so a link that runs backwards shows that the order has a meaning.
    pub(super) fn is_directed(&self) -> bool {
        self.form == Form::Links && self.parts.iter().any(|part| part.cells[0] > part.cells[1])
    }
}
