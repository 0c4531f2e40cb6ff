//! Finds the board in a spreadsheet: its titles, labels, symbols and numbers.

use std::collections::HashSet;
use std::sync::Arc;

use gridflow_reduce::grid_model::{Role, Tile};

use super::drawing::{Drawing, Meaning, same_symbol};
use super::file::cell_count;
use super::numerals;
use super::reading::{Format, Reading};
use super::sheet::Sheet;
use super::text::Text;
use crate::failure::{Failure, Result, excerpt};

/// Headings of a first column that holds labels, even if those are numbers.
const LABEL_HEADINGS: [&str; 8] = ["", "id", "name", "no", "no.", "nr", "#", "row"];
const TOTALS: [&str; 5] = ["total", "totals", "sum", "grand total", "subtotal"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Empty,
    Symbol,
    Numeral,
    Words,
}

struct Table<'a> {
    sheet: Sheet<'a>,
    /// The tiles that the user named.
    named: &'a [Tile],
    defaults: Vec<Tile>,
    /// What is still taken to be the board.
    rows: Vec<usize>,
    columns: Vec<usize>,
}

/// With `is_board`, a table of only 0s and 1s is refused; as weights it is plain enough.
pub(super) fn read(
    text: &Arc<Text>,
    format: Format,
    reading: &Reading,
    named: &[Tile],
    is_board: bool,
) -> Result<Drawing> {
    let sheet = Sheet::new(text, reading.delimiter.or((format == Format::Tsv).then_some(b'\t')))?;
    let width = (0..sheet.height()).map(|row| sheet.length(row)).max().unwrap_or(0);
    if sheet.height().saturating_mul(width) > 16 * text.content.len() {
        let row = (0..sheet.height()).find(|&row| sheet.length(row) == width).unwrap_or(0);
        return Err(sheet
            .fault(row, 0, format!("this row has {width} cells, far more than the others"))
            .cure("make all rows equally long"));
    }
    let mut table = Table {
        rows: (0..sheet.height()).collect(),
        columns: (0..width).collect(),
        sheet,
        named,
        defaults: Tile::defaults(),
    };
    table.drop_titles();
    let mut drawing = Drawing { source: Some(text.clone()), ..Drawing::default() };
    let (header, labels) = table.take_labels(reading)?;
    table.drop_padding(header, labels);
    if table.rows.is_empty() || table.columns.is_empty() {
        return Err(text
            .fault_at_end("the table has no cells below its header and beside its labels")
            .cure("fill it with numbers, or with symbols such as `.` and `#`"));
    }
    table.refuse_totals(header, labels)?;
    table.refuse_ragged_rows(header)?;
    if header.is_some() && labels.is_some() {
        table.refuse_quota_lines()?;
    }
    drawing.column_labels = header
        .iter()
        .flat_map(|&row| table.columns.iter().map(move |&column| (row, column)))
        .map(|(row, column)| table.label(row, column, "column", column))
        .collect();
    drawing.row_labels = labels
        .iter()
        .flat_map(|&column| table.rows.iter().map(move |&row| (row, column)))
        .map(|(row, column)| table.label(row, column, "row", row))
        .collect();
    table.fill(&mut drawing, reading)?;

    let bits = [Some(0.into()), Some(1.into()), None];
    if is_board
        && drawing.symbols.iter().all(|symbol| symbol.meaning != Meaning::Tile || symbol.text == "1")
        && drawing.numbers.iter().all(|number| bits.contains(number))
        && let Some(zero) = drawing.numbers.iter().position(|number| *number == bits[0])
    {
        let cure = "name them in a problem file: `tiles = { 0 = \"gap\", 1 = \"open\" }`; or give the table as `weights-file`";
        let (row, column) = (table.rows[zero / drawing.columns], table.columns[zero % drawing.columns]);
        return Err(table
            .sheet
            .fault(
                row,
                column,
                "a table of only 0s and 1s is ambiguous: either could be open, or both could be weights",
            )
            .cure(cure));
    }
    Ok(drawing)
}

impl Table<'_> {
    fn tile(&self, cell: &str) -> Option<&Tile> {
        self.named.iter().chain(&self.defaults).find(|tile| same_symbol(&tile.symbol, cell))
    }

    fn class(&self, row: usize, column: usize) -> Class {
        match self.sheet.cell(row, column) {
            "" => Class::Empty,
            cell if self.tile(cell).is_some() => Class::Symbol,
            cell if numerals::is_numeral(cell) => Class::Numeral,
            _ => Class::Words,
        }
    }

    fn filled(&self, row: usize) -> usize {
        (0..self.sheet.length(row)).filter(|&column| !self.sheet.cell(row, column).is_empty()).count()
    }

    fn label(&self, row: usize, column: usize, axis: &str, number: usize) -> String {
        match self.sheet.cell(row, column) {
            "" => format!("{axis} {}", number + 1),
            label => label.to_owned(),
        }
    }

    /// Whether cells read as names: mostly words, and mostly different. Repeated words are unknown symbols.
    fn are_names(&self, cells: impl Iterator<Item = (usize, usize)>) -> bool {
        let (mut names, mut filled) = (HashSet::new(), 0);
        for (row, column) in cells {
            let class = self.class(row, column);
            filled += usize::from(class != Class::Empty);
            names.extend((class == Class::Words).then(|| self.sheet.cell(row, column)));
        }
        2 * names.len() > filled || (names.len() > 1 && 2 * names.len() == filled)
    }

    /// A title is a row of one or two cells that starts with words, above a header or above rows without labels.
    fn drop_titles(&mut self) {
        let starts_with_words = |row: usize| self.class(row, 0) == Class::Words;
        let is_slight =
            |row: &usize| self.filled(*row) == 0 || (starts_with_words(*row) && self.filled(*row) <= 2);
        let slight = self.rows.iter().take_while(|row| is_slight(row)).count();
        let is_header = |row: usize| self.are_names((1..self.sheet.length(row)).map(|column| (row, column)));
        let titles = match self.rows.get(slight) {
            Some(&first)
                if is_header(first)
                    || (self.class(first, 0) == Class::Empty
                        && self.rows[slight..].iter().any(|&row| starts_with_words(row))) =>
            {
                slight
            }
            // Otherwise the slight rows may be a narrow header, or the first rows with labels.
            first => {
                let has_labels = first.is_none_or(|&row| starts_with_words(row));
                let above_header = self.rows[..slight].iter().rposition(|&row| is_header(row));
                let is_title = |row: &usize| {
                    self.filled(*row) <= 1 && (!has_labels || self.sheet.length(*row) < self.columns.len())
                };
                let lone = self.rows[..slight].iter().take_while(|row| is_title(row)).count();
                let last_title = self.rows[..lone].iter().rposition(|&row| starts_with_words(row));
                above_header.unwrap_or(
                    last_title.map_or(0, |last| {
                        if self.sheet.length(self.rows[last]) == 1 { last + 1 } else { lone }
                    }),
                )
            }
        };
        if self.rows[..titles].iter().any(|&row| self.filled(row) > 0) && self.columns.len() > 1 {
            self.rows.drain(..titles);
            self.columns.truncate(self.rows.iter().map(|&row| self.sheet.length(row)).max().unwrap_or(0));
        }
    }

    /// Whether numerals rise in equal steps, or are days such as `28.12`. Weights seldom do either.
    fn counts_up(&self, cells: impl Iterator<Item = (usize, usize)>) -> bool {
        let cells: Vec<&str> = cells.map(|(row, column)| self.sheet.cell(row, column)).collect();
        let whole = |text: &str| text.parse::<i32>().ok().map(i64::from);
        let numbers: Vec<i64> = cells.iter().map_while(|cell| whole(cell)).collect();
        let rises = numbers.len() == cells.len()
            && numbers
                .windows(2)
                .all(|pair| pair[1] > pair[0] && pair[1] - pair[0] == numbers[1] - numbers[0]);
        let day = |cell: &&str| {
            cell.split_once('.')
                .filter(|(_, month)| month.len() == 2)
                .and_then(|(day, month)| whole(day).zip(whole(month)))
        };
        let follows = |(day, month): (i64, i64), next| {
            next == (day + 1, month) || (day >= 28 && next == (1, month % 12 + 1))
        };
        let are_days = cells
            .windows(2)
            .all(|pair| day(&pair[0]).zip(day(&pair[1])).is_some_and(|(day, next)| follows(day, next)));
        cells.len() > 2 && (rises || are_days)
    }

    /// Takes the header row and the column of labels out of the board, and returns them.
    fn take_labels(&mut self, reading: &Reading) -> Result<(Option<usize>, Option<usize>)> {
        let Some(top) = self.rows.iter().position(|&row| self.filled(row) > 0) else {
            return Ok((None, None));
        };
        let is_used = |&column: &usize| self.rows.iter().any(|&row| self.class(row, column) != Class::Empty);
        let columns: Vec<usize> = self.columns.iter().copied().filter(is_used).collect();
        let rows: Vec<usize> =
            self.rows[top + 1..].iter().copied().filter(|&row| self.filled(row) > 0).collect();
        let (row, column) = (self.rows[top], columns.first().copied().unwrap_or(0));
        let across = || columns.iter().skip(1).map(move |&column| (row, column));
        let down = || rows.iter().map(move |&row| (row, column));
        let corner = self.sheet.cell(row, column).to_lowercase();
        let corner_is_words = self.class(row, column) == Class::Words;

        let words_down = self.are_names(down()) || (corner_is_words && down().next().is_none());
        let words_across = self.are_names(across()) || (corner_is_words && across().next().is_none());
        let numerals_below =
            down().any(|(row, _)| across().any(|(_, column)| self.class(row, column) == Class::Numeral));
        let numbered_across =
            !numerals_below && across().all(|(row, column)| self.class(row, column) == Class::Numeral);
        let header = reading.header.unwrap_or(
            words_across
                || (words_down
                    && (LABEL_HEADINGS.contains(&corner.as_str()) && corner != "#" || numbered_across)),
        );
        let numbered_down = down().all(|(row, column)| self.class(row, column) == Class::Numeral);
        let labels = reading
            .row_labels
            .unwrap_or(words_down || (header && numbered_down && LABEL_HEADINGS.contains(&corner.as_str())));

        // One stray word beside a number is a fault in the data, not a label.
        let is_stray = |count: usize| count < 2 && self.class(row, column) == Class::Numeral;
        let header = header && (reading.header.is_some() || !is_stray(across().count()));
        let labels = labels && (reading.row_labels.is_some() || !is_stray(down().count()));
        let framed = corner.is_empty() && self.counts_up(across()) && self.counts_up(down());
        if reading.header.is_none() && !header && (framed || (labels && self.counts_up(across()))) {
            return Err(self
                .sheet
                .fault(row, column, "this row could be a header of numbers, or the first row of weights")
                .cure(stating("header")));
        }
        if reading.row_labels.is_none() && !labels && header && self.counts_up(down()) {
            return Err(self
                .sheet
                .fault(
                    row,
                    column,
                    "this column could be labels that are numbers, or the first column of weights",
                )
                .cure(stating("row-labels")));
        }
        // Under a header, the names need not come first.
        let holds_names =
            |&column: &usize| rows.len() > 1 && self.are_names(down().map(|(row, _)| (row, column)));
        let may_be_elsewhere = header && !labels && reading.row_labels.is_none();
        let labels = if may_be_elsewhere {
            across().map(|at| at.1).find(holds_names)
        } else {
            labels.then_some(column)
        };
        self.rows.drain(..if header { top + 1 } else { 0 });
        self.columns.retain(|&column| Some(column) != labels);
        Ok((header.then_some(row), labels))
    }

    /// Drops empty rows and columns, except where emptiness is how this table draws cells.
    fn drop_padding(&mut self, header: Option<usize>, labels: Option<usize>) {
        let is_used = |&column: &usize| {
            header.iter().chain(&self.rows).any(|&row| self.class(row, column) != Class::Empty)
        };
        let columns: Vec<usize> = self.columns.iter().copied().filter(is_used).collect();
        let rows: Vec<usize> = self.rows.iter().copied().filter(|&row| self.filled(row) > 0).collect();
        let mut cells = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
        let has_numbers = cells.clone().any(|(row, column)| self.class(row, column) == Class::Numeral);
        let has_blanks = cells.clone().any(|(row, column)| self.class(row, column) == Class::Empty);
        let draws_open = cells.any(|(row, column)| {
            self.tile(self.sheet.cell(row, column)).is_some_and(|tile| tile.role == Role::Open)
        });
        for (all, used, is_labelled) in
            [(&mut self.rows, rows, labels.is_some()), (&mut self.columns, columns, header.is_some())]
        {
            if is_labelled || (!has_blanks && (has_numbers || draws_open)) {
                *all = used;
            } else if has_numbers {
                all.retain(|line| used.first() <= Some(line) && Some(line) <= used.last());
            }
        }
    }

    fn refuse_totals(&self, header: Option<usize>, labels: Option<usize>) -> Result<()> {
        let headings = header.iter().flat_map(|&row| self.columns.iter().map(move |&column| (row, column)));
        let mut all =
            headings.chain(labels.iter().flat_map(|&column| self.rows.iter().map(move |&row| (row, column))));
        match all.find(|&(row, column)| {
            TOTALS.contains(&self.sheet.cell(row, column).trim_end_matches(':').to_lowercase().as_str())
        }) {
            Some((row, column)) => Err(self
                .sheet
                .fault(row, column, "this looks like a line of totals, which is no part of a board")
                .cure("delete it, or rename it")),
            None => Ok(()),
        }
    }

    /// In a sheet of ticks, a whole row or column of numbers is quotas or ids, and not one more person or shift.
    fn refuse_quota_lines(&self) -> Result<()> {
        let cells =
            || self.rows.iter().flat_map(|&row| self.columns.iter().map(move |&column| (row, column)));
        let tile = |(row, column)| self.tile(self.sheet.cell(row, column));
        let has_ticks = cells()
            .filter_map(tile)
            .any(|tile| tile.role == Role::Open && !matches!(&*tile.symbol, "" | "."));
        let is_numeral = |row, column| self.class(row, column) == Class::Numeral;
        let most_of = |numerals: usize, all: usize| numerals > 1 && numerals + 1 >= all;
        let row = self.rows.iter().find(|&&row| {
            most_of(
                self.columns.iter().filter(|&&column| is_numeral(row, column)).count(),
                self.columns.len(),
            )
        });
        let column = self.columns.iter().find(|&&column| {
            most_of(self.rows.iter().filter(|&&row| is_numeral(row, column)).count(), self.rows.len())
        });
        let mut numerals = cells().filter(|&(row, column)| is_numeral(row, column));
        match numerals.clone().next() {
            Some(first) if has_ticks && numerals.all(|at| Some(&at.0) == row || Some(&at.1) == column) => {
                let cause = "this line of numbers, in a table of symbols, looks like quotas or ids";
                Err(self
                    .sheet
                    .fault(first.0, first.1, cause)
                    .cure("delete it, and give quotas as `min` and `max` in `lines`"))
            }
            _ => Ok(()),
        }
    }

    /// A row that stops early may have lost a cell anywhere, so it is not filled out silently.
    fn refuse_ragged_rows(&self, header: Option<usize>) -> Result<()> {
        let width = self.columns.last().map_or(0, |last| last + 1);
        match header.iter().chain(&self.rows).find(|&&row| self.sheet.length(row) < width) {
            Some(&row) => {
                let cause =
                    format!("this row has {} cells, but the longest has {width}", self.sheet.length(row));
                Err(self
                    .sheet
                    .fault(row, width, cause)
                    .cure("make all rows equally long, and remove notes below the table"))
            }
            None => Ok(()),
        }
    }

    fn fill(&self, drawing: &mut Drawing, reading: &Reading) -> Result<()> {
        (drawing.rows, drawing.columns) = (self.rows.len(), self.columns.len());
        let count = cell_count(drawing.rows as u64, drawing.columns as u64)?;
        let cells =
            || self.rows.iter().flat_map(|&row| self.columns.iter().map(move |&column| (row, column)));
        let numerals = || {
            cells()
                .filter(|&(row, column)| self.class(row, column) == Class::Numeral)
                .map(|at| (at, self.sheet.cell(at.0, at.1)))
        };
        let mark = reading
            .decimal_mark
            .map_or_else(|| numerals::decimal_mark(numerals(), self.sheet.delimiter == b','), Ok)
            .map_err(|(row, column)| {
                let cure = "state the decimal mark: `--decimal-mark ,` or `read = { decimal-mark = \".\" }`";
                self.sheet
                    .fault(
                        row,
                        column,
                        format!(
                            "`{}` could be a decimal or a number of thousands",
                            self.sheet.cell(row, column)
                        ),
                    )
                    .cure(cure)
            })?;
        let has_numbers = numerals().next().is_some();
        drawing.codes.try_reserve_exact(count)?;
        drawing.numbers.try_reserve_exact(if has_numbers { count } else { 0 })?;

        for (row, column) in cells() {
            let (cell, class) = (self.sheet.cell(row, column), self.class(row, column));
            let unreadable = |why| {
                self.sheet
                    .fault(
                        row,
                        column,
                        format!("cannot read `{}` with the decimal mark `{mark}`: {why}", excerpt(cell)),
                    )
                    .cure("write all numbers alike")
            };
            let number = (class == Class::Numeral)
                .then(|| numerals::read(cell, mark))
                .transpose()
                .map_err(unreadable)?;
            // `1.0` is the symbol `1`, if there is such a tile.
            let named =
                number.filter(|_| !self.named.is_empty()).and_then(|number| self.tile(&number.to_string()));
            let (symbol, meaning) = match class {
                Class::Empty => ("", Meaning::Usually(if has_numbers { Role::Gap } else { Role::Open })),
                Class::Symbol => (cell, Meaning::Tile),
                Class::Numeral => named.map_or((".", Meaning::Open), |tile| (&tile.symbol, Meaning::Tile)),
                Class::Words => return Err(self.unknown_cell(row, column)),
            };
            let known = drawing.symbols.len();
            let code = drawing.code_of(symbol, meaning, 0..0)?;
            if usize::from(code) == known {
                drawing.symbols[known].span = self.sheet.span(row, column);
            }
            drawing.codes.push(code);
            drawing.numbers.extend(has_numbers.then_some(number.filter(|_| named.is_none())));
        }
        Ok(())
    }

    fn unknown_cell(&self, row: usize, column: usize) -> Failure {
        let cell = excerpt(self.sheet.cell(row, column));
        let cure = match self.named.iter().find(|tile| tile.symbol.to_lowercase() == cell.to_lowercase()) {
            Some(tile) => format!("did you mean `{}`?", tile.symbol),
            None if self.rows.len() > 1 && self.are_names(self.rows.iter().map(|&row| (row, column))) => {
                "this column holds notes or a second set of names; delete it".into()
            }
            None if row == self.rows[0] => String::from(
                "write a plain number, or name it in `tiles`; a table can have one header row and one column of labels, \
                 and `--header true` and `--row-labels true` state that it has",
            ),
            None => format!(
                "write a plain number, leave the cell empty, or give it a role: `tiles = {{ {cell:?} = \"gap\" }}`"
            ),
        };
        self.sheet.fault(row, column, format!("`{cell}` is neither a number nor a known symbol")).cure(cure)
    }
}

fn stating(option: &str) -> String {
    format!(
        "say so with `--{option} true` or `false`, or in a problem file with `read = {{ {option} = true }}`"
    )
}
