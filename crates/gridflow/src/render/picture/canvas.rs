//! What is drawn, and the strokes that every layer of a picture uses.
//!
//! A large board has only a few pixels for each cell, so there a stroke colours whole cells and adds no shape.

use gridflow_reduce::grid_model::{Board, Cell, Step};
use gridflow_reduce::{Answer, Certificate, Problem, Segment};

use super::font::text_width;
use super::scene::{Anchor, Colour, Point, Scene, Shape, faded};
use crate::formats::labels::Axis;
use crate::render::Mark;
use crate::report::Report;
use crate::watch::Watch;

/// The fewest pixels for a cell that has shapes, one that has grid lines and small signs, and one that has numbers.
const DETAILED: u32 = 8;
const FINE: u32 = 16;
const LETTERED: u32 = 24;

pub(super) struct Subject<'a> {
    pub(super) board: &'a Board,
    pub(super) mark: Mark,
    pub(super) answer: Option<&'a Answer>,
    pub(super) proof: Option<&'a Certificate>,
    pub(super) trace: &'a dyn Fn(&Segment) -> Trace,
    /// Absent for a thumbnail, which has no weights, labels or caption.
    pub(super) report: Option<&'a Report>,
}

impl<'a> Subject<'a> {
    pub(super) fn problem(&self) -> Option<&'a Problem> {
        self.report?.problem()
    }
}

/// The cells of a segment.
pub(super) struct Trace {
    pub(super) cells: Vec<Cell>,
    pub(super) is_line: bool,
}

/// A small sample of a mark, for the legend.
#[derive(Clone, PartialEq)]
pub(super) enum Swatch {
    /// Cells of these colours, side by side.
    Fills(Vec<Colour>),
    Disc(Colour),
    /// With its width, as a share of a cell.
    Line(Colour, f32),
    Outline(Colour),
    Sign(&'static str, Colour),
    None,
}

/// A text for each row or column, in the margin to its right or below it.
pub(super) struct Track {
    pub(super) axis: Axis,
    pub(super) heading: &'static str,
    pub(super) texts: Vec<String>,
    pub(super) colour: Colour,
}

pub(super) struct Canvas<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) board: &'a Board,
    pub(super) watch: &'a Watch,
    pub(super) scene: Scene,
    pub(super) legend: Vec<(Swatch, String)>,
    pub(super) tracks: Vec<Track>,
    /// How far the bands of groups reach beyond the board, on its left and above it.
    pub(super) bands: Point,
    /// What is in the middle of each cell. Empty if the cells are too small for numbers.
    pub(super) middles: Vec<Middle>,
    /// Whether regions or blocks colour the cells.
    pub(super) has_patches: bool,
    tints: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Middle {
    Free,
    Dark,
    Taken,
}

#[derive(Clone, Copy)]
pub(super) enum Corner {
    TopLeft,
    BottomLeft,
    BottomRight,
}

pub(super) fn centre(cell: Cell) -> Point {
    [cell.column as f32 + 0.5, cell.row as f32 + 0.5]
}

/// The point so far from a cell's centre, in the direction of a step.
pub(super) fn towards(cell: Cell, step: Step, distance: f32) -> Point {
    let ([x, y], longer) =
        (centre(cell), step.down.unsigned_abs().max(step.right.unsigned_abs()).max(1) as f32);
    [x + distance * step.right as f32 / longer, y + distance * step.down as f32 / longer]
}

/// The ends of the side that an orthogonal step from a cell crosses, moved into the cell by `inset`.
pub(super) fn side(cell: Cell, step: Step, inset: f32) -> Vec<Point> {
    let ([x, y], half) = (towards(cell, step, 0.5 - inset), 0.5 - inset);
    let (across, down) = (half * step.down.abs() as f32, half * step.right.abs() as f32);
    vec![[x - across, y - down], [x + across, y + down]]
}

impl<'a> Canvas<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, scene: Scene, watch: &'a Watch) -> Self {
        let board = subject.board;
        let middles = vec![Middle::Free; if scene.scale >= LETTERED { board.len() } else { 0 }];
        Canvas {
            subject,
            board,
            watch,
            scene,
            legend: Vec::new(),
            tracks: Vec::new(),
            bands: [0.0; 2],
            middles,
            has_patches: false,
            tints: 0,
        }
    }

    pub(super) fn is_detailed(&self) -> bool {
        self.scene.scale >= DETAILED
    }

    pub(super) fn is_fine(&self) -> bool {
        self.scene.scale >= FINE
    }

    pub(super) fn is_lettered(&self) -> bool {
        self.scene.scale >= LETTERED
    }

    /// A pixel, in cells.
    pub(super) fn hair(&self) -> f32 {
        1.0 / self.scene.scale as f32
    }

    /// A count that rises with everything that is drawn.
    pub(super) fn strokes(&self) -> usize {
        self.scene.shapes.len() + self.tints + self.tracks.len()
    }

    /// Adds a line to the legend, once. Where marks colour whole cells, so does their sample.
    pub(super) fn key(&mut self, swatch: Swatch, meaning: impl Into<String>) {
        let swatch = match swatch {
            Swatch::Disc(colour) | Swatch::Line(colour, _) | Swatch::Outline(colour)
                if !self.is_detailed() =>
            {
                Swatch::Fills(vec![faded(colour, 255)])
            }
            Swatch::Disc(_)
            | Swatch::Line(..)
            | Swatch::Outline(_)
            | Swatch::Fills(_)
            | Swatch::Sign(..)
            | Swatch::None => swatch,
        };
        let key = (swatch, meaning.into());
        if !self.legend.contains(&key) {
            self.legend.push(key);
        }
    }

    /// A log may be damaged, so places off the board are passed over.
    pub(super) fn tint(&mut self, at: Cell, colour: Colour) {
        if self.board.contains(at) {
            self.scene.ground[self.board.index(at)] = faded(colour, 255);
            self.tints += 1;
        }
    }

    pub(super) fn occupy(&mut self, at: Cell, middle: Middle) {
        if self.board.contains(at)
            && let Some(own) = self.middles.get_mut(self.board.index(at))
        {
            *own = if *own == Middle::Free { middle } else { Middle::Taken };
        }
    }

    pub(super) fn disc(&mut self, at: Cell, radius: f32, colour: Colour) {
        if self.is_detailed() {
            self.scene.shapes.push(Shape::Disc { centre: centre(at), radius, colour });
        } else {
            self.tint(at, colour);
        }
    }

    pub(super) fn block(&mut self, corner: Point, size: Point, colour: Colour) {
        self.scene.shapes.push(Shape::Block { corner, size, colour });
    }

    pub(super) fn line(&mut self, points: Vec<Point>, width: f32, colour: Colour) {
        self.scene.shapes.push(Shape::Line { points, width, colour });
    }

    pub(super) fn text(&mut self, at: Point, height: f32, anchor: Anchor, text: String, colour: Colour) {
        self.scene.shapes.push(Shape::Text { at, height, anchor, text, colour });
    }

    /// Centred text that shrinks to fit a width.
    pub(super) fn fitted(&mut self, at: Point, [width, height]: Point, text: String, colour: Colour) {
        self.text(at, height.min(width / text_width(&text)), Anchor::Middle, text, colour);
    }

    /// The head of an arrow that points along a step.
    pub(super) fn arrowhead(&mut self, [x, y]: Point, step: Step, width: f32, colour: Colour) {
        let length = (step.down as f32).hypot(step.right as f32).max(1.0);
        let (across, down) = (0.13 * step.right as f32 / length, 0.13 * step.down as f32 / length);
        self.line(
            vec![[x - across - down, y - down + across], [x, y], [x - across + down, y - down - across]],
            width,
            colour,
        );
    }

    /// A line through cells, moved aside by `shift`. It breaks where it wraps round the board.
    pub(super) fn strand(&mut self, cells: &[Cell], shift: Point, width: f32, colour: Colour) {
        for &at in cells {
            if !self.is_detailed() {
                self.tint(at, colour);
            } else if colour[3] > 150 {
                self.occupy(at, Middle::Taken);
            }
        }
        if !self.is_detailed() {
            return;
        }
        let board = self.board;
        let may_wrap = self.subject.problem().is_none() || board.wrap() != Default::default();
        let is_near = |a: u32, b: u32, size: u32| a.abs_diff(b) <= (size / 2).max(2);
        let is_joined = |a: &Cell, b: &Cell| {
            !may_wrap || (is_near(a.row, b.row, board.rows()) && is_near(a.column, b.column, board.columns()))
        };
        let point = |&at: &Cell| [centre(at)[0] + shift[0], centre(at)[1] + shift[1]];
        for part in cells.chunk_by(is_joined) {
            match part {
                [alone] => {
                    self.scene.shapes.push(Shape::Disc { centre: point(alone), radius: width / 2.0, colour })
                }
                _ => self.line(part.iter().map(point).collect(), width, colour),
            }
        }
    }

    /// A band along a line, or a disc on each cell of a region. Returns the cells.
    pub(super) fn segment(
        &mut self,
        segment: &Segment,
        width: f32,
        colour: Colour,
    ) -> crate::Result<Vec<Cell>> {
        let Trace { cells, is_line } = (self.subject.trace)(segment);
        if is_line {
            self.strand(&cells, [0.0; 2], width, colour);
        } else {
            for &at in &cells {
                self.disc(at, (width * 0.6).min(0.44), colour);
                if colour[3] > 150 {
                    self.occupy(at, Middle::Taken);
                }
            }
        }
        self.watch.tick(cells.len())?;
        Ok(cells)
    }

    /// A line on the side that a step crosses. Without room for that, the cell is coloured.
    pub(super) fn rail(&mut self, at: Cell, step: Step, width: f32, colour: Colour) {
        if self.is_detailed() { self.line(side(at, step, 0.0), width, colour) } else { self.tint(at, colour) }
    }

    /// Small text on a patch of its own, in a corner of a cell.
    pub(super) fn tag(&mut self, at: Cell, corner: Corner, text: String, patch: Colour, colour: Colour) {
        let height = (0.8 / text_width(&text)).min(0.24);
        let size = [text_width(&text) * height + 0.05, height];
        let (left, top) = (at.column as f32, at.row as f32);
        let corner = match corner {
            Corner::TopLeft => [left + 0.03, top + 0.03],
            Corner::BottomLeft => [left + 0.03, top + 0.97 - height],
            Corner::BottomRight => [left + 0.97 - size[0], top + 0.97 - height],
        };
        self.block(corner, size, patch);
        self.text(
            [corner[0] + size[0] / 2.0, corner[1] + height / 2.0],
            height,
            Anchor::Middle,
            text,
            colour,
        );
    }
}
