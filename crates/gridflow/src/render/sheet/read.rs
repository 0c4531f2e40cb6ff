//! Reads back a sheet that a person may have edited, sorted or saved anew.
//!
//! Lines are known by their headings alone. Every row and column of the board must be there once. Totals are passed
//! over, and so are titles and notes, unless they hold something that could be a mark.

use std::collections::HashMap;

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{Answer, Number, Options, Problem};

use super::marks::{Entry, headings, key};
use super::rebuild;
use crate::context::Context;
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::labels::Axis;
use crate::formats::reading::Reading;
use crate::formats::sheet::Sheet;
use crate::formats::text::Text;
use crate::formats::{Content, drawn};
use crate::program::Program;
use crate::program::claimed::Claimed;
use crate::render::places::is_usable;
use crate::watch::Watch;

/// A row and a column of the sheet.
type At = (usize, usize);

/// An answer that is not JSON: a workbook, a drawing, or delimited text.
pub(crate) fn answer(
    content: Content,
    extension: &str,
    problem: &Problem,
    options: &Options,
) -> Result<Answer> {
    let context = Context { watch: Watch::new(options), ..Context::default() };
    let is_named_a_table = matches!(extension, "csv" | "tsv");
    let finder = Finder::new(problem);
    let sheet = match content {
        #[cfg(feature = "workbooks")]
        Content::Workbook(file) => from_workbook(&file, &context)?,
        Content::Text(format, text) => {
            let no_drawing = match drawn::read(&text, problem) {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            let may_be_table = has_delimiters(&text);
            match Content::Text(format, text).sheet(&Reading::default(), &context) {
                sheet if is_named_a_table && may_be_table => sheet?,
                Ok(sheet) if may_be_table && (is_list(&sheet) || finder.header(&sheet).is_ok()) => sheet,
                _ => return Err(no_drawing),
            }
        }
        other => other.sheet(&Reading::default(), &context)?,
    };
    let mut entries =
        if is_list(&sheet) { finder.listed(&sheet)? } else { finder.marked(&sheet, &context.watch)? };
    entries.sort_by_key(|&(cell, _)| cell);
    rebuild::answer(problem, &entries)
}

/// The answer to a model, from a workbook or delimited text.
pub(crate) fn values<'a>(content: Content, program: &'a Program, options: &Options) -> Result<Claimed<'a>> {
    let context = Context { watch: Watch::new(options), ..Context::default() };
    let sheet = match content {
        #[cfg(feature = "workbooks")]
        Content::Workbook(file) => from_workbook(&file, &context)?,
        other => other.sheet(&Reading::default(), &context)?,
    };
    super::read_families::answer(&sheet, program, &context.watch)
}

fn has_delimiters(text: &Text) -> bool {
    text.content.contains([',', ';', '\t'])
}

/// The sheet of the name that it was written under, or else the only one.
#[cfg(feature = "workbooks")]
fn from_workbook(file: &crate::formats::file::File, context: &Context) -> Result<Sheet> {
    use super::marks::SHEET_NAME;
    let read = |wanted| crate::formats::workbook::read(&file.name, &file.bytes, wanted, &context.watch);
    read(Some(SHEET_NAME)).or_else(|_| read(None)).map_err(|error| match error.help() {
        Some(cure) if cure.contains("--input-sheet") => {
            error.cure(format!("name the one to check `{SHEET_NAME}`"))
        }
        _ => error,
    })
}

/// Whether it is the list of cells that `--format csv` prints.
fn is_list(sheet: &Sheet) -> bool {
    sheet.height() > 0
        && [0, 1, 2, 3].map(|column| sheet.cell(0, column)) == ["row", "column", "amount", "weight"]
}

/// The headings of one axis. The last is that of the totals.
struct Headings {
    axis: Axis,
    names: Vec<String>,
    lines: HashMap<String, usize>,
    /// By [`loose_key`]; `None` where several have the same.
    loosely: HashMap<String, Option<usize>>,
}

/// What is left of a heading when a spreadsheet has taken `007` for 7, or `true` for `TRUE`.
fn loose_key(heading: &str) -> String {
    let key = key(heading);
    key.parse::<Number>().map_or_else(|_| key.to_lowercase(), |number| number.to_string())
}

impl Headings {
    fn new(problem: &Problem, axis: Axis) -> Self {
        let names = headings(problem, axis);
        let lines = names.iter().enumerate().map(|(line, name)| (key(name), line)).collect();
        let mut loosely = HashMap::new();
        for (line, name) in names.iter().enumerate() {
            loosely.entry(loose_key(name)).and_modify(|known| *known = None).or_insert(Some(line));
        }
        Headings { axis, names, lines, loosely }
    }

    /// The number of lines on the board, which is also the position of the totals.
    fn count(&self) -> usize {
        self.names.len() - 1
    }

    fn find(&self, text: &str) -> Option<usize> {
        if text.is_empty() {
            return None;
        }
        self.lines.get(&key(text)).copied().or_else(|| *self.loosely.get(&loose_key(text))?)
    }

    /// How many different headings are among these texts.
    fn matches<'a>(&self, texts: impl Iterator<Item = &'a str>) -> usize {
        let mut lines: Vec<usize> = texts.filter_map(|text| self.find(text)).collect();
        lines.sort_unstable();
        lines.dedup();
        lines.len()
    }

    fn unknown(&self, sheet: &Sheet, (row, column): At, missing: &[usize]) -> Error {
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
    fn locate(&self, sheet: &Sheet, cells: impl Iterator<Item = At>) -> Result<(Vec<Option<At>>, Vec<At>)> {
        let mut known = vec![None; self.count()];
        let mut unknown = Vec::new();
        for (row, column) in cells {
            match self.find(sheet.cell(row, column)) {
                None => unknown.push((row, column)),
                Some(line) if line == self.count() => {}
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
    fn complete(&self, sheet: &Sheet, known: &[Option<At>], marked_stranger: Option<At>) -> Result<Vec<At>> {
        let missing: Vec<usize> = (0..known.len()).filter(|&line| known[line].is_none()).collect();
        if let Some(at) = marked_stranger {
            return Err(self.unknown(sheet, at, &missing));
        }
        if let Some(&line) = missing.first() {
            let (word, name) = (self.axis.line(), excerpt(&self.names[line]));
            return Err(Error::new(format!("the sheet has no {word} `{name}`"))
                .cure(format!("keep every {word} with its label, even if it has no marks")));
        }
        Ok(known.iter().flatten().copied().collect())
    }
}

struct Finder<'a> {
    problem: &'a Problem,
    rows: Headings,
    columns: Headings,
}

impl<'a> Finder<'a> {
    fn new(problem: &'a Problem) -> Self {
        Finder {
            problem,
            rows: Headings::new(problem, Axis::Rows),
            columns: Headings::new(problem, Axis::Columns),
        }
    }

    /// The row of the columns' headings and the column of the rows', which are the first with the most of them.
    fn header(&self, sheet: &Sheet) -> Result<At> {
        let best = |count: usize, all: usize, matches: &dyn Fn(usize) -> usize| {
            let (mut best, mut most) = (None, 0);
            for line in 0..count {
                let found = matches(line);
                if found > most {
                    (best, most) = (Some(line), found);
                }
                if most >= all {
                    break;
                }
            }
            best
        };
        let no_labels = |headings: &Headings| {
            let (word, label) = (headings.axis.line(), excerpt(&headings.names[0]));
            Error::new(format!("the sheet has none of the problem's {word} labels, such as `{label}`"))
                .cure("start from the sheet that `gridflow solve --sheet` writes")
        };
        let in_row = |row| self.columns.matches((1..sheet.length(row)).map(|column| sheet.cell(row, column)));
        let top =
            best(sheet.height(), self.columns.count(), &in_row).ok_or_else(|| no_labels(&self.columns))?;
        let in_column = |column| {
            let others = (0..sheet.height()).filter(|&row| row != top);
            self.rows.matches(others.map(|row| sheet.cell(row, column)))
        };
        let left = best(sheet.width(), self.rows.count(), &in_column).ok_or_else(|| no_labels(&self.rows))?;
        Ok((top, left))
    }

    fn marked(&self, sheet: &Sheet, watch: &Watch) -> Result<Vec<(Cell, Entry)>> {
        let (top, left) = self.header(sheet)?;
        let across = (0..sheet.width()).filter(|&column| column != left).map(|column| (top, column));
        let down = (0..sheet.height()).filter(|&row| row != top).map(|row| (row, left));
        let (columns, other_columns) = self.columns.locate(sheet, across)?;
        let (rows, other_rows) = self.rows.locate(sheet, down)?;

        let is_mark =
            |row, column| Entry::parse_all(sheet.cell(row, column)).is_some_and(|marks| !marks.is_empty());
        // What stands above the header or to the left of the labels is a title or a numbering.
        let marked_column = other_columns.into_iter().find(|&(_, column)| {
            column > left && rows.iter().flatten().any(|&(row, _)| is_mark(row, column))
        });
        let marked_row = other_rows
            .into_iter()
            .find(|&(row, _)| row > top && columns.iter().flatten().any(|&(_, column)| is_mark(row, column)));
        let columns = self.columns.complete(sheet, &columns, marked_column)?;
        let rows = self.rows.complete(sheet, &rows, marked_row)?;

        let mut entries = Vec::new();
        for (row, &(sheet_row, _)) in (0..).zip(&rows) {
            watch.tick(columns.len())?;
            for (column, &(_, sheet_column)) in (0..).zip(&columns) {
                self.read_cell(sheet, (sheet_row, sheet_column), Cell { row, column }, &mut entries)?;
            }
        }
        Ok(entries)
    }

    fn read_cell(
        &self,
        sheet: &Sheet,
        (row, column): At,
        cell: Cell,
        entries: &mut Vec<(Cell, Entry)>,
    ) -> Result<()> {
        let (board, text) = (self.problem.board(), sheet.cell(row, column));
        if text.is_empty() || (!is_usable(board, cell) && matches!(text, "#" | "~")) {
            return Ok(());
        }
        let marks = Entry::parse_all(text).ok_or_else(|| {
            let cause = format!("`{}` at {} is no mark", excerpt(text), self.problem.place_of(cell));
            let cure = "leave the cell empty, or write a whole number, `x`, or words like those of `--sheet`";
            sheet.fault(row, column, cause).cure(cure)
        })?;
        entries.extend(marks.into_iter().map(|entry| (cell, entry)));
        Ok(())
    }

    fn listed(&self, sheet: &Sheet) -> Result<Vec<(Cell, Entry)>> {
        let mut entries = Vec::new();
        for row in (1..sheet.height()).filter(|&row| (0..3).any(|column| !sheet.cell(row, column).is_empty()))
        {
            let line = |headings: &Headings, column: usize| {
                let found = headings.find(sheet.cell(row, column)).filter(|&line| line < headings.count());
                let all = || (0..headings.count()).collect::<Vec<_>>();
                found.map(|line| line as u32).ok_or_else(|| headings.unknown(sheet, (row, column), &all()))
            };
            let cell = Cell { row: line(&self.rows, 0)?, column: line(&self.columns, 1)? };
            if sheet.cell(row, 2).is_empty() {
                return Err(sheet.fault(row, 2, "the amount is missing").cure("write 1, or delete the line"));
            }
            self.read_cell(sheet, (row, 2), cell, &mut entries)?;
        }
        Ok(entries)
    }
}
