//! A batch's results as a table, JSON lines, CSV, JUnit XML or HTML.
//!
//! Rows are formatted by the workers. Formats that begin with totals wait in temporary files, not in memory.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use super::event::Event;
use super::fields::{Fields, Totals};
use super::html;
use crate::error::{Error, Exit, Result};
use crate::report::record::Record;

/// How the results of a batch are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A table for people.
    #[default]
    Table,
    /// One result to a line, as JSON.
    Jsonl,
    /// CSV with a header.
    Csv,
    /// JUnit XML, for continuous integration.
    Junit,
    /// One self-contained page.
    Html,
}

/// One result, ready to print.
pub(super) struct Row {
    exit: Exit,
    /// The JSON line, if it is needed.
    pub(super) line: String,
    /// In the chosen format, unless that is JSON lines.
    text: String,
    /// For HTML.
    picture: Option<String>,
    /// Each starts with the problem's file.
    warnings: Vec<String>,
}

impl Row {
    pub(super) fn new(format: Format, record: &Record, line: String) -> Row {
        let fields = Fields::new(record);
        let text = match format {
            Format::Table => fields.table(),
            Format::Jsonl => String::new(),
            Format::Csv => fields.csv(record),
            Format::Junit => fields.junit(),
            Format::Html => html::cells(&fields, record),
        };
        let picture = (format == Format::Html).then(|| crate::render::picture::thumbnail(record)).flatten();
        let placed = |text: &String| {
            if text.starts_with(fields.file) { text.clone() } else { format!("{}: {text}", fields.file) }
        };
        Row { exit: fields.exit, line, text, picture, warnings: fields.warnings.iter().map(placed).collect() }
    }

    /// The memory that it takes.
    pub(super) fn size(&self) -> usize {
        size_of::<Row>()
            + self.line.capacity()
            + self.text.capacity()
            + self.warnings.iter().map(String::capacity).sum::<usize>()
            + self.picture.as_ref().map_or(0, String::capacity)
    }
}

pub(super) struct Printer<'a> {
    format: Format,
    out: &'a mut (dyn Write + Send),
    /// Rows that wait for the totals: for HTML the failures and then the rest, and for JUnit all.
    spools: Vec<BufWriter<File>>,
    totals: Totals,
    exit: Exit,
}

fn no_spool(error: io::Error) -> Error {
    Error::new(format!("cannot write a temporary file: {error}"))
        .cure("make room, or point TMPDIR at another folder")
}

impl<'a> Printer<'a> {
    pub(super) fn new(format: Format, out: &'a mut (dyn Write + Send)) -> Result<Self> {
        let count = match format {
            Format::Table | Format::Jsonl | Format::Csv => 0,
            Format::Junit => 1,
            Format::Html => 2,
        };
        let spools = (0..count)
            .map(|_| tempfile::tempfile().map(BufWriter::new))
            .collect::<io::Result<_>>()
            .map_err(no_spool)?;
        Ok(Printer { format, out, spools, totals: Totals::default(), exit: Exit::Success })
    }

    pub(super) fn push(&mut self, row: Row, tell: &dyn Fn(Event)) -> Result<()> {
        for warning in row.warnings {
            tell(Event::warning(warning));
        }
        let is_first = self.totals.all() == 0;
        self.totals.0[row.exit as usize] += 1;
        self.exit = self.exit.and(row.exit);
        match self.format {
            Format::Table if is_first => write!(
                self.out,
                "{:<12}{:<15}{:<11}{:>12}  file\n{}",
                "result", "kind", "status", "value", row.text
            )?,
            Format::Csv if is_first => {
                write!(self.out, "file,name,kind,status,value,bound,count,expect,exit,message\n{}", row.text)?
            }
            Format::Table | Format::Csv => self.out.write_all(row.text.as_bytes())?,
            Format::Jsonl => self.out.write_all(row.line.as_bytes())?,
            Format::Junit => self.spools[0].write_all(row.text.as_bytes()).map_err(no_spool)?,
            Format::Html => {
                let (passed, passes) = (row.exit == Exit::Success, self.totals.of(Exit::Success));
                let place = if passed { passes } else { self.totals.all() - passes };
                html::row(&mut self.spools[usize::from(passed)], place, &row.text, row.picture.as_deref())
                    .map_err(no_spool)?;
            }
        }
        Ok(())
    }

    /// Returns the batch's exit code, or `None` if there was no result.
    pub(super) fn finish(mut self) -> Result<Option<Exit>> {
        let totals = &self.totals;
        if totals.all() == 0 {
            return Ok(None);
        }
        let rewound = |spool: BufWriter<File>| {
            spool
                .into_inner()
                .map_err(io::IntoInnerError::into_error)
                .and_then(|mut file| file.rewind().map(|()| file))
        };
        let mut spools =
            self.spools.into_iter().map(rewound).collect::<io::Result<Vec<_>>>().map_err(no_spool)?;
        match self.format {
            Format::Table => writeln!(self.out, "\n{}", totals.summary())?,
            Format::Jsonl | Format::Csv => {}
            Format::Junit => {
                let errors = totals.of(Exit::BadInput) + totals.of(Exit::Bug);
                let counts = format!(
                    "name=\"gridflow\" tests=\"{}\" failures=\"{}\" errors=\"{errors}\"",
                    totals.all(),
                    totals.all() - totals.of(Exit::Success) - errors
                );
                writeln!(
                    self.out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>"
                )?;
                io::copy(&mut spools[0], &mut self.out)?;
                writeln!(self.out, "  </testsuite>\n</testsuites>")?;
            }
            Format::Html => html::page(&mut self.out, totals, &mut spools)?,
        }
        self.out.flush()?;
        Ok(Some(self.exit))
    }
}
