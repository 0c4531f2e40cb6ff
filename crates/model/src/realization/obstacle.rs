//! A few rows that keep a matrix from being a network matrix or the transpose of one.

use base::memory::{NONE, filled, push};
use base::{Halt, Lists, Meter, Watch};

use super::{realize_metered, row_of, transpose};

/// The work allowed, in entries read: this much for each entry of the matrix, and [`BASE_WORK`] more.
const WORK_PER_ENTRY: u64 = 24;
const BASE_WORK: u64 = 1 << 22;

/// For a matrix that is neither a network matrix nor the transpose of one, a set of its rows that is still neither,
/// in ascending order. An entry of a row is `2 * column + negative`.
///
/// No row can be left out of the set, unless the work allowed ran out first. The shortest prefix of the candidates
/// that is an obstacle ends in a row that is needed. The others are then sorted by their distance from the needed rows,
/// so that the next prefix is short and the obstacle is a local one.
pub(crate) fn obstacle(column_count: usize, rows: &Lists<u32>, watch: &Watch) -> Result<Vec<u32>, Halt> {
    let meter = Meter::new(watch);
    let budget = BASE_WORK + WORK_PER_ENTRY * rows.entries().len() as u64;
    let mut matrix = Matrix { rows, numbers: filled(column_count, NONE)?, meter: &meter };
    // Always an obstacle, of which the first `needed` rows are in every obstacle within it.
    let mut chosen = filled(rows.len(), 0)?;
    (0..).zip(&mut chosen).for_each(|(row, slot)| *slot = row);
    let mut needed = 0;
    while needed < chosen.len() && meter.spent() < budget {
        if needed > 0 {
            matrix.sort_by_distance(&mut chosen, needed)?;
        }
        // No prefix shorter than `low` is an obstacle. Gallop, and bisect once that has overshot.
        let (mut low, mut step) = (needed, 1);
        while low < chosen.len() && meter.spent() < budget {
            let length = (low + step - 1).min(low.midpoint(chosen.len()));
            if matrix.is_obstacle(&chosen[..length])? {
                chosen.truncate(length);
            } else {
                low = length + 1;
                step = (2 * step).min(chosen.len());
            }
        }
        if needed < chosen.len() {
            chosen[needed..].rotate_right(1);
            needed += 1;
        }
    }
    chosen.sort_unstable();
    Ok(chosen)
}

struct Matrix<'a> {
    rows: &'a Lists<u32>,
    /// All `NONE` between two calls of `select`.
    numbers: Vec<u32>,
    meter: &'a Meter,
}

impl Matrix<'_> {
    /// Some rows without the columns that are empty in them, by rows and by columns.
    fn select(&mut self, chosen: &[u32]) -> Result<(Lists<u32>, Lists<u32>), Halt> {
        let mut rows = Lists::default();
        let mut count = 0;
        for &row in chosen {
            self.meter.spend(1 + self.rows[row as usize].len())?;
            rows.push(self.rows[row as usize].iter().map(|&entry| {
                let number = &mut self.numbers[row_of(entry)];
                if *number == NONE {
                    *number = count;
                    count += 1;
                }
                2 * *number + entry % 2
            }))?;
        }
        for &entry in chosen.iter().flat_map(|&row| &self.rows[row as usize]) {
            self.numbers[row_of(entry)] = NONE;
        }
        let columns = transpose(count as usize, &rows)?;
        Ok((rows, columns))
    }

    fn is_obstacle(&mut self, chosen: &[u32]) -> Result<bool, Halt> {
        let (rows, columns) = self.select(chosen)?;
        Ok(realize_metered(rows.len(), &columns, self.meter)?.is_none()
            && realize_metered(columns.len(), &rows, self.meter)?.is_none())
    }

    /// Sorts rows breadth first from the first `sources` of them. Those out of reach come last.
    fn sort_by_distance(&mut self, chosen: &mut [u32], sources: usize) -> Result<(), Halt> {
        let (rows, columns) = self.select(chosen)?;
        let mut row_seen = filled(rows.len(), false)?;
        let mut column_seen = filled(columns.len(), false)?;
        row_seen[..sources].fill(true);
        let mut order: Vec<u32> = (0..sources as u32).collect();
        let mut next = 0;
        while let Some(&row) = order.get(next) {
            next += 1;
            for column in rows[row as usize].iter().map(|&entry| row_of(entry)) {
                if std::mem::replace(&mut column_seen[column], true) {
                    continue;
                }
                for &entry in &columns[column] {
                    if !std::mem::replace(&mut row_seen[row_of(entry)], true) {
                        push(&mut order, entry / 2)?;
                    }
                }
            }
        }
        for row in (0..rows.len()).filter(|&row| !row_seen[row]) {
            push(&mut order, row as u32)?;
        }
        order.iter_mut().for_each(|row| *row = chosen[*row as usize]);
        chosen.copy_from_slice(&order);
        Ok(())
    }
}
