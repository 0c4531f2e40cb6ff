//! Turns a board and its result into a scene.
//!
//! A large board has only a few pixels for each cell, so there the answer colours whole cells and adds no shapes.

use gridflow_reduce::grid_model::{Board, Cell, Role, Step};
use gridflow_reduce::{Answer, Certificate, Gate, Number, Problem, Rectangle, Segment};

use super::font::text_width;
use super::scene::{
    Anchor, BLUE, Colour, GREEN, INK, ORANGE, PURPLE, Point, SKY, Scene, Shape, VERMILION, WHITE, YELLOW,
    faded,
};
use crate::error::{Result, excerpt, printable};
use crate::render::Mark;
use crate::report::{Report, Status};
use crate::watch::Watch;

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
    pub(super) mark: Mark,
    pub(super) answer: Option<&'a Answer>,
    pub(super) proof: Option<&'a Certificate>,
    pub(super) trace: &'a dyn Fn(&Segment) -> Trace,
    /// Absent for a thumbnail, which has no weights, labels or caption.
    pub(super) report: Option<&'a Report>,
}

/// The cells of a segment.
pub(super) struct Trace {
    pub(super) cells: Vec<Cell>,
    pub(super) is_line: bool,
}

impl<'a> Subject<'a> {
    fn problem(&self) -> Option<&'a Problem> {
        self.report?.problem()
    }

    fn chosen_cells(&self) -> Option<&'a [Cell]> {
        if let Some(Answer::Cells(cells)) = self.answer { Some(cells) } else { None }
    }
}

struct Painter<'a> {
    subject: &'a Subject<'a>,
    watch: &'a Watch,
    scene: Scene,
}

fn centre(cell: Cell) -> Point {
    [cell.column as f32 + 0.5, cell.row as f32 + 0.5]
}

pub(super) fn scene(subject: &Subject, watch: &Watch) -> Result<Scene> {
    let board = subject.board;
    let shade = |role| {
        if role == Role::Wall {
            WALL
        } else if role == Role::Gap {
            GAP
        } else {
            WHITE
        }
    };
    let shades: Vec<Colour> = board.tiles().iter().map(|tile| shade(tile.role)).collect();
    let mut ground = Vec::new();
    ground.try_reserve_exact(board.len())?;
    for row in board.codes().chunks(board.columns() as usize) {
        watch.tick(row.len())?;
        ground.extend(row.iter().map(|&code| shades[usize::from(code)]));
    }
    let scene = Scene {
        title: printable(subject.report.map_or("The answer", Report::name)),
        scale: (SIDE / board.rows().max(board.columns())).clamp(1, 44),
        origin: [-0.1; 2],
        size: [board.columns() as f32 + 0.2, board.rows() as f32 + 0.2],
        ground,
        columns: board.columns() as usize,
        shapes: Vec::new(),
    };
    let mut painter = Painter { subject, watch, scene };
    painter.grid();
    painter.explanation();
    if let Some(proof) = subject.proof {
        painter.proof_below(proof)?;
    }
    if let Some(answer) = subject.answer {
        painter.answer(answer)?;
    }
    watch.tick(board.len())?;
    painter.terminals();
    if let Some(proof) = subject.proof {
        painter.proof_above(proof);
    }
    if let (Some(report), Some(problem)) = (subject.report, subject.problem()) {
        painter.weights(problem);
        painter.frame(problem, report);
    }
    Ok(painter.scene)
}

impl Painter<'_> {
    fn is_detailed(&self) -> bool {
        self.scene.scale >= DETAILED
    }

    /// A log may be damaged, so places off the board are passed over.
    fn tint(&mut self, at: Cell, colour: Colour) {
        if self.subject.board.contains(at) {
            self.scene.ground[self.subject.board.index(at)] = colour;
        }
    }

    fn disc(&mut self, at: Cell, radius: f32, colour: Colour) {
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
    fn strand(&mut self, cells: &[Cell], width: f32, colour: Colour) {
        if !self.is_detailed() {
            return cells.iter().for_each(|&at| self.tint(at, faded(colour, 255)));
        }
        let board = self.subject.board;
        let may_wrap = self.subject.problem().is_none() || board.wrap() != Default::default();
        let is_near = |a: u32, b: u32, size: u32| a.abs_diff(b) <= (size / 2).max(2);
        for part in cells.chunk_by(|a, b| {
            !may_wrap || (is_near(a.row, b.row, board.rows()) && is_near(a.column, b.column, board.columns()))
        }) {
            match *part {
                [alone] => self.disc(alone, width / 2.0, colour),
                _ => self.line(part.iter().copied().map(centre).collect(), width, colour),
            }
        }
    }

    fn segment(&mut self, segment: &Segment, width: f32, colour: Colour) -> Result<()> {
        let Trace { cells, is_line } = (self.subject.trace)(segment);
        if is_line {
            self.strand(&cells, width, colour);
        } else {
            for &at in &cells {
                self.disc(at, width * 0.6, colour);
            }
        }
        self.watch.tick(cells.len())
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
            .problem()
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
    }

    fn explanation(&mut self) {
        let Some(explanation) = self.subject.report.and_then(Report::explanation) else { return };
        for &at in &explanation.always {
            self.tint(at, ALWAYS);
        }
        for &at in &explanation.never {
            self.tint(at, NEVER);
            if self.scene.scale >= 2 * DETAILED {
                let [x, y] = centre(at);
                for tilt in [-0.08, 0.08] {
                    self.line(vec![[x + 0.22, y + 0.3 - tilt], [x + 0.38, y + 0.3 + tilt]], 0.04, WALL);
                }
            }
        }
    }

    fn answer(&mut self, answer: &Answer) -> Result<()> {
        match answer {
            Answer::Cells(cells) => {
                for &at in cells {
                    self.chosen(at);
                }
            }
            Answer::Segments(segments) => {
                for segment in segments {
                    self.segment(segment, 0.5, faded(STRANDS[segment.family as usize % STRANDS.len()], 200))?;
                }
            }
            Answer::Pairs(pairs) => {
                for &pair in pairs {
                    self.pair(pair);
                }
            }
            Answer::Paths(walks) => {
                for (walk, &colour) in walks.iter().zip(STRANDS[..5].iter().cycle()) {
                    self.strand(walk, 0.28, colour);
                    self.way_out(walk, colour);
                }
            }
            Answer::Rectangles(pieces) => {
                for (piece, &colour) in pieces.iter().zip(STRANDS.iter().cycle()) {
                    self.rectangle(piece, colour);
                }
            }
            _ => return Err(crate::Error::unsupported("a picture of this form of answer")),
        }
        Ok(())
    }

    fn chosen(&mut self, at: Cell) {
        let board = self.subject.board;
        let colour = if board.contains(at) && board.role(at) == Role::Fixed { INK } else { BLUE };
        if self.subject.mark == Mark::Piece || !self.is_detailed() {
            self.disc(at, 0.36, colour);
        } else {
            let [x, y] = centre(at);
            self.scene.shapes.push(Shape::Block { corner: [x - 0.43, y - 0.43], size: [0.86; 2], colour });
        }
    }

    fn pair(&mut self, [a, b]: [Cell; 2]) {
        let is_domino = a.row.abs_diff(b.row).saturating_add(a.column.abs_diff(b.column)) == 1;
        let colour = if a.row == b.row {
            BLUE
        } else if a.column == b.column {
            ORANGE
        } else {
            GREEN
        };
        self.strand(&[a, b], if is_domino { 0.74 } else { 0.12 }, colour);
        if self.is_detailed() {
            for end in [a, b] {
                if is_domino { self.disc(end, 0.1, WHITE) } else { self.disc(end, 0.2, colour) }
            }
        }
    }

    fn rectangle(&mut self, &Rectangle { corner, height, width }: &Rectangle, colour: Colour) {
        if self.is_detailed() {
            let corner = [corner.column as f32 + 0.07, corner.row as f32 + 0.07];
            let size = [width as f32 - 0.14, height as f32 - 0.14];
            return self.scene.shapes.push(Shape::Block { corner, size, colour: faded(colour, 215) });
        }
        let board = self.subject.board;
        for row in corner.row..corner.row.saturating_add(height).min(board.rows()) {
            for column in corner.column..corner.column.saturating_add(width).min(board.columns()) {
                self.tint(Cell { row, column }, colour);
            }
        }
    }

    /// The last step of a walk that leaves the board.
    fn way_out(&mut self, walk: &[Cell], colour: Colour) {
        let (board, moves) =
            (self.subject.board, self.subject.problem().map_or(&[][..], |problem| &problem.rules().moves));
        let Some(&last) = walk
            .last()
            .filter(|&&last| self.is_detailed() && board.contains(last) && board.role(last) != Role::Sink)
        else {
            return;
        };
        if let Some(step) = moves.iter().find(|&&step| board.step(last, step).is_none()) {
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
        let mut roles = vec![(Role::Source, "S", GREEN), (Role::Sink, "T", INK)];
        if self.subject.chosen_cells().is_none() {
            roles.push((Role::Fixed, "", INK));
        }
        for (role, letter, colour) in roles {
            for at in board.cells().filter(|&at| board.role(at) == role).take(board.count(role)) {
                self.disc(at, 0.36, colour);
                if self.is_detailed() && !letter.is_empty() {
                    self.text(centre(at), 0.45, Anchor::Middle, letter.into(), WHITE);
                }
            }
        }
    }

    #[allow(clippy::wildcard_enum_match_arm, reason = "`proof_above` names every certificate")]
    fn proof_below(&mut self, proof: &Certificate) -> Result<()> {
        let segments: Vec<Segment> = match proof {
            Certificate::Cover(segments) => segments.clone(),
            Certificate::Prices { prices, .. } => prices.iter().map(|&(segment, _)| segment).collect(),
            Certificate::Shortage { need, allow } => [&need[..], allow].concat(),
            _ => Vec::new(),
        };
        let colour = if self.is_detailed() { faded(PROOF, 110) } else { ORANGE };
        segments.iter().try_for_each(|segment| self.segment(segment, 0.84, colour))
    }

    fn proof_above(&mut self, proof: &Certificate) {
        match proof {
            Certificate::Chain(cells) => self.strand(cells, 0.14, PROOF),
            Certificate::Crossings(cells) if self.is_detailed() => {
                let corner = |at: &Cell| [at.column as f32, at.row as f32];
                let discs =
                    cells.iter().map(|at| Shape::Disc { centre: corner(at), radius: 0.16, colour: INK });
                self.scene.shapes.extend(discs);
            }
            Certificate::Crossings(cells) | Certificate::Blockers(cells) => {
                for &at in cells {
                    self.pin(at);
                }
            }
            Certificate::Packing(amounts) => {
                for &(at, _) in amounts {
                    self.pin(at);
                }
            }
            Certificate::Tolls { tolls, .. } => {
                for &(gate, _) in tolls {
                    if let Gate::Start(at) | Gate::Cell(at) | Gate::End(at) = gate {
                        self.pin(at);
                    }
                }
            }
            Certificate::Bends(_) | Certificate::Flow(_) | Certificate::Rivals { .. }
                if !self.is_detailed() => {}
            Certificate::Bends(bends) => {
                for &[elbow, beside, upright] in bends {
                    self.strand(&[beside, elbow, upright], 0.07, INK);
                }
            }
            Certificate::Flow(links) | Certificate::Rivals { links, .. } => {
                for link in links {
                    self.strand(&[link.from, link.to.unwrap_or(link.from)], 0.08, PROOF);
                }
            }
            Certificate::Cover(_) | Certificate::Prices { .. } | Certificate::Shortage { .. } => {}
            Certificate::Search => {}
            _ => {}
        }
    }

    fn pin(&mut self, at: Cell) {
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
        let chosen = self.subject.chosen_cells().unwrap_or_default();
        for at in open() {
            let (text, colour) = (
                Number::new(board.weight(at), problem.rules().decimals).to_string(),
                if chosen.binary_search(&at).is_ok() { WHITE } else { INK },
            );
            // Walks run through the middle of their cells, so there the weights move to a corner.
            let ([x, y], shift) =
                (centre(at), if matches!(self.subject.answer, Some(Answer::Paths(_))) { 0.3 } else { 0.0 });
            let height = ((0.62 - shift) / text_width(&text)).min(0.36 - shift / 3.0);
            self.text([x - shift, y - shift], height, Anchor::Middle, text, colour);
        }
    }

    /// Adds the labels and the caption, and makes room for them.
    fn frame(&mut self, problem: &Problem, report: &Report) {
        let (rows, columns) = (self.subject.board.rows(), self.subject.board.columns());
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
        (0..).zip(row_labels).for_each(|(row, label)| {
            self.text([-0.2, centre(Cell { row, column: 0 })[1]], height, Anchor::End, label, INK)
        });
        for (column, label) in (0..).zip(column_labels) {
            let (y, anchor) =
                if upright { (-0.2, Anchor::Upward) } else { (-0.15 - height / 2.0, Anchor::Middle) };
            self.text([centre(Cell { row: 0, column })[0], y], height, anchor, label, INK);
        }

        let mut sentences = vec![printable(&excerpt(report.name())), report.conclusion()];
        sentences.extend(
            self.subject
                .proof
                .is_some()
                .then(|| "The proof is drawn too.".to_owned())
                .filter(|_| report.status() == Status::Optimal),
        );
        sentences.extend(
            report.explanation().map(|_| "Yellow: in every optimum. Grey, crossed: in none.".to_owned()),
        );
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
