//! The residual graph that all max-flow engines share, so that one can take over from another.
//!
//! The terminals are not part of it. An arc from the source is an excess at its head, and an arc to the
//! sink a deficit at its tail. An engine moves excess to deficits until no more can reach one.
//!
//! Searches wait for memory more than for anything else, so all that they need of a link is in four bytes.

use std::ops::Range;

use crate::error::Fault;
use crate::memory::{collected, reserved};
use crate::number::Word;

const HAS_ROOM: u32 = 1 << 31;
const TWIN_HAS_ROOM: u32 = 1 << 30;

/// One direction of an arc: its head, which is below 2³⁰, and whether each direction has room.
#[derive(Clone, Copy, Default)]
pub(super) struct Link(u32);

impl Link {
    #[inline]
    pub(super) fn new(head: u32, has_room: bool, twin_has_room: bool) -> Self {
        debug_assert!(head < TWIN_HAS_ROOM);
        Link(head | if has_room { HAS_ROOM } else { 0 } | if twin_has_room { TWIN_HAS_ROOM } else { 0 })
    }

    #[inline]
    pub(super) fn head(self) -> u32 {
        self.0 & !(HAS_ROOM | TWIN_HAS_ROOM)
    }

    #[inline]
    pub(super) fn has_room(self) -> bool {
        self.0 & HAS_ROOM != 0
    }

    #[inline]
    pub(super) fn twin_has_room(self) -> bool {
        self.0 & TWIN_HAS_ROOM != 0
    }
}

/// The part of a link that is needed only to send flow along it.
#[derive(Clone, Copy)]
pub(super) struct Pipe<W> {
    /// The link in the opposite direction.
    pub(super) twin: u32,
    pub(super) room: W,
}

pub(super) struct Residual<W> {
    /// Where each node's links start, and where the last node's end.
    pub(super) first: Vec<u32>,
    pub(super) links: Vec<Link>,
    pub(super) pipes: Vec<Pipe<W>>,
    /// Excess if positive, deficit if negative.
    pub(super) balance: Vec<W>,
}

impl<W: Word> Residual<W> {
    pub(super) fn node_count(&self) -> usize {
        self.balance.len()
    }

    /// The work of one search through the whole graph.
    pub(super) fn pass(&self) -> u64 {
        (self.links.len() + self.node_count()) as u64
    }

    #[inline]
    pub(super) fn range(&self, node: u32) -> Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    #[inline]
    pub(super) fn links_of(&self, node: u32) -> &[Link] {
        &self.links[self.range(node)]
    }

    /// Sends a positive amount along a link, without touching the balances. Returns whether it is now full.
    #[inline]
    pub(super) fn send(&mut self, link: usize, amount: W) -> bool {
        let forward = &mut self.pipes[link];
        forward.room -= amount;
        let (twin, full) = (forward.twin as usize, forward.room == W::ZERO);
        self.pipes[twin].room += amount;
        self.links[link] = Link::new(self.links[link].head(), !full, true);
        self.links[twin] = Link::new(self.links[twin].head(), true, !full);
        full
    }

    /// The total excess or the total deficit, whichever is less.
    pub(super) fn movable(&self) -> i128 {
        let excess = self.balance.iter().fold(W::ZERO, |sum, &balance| sum + balance.max(W::ZERO));
        let deficit = self.balance.iter().fold(W::ZERO, |sum, &balance| sum - balance.min(W::ZERO));
        excess.min(deficit).wide()
    }

    /// The nodes that some excess can reach.
    pub(super) fn reach_of_excess(&self) -> Result<Vec<bool>, Fault> {
        let mut reached = collected(self.balance.iter().map(|&balance| balance > W::ZERO))?;
        let mut stack = reserved(self.node_count())?;
        for (node, &balance) in (0..).zip(&self.balance) {
            if balance > W::ZERO {
                stack.push(node);
            }
            while let Some(node) = stack.pop() {
                for link in self.links_of(node) {
                    if link.has_room() && !std::mem::replace(&mut reached[link.head() as usize], true) {
                        stack.push(link.head());
                    }
                }
            }
        }
        Ok(reached)
    }
}
