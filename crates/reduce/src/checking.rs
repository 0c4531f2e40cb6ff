//! What the checks have in common. No reduction uses this module.

use std::collections::TryReserveError;

use grid_model::{Board, Cell, Family, Role};

use crate::memory::{NONE, filled};
use crate::{Answer, Problem, Refusal, Segment};

/// Returns early with [`Refusal::Illegal`] unless the condition holds.
macro_rules! legal {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Refusal::Illegal(format!($($message)+)));
        }
    };
}

/// Returns early with [`Refusal::Unproved`] unless the condition holds.
macro_rules! proved {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Refusal::Unproved(format!($($message)+)));
        }
    };
}
pub(crate) use {legal, proved};

pub(crate) fn wrong_answer(problem: &Problem) -> Refusal {
    Refusal::Illegal(format!("this is not an answer to a `{}` problem", problem.rules.kind))
}

pub(crate) fn wrong_certificate() -> Refusal {
    Refusal::Unproved("this type of certificate proves nothing here".into())
}

/// Adds `amount` × `times` to a total that a stranger's certificate could make overflow.
#[inline]
pub(crate) fn add_times(total: &mut i128, amount: i128, times: i128) -> Result<(), Refusal> {
    let sum = amount.checked_mul(times).and_then(|product| total.checked_add(product));
    *total =
        sum.ok_or_else(|| Refusal::Unproved("the certificate's totals are too large for 128 bits".into()))?;
    Ok(())
}

/// The certificate's bound must be just what the answer reaches.
pub(crate) fn meets(problem: &Problem, reached: i128, bound: i128) -> Result<(), Refusal> {
    proved!(
        reached == bound,
        "the answer reaches {}, but the certificate's bound is {}",
        problem.number(reached),
        problem.number(bound)
    );
    Ok(())
}

/// The index of a cell that is claimed to be on the board.
#[inline]
pub(crate) fn index_of(problem: &Problem, cell: Cell) -> Result<usize, Refusal> {
    legal!(problem.board.contains(cell), "{} is not on the board", problem.place_of(cell));
    Ok(problem.board.index(cell))
}

/// The index of a cell that is claimed to be open.
#[inline]
pub(crate) fn open_index(problem: &Problem, cell: Cell) -> Result<usize, Refusal> {
    let index = index_of(problem, cell)?;
    legal!(problem.board.role(cell) == Role::Open, "{} is not an open cell", problem.place_of(cell));
    Ok(index)
}

/// Whether one move leads from `from` to `to`, which is off the board if `None`.
pub(crate) fn is_move(problem: &Problem, from: Cell, to: Option<Cell>) -> bool {
    to != Some(from) && problem.rules.moves.iter().any(|&step| problem.board.step(from, step) == to)
}

/// Distinct open or fixed cells, with every fixed cell among them.
pub(crate) struct Choice<'a> {
    pub(crate) cells: &'a [Cell],
    pub(crate) is_chosen: Vec<bool>,
    pub(crate) weight: i128,
}

impl<'a> Choice<'a> {
    pub(crate) fn new(problem: &Problem, answer: &'a Answer) -> Result<Self, Refusal> {
        let (board, Answer::Cells(cells)) = (&problem.board, answer) else {
            return Err(wrong_answer(problem));
        };
        let mut choice = Choice { cells, is_chosen: filled(board.len(), false)?, weight: 0 };
        for &cell in cells {
            let index = index_of(problem, cell)?;
            legal!(
                matches!(board.role(cell), Role::Open | Role::Fixed),
                "{} is not an open cell",
                problem.place_of(cell)
            );
            legal!(!choice.is_chosen[index], "{} is chosen twice", problem.place_of(cell));
            choice.is_chosen[index] = true;
            choice.weight += board.weight(cell);
        }
        for cell in problem.cells_with(Role::Fixed) {
            legal!(
                choice.is_chosen[board.index(cell)],
                "the fixed cell at {} is not chosen",
                problem.place_of(cell)
            );
        }
        Ok(choice)
    }
}

/// A family's segments, found by a sweep that owes nothing to `grid_model::Segments`.
///
/// Each cell holds the least index on its segment, which serves as the segment's key, or `NONE` for a wall.
pub(crate) struct Runs(pub(crate) Vec<u32>);

impl Runs {
    pub(crate) fn new(board: &Board, family: &Family) -> Result<Runs, TryReserveError> {
        let mut runs = Runs(Vec::new());
        runs.relabel(board, family)?;
        Ok(runs)
    }

    /// Like `new`, in the memory of another family's runs.
    pub(crate) fn relabel(&mut self, board: &Board, family: &Family) -> Result<(), TryReserveError> {
        let keys = &mut self.0;
        keys.clear();
        keys.try_reserve_exact(board.len())?;
        let Some(step) = family.step() else {
            let mut first = filled(board.len(), NONE)?;
            keys.extend((0..).zip(family.region_numbers().unwrap_or_default()).map(|(index, &region)| {
                first[region as usize] = first[region as usize].min(index);
                first[region as usize]
            }));
            return Ok(());
        };

        let mut wall_mask = [0; 256];
        for (mask, tile) in wall_mask.iter_mut().zip(board.tiles()) {
            *mask = if !family.passes_walls() && tile.stops(step) { NONE } else { 0 };
        }
        // Each cell inherits the key of the cell one step back. As `NONE` is the greatest key, `min` does it.
        let (width, down, right) = (i64::from(board.columns()), i64::from(step.down), i64::from(step.right));
        for (row, codes) in (0i64..).zip(board.codes().chunks(width.max(1) as usize)) {
            let base = keys.len();
            let own = (base as u32..).zip(codes).map(|(index, &code)| (index, wall_mask[usize::from(code)]));
            if (down, right) == (0, 1) {
                let mut key = NONE;
                keys.extend(own.map(|(index, mask)| {
                    key = key.min(index) | mask;
                    key
                }));
                continue;
            }
            keys.extend(own.map(|(index, mask)| index | mask));
            let columns = right.max(0) as usize..(width + right.min(0)).max(0) as usize;
            if row < down || columns.is_empty() {
                continue;
            }
            let inherit = |key: u32, before: u32| if key == NONE { NONE } else { key.min(before) };
            let (own, back) = (base + columns.start..base + columns.end, (down * width + right) as usize);
            if down == 0 {
                own.for_each(|index| keys[index] = inherit(keys[index], keys[index - back]));
            } else {
                let (earlier, later) = keys.split_at_mut(base);
                later[columns]
                    .iter_mut()
                    .zip(&earlier[own.start - back..])
                    .for_each(|(key, &before)| *key = inherit(*key, before));
            }
        }
        if board.wrap() != Default::default() {
            self.join_across_seams(board, step);
        }
        Ok(())
    }

    /// Treats the keys as a union-find forest, in which a parent always comes before its child.
    fn join_across_seams(&mut self, board: &Board, step: grid_model::Step) {
        let keys = &mut self.0;
        let root = |keys: &mut [u32], mut index: usize| {
            while keys[index] as usize != index {
                keys[index] = keys[keys[index] as usize];
                index = keys[index] as usize;
            }
            index
        };
        for (cell, next) in
            board.cells().filter_map(|cell| Some((board.index(cell), board.index(board.step(cell, step)?))))
        {
            if keys[cell] != NONE && keys[next] != NONE {
                let (a, b) = (root(keys, cell), root(keys, next));
                keys[a.max(b)] = a.min(b) as u32;
            }
        }
        for index in 0..keys.len() {
            keys[index] = keys.get(keys[index] as usize).copied().unwrap_or(NONE);
        }
    }

    /// The key of every segment.
    pub(crate) fn keys(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().filter(|&(index, &key)| key as usize == index).map(|(index, _)| index)
    }

    /// The key of the segment through a cell that is no wall.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> usize {
        self.0[index] as usize
    }

    /// The key of a segment that is claimed to exist.
    #[inline]
    pub(crate) fn key_of(&self, problem: &Problem, segment: Segment) -> Result<usize, Refusal> {
        let key = self.0[index_of(problem, segment.start)?];
        legal!(key != NONE, "no segment starts on the wall at {}", problem.place_of(segment.start));
        Ok(key as usize)
    }
}

/// Refuses segments of families that the rules do not have.
pub(crate) fn known_families(
    problem: &Problem,
    segments: impl Iterator<Item = Segment>,
) -> Result<(), Refusal> {
    if let Some(last) = segments.map(|segment| segment.family).max() {
        legal!(
            (last as usize) < problem.rules.lines.len(),
            "the rules have no family of lines numbered {last}"
        );
    }
    Ok(())
}

/// The first open cell whose flag is not set.
pub(crate) fn first_open_without(board: &Board, flags: &[bool]) -> Option<Cell> {
    let mut is_open = [false; 256];
    is_open.iter_mut().zip(board.tiles()).for_each(|(open, tile)| *open = tile.role == Role::Open);
    let is_missed = |(&code, &flag): (&u8, &bool)| is_open[usize::from(code)] & !flag;
    let cells = || board.codes().iter().zip(flags);
    // A pass that cannot stop early is several times as fast, and nearly always finds nothing.
    let any = board
        .tiles()
        .iter()
        .zip(0..=u8::MAX)
        .filter(|(tile, _)| tile.role == Role::Open)
        .any(|(_, open)| cells().fold(false, |any, (&code, &flag)| any | (code == open) & !flag));
    cells().take_while(|_| any).position(is_missed).map(|index| board.cell(index))
}
