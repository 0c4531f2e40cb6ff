//! Rectangles: every reflex corner needs a cut, and a chord between two of them serves both.
//!
//! A point is the top left corner of a cell, and has that cell's index. Reflex corners and cuts never lie on the
//! board's rim, so these points are enough.

use grid_model::{Board, Cell, Numbers};

use super::pieces::{Savings, conflicts, is_open, pieces, statement};
use crate::kinds::Statement;
use crate::{Answer, Certificate, Error};
use base::Watch;
use base::memory::{NONE, collected, filled, push};

/// Which of the four cells around a point are open.
const ABOVE_LEFT: u8 = 1;
const ABOVE: u8 = 2;
const LEFT: u8 = 4;
const OWN: u8 = 8;

/// The cells on both sides of the unit cut that leaves a point in each direction.
const RIGHTWARD: u8 = ABOVE | OWN;
const DOWNWARD: u8 = LEFT | OWN;
const LEFTWARD: u8 = ABOVE_LEFT | LEFT;

fn around(board: &Board, row: u32, column: u32) -> u8 {
    let (up, back) = (row.wrapping_sub(1), column.wrapping_sub(1));
    let bit = |row, column, bit| if is_open(board, row, column) { bit } else { 0 };
    bit(up, back, ABOVE_LEFT) | bit(up, column, ABOVE) | bit(row, back, LEFT) | bit(row, column, OWN)
}

fn is_reflex(around: u8) -> bool {
    around.count_ones() == 3
}

/// A straight cut through the interior, from one reflex corner to another.
#[derive(Clone, Copy)]
struct Chord {
    first: usize,
    last: usize,
}

fn chords(board: &Board, points: &[u8], direction: u8) -> Result<Vec<Chord>, Error> {
    let mut chords = Vec::new();
    for first in
        (0..points.len()).filter(|&point| is_reflex(points[point]) && points[point] & direction == direction)
    {
        let Cell { mut row, mut column } = board.cell(first);
        let end = loop {
            (row, column) = if direction == RIGHTWARD { (row, column + 1) } else { (row + 1, column) };
            match around(board, row, column) {
                0b1111 => {}
                end => break end,
            }
        };
        if is_reflex(end) {
            push(&mut chords, Chord { first, last: board.index(Cell { row, column }) })?;
        }
    }
    Ok(chords)
}

struct Chords<'a> {
    board: &'a Board,
    points: Vec<u8>,
    horizontal: Vec<Chord>,
    vertical: Vec<Chord>,
    /// The number of the vertical chord through each point, or `NONE`.
    vertical_at: Vec<u32>,
}

pub(super) fn state<'a>(board: &'a Board, watch: &Watch) -> Result<Statement<'a>, Error> {
    let points = collected(board.cells().map(|cell| around(board, cell.row, cell.column)))?;
    let horizontal = chords(board, &points, RIGHTWARD)?;
    let vertical = chords(board, &points, DOWNWARD)?;
    let mut vertical_at = filled(board.len(), NONE)?;
    for (number, chord) in (0..).zip(&vertical) {
        for point in (chord.first..=chord.last).step_by(board.columns() as usize) {
            vertical_at[point] = number;
        }
    }
    // The corner formula of the check, rearranged: the region's top left corners, and the reflex corners but
    // those whose missing cell is above on the left.
    let starts = |&&around: &&u8| {
        around & (OWN | ABOVE | LEFT) == OWN || (is_reflex(around) && around & ABOVE_LEFT != 0)
    };
    let unsaved = points.iter().filter(starts).count();

    let chords = Chords { board, points, horizontal, vertical, vertical_at };
    let meets = |&chord: &Chord| chords.crossings(chord).map(|point| chords.vertical_at[point]);
    let graph = conflicts(&chords.horizontal, chords.vertical.len(), meets, watch)?;
    statement(graph, unsaved, chords)
}

impl Chords<'_> {
    /// The points where a horizontal chord meets a vertical one.
    fn crossings(&self, chord: Chord) -> impl Iterator<Item = usize> + use<'_> {
        (chord.first..=chord.last).filter(|&point| self.vertical_at[point] != NONE)
    }
}

impl Savings for Chords<'_> {
    fn pieces(&self, made: &Numbers) -> Result<Answer, Error> {
        let board = self.board;
        let mut cuts = Cuts {
            above: filled(board.len(), false)?,
            left: filled(board.len(), false)?,
            touched: filled(board.len(), false)?,
        };
        for (saving, _) in made.nonzero() {
            let Some(number) = saving.checked_sub(self.horizontal.len()) else {
                cuts.above[self.horizontal[saving].first..self.horizontal[saving].last].fill(true);
                continue;
            };
            let chord = self.vertical[number];
            for point in (chord.first..=chord.last).step_by(board.columns() as usize) {
                cuts.left[point] |= point != chord.last;
                cuts.touched[point] = true;
            }
        }
        cuts.serve_remaining_corners(board, &self.points);
        let joins = |cell: Cell, sides: u8, cut: &[bool]| {
            self.points[board.index(cell)] & sides == sides && !cut[board.index(cell)]
        };
        pieces(board, |cell| joins(cell, DOWNWARD, &cuts.left), |cell| joins(cell, RIGHTWARD, &cuts.above))
    }

    fn proof(&self, matched: &Numbers) -> Result<Certificate, Error> {
        let crossings = self.horizontal.iter().flat_map(|&chord| self.crossings(chord));
        let used = crossings.zip(matched.iter()).filter(|&(_, amount)| amount != 0);
        Ok(Certificate::Crossings(collected(used.map(|(point, _)| self.board.cell(point)))?))
    }
}

struct Cuts {
    /// Whether each cell's top side is cut, and its left side.
    above: Vec<bool>,
    left: Vec<bool>,
    /// Whether each point lies on a vertical chord.
    touched: Vec<bool>,
}

impl Cuts {
    /// Cuts sideways from each reflex corner that no vertical chord serves, up to such a chord or the rim.
    fn serve_remaining_corners(&mut self, board: &Board, points: &[u8]) {
        for corner in (0..points.len()).filter(|&point| is_reflex(points[point]) && !self.touched[point]) {
            let row_end = corner + (board.columns() - board.cell(corner).column) as usize;
            let goes_on = |&point: &usize| points[point] & RIGHTWARD == RIGHTWARD && !self.touched[point];
            let length = (corner..row_end).take_while(goes_on).count();
            self.above[corner..corner + length].fill(true);
            let mut point = corner;
            while points[point] & LEFTWARD == LEFTWARD && !self.touched[point] {
                point -= 1;
                self.above[point] = true;
            }
        }
    }
}
