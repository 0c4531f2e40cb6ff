//! Why a check fails.

/// Why a claimed answer was refused. `N` and `E` are the graph's node and edge ids.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal<N = usize, E = usize> {
    /// Something is wrong at a node.
    #[error("node {0:?} {1}")]
    Node(N, &'static str),
    /// Something is wrong at an edge.
    #[error("edge {0:?} {1}")]
    Edge(E, &'static str),
    /// The answer is legal as far as it was read, but the proof does not hold.
    #[error("{0}")]
    Unproved(&'static str),
}

pub(super) const UNKNOWN: &str = "is not in the graph";
pub(super) const TWICE: &str = "is listed twice";

pub(super) fn overflow<N, E>() -> Refusal<N, E> {
    Refusal::Unproved("a total is too large for 128 bits")
}
