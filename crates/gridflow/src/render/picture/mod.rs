//! Pictures of answers. `compose` makes a scene of plain shapes, which `svg` and `raster` then draw alike.

mod compose;
mod raster;
mod scene;
mod svg;

use std::io::Write;
use std::path::Path;

use gridflow_reduce::Problem;
use gridflow_reduce::grid_model::Board;

use self::compose::Subject;
use crate::error::{Error, Result};
use crate::report::Report;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Svg,
    Png,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Format> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Format::Svg),
            Some("png") => Ok(Format::Png),
            _ => Err(Error::new(format!("cannot tell the format of the picture `{}`", path.display()))
                .cure("end its name in `.svg` or `.png`")),
        }
    }
}

pub(crate) fn write(
    out: &mut dyn Write,
    format: Format,
    problem: &Problem,
    report: &Report,
    with_proof: bool,
) -> Result<()> {
    let scene =
        compose::scene(&Subject { board: problem.board(), problem: Some(problem), report, with_proof });
    match format {
        Format::Svg => Ok(out.write_all(svg::document(&scene).as_bytes())?),
        Format::Png => raster::write(out, &scene),
    }
}

/// A small picture without words, from a batch's result alone. `None` if the result holds no board.
pub(crate) fn thumbnail(report: &Report) -> Option<String> {
    let board = Board::from_rows(report.board.as_ref()?).ok().filter(|board| !board.is_empty())?;
    Some(svg::document(&compose::scene(&Subject { board: &board, problem: None, report, with_proof: false })))
}
