//! Pictures of answers. `compose` lays the `ground`, the `answer`, the `proof` and the `frame` on a `canvas`.
//! That makes a `scene` of plain shapes, which `svg` and `raster` then draw alike.

mod answer;
mod canvas;
mod compose;
mod families;
mod font;
mod frame;
mod ground;
mod legend;
mod program;
mod proof;
#[cfg(feature = "png")]
mod raster;
mod scene;
mod svg;
#[cfg(feature = "batch")]
mod thumbnail;

use std::io::Write;
use std::path::Path;

use gridflow_reduce::{Options, Segment};

use self::canvas::{Subject, Trace};
pub use self::scene::PicturePart;
#[cfg(feature = "batch")]
pub(crate) use self::thumbnail::thumbnail;
use super::Mark;
use super::places::Tracer;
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
pub struct PictureOptions<'a> {
    /// SVG by default.
    pub format: PictureFormat,
    /// Whether to draw the certificate too. That of an infeasible problem is always drawn.
    pub proof: bool,
    /// The whole picture by default.
    pub part: PicturePart,
    /// Drawing stops at their deadline, or when their monitor is interrupted.
    pub limits: Options<'a>,
}

impl Report {
    /// The answer on its board, as SVG.
    ///
    /// # Errors
    ///
    /// If the problem is a graph file.
    pub fn svg(&self) -> Result<String> {
        let watch = Watch::default();
        svg::document(&self.scene(&PictureOptions::default(), &watch)?, &watch)
    }

    /// Writes a picture of the answer on its board.
    ///
    /// # Errors
    ///
    /// If the problem is a graph file, the time runs out, or `out` fails.
    pub fn draw(&self, options: &PictureOptions, out: &mut dyn Write) -> Result<()> {
        let watch = Watch::new(&options.limits);
        let scene = self.scene(options, &watch)?;
        match options.format {
            PictureFormat::Svg => Ok(out.write_all(svg::document(&scene, &watch)?.as_bytes())?),
            #[cfg(feature = "png")]
            PictureFormat::Png => raster::write(out, &scene, &watch),
        }
    }

    fn scene(&self, options: &PictureOptions, watch: &Watch) -> Result<scene::Scene> {
        if let Some(solved) = self.plain_model() {
            return program::scene(self, solved, options, watch);
        }
        let problem = self.problem().ok_or_else(|| {
            Error::new("a graph file has no board to draw")
                .cure("use `gridflow export --format dot` and Graphviz")
        })?;
        let spread = problem.board().is_listed().then(|| problem.spread()).transpose()?;
        let problem = spread.as_ref().unwrap_or(problem);
        let board = problem.board();
        let tracer = Tracer::new(problem);
        let trace = |segment: &Segment| {
            let family = &problem.rules().lines[segment.family as usize].family;
            Trace { cells: tracer.cells(*segment), is_line: family.step().is_some() }
        };
        let is_shown = options.proof || self.status() == Status::Infeasible;
        let subject = Subject {
            board,
            mark: Mark::of(problem.rules().kind),
            answer: self.answer(),
            proof: self.certificate().filter(|_| is_shown),
            trace: &trace,
            report: Some(self),
        };
        compose::scene(&subject, options.part, watch)
    }
}
