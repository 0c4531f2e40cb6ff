//! A cheapest flow on a lattice, and its duals.

use std::sync::Arc;

use crate::column::Column;
use crate::error::Fault;
use crate::max_flow::lattice::stated::{LatticeEdge, Planes, Side, Stated};
use crate::options::Meter;
use crate::shape::EdgeFlow;

/// A cheapest flow on a [`Lattice`](crate::Lattice), and its proof. Some flow may go round a cycle of no cost.
#[derive(Clone, Debug)]
pub struct LatticeCostFlow {
    pub(super) stated: Arc<Stated>,
    pub(super) flows: Planes,
    pub(super) value: i128,
    pub(super) cost: i128,
    pub(super) sides: Option<Vec<Side>>,
    /// For each node, at its entrance and then at its exit.
    pub(super) potentials: Column,
}

impl LatticeCostFlow {
    /// The same flow on `stated`, of which its own lattice is the turned one.
    pub(super) fn turned(mut self, stated: &Arc<Stated>, meter: &Meter) -> Result<Self, Fault> {
        for side in self.sides.iter_mut().flatten() {
            *side = match *side {
                Side::Source => Side::Sink,
                Side::Cut => Side::Cut,
                Side::Sink => Side::Source,
            };
        }
        let potentials = (0..self.potentials.len()).map(|place| -self.potentials.get(place ^ 1));
        Ok(LatticeCostFlow {
            stated: stated.clone(),
            flows: self.flows.turned(&stated.grid, &stated.offsets, meter)?,
            potentials: Column::from_values(potentials)?,
            ..self
        })
    }

    /// The total that goes from the source to the sink.
    pub fn value(&self) -> i128 {
        self.value
    }

    /// The total cost.
    pub fn cost(&self) -> i128 {
        self.cost
    }

    /// The flow on an edge; 0 if there is no such edge. O(1).
    #[inline]
    pub fn flow(&self, edge: LatticeEdge) -> i128 {
        self.flows.get(edge)
    }

    /// As [`LatticeFlow::steps`](crate::LatticeFlow::steps).
    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = EdgeFlow<i128, usize, usize>> + '_ {
        self.stated.steps_with(&self.flows)
    }

    /// Each node's side in a minimum cut. `None` if any value was allowed.
    pub fn min_cut(&self) -> Option<&[Side]> {
        self.sides.as_deref()
    }

    /// A node's potentials at its entrance and at its exit. Those of the source and the sink are 0. Panics if there
    /// is no such node.
    ///
    /// Edges lead from exits to entrances, and a node's capacity is that of an edge from its entrance to its exit.
    /// An edge's reduced cost is its cost plus the potential of its tail, less that of its head. Of the edges that do
    /// not cross the cut, those where it is negative are full, and those where it is positive are empty.
    ///
    /// To fold both duals into one, take any amount above the sum of the sizes of all costs off the potentials on the
    /// source's side, its own included. The rule then holds for every edge.
    #[inline]
    pub fn potentials(&self, node: usize) -> [i128; 2] {
        [self.potentials.get(2 * node), self.potentials.get(2 * node + 1)]
    }
}
