//! A file whose format is known, and the reader for each format.

use std::sync::Arc;

use super::drawing::{self, Drawing};
use super::file::File;
use super::graph::Graph;
use super::reading::{Format, Reading};
use super::sheet::Sheet;
use super::table::{self, Request};
use super::text::Text;
use super::{delimited, dimacs, image, linear, map, matrix_market, sniff};
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::program::Program;

pub(crate) enum Content {
    Text(Format, Arc<Text>),
    Image(File),
    Workbook(File),
}

impl Content {
    /// `keys` are those by which a problem file is known if its name does not say so.
    pub(crate) fn new(file: File, reading: &Reading, keys: &[&str]) -> Result<Content> {
        reading.validate()?;
        let extension = file.extension();
        let is_damaged_workbook =
            matches!(&*extension, "xlsx" | "ods") && (file.bytes.is_empty() || file.bytes.contains(&0));
        match reading.format {
            Some(Format::Image) => return Ok(Content::Image(file)),
            Some(Format::Workbook) => return Ok(Content::Workbook(file)),
            None if sniff::is_workbook(&file.bytes) || is_damaged_workbook => {
                return Ok(Content::Workbook(file));
            }
            None if image::is_image(&file.bytes, &extension) => return Ok(Content::Image(file)),
            _ => {}
        }
        let text = Text::decode(file.name, file.bytes, reading.encoding.as_deref())?;
        let format = reading.format.unwrap_or_else(|| sniff::format(&extension, &text.content, keys));
        Ok(Content::Text(format, Arc::new(text)))
    }

    /// Its format as a board. Text that nothing marks as a table is one all the same if it has numbers that are no
    /// tiles, or if the user states a layout.
    pub(crate) fn board_format(&self, request: Request) -> Format {
        let reading = request.reading;
        match self {
            Content::Text(Format::Board, text) if reading.format.is_none() => {
                let has_numbers =
                    !drawing::has_digit_symbols(request.tiles) && sniff::holds_table(&text.content);
                let is_stated = reading.layout.is_some() || !reading.ignore.is_empty();
                if has_numbers || is_stated { Format::Csv } else { Format::Board }
            }
            Content::Text(format, _) => *format,
            Content::Image(_) => Format::Image,
            Content::Workbook(_) => Format::Workbook,
        }
    }

    pub(crate) fn drawing(self, request: Request, context: &Context) -> Result<Drawing> {
        let foreign = match &self {
            Content::Text(_, text) => sniff::foreign(&text.content).map(|(what, cure)| {
                Error::new(format!("this seems to be {what}, and not a board")).in_file(&text.name).cure(cure)
            }),
            _ => None,
        };
        self.own_drawing(request, context)
            .map_err(|error| foreign.filter(|_| error.exit() == Exit::BadInput).unwrap_or(error))
    }

    fn own_drawing(self, request: Request, context: &Context) -> Result<Drawing> {
        match (self.board_format(request), &self) {
            (Format::Csv | Format::Tsv | Format::Workbook, _) => self.table(request, context),
            (_, Content::Image(file)) => {
                image::read(&file.bytes, request.reading, context).map_err(|error| error.in_file(&file.name))
            }
            (Format::Board, Content::Text(_, text)) => {
                drawing::read(text, text.lines(), drawing::has_digit_symbols(request.tiles), &context.watch)
            }
            (Format::Map, Content::Text(_, text)) => map::read(text, &context.watch),
            _ => Err(Error::new("this file holds no board")
                .in_file(self.name())
                .cure("name a graph with `graph-file`, and rules with `variant`")),
        }
    }

    /// Reads it as a table, whatever it seemed to be.
    pub(crate) fn table(self, request: Request, context: &Context) -> Result<Drawing> {
        table::read(&self.sheet(request.reading, context)?, request, context)
    }

    /// Its cells, with no meaning given to them.
    pub(crate) fn sheet(self, reading: &Reading, context: &Context) -> Result<Sheet> {
        match self {
            Content::Text(format, text) => {
                let delimiter = reading.delimiter.or((format == Format::Tsv).then_some(b'\t'));
                delimited::read(&text, delimiter, &context.watch)
            }
            #[cfg(feature = "workbooks")]
            Content::Workbook(file) => {
                super::workbook::read(&file.name, &file.bytes, reading.sheet.as_deref(), 0, &context.watch)
            }
            #[cfg(not(feature = "workbooks"))]
            Content::Workbook(file) => {
                Err(Error::new("this gridflow was built without the feature `workbooks`")
                    .in_file(file.name)
                    .cure("open the file in your spreadsheet program and save it as CSV"))
            }
            Content::Image(file) => Err(Error::new("this is an image, not a table")
                .in_file(file.name)
                .cure("give the table as CSV")),
        }
    }

    pub(crate) fn graph(&self, reading: &Reading, context: &Context) -> Result<Graph> {
        let Content::Text(format, text) = self else {
            return Err(Error::new("this is a board, not a graph").cure("name it with `board-file`"));
        };
        reading.suits(&[*format])?;
        match format {
            Format::MatrixMarket => matrix_market::read(text, reading.drop_zeros, &context.watch),
            _ => dimacs::read(text, &context.watch),
        }
    }

    /// `None` unless it is an LP or MPS file.
    pub(crate) fn program(&self, reading: &Reading, context: &Context) -> Option<Result<Program>> {
        let Content::Text(format @ (Format::Lp | Format::Mps), text) = self else { return None };
        Some(reading.suits(&[*format]).and_then(|()| linear::read(*format, text, &context.watch)))
    }

    fn name(&self) -> &str {
        match self {
            Content::Text(_, text) => &text.name,
            Content::Image(file) | Content::Workbook(file) => &file.name,
        }
    }
}
