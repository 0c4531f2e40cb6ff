//! Bytes in; drawings and graphs out.

mod dimacs;
pub(crate) mod doubts;
pub(crate) mod drawing;
pub(crate) mod drawn;
pub(crate) mod file;
pub(crate) mod graph;
mod image;
pub(crate) mod judge;
mod map;
mod matrix_market;
mod numerals;
pub(crate) mod reading;
mod sheet;
mod sniff;
pub(crate) mod table;
pub(crate) mod text;
mod words;

use std::sync::Arc;

use gridflow_reduce::grid_model::Tile;

use self::drawing::Drawing;
use self::file::File;
use self::graph::Graph;
use self::reading::{Format, Reading};
use self::text::Text;
use crate::context::Context;
use crate::error::{Error, Result};

/// A file whose format is known, decoded if it is text.
pub(crate) enum Content {
    Text(Format, Arc<Text>),
    Image(File),
}

impl Content {
    pub(crate) fn new(file: File, reading: &Reading) -> Result<Content> {
        if reading.format.map_or_else(|| image::is_image(&file), |format| format == Format::Image) {
            return Ok(Content::Image(file));
        }
        let extension = file.extension();
        let text = Text::decode(file.name, file.bytes, reading.encoding.as_deref())?;
        Ok(Content::Text(
            reading.format.unwrap_or_else(|| sniff::format(&extension, &text.content)),
            Arc::new(text),
        ))
    }

    pub(crate) fn drawing(self, tiles: &[Tile], reading: &Reading, _context: &Context) -> Result<Drawing> {
        reading.suits(if let Content::Text(format, _) = self { format } else { Format::Image })?;
        match self {
            Content::Image(file) => {
                image::read(&file.bytes, reading.invert).map_err(|error| error.in_file(file.name))
            }
            Content::Text(Format::Board, text) => {
                drawing::read(&text, text.lines(), drawing::has_digit_symbols(tiles))
            }
            Content::Text(Format::Map, text) => map::read(&text),
            Content::Text(format @ (Format::Csv | Format::Tsv), text) => {
                table::read(&text, format, reading, tiles, true)
            }
            Content::Text(_, text) => Err(Error::new("this file holds no board")
                .in_file(&text.name)
                .cure("name a graph with `graph-file`, and rules with `variant`")),
        }
    }
}

pub(crate) fn read_graph(
    format: Format,
    text: &Text,
    reading: &Reading,
    _context: &Context,
) -> Result<Graph> {
    reading.suits(format)?;
    match format {
        Format::MatrixMarket => matrix_market::read(text, reading.drop_zeros),
        _ => dimacs::read(text),
    }
}
