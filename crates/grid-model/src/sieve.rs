//! Sixty-four cells at a time, as the bits of a word. Walls fall at random, so a branch for each cell would be slow.

use base::bits::mask_where;

use crate::{Board, Tile};

/// Tells the codes of the tiles that pass a test.
pub(crate) enum Sieve {
    /// Of the tiles on the board, just this one does, or all but this one. A comparison takes many cells at once.
    Only(u8),
    AllBut(u8),
    Table(Box<[bool; 256]>),
}

impl Sieve {
    pub(crate) fn new(board: &Board, test: impl Fn(&Tile) -> bool) -> Sieve {
        let mut table = [false; 256];
        table.iter_mut().zip(board.tiles()).for_each(|(passes, tile)| *passes = test(tile));
        let (passing, failing): (Vec<u8>, Vec<u8>) =
            board.used_codes().partition(|&code| table[usize::from(code)]);
        match (&passing[..], &failing[..]) {
            (&[code], _) => Sieve::Only(code),
            (_, &[code]) => Sieve::AllBut(code),
            (_, []) if let Some(unused) = (0..=u8::MAX).find(|code| !passing.contains(code)) => {
                Sieve::AllBut(unused)
            }
            _ => Sieve::Table(table.into()),
        }
    }

    /// A bit for each of up to 64 cells.
    #[inline]
    pub(crate) fn mask(&self, codes: &[u8]) -> u64 {
        match self {
            Sieve::Only(only) => mask_where(codes, |code| code == only),
            Sieve::AllBut(other) => mask_where(codes, |code| code != other),
            Sieve::Table(table) => mask_where(codes, |&code| table[usize::from(code)]),
        }
    }
}
