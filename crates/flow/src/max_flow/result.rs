//! A flow, its cuts and its paths, in the caller's ids.

use std::collections::HashMap;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use super::bounds::Goal;
use super::expand::Expanded;
use super::plain::Solution;
use super::{paths, walk};
use crate::column::Column;
use crate::options::Meter;
use crate::shape::Shape;
use crate::{Algorithm, Amount, EdgeFlow, Error};

/// A flow and its proof. `A` is `i128` or `f64`; `N` and `E` are the graph's node and edge ids.
#[derive(Clone)]
pub struct Flow<A = i128, N = usize, E = usize> {
    shape: Arc<Shape<N, E>>,
    expanded: Expanded,
    solution: Solution,
    goal: Goal,
    engines: Vec<Algorithm>,
    /// The net flow from the lower to the higher of two nodes, built on first use.
    between: OnceLock<HashMap<(u32, u32), i128>>,
    amount: PhantomData<A>,
}

/// A set of nodes around the sources whose border proves a flow's value.
///
/// For a greatest flow, the value is the capacity of `edges` and `nodes`, less the lower bounds of the edges
/// that enter `side`. For a least flow, it is the lower bounds of the edges that leave `side`, less the
/// capacity of `edges` and `nodes`, which then lead inward.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cut<N, E> {
    /// The nodes on the side of the sources.
    pub side: Vec<N>,
    /// The full edges on the border.
    pub edges: Vec<E>,
    /// The nodes on the border whose own capacity is full. They are not in `side`.
    pub nodes: Vec<N>,
}

/// A path from a source to a sink that visits no node twice, and what it carries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Path<A, N, E> {
    /// How much it carries; always positive.
    pub amount: A,
    /// Its nodes, from the source to the sink.
    pub nodes: Vec<N>,
    /// The edges between them.
    pub edges: Vec<E>,
}

impl<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash> Flow<A, N, E> {
    pub(super) fn new(
        shape: Arc<Shape<N, E>>,
        expanded: Expanded,
        solution: Solution,
        goal: Goal,
        meter: Meter,
    ) -> Result<Self, Error<N, E>> {
        let (engines, between) = (meter.into_engines(), OnceLock::new());
        let flow = Self { shape, expanded, solution, goal, engines, between, amount: PhantomData };
        if A::IS_FLOAT && flow.value().bits() == f64::INFINITY.to_bits().into() {
            return Err(Error::Overflow);
        }
        Ok(flow)
    }

    fn decode(&self, units: i128) -> A {
        A::decode(units, self.expanded.exponent)
    }

    /// The flow on each arc, and the power of two that is its unit.
    pub(super) fn units(&self) -> (&Column, i32) {
        (&self.solution.flows, self.expanded.exponent)
    }

    /// Whether the node with this number is in the side of [`min_cut`](Self::min_cut).
    pub(super) fn is_with_source(&self, node: usize) -> bool {
        self.expanded.sides(node, &self.solution.side) == (true, true)
    }

    /// The total that goes from the sources to the sinks.
    pub fn value(&self) -> A {
        self.decode(self.solution.value)
    }

    /// The flow on an edge, or `None` if there is no such edge. O(1), after O(E) on the first call.
    ///
    /// An undirected `GraphMap`, `MatrixGraph` or `Csr` has two ids for each edge, and either will do.
    /// [`flow_between`](Self::flow_between) tells which way the flow goes.
    pub fn flow(&self, edge: E) -> Option<A> {
        Some(self.edge(self.shape.edge_number(edge)?).amount)
    }

    /// What the edges between two nodes carry from `from` to `to`, less what they carry back. `None` if
    /// either node is unknown. O(1), after O(E) on the first call.
    pub fn flow_between(&self, from: N, to: N) -> Option<A> {
        let (from, to) = (self.shape.node_number(from)? as u32, self.shape.node_number(to)? as u32);
        let oriented = |from: u32, to: u32| ((from.min(to), from.max(to)), i128::from(to.cmp(&from) as i8));
        let between = self.between.get_or_init(|| {
            let mut between = HashMap::new();
            for ((tail, head), flow) in self.shape.arcs.ends().zip(self.solution.flows.iter()) {
                let (key, sign) = oriented(tail, head);
                let net: &mut i128 = between.entry(key).or_default();
                *net = net.saturating_add(sign * flow);
            }
            between
        });
        let (key, sign) = oriented(from, to);
        Some(self.decode(between.get(&key).map_or(0, |net| net.saturating_mul(sign))))
    }

    #[inline]
    fn edge(&self, number: usize) -> EdgeFlow<A, N, E> {
        self.shape.edge_flow(number, &self.solution.flows, |units| self.decode(units))
    }

    /// Every edge with its flow. For a plain [`Network`](crate::Network) they come in the order of their ids.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = EdgeFlow<A, N, E>> + '_ {
        (0..self.shape.edge_count()).map(|number| self.edge(number))
    }

    /// The cut that proves the value and has the smallest source side. O(V + E).
    pub fn min_cut(&self) -> Cut<N, E> {
        self.cut(&self.solution.side)
    }

    /// The cut that proves the value and has the largest source side. O(V + E).
    ///
    /// A node in neither [`min_cut`](Self::min_cut)'s side nor outside this one's lies on the source side
    /// of some minimum cuts and on the sink side of others.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn largest_min_cut(&self) -> Result<Cut<N, E>, Error<N, E>> {
        let arcs = self.expanded.arcs(&self.shape.arcs);
        let mut side =
            walk::residual_reach(arcs, &self.solution.flows, self.expanded.sink, self.goal == Goal::Least)?;
        side.iter_mut().for_each(|reached| *reached = !*reached);
        Ok(self.cut(&side))
    }

    fn cut(&self, side: &[bool]) -> Cut<N, E> {
        if self.goal == Goal::Any {
            return Cut { side: Vec::new(), edges: Vec::new(), nodes: Vec::new() };
        }
        let outward = self.goal == Goal::Most;
        let crosses = |tail: u32, head: u32| {
            let (near, far) = if outward { (tail, head) } else { (head, tail) };
            let (far_entrance, far_exit) = self.expanded.sides(far as usize, side);
            self.expanded.sides(near as usize, side) == (true, true)
                && !(if outward { far_entrance } else { far_exit })
        };
        let crossing = self.shape.arcs.ends().enumerate().filter(|&(_, (tail, head))| crosses(tail, head));
        let edges = crossing.map(|(arc, _)| self.shape.edge_of_arc(arc)).collect();
        let (side, nodes) = self.expanded.project(&self.shape, side, outward);
        Cut { side, edges, nodes }
    }

    /// Splits the flow into at most E paths whose amounts sum to the value. O(VE) at worst, and O(V + E)
    /// when all capacities are 1. Flow that only goes round a cycle is left out.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    ///
    /// ```
    /// let mut network = flow::Network::with_nodes(3);
    /// for (from, to, capacity) in [(0, 1, 5), (1, 2, 2), (0, 2, 1)] {
    ///     network.add_edge(from, to, capacity)?;
    /// }
    /// let paths = network.max_flow(0, 2)?.paths()?;
    /// assert_eq!((paths[0].amount, &paths[0].nodes[..]), (2, &[0, 1, 2][..]));
    /// assert_eq!((paths[1].amount, &paths[1].nodes[..]), (1, &[0, 2][..]));
    /// # Ok::<(), flow::Error>(())
    /// ```
    #[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
    pub fn paths(&self) -> Result<Vec<Path<A, N, E>>, Error<N, E>> {
        let (shape, own) = (&*self.shape, &self.shape.arcs);
        let arcs = self.expanded.arcs(own);
        let flows = paths::net_flows(
            &self.solution.flows,
            arcs.len(),
            if shape.names.undirected { own.len() } else { 0 },
        )?;
        let mut found = Vec::new();
        paths::decompose(arcs, flows, self.expanded.source, self.expanded.sink, |units, path| {
            let steps = || path.iter().map(|&arc| arc as usize).filter(|&arc| arc < own.len());
            let start = steps().take(1).map(|arc| own.tails[arc]);
            let nodes = start.chain(steps().map(|arc| own.heads[arc])).map(|node| shape.node(node)).collect();
            let edges = steps().map(|arc| shape.edge_of_arc(arc)).collect();
            found.push(Path { amount: self.decode(units), nodes, edges });
        })?;
        Ok(found)
    }

    /// The engines that ran, in order.
    pub fn engines(&self) -> &[Algorithm] {
        &self.engines
    }
}
