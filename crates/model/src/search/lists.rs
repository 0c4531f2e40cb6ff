//! Many short lists in one array: the rows or the columns of a sparse matrix.

use std::ops::Index;

use super::meter::{Meter, Stop};
use crate::Error;
use base::memory::{filled, push};

/// Each entry is an index into the other dimension, and a value.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    entries: Vec<(u32, T)>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists { starts: vec![0], entries: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn push(&mut self, list: impl IntoIterator<Item = (u32, T)>) -> Result<(), Error> {
        for entry in list {
            push(&mut self.entries, entry)?;
        }
        if self.entries.len().max(self.len()) > base::memory::MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        Ok(push(&mut self.starts, self.entries.len() as u32)?)
    }

    pub(super) fn clear(&mut self) {
        self.starts.truncate(1);
        self.entries.clear();
    }

    /// The `width` lists of the other dimension, each in rising order.
    pub(super) fn transposed(&self, width: usize, meter: &Meter) -> Result<Self, Stop> {
        let mut starts = filled(width + 1, 0u32)?;
        for chunk in self.entries.chunks(1 << 16) {
            meter.spend(chunk.len())?;
            for &(index, _) in chunk {
                starts[index as usize] += 1;
            }
        }
        for index in 0..width {
            starts[index + 1] += starts[index];
        }
        let mut entries = filled(self.entries.len(), (0, T::default()))?;
        for list in (0..self.len()).rev() {
            meter.spend(self[list].len())?;
            for &(index, value) in &self[list] {
                starts[index as usize] -= 1;
                entries[starts[index as usize] as usize] = (list as u32, value);
            }
        }
        Ok(Lists { starts, entries })
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [(u32, T)];

    #[inline]
    fn index(&self, list: usize) -> &[(u32, T)] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
