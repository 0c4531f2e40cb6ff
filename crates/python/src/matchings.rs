//! Largest, heaviest and cheapest matchings, each checked against its proof. They answer with edge numbers.

use gridflow::Error;
use gridflow::flow::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use gridflow::flow::{self, Bipartite, Bipartition, Cost, GeneralGraph, check};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::graph::{Failure, Graph};
use crate::numbers::Entry;
use crate::running::{flow_options, interruptibly};

type Sides = Bipartite<NodeIndex, EdgeIndex>;

fn run<T: Send>(
    graph: &Graph,
    solve: impl FnOnce(flow::Options) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    interruptibly(graph.0.py(), |monitor| solve(flow_options(monitor)))?
        .map_err(|failure| graph.raise(failure))
}

/// The graph with its two sides, or else an odd cycle.
fn sides(arcs: &DiGraph<(), ()>, options: flow::Options) -> Result<Result<Sides, Vec<usize>>, Failure> {
    let mut general = GeneralGraph::from_graph(arcs)?;
    general.set_options(options);
    let left = match general.bipartition()? {
        Bipartition::Sides { left, .. } => left,
        Bipartition::OddCycle { nodes, .. } => {
            return Ok(Err(nodes.iter().map(|node| node.index()).collect()));
        }
    };
    let mut is_left = vec![false; arcs.node_count()];
    for node in left {
        is_left[node.index()] = true;
    }
    let mut sides = Bipartite::from_graph(arcs, |node| is_left[node.index()])?;
    sides.set_options(options);
    Ok(Ok(sides))
}

fn indices(edges: &[EdgeIndex]) -> Vec<usize> {
    edges.iter().map(|edge| edge.index()).collect()
}

#[pyfunction]
pub(crate) fn maximum_matching(graph: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
    let graph = Graph(graph);
    let arcs = graph.arcs()?;
    run(&graph, |options| {
        if let Ok(sides) = sides(&arcs, options)? {
            let best = sides.max_matching()?;
            let edges = Vec::from_iter(best.pairs().map(|pair| pair.edge));
            check::matching(&sides, edges.iter().copied(), best.cover())?;
            return Ok(indices(&edges));
        }
        let mut general = GeneralGraph::from_graph(&arcs)?;
        general.set_options(options);
        let best = general.max_matching()?;
        let edges = Vec::from_iter(best.pairs().map(|pair| pair.edge));
        check::maximum_matching(&general, edges.iter().copied(), best.barrier())?;
        Ok(indices(&edges))
    })
}

fn weighted<W: Cost>(
    sides: &Sides,
    weight: impl Fn(EdgeIndex) -> W,
    heaviest: bool,
) -> Result<(Vec<usize>, W::Total), Failure> {
    let best =
        if heaviest { sides.heaviest_matching(&weight) } else { sides.cheapest_largest_matching(&weight) }?;
    let edges = Vec::from_iter(best.pairs().map(|pair| pair.edge));
    if heaviest {
        check::heaviest_matching(sides, weight, edges.iter().copied(), best.prices())?;
    } else {
        check::cheapest_largest_matching(sides, weight, &edges, best.cover(), best.prices(), best.bonus())?;
    }
    Ok((indices(&edges), best.total()))
}

/// The heaviest matching, or else the cheapest among the largest; and its weight.
#[pyfunction]
pub(crate) fn weighted_matching<'py>(
    graph: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
    heaviest: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let py = graph.py();
    let graph = Graph(graph);
    let arcs = graph.arcs()?;
    let weights = graph.numbers(weights, "weight", "edge")?;
    let sides = match run(&graph, |options| sides(&arcs, options))? {
        Ok(sides) => sides,
        Err(cycle) => {
            let cause = format!("the nodes {} form a cycle of odd length", graph.names("node", &cycle)?);
            return Err(raise(Error::new(cause).cure("a weighted matching needs a bipartite graph")));
        }
    };
    // The options that came with the sides watch a monitor that has since gone back to the pool.
    let watched = |options| {
        let mut sides = sides;
        sides.set_options(options);
        sides
    };
    if weights.are_integers() {
        let weights = graph.wholes(&weights, "weight", "edge", Entry::whole)?;
        run(&graph, |options| weighted(&watched(options), |edge| weights[edge.index()], heaviest))?
            .into_bound_py_any(py)
    } else {
        run(&graph, |options| weighted(&watched(options), |edge| weights.get(edge.index()).real(), heaviest))?
            .into_bound_py_any(py)
    }
}
