//! A min-cost network as the caller states it.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use petgraph::visit::EdgeRef;

use super::engines;
use super::problem::{Problem, Verdict};
use super::result::CostFlow;
use super::simplex::Basis;
use crate::column::Column;
use crate::max_flow::bounds::{self, Balance};
use crate::number::{add, stated};
use crate::options::Meter;
use crate::rounding::{self, Solved};
use crate::shape::Shape;
use crate::{Algorithm, Amount, Capacity, Cost, Edge, Error, FlowGraph, Integer, Options};

/// A network with capacities, costs and supplies, built edge by edge or copied from a petgraph graph.
///
/// `A` is the type of total costs: `i128`, or `f64` if the costs are floats. Flows are always whole.
///
/// ```
/// let mut network = flow::CostNetwork::with_nodes(2);
/// let (cheap, dear) = (network.add_edge(0, 1, 9, 1)?, network.add_edge(0, 1, 9, 10)?);
/// network.set_lower_bound(dear, 1)?;
/// network.set_supply(0, 4)?;
/// network.set_supply(1, -4)?;
/// let best = network.min_cost_flow()?;
/// assert_eq!((best.cost(), best.flow(cheap)), (13, Some(3)));
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CostNetwork<N = usize, E = usize, A = i128> {
    /// Shared with results, so that solving copies nothing.
    pub(crate) shape: Arc<Shape<N, E>>,
    /// By arc. Floats are kept as their bits.
    pub(crate) costs: Column,
    /// Ends after the last node that has a supply.
    pub(crate) supplies: Column,
    pub(super) options: Options,
    total: PhantomData<A>,
}

impl CostNetwork {
    /// A network with the nodes `0..count`, no supplies and no edges.
    pub fn with_nodes(count: usize) -> Self {
        CostNetwork::new(Shape::with_nodes(count), Column::default(), Column::default())
    }
}

impl CostNetwork<usize, usize, f64> {
    /// Like [`with_nodes`](CostNetwork::with_nodes), for costs that are `f32` or `f64`.
    ///
    /// ```
    /// let mut network = flow::CostNetwork::with_float_costs(2);
    /// network.add_edge(0, 1, 3, 0.25)?;
    /// assert_eq!(network.min_cost_max_flow(0, 1)?.cost(), 0.75);
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn with_float_costs(node_count: usize) -> Self {
        CostNetwork::new(Shape::with_nodes(node_count), Column::default(), Column::default())
    }
}

impl<A: Amount> CostNetwork<usize, usize, A> {
    /// Adds a node and returns its id, which is the number of nodes before it.
    pub fn add_node(&mut self) -> usize {
        Arc::make_mut(&mut self.shape).add_node()
    }

    /// Adds a directed edge with a cost for each unit, and returns its id, which is the number of edges
    /// before it. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`], [`Error::BadCapacity`] for a negative capacity, or [`Error::BadCost`].
    #[inline]
    pub fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        capacity: impl Capacity<Amount = i128>,
        cost: impl Cost<Total = A>,
    ) -> Result<usize, Error> {
        let cost = stated(cost, self.shape.arcs.len())?;
        let edge = Arc::make_mut(&mut self.shape).add_edge(from, to, capacity)?;
        self.costs.push(cost)?;
        Ok(edge)
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> CostNetwork<N, E> {
    /// The edges, as they were stated.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<i128, N, E>> + '_ {
        self.shape.edges(|arc| self.costs.get(arc))
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> CostNetwork<N, E, A> {
    fn new(shape: Shape<N, E>, costs: Column, supplies: Column) -> Self {
        CostNetwork {
            shape: Arc::new(shape),
            costs,
            supplies,
            options: Options::default(),
            total: PhantomData,
        }
    }

    /// Copies a petgraph graph, in O(V + E). An undirected edge carries flow either way at the same cost.
    ///
    /// # Errors
    ///
    /// [`Error::BadCapacity`], [`Error::BadCost`], or [`Error::Undirected`] for an undirected edge of negative cost.
    pub fn from_graph<G, S: Integer, C: Capacity<Amount = i128>, W: Cost<Total = A>>(
        graph: G,
        mut supply: impl FnMut(N) -> S,
        mut capacity: impl FnMut(G::EdgeRef) -> C,
        mut cost: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<Self, Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        let (mut costs, mut supplies) = (Column::default(), Column::default());
        let shape = Shape::from_graph(graph, |edge| {
            let cost = stated(cost(edge), edge.id())?;
            costs.push(cost)?;
            if !graph.is_directed() {
                if A::from_bits(cost).real() < 0.0 {
                    return Err(Error::Undirected(edge.id()));
                }
                costs.push(cost)?;
            }
            Ok(capacity(edge))
        })?;
        for node in 0..shape.arcs.node_count as u32 {
            supplies.push(supply(shape.node(node)).widen().ok_or(Error::Overflow)?)?;
        }
        Ok(CostNetwork::new(shape, costs, supplies))
    }

    /// Sets how much more must leave the node than enters it. A demand is negative. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`].
    pub fn set_supply(&mut self, node: N, supply: impl Integer) -> Result<(), Error<N, E>> {
        self.shape.node_count()?;
        let number = self.shape.node_number(node).ok_or(Error::UnknownNode(node))?;
        Ok(self.supplies.set(number, supply.widen().ok_or(Error::Overflow)?)?)
    }

    /// Changes what a unit costs on an edge. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownEdge`], [`Error::BadCost`], or [`Error::Undirected`] for a negative cost on such an edge.
    pub fn set_cost(&mut self, edge: E, cost: impl Cost<Total = A>) -> Result<(), Error<N, E>> {
        let number = self.shape.edge_number(edge).ok_or(Error::UnknownEdge(edge))?;
        let cost = stated(cost, edge)?;
        if !self.shape.names.undirected {
            return Ok(self.costs.set(number, cost)?);
        }
        if A::from_bits(cost).real() < 0.0 {
            return Err(Error::Undirected(edge));
        }
        self.costs.set(2 * number, cost)?;
        Ok(self.costs.set(2 * number + 1, cost)?)
    }

    /// Makes a directed edge carry at least `lower`. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownEdge`], [`Error::BadLowerBound`] or [`Error::Undirected`].
    pub fn set_lower_bound(
        &mut self,
        edge: E,
        lower: impl Capacity<Amount = i128>,
    ) -> Result<(), Error<N, E>> {
        Arc::make_mut(&mut self.shape).set_lower_bound(edge, lower)
    }

    /// Every node with its supply.
    pub fn supplies(&self) -> impl ExactSizeIterator<Item = (N, i128)> + '_ {
        (0..self.shape.arcs.node_count)
            .map(|node| (self.shape.names.nodes.id(node), self.supplies.get_or_zero(node)))
    }

    /// Chooses the engine and the deadline for later solves.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Finds a cheapest flow.
    ///
    /// # Errors
    ///
    /// As [`min_cost_flow`](crate::min_cost_flow()), which also gives the cost.
    pub fn min_cost_flow(&self) -> Result<CostFlow<N, E, A>, Error<N, E>> {
        self.solve(None)
    }

    pub(super) fn solve(&self, basis: Option<&mut Basis>) -> Result<CostFlow<N, E, A>, Error<N, E>> {
        Ok(self.solve_in_units(basis)?.0)
    }

    /// Also returns the costs that the engines saw, if they are rounded floats.
    #[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
    pub(super) fn solve_in_units(
        &self,
        mut basis: Option<&mut Basis>,
    ) -> Result<(CostFlow<N, E, A>, Option<Column>), Error<N, E>> {
        let node_count = self.shape.node_count()?;
        let supply = self.supplies.iter().try_fold(0, |sum, supply| add(sum, supply.max(0)))?;
        let demand = self.supplies.iter().try_fold(0, |sum, supply| add(sum, -supply.min(0)))?;
        if supply != demand {
            return Err(Error::Unbalanced { supply, demand });
        }

        let mut meter = Meter::new(self.options);
        let solve = |costs: &Column| {
            let problem = Problem::new(&self.shape.arcs, costs, &self.supplies)?;
            match engines::solve(&problem, self.options.algorithm, basis.as_deref_mut(), &mut meter)? {
                Verdict::Optimal { flows, potentials } => Ok((flows, potentials)),
                Verdict::Infeasible => self.explain(Vec::new(), &mut meter),
                Verdict::NegativeCycle(cycle) => self.explain(cycle, &mut meter),
            }
        };
        let Solved { solution: (flows, potentials), total, exponent, rounded } =
            rounding::solve::<A, _, _>(&self.costs, node_count, solve, |(flows, _), arc| flows.get(arc))?;
        if !rounding::are_finite::<A>(&potentials, exponent) {
            return Err(Error::Overflow);
        }
        let engines = meter.into_engines();
        let between = OnceLock::new();
        Ok((
            CostFlow {
                shape: self.shape.clone(),
                flows,
                potentials,
                exponent,
                cost: total,
                engines,
                between,
            },
            rounded,
        ))
    }

    /// The error for a network without an optimum. A negative cycle counts only if there is a flow at all.
    fn explain<T>(&self, cycle: Vec<usize>, meter: &mut Meter) -> Result<T, Error<N, E>> {
        let shape = &*self.shape;
        match bounds::balance(&shape.arcs, &self.supplies, None, Algorithm::Auto, meter)? {
            Balance::Met(_) => {
                Err(Error::Unbounded { edges: cycle.into_iter().map(|arc| shape.edge_of_arc(arc)).collect() })
            }
            Balance::Missed { flooded, starved } => {
                let members = |side: &[bool]| -> Vec<N> {
                    let nodes = (0..shape.arcs.node_count).filter(|&node| side[node]);
                    nodes.map(|node| shape.node(node as u32)).collect()
                };
                let nodes = std::cmp::min_by_key(members(&flooded), members(&starved), Vec::len);
                Err(Error::Infeasible { nodes, full: Vec::new() })
            }
        }
    }
}
