//! Large arrays, allocated so that too little memory is an error and not an abort. Small ones need none of this.

use std::collections::{BinaryHeap, TryReserveError};

/// The most cells, nodes, arcs or terms. Four times as many, for split nodes and reverse arcs, still fit in 31 bits.
pub const MAX_ITEMS: usize = 500_000_000;

/// Stands for no node, arc, cell or row.
pub const NONE: u32 = u32::MAX;

/// An empty array with room for so many items.
pub fn reserved<T>(capacity: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity)?;
    Ok(items)
}

/// So many copies of a value.
pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>, TryReserveError> {
    let mut items = reserved(len)?;
    items.resize(len, value);
    Ok(items)
}

/// Like [`filled`], in the memory that `items` has already.
#[inline]
pub fn refill<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<(), TryReserveError> {
    items.clear();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(())
}

/// Adds an item to a heap.
#[inline]
pub fn enqueue<T: Ord>(heap: &mut BinaryHeap<T>, item: T) -> Result<(), TryReserveError> {
    heap.try_reserve(1)?;
    heap.push(item);
    Ok(())
}

/// Appends an item.
#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), TryReserveError> {
    if items.len() == items.capacity() {
        items.try_reserve(1)?;
    }
    items.push(item);
    Ok(())
}

/// Appends items.
#[inline]
pub fn extend<T>(items: &mut Vec<T>, mut source: impl Iterator<Item = T>) -> Result<(), TryReserveError> {
    let (least, most) = source.size_hint();
    items.try_reserve(least)?;
    if most == Some(least) {
        items.extend(source);
        return Ok(());
    }
    source.try_for_each(|item| push(items, item))
}

/// Collects items.
#[inline]
pub fn collected<T>(source: impl Iterator<Item = T>) -> Result<Vec<T>, TryReserveError> {
    let mut items = reserved(source.size_hint().0)?;
    extend(&mut items, source)?;
    Ok(items)
}
