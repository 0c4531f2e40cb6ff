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

mod assignment;
mod cost;
mod flows;
mod general;
mod lattices;
mod ledger;
mod margin;
mod matchings;
mod refusal;

pub use assignment::assignment;
pub use cost::{infeasible_supplies, min_cost_flow, min_cost_max_flow, min_float_cost_flow, negative_cycle};
pub use flows::{infeasible, max_flow, min_flow, unbounded};
pub use general::maximum_matching;
pub use lattices::{lattice_flow, lattice_unbounded};
pub use matchings::{cheapest_largest_matching, hall_violator, heaviest_matching, matching};
pub use refusal::Refusal;
