//! Checkers for every certificate. They share no logic with the engines, and trust nothing they are given.
//!
//! Each takes the problem and a claimed answer as plain lists, so it can judge another program's answer as
//! well. It returns the optimum that the answer proves. All run in O(V + E).
//!
//! ```
//! let mut network = flow::Network::with_nodes(2);
//! network.add_edge(0, 1, 7)?;
//! let best = network.max_flow(0, 1)?;
//! let (flows, cut) = (|| best.edges().map(|flow| (flow.edge, flow.from, flow.amount)), best.min_cut());
//! assert_eq!(flow::check::max_flow(&network, &[0], &[1], flows(), &cut.side, &cut.nodes), Ok(7));
//! assert!(flow::check::max_flow(&network, &[0], &[1], [(0, 0, 6)], &cut.side, &cut.nodes).is_err());
//! # Ok::<(), flow::Error>(())
//! ```

mod cost;
mod flows;
mod general;
mod ledger;
mod matchings;

pub use cost::{infeasible_supplies, min_cost_flow, negative_cycle};
pub use flows::{infeasible, max_flow, min_flow, unbounded};
pub use general::maximum_matching;
pub use matchings::{cheapest_largest_matching, hall_violator, heaviest_matching, matching};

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

const UNKNOWN: &str = "is not in the graph";
const TWICE: &str = "is listed twice";

fn overflow<N, E>() -> Refusal<N, E> {
    Refusal::Unproved("a total is too large for 128 bits")
}
