//! The check of a largest matching in any graph.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;

use super::refusal::{Refusal, UNKNOWN};
use crate::GeneralGraph;

/// Checks that `edges` share no node, and that `barrier` forces as many nodes to stay single as they leave.
/// Returns their number.
///
/// # Errors
///
/// The first fault found.
///
/// ```
/// let star = flow::GeneralGraph::from_edges(4, [(0, 1), (0, 2), (0, 3)])?;
/// let best = star.max_matching()?;
/// assert_eq!(flow::check::maximum_matching(&star, best.pairs().map(|pair| pair.edge), best.barrier()), Ok(1));
/// assert!(flow::check::maximum_matching(&star, [0], []).is_err());
/// # Ok::<(), flow::Error>(())
/// ```
pub fn maximum_matching<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    graph: &GeneralGraph<N, E>,
    edges: impl IntoIterator<Item = E>,
    barrier: impl IntoIterator<Item = N>,
) -> Result<usize, Refusal<N, E>> {
    let links = &*graph.links;
    let mut is_matched = vec![false; links.node_count];
    let mut size = 0;
    for edge in edges {
        let number = links.edges.number(edge, links.ends.len()).ok_or(Refusal::Edge(edge, UNKNOWN))?;
        for node in links.ends[number] {
            if std::mem::replace(&mut is_matched[node as usize], true) {
                return Err(Refusal::Node(links.nodes.id(node as usize), "is matched twice"));
            }
        }
        size += 1;
    }

    let mut in_barrier = vec![false; links.node_count];
    for node in barrier {
        in_barrier[links.nodes.number(node, links.node_count).ok_or(Refusal::Node(node, UNKNOWN))?] = true;
    }
    let mut parts = UnionFind::new(links.node_count);
    for &[a, b] in &links.ends {
        if !in_barrier[a as usize] && !in_barrier[b as usize] {
            parts.union(a, b);
        }
    }
    // A pair has an end in the barrier, or lies within one part.
    let mut part_sizes = vec![0u32; links.node_count];
    let mut bound = 0;
    for (node, &in_barrier) in (0..).zip(&in_barrier) {
        if in_barrier {
            bound += 1;
        } else {
            part_sizes[parts.find_mut(node) as usize] += 1;
        }
    }
    bound += part_sizes.iter().map(|&nodes| nodes as usize / 2).sum::<usize>();
    if bound == size { Ok(size) } else { Err(Refusal::Unproved("the barrier allows a larger matching")) }
}
