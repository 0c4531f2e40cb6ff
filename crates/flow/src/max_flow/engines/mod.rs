//! The max-flow engines. Each works on any [`Residual`] graph, and `auto` combines them.

mod auto;
mod dinic;
mod layers;
mod push_relabel;
mod residual;
mod search_trees;
mod waves;

pub(super) use auto::{paying_trees, suits_trees};
pub(super) use layers::Labels;
pub(super) use push_relabel::run as push_relabel;
pub(super) use residual::{Layered, Link, Residual, Way, reach_of_excess};
pub(super) use search_trees::{Forests, Trees};

use base::memory::collected;

use crate::error::Fault;
use crate::options::{Algorithm, Meter};

/// Moves excess to deficits until no more can reach one, and returns the nodes that the rest can reach. No balance
/// ends further from zero than it began, or with the other sign.
pub(super) fn run<G: Layered>(
    graph: &mut G,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Vec<bool>, Fault> {
    match algorithm {
        Algorithm::Auto => return auto::run(graph, meter),
        Algorithm::SearchTrees => {
            let mut forests = Forests::new(graph.node_count())?;
            let mut trees = forests.trees(0)?;
            trees.plant(graph, meter)?;
            trees.run(graph, u64::MAX, meter)?;
            return Ok(forests.into_reach());
        }
        Algorithm::Dinic => dinic::run(graph, meter)?,
        Algorithm::PushRelabel => {
            let initial = collected(graph.balances().iter().copied())?;
            push_relabel::run(graph, initial, meter)?;
        }
        other => return Err(Fault::Inapplicable(other)),
    }
    reach_of_excess(graph, meter)
}
