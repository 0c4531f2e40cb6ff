//! Chooses and combines the engines for the largest matching.

use super::bipartite::Adjacency;
use super::state::State;
use super::{greedy, hopcroft_karp, kuhn, push_relabel};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

pub(super) fn solve(graph: &Adjacency, algorithm: Algorithm, meter: &mut Meter) -> Result<State, Fault> {
    let engine = match algorithm {
        Algorithm::Auto => auto,
        Algorithm::Dinic => hopcroft_karp::run,
        Algorithm::PushRelabel => push_relabel::run,
        Algorithm::Hungarian => kuhn::run,
        other => return Err(Fault::Inapplicable(other)),
    };
    let mut state = greedy::start(graph, meter)?;
    engine(graph, &mut state, meter)?;
    state.free = Vec::new();
    Ok(state)
}

/// Runs Kuhn's searches while they pay, and leaves the rest to push-relabel.
///
/// Where paths are short, the searches finish sooner than push-relabel could transpose the graph. The sign of
/// such a graph is that searches keep closing small parts of it, so each closed edge earns more searching.
/// An edge is closed only once, so the searches cost O(E) in all.
///
/// No Dinic phase runs: it needs the same distances as a round of pushes, and gains less from them.
fn auto(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    /// Below this much work, setting up another engine costs more than it can save.
    const LEAST: u64 = 4096;
    /// The share of the edges that the searches may look at before they have closed any.
    const ADVANCE: u64 = 16;
    /// The work that one closed edge earns.
    const REWARD: u64 = 8;

    let advance = LEAST + graph.targets.len() as u64 / ADVANCE;
    kuhn::run_within(graph, state, |closed| advance + REWARD * closed, meter)?;
    if state.free.is_empty() { Ok(()) } else { push_relabel::run(graph, state, meter) }
}
