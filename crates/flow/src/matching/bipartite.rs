//! A bipartite graph as the caller states it.

use std::hash::Hash;
use std::sync::Arc;

use base::Lists;
use base::memory::{MAX_ITEMS, collected, push};
use petgraph::visit::EdgeRef;

use super::adjacency::Adjacency;
use super::diagonals::Positions;
use super::engines;
use super::result::Matching;
use super::sides::{Pair, Sides};
use super::weighted::{self, Aim, WeightedMatching};
use crate::column::Column;
use crate::error::Fault;
use crate::ids::Ids;
use crate::number::stated;
use crate::options::Meter;
use crate::{Cost, Error, FlowGraph, Options, import};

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
    positions: Option<Arc<Positions>>,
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

    /// Tells where the left and the right nodes lie along a line, such as the cells of a board in reading order.
    ///
    /// If the ends of the edges are at most eight different distances apart, [`max_matching`](Self::max_matching)
    /// is then several times as fast on a large graph. Otherwise this has no effect. O(V).
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] unless each list rises strictly, and has a position for each node of its side.
    ///
    /// ```
    /// // Dominoes on a strip of four cells, where the even ones are left.
    /// let mut graph = flow::Bipartite::from_edges(2, 2, [(0, 0), (1, 0), (1, 1)])?;
    /// graph.set_positions(vec![0, 2], vec![1, 3])?;
    /// assert_eq!(graph.max_matching()?.len(), 2);
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn set_positions(&mut self, left: Vec<u32>, right: Vec<u32>) -> Result<(), Error> {
        let (left_count, right_count, _) = self.counts();
        let fits = |list: &[u32], count| list.len() == count && list.is_sorted_by(|a, b| a < b);
        if !fits(&left, left_count) || !fits(&right, right_count) {
            return Err(Error::Malformed("each node needs a position, above that of the node before it"));
        }
        self.positions = Some(Arc::new(Positions { left, right }));
        Ok(())
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Bipartite<N, E> {
    fn new(adjacency: Adjacency, order: Option<Vec<u32>>, nodes: Ids<N>, edges: Ids<E>) -> Self {
        let sides = Sides::new(adjacency, order, nodes, edges);
        Bipartite { sides: Arc::new(sides), positions: None, options: Options::default() }
    }

    fn grouped(
        left_count: usize,
        right_count: usize,
        lefts: &[u32],
        rights: Vec<u32>,
        nodes: Ids<N>,
        edges: Ids<E>,
    ) -> Result<Self, Fault> {
        let (offsets, items) = Lists::positions(left_count, lefts)?.into_parts();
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
    pub(super) fn with_weights<G, W: Cost>(
        graph: G,
        is_left: impl FnMut(N) -> bool,
        mut weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<(Self, Column), Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        let mut weights = Column::default();
        let bipartite =
            Bipartite::import(graph, is_left, |edge| Ok(weights.push(stated(weight(edge), edge.id())?)?))?;
        let by_slot = (0..weights.len()).map(|slot| weights.get(bipartite.sides.edge_number(slot)));
        let by_slot = Column::from_values(by_slot)?;
        Ok((bipartite, by_slot))
    }

    fn import<G>(
        graph: G,
        mut is_left: impl FnMut(N) -> bool,
        mut visit: impl FnMut(G::EdgeRef) -> Result<(), Error<N, E>>,
    ) -> Result<Self, Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        let (mut nodes, mut right_nodes) = (import::nodes_of(graph)?, Vec::new());
        right_nodes.try_reserve_exact(nodes.len())?;
        right_nodes.extend(nodes.extract_if(.., |node| !is_left(*node)));
        let (left_count, right_count) = (nodes.len(), right_nodes.len());
        nodes.extend(right_nodes);

        let (mut lefts, mut rights) = (Vec::new(), Vec::new());
        let edges = import::for_each_edge(graph, &nodes, |from, to, edge| {
            let (left, right) = (from.min(to), from.max(to));
            if left as usize >= left_count || (right as usize) < left_count {
                return Err(Error::SameSide(edge.id()));
            }
            push(&mut lefts, left)?;
            push(&mut rights, right - left_count as u32)?;
            visit(edge)
        })?;
        Ok(Bipartite::grouped(left_count, right_count, &lefts, rights, Ids::listed(nodes), edges)?)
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
        let positions = self.positions.as_deref();
        let state = engines::solve(&self.sides.adjacency, positions, self.options.algorithm, &mut meter)?;
        Ok(Matching::new(self.sides.clone(), state, meter.into_engines()))
    }

    /// Finds a heaviest matching; see [`heaviest_matching`](crate::heaviest_matching).
    ///
    /// # Errors
    ///
    /// As [`max_matching`](Self::max_matching), [`Error::BadCost`] and [`Error::Overflow`].
    pub fn heaviest_matching<W: Cost>(
        &self,
        weight: impl FnMut(E) -> W,
    ) -> Result<WeightedMatching<N, E, W::Total>, Error<N, E>> {
        weighted::solve(&self.sides, self.by_slot(weight)?, Aim::Heaviest, self.options)
    }

    /// Finds the cheapest of the largest matchings; see
    /// [`cheapest_largest_matching`](crate::cheapest_largest_matching).
    ///
    /// # Errors
    ///
    /// As [`max_matching`](Self::max_matching), [`Error::BadCost`] and [`Error::Overflow`].
    pub fn cheapest_largest_matching<W: Cost>(
        &self,
        cost: impl FnMut(E) -> W,
    ) -> Result<WeightedMatching<N, E, W::Total>, Error<N, E>> {
        weighted::solve(&self.sides, self.by_slot(cost)?, Aim::CheapestLargest, self.options)
    }

    fn by_slot<W: Cost>(&self, mut weight: impl FnMut(E) -> W) -> Result<Column, Error<N, E>> {
        let mut weights = Column::default();
        for slot in 0..self.sides.adjacency.targets.len() {
            let edge = self.sides.edge(slot);
            weights.push(stated(weight(edge), edge)?)?;
        }
        Ok(weights)
    }
}
