//! Greatest and cheapest flows, each checked against its proof.

use std::ops::Neg;

use gridflow::flow::petgraph::Undirected;
use gridflow::flow::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use gridflow::flow::petgraph::visit::EdgeRef;
use gridflow::flow::{self, Amount, Capacity, Cost, CostFlow, CostNetwork, EdgeFlow, Limit, Network, check};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::graph::{Failure, FlowError, Graph};
use crate::numbers::Entry;
use crate::running::{flow_options, interruptibly};

type Costs<A> = CostNetwork<NodeIndex, EdgeIndex, A>;

/// The fields of a `gridflow.Flow`. Amounts are of type `A`, and costs of type `C`.
#[derive(IntoPyObject)]
struct Solved<A, C> {
    value: A,
    cost: Option<C>,
    /// On each edge; negative if it runs from the head of an undirected edge to its tail.
    amounts: Vec<A>,
    source_side: Option<Vec<usize>>,
    potentials: Option<Vec<C>>,
}

/// A graph with its direction, as the two types of petgraph that they make.
struct Arcs {
    graph: DiGraph<(), ()>,
    is_directed: bool,
}

impl Arcs {
    fn read(graph: &Graph) -> PyResult<Arcs> {
        Ok(Arcs { graph: graph.arcs()?, is_directed: graph.is_directed()? })
    }

    fn network<C: Capacity>(
        &self,
        capacity: impl Fn(usize) -> C,
    ) -> Result<Network<C::Amount, NodeIndex, EdgeIndex>, FlowError> {
        if self.is_directed {
            Network::from_graph(&self.graph, |edge| capacity(edge.id().index()))
        } else {
            let graph = self.graph.clone().into_edge_type::<Undirected>();
            Network::from_graph(&graph, |edge| capacity(edge.id().index()))
        }
    }

    fn cost_network<W: Cost>(
        &self,
        supplies: &[i128],
        capacities: &[Limit<i128>],
        cost: impl Fn(usize) -> W,
    ) -> Result<Costs<W::Total>, FlowError> {
        let supply = |node: NodeIndex| supplies.get(node.index()).copied().unwrap_or(0);
        let capacity = |edge: EdgeIndex| capacities[edge.index()];
        if self.is_directed {
            Costs::from_graph(&self.graph, supply, |edge| capacity(edge.id()), |edge| cost(edge.id().index()))
        } else {
            let graph = self.graph.clone().into_edge_type::<Undirected>();
            Costs::from_graph(&graph, supply, |edge| capacity(edge.id()), |edge| cost(edge.id().index()))
        }
    }

    fn signed_amounts<A: Amount + Default + Neg<Output = A>>(
        &self,
        flows: impl Iterator<Item = EdgeFlow<A, NodeIndex, EdgeIndex>>,
    ) -> Vec<A> {
        let mut amounts = vec![A::default(); self.graph.edge_count()];
        for flow in flows {
            let is_forward = self.graph.raw_edges()[flow.edge.index()].source() == flow.from;
            amounts[flow.edge.index()] = if is_forward { flow.amount } else { -flow.amount };
        }
        amounts
    }

    fn cheapest<A: Amount>(
        &self,
        value: i128,
        best: &CostFlow<NodeIndex, EdgeIndex, A>,
        source_side: Option<&[NodeIndex]>,
    ) -> Solved<i128, A> {
        Solved {
            value,
            cost: Some(best.cost()),
            amounts: self.signed_amounts(best.edges()),
            source_side: source_side.map(indices),
            potentials: self.graph.node_indices().map(|node| best.potential(node)).collect(),
        }
    }
}

fn indices(nodes: &[NodeIndex]) -> Vec<usize> {
    nodes.iter().map(|node| node.index()).collect()
}

fn claim<A>(flow: EdgeFlow<A, NodeIndex, EdgeIndex>) -> (EdgeIndex, NodeIndex, A) {
    (flow.edge, flow.from, flow.amount)
}

/// Solves, and gives the fields of the answer, or else a `status` and its `reason`.
fn outcome<'py, T: Send + IntoPyObject<'py, Output = Bound<'py, PyDict>, Error = PyErr>>(
    graph: &Graph<'_, 'py>,
    solve: impl FnOnce(flow::Options) -> Result<T, Failure> + Send,
) -> PyResult<Bound<'py, PyDict>> {
    let py = graph.0.py();
    let (status, reason) = match interruptibly(py, |monitor| solve(flow_options(monitor)))? {
        Ok(solved) => return solved.into_pyobject(py),
        Err(Failure::Flow(FlowError::Unbounded { edges, .. })) => {
            let edges = graph.names("edge", &Vec::from_iter(edges.iter().map(|edge| edge.index())))?;
            ("unbounded", format!("any amount can be sent along the edges {edges}"))
        }
        Err(Failure::Flow(FlowError::Infeasible { nodes, .. })) => {
            let nodes = graph.names("node", &indices(&nodes))?;
            ("infeasible", format!("the nodes {nodes} need more flow than their edges can carry in or out"))
        }
        Err(Failure::Flow(unbalanced @ FlowError::Unbalanced { .. })) => {
            ("infeasible", unbalanced.to_string())
        }
        Err(other) => return Err(graph.raise(other)),
    };
    let fields = PyDict::new(py);
    fields.set_item("status", status)?;
    fields.set_item("reason", reason)?;
    Ok(fields)
}

fn greatest<C: Capacity<Amount: Default + Neg<Output = C::Amount>>>(
    arcs: &Arcs,
    capacity: impl Fn(usize) -> C,
    [source, sink]: [NodeIndex; 2],
    options: flow::Options,
) -> Result<Solved<C::Amount, i128>, Failure> {
    let mut network = arcs.network(capacity)?;
    network.set_options(options);
    let best = network.max_flow(source, sink)?;
    let cut = best.min_cut();
    check::max_flow(&network, &[source], &[sink], best.edges().map(claim), &cut.side, &cut.nodes)?;
    Ok(Solved {
        value: best.value(),
        cost: None,
        amounts: arcs.signed_amounts(best.edges()),
        source_side: Some(indices(&cut.side)),
        potentials: None,
    })
}

#[pyfunction]
pub(crate) fn max_flow<'py>(
    graph: &Bound<'py, PyAny>,
    source: u32,
    sink: u32,
    capacities: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let graph = Graph(graph);
    let arcs = Arcs::read(&graph)?;
    let ends = [source.into(), sink.into()];
    let capacities = graph.numbers(capacities, "capacity", "edge")?;
    if capacities.are_integers() {
        let capacities = graph.wholes(&capacities, "capacity", "edge", Entry::limit)?;
        outcome(&graph, |options| greatest(&arcs, |edge| capacities[edge], ends, options))
    } else {
        outcome(&graph, |options| greatest(&arcs, |edge| capacities.get(edge).real(), ends, options))
    }
}

/// The check of a cheapest flow, which has one form for integers and one for floats.
type CostCheck<A> =
    fn(&Costs<A>, &CostFlow<NodeIndex, EdgeIndex, A>) -> Result<A, check::Refusal<NodeIndex, EdgeIndex>>;

/// What a cheapest flow must carry.
enum Load {
    Supplies(Vec<i128>),
    Greatest([NodeIndex; 2]),
}

fn cheapest<W: Cost>(
    arcs: &Arcs,
    load: &Load,
    capacities: &[Limit<i128>],
    cost: impl Fn(usize) -> W,
    check: CostCheck<W::Total>,
    options: flow::Options,
) -> Result<Solved<i128, W::Total>, Failure> {
    let supplies = if let Load::Supplies(supplies) = load { &supplies[..] } else { &[] };
    let mut network = arcs.cost_network(supplies, capacities, cost)?;
    network.set_options(options);
    if let &Load::Greatest([source, sink]) = load {
        let best = network.min_cost_max_flow(source, sink)?;
        let (flows, side) = (best.flows(), best.source_side());
        check::min_cost_max_flow(&network, source, sink, flows.edges().map(claim), side, flows.potentials())?;
        return Ok(arcs.cheapest(best.value(), flows, side));
    }
    let best = network.min_cost_flow()?;
    check(&network, &best)?;
    let sent = supplies.iter().try_fold(0i128, |sum, &supply| sum.checked_add(supply.max(0)));
    Ok(arcs.cheapest(sent.ok_or(FlowError::Overflow)?, &best, None))
}

fn cheapest_outcome<'py>(
    graph: &Graph<'_, 'py>,
    load: &Load,
    capacities: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let arcs = Arcs::read(graph)?;
    let capacities = graph.numbers(capacities, "capacity", "edge")?;
    let capacities = graph.wholes(&capacities, "capacity", "edge", Entry::limit)?;
    let weights = graph.numbers(weights, "weight", "edge")?;
    if weights.are_integers() {
        let weights = graph.wholes(&weights, "weight", "edge", Entry::whole)?;
        let check: CostCheck<i128> =
            |network, best| check::min_cost_flow(network, best.edges().map(claim), best.potentials());
        outcome(graph, |options| cheapest(&arcs, load, &capacities, |edge| weights[edge], check, options))
    } else {
        let check: CostCheck<f64> =
            |network, best| check::min_float_cost_flow(network, best.edges().map(claim), best.potentials());
        outcome(graph, |options| {
            cheapest(&arcs, load, &capacities, |edge| weights.get(edge).real(), check, options)
        })
    }
}

#[pyfunction]
pub(crate) fn min_cost_flow<'py>(
    graph: &Bound<'py, PyAny>,
    demands: &Bound<'py, PyAny>,
    capacities: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let graph = Graph(graph);
    let demands = graph.numbers(demands, "demand", "node")?;
    let supplies = graph.wholes(&demands, "demand", "node", |demand| demand.whole()?.checked_neg())?;
    cheapest_outcome(&graph, &Load::Supplies(supplies), capacities, weights)
}

#[pyfunction]
pub(crate) fn min_cost_max_flow<'py>(
    graph: &Bound<'py, PyAny>,
    source: u32,
    sink: u32,
    capacities: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    cheapest_outcome(&Graph(graph), &Load::Greatest([source.into(), sink.into()]), capacities, weights)
}
