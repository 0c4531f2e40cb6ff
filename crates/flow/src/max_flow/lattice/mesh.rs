//! The residual graph of a lattice. Its nodes are the places of [`Blocks`], and its links are not stored.

use std::ops::Range;

use base::memory::NONE;

use super::blocks::{BLOCK, Blocks, Table};
use crate::max_flow::engines::{Labels, Layered, Link, Residual, Way};
use crate::number::Word;

/// Where links lead. Only links that have room, or whose twins have, are ever followed.
pub(super) trait Wiring: Clone + Send + Sync {
    /// Whether there are at most eight slots.
    const IS_SMALL: bool;

    fn head(&self, tail: u32, slot: u32) -> u32;
    fn twin(&self, slot: u32) -> u32;

    /// The same, with nodes numbered from the start of a block at `first`.
    fn starting_at(&self, first: u32) -> Self;
}

impl Wiring for Table {
    const IS_SMALL: bool = true;

    #[inline]
    fn head(&self, tail: u32, slot: u32) -> u32 {
        tail.wrapping_add(self.distances[tail as usize % BLOCK][slot as usize % 8])
    }

    #[inline]
    fn twin(&self, slot: u32) -> u32 {
        self.twins[slot as usize % 8]
    }

    fn starting_at(&self, _first: u32) -> Self {
        self.clone()
    }
}

/// The wiring of any lattice.
#[derive(Clone)]
pub(super) struct ByBlock<'a> {
    pub(super) blocks: &'a Blocks,
    pub(super) first: u32,
}

impl Wiring for ByBlock<'_> {
    const IS_SMALL: bool = false;

    #[inline]
    fn head(&self, tail: u32, slot: u32) -> u32 {
        tail.wrapping_add(self.blocks.distances(self.first + tail)[slot as usize])
    }

    #[inline]
    fn twin(&self, slot: u32) -> u32 {
        self.blocks.twins[slot as usize]
    }

    fn starting_at(&self, first: u32) -> Self {
        ByBlock { first, ..*self }
    }
}

/// The numbers of a residual graph, by place.
pub(super) struct Store<W> {
    /// For each node and each eight slots, by [`Way`], a bit for each slot that is open. Searches read only this.
    pub(super) open: Vec<[u8; 2]>,
    /// For each node and each slot.
    pub(super) rooms: Vec<W>,
    pub(super) balances: Vec<W>,
}

/// The entries of [`Store::open`] for each node.
pub(super) fn width(degree: usize) -> usize {
    degree.div_ceil(8).max(1)
}

/// A [`Store`], or a part of it that no open link leaves.
pub(super) struct Mesh<'a, W, T> {
    wiring: T,
    degree: usize,
    open: &'a mut [[u8; 2]],
    rooms: &'a mut [W],
    balances: &'a mut [W],
}

impl<'a, W: Word, T: Wiring> Mesh<'a, W, T> {
    pub(super) fn new(store: &'a mut Store<W>, degree: usize, wiring: T) -> Self {
        Mesh { wiring, degree, open: &mut store.open, rooms: &mut store.rooms, balances: &mut store.balances }
    }

    /// Parts of `len` nodes, which is a multiple of [`BLOCK`]. There are none if there are no slots.
    pub(super) fn tiles(&mut self, len: usize) -> Vec<Mesh<'_, W, T>> {
        let open = self.open.chunks_mut(len * width(self.degree));
        let rooms = self.rooms.chunks_mut(len * self.degree.max(1));
        let mut tiles = Vec::new();
        for ((open, rooms), balances) in open.zip(rooms).zip(self.balances.chunks_mut(len)) {
            let wiring = self.wiring.starting_at((tiles.len() * len) as u32);
            tiles.push(Mesh { wiring, degree: self.degree, open, rooms, balances });
        }
        tiles
    }

    /// Hides an open link from the searches that go `way`, or shows a hidden one again.
    pub(super) fn toggle(&mut self, link: Link, way: Way) {
        let (index, bit) = self.bit(link);
        self.open[index][way as usize] ^= bit;
    }

    #[inline]
    fn width(&self) -> usize {
        if T::IS_SMALL { 1 } else { width(self.degree) }
    }

    #[inline]
    fn room_index(&self, link: Link) -> usize {
        link.tail as usize * self.degree + link.slot as usize
    }

    /// The entry of `open` that holds a link's two bits, and the bit.
    #[inline]
    fn bit(&self, link: Link) -> (usize, u8) {
        let byte = if T::IS_SMALL { 0 } else { link.slot as usize / 8 };
        (link.tail as usize * self.width() + byte, 1 << (link.slot % 8))
    }
}

impl<W: Word, T: Wiring> Residual for Mesh<'_, W, T> {
    type Word = W;

    #[inline]
    fn balances(&self) -> &[W] {
        self.balances
    }

    #[inline]
    fn balances_mut(&mut self) -> &mut [W] {
        self.balances
    }

    fn link_count(&self) -> usize {
        self.rooms.len()
    }

    fn degree_bound(&self) -> usize {
        if T::IS_SMALL { self.degree.min(8) } else { self.degree }
    }

    #[inline]
    fn slots(&self, _node: u32) -> Range<u32> {
        0..self.degree as u32
    }

    #[inline]
    fn links(&self, tail: u32, way: Way) -> impl Iterator<Item = Link> {
        let bytes = &self.open[tail as usize * self.width()..];
        let mut bits = u32::from(bytes[0][way as usize]);
        let mut byte = 0;
        std::iter::from_fn(move || {
            while bits == 0 {
                byte += 1;
                if T::IS_SMALL || byte >= self.width() {
                    return None;
                }
                bits = bytes[byte][way as usize].into();
            }
            let slot = bits.trailing_zeros() + if T::IS_SMALL { 0 } else { 8 * byte as u32 };
            bits &= bits - 1;
            Some(self.link(tail, slot))
        })
    }

    #[inline]
    fn link(&self, tail: u32, slot: u32) -> Link {
        Link { tail, head: self.wiring.head(tail, slot), slot }
    }

    #[inline]
    fn twin(&self, link: Link) -> Link {
        Link { tail: link.head, head: link.tail, slot: self.wiring.twin(link.slot) }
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
        let (index, bit) = self.bit(link);
        let bytes = &mut self.open[index];
        bytes[Way::Out as usize] &= !(bit * u8::from(full));
        bytes[Way::In as usize] |= bit;
        let (index, bit) = self.bit(twin);
        let bytes = &mut self.open[index];
        bytes[Way::Out as usize] |= bit;
        bytes[Way::In as usize] &= !(bit * u8::from(full));
        full
    }
}

impl<W: Word, T: Wiring> Layered for Mesh<'_, W, T> {
    #[inline]
    fn lowest_label(&self, node: u32, labels: &Labels) -> (u32, u32) {
        // The label in the high half and the slot in the low, so that one minimum finds both.
        let key = |link: Link| u64::from(labels.get(link.head)) << 32 | u64::from(link.slot);
        let best = self.links(node, Way::Out).map(key).fold(u64::MAX, u64::min);
        ((best >> 32) as u32, best as u32)
    }

    /// No branch depends on a label, since it could not be predicted.
    #[inline(never)]
    fn label_senders(&self, nodes: &[u32], label: u32, labels: &Labels, found: &mut [u32]) -> usize {
        let mut count = 0;
        for &node in nodes {
            for link in self.links(node, Way::In) {
                let old = labels.get(link.head);
                labels.set(link.head, old.min(label));
                found[count] = link.head;
                count += usize::from(old == NONE);
            }
        }
        count
    }
}
