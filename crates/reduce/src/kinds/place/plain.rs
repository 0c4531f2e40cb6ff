//! `place` as a model, to which a caller adds rules and goals of its own.

use base::Watch;
use model::{Model, Row, Variable};

use super::lines::written_out;
use crate::grid_model::Cell;
use crate::kinds::Purpose;
use crate::stated::{Objective, Rows};
use crate::{Error, Goal, Kind, Problem, Segment};

/// The keys of a `place` problem, as variables and rows.
pub struct PlaceModel {
    /// It has no goals yet.
    pub model: Model,
    /// The cell of each of its first variables, in reading order. No other cell can hold anything.
    pub cells: Vec<Cell>,
    segments: Vec<Segment>,
    rows: Rows,
    decimals: u32,
}

impl PlaceModel {
    /// # Errors
    ///
    /// [`Error::Inapplicable`] for another kind, or one of the limits.
    pub fn new(problem: &Problem, watch: &Watch) -> Result<PlaceModel, Error> {
        if problem.rules.kind != Kind::Place {
            return Err(Error::Inapplicable(format!("`{}` takes no further rules", problem.rules.kind)));
        }
        let families = Vec::from_iter(0..problem.rules.lines.len() as u32);
        let (rows, placing) = written_out(problem, &families, None, Purpose::Program, watch)?;
        let (model, decimals) = (rows.model.clone(), problem.rules.decimals);
        let cells = base::memory::collected((0..placing.indices.len()).map(|item| placing.cell(item)))?;
        Ok(PlaceModel { model, cells, segments: placing.segments, rows, decimals })
    }

    /// The amount on a cell, if it can hold any.
    pub fn variable(&self, cell: Cell) -> Option<Variable> {
        self.cells.binary_search(&cell).ok().map(Variable::from_index)
    }

    /// The segment or window whose quota a row is. The rows that keep pieces a move apart come next, and have none.
    pub fn segment(&self, row: Row) -> Option<Segment> {
        self.segments.get(row.index()).copied()
    }

    /// Adds one of the goals that [`Problem::goals`] can give. A bottleneck adds variables and rows too.
    ///
    /// # Errors
    ///
    /// One of the limits.
    pub fn add_goal(&mut self, goal: Goal) -> Result<(), Error> {
        self.rows.add_goal(&mut self.model, Objective::of(&[goal])[0], self.decimals, false)
    }
}
