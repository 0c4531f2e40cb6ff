//! Finds the marks on one sheet: a grid, a rota or a list.
//!
//! Lines are known by their headings alone. Totals are passed over, and so are titles and notes, unless they hold
//! something that could be a mark.

use std::collections::{HashMap, HashSet};

use gridflow_reduce::Problem;
use gridflow_reduce::grid_model::Cell;

use super::handout::{AMOUNT, list_headings, rota_columns, rota_rows, version};
use super::headings::{At, Headings};
use super::marks::{Entry, SEPARATOR, headings, key};
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::form::{Day, Form, UNNAMED_SHIFT, shift_key};
use crate::formats::labels::Axis;
use crate::formats::sheet::Sheet;
use crate::render::places::is_usable;
use crate::watch::Watch;

/// A list's header may stand below so many rows of titles.
const DEEPEST_HEADER: usize = 20;

/// Which board a sheet was written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Every row and column of the board must be there once, and no other may have marks.
    ThisBoard,
    /// Rows and columns may have come and gone.
    EarlierBoard,
}

#[derive(Debug, Default)]
pub(super) struct Marks {
    /// In the reading order of their cells.
    pub(super) entries: Vec<(Cell, Entry)>,
    pub(super) strangers: Vec<Stranger>,
}

/// The row, the column and the amount of a mark on an earlier board that has no cell on this one.
pub(crate) type Stranger = (String, String, u64);

pub(super) struct Finder<'a> {
    pub(super) problem: &'a Problem,
    form: &'a Form,
    origin: Origin,
    rows: Headings,
    columns: Headings,
}

/// What a cell of a sheet says: marks, each with its column on the board, or else with the name that it goes by.
type Said = Vec<(Result<u32, String>, Entry)>;

/// Reads a cell's text, given the position of its column among the headings, if that is known, and its heading.
type Reader<'a> = &'a dyn Fn(&str, Option<usize>, &str) -> Option<Said>;

impl<'a> Finder<'a> {
    pub(super) fn new(problem: &'a Problem, form: &'a Form, origin: Origin) -> Self {
        let board = problem.board();
        let rows = if let Form::Rota(days) = form {
            rota_rows(problem, days)
        } else {
            headings(problem, Axis::Rows)
        };
        Finder {
            problem,
            form,
            origin,
            rows: Headings::new(Axis::Rows, rows, board.rows() as usize),
            columns: Headings::new(Axis::Columns, headings(problem, Axis::Columns), board.columns() as usize),
        }
    }

    /// Whether it has the headings of a list, a grid or a rota.
    pub(super) fn recognises(&self, sheet: &Sheet) -> bool {
        let is_rota = || self.days().is_some_and(|(_, days)| self.header(sheet, &days).is_ok());
        self.list_header(sheet).is_some() || self.header(sheet, &self.columns).is_ok() || is_rota()
    }

    pub(super) fn marks(&self, sheet: &Sheet, watch: &Watch) -> Result<Marks> {
        let most = |headings: &Headings| {
            best_line(sheet.height(), headings.count, &in_row(sheet, headings)).map(|best| best.1)
        };
        let mut marks = match (self.list_header(sheet), self.days()) {
            (Some(header), _) => self.listed(sheet, header, watch)?,
            // A day with one column has the same heading in both forms.
            (None, Some((days, headings))) if most(&headings) > most(&self.columns) => {
                let columns = shift_columns(days);
                let names = columns.iter().flat_map(HashMap::keys).cloned().collect();
                let read = |text: &str, day: Option<usize>, heading: &str| {
                    let own = day.map(|day| &columns[day]);
                    self.shifts(text, own, &names, heading)
                };
                self.marked(sheet, &headings, &read, Some(days), watch)?
            }
            (None, _) => {
                let read = |text: &str, column: Option<usize>, heading: &str| {
                    let column = || column.map(|column| column as u32).ok_or_else(|| heading.to_owned());
                    Some(Entry::parse_all(text)?.into_iter().map(|entry| (column(), entry)).collect())
                };
                self.marked(sheet, &self.columns, &read, None, watch)?
            }
        };
        marks.entries.sort_by_key(|&(cell, _)| cell);
        Ok(marks)
    }

    /// What [`version`] gives for the marks.
    #[cfg_attr(not(feature = "workbooks"), allow(dead_code, reason = "only a workbook has two sheets"))]
    pub(super) fn version(&self, marks: &Marks) -> String {
        let own = marks.entries.iter().map(|&(cell, entry)| {
            (&*self.rows.names[cell.row as usize], &*self.columns.names[cell.column as usize], entry.amount())
        });
        version(own.chain(marks.strangers.iter().map(|(row, column, amount)| (&**row, &**column, *amount))))
    }

    fn days(&self) -> Option<(&'a [Day], Headings)> {
        let Form::Rota(days) = self.form else { return None };
        Some((days, Headings::new(Axis::Columns, rota_columns(days), days.len())))
    }

    /// The row of the columns' headings and the column of the rows', which are the first with the most of them.
    fn header(&self, sheet: &Sheet, columns: &Headings) -> Result<At> {
        let no_labels = |headings: &Headings| {
            let (word, label) = (headings.axis.line(), excerpt(&headings.names[0]));
            Error::new(format!("the sheet has none of the problem's {word} labels, such as `{label}`"))
                .cure("start from the sheet that `gridflow solve --sheet` writes")
        };
        let (top, _) = best_line(sheet.height(), columns.count, &in_row(sheet, columns))
            .ok_or_else(|| no_labels(columns))?;
        let in_column = |column| {
            let others = (0..sheet.height()).filter(|&row| row != top);
            self.rows.matches(others.map(|row| sheet.cell(row, column)))
        };
        let (left, _) =
            best_line(sheet.width(), self.rows.count, &in_column).ok_or_else(|| no_labels(&self.rows))?;
        Ok((top, left))
    }

    fn marked(
        &self,
        sheet: &Sheet,
        headings: &Headings,
        read: Reader,
        days: Option<&[Day]>,
        watch: &Watch,
    ) -> Result<Marks> {
        let (top, left) = self.header(sheet, headings)?;
        let across = (0..sheet.width()).filter(|&column| column != left).map(|column| (top, column));
        let down = (0..sheet.height()).filter(|&row| row != top).map(|row| (row, left));
        let (known_columns, other_columns) = headings.locate(sheet, across)?;
        let (known_rows, other_rows) = self.rows.locate(sheet, down)?;

        // Each line of the sheet, with the line that it stands for. What stands above the header or to the left of
        // the labels is a title or a numbering.
        let lines = |known: &[Option<At>], others: Vec<At>, own: fn(At) -> usize, first: usize| {
            let known = known.iter().enumerate().filter_map(|(line, at)| Some((own((*at)?), Some(line))));
            known
                .chain(others.into_iter().map(own).filter(|&line| line > first).map(|line| (line, None)))
                .collect()
        };
        let rows: Vec<_> = lines(&known_rows, other_rows, |at| at.0, top);
        let columns: Vec<_> = lines(&known_columns, other_columns, |at| at.1, left);

        let (mut marks, mut marked_row, mut marked_column, mut fault) = (Marks::default(), None, None, None);
        for &(sheet_row, row) in &rows {
            watch.tick(columns.len())?;
            for &(sheet_column, column) in columns.iter().filter(|column| row.is_some() || column.1.is_some())
            {
                let text = sheet.cell(sheet_row, sheet_column);
                if text.is_empty() {
                    continue;
                }
                let Some(said) = read(text, column, sheet.cell(top, sheet_column)) else {
                    if let (Some(row), Some(column), None) = (row, column, &fault) {
                        let at = (sheet_row, sheet_column);
                        fault = self.no_mark(sheet, at, row, column, days);
                    }
                    continue;
                };
                for (place, entry) in said {
                    let name = match (row, place) {
                        (Some(row), Ok(column)) => {
                            marks.entries.push((Cell { row: row as u32, column }, entry));
                            continue;
                        }
                        (_, Ok(column)) => self.columns.names[column as usize].clone(),
                        (_, Err(name)) => name,
                    };
                    match row {
                        None => marked_row.get_or_insert((sheet_row, left)),
                        Some(_) => marked_column.get_or_insert((top, sheet_column)),
                    };
                    marks.strangers.push((key(sheet.cell(sheet_row, left)), name, entry.amount()));
                }
            }
        }
        if self.origin == Origin::ThisBoard {
            headings.complete(sheet, &known_columns, marked_column)?;
            self.rows.complete(sheet, &known_rows, marked_row)?;
        }
        fault.map_or(Ok(marks), Err)
    }

    /// The error for a cell that cannot be read, unless it only shows that the cell is closed.
    fn no_mark(
        &self,
        sheet: &Sheet,
        at: At,
        row: usize,
        column: usize,
        days: Option<&[Day]>,
    ) -> Option<Error> {
        let text = sheet.cell(at.0, at.1);
        if let Some(day) = days.map(|days| &days[column]) {
            let cause = format!("`{}` is no shift of {}", excerpt(text), excerpt(&day.name));
            let nearest = suggestion(text, day.shifts.iter().map(String::as_str));
            return Some(
                sheet.fault(at.0, at.1, cause).cure(format!("{nearest} (a day off is an empty cell)")),
            );
        }
        let cell = Cell { row: row as u32, column: column as u32 };
        if !is_usable(self.problem.board(), cell) && matches!(text, "#" | "~") {
            return None;
        }
        let cause = format!("`{}` at {} is no mark", excerpt(text), self.problem.place_of(cell));
        let cure = "leave the cell empty, or write a whole number, `x`, or words like those of `--sheet`";
        Some(sheet.fault(at.0, at.1, cause).cure(cure))
    }

    /// The shifts that a cell of a rota names. `own` has those of its day, if that is known, and `all` those of any.
    fn shifts(
        &self,
        text: &str,
        own: Option<&HashMap<String, u32>>,
        all: &HashSet<String>,
        day: &str,
    ) -> Option<Said> {
        let one = |words: &str| -> Option<Said> {
            let whole = shift_key(words);
            let (name, amount) = match whole.rsplit_once(['×', '*']).filter(|_| !all.contains(&whole)) {
                Some((name, amount)) => (name.trim(), amount.trim().parse().ok()?),
                None => (&*whole, 1),
            };
            let is_yes = || Entry::parse_all(name).is_some_and(|marks| marks == [Entry::Amount(1)]);
            let column =
                own.and_then(|own| own.get(name).or_else(|| own.get(UNNAMED_SHIFT).filter(|_| is_yes())));
            let place = match column {
                Some(&column) => Ok(column),
                None if matches!(name, "off" | "#" | "~")
                    || Entry::parse_all(name).is_some_and(|marks| marks.is_empty()) =>
                {
                    return Some(Vec::new());
                }
                None if all.contains(name) && (own.is_none() || self.origin == Origin::EarlierBoard) => {
                    Err(format!("{day} {name}"))
                }
                None => return None,
            };
            Some(Vec::from_iter((amount > 0).then_some((place, Entry::Amount(amount)))))
        };
        let each =
            |separators: &[char]| Some(text.split(separators).map(one).collect::<Option<Vec<_>>>()?.concat());
        one(text).or_else(|| each(&[SEPARATOR])).or_else(|| each(&[SEPARATOR, ',', ';', '/', '&', '\n']))
    }

    /// The row of a list's header, and the column of its amounts if it has one.
    fn list_header(&self, sheet: &Sheet) -> Option<(usize, Option<usize>)> {
        let own = if let Form::List(form) = self.form { Some(list_headings(form)) } else { None };
        (0..sheet.height().min(DEEPEST_HEADER)).find_map(|row| {
            let says =
                |column, word: &str| key(sheet.cell(row, column)).to_lowercase() == key(word).to_lowercase();
            let amounts = (2..sheet.length(row)).find(|&column| says(column, AMOUNT));
            let is_own = own.as_ref().is_some_and(|[first, second, _]| says(0, first) && says(1, second));
            (is_own || (says(0, "row") && says(1, "column") && amounts.is_some())).then_some((row, amounts))
        })
    }

    fn listed(&self, sheet: &Sheet, (top, amounts): (usize, Option<usize>), watch: &Watch) -> Result<Marks> {
        let mut marks = Marks::default();
        for row in top + 1..sheet.height() {
            watch.tick(16)?;
            let amount = amounts.map_or("", |column| sheet.cell(row, column));
            if sheet.cell(row, 1).is_empty() && amount.is_empty() {
                continue;
            }
            let line = |headings: &Headings, column: usize| {
                let found = headings.find(sheet.cell(row, column)).filter(|&line| line < headings.count);
                match found {
                    None if self.origin == Origin::ThisBoard => {
                        Err(headings.unknown(sheet, (row, column), &Vec::from_iter(0..headings.count)))
                    }
                    _ => Ok(found),
                }
            };
            let place = line(&self.rows, 0)?.zip(line(&self.columns, 1)?);
            let entries = match (amounts, Entry::parse_all(amount)) {
                (None, _) => vec![Entry::Amount(1)],
                (Some(column), _) if amount.is_empty() => {
                    return Err(sheet
                        .fault(row, column, "the amount is missing")
                        .cure("write 1, or delete the line"));
                }
                (Some(_), Some(entries)) => entries,
                (Some(column), None) => {
                    let cause = format!("`{}` is no mark", excerpt(amount));
                    return Err(sheet
                        .fault(row, column, cause)
                        .cure("write a whole number, or delete the line"));
                }
            };
            for entry in entries {
                match place {
                    Some((row, column)) => {
                        marks.entries.push((Cell { row: row as u32, column: column as u32 }, entry))
                    }
                    None => marks.strangers.push((
                        key(sheet.cell(row, 0)),
                        key(sheet.cell(row, 1)),
                        entry.amount(),
                    )),
                }
            }
        }
        Ok(marks)
    }
}

/// For each day, the column of each of its shifts.
fn shift_columns(days: &[Day]) -> Vec<HashMap<String, u32>> {
    let columns =
        |day: &Day| day.shifts.iter().map(|shift| shift_key(shift)).zip(day.columns.start as u32..).collect();
    days.iter().map(columns).collect()
}

fn in_row(sheet: &Sheet, headings: &Headings) -> impl Fn(usize) -> usize {
    |row| headings.matches((1..sheet.length(row)).map(|column| sheet.cell(row, column)))
}

/// The first of so many lines with the most matches, and their number. The search ends at a line that has `all`.
fn best_line(count: usize, all: usize, matches: &dyn Fn(usize) -> usize) -> Option<(usize, usize)> {
    let mut best = None;
    for line in 0..count {
        let found = matches(line);
        if found > best.map_or(0, |(_, most)| most) {
            best = Some((line, found));
        }
        if found >= all {
            break;
        }
    }
    best
}
