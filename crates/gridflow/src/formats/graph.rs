//! A graph problem, with the ids that its file uses.

use gridflow_reduce::flow::{Bipartite, CostNetwork, Network};

use crate::error::Result;

pub(crate) struct Graph {
    pub(crate) task: Task,
    /// For a network, its nodes. For a matching, the left nodes or rows.
    pub(crate) ids: Ids,
    /// For a matching, the right nodes or columns.
    pub(crate) right_ids: Ids,
    pub(crate) decimals: Decimals,
}

/// The task's numbers are whole: they count in units of the last decimal place that the file uses.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decimals {
    /// Of capacities, bounds, supplies and flows.
    pub(crate) amounts: u32,
    /// Of costs, potentials and prices.
    pub(crate) costs: u32,
}

impl Decimals {
    /// Of the optimum, which is an amount, a cost or a sum of their products.
    pub(crate) fn of_value(self) -> u32 {
        self.amounts + self.costs
    }
}

pub(crate) enum Task {
    MaxFlow {
        network: Network,
        sources: Vec<usize>,
        sinks: Vec<usize>,
    },
    MinCost(CostNetwork),
    Matching(Bipartite),
    /// With a cost for each edge.
    Assignment(Bipartite, Vec<i128>),
}

/// The file's ids count from 1, and the solver's nodes from 0.
pub(crate) enum Ids {
    All(u32),
    /// Only these, from 0 and in order, have a node: a header alone must not size an array.
    Used(Vec<u32>),
}

impl Ids {
    /// All ids if a file of this length could well use them, and otherwise those that `used` gives.
    pub(super) fn new(
        declared: u32,
        file_length: usize,
        used: impl FnOnce() -> Result<Vec<u32>>,
    ) -> Result<Ids> {
        if declared as usize <= file_length { Ok(Ids::All(declared)) } else { used().map(Ids::only) }
    }

    pub(super) fn only(mut used: Vec<u32>) -> Ids {
        used.sort_unstable();
        used.dedup();
        Ids::Used(used)
    }

    pub(crate) fn count(&self) -> usize {
        match self {
            Ids::All(count) => *count as usize,
            Ids::Used(used) => used.len(),
        }
    }

    /// The node for an index from 0, if it has one.
    #[inline]
    pub(crate) fn node(&self, index: u32) -> Option<usize> {
        match self {
            Ids::All(count) => (index < *count).then_some(index as usize),
            Ids::Used(used) => used.binary_search(&index).ok(),
        }
    }

    /// The file's id for a node.
    pub(crate) fn id(&self, node: usize) -> u32 {
        match self {
            Ids::All(_) => node as u32 + 1,
            Ids::Used(used) => used[node] + 1,
        }
    }
}
