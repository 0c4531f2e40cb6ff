//! What a model need not spell out, because it is regular.

use base::Column;
use flow::{Bipartite, Lattice, Limit};

use crate::Error;

/// Stands for no limit in a column of capacities, which are never negative.
pub(crate) const UNLIMITED: i128 = -1;

pub(crate) fn from_limit(limit: Option<u64>) -> i128 {
    limit.map_or(UNLIMITED, i128::from)
}

/// The sum of two limits.
#[inline]
pub(super) fn sum(a: i128, b: i128) -> i128 {
    if a == UNLIMITED || b == UNLIMITED { UNLIMITED } else { a + b }
}

#[inline]
pub(super) fn as_limit(bound: i128) -> Limit<i128> {
    if bound == UNLIMITED { Limit::Infinite } else { Limit::Finite(bound) }
}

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
    pub(crate) fn leaving(self, offset: [i32; 2]) -> impl Iterator<Item = usize> {
        let [rows, columns] = self.sizes;
        let shift = if self.wraps[1] { 0 } else { (offset[1].unsigned_abs() as usize).min(columns) };
        let at_side = if offset[1] < 0 { 0..shift } else { columns - shift..columns };
        (0..rows).flat_map(move |row| {
            let own = if self.shifted(0, row, offset[0]).is_some() { at_side.clone() } else { 0..columns };
            own.map(move |column| row * columns + column)
        })
    }

    /// An empty lattice of `flow` over the same items.
    pub(super) fn lattice(self, options: flow::Options) -> Result<Lattice, LatticeError> {
        let mut lattice = Lattice::wrapped(&self.sizes, &self.wraps)?;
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

    /// The limit from an item, or `UNLIMITED`; 0 if the item does not have the pattern.
    #[inline]
    pub(super) fn capacity(&self, item: usize) -> i128 {
        if self.leaves(item) { self.limit(item).unwrap_or(UNLIMITED) } else { 0 }
    }

    fn uniform_capacity(&self) -> Option<i128> {
        if self.only_from.is_some() {
            return None;
        }
        self.limits.as_ref().map_or(Some(UNLIMITED), Column::uniform)
    }
}

/// Adds the open edges at an offset. They have the total capacity of some patterns, each passed forward or backward.
#[inline]
pub(super) fn add_edges(
    lattice: &mut Lattice,
    offset: [i32; 2],
    patterns: &[(&Pattern, bool)],
    is_open: impl Fn(usize, usize) -> bool,
) -> Result<usize, LatticeError> {
    let offset = offset.map(|shift| shift as isize);
    let uniform = patterns.iter().try_fold(0, |total, (own, _)| Some(sum(total, own.uniform_capacity()?)));
    // Walls fall at random, so the common cases have no branch.
    match uniform.map(i32::try_from) {
        _ if uniform == Some(UNLIMITED) => lattice.add_offset(&offset, |from, to| {
            std::hint::select_unpredictable(is_open(from, to), Limit::Infinite, Limit::Finite(0u8))
        }),
        Some(Ok(capacity)) => lattice.add_offset(&offset, |from, to| capacity * i32::from(is_open(from, to))),
        _ => lattice.add_offset(&offset, |from, to| {
            let each = patterns.iter().map(|&(own, backward)| own.capacity(if backward { to } else { from }));
            as_limit(if is_open(from, to) { each.fold(0, sum) } else { 0 })
        }),
    }
}

/// A bipartite graph as `flow` takes it without a copy. The right nodes are numbered after the left ones.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    pub(crate) offsets: Vec<u32>,
    /// Counted from the first right node.
    pub(crate) targets: Vec<u32>,
    pub(crate) right_count: usize,
    /// Where the left and the right nodes lie, if the edges are offsets.
    pub(crate) positions: Option<[Vec<u32>; 2]>,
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
        let mut graph = Bipartite::from_adjacency(self.offsets, self.targets, self.right_count)?;
        if let Some([left, right]) = self.positions {
            graph.set_positions(left, right)?;
        }
        Ok(graph)
    }
}
