//! What all largest matchings of a graph have in common, read from one of them.

use std::hash::Hash;

use base::memory::NONE;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::result::Matching;
use super::sides::Pair;

/// How many of the largest matchings hold an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Usage {
    /// Every one.
    Always,
    /// Some, but not all.
    Sometimes,
    /// None.
    Never,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Matching<N, E> {
    /// Why some left node stays single: a set of left nodes, and all their neighbours, which are one fewer
    /// (Hall, 1935). `None` if every left node is matched. O(V + E).
    ///
    /// ```
    /// let graph = flow::Bipartite::from_edges(3, 3, [(0, 0), (1, 0), (2, 1), (2, 2)])?;
    /// assert_eq!(graph.max_matching()?.hall_violator(), Some((vec![0, 1], vec![3])));
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn hall_violator(&self) -> Option<(Vec<N>, Vec<N>)> {
        let (graph, state) = (&self.sides.adjacency, &self.state);
        let mut lefts = vec![state.left_mate.iter().position(|&mate| mate == NONE)? as u32];
        let mut seen = vec![false; graph.right_count];
        let mut done = 0;
        while let Some(&left) = lefts.get(done) {
            done += 1;
            for &right in graph.of(left) {
                // The matching is largest, so every node that is reached has a mate.
                if !std::mem::replace(&mut seen[right as usize], true) {
                    lefts.push(state.right[right as usize].mate);
                }
            }
        }
        lefts.sort_unstable();
        let rights = (0..seen.len()).filter(|&right| seen[right]).map(|right| graph.left_count() + right);
        let lefts = lefts.into_iter().map(|left| self.sides.node(left as usize));
        Some((lefts.collect(), rights.map(|number| self.sides.node(number)).collect()))
    }

    /// Every edge, and whether it is in all, some or none of the largest matchings. O(V + E).
    ///
    /// Two largest matchings differ by cycles of the residual network, so an edge can change exactly if its
    /// ends are strongly connected there.
    ///
    /// ```
    /// use flow::Usage::{Always, Never};
    ///
    /// let graph = flow::Bipartite::from_edges(2, 2, [(0, 0), (0, 1), (1, 1)])?;
    /// let usage: Vec<_> = graph.max_matching()?.edge_usage().into_iter().map(|(_, usage)| usage).collect();
    /// assert_eq!(usage, [Always, Never, Always]);
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn edge_usage(&self) -> Vec<(Pair<N, E>, Usage)> {
        let graph = &self.sides.adjacency;
        let (left_count, node_count) = (graph.left_count() as u32, self.sides.node_count() as u32);
        let (source, sink) = (node_count, node_count + 1);
        let edges = || {
            (0..left_count).flat_map(|left| {
                let matched = self.slot(left);
                graph
                    .slots(left)
                    .map(move |slot| (left, left_count + graph.targets[slot], slot, matched == Some(slot)))
            })
        };
        let arc = |from: u32, to: u32, used: bool| if used { (to, from) } else { (from, to) };
        let starts = (0..).zip(&self.state.left_mate).map(|(left, &mate)| arc(source, left, mate != NONE));
        let ends =
            (left_count..).zip(&self.state.right).map(|(right, node)| arc(right, sink, node.mate != NONE));
        let middle = edges().map(|(left, right, _, used)| arc(left, right, used));
        let residual = DiGraph::<(), ()>::from_edges(starts.chain(middle).chain(ends));

        let mut component = vec![0; residual.node_count()];
        for (number, members) in kosaraju_scc(&residual).iter().enumerate() {
            for node in members {
                component[node.index()] = number;
            }
        }
        let usage = |(left, right, slot, used): (u32, u32, usize, bool)| {
            let usage = match (component[left as usize] == component[right as usize], used) {
                (true, _) => Usage::Sometimes,
                (false, true) => Usage::Always,
                (false, false) => Usage::Never,
            };
            (self.sides.pair(left, slot), usage)
        };
        edges().map(usage).collect()
    }
}
