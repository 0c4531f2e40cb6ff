//! A flow on a lattice, and the steps that it leaves open.
//!
//! Node n has its entrance at place 2n, and its exit at 2n + 1. A search reads only the bits of [`Openings`]. The
//! amounts lie apart, and only an augmentation touches them.

use std::ops::Range;

use crate::column::INFINITE;
use crate::error::Fault;
use crate::max_flow::lattice::grid::Offset;
use crate::max_flow::lattice::plane::Plane;
use crate::max_flow::lattice::stated::{Planes, Stated};
use crate::number::add;

/// Each offset takes a bit of [`Openings`].
pub(super) const MOST_OFFSETS: usize = u32::BITS as usize;

/// The steps of the residual graph at one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Openings {
    /// The offsets by which more can leave, and those by which flow comes in.
    pub(super) onward: u32,
    pub(super) backward: u32,
    /// Whether more can pass, and whether more can go to the sink.
    pub(super) has_room: bool,
    pub(super) may_end: bool,
    /// Whether flow passes, and whether some comes from the source.
    pub(super) is_used: bool,
    pub(super) is_start: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Edge {
    Start(usize),
    Through(usize),
    End(usize),
    /// From a node, by an offset.
    Step(usize, usize),
}

pub(super) struct Residual<'a> {
    stated: &'a Stated,
    /// What each offset adds to a node's number, modulo 2³², unless the lattice wraps.
    strides: Option<[u32; MOST_OFFSETS]>,
    opposites: Vec<Offset>,
    pub(super) flows: Planes,
    pub(super) through: Plane,
}

impl<'a> Residual<'a> {
    pub(super) fn new(stated: &'a Stated) -> Result<Self, Fault> {
        let Stated { grid, offsets, .. } = stated;
        let mut strides = [0u32; MOST_OFFSETS];
        for (stride, offset) in strides.iter_mut().zip(offsets) {
            for (axis, &shift) in grid.axes.iter().zip(offset) {
                *stride = stride.wrapping_mul(axis.size as u32).wrapping_add(shift as u32);
            }
        }
        let zeros = || Plane::zeros(grid.node_count);
        let steps = offsets.iter().map(|_| zeros()).collect::<Result<_, _>>()?;
        Ok(Residual {
            stated,
            strides: grid.axes.iter().all(|axis| !axis.wraps).then_some(strides),
            opposites: offsets.iter().map(|offset| grid.opposite(offset)).collect(),
            flows: Planes { from_source: zeros()?, steps, to_sink: zeros()? },
            through: zeros()?,
        })
    }

    /// The openings of a run of nodes while there is no flow.
    pub(super) fn open(&self, run: Range<usize>) -> impl Iterator<Item = Openings> + use<> {
        let is_open = |plane: &Plane| {
            let mut flags = Vec::new();
            plane.read(run.clone(), 1i16, &mut flags);
            flags
        };
        let mut onward = vec![0u32; run.len()];
        for (offset, plane) in self.stated.capacities.steps.iter().enumerate() {
            for (bits, flag) in onward.iter_mut().zip(is_open(plane)) {
                *bits |= (flag as u32) << offset;
            }
        }
        let rooms = self.stated.node_capacities.as_ref().map_or_else(|| vec![1; run.len()], is_open);
        let ends = is_open(&self.stated.capacities.to_sink);
        onward.into_iter().zip(rooms).zip(ends).map(|((onward, room), end)| Openings {
            onward,
            has_room: room > 0,
            may_end: end > 0,
            ..Openings::default()
        })
    }

    /// The node that an offset leads to from `node`. If there is none, it may be any number.
    #[inline(always)]
    pub(super) fn after(&self, node: usize, offset: usize) -> usize {
        match &self.strides {
            Some(strides) => (node as u32).wrapping_add(strides[offset % MOST_OFFSETS]) as usize,
            None => self.wrapped(node, &self.stated.offsets[offset]),
        }
    }

    /// The node from which an offset leads to `node`. If there is none, it is one that the offset does not leave, or
    /// beyond the last.
    #[inline(always)]
    pub(super) fn before(&self, node: usize, offset: usize) -> usize {
        match &self.strides {
            Some(strides) => (node as u32).wrapping_sub(strides[offset % MOST_OFFSETS]) as usize,
            None => self.wrapped(node, &self.opposites[offset]),
        }
    }

    #[inline(never)]
    fn wrapped(&self, node: usize, offset: &[isize]) -> usize {
        self.stated.grid.step(node, offset).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    pub(super) fn flow(&self, edge: Edge) -> i128 {
        match edge {
            Edge::Start(node) => self.flows.from_source.get(node),
            Edge::Through(node) => self.through.get(node),
            Edge::End(node) => self.flows.to_sink.get(node),
            Edge::Step(node, offset) => self.flows.steps[offset].get(node),
        }
    }

    #[inline(always)]
    pub(super) fn room(&self, edge: Edge) -> i128 {
        let capacities = &self.stated.capacities;
        let capacity = match edge {
            Edge::Start(node) => capacities.from_source.get(node),
            Edge::Through(node) => self.stated.node_capacity(node),
            Edge::End(node) => capacities.to_sink.get(node),
            Edge::Step(node, offset) => capacities.steps[offset].get(node),
        };
        if capacity == INFINITE { INFINITE } else { capacity - self.flow(edge) }
    }

    /// Changes an edge's flow, and the openings of the `nodes` with it.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        edge: Edge,
        amount: i128,
        nodes: &mut [impl AsMut<Openings>],
    ) -> Result<(), Fault> {
        let flow = add(self.flow(edge), amount)?;
        let has_room = self.room(edge) > amount;
        match edge {
            Edge::Start(node) => {
                nodes[node].as_mut().is_start = flow > 0;
                self.flows.from_source.set(node, flow)
            }
            Edge::Through(node) => {
                nodes[node].as_mut().is_used = flow > 0;
                nodes[node].as_mut().has_room = has_room;
                self.through.set(node, flow)
            }
            Edge::End(node) => {
                nodes[node].as_mut().may_end = has_room;
                self.flows.to_sink.set(node, flow)
            }
            Edge::Step(node, offset) => {
                let set =
                    |bits: &mut u32, bit: bool| *bits = *bits & !(1 << offset) | u32::from(bit) << offset;
                set(&mut nodes[node].as_mut().onward, has_room);
                set(&mut nodes[self.after(node, offset)].as_mut().backward, flow > 0);
                self.flows.steps[offset].set(node, flow)
            }
        }
    }
}
