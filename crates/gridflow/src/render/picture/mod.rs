//! Pictures of answers. `compose` makes a scene of plain shapes, which `svg` and `raster` then draw alike.

mod compose;
mod font;
#[cfg(feature = "png")]
mod raster;
mod scene;
mod svg;

use std::io::Write;
use std::path::Path;

use gridflow_reduce::{Certificate, Options, Segment};

use self::compose::{Subject, Trace};
use super::Mark;
use crate::error::{Error, Result};
use crate::report::{Report, Status};
use crate::watch::Watch;

/// A format of pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// SVG.
    #[default]
    Svg,
    /// PNG.
    #[cfg(feature = "png")]
    Png,
}

impl PictureFormat {
    /// The format that a file's extension names.
    ///
    /// # Errors
    ///
    /// If it names none.
    pub fn of(path: &Path) -> Result<PictureFormat> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(PictureFormat::Svg),
            #[cfg(feature = "png")]
            Some("png") => Ok(PictureFormat::Png),
            _ => Err(Error::new(format!("cannot tell the format of the picture `{}`", path.display()))
                .cure("end its name in `.svg` or `.png`")),
        }
    }
}

/// How to draw.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PictureOptions {
    /// SVG by default.
    pub format: PictureFormat,
    /// Whether to draw the certificate too. That of an infeasible problem is always drawn.
    pub proof: bool,
    /// Drawing stops at their deadline, or when their monitor is interrupted.
    pub limits: Options,
}

impl Report {
    /// The answer on its board, as SVG.
    ///
    /// # Errors
    ///
    /// If the problem is a graph file.
    pub fn svg(&self) -> Result<String> {
        let watch = Watch::default();
        svg::document(&self.scene(false, &watch)?, &watch)
    }

    /// Writes a picture of the answer on its board.
    ///
    /// # Errors
    ///
    /// If the problem is a graph file, the time runs out, or `out` fails.
    pub fn draw(&self, options: &PictureOptions, out: &mut dyn Write) -> Result<()> {
        let watch = Watch::new(&options.limits);
        let scene = self.scene(options.proof, &watch)?;
        match options.format {
            PictureFormat::Svg => Ok(out.write_all(svg::document(&scene, &watch)?.as_bytes())?),
            #[cfg(feature = "png")]
            PictureFormat::Png => raster::write(out, &scene, &watch),
        }
    }

    fn scene(&self, with_proof: bool, watch: &Watch) -> Result<scene::Scene> {
        let problem = self.problem().ok_or_else(|| {
            Error::new("a graph file has no board to draw")
                .cure("use `gridflow export --format dot` and Graphviz")
        })?;
        let board = problem.board();
        let trace = |segment: &Segment| {
            let family = &problem.rules().lines[segment.family as usize].family;
            Trace { cells: family.cells(board, segment.start).collect(), is_line: family.step().is_some() }
        };
        let is_shown = with_proof || self.status() == Status::Infeasible;
        let subject = Subject {
            board,
            mark: Mark::of(problem.rules().kind),
            answer: self.answer(),
            proof: self.certificate().filter(|&proof| is_shown && *proof != Certificate::Search),
            trace: &trace,
            report: Some(self),
        };
        compose::scene(&subject, watch)
    }
}

/// A small picture without words, from a batch's log alone. `None` if the record holds no board.
#[cfg(feature = "batch")]
pub(crate) fn thumbnail(record: &crate::report::record::Record) -> Option<String> {
    use gridflow_reduce::Kind;
    use gridflow_reduce::grid_model::{Board, Cell};

    use crate::report::{board, places};

    let board_of_roles = Board::from_rows(record.board.as_ref()?).ok().filter(|board| !board.is_empty())?;
    let (rows, columns) = (board_of_roles.rows(), board_of_roles.columns());
    let answer = board::answers(record).pop().and_then(|(_, answer)| answer.ok());
    let shortage = record.certificate.as_ref().filter(|_| record.status == Status::Infeasible);
    let [need, allow] = shortage.map_or([&None, &None], |proof| [&proof.need, &proof.allow]);
    // The rules are not at hand, so a segment is drawn from its own step and length.
    let trace = |wanted: &Segment| {
        let mut described = [&record.segments, need, allow].into_iter().flatten().flatten();
        let run = described.find(|segment| places::segment(segment) == *wanted);
        let ([down, right], length) = run.and_then(|run| run.step.zip(run.length)).unwrap_or_default();
        let along = |from: u32, by: i32, steps: u32, size: u32| {
            (i64::from(from) + i64::from(by) * i64::from(steps)).rem_euclid(size.into()) as u32
        };
        let at = |steps| Cell {
            row: along(wanted.start.row, down, steps, rows),
            column: along(wanted.start.column, right, steps, columns),
        };
        Trace { cells: (0..length.min(rows * columns)).map(at).collect(), is_line: true }
    };
    let [need, allow] = [need, allow].map(|list| list.iter().flatten().map(places::segment).collect());
    let proof = shortage.map(|proof| match &proof.cells {
        Some(chain) => Certificate::Chain(places::cells(chain)),
        None => Certificate::Shortage { need, allow },
    });
    let subject = Subject {
        board: &board_of_roles,
        mark: record.kind.as_deref().and_then(Kind::from_name).map_or(Mark::Area, Mark::of),
        answer: answer.as_ref(),
        proof: proof.as_ref(),
        trace: &trace,
        report: None,
    };
    let watch = Watch::default();
    svg::document(&compose::scene(&subject, &watch).ok()?, &watch).ok()
}
