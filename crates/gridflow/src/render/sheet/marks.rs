//! The words on a sheet, which its writer and its reader share.

use std::collections::{HashMap, HashSet};
use std::fmt;

use gridflow_reduce::grid_model::{Cell, Role, Step};
use gridflow_reduce::{Answer, Number, Problem};

use crate::error::{Error, Result, printable};
use crate::formats::labels::{Axis, normalised};
use crate::render::loads::{labels, line_count};
use crate::render::places::{self, SIDES, Tracer};

/// The names of the sheets in a workbook.
#[cfg(feature = "workbooks")]
pub(super) const SHEET_NAME: &str = "Answer";
#[cfg(feature = "workbooks")]
pub(super) const ROTA_NAME: &str = "Rota";
#[cfg(feature = "workbooks")]
pub(super) const LIST_NAME: &str = "List";

/// What parts several marks in one cell.
pub(super) const SEPARATOR: char = '+';

const SIDE_NAMES: [&str; 4] = ["top", "left", "right", "bottom"];

/// A cell's part in an answer. Pairs, pieces, walks, steps and families count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Amount(u64),
    Pair(u64),
    Piece(u64),
    Walk {
        walk: u64,
        step: u64,
    },
    /// The cell is on a chosen segment of this family.
    Family(u64),
    Fence(Step),
}

pub(super) fn side_name(step: Step) -> &'static str {
    SIDE_NAMES[SIDES.iter().position(|&side| side == step).unwrap_or(0)]
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Entry::Amount(amount) => write!(out, "{amount}"),
            Entry::Pair(number) => write!(out, "pair {number}"),
            Entry::Piece(number) => write!(out, "piece {number}"),
            Entry::Walk { walk, step } => write!(out, "walk {walk} step {step}"),
            Entry::Family(number) => write!(out, "family {number}"),
            Entry::Fence(step) => write!(out, "fence {}", side_name(step)),
        }
    }
}

impl Entry {
    /// How much it puts on its cell.
    pub(super) fn amount(self) -> u64 {
        if let Entry::Amount(amount) = self { amount } else { 1 }
    }

    /// The marks in one cell, or `None` if it holds anything else.
    pub(super) fn parse_all(text: &str) -> Option<Vec<Entry>> {
        // The separator is also the sign of an exponent.
        let mut entries = match Entry::parse(text) {
            Some(only) => vec![only],
            None => text.split(SEPARATOR).map(Entry::parse).collect::<Option<_>>()?,
        };
        entries.retain(|&entry| entry != Entry::Amount(0));
        Some(entries)
    }

    /// Reads the words that it displays as, or those that people type for yes and no.
    fn parse(text: &str) -> Option<Entry> {
        let text = normalised(text).to_lowercase();
        let words: Vec<&str> = text.trim_end_matches('\u{fe0f}').split(' ').collect();
        Some(match words[..] {
            ["x" | "×" | "✓" | "✔" | "y" | "yes" | "true"] => Entry::Amount(1),
            ["" | "-" | "–" | "." | "n" | "no" | "false"] => Entry::Amount(0),
            ["pair", number] => Entry::Pair(number.parse().ok()?),
            ["piece", number] => Entry::Piece(number.parse().ok()?),
            ["walk", walk, "step", step] => {
                Entry::Walk { walk: walk.parse().ok()?, step: step.parse().ok()? }
            }
            ["family", number] => Entry::Family(number.parse().ok()?),
            ["fence", side] => Entry::Fence(SIDES[SIDE_NAMES.iter().position(|&name| name == side)?]),
            [numeral] if numeral.contains('e') => {
                Entry::Amount(numeral.parse::<Number>().ok()?.in_units(0)?.try_into().ok()?)
            }
            // A format may add `.0` or `,00`. Three zeros could as well be thousands.
            [numeral] => match numeral.split_once(['.', ',']) {
                Some((whole, "0" | "00")) => Entry::Amount(whole.parse().ok()?),
                _ => Entry::Amount(numeral.parse().ok()?),
            },
            _ => return None,
        })
    }
}

/// The entries of an answer, in the reading order of their cells.
pub(super) fn entries(problem: &Problem, answer: &Answer) -> Result<Vec<(Cell, Entry)>> {
    let board = problem.board();
    let mut entries = Vec::new();
    match answer {
        Answer::Cells(_) | Answer::Amounts(_) => {
            let amounts = places::amounts(answer).unwrap_or_default();
            entries.extend(amounts.into_iter().map(|(cell, amount)| (cell, Entry::Amount(amount))));
        }
        Answer::Segments(segments) => {
            let tracer = Tracer::new(problem);
            for &segment in segments {
                let open = tracer.cells(segment).into_iter().filter(|&cell| board.role(cell) == Role::Open);
                let mut cells: Vec<Cell> = open.collect();
                if cells.is_empty() {
                    cells.push(segment.start);
                }
                entries.extend(
                    cells.into_iter().map(|cell| (cell, Entry::Family(u64::from(segment.family) + 1))),
                );
            }
        }
        Answer::Pairs(pairs) => {
            for (number, pair) in (1..).zip(pairs) {
                entries.extend(pair.map(|cell| (cell, Entry::Pair(number))));
            }
        }
        Answer::Paths(walks) => {
            for (walk, cells) in (1..).zip(walks) {
                entries.extend((1..).zip(cells).map(|(step, &cell)| (cell, Entry::Walk { walk, step })));
            }
        }
        Answer::Rectangles(pieces) => {
            for (number, piece) in (1..).zip(pieces) {
                entries.extend(places::inside(board, piece).map(|cell| (cell, Entry::Piece(number))));
            }
        }
        Answer::Sides(sides) => {
            let fences = places::fences(board, Some(problem), sides);
            entries.extend(fences.into_iter().map(|(cell, step)| (cell, Entry::Fence(step))));
        }
        _ => return Err(Error::unsupported("a sheet of this form of answer")),
    }
    entries.sort_by_key(|&(cell, _)| cell);
    Ok(entries)
}

/// The heading of each row or column, and then that of the totals. No two are alike, so that the lines can be told
/// apart in any order: a second `Ann` is `Ann (2)`. A line without a label has its number.
pub(crate) fn headings(problem: &Problem, axis: Axis) -> Vec<String> {
    headings_of(labels(problem, axis), line_count(problem.board(), axis))
}

/// The same for so many lines with these labels.
pub(super) fn headings_of(labels: &[String], count: usize) -> Vec<String> {
    let label = |line: usize| match labels.get(line) {
        Some(label) if !label.trim().is_empty() => printable(label),
        _ => (line + 1).to_string(),
    };
    let mut headings: Vec<String> = (0..count).map(label).collect();
    headings.push("Total".into());
    distinct(headings)
}

/// Numbers each heading that an earlier one is like.
pub(super) fn distinct(mut headings: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<String> = headings.iter().map(|heading| key(heading)).collect();
    let mut last_numbers = HashMap::new();
    for heading in &mut headings {
        let number = last_numbers.entry(key(heading)).or_insert(0);
        *number += 1;
        if *number > 1 {
            while !taken.insert(key(&format!("{heading} ({number})"))) {
                *number += 1;
            }
            *heading = format!("{heading} ({number})");
        }
    }
    headings
}

/// The form in which headings are compared. A spreadsheet may keep or drop the apostrophe that guards a formula.
pub(super) fn key(heading: &str) -> String {
    normalised(heading.trim_matches(['\'', '"', ' '])).into_owned()
}
