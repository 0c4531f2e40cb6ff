//! Flows: the test that finds one in a matrix, and the choice of the cheapest engine that fits it.
//!
//! A network matrix has a row for each arc of a spanning tree, and a column for each other arc, which marks the path
//! between its ends. If a model's matrix is one, its variables and sums are the flows of a circulation. If the
//! transpose is one, they are the differences of potentials, and the dual problem is the flow.

mod circulation;
mod closure;
mod face;
mod graph;
mod matching;
mod max_flow;
mod recognition;
mod resumption;
mod standard;
mod tension;
mod transshipment;

pub(crate) use face::Play;
pub(crate) use graph::Partition;
pub(crate) use recognition::{Graph, Law, obstacle, recognise};
pub use standard::Optimum;

use base::Numbers;

/// What an earlier solve of much the same problem ended with. It steers the engines, and proves nothing.
pub(crate) struct Last {
    /// For each arc, a number within its bounds.
    pub(crate) values: Numbers,
    /// For each row's arc, if the gains were much the same too.
    pub(crate) prices: Option<Numbers>,
}

/// What comes of a problem that has a number and a price for each arc.
pub(crate) enum Verdict {
    /// There is a value for each variable's arc, and a price for each row's: what one more of its limit would gain.
    Optimal { values: Numbers, prices: Numbers },
    /// With no gains these prices promise less than nothing (Farkas' lemma).
    Infeasible { prices: Numbers },
    /// If any values are legal, this change keeps them so and gains, however often it is made.
    Unbounded { ray: Numbers },
}
