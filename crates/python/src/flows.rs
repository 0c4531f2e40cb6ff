//! Greatest and cheapest flows, each checked against its proof; and the least cut of a whole graph.

use std::ops::Sub;

use gridflow::flow::petgraph::graph::UnGraph;
use gridflow::flow::petgraph::visit::EdgeRef;
use gridflow::flow::{self, Amount, Capacity, Cost, CostFlow, CostNetwork, EdgeFlow, Limit, Network, check};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::graph::{Edges, Failure, Graph};
use crate::numbers::{Column, Entry, Numbers, with_room};

type Costs<A> = CostNetwork<usize, usize, A>;

/// The fields of a `gridflow.Flow`. Amounts are of type `A`, and costs of type `C`.
struct Solved<A, C> {
    value: A,
    cost: Option<C>,
    /// On each edge; negative if it runs from the head of an undirected edge to its tail.
    amounts: Column,
    source_side: Option<Vec<usize>>,
    potentials: Option<Column>,
}

/// `i128` or `f64`.
trait Total: Amount + Default + Send + Sub<Output = Self> + for<'py> IntoPyObject<'py> {
    fn column(numbers: impl ExactSizeIterator<Item = Self>) -> Result<Column, flow::Error>;
}

impl Total for i128 {
    fn column(numbers: impl ExactSizeIterator<Item = i128>) -> Result<Column, flow::Error> {
        Column::of_integers(numbers)
    }
}

impl Total for f64 {
    fn column(numbers: impl ExactSizeIterator<Item = f64>) -> Result<Column, flow::Error> {
        Column::of_floats(numbers)
    }
}

fn net_amounts<A: Total>(
    edges: Edges,
    mut arcs: impl ExactSizeIterator<Item = EdgeFlow<A, usize, usize>>,
) -> Result<Column, flow::Error> {
    if edges.is_directed {
        return A::column(arcs.map(|arc| arc.amount));
    }
    let mut next = || arcs.next().expect("an undirected edge has two arcs").amount;
    A::column(edges.heads.iter().map(|_| next() - next()))
}

fn claim<A>(flow: EdgeFlow<A, usize, usize>) -> (usize, usize, A) {
    (flow.edge, flow.from, flow.amount)
}

/// Solves, and gives the fields of the answer, or else a `status` and its `reason`.
fn outcome<'py, A: Total, C: Total>(
    graph: &Graph<'py>,
    solve: impl FnOnce(Edges, flow::Options) -> Result<Solved<A, C>, Failure> + Send,
) -> PyResult<Bound<'py, PyDict>> {
    let py = graph.py();
    let fields = PyDict::new(py);
    let (status, reason) = match graph.run(solve)? {
        Ok(solved) => {
            fields.set_item("value", solved.value)?;
            fields.set_item("cost", solved.cost)?;
            fields.set_item("amounts", solved.amounts)?;
            fields.set_item("source_side", solved.source_side.map(|side| PyArray1::from_vec(py, side)))?;
            fields.set_item("potentials", solved.potentials)?;
            return Ok(fields);
        }
        Err(Failure::Flow(flow::Error::Unbounded { edges: arcs, .. })) => {
            let edges = graph.edges()?;
            let names =
                graph.names("edge", &Vec::from_iter(arcs.iter().map(|&arc| edges.edge_of_arc(arc))))?;
            ("unbounded", format!("any amount can be sent along the edges {names}"))
        }
        Err(Failure::Flow(flow::Error::Infeasible { nodes, .. })) => {
            let nodes = graph.names("node", &nodes)?;
            ("infeasible", format!("the nodes {nodes} need more flow than their edges can carry in or out"))
        }
        Err(Failure::Flow(unbalanced @ flow::Error::Unbalanced { .. })) => {
            ("infeasible", unbalanced.to_string())
        }
        Err(other) => return Err(graph.raise(other)),
    };
    fields.set_item("status", status)?;
    fields.set_item("reason", reason)?;
    Ok(fields)
}

/// For capacities that `require_limits` has passed.
fn limit(capacities: Numbers, edge: usize) -> Limit<i128> {
    capacities.get(edge).whole().map_or(Limit::Infinite, Limit::Finite)
}

fn require_limits(graph: &Graph, capacities: Numbers) -> PyResult<()> {
    let is_limit = |entry: Entry| entry.whole().is_some() || entry.real() == f64::INFINITY;
    graph.require_wholes(capacities, "capacity", "edge", is_limit)
}

/// With `largest`, the cut is the one with the largest source side, and otherwise the one with the smallest.
#[pyfunction]
#[pyo3(signature = (graph, source, sink, capacities, largest = false))]
pub(crate) fn max_flow<'py>(
    graph: &Bound<'py, PyAny>,
    source: usize,
    sink: usize,
    capacities: &Bound<'py, PyAny>,
    largest: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let graph = Graph::read(graph)?;
    let capacities = graph.numbers(capacities, "capacity", "edge")?;
    let goal = Greatest { source, sink, largest };
    match capacities.view()? {
        Numbers::Small(small) => goal.outcome(&graph, |edge| small[edge]),
        Numbers::Integers(integers) => goal.outcome(&graph, |edge| integers[edge]),
        wholes if wholes.are_integers() => goal.outcome(&graph, |edge| limit(wholes, edge)),
        reals => goal.outcome(&graph, |edge| reals.get(edge).real()),
    }
}

struct Greatest {
    source: usize,
    sink: usize,
    largest: bool,
}

impl Greatest {
    fn outcome<'py, C: Capacity<Amount: Total>>(
        &self,
        graph: &Graph<'py>,
        capacity: impl Fn(usize) -> C + Sync,
    ) -> PyResult<Bound<'py, PyDict>> {
        outcome(graph, |edges, options| {
            let mut network = Network::with_nodes(edges.row_count());
            edges.for_each_arc(|edge, tail, head| network.add_edge(tail, head, capacity(edge)))?;
            network.set_options(options);
            self.solve(edges, &network)
        })
    }

    fn solve<A: Total>(&self, edges: Edges, network: &Network<A>) -> Result<Solved<A, i128>, Failure> {
        let best = network.max_flow(self.source, self.sink)?;
        let cut = if self.largest { best.largest_min_cut()? } else { best.min_cut() };
        let flows = best.edges().filter(|arc| arc.amount != A::default()).map(claim);
        check::max_flow(network, &[self.source], &[self.sink], flows, &cut.side, &cut.nodes)?;
        Ok(Solved {
            value: best.value(),
            cost: None,
            amounts: net_amounts(edges, best.edges())?,
            source_side: Some(cut.side),
            potentials: None,
        })
    }
}

/// The check of a cheapest flow, which has one form for integers and one for floats.
type CostCheck<A> = fn(&Costs<A>, &CostFlow<usize, usize, A>) -> Result<A, check::Refusal<usize, usize>>;

/// What a cheapest flow must carry.
#[derive(Clone, Copy)]
enum Load<'a> {
    Demands(Numbers<'a>),
    Greatest { source: usize, sink: usize },
}

fn supply(demand: Entry) -> Option<i128> {
    demand.whole()?.checked_neg()
}

fn add_arcs<W: Cost>(
    network: &mut Costs<W::Total>,
    edges: Edges,
    capacities: Numbers,
    cost: impl Fn(usize) -> W,
) -> Result<(), flow::Error> {
    edges.for_each_arc(|edge, tail, head| network.add_edge(tail, head, limit(capacities, edge), cost(edge)))
}

fn cheapest<A: Total>(
    edges: Edges,
    mut network: Costs<A>,
    load: Load,
    check: CostCheck<A>,
    options: flow::Options,
) -> Result<Solved<i128, A>, Failure> {
    network.set_options(options);
    let solved = |value, best: &CostFlow<usize, usize, A>, side: Option<&[usize]>| {
        Ok(Solved {
            value,
            cost: Some(best.cost()),
            amounts: net_amounts(edges, best.edges())?,
            source_side: side.map(Vec::from),
            potentials: Some(A::column(best.potentials().map(|(_, potential)| potential))?),
        })
    };
    match load {
        Load::Greatest { source, sink } => {
            let best = network.min_cost_max_flow(source, sink)?;
            let (flows, side) = (best.flows(), best.source_side());
            let claims = flows.edges().map(claim);
            check::min_cost_max_flow(&network, source, sink, claims, side, flows.potentials())?;
            solved(best.value(), flows, side)
        }
        Load::Demands(demands) => {
            let mut sent = 0i128;
            for (node, demand) in demands.iter().enumerate() {
                let supply = supply(demand).ok_or(flow::Error::Overflow)?;
                network.set_supply(node, supply)?;
                sent = sent.checked_add(supply.max(0)).ok_or(flow::Error::Overflow)?;
            }
            let best = network.min_cost_flow()?;
            check(&network, &best)?;
            solved(sent, &best, None)
        }
    }
}

fn cheapest_outcome<'py>(
    graph: &Graph<'py>,
    load: Load,
    capacities: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let capacities = graph.numbers(capacities, "capacity", "edge")?;
    let weights = graph.numbers(weights, "weight", "edge")?;
    let (capacities, weights) = (capacities.view()?, weights.view()?);
    require_limits(graph, capacities)?;
    if !graph.edges()?.is_directed
        && let Some(edge) = weights.iter().position(|weight| weight.real() < 0.0)
    {
        return Err(graph.raise(flow::Error::Undirected(edge).into()));
    }
    if weights.are_integers() {
        graph.require_wholes(weights, "weight", "edge", |weight| weight.whole().is_some())?;
        let check: CostCheck<i128> =
            |network, best| check::min_cost_flow(network, best.edges().map(claim), best.potentials());
        outcome(graph, |edges, options| {
            let mut network = Costs::with_nodes(edges.row_count());
            add_arcs(&mut network, edges, capacities, |edge| weights.get(edge).whole().unwrap_or_default())?;
            cheapest(edges, network, load, check, options)
        })
    } else {
        let check: CostCheck<f64> =
            |network, best| check::min_float_cost_flow(network, best.edges().map(claim), best.potentials());
        outcome(graph, |edges, options| {
            let mut network = Costs::with_float_costs(edges.row_count());
            add_arcs(&mut network, edges, capacities, |edge| weights.get(edge).real())?;
            cheapest(edges, network, load, check, options)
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
    let graph = Graph::read(graph)?;
    let demands = graph.numbers(demands, "demand", "node")?;
    let demands = demands.view()?;
    graph.require_wholes(demands, "demand", "node", |demand| supply(demand).is_some())?;
    cheapest_outcome(&graph, Load::Demands(demands), capacities, weights)
}

#[pyfunction]
pub(crate) fn min_cost_max_flow<'py>(
    graph: &Bound<'py, PyAny>,
    source: usize,
    sink: usize,
    capacities: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    cheapest_outcome(&Graph::read(graph)?, Load::Greatest { source, sink }, capacities, weights)
}

/// The weight of a least cut of an undirected graph, and the nodes on one side. `None` with fewer than two nodes.
#[pyfunction]
pub(crate) fn global_min_cut<'py>(
    graph: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let graph = Graph::read(graph)?;
    let weights = graph.numbers(weights, "weight", "edge")?;
    let weights = weights.view()?;
    if weights.are_integers() {
        least_cut(&graph, |edge| limit(weights, edge))
    } else {
        least_cut(&graph, |edge| weights.get(edge).real())
    }
}

fn least_cut<'py, C: Capacity<Amount: Total>>(
    graph: &Graph<'py>,
    weight: impl Fn(usize) -> C + Sync,
) -> PyResult<Bound<'py, PyAny>> {
    let edges = graph.edges()?;
    // petgraph ends the process if it cannot allocate, so the room is tried first.
    with_room::<[u32; 2]>(edges.row_count() + 2 * edges.heads.len())?;
    let cut = graph.py().detach(|| {
        let mut links = UnGraph::<(), ()>::with_capacity(edges.row_count(), edges.heads.len());
        let nodes = Vec::from_iter((0..edges.row_count()).map(|_| links.add_node(())));
        for (_, tail, head) in edges.iter() {
            links.add_edge(nodes[tail], nodes[head], ());
        }
        flow::global_min_cut(&links, |edge| weight(edge.id().index()))
    });
    let cut = cut.map_err(|error| graph.raise(Failure::Other(gridflow::Error::new(error))))?;
    cut.map(|(value, side)| (value, Vec::from_iter(side.iter().map(|node| node.index()))))
        .into_bound_py_any(graph.py())
}
