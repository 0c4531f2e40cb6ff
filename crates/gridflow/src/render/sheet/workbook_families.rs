//! A model's answer as a formatted workbook. A table's totals and its colouring follow a person's edits.

use std::io::Write;

use rust_xlsxwriter::{Format, FormatAlign, Formula, Worksheet, XlsxError, cell_range};
use unicode_width::UnicodeWidthStr;

use super::families::{Field, Pivot};
use super::marks::SHEET_NAME;
use super::workbook::{CLOSED, MOST_DIGITS, colour_marks, heading, plain, save, unwritable};
use crate::error::Result;
use crate::watch::Watch;

pub(super) fn write(
    out: &mut dyn Write,
    lines: &[Vec<Field>],
    pivot: Option<&Pivot>,
    watch: &Watch,
) -> Result<()> {
    let mut sheet = Worksheet::new();
    lay_out(&mut sheet, lines, pivot.is_some()).map_err(unwritable)?;
    for row in 0..lines.len() {
        watch.tick(16 * lines[row].len())?;
        write_line(&mut sheet, lines, row, pivot).map_err(unwritable)?;
    }
    save(out, vec![sheet])
}

fn lay_out(sheet: &mut Worksheet, lines: &[Vec<Field>], is_table: bool) -> Result<(), XlsxError> {
    let width = lines[0].len() as u16;
    sheet.set_name(SHEET_NAME)?.set_freeze_panes(1, is_table.into())?.set_repeat_rows(0, 0)?;
    for column in 0..width {
        let widest = lines.iter().map(|fields| fields[usize::from(column)].text().width()).max().unwrap_or(0);
        sheet.set_column_width(column, widest.clamp(2, 40) as f64 + 3.0)?;
    }
    if is_table {
        sheet.set_landscape().set_print_gridlines(true).set_repeat_columns(0, 0)?;
        colour_marks(sheet, lines.len() as u32 - 2, width - 2)
    } else {
        sheet.autofilter(0, 0, lines.len() as u32 - 1, width - 1).map(drop)
    }
}

fn write_line(
    sheet: &mut Worksheet,
    lines: &[Vec<Field>],
    row: usize,
    pivot: Option<&Pivot>,
) -> Result<(), XlsxError> {
    let (last_row, last_column) = (lines.len() as u32 - 1, lines[0].len() as u16 - 1);
    for ((row, column), field) in (0..).map(|column: u16| (row as u32, column)).zip(&lines[row]) {
        let is_total = pivot.is_some() && (row == last_row || column == last_column);
        let format = match pivot {
            None if row == 0 => heading(),
            None => Format::new(),
            Some(_) if column == 0 => heading(),
            Some(_) if row == 0 || is_total => heading().set_align(FormatAlign::Center),
            Some(pivot) => {
                match pivot.cells[(row as usize - 1) * pivot.headings[1].len() + usize::from(column) - 1] {
                    Some(_) => plain(),
                    None => plain().set_background_color(CLOSED),
                }
            }
        };
        match field {
            Field::Empty => sheet.write_blank(row, column, &format),
            Field::Text(text) => sheet.write_string_with_format(row, column, text, &format),
            Field::Number(total) if is_total => {
                let (top, left) =
                    (if row == last_row { 1 } else { row }, if column == last_column { 1 } else { column });
                let range = cell_range(top, left, row.min(last_row - 1), column.min(last_column - 1));
                let formula = Formula::new(format!("=SUM({range})+COUNTIF({range},\"x\")"));
                sheet.write_formula_with_format(row, column, formula.set_result(total.to_string()), &format)
            }
            Field::Number(number) if number.to_string().len() <= MOST_DIGITS => {
                sheet.write_number_with_format(row, column, number.to_f64(), &format)
            }
            Field::Number(number) => sheet.write_string_with_format(row, column, number.to_string(), &format),
        }?;
    }
    Ok(())
}
