//! A flow network as the caller states it.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use super::bounds::{self, Goal, Outcome};
use super::expand::{self, Expanded};
use super::result::Flow;
use crate::options::Meter;
use crate::shape::Shape;
use crate::{Amount, Capacity, Edge, Error, FlowGraph, Options};

/// A network with capacities, built edge by edge or copied from a petgraph graph.
///
/// `A` is the type of flows: `i128` for integer capacities and `f64` for floats. `N` and `E` are the ids of
/// nodes and edges. A source only sends and a sink only receives, though flow may pass through either.
///
/// ```
/// let mut network = flow::Network::with_nodes(3);
/// let first = network.add_edge(0, 1, 5)?;
/// network.add_edge(1, 2, 3)?;
/// network.set_lower_bound(first, 2)?;
/// assert_eq!(network.max_flow(0, 2)?.value(), 3);
/// assert_eq!(network.min_flow(&[0], &[2])?.value(), 2);
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Network<A = i128, N = usize, E = usize> {
    /// Shared with results, so that solving copies nothing.
    pub(crate) shape: Arc<Shape<N, E>>,
    pub(crate) node_capacities: BTreeMap<u32, i128>,
    pub(crate) options: Options,
    amount: PhantomData<A>,
}

impl<A: Amount> Network<A> {
    /// A network with the nodes `0..count` and no edges.
    pub fn with_nodes(count: usize) -> Self {
        Network::from_shape(Shape::with_nodes(count))
    }

    /// Adds a node and returns its id, which is the number of nodes before it.
    pub fn add_node(&mut self) -> usize {
        Arc::make_mut(&mut self.shape).add_node()
    }

    /// Adds a directed edge and returns its id, which is the number of edges before it. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`], or [`Error::BadCapacity`] for a negative or NaN capacity.
    #[inline]
    pub fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        capacity: impl Capacity<Amount = A>,
    ) -> Result<usize, Error> {
        Arc::make_mut(&mut self.shape).add_edge(from, to, capacity)
    }
}

impl<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash> Network<A, N, E> {
    fn from_shape(shape: Shape<N, E>) -> Self {
        let (node_capacities, options) = Default::default();
        Network { shape: Arc::new(shape), node_capacities, options, amount: PhantomData }
    }

    /// Copies a petgraph graph, in O(V + E). Results speak the graph's own ids.
    ///
    /// # Errors
    ///
    /// [`Error::BadCapacity`] names an edge whose capacity is negative or NaN.
    ///
    /// ```
    /// use flow::petgraph::graphmap::UnGraphMap;
    ///
    /// let pipes = UnGraphMap::<_, _>::from_edges([("well", "pump", 4), ("lake", "pump", 4), ("pump", "town", 9)]);
    /// let mut network = flow::Network::from_graph(&pipes, |(_, _, width)| *width)?;
    /// network.set_node_capacity("pump", 6)?;
    /// let best = network.max_flow_between(&["well", "lake"], &["town"])?;
    /// assert_eq!((best.value(), best.min_cut().nodes), (6, vec!["pump"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_graph<G, C>(graph: G, mut capacity: impl FnMut(G::EdgeRef) -> C) -> Result<Self, Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
        C: Capacity<Amount = A>,
    {
        Shape::from_graph(graph, |edge| Ok(capacity(edge))).map(Network::from_shape)
    }

    /// Makes a directed edge carry at least `lower`. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownEdge`], [`Error::BadLowerBound`] or [`Error::Undirected`].
    pub fn set_lower_bound(&mut self, edge: E, lower: impl Capacity<Amount = A>) -> Result<(), Error<N, E>> {
        Arc::make_mut(&mut self.shape).set_lower_bound(edge, lower)
    }

    /// Limits the flow through a node, counting what starts or ends there. O(log V).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`] or [`Error::BadNodeCapacity`].
    pub fn set_node_capacity(
        &mut self,
        node: N,
        capacity: impl Capacity<Amount = A>,
    ) -> Result<(), Error<N, E>> {
        self.shape.node_count()?;
        let number = self.shape.node_number(node).ok_or(Error::UnknownNode(node))?;
        self.node_capacities.insert(number as u32, capacity.encode().ok_or(Error::BadNodeCapacity(node))?);
        Ok(())
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.shape.arcs.node_count
    }

    /// The edges, as they were stated.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<A, N, E>> + '_ {
        self.shape.edges(|_| 0)
    }

    /// Chooses the engine and the deadline for later solves.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Finds a greatest flow. [`max_flow`](crate::max_flow()) gives the cost and the guarantee for floats.
    ///
    /// # Errors
    ///
    /// As [`max_flow_between`](Self::max_flow_between).
    pub fn max_flow(&self, source: N, sink: N) -> Result<Flow<A, N, E>, Error<N, E>> {
        self.max_flow_between(&[source], &[sink])
    }

    /// Finds a greatest flow from any of `sources` to any of `sinks`. It costs one max-flow, or two with
    /// lower bounds.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`] and [`Error::SourceIsSink`] for bad terminals. [`Error::Infeasible`] and
    /// [`Error::Unbounded`] come with their proofs.
    pub fn max_flow_between(&self, sources: &[N], sinks: &[N]) -> Result<Flow<A, N, E>, Error<N, E>> {
        self.solve(sources, sinks, Goal::Most)
    }

    /// Finds a least flow that meets the lower bounds, at the cost of two max-flows. Its cut is a set of
    /// nodes that must send out that much.
    ///
    /// # Errors
    ///
    /// As [`max_flow_between`](Self::max_flow_between), but never unbounded.
    pub fn min_flow(&self, sources: &[N], sinks: &[N]) -> Result<Flow<A, N, E>, Error<N, E>> {
        self.solve(sources, sinks, Goal::Least)
    }

    /// Finds some flow that meets the lower bounds, at the cost of one max-flow. With no sources and no
    /// sinks it is a circulation. Nothing is optimised, so the result's cuts are empty.
    ///
    /// # Errors
    ///
    /// As [`min_flow`](Self::min_flow).
    ///
    /// ```
    /// let mut network = flow::Network::with_nodes(2);
    /// let (out, back) = (network.add_edge(0, 1, 4)?, network.add_edge(1, 0, 9)?);
    /// network.set_lower_bound(out, 4)?;
    /// assert_eq!(network.feasible_flow(&[], &[])?.flow(back), Some(4));
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn feasible_flow(&self, sources: &[N], sinks: &[N]) -> Result<Flow<A, N, E>, Error<N, E>> {
        self.solve(sources, sinks, Goal::Any)
    }

    fn solve(&self, sources: &[N], sinks: &[N], goal: Goal) -> Result<Flow<A, N, E>, Error<N, E>> {
        let (sources, sinks) = self.terminals(sources, sinks)?;
        let binding =
            expand::binding_capacities::<A>(&self.shape.arcs, &self.node_capacities, &sources, &sinks)?;
        self.solve_numbered(&sources, &sinks, &binding, goal)
    }

    /// The numbers of the sources and of the sinks.
    pub(super) fn terminals(&self, sources: &[N], sinks: &[N]) -> Result<(Vec<u32>, Vec<u32>), Error<N, E>> {
        let shape = &*self.shape;
        let count = shape.node_count()?;
        let sources = shape.names.nodes.numbers(sources, count).map_err(Error::UnknownNode)?;
        let mut sinks = shape.names.nodes.numbers(sinks, count).map_err(Error::UnknownNode)?;
        sinks.sort_unstable();
        if let Some(&both) = sources.iter().find(|source| sinks.binary_search(source).is_ok()) {
            return Err(Error::SourceIsSink(shape.node(both)));
        }
        Ok((sources, sinks))
    }

    pub(super) fn solve_numbered(
        &self,
        sources: &[u32],
        sinks: &[u32],
        node_capacities: &BTreeMap<u32, i128>,
        goal: Goal,
    ) -> Result<Flow<A, N, E>, Error<N, E>> {
        let shape = &*self.shape;
        let expanded = Expanded::new(&shape.arcs, node_capacities, sources, sinks, goal, A::IS_FLOAT)?;
        let arcs = expanded.arcs(&shape.arcs);
        let mut meter = Meter::new(self.options);
        match bounds::solve(arcs, expanded.source, expanded.sink, goal, self.options.algorithm, &mut meter)? {
            Outcome::Solved(solution) => Flow::new(self.shape.clone(), expanded, solution, goal, meter),
            Outcome::Unbounded(path) => {
                let own = path.into_iter().filter(|&arc| arc < shape.arcs.len());
                Err(Error::Unbounded { edges: own.map(|arc| shape.edge_of_arc(arc)).collect() })
            }
            Outcome::Infeasible { side, sends } => {
                let (nodes, full) = expanded.project(shape, &side, sends);
                Err(Error::Infeasible { nodes, full })
            }
        }
    }
}
