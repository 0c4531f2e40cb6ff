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
        number < self.len()
            && self.text.as_bytes()[self.ends[number] as usize..self.ends[number + 1] as usize]
                == *name.as_bytes()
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
    /// The last name that was found, and how far that was from the one before it.
    last: usize,
    stride: usize,
}

/// The table takes its buckets from the low bits of a hash, and its tags from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}

impl Index {
    /// The number of a name. Programs mostly list their variables at even steps, and a right guess saves a cache miss.
    #[inline]
    pub(super) fn find(&mut self, name: &str) -> Option<usize> {
        let mut number = self.last.wrapping_add(self.stride);
        if !self.names.has_at(number, name) {
            let hash = self.hasher.hash_one(name) as u32;
            let is_it = |entry: &(u32, u32)| entry.1 == hash && self.names.has_at(entry.0 as usize, name);
            number = self.table.find(spread(hash), is_it)?.0 as usize;
        }
        self.stride = number.wrapping_sub(self.last);
        self.last = number;
        Some(number)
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
