//! The residual graph of a lattice. Its nodes are the places of [`Blocks`], and its links are not stored.

use std::ops::Range;

use super::blocks::Blocks;
use crate::error::Fault;
use crate::max_flow::engines::{Link, Residual, Way};
use crate::memory::filled;
use crate::number::Word;

pub(super) struct Mesh<W> {
    pub(super) blocks: Blocks,
    /// For each node and each eight slots, by [`Way`], a bit for each slot that is open. Searches read only this.
    open: Vec<[u8; 2]>,
    /// For each node and each slot.
    rooms: Vec<W>,
    balances: Vec<W>,
}

impl<W: Word> Mesh<W> {
    /// No link has room yet.
    pub(super) fn new(blocks: Blocks) -> Result<Self, Fault> {
        let count = blocks.place_count;
        let link_count = count.checked_mul(blocks.degree()).ok_or(Fault::OutOfMemory)?;
        Ok(Mesh {
            open: filled(count * blocks.degree().div_ceil(8), [0; 2])?,
            rooms: filled(link_count, W::ZERO)?,
            balances: filled(count, W::ZERO)?,
            blocks,
        })
    }

    #[inline]
    fn room_index(&self, link: Link) -> usize {
        link.tail as usize * self.blocks.degree() + link.slot as usize
    }

    /// The bytes that hold the link's two bits, and the bit.
    #[inline]
    fn bits(&mut self, link: Link) -> (&mut [u8; 2], u8) {
        let index = link.tail as usize * self.blocks.degree().div_ceil(8) + link.slot as usize / 8;
        (&mut self.open[index], 1 << (link.slot % 8))
    }

    /// Gives room to a link that had none.
    #[inline]
    pub(super) fn set_room(&mut self, link: Link, room: W) {
        let index = self.room_index(link);
        self.rooms[index] = room;
        let (bytes, bit) = self.bits(link);
        bytes[Way::Out as usize] |= bit;
        let (bytes, bit) = self.bits(self.twin(link));
        bytes[Way::In as usize] |= bit;
    }
}

impl<W: Word> Residual for Mesh<W> {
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
        self.rooms.len()
    }

    fn degree_bound(&self) -> usize {
        self.blocks.degree()
    }

    #[inline]
    fn slots(&self, _node: u32) -> Range<u32> {
        0..self.blocks.degree() as u32
    }

    #[inline]
    fn links(&self, tail: u32, way: Way) -> impl Iterator<Item = Link> {
        let distances = self.blocks.distances(tail);
        let width = self.blocks.degree().div_ceil(8);
        let mut bytes = (0..).step_by(8).zip(&self.open[tail as usize * width..][..width]);
        let mut first_slot = 0;
        let mut bits = 0u8;
        std::iter::from_fn(move || {
            while bits == 0 {
                let (slot, both) = bytes.next()?;
                first_slot = slot;
                bits = both[way as usize];
            }
            let slot = first_slot + bits.trailing_zeros();
            bits &= bits - 1;
            Some(Link { tail, head: tail.wrapping_add(distances[slot as usize]), slot })
        })
    }

    #[inline]
    fn link(&self, tail: u32, slot: u32) -> Link {
        Link { tail, head: tail.wrapping_add(self.blocks.distances(tail)[slot as usize]), slot }
    }

    #[inline]
    fn twin(&self, link: Link) -> Link {
        Link { tail: link.head, head: link.tail, slot: self.blocks.twins[link.slot as usize] }
    }

    #[inline]
    fn room(&self, link: Link) -> W {
        self.rooms[self.room_index(link)]
    }

    #[inline]
    fn send(&mut self, link: Link, amount: W) -> bool {
        let twin = self.twin(link);
        let (forward, backward) = (self.room_index(link), self.room_index(twin));
        self.rooms[forward] -= amount;
        let full = self.rooms[forward] == W::ZERO;
        self.rooms[backward] += amount;
        let (bytes, bit) = self.bits(link);
        bytes[Way::Out as usize] &= !(bit * u8::from(full));
        bytes[Way::In as usize] |= bit;
        let (bytes, bit) = self.bits(twin);
        bytes[Way::Out as usize] |= bit;
        bytes[Way::In as usize] &= !(bit * u8::from(full));
        full
    }
}
