//! Finds the board in a spreadsheet. `labels` takes off its titles and labels, `guards` refuses lines that are no
//! part of it, and the symbols and numbers are read here.

mod guards;
mod labels;

use std::sync::Arc;

use gridflow_reduce::grid_model::{Role, Tile};

use super::drawing::{Drawing, Meaning, same_symbol};
use super::file::cell_count;
use super::numerals;
use super::reading::{Format, Reading};
use super::sheet::Sheet;
use super::text::Text;
use crate::error::{Error, Result, excerpt};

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
pub(crate) fn read(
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
    if let Some(row) = header {
        drawing.column_labels = table.names("column", table.columns.iter().map(|&column| (row, column)));
    }
    if let Some(column) = labels {
        drawing.row_labels = table.names("row", table.rows.iter().map(|&row| (row, column)));
    }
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
            // The common case, at once. No default symbol is a number.
            cell if self.named.is_empty() && cell.parse::<i64>().is_ok() => Class::Numeral,
            cell if self.tile(cell).is_some() => Class::Symbol,
            cell if numerals::is_numeral(cell) => Class::Numeral,
            _ => Class::Words,
        }
    }

    fn filled(&self, row: usize) -> usize {
        (0..self.sheet.length(row)).filter(|&column| !self.sheet.cell(row, column).is_empty()).count()
    }

    fn names(&self, axis: &str, cells: impl Iterator<Item = (usize, usize)>) -> Vec<String> {
        let name = |(number, (row, column)): (u64, _)| match self.sheet.cell(row, column) {
            "" => format!("{axis} {number}"),
            label => label.to_owned(),
        };
        (1..).zip(cells).map(name).collect()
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

    fn unknown_cell(&self, row: usize, column: usize) -> Error {
        let cell = excerpt(self.sheet.cell(row, column));
        let cure = match self.named.iter().find(|tile| tile.symbol.to_lowercase() == cell.to_lowercase()) {
            Some(tile) => format!("did you mean `{}`?", tile.symbol),
            None if numerals::is_numeral(cell.replace(['$', '€', '£', '¥', '%'], "").trim()) => {
                "format the cells as plain numbers, without a currency or percent sign, and save the table again".into()
            }
            None if self.rows.len() > 1 && self.are_names(self.rows.iter().map(|&row| (row, column))) => {
                "this column holds notes or a second set of names; delete it".into()
            }
            None if row == self.rows[0] => format!(
                "write a plain number, or give it a role: `tiles = {{ {cell:?} = \"open\" }}`; a table can have one \
                 header row and one column of labels, and `--header true` and `--row-labels true` state that it has"
            ),
            None => format!(
                "write a plain number, leave the cell empty, or give it a role: `tiles = {{ {cell:?} = \"gap\" }}`"
            ),
        };
        self.sheet.fault(row, column, format!("`{cell}` is neither a number nor a known symbol")).cure(cure)
    }
}
