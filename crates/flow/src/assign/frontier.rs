//! The priority queue of a search: a key for each column, and the least key of each block of columns.
//!
//! Unlike a heap, it lets a whole row be relaxed with vector instructions.

use base::memory::refill;

use crate::error::Fault;
use crate::number::Word;

pub(super) const BLOCK: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier<W> {
    /// `W::MAX` for what is not in the queue.
    pub(super) keys: Vec<W>,
    pub(super) block_least: Vec<W>,
}

impl<W: Word> Frontier<W> {
    pub(super) fn open(&mut self, len: usize) -> Result<(), Fault> {
        refill(&mut self.keys, len, W::MAX)?;
        Ok(refill(&mut self.block_least, len.div_ceil(BLOCK), W::MAX)?)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.keys.fill(W::MAX);
        self.block_least.fill(W::MAX);
    }

    /// `key` is not above the column's present key.
    #[inline(always)]
    pub(super) fn lower(&mut self, column: usize, key: W) {
        self.keys[column] = key;
        let least = &mut self.block_least[column / BLOCK];
        *least = key.min(*least);
    }

    #[inline(always)]
    pub(super) fn least(&self) -> W {
        least(&self.block_least)
    }

    /// Removes the first column that has the least key, which is `key`.
    #[inline(always)]
    pub(super) fn take(&mut self, key: W) -> usize {
        let block = position(&self.block_least, key);
        let end = self.keys.len().min((block + 1) * BLOCK);
        let keys = &mut self.keys[block * BLOCK..end];
        let place = position(keys, key);
        keys[place] = W::MAX;
        self.block_least[block] = least(keys);
        block * BLOCK + place
    }
}

#[inline(always)]
fn least<W: Word>(keys: &[W]) -> W {
    let mut least = W::MAX;
    for &key in keys {
        least = least.min(key);
    }
    least
}

/// The first place of a key that is there. Without an early exit, the loop runs on vectors.
#[inline(always)]
pub(super) fn position<W: Word>(keys: &[W], wanted: W) -> usize {
    let mut first = u32::MAX;
    for (place, &key) in keys.iter().enumerate() {
        first = first.min(if key == wanted { place as u32 } else { u32::MAX });
    }
    first as usize
}
