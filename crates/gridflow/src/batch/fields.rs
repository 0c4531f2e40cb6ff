//! What the formats for people show of one result, and of all.

use crate::error::{Exit, printable};
use crate::render::text::Outline;
use crate::render::{counted, inert, markup, noun};
use crate::report::record::Record;
use crate::report::{Status, board};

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
    pub(super) warnings: &'a [String],
}

pub(super) fn verdict_word(exit: Exit) -> &'static str {
    ["ok", "FAILED", "ERROR", "NO OPTIMUM", "LIMIT", "BUG"][exit as usize]
}

impl<'a> Fields<'a> {
    pub(super) fn new(record: &'a Record) -> Self {
        let codes =
            [Exit::Success, Exit::Refused, Exit::BadInput, Exit::NoOptimum, Exit::TimeLimit, Exit::Bug];
        let unstated = match record.status {
            Status::Optimal => Exit::Success,
            Status::Infeasible | Status::Unbounded => Exit::NoOptimum,
            Status::Limit => Exit::TimeLimit,
            Status::Error => Exit::BadInput,
        };
        let exit = record.exit.and_then(|code| codes.get(usize::from(code)).copied()).unwrap_or(unstated);
        let expect = record.expect.as_ref().map_or("", |json| json.get().trim_matches('"'));
        let value = record.value.map(|value| value.0.to_string()).unwrap_or_default();
        let message = match exit {
            Exit::Success => String::new(),
            Exit::Refused => format!(
                "expected {expect}, but the result is {}",
                if value.is_empty() { record.status.word() } else { &value }
            ),
            _ => record.error.clone().unwrap_or_else(|| conclusion(record)),
        };
        let (file, kind) =
            (record.file.as_deref().unwrap_or_default(), record.kind.as_deref().unwrap_or_default());
        let warnings = record.warnings.as_deref().unwrap_or_default();
        Fields {
            exit,
            file,
            name: &record.name,
            kind,
            status: record.status.word(),
            value,
            expect,
            message,
            warnings,
        }
    }

    pub(super) fn table(&self) -> String {
        let message = if self.message.is_empty() {
            String::new()
        } else {
            format!("{:12}{}\n", "", printable(&self.message))
        };
        let (verdict, kind, file) = (verdict_word(self.exit), printable(self.kind), printable(self.file));
        format!("{verdict:<12}{kind:<15}{:<11}{:>12}  {file}\n{message}", self.status, self.value)
    }

    pub(super) fn csv(&self, record: &Record) -> String {
        let expect = if self.expect.parse::<gridflow_reduce::Number>().is_ok() {
            self.expect.to_owned()
        } else {
            inert(self.expect)
        };
        let (bound, count) =
            (record.bound.map(|bound| bound.0.to_string()), record.count.map(|count| count.to_string()));
        let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        _ = writer.write_record([
            inert(self.file),
            inert(self.name),
            inert(self.kind),
            self.status.to_owned(),
            self.value.clone(),
            bound.unwrap_or_default(),
            count.unwrap_or_default(),
            expect,
            (self.exit as u8).to_string(),
            inert(&self.message),
        ]);
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub(super) fn junit(&self) -> String {
        let opening = format!(
            "    <testcase name=\"{}\" classname=\"{1}\" file=\"{1}\"",
            markup(self.name),
            markup(self.file)
        );
        let mut inside = String::new();
        if self.exit != Exit::Success {
            let element = if matches!(self.exit, Exit::BadInput | Exit::Bug) { "error" } else { "failure" };
            inside += &format!(
                "      <{element} type=\"{}\" message=\"{}\"/>\n",
                self.status,
                markup(&self.message)
            );
        }
        if !self.warnings.is_empty() {
            let lines: Vec<String> =
                self.warnings.iter().map(|text| format!("warning: {}", markup(text))).collect();
            inside += &format!("      <system-err>{}</system-err>\n", lines.join("\n"));
        }
        if inside.is_empty() {
            format!("{opening}/>\n")
        } else {
            format!("{opening}>\n{inside}    </testcase>\n")
        }
    }
}

/// The number of results with each exit code.
#[derive(Default)]
pub(super) struct Totals(pub(super) [u64; 6]);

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

fn conclusion(record: &Record) -> String {
    let answer = board::answers(record).pop().and_then(|(_, answer)| answer.ok());
    let outline = Outline {
        status: record.status,
        value: record.value.map(|value| value.0),
        bound: record.bound.map(|bound| bound.0),
        chosen: record.count.map(|count| {
            counted(
                count,
                answer.as_ref().map_or(if record.variables.is_some() { "variable" } else { "part" }, noun),
            )
        }),
        reason: record.reason.as_deref(),
        was_searched: record.search.is_some(),
        was_interrupted: false,
    };
    outline.to_string()
}
