//! Finds the lines of an edited sheet by their headings.

use std::collections::HashMap;

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{Number, Problem};

use super::finder::Stranger;
use super::marks::{headings, headings_of, key};
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::labels::Axis;
use crate::formats::sheet::Sheet;
use crate::render::loads::line_count;

/// A row and a column of the sheet.
pub(super) type At = (usize, usize);

/// The headings of one axis: those of the board's lines, and then those of totals and quotas.
pub(super) struct Headings {
    pub(super) axis: Axis,
    pub(super) names: Vec<String>,
    /// The number of lines that can hold marks.
    pub(super) count: usize,
    lines: HashMap<String, usize>,
    /// By [`loose_key`]; `None` where several have the same.
    loosely: HashMap<String, Option<usize>>,
}

/// What is left of a heading when a spreadsheet has taken `007` for 7, or `true` for `TRUE`.
fn loose_key(heading: &str) -> String {
    let key = key(heading);
    key.parse::<Number>().map_or_else(|_| key.to_lowercase(), |number| number.to_string())
}

/// The marks that have a cell on this board, and those that have none.
pub(crate) type Matched = (Vec<(Cell, u64)>, Vec<Stranger>);

/// Moves the amounts on another board, which has these labels of rows and columns, to this one.
pub(crate) fn by_labels(
    problem: &Problem,
    labels: [Option<&[String]>; 2],
    amounts: &[(Cell, u64)],
) -> Matched {
    let [row, column] = [(Axis::Rows, labels[0]), (Axis::Columns, labels[1])].map(|(axis, labels)| {
        let here = Headings::new(axis, headings(problem, axis), line_count(problem.board(), axis));
        let there = labels.map(|labels| (headings_of(labels, labels.len()), labels.len()));
        move |line: u32| {
            let label = there.as_ref().and_then(|(names, count)| names[..*count].get(line as usize).cloned());
            let name = label.unwrap_or_else(|| (u64::from(line) + 1).to_string());
            // A result without labels goes by position.
            let found = if there.is_some() { here.find(&name) } else { Some(line as usize) };
            (found.filter(|&line| line < here.count).map(|line| line as u32), name)
        }
    });
    let (mut kept, mut strangers) = Matched::default();
    for &(cell, amount) in amounts {
        match (row(cell.row), column(cell.column)) {
            ((Some(row), _), (Some(column), _)) => kept.push((Cell { row, column }, amount)),
            ((_, row), (_, column)) => strangers.push((row, column, amount)),
        }
    }
    (kept, strangers)
}

impl Headings {
    pub(super) fn new(axis: Axis, names: Vec<String>, count: usize) -> Self {
        let lines = names.iter().enumerate().map(|(line, name)| (key(name), line)).collect();
        let mut loosely = HashMap::new();
        for (line, name) in names.iter().enumerate() {
            loosely.entry(loose_key(name)).and_modify(|known| *known = None).or_insert(Some(line));
        }
        Headings { axis, names, count, lines, loosely }
    }

    pub(super) fn find(&self, text: &str) -> Option<usize> {
        if text.is_empty() {
            return None;
        }
        self.lines.get(&key(text)).copied().or_else(|| *self.loosely.get(&loose_key(text))?)
    }

    /// How many different headings are among these texts.
    pub(super) fn matches<'a>(&self, texts: impl Iterator<Item = &'a str>) -> usize {
        let mut lines: Vec<usize> = texts.filter_map(|text| self.find(text)).collect();
        lines.sort_unstable();
        lines.dedup();
        lines.len()
    }

    pub(super) fn unknown(&self, sheet: &Sheet, (row, column): At, missing: &[usize]) -> Error {
        let (word, found) = (self.axis.line(), sheet.cell(row, column));
        let cause = match found {
            "" => format!("this {word} has marks, but no label"),
            _ => format!("the problem has no {word} `{}`", excerpt(found)),
        };
        sheet.fault(row, column, cause).cure(if missing.is_empty() {
            format!("delete this {word}, or add it to the problem")
        } else if [found, &self.names[missing[0]]]
            .iter()
            .all(|text| text.starts_with(|first: char| first.is_ascii_digit()))
        {
            let label = excerpt(&self.names[missing[0]]);
            format!(
                "restore the label, such as `{label}`; spreadsheets rewrite dates in CSV, but not in `.xlsx`"
            )
        } else {
            suggestion(found, missing.iter().map(|&line| self.names[line].as_str()))
        })
    }

    /// Sorts the sheet's heading cells into those of the board's lines, in its order, and those that are unknown.
    pub(super) fn locate(
        &self,
        sheet: &Sheet,
        cells: impl Iterator<Item = At>,
    ) -> Result<(Vec<Option<At>>, Vec<At>)> {
        let mut known = vec![None; self.count];
        let mut unknown = Vec::new();
        for (row, column) in cells {
            match self.find(sheet.cell(row, column)) {
                None => unknown.push((row, column)),
                Some(line) if line >= self.count => {}
                Some(line) if known[line].is_none() => known[line] = Some((row, column)),
                Some(line) => {
                    let (word, name) = (self.axis.line(), excerpt(&self.names[line]));
                    return Err(sheet
                        .fault(row, column, format!("the {word} `{name}` is on the sheet twice"))
                        .cure("put its marks together, and delete the other"));
                }
            }
        }
        Ok((known, unknown))
    }

    /// Every line must be there, and no other may have marks.
    pub(super) fn complete(
        &self,
        sheet: &Sheet,
        known: &[Option<At>],
        marked_stranger: Option<At>,
    ) -> Result<()> {
        let missing: Vec<usize> = (0..known.len()).filter(|&line| known[line].is_none()).collect();
        if let Some(at) = marked_stranger {
            return Err(self.unknown(sheet, at, &missing));
        }
        if let Some(&line) = missing.first() {
            let (word, name) = (self.axis.line(), excerpt(&self.names[line]));
            return Err(Error::new(format!("the sheet has no {word} `{name}`"))
                .cure(format!("keep every {word} with its label, even if it has no marks")));
        }
        Ok(())
    }
}
