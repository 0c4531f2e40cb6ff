//! Max-flow with one source, one sink and no lower bounds: picks the word size and the engines.

use super::residual::Residual;
use super::{dinic::Dinic, push_relabel, search_trees, walk};
use crate::Algorithm;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;
use crate::shape::Arcs;

#[derive(Clone, Debug)]
pub(super) struct Solution {
    pub(super) value: i128,
    pub(super) flows: Column,
    /// The smallest source side of a cut that proves the value.
    pub(super) side: Vec<bool>,
}

pub(super) enum Plain {
    Solved(Solution),
    /// The arcs of an infinite path.
    Unbounded(Vec<usize>),
}

pub(super) fn solve(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Plain, Fault> {
    // Every capacity is cut down to `ceiling`, which is above the value. That changes no minimum cut.
    let terminals = Terminals::new(arcs, source, sink);
    let mut ceiling = terminals.sums(arcs, INFINITE).into_iter().fold(INFINITE, i128::min).saturating_add(1);
    if ceiling == INFINITE {
        ceiling = arcs.capacity.iter().filter(|&capacity| capacity != INFINITE).fold(1, i128::saturating_add);
    }
    if terminals.greatest_word(arcs, ceiling) == INFINITE {
        let (width, path) = walk::widest_path(arcs, source, sink)?;
        if width == INFINITE {
            return Ok(Plain::Unbounded(path));
        }
        // The arcs that are no wider than the widest path make a cut.
        ceiling = arcs.capacity.iter().filter(|&capacity| capacity <= width).fold(1, i128::saturating_add);
    }

    let greatest = terminals.greatest_word(arcs, ceiling);
    let solution = if greatest < i32::MAX.into() {
        solve_in::<i32>(arcs, source, sink, ceiling, algorithm, meter)?
    } else if greatest < i64::MAX.into() {
        solve_in::<i64>(arcs, source, sink, ceiling, algorithm, meter)?
    } else if greatest < INFINITE {
        solve_in::<i128>(arcs, source, sink, ceiling, algorithm, meter)?
    } else {
        return Err(Fault::Overflow);
    };
    if solution.value >= ceiling {
        return Ok(Plain::Unbounded(walk::widest_path(arcs, source, sink)?.1));
    }
    Ok(Plain::Solved(solution))
}

/// The arcs that leave the source, and those that enter the sink.
struct Terminals([Vec<u32>; 2]);

impl Terminals {
    fn new(arcs: &Arcs, source: u32, sink: u32) -> Self {
        let matching = |ends: &[u32], terminal| {
            (0..).zip(ends).filter(|&(_, &end)| end == terminal).map(|(arc, _)| arc).collect()
        };
        Terminals([matching(&arcs.tails, source), matching(&arcs.heads, sink)])
    }

    fn sums(&self, arcs: &Arcs, ceiling: i128) -> [i128; 2] {
        let capacity = |&arc: &u32| arcs.capacity.get(arc as usize).min(ceiling);
        self.0.each_ref().map(|group| group.iter().map(capacity).fold(0, i128::saturating_add))
    }

    /// A bound on every balance, and on the room in a pair of opposite arcs.
    fn greatest_word(&self, arcs: &Arcs, ceiling: i128) -> i128 {
        self.sums(arcs, ceiling).into_iter().fold(ceiling.saturating_mul(2), i128::max)
    }
}

fn solve_in<W: Word>(
    arcs: &Arcs,
    source: u32,
    sink: u32,
    ceiling: i128,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Solution, Fault> {
    let (mut graph, origin) = Residual::<W>::new(arcs, source, sink, ceiling)?;
    match algorithm {
        Algorithm::Auto => combine_engines(&mut graph, meter)?,
        Algorithm::Dinic => {
            let mut dinic = Dinic::new(&graph)?;
            while dinic.phase(&mut graph, meter)? > W::ZERO {}
        }
        Algorithm::PushRelabel => push_relabel::run(&mut graph, meter)?,
        Algorithm::SearchTrees => _ = search_trees::run(&mut graph, u64::MAX, meter)?,
        other => return Err(Fault::Inapplicable(other)),
    }
    let mut side = graph.reach_of_excess()?;
    side[source as usize] = true;
    let (value, flows) = origin.flows(arcs, graph)?;
    Ok(Solution { value, flows, side })
}

/// A phase of Dinic's pays if it moves at least one part in this many of what could still move.
const PAYING_SHARE: i128 = 4;

/// Search trees are tried if at least one node in this many touches a terminal.
const TERMINAL_SHARE: usize = 8;

/// Search trees give way to push-relabel after this many passes' worth of work.
const SEARCH_TREE_PASSES: u64 = 40;

/// Dinic's phases while they pay; then search trees if paths are likely to be short; then push-relabel.
fn combine_engines<W: Word>(graph: &mut Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
    let unbalanced = graph.balance.iter().filter(|&&balance| balance != W::ZERO).count();
    let mut movable = graph.movable();
    let mut dinic = Dinic::new(graph)?;
    loop {
        let moved = dinic.phase(graph, meter)?.wide();
        if moved == 0 {
            return Ok(());
        }
        if moved < movable / PAYING_SHARE {
            break;
        }
        movable -= moved;
    }
    drop(dinic);
    if unbalanced >= graph.node_count() / TERMINAL_SHARE {
        let budget = SEARCH_TREE_PASSES * (graph.arcs.len() + graph.node_count()) as u64;
        if search_trees::run(graph, budget, meter)? {
            return Ok(());
        }
    }
    push_relabel::run(graph, meter)
}
