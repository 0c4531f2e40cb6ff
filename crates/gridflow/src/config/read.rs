//! The `read` table of a problem file.

use super::value::{At, FromToml, Value, keys};
use crate::error::Result;
use crate::formats::reading::{Format, Reading};

keys! {
    /// What is otherwise detected about a file.
    struct ReadKeys {
        /// What `board-file` or `graph-file` holds.
        "format" format: Format,
        /// The text encoding.
        "encoding" encoding: String,
        /// Whether a table's first row names its columns.
        "header" header: bool,
        /// Whether a table's first column names its rows.
        "row-labels" row_labels: bool,
        /// One character, or `tab`.
        "delimiter" delimiter: String,
        /// `.` or `,`.
        "decimal-mark" decimal_mark: String,
        /// Whether an image's dark pixels are `.` and its light ones `#`.
        "invert" invert: bool,
        /// Whether a matrix's duplicate entries are summed, and zeros left out.
        "drop-zeros" drop_zeros: bool,
    }
}

impl FromToml for Format {
    fn from_toml(value: Value) -> Result<Self> {
        let names: Vec<&str> = Format::ALL.iter().map(|format| format.name()).collect();
        Ok(Format::ALL[value.choose("format", &names)?])
    }
}

/// The `read` keys of a file, where its `flags` say nothing.
pub(super) fn reading(read: Option<&ReadKeys>, flags: &Reading) -> Result<Reading> {
    fn parsed<T>(key: &Option<At<String>>, parse: fn(&str) -> Result<T, &'static str>) -> Result<Option<T>> {
        key.as_ref().map(|text| parse(text).map_err(|cause| text.fault(cause))).transpose()
    }
    fn plain<T: Clone>(key: &Option<At<T>>) -> Option<T> {
        key.as_ref().map(|at| at.value.clone())
    }
    let none = ReadKeys::default();
    let read = read.unwrap_or(&none);
    Ok(Reading {
        // These two flags describe the TOML file itself.
        format: plain(&read.format),
        encoding: plain(&read.encoding),
        header: flags.header.or(plain(&read.header)),
        row_labels: flags.row_labels.or(plain(&read.row_labels)),
        delimiter: flags.delimiter.or(parsed(&read.delimiter, Reading::parse_delimiter)?),
        decimal_mark: flags.decimal_mark.or(parsed(&read.decimal_mark, Reading::parse_decimal_mark)?),
        invert: flags.invert || plain(&read.invert) == Some(true),
        drop_zeros: flags.drop_zeros || plain(&read.drop_zeros) == Some(true),
    })
}
