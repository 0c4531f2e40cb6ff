//! The residual graph of any network, as lists of links.
//!
//! Searches wait for memory more than for anything else, so all that they need of a link is in four bytes.

use std::hint::{black_box, select_unpredictable};
use std::ops::Range;

use base::memory::NONE;

use super::engines::{Labels, Layered, Link, Residual, Way};
use crate::number::Word;

const HAS_ROOM: u32 = 1 << 31;
const TWIN_HAS_ROOM: u32 = 1 << 30;

/// A link's head, which is below 2³⁰, and whether the link and its twin have room.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry(u32);

impl Entry {
    #[inline]
    pub(super) fn new(head: u32, has_room: bool, twin_has_room: bool) -> Self {
        debug_assert!(head < TWIN_HAS_ROOM);
        Entry(head | if has_room { HAS_ROOM } else { 0 } | if twin_has_room { TWIN_HAS_ROOM } else { 0 })
    }

    #[inline]
    pub(super) fn head(self) -> u32 {
        self.0 & !(HAS_ROOM | TWIN_HAS_ROOM)
    }

    #[inline]
    fn is_open(self, way: Way) -> bool {
        self.0 & if way == Way::Out { HAS_ROOM } else { TWIN_HAS_ROOM } != 0
    }
}

/// The part of a link that is needed only to send flow along it.
#[derive(Clone, Copy)]
pub(super) struct Pipe<W> {
    /// The slot of the link in the opposite direction.
    pub(super) twin: u32,
    pub(super) room: W,
}

/// A link's slot is its place in `entries` and in `pipes`.
pub(super) struct Adjacency<W> {
    /// Where each node's links start, and where the last node's end.
    pub(super) first: Vec<u32>,
    pub(super) entries: Vec<Entry>,
    pub(super) pipes: Vec<Pipe<W>>,
    pub(super) balances: Vec<W>,
}

impl<W: Word> Adjacency<W> {
    #[inline]
    fn entries_in(&self, slots: Range<u32>) -> impl Iterator<Item = (Entry, u32)> {
        self.entries[slots.start as usize..slots.end as usize].iter().copied().zip(slots.start..)
    }
}

impl<W: Word> Residual for Adjacency<W> {
    type Word = W;

    #[inline]
    fn balances(&self) -> &[W] {
        &self.balances
    }

    #[inline]
    fn balances_mut(&mut self) -> &mut [W] {
        &mut self.balances
    }

    fn link_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn slots(&self, node: u32) -> Range<u32> {
        self.first[node as usize]..self.first[node as usize + 1]
    }

    #[inline]
    fn links(&self, tail: u32, way: Way) -> impl Iterator<Item = Link> {
        let open = self.entries_in(self.slots(tail)).filter(move |(entry, _)| entry.is_open(way));
        open.map(move |(entry, slot)| Link { tail, head: entry.head(), slot })
    }

    #[inline]
    fn find_link(&self, tail: u32, slot: u32, is_wanted: impl Fn(u32) -> bool) -> Option<Link> {
        let leads_there = |entry: Entry| entry.is_open(Way::Out) & is_wanted(entry.head());
        let (entry, slot) =
            self.entries_in(slot..self.slots(tail).end).find(|&(entry, _)| leads_there(entry))?;
        Some(Link { tail, head: entry.head(), slot })
    }

    #[inline]
    fn link(&self, tail: u32, slot: u32) -> Link {
        Link { tail, head: self.entries[slot as usize].head(), slot }
    }

    #[inline]
    fn twin(&self, link: Link) -> Link {
        Link { tail: link.head, head: link.tail, slot: self.pipes[link.slot as usize].twin }
    }

    #[inline]
    fn room(&self, link: Link) -> W {
        self.pipes[link.slot as usize].room
    }

    #[inline]
    fn send(&mut self, link: Link, amount: W) -> bool {
        let forward = &mut self.pipes[link.slot as usize];
        forward.room -= amount;
        let twin = forward.twin as usize;
        let full = forward.room == W::ZERO;
        self.pipes[twin].room += amount;
        self.entries[link.slot as usize] = Entry::new(link.head, !full, true);
        self.entries[twin] = Entry::new(link.tail, true, !full);
        full
    }
}

impl<W: Word> Layered for Adjacency<W> {
    #[inline]
    fn lowest_label(&self, node: u32, labels: &Labels) -> (u32, u32) {
        // The label in the high half and the slot in the low, so that one minimum finds both.
        let keys = self.entries_in(self.slots(node)).map(|(entry, slot)| {
            let label = select_unpredictable(entry.is_open(Way::Out), labels.get(entry.head()), u32::MAX);
            u64::from(label) << 32 | u64::from(slot)
        });
        let best = keys.fold(u64::MAX, u64::min);
        ((best >> 32) as u32, best as u32)
    }

    #[inline]
    fn label_senders(&self, nodes: &[u32], label: u32, labels: &Labels, found: &mut [u32]) -> usize {
        // This loop has no branch that waits for a link, so its cache misses overlap.
        let mut fetched = 0;
        for &node in nodes {
            let slots = self.slots(node);
            if let entries @ [first, ..] = &self.entries[slots.start as usize..slots.end as usize] {
                fetched ^= first.head() ^ entries[entries.len() - 1].head();
            }
        }
        black_box(fetched);
        let mut count = 0;
        for &node in nodes {
            for link in self.links(node, Way::In) {
                if labels.get(link.head) == NONE {
                    labels.set(link.head, label);
                    found[count] = link.head;
                    count += 1;
                }
            }
        }
        count
    }
}
