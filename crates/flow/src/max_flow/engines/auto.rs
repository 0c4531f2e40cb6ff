//! Chooses the engines for [`Algorithm::Auto`](crate::Algorithm::Auto), by the work that they count.
//!
//! Work is measured in passes: one pass is a search through the whole residual graph.

use super::residual::Residual;
use super::{dinic::Dinic, push_relabel, search_trees};
use crate::error::Fault;
use crate::memory::collected;
use crate::number::Word;
use crate::options::Meter;

/// A phase of Dinic's pays if it moves more than one part in this many of what could still move. One that
/// takes only a fraction of a pass needs only that fraction of the gain.
const PAYING_SHARE: u64 = 2;

/// A phase of Dinic's is broken off after this many passes.
const PHASE_PASSES: u64 = 2;

/// Search trees are tried if at least one node in this many touches a terminal.
const TERMINAL_SHARE: usize = 2;

/// They are not tried if nodes have more links than this on average, since each repair rescans them all.
const SEARCH_TREE_DEGREE: usize = 32;

/// Search trees give way to push-relabel after this many passes, or sooner if a pass brings less than one
/// augmentation for this many active nodes.
const SEARCH_TREE_PASSES: usize = 12;

/// Dinic's phases while they pay; then search trees if paths are likely to be short; then push-relabel.
pub(super) fn run<G: Residual>(graph: &mut G, meter: &mut Meter) -> Result<(), Fault> {
    let initial = collected(graph.balances().iter().copied())?;
    if paying_phases(graph, meter)? {
        return Ok(());
    }
    let unbalanced = initial.iter().filter(|&&balance| balance != G::Word::ZERO).count();
    let is_sparse = graph.link_count() / SEARCH_TREE_DEGREE <= graph.node_count();
    if is_sparse && unbalanced >= graph.node_count() / TERMINAL_SHARE && paying_trees(graph, meter)? {
        return Ok(());
    }
    push_relabel::run(graph, &initial, meter)
}

/// The total excess or the total deficit, whichever is less.
fn movable<G: Residual>(graph: &G) -> i128 {
    let mut excess = 0i128;
    let mut deficit = 0i128;
    for &balance in graph.balances() {
        excess = excess.saturating_add(balance.max(G::Word::ZERO).wide());
        deficit = deficit.saturating_sub(balance.min(G::Word::ZERO).wide());
    }
    excess.min(deficit)
}

/// Returns whether the flow is maximum.
fn paying_phases<G: Residual>(graph: &mut G, meter: &mut Meter) -> Result<bool, Fault> {
    let mut movable = movable(graph);
    let mut dinic = Dinic::new(graph)?;
    loop {
        let before = meter.work();
        let limit = before + PHASE_PASSES * graph.pass();
        let moved = dinic.phase(graph, limit, meter)?;
        if moved == 0 || moved == movable {
            return Ok(true);
        }
        let share = (PAYING_SHARE * graph.pass() / (meter.work() - before)).max(PAYING_SHARE);
        if moved <= movable / i128::from(share) || meter.work() > limit {
            return Ok(false);
        }
        movable -= moved;
    }
}

/// Returns whether the flow is maximum.
fn paying_trees<G: Residual>(graph: &mut G, meter: &mut Meter) -> Result<bool, Fault> {
    let mut passes = 0;
    search_trees::run(graph, meter, |progress| {
        passes += 1;
        passes < SEARCH_TREE_PASSES && progress.augmentations >= progress.active / SEARCH_TREE_PASSES
    })
}
