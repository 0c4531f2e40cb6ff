//! Chooses the engines for [`Algorithm::Auto`](crate::Algorithm::Auto), by the work that they count.
//!
//! Work is measured in passes: one pass is a search through the whole residual graph.

use base::memory::collected;

use super::residual::{Layered, Residual, reach_of_excess};
use super::search_trees::{Forests, Progress, Trees};
use super::{dinic::Dinic, push_relabel};
use crate::error::Fault;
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

/// Hasty trees also give way if a pass moves more than two thirds of what the one before it moved, since the end is then
/// far off. That says nothing once a pass moves less than one part in this many of what the first did.
const TAIL_SHARE: i128 = 8;

/// Dinic's phases while they pay; then search trees if paths are likely to be short; then push-relabel.
/// Returns the nodes that the remaining excess can reach.
pub(super) fn run<G: Layered>(graph: &mut G, meter: &mut Meter) -> Result<Vec<bool>, Fault> {
    let initial = collected(graph.balances().iter().copied())?;
    let may_plant = suits_trees(graph);
    if paying_phases(graph, meter)? {
        return reach_of_excess(graph, meter);
    }
    if may_plant {
        let mut forests = Forests::new(graph.node_count())?;
        let mut trees = forests.trees(0)?;
        trees.plant(graph, meter)?;
        if paying_trees(&mut trees, graph, false, meter)? {
            return Ok(forests.into_reach());
        }
    }
    push_relabel::run(graph, initial, meter)?;
    reach_of_excess(graph, meter)
}

pub(crate) fn suits_trees<G: Residual>(graph: &G) -> bool {
    let unbalanced = graph.balances().iter().filter(|&&balance| balance != G::Word::ZERO).count();
    let is_sparse = graph.link_count() / SEARCH_TREE_DEGREE <= graph.node_count();
    is_sparse && unbalanced >= graph.node_count() / TERMINAL_SHARE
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
fn paying_phases<G: Layered>(graph: &mut G, meter: &mut Meter) -> Result<bool, Fault> {
    let mut movable = movable(graph);
    let mut dinic = Dinic::new(graph)?;
    loop {
        let before = meter.spent();
        let limit = before + PHASE_PASSES * graph.pass();
        let moved = dinic.phase(graph, limit, meter)?;
        if moved == 0 || moved == movable {
            return Ok(true);
        }
        let share = (PAYING_SHARE * graph.pass() / (meter.spent() - before)).max(PAYING_SHARE);
        if moved <= movable / i128::from(share) || meter.spent() > limit {
            return Ok(false);
        }
        movable -= moved;
    }
}

/// Returns whether the flow is maximum. The trees are `hasty` to give way where push-relabel is quick to take over,
/// which is so on a lattice and not on lists of arcs.
pub(crate) fn paying_trees<G: Residual>(
    trees: &mut Trees,
    graph: &mut G,
    hasty: bool,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    let mut earlier = None;
    for _ in 0..SEARCH_TREE_PASSES {
        let Progress { augmentations, moved, active } =
            trees.run(graph, meter.spent() + graph.pass(), meter)?;
        if active == 0 {
            return Ok(true);
        }
        // Growing the forests takes a pass before anything can be said.
        let Some((first, last)) = earlier else {
            earlier = Some((moved, moved));
            continue;
        };
        let is_far_from_done = hasty && moved > last / 3 * 2 && moved > first / TAIL_SHARE;
        if is_far_from_done || augmentations < active / SEARCH_TREE_PASSES {
            break;
        }
        earlier = Some((first, moved));
    }
    Ok(false)
}
