//! A cheapest flow and its potentials, in the caller's ids.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use crate::column::Column;
use crate::shape::Shape;
use crate::{Algorithm, Amount, EdgeFlow};

/// A cheapest flow and its proof. `N` and `E` are the graph's node and edge ids. `A` is the type of the cost and
/// the potentials: `i128`, or `f64` for float costs.
#[derive(Clone)]
pub struct CostFlow<N = usize, E = usize, A = i128> {
    pub(super) shape: Arc<Shape<N, E>>,
    pub(super) flows: Column,
    pub(super) potentials: Column,
    /// The potentials count units of two to this power.
    pub(super) exponent: i32,
    pub(super) cost: A,
    pub(super) engines: Vec<Algorithm>,
    /// What goes from one node to another, built on first use.
    pub(super) between: OnceLock<HashMap<(u32, u32), i128>>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> CostFlow<N, E, A> {
    /// The total cost.
    pub fn cost(&self) -> A {
        self.cost
    }

    /// The flow on an edge, or `None` if there is no such edge. O(1), after O(E) on the first call.
    pub fn flow(&self, edge: E) -> Option<i128> {
        Some(self.shape.edge_flow(self.shape.edge_number(edge)?, &self.flows, |units| units).amount)
    }

    /// What the edges between two nodes carry from `from` to `to`, less what they carry back. `None` if
    /// either node is unknown. O(1), after O(E) on the first call.
    pub fn flow_between(&self, from: N, to: N) -> Option<i128> {
        let from = self.shape.node_number(from)? as u32;
        let to = self.shape.node_number(to)? as u32;
        let between = self.between.get_or_init(|| {
            let mut between = HashMap::new();
            for (ends, flow) in self.shape.arcs.ends().zip(self.flows.iter()).filter(|&(_, flow)| flow != 0) {
                let sum: &mut i128 = between.entry(ends).or_default();
                *sum = sum.saturating_add(flow);
            }
            between
        });
        let carried = |ends| between.get(&ends).copied().unwrap_or(0);
        Some(carried((from, to)) - carried((to, from)))
    }

    /// Every edge with its flow. For a plain [`CostNetwork`](crate::CostNetwork) they come in the order of their ids.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = EdgeFlow<i128, N, E>> + '_ {
        (0..self.shape.edge_count()).map(|edge| self.shape.edge_flow(edge, &self.flows, |units| units))
    }

    /// A node's potential, or `None` if there is no such node. O(1), after O(V) on the first call.
    pub fn potential(&self, node: N) -> Option<A> {
        Some(A::decode(self.potentials.get(self.shape.node_number(node)?), self.exponent))
    }

    /// Every node with its potential; [`min_cost_flow`](crate::min_cost_flow()) says what they prove.
    pub fn potentials(&self) -> impl ExactSizeIterator<Item = (N, A)> + '_ {
        let potentials = self.potentials.iter().enumerate();
        potentials.map(|(node, units)| (self.shape.node(node as u32), A::decode(units, self.exponent)))
    }

    /// The engines that ran, in order.
    pub fn engines(&self) -> &[Algorithm] {
        &self.engines
    }
}
