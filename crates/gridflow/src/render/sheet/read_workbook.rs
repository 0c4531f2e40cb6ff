//! Which sheet of a workbook holds the answer.

use gridflow_reduce::grid_model::Board;

use super::finder::{Finder, Marks};
use super::handout::VERSION;
use super::marks::{LIST_NAME, ROTA_NAME, SHEET_NAME};
use crate::error::{Error, Result};
use crate::formats::file::File;
use crate::formats::sheet::Sheet;
use crate::formats::workbook;
use crate::watch::Watch;

/// An answer leaves most of its board empty. Titles, totals and notes stand around it.
fn room(board: Option<&Board>) -> u64 {
    board.map_or(0, |board| (u64::from(board.rows()) + 64) * (u64::from(board.columns()) + 64))
}

/// The sheet of the name that it was written under, or else the only one.
pub(super) fn answer_sheet(file: &File, board: Option<&Board>, watch: &Watch) -> Result<Sheet> {
    let read = |wanted| workbook::read(&file.name, &file.bytes, wanted, room(board), watch);
    read(Some(SHEET_NAME)).or_else(|_| read(None)).map_err(|error| match error.help() {
        Some(cure) if cure.contains("--input-sheet") => {
            error.cure(format!("name the one to check `{SHEET_NAME}`"))
        }
        _ => error,
    })
}

/// Where the answer is on two sheets that differ, the one that was edited counts.
pub(super) fn marks(file: &File, finder: &Finder, watch: &Watch) -> Result<Marks> {
    let board = Some(finder.problem.board());
    let named =
        |name: &'static str| match workbook::read(&file.name, &file.bytes, Some(name), room(board), watch) {
            Ok(sheet) => Ok(Some((name, sheet))),
            Err(error) if error.message().contains("no sheet named") => Ok(None),
            Err(error) => Err(error),
        };
    let handout = match named(ROTA_NAME)? {
        None => named(LIST_NAME)?,
        rota => rota,
    };
    let Some((name, handout)) = handout.filter(|(_, sheet)| finder.recognises(sheet)) else {
        return finder.marks(&answer_sheet(file, board, watch)?, watch);
    };
    let on_handout = finder.marks(&handout, watch)?;
    let Some((_, grid)) = named(SHEET_NAME)? else { return Ok(on_handout) };
    let on_grid = finder.marks(&grid, watch)?;

    let cells =
        (0..handout.height()).flat_map(|row| (0..handout.length(row)).map(move |column| (row, column)));
    let written = cells.map(|(row, column)| handout.cell(row, column)).find(|text| text.starts_with(VERSION));
    let is_as_written = |marks: &Marks| written == Some(&finder.version(marks));
    if is_as_written(&on_handout) {
        return Ok(on_grid);
    }
    if is_as_written(&on_grid) || on_grid.entries == on_handout.entries {
        return Ok(on_handout);
    }
    Err(Error::new(format!(
        "the sheets `{SHEET_NAME}` and `{name}` differ, and either may be the one that is meant"
    ))
    .cure("delete the one that is out of date"))
}
