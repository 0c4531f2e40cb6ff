//! Large arrays, allocated so that too little memory is an error and not an abort.

use std::collections::BinaryHeap;

use crate::error::Fault;

/// The most nodes or edges in a graph. Twice as many, for split nodes and reverse arcs, still fit in 31 bits.
pub(crate) const MAX_ITEMS: usize = 500_000_000;

/// Stands for no node or no arc.
pub(crate) const NONE: u32 = u32::MAX;

pub(crate) fn reserved<T>(capacity: usize) -> Result<Vec<T>, Fault> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| Fault::OutOfMemory)?;
    Ok(items)
}

pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>, Fault> {
    let mut items = reserved(len)?;
    items.resize(len, value);
    Ok(items)
}

/// Like [`filled`], in the memory that `items` has already.
#[inline]
pub(crate) fn refill<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<(), Fault> {
    items.clear();
    items.try_reserve_exact(len).map_err(|_| Fault::OutOfMemory)?;
    items.resize(len, value);
    Ok(())
}

pub(crate) fn collected<T>(source: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Fault> {
    let mut items = reserved(source.len())?;
    items.extend(source);
    Ok(items)
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), Fault> {
    if items.len() == items.capacity() {
        items.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
    }
    items.push(item);
    Ok(())
}

#[inline]
pub(crate) fn enqueue<T: Ord>(heap: &mut BinaryHeap<T>, item: T) -> Result<(), Fault> {
    heap.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
    heap.push(item);
    Ok(())
}

/// Item numbers grouped by a key, each group in ascending order.
pub(crate) struct Groups {
    pub(crate) offsets: Vec<u32>,
    pub(crate) items: Vec<u32>,
}

impl Groups {
    /// Groups the positions in `keys` by the key found there, which is below `key_count`.
    pub(crate) fn new(key_count: usize, keys: &[u32]) -> Result<Self, Fault> {
        let mut offsets = filled(key_count + 2, 0u32)?;
        for &key in keys {
            offsets[key as usize + 2] += 1;
        }
        accumulate(&mut offsets);
        let mut items = filled(keys.len(), 0)?;
        for (item, &key) in keys.iter().enumerate() {
            let next = &mut offsets[key as usize + 1];
            items[*next as usize] = item as u32;
            *next += 1;
        }
        offsets.pop();
        Ok(Groups { offsets, items })
    }

    pub(crate) fn of(&self, key: u32) -> &[u32] {
        &self.items[self.offsets[key as usize] as usize..self.offsets[key as usize + 1] as usize]
    }
}

/// Replaces each count by the sum of the counts up to and including it.
pub(crate) fn accumulate(counts: &mut [u32]) {
    let mut sum = 0;
    for count in counts {
        sum += *count;
        *count = sum;
    }
}
