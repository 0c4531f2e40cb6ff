//! Where a lattice's nodes lie in memory, and where their links lead.
//!
//! Nodes lie in blocks of 64, such as 8 × 8 or 4 × 4 × 4, so that neighbours share cache lines. A link leads a
//! fixed distance in memory that depends only on its slot and on its tail's place in the block, so all the blocks
//! away from the border share one small table of distances.
//!
//! With node capacities each node is split: its entrance is at an even place, and its exit right after it.

use std::ops::Range;

use base::memory::{push, reserved};

use super::grid::{Grid, LONGEST_RUN, Offset};
use crate::error::Fault;
use crate::options::Meter;

const BLOCK_BITS: u32 = 6;
pub(super) const BLOCK: usize = 1 << BLOCK_BITS;

/// How a coordinate along one axis adds to a node's place.
#[derive(Clone, Copy, Default)]
struct Spread {
    /// The low bits of the coordinate lie within the block, from bit `shift` of the place on.
    bits: u32,
    shift: u32,
    block_count: usize,
    block_stride: usize,
}

impl Spread {
    /// Modulo 2³², it is right for a negative coordinate too.
    #[inline]
    fn place(self, coordinate: usize) -> usize {
        let block = (coordinate as isize >> self.bits) as usize;
        block.wrapping_mul(self.block_stride * BLOCK) | (coordinate & ((1 << self.bits) - 1)) << self.shift
    }

    /// The coordinate within the block.
    fn coordinate(self, place: usize) -> usize {
        place >> self.shift & ((1 << self.bits) - 1)
    }
}

/// Distances and twins by slot, in arrays so small that no index needs a check.
#[derive(Clone)]
pub(super) struct Table {
    pub(super) distances: [[u32; 8]; BLOCK],
    pub(super) twins: [u32; 8],
}

/// What all the links in one slot have in common.
struct Slot {
    offset: Offset,
    twin: u32,
}

pub(super) struct Blocks {
    spreads: Vec<Spread>,
    /// What each node of a run adds to the place of the first.
    along_run: Vec<u32>,
    pub(super) is_split: bool,
    /// The number of places, some of which are padding.
    pub(super) place_count: usize,
    /// The slot of each slot's twins. The first slots are the caller's offsets, in order. If nodes are split,
    /// one more slot joins their halves.
    pub(super) twins: Vec<u32>,
    /// The row of `distances` for the first place of each block.
    rows: Vec<u32>,
    /// For each place of a block and each slot, the head less the tail, modulo 2³². It is 0 if there is no head.
    distances: Vec<u32>,
}

impl Blocks {
    pub(super) fn new(
        grid: &Grid,
        offsets: &[Offset],
        is_split: bool,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let spreads = spreads(grid, is_split);
        let block_count = spreads.iter().map(|spread| spread.block_count).product::<usize>();
        if block_count >= (1 << 31) / BLOCK {
            return Err(Fault::TooLarge);
        }
        let slots = slots(grid, offsets, is_split);
        let last = spreads[spreads.len() - 1];
        let mut blocks = Blocks {
            along_run: (0..grid.last_axis().size.min(LONGEST_RUN))
                .map(|step| last.place(step) as u32)
                .collect(),
            spreads,
            is_split,
            place_count: block_count * BLOCK,
            twins: slots.iter().map(|slot| slot.twin).collect(),
            rows: reserved(block_count)?,
            distances: Vec::new(),
        };

        let reach = |axis: usize| offsets.iter().map(|offset| offset[axis].unsigned_abs()).max().unwrap_or(0);
        let reaches: Vec<usize> = (0..grid.axes.len()).map(reach).collect();
        let mut row_count = 0;
        for block in 0..block_count {
            let like = blocks.first_like(grid, &reaches, block);
            if like < block {
                blocks.rows.push(blocks.rows[like]);
            } else {
                blocks.rows.push(row_count);
                row_count += BLOCK as u32;
                blocks.add_distances(grid, &slots, block)?;
                meter.spend(BLOCK * slots.len())?;
            }
        }
        Ok(blocks)
    }

    /// The first block that meets the border in the same way as `block`.
    fn first_like(&self, grid: &Grid, reaches: &[usize], block: usize) -> usize {
        let mut like = 0;
        for ((spread, axis), &reach) in self.spreads.iter().zip(&grid.axes).zip(reaches) {
            let own = block / spread.block_stride % spread.block_count;
            let inner = reach.div_ceil(1 << spread.bits)..axis.size.saturating_sub(reach) >> spread.bits;
            like += spread.block_stride * if inner.contains(&own) { inner.start } else { own };
        }
        like
    }

    fn add_distances(&mut self, grid: &Grid, slots: &[Slot], block: usize) -> Result<(), Fault> {
        let mut coordinates = Vec::new();
        for within in 0..BLOCK {
            coordinates.clear();
            coordinates.extend(self.spreads.iter().map(|spread| {
                let corner = (block / spread.block_stride % spread.block_count) << spread.bits;
                corner + spread.coordinate(within)
            }));
            let tail = block * BLOCK + within;
            // The links of an entrance are the twins of arcs, so they lead backward, and to exits.
            let is_entrance = self.is_split && within % 2 == 0;
            for slot in slots {
                let mut head = Some(usize::from(is_entrance));
                for (number, axis) in grid.axes.iter().enumerate() {
                    let shift = if is_entrance { -slot.offset[number] } else { slot.offset[number] };
                    let there =
                        axis.shifted(coordinates[number], shift).filter(|_| coordinates[number] < axis.size);
                    head = head.zip(there).map(|(head, there)| head + self.spreads[number].place(there));
                }
                push(&mut self.distances, head.unwrap_or(tail).wrapping_sub(tail) as u32)?;
            }
        }
        Ok(())
    }

    /// The number of slots.
    #[inline]
    pub(super) fn degree(&self) -> usize {
        self.twins.len()
    }

    /// No link's head is further from its tail than this.
    pub(super) fn longest_distance(&self) -> usize {
        self.distances.iter().map(|&distance| (distance as i32).unsigned_abs() as usize).max().unwrap_or(0)
    }

    /// By slot, what to add to `place` to get the link's head.
    #[inline]
    pub(super) fn distances(&self, place: u32) -> &[u32] {
        let row = self.rows[place as usize / BLOCK] as usize + place as usize % BLOCK;
        &self.distances[row * self.degree()..][..self.degree()]
    }

    /// The distances of any block, if one table serves them all for the links that exist. That takes at most eight
    /// slots and no wrapping.
    pub(super) fn common_table(grid: &Grid, offsets: &[Offset], is_split: bool) -> Option<Table> {
        let slots = slots(grid, offsets, is_split);
        if slots.len() > 8 || grid.axes.iter().any(|axis| axis.wraps) {
            return None;
        }
        let spreads = spreads(grid, is_split);
        let mut table = Table { distances: [[0; 8]; BLOCK], twins: [0; 8] };
        for (number, slot) in slots.iter().enumerate() {
            table.twins[number] = slot.twin;
            for (within, distances) in table.distances.iter_mut().enumerate() {
                let is_entrance = is_split && within % 2 == 0;
                let mut head = usize::from(is_entrance);
                for (spread, &shift) in spreads.iter().zip(&slot.offset) {
                    let there = spread.coordinate(within).wrapping_add_signed(if is_entrance {
                        -shift
                    } else {
                        shift
                    });
                    head = head.wrapping_add(spread.place(there));
                }
                distances[number] = head.wrapping_sub(within) as u32;
            }
        }
        Some(table)
    }

    /// Replaces `places` by those of a run's nodes, or of their entrances.
    pub(super) fn locate(&self, grid: &Grid, run: Range<usize>, places: &mut Vec<u32>) {
        let mut rest = run.start;
        let mut first = 0;
        for (spread, axis) in self.spreads.iter().zip(&grid.axes).rev() {
            first += spread.place(rest % axis.size) as u32;
            rest /= axis.size;
        }
        places.clear();
        places.extend(self.along_run[..run.len()].iter().map(|step| first + step));
    }
}

/// Shapes the block as nearly like a cube as the lattice allows.
fn spreads(grid: &Grid, is_split: bool) -> Vec<Spread> {
    let mut spreads = vec![Spread::default(); grid.axes.len()];
    for _ in u32::from(is_split)..BLOCK_BITS {
        let is_covered = |axis: usize| 1 << spreads[axis].bits >= grid.axes[axis].size;
        if let Some(axis) =
            (0..spreads.len()).rev().min_by_key(|&axis| (is_covered(axis), spreads[axis].bits))
        {
            spreads[axis].bits += 1;
        }
    }
    let mut shift = u32::from(is_split);
    let mut block_stride = 1usize;
    for (spread, axis) in spreads.iter_mut().zip(&grid.axes).rev() {
        let block_count = axis.size.div_ceil(1 << spread.bits);
        *spread = Spread { bits: spread.bits, shift, block_count, block_stride };
        shift += spread.bits;
        block_stride = block_stride.saturating_mul(block_count);
    }
    spreads
}

fn slots(grid: &Grid, offsets: &[Offset], is_split: bool) -> Vec<Slot> {
    if is_split { split_slots(grid, offsets) } else { paired_slots(grid, offsets) }
}

/// Opposite offsets are each other's twins. An offset without an opposite gets a new slot for its twins.
fn paired_slots(grid: &Grid, offsets: &[Offset]) -> Vec<Slot> {
    let unpaired = |(twin, offset): (u32, &Offset)| Slot { offset: offset.clone(), twin };
    let mut slots: Vec<Slot> = (0..).zip(offsets).map(unpaired).collect();
    for number in 0..offsets.len() {
        if slots[number].twin as usize != number {
            continue;
        }
        let offset = grid.opposite(&offsets[number]);
        let is_free = |other: usize| slots[other].twin as usize == other && offsets[other] == offset;
        let twin = (number + 1..offsets.len()).find(|&other| is_free(other)).unwrap_or(slots.len());
        if twin == slots.len() {
            slots.push(Slot { offset, twin: 0 });
        }
        slots[number].twin = twin as u32;
        slots[twin].twin = number as u32;
    }
    slots
}

/// An exit's slot holds an arc, and the same slot of the entrance at its head holds the twin.
fn split_slots(grid: &Grid, offsets: &[Offset]) -> Vec<Slot> {
    let offsets = offsets.iter().cloned().chain([vec![0; grid.axes.len()]]);
    (0..).zip(offsets).map(|(twin, offset)| Slot { offset, twin }).collect()
}
