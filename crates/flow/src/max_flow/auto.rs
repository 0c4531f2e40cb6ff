//! Chooses the engines for [`Algorithm::Auto`](crate::Algorithm::Auto), by the work that they count.
//!
//! Work is measured in passes: one pass is a search through the whole residual graph.

use super::residual::Residual;
use super::{dinic::Dinic, push_relabel, search_trees};
use crate::error::Fault;
use crate::memory::collected;
use crate::number::Word;
use crate::options::Meter;

/// A phase of Dinic's pays if it moves at least one part in this many of what could still move.
const PAYING_SHARE: i128 = 2;

/// A phase of Dinic's is broken off after this many passes.
const PHASE_PASSES: u64 = 2;

/// Search trees are tried if at least one node in this many touches a terminal.
const TERMINAL_SHARE: usize = 2;

/// Search trees give way to push-relabel after this many passes.
const SEARCH_TREE_PASSES: u64 = 12;

/// Dinic's phases while they pay; then search trees if paths are likely to be short; then push-relabel.
pub(super) fn run<W: Word>(graph: &mut Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
    let initial = collected(graph.balance.iter().copied())?;
    if paying_phases(graph, meter)? {
        return Ok(());
    }
    let unbalanced = initial.iter().filter(|&&balance| balance != W::ZERO).count();
    if unbalanced >= graph.node_count() / TERMINAL_SHARE
        && search_trees::run(graph, SEARCH_TREE_PASSES * graph.pass(), meter)?
    {
        return Ok(());
    }
    push_relabel::run(graph, &initial, meter)
}

/// Returns whether the flow is maximum.
fn paying_phases<W: Word>(graph: &mut Residual<W>, meter: &mut Meter) -> Result<bool, Fault> {
    let mut movable = graph.movable();
    let mut dinic = Dinic::new(graph)?;
    loop {
        let limit = meter.work() + PHASE_PASSES * graph.pass();
        let moved = dinic.phase(graph, limit, meter)?.wide();
        if moved == 0 || moved == movable {
            return Ok(true);
        }
        if moved <= movable / PAYING_SHARE || meter.work() > limit {
            return Ok(false);
        }
        movable -= moved;
    }
}
