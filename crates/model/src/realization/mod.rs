//! The test for a network matrix: is there a directed tree on the rows in which each column is a path?
//!
//! The signs are left for last. [`decomposition`] finds a tree in which the rows of each column form a path. If any
//! such tree can be directed to fit the signs then each can (Camion, 1965), so one pass over the columns decides it.

mod column;
mod decomposition;
mod obstacle;
mod sets;
mod star;
#[cfg(test)]
mod tests;

use base::memory::{filled, push};
use base::{Halt, Lists, Meter, Watch};

use column::Builder;
pub(crate) use obstacle::obstacle;

/// Finds a directed graph whose network matrix is the given one, or `None` if there is no such graph.
///
/// An entry of a column is `2 * row + negative`, and a column names a row once at most. The result is `[tail, head]`
/// for each row and then for each column, on the nodes `0..=row_count`. The rows are a spanning tree. Its path from a
/// column's head back to its tail passes the column's +1 rows forward, its -1 rows backward, and no others.
///
/// Where the matrix is a node-arc matrix up to the signs of its rows, the tree is a star: row `r` joins the nodes 0
/// and `r + 1`. Time and memory are nearly linear in the number of entries.
pub(crate) fn realize(
    row_count: usize,
    columns: &Lists<u32>,
    watch: &Watch,
) -> Result<Option<Vec<[u32; 2]>>, Halt> {
    realize_metered(row_count, columns, &Meter::new(watch))
}

fn realize_metered(
    row_count: usize,
    columns: &Lists<u32>,
    meter: &Meter,
) -> Result<Option<Vec<[u32; 2]>>, Halt> {
    if let Some(arcs) = star::realize(row_count, columns, meter)? {
        return Ok(Some(arcs));
    }
    let order = connected_order(row_count, columns, meter)?;
    let mut builder = Builder::new(row_count)?;
    for &column in &order {
        if !builder.add(&columns[column as usize], meter)? {
            return Ok(None);
        }
    }
    direct(builder.into_tree(meter)?, columns, &order, meter)
}

fn row_of(entry: u32) -> usize {
    (entry / 2) as usize
}

fn is_negative(entry: u32) -> bool {
    entry % 2 == 1
}

/// The same matrix by its other lines, of which there are `count`.
fn transpose(count: usize, lines: &Lists<u32>) -> Result<Lists<u32>, Halt> {
    Lists::gather(count, || {
        (0..).zip(lines.iter()).flat_map(|(line, entries): (u32, _)| {
            entries.iter().map(move |&entry| (row_of(entry), 2 * line + entry % 2))
        })
    })
}

/// The columns that are not empty, breadth first: each shares a row with an earlier one, or starts a new block.
fn connected_order(row_count: usize, columns: &Lists<u32>, meter: &Meter) -> Result<Vec<u32>, Halt> {
    let rows = transpose(row_count, columns)?;
    let mut row_seen = filled(row_count, false)?;
    let mut column_seen = filled(columns.len(), false)?;
    let mut order = Vec::new();
    let mut next = 0;
    for first in 0..columns.len() {
        if column_seen[first] || columns[first].is_empty() {
            continue;
        }
        column_seen[first] = true;
        push(&mut order, first as u32)?;
        while let Some(&column) = order.get(next) {
            next += 1;
            for row in columns[column as usize].iter().map(|&entry| row_of(entry)) {
                if std::mem::replace(&mut row_seen[row], true) {
                    continue;
                }
                meter.spend(rows[row].len())?;
                for &entry in &rows[row] {
                    if !std::mem::replace(&mut column_seen[row_of(entry)], true) {
                        push(&mut order, entry / 2)?;
                    }
                }
            }
        }
    }
    Ok(order)
}

/// Directs the edges of a tree in which each column is a path, and appends the columns' arcs.
///
/// In a connected order, a row that is directed already decides which way the column runs. The column then directs
/// its new rows, and the rest must agree.
fn direct(
    mut arcs: Vec<[u32; 2]>,
    columns: &Lists<u32>,
    order: &[u32],
    meter: &Meter,
) -> Result<Option<Vec<[u32; 2]>>, Halt> {
    let row_count = arcs.len();
    arcs.try_reserve_exact(columns.len())?;
    arcs.resize(row_count + columns.len(), [0, 0]);
    let mut directed = filled(row_count, false)?;
    // At each node, the XOR of the path's entries that meet there, and whether their number is odd.
    let mut meeting = filled(row_count + 1, (0u32, false))?;
    // The path's rows, each with whether its present direction fits its sign on this walk.
    let mut walk = Vec::new();
    for &column in order {
        let entries = &columns[column as usize];
        meter.spend(entries.len())?;
        for &entry in entries {
            for node in arcs[row_of(entry)] {
                let (xor, odd) = &mut meeting[node as usize];
                (*xor, *odd) = (*xor ^ entry, !*odd);
            }
        }
        let mut nodes = entries.iter().flat_map(|&entry| arcs[row_of(entry)]);
        let start = nodes.find(|&node| meeting[node as usize].1).expect("a path has an end");
        let (mut node, mut entry) = (start, 0);
        walk.clear();
        for _ in entries {
            entry ^= std::mem::take(&mut meeting[node as usize]).0;
            let [tail, head] = arcs[row_of(entry)];
            push(&mut walk, (row_of(entry), (tail == node) != is_negative(entry)))?;
            node ^= tail ^ head;
        }
        meeting[node as usize] = (0, false);

        let from_head = walk.iter().find(|&&(row, _)| directed[row]).is_none_or(|&(_, fits)| fits);
        for &(row, fits) in &walk {
            if fits != from_head {
                if directed[row] {
                    return Ok(None);
                }
                arcs[row].swap(0, 1);
            }
            directed[row] = true;
        }
        arcs[row_count + column as usize] = if from_head { [node, start] } else { [start, node] };
    }
    Ok(Some(arcs))
}
