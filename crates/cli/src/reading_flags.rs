//! The flags that say how to read a file.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use gridflow::{Format, Reading};

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Reading files (detected unless stated)")]
pub(crate) struct ReadingFlags {
    /// What the file holds
    #[arg(
        long = "input-format",
        id = "input-format",
        value_name = "FORMAT",
        ignore_case = true,
        value_parser = format()
    )]
    format: Option<Format>,
    /// The text encoding, such as utf-8 or windows-1250
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Whether a table's first row names its columns
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
    /// Whether a table's first column names its rows
    #[arg(long, value_name = "BOOL")]
    row_labels: Option<bool>,
    /// What parts a table's cells: one character, or `tab`
    #[arg(long, value_name = "CHAR", value_parser = Reading::parse_delimiter)]
    delimiter: Option<u8>,
    /// A table's decimal mark: `.` or `,`
    #[arg(long, value_name = "CHAR", value_parser = Reading::parse_decimal_mark)]
    decimal_mark: Option<char>,
    /// Read an image's dark pixels as `.` and its light ones as `#`
    #[arg(long)]
    invert: bool,
    /// Sum a matrix's duplicate entries, and leave out those that are zero
    #[arg(long)]
    drop_zeros: bool,
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| Format::from_name(&name).ok_or("unknown format"))
}

impl ReadingFlags {
    #[allow(clippy::field_reassign_with_default, reason = "`Reading` is not exhaustive")]
    pub(crate) fn reading(&self) -> Reading {
        let mut reading = Reading::default();
        reading.format = self.format;
        reading.encoding = self.encoding.clone();
        reading.header = self.header;
        reading.row_labels = self.row_labels;
        reading.delimiter = self.delimiter;
        reading.decimal_mark = self.decimal_mark;
        reading.invert = self.invert;
        reading.drop_zeros = self.drop_zeros;
        reading
    }
}
