//! Finds the board in a sheet: right, or refused.
//!
//! `cells` sorts the cells into symbols, numerals and words. A layout (`grid`, or one of the `lists`) narrows a
//! `frame` down to the cells of the board, and `fill` reads those. Where two readings could give different values,
//! the reader stops and offers each as a [`Cure`](crate::Cure): `suspects` does so for whole lines, `symbols` for
//! cells, `likeness` for the layout, and `pairs` for the labels of a list.

mod cells;
mod fill;
mod frame;
mod grid;
mod likeness;
mod lists;
mod pairs;
pub(crate) mod records;
mod suspects;
mod symbols;
mod titles;
mod vocabulary;

use gridflow_reduce::grid_model::{Role, Tile};

use self::cells::Cells;
use self::frame::Frame;
use super::drawing::Drawing;
use super::labels::Axis;
use super::reading::{Layout, Reading};
use super::sheet::Sheet;
use crate::context::Context;
use crate::error::Result;

/// What the rules and the flags tell the table reader.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) reading: &'a Reading,
    /// The tiles that the user named.
    pub(crate) tiles: &'a [Tile],
    /// The side lines that rules name, each with the lines that it has a cell for: a column has one for each row.
    pub(crate) sides: &'a [(Axis, String)],
    /// The lines whose order matters to the rules.
    pub(crate) ordered: &'a [Axis],
    /// How an infinite weight forbids a cell, if the rules seek the least or the most weight.
    pub(crate) infinity: Option<Forbidding>,
    /// Whether the rules treat all numbers alike.
    pub(crate) ignores_weights: bool,
    /// Whether it is settled what is sought.
    pub(crate) has_goal: bool,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Its numbers may be weights or stand for tiles.
    Board,
    /// Its numbers are weights, and its other cells say what is open.
    Weights,
    /// Another board says what is open, so only the numbers count.
    Overlay,
}

#[derive(Clone, Copy)]
pub(crate) struct Forbidding {
    /// Whether it is `-inf` that forbids a cell, as it does where more weight is better.
    pub(crate) is_negative: bool,
    /// What such a cell becomes.
    pub(crate) role: Role,
}

pub(crate) fn read(sheet: &Sheet, request: Request, context: &Context) -> Result<Drawing> {
    let cells = Cells::new(sheet, request.tiles, &context.watch)?;
    let mut frame = Frame::new(&cells, request, context);
    match request.reading.layout {
        None | Some(Layout::Grid) => grid::read(&mut frame),
        Some(Layout::Long) => lists::read_long(&mut frame),
        Some(Layout::Choices) => lists::read_choices(&mut frame),
    }
}
