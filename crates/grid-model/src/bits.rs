//! Sixty-four cells at a time, as the bits of a word. Walls fall at random, so a branch for each cell would be slow.

use crate::{Board, Role};

/// For each tile code, up to eight facts about it, one to a bit.
pub(crate) struct Facts([u8; 256]);

/// The first fact is always whether a cell is open.
pub(crate) const OPEN: u32 = 0;

/// The facts of up to 64 cells, eight cells to a word.
pub(crate) struct Block([u64; 8]);

impl Facts {
    /// The facts from number 1 on are `others`.
    pub(crate) fn new(board: &Board, others: &[[bool; 256]]) -> Facts {
        let mut facts = [0; 256];
        for (code, (facts, tile)) in facts.iter_mut().zip(board.tiles()).enumerate() {
            let others = others.iter().rev().fold(0, |bits, holds| bits << 1 | u8::from(holds[code]));
            *facts = others << 1 | u8::from(tile.role == Role::Open);
        }
        Facts(facts)
    }

    /// No fact holds beyond the end of `codes`.
    #[inline]
    pub(crate) fn block(&self, codes: &[u8]) -> Block {
        let mut words = [0; 8];
        let gather = |codes: &[u8]| {
            codes.iter().rev().fold(0, |word, &code| word << 8 | u64::from(self.0[usize::from(code)]))
        };
        let (whole, rest) = codes.as_chunks::<8>();
        words.iter_mut().zip(whole).for_each(|(word, codes)| *word = gather(codes));
        if !rest.is_empty() {
            words[whole.len()] = gather(rest);
        }
        Block(words)
    }
}

impl Block {
    /// The cells for which a fact holds.
    #[inline]
    pub(crate) fn mask(&self, fact: u32) -> u64 {
        // The product moves the lowest bit of each byte into the top byte.
        let gather =
            |word: u64| (word >> fact & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.0.iter().rev().fold(0, |mask, &word| mask << 8 | gather(word))
    }
}

/// The positions of the set bits, from the lowest.
#[inline]
pub(crate) fn ones(mut mask: u64) -> impl ExactSizeIterator<Item = u32> {
    (0..mask.count_ones()).map(move |_| {
        let position = mask.trailing_zeros();
        mask &= mask - 1;
        position % 64
    })
}
