//! What both shapes share: the model of the savings, and the pieces that they leave.

use grid_model::{Board, Cell, Numbers, Role};

use crate::kinds::definition::{Decoder, Statement, unexpected_proof};
use crate::stated::{Adjacency, Conflicts, Primal, Proof};
use crate::{Answer, Certificate, Error, Rectangle};
use base::Watch;
use base::memory::push;

/// The savings of one shape. The horizontal ones are numbered first.
pub(super) trait Savings: Sync {
    /// The pieces, given 1 for each saving that is made.
    fn pieces(&self, made: &Numbers) -> Result<Answer, Error>;

    /// The proof, given an amount on each conflict of a largest matching.
    fn proof(&self, matched: &Numbers) -> Result<Certificate, Error>;
}

impl<S: Savings> Decoder for S {
    fn answer(&self, primal: &Primal) -> Result<Answer, Error> {
        self.pieces(&primal.amounts)
    }

    fn certificate(&self, proof: Proof) -> Result<Certificate, Error> {
        match proof {
            Proof::Duals(duals) => self.proof(&duals[0]),
            _ => Err(unexpected_proof()),
        }
    }
}

/// `unsaved` is the number of pieces with no saving made.
pub(super) fn statement<'a>(
    graph: Adjacency,
    unsaved: usize,
    savings: impl Savings + 'a,
) -> Result<Statement<'a>, Error> {
    Ok(Statement::of(Conflicts { offset: unsaved as i128, ..Conflicts::lightest(graph, false, -1) }, savings))
}

/// Whether there is an open cell here. One before row or column 0 wraps to a number off the board.
pub(super) fn is_open(board: &Board, row: u32, column: u32) -> bool {
    let cell = Cell { row, column };
    board.contains(cell) && board.role(cell) == Role::Open
}

/// The graph in which each horizontal saving has the vertical ones that `meets` gives.
pub(super) fn conflicts<T, I: Iterator<Item = u32>>(
    horizontal: &[T],
    vertical_count: usize,
    meets: impl Fn(&T) -> I,
    watch: &Watch,
) -> Result<Adjacency, Error> {
    let mut offsets = vec![0];
    let mut targets = Vec::new();
    for saving in horizontal {
        watch.tick(offsets.len())?;
        meets(saving).try_for_each(|vertical| push(&mut targets, vertical))?;
        push(&mut offsets, targets.len() as u32)?;
    }
    Ok(Adjacency { offsets, targets, right_count: vertical_count, positions: None })
}

/// The pieces, given whether each open cell is joined to the one on its left and to the one above it.
pub(super) fn pieces(
    board: &Board,
    joins_left: impl Fn(Cell) -> bool,
    joins_above: impl Fn(Cell) -> bool,
) -> Result<Answer, Error> {
    let mut rectangles = Vec::new();
    for corner in board
        .cells()
        .filter(|&cell| board.role(cell) == Role::Open && !joins_left(cell) && !joins_above(cell))
    {
        let width = 1
            + (corner.column + 1..board.columns())
                .take_while(|&column| joins_left(Cell { column, ..corner }))
                .count() as u32;
        let height = 1
            + (corner.row + 1..board.rows()).take_while(|&row| joins_above(Cell { row, ..corner })).count()
                as u32;
        push(&mut rectangles, Rectangle { corner, height, width })?;
    }
    Ok(Answer::Rectangles(rectangles))
}
