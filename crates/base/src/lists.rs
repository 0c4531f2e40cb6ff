//! Many short lists in one array.

use std::ops::{Index, Range};

use crate::Halt;
use crate::memory::{MAX_ITEMS, collected, extend, filled, push};

/// Compressed lists, such as the rows of a sparse matrix or the neighbours of each node.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists { starts: vec![0], entries: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// So many lists, of which list `key` has each entry that `pairs` gives with it, in order. `pairs` is called
    /// twice, and must give fewer than 2³² pairs.
    pub fn gather<I: Iterator<Item = (usize, T)>>(count: usize, pairs: impl Fn() -> I) -> Result<Self, Halt> {
        let mut starts = filled(count + 2, 0u32)?;
        pairs().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 0..count {
            starts[key + 2] += starts[key + 1];
        }
        let mut entries = filled(starts[count + 1] as usize, T::default())?;
        pairs().for_each(|(key, entry)| {
            entries[starts[key + 1] as usize] = entry;
            starts[key + 1] += 1;
        });
        starts.pop();
        Ok(Lists { starts, entries })
    }
}

impl Lists<u32> {
    /// For each of so many keys, the positions in `keys` that hold it, in order.
    pub fn positions(count: usize, keys: &[u32]) -> Result<Self, Halt> {
        Lists::gather(count, || keys.iter().zip(0..).map(|(&key, position)| (key as usize, position)))
    }
}

impl<T> Lists<T> {
    /// Where each list starts and the last one ends, and the entries.
    pub fn into_parts(self) -> (Vec<u32>, Vec<T>) {
        (self.starts, self.entries)
    }

    /// The number of lists.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entries of all lists, end to end.
    #[inline]
    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    /// The same lists with other entries, which `change` makes of each one's position and old value.
    pub fn map<U>(&self, mut change: impl FnMut(usize, &T) -> U) -> Result<Lists<U>, Halt> {
        let entries = collected(self.entries.iter().enumerate().map(|(place, entry)| change(place, entry)))?;
        Ok(Lists { starts: collected(self.starts.iter().copied())?, entries })
    }

    /// Where a list lies among the [`entries`](Self::entries).
    #[inline]
    pub fn span(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    /// The lists in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    /// Appends a list.
    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> Result<(), Halt> {
        extend(&mut self.entries, list.into_iter())?;
        if self.entries.len().max(self.len()) > MAX_ITEMS {
            return Err(Halt::TooLarge);
        }
        Ok(push(&mut self.starts, self.entries.len() as u32)?)
    }

    /// Removes all lists, and keeps the memory.
    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.entries.clear();
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.entries[self.span(list)]
    }
}
