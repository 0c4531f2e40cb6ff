//! A greatest flow on a lattice, and its cuts.

use std::fmt;
use std::sync::Arc;

use base::memory::{filled, push};

use super::solve::Solution;
use super::stated::{LatticeEdge, Side, Stated};
use crate::error::Error;
use crate::options::Algorithm;
use crate::shape::EdgeFlow;

/// A greatest flow on a [`Lattice`](crate::Lattice), and the cut that proves it.
///
/// Every node sends on exactly what it receives. Some flow may go round a cycle.
#[derive(Clone)]
pub struct LatticeFlow {
    pub(super) stated: Arc<Stated>,
    pub(super) solution: Solution,
    pub(super) engines: Vec<Algorithm>,
}

impl LatticeFlow {
    /// The total that goes from the source to the sink.
    pub fn value(&self) -> i128 {
        self.solution.value
    }

    /// The flow on an edge; 0 if there is no such edge. O(1).
    #[inline]
    pub fn flow(&self, edge: LatticeEdge) -> i128 {
        self.solution.flows.get(edge)
    }

    /// The edges between nodes that carry something, by offset and then by tail. `edge` is the offset's number.
    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = EdgeFlow<i128, usize, usize>> + '_ {
        self.stated.steps_with(&self.solution.flows)
    }

    /// Each node's side in the minimum cut that has the smallest source side. O(1).
    pub fn min_cut(&self) -> &[Side] {
        &self.solution.sides
    }

    /// Each node's side in the minimum cut that has the largest source side. O(V + E).
    ///
    /// A node has the same side in every minimum cut if it has the same in this one and in
    /// [`min_cut`](Self::min_cut).
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn largest_min_cut(&self) -> Result<Vec<Side>, Error<usize, LatticeEdge>> {
        let Stated { grid, offsets, capacities, .. } = &*self.stated;
        let flows = &self.solution.flows;
        let opposites: Vec<_> = offsets.iter().map(|offset| grid.opposite(offset)).collect();

        // Searches back from the sink. A node is `Cut` once its exit is reached, and `Sink` once its entrance is.
        let mut sides = filled(grid.node_count, Side::Source)?;
        let mut stack = Vec::new();
        for start in
            (0..grid.node_count).filter(|&node| flows.to_sink.get(node) < capacities.to_sink.get(node))
        {
            push(&mut stack, (start, Side::Cut))?;
            while let Some((node, side)) = stack.pop() {
                if sides[node] == side || sides[node] == Side::Sink {
                    continue;
                }
                if sides[node] == Side::Source {
                    let mut through = flows.to_sink.get(node);
                    for (offset, flow) in offsets.iter().zip(&flows.steps) {
                        if let amount @ 1.. = flow.get(node)
                            && let Some(next) = grid.step(node, offset)
                        {
                            through = through.saturating_add(amount);
                            push(&mut stack, (next, Side::Sink))?;
                        }
                    }
                    if side == Side::Cut && through >= self.stated.node_capacity(node) {
                        sides[node] = Side::Cut;
                        continue;
                    }
                }
                sides[node] = Side::Sink;
                for (number, opposite) in opposites.iter().enumerate() {
                    if let Some(before) = grid.step(node, opposite)
                        && sides[before] == Side::Source
                        && flows.steps[number].get(before) < capacities.steps[number].get(before)
                    {
                        push(&mut stack, (before, Side::Cut))?;
                    }
                }
            }
        }
        Ok(sides)
    }

    /// The engines that ran, in order.
    pub fn engines(&self) -> &[Algorithm] {
        &self.engines
    }
}

impl fmt::Debug for LatticeFlow {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("LatticeFlow")
            .field("value", &self.value())
            .field("min_cut", &self.min_cut())
            .finish_non_exhaustive()
    }
}
