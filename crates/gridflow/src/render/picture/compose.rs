//! Turns a board and its result into a scene.
//!
//! A large board has only a few pixels for each cell, so there the answer colours whole cells and adds no shapes.

use gridflow_reduce::grid_model::{Board, Role, Step};
use gridflow_reduce::{Number, Problem};

use super::raster::text_width;
use super::scene::{
    Anchor, BLUE, Colour, GREEN, INK, ORANGE, PURPLE, Point, SKY, Scene, Shape, VERMILION, WHITE, YELLOW,
    faded,
};
use crate::error::{excerpt, printable};
use crate::render::text::conclusion;
use crate::report::board::{cell, place};
use crate::report::{Certificate, End, Place, Report, Segment, Status};

const WALL: Colour = [64, 70, 82, 255];
const GAP: Colour = [214, 220, 226, 255];
const GRID: Colour = [184, 190, 198, 255];
const ALWAYS: Colour = [250, 240, 150, 255];
const NEVER: Colour = [238, 238, 238, 255];
const PROOF: Colour = VERMILION;
const STRANDS: [Colour; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW];

/// The pixels that the longer side of a board may take, and the fewest for a cell that has shapes.
const SIDE: u32 = 1600;
const DETAILED: u32 = 8;

pub(super) struct Subject<'a> {
    pub(super) board: &'a Board,
    /// Absent for a thumbnail, which has no weights, labels or caption.
    pub(super) problem: Option<&'a Problem>,
    pub(super) report: &'a Report,
    pub(super) with_proof: bool,
}

struct Painter<'a> {
    subject: &'a Subject<'a>,
    scene: Scene,
}

fn centre([row, column]: Place) -> Point {
    [column as f32 + 0.5, row as f32 + 0.5]
}

pub(super) fn scene(subject: &Subject) -> Scene {
    let (board, report) = (subject.board, subject.report);
    let ground = board.cells().map(|at| match board.role(at) {
        Role::Wall => WALL,
        Role::Gap => GAP,
        _ => WHITE,
    });
    let scene = Scene {
        title: printable(&report.name),
        scale: (SIDE / board.rows().max(board.columns())).clamp(1, 44),
        origin: [-0.1; 2],
        size: [board.columns() as f32 + 0.2, board.rows() as f32 + 0.2],
        ground: ground.collect(),
        columns: board.columns() as usize,
        shapes: Vec::new(),
    };
    let mut painter = Painter { subject, scene };
    report.always.iter().flatten().for_each(|&at| painter.tint(at, ALWAYS));
    report.never.iter().flatten().for_each(|&at| painter.tint(at, NEVER));
    painter.grid();
    let proof =
        report.certificate.as_ref().filter(|_| subject.with_proof || report.status == Status::Infeasible);
    proof.into_iter().for_each(|proof| painter.proof_below(proof));
    painter.answer();
    painter.terminals();
    proof.into_iter().for_each(|proof| painter.proof_above(proof));
    if let Some(problem) = subject.problem {
        painter.weights(problem);
        painter.frame(problem, proof.is_some_and(|proof| !proof.is_search()));
    }
    painter.scene
}

impl Painter<'_> {
    fn is_detailed(&self) -> bool {
        self.scene.scale >= DETAILED
    }

    /// A log may be damaged, so places off the board are passed over.
    fn tint(&mut self, at: Place, colour: Colour) {
        if self.subject.board.contains(cell(at)) {
            self.scene.ground[self.subject.board.index(cell(at))] = colour;
        }
    }

    fn disc(&mut self, at: Place, radius: f32, colour: Colour) {
        if self.is_detailed() {
            self.scene.shapes.push(Shape::Disc { centre: centre(at), radius, colour })
        } else {
            self.tint(at, colour)
        }
    }

    fn line(&mut self, points: Vec<Point>, width: f32, colour: Colour) {
        self.scene.shapes.push(Shape::Line { points, width, colour });
    }

    fn text(&mut self, at: Point, height: f32, anchor: Anchor, text: String, colour: Colour) {
        self.scene.shapes.push(Shape::Text { at, height, anchor, text, colour });
    }

    /// A line through cells. It breaks where it wraps round the board.
    fn strand(&mut self, cells: &[Place], width: f32, colour: Colour) {
        if !self.is_detailed() {
            return cells.iter().for_each(|&at| self.tint(at, faded(colour, 255)));
        }
        let board = self.subject.board;
        let may_wrap = self.subject.problem.is_none() || board.wrap() != Default::default();
        let is_near = |a: u32, b: u32, size: u32| a.abs_diff(b) <= (size / 2).max(2);
        for part in cells.chunk_by(|a, b| {
            !may_wrap || (is_near(a[0], b[0], board.rows()) && is_near(a[1], b[1], board.columns()))
        }) {
            match *part {
                [alone] => self.disc(alone, width / 2.0, colour),
                _ => self.line(part.iter().copied().map(centre).collect(), width, colour),
            }
        }
    }

    fn segment(&mut self, segment: &Segment, width: f32, colour: Colour) {
        let board = self.subject.board;
        if let (Some([down, right]), Some(length)) = (segment.step, segment.length) {
            let along = |from: u32, by: i32, steps: u32, size: u32| {
                (i64::from(from) + i64::from(by) * i64::from(steps)).rem_euclid(size.into()) as u32
            };
            let at = |steps| {
                [
                    along(segment.start[0], down, steps, board.rows()),
                    along(segment.start[1], right, steps, board.columns()),
                ]
            };
            self.strand(&(0..length.min(board.len() as u32)).map(at).collect::<Vec<_>>(), width, colour);
        } else if let Some(problem) = self.subject.problem {
            let region =
                problem.rules().lines[segment.family as usize].family.cells(board, cell(segment.start));
            region.for_each(|at| self.disc(place(at), width * 0.6, colour));
        }
    }

    fn grid(&mut self) {
        let (board, hair) = (self.subject.board, 1.0 / self.scene.scale as f32);
        let (width, height) = (board.columns() as f32, board.rows() as f32);
        if self.scene.scale < 2 * DETAILED {
            return;
        }
        (1..board.rows()).for_each(|row| self.line(vec![[0.0, row as f32], [width, row as f32]], hair, GRID));
        (1..board.columns())
            .for_each(|column| self.line(vec![[column as f32, 0.0], [column as f32, height]], hair, GRID));
        self.line(
            vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]],
            2.0 * hair,
            WALL,
        );
        for numbers in self
            .subject
            .problem
            .iter()
            .flat_map(|problem| &problem.rules().lines)
            .filter_map(|lines| lines.family.region_numbers())
        {
            for (at, step) in board.cells().flat_map(|at| [(at, Step::ROW), (at, Step::COLUMN)]) {
                if board
                    .step(at, step)
                    .is_some_and(|next| numbers[board.index(next)] != numbers[board.index(at)])
                {
                    let far = [at.column as f32 + 1.0, at.row as f32 + 1.0];
                    self.line(
                        vec![[far[0] - step.down as f32, far[1] - step.right as f32], far],
                        2.5 * hair,
                        WALL,
                    );
                }
            }
        }
        for &at in self.subject.report.never.iter().flatten() {
            let [x, y] = centre(at);
            [-0.08, 0.08].into_iter().for_each(|tilt| {
                self.line(vec![[x + 0.22, y + 0.3 - tilt], [x + 0.38, y + 0.3 + tilt]], 0.04, WALL)
            });
        }
    }

    fn answer(&mut self) {
        let (board, report) = (self.subject.board, self.subject.report);
        for &at in report.cells.iter().flatten().filter(|&&at| board.contains(cell(at))) {
            let ([x, y], is_fixed) = (centre(at), board.role(cell(at)) == Role::Fixed);
            match report.kind.as_deref() {
                Some("place") => self.disc(at, 0.36, if is_fixed { INK } else { BLUE }),
                _ if self.is_detailed() => self.scene.shapes.push(Shape::Block {
                    corner: [x - 0.43, y - 0.43],
                    size: [0.86; 2],
                    colour: if is_fixed { INK } else { BLUE },
                }),
                _ => self.tint(at, BLUE),
            }
        }
        for segment in report.segments.iter().flatten() {
            self.segment(segment, 0.5, faded(STRANDS[segment.family as usize % STRANDS.len()], 200));
        }
        for ends in report.pairs.iter().flatten() {
            if let [End::Cell(a), End::Cell(b)] = *ends {
                let is_domino = a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1])) == 1;
                let colour = if a[0] == b[0] {
                    BLUE
                } else if a[1] == b[1] {
                    ORANGE
                } else {
                    GREEN
                };
                self.strand(&[a, b], if is_domino { 0.74 } else { 0.12 }, colour);
                if self.is_detailed() {
                    [a, b].into_iter().for_each(|end| {
                        if is_domino { self.disc(end, 0.1, WHITE) } else { self.disc(end, 0.2, colour) }
                    });
                }
            }
        }
        for (walk, &colour) in report.paths.iter().flatten().zip(STRANDS[..5].iter().cycle()) {
            self.strand(walk, 0.28, colour);
            self.way_out(walk, colour);
        }
        for (&[row, column, height, width], &colour) in
            report.rectangles.iter().flatten().zip(STRANDS.iter().cycle())
        {
            if self.is_detailed() {
                let (corner, size) =
                    ([column as f32 + 0.07, row as f32 + 0.07], [width as f32 - 0.14, height as f32 - 0.14]);
                self.scene.shapes.push(Shape::Block { corner, size, colour: faded(colour, 215) });
            } else {
                let within = |from: u32, length: u32, size: u32| from..from.saturating_add(length).min(size);
                within(row, height, board.rows()).for_each(|row| {
                    within(column, width, board.columns()).for_each(|column| self.tint([row, column], colour))
                });
            }
        }
    }

    /// The last step of a walk that leaves the board.
    fn way_out(&mut self, walk: &[Place], colour: Colour) {
        let (board, moves) =
            (self.subject.board, self.subject.problem.map_or(&[][..], |problem| &problem.rules().moves));
        let Some(&last) = walk.last().filter(|&&last| {
            self.is_detailed() && board.contains(cell(last)) && board.role(cell(last)) != Role::Sink
        }) else {
            return;
        };
        if let Some(step) = moves.iter().find(|&&step| board.step(cell(last), step).is_none()) {
            let [x, y] = centre(last);
            self.line(
                vec![[x, y], [x + 0.6 * step.right.signum() as f32, y + 0.6 * step.down.signum() as f32]],
                0.28,
                colour,
            );
        }
    }

    fn terminals(&mut self) {
        let board = self.subject.board;
        let is_unsolved = self.subject.report.cells.is_none();
        for at in board.cells() {
            let (letter, colour) = match board.role(at) {
                Role::Source => ("S", GREEN),
                Role::Sink => ("T", INK),
                Role::Fixed if is_unsolved => ("", INK),
                _ => continue,
            };
            self.disc(place(at), 0.36, colour);
            if self.is_detailed() && !letter.is_empty() {
                self.text(centre(place(at)), 0.45, Anchor::Middle, letter.into(), WHITE);
            }
        }
    }

    fn proof_below(&mut self, proof: &Certificate) {
        for segment in [&proof.segments, &proof.need, &proof.allow].into_iter().flatten().flatten() {
            let colour = if self.is_detailed() { faded(PROOF, 110) } else { ORANGE };
            self.segment(segment, 0.84, colour);
        }
    }

    fn proof_above(&mut self, proof: &Certificate) {
        let cells = proof.cells.as_deref().unwrap_or_default();
        match proof.r#type.as_str() {
            "chain" => self.strand(cells, 0.14, PROOF),
            "crossings" if self.is_detailed() => {
                self.scene.shapes.extend(cells.iter().map(|&[row, column]| Shape::Disc {
                    centre: [column as f32, row as f32],
                    radius: 0.16,
                    colour: INK,
                }));
            }
            _ => cells.iter().for_each(|&at| self.pin(at)),
        }
        proof.tolls.iter().flatten().for_each(|toll| self.pin(toll.cell));
        if self.is_detailed() {
            proof
                .bends
                .iter()
                .flatten()
                .for_each(|&[elbow, beside, upright]| self.strand(&[beside, elbow, upright], 0.07, INK));
            proof
                .links
                .iter()
                .flatten()
                .for_each(|&(from, to, _)| self.strand(&[from, to.unwrap_or(from)], 0.08, PROOF));
        }
    }

    fn pin(&mut self, at: Place) {
        self.disc(at, 0.22, WHITE);
        self.disc(at, 0.16, PROOF);
    }

    fn weights(&mut self, problem: &Problem) {
        let board = self.subject.board;
        let open = || board.cells().filter(|&at| matches!(board.role(at), Role::Open | Role::Fixed));
        let first = open().next().map(|at| board.weight(at));
        if self.scene.scale < 24 || open().all(|at| Some(board.weight(at)) == first) {
            return;
        }
        let chosen = self.subject.report.cells.as_deref().unwrap_or_default();
        for at in open() {
            let (text, colour) = (
                Number::new(board.weight(at), problem.rules().decimals).to_string(),
                if chosen.binary_search(&place(at)).is_ok() { WHITE } else { INK },
            );
            // Walks run through the middle of their cells, so there the weights move to a corner.
            let ([x, y], shift) =
                (centre(place(at)), if self.subject.report.paths.is_some() { 0.3 } else { 0.0 });
            let height = ((0.62 - shift) / text_width(&text)).min(0.36 - shift / 3.0);
            self.text([x - shift, y - shift], height, Anchor::Middle, text, colour);
        }
    }

    /// Adds the labels and the caption, and makes room for them.
    fn frame(&mut self, problem: &Problem, has_proof: bool) {
        let (rows, columns, report) =
            (self.subject.board.rows(), self.subject.board.columns(), self.subject.report);
        let (line, margin) = (14.0 / self.scene.scale as f32, 14.0 / self.scene.scale as f32);
        let height = line.min(0.8);
        let shown = |labels: &[String]| {
            labels
                .iter()
                .filter(|_| self.is_detailed())
                .map(|label| printable(&excerpt(label)))
                .collect::<Vec<_>>()
        };
        let (row_labels, column_labels) =
            (shown(&problem.rules().row_labels), shown(&problem.rules().column_labels));
        let widest = |labels: &[String]| {
            labels.iter().map(|label| text_width(label) * height + 0.25).fold(0.0, f32::max)
        };
        let upright = widest(&column_labels) > 1.2;
        let (left, top) = (
            widest(&row_labels),
            if upright || column_labels.is_empty() { widest(&column_labels) } else { height + 0.25 },
        );
        (0..)
            .zip(row_labels)
            .for_each(|(row, label)| self.text([-0.2, centre([row, 0])[1]], height, Anchor::End, label, INK));
        for (column, label) in (0..).zip(column_labels) {
            let (y, anchor) =
                if upright { (-0.2, Anchor::Upward) } else { (-0.15 - height / 2.0, Anchor::Middle) };
            self.text([centre([0, column])[0], y], height, anchor, label, INK);
        }

        let mut sentences = vec![printable(&excerpt(&report.name)), printable(&conclusion(report))];
        sentences.extend(
            has_proof
                .then(|| "The proof is drawn too.".to_owned())
                .filter(|_| report.status == Status::Optimal),
        );
        sentences
            .extend(report.unique.map(|_| "Yellow: in every optimum. Grey, crossed: in none.".to_owned()));
        let room = (left + columns as f32).max(18.0 * line);
        let lines: Vec<String> =
            sentences.iter().flat_map(|sentence| wrapped(sentence, room / line)).collect();
        let right = lines.iter().map(|text| text_width(text) * line - left).fold(columns as f32, f32::max);
        let mut y = rows as f32 + 0.3 * line;
        for text in lines {
            y += 1.35 * line;
            self.text([-left, y], line, Anchor::Start, text, INK);
        }
        self.scene.origin = [-left - margin, -top - margin];
        self.scene.size = [left + right + 2.0 * margin, top + y + 2.4 * margin];
    }
}

/// Breaks a sentence into lines that are at most `room` times as wide as they are high.
fn wrapped(sentence: &str, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ').map(excerpt) {
        match lines.last_mut() {
            Some(line) if text_width(line) + text_width(&word) + 0.3 <= room => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}
