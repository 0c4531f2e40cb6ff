//! The checks' own way to find segments. No model uses this module.

use std::collections::TryReserveError;

use grid_model::{Board, Cell, Family, Step};

use super::checking::{index_of, legal};
use crate::{Problem, Refusal, Segment};
use base::memory::{NONE, collected, filled, push};

/// A family's segments, found by a sweep that owes nothing to `grid_model::Segments`.
///
/// Each cell holds the least index on its segment, which serves as the segment's key, or `NONE` if it
/// lies on none.
#[derive(Default)]
pub(super) struct Runs {
    keys: Vec<u32>,
    /// For whole rows or whole columns there is no such table. This has their step and the board's width.
    whole: Option<(Step, usize)>,
    /// If the keys were made dense, the least index on each one's segment.
    firsts: Option<Vec<u32>>,
}

impl Runs {
    pub(super) fn new(board: &Board, family: &Family) -> Result<Runs, TryReserveError> {
        let mut runs = Runs::default();
        runs.label(board, family)?;
        Ok(runs)
    }

    /// Numbers the keys from 0, so that a table by key is no longer than there are segments.
    pub(super) fn dense(board: &Board, family: &Family) -> Result<Runs, TryReserveError> {
        let is_whole =
            |&step: &Step| family.passes_walls() || board.census().all(|(tile, _)| !tile.stops(step));
        let (width, count) = (board.columns(), board.len() as u32);
        let firsts = match family.step().filter(is_whole).filter(|_| !board.is_listed() && count > 0) {
            Some(Step::ROW) => collected((0..count).step_by(width as usize))?,
            Some(Step::COLUMN) => collected(0..width)?,
            _ => return Runs::new(board, family)?.renumbered(),
        };
        Ok(Runs { keys: Vec::new(), whole: family.step().zip(Some(width as usize)), firsts: Some(firsts) })
    }

    fn label(&mut self, board: &Board, family: &Family) -> Result<(), TryReserveError> {
        let keys = &mut self.keys;
        keys.try_reserve_exact(board.len())?;
        if board.is_listed() {
            let mut first = hashbrown::HashMap::new();
            let mut last = (None, NONE);
            for (index, cell) in (0..).zip(board.cells()) {
                let part = match (family.group_numbers(), family.step()) {
                    (Some([rows, columns]), _) => rows[cell.row as usize].zip(columns[cell.column as usize]),
                    (None, Some(Step::ROW)) => Some((cell.row, 0)),
                    (None, _) => Some((0, cell.column)),
                };
                if part != last.0 {
                    last = (part, part.map_or(NONE, |part| *first.entry(part).or_insert(index)));
                }
                keys.push(last.1);
            }
            return Ok(());
        }
        let Some(step) = family.step() else {
            let mut first = filled(board.len(), NONE)?;
            let regions = family.region_numbers().unwrap_or_default();
            keys.extend((0..).zip(board.cells()).map(|(index, cell)| {
                let part = match family.group_numbers() {
                    None => Some(regions[index as usize]),
                    Some([rows, columns]) => {
                        let groups = rows[cell.row as usize].zip(columns[cell.column as usize]);
                        groups.map(|(row, column)| column * board.rows() + row)
                    }
                };
                part.map_or(NONE, |part| {
                    first[part as usize] = first[part as usize].min(index);
                    first[part as usize]
                })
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
    fn join_across_seams(&mut self, board: &Board, step: Step) {
        let keys = &mut self.keys;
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

    fn renumbered(mut self) -> Result<Runs, TryReserveError> {
        let mut firsts = Vec::new();
        for index in 0..self.keys.len() {
            match self.keys[index] {
                NONE => {}
                first if first as usize == index => {
                    self.keys[index] = firsts.len() as u32;
                    push(&mut firsts, first)?;
                }
                first => self.keys[index] = self.keys[first as usize],
            }
        }
        Ok(Runs { firsts: Some(firsts), ..self })
    }

    /// Every key is below this.
    pub(super) fn key_bound(&self) -> usize {
        self.firsts.as_ref().unwrap_or(&self.keys).len()
    }

    /// The least index on a key's segment.
    #[inline]
    pub(super) fn first(&self, key: usize) -> usize {
        self.firsts.as_ref().map_or(key, |firsts| firsts[key] as usize)
    }

    /// The key of every segment.
    pub(super) fn keys(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.key_bound()).filter(|&key| self.at(self.first(key)) == Some(key))
    }

    /// The key of the segment through a cell, if there is one.
    #[inline]
    pub(super) fn at(&self, index: usize) -> Option<usize> {
        match self.whole {
            Some((Step::ROW, width)) => Some(index / width),
            Some((_, width)) => Some(index % width),
            None => Some(self.keys[index]).filter(|&key| key != NONE).map(|key| key as usize),
        }
    }

    /// Visits each item with the key of its cell, or `NONE`. The items are for the indices from `first` on.
    #[inline(always)]
    pub(super) fn zip<T>(&self, first: usize, items: &mut [T], mut visit: impl FnMut(&mut T, u32)) {
        let Some((step, width)) = self.whole else {
            return items.iter_mut().zip(&self.keys[first..]).for_each(|(item, &key)| visit(item, key));
        };
        let (head, rest) = items.split_at_mut(items.len().min(width - first % width));
        let mut column = (first % width) as u32;
        for (row, items) in ((first / width) as u32..).zip([head].into_iter().chain(rest.chunks_mut(width))) {
            match step {
                Step::ROW => items.iter_mut().for_each(|item| visit(item, row)),
                _ => items.iter_mut().zip(column..).for_each(|(item, column)| visit(item, column)),
            }
            column = 0;
        }
    }

    /// The cells of a line's segment from `start` on, up to its end or once round a ring.
    pub(super) fn onward<'a>(
        &'a self,
        board: &'a Board,
        start: Cell,
        step: Step,
    ) -> impl Iterator<Item = Cell> + 'a {
        let key = self.at(board.index(start));
        std::iter::successors(Some(start), move |&cell| {
            board.step(cell, step).filter(|&next| next != start && self.at(board.index(next)) == key)
        })
    }

    /// The key of a segment that is claimed to exist.
    #[inline(always)]
    pub(super) fn key_of(&self, problem: &Problem, segment: Segment) -> Result<usize, Refusal> {
        let key = self.at(index_of(problem, segment.start)?);
        legal!(key.is_some(), "no segment of that family holds {}", problem.place_of(segment.start));
        Ok(key.unwrap_or_default())
    }
}
