//! A lattice as the caller states it, and the searches that are not worth a residual graph.

use std::collections::VecDeque;

use base::memory::{NONE, filled};

use super::grid::{Grid, Offset};
use super::plane::Plane;
use crate::column::INFINITE;
use crate::error::Fault;
use crate::options::Meter;
use crate::shape::EdgeFlow;

/// An edge of a [`Lattice`](crate::Lattice).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LatticeEdge {
    /// The edge from the source to this node.
    FromSource(usize),
    /// An edge between two nodes.
    Step {
        /// The node that it leaves.
        from: usize,
        /// The number that [`add_offset`](crate::Lattice::add_offset) gave.
        offset: usize,
    },
    /// The edge from this node to the sink.
    ToSink(usize),
}

/// Where a node of a [`Lattice`](crate::Lattice) lies in a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// With the source.
    Source,
    /// On the border: the cut takes the node's own capacity, which may be 0.
    Cut,
    /// With the sink.
    Sink,
}

/// A number for each edge: its capacity, or its flow. It is 0 where a step leaves the lattice or is a loop.
#[derive(Clone, Debug)]
pub(super) struct Planes {
    pub(super) from_source: Plane,
    /// By offset.
    pub(super) steps: Vec<Plane>,
    pub(super) to_sink: Plane,
}

impl Planes {
    #[inline]
    pub(super) fn get(&self, edge: LatticeEdge) -> i128 {
        match edge {
            LatticeEdge::FromSource(node) => self.from_source.get(node),
            LatticeEdge::Step { from, offset } => self.steps.get(offset).map_or(0, |plane| plane.get(from)),
            LatticeEdge::ToSink(node) => self.to_sink.get(node),
        }
    }

    /// The same numbers on the edges turned round, whose offsets are `opposites`.
    pub(super) fn turned(&self, grid: &Grid, opposites: &[Offset], meter: &Meter) -> Result<Planes, Fault> {
        let mut steps = Vec::new();
        let mut buffer = Vec::new();
        for (old, opposite) in self.steps.iter().zip(opposites) {
            let mut plane = Plane::with_capacity(grid.node_count)?;
            for run in grid.runs() {
                meter.spend(run.len())?;
                for (tails, head) in grid.steps(run.clone(), opposite) {
                    plane.pad(tails.start);
                    let distance = head.wrapping_sub(tails.start);
                    plane
                        .extend_with(tails, &mut buffer, |tail| Some(old.get(tail.wrapping_add(distance))))?;
                }
                plane.pad(run.end);
            }
            steps.push(plane);
        }
        Ok(Planes { from_source: self.to_sink.clone(), steps, to_sink: self.from_source.clone() })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Stated {
    pub(super) grid: Grid,
    pub(super) offsets: Vec<Offset>,
    pub(super) capacities: Planes,
    pub(super) node_capacities: Option<Plane>,
}

impl Stated {
    pub(super) fn node_capacity(&self, node: usize) -> i128 {
        self.node_capacities.as_ref().map_or(INFINITE, |plane| plane.get(node))
    }

    /// The lattice with every edge turned round, and the source and the sink exchanged.
    pub(super) fn turned(&self, meter: &Meter) -> Result<Stated, Fault> {
        let offsets: Vec<_> = self.offsets.iter().map(|offset| self.grid.opposite(offset)).collect();
        let capacities = self.capacities.turned(&self.grid, &offsets, meter)?;
        Ok(Stated {
            grid: self.grid.clone(),
            offsets,
            capacities,
            node_capacities: self.node_capacities.clone(),
        })
    }

    /// The most that can pass these edges at the source or at the sink, and their nodes. It stops at [`INFINITE`].
    pub(super) fn throughput(&self, terminal: &Plane) -> i128 {
        let nodes = terminal.nonzero(0..self.grid.node_count);
        nodes.map(|node| terminal.get(node).min(self.node_capacity(node))).fold(0, i128::saturating_add)
    }

    /// The edges between nodes that have some of these `flows`.
    #[inline]
    pub(super) fn steps_with<'a>(
        &'a self,
        flows: &'a Planes,
    ) -> impl Iterator<Item = EdgeFlow<i128, usize, usize>> + 'a {
        let grid = &self.grid;
        self.offsets.iter().zip(&flows.steps).enumerate().flat_map(move |(edge, (offset, plane))| {
            grid.runs().flat_map(move |run| grid.steps(run, offset)).flat_map(move |(tails, head)| {
                let distance = head.wrapping_sub(tails.start);
                let step = move |from| EdgeFlow {
                    edge,
                    from,
                    to: distance.wrapping_add(from),
                    amount: plane.get(from),
                };
                plane.nonzero(tails).map(step)
            })
        })
    }

    /// A shortest path from the source to the sink on which no edge and no node has a limit.
    pub(super) fn infinite_path(&self, meter: &mut Meter) -> Result<Option<Vec<LatticeEdge>>, Fault> {
        const START: u32 = NONE - 1;
        let Planes { from_source, steps, to_sink } = &self.capacities;
        if !from_source.has_infinite || !to_sink.has_infinite {
            return Ok(None);
        }
        let mut entered_by = filled(self.grid.node_count, NONE)?;
        let mut queue = VecDeque::new();
        for run in self.grid.runs() {
            meter.spend(run.len())?;
            for node in run.filter(|&node| from_source.get(node) == INFINITE) {
                entered_by[node] = START;
                queue.push_back(node as u32);
            }
        }
        while let Some(node) = queue.pop_front() {
            let node = node as usize;
            meter.spend(1 + steps.len())?;
            if self.node_capacity(node) != INFINITE {
                continue;
            }
            if to_sink.get(node) == INFINITE {
                let mut path = vec![LatticeEdge::ToSink(node)];
                let mut from = node;
                while let Some(offset) = self.offsets.get(entered_by[from] as usize)
                    && let Some(before) = self.grid.step(from, &self.grid.opposite(offset))
                {
                    path.push(LatticeEdge::Step { from: before, offset: entered_by[from] as usize });
                    from = before;
                }
                path.push(LatticeEdge::FromSource(from));
                path.reverse();
                return Ok(Some(path));
            }
            for (number, (offset, plane)) in (0..).zip(self.offsets.iter().zip(steps)) {
                if plane.get(node) == INFINITE
                    && let Some(next) = self.grid.step(node, offset)
                    && entered_by[next] == NONE
                {
                    entered_by[next] = number;
                    queue.push_back(next as u32);
                }
            }
        }
        Ok(None)
    }

    /// It stops at [`INFINITE`].
    pub(super) fn cut_capacity(&self, sides: &[Side], meter: &mut Meter) -> Result<i128, Fault> {
        let Planes { from_source, steps, to_sink } = &self.capacities;
        let mut total = 0i128;
        for run in self.grid.runs() {
            meter.spend(run.len() * (1 + steps.len()))?;
            for node in run.clone() {
                total = total.saturating_add(match sides[node] {
                    Side::Source => to_sink.get(node),
                    Side::Cut => self.node_capacity(node),
                    Side::Sink => from_source.get(node),
                });
            }
            for (offset, plane) in self.offsets.iter().zip(steps) {
                for (tails, head) in self.grid.steps(run.clone(), offset) {
                    for (from, to) in tails.zip(head..) {
                        if sides[from] == Side::Source && sides[to] == Side::Sink {
                            total = total.saturating_add(plane.get(from));
                        }
                    }
                }
            }
        }
        Ok(total)
    }
}
