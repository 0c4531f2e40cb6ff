//! Arrays as large as the board, allocated so that too little memory is an error and not an abort.

use std::collections::TryReserveError;

/// Stands for no node, cell or segment.
pub(crate) const NONE: u32 = u32::MAX;

pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(items)
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), TryReserveError> {
    if items.len() == items.capacity() {
        items.try_reserve(1)?;
    }
    items.push(item);
    Ok(())
}

pub(crate) fn collected<T>(mut source: impl Iterator<Item = T>) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    let (least, most) = source.size_hint();
    items.try_reserve_exact(least)?;
    if most == Some(least) {
        items.extend(source);
        return Ok(items);
    }
    source.try_for_each(|item| push(&mut items, item))?;
    Ok(items)
}
