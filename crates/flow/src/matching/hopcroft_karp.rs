//! Dinic's algorithm on the unit network of a matching (Hopcroft and Karp, 1973).
//!
//! Levels are counted from the free right nodes, so a search that descends them meets a dead end only where
//! an earlier path of the same phase has passed. Every free left node searches, not only the nearest. The
//! shortest augmenting path still grows with each phase, which keeps the bound of O(√V) phases.

use super::adjacency::Adjacency;
use super::disjoint_paths::{self, Course};
use super::distances::Distances;
use super::state::State;
use crate::Algorithm;
use crate::error::Fault;
use crate::options::Meter;

pub(super) fn run(graph: &Adjacency, state: &mut State, meter: &mut Meter) -> Result<(), Fault> {
    meter.note(Algorithm::Dinic);
    if state.free.is_empty() {
        return Ok(());
    }
    let mut distances = Distances::new(graph, state, meter)?;
    while !state.free.is_empty() {
        distances.measure(state, meter)?;
        disjoint_paths::augment(graph, state, Course::Downhill, meter)?;
    }
    Ok(())
}
