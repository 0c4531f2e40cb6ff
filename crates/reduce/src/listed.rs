//! Keeps a list of pairs a list, where the rules allow it.

use base::memory::collected;
use grid_model::{Board, Cell, Role, Step, Wrap};

use crate::{Error, Kind, Rules};

/// A listed board as these rules need it. Quotas on whole rows, whole columns and groups never look at a gap, but a
/// segment is known by its first cell, and may have a `min` though it is all gaps. So those first cells are listed too.
/// Any other rule gets the board spread out.
pub(crate) fn prepared(board: Board, rules: &Rules) -> Result<Board, Error> {
    if !board.is_listed() {
        return Ok(board);
    }
    match first_cells(&board, rules)? {
        Some(firsts) => Ok(board.including(firsts.into_iter())?),
        None => board.spread().map_err(|error| match error {
            grid_model::Error::TooLarge => Error::invalid(
                "these rules need a cell for every row and column of the list, and that is more than 500 million",
                "keep to quotas on whole rows, whole columns and groups, or split the list",
            ),
            other => other.into(),
        }),
    }
}

fn first_cells(board: &Board, rules: &Rules) -> Result<Option<Vec<Cell>>, Error> {
    let is_plain = rules.kind == Kind::Place
        && rules.moves.is_empty()
        && rules.capacity.len().max(rules.demand.len()) <= 1
        && board.wrap() == Wrap::default()
        && board.count(Role::Wall) == 0
        && rules
            .lines
            .iter()
            .any(|lines| lines.max.iter().any(Option::is_some) || lines.min.iter().any(|&min| min > 0))
        && rules.lines.iter().all(|lines| lines.window.is_none());
    if !is_plain {
        return Ok(None);
    }
    let mut firsts = Vec::new();
    for lines in &rules.lines {
        let [rows, columns] = match (lines.family.step(), lines.family.group_numbers()) {
            (Some(Step::ROW), _) => [collected(0..board.rows())?, vec![0]],
            (Some(Step::COLUMN), _) => [vec![0], collected(0..board.columns())?],
            (_, Some([rows, columns])) if lines.family.fits(board).is_ok() => {
                [first_lines(rows), first_lines(columns)]
            }
            _ => return Ok(None),
        };
        // A block of gaps matters only by its `min`, so where blocks far outnumber the entries, the others are left out.
        let count = rows.len().saturating_mul(columns.len());
        let is_few = count <= 4 * (board.len() + board.rows() as usize + board.columns() as usize);
        if is_few {
            firsts.try_reserve(count)?;
            firsts
                .extend(rows.iter().flat_map(|&row| columns.iter().map(move |&column| Cell { row, column })));
        } else if lines.min.iter().any(|&min| min > 0) {
            return Ok(None);
        }
    }
    Ok(Some(firsts))
}

/// The first line of each group.
fn first_lines(groups: &[Option<u32>]) -> Vec<u32> {
    let mut is_seen = vec![false; groups.len()];
    let mut is_first = |group: &Option<u32>| {
        group.is_some_and(|group| !std::mem::replace(&mut is_seen[group as usize], true))
    };
    (0..).zip(groups).filter(|(_, group)| is_first(group)).map(|(line, _)| line).collect()
}
