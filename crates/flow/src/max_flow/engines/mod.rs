//! The max-flow engines. Each works on any [`Residual`] graph, and `auto` combines them.

mod auto;
mod dinic;
mod layers;
mod push_relabel;
mod residual;
mod search_trees;
mod waves;

pub(super) use residual::{Link, Residual, Way, reach_of_excess};

use crate::error::Fault;
use crate::memory::collected;
use crate::options::{Algorithm, Meter};

/// Moves excess to deficits until no more can reach one. No balance ends further from zero than it began, or
/// with the other sign.
pub(super) fn run<G: Residual>(graph: &mut G, algorithm: Algorithm, meter: &mut Meter) -> Result<(), Fault> {
    match algorithm {
        Algorithm::Auto => auto::run(graph, meter),
        Algorithm::Dinic => dinic::run(graph, meter),
        Algorithm::PushRelabel => {
            let initial = collected(graph.balances().iter().copied())?;
            push_relabel::run(graph, &initial, meter)
        }
        Algorithm::SearchTrees => search_trees::run(graph, meter, |_| true).map(drop),
        other => Err(Fault::Inapplicable(other)),
    }
}
