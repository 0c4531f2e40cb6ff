//! Cells and segments in the user's words. People count from 1.

use grid_model::{Cell, Step};

use crate::{Lines, Problem, Segment};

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
        if let Some(groups) = lines.family.group_numbers() {
            return self.name_of_block(lines, groups, segment.start);
        }
        if let Some(length) = lines.window {
            let way = direction_name(lines.family.step());
            return format!("the {way} window of {length} from {}", self.place_of(segment.start));
        }
        let line = lines.line_of(board, segment.start);
        let name = line.and_then(|line| lines.names.get(line));
        let Some(step) = lines.family.step() else {
            return name.map_or_else(
                || format!("the region of {}", self.place_of(segment.start)),
                |name| format!("region {name}"),
            );
        };
        let word = direction_name(Some(step));
        let length = match step {
            Step::ROW => board.columns(),
            Step::COLUMN => board.rows(),
            _ => 0,
        };
        match line {
            Some(line) if lines.family.length(board, segment.start) == length as usize => {
                name.cloned().unwrap_or_else(|| format!("{word} {}", line + 1))
            }
            _ => format!("the {word} segment from {}", self.place_of(segment.start)),
        }
    }

    /// "Ada (Tuesday)", "rows 1 to 3 (columns 4 to 6)" or "the whole board".
    fn name_of_block(&self, lines: &Lines, [rows, columns]: [&[Option<u32>]; 2], cell: Cell) -> String {
        let [row_names, column_names] = &lines.group_names;
        let rows = name_of_group("row", rows, cell.row, row_names, &self.rules.row_labels);
        let columns = name_of_group("column", columns, cell.column, column_names, &self.rules.column_labels);
        match (rows, columns) {
            (Some(rows), Some(columns)) => format!("{rows} ({columns})"),
            (Some(name), None) | (None, Some(name)) => name,
            (None, None) => "the whole board".into(),
        }
    }
}

/// The name of the group that a line is in, or `None` if that is all lines.
fn name_of_group(
    word: &str,
    groups: &[Option<u32>],
    line: u32,
    names: &[String],
    labels: &[String],
) -> Option<String> {
    let group = groups[line as usize];
    let members: Vec<usize> = (0..groups.len()).filter(|&other| groups[other] == group).collect();
    if let Some(name) = group.and_then(|group| names.get(group as usize)).filter(|name| !name.is_empty()) {
        return Some(name.clone());
    }
    let label = |line: usize| labels.get(line).cloned().unwrap_or_else(|| (line + 1).to_string());
    let (list, plural) = match members[..] {
        [_, _, ..] if members.len() == groups.len() => return None,
        [only] => (label(only), ""),
        [first, _, .., last] if last - first + 1 == members.len() => {
            (format!("{} to {}", label(first), label(last)), "s")
        }
        _ => (listed(members.iter().map(|&line| label(line))), "s"),
    };
    Some(if labels.is_empty() { format!("{word}{plural} {list}") } else { list })
}

fn direction_name(step: Option<Step>) -> &'static str {
    match step {
        Some(Step::ROW) => "row",
        Some(Step::COLUMN) => "column",
        Some(Step::DIAGONAL) => "diagonal",
        Some(Step::ANTIDIAGONAL) => "antidiagonal",
        _ => "line",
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
pub(crate) fn third_family(lines: &Lines) -> String {
    let name = match lines.family.step() {
        None if lines.family.group_numbers().is_some() => "groups of rows and columns".into(),
        None => "regions".into(),
        Some(Step { down, right }) if direction_name(lines.family.step()) == "line" => {
            format!("lines along [{down}, {right}]")
        }
        step => format!("{}s", direction_name(step)),
    };
    format!("the {name} are a third family of lines, and a flow joins only two")
}

/// "1 cell" or "2 cells".
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
