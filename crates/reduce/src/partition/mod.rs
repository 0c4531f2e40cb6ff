//! `partition`: the fewest rectangles or bars that tile the open cells.
//!
//! For either shape there are horizontal and vertical savings, each worth one piece, and two that meet exclude
//! each other. The most savings are an independent set of a bipartite graph.

mod bars;
mod check;
mod rectangles;

use flow::Bipartite;
use grid_model::{Board, Cell, Role};

use crate::memory::push;
use crate::plan::{Plan, Reduction};
use crate::{Answer, Certificate, Error, Problem, Rectangle, Refusal, Shape};

pub(crate) struct Partition;

impl Reduction for Partition {
    fn plan<'a>(&self, problem: &'a Problem, _explain: bool) -> Result<Plan<'a>, Error> {
        match problem.rules.shape {
            Shape::Rectangle => rectangles::plan(&problem.board),
            Shape::Bar => bars::plan(&problem.board),
        }
    }

    fn check(
        &self,
        problem: &Problem,
        answer: &Answer,
        certificate: Option<&Certificate>,
    ) -> Result<i128, Refusal> {
        check::check(problem, answer, certificate)
    }
}

/// Whether there is an open cell here. One before row or column 0 wraps to a number off the board.
fn is_open(board: &Board, row: u32, column: u32) -> bool {
    let cell = Cell { row, column };
    board.contains(cell) && board.role(cell) == Role::Open
}

/// The graph in which each horizontal saving has the vertical ones that `meets` gives.
fn conflicts<T, I: Iterator<Item = u32>>(
    horizontal: &[T],
    vertical_count: usize,
    meets: impl Fn(&T) -> I,
) -> Result<Bipartite, Error> {
    let (mut offsets, mut targets) = (vec![0], Vec::new());
    for saving in horizontal {
        meets(saving).try_for_each(|vertical| push(&mut targets, vertical))?;
        push(&mut offsets, targets.len() as u32)?;
    }
    Ok(Bipartite::from_adjacency(offsets, targets, vertical_count)?)
}

/// The pieces, given whether each open cell is joined to the one on its left and to the one above it.
fn pieces(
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
