//! Chooses and combines the engines for the largest matching.

use super::adjacency::Adjacency;
use super::diagonals::{self, Positions};
use super::disjoint_paths::{self, Course};
use super::distances::Distances;
use super::state::State;
use super::{bands, greedy, hopcroft_karp, kuhn, push_relabel};
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

pub(super) fn solve(
    graph: &Adjacency,
    positions: Option<&Positions>,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<State, Fault> {
    let mut state = greedy::start(graph, meter)?;
    match algorithm {
        Algorithm::Auto => auto(graph, positions, &mut state, meter)?,
        Algorithm::Dinic => hopcroft_karp::run(graph, &mut state, meter)?,
        Algorithm::PushRelabel => push_relabel::run(graph, &mut state, meter)?,
        Algorithm::Hungarian => kuhn::run(graph, &mut state, meter)?,
        other => return Err(Fault::Inapplicable(other)),
    }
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
fn auto(
    graph: &Adjacency,
    positions: Option<&Positions>,
    state: &mut State,
    meter: &mut Meter,
) -> Result<(), Fault> {
    /// Below this much work, setting up another engine costs more than it can save.
    const LEAST: u64 = 4096;
    /// The searches may look at one in this many edges before they have closed any.
    const ADVANCE: u64 = 16;
    /// The work that one closed edge earns.
    const REWARD: u64 = 8;

    let allowance = |edges: u64, closed: u64| LEAST + edges / ADVANCE + REWARD * closed;
    let (before, stamped) = (state.free.len(), bands::run(graph, state, allowance, meter)?);
    // If the bands have given up, so would the whole.
    let edges = if stamped > 0 && state.free.len() > before / 4 { 0 } else { graph.targets.len() as u64 };
    kuhn::run_within(graph, state, stamped, |closed| allowance(edges, closed), meter)?;
    if state.free.is_empty() {
        return Ok(());
    }
    if let Some(positions) = positions
        && diagonals::run(graph, positions, state, meter)?
    {
        return Ok(());
    }
    push_and_dive(graph, state, meter)
}

/// Runs push-relabel, and tries depth-first passes whenever it stalls.
///
/// If paths of many lengths leave one dense part of the graph, each round finds only the shortest of them,
/// while a depth-first pass ignores length. A pass may lower the distances that bound push-relabel's work, so
/// the wait doubles each time, and there are O(log V) such interruptions.
fn push_and_dive(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    /// A round or a pass has stalled if it settles less than one in this many free nodes.
    const STALL: usize = 16;

    meter.note(Algorithm::PushRelabel);
    let mut distances = Distances::new(graph, state, meter)?;
    let (mut stalls, mut patience) = (0, 4);
    while !state.free.is_empty() {
        let before = state.free.len();
        push_relabel::round(graph, state, &mut distances, meter)?;
        let by_round = before - state.free.len();
        stalls = if by_round < before.div_ceil(STALL) { stalls + 1 } else { 0 };
        if stalls < patience {
            continue;
        }
        (stalls, patience) = (0, 2 * patience);
        while !state.free.is_empty() {
            let before = state.free.len();
            distances.measure(state, meter)?;
            disjoint_paths::augment(graph, state, Course::Any, meter)?;
            let by_pass = before - state.free.len();
            if by_pass < before.div_ceil(STALL) && by_pass <= by_round {
                break;
            }
        }
    }
    Ok(())
}
