//! The bipartite graph of two families' segments, as compact arrays.

use std::sync::OnceLock;

use crate::family::NONE;
use crate::{Board, Cell, Error, Family, Role, Segments, Step, filled};

/// The segments of two families, joined by an edge for each open cell.
///
/// The first family's segments are the left nodes, from 0; the second's follow them. Edges are numbered in the
/// order of their left nodes. petgraph sees an undirected graph.
#[derive(Clone, Debug)]
pub struct SegmentGraph {
    pub(crate) offsets: Vec<u32>,
    /// Right ends, counted from the first right node.
    pub(crate) targets: Vec<u32>,
    /// Each edge as right node, id and left node, sorted. Built when petgraph first asks for a right node's edges.
    pub(crate) by_right: OnceLock<Vec<[u32; 3]>>,
    legend: Legend,
}

/// Leads from the nodes and edges of a [`SegmentGraph`] back to the board.
#[derive(Clone, Debug)]
pub struct Legend {
    starts: [Vec<u32>; 2],
    /// The index of each edge's cell, or `None` if the edges are the open cells in reading order.
    cells: Option<Vec<u32>>,
}

impl SegmentGraph {
    /// Compresses the board, in time linear in its size. Rows against columns take 4 bytes for each open cell.
    ///
    /// # Errors
    ///
    /// As [`Segments::new`].
    pub fn new(board: &Board, left: &Family, right: &Family) -> Result<SegmentGraph, Error> {
        if left.step() == Some(Step::ROW)
            && right.step() == Some(Step::COLUMN)
            && board.wrap() == Default::default()
        {
            return rows_and_columns(board, &left.stops(board), &right.stops(board));
        }
        let (left, right) = (Segments::new(board, left)?, Segments::new(board, right)?);
        let open =
            || board.cells().filter(|&cell| board.role(cell) == Role::Open).map(|cell| board.index(cell));
        let mut offsets = filled(left.starts.len() + 2, 0u32)?;
        open().for_each(|index| offsets[left.of_cell[index] as usize + 2] += 1);
        for node in 2..offsets.len() {
            offsets[node] += offsets[node - 1];
        }
        let (mut targets, mut cells) =
            (filled(board.count(Role::Open), 0)?, filled(board.count(Role::Open), 0)?);
        for index in open() {
            let next = &mut offsets[left.of_cell[index] as usize + 1];
            (targets[*next as usize], cells[*next as usize]) = (right.of_cell[index], index as u32);
            *next += 1;
        }
        offsets.pop();
        Ok(SegmentGraph {
            offsets,
            targets,
            by_right: OnceLock::new(),
            legend: Legend { starts: [left.starts, right.starts], cells: Some(cells) },
        })
    }

    /// What the nodes and edges stand for.
    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    /// Gives up the arrays without a copy: `offsets`, `targets` and the legend. Left node i has the edges
    /// `offsets[i]..offsets[i + 1]`, and `targets` holds their right ends, counted from the first right node.
    pub fn into_parts(self) -> (Vec<u32>, Vec<u32>, Legend) {
        (self.offsets, self.targets, self.legend)
    }
}

impl Legend {
    /// The number of left nodes and of right nodes.
    pub fn counts(&self) -> (usize, usize) {
        (self.starts[0].len(), self.starts[1].len())
    }

    /// A node's family, 0 or 1, and the index of its segment's first cell. Panics if there is no such node.
    #[inline]
    pub fn segment(&self, node: usize) -> (usize, usize) {
        match node.checked_sub(self.starts[0].len()) {
            None => (0, self.starts[0][node] as usize),
            Some(right) => (1, self.starts[1][right] as usize),
        }
    }

    /// The cells of some edges, in reading order, in one pass over the board that the graph was made from.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn cells(&self, board: &Board, edges: impl Iterator<Item = usize>) -> Result<Vec<Cell>, Error> {
        let (mut wanted, mut count) = (filled(board.len() + 1, false)?, 0);
        for edge in edges {
            wanted[self.cells.as_ref().map_or(edge, |cells| cells[edge] as usize)] = true;
            count += 1;
        }
        // Every cell is written and only the wanted ones are kept, because a branch here is unpredictable.
        let mut found = filled(count + 1, Cell { row: 0, column: 0 })?;
        let (mut kept, mut position) = (0, 0);
        let counts = if self.cells.is_some() { [true; 256] } else { open_codes(board) };
        for (row, codes) in (0..).zip(board.codes().chunks(board.columns().max(1) as usize)) {
            for (column, &code) in (0..).zip(codes) {
                found[kept] = Cell { row, column };
                kept += usize::from(counts[usize::from(code)] & wanted[position]);
                position += usize::from(counts[usize::from(code)]);
            }
        }
        found.truncate(kept);
        Ok(found)
    }
}

fn open_codes(board: &Board) -> [bool; 256] {
    let mut open = [false; 256];
    open.iter_mut().zip(board.tiles()).for_each(|(open, tile)| *open = tile.role == Role::Open);
    open
}

/// One sweep gives the adjacency, since a row segment is a stretch of the open cells in reading order.
///
/// Walls fall at random, so the loops do not branch: they write every entry, and count only the true ones.
fn rows_and_columns(
    board: &Board,
    stops_row: &[bool; 256],
    stops_column: &[bool; 256],
) -> Result<SegmentGraph, Error> {
    let (width, open) = (board.columns() as usize, open_codes(board));
    let (mut offsets, mut targets, mut starts) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    targets.try_reserve_exact(board.count(Role::Open))?;
    // Only an edge or a wall begins a segment.
    let most = board.count(Role::Wall) + width.max(board.rows() as usize) + 1;
    for list in starts.iter_mut().chain([&mut offsets]) {
        list.try_reserve_exact(most)?;
    }

    let mut column_segment = filled(width, NONE)?;
    let (mut firsts, mut seconds) = (filled(width + 1, 0)?, filled(width + 1, 0)?);
    for (base, codes) in (0u32..).step_by(width.max(1)).zip(board.codes().chunks(width.max(1))) {
        let (known, mut begun, mut edges) = (starts[1].len() as u32, 0, 0);
        for ((index, &code), segment) in (base..).zip(codes).zip(&mut column_segment) {
            let stops = stops_column[usize::from(code)];
            firsts[begun] = index;
            let current = (*segment).min(known + begun as u32);
            begun += usize::from((*segment == NONE) & !stops);
            *segment = current | u32::from(stops).wrapping_neg();
            seconds[edges] = current;
            edges += usize::from(open[usize::from(code)]);
        }
        starts[1].extend_from_slice(&firsts[..begun]);
        let mut edge = targets.len() as u32;
        targets.extend_from_slice(&seconds[..edges]);

        let (mut begun, mut after_stop) = (0, true);
        for (index, &code) in (base..).zip(codes) {
            let stops = stops_row[usize::from(code)];
            (firsts[begun], seconds[begun]) = (index, edge);
            begun += usize::from(after_stop & !stops);
            edge += u32::from(open[usize::from(code)]);
            after_stop = stops;
        }
        starts[0].extend_from_slice(&firsts[..begun]);
        offsets.extend_from_slice(&seconds[..begun]);
    }
    offsets.push(targets.len() as u32);
    Ok(SegmentGraph { offsets, targets, by_right: OnceLock::new(), legend: Legend { starts, cells: None } })
}
