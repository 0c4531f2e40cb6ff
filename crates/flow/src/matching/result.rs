//! A largest matching and its cover, in the caller's ids.

use std::hash::Hash;
use std::sync::Arc;

use base::memory::NONE;

use super::sides::{Pair, Sides};
use super::state::{CLOSED, Right, State};
use crate::Algorithm;
use base::bits::{place_among, places_where};

/// A largest matching and its proof. `N` and `E` are the graph's node and edge ids.
#[derive(Clone)]
pub struct Matching<N = usize, E = usize> {
    pub(super) sides: Arc<Sides<N, E>>,
    pub(super) state: State,
    len: usize,
    engines: Vec<Algorithm>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Matching<N, E> {
    pub(super) fn new(sides: Arc<Sides<N, E>>, state: State, engines: Vec<Algorithm>) -> Self {
        let len = state.left_mate.iter().filter(|&&mate| mate != NONE).count();
        Matching { sides, state, len, engines }
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no pairs, which is so only if the graph has no edges.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The pairs, in the order of their left nodes. O(V + E) in all.
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = Pair<N, E>> + '_ {
        (0..self.state.left_mate.len() as u32)
            .filter_map(|left| Some(self.sides.pair(left, self.slot(left)?)))
    }

    /// The slot of a left node's matched edge.
    #[inline(always)]
    pub(super) fn slot(&self, left: u32) -> Option<usize> {
        let (graph, mate) = (&self.sides.adjacency, self.state.left_mate[left as usize]);
        if mate == NONE {
            return None;
        }
        // The mate is among the neighbours, so the search needs no end. Eight at a time, it seldom needs a branch.
        let first = graph.slots(left).start;
        let (chunks, rest) = graph.targets[first..].as_chunks::<8>();
        for (number, chunk) in chunks.iter().enumerate() {
            if let Some(place) = place_among(chunk, mate) {
                return Some(first + 8 * number + place);
            }
        }
        Some(first + 8 * chunks.len() + rest.iter().position(|&right| right == mate)?)
    }

    /// The node that `node` is paired with, if any. O(1), after O(V) on the first call.
    #[inline]
    pub fn mate(&self, node: N) -> Option<N> {
        let (number, left_count) = (self.sides.node_number(node)?, self.state.left_mate.len());
        let (mate, offset) = match number.checked_sub(left_count) {
            None => (self.state.left_mate[number], left_count),
            Some(right) => (self.state.right[right].mate, 0),
        };
        (mate != NONE).then(|| self.sides.node(offset + mate as usize))
    }

    /// A smallest set of nodes that touches every edge: one end of each pair, left nodes first. O(V).
    pub fn cover(&self) -> impl Iterator<Item = N> + '_ {
        self.nodes_where(true)
    }

    /// A largest set of nodes of which no two share an edge: all that are not in the cover. O(V).
    pub fn independent_set(&self) -> impl Iterator<Item = N> + '_ {
        self.nodes_where(false)
    }

    fn nodes_where(&self, covered: bool) -> impl Iterator<Item = N> + '_ {
        let State { left_mate, right, .. } = &self.state;
        let is_closed = |node: &Right| node.mark == CLOSED;
        let lefts = places_where(left_mate, move |&mate| {
            right.get(mate as usize).is_some_and(|node| !is_closed(node)) == covered
        });
        let rights =
            places_where(right, move |node| is_closed(node) == covered).map(|place| left_mate.len() + place);
        lefts.chain(rights).map(|number| self.sides.node(number))
    }

    /// The engines that ran, in order.
    pub fn engines(&self) -> &[Algorithm] {
        &self.engines
    }
}
