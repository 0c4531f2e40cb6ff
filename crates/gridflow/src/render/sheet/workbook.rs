//! A sheet as a formatted workbook. Its totals and its colouring follow a person's edits.

use std::io::Write;

use gridflow_reduce::{Answer, Problem};
use rust_xlsxwriter::{
    ConditionalFormatFormula, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Formula,
    Workbook, Worksheet, XlsxError, cell_range,
};
use unicode_width::UnicodeWidthStr;

use super::grid::Grid;
use super::marks::SHEET_NAME;
use super::workbook_handout;
use crate::error::{Error, Result, excerpt, printable};
use crate::formats::form::Form;
use crate::render::places::{self, is_usable};
use crate::watch::Watch;

const MOST_ROWS: u32 = 1_048_576 - 2;
const MOST_COLUMNS: u32 = 16_384 - 2;

/// The writer keeps every formatted cell in memory, so a larger board's walls and gaps are not greyed.
pub(super) const MOST_GREYED: usize = 1_000_000;

/// A spreadsheet keeps 15 digits of a number.
pub(super) const MOST_DIGITS: usize = 15;

/// The widths, in characters, up to which the columns' headings stay level and the sheet is printed on one page.
const LEVEL_WIDTH: usize = 110;
pub(super) const PAGE_WIDTH: usize = 220;

const HEADING: u32 = 0xEE_F1F4;
pub(super) const CLOSED: u32 = 0xD6_DCE2;
const CHOSEN: u32 = 0x9F_D3F2;

pub(super) fn unwritable(error: XlsxError) -> Error {
    Error::new(format!("cannot make the workbook: {error}")).cure("write the sheet as `.csv`")
}

pub(super) fn plain() -> Format {
    Format::new().set_align(FormatAlign::Center)
}

pub(super) fn heading() -> Format {
    Format::new()
        .set_bold()
        .set_background_color(HEADING)
        .set_border(FormatBorder::Thin)
        .set_border_color(CLOSED)
}

pub(super) fn write(
    out: &mut dyn Write,
    (problem, form): (&Problem, &Form),
    answer: &Answer,
    name: &str,
    watch: &Watch,
) -> Result<()> {
    let (board, amounts) = (problem.board(), places::amounts(answer));
    let area = u64::from(board.rows()) * u64::from(board.columns());
    let fits = board.rows() <= MOST_ROWS && board.columns() <= MOST_COLUMNS;
    let is_listed = amounts.is_some() && matches!(form, Form::List(_));
    let mut sheets = Vec::new();
    // The grid of a long list is mostly empty, and of use only while it is small.
    if !is_listed || (fits && area <= MOST_GREYED as u64) {
        if !fits {
            return Err(Error::new(format!(
                "a workbook holds at most {MOST_ROWS} rows and {MOST_COLUMNS} columns"
            ))
            .cure("write the sheet as `.csv`"));
        }
        sheets.push(grid_sheet(&Grid::new(problem, answer)?, name, watch)?);
    }
    if let Some(amounts) = amounts {
        sheets.extend(workbook_handout::sheet(problem, form, &amounts, name).map_err(unwritable)?);
    }
    save(out, sheets)
}

fn grid_sheet(grid: &Grid, name: &str, watch: &Watch) -> Result<Worksheet> {
    let board = grid.board;
    let mut sheet = Worksheet::new();
    lay_out(&mut sheet, grid, name).map_err(unwritable)?;
    margins(&mut sheet, grid).map_err(unwritable)?;
    if board.len() <= MOST_GREYED {
        let closed = plain().set_background_color(CLOSED);
        for cell in board.cells().filter(|&cell| !is_usable(board, cell)) {
            watch.tick(16)?;
            sheet.write_blank(cell.row + 1, cell.column as u16 + 1, &closed).map_err(unwritable)?;
        }
    }
    let format = plain();
    for (cell, text) in &grid.marks {
        watch.tick(16)?;
        let (row, column) = (cell.row + 1, cell.column as u16 + 1);
        match text.parse::<f64>() {
            Ok(amount) if text.len() <= MOST_DIGITS => {
                sheet.write_number_with_format(row, column, amount, &format)
            }
            _ => sheet.write_string_with_format(row, column, text, &format),
        }
        .map_err(unwritable)?;
    }
    Ok(sheet)
}

pub(super) fn save(out: &mut dyn Write, sheets: Vec<Worksheet>) -> Result<()> {
    let mut book = Workbook::new();
    // With the time of day in it, the same answer would give different bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(unwritable)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&created));
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    Ok(out.write_all(&book.save_to_buffer().map_err(unwritable)?)?)
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.width()).max().unwrap_or(0).min(40)
}

fn stands_upright(grid: &Grid) -> bool {
    let labels = &grid.columns.headings[..grid.board.columns() as usize];
    widest(labels) > 3 && (widest(labels) + 2) * labels.len() > LEVEL_WIDTH
}

fn lay_out(sheet: &mut Worksheet, grid: &Grid, name: &str) -> Result<(), XlsxError> {
    let (rows, columns) = (grid.board.rows(), grid.board.columns() as u16);
    let labels = widest(&grid.columns.headings[..usize::from(columns)]);
    let totals: Vec<String> = grid.columns.totals.iter().map(u128::to_string).collect();
    let mut width = widest(grid.marks.iter().map(|(_, text)| text).chain(&totals)).max(2) + 2;
    if stands_upright(grid) {
        sheet.set_row_height(0, 6.5 * labels as f64 + 12.0)?;
    } else {
        width = width.max(labels + 2);
    }
    sheet.set_name(SHEET_NAME)?.set_freeze_panes(1, 1)?;
    sheet.set_column_width(0, widest(&grid.rows.headings) as f64 + 3.0)?;
    sheet.set_column_range_width(1, columns, width as f64)?.set_column_range_format(1, columns, &plain())?;
    sheet.set_column_width(columns + 1, width.max(9) as f64)?;

    colour_marks(sheet, rows, columns)?;

    title_pages(sheet, name);
    sheet.set_landscape().set_print_gridlines(true).set_repeat_rows(0, 0)?.set_repeat_columns(0, 0)?;
    if width * usize::from(columns) <= PAGE_WIDTH {
        sheet.set_print_fit_to_pages(1, 0);
    }
    Ok(())
}

/// For so many rows and columns, from B2 on.
pub(super) fn colour_marks(sheet: &mut Worksheet, rows: u32, columns: u16) -> Result<(), XlsxError> {
    let is_marked = ConditionalFormatFormula::new()
        .set_rule("=AND(B2<>\"\",B2<>0)")
        .set_format(Format::new().set_bold().set_background_color(CHOSEN));
    sheet.add_conditional_format(1, 1, rows, columns, &is_marked).map(drop)
}

pub(super) fn title_pages(sheet: &mut Worksheet, name: &str) {
    // In a page's header, `&` starts a command, and the lot may have 255 characters.
    sheet.set_header(format!("&L{}&R&P / &N", printable(&excerpt(name)).replace('&', "&&")));
}

/// The headings are written as strings, which no spreadsheet runs, whatever they look like.
fn margins(sheet: &mut Worksheet, grid: &Grid) -> Result<(), XlsxError> {
    let (rows, columns) = (grid.board.rows(), grid.board.columns() as u16);
    let (left, centred) = (heading(), heading().set_align(FormatAlign::Center));
    let top = if stands_upright(grid) { centred.clone().set_rotation(90) } else { centred.clone() };
    // A person may type `x` for 1.
    let total = |range: String, value: u128| {
        let formula = match grid.has_amounts {
            true => format!("=SUM({range})+COUNTIF({range},\"x\")"),
            false => format!("=COUNTA({range})"),
        };
        Formula::new(formula).set_result(value.to_string())
    };
    sheet.write_blank(0, 0, &left)?;
    for (column, (text, &value)) in (1..).zip(grid.columns.headings.iter().zip(&grid.columns.totals)) {
        sheet.write_string_with_format(0, column, text, &top)?;
        let first = if column > columns { 1 } else { column };
        let range = cell_range(1, first, rows, column.min(columns));
        sheet.write_formula_with_format(rows + 1, column, total(range, value), &centred)?;
    }
    for (row, (text, &value)) in (1..).zip(grid.rows.headings.iter().zip(&grid.rows.totals)) {
        sheet.write_string_with_format(row, 0, text, &left)?;
        if row <= rows {
            let range = cell_range(row, 1, row, columns);
            sheet.write_formula_with_format(row, columns + 1, total(range, value), &centred)?;
        }
    }
    Ok(())
}
