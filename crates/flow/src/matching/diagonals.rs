//! [Push-relabel](super::push_relabel) where the edges lie on a few diagonals, as those of a lattice do.
//!
//! An edge's diagonal is the position of its right end less that of its left end. With at most eight diagonals, a
//! node's edges are one byte and its mate another. Global relabelling waits on memory, and here it reads a tenth as
//! much as it does from lists.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use base::memory::{NONE, collected, filled};
use base::search_by_levels;

use super::adjacency::Adjacency;
use super::state::{CLOSED, State};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;
use base::bits::{ones, place_among, places_where};

const MOST_DIAGONALS: usize = 8;

/// Every position costs time and memory, so at least one in this many must hold a node.
const SPARSEST: usize = 8;

/// A global relabelling visits this many nodes for each push that follows it.
const VISITS_PER_PUSH: usize = 5;

/// In place of the diagonal to a node's mate: it has no mate, or no node is at this position.
const FREE: u8 = u8::MAX - 1;
const ABSENT: u8 = u8::MAX;

/// Where the left and the right nodes lie. Each list rises strictly.
#[derive(Debug)]
pub(super) struct Positions {
    pub(super) left: Vec<u32>,
    pub(super) right: Vec<u32>,
}

/// Completes the matching. Returns false, with nothing changed, if the graph does not lie on a few diagonals.
pub(super) fn run(
    graph: &Adjacency,
    positions: &Positions,
    state: &mut State,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    let Some(mut band) = Band::new(graph, positions, state, meter)? else { return Ok(false) };
    meter.note(Algorithm::PushRelabel);
    while !band.free.is_empty() {
        if band.stride_count <= 4 { band.round::<4>(meter)? } else { band.round::<MOST_DIAGONALS>(meter)? }
    }
    band.write(graph, positions, state, meter)?;
    Ok(true)
}

#[derive(Clone, Copy)]
#[repr(align(2))]
struct Left {
    /// A bit for each diagonal on which it has an edge.
    edges: u8,
    mate: u8,
}

/// A matching by place. A node's place is its position plus `margin`, so that no stride leads out of the arrays.
struct Band {
    margin: u32,
    /// What each diagonal adds to a left place, modulo 2³². Those that are not in use add 0.
    strides: [u32; MOST_DIAGONALS],
    stride_count: usize,
    lefts: Vec<Left>,
    right_mates: Vec<u8>,
    marks: Vec<AtomicU32>,
    free: Vec<u32>,
    /// The edges and the mate of each left node during a search. Those that it has seen have no edges.
    unseen: Vec<[AtomicU8; 2]>,
}

impl Band {
    fn new(
        graph: &Adjacency,
        positions: &Positions,
        state: &State,
        meter: &mut Meter,
    ) -> Result<Option<Band>, Fault> {
        let span = positions.left.last().max(positions.right.last()).map_or(0, |&last| last as usize + 1);
        if span / SPARSEST > positions.left.len().max(positions.right.len()) || span > 1 << 30 {
            return Ok(None);
        }
        let mut strides = [0; MOST_DIAGONALS];
        let mut stride_count = 0;
        let mut lefts = filled(span, Left { edges: 0, mate: ABSENT })?;
        for ((left, &position), &mate) in (0..).zip(&positions.left).zip(&state.left_mate) {
            let mut node = Left { edges: 0, mate: FREE };
            meter.spend(graph.of(left).len())?;
            for &right in graph.of(left) {
                let stride = positions.right[right as usize].wrapping_sub(position);
                let diagonal = place_among(&strides, stride).unwrap_or(stride_count);
                if diagonal == stride_count {
                    let Some(unused) = strides.get_mut(diagonal) else { return Ok(None) };
                    *unused = stride;
                    stride_count += 1;
                }
                node.edges |= 1 << diagonal;
                node.mate = if right == mate { diagonal as u8 } else { node.mate };
            }
            lefts[position as usize] = node;
        }

        let margin = strides.iter().map(|&stride| (stride as i32).unsigned_abs()).max().unwrap_or(0);
        let len = span + 2 * margin as usize;
        let mut band = Band {
            margin,
            strides,
            stride_count,
            lefts: filled(len, Left { edges: 0, mate: ABSENT })?,
            right_mates: filled(len, ABSENT)?,
            marks: collected((0..len).map(|_| AtomicU32::new(CLOSED)))?,
            free: state.free.iter().map(|&left| margin + positions.left[left as usize]).collect(),
            unseen: collected((0..len).map(|_| Default::default()))?,
        };
        band.lefts[margin as usize..][..span].copy_from_slice(&lefts);
        for (&position, right) in positions.right.iter().zip(&state.right) {
            let mate = positions.left.get(right.mate as usize);
            band.right_mates[(margin + position) as usize] =
                mate.map_or(FREE, |&mate| band.lefts[(margin + mate) as usize].mate);
        }
        Ok(Some(band))
    }

    #[inline]
    fn stride(&self, diagonal: u8) -> u32 {
        self.strides[usize::from(diagonal) % MOST_DIAGONALS]
    }

    /// One global relabelling, and the pushes that follow it. Only the first `DIAGONALS` are in use.
    fn round<const DIAGONALS: usize>(&mut self, meter: &mut Meter) -> Result<(), Fault> {
        let visits = self.relabel_all::<DIAGONALS>(meter)?;
        let mut pushes = 0;
        while !self.free.is_empty() && pushes <= visits / VISITS_PER_PUSH {
            pushes += self.free.len();
            meter.spend(DIAGONALS * self.free.len())?;
            let mut kept = 0;
            for index in 0..self.free.len() {
                if let Some(evicted) = self.double_push::<DIAGONALS>(self.free[index]) {
                    self.free[kept] = evicted;
                    kept += 1;
                }
            }
            self.free.truncate(kept);
        }
        Ok(())
    }

    /// Sets each mark to the node's [distance](super::distances), or to [`CLOSED`]. Returns the number of others.
    fn relabel_all<const DIAGONALS: usize>(&mut self, meter: &mut Meter) -> Result<usize, Fault> {
        for (unseen, node) in self.unseen.iter_mut().zip(&self.lefts) {
            // No path leads through a free left node.
            *unseen =
                [AtomicU8::new(if node.mate < FREE { node.edges } else { 0 }), AtomicU8::new(node.mate)];
        }
        self.marks.fill_with(|| AtomicU32::new(CLOSED));
        let free =
            collected(places_where(&self.right_mates, |&mate| mate == FREE).map(|place| place as u32))?;
        let (strides, unseen, marks) = (self.strides, &self.unseen[..], &self.marks[..]);
        // Two threads may both find a node, and then both give it the same mark.
        search_by_levels(
            free,
            meter.threads_for(marks.len()),
            &meter.watch(),
            |_| true,
            AtomicU8::default,
            |spare, level, distance, next_level| {
                next_level.try_reserve(DIAGONALS * level.len())?;
                // No branch depends on what a batch reads, so its cache misses overlap.
                for batch in level.chunks(64 / DIAGONALS) {
                    let mut found = 0u64;
                    for (index, &right) in batch.iter().enumerate() {
                        marks[right as usize].store(distance, Relaxed);
                        for (diagonal, &stride) in strides[..DIAGONALS].iter().enumerate() {
                            let edges = &unseen[right.wrapping_sub(stride) as usize][0];
                            let is_new = edges.load(Relaxed) >> diagonal & 1;
                            select_unpredictable(is_new == 1, edges, &*spare).store(0, Relaxed);
                            found |= u64::from(is_new) << (index * DIAGONALS + diagonal);
                        }
                    }
                    next_level.extend(ones(0, found).map(|bit| {
                        let left = batch[bit / DIAGONALS].wrapping_sub(strides[bit % DIAGONALS]);
                        let mate = usize::from(unseen[left as usize][1].load(Relaxed));
                        left.wrapping_add(strides[mate % MOST_DIAGONALS])
                    }));
                }
                Ok(())
            },
        )?;
        let visits =
            self.marks.iter_mut().map(|mark| u32::from(*mark.get_mut() != CLOSED)).sum::<u32>() as usize;
        meter.spend(self.marks.len() / 8 + DIAGONALS * visits)?;
        Ok(visits)
    }

    /// Matches `left` to its lowest neighbour, unless all are closed. Returns the node that loses its mate.
    #[inline]
    fn double_push<const DIAGONALS: usize>(&mut self, left: u32) -> Option<u32> {
        let edges = self.lefts[left as usize].edges;
        let mut lowest = u64::MAX;
        let mut second = u64::MAX;
        for diagonal in 0..DIAGONALS {
            let mark = *self.marks[left.wrapping_add(self.strides[diagonal]) as usize].get_mut();
            let closed_unless_joined = u32::from(edges >> diagonal & 1).wrapping_sub(1);
            let candidate = u64::from(mark | closed_unless_joined) << 32 | diagonal as u64;
            second = second.min(lowest.max(candidate));
            lowest = lowest.min(candidate);
        }
        if (lowest >> 32) as u32 == CLOSED {
            return None;
        }
        let diagonal = lowest as u8;
        let right = left.wrapping_add(self.stride(diagonal));
        *self.marks[right as usize].get_mut() = ((second >> 32) as u32).saturating_add(1);
        self.lefts[left as usize].mate = diagonal;
        let former = std::mem::replace(&mut self.right_mates[right as usize], diagonal);
        if former == FREE {
            return None;
        }
        let evicted = right.wrapping_sub(self.stride(former));
        self.lefts[evicted as usize].mate = FREE;
        Some(evicted)
    }

    fn write(
        &self,
        graph: &Adjacency,
        positions: &Positions,
        state: &mut State,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        for (right, &position) in state.right.iter_mut().zip(&positions.right) {
            right.mate = NONE;
            right.mark = self.marks[(self.margin + position) as usize].load(Relaxed);
        }
        for (left, &position) in (0..).zip(&positions.left) {
            meter.spend(1)?;
            let mate = self.lefts[(self.margin + position) as usize].mate;
            let wanted = position.wrapping_add(self.stride(mate));
            let mut found = NONE;
            for &right in graph.of(left) {
                found = if positions.right[right as usize] == wanted { right } else { found };
            }
            if mate == FREE {
                state.left_mate[left as usize] = NONE;
            } else {
                state.join(left, found);
            }
        }
        state.free.clear();
        Ok(())
    }
}
