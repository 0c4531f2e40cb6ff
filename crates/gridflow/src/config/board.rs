//! Finds what a problem file is about: a board from one of its sources with its weights, or a graph.

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::Role;

use super::keys::Picture;
use super::value::{At, Decimal};
use super::{Config, RULE_KEYS, relative};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::formats::drawing::{self, Drawing};
use crate::formats::file::{File, cell_count};
use crate::formats::graph::Graph;
use crate::formats::reading::{Format, Reading};
use crate::formats::text::{self, Line};
use crate::formats::{Content, read_graph, table};

/// The rows of a drawing in a TOML file, each with its place there.
pub(super) fn rows(picture: &At<Picture>) -> Vec<Line<'_>> {
    let texts: Vec<_> = match &picture.value {
        Picture::Whole(whole) => vec![(whole, &picture.span)],
        Picture::Rows(rows) => rows.iter().map(|row| (&row.value, &row.span)).collect(),
    };
    let mut rows = Vec::new();
    for (content, span) in texts {
        // With escapes in it, the text is not in the file as it is, and its whole span must do.
        let offset = picture.file.content[span.clone()].find(content.as_str());
        let lines = text::lines(content, span.start + offset.unwrap_or(0));
        rows.extend(
            lines.map(|line| if offset.is_some() { line } else { Line { span: span.clone(), ..line } }),
        );
    }
    rows
}

/// What a problem is about.
#[allow(clippy::large_enum_variant, reason = "there is one for each problem")]
pub(crate) enum Source {
    Drawing(Drawing),
    Graph(Graph),
}

impl Config {
    /// The board or graph, or `None` if the file is only a variant. `flags` override the file's `read`.
    pub(crate) fn take_source(&mut self, flags: &Reading, context: &mut Context) -> Result<Option<Source>> {
        let keys = &self.keys;
        let reading = super::read::reading(keys.read.as_deref(), flags)?;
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
                (None, Some(expect)) => {
                    return Err(expect
                        .fault("there is a value to expect, but no board")
                        .cure("add `board`, `board-file`, `size` or `weights`"));
                }
                (None, None) => return Ok(None),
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
        )
    }

    fn graph(&self, path: &At<String>, reading: &Reading, context: &mut Context) -> Result<Source> {
        if let Some(key) = self.keys.given().find(|key| RULE_KEYS.contains(key) || key.starts_with("weights"))
        {
            return Err(key.fault(format!("a graph file has no use for `{}`", *key)).cure("remove it"));
        }
        match self.content(path, reading, context)? {
            Content::Text(format, text) => read_graph(format, &text, reading, context).map(Source::Graph),
            Content::Image(_) => {
                Err(path.fault("this is an image, not a graph").cure("name it with `board-file`"))
            }
        }
    }

    fn drawing(&self, reading: &Reading, context: &mut Context) -> Result<Option<Drawing>> {
        let keys = &self.keys;
        if keys.board_file.is_none() {
            reading.suits(Format::Board)?;
        }
        let board = match (&keys.board, &keys.board_file, &keys.size) {
            (Some(board), ..) => Some(
                drawing::read(&board.file, rows(board).into_iter(), drawing::has_digit_symbols(&self.tiles))
                    .map_err(|error| board.locate(error))?,
            ),
            (_, Some(path), _) => Some(
                self.content(path, reading, context)?
                    .drawing(&self.tiles, reading, context)
                    .map_err(|error| path.locate(error))?,
            ),
            (.., Some(size)) => match cell_count(size[0], size[1]).map_err(|error| size.locate(error))? {
                0 => {
                    return Err(size
                        .fault("a board needs at least one row and one column")
                        .cure("write `[rows, columns]`"));
                }
                _ => Some(Drawing::open(size[0] as usize, size[1] as usize)?),
            },
            _ => None,
        };
        let (weights, place) = match (&keys.weights, &keys.weights_file) {
            (Some(_), Some(path)) => {
                return Err(path
                    .fault("`weights` and `weights-file` both give the weights")
                    .cure("keep one of them"));
            }
            (Some(rows), None) => (listed_weights(rows)?, rows.place()),
            (None, Some(path)) => {
                match self.content(path, &Reading { format: None, ..reading.clone() }, context)? {
                    Content::Text(format, text) => {
                        (table::read(&text, format, reading, &self.tiles, false)?, path.place())
                    }
                    Content::Image(_) => {
                        return Err(path
                            .fault("this is an image, not a table")
                            .cure("give the weights as CSV"));
                    }
                }
            }
            (None, None) => return Ok(board),
        };
        let Some(board) = board else { return Ok(Some(weights)) };
        self.overlay(board, weights).map(Some).map_err(|error| place.locate(error))
    }

    fn overlay(&self, mut board: Drawing, weights: Drawing) -> Result<Drawing> {
        if (board.rows, board.columns) != (weights.rows, weights.columns) {
            let cause = format!(
                "the weights have {} rows of {}, but the board has {} rows of {}",
                weights.rows, weights.columns, board.rows, board.columns
            );
            return Err(Error::new(cause).cure("give a number for every cell, walls too"));
        }
        let needs_weight = |code: u8| {
            self.tile_of(&board.symbols[usize::from(code)])
                .is_some_and(|(tile, _)| matches!(tile.role, Role::Open | Role::Fixed))
        };
        let number = |index: usize| weights.numbers.get(index).copied().flatten();
        if let Some(index) =
            (0..board.codes.len()).find(|&index| number(index).is_none() && needs_weight(board.codes[index]))
        {
            let cause = format!(
                "row {}, column {} has no weight",
                index / board.columns + 1,
                index % board.columns + 1
            );
            return Err(Error::new(cause).cure("give a number for every open cell"));
        }
        for (own, others) in
            [(&mut board.row_labels, weights.row_labels), (&mut board.column_labels, weights.column_labels)]
        {
            if let Some((own, other)) = own.iter().zip(&others).find(|(own, other)| own != other) {
                return Err(Error::new(format!(
                    "the board has the label `{own}` where the weights have `{other}`"
                ))
                .cure("put both tables in the same order"));
            }
            if own.is_empty() {
                *own = others;
            }
        }
        Ok(Drawing { numbers: weights.numbers, ..board })
    }
}

fn listed_weights(rows: &At<Vec<At<Vec<Decimal>>>>) -> Result<Drawing> {
    let width = rows.first().map_or(0, |row| row.len());
    if let Some((number, row)) = (1..).zip(rows.iter()).find(|(_, row)| row.len() != width) {
        return Err(row
            .fault(format!(
                "row {number} of the weights has {} numbers, but the rows above it have {width}",
                row.len()
            ))
            .cure("give a number for every cell"));
    }
    if width == 0 {
        return Err(rows
            .fault("there are no weights")
            .cure("write rows of numbers, such as `[[1, 2], [3, 4]]`"));
    }
    let numbers: Vec<Option<Number>> =
        rows.iter().flat_map(|row| row.iter()).map(|weight| Some(weight.0)).collect();
    Ok(Drawing { numbers, ..Drawing::open(rows.len(), width)? })
}
