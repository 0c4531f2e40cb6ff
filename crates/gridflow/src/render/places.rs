//! Where the parts of an answer lie on the board.

use std::cell::OnceCell;
use std::collections::HashMap;

use gridflow_reduce::grid_model::{Board, Cell, Role, Segments, Step};
use gridflow_reduce::{Answer, Problem, Rectangle, Segment};

/// The steps across a cell's sides: up, left, right and down.
pub(super) const SIDES: [Step; 4] =
    [Step { down: -1, right: 0 }, Step { down: 0, right: -1 }, Step::ROW, Step::COLUMN];

/// The chosen cells in reading order, each with its amount, if that is the form of the answer.
pub(crate) fn amounts(answer: &Answer) -> Option<Vec<(Cell, u64)>> {
    if let Answer::Cells(cells) = answer {
        Some(cells.iter().map(|&cell| (cell, 1)).collect())
    } else if let Answer::Amounts(amounts) = answer {
        Some(amounts.clone())
    } else {
        None
    }
}

/// Whether some cell is in two of the pairs.
pub(super) fn share_cells(pairs: &[[Cell; 2]]) -> bool {
    let mut ends: Vec<Cell> = pairs.concat();
    ends.sort_unstable();
    ends.windows(2).any(|two| two[0] == two[1])
}

pub(super) fn is_usable(board: &Board, cell: Cell) -> bool {
    matches!(board.role(cell), Role::Open | Role::Fixed)
}

/// The cells of a rectangle that are on the board.
pub(super) fn inside(board: &Board, piece: &Rectangle) -> impl Iterator<Item = Cell> + use<> {
    let Rectangle { corner, height, width } = *piece;
    let rows = corner.row..corner.row.saturating_add(height).min(board.rows());
    let columns = corner.column..corner.column.saturating_add(width).min(board.columns());
    rows.flat_map(move |row| columns.clone().map(move |column| Cell { row, column }))
}

/// The moves of walks that leave a cell.
pub(super) fn moves_at(problem: &Problem, cell: Cell) -> &[Step] {
    problem.board().tile(cell).moves.as_deref().unwrap_or(&problem.rules().moves)
}

/// Each fence as a cell and the step across it. Where two sides of a cell lead to the same place, as off the board
/// in a corner, the fences take them in turn: first those that walks can cross.
pub(super) fn fences(
    board: &Board,
    problem: Option<&Problem>,
    sides: &[(Cell, Option<Cell>)],
) -> Vec<(Cell, Step)> {
    let mut seen: HashMap<(Cell, Option<Cell>), usize> = HashMap::new();
    let mut fences = Vec::new();
    for &(cell, beyond) in sides.iter().filter(|(cell, _)| board.contains(*cell)) {
        let mut steps: Vec<Step> =
            SIDES.into_iter().filter(|&step| board.step(cell, step) == beyond).collect();
        steps.sort_by_key(|step| !problem.is_some_and(|problem| moves_at(problem, cell).contains(step)));
        let earlier = seen.entry((cell, beyond)).or_default();
        fences.extend(steps.get(*earlier).map(|&step| (cell, step)));
        *earlier += 1;
    }
    fences
}

/// Gives the cells of any number of segments in time linear in the board and in what it returns.
pub(super) struct Tracer<'a> {
    problem: &'a Problem,
    /// For each family of regions or groups that was asked about, its segments and the cells of each.
    members: Vec<OnceCell<Option<Members>>>,
}

type Members = (Segments, Vec<Vec<Cell>>);

impl<'a> Tracer<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        Tracer { problem, members: vec![OnceCell::new(); problem.rules().lines.len()] }
    }

    pub(super) fn cells(&self, segment: Segment) -> Vec<Cell> {
        let board = self.problem.board();
        let lines = &self.problem.rules().lines[segment.family as usize];
        let gather = || {
            let segments = Segments::new(board, &lines.family).ok()?;
            let mut members = vec![Vec::new(); segments.starts().len()];
            for cell in board.cells() {
                if let Some(number) = segments.of(board.index(cell)) {
                    members[number].push(cell);
                }
            }
            Some((segments, members))
        };
        if lines.family.step().is_none()
            && let Some((segments, members)) = self.members[segment.family as usize].get_or_init(gather)
        {
            return segments
                .of(board.index(segment.start))
                .map_or(Vec::new(), |number| members[number].clone());
        }
        let length = lines.window.map_or(usize::MAX, |length| length as usize);
        lines.family.cells(board, segment.start).take(length).collect()
    }
}
