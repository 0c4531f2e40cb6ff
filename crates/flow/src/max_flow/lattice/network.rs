//! The calls that state a lattice.

use std::sync::Arc;

use super::grid::{Axis, Grid};
use super::plane::Plane;
use super::result::LatticeFlow;
use super::solve::{self, Outcome};
use super::stated::{LatticeEdge, Planes, Stated};
use crate::column::INFINITE;
use crate::error::Error;
use crate::number::{Capacity, Limit};
use crate::options::{Meter, Options};

type LatticeError = Error<usize, LatticeEdge>;

/// A flow network on an image, a volume or any other box of nodes, whose edges are offsets.
///
/// Nodes are numbered in row-major order: the last axis runs fastest. The source and the sink are not among them;
/// each node has an edge from the one and an edge to the other, of capacity 0 until it is set. Capacities are
/// integers or [`Limit`]s of them. Each closure is called at once, in the order of the nodes, and its numbers are
/// kept in as few bytes as they allow.
///
/// It runs the engines of [`Network`](crate::Network) on a residual graph that has no lists of edges and keeps its
/// nodes in small blocks, which is faster and takes a fraction of the memory.
///
/// ```
/// use flow::{Lattice, Side};
///
/// // Parts a picture of 2 × 3 pixels into light and dark. Neighbours that differ cost 2.
/// let grey = [9, 8, 1, 4, 9, 0];
/// let mut lattice = Lattice::new(&[2, 3])?;
/// lattice.set_source_capacities(|pixel| grey[pixel])?;
/// lattice.set_sink_capacities(|pixel| 9 - grey[pixel])?;
/// for offset in [[0, 1], [0, -1], [1, 0], [-1, 0]] {
///     lattice.add_offset(&offset, |_from, _to| 2)?;
/// }
/// let best = lattice.max_flow()?;
/// assert_eq!(best.value(), 11);
/// assert_eq!(best.min_cut()[3..], [Side::Source, Side::Source, Side::Sink]);
/// assert_eq!(flow::check::lattice_flow(&lattice, |edge| best.flow(edge), best.min_cut()), Ok(11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lattice {
    /// Shared with results, so that solving copies nothing.
    pub(super) stated: Arc<Stated>,
    pub(super) options: Options,
}

impl Lattice {
    /// A lattice with so many nodes along each axis, such as `[rows, columns]`, and no capacity anywhere.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] if there is no axis, and [`Error::TooLarge`].
    pub fn new(sizes: &[usize]) -> Result<Self, Error<usize, LatticeEdge>> {
        Lattice::wrapped(sizes, &vec![false; sizes.len()])
    }

    /// Like [`new`](Self::new), but along each axis that `wraps`, a step past one end comes in at the other.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and [`Error::Malformed`] if the slices differ in length.
    pub fn wrapped(sizes: &[usize], wraps: &[bool]) -> Result<Self, Error<usize, LatticeEdge>> {
        if sizes.is_empty() {
            return Err(Error::Malformed("a lattice needs at least one axis"));
        }
        if sizes.len() != wraps.len() {
            return Err(Error::Malformed("`wraps` must have one entry for each axis"));
        }
        let grid = Grid::new(sizes.iter().zip(wraps).map(|(&size, &wraps)| Axis { size, wraps }).collect())?;
        let capacities = Planes { from_source: Plane::ZEROS, steps: Vec::new(), to_sink: Plane::ZEROS };
        let stated = Stated { grid, offsets: Vec::new(), capacities, node_capacities: None };
        Ok(Lattice { stated: Arc::new(stated), options: Options::default() })
    }

    /// Chooses the engine, the threads and the deadline. Later calls that set capacities watch the deadline too.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Sets the capacity of the edge from the source to each node. O(V).
    ///
    /// # Errors
    ///
    /// [`Error::BadCapacity`] for a negative one. After any error the lattice is as it was.
    pub fn set_source_capacities<C: Capacity<Amount = i128>>(
        &mut self,
        capacity: impl FnMut(usize) -> C,
    ) -> Result<(), Error<usize, LatticeEdge>> {
        let plane = self.by_node(capacity, |node| Error::BadCapacity(LatticeEdge::FromSource(node)))?;
        Arc::make_mut(&mut self.stated).capacities.from_source = plane;
        Ok(())
    }

    /// Sets the capacity of the edge from each node to the sink. O(V).
    ///
    /// # Errors
    ///
    /// As [`set_source_capacities`](Self::set_source_capacities).
    pub fn set_sink_capacities<C: Capacity<Amount = i128>>(
        &mut self,
        capacity: impl FnMut(usize) -> C,
    ) -> Result<(), Error<usize, LatticeEdge>> {
        let plane = self.by_node(capacity, |node| Error::BadCapacity(LatticeEdge::ToSink(node)))?;
        Arc::make_mut(&mut self.stated).capacities.to_sink = plane;
        Ok(())
    }

    /// Limits the flow through each node, counting what comes from the source or goes to the sink. O(V).
    ///
    /// # Errors
    ///
    /// [`Error::BadNodeCapacity`] for a negative one.
    ///
    /// ```
    /// use flow::{Lattice, Limit, Side};
    ///
    /// // The cheapest cells that part the left column from the right one.
    /// let cost = [9, 2, 9, 9, 3, 9];
    /// let in_column = |column| move |cell| if cell % 3 == column { Limit::Infinite } else { Limit::Finite(0) };
    /// let mut lattice = Lattice::new(&[2, 3])?;
    /// lattice.set_source_capacities(in_column(0))?;
    /// lattice.set_sink_capacities(in_column(2))?;
    /// lattice.set_node_capacities(|cell| cost[cell])?;
    /// for offset in [[0, 1], [0, -1], [1, 0], [-1, 0]] {
    ///     lattice.add_offset(&offset, |_, _| Limit::<u8>::Infinite)?;
    /// }
    /// assert_eq!(lattice.max_flow()?.min_cut()[..3], [Side::Source, Side::Cut, Side::Sink]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_node_capacities<C: Capacity<Amount = i128>>(
        &mut self,
        capacity: impl FnMut(usize) -> C,
    ) -> Result<(), Error<usize, LatticeEdge>> {
        let plane = self.by_node(capacity, Error::BadNodeCapacity)?;
        Arc::make_mut(&mut self.stated).node_capacities = Some(plane);
        Ok(())
    }

    /// Adds a directed edge from each node to the one at `offset`, which has a shift for each axis. Returns the
    /// offset's number, which is the number of offsets before it. O(V).
    ///
    /// `capacity` gets an edge's tail and head. It is not asked about steps that leave the lattice or come back
    /// to their own node. An offset may be added twice, for parallel edges.
    ///
    /// # Errors
    ///
    /// [`Error::Malformed`] if `offset` has the wrong length, and [`Error::BadCapacity`].
    pub fn add_offset<C: Capacity<Amount = i128>>(
        &mut self,
        offset: &[isize],
        mut capacity: impl FnMut(usize, usize) -> C,
    ) -> Result<usize, Error<usize, LatticeEdge>> {
        let grid = &self.stated.grid;
        if offset.len() != grid.axes.len() {
            return Err(Error::Malformed("an offset must have one shift for each axis"));
        }
        let offset = grid.offset(offset);
        let number = self.offset_count();
        let meter = Meter::new(self.options);
        let mut plane = Plane::with_capacity(grid.node_count)?;
        let mut buffer = Vec::new();
        for run in grid.runs() {
            meter.spend(run.len())?;
            for (tails, head) in grid.steps(run.clone(), &offset) {
                plane.pad(tails.start);
                let distance = head.wrapping_sub(tails.start);
                let value = |from: usize| capacity(from, from.wrapping_add(distance)).encode();
                if let Some(from) = plane.extend_with(tails, &mut buffer, value)? {
                    return Err(Error::BadCapacity(LatticeEdge::Step { from, offset: number }));
                }
            }
            plane.pad(run.end);
        }
        let stated = Arc::make_mut(&mut self.stated);
        stated.offsets.push(offset);
        stated.capacities.steps.push(plane);
        Ok(number)
    }

    fn by_node<C: Capacity>(
        &self,
        mut capacity: impl FnMut(usize) -> C,
        refusal: impl Fn(usize) -> LatticeError,
    ) -> Result<Plane, LatticeError> {
        let meter = Meter::new(self.options);
        let mut plane = Plane::with_capacity(self.node_count())?;
        let mut buffer = Vec::new();
        for run in self.stated.grid.runs() {
            meter.spend(run.len())?;
            if let Some(node) = plane.extend_with(run, &mut buffer, |node| capacity(node).encode())? {
                return Err(refusal(node));
            }
        }
        Ok(plane)
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.stated.grid.node_count
    }

    /// The number of offsets.
    pub fn offset_count(&self) -> usize {
        self.stated.offsets.len()
    }

    /// The node that the offset with this number leads to from `node`, if there is one. O(1) for each axis.
    #[inline]
    pub fn neighbour(&self, node: usize, offset: usize) -> Option<usize> {
        let offset = self.stated.offsets.get(offset)?;
        if node < self.node_count() { self.stated.grid.step(node, offset) } else { None }
    }

    /// The capacity of an edge; 0 if there is no such edge. O(1).
    #[inline]
    pub fn capacity(&self, edge: LatticeEdge) -> Limit<i128> {
        limit(self.stated.capacities.get(edge))
    }

    /// The capacity of a node, which is infinite unless node capacities were set. O(1).
    #[inline]
    pub fn node_capacity(&self, node: usize) -> Limit<i128> {
        limit(self.stated.node_capacity(node))
    }

    /// Finds a greatest flow from the source to the sink, and a cut of the same capacity.
    ///
    /// Time O(V²E) at worst and near-linear on most lattices. It computes in the narrowest of 8, 16, 32, 64 and 128
    /// bits that will do: one such word for each node and direction, and about 30 bytes a node more. Node
    /// capacities double that. Where [`Algorithm::PlanarDual`](crate::Algorithm::PlanarDual) applies, one search for
    /// shortest paths finds the flow.
    ///
    /// # Errors
    ///
    /// [`Error::Unbounded`] gives a path from its [`LatticeEdge::FromSource`] to its [`LatticeEdge::ToSink`].
    /// Flows near 2¹²⁷ give [`Error::Overflow`].
    pub fn max_flow(&self) -> Result<LatticeFlow, Error<usize, LatticeEdge>> {
        let mut meter = Meter::new(self.options);
        match solve::solve(&self.stated, self.options, &mut meter)? {
            Outcome::Solved(solution) => {
                Ok(LatticeFlow { stated: self.stated.clone(), solution, engines: meter.into_engines() })
            }
            Outcome::Unbounded(edges) => Err(Error::Unbounded { edges }),
        }
    }
}

#[inline]
fn limit(capacity: i128) -> Limit<i128> {
    if capacity == INFINITE { Limit::Infinite } else { Limit::Finite(capacity) }
}
