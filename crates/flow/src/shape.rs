//! A network's arcs as plain arrays, and the caller's names for them.

use std::hash::Hash;
use std::ops::Range;

use base::memory::{MAX_ITEMS, push};
use petgraph::visit::EdgeRef;

use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::ids::Ids;
use crate::import::{self, FlowGraph, GraphError};
use crate::{Amount, Capacity, Error, Limit};

/// An edge of a network, as it was stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edge<A, N, E> {
    /// Its id.
    pub id: E,
    /// Its tail, or either end if it is undirected.
    pub from: N,
    /// Its other end.
    pub to: N,
    /// The least that it must carry.
    pub lower: A,
    /// The most that it may carry.
    pub capacity: Limit<A>,
    /// The cost of a unit; 0 in a network without costs.
    pub cost: i128,
}

/// The flow on one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EdgeFlow<A, N, E> {
    /// The edge.
    pub edge: E,
    /// The end that the flow leaves. On an undirected edge it may be either end.
    pub from: N,
    /// The end that the flow enters.
    pub to: N,
    /// How much flows; never negative.
    pub amount: A,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Arcs {
    pub(crate) node_count: usize,
    pub(crate) tails: Vec<u32>,
    pub(crate) heads: Vec<u32>,
    pub(crate) capacity: Column,
    /// Ends after the last arc that has a lower bound.
    pub(crate) lower: Column,
}

impl Arcs {
    pub(crate) fn with_nodes(node_count: usize) -> Self {
        Arcs { node_count, ..Arcs::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.tails.len()
    }

    #[inline]
    pub(crate) fn add(&mut self, tail: u32, head: u32, capacity: i128) -> Result<(), Fault> {
        // Arc numbers, doubled for the reverse arcs, must fit in 31 bits.
        if self.len() >= 1 << 30 {
            return Err(Fault::TooLarge);
        }
        push(&mut self.tails, tail)?;
        push(&mut self.heads, head)?;
        self.capacity.push(capacity)
    }

    pub(crate) fn ends(&self) -> impl ExactSizeIterator<Item = (u32, u32)> + '_ {
        self.tails.iter().copied().zip(self.heads.iter().copied())
    }

    /// How much more the arc can take when it carries `flow`.
    #[inline]
    pub(crate) fn room(&self, arc: usize, flow: i128) -> i128 {
        let capacity = self.capacity.get(arc);
        if capacity == INFINITE { INFINITE } else { capacity - flow }
    }
}

/// The caller's ids. An undirected edge number e is the two opposite arcs 2e and 2e + 1.
#[derive(Clone, Debug)]
pub(crate) struct Names<N, E> {
    pub(crate) nodes: Ids<N>,
    pub(crate) edges: Ids<E>,
    pub(crate) undirected: bool,
}

/// What a max-flow and a min-cost network have in common.
#[derive(Clone, Debug)]
pub(crate) struct Shape<N, E> {
    pub(crate) names: Names<N, E>,
    pub(crate) arcs: Arcs,
}

impl Shape<usize, usize> {
    pub(crate) fn with_nodes(count: usize) -> Self {
        let names = Names { nodes: Ids::counted(), edges: Ids::counted(), undirected: false };
        Shape { names, arcs: Arcs::with_nodes(count) }
    }

    pub(crate) fn add_node(&mut self) -> usize {
        let node = self.arcs.node_count;
        self.arcs.node_count = node.saturating_add(1);
        node
    }

    #[inline]
    pub(crate) fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        capacity: impl Capacity,
    ) -> Result<usize, Error> {
        let edge = self.arcs.len();
        if from.max(to) >= self.arcs.node_count {
            return Err(Error::UnknownNode(from.max(to)));
        }
        if edge.max(from).max(to) >= MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        let capacity = capacity.encode().ok_or(Error::BadCapacity(edge))?;
        self.arcs.add(from as u32, to as u32, capacity)?;
        Ok(edge)
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Shape<N, E> {
    /// `capacity` is called once for each edge, in the order of the edge numbers.
    pub(crate) fn from_graph<G, C: Capacity>(
        graph: G,
        mut capacity: impl FnMut(G::EdgeRef) -> Result<C, GraphError<G>>,
    ) -> Result<Self, Error<N, E>>
    where
        G: FlowGraph<NodeId = N, EdgeId = E>,
    {
        let nodes = import::nodes_of(graph)?;
        let undirected = !graph.is_directed();
        let mut arcs = Arcs::with_nodes(nodes.len());
        let edges = import::for_each_edge(graph, &nodes, |from, to, edge| {
            let capacity = capacity(edge)?.encode().ok_or(Error::BadCapacity(edge.id()))?;
            arcs.add(from, to, capacity)?;
            if undirected {
                arcs.add(to, from, capacity)?;
            }
            Ok(())
        })?;
        Ok(Shape { names: Names { nodes: Ids::listed(nodes), edges, undirected }, arcs })
    }

    pub(crate) fn node_count(&self) -> Result<usize, Fault> {
        Some(self.arcs.node_count).filter(|&count| count <= MAX_ITEMS).ok_or(Fault::TooLarge)
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.arcs.len() >> usize::from(self.names.undirected)
    }

    #[inline]
    pub(crate) fn node(&self, number: u32) -> N {
        self.names.nodes.id(number as usize)
    }

    pub(crate) fn edge_of_arc(&self, arc: usize) -> E {
        self.names.edges.id(arc >> usize::from(self.names.undirected))
    }

    #[inline]
    pub(crate) fn node_number(&self, node: N) -> Option<usize> {
        self.names.nodes.number(node, self.arcs.node_count)
    }

    #[inline]
    pub(crate) fn edge_number(&self, edge: E) -> Option<usize> {
        self.names.edges.number(edge, self.edge_count())
    }

    /// The one or two arcs of an edge number.
    pub(crate) fn arcs_of(&self, number: usize) -> Range<usize> {
        if self.names.undirected { 2 * number..2 * number + 2 } else { number..number + 1 }
    }

    pub(crate) fn set_lower_bound(&mut self, edge: E, lower: impl Capacity) -> Result<(), Error<N, E>> {
        let arc = self.edge_number(edge).ok_or(Error::UnknownEdge(edge))?;
        let lower = lower.encode().filter(|&lower| lower != INFINITE).ok_or(Error::BadLowerBound(edge))?;
        if lower == 0 && arc >= self.arcs.lower.len() {
            Ok(())
        } else if self.names.undirected {
            Err(Error::Undirected(edge))
        } else if lower > self.arcs.capacity.get(arc) {
            Err(Error::BadLowerBound(edge))
        } else {
            Ok(self.arcs.lower.set(arc, lower)?)
        }
    }

    /// `cost` is by arc.
    pub(crate) fn edges<A: Amount>(
        &self,
        cost: impl Fn(usize) -> i128,
    ) -> impl ExactSizeIterator<Item = Edge<A, N, E>> {
        (0..self.arcs.len()).step_by(1 + usize::from(self.names.undirected)).map(move |arc| Edge {
            id: self.edge_of_arc(arc),
            from: self.node(self.arcs.tails[arc]),
            to: self.node(self.arcs.heads[arc]),
            lower: A::from_bits(self.arcs.lower.get_or_zero(arc)),
            capacity: match self.arcs.capacity.get(arc) {
                INFINITE => Limit::Infinite,
                capacity => Limit::Finite(A::from_bits(capacity)),
            },
            cost: cost(arc),
        })
    }

    /// The net flow on an edge, given the flow on each arc.
    #[inline]
    pub(crate) fn edge_flow<A>(
        &self,
        edge: usize,
        flows: &Column,
        decode: impl Fn(i128) -> A,
    ) -> EdgeFlow<A, N, E> {
        let (arc, units) = if self.names.undirected {
            let net = flows.get(2 * edge) - flows.get(2 * edge + 1);
            (2 * edge + usize::from(net < 0), net.abs())
        } else {
            (edge, flows.get(edge))
        };
        let (from, to) = (self.node(self.arcs.tails[arc]), self.node(self.arcs.heads[arc]));
        EdgeFlow { edge: self.names.edges.id(edge), from, to, amount: decode(units) }
    }
}
