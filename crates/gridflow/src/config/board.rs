//! Finds what a problem file is about: a board from one of its sources with its weights, or a graph.

use super::value::{At, Decimal};
use super::{Config, KEYS, RULE_KEYS, relative};
use crate::context::Context;
use crate::error::Result;
use crate::formats::Content;
use crate::formats::drawing::{self, Drawing};
use crate::formats::file::File;
use crate::formats::graph::Graph;
use crate::formats::limits::cell_count;
use crate::formats::reading::Reading;
use crate::formats::weights::Collector;
use crate::render::counted;

/// What a problem is about.
#[allow(clippy::large_enum_variant, reason = "there is one for each problem")]
pub(crate) enum Source {
    Drawing(Drawing),
    Graph(Graph),
    Program(crate::program::Program),
}

impl Config {
    /// The board or graph, or `None` if the file is only a variant. `flags` override the file's `read`.
    pub(crate) fn take_source(&mut self, flags: &Reading, context: &mut Context) -> Result<Option<Source>> {
        let reading = super::read::reading(self.keys.read.as_deref(), flags)?;
        self.adopt(&reading, context);
        let keys = &self.keys;
        let is_source = |key: &At<&str>| ["board", "board-file", "size", "graph-file"].contains(key);
        if let [first, second, ..] = &keys.given().filter(is_source).collect::<Vec<_>>()[..] {
            return Err(second
                .fault(format!("`{}` and `{}` both give the problem", **first, **second))
                .cure("keep one of them"));
        }
        let source = match &keys.graph_file {
            Some(path) => self.graph(path, &reading, context)?,
            None => match (self.drawing(&reading, context)?, &keys.expect) {
                (Some(drawing), _) => Source::Drawing(drawing),
                (None, Some(expect)) if !self.is_model() => {
                    return Err(expect
                        .fault("there is a value to expect, but no board")
                        .cure("add `board`, `board-file`, `size` or `weights`"));
                }
                (None, _) => return Ok(None),
            },
        };
        // The rules outlive the reading, and these are as large as the board.
        self.keys.board = None;
        if let Some(weights) = &mut self.keys.weights {
            weights.value = Vec::new();
        }
        Ok(Some(source))
    }

    fn content(&self, path: &At<String>, reading: &Reading, context: &mut Context) -> Result<Content> {
        Content::new(
            File::open(&relative(&self.folder, path, context), context)
                .map_err(|error| path.locate(error))?,
            reading,
            KEYS,
        )
    }

    fn graph(&self, path: &At<String>, reading: &Reading, context: &mut Context) -> Result<Source> {
        if let Some(key) = self.keys.given().find(|key| RULE_KEYS.contains(key) || key.starts_with("weights"))
        {
            return Err(key.fault(format!("a graph file has no use for `{}`", *key)).cure("remove it"));
        }
        let content = self.content(path, reading, context)?;
        let source = match content.program(reading, context) {
            Some(program) => program.map(Source::Program),
            None => content.graph(reading, context).map(Source::Graph),
        };
        source.map_err(|error| path.locate(error))
    }

    fn drawing(&self, reading: &Reading, context: &mut Context) -> Result<Option<Drawing>> {
        let keys = &self.keys;
        if let (Some(_), Some(path)) = (&keys.weights, &keys.weights_file) {
            return Err(path
                .fault("`weights` and `weights-file` both give the weights")
                .cure("keep one of them"));
        }
        let board = keys.board_file.as_ref().map(|path| self.content(path, reading, context)).transpose()?;
        let as_table = Reading { format: None, ..reading.clone() };
        let weights =
            keys.weights_file.as_ref().map(|path| self.content(path, &as_table, context)).transpose()?;
        let named = keys.read.as_ref().map(At::place).or(keys.board_file.as_ref().map(At::place));
        let [board, weights] =
            self.read_files(board, weights, reading, context).map_err(|error| match &named {
                Some(place) => place.locate(error),
                None => error,
            })?;

        let board = match (&keys.board, &keys.size) {
            (Some(board), _) => {
                let has_digits = drawing::has_digit_symbols(&self.tiles) || self.is_model();
                let drawing =
                    drawing::read(&board.file, board.rows().into_iter(), has_digits, &context.watch);
                Some(drawing.map_err(|error| board.locate(error))?)
            }
            (_, Some(size)) => match cell_count(size[0], size[1]).map_err(|error| size.locate(error))? {
                0 => {
                    return Err(size
                        .fault("a board needs at least one row and one column")
                        .cure("write `[rows, columns]`"));
                }
                _ => Some(Drawing::open(size[0] as usize, size[1] as usize)?),
            },
            _ => board,
        };
        let (weights, place) = match (&keys.weights, weights.zip(keys.weights_file.as_ref())) {
            (Some(rows), _) => (listed_weights(rows, context)?, rows.place()),
            (_, Some((table, path))) => (table, path.place()),
            _ => return Ok(board),
        };
        let Some(board) = board else { return Ok(Some(weights)) };
        self.overlay(board, weights, context).map(Some).map_err(|error| place.locate(error))
    }
}

fn listed_weights(rows: &At<Vec<At<Vec<Decimal>>>>, context: &Context) -> Result<Drawing> {
    let width = rows.first().map_or(0, |row| row.len());
    if let Some((number, row)) = (1..).zip(rows.iter()).find(|(_, row)| row.len() != width) {
        return Err(row
            .fault(format!(
                "row {number} of the weights has {}, but the rows above it have {width}",
                counted(row.len() as u64, "number")
            ))
            .cure("give a number for every cell"));
    }
    if width == 0 {
        return Err(rows
            .fault("there are no weights")
            .cure("write rows of numbers, such as `[[1, 2], [3, 4]]`"));
    }
    let numbers = rows.iter().flat_map(|row| row.iter()).map(|weight| Some(weight.0));
    let mut weights = Collector::collect(rows.len() * width, numbers, &context.watch)
        .map_err(|error| rows.locate(error))?;
    weights.rounding = weights.rounding.map(|warning| rows.locate(warning));
    Ok(Drawing { weights, ..Drawing::open(rows.len(), width)? })
}
