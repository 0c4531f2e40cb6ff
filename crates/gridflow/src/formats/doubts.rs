//! Readings that follow the rules, but may well not be what the user meant. They are notes, not errors.

use gridflow_reduce::grid_model::{Cell, Role, Tile};
use gridflow_reduce::{Kind, Problem};

use crate::error::excerpt;

pub(crate) fn doubts(problem: &Problem) -> Vec<String> {
    let (board, rules) = (problem.board(), problem.rules());
    let tile =
        |wanted: &dyn Fn(&Tile) -> bool| board.census().map(|(tile, _)| tile).find(|tile| wanted(tile));
    let mut doubts = Vec::new();
    if board.count(Role::Wall) == board.len() && board.len() > 1 {
        doubts.push("the board is all walls; a space is not a cell, so draw open cells with `.`".to_owned());
    }
    if rules.row_labels.is_empty() && rules.column_labels.is_empty() {
        return doubts;
    }
    if rules.lines.iter().any(|lines| !lines.names.is_empty() && !lines.family.passes_walls())
        && let Some(Tile { symbol, .. }) = tile(&|tile| tile.role == Role::Wall)
    {
        doubts.push(format!(
            "`{symbol}` is a wall, so it splits its row and its column into parts that each have their own quota; \
             if it means \"not available\", write `tiles = {{ {symbol:?} = \"gap\" }}`, and if it is a tick, `\"open\"`"
        ));
    }
    if rules.kind == Kind::Place && tile(&|tile| tile.role == Role::Fixed && tile.symbol == "R").is_some() {
        doubts
            .push("`R` is a fixed cell, which is always chosen; `tiles` can give it another role".to_owned());
    }
    let is_open = |tile: &Tile| tile.role == Role::Open;
    if tile(&|tile| is_open(tile) && tile.symbol.is_empty()).is_some()
        && let Some(Tile { symbol, .. }) = tile(&|tile| is_open(tile) && !matches!(&*tile.symbol, "" | "."))
    {
        doubts.push(format!("empty cells are open, just as `{symbol}` is; if they mean \"no\", add `\"\" = \"gap\"` to `tiles`"));
    }
    let (rows, columns) = (board.rows(), board.columns());
    let weight = |row, column| {
        Some(Cell { row, column })
            .filter(|&cell| board.role(cell) == Role::Open)
            .map_or(0, |cell| board.weight(cell))
    };
    let sums = [
        rules.row_labels.last().filter(|_| ends_with_sums(rows, columns, weight)),
        rules
            .column_labels
            .last()
            .filter(|_| ends_with_sums(columns, rows, |column, row| weight(row, column))),
    ];
    for label in sums.into_iter().flatten() {
        doubts.push(format!(
            "`{}` is the sum of the lines before it; if it holds totals, leave it out with `ignore`",
            excerpt(label)
        ));
    }
    doubts
}

/// Whether the last of three or more lines adds up the others, in weights that are not mere ticks.
fn ends_with_sums(lines: u32, length: u32, weight: impl Fn(u32, u32) -> i128) -> bool {
    let adds_up =
        |place| (0..lines - 1).map(|line| weight(line, place)).sum::<i128>() == weight(lines - 1, place);
    lines > 2
        && length > 1
        && (0..length).all(adds_up)
        && (0..length).any(|place| weight(lines - 1, place) > 1)
}
