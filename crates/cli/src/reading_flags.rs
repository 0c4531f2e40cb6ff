//! The flags that say how to read a file.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use gridflow::grid_model::Role;
use gridflow::{Format, Hidden, Layout, Reading, RowLabels};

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
    /// Whether a table's first row names its columns, or the number of header rows
    #[arg(long, value_name = "true|false|ROWS", value_parser = header)]
    header: Option<u8>,
    /// Whether a table's first column names its rows, or the heading of the column that does
    #[arg(long, value_name = "true|false|HEADING")]
    row_labels: Option<String>,
    /// Leave out the row or column with this label; may be repeated
    #[arg(long, value_name = "LABEL")]
    ignore: Vec<String>,
    /// Read what has this label as it stands, though it looks like totals or quotas; may be repeated
    #[arg(long, value_name = "LABEL")]
    keep: Vec<String>,
    /// Give a symbol a role: open, gap, wall, fixed, source or sink; may be repeated
    #[arg(long = "tile", value_name = "SYMBOL=ROLE", value_parser = tile, allow_hyphen_values = true)]
    tiles: Vec<(String, Role)>,
    /// What becomes of a workbook's hidden rows and columns
    #[arg(long, value_name = "keep|skip", value_parser = hidden)]
    hidden: Option<Hidden>,
    /// A row for each row of the board, for each pair, or for each list of choices
    #[arg(long, value_name = "LAYOUT", ignore_case = true, value_parser = layout())]
    layout: Option<Layout>,
    /// The sheet to read, if several in the workbook hold anything
    #[arg(long, value_name = "NAME")]
    input_sheet: Option<String>,
    /// What parts a table's cells: one character, `tab` or `space`
    #[arg(long, value_name = "CHAR", value_parser = Reading::parse_delimiter)]
    delimiter: Option<u8>,
    /// A table's decimal mark: `.` or `,`
    #[arg(long, value_name = "CHAR", value_parser = Reading::parse_decimal_mark)]
    decimal_mark: Option<char>,
    /// Read an image's dark pixels as `.` and its light ones as `#`
    #[arg(long)]
    invert: bool,
    /// The grey, from 0 to 255, below which a pixel is dark [default: 128]
    #[arg(long, value_name = "GREY")]
    threshold: Option<u8>,
    /// Sum a matrix's duplicate entries, and leave out those that are zero
    #[arg(long)]
    drop_zeros: bool,
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| Format::from_name(&name).ok_or("unknown format"))
}

fn layout() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::ALL.iter().map(|layout| layout.name()))
        .try_map(|name| Layout::from_name(&name).ok_or("unknown layout"))
}

fn header(text: &str) -> Result<u8, &'static str> {
    match text {
        "false" => Ok(0),
        "true" => Ok(1),
        _ => text.parse().map_err(|_| "write `true`, `false` or a number of rows"),
    }
}

fn tile(text: &str) -> Result<(String, Role), &'static str> {
    let (symbol, name) = text.rsplit_once('=').ok_or("write a symbol and its role, such as `x=gap`")?;
    let roles = [Role::Open, Role::Gap, Role::Wall, Role::Fixed, Role::Source, Role::Sink];
    let role = roles.into_iter().find(|role| format!("{role:?}").eq_ignore_ascii_case(name.trim()));
    Ok((symbol.trim().to_owned(), role.ok_or("the role must be open, gap, wall, fixed, source or sink")?))
}

fn hidden(text: &str) -> Result<Hidden, &'static str> {
    match text {
        "keep" => Ok(Hidden::Keep),
        "skip" => Ok(Hidden::Skip),
        _ => Err("write `keep` or `skip`"),
    }
}

impl ReadingFlags {
    #[allow(clippy::field_reassign_with_default, reason = "`Reading` is not exhaustive")]
    pub(crate) fn reading(&self) -> Reading {
        let mut reading = Reading::default();
        reading.format = self.format;
        reading.encoding = self.encoding.clone();
        reading.header = self.header;
        reading.row_labels = self.row_labels.as_deref().map(|column| match column {
            "false" => RowLabels::Absent,
            "true" => RowLabels::First,
            heading => RowLabels::Headed(heading.to_owned()),
        });
        reading.ignore = self.ignore.clone();
        reading.keep = self.keep.clone();
        reading.tiles = self.tiles.clone();
        reading.hidden = self.hidden;
        reading.layout = self.layout;
        reading.sheet = self.input_sheet.clone();
        reading.threshold = self.threshold;
        reading.delimiter = self.delimiter;
        reading.decimal_mark = self.decimal_mark;
        reading.invert = self.invert;
        reading.drop_zeros = self.drop_zeros;
        reading
    }
}
