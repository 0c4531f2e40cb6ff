//! A priority queue for Dijkstra's search (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
//!
//! A key is filed under the highest bit in which it differs from the last key taken. So adding one costs O(1),
//! and a search that ends early never sorts what it does not reach.

use base::memory::push;

use crate::error::Fault;
use crate::number::Word;

pub(crate) struct RadixHeap<P> {
    last: P,
    /// The nodes whose key is `last`. Taking the latest first crosses a plateau directly.
    level: Vec<u32>,
    buckets: Vec<Vec<(P, u32)>>,
    /// Has a bit for each bucket that holds anything.
    occupied: u128,
}

impl<P: Word> RadixHeap<P> {
    pub(crate) fn new() -> Self {
        let buckets = vec![Vec::new(); 8 * size_of::<P>()];
        RadixHeap { last: P::ZERO, level: Vec::new(), buckets, occupied: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.last = P::ZERO;
        self.level.clear();
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
    }

    /// `key` is not below the last key taken, nor below zero.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: P, node: u32) -> Result<(), Fault> {
        let Some(bit) = ((key.wide() ^ self.last.wide()) as u128).checked_ilog2() else {
            return Ok(push(&mut self.level, node)?);
        };
        self.occupied |= 1 << bit;
        Ok(push(&mut self.buckets[bit as usize], (key, node))?)
    }

    /// Takes a node with the least key, if that is below `bar`.
    #[inline(always)]
    pub(crate) fn pop_below(&mut self, bar: P) -> Result<Option<(P, u32)>, Fault> {
        if self.level.is_empty() && self.occupied != 0 && self.last + P::ONE < bar {
            self.advance()?;
        }
        Ok(if self.last < bar { self.level.pop().map(|node| (self.last, node)) } else { None })
    }

    fn advance(&mut self) -> Result<(), Fault> {
        let bit = self.occupied.trailing_zeros() as usize;
        self.occupied &= self.occupied - 1;
        let mut bucket = std::mem::take(&mut self.buckets[bit]);
        self.last = bucket.iter().map(|&(key, _)| key).min().unwrap_or(self.last);
        for (key, node) in bucket.drain(..) {
            self.push(key, node)?;
        }
        self.buckets[bit] = bucket;
        Ok(())
    }
}
