//! Finds the board in a sheet.
//!
//! `cells` sorts the cells into symbols, numerals and words. A layout (`grid`, or one of the `lists`) then narrows a
//! `frame` down to the cells of the board, and `fill` reads those. Whatever is left out is named in the one line that
//! describes the reading, and `guards` and `warnings` question what is left in.

mod cells;
mod fill;
mod frame;
mod grid;
mod guards;
mod likeness;
mod lists;
mod pairs;
#[allow(dead_code, reason = "models are about to read their data with it")]
pub(crate) mod records;
mod request;
mod short;
mod titles;
mod vocabulary;
mod warnings;

use self::cells::Cells;
use self::frame::Frame;
pub(crate) use self::request::{Forbidding, Request};
use super::drawing::Drawing;
use super::reading::Layout;
use super::sheet::Sheet;
use crate::context::Context;
use crate::error::Result;

pub(crate) fn read(sheet: &Sheet, request: Request, context: &Context) -> Result<Drawing> {
    let cells = Cells::new(sheet, request.tiles, &context.watch)?;
    let mut frame = Frame::new(&cells, request, context);
    let (mut drawing, is_ranked) = match request.reading.layout {
        None | Some(Layout::Grid) => return grid::read(&mut frame),
        Some(Layout::Long) => (lists::read_long(&mut frame)?, false),
        Some(Layout::Choices) => (lists::read_choices(&mut frame)?, true),
    };
    drawing.margins.list.get_or_insert_default().is_ranked = is_ranked;
    Ok(drawing)
}
