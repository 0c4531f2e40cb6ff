//! A choice of cells in the form of the user's own table: a rota of people by days, or a list.
//!
//! In a workbook it stands beside the grid, and a person may edit either. So it bears a version, by which the reader
//! knows the sheet that is still as it was written.

use std::io::Write;

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{Number, Problem};
use xxhash_rust::xxh3::xxh3_64;

use super::list::unwritten;
use super::marks::{SEPARATOR, distinct, headings, key};
use crate::error::{Result, printable};
use crate::formats::form::{Day, ListForm, shifts};
use crate::formats::labels::Axis;
use crate::render::inert;
use crate::render::loads::{loads, quotas};

/// A rota with more kinds of shift has no totals for each.
const MOST_SUMMED: usize = 24;

pub(super) const AMOUNT: &str = "amount";
pub(super) const VERSION: &str = "version ";

/// The same for the same marks under the same headings, in any order.
pub(super) fn version<'a>(marks: impl Iterator<Item = (&'a str, &'a str, u64)>) -> String {
    let hash = |(row, column, amount)| xxh3_64(format!("{}\n{}\n{amount}", key(row), key(column)).as_bytes());
    format!("{VERSION}{:08x}", marks.map(hash).fold(0, u64::wrapping_add) as u32)
}

/// The headings of a rota's rows: the people, and then a total and a quota for each shift that is summed.
pub(super) fn rota_rows(problem: &Problem, days: &[Day]) -> Vec<String> {
    let mut names = headings(problem, Axis::Rows);
    for (shift, _) in summed_shifts(days) {
        names.extend(["Total", "Quota"].map(|word| format!("{word} {}", printable(shift))));
    }
    distinct(names)
}

/// The headings of a rota's columns: the days, the totals and the quotas.
pub(super) fn rota_columns(days: &[Day]) -> Vec<String> {
    distinct(days.iter().map(|day| printable(&day.name)).chain(["Total".into(), "Quota".into()]).collect())
}

pub(super) fn summed_shifts(days: &[Day]) -> Vec<(&str, Vec<(usize, usize)>)> {
    Some(shifts(days)).filter(|shifts| shifts.len() <= MOST_SUMMED).unwrap_or_default()
}

/// The headings of a list's columns: the row, the column and the weight.
pub(super) fn list_headings(form: &ListForm) -> [String; 3] {
    let usual = [
        "row",
        if form.is_ranked { "choice" } else { "column" },
        if form.is_ranked { "rank" } else { "weight" },
    ];
    std::array::from_fn(|position| match printable(&form.headings[position]) {
        own if own.is_empty() || own.eq_ignore_ascii_case(AMOUNT) => usual[position].into(),
        own => own,
    })
}

/// People by days.
#[cfg_attr(not(feature = "workbooks"), allow(dead_code, reason = "only a workbook has a rota"))]
pub(super) struct Rota {
    /// The row and the day of each cell that names shifts, with its text.
    pub(super) marks: Vec<(u32, usize, String)>,
    /// The load and the quota in words of each row of the board, and of each column.
    pub(super) loads: [Vec<(u128, String)>; 2],
}

#[cfg_attr(not(feature = "workbooks"), allow(dead_code, reason = "only a workbook has a rota"))]
impl Rota {
    /// The amounts are in reading order.
    pub(super) fn new(problem: &Problem, days: &[Day], amounts: &[(Cell, u64)]) -> Rota {
        let mut marks: Vec<(u32, usize, String)> = Vec::new();
        for &(cell, amount) in amounts {
            let column = cell.column as usize;
            let day = days.partition_point(|day| day.columns.end <= column);
            let shift = printable(&days[day].shifts[column - days[day].columns.start]);
            let words = if amount == 1 { shift } else { format!("{shift} × {amount}") };
            match marks.last_mut() {
                Some((row, same, text)) if (*row, *same) == (cell.row, day) => {
                    *text += &format!(" {SEPARATOR} {words}")
                }
                _ => marks.push((cell.row, day, words)),
            }
        }
        let loads = [Axis::Rows, Axis::Columns].map(|axis| {
            let quotas = quotas(problem, axis).into_iter().map(|quota| quota.to_string());
            loads(problem.board(), axis, amounts).into_iter().zip(quotas).collect()
        });
        Rota { marks, loads }
    }
}

/// A line for each chosen cell, and one for each row that has none, since each is somebody to be told.
pub(super) struct List {
    pub(super) header: Vec<String>,
    /// The row, the column, and the numbers under the rest of the header.
    pub(super) lines: Vec<(String, String, Vec<Number>)>,
}

impl List {
    /// The amounts are in reading order.
    pub(super) fn new(problem: &Problem, form: &ListForm, amounts: &[(Cell, u64)]) -> List {
        let board = problem.board();
        let [rows, columns] = [Axis::Rows, Axis::Columns].map(|axis| headings(problem, axis));
        let has_amounts = !matches!(problem.rules().capacity[..], [] | [Some(1)]);
        let [row_heading, column_heading, weight_heading] = list_headings(form);
        let mut header = vec![row_heading, column_heading];
        header.extend(has_amounts.then(|| AMOUNT.into()));
        header.extend(board.has_weights().then_some(weight_heading));

        let (mut lines, mut rest) = (Vec::new(), amounts);
        for (row, name) in (0..board.rows()).zip(&rows) {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|(cell, _)| cell.row == row));
            if own.is_empty() {
                lines.push((name.clone(), String::new(), Vec::new()));
            }
            for &(cell, amount) in own {
                let amount = has_amounts.then(|| Number::new(amount.into(), 0));
                let weight =
                    board.has_weights().then(|| Number::new(board.weight(cell), problem.rules().decimals));
                let column = columns[cell.column as usize].clone();
                lines.push((name.clone(), column, amount.into_iter().chain(weight).collect()));
            }
        }
        List { header, lines }
    }

    pub(super) fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let texts = self.lines.iter().flat_map(|(row, column, _)| [row, column]);
        // Excel takes a file without the mark to be in the system's legacy encoding.
        if !texts.chain(&self.header).all(|text| text.is_ascii()) {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let mut out = csv::Writer::from_writer(out);
        out.write_record(self.header.iter().map(|heading| inert(heading))).map_err(unwritten)?;
        for (row, column, numbers) in &self.lines {
            let mut line = vec![inert(row), inert(column)];
            line.extend(numbers.iter().map(Number::to_string));
            line.resize(self.header.len(), String::new());
            out.write_record(&line).map_err(unwritten)?;
        }
        Ok(out.flush()?)
    }
}
