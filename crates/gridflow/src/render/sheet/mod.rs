//! Answers for spreadsheets: a `list` with a line for each part, or the board with its `marks` as a `grid`.
//! A `handout` has the form of the user's own table. To `read` an edited sheet, the `finder` looks for the marks
//! under their `headings`, and `rebuild` makes an answer of them.

mod families;
mod finder;
mod grid;
mod handout;
mod headings;
mod list;
mod marks;
pub(crate) mod read;
mod read_families;
#[cfg(feature = "workbooks")]
mod read_workbook;
mod rebuild;
#[cfg(feature = "workbooks")]
mod workbook;
#[cfg(feature = "workbooks")]
mod workbook_families;
#[cfg(feature = "workbooks")]
mod workbook_handout;

use std::io::Write;
use std::path::Path;

use gridflow_reduce::{Answer, Options};

pub(crate) use self::finder::{Origin, Stranger};
use self::grid::Grid;
use self::handout::List;
pub(crate) use self::headings::{Matched, by_labels};
pub(crate) use self::marks::headings;
use super::places;
use crate::error::{Error, Result};
use crate::formats::form::Form;
use crate::report::Report;
use crate::watch::Watch;

/// A format of sheets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SheetFormat {
    /// CSV.
    #[default]
    Csv,
    /// A formatted Excel workbook.
    #[cfg(feature = "workbooks")]
    Xlsx,
}

impl SheetFormat {
    /// The format that a file's extension names.
    ///
    /// # Errors
    ///
    /// If it names none.
    pub fn of(path: &Path) -> Result<SheetFormat> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(SheetFormat::Csv),
            #[cfg(feature = "workbooks")]
            Some("xlsx") => Ok(SheetFormat::Xlsx),
            _ => Err(Error::new(format!("cannot tell the format of the sheet `{}`", path.display()))
                .cure("end its name in `.csv` or `.xlsx`")),
        }
    }
}

/// How to write a sheet.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SheetOptions<'a> {
    /// CSV by default.
    pub format: SheetFormat,
    /// Writing stops at their deadline, or when their monitor is interrupted.
    pub limits: Options<'a>,
}

fn no_answer() -> Error {
    Error::new("there is no answer to put on a sheet")
}

impl Report {
    /// Writes the board with its labels, the answer marked, and totals for rows and columns. A workbook also has
    /// the answer as a rota or a list, if the board came from one; in CSV a list of pairs gives only a list.
    /// [`Instance::verify_stream`](crate::Instance::verify_stream) reads it back.
    ///
    /// ```
    /// let report = gridflow::Instance::from_toml("weights = [[1, 5], [4, 1]]")?.solve()?;
    /// let mut sheet = Vec::new();
    /// report.write_sheet(&gridflow::SheetOptions::default(), &mut sheet)?;
    /// assert_eq!(sheet, b",1,2,Total\n1,,1,1\n2,1,,1\nTotal,1,1,2\n");
    /// # Ok::<(), gridflow::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no answer or no board, the board is too large for a workbook, the time runs out, or `out` fails.
    pub fn write_sheet(&self, options: &SheetOptions, out: &mut dyn Write) -> Result<()> {
        let watch = Watch::new(&options.limits);
        if let Some(solved) = self.plain_model() {
            let values = solved.values().ok_or_else(no_answer)?;
            let (lines, pivot) = families::sheet(&solved.program, &solved.tables(), values, &watch)?;
            return match (options.format, pivot) {
                (SheetFormat::Csv, _) => families::write_csv(out, &lines),
                #[cfg(feature = "workbooks")]
                (SheetFormat::Xlsx, pivot) => workbook_families::write(out, &lines, pivot.as_ref(), &watch),
            };
        }
        let problem = self
            .problem()
            .ok_or_else(|| Error::new("a graph file has no board for a sheet").cure("use `--format csv`"))?;
        let answer = self.answer().ok_or_else(no_answer)?;
        match (options.format, &self.about.form) {
            (SheetFormat::Csv, Form::List(form))
                if (!form.is_ranked || problem.board().is_listed())
                    && matches!(answer, Answer::Cells(_) | Answer::Amounts(_)) =>
            {
                let amounts = places::amounts(answer).unwrap_or_default();
                List::new(problem, form, &amounts).write_csv(out)
            }
            (SheetFormat::Csv, _) => Grid::new(problem, answer)?.write_csv(out, &watch),
            #[cfg(feature = "workbooks")]
            (SheetFormat::Xlsx, form) => workbook::write(out, (problem, form), answer, self.name(), &watch),
        }
    }

    /// What `gridflow solve --format csv` prints: a header, and a line for each part of the answer. Without an
    /// answer it writes nothing. Each of [`Report::optima`] begins its lines with its number, and only the first
    /// has the header.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        list::write(out, self)
    }
}
