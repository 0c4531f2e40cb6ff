//! A greatest flow from one shortest-path search, where the sources and the sinks face each other across a flat board
//! (Hassin, 1981).
//!
//! Each corner between cells gets a level, and the flow across a side is the difference of the levels at its ends. That
//! balances at every cell. The capacities bound the differences, so the highest levels that they allow are distances in
//! the dual graph. The flow is greatest, because a shortest way from one gap between the terminals to the other is a cut.
//!
//! A node's capacity bounds the difference of any two of its corners. That bounds what passes through it, unless the
//! cell is a saddle; and there are no saddles once the hills are levelled (Kaplan and Nussbaum, 2011).

use base::memory::{filled, push, reserved};

use super::blocks::Blocks;
use super::plane::Plane;
use super::stated::Stated;
use crate::error::Fault;
use crate::max_flow::engines::Residual;
use crate::number::Word;
use crate::options::Meter;
use crate::radix::RadixHeap;

/// Levels stop here, so that no sum overflows. Another engine then finds the rest of the flow.
const HIGHEST: i64 = i64::MAX / 4;

/// The moves between cells, counterclockwise. Each has its opposite two places on.
const MOVES: [[isize; 2]; 4] = [[0, 1], [-1, 0], [0, -1], [1, 0]];
const RIGHT: usize = 0;
const UP: usize = 1;
const LEFT: usize = 2;
const DOWN: usize = 3;

/// Sends flow in a mesh that has none yet. Returns false, with nothing sent, if the lattice is of another sort.
pub(super) fn send<G: Residual>(
    mesh: &mut G,
    stated: &Stated,
    blocks: &Blocks,
    ceiling: G::Word,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    let Some(board) = Board::new(stated, ceiling.wide()) else { return Ok(false) };
    let Some([lowest, highest]) = board.gaps() else { return Ok(false) };
    let (mut levels, settled) = board.distances(lowest, highest, meter)?;
    board.level_hills(&mut levels, &settled, highest, meter)?;
    drop(settled);
    board.apply(mesh, blocks, &levels, meter)?;
    Ok(true)
}

/// A lattice of two axes whose offsets are the `MOVES`, or some of them. Its corners are numbered in reading order.
struct Board<'a> {
    stated: &'a Stated,
    rows: usize,
    columns: usize,
    /// The number of each move's offset.
    offsets: [Option<usize>; 4],
    ceiling: i128,
}

impl<'a> Board<'a> {
    fn new(stated: &'a Stated, ceiling: i128) -> Option<Self> {
        let [down, across] = stated.grid.axes[..] else { return None };
        let offsets = MOVES.map(|wanted| stated.offsets.iter().position(|offset| *offset == wanted));
        let is_flat = [down, across].iter().all(|axis| axis.size >= 2 && !axis.wraps);
        (is_flat && offsets.iter().flatten().count() == stated.offsets.len()).then_some(Board {
            stated,
            rows: down.size,
            columns: across.size,
            offsets,
            ceiling: ceiling.min(HIGHEST.into()),
        })
    }

    #[inline(always)]
    fn corner(&self, row: usize, column: usize) -> usize {
        row * (self.columns + 1) + column
    }

    #[inline(always)]
    fn capacity(&self, plane: &Plane, cell: usize) -> i64 {
        plane.get(cell).min(self.ceiling) as i64
    }

    /// Whether a cell's edges to the terminals pass its outer side that this move crosses. A corner cell has two.
    #[inline(always)]
    fn is_gate(&self, cell: usize, by: usize) -> bool {
        by == LEFT || by == RIGHT || (1..self.columns - 1).contains(&(cell % self.columns))
    }

    /// The corners where the sources begin and where they end, counterclockwise. `None` unless all terminals are on the
    /// border, and the sinks lie together.
    fn gaps(&self) -> Option<[usize; 2]> {
        let Board { rows, columns, .. } = *self;
        let terminals = [&self.stated.capacities.from_source, &self.stated.capacities.to_sink];
        for row in 1..rows - 1 {
            let inner = row * columns + 1..(row + 1) * columns - 1;
            if terminals.iter().any(|plane| plane.nonzero(inner.clone()).next().is_some()) {
                return None;
            }
        }
        // Each cell of the border, with the corner before it.
        let left = (0..rows).map(|row| (row * columns, self.corner(row, 0)));
        let bottom =
            (1..columns - 1).map(|column| ((rows - 1) * columns + column, self.corner(rows, column)));
        let right = (1..=rows).rev().map(|row| (row * columns - 1, self.corner(row, columns)));
        let top = (1..columns - 1).rev().map(|column| (column, self.corner(0, column + 1)));
        let mut stretches: Vec<(bool, usize)> = Vec::new();
        for (cell, corner) in left.chain(bottom).chain(right).chain(top) {
            match terminals.map(|plane| plane.get(cell) > 0) {
                [true, true] => return None,
                [false, false] => {}
                [is_source, _] if stretches.last().is_some_and(|last| last.0 == is_source) => {}
                [is_source, _] if stretches.len() < 3 => stretches.push((is_source, corner)),
                _ => return None,
            }
        }
        // A third stretch goes on in the first.
        match stretches[..] {
            [.., (true, sources), (false, sinks)] | [.., (false, sinks), (true, sources)] => {
                Some([sources, sinks])
            }
            _ => None,
        }
    }

    /// The most that can go by a move from one cell to another, where `None` is outside.
    #[inline(always)]
    fn across(&self, from: Option<usize>, to: Option<usize>, by: usize) -> i64 {
        let capacities = &self.stated.capacities;
        match (from, to, self.offsets[by]) {
            (Some(from), Some(_), Some(offset)) => self.capacity(&capacities.steps[offset], from),
            (None, Some(to), _) if self.is_gate(to, by) => self.capacity(&capacities.from_source, to),
            (Some(from), None, _) if self.is_gate(from, by) => self.capacity(&capacities.to_sink, from),
            _ => 0,
        }
    }

    /// Dijkstra's search, as far as the corner `last`. Returns the distances, and the corners that it settled, in order.
    /// All others lie as high as `last`.
    fn distances(&self, first: usize, last: usize, meter: &mut Meter) -> Result<(Vec<i64>, Vec<u32>), Fault> {
        let Board { rows, columns, .. } = *self;
        let width = columns + 1;
        let mut levels = filled((rows + 1) * width, HIGHEST)?;
        let mut settled = reserved(levels.len())?;
        let mut heap = RadixHeap::new();
        levels[first] = 0;
        heap.push(0, first as u32)?;
        while let Some((level, corner)) = heap.pop_below(levels[last])? {
            if level > levels[corner as usize] {
                continue;
            }
            settled.push(corner);
            meter.spend(8)?;
            let row = (corner / width as u32) as usize;
            let column = (corner % width as u32) as usize;
            let cell =
                |row: usize, column: usize| (row < rows && column < columns).then(|| row * columns + column);
            let (above, before) = (row.wrapping_sub(1), column.wrapping_sub(1));
            // Counterclockwise from the lower left, so that each move leads from one of them to the next.
            let cells = [cell(row, before), cell(row, column), cell(above, column), cell(above, before)];
            let mut through = [HIGHEST; 4];
            for (through, cell) in through.iter_mut().zip(cells) {
                if let (Some(cell), Some(plane)) = (cell, &self.stated.node_capacities) {
                    *through = self.capacity(plane, cell);
                }
            }
            // The step along the side that each move crosses.
            let steps = [width as isize, 1, -(width as isize), -1];
            for by in 0..4 {
                let next = (by + 1) % 4;
                let mut side = HIGHEST;
                if cells[by].is_some() || cells[next].is_some() {
                    side = self.across(cells[by], cells[next], by).min(through[by]).min(through[next]);
                }
                for (step, length) in [(steps[by], side), (steps[by] + steps[next], through[next])] {
                    let other = (corner as usize).wrapping_add_signed(step);
                    if length < HIGHEST && level + length < levels[other] {
                        levels[other] = level + length;
                        heap.push(level + length, other as u32)?;
                    }
                }
            }
        }
        let top = levels[last];
        for level in &mut levels {
            *level = top.min(*level);
        }
        Ok((levels, settled))
    }

    /// Lowers each corner to the lowest point of its best way to `summit`. That removes all flow round cycles.
    fn level_hills(
        &self,
        levels: &mut [i64],
        settled: &[u32],
        summit: usize,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        #[derive(Clone, Copy, PartialEq, Eq)]
        enum Ground {
            Flooded,
            Island,
            Mainland,
        }
        // The water falls, and an island that it joins to the mainland is cut down to that level.
        let mut ground = filled(levels.len(), Ground::Island)?;
        for &corner in settled {
            ground[corner as usize] = Ground::Flooded;
        }
        let width = self.columns + 1;
        let count = levels.len();
        let neighbours = |corner: usize| {
            let column = (corner as u32 % width as u32) as usize;
            let or_itself = |exists: bool, other: usize| if exists { other } else { corner };
            [
                or_itself(column > 0, corner.wrapping_sub(1)),
                or_itself(column + 1 < width, corner + 1),
                or_itself(corner >= width, corner.wrapping_sub(width)),
                or_itself(corner + width < count, corner + width),
            ]
        };
        let mut stack = Vec::new();
        for start in std::iter::once(summit).chain(settled.iter().rev().map(|&corner| corner as usize)) {
            meter.spend(4)?;
            if ground[start] == Ground::Mainland {
                continue;
            }
            if start != summit && !neighbours(start).iter().any(|&other| ground[other] == Ground::Mainland) {
                ground[start] = Ground::Island;
                continue;
            }
            ground[start] = Ground::Mainland;
            push(&mut stack, start as u32)?;
            while let Some(corner) = stack.pop() {
                for other in neighbours(corner as usize) {
                    if ground[other] == Ground::Island {
                        ground[other] = Ground::Mainland;
                        levels[other] = levels[start];
                        push(&mut stack, other as u32)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn apply<G: Residual>(
        &self,
        mesh: &mut G,
        blocks: &Blocks,
        levels: &[i64],
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let Board { rows, columns, .. } = *self;
        let mut entrances = Vec::new();
        for run in self.stated.grid.runs() {
            meter.spend(4 * run.len())?;
            blocks.locate(&self.stated.grid, run.clone(), &mut entrances);
            let row = run.start / columns;
            for (column, &entrance) in (run.start % columns..).zip(&entrances) {
                let exit = entrance + u32::from(blocks.is_split);
                let [top, bottom] = [row, row + 1].map(|row| self.corner(row, column));
                // Counterclockwise from the lower right, so that each move leaves between one of them and the next.
                let corners = [bottom + 1, top + 1, top, bottom].map(|corner| levels[corner]);
                let mut is_outer = [false; 4];
                is_outer[RIGHT] = column + 1 == columns;
                is_outer[UP] = row == 0;
                is_outer[LEFT] = column == 0;
                is_outer[DOWN] = row + 1 == rows;
                let mut through = G::Word::ZERO;
                for by in 0..4 {
                    let out = G::Word::narrow((corners[by] - corners[(by + 1) % 4]).into());
                    through += out.max(G::Word::ZERO);
                    if is_outer[by] {
                        *mesh.balance_mut(if out > G::Word::ZERO { exit } else { entrance }) += out;
                    } else if out > G::Word::ZERO
                        && let Some(slot) = self.offsets[by]
                    {
                        mesh.send(mesh.link(exit, slot as u32), out);
                    }
                }
                if blocks.is_split && through > G::Word::ZERO {
                    mesh.send(mesh.link(entrance, self.stated.offsets.len() as u32), through);
                }
            }
        }
        Ok(())
    }
}
