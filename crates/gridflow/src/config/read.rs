//! The `read` table of a problem file.

use schemars::JsonSchema;
use toml::de::DeValue;

use super::value::{At, FromToml, Value, keys};
use crate::error::Result;
use crate::formats::reading::{Format, Hidden, Layout, Reading, RowLabels};

keys! {
    /// What is otherwise detected about a file.
    struct ReadKeys {
        /// What `board-file` or `graph-file` holds.
        "format" format: Format,
        /// The text encoding.
        "encoding" encoding: String,
        /// Whether a table's first row names its columns, or the number of header rows.
        "header" header: Header,
        /// Whether a table's first column names its rows, or the heading of the column that does.
        "row-labels" row_labels: LabelColumn,
        /// The labels of rows and columns that are no part of the board.
        "ignore" ignore: Vec<String>,
        /// Labels that are meant as they stand, though they look like those of totals, quotas or slips.
        "keep" keep: Vec<String>,
        /// What becomes of a workbook's hidden rows and columns.
        "hidden" hidden: Hidden,
        /// How a table states its board.
        "layout" layout: Layout,
        /// The sheet of a workbook.
        "sheet" sheet: String,
        /// One character, `tab` or `space`.
        "delimiter" delimiter: String,
        /// `.` or `,`.
        "decimal-mark" decimal_mark: String,
        /// Whether an image's dark pixels are `.` and its light ones `#`.
        "invert" invert: bool,
        /// The grey, from 0 to 255, below which a pixel is dark. The default is 128.
        "threshold" threshold: u8,
        /// Whether a matrix's duplicate entries are summed, and zeros left out.
        "drop-zeros" drop_zeros: bool,
    }
}

#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum Header {
    Present(bool),
    Rows(u8),
}

#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum LabelColumn {
    Present(bool),
    Heading(String),
}

impl FromToml for Header {
    fn from_toml(value: Value) -> Result<Self> {
        match (value.get(), value.read()) {
            (DeValue::Boolean(is_present), _) => Ok(Header::Present(*is_present)),
            (_, Ok(rows)) => Ok(Header::Rows(rows)),
            _ => Err(value.expected("`true`, `false` or a number of rows")),
        }
    }
}

impl FromToml for LabelColumn {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get() {
            DeValue::Boolean(is_present) => Ok(LabelColumn::Present(*is_present)),
            DeValue::String(heading) if heading.parse::<bool>().is_err() => {
                value.read().map(LabelColumn::Heading)
            }
            _ => Err(value.expected("`true`, `false` or a heading in quotes")),
        }
    }
}

impl FromToml for u8 {
    fn from_toml(value: Value) -> Result<Self> {
        super::value::whole(value, 0, u8::MAX)
    }
}

impl FromToml for Format {
    fn from_toml(value: Value) -> Result<Self> {
        let names: Vec<&str> = Format::ALL.iter().map(|format| format.name()).collect();
        Ok(Format::ALL[value.choose("format", &names)?])
    }
}

impl FromToml for Hidden {
    fn from_toml(value: Value) -> Result<Self> {
        Ok([Hidden::Keep, Hidden::Skip][value.choose("choice", &["keep", "skip"])?])
    }
}

impl FromToml for Layout {
    fn from_toml(value: Value) -> Result<Self> {
        let names: Vec<&str> = Layout::ALL.iter().map(|layout| layout.name()).collect();
        Ok(Layout::ALL[value.choose("layout", &names)?])
    }
}

/// The `read` keys of a file, where its `flags` say nothing. The lists of what to ignore or keep add up.
pub(super) fn reading(read: Option<&ReadKeys>, flags: &Reading) -> Result<Reading> {
    fn parsed<T>(key: &Option<At<String>>, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
        key.as_ref().map(|text| parse(text).map_err(|error| text.locate(error))).transpose()
    }
    fn plain<T: Clone>(key: &Option<At<T>>) -> Option<T> {
        key.as_ref().map(|at| at.value.clone())
    }
    let none = ReadKeys::default();
    let read = read.unwrap_or(&none);
    let header = plain(&read.header).map(|header| match header {
        Header::Present(is_present) => is_present.into(),
        Header::Rows(rows) => rows,
    });
    let row_labels = plain(&read.row_labels).map(|column| match column {
        LabelColumn::Present(false) => RowLabels::Absent,
        LabelColumn::Present(true) => RowLabels::First,
        LabelColumn::Heading(heading) => RowLabels::Headed(heading),
    });
    Ok(Reading {
        // These two flags describe the TOML file itself.
        format: plain(&read.format),
        encoding: plain(&read.encoding),
        header: flags.header.or(header),
        row_labels: flags.row_labels.clone().or(row_labels),
        ignore: [plain(&read.ignore).unwrap_or_default(), flags.ignore.clone()].concat(),
        keep: [plain(&read.keep).unwrap_or_default(), flags.keep.clone()].concat(),
        hidden: flags.hidden.or(plain(&read.hidden)),
        tiles: flags.tiles.clone(),
        layout: flags.layout.or(plain(&read.layout)),
        sheet: flags.sheet.clone().or(plain(&read.sheet)),
        delimiter: flags.delimiter.or(parsed(&read.delimiter, Reading::parse_delimiter)?),
        decimal_mark: flags.decimal_mark.or(parsed(&read.decimal_mark, Reading::parse_decimal_mark)?),
        invert: flags.invert || plain(&read.invert) == Some(true),
        threshold: flags.threshold.or(plain(&read.threshold)),
        drop_zeros: flags.drop_zeros || plain(&read.drop_zeros) == Some(true),
    })
}
