//! Cells and segments in the user's words. People count from 1.

use grid_model::{Cell, Step};

use crate::{Problem, Segment};

/// The most names in one sentence.
const NAMED: usize = 8;

impl Problem {
    /// "row 2, column 3", or "Zoë → Monday" on a board with labels.
    pub fn place_of(&self, cell: Cell) -> String {
        let (row, column) = (
            self.rules.row_labels.get(cell.row as usize),
            self.rules.column_labels.get(cell.column as usize),
        );
        let arrow = if row.is_some() || column.is_some() { " →" } else { "," };
        let row = row.cloned().unwrap_or_else(|| format!("row {}", u64::from(cell.row) + 1));
        format!(
            "{row}{arrow} {}",
            column.cloned().unwrap_or_else(|| format!("column {}", u64::from(cell.column) + 1))
        )
    }

    /// "Monday", "row 2", "region A" or "the diagonal through row 1, column 4".
    ///
    /// # Panics
    ///
    /// If the segment is not on the board.
    pub fn name_of(&self, segment: Segment) -> String {
        let (board, lines) = (&self.board, &self.rules.lines[segment.family as usize]);
        let line = lines.line_of(board, segment.start);
        let name = line.and_then(|line| lines.names.get(line));
        let Some(step) = lines.family.step() else {
            return name.map_or_else(
                || format!("the region of {}", self.place_of(segment.start)),
                |name| format!("region {name}"),
            );
        };
        let (word, length) = match step {
            Step::ROW => ("row", board.columns()),
            Step::COLUMN => ("column", board.rows()),
            Step::DIAGONAL => ("diagonal", 0),
            Step::ANTIDIAGONAL => ("antidiagonal", 0),
            _ => ("line", 0),
        };
        match line {
            Some(line) if lines.family.cells(board, segment.start).count() == length as usize => {
                name.cloned().unwrap_or_else(|| format!("{word} {}", line + 1))
            }
            _ => format!("the {word} segment from {}", self.place_of(segment.start)),
        }
    }
}

/// "a", "a and b", "a, b and c", or the first few "and 12 more". Names with commas are parted by semicolons.
pub(crate) fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let count = names.len();
    let mut names: Vec<String> = names.take(NAMED).collect();
    if count > NAMED {
        names.push(format!("{} more", count - NAMED));
    }
    let separator = if names.iter().any(|name| name.contains(',')) { "; " } else { ", " };
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(separator)),
        None => String::new(),
    }
}

/// Why rules with this third family of lines are no flow problem.
pub(crate) fn third_family(lines: &crate::Lines) -> String {
    let name = match lines.family.step() {
        Some(Step::ROW) => "rows".into(),
        Some(Step::COLUMN) => "columns".into(),
        Some(Step::DIAGONAL) => "diagonals".into(),
        Some(Step::ANTIDIAGONAL) => "antidiagonals".into(),
        Some(Step { down, right }) => format!("lines along [{down}, {right}]"),
        None => "regions".into(),
    };
    format!("the {name} are a third family of lines, and a flow joins only two")
}
