//! Largest, heaviest and cheapest matchings, each checked against its proof. They answer with edge numbers.

use gridflow::flow::{self, Bipartite, Bipartition, Cost, GeneralGraph, check};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::graph::{Edges, Failure, Graph};
use crate::numbers::{Numbers, collected};

fn general(edges: Edges, options: flow::Options) -> Result<GeneralGraph, flow::Error> {
    let mut graph = GeneralGraph::from_edges(edges.row_count(), edges.iter().map(|(_, a, b)| (a, b)))?;
    graph.set_options(options);
    Ok(graph)
}

/// The graph with its two sides, which keeps the edges' numbers.
fn sides(edges: Edges, options: flow::Options) -> Result<Bipartite, Failure> {
    let mut sides = match edges.right_count {
        Some(right_count) => {
            let [offsets, heads] = [edges.offsets, edges.heads].map(|list| collected(list.iter().copied()));
            Bipartite::from_adjacency(offsets?, heads?, right_count)?
        }
        None => {
            let (left, right) = match general(edges, options)?.bipartition()? {
                Bipartition::Sides { left, right } => (left, right),
                Bipartition::OddCycle { nodes, .. } => return Err(Failure::OddCycle(nodes)),
            };
            // The left nodes come first.
            let mut places = collected(0..edges.row_count())?;
            for (place, &node) in left.iter().chain(&right).enumerate() {
                places[node] = place;
            }
            let ends = edges.iter().map(|(_, a, b)| (places[a], places[b]));
            Bipartite::from_edges(
                left.len(),
                right.len(),
                ends.map(|(a, b)| (a.min(b), a.max(b) - left.len())),
            )?
        }
    };
    sides.set_options(options);
    Ok(sides)
}

#[pyfunction]
pub(crate) fn is_bipartite(graph: &Bound<'_, PyAny>) -> PyResult<bool> {
    let graph = Graph::read(graph)?;
    let parts = graph.run(|edges, options| general(edges, options)?.bipartition())?;
    Ok(matches!(parts.map_err(|error| graph.raise(error.into()))?, Bipartition::Sides { .. }))
}

fn largest(edges: Edges, options: flow::Options) -> Result<Vec<usize>, Failure> {
    match sides(edges, options) {
        Ok(sides) => {
            let best = sides.max_matching()?;
            let chosen = Vec::from_iter(best.pairs().map(|pair| pair.edge));
            check::matching(&sides, chosen.iter().copied(), best.cover())?;
            Ok(chosen)
        }
        Err(Failure::OddCycle(_)) => {
            let graph = general(edges, options)?;
            let best = graph.max_matching()?;
            let chosen = Vec::from_iter(best.pairs().map(|pair| pair.edge));
            check::maximum_matching(&graph, chosen.iter().copied(), best.barrier())?;
            Ok(chosen)
        }
        Err(other) => Err(other),
    }
}

#[pyfunction]
pub(crate) fn maximum_matching<'py>(graph: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<usize>>> {
    let graph = Graph::read(graph)?;
    let chosen = graph.run(largest)?.map_err(|failure| graph.raise(failure))?;
    Ok(PyArray1::from_vec(graph.py(), chosen))
}

fn weighted<'py, W: Cost<Total: Send + IntoPyObject<'py>>>(
    graph: &Graph<'py>,
    weight: impl Fn(usize) -> W + Sync,
    heaviest: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let solved = graph.run(|edges, options| {
        let (sides, weight) = (sides(edges, options)?, &weight);
        let best =
            if heaviest { sides.heaviest_matching(weight) } else { sides.cheapest_largest_matching(weight) }?;
        let chosen = Vec::from_iter(best.pairs().map(|pair| pair.edge));
        if heaviest {
            check::heaviest_matching(&sides, weight, chosen.iter().copied(), best.prices())?;
        } else {
            let (cover, prices) = (best.cover(), best.prices());
            check::cheapest_largest_matching(&sides, weight, &chosen, cover, prices, best.bonus())?;
        }
        Ok((chosen, best.total()))
    })?;
    let (chosen, total) = solved.map_err(|failure| graph.raise(failure))?;
    (PyArray1::from_vec(graph.py(), chosen), total).into_bound_py_any(graph.py())
}

/// The heaviest matching, or else the cheapest among the largest; and its weight.
#[pyfunction]
pub(crate) fn weighted_matching<'py>(
    graph: &Bound<'py, PyAny>,
    weights: &Bound<'py, PyAny>,
    heaviest: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let graph = Graph::read(graph)?;
    let weights = graph.numbers(weights, "weight", "edge")?;
    match weights.view()? {
        Numbers::Doubles(floats) => weighted(&graph, |edge| floats[edge], heaviest),
        wholes if wholes.are_integers() => {
            graph.require_wholes(wholes, "weight", "edge", |weight| weight.whole().is_some())?;
            weighted(&graph, |edge| wholes.get(edge).whole().unwrap_or_default(), heaviest)
        }
        reals => weighted(&graph, |edge| reals.get(edge).real(), heaviest),
    }
}
