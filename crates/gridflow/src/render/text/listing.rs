//! An answer by the board's labels: who has what, how much that is, and who is left short.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{Answer, Number, Problem};
use unicode_width::UnicodeWidthStr;

use super::prose;
use crate::error::printable;
use crate::formats::labels::Axis;
use crate::render::loads::{Quota, labels, line_of, loads, quotas};
use crate::render::{Mark, places};

/// Up to so many cells each get a line. More are grouped by row.
pub(super) const FEW: usize = 20;

pub(super) fn has_labels(problem: &Problem) -> bool {
    [Axis::Rows, Axis::Columns].into_iter().any(|axis| !labels(problem, axis).is_empty())
}

fn name(problem: &Problem, axis: Axis, line: usize) -> String {
    labels(problem, axis).get(line).cloned().unwrap_or_else(|| format!("{} {}", axis.line(), line + 1))
}

/// The name of each thing that an answer is made of.
pub(super) fn parts(problem: &Problem, answer: &Answer) -> Vec<String> {
    let place = |cell: Cell| problem.place_of(cell);
    match answer {
        Answer::Cells(cells) => cells.iter().map(|&cell| place(cell)).collect(),
        Answer::Amounts(amounts) => {
            amounts.iter().map(|&(cell, amount)| times(place(cell), amount)).collect()
        }
        Answer::Segments(segments) => segments.iter().map(|&segment| problem.name_of(segment)).collect(),
        Answer::Pairs(pairs) => {
            pairs.iter().map(|&[a, b]| format!("{} with {}", place(a), place(b))).collect()
        }
        Answer::Sides(sides) => {
            let beyond = |cell: Option<Cell>| cell.map_or("the outside".into(), place);
            sides.iter().map(|&(a, b)| format!("between {} and {}", place(a), beyond(b))).collect()
        }
        Answer::Paths(walks) => {
            let ends = walks.iter().filter_map(|walk| walk.first().zip(walk.last()));
            ends.map(|(&first, &last)| format!("from {} to {}", place(first), place(last))).collect()
        }
        Answer::Rectangles(pieces) => pieces
            .iter()
            .map(|piece| format!("{} × {} from {}", piece.height, piece.width, place(piece.corner)))
            .collect(),
        _ => Vec::new(),
    }
}

fn times(name: String, amount: u64) -> String {
    if amount == 1 { name } else { format!("{name} × {amount}") }
}

pub(super) fn write(text: &mut String, problem: &Problem, answer: &Answer) {
    if let Some(amounts) = places::amounts(answer) {
        assignments(text, problem, &amounts);
    } else {
        for part in parts(problem, answer) {
            _ = writeln!(text, "{}", printable(&part));
        }
    }
    end_paragraph(text);
}

/// How many got their first choice, their second, and so on.
pub(super) fn ranks(text: &mut String, problem: &Problem, answer: &Answer) {
    let Some(amounts) = places::amounts(answer) else { return };
    let board = problem.board();
    let mut counts: BTreeMap<i128, u128> = BTreeMap::new();
    for &(cell, amount) in &amounts {
        *counts.entry(board.weight(cell)).or_default() += u128::from(amount);
    }
    let rank = |units| Number::new(units, problem.rules().decimals);
    let mut words: Vec<String> =
        counts.iter().map(|(&units, count)| format!("{count} got choice {}", rank(units))).collect();
    let left_out = loads(board, Axis::Rows, &amounts).iter().filter(|&&load| load == 0).count();
    words.extend((left_out > 0).then(|| format!("{left_out} got none")));
    prose::list(text, "Ranks:", 2, &words);
}

fn end_paragraph(text: &mut String) {
    if !text.ends_with("\n\n") {
        text.push('\n');
    }
}

/// The loads and quotas of the rows, or of the columns.
struct Tally<'a> {
    problem: &'a Problem,
    axis: Axis,
    loads: Vec<u128>,
    quotas: Vec<Quota>,
}

impl<'a> Tally<'a> {
    fn new(problem: &'a Problem, axis: Axis, amounts: &[(Cell, u64)]) -> Self {
        Tally { problem, axis, loads: loads(problem.board(), axis, amounts), quotas: quotas(problem, axis) }
    }

    /// "2 of 5", or "2" if there is no limit.
    fn load(&self, line: usize) -> String {
        match self.quotas[line].max {
            Some(max) => format!("{} of {max}", self.loads[line]),
            None => self.loads[line].to_string(),
        }
    }

    fn named_loads(&self, wanted: impl Fn(u128, Quota) -> bool) -> Vec<String> {
        let lines = (0..self.loads.len()).filter(|&line| wanted(self.loads[line], self.quotas[line]));
        lines.map(|line| format!("{} {}", name(self.problem, self.axis, line), self.load(line))).collect()
    }

    /// Every one is named, since each is somebody to be told. A line that may hold nothing is not left short.
    fn write_empty(&self, text: &mut String, heading: &str) {
        let is_empty = |&line: &usize| self.loads[line] == 0 && self.quotas[line].max != Some(0);
        let lines = (0..self.loads.len()).filter(is_empty);
        let names: Vec<String> = lines.map(|line| name(self.problem, self.axis, line)).collect();
        if !names.is_empty() {
            let lead = format!("{heading} with nothing ({} of {}):", names.len(), self.loads.len());
            prose::list(text, &lead, 2, &names);
        }
    }
}

fn assignments(text: &mut String, problem: &Problem, amounts: &[(Cell, u64)]) {
    let board = problem.board();
    let has_weights =
        board.has_weights() || board.tiles().iter().any(|tile| tile.weight != board.tiles()[0].weight);
    let described = |name: String, (cell, amount): (Cell, u64)| {
        let name = times(name, amount);
        if !has_weights {
            return name;
        }
        let each = if amount == 1 { "" } else { " each" };
        format!("{name} ({}{each})", Number::new(board.weight(cell), problem.rules().decimals))
    };
    let has_quotas = Mark::of(problem.rules().kind) == Mark::Piece;
    let rows = Tally::new(problem, Axis::Rows, amounts);
    let by_row: Vec<&[(Cell, u64)]> = amounts.chunk_by(|a, b| a.0.row == b.0.row).collect();
    let is_grouped = amounts.len() > FEW && by_row.len() < amounts.len();

    if is_grouped {
        let lead = |held: &&[(Cell, u64)]| {
            let row = line_of(Axis::Rows, held[0].0);
            (printable(&name(problem, Axis::Rows, row)), rows.load(row))
        };
        let leads: Vec<(String, String)> = by_row.iter().map(lead).collect();
        let name_width = leads.iter().map(|(name, _)| name.width()).max().unwrap_or(0).min(40);
        let load_width = leads.iter().map(|(_, load)| load.len()).max().unwrap_or(0);
        for (held, (row_name, load)) in by_row.iter().zip(&leads) {
            let padding = " ".repeat(name_width.saturating_sub(row_name.width()));
            let lead = format!("{row_name}{padding}  {load:>load_width$} →");
            let column = |cell: Cell| name(problem, Axis::Columns, line_of(Axis::Columns, cell));
            let columns: Vec<String> = held.iter().map(|&entry| described(column(entry.0), entry)).collect();
            prose::list(text, &lead, lead.width() + 1, &columns);
        }
    } else {
        for &entry in amounts {
            _ = writeln!(text, "{}", printable(&described(problem.place_of(entry.0), entry)));
        }
    }
    if !has_quotas {
        return;
    }

    end_paragraph(text);
    // Where every row holds one at most, the list itself shows the loads.
    if !is_grouped && rows.loads.iter().any(|&load| load > 1) {
        prose::list(text, "Loads:", 2, &rows.named_loads(|load, _| load > 0));
    }
    rows.write_empty(text, "Rows");
    let columns = Tally::new(problem, Axis::Columns, amounts);
    columns.write_empty(text, "Columns");
    let short = columns.named_loads(|load, quota| load > 0 && quota.max.is_some_and(|max| load < max.into()));
    let lead = format!("Columns under their max ({} of {}):", short.len(), columns.loads.len());
    prose::sample(text, &lead, short.into_iter());
}
