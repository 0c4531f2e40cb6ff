//! The bipartite graph of two families' segments, as compact arrays.

use std::sync::OnceLock;

use base::bits::ones;
use base::memory::filled;

use crate::sieve::Sieve;
use crate::{Board, Cell, Error, Family, Role, Segments, Step};

/// The segments of two families, joined by an edge for each open cell that lies on both.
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
    cells: EdgeCells,
}

#[derive(Clone, Debug)]
enum EdgeCells {
    /// The index of each edge's cell.
    Listed(Vec<u32>),
    /// The edges are the open cells in reading order. Each row is cut into blocks of 64 cells; this holds the
    /// first edge of each block, and at the end the number of edges.
    InOrder(Vec<u32>),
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
            && !board.is_listed()
        {
            return rows_and_columns(board, [left, right]);
        }
        let (left, right) = (Segments::new(board, left)?, Segments::new(board, right)?);
        let on_both = |&index: &usize| left.of(index).and(right.of(index)).is_some();
        let open = || {
            board
                .cells()
                .filter(|&cell| board.role(cell) == Role::Open)
                .map(|cell| board.index(cell))
                .filter(on_both)
        };
        let mut offsets = filled(left.starts.len() + 2, 0u32)?;
        for index in open() {
            offsets[left.of_cell[index] as usize + 2] += 1;
        }
        for node in 2..offsets.len() {
            offsets[node] += offsets[node - 1];
        }
        let edge_count = offsets[offsets.len() - 1] as usize;
        let mut targets = filled(edge_count, 0)?;
        let mut cells = filled(edge_count, 0)?;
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
            legend: Legend { starts: [left.starts, right.starts], cells: EdgeCells::Listed(cells) },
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

    /// The cell of an edge, in logarithmic time, or `None` if there is no such edge. The board must be the one
    /// that the graph was made from.
    pub fn cell(&self, board: &Board, edge: usize) -> Option<Cell> {
        let first_edges = match &self.cells {
            EdgeCells::Listed(cells) => return cells.get(edge).map(|&index| board.cell(index as usize)),
            EdgeCells::InOrder(_) if edge >= self.edge_count() => return None,
            EdgeCells::InOrder(first_edges) => first_edges,
        };
        let block = first_edges.partition_point(|&first| first as usize <= edge) - 1;
        let blocks_in_row = board.columns().div_ceil(64);
        let row = block as u32 / blocks_in_row;
        let cells = (block as u32 % blocks_in_row * 64..board.columns()).map(|column| Cell { row, column });
        cells.filter(|&cell| board.role(cell) == Role::Open).nth(edge - first_edges[block] as usize)
    }

    fn edge_count(&self) -> usize {
        match &self.cells {
            EdgeCells::Listed(cells) => cells.len(),
            EdgeCells::InOrder(first_edges) => first_edges[first_edges.len() - 1] as usize,
        }
    }

    /// The cells of some edges, in reading order, in one pass over the board that the graph was made from.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] if the graph has no such edge, or [`Error::OutOfMemory`].
    pub fn cells(&self, board: &Board, edges: impl Iterator<Item = usize>) -> Result<Vec<Cell>, Error> {
        let mut wanted = filled(board.len() / 64 + 2, 0u64)?;
        let edge_count = self.edge_count();
        for edge in edges {
            let position = match &self.cells {
                _ if edge >= edge_count => return Err(Error::Malformed("the graph has no such edge")),
                EdgeCells::Listed(cells) => cells[edge] as usize,
                EdgeCells::InOrder(_) => edge,
            };
            wanted[position / 64] |= 1 << (position % 64);
        }
        let mut found = Vec::new();
        found.try_reserve_exact(wanted.iter().map(|word| word.count_ones() as usize).sum())?;
        if let EdgeCells::Listed(_) = self.cells {
            let indices = (0..).step_by(64).zip(wanted).flat_map(|(first, word)| ones(first, word));
            found.extend(indices.map(|index| board.cell(index)));
            return Ok(found);
        }

        let (is_open, mut edge, mut columns) =
            (Sieve::new(board, |tile| tile.role == Role::Open), 0, [0; 64]);
        for (row, codes) in (0..).zip(board.codes().chunks(board.columns().max(1) as usize)) {
            for (first, codes) in (0..).step_by(64).zip(codes.chunks(64)) {
                let open = ones(first, is_open.mask(codes));
                let ahead =
                    (u128::from(wanted[edge / 64 + 1]) << 64 | u128::from(wanted[edge / 64])) >> (edge % 64);
                let own = ahead & ((1 << open.len()) - 1);
                edge += open.len();
                columns.iter_mut().zip(open).for_each(|(column, own)| *column = own as u32);
                found.extend(ones(0, own as u64).map(|nth| Cell { row, column: columns[nth] }));
            }
        }
        Ok(found)
    }
}

/// One sweep gives the adjacency, since a row segment is a stretch of the open cells in reading order.
fn rows_and_columns(board: &Board, families: [&Family; 2]) -> Result<SegmentGraph, Error> {
    let (width, is_open) = (board.columns() as usize, Sieve::new(board, |tile| tile.role == Role::Open));
    let [is_across, is_down] = [(families[0], Step::ROW), (families[1], Step::COLUMN)]
        .map(|(family, step)| Sieve::new(board, |tile| family.passes_walls() || !tile.stops(step)));
    let (mut offsets, mut targets, mut starts) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    targets.try_reserve_exact(board.count(Role::Open))?;
    // Only an edge or a wall begins a segment.
    let most = board.count(Role::Wall) + width.max(board.rows() as usize) + 1;
    for list in starts.iter_mut().chain([&mut offsets]) {
        list.try_reserve_exact(most)?;
    }

    let mut first_edges = Vec::new();
    first_edges.try_reserve_exact(width.div_ceil(64) * board.rows() as usize + 1)?;

    // For each block of columns: which go on from the row above, and the segment of each.
    let mut above = filled(width.div_ceil(64), (0u64, [0; 64]))?;
    for (base, codes) in (0u32..).step_by(width.max(1)).zip(board.codes().chunks(width.max(1))) {
        let mut goes_on = 0;
        for ((first, codes), (going_down, segments)) in
            (base..).step_by(64).zip(codes.chunks(64)).zip(&mut above)
        {
            let (open, across, down) = (is_open.mask(codes), is_across.mask(codes), is_down.mask(codes));
            for bit in ones(0, down & !std::mem::replace(going_down, down)) {
                segments[bit] = starts[1].len() as u32;
                starts[1].push(first + bit as u32);
            }
            let (begun, edges) = (across & !(across << 1 | goes_on), targets.len() as u32);
            goes_on = across >> 63;
            first_edges.push(edges);
            starts[0].extend(ones(0, begun).map(|bit| first + bit as u32));
            offsets.extend(ones(0, begun).map(|bit| edges + (open & ((1 << bit) - 1)).count_ones()));
            targets.extend(ones(0, open).map(|bit| segments[bit]));
        }
    }
    offsets.push(targets.len() as u32);
    first_edges.push(targets.len() as u32);
    let legend = Legend { starts, cells: EdgeCells::InOrder(first_edges) };
    Ok(SegmentGraph { offsets, targets, by_right: OnceLock::new(), legend })
}
