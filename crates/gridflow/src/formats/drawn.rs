//! Answers that are drawn on their board, as `solve` prints them or as a person would.

use std::collections::HashSet;

use gridflow_reduce::grid_model::{Board, Cell, Role, Step, Tile};
use gridflow_reduce::{Answer, Kind, Problem, Rectangle};

use super::drawing::{cells, same_symbol, size_line};
use super::text::Text;
use crate::error::{Error, Result, refused};

pub(crate) fn read(text: &Text, problem: &Problem) -> Result<Answer> {
    let (board, kind) = (problem.board(), problem.rules().kind);
    if matches!(kind, Kind::Cover | Kind::Paths) {
        return Err(Error::new(format!("a drawing cannot show all of a `{kind}` answer"))
            .cure("give it as JSON, like that of `gridflow solve --format json`"));
    }
    let rules = problem.rules();
    let has_amounts =
        kind == Kind::Place && rules.capacity.iter().any(|most| most.is_none_or(|most| most > 1));
    if has_amounts || rules.sides.is_some() && kind == Kind::Cut {
        return Err(Error::new("amounts and fences cannot be read from a drawing")
            .cure("give the answer as JSON, or on the sheet that `gridflow solve --sheet` writes"));
    }
    let (symbols, defaults) = (symbols(text, board)?, Tile::defaults());
    let symbol = |cell: Cell| symbols[board.index(cell)];
    let mut marked = Vec::new();
    for cell in board.cells() {
        let role = board.role(cell);
        let drawn = || {
            board
                .tiles()
                .iter()
                .chain(&defaults)
                .find(|tile| same_symbol(&tile.symbol, symbol(cell)))
                .map(|tile| tile.role)
        };
        let is_plain = same_symbol(&board.tile(cell).symbol, symbol(cell))
            || symbol(cell) == plain_symbol(role)
            || (role != Role::Open && drawn() == Some(role));
        if kind == Kind::Place && role == Role::Open && drawn() == Some(Role::Wall) && !is_plain {
            return Err(refused(format!(
                "the drawing has a wall at {}, but the board has none",
                problem.place_of(cell)
            )));
        }
        if !is_plain || (role == Role::Fixed && symbol(cell) != ".") {
            marked.push(cell);
        }
    }
    Ok(match kind {
        Kind::Pairs => Answer::Pairs(pairs(problem, &marked, symbol)?),
        Kind::Partition => Answer::Rectangles(rectangles(problem, &marked, symbol)?),
        _ => Answer::Cells(marked),
    })
}

/// The default symbol of a role.
pub(crate) fn plain_symbol(role: Role) -> &'static str {
    match role {
        Role::Open => ".",
        Role::Gap => "~",
        Role::Fixed => "R",
        Role::Source => "S",
        Role::Sink => "T",
        _ => "#",
    }
}

/// The first block of lines that has the board's size. Titles and summaries around it are passed over.
fn symbols<'a>(text: &'a Text, board: &Board) -> Result<Vec<&'a str>> {
    let (rows, columns) = (board.rows() as usize, board.columns() as usize);
    let fitting = |lines: Vec<&'a str>| {
        let lines = lines.get(usize::from(lines.len() > rows && size_line(lines[0]).is_some())..)?;
        let fits = lines.len() == rows && lines.iter().all(|line| cells(line).count() == columns);
        fits.then(|| lines.iter().flat_map(|line| cells(line)).map(|(_, cell)| cell).collect())
    };
    let blocks = text.content.split("\n\n").chain([text.content.as_str()]);
    blocks
        .map(|block| block.lines().filter(|line| !line.trim().is_empty()).collect())
        .find_map(fitting)
        .ok_or_else(|| {
            Error::new(format!("this is neither JSON nor a drawing of {rows} rows with {columns} cells each"))
                .cure("draw the whole board, with any other symbol on the chosen cells")
        })
}

/// Halves drawn as `<` `>` or `^` `v`, or two cells a move apart with a symbol of their own.
fn pairs<'a>(problem: &Problem, marked: &[Cell], symbol: impl Fn(Cell) -> &'a str) -> Result<Vec<[Cell; 2]>> {
    let mut single: HashSet<Cell> = marked.iter().copied().collect();
    let mut pairs = Vec::new();
    for &cell in marked {
        let (steps, partner) = match symbol(cell) {
            "<" => (&[Step::ROW][..], ">"),
            "^" => (&[Step::COLUMN][..], "v"),
            ">" | "v" => continue,
            own => (&problem.rules().moves[..], own),
        };
        let mut others = steps.iter().filter_map(|&step| problem.board().step(cell, step));
        if let Some(other) = others.find(|&other| {
            other != cell && symbol(other) == partner && single.contains(&cell) && single.contains(&other)
        }) {
            pairs.push([cell, other]);
            single.remove(&cell);
            single.remove(&other);
        }
    }
    single.into_iter().min().map_or(Ok(pairs), |cell| {
        Err(refused(format!("the mark at {} has no partner", problem.place_of(cell))))
    })
}

/// Touching cells with the same symbol are one piece.
fn rectangles<'a>(
    problem: &Problem,
    marked: &[Cell],
    symbol: impl Fn(Cell) -> &'a str,
) -> Result<Vec<Rectangle>> {
    let board = problem.board();
    let alike = |cell: Cell, step: Step| {
        board
            .step(cell, step)
            .filter(|&next| symbol(next) == symbol(cell) && marked.binary_search(&next).is_ok())
    };
    let run = |corner: Cell, step: Step| std::iter::successors(Some(corner), move |&cell| alike(cell, step));
    let corners = marked.iter().filter(|&&cell| {
        alike(cell, Step::ROW.reversed()).or(alike(cell, Step::COLUMN.reversed())).is_none()
    });
    let piece = |&corner: &Cell| {
        let (height, width) = (run(corner, Step::COLUMN).count(), run(corner, Step::ROW).count());
        if run(corner, Step::COLUMN).any(|cell| run(cell, Step::ROW).count() != width) {
            return Err(refused(format!("the piece at {} is no rectangle", problem.place_of(corner))));
        }
        Ok(Rectangle { corner, height: height as u32, width: width as u32 })
    };
    corners.map(piece).collect()
}
