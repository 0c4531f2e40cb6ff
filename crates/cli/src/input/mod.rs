//! Files in, problems out.

pub(crate) mod config;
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
#[cfg(test)]
mod property_tests;
pub(crate) mod reading;
mod sheet;
mod sniff;
mod table;
pub(crate) mod text;
mod words;

use std::path::Path;
use std::sync::Arc;

use gridflow_reduce::Problem;

use self::config::{Config, Expect};
use self::drawing::Drawing;
use self::file::{File, Files};
use self::graph::Graph;
use self::reading::{Format, Reading};
use self::text::Text;
use crate::failure::{Failure, Result};

/// A problem, whatever file it came from.
pub(crate) struct Loaded {
    pub(crate) name: String,
    pub(crate) expect: Option<Expect>,
    pub(crate) subject: Subject,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each problem")]
pub(crate) enum Subject {
    Board(Problem),
    Graph(Graph),
}

/// Reads a problem in any format. Returns `None` for a TOML file without a board, which is a variant.
pub(crate) fn load(
    file: File,
    variant: Option<&str>,
    reading: &Reading,
    files: &mut Files,
) -> Result<Option<Loaded>> {
    let (name, label) = (file.stem(), file.name.clone());
    let folder = file.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
    let loaded = || match Content::new(file, reading)? {
        Content::Text(Format::Toml, text) => {
            Config::read(text, &folder, variant, files)?.load(name, reading, files)
        }
        Content::Text(format @ (Format::Dimacs | Format::MatrixMarket), text) => {
            if variant.is_some() {
                return Err(Failure::new("a graph file has no variants").cure("leave out `--variant`"));
            }
            Ok(Some(Loaded {
                name,
                expect: None,
                subject: Subject::Graph(read_graph(format, &text, reading)?),
            }))
        }
        content => {
            let config = Config::of_variant(variant, files)?;
            let drawing = content.drawing(&config, reading)?;
            Ok(Some(Loaded { name, expect: None, subject: Subject::Board(config.problem(drawing)?) }))
        }
    };
    loaded().map_err(|failure: Failure| failure.in_file(label))
}

/// A file whose format is known, decoded if it is text.
enum Content {
    Text(Format, Arc<Text>),
    Image(File),
}

impl Content {
    fn new(file: File, reading: &Reading) -> Result<Content> {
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

    fn drawing(self, config: &Config, reading: &Reading) -> Result<Drawing> {
        reading.suits(if let Content::Text(format, _) = self { format } else { Format::Image })?;
        match self {
            Content::Image(file) => {
                image::read(&file.bytes, reading.invert).map_err(|failure| failure.in_file(file.name))
            }
            Content::Text(Format::Board, text) => {
                drawing::read(&text, text.lines(), config.has_digit_symbols())
            }
            Content::Text(Format::Map, text) => map::read(&text),
            Content::Text(format @ (Format::Csv | Format::Tsv), text) => {
                table::read(&text, format, reading, config.tiles(), true)
            }
            Content::Text(_, text) => Err(Failure::new("this file holds no board")
                .in_file(&text.name)
                .cure("name a graph with `graph-file`, and rules with `variant`")),
        }
    }
}

fn read_graph(format: Format, text: &Text, reading: &Reading) -> Result<Graph> {
    reading.suits(format)?;
    match format {
        Format::MatrixMarket => matrix_market::read(text, reading.drop_zeros),
        _ => dimacs::read(text),
    }
}
