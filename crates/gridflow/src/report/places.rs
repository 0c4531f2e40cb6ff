//! Cells and segments, to JSON and back.

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{self as reduce, Problem};

use super::record::{Place, Segment};

pub(crate) fn place(cell: Cell) -> Place {
    [cell.row, cell.column]
}

pub(crate) fn cell([row, column]: Place) -> Cell {
    Cell { row, column }
}

pub(crate) fn places(cells: &[Cell]) -> Vec<Place> {
    cells.iter().copied().map(place).collect()
}

pub(crate) fn cells(places: &[Place]) -> Vec<Cell> {
    places.iter().copied().map(cell).collect()
}

pub(crate) fn described(problem: &Problem, segment: reduce::Segment) -> Segment {
    let (board, lines) = (problem.board(), &problem.rules().lines[segment.family as usize]);
    let step = lines.family.step();
    Segment {
        family: segment.family,
        start: place(segment.start),
        step: step.map(|step| [step.down, step.right]),
        length: step.map(|_| lines.family.length(board, segment.start) as u32),
        region: lines
            .line_of(board, segment.start)
            .filter(|_| step.is_none())
            .and_then(|region| lines.names.get(region))
            .cloned(),
        price: None,
    }
}

pub(crate) fn segment(segment: &Segment) -> reduce::Segment {
    reduce::Segment { family: segment.family, start: cell(segment.start) }
}
