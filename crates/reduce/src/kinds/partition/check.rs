//! The check of `partition`.

use grid_model::{Board, Cell, Role};

use crate::kinds::checking::{
    first_open_without, index_of, legal, meets, open_index, proved, wrong_answer, wrong_certificate,
};
use crate::{Answer, Certificate, Problem, Rectangle, Refusal, Shape};
use base::memory::filled;

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let (board, Answer::Rectangles(rectangles)) = (&problem.board, answer) else {
        return Err(wrong_answer(problem));
    };
    let (shape, mut tiled) = (problem.rules.shape, filled(board.len(), false)?);
    for &Rectangle { corner, height, width } in rectangles {
        index_of(problem, corner)?;
        let narrow_side = height.min(width);
        legal!(
            narrow_side == 1 || (narrow_side > 1 && shape == Shape::Rectangle),
            "the piece at {} has the wrong shape",
            problem.place_of(corner)
        );
        for row in corner.row..corner.row.saturating_add(height) {
            for cell in
                (corner.column..corner.column.saturating_add(width)).map(|column| Cell { row, column })
            {
                legal!(
                    !std::mem::replace(&mut tiled[open_index(problem, cell)?], true),
                    "two pieces overlap at {}",
                    problem.place_of(cell)
                );
            }
        }
    }
    if let Some(cell) = first_open_without(board, &tiled) {
        return Err(Refusal::Illegal(format!("no piece covers {}", problem.place_of(cell))));
    }
    let count = rectangles.len() as i128;
    let bound = match (certificate, shape) {
        (None, _) => count,
        (Some(Certificate::Crossings(points)), Shape::Rectangle) => fewest_rectangles(problem, points)?,
        (Some(Certificate::Bends(bends)), Shape::Bar) => fewest_bars(problem, bends)?,
        _ => return Err(wrong_certificate()),
    };
    meets(problem, count, bound).map(|()| count)
}

fn open_at(board: &Board, row: i64, column: i64) -> bool {
    (0..board.rows().into()).contains(&row)
        && (0..board.columns().into()).contains(&column)
        && board.role(Cell { row: row as u32, column: column as u32 }) == Role::Open
}

/// Bars = cells − joined neighbours, and each bend costs one of its two joins.
fn fewest_bars(problem: &Problem, bends: &[[Cell; 3]]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let mut used = filled(board.len(), [false; 2])?;
    for &[elbow, beside, upright] in bends {
        let (middle, sideways, upward) =
            (open_index(problem, elbow)?, open_index(problem, beside)?, open_index(problem, upright)?);
        let apart = |other: Cell| (elbow.row.abs_diff(other.row), elbow.column.abs_diff(other.column));
        let fresh = apart(beside) == (0, 1)
            && apart(upright) == (1, 0)
            && !std::mem::replace(&mut used[middle.min(sideways)][0], true)
            && !std::mem::replace(&mut used[middle.min(upward)][1], true);
        proved!(fresh, "the bend at {} is no bend, or shares a side with another", problem.place_of(elbow));
    }
    let onward = |cell: Cell| {
        [(0, 1), (1, 0)]
            .map(|(down, right)| open_at(board, i64::from(cell.row) + down, i64::from(cell.column) + right))
    };
    let neighbours = problem.cells_with(Role::Open).flat_map(onward).filter(|&open| open).count();
    Ok((board.count(Role::Open) + bends.len()) as i128 - neighbours as i128)
}

/// Rectangles = (convex + 3 × reflex corners) / 4 − chords used, and each crossing costs one of its two chords.
fn fewest_rectangles(problem: &Problem, crossings: &[Cell]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let cells_at = |row: i64, column: i64| {
        [(-1, -1), (0, 0), (-1, 0), (0, -1)].map(|(down, right)| open_at(board, row + down, column + right))
    };
    let open_count = |row, column| cells_at(row, column).iter().filter(|&&open| open).count();
    // The far end of the straight cut from a point, if that is a reflex corner. With no cut, the point itself.
    let reflex_end = |mut row: i64, mut column: i64, (down, right): (i64, i64)| {
        let flanks = |row: i64, column: i64| match down {
            0 => open_at(board, row - 1, column + right.min(0)) && open_at(board, row, column + right.min(0)),
            _ => open_at(board, row + down.min(0), column - 1) && open_at(board, row + down.min(0), column),
        };
        while flanks(row, column) {
            (row, column) = (row + down, column + right);
        }
        (open_count(row, column) == 3).then_some(Cell { row: row as u32, column: column as u32 })
    };

    let (mut quarters, mut chords) = (0, 0);
    for (row, column) in (0..=i64::from(board.rows()))
        .flat_map(|row| (0..=i64::from(board.columns())).map(move |column| (row, column)))
    {
        let cells = cells_at(row, column);
        match open_count(row, column) {
            1 => quarters += 1,
            2 if cells[0] == cells[1] => quarters += 2,
            3 => {
                quarters += 3;
                let here = Some(Cell { row: row as u32, column: column as u32 });
                chords += [(0, 1), (1, 0)].iter().filter(|&&way| reflex_end(row, column, way) > here).count()
                    as i128;
            }
            _ => {}
        }
    }

    let mut used = filled(board.len(), [false; 2])?;
    for &point in crossings {
        index_of(problem, point)?;
        for (axis, (down, right)) in [(0, 1), (1, 0)].into_iter().enumerate() {
            let [first, last] = [-1, 1]
                .map(|way| reflex_end(point.row.into(), point.column.into(), (way * down, way * right)));
            let fresh = first < last
                && first.is_some_and(|first| !std::mem::replace(&mut used[board.index(first)][axis], true));
            proved!(fresh, "no two unused chords meet at the top left corner of {}", problem.place_of(point));
        }
    }
    Ok(quarters / 4 - chords + crossings.len() as i128)
}
