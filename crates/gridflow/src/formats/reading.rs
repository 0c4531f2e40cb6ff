//! Everything that is detected about a file, stated outright.

use schemars::JsonSchema;

use crate::error::{Error, Result};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[non_exhaustive]
#[schemars(rename_all = "kebab-case")]
pub enum Format {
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

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[
        Format::Toml,
        Format::Board,
        Format::Csv,
        Format::Tsv,
        Format::Map,
        Format::Image,
        Format::Dimacs,
        Format::MatrixMarket,
    ];

    /// Its name in `read.format` and `--input-format`.
    pub fn name(self) -> &'static str {
        match self {
            Format::Toml => "toml",
            Format::Board => "board",
            Format::Csv => "csv",
            Format::Tsv => "tsv",
            Format::Map => "map",
            Format::Image => "image",
            Format::Dimacs => "dimacs",
            Format::MatrixMarket => "matrix-market",
        }
    }

    /// The format with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Format> {
        Format::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }
}

/// How to read a file. What is not stated is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// What the file holds.
    pub format: Option<Format>,
    /// The text encoding, such as utf-8 or windows-1250.
    pub encoding: Option<String>,
    /// Whether a table's first row names its columns.
    pub header: Option<bool>,
    /// Whether a table's first column names its rows.
    pub row_labels: Option<bool>,
    /// What parts a table's cells: one ASCII character.
    pub delimiter: Option<u8>,
    /// A table's decimal mark: `.` or `,`.
    pub decimal_mark: Option<char>,
    /// Read an image's dark pixels as `.` and its light ones as `#`.
    pub invert: bool,
    /// Sum a matrix's duplicate entries, and leave out those that are zero.
    pub drop_zeros: bool,
}

impl Reading {
    /// A delimiter as `read.delimiter` has it, or what is wrong with it.
    pub fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(b'\t'),
            &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
            _ => Err("the delimiter must be one ASCII character, or `tab`"),
        }
    }

    /// A decimal mark as `read.decimal-mark` has it, or what is wrong with it.
    pub fn parse_decimal_mark(text: &str) -> Result<char, &'static str> {
        text.parse()
            .ok()
            .filter(|mark| matches!(mark, '.' | ','))
            .ok_or("the decimal mark must be `.` or `,`")
    }

    /// Refuses what would have no effect on a file of this format.
    pub(crate) fn suits(&self, format: Format) -> Result<()> {
        if self.invert && format != Format::Image {
            return Err(Error::new("`invert` applies to images only")
                .cure("swap the roles of the symbols with `tiles`"));
        }
        if self.drop_zeros && format != Format::MatrixMarket {
            return Err(Error::new("`drop-zeros` applies to Matrix Market files only").cure("leave it out"));
        }
        Ok(())
    }
}
