//! An undirected graph as the caller states it.

use std::hash::Hash;
use std::sync::Arc;

use base::memory::{MAX_ITEMS, push};

use super::bipartition::{self, Bipartition};
use super::blossom;
use super::links::Links;
use super::result::GeneralMatching;
use crate::ids::Ids;
use crate::options::Meter;
use crate::{Algorithm, Error, FlowGraph, Options, import};

/// An undirected graph that need not be bipartite, from a list of edges or copied from a petgraph graph.
///
/// ```
/// let star = flow::GeneralGraph::from_edges(4, [(0, 1), (0, 2), (0, 3)])?;
/// let best = star.max_matching()?;
/// assert_eq!((best.len(), best.barrier().collect()), (1, vec![0]));
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GeneralGraph<N = usize, E = usize> {
    /// Shared with results, so that solving copies nothing.
    pub(crate) links: Arc<Links<N, E>>,
    options: Options,
}

impl GeneralGraph {
    /// Takes edges between the nodes `0..node_count`. An edge's id is its position. O(E).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`].
    pub fn from_edges(
        node_count: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        if node_count > MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        let mut ends = Vec::new();
        for (a, b) in edges {
            if a.max(b) >= node_count {
                return Err(Error::UnknownNode(a.max(b)));
            }
            if ends.len() == MAX_ITEMS {
                return Err(Error::TooLarge);
            }
            push(&mut ends, [a as u32, b as u32])?;
        }
        let links = Links { node_count, ends, nodes: Ids::counted(), edges: Ids::counted() };
        Ok(GeneralGraph { links: Arc::new(links), options: Options::default() })
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> GeneralGraph<N, E> {
    /// Copies a petgraph graph, in O(V + E). Edge direction is ignored.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn from_graph<G: FlowGraph<NodeId = N, EdgeId = E>>(graph: G) -> Result<Self, Error<N, E>> {
        let nodes = import::nodes_of(graph)?;
        let mut ends = Vec::new();
        let edges = import::for_each_edge(graph, &nodes, |from, to, _| Ok(push(&mut ends, [from, to])?))?;
        let links = Links { node_count: nodes.len(), ends, nodes: Ids::listed(nodes), edges };
        Ok(GeneralGraph { links: Arc::new(links), options: Options::default() })
    }

    /// Sets the deadline for later solves. Only [`Algorithm::Auto`] applies.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Finds a largest matching; see [`maximum_matching`](crate::maximum_matching).
    ///
    /// # Errors
    ///
    /// Only those of [`Options`], and [`Error::OutOfMemory`].
    pub fn max_matching(&self) -> Result<GeneralMatching<N, E>, Error<N, E>> {
        if self.options.algorithm != Algorithm::Auto {
            return Err(Error::Inapplicable(self.options.algorithm));
        }
        let mut meter = Meter::new(self.options);
        let (mates, barrier) = blossom::solve(&self.links.neighbours()?, &mut meter)?;
        Ok(GeneralMatching::new(self.links.clone(), &mates, barrier)?)
    }

    /// Finds two sides or an odd cycle; see [`bipartition`](crate::bipartition()).
    ///
    /// # Errors
    ///
    /// [`Error::TimedOut`] or [`Error::OutOfMemory`].
    pub fn bipartition(&self) -> Result<Bipartition<N, E>, Error<N, E>> {
        Ok(bipartition::solve(&self.links, &mut Meter::new(self.options))?)
    }
}
