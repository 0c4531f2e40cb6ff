//! The queue of a search for shortest paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Error;
use base::memory::push;

const RING: usize = u64::BITS as usize;

/// Places by distance: a ring of buckets for those that are near (Dial, 1969), and a heap for the others. Among equals
/// the latest goes first, so that a search runs straight across a plateau.
pub(super) struct Frontier {
    current: i64,
    buckets: [Vec<u32>; RING],
    /// Has a bit for each bucket that may hold anything.
    occupied: u64,
    far: BinaryHeap<Reverse<(i64, u32)>>,
}

impl Frontier {
    pub(super) fn new() -> Frontier {
        Frontier { current: 0, buckets: [const { Vec::new() }; RING], occupied: 0, far: BinaryHeap::new() }
    }

    /// The distance is not below the last that was taken, nor below 0.
    #[inline(always)]
    pub(super) fn add(&mut self, distance: i64, place: u32) -> Result<(), Error> {
        if distance - self.current < RING as i64 {
            let bucket = distance as usize % RING;
            self.occupied |= 1 << bucket;
            push(&mut self.buckets[bucket], place)?;
        } else {
            self.far.try_reserve(1)?;
            self.far.push(Reverse((distance, place)));
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<(i64, u32)> {
        loop {
            let bucket = self.current as usize % RING;
            if let Some(place) = self.buckets[bucket].pop() {
                return Some((self.current, place));
            }
            self.occupied &= !(1 << bucket);
            let near = match self.occupied.rotate_right(bucket as u32) {
                0 => i64::MAX,
                ahead => self.current + i64::from(ahead.trailing_zeros()),
            };
            if self.occupied == 0 || self.far.peek().is_some_and(|&Reverse((far, _))| far < near) {
                let Reverse(next) = self.far.pop()?;
                self.current = next.0;
                return Some(next);
            }
            self.current = near;
        }
    }

    pub(super) fn clear(&mut self) {
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        self.current = 0;
        self.far.clear();
    }
}
