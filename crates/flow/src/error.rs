//! Everything that can go wrong, in the caller's ids.

use std::collections::TryReserveError;

use base::Halt;
use base::memory::MAX_ITEMS;

use crate::Algorithm;

/// Why a problem was refused or has no optimum. `N` and `E` are the graph's node and edge ids.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<N = usize, E = usize> {
    /// The node is both a source and a sink.
    #[error("node {0:?} is both a source and a sink")]
    SourceIsSink(N),
    /// The node is not in the graph.
    #[error("node {0:?} is not in the graph")]
    UnknownNode(N),
    /// The edge is not in the graph.
    #[error("edge {0:?} is not in the graph")]
    UnknownEdge(E),
    /// The edge's capacity is negative or NaN.
    #[error("the capacity of edge {0:?} is negative or not a number")]
    BadCapacity(E),
    /// The node's capacity is negative or NaN.
    #[error("the capacity of node {0:?} is negative or not a number")]
    BadNodeCapacity(N),
    /// The edge's lower bound is negative, NaN, infinite or above its capacity.
    #[error("the lower bound of edge {0:?} is not a finite number between 0 and its capacity")]
    BadLowerBound(E),
    /// The edge is undirected, so a lower bound or a negative cost has no meaning on it.
    #[error("edge {0:?} is undirected, so it takes no lower bound and no negative cost")]
    Undirected(E),
    /// The edge joins two nodes of one side of a bipartite graph.
    #[error("edge {0:?} joins two nodes of the same side")]
    SameSide(E),
    /// Plain arrays do not fit together; the text says how.
    #[error("malformed arrays: {0}")]
    Malformed(&'static str),
    /// There is no optimum, because any amount can be sent along these edges.
    #[error("unbounded: any amount can be sent along the edges {edges:?}")]
    #[non_exhaustive]
    Unbounded {
        /// In order, all of infinite capacity: a path from a source to a sink, or for min-cost flow a
        /// cycle of negative cost.
        edges: Vec<E>,
    },
    /// No flow meets the lower bounds or supplies: more must enter `nodes` than can leave them, or the
    /// reverse. [`check::infeasible`](crate::check::infeasible) confirms it.
    #[error(
        "infeasible: at the nodes {:?}, more flow is required than the capacities can carry in or out",
        nodes.iter().chain(full).collect::<Vec<_>>()
    )]
    #[non_exhaustive]
    Infeasible {
        /// The nodes that cannot balance.
        nodes: Vec<N>,
        /// Nodes on the edge of that set whose own capacity is part of the bottleneck.
        full: Vec<N>,
    },
    /// Supplies and demands differ in total.
    #[error("the total supply is {supply}, but the total demand is {demand}")]
    #[non_exhaustive]
    Unbalanced {
        /// The sum of the positive supplies.
        supply: i128,
        /// The sum of the negative supplies, as a positive number.
        demand: i128,
    },
    /// A total does not fit in the result's number type.
    #[error("a total is too large for 128 bits")]
    Overflow,
    /// The graph has more than 500 million nodes or edges.
    #[error("the graph has more than {MAX_ITEMS} nodes or edges")]
    TooLarge,
    /// A large array could not be allocated.
    #[error("there is not enough memory")]
    OutOfMemory,
    /// The deadline in [`Options`](crate::Options) passed.
    #[error("the time limit was reached")]
    TimedOut,
    /// The chosen algorithm does not solve this kind of problem.
    #[error("the algorithm `{0}` does not apply to this problem")]
    Inapplicable(Algorithm),
    /// The edge's cost or weight is NaN or infinite.
    #[error("the cost or weight of edge {0:?} is not a finite number")]
    BadCost(E),
    /// A cost in a table is NaN or minus infinity.
    #[error("the cost in row {row}, column {column} (counted from 0) is not a number, or is minus infinity")]
    #[non_exhaustive]
    BadEntry {
        /// Its row.
        row: usize,
        /// Its column.
        column: usize,
    },
}

/// The failures that name no node or edge, so that the engines need not be generic over ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Overflow,
    TooLarge,
    OutOfMemory,
    TimedOut,
    Inapplicable(Algorithm),
}

impl<N, E> From<Fault> for Error<N, E> {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Overflow => Error::Overflow,
            Fault::TooLarge => Error::TooLarge,
            Fault::OutOfMemory => Error::OutOfMemory,
            Fault::TimedOut => Error::TimedOut,
            Fault::Inapplicable(algorithm) => Error::Inapplicable(algorithm),
        }
    }
}

impl From<Halt> for Fault {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::TimedOut => Fault::TimedOut,
            Halt::TooLarge => Fault::TooLarge,
            Halt::OutOfMemory => Fault::OutOfMemory,
        }
    }
}

impl From<TryReserveError> for Fault {
    fn from(_: TryReserveError) -> Self {
        Fault::OutOfMemory
    }
}

impl<N, E> From<Halt> for Error<N, E> {
    fn from(halt: Halt) -> Self {
        Fault::from(halt).into()
    }
}

impl<N, E> From<TryReserveError> for Error<N, E> {
    fn from(_: TryReserveError) -> Self {
        Error::OutOfMemory
    }
}
