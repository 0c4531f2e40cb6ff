//! The minimum cuts between all pairs of nodes of an undirected graph.

use std::hash::Hash;

use base::memory::filled;
use petgraph::Undirected;

use super::bounds::Goal;
use super::network::Network;
use crate::ids::Ids;
use crate::{Amount, Capacity, Error, FlowGraph};

/// A tree on a graph's nodes. Removing one of its edges splits the nodes by a minimum cut between that edge's ends.
///
/// The proof of a cut between two nodes is a [`max_flow`](crate::max_flow()) between them:
/// [`check::max_flow`](crate::check::max_flow) takes that flow and the cut's side.
#[derive(Clone, Debug)]
pub struct CutTree<A = i128, N = usize> {
    nodes: Ids<N>,
    /// Node 0 is the root, and its own parent.
    parents: Vec<usize>,
    /// The capacity of the edge from each node to its parent.
    capacities: Vec<A>,
}

/// Finds a Gomory–Hu tree of an undirected graph, which holds a minimum cut for every pair of nodes, and so a global
/// minimum cut. It costs V − 1 max-flows (Gusfield, 1990), and the tree takes O(V) memory.
///
/// # Errors
///
/// As [`max_flow`](crate::max_flow()). Any edge of infinite capacity but a loop gives [`Error::Unbounded`].
///
/// ```
/// use flow::petgraph::graphmap::UnGraphMap;
///
/// let roads = UnGraphMap::<_, _>::from_edges([("a", "b", 5), ("b", "c", 4), ("c", "a", 3), ("c", "d", 2)]);
/// let tree = flow::gomory_hu_tree(&roads, |(_, _, width)| *width)?;
/// assert_eq!(tree.min_cut("a", "b"), Some((8, vec!["a"])));
/// assert_eq!(tree.global_min_cut(), Some((2, vec!["d"])));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(clippy::type_complexity, reason = "an alias would hide the ids from the reader")]
pub fn gomory_hu_tree<G: FlowGraph<EdgeType = Undirected>, C: Capacity>(
    graph: G,
    capacity: impl FnMut(G::EdgeRef) -> C,
) -> Result<CutTree<C::Amount, G::NodeId>, Error<G::NodeId, G::EdgeId>> {
    CutTree::new(&Network::from_graph(graph, capacity)?)
}

impl<A: Amount, N: Copy + Eq + Hash> CutTree<A, N> {
    fn new<E: Copy + Eq + Hash>(network: &Network<A, N, E>) -> Result<Self, Error<N, E>> {
        let count = network.node_count();
        let (mut parents, mut capacities) = (filled(count, 0)?, filled(count, A::from_bits(0))?);
        for node in 1..count {
            let parent = parents[node];
            let best = network.solve_numbered(
                &[node as u32],
                &[parent as u32],
                &network.node_capacities,
                Goal::Most,
            )?;
            for (other, above) in parents.iter_mut().enumerate() {
                if other != node && *above == parent && best.is_with_source(other) {
                    *above = node;
                }
            }
            capacities[node] = best.value();
            if best.is_with_source(parents[parent]) {
                (parents[node], parents[parent]) = (parents[parent], node);
                capacities.swap(node, parent);
            }
        }
        Ok(CutTree { nodes: network.shape.names.nodes.clone(), parents, capacities })
    }

    /// The tree's edges: two nodes, and the capacity of a minimum cut between them.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (N, N, A)> + '_ {
        let edge = |node| (self.nodes.id(node), self.nodes.id(self.parents[node]), self.capacities[node]);
        (1..self.parents.len()).map(edge)
    }

    /// The capacity of a minimum cut between two nodes, and the nodes on the side of `from`. `None` if either is
    /// unknown, or they are the same. O(V).
    pub fn min_cut(&self, from: N, to: N) -> Option<(A, Vec<N>)> {
        let count = self.parents.len();
        let (from, to) = (self.nodes.number(from, count)?, self.nodes.number(to, count)?);
        // The edges between the two are those on just one of their ways to the root.
        let mut is_between = vec![false; count];
        for node in self.way_up(from).chain(self.way_up(to)) {
            is_between[node] ^= true;
        }
        let lightest = self.lightest((1..count).filter(|&node| is_between[node]))?;
        Some(self.cut_above(lightest, from))
    }

    /// The capacity of a least cut that splits the graph in two, and the nodes on one side. `None` if there are fewer
    /// than two nodes. O(V).
    pub fn global_min_cut(&self) -> Option<(A, Vec<N>)> {
        self.lightest(1..self.parents.len()).map(|node| self.cut_above(node, node))
    }

    /// The node and its ancestors.
    fn way_up(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.parents[node]))
    }

    fn lightest(&self, nodes: impl Iterator<Item = usize>) -> Option<usize> {
        nodes.min_by_key(|&node| self.capacities[node].bits())
    }

    /// The cut at the edge from `top` to its parent, with the side that holds `member`.
    fn cut_above(&self, top: usize, member: usize) -> (A, Vec<N>) {
        let mut is_below = vec![None; self.parents.len()];
        (is_below[0], is_below[top]) = (Some(false), Some(true));
        for start in 0..self.parents.len() {
            let known = self.way_up(start).find_map(|node| is_below[node]);
            for node in self.way_up(start) {
                if is_below[node].is_some() {
                    break;
                }
                is_below[node] = known;
            }
        }
        let side = (0..self.parents.len()).filter(|&node| is_below[node] == is_below[member]);
        (self.capacities[top], side.map(|node| self.nodes.id(node)).collect())
    }
}
