//! Two sides or an odd cycle, by breadth-first search.

use std::hash::Hash;

use base::Lists;
use base::memory::{NONE, filled, push};

use super::links::Links;
use crate::error::Fault;
use crate::options::Meter;

/// Whether a graph is bipartite, with the proof either way. `N` and `E` are the graph's node and edge ids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Bipartition<N = usize, E = usize> {
    /// Every edge has one end on each side.
    Sides {
        /// The nodes of one side, in order.
        left: Vec<N>,
        /// All other nodes, in order.
        right: Vec<N>,
    },
    /// A cycle of odd length that visits no node twice. A loop is one.
    OddCycle {
        /// Its nodes, in order round the cycle.
        nodes: Vec<N>,
        /// The edge from each of those nodes to the next, and from the last to the first.
        edges: Vec<E>,
    },
}

pub(super) fn solve<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    links: &Links<N, E>,
    meter: &mut Meter,
) -> Result<Bipartition<N, E>, Fault> {
    // Edge e has the ends 2e and 2e + 1.
    let node_at = links.ends.as_flattened();
    let ends_at = Lists::positions(links.node_count, node_at)?;
    let mut is_left = filled(links.node_count, None)?;
    // The far end of the edge that leads from each node toward its root.
    let mut up = filled(links.node_count, NONE)?;
    let mut queue = Vec::new();
    for root in 0..links.node_count {
        if is_left[root].is_some() {
            continue;
        }
        is_left[root] = Some(true);
        queue.clear();
        push(&mut queue, root as u32)?;
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            done += 1;
            meter.spend(ends_at[node as usize].len() + 1)?;
            for &end in &ends_at[node as usize] {
                let other = node_at[end as usize ^ 1] as usize;
                if is_left[other].is_none() {
                    is_left[other] = is_left[node as usize].map(|side| !side);
                    up[other] = end;
                    push(&mut queue, other as u32)?;
                } else if is_left[other] == is_left[node as usize] {
                    return Ok(odd_cycle(links, &up, end as usize / 2));
                }
            }
        }
    }
    let mut left = Vec::new();
    let mut right = Vec::new();
    for (node, &side) in is_left.iter().enumerate() {
        push(if side == Some(true) { &mut left } else { &mut right }, links.nodes.id(node))?;
    }
    Ok(Bipartition::Sides { left, right })
}

/// The ends of `closing` are equally deep in the tree, so their ways up meet after equally many steps.
fn odd_cycle<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    links: &Links<N, E>,
    up: &[u32],
    closing: usize,
) -> Bipartition<N, E> {
    let node_at = links.ends.as_flattened();
    let [mut a, mut b] = links.ends[closing].map(|node| node as usize);
    // Each step is a node and the edge that leaves it.
    let mut rising = Vec::new();
    let mut falling = vec![(b, closing)];
    while a != b {
        rising.push((a, up[a] as usize / 2));
        a = node_at[up[a] as usize] as usize;
        let end = up[b] as usize;
        b = node_at[end] as usize;
        falling.push((b, end / 2));
    }
    let steps = rising.into_iter().chain(falling.into_iter().rev());
    let (nodes, edges) = steps.map(|(node, edge)| (links.nodes.id(node), links.edges.id(edge))).unzip();
    Bipartition::OddCycle { nodes, edges }
}
