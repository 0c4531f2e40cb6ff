//! Max-flow again and again, while capacities change and edges are added.

mod kept;
mod lists;

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use base::memory::collected;

use self::kept::Kept;
use super::network::Network;
use crate::error::Fault;
use crate::options::Meter;
use crate::shape::Arcs;
use crate::{Amount, Capacity, Error, Flow, Options};

/// A [`Network`] that keeps its residual graph and its search trees, so that a small edit needs little work.
///
/// A solve gives the value and the minimum cut with the smallest source side, and [`flow`](Self::flow) their proof.
///
/// Every solve is a fresh one if the network has lower bounds or node capacities, if the value is 2⁹⁴ or more, or if
/// it is a float zero. With floats the value may be too low by E parts in 2⁷⁴, before it is rounded to `f64`.
///
/// ```
/// let mut network = flow::Network::with_nodes(3);
/// network.add_edge(0, 1, 5)?;
/// let narrow = network.add_edge(1, 2, 3)?;
/// let mut solver = network.incremental(0, 2)?;
/// assert_eq!((solver.solve()?, solver.is_on_source_side(1)), (3, Some(true)));
/// solver.set_capacity(narrow, 7)?;
/// assert_eq!((solver.solve()?, solver.is_on_source_side(1)), (5, Some(false)));
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Clone)]
pub struct IncrementalFlow<A = i128, N = usize, E = usize> {
    network: Network<A, N, E>,
    source: N,
    sink: N,
    /// The numbers of the source and the sink.
    terminals: [u32; 2],
    kept: Option<Kept<A>>,
    sides: Sides,
}

/// Where the last solve's cut is.
#[derive(Clone)]
enum Sides {
    Unknown,
    InTrees,
    Listed(Vec<bool>),
}

impl<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash> Network<A, N, E> {
    /// A solver for edits to a copy of this network, in O(V + E). It has solved nothing yet.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownNode`] or [`Error::SourceIsSink`].
    pub fn incremental(&self, source: N, sink: N) -> Result<IncrementalFlow<A, N, E>, Error<N, E>> {
        let (sources, sinks) = self.terminals(&[source], &[sink])?;
        let mut network = self.clone();
        // The copy is made now, so that the first edit is as quick as the others.
        Arc::make_mut(&mut network.shape);
        let terminals = [sources[0], sinks[0]];
        Ok(IncrementalFlow { network, source, sink, terminals, kept: None, sides: Sides::Unknown })
    }
}

impl<A: Amount> IncrementalFlow<A> {
    /// Adds a directed edge and returns its id. Amortised O(1).
    ///
    /// # Errors
    ///
    /// As [`Network::add_edge`].
    pub fn add_edge(
        &mut self,
        from: usize,
        to: usize,
        capacity: impl Capacity<Amount = A>,
    ) -> Result<usize, Error> {
        let edge = self.network.add_edge(from, to, capacity)?;
        self.follow(|kept, arcs| kept.add_arc(arcs, edge));
        Ok(edge)
    }
}

impl<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash> IncrementalFlow<A, N, E> {
    /// The network with all edits so far.
    pub fn network(&self) -> &Network<A, N, E> {
        &self.network
    }

    /// Raises or lowers an edge's capacity, also to or from infinity. Amortised O(1).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownEdge`], [`Error::BadCapacity`], or [`Error::BadLowerBound`] if the edge must carry more.
    pub fn set_capacity(&mut self, edge: E, capacity: impl Capacity<Amount = A>) -> Result<(), Error<N, E>> {
        let shape = &*self.network.shape;
        let number = shape.edge_number(edge).ok_or(Error::UnknownEdge(edge))?;
        let capacity = capacity.encode().ok_or(Error::BadCapacity(edge))?;
        if capacity < shape.arcs.lower.get_or_zero(number) {
            return Err(Error::BadLowerBound(edge));
        }
        for arc in shape.arcs_of(number) {
            let capacities = &mut Arc::make_mut(&mut self.network.shape).arcs.capacity;
            let before = capacities.get(arc);
            capacities.set(arc, capacity)?;
            self.follow(|kept, arcs| kept.update_arc(arcs, arc, before));
        }
        Ok(())
    }

    /// Repeats an edit in the residual graph. If that fails the graph is dropped, and the next solve builds another.
    fn follow(&mut self, edit: impl FnOnce(&mut Kept<A>, &Arcs) -> Result<(), Fault>) {
        self.sides = Sides::Unknown;
        self.kept.take_if(|kept| edit(kept, &self.network.shape.arcs).is_err() || kept.is_outdated());
    }

    /// Chooses the deadline for later solves, and the engine for fresh ones.
    pub fn set_options(&mut self, options: Options) {
        self.network.set_options(options);
    }

    /// The value of a greatest flow. The first solve is a fresh one. A later one searches outward from the edits, and
    /// starts afresh if that takes more than a few passes over the network.
    ///
    /// # Errors
    ///
    /// As [`Network::max_flow`]. The solver stays usable, and its next solve is a fresh one.
    pub fn solve(&mut self) -> Result<A, Error<N, E>> {
        self.sides = Sides::Unknown;
        let mut meter = Meter::new(self.network.options);
        if let Some(kept) = self.kept.take()
            && let Some(value) = self.resume(kept, &mut meter)?
        {
            return Ok(value);
        }
        let fresh = self.flow()?;
        let arcs = &self.network.shape.arcs;
        let sides = collected((0..arcs.node_count).map(|node| fresh.is_with_source(node)))?;
        if arcs.lower.is_empty() && self.network.node_capacities.is_empty() {
            let (flows, exponent) = fresh.units();
            let kept =
                Kept::new(arcs, self.terminals, fresh.value(), |arc| flows.get(arc), exponent, &mut meter)?;
            self.resume(kept, &mut meter)?;
        }
        self.sides = Sides::Listed(sides);
        Ok(fresh.value())
    }

    /// A greatest flow with all edits so far, which the [check](crate::check::max_flow) takes as proof of the cut. It
    /// costs a fresh solve, because the kept graph leaves flow stranded where a capacity fell.
    ///
    /// # Errors
    ///
    /// As [`Network::max_flow`].
    pub fn flow(&self) -> Result<Flow<A, N, E>, Error<N, E>> {
        self.network.max_flow(self.source, self.sink)
    }

    /// Keeps the residual graph if it yields the value.
    fn resume(&mut self, mut kept: Kept<A>, meter: &mut Meter) -> Result<Option<A>, Fault> {
        let value = kept.solve(meter)?;
        if value.is_some() {
            (self.kept, self.sides) = (Some(kept), Sides::InTrees);
        }
        Ok(value)
    }

    /// Whether a node is on the source's side of the cut. `None` if there is no such node, or if no solve has
    /// succeeded since the last edit. O(1), after O(V) on the first call.
    pub fn is_on_source_side(&self, node: N) -> Option<bool> {
        let node = self.network.shape.node_number(node)?;
        match &self.sides {
            Sides::Unknown => None,
            Sides::InTrees => self.kept.as_ref().map(|kept| kept.is_with_source(node as u32)),
            Sides::Listed(sides) => Some(sides[node]),
        }
    }
}

impl<A, N: fmt::Debug, E> fmt::Debug for IncrementalFlow<A, N, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IncrementalFlow")
            .field("source", &self.source)
            .field("sink", &self.sink)
            .finish_non_exhaustive()
    }
}
