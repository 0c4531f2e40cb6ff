//! Everything that is detected about a file, stated outright.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;

use crate::failure::{Failure, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, JsonSchema)]
#[schemars(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// A problem file
    Toml,
    /// Rows of symbols
    Board,
    /// A table with commas, semicolons or tabs
    Csv,
    /// A table with tabs
    Tsv,
    /// A Moving AI map
    Map,
    /// A PNG, PBM or PGM mask
    Image,
    /// A DIMACS max, min or asn graph
    Dimacs,
    /// A Matrix Market matrix
    MatrixMarket,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Reading files (detected unless stated)")]
pub(crate) struct Reading {
    /// What the file holds
    #[arg(
        long = "input-format",
        id = "input-format",
        value_name = "FORMAT",
        ignore_case = true,
        hide_possible_values = false
    )]
    pub(crate) format: Option<Format>,
    /// The text encoding, such as utf-8 or windows-1250
    #[arg(long, value_name = "NAME")]
    pub(crate) encoding: Option<String>,
    /// Whether a table's first row names its columns
    #[arg(long, value_name = "BOOL")]
    pub(crate) header: Option<bool>,
    /// Whether a table's first column names its rows
    #[arg(long, value_name = "BOOL")]
    pub(crate) row_labels: Option<bool>,
    /// What parts a table's cells: one character, or `tab`
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    pub(crate) delimiter: Option<u8>,
    /// A table's decimal mark: `.` or `,`
    #[arg(long, value_name = "CHAR", value_parser = decimal_mark)]
    pub(crate) decimal_mark: Option<char>,
    /// Read an image's dark pixels as `.` and its light ones as `#`
    #[arg(long)]
    pub(crate) invert: bool,
    /// Sum a matrix's duplicate entries, and leave out those that are zero
    #[arg(long)]
    pub(crate) drop_zeros: bool,
}

pub(super) fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
        _ => Err("the delimiter must be one ASCII character, or `tab`"),
    }
}

pub(super) fn decimal_mark(text: &str) -> Result<char, &'static str> {
    text.parse().ok().filter(|mark| matches!(mark, '.' | ',')).ok_or("the decimal mark must be `.` or `,`")
}

impl Reading {
    /// Refuses what would have no effect on a file of this format.
    pub(super) fn suits(&self, format: Format) -> Result<()> {
        if self.invert && format != Format::Image {
            return Err(Failure::new("`invert` applies to images only")
                .cure("swap the roles of the symbols with `tiles`"));
        }
        if self.drop_zeros && format != Format::MatrixMarket {
            return Err(Failure::new("`drop-zeros` applies to Matrix Market files only").cure("leave it out"));
        }
        Ok(())
    }
}
