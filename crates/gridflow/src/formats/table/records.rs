//! A table as the data of a model: records under a header, or numbers by row and column.

use gridflow_reduce::Number;

use super::cells::Cells;
use super::frame::Frame;
use super::{Purpose, Request};
use crate::context::Context;
use crate::error::{Error, Result, excerpt};
use crate::formats::Content;
use crate::formats::labels::{Axis, Labels, Margins};
use crate::formats::numerals;
use crate::formats::place::Place;
use crate::formats::reading::Reading;
use crate::formats::sheet::Sheet;

/// The rows below a header. Titles, empty rows and what `ignore` lists are left out.
pub(crate) struct Records {
    /// No two are alike.
    pub(crate) headings: Labels,
    sheet: Sheet,
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// For each record, a number or none for each heading.
    numbers: Vec<Option<Number>>,
}

impl Records {
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// A field as it is written. It may be empty.
    pub(crate) fn text(&self, record: usize, field: usize) -> &str {
        self.sheet.cell(self.rows[record], self.columns[field])
    }

    /// A field's value with the table's decimal mark, if it is a number.
    pub(crate) fn number(&self, record: usize, field: usize) -> Option<Number> {
        self.numbers[record * self.columns.len() + field]
    }

    pub(crate) fn place(&self, record: usize, field: usize) -> Place {
        self.sheet.place(self.rows[record], self.columns[field])
    }
}

/// The numbers of a table in one of the layouts, without its gaps.
pub(crate) struct Entries {
    /// The labels, which are empty where the table has none.
    pub(crate) margins: Margins,
    /// A row, a column and their number, in reading order.
    pub(crate) cells: Vec<(u32, u32, Number)>,
}

fn request(reading: &Reading) -> Request<'_> {
    Request {
        reading,
        tiles: &[],
        sides: &[],
        ordered: &[],
        infinity: None,
        ignores_weights: false,
        has_goal: true,
        purpose: Purpose::Weights,
    }
}

impl Content {
    pub(crate) fn records(self, reading: &Reading, context: &Context) -> Result<Records> {
        let sheet = self.sheet(reading, context)?;
        let cells = Cells::new(&sheet, &[], &context.watch)?;
        let mut frame = Frame::new(&cells, request(reading), context);
        frame.take_header(reading.header.unwrap_or(1));
        if frame.header.is_empty() {
            return Err(Error::new("records need a header that names their fields")
                .in_file(sheet.file())
                .cure("add one, or state a `layout`"));
        }
        frame.rows = frame.filled_rows();
        frame.columns = frame.used_columns();
        frame.set_aside(Axis::Columns, &[])?;
        frame.label_column = frame.columns.first().copied();
        frame.set_aside(Axis::Rows, &[])?;
        frame.refuse_hidden_lines()?;
        let headings = frame.labels(Axis::Columns);
        if let Some(name) = headings.names().iter().find(|name| headings.positions(name).len() > 1) {
            let cause = format!("two columns have the heading `{}`", excerpt(name));
            return Err(sheet.fault(frame.header[0], 0, cause).cure("rename one of them"));
        }
        let mark = super::fill::decimal_mark(&frame, &frame.columns, &[])?;
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(frame.rows.len() * frame.columns.len())?;
        for &row in &frame.rows {
            numbers.extend(frame.columns.iter().map(|&column| {
                let mark = if sheet.is_stored_number(row, column) { '.' } else { mark };
                numerals::read(sheet.cell(row, column), mark).ok()
            }));
            context.watch.tick(16 * frame.columns.len())?;
        }
        frame.describe(&format!("as {} records", frame.rows.len()), [&Labels::default(), &headings]);
        let Frame { rows, columns, .. } = frame;
        Ok(Records { headings, sheet, rows, columns, numbers })
    }

    /// In `reading.layout`. In a table without numbers, each cell that is there counts as 1.
    pub(crate) fn entries(self, reading: &Reading, context: &Context) -> Result<Entries> {
        let drawing = self.table(request(reading), context)?;
        let mut cells = Vec::new();
        for (index, &code) in drawing.codes.iter().enumerate() {
            let number = match drawing.weights.units(index) {
                Some(units) => Number::new(units, drawing.weights.decimals()),
                None if drawing.symbols[usize::from(code)].text == "." => 1.into(),
                None => continue,
            };
            cells.try_reserve(1)?;
            let cell = drawing.cell(index);
            cells.push((cell.row, cell.column, number));
        }
        Ok(Entries { margins: drawing.margins, cells })
    }
}
