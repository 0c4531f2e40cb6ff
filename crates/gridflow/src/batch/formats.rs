//! A batch's results as a table, JSON lines, CSV, JUnit XML or HTML.
//!
//! Rows are formatted by the workers. Formats that begin with totals wait in temporary files, not in memory.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Stdout, Write};

use super::html;
use crate::arguments::BatchFormat;
use crate::error::{Error, Exit, Result, printable};
use crate::render::text::conclusion;
use crate::render::{counted, markup};
use crate::report::{Report, Status};

/// One result, ready to print.
pub(super) struct Row {
    exit: Exit,
    /// The JSON line, if it is needed.
    pub(super) line: String,
    /// In the chosen format, unless that is JSON lines.
    text: String,
    /// For HTML.
    picture: Option<String>,
}

/// The fields that the formats for people show.
pub(super) struct Fields<'a> {
    pub(super) exit: Exit,
    pub(super) file: &'a str,
    pub(super) name: &'a str,
    pub(super) kind: &'a str,
    pub(super) status: &'static str,
    pub(super) value: String,
    pub(super) expect: &'a str,
    /// Why it did not pass; empty if it did.
    pub(super) message: String,
}

pub(super) fn verdict_word(exit: Exit) -> &'static str {
    ["ok", "FAILED", "ERROR", "NO OPTIMUM", "LIMIT", "BUG"][exit as usize]
}

impl<'a> Fields<'a> {
    fn new(report: &'a Report) -> Self {
        let codes =
            [Exit::Success, Exit::Refused, Exit::BadInput, Exit::NoOptimum, Exit::TimeLimit, Exit::Bug];
        let unstated =
            || if report.status == Status::Error { Exit::BadInput } else { report.verdict(None).0 };
        let exit =
            report.exit.and_then(|code| codes.get(usize::from(code)).copied()).unwrap_or_else(unstated);
        let expect = report.expect.as_ref().map_or("", |json| json.get().trim_matches('"'));
        let message = match exit {
            Exit::Success => String::new(),
            Exit::Refused => format!("expected {expect}, but the result is {}", report.outcome()),
            _ => report.error.clone().unwrap_or_else(|| conclusion(report)),
        };
        let (file, kind) =
            (report.file.as_deref().unwrap_or_default(), report.kind.as_deref().unwrap_or_default());
        let value = report.value.map(|value| value.0.to_string()).unwrap_or_default();
        Fields { exit, file, name: &report.name, kind, status: report.status.word(), value, expect, message }
    }

    fn table(&self) -> String {
        let message = if self.message.is_empty() {
            String::new()
        } else {
            format!("{:12}{}\n", "", printable(&self.message))
        };
        let (verdict, kind, file) = (verdict_word(self.exit), printable(self.kind), printable(self.file));
        format!("{verdict:<12}{kind:<15}{:<11}{:>12}  {file}\n{message}", self.status, self.value)
    }

    fn csv(&self, report: &Report) -> String {
        // A spreadsheet would run text that begins like a formula.
        let word = |text: &str| {
            format!(
                "{}{}",
                if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" },
                printable(text)
            )
        };
        let expect = if self.expect.parse::<gridflow_reduce::Number>().is_ok() {
            self.expect.to_owned()
        } else {
            word(self.expect)
        };
        let (bound, count) =
            (report.bound.map(|bound| bound.0.to_string()), report.count.map(|count| count.to_string()));
        let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        _ = writer.write_record([
            word(self.file),
            word(self.name),
            word(self.kind),
            self.status.to_owned(),
            self.value.clone(),
            bound.unwrap_or_default(),
            count.unwrap_or_default(),
            expect,
            (self.exit as u8).to_string(),
            word(&self.message),
        ]);
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn junit(&self) -> String {
        let opening = format!(
            "    <testcase name=\"{}\" classname=\"{1}\" file=\"{1}\"",
            markup(self.name),
            markup(self.file)
        );
        let element = match self.exit {
            Exit::Success => return format!("{opening}/>\n"),
            Exit::BadInput | Exit::Bug => "error",
            _ => "failure",
        };
        format!(
            "{opening}>\n      <{element} type=\"{}\" message=\"{}\"/>\n    </testcase>\n",
            self.status,
            markup(&self.message)
        )
    }
}

impl Row {
    pub(super) fn new(format: BatchFormat, report: &Report, line: String) -> Row {
        let fields = Fields::new(report);
        let text = match format {
            BatchFormat::Table => fields.table(),
            BatchFormat::Jsonl => String::new(),
            BatchFormat::Csv => fields.csv(report),
            BatchFormat::Junit => fields.junit(),
            BatchFormat::Html => html::cells(&fields),
        };
        let picture =
            (format == BatchFormat::Html).then(|| crate::render::picture::thumbnail(report)).flatten();
        Row { exit: fields.exit, line, text, picture }
    }

    /// The memory that it takes.
    pub(super) fn size(&self) -> usize {
        size_of::<Row>()
            + self.line.capacity()
            + self.text.capacity()
            + self.picture.as_ref().map_or(0, String::capacity)
    }
}

/// The number of results with each exit code.
#[derive(Default)]
pub(super) struct Totals([u64; 6]);

impl Totals {
    pub(super) fn of(&self, exit: Exit) -> u64 {
        self.0[exit as usize]
    }

    pub(super) fn all(&self) -> u64 {
        self.0.iter().sum()
    }

    pub(super) fn summary(&self) -> String {
        let words = ["ok", "failed", "with bad input", "without an optimum", "out of time", "hit a bug"];
        let parts: Vec<String> = self
            .0
            .iter()
            .zip(words)
            .filter(|(count, word)| **count > 0 || *word == "ok")
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        format!("{}: {}", counted(self.all(), "problem"), parts.join(", "))
    }
}

pub(super) struct Printer {
    format: BatchFormat,
    out: BufWriter<Stdout>,
    /// Rows that wait for the totals: for HTML the failures and then the rest, and for JUnit all.
    spools: Vec<BufWriter<File>>,
    totals: Totals,
    exit: Exit,
}

fn no_spool(error: io::Error) -> Error {
    Error::new(format!("cannot write a temporary file: {error}"))
        .cure("make room, or point TMPDIR at another folder")
}

impl Printer {
    pub(super) fn new(format: BatchFormat) -> Result<Printer> {
        let count = usize::from(format == BatchFormat::Junit) + 2 * usize::from(format == BatchFormat::Html);
        let spools = (0..count)
            .map(|_| tempfile::tempfile().map(BufWriter::new))
            .collect::<io::Result<_>>()
            .map_err(no_spool)?;
        Ok(Printer {
            format,
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            spools,
            totals: Totals::default(),
            exit: Exit::Success,
        })
    }

    pub(super) fn push(&mut self, row: Row) -> Result<()> {
        let is_first = self.totals.all() == 0;
        self.totals.0[row.exit as usize] += 1;
        self.exit = self.exit.and(row.exit);
        match self.format {
            BatchFormat::Table if is_first => write!(
                self.out,
                "{:<12}{:<15}{:<11}{:>12}  file\n{}",
                "result", "kind", "status", "value", row.text
            )?,
            BatchFormat::Csv if is_first => {
                write!(self.out, "file,name,kind,status,value,bound,count,expect,exit,message\n{}", row.text)?
            }
            BatchFormat::Table | BatchFormat::Csv => self.out.write_all(row.text.as_bytes())?,
            BatchFormat::Jsonl => self.out.write_all(row.line.as_bytes())?,
            BatchFormat::Junit => self.spools[0].write_all(row.text.as_bytes()).map_err(no_spool)?,
            BatchFormat::Html => {
                let (passed, passes) = (row.exit == Exit::Success, self.totals.of(Exit::Success));
                let place = if passed { passes } else { self.totals.all() - passes };
                html::row(&mut self.spools[usize::from(passed)], place, &row.text, row.picture.as_deref())
                    .map_err(no_spool)?;
            }
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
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
            BatchFormat::Table => writeln!(self.out, "\n{}", totals.summary())?,
            BatchFormat::Jsonl | BatchFormat::Csv => {}
            BatchFormat::Junit => {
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
            BatchFormat::Html => html::page(&mut self.out, totals, &mut spools)?,
        }
        self.out.flush()?;
        Ok(Some(self.exit))
    }
}
