//! The rota and the list as sheets of a workbook.

use gridflow_reduce::Problem;
use gridflow_reduce::grid_model::Cell;
use rust_xlsxwriter::{Format, FormatAlign, Formula, Worksheet, XlsxError, cell_range};

use super::handout::{List, Rota, rota_columns, rota_rows, summed_shifts, version};
use super::marks::{LIST_NAME, ROTA_NAME, SEPARATOR, headings};
use super::workbook::{
    CLOSED, MOST_DIGITS, MOST_GREYED, PAGE_WIDTH, colour_marks, heading, plain, title_pages, widest,
};
use crate::formats::form::{Day, Form};
use crate::formats::labels::Axis;
use crate::render::places::is_usable;

/// The sheet to hand out, unless the user's table was a plain grid. The amounts are in reading order.
pub(super) fn sheet(
    problem: &Problem,
    form: &Form,
    amounts: &[(Cell, u64)],
    title: &str,
) -> Result<Option<Worksheet>, XlsxError> {
    let mut sheet = Worksheet::new();
    let corner = match form {
        Form::Grid => return Ok(None),
        Form::Rota(days) => rota(&mut sheet, problem, days, amounts).map(|()| 0)?,
        Form::List(form) => list(&mut sheet, &List::new(problem, form, amounts))?,
    };
    let [rows, columns] = [Axis::Rows, Axis::Columns].map(|axis| headings(problem, axis));
    let named =
        |&(cell, amount): &(Cell, u64)| (&*rows[cell.row as usize], &*columns[cell.column as usize], amount);
    let faint = Format::new().set_font_size(8).set_font_color(0x80_8890);
    sheet.write_string_with_format(0, corner, version(amounts.iter().map(named)), &faint)?;
    title_pages(&mut sheet, title);
    sheet.set_print_gridlines(true).set_repeat_rows(0, 0)?.set_active(true);
    Ok(Some(sheet))
}

/// Returns the first column that is free.
fn list(sheet: &mut Worksheet, list: &List) -> Result<u16, XlsxError> {
    sheet.set_name(LIST_NAME)?.set_freeze_panes(1, 0)?;
    let free = list.header.len() as u16;
    for (column, text) in (0..).zip(&list.header) {
        sheet.write_string_with_format(0, column, text, &heading())?;
        let texts = list.lines.iter().filter_map(|line| [&line.0, &line.1].get(usize::from(column)).copied());
        sheet.set_column_width(column, widest(texts.chain([text])) as f64 + 5.0)?;
    }
    for (row, (name, other, numbers)) in (1..).zip(&list.lines) {
        sheet.write_string(row, 0, name)?.write_string(row, 1, other)?;
        for (column, number) in (2..).zip(numbers) {
            let text = number.to_string();
            match text.parse::<f64>() {
                Ok(number) if text.len() <= MOST_DIGITS => sheet.write_number(row, column, number)?,
                _ => sheet.write_string(row, column, text)?,
            };
        }
    }
    sheet.autofilter(0, 0, list.lines.len() as u32, free - 1)?.set_column_width(free, 14)?;
    Ok(free)
}

fn rota(
    sheet: &mut Worksheet,
    problem: &Problem,
    days: &[Day],
    amounts: &[(Cell, u64)],
) -> Result<(), XlsxError> {
    let board = problem.board();
    let (rota, people, last_day) = (Rota::new(problem, days, amounts), board.rows(), days.len() as u16);
    let (rows, columns) = (rota_rows(problem, days), rota_columns(days));
    let width = widest(rota.marks.iter().map(|mark| &mark.2).chain(&columns)) + 2;
    sheet.set_name(ROTA_NAME)?.set_freeze_panes(1, 1)?.set_landscape().set_repeat_columns(0, 0)?;
    sheet.set_column_width(0, widest(&rows).max(11) as f64 + 3.0)?.set_column_width(last_day + 2, 12)?;
    sheet.set_column_range_width(1, last_day, width as f64)?.set_column_range_format(
        1,
        last_day,
        &plain(),
    )?;
    if width * days.len() <= PAGE_WIDTH {
        sheet.set_print_fit_to_pages(1, 0);
    }
    colour_marks(sheet, people, last_day)?;

    let (left, centred) = (heading(), heading().set_align(FormatAlign::Center));
    for (column, text) in (1..).zip(&columns) {
        sheet.write_string_with_format(0, column, text, &centred)?;
    }
    for (row, text) in (1..).zip(&rows) {
        sheet.write_string_with_format(row, 0, text, &left)?;
    }
    let closed = plain().set_background_color(CLOSED);
    for row in 0..if board.len() <= MOST_GREYED { people } else { 0 } {
        for (column, day) in (1..).zip(days) {
            if !day.columns.clone().any(|shift| is_usable(board, Cell { row, column: shift as u32 })) {
                sheet.write_blank(row + 1, column, &closed)?;
            }
        }
    }
    for (row, day, text) in &rota.marks {
        sheet.write_string_with_format(row + 1, *day as u16 + 1, text, &plain())?;
    }
    totals(sheet, &rota, days, amounts.iter().all(|&(_, amount)| amount == 1))
}

/// The totals and the quotas. Where each name in a cell counts 1, the totals are formulas, which follow edits.
fn totals(sheet: &mut Worksheet, rota: &Rota, days: &[Day], are_counts: bool) -> Result<(), XlsxError> {
    let [of_rows, of_columns] = &rota.loads;
    let (people, last_day) = (of_rows.len() as u32, days.len() as u16);
    let format = heading().set_align(FormatAlign::Center);
    let shifts = summed_shifts(days);
    let are_plain = shifts.iter().all(|(name, _)| name.len() < 100 && !name.contains([SEPARATOR, '"']));
    let total = |sheet: &mut Worksheet, row, column, formula: String, value: u128| match are_counts
        && are_plain
        && !shifts.is_empty()
    {
        true => {
            let formula = Formula::new(format!("={formula}")).set_result(value.to_string());
            sheet.write_formula_with_format(row, column, formula, &format).map(drop)
        }
        false => sheet.write_number_with_format(row, column, value as f64, &format).map(drop),
    };
    // How many cells of a range name a shift.
    let count = |range: &str, shift: &str| {
        let shift = shift.to_lowercase().replace(' ', "");
        let cells = format!("\"{SEPARATOR}\"&SUBSTITUTE(LOWER({range}),\" \",\"\")&\"{SEPARATOR}\"");
        format!("SUMPRODUCT(--ISNUMBER(FIND(\"{SEPARATOR}{shift}{SEPARATOR}\",{cells})))")
    };
    let count_all =
        |range: String| shifts.iter().map(|(shift, _)| count(&range, shift)).collect::<Vec<_>>().join("+");

    for (row, (load, quota)) in (1..).zip(of_rows) {
        total(sheet, row, last_day + 1, count_all(cell_range(row, 1, row, last_day)), *load)?;
        sheet.write_string_with_format(row, last_day + 2, quota, &format)?;
    }
    for (column, day) in (1..).zip(days) {
        let load = of_columns[day.columns.clone()].iter().map(|(load, _)| load).sum();
        total(sheet, people + 1, column, count_all(cell_range(1, column, people, column)), load)?;
    }
    for (row, (shift, held)) in (people + 2..).step_by(2).zip(&shifts) {
        for &(day, own) in held {
            let (column, (load, quota)) = (day as u16 + 1, &of_columns[own]);
            total(sheet, row, column, count(&cell_range(1, column, people, column), shift), *load)?;
            sheet.write_string_with_format(row + 1, column, quota, &plain())?;
        }
    }
    Ok(())
}
