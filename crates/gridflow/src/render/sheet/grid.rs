//! The board as a sheet shows it, whatever the file's format.

use std::io::Write;

use gridflow_reduce::grid_model::{Board, Cell};
use gridflow_reduce::{Answer, Problem};

use super::list::unwritten;
use super::marks::{SEPARATOR, entries, headings};
use crate::error::Result;
use crate::formats::labels::Axis;
use crate::render::inert;
use crate::render::loads::loads;
use crate::watch::Watch;

pub(super) struct Grid<'a> {
    pub(super) board: &'a Board,
    /// The marked cells in reading order, each with its text.
    pub(super) marks: Vec<(Cell, String)>,
    /// Whether the marks are amounts, which the totals add up. Otherwise they count the marked cells.
    #[cfg_attr(not(feature = "workbooks"), allow(dead_code, reason = "only a workbook has formulas"))]
    pub(super) has_amounts: bool,
    pub(super) rows: Margin,
    pub(super) columns: Margin,
}

/// Each list ends with an entry for the line of totals.
pub(super) struct Margin {
    pub(super) headings: Vec<String>,
    pub(super) totals: Vec<u128>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(problem: &'a Problem, answer: &Answer) -> Result<Self> {
        let (mut marks, mut amounts) = (Vec::new(), Vec::new());
        for together in entries(problem, answer)?.chunk_by(|a, b| a.0 == b.0) {
            let (cell, first) = together[0];
            let words: Vec<String> = together.iter().map(|(_, entry)| entry.to_string()).collect();
            marks.push((cell, words.join(&format!(" {SEPARATOR} "))));
            amounts.push((cell, first.amount()));
        }
        let margin = |axis| {
            let mut totals = loads(problem.board(), axis, &amounts);
            totals.push(totals.iter().sum());
            Margin { headings: headings(problem, axis), totals }
        };
        Ok(Grid {
            board: problem.board(),
            marks,
            has_amounts: matches!(answer, Answer::Cells(_) | Answer::Amounts(_)),
            rows: margin(Axis::Rows),
            columns: margin(Axis::Columns),
        })
    }

    pub(super) fn write_csv(&self, out: &mut dyn Write, watch: &Watch) -> Result<()> {
        // Excel takes a file without the mark to be in the system's legacy encoding.
        if !self.rows.headings.iter().chain(&self.columns.headings).all(|heading| heading.is_ascii()) {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let mut out = csv::Writer::from_writer(out);
        let mut line = vec![String::new()];
        line.extend(self.columns.headings.iter().map(|heading| inert(heading)));
        out.write_record(&line).map_err(unwritten)?;

        let mut marks = self.marks.iter().peekable();
        for (row, (heading, total)) in (0..).zip(self.rows.headings.iter().zip(&self.rows.totals)) {
            watch.tick(line.len())?;
            line.fill(String::new());
            line[0] = inert(heading);
            while let Some((cell, text)) = marks.next_if(|(cell, _)| cell.row == row) {
                line[cell.column as usize + 1].clone_from(text);
            }
            if row == self.board.rows() {
                for (field, total) in line[1..].iter_mut().zip(&self.columns.totals) {
                    *field = total.to_string();
                }
            }
            line[self.board.columns() as usize + 1] = total.to_string();
            out.write_record(&line).map_err(unwritten)?;
        }
        Ok(out.flush()?)
    }
}
