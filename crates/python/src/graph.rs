//! A graph whose nodes and edges Python has numbered, and errors in the caller's names for them.

use gridflow::flow::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use gridflow::{Error, flow, reduce};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::errors::raise;
use crate::numbers::{Entry, Numbers, with_room};

/// The limit of the `flow` crate, which also keeps petgraph's indices within their 32 bits.
const MOST_ITEMS: usize = 500_000_000;

pub(crate) type FlowError = flow::Error<NodeIndex, EdgeIndex>;

/// Why a solve on a graph gave no answer.
pub(crate) enum Failure {
    Flow(FlowError),
    Other(Error),
}

impl From<FlowError> for Failure {
    fn from(error: FlowError) -> Failure {
        Failure::Flow(error)
    }
}

impl From<flow::check::Refusal<NodeIndex, EdgeIndex>> for Failure {
    fn from(refusal: flow::check::Refusal<NodeIndex, EdgeIndex>) -> Failure {
        Failure::Other(reduce::Error::CheckFailed(refusal.to_string()).into())
    }
}

/// A `gridflow._graphs.Graph`.
pub(crate) struct Graph<'a, 'py>(pub(crate) &'a Bound<'py, PyAny>);

impl Graph<'_, '_> {
    pub(crate) fn is_directed(&self) -> PyResult<bool> {
        self.0.getattr("is_directed")?.extract()
    }

    pub(crate) fn arcs(&self) -> PyResult<DiGraph<(), ()>> {
        let node_count: usize = self.0.getattr("node_count")?.extract()?;
        let tails: PyReadonlyArray1<i64> = self.0.getattr("tails")?.extract()?;
        let heads: PyReadonlyArray1<i64> = self.0.getattr("heads")?.extract()?;
        let (tails, heads) = (tails.as_slice()?, heads.as_slice()?);
        if node_count.max(tails.len()) > MOST_ITEMS {
            return Err(self.raise(FlowError::TooLarge.into()));
        }
        // petgraph ends the process if it cannot allocate, so the room is tried first.
        with_room::<[u32; 2]>(node_count + 2 * tails.len())?;
        let mut graph = DiGraph::with_capacity(node_count, tails.len());
        for _ in 0..node_count {
            graph.add_node(());
        }
        for (&tail, &head) in tails.iter().zip(heads) {
            let node = |number: i64| NodeIndex::new(u32::try_from(number).unwrap_or(u32::MAX) as usize);
            graph.try_add_edge(node(tail), node(head), ()).map_err(|error| raise(Error::new(error)))?;
        }
        Ok(graph)
    }

    /// Reads the number that is called `what` on each edge, or on each node if `of` is "node".
    pub(crate) fn numbers(&self, source: &Bound<'_, PyAny>, what: &str, of: &str) -> PyResult<Numbers> {
        Numbers::read(source, |index| Ok(format!("the {what} of {of} {}", self.name(of, index)?)))
    }

    /// The same, for numbers that must be whole. `convert` says which are.
    pub(crate) fn wholes<T>(
        &self,
        numbers: &Numbers,
        what: &str,
        of: &str,
        convert: impl Fn(Entry) -> Option<T>,
    ) -> PyResult<Vec<T>> {
        let mut wholes = with_room(numbers.len())?;
        for index in 0..numbers.len() {
            let entry = numbers.get(index);
            let Some(whole) = convert(entry) else {
                let cause = format!("the {what} of {of} {} is {}", self.name(of, index)?, entry.real());
                return Err(raise(Error::new(cause).cure("give a whole number that fits in 128 bits")));
            };
            wholes.push(whole);
        }
        Ok(wholes)
    }

    /// `what` is "node" or "edge".
    pub(crate) fn name(&self, what: &str, index: usize) -> PyResult<String> {
        Ok(self.0.call_method1(what, (index,))?.repr()?.to_string())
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
        let edge = |edge: EdgeIndex| self.name("edge", edge.index());
        Ok(match failure {
            Failure::Other(error) => error,
            Failure::Flow(FlowError::SourceIsSink(node)) => Error::new(format!(
                "node {} is both the source and the sink",
                self.name("node", node.index())?
            )),
            Failure::Flow(FlowError::BadCapacity(at)) => {
                Error::new(format!("the capacity of edge {} is negative or not a number", edge(at)?))
            }
            Failure::Flow(FlowError::BadCost(at)) => {
                Error::new(format!("the weight of edge {} is not a finite number", edge(at)?))
            }
            Failure::Flow(FlowError::Undirected(at)) => {
                Error::new(format!("edge {} is undirected, so it takes no negative weight", edge(at)?))
                    .cure("use a directed graph")
            }
            Failure::Flow(other) => Error::new(other),
        })
    }
}
