//! A residual graph that can take new links.

use std::ops::Range;

use base::memory::{filled, push};

use crate::error::Fault;
use crate::max_flow::engines::{Link, Residual, Way};

#[derive(Clone, Copy)]
struct Entry {
    head: u32,
    /// The slot of the link in the opposite direction.
    twin: u32,
    room: i128,
    twin_has_room: bool,
}

/// A link's slot is its place in its tail's list.
#[derive(Clone)]
pub(super) struct Lists {
    entries: Vec<Vec<Entry>>,
    balances: Vec<i128>,
    link_count: usize,
}

impl Lists {
    pub(super) fn new(node_count: usize) -> Result<Self, Fault> {
        Ok(Lists {
            entries: filled(node_count, Vec::new())?,
            balances: filled(node_count, 0)?,
            link_count: 0,
        })
    }

    /// Joins two different nodes by a pair of links without room. Returns the slot at `tail`.
    pub(super) fn join(&mut self, tail: u32, head: u32) -> Result<u32, Fault> {
        let [forward, backward] = [tail, head].map(|end| self.slots(end).end);
        for (near, far, twin) in [(tail, head, backward), (head, tail, forward)] {
            push(&mut self.entries[near as usize], Entry { head: far, twin, room: 0, twin_has_room: false })?;
        }
        self.link_count += 2;
        Ok(forward)
    }

    #[inline]
    pub(super) fn set_rooms(&mut self, link: Link, room: i128, twin_room: i128) {
        for (link, room, other) in [(link, room, twin_room), (self.twin(link), twin_room, room)] {
            let entry = &mut self.entries[link.tail as usize][link.slot as usize];
            (entry.room, entry.twin_has_room) = (room, other > 0);
        }
    }

    #[inline]
    fn entry(&self, node: u32, slot: u32) -> &Entry {
        &self.entries[node as usize][slot as usize]
    }
}

impl Residual for Lists {
    type Word = i128;

    #[inline]
    fn balances(&self) -> &[i128] {
        &self.balances
    }

    #[inline]
    fn balances_mut(&mut self) -> &mut [i128] {
        &mut self.balances
    }

    fn link_count(&self) -> usize {
        self.link_count
    }

    #[inline]
    fn slots(&self, node: u32) -> Range<u32> {
        0..self.entries[node as usize].len() as u32
    }

    #[inline]
    fn links(&self, tail: u32, way: Way) -> impl Iterator<Item = Link> {
        let entries = self.entries[tail as usize].iter().zip(0..);
        let open = entries
            .filter(move |(entry, _)| if way == Way::Out { entry.room > 0 } else { entry.twin_has_room });
        open.map(move |(entry, slot)| Link { tail, head: entry.head, slot })
    }

    #[inline]
    fn link(&self, tail: u32, slot: u32) -> Link {
        Link { tail, head: self.entry(tail, slot).head, slot }
    }

    #[inline]
    fn twin(&self, link: Link) -> Link {
        Link { tail: link.head, head: link.tail, slot: self.entry(link.tail, link.slot).twin }
    }

    #[inline]
    fn room(&self, link: Link) -> i128 {
        self.entry(link.tail, link.slot).room
    }

    #[inline]
    fn send(&mut self, link: Link, amount: i128) -> bool {
        let room = self.room(link) - amount;
        self.set_rooms(link, room, self.room(self.twin(link)) + amount);
        room == 0
    }
}
