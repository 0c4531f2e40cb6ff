//! A min-cost network as the caller states it, and its solution.

use std::hash::Hash;
use std::sync::Arc;

use petgraph::visit::EdgeRef;

use super::hub;
use super::simplex::{self, Verdict};
use crate::column::Column;
use crate::error::Fault;
use crate::max_flow::bounds::{self, Balance, add};
use crate::options::Meter;
use crate::shape::Shape;
use crate::{Algorithm, Capacity, Edge, EdgeFlow, Error, FlowGraph, Integer, Options};

/// A network with capacities, costs and supplies, built edge by edge or copied from a petgraph graph.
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
pub struct CostNetwork<N = usize, E = usize> {
    /// Shared with results, so that solving copies nothing.
    pub(crate) shape: Arc<Shape<N, E>>,
    /// By arc.
    pub(crate) costs: Column,
    /// Ends after the last node that has a supply.
    pub(crate) supplies: Column,
    options: Options,
}

impl CostNetwork {
    /// A network with the nodes `0..count`, no supplies and no edges.
    pub fn with_nodes(count: usize) -> Self {
        let (costs, supplies, options) = Default::default();
        CostNetwork { shape: Arc::new(Shape::with_nodes(count)), costs, supplies, options }
    }

    /// Adds a node and returns its id, which is the number of nodes before it.
    pub fn add_node(&mut self) -> usize {
        Arc::make_mut(&mut self.shape).add_node()
    }

    /// Adds a directed edge with a cost for each unit, and returns its id, which is the number of edges
    /// before it. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`], or [`Error::BadCapacity`] for a negative capacity.
    #[inline]
    pub fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        capacity: impl Capacity<Amount = i128>,
        cost: impl Integer,
    ) -> Result<usize, Error> {
        let cost = cost.widen().ok_or(Error::Overflow)?;
        let edge = Arc::make_mut(&mut self.shape).add_edge(from, to, capacity)?;
        self.costs.push(cost)?;
        Ok(edge)
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> CostNetwork<N, E> {
    /// Copies a petgraph graph, in O(V + E). An undirected edge carries flow either way at the same cost.
    ///
    /// # Errors
    ///
    /// [`Error::BadCapacity`], or [`Error::Undirected`] for an undirected edge of negative cost.
    pub fn from_graph<G, S: Integer, C: Capacity<Amount = i128>, W: Integer>(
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
            let cost = cost(edge).widen().ok_or(Error::Overflow)?;
            costs.push(cost)?;
            if !graph.is_directed() {
                if cost < 0 {
                    return Err(Error::Undirected(edge.id()));
                }
                costs.push(cost)?;
            }
            Ok(capacity(edge))
        })?;
        for node in 0..shape.arcs.node_count as u32 {
            supplies.push(supply(shape.node(node)).widen().ok_or(Error::Overflow)?)?;
        }
        Ok(CostNetwork { shape: Arc::new(shape), costs, supplies, options: Options::default() })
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

    /// The edges, as they were stated.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge<i128, N, E>> + '_ {
        self.shape.edges(|arc| self.costs.get(arc))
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
    pub fn min_cost_flow(&self) -> Result<CostFlow<N, E>, Error<N, E>> {
        let (shape, arcs) = (&*self.shape, &self.shape.arcs);
        let node_count = shape.node_count()?;
        if !matches!(
            self.options.algorithm,
            Algorithm::Auto | Algorithm::Hungarian | Algorithm::NetworkSimplex
        ) {
            return Err(Error::Inapplicable(self.options.algorithm));
        }
        let supply = self.supplies.iter().try_fold(0, |sum, supply| add(sum, supply.max(0)))?;
        let demand = self.supplies.iter().try_fold(0, |sum, supply| add(sum, -supply.min(0)))?;
        if supply != demand {
            return Err(Error::Unbalanced { supply, demand });
        }

        let mut meter = Meter::new(self.options);
        let cycle = match self.run_engines(&mut meter)? {
            Verdict::Optimal { flows, potentials } => {
                let mut cost = 0;
                for (flow, unit_cost) in flows.iter().zip(self.costs.iter()).filter(|&(flow, _)| flow != 0) {
                    cost = add(cost, flow.checked_mul(unit_cost).ok_or(Error::Overflow)?)?;
                }
                let engines = meter.into_engines();
                return Ok(CostFlow { shape: self.shape.clone(), flows, potentials, cost, engines });
            }
            Verdict::Infeasible => Vec::new(),
            Verdict::NegativeCycle(cycle) => cycle,
        };
        // A negative cycle makes the cost unbounded only if there is a flow at all.
        match bounds::balance(arcs, &self.supplies, None, Algorithm::Auto, &mut meter)? {
            Balance::Met(_) => {
                Err(Error::Unbounded { edges: cycle.into_iter().map(|arc| shape.edge_of_arc(arc)).collect() })
            }
            Balance::Missed { flooded, starved } => {
                let members = |side: &[bool]| -> Vec<N> {
                    (0..node_count).filter(|&node| side[node]).map(|node| shape.node(node as u32)).collect()
                };
                let nodes = std::cmp::min_by_key(members(&flooded), members(&starved), Vec::len);
                Err(Error::Infeasible { nodes, full: Vec::new() })
            }
        }
    }

    fn run_engines(&self, meter: &mut Meter) -> Result<Verdict, Fault> {
        let (arcs, algorithm) = (&self.shape.arcs, self.options.algorithm);
        let mut by_hub = |meter: &mut Meter| {
            if self.supplies.iter().chain(arcs.lower.iter()).any(|amount| amount != 0) {
                return Ok(None);
            }
            hub::solve(arcs, &self.costs, algorithm == Algorithm::Hungarian, meter)
        };
        match algorithm {
            Algorithm::Hungarian => by_hub(meter)?.ok_or(Fault::Inapplicable(algorithm)),
            Algorithm::Auto => simplex::solve(arcs, &self.costs, &self.supplies, Some(&mut by_hub), meter),
            _ => simplex::solve(arcs, &self.costs, &self.supplies, None, meter),
        }
    }
}

/// A cheapest flow and its proof. `N` and `E` are the graph's node and edge ids.
#[derive(Clone)]
pub struct CostFlow<N = usize, E = usize> {
    shape: Arc<Shape<N, E>>,
    flows: Column,
    potentials: Column,
    cost: i128,
    engines: Vec<Algorithm>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> CostFlow<N, E> {
    /// The total cost.
    pub fn cost(&self) -> i128 {
        self.cost
    }

    /// The flow on an edge, or `None` if there is no such edge. O(1), after O(E) on the first call.
    pub fn flow(&self, edge: E) -> Option<i128> {
        Some(self.shape.edge_flow(self.shape.edge_number(edge)?, &self.flows, |units| units).amount)
    }

    /// Every edge with its flow. For a plain [`CostNetwork`] they come in the order of their ids.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = EdgeFlow<i128, N, E>> + '_ {
        (0..self.shape.edge_count()).map(|edge| self.shape.edge_flow(edge, &self.flows, |units| units))
    }

    /// Every node with its potential; [`min_cost_flow`](crate::min_cost_flow()) says what they prove.
    pub fn potentials(&self) -> impl ExactSizeIterator<Item = (N, i128)> + '_ {
        self.potentials.iter().enumerate().map(|(node, potential)| (self.shape.node(node as u32), potential))
    }

    /// The engines that ran, in order.
    pub fn engines(&self) -> &[Algorithm] {
        &self.engines
    }
}
