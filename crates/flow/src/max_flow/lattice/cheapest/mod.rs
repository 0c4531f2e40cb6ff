//! Min-cost flow on a lattice whose nodes have the costs.

mod residual;
mod result;
mod search;

use std::sync::Arc;

pub use result::LatticeCostFlow;

use super::network::Lattice;
use super::stated::{LatticeEdge, Planes};
use crate::error::{Error, Fault};
use crate::number::{Integer, Word};
use crate::options::{Algorithm, Meter};
use search::{HEADROOM, Search};

impl Lattice {
    /// Finds a cheapest flow among the greatest. Each unit pays `cost` for every node that it enters by an offset, so
    /// not for the node where it starts. A minimum cut proves the value, and potentials prove the cost.
    ///
    /// Each edge at the source, or at the sink if less can pass there, is filled in turn along shortest paths, in O(E log C) for each path, where C is the sum of
    /// the costs. Memory about 40 bytes a node. `cost` is called twice for each node.
    ///
    /// # Errors
    ///
    /// As [`max_flow`](Self::max_flow). [`Error::Inapplicable`] if there are more than 32 offsets, if some cost is
    /// negative and the edges make a cycle, or if an engine other than [`Algorithm::Hungarian`] was chosen. A
    /// [`CostNetwork`](crate::CostNetwork) takes all of those.
    ///
    /// ```
    /// // The cheapest way from the left column of 2 × 3 nodes to the right one.
    /// let toll = [0, 7, 1, 0, 2, 1];
    /// let mut lattice = flow::Lattice::new(&[2, 3])?;
    /// lattice.set_source_capacities(|node| u8::from(node == 0))?;
    /// lattice.set_sink_capacities(|node| u8::from(node % 3 == 2))?;
    /// for offset in [[0, 1], [1, 0]] {
    ///     lattice.add_offset(&offset, |_, _| 1)?;
    /// }
    /// let best = lattice.min_cost_max_flow(|node| toll[node])?;
    /// assert_eq!((best.value(), best.cost()), (1, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn min_cost_max_flow<C: Integer>(
        &self,
        cost: impl Fn(usize) -> C,
    ) -> Result<LatticeCostFlow, Error<usize, LatticeEdge>> {
        self.cheapest(|node| cost(node).widen(), true)
    }

    /// Like [`min_cost_max_flow`](Self::min_cost_max_flow), for a cheapest flow of any value. Only negative costs
    /// make it worth sending anything.
    ///
    /// # Errors
    ///
    /// As that method. [`Error::Unbounded`] means only that some path has no limit, whatever it costs.
    pub fn min_cost_flow<C: Integer>(
        &self,
        cost: impl Fn(usize) -> C,
    ) -> Result<LatticeCostFlow, Error<usize, LatticeEdge>> {
        self.cheapest(|node| cost(node).widen(), false)
    }

    fn cheapest(
        &self,
        cost: impl Fn(usize) -> Option<i128>,
        is_greatest: bool,
    ) -> Result<LatticeCostFlow, Error<usize, LatticeEdge>> {
        let algorithm = self.options.algorithm;
        if !matches!(algorithm, Algorithm::Auto | Algorithm::Hungarian)
            || self.offset_count() > residual::MOST_OFFSETS
        {
            return Err(Error::Inapplicable(algorithm));
        }
        let mut meter = Meter::new(self.options);
        if let Some(edges) = self.stated.infinite_path(&mut meter)? {
            return Err(Error::Unbounded { edges });
        }
        let add_size = |sum: i128, node| sum.checked_add(cost(node)?.abs());
        let far = (0..self.node_count()).try_fold(1, add_size).ok_or(Error::Overflow)?;
        let cost = |node| cost(node).unwrap_or(0);
        let fits = |greatest: i128| far < greatest / HEADROOM;
        // A start that is left without an end still takes a search, and a wide one, to see whether it displaces another.
        let Planes { from_source, to_sink, .. } = &self.stated.capacities;
        let is_turned = self.stated.throughput(from_source) > self.stated.throughput(to_sink);
        let stated = &if is_turned { Arc::new(self.stated.turned(&meter)?) } else { self.stated.clone() };
        let solved = if fits(i32::MAX.into()) {
            Search::new(stated, |node| i32::narrow(cost(node)), is_turned, far, &mut meter)?
                .solve(is_greatest)?
        } else if fits(i64::MAX.into()) {
            Search::new(stated, |node| i64::narrow(cost(node)), is_turned, far, &mut meter)?
                .solve(is_greatest)?
        } else if fits(i128::MAX) {
            Search::new(stated, cost, is_turned, far, &mut meter)?.solve(is_greatest)?
        } else {
            return Err(Error::Overflow);
        };
        let solved = solved.ok_or(Fault::Inapplicable(algorithm))?;
        Ok(if is_turned { solved.turned(&self.stated, &meter)? } else { solved })
    }
}
