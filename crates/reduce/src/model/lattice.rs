//! What a model need not spell out, because it is regular.

use flow::Bipartite;

use super::column::Column;
use crate::Error;

pub(super) type LatticeError = flow::Error<usize, flow::LatticeEdge>;

/// Items that lie in rows and columns, numbered in reading order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The number of rows and of columns.
    pub(crate) sizes: [usize; 2],
    /// Whether the last row joins the first, and the last column.
    pub(crate) wraps: [bool; 2],
}

impl Extent {
    /// Every item with the one at an offset from it, or `None` if that is outside.
    pub(super) fn landings(self, offset: [i32; 2]) -> impl Iterator<Item = (usize, Option<usize>)> {
        let [rows, columns] = self.sizes;
        (0..rows).flat_map(move |row| {
            let landed_row = self.shifted(0, row, offset[0]);
            (0..columns).map(move |column| {
                let landed = landed_row.zip(self.shifted(1, column, offset[1]));
                (row * columns + column, landed.map(|(row, column)| row * columns + column))
            })
        })
    }

    /// The items from which an offset leads outside.
    pub(super) fn leaving(self, offset: [i32; 2]) -> impl Iterator<Item = usize> {
        let [rows, columns] = self.sizes;
        let shift = if self.wraps[1] { 0 } else { (offset[1].unsigned_abs() as usize).min(columns) };
        let at_side = if offset[1] < 0 { 0..shift } else { columns - shift..columns };
        (0..rows).flat_map(move |row| {
            let own = if self.shifted(0, row, offset[0]).is_some() { at_side.clone() } else { 0..columns };
            own.map(move |column| row * columns + column)
        })
    }

    /// The item at an offset from the one in this row and column, or `None` if that is outside.
    #[inline]
    pub(super) fn landing(self, [row, column]: [usize; 2], offset: [i32; 2]) -> Option<usize> {
        Some(self.shifted(0, row, offset[0])? * self.sizes[1] + self.shifted(1, column, offset[1])?)
    }

    /// An empty lattice of `flow` over the same items.
    pub(super) fn lattice(self, options: flow::Options) -> Result<flow::Lattice, LatticeError> {
        let mut lattice = flow::Lattice::wrapped(&self.sizes, &self.wraps)?;
        lattice.set_options(options);
        Ok(lattice)
    }

    #[inline]
    fn shifted(self, axis: usize, at: usize, by: i32) -> Option<usize> {
        let size = self.sizes[axis] as i64;
        match at as i64 + i64::from(by) {
            to if (0..size).contains(&to) => Some(to as usize),
            to if self.wraps[axis] => Some(to.rem_euclid(size) as usize),
            _ => None,
        }
    }
}

/// Ties or arcs from items to those at one offset.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) offset: [i32; 2],
    /// The cost or capacity from each item; `None` for no limit.
    pub(crate) limits: Option<Column>,
    /// The items that have it; `None` for all.
    pub(crate) only_from: Option<Vec<bool>>,
}

impl Pattern {
    #[inline]
    pub(crate) fn leaves(&self, item: usize) -> bool {
        self.only_from.as_ref().is_none_or(|flags| flags[item])
    }

    #[inline]
    pub(super) fn limit(&self, item: usize) -> Option<i128> {
        self.limits.as_ref().map(|limits| limits.get(item))
    }
}

/// A bipartite graph as `flow` takes it without a copy. The right nodes are numbered after the left ones.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    pub(crate) offsets: Vec<u32>,
    /// Counted from the first right node.
    pub(crate) targets: Vec<u32>,
    pub(crate) right_count: usize,
}

impl Adjacency {
    pub(crate) fn left_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn node_count(&self) -> usize {
        self.left_count() + self.right_count
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        let first_right = self.left_count() as u32;
        (0..).zip(self.offsets.windows(2)).flat_map(move |(left, own)| {
            self.targets[own[0] as usize..own[1] as usize]
                .iter()
                .map(move |right| [left, first_right + right])
        })
    }

    pub(super) fn into_graph(self) -> Result<Bipartite, Error> {
        Ok(Bipartite::from_adjacency(self.offsets, self.targets, self.right_count)?)
    }
}
