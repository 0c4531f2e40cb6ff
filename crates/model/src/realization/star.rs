//! The fast path: node-arc matrices, up to the signs of their rows.

use base::memory::filled;
use base::{Halt, Lists, Meter};

use super::{is_negative, row_of};

/// The realization on a star, if no column has more than two entries and rows can be negated so that the two differ.
pub(super) fn realize(
    row_count: usize,
    columns: &Lists<u32>,
    meter: &Meter,
) -> Result<Option<Vec<[u32; 2]>>, Halt> {
    if columns.iter().any(|entries| entries.len() > 2) {
        return Ok(None);
    }
    let mut signs = Signs::new(row_count)?;
    for entries in columns.iter() {
        meter.spend(entries.len())?;
        if let &[a, b] = entries
            && !signs.oppose(a, b)
        {
            return Ok(None);
        }
    }

    // A row that keeps its sign points at the centre, so that the path from a +1 at its leaf passes it forward.
    let mut arcs = filled(row_count + columns.len(), [0, 0])?;
    let (rows, column_arcs) = arcs.split_at_mut(row_count);
    for (row, arc) in (0..).zip(rows.iter_mut()) {
        *arc = if is_negative(signs.find(2 * row)) { [0, row + 1] } else { [row + 1, 0] };
    }
    for (arc, entries) in column_arcs.iter_mut().zip(columns.iter()) {
        meter.spend(entries.len())?;
        for &entry in entries {
            let negated = rows[row_of(entry)][0] == 0;
            arc[usize::from(is_negative(entry) == negated)] = entry / 2 + 1;
        }
    }
    Ok(Some(arcs))
}

/// Disjoint sets of rows whose signs decide each other.
struct Signs {
    /// For each row, `2 * parent + differs`. A representative is its own parent.
    parents: Vec<u32>,
}

impl Signs {
    fn new(row_count: usize) -> Result<Signs, Halt> {
        let mut parents = filled(row_count, 0)?;
        (0..).zip(&mut parents).for_each(|(row, parent)| *parent = 2 * row);
        Ok(Signs { parents })
    }

    /// The entry in the representative's row that has the same sign as this one, once rows are negated.
    #[inline]
    fn find(&mut self, mut entry: u32) -> u32 {
        loop {
            let parent = self.parents[row_of(entry)];
            let grandparent = self.parents[row_of(parent)] ^ (parent % 2);
            if parent == grandparent {
                return parent ^ (entry % 2);
            }
            self.parents[row_of(entry)] = grandparent;
            entry = grandparent ^ (entry % 2);
        }
    }

    /// Makes two entries differ in sign, if that is still possible.
    #[inline]
    fn oppose(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        if row_of(a) != row_of(b) {
            let (first, last) = (a.min(b), a.max(b));
            self.parents[row_of(last)] = first ^ (last % 2) ^ 1;
        }
        a != b
    }
}
