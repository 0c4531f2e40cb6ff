//! Disjoint sets that grow by one element at a time.

use base::Halt;
use base::memory::{MAX_ITEMS, push};

/// Union by size with path halving.
#[derive(Default)]
pub(super) struct Sets {
    /// The parent of an element, or minus the size of the set for its representative.
    parents: Vec<i32>,
}

impl Sets {
    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    /// A new element in a set of its own.
    pub(super) fn add(&mut self) -> Result<u32, Halt> {
        if self.len() >= MAX_ITEMS.min(i32::MAX as usize) {
            return Err(Halt::TooLarge);
        }
        push(&mut self.parents, -1)?;
        Ok(self.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn find(&mut self, element: u32) -> u32 {
        let mut element = element as usize;
        while let Ok(parent) = usize::try_from(self.parents[element]) {
            let Ok(grandparent) = usize::try_from(self.parents[parent]) else { return parent as u32 };
            self.parents[element] = grandparent as i32;
            element = grandparent;
        }
        element as u32
    }

    /// Joins the sets of two elements, and returns the representative.
    pub(super) fn unite(&mut self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.find(a) as usize, self.find(b) as usize);
        let (large, small) = if self.parents[a] <= self.parents[b] { (a, b) } else { (b, a) };
        if large != small {
            self.parents[large] += self.parents[small];
            self.parents[small] = large as i32;
        }
        large as u32
    }
}
