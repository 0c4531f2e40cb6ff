//! Everything that is detected about a file, stated outright.

use gridflow_reduce::grid_model::Role;
use schemars::JsonSchema;

use crate::error::{Error, Result};

const BAD_DELIMITER: &str = "the delimiter must be one ASCII character, `tab` or `space`";
const BAD_DECIMAL_MARK: &str = "the decimal mark must be `.` or `,`";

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
    /// An .xlsx, .xls or .ods workbook
    Workbook,
    /// A Moving AI map
    Map,
    /// A PNG, PBM or PGM mask
    Image,
    /// A DIMACS max, min or asn graph
    Dimacs,
    /// A Matrix Market matrix
    MatrixMarket,
    /// A linear program in the CPLEX LP format
    Lp,
    /// A linear program in the MPS format, free or fixed
    Mps,
}

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[
        Format::Toml,
        Format::Board,
        Format::Csv,
        Format::Tsv,
        Format::Workbook,
        Format::Map,
        Format::Image,
        Format::Dimacs,
        Format::MatrixMarket,
        Format::Lp,
        Format::Mps,
    ];

    /// Its name in `read.format` and `--input-format`.
    pub fn name(self) -> &'static str {
        match self {
            Format::Toml => "toml",
            Format::Board => "board",
            Format::Csv => "csv",
            Format::Tsv => "tsv",
            Format::Workbook => "workbook",
            Format::Map => "map",
            Format::Image => "image",
            Format::Dimacs => "dimacs",
            Format::MatrixMarket => "matrix-market",
            Format::Lp => "lp",
            Format::Mps => "mps",
        }
    }

    /// The format with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Format> {
        Format::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }
}

/// How a table states its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[non_exhaustive]
#[schemars(rename_all = "kebab-case")]
pub enum Layout {
    /// A row for each row of the board
    Grid,
    /// One pair to a row: a row label, a column label, and perhaps a number or symbol
    Long,
    /// A row label, then column labels in order of liking
    Choices,
}

impl Layout {
    /// Every layout.
    pub const ALL: &[Layout] = &[Layout::Grid, Layout::Long, Layout::Choices];

    /// Its name in `read.layout` and `--layout`.
    pub fn name(self) -> &'static str {
        match self {
            Layout::Grid => "grid",
            Layout::Long => "long",
            Layout::Choices => "choices",
        }
    }

    /// The layout with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Layout> {
        Layout::ALL.iter().copied().find(|layout| layout.name().eq_ignore_ascii_case(name))
    }
}

/// Which column of a table names its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowLabels {
    /// None does.
    Absent,
    /// The first that is in use.
    First,
    /// The one with this heading.
    Headed(String),
}

/// What becomes of the rows and columns that a workbook hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[non_exhaustive]
#[schemars(rename_all = "kebab-case")]
pub enum Hidden {
    /// They count like any other
    Keep,
    /// They are left out
    Skip,
}

/// How to read a file. What is not stated is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// What the file holds.
    pub format: Option<Format>,
    /// The text encoding, such as utf-8 or windows-1250.
    pub encoding: Option<String>,
    /// How many rows of a table name its columns.
    pub header: Option<u8>,
    /// Which column of a table names its rows.
    pub row_labels: Option<RowLabels>,
    /// The labels of a table's rows and columns that are no part of the board.
    pub ignore: Vec<String>,
    /// Labels that are meant as they stand, though they look like those of totals, quotas or slips.
    pub keep: Vec<String>,
    /// What becomes of a workbook's hidden rows and columns. Unless it is stated, they are an error.
    pub hidden: Option<Hidden>,
    /// Symbols and their roles, over those of the rules' `tiles`.
    pub tiles: Vec<(String, Role)>,
    /// How a table states its board.
    pub layout: Option<Layout>,
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
    /// What parts a table's cells: one ASCII character. A space stands for any number of them.
    pub delimiter: Option<u8>,
    /// A table's decimal mark: `.` or `,`.
    pub decimal_mark: Option<char>,
    /// Read an image's dark pixels as `.` and its light ones as `#`.
    pub invert: bool,
    /// The grey below which a pixel is dark. The default is 128.
    pub threshold: Option<u8>,
    /// Sum a matrix's duplicate entries, and leave out those that are zero.
    pub drop_zeros: bool,
}

impl Reading {
    /// A delimiter from its spelling in `read.delimiter` and `--delimiter`.
    ///
    /// # Errors
    ///
    /// Unless it is `tab`, `space` or one ASCII character that can part cells.
    pub fn parse_delimiter(text: &str) -> Result<u8> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(b'\t'),
            b"space" => Ok(b' '),
            &[byte] if !b"\"\n\r".contains(&byte) => Ok(byte),
            _ => Err(Error::new(BAD_DELIMITER)),
        }
    }

    /// A decimal mark from its spelling in `read.decimal-mark` and `--decimal-mark`.
    ///
    /// # Errors
    ///
    /// Unless it is `.` or `,`.
    pub fn parse_decimal_mark(text: &str) -> Result<char> {
        text.parse().ok().filter(|mark| matches!(mark, '.' | ',')).ok_or_else(|| Error::new(BAD_DECIMAL_MARK))
    }

    /// Refuses values that no flag or key can give.
    pub(crate) fn validate(&self) -> Result<()> {
        if self.delimiter.is_some_and(|byte| !byte.is_ascii() || b"\"\n\r".contains(&byte)) {
            return Err(Error::new(BAD_DELIMITER));
        }
        match self.decimal_mark {
            None | Some('.' | ',') => Ok(()),
            Some(_) => Err(Error::new(BAD_DECIMAL_MARK)),
        }
    }

    /// Refuses what would have no effect on files of these formats.
    pub(crate) fn suits(&self, formats: &[Format]) -> Result<()> {
        let has = |format| formats.contains(&format);
        let has_table = has(Format::Csv) || has(Format::Tsv) || has(Format::Workbook);
        let needs = [
            ("threshold", self.threshold.is_some(), has(Format::Image), "images"),
            ("sheet", self.sheet.is_some(), has(Format::Workbook), "workbooks"),
            ("layout", self.layout.is_some(), has_table, "tables"),
            ("ignore", !self.ignore.is_empty(), has_table, "tables"),
            ("keep", !self.keep.is_empty(), has_table, "tables"),
        ];
        for (key, is_stated, applies, files) in needs {
            if is_stated && !applies {
                return Err(Error::new(format!("`{key}` applies to {files} only")).cure("leave it out"));
            }
        }
        if self.invert && !has(Format::Image) {
            return Err(Error::new("`invert` applies to images only")
                .cure("swap the roles of the symbols with `tiles`"));
        }
        if self.drop_zeros && !has(Format::MatrixMarket) {
            return Err(Error::new("`drop-zeros` applies to Matrix Market files only").cure("leave it out"));
        }
        Ok(())
    }
}
