//! Chooses and combines the engines for the largest matching.

use super::bipartite::Adjacency;
use super::state::State;
use super::{hopcroft_karp, kuhn, push_relabel};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

pub(super) fn solve(graph: &Adjacency, algorithm: Algorithm, meter: &mut Meter) -> Result<State, Fault> {
    let mut state = State::greedy(graph)?;
    match algorithm {
        Algorithm::Auto => {
            kuhn::run(graph, &mut state, 256, |_, _| false, meter)?;
            push_relabel::run(graph, &mut state, meter)?;
        }
        Algorithm::Dinic => while hopcroft_karp::phase(graph, &mut state, meter)? > 0 {},
        Algorithm::PushRelabel => push_relabel::run(graph, &mut state, meter)?,
        Algorithm::Hungarian => kuhn::run(graph, &mut state, usize::MAX, |_, _| false, meter)?,
        other => return Err(Fault::Inapplicable(other)),
    }
    state.free = Vec::new();
    Ok(state)
}
