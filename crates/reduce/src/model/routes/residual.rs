//! The walks on a lattice so far, and the steps that they leave open.
//!
//! Node n has its entrance at place 2n, and its exit at 2n + 1. A search reads only the bits of [`Openings`]. The
//! amounts lie apart, and only an augmentation touches them.

use grid_model::Numbers;

use super::stated::Routes;
use super::walks::Traffic;
use crate::Error;
use crate::model::column::UNLIMITED;
use crate::model::lattice::{Extent, Pattern};
use base::memory::{collected, push};

/// Each pattern takes a bit of [`Openings`].
pub(super) const MOST_PATTERNS: usize = u32::BITS as usize;

/// In place of a pattern's number: the step between a node's own entrance and exit.
pub(super) const WITHIN: u8 = u8::MAX;

/// The steps of the residual graph at one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Openings {
    /// The patterns by which one more walk can leave.
    pub(super) onward: u32,
    /// The patterns by which walks come in.
    pub(super) backward: u32,
    /// Whether one more walk can pass, and whether one can end here.
    pub(super) has_room: bool,
    pub(super) may_end: bool,
    /// Whether walks pass, and whether some start here.
    pub(super) is_used: bool,
    pub(super) is_start: bool,
}

/// An arc of the flow.
#[derive(Clone, Copy)]
pub(super) enum Arc {
    Start(usize),
    Through(usize),
    End(usize),
    /// From a node, by a pattern.
    Move(usize, usize),
}

pub(super) struct Residual<'a> {
    routes: &'a Routes,
    extent: Extent,
    patterns: &'a [Pattern],
    /// What each pattern adds to a node's number, unless the lattice wraps.
    strides: Option<[u32; MOST_PATTERNS]>,
    started: Numbers,
    passing: Numbers,
    ended: Numbers,
    /// By node and then by pattern.
    moving: Numbers,
}

impl<'a> Residual<'a> {
    pub(super) fn new(routes: &'a Routes, extent: Extent, patterns: &'a [Pattern]) -> Result<Self, Error> {
        let mut strides = [0; MOST_PATTERNS];
        for (stride, Pattern { offset: [down, right], .. }) in strides.iter_mut().zip(patterns) {
            *stride = (*down as u32).wrapping_mul(extent.sizes[1] as u32).wrapping_add_signed(*right);
        }
        Ok(Residual {
            routes,
            extent,
            patterns,
            strides: (extent.wraps == [false; 2]).then_some(strides),
            started: Numbers::zeros(routes.len())?,
            passing: Numbers::zeros(routes.len())?,
            ended: Numbers::zeros(routes.len())?,
            moving: Numbers::zeros(routes.len() * patterns.len())?,
        })
    }

    /// The openings of one row's nodes while there are no walks.
    pub(super) fn open_row(&self, row: usize, is_present: &[bool], openings: &mut [Openings]) {
        let first = row * openings.len();
        for (node, own) in (first..).zip(openings.iter_mut()) {
            let has_room = self.routes.upper.get(node) != 0;
            *own = Openings { has_room, may_end: self.routes.ends.get(node) != 0, ..Openings::default() };
        }
        for (number, pattern) in self.patterns.iter().enumerate() {
            for (tails, head) in self.extent.spans(row, pattern.offset) {
                let joined = is_present[tails.clone()].iter().zip(&is_present[head..]);
                for (own, (&from, &to)) in openings[tails.start - first..].iter_mut().zip(joined) {
                    own.onward |= u32::from(from & to) << number;
                }
            }
            if pattern.only_from.is_some() || pattern.limits.is_some() {
                for (node, own) in (first..).zip(openings.iter_mut()) {
                    let is_shut = !pattern.leaves(node) || pattern.limit(node) == Some(0);
                    own.onward &= !(u32::from(is_shut) << number);
                }
            }
        }
    }

    /// The node that a pattern leads to from `node`. If there is none, it may be any number.
    #[inline(always)]
    pub(super) fn after(&self, node: usize, pattern: usize) -> usize {
        match &self.strides {
            Some(strides) => (node as u32).wrapping_add(strides[pattern % MOST_PATTERNS]) as usize,
            None => self.wrapped(node, self.patterns[pattern].offset),
        }
    }

    /// The node from which a pattern leads to `node`. If there is none, it is one that the pattern does not leave, or
    /// beyond the last.
    #[inline(always)]
    pub(super) fn before(&self, node: usize, pattern: usize) -> usize {
        match &self.strides {
            Some(strides) => (node as u32).wrapping_sub(strides[pattern % MOST_PATTERNS]) as usize,
            None => self.wrapped(node, self.patterns[pattern].offset.map(i32::saturating_neg)),
        }
    }

    fn wrapped(&self, node: usize, offset: [i32; 2]) -> usize {
        let columns = self.extent.sizes[1];
        self.extent.landing([node / columns, node % columns], offset).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    pub(super) fn flow(&self, arc: Arc) -> i128 {
        match arc {
            Arc::Start(node) => self.started.get(node),
            Arc::Through(node) => self.passing.get(node),
            Arc::End(node) => self.ended.get(node),
            Arc::Move(node, pattern) => self.moving.get(node * self.patterns.len() + pattern),
        }
    }

    /// `i128::MAX` if it has no limit.
    #[inline(always)]
    pub(super) fn room(&self, arc: Arc) -> i128 {
        let limit = match arc {
            Arc::Start(node) => self.routes.starts.get(node),
            Arc::Through(node) => self.routes.upper.get(node),
            Arc::End(node) => self.routes.ends.get(node),
            Arc::Move(node, pattern) => self.patterns[pattern].limit(node).unwrap_or(UNLIMITED),
        };
        if limit == UNLIMITED { i128::MAX } else { limit - self.flow(arc) }
    }

    /// Changes an arc's flow, and the openings of the `nodes` with it.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        arc: Arc,
        amount: i128,
        nodes: &mut [impl AsMut<Openings>],
    ) -> Result<(), Error> {
        let flow = self.flow(arc) + amount;
        let has_room = self.room(arc) > amount;
        match arc {
            Arc::Start(node) => {
                self.started.set(node, flow)?;
                nodes[node].as_mut().is_start = flow > 0;
            }
            Arc::Through(node) => {
                self.passing.set(node, flow)?;
                nodes[node].as_mut().is_used = flow > 0;
                nodes[node].as_mut().has_room = has_room;
            }
            Arc::End(node) => {
                self.ended.set(node, flow)?;
                nodes[node].as_mut().may_end = has_room;
            }
            Arc::Move(node, pattern) => {
                self.moving.set(node * self.patterns.len() + pattern, flow)?;
                let set =
                    |bits: &mut u32, bit: bool| *bits = *bits & !(1 << pattern) | u32::from(bit) << pattern;
                set(&mut nodes[node].as_mut().onward, has_room);
                set(&mut nodes[self.after(node, pattern)].as_mut().backward, flow > 0);
            }
        }
        Ok(())
    }

    pub(super) fn into_traffic(self) -> Result<Traffic, Error> {
        let mut steps = Vec::new();
        for (index, amount) in self.moving.nonzero() {
            let node = index / self.patterns.len();
            push(&mut steps, ([node as u32, self.after(node, index % self.patterns.len()) as u32], amount))?;
        }
        let starts = collected(self.started.nonzero().map(|(node, amount)| (node as u32, amount)))?;
        Ok(Traffic { starts, steps, ends: self.ended })
    }
}
