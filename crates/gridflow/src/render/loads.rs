//! How much each row and column holds, and how much it may.

use gridflow_reduce::grid_model::{Board, Cell, Role, Step};
use gridflow_reduce::{Lines, Problem, Segment};

use super::places::is_usable;
use crate::formats::labels::Axis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quota {
    pub(super) min: u64,
    pub(super) max: Option<u64>,
}

impl Quota {
    pub(super) const FREE: Quota = Quota { min: 0, max: None };
}

/// "2", "2 to 3", "at least 2", "at most 3", or nothing.
impl std::fmt::Display for Quota {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.min, self.max) {
            (0, None) => Ok(()),
            (min, None) => write!(out, "at least {min}"),
            (min, Some(max)) if min == max => write!(out, "{min}"),
            (0, Some(max)) => write!(out, "at most {max}"),
            (min, Some(max)) => write!(out, "{min} to {max}"),
        }
    }
}

pub(super) fn line_of(axis: Axis, cell: Cell) -> usize {
    match axis {
        Axis::Rows => cell.row as usize,
        Axis::Columns => cell.column as usize,
    }
}

pub(super) fn line_count(board: &Board, axis: Axis) -> usize {
    match axis {
        Axis::Rows => board.rows() as usize,
        Axis::Columns => board.columns() as usize,
    }
}

/// Empty if that axis has none.
pub(super) fn labels(problem: &Problem, axis: Axis) -> &[String] {
    match axis {
        Axis::Rows => &problem.rules().row_labels,
        Axis::Columns => &problem.rules().column_labels,
    }
}

pub(super) fn loads(board: &Board, axis: Axis, amounts: &[(Cell, u64)]) -> Vec<u128> {
    let mut loads = vec![0; line_count(board, axis)];
    for &(cell, amount) in amounts {
        loads[line_of(axis, cell)] += u128::from(amount);
    }
    loads
}

/// For each line, what the quotas on the whole of it allow together.
pub(super) fn quotas(problem: &Problem, axis: Axis) -> Vec<Quota> {
    let mut quotas = vec![Quota::FREE; line_count(problem.board(), axis)];
    for family in 0..problem.rules().lines.len() as u32 {
        for (quota, start) in quotas.iter_mut().zip(whole_lines(problem, family, axis)) {
            let Some(start) = start else { continue };
            let (min, max) = problem.quota_of(Segment { family, start });
            *quota = Quota { min: min.max(quota.min), max: quota.max.into_iter().chain(max).min() };
        }
    }
    quotas
}

/// For each line, a cell of the family's segment that has just the line's usable cells, if there is one.
pub(super) fn whole_lines(problem: &Problem, family: u32, axis: Axis) -> Vec<Option<Cell>> {
    let board = problem.board();
    let lines = &problem.rules().lines[family as usize];
    let count = line_count(board, axis);
    let cell = |line: usize, along: usize| match axis {
        Axis::Rows => Cell { row: line as u32, column: along as u32 },
        Axis::Columns => Cell { row: along as u32, column: line as u32 },
    };
    if let Some([rows, columns]) = lines.family.group_numbers() {
        let (own, across) = if axis == Axis::Rows { (rows, columns) } else { (columns, rows) };
        let spans_all = across.iter().all(|group| group.is_some() && *group == across[0]);
        let sizes = group_sizes(own);
        let is_alone = |line: usize| own[line].is_some_and(|group| sizes[group as usize] == 1);
        return (0..count).map(|line| (spans_all && is_alone(line)).then(|| cell(line, 0))).collect();
    }
    if !runs_along(lines, axis) {
        return vec![None; count];
    }
    if lines.family.takes_whole_lines(board) && board.count(Role::Wall) == 0 {
        return (0..count).map(|line| Some(cell(line, 0))).collect();
    }
    let unbroken = |line: usize| {
        let all = (0..line_count(board, axis.across())).map(|along| cell(line, along));
        let usable = all.filter(|&at| is_usable(board, at));
        let first = usable.clone().next().unwrap_or(cell(line, 0));
        let reached = lines.family.cells(board, first).filter(|&at| is_usable(board, at)).count();
        (reached == usable.count()).then_some(first)
    };
    (0..count).map(unbroken).collect()
}

fn runs_along(lines: &Lines, axis: Axis) -> bool {
    let step = if axis == Axis::Rows { Step::ROW } else { Step::COLUMN };
    lines.family.step() == Some(step) && lines.window.is_none()
}

/// The number of lines in each group.
pub(super) fn group_sizes(groups: &[Option<u32>]) -> Vec<usize> {
    let mut sizes = vec![0; groups.len()];
    for &group in groups.iter().flatten() {
        sizes[group as usize] += 1;
    }
    sizes
}
