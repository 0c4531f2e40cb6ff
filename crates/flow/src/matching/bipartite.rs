//! A bipartite graph as adjacency arrays, and the caller's names for its nodes and edges.

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use petgraph::visit::EdgeRef;

use super::result::{Matching, Pair};
use super::{WeightedMatching, engines};
use crate::column::Column;
use crate::error::Fault;
use crate::ids::Ids;
use crate::memory::{Groups, MAX_ITEMS, accumulate, collected, filled, push};
use crate::options::Meter;
use crate::{Error, FlowGraph, Integer, Options, import};

/// The neighbours of each node of one side. An edge's place in `targets` is its slot.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    pub(crate) offsets: Vec<u32>,
    pub(crate) targets: Vec<u32>,
    pub(crate) right_count: usize,
}

impl Adjacency {
    pub(crate) fn left_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn slots(&self, left: u32) -> Range<usize> {
        self.offsets[left as usize] as usize..self.offsets[left as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn of(&self, left: u32) -> &[u32] {
        &self.targets[self.slots(left)]
    }

    /// The same edges from the right side, without those of the left nodes that `keep` refuses.
    pub(super) fn transposed(
        &self,
        keep: impl Fn(u32) -> bool,
        meter: &mut Meter,
    ) -> Result<Adjacency, Fault> {
        let kept = || (0..self.left_count() as u32).filter(|&left| keep(left));
        let mut offsets = filled(self.right_count + 2, 0u32)?;
        for left in kept() {
            meter.spend(self.of(left).len())?;
            self.of(left).iter().for_each(|&right| offsets[right as usize + 2] += 1);
        }
        accumulate(&mut offsets);
        let mut targets = filled(offsets[self.right_count + 1] as usize, 0)?;
        for left in kept() {
            meter.spend(self.of(left).len())?;
            for &right in self.of(left) {
                let next = &mut offsets[right as usize + 1];
                targets[*next as usize] = left;
                *next += 1;
            }
        }
        offsets.pop();
        Ok(Adjacency { offsets, targets, right_count: self.left_count() })
    }
}

/// Left nodes have the numbers from 0, and right nodes follow them.
#[derive(Debug)]
pub(crate) struct Sides<N, E> {
    pub(crate) adjacency: Adjacency,
    nodes: Ids<N>,
    edges: Ids<E>,
    /// The number of the edge in each slot, unless the two are the same.
    order: Option<Vec<u32>>,
    /// The inverse of `order`, built on first use.
    slots: OnceLock<Vec<u32>>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Sides<N, E> {
    pub(crate) fn node_count(&self) -> usize {
        self.adjacency.left_count() + self.adjacency.right_count
    }

    #[inline]
    pub(crate) fn node(&self, number: usize) -> N {
        self.nodes.id(number)
    }

    #[inline]
    pub(crate) fn node_number(&self, node: N) -> Option<usize> {
        self.nodes.number(node, self.node_count())
    }

    #[inline]
    pub(crate) fn edge_number(&self, slot: usize) -> usize {
        self.order.as_ref().map_or(slot, |order| order[slot] as usize)
    }

    #[inline]
    pub(crate) fn edge(&self, slot: usize) -> E {
        self.edges.id(self.edge_number(slot))
    }

    pub(crate) fn slot(&self, edge: E) -> Option<usize> {
        let number = self.edges.number(edge, self.adjacency.targets.len())?;
        let Some(order) = &self.order else { return Some(number) };
        let slots = self.slots.get_or_init(|| {
            let mut slots = vec![0; order.len()];
            order.iter().zip(0..).for_each(|(&number, slot)| slots[number as usize] = slot);
            slots
        });
        Some(slots[number] as usize)
    }

    #[inline]
    pub(super) fn pair(&self, left: u32, slot: usize) -> Pair<N, E> {
        let right = self.adjacency.left_count() + self.adjacency.targets[slot] as usize;
        Pair { left: self.node(left as usize), right: self.node(right), edge: self.edge(slot) }
    }
}

/// A bipartite graph, from plain arrays or copied from a petgraph graph.
///
/// With plain arrays, left node i has the id i, and right node j the id `left_count` + j.
///
/// ```
/// let graph = flow::Bipartite::from_edges(2, 2, [(0, 0), (0, 1), (1, 0)])?;
/// let matched: Vec<_> = graph.max_matching()?.pairs().map(|pair| (pair.left, pair.right, pair.edge)).collect();
/// assert_eq!(matched, [(0, 3, 1), (1, 2, 2)]);
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bipartite<N = usize, E = usize> {
    /// Shared with results, so that solving copies nothing.
    pub(crate) sides: Arc<Sides<N, E>>,
    pub(super) options: Options,
}

impl Bipartite {
    /// Takes (left, right) pairs, each side counted from 0. An edge's id is its position. O(V + E).
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] if an end is not below its side's count.
    pub fn from_edges(
        left_count: usize,
        right_count: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        if left_count.max(right_count) > MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        let (mut lefts, mut rights) = (Vec::new(), Vec::new());
        for (left, right) in edges {
            if left >= left_count || right >= right_count {
                return Err(Error::Malformed("an edge's end is not below the count of its side"));
            }
            if lefts.len() == MAX_ITEMS {
                return Err(Error::TooLarge);
            }
            push(&mut lefts, left as u32)?;
            push(&mut rights, right as u32)?;
        }
        Ok(Bipartite::grouped(left_count, right_count, &lefts, rights, Ids::counted(), Ids::counted())?)
    }

    /// Takes compressed rows without copying them: left node i has the right neighbours
    /// `targets[offsets[i]..offsets[i + 1]]`. An edge's id is its position in `targets`. O(V + E).
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] if the arrays do not fit together.
    ///
    /// ```
    /// let graph = flow::Bipartite::from_adjacency(vec![0, 2, 3], vec![0, 1, 0], 2)?;
    /// assert_eq!(graph.max_matching()?.len(), 2);
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn from_adjacency(offsets: Vec<u32>, targets: Vec<u32>, right_count: usize) -> Result<Self, Error> {
        if offsets.len().saturating_sub(1).max(targets.len()).max(right_count) > MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        if offsets.first() != Some(&0)
            || offsets.last() != Some(&(targets.len() as u32))
            || !offsets.is_sorted()
        {
            return Err(Error::Malformed("the offsets must rise from 0 to the number of targets"));
        }
        if targets.iter().copied().max().is_some_and(|target| target as usize >= right_count) {
            return Err(Error::Malformed("a target is not below the count of right nodes"));
        }
        Ok(Bipartite::new(Adjacency { offsets, targets, right_count }, None, Ids::counted(), Ids::counted()))
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Bipartite<N, E> {
    fn new(adjacency: Adjacency, order: Option<Vec<u32>>, nodes: Ids<N>, edges: Ids<E>) -> Self {
        let sides = Sides { adjacency, nodes, edges, order, slots: OnceLock::new() };
        Bipartite { sides: Arc::new(sides), options: Options::default() }
    }

    fn grouped(
        left_count: usize,
        right_count: usize,
        lefts: &[u32],
        rights: Vec<u32>,
        nodes: Ids<N>,
        edges: Ids<E>,
    ) -> Result<Self, Fault> {
        let Groups { offsets, items } = Groups::new(left_count, lefts)?;
        let (targets, order) = if lefts.is_sorted() {
            (rights, None)
        } else {
            (collected(items.iter().map(|&edge| rights[edge as usize]))?, Some(items))
        };
        Ok(Bipartite::new(Adjacency { offsets, targets, right_count }, order, nodes, edges))
    }

    /// Copies a petgraph graph, in O(V + E). Edge direction is ignored.
    ///
    /// # Errors
    ///
    /// [`Error::SameSide`] names the first edge whose ends `is_left` puts together.
    pub fn from_graph<G>(graph: G, is_left: impl FnMut(N) -> bool) -> Result<Self, Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        Bipartite::import(graph, is_left, |_| Ok(()))
    }

    /// Also returns the weight in each slot.
    pub(super) fn with_weights<G, W: Integer>(
        graph: G,
        is_left: impl FnMut(N) -> bool,
        mut weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<(Self, Column), Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        let mut weights = Column::default();
        let bipartite = Bipartite::import(graph, is_left, |edge| {
            weights.push(weight(edge).widen().ok_or(Fault::Overflow)?)
        })?;
        let by_slot = (0..weights.len()).map(|slot| weights.get(bipartite.sides.edge_number(slot)));
        let by_slot = Column::from_values(by_slot)?;
        Ok((bipartite, by_slot))
    }

    fn import<G>(
        graph: G,
        mut is_left: impl FnMut(N) -> bool,
        mut visit: impl FnMut(G::EdgeRef) -> Result<(), Fault>,
    ) -> Result<Self, Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        let (mut nodes, mut right_nodes) = (import::nodes_of(graph)?, Vec::new());
        right_nodes.try_reserve_exact(nodes.len()).map_err(|_| Fault::OutOfMemory)?;
        right_nodes.extend(nodes.extract_if(.., |node| !is_left(*node)));
        let (left_count, right_count) = (nodes.len(), right_nodes.len());
        nodes.extend(right_nodes);

        let (mut lefts, mut rights, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        import::for_each_edge(graph, &nodes, |from, to, edge| {
            let (left, right) = (from.min(to), from.max(to));
            if left as usize >= left_count || (right as usize) < left_count {
                return Err(Error::SameSide(edge.id()));
            }
            if edges.len() == MAX_ITEMS {
                return Err(Error::TooLarge);
            }
            push(&mut lefts, left)?;
            push(&mut rights, right - left_count as u32)?;
            push(&mut edges, edge.id())?;
            Ok(visit(edge)?)
        })?;
        Ok(Bipartite::grouped(
            left_count,
            right_count,
            &lefts,
            rights,
            Ids::listed(nodes),
            Ids::listed(edges),
        )?)
    }

    /// The number of left nodes, of right nodes and of edges.
    pub fn counts(&self) -> (usize, usize, usize) {
        let graph = &self.sides.adjacency;
        (graph.left_count(), graph.right_count, graph.targets.len())
    }

    /// The edges, in the order of their left nodes.
    pub fn edges(&self) -> impl Iterator<Item = Pair<N, E>> + '_ {
        let graph = &self.sides.adjacency;
        (0..graph.left_count() as u32)
            .flat_map(move |left| graph.slots(left).map(move |slot| self.sides.pair(left, slot)))
    }

    /// Chooses the engine and the deadline for later solves.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Finds a largest matching; see [`bipartite_matching`](crate::bipartite_matching).
    ///
    /// # Errors
    ///
    /// Only those of [`Options`], and [`Error::OutOfMemory`].
    pub fn max_matching(&self) -> Result<Matching<N, E>, Error<N, E>> {
        let mut meter = Meter::new(self.options);
        let state = engines::solve(&self.sides.adjacency, self.options.algorithm, &mut meter)?;
        Ok(Matching::new(self.sides.clone(), state, meter.into_engines()))
    }

    /// Finds a heaviest matching; see [`heaviest_matching`](crate::heaviest_matching).
    ///
    /// # Errors
    ///
    /// As [`max_matching`](Self::max_matching), and [`Error::Overflow`].
    pub fn heaviest_matching<W: Integer>(
        &self,
        weight: impl FnMut(E) -> W,
    ) -> Result<WeightedMatching<N, E>, Error<N, E>> {
        self.weighted(&self.by_slot(weight)?, false)
    }

    /// Finds the cheapest of the largest matchings; see
    /// [`cheapest_largest_matching`](crate::cheapest_largest_matching).
    ///
    /// # Errors
    ///
    /// As [`max_matching`](Self::max_matching), and [`Error::Overflow`].
    pub fn cheapest_largest_matching<W: Integer>(
        &self,
        cost: impl FnMut(E) -> W,
    ) -> Result<WeightedMatching<N, E>, Error<N, E>> {
        self.weighted(&self.by_slot(cost)?, true)
    }

    fn by_slot<W: Integer>(&self, mut weight: impl FnMut(E) -> W) -> Result<Column, Fault> {
        let mut weights = Column::default();
        for slot in 0..self.sides.adjacency.targets.len() {
            weights.push(weight(self.sides.edge(slot)).widen().ok_or(Fault::Overflow)?)?;
        }
        Ok(weights)
    }
}
