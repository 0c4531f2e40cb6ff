//! A graph whose nodes and edges Python has numbered, and errors in the caller's names for them.

use gridflow::{Error, flow, reduce};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::numbers::{Entry, HeldNumbers, Numbers};
use crate::running::on_items;

/// Why a solve on a graph gave no answer. Edges have Python's numbers.
pub(crate) enum Failure {
    Flow(flow::Error),
    OddCycle(Vec<usize>),
    Other(Error),
}

impl From<flow::Error> for Failure {
    fn from(error: flow::Error) -> Failure {
        Failure::Flow(error)
    }
}

impl From<flow::check::Refusal<usize, usize>> for Failure {
    fn from(refusal: flow::check::Refusal<usize, usize>) -> Failure {
        Failure::Other(reduce::Error::CheckFailed(refusal.to_string()).into())
    }
}

/// Compressed rows: the edges of node `n` lead to `heads[offsets[n]..offsets[n + 1]]`.
#[derive(Clone, Copy)]
pub(crate) struct Edges<'a> {
    pub(crate) offsets: &'a [u32],
    pub(crate) heads: &'a [u32],
    /// If the heads are a side of their own, which is counted from 0: the number of its nodes.
    pub(crate) right_count: Option<usize>,
    pub(crate) is_directed: bool,
}

impl Edges<'_> {
    pub(crate) fn row_count(self) -> usize {
        self.offsets.len() - 1
    }

    /// Each edge's number, tail and head.
    pub(crate) fn iter(self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.offsets.windows(2).enumerate().flat_map(move |(tail, span)| {
            (span[0] as usize..span[1] as usize).map(move |edge| (edge, tail, self.heads[edge] as usize))
        })
    }

    /// Undirected edge e is the opposite arcs 2e and 2e + 1.
    pub(crate) fn for_each_arc(
        self,
        mut visit: impl FnMut(usize, usize, usize) -> Result<usize, flow::Error>,
    ) -> Result<(), flow::Error> {
        self.iter().try_for_each(|(edge, tail, head)| {
            let in_edges = |error| match error {
                flow::Error::BadCapacity(_) => flow::Error::BadCapacity(edge),
                flow::Error::BadCost(_) => flow::Error::BadCost(edge),
                other => other,
            };
            visit(edge, tail, head).map_err(in_edges)?;
            if !self.is_directed {
                visit(edge, head, tail)?;
            }
            Ok(())
        })
    }

    pub(crate) fn edge_of_arc(self, arc: usize) -> usize {
        if self.is_directed { arc } else { arc / 2 }
    }
}

/// A `gridflow._graphs.Graph`, whose arrays are read where they lie.
pub(crate) struct Graph<'py> {
    object: Bound<'py, PyAny>,
    offsets: PyReadonlyArray1<'py, u32>,
    heads: PyReadonlyArray1<'py, u32>,
    right_count: Option<usize>,
    is_directed: bool,
}

impl<'py> Graph<'py> {
    pub(crate) fn read(object: &Bound<'py, PyAny>) -> PyResult<Graph<'py>> {
        Ok(Graph {
            object: object.clone(),
            offsets: object.getattr("offsets")?.extract()?,
            heads: object.getattr("heads")?.extract()?,
            right_count: object.getattr("right_count")?.extract()?,
            is_directed: object.getattr("is_directed")?.extract()?,
        })
    }

    pub(crate) fn py(&self) -> Python<'py> {
        self.object.py()
    }

    pub(crate) fn edges(&self) -> PyResult<Edges<'_>> {
        let (offsets, heads) = (self.offsets.as_slice()?, self.heads.as_slice()?);
        let last = offsets.last().map(|&last| last as usize);
        if offsets.first() != Some(&0) || last != Some(heads.len()) || !offsets.is_sorted() {
            return Err(self.raise(flow::Error::Malformed("the rows' offsets must rise from 0").into()));
        }
        Ok(Edges { offsets, heads, right_count: self.right_count, is_directed: self.is_directed })
    }

    /// Solves without the interpreter's lock.
    pub(crate) fn run<T: Send>(&self, solve: impl FnOnce(Edges, flow::Options) -> T + Send) -> PyResult<T> {
        let edges = self.edges()?;
        let items = edges.heads.len() + edges.row_count() + edges.right_count.unwrap_or(0);
        on_items(self.py(), items, |options| solve(edges, options))
    }

    /// Reads the number that is called `what` on each edge, or on each node if `of` is "node".
    pub(crate) fn numbers(
        &self,
        source: &Bound<'py, PyAny>,
        what: &str,
        of: &str,
    ) -> PyResult<HeldNumbers<'py>> {
        let describe = |index| Ok(format!("the {what} of {of} {}", self.name(of, index)?));
        HeldNumbers::read(source, describe, &Default::default())
    }

    /// Refuses the first of the numbers that is not whole. `is_whole` says which are.
    pub(crate) fn require_wholes(
        &self,
        numbers: Numbers,
        what: &str,
        of: &str,
        is_whole: impl Fn(Entry) -> bool,
    ) -> PyResult<()> {
        let Some(index) = numbers.iter().position(|entry| !is_whole(entry)) else { return Ok(()) };
        let cause = format!("the {what} of {of} {} is {}", self.name(of, index)?, numbers.get(index).real());
        Err(raise(Error::new(cause).cure("give a whole number that fits in 128 bits")))
    }

    /// `what` is "node" or "edge".
    fn name(&self, what: &str, index: usize) -> PyResult<String> {
        Ok(self.object.call_method1(what, (index,))?.repr()?.to_string())
    }

    /// The first few, parted by commas.
    pub(crate) fn names(&self, what: &str, indices: &[usize]) -> PyResult<String> {
        const SHOWN: usize = 10;
        let names: Vec<_> =
            indices.iter().take(SHOWN).map(|&index| self.name(what, index)).collect::<PyResult<_>>()?;
        let rest = if indices.len() > SHOWN {
            format!(" and {} more", indices.len() - SHOWN)
        } else {
            String::new()
        };
        Ok(names.join(", ") + &rest)
    }

    pub(crate) fn raise(&self, failure: Failure) -> PyErr {
        self.error(failure).map_or_else(|failure| failure, raise)
    }

    fn error(&self, failure: Failure) -> PyResult<Error> {
        let edge = |edge| self.name("edge", edge);
        Ok(match failure {
            Failure::Other(error) => error,
            Failure::OddCycle(nodes) => {
                Error::new(format!("the nodes {} form a cycle of odd length", self.names("node", &nodes)?))
                    .cure("a weighted matching needs a bipartite graph")
            }
            Failure::Flow(flow::Error::SourceIsSink(node)) => {
                Error::new(format!("node {} is both the source and the sink", self.name("node", node)?))
            }
            Failure::Flow(flow::Error::BadCapacity(at)) => {
                Error::new(format!("the capacity of edge {} is negative or not a number", edge(at)?))
            }
            Failure::Flow(flow::Error::BadCost(at)) => {
                Error::new(format!("the weight of edge {} is not a finite number", edge(at)?))
            }
            Failure::Flow(flow::Error::Undirected(at)) => {
                Error::new(format!("edge {} is undirected, so it takes no negative weight", edge(at)?))
                    .cure("use a directed graph")
            }
            Failure::Flow(other) => Error::new(other),
        })
    }
}
