//! Names, numbered in the order in which they first appear.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::error::Result;
use crate::formats::limits::too_many;

/// A list of names, packed into one string.
#[derive(Debug)]
pub(super) struct Names {
    text: String,
    /// Name `n` lies between entries `n` and `n + 1`.
    ends: Vec<u32>,
}

impl Default for Names {
    fn default() -> Self {
        Names { text: String::new(), ends: vec![0] }
    }
}

impl Names {
    pub(super) fn len(&self) -> usize {
        self.ends.len() - 1
    }

    pub(super) fn get(&self, number: usize) -> &str {
        &self.text[self.ends[number] as usize..self.ends[number + 1] as usize]
    }

    #[inline]
    fn has_at(&self, number: usize, name: &str) -> bool {
        let Some(&[start, end]) = self.ends.get(number..).and_then(<[u32]>::first_chunk) else {
            return false;
        };
        let (own, name) = (&self.text.as_bytes()[start as usize..end as usize], name.as_bytes());
        // Most names are so short that two words cover them, which saves a call.
        match (own.first_chunk::<4>().zip(own.last_chunk::<4>()), name.first_chunk().zip(name.last_chunk())) {
            _ if own.len() != name.len() => false,
            (Some(own_ends), Some(ends)) if own.len() <= 8 => own_ends == ends,
            _ => own == name,
        }
    }

    pub(super) fn push(&mut self, name: &str) -> Result<()> {
        self.text.try_reserve(name.len())?;
        self.text.push_str(name);
        let end = u32::try_from(self.text.len()).map_err(|_| too_many("words in names"))?;
        Ok(base::memory::push(&mut self.ends, end)?)
    }
}

/// Different names, which can be looked up.
#[derive(Default)]
pub(super) struct Index {
    pub(super) names: Names,
    /// The number of each name and its hash, so that growing reads no names.
    table: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
    /// The numbers of the last three names that were found, the latest first.
    recent: [usize; 3],
}

/// The table takes its buckets from the low bits of a hash, and its tags from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}

impl Index {
    /// The number of a name. Programs mostly list their variables at even steps, or next to one that they have just
    /// named, and a right guess saves the table's cache misses.
    #[inline]
    pub(super) fn find(&mut self, name: &str) -> Option<usize> {
        let [last, second, third] = self.recent;
        let stride = last.wrapping_sub(second);
        let is_steady = stride == second.wrapping_sub(third);
        let guesses = if is_steady { [last.wrapping_add(stride), last + 1] } else { [second, second + 1] };
        let number = match guesses.into_iter().find(|&guess| self.names.has_at(guess, name)) {
            Some(guess) => guess,
            None => self.look_up(name)?,
        };
        self.recent = [number, last, second];
        Some(number)
    }

    fn look_up(&self, name: &str) -> Option<usize> {
        let hash = self.hasher.hash_one(name) as u32;
        let is_it = |entry: &(u32, u32)| entry.1 == hash && self.names.has_at(entry.0 as usize, name);
        self.table.find(spread(hash), is_it).map(|entry| entry.0 as usize)
    }

    /// Adds a name that is not there yet, and returns its number.
    pub(super) fn add(&mut self, name: &str) -> Result<usize> {
        let (number, hash) = (self.names.len(), self.hasher.hash_one(name) as u32);
        self.names.push(name)?;
        self.table.try_reserve(1, |entry| spread(entry.1)).map_err(|_| model::Error::OutOfMemory)?;
        self.table.insert_unique(spread(hash), (number as u32, hash), |entry| spread(entry.1));
        Ok(number)
    }
}
