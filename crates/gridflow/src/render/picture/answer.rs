//! The answer on its board, and what all optima have in common.

use gridflow_reduce::grid_model::{Cell, Role};
use gridflow_reduce::{Answer, Explanation, Rectangle};

use super::canvas::{Canvas, Middle, Swatch, centre, towards};
use super::legend;
use super::scene::{BLUE, Colour, GREEN, INK, ORANGE, STRANDS, Shape, WALL, WHITE, faded};
use crate::error::{Error, Result};
use crate::render::places::{self, moves_at};
use crate::render::{Mark, noun};

pub(super) const ALWAYS: Colour = [250, 220, 40, 255];
const NEVER: Colour = [238, 238, 238, 255];

/// Yellow is too faint for a thin line.
const WALK_COLOURS: usize = 5;

/// More walks than this on one cell lie on each other.
const MOST_LANES: u32 = 8;

impl Canvas<'_> {
    pub(super) fn answer(&mut self, answer: &Answer) -> Result<()> {
        match answer {
            Answer::Cells(cells) => {
                for &at in cells {
                    self.chosen(at, None);
                }
            }
            Answer::Amounts(amounts) => {
                for &(at, amount) in amounts {
                    self.chosen(at, Some(amount));
                }
            }
            Answer::Segments(segments) => {
                let mut explained = std::collections::HashSet::new();
                for segment in segments {
                    let colour = faded(STRANDS[segment.family as usize % STRANDS.len()], 200);
                    self.segment(segment, 0.5, colour)?;
                    if let Some(problem) = self.subject.problem().filter(|_| explained.insert(segment.family))
                    {
                        self.key(
                            Swatch::Line(colour, 0.5),
                            legend::chosen_segment(problem, segment.family as usize),
                        );
                    }
                }
            }
            Answer::Pairs(pairs) => {
                let share_cells = places::share_cells(pairs);
                for &pair in pairs {
                    self.pair(pair, share_cells);
                }
            }
            Answer::Paths(walks) => self.walks(walks)?,
            Answer::Rectangles(pieces) => {
                for (piece, &colour) in pieces.iter().zip(STRANDS.iter().cycle()) {
                    self.rectangle(piece, colour);
                }
                if !pieces.is_empty() {
                    self.key(Swatch::Fills(STRANDS[..3].into()), "the pieces; colours only tell them apart");
                }
            }
            Answer::Sides(sides) => {
                for (at, step) in places::fences(self.board, self.subject.problem(), sides) {
                    self.rail(at, step, 0.18, BLUE);
                    self.key(Swatch::Line(BLUE, 0.18), "fence");
                }
            }
            _ => return Err(Error::unsupported("a picture of this form of answer")),
        }
        Ok(())
    }

    fn chosen(&mut self, at: Cell, amount: Option<u64>) {
        let is_fixed = self.board.contains(at) && self.board.role(at) == Role::Fixed;
        let (colour, mark) = (if is_fixed { INK } else { BLUE }, self.subject.mark);
        let swatch = if mark == Mark::Piece || !self.is_detailed() {
            self.disc(at, 0.36, colour);
            Swatch::Disc(colour)
        } else {
            let [x, y] = centre(at);
            self.block([x - 0.43, y - 0.43], [0.86; 2], colour);
            Swatch::Fills(vec![colour])
        };
        self.occupy(at, Middle::Dark);
        let amount = amount.filter(|_| self.is_fine());
        if let Some(amount) = amount {
            self.fitted(centre(at), [0.6, 0.36], amount.to_string(), WHITE);
            self.occupy(at, Middle::Taken);
        }
        let meaning = match mark {
            _ if is_fixed => "fixed",
            _ if amount.is_some() => "chosen, with its amount",
            Mark::Wall => "new wall",
            Mark::Piece | Mark::Area => "chosen",
        };
        self.key(swatch, meaning);
    }

    fn pair(&mut self, [a, b]: [Cell; 2], share_cells: bool) {
        let is_domino =
            !share_cells && a.row.abs_diff(b.row).saturating_add(a.column.abs_diff(b.column)) == 1;
        let (colour, meaning) = if a.row == b.row {
            (BLUE, "a pair in a row")
        } else if a.column == b.column {
            (ORANGE, "a pair in a column")
        } else {
            (GREEN, "a slanted pair")
        };
        let width = if is_domino { 0.74 } else { 0.12 };
        self.strand(&[a, b], [0.0; 2], width, colour);
        if self.is_detailed() {
            for end in [a, b] {
                if is_domino { self.disc(end, 0.1, WHITE) } else { self.disc(end, 0.2, colour) }
            }
        }
        self.key(Swatch::Line(colour, width.min(0.5)), meaning);
    }

    fn rectangle(&mut self, piece: &Rectangle, colour: Colour) {
        if self.is_detailed() {
            let corner = [piece.corner.column as f32 + 0.07, piece.corner.row as f32 + 0.07];
            self.block(corner, [piece.width as f32 - 0.14, piece.height as f32 - 0.14], faded(colour, 215));
        } else {
            for at in places::inside(self.board, piece) {
                self.tint(at, colour);
            }
        }
    }

    /// Each walk keeps to one lane: the first that is free on all its cells. Sources and sinks hide what is on them.
    fn lanes(&self, walks: &[Vec<Cell>]) -> Vec<u32> {
        let board = self.board;
        if !self.is_detailed() {
            return vec![0; walks.len()];
        }
        let mut taken = vec![0u32; board.len()];
        let lane = |(number, walk): (u32, &Vec<Cell>)| {
            let is_seen = |at: &&Cell| {
                board.contains(**at)
                    && (walk.len() <= 2 || !matches!(board.role(**at), Role::Source | Role::Sink))
            };
            let indices = || walk.iter().filter(is_seen).map(|&at| board.index(at));
            let free = indices().fold(0, |all, index| all | taken[index]).trailing_ones();
            let lane = if free < MOST_LANES { free } else { number % MOST_LANES };
            for index in indices() {
                taken[index] |= 1 << lane;
            }
            lane
        };
        (0..).zip(walks).map(lane).collect()
    }

    fn walks(&mut self, walks: &[Vec<Cell>]) -> Result<()> {
        let lanes = self.lanes(walks);
        let Some(count) = lanes.iter().max().map(|last| last + 1) else { return Ok(()) };
        let width = (0.5 / count as f32).min(0.28);
        // A shift along a diagonal would not part walks that follow it.
        let is_slanted = |two: &[Cell]| two[0].row != two[1].row && two[0].column != two[1].column;
        let slope = if walks.iter().any(|walk| walk.windows(2).any(is_slanted)) { 0.4 } else { 1.0 };
        for (number, (walk, &lane)) in walks.iter().zip(&lanes).enumerate() {
            self.watch.tick(walk.len())?;
            let shift = (lane as f32 - (count - 1) as f32 / 2.0) * 0.66 / count as f32;
            let shift = [shift, shift * slope];
            let turn = if count > 1 && walks.len() > WALK_COLOURS { lane as usize } else { number };
            let colour = STRANDS[turn % WALK_COLOURS];
            self.strand(walk, shift, width, colour);
            if self.is_detailed() {
                self.walk_ends(walk, shift, width, colour);
            }
        }
        match walks.len() {
            1 => self.key(Swatch::Line(BLUE, 0.28), "the walk"),
            count => self.key(
                Swatch::Fills(STRANDS[..count.min(3)].into()),
                "the walks; colours only tell them apart",
            ),
        }
        Ok(())
    }

    /// The start of a walk that has no source, and the last step of one that leaves the board.
    fn walk_ends(&mut self, walk: &[Cell], shift: [f32; 2], width: f32, colour: Colour) {
        let (Some(problem), Some(&first), Some(&last)) = (self.subject.problem(), walk.first(), walk.last())
        else {
            return;
        };
        let board = self.board;
        let shifted = |[x, y]: [f32; 2]| [x + shift[0], y + shift[1]];
        if board.role(first) != Role::Source {
            self.scene.shapes.push(Shape::Disc {
                centre: shifted(centre(first)),
                radius: 0.95 * width,
                colour,
            });
            self.key(Swatch::Disc(BLUE), "where a walk starts");
        }
        if problem.rules().border_is_sink
            && board.role(last) != Role::Sink
            && let Some(&step) =
                moves_at(problem, last).iter().find(|&&step| board.step(last, step).is_none())
        {
            self.line(vec![shifted(centre(last)), shifted(towards(last, step, 0.6))], width, colour);
        }
    }

    /// It lies under the answer, which shows through or within it.
    pub(super) fn explanation(&mut self, explanation: &Explanation) -> Result<()> {
        for &at in &explanation.always {
            if self.is_detailed() {
                let [x, y] = centre(at);
                self.block([x - 0.48, y - 0.48], [0.96; 2], ALWAYS);
            }
        }
        for &at in &explanation.never {
            if self.is_fine() {
                let [x, y] = centre(at);
                for tilt in [-0.07, 0.07] {
                    self.line(vec![[x + 0.26, y - 0.33 - tilt], [x + 0.4, y - 0.33 + tilt]], 0.04, WALL);
                }
            } else {
                self.tint(at, NEVER);
            }
        }
        if !explanation.never.is_empty() {
            let swatch = if self.is_fine() { Swatch::Sign("×", WALL) } else { Swatch::Fills(vec![NEVER]) };
            self.key(swatch, "in no optimum");
        }
        if !self.is_detailed() {
            return Ok(());
        }
        if !explanation.always.is_empty() {
            self.key(Swatch::Fills(vec![ALWAYS]), "in every optimum");
        }
        let Some([always, _]) = explanation.parts.as_ref().filter(|[always, _]| always.count() > 0) else {
            return Ok(());
        };
        if let Answer::Pairs(pairs) = always {
            for pair in pairs {
                self.strand(pair, [0.0; 2], 0.94, ALWAYS);
            }
        } else if let Answer::Segments(segments) = always {
            for segment in segments {
                self.segment(segment, 0.74, ALWAYS)?;
            }
        } else if let Answer::Sides(sides) = always {
            for (at, step) in places::fences(self.board, self.subject.problem(), sides) {
                self.rail(at, step, 0.36, ALWAYS);
            }
        } else {
            return Ok(());
        }
        self.key(Swatch::Line(ALWAYS, 0.5), format!("a {} that is in every optimum", noun(always)));
        Ok(())
    }

    /// Where a cell is only a colour, the answer would hide those that are in every optimum.
    pub(super) fn explanation_above(&mut self, explanation: &Explanation) {
        if !self.is_detailed() && !explanation.always.is_empty() {
            for &at in &explanation.always {
                self.tint(at, ALWAYS);
            }
            self.key(Swatch::Fills(vec![ALWAYS]), "chosen in every optimum");
        }
    }
}
