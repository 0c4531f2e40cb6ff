//! Copies numbers between planes, which are in reading order, and the mesh, which is in blocks.

use std::ops::Range;

use base::memory::{filled, reserved};
use base::parallel_map;

use super::blocks::Blocks;
use super::mesh::{self, Store};
use super::plane::Plane;
use super::stated::{Planes, Side, Stated};
use crate::error::Fault;
use crate::max_flow::engines::Way;
use crate::number::Word;
use crate::options::Meter;

#[derive(Clone, Copy)]
enum Half {
    Entrance,
    Exit,
}

/// The bits of [`Store::open`] in reading order, where vector instructions can set them.
struct OpenSlots {
    /// One for each entry of a node's entrance, and then of its exit if that is another place.
    planes: Vec<Vec<[u8; 2]>>,
    first_of_exit: usize,
}

impl OpenSlots {
    fn new(node_count: usize, blocks: &Blocks) -> Result<Self, Fault> {
        let width = mesh::width(blocks.degree());
        let first_of_exit = if blocks.is_split { width } else { 0 };
        let planes =
            (0..first_of_exit + width).map(|_| filled(node_count, [0; 2])).collect::<Result<_, _>>()?;
        Ok(OpenSlots { planes, first_of_exit })
    }

    /// Opens a slot for each of the nodes from `first` on that has some room.
    fn mark<W: Word>(&mut self, half: Half, slot: usize, way: Way, first: usize, rooms: &[W]) {
        let entry = match half {
            Half::Entrance => slot / 8,
            Half::Exit => self.first_of_exit + slot / 8,
        };
        let mut bit = [0; 2];
        bit[way as usize] = 1 << (slot % 8);
        let bit = u16::from_ne_bytes(bit);
        for (bits, &room) in self.planes[entry][first..].iter_mut().zip(rooms) {
            *bits = (u16::from_ne_bytes(*bits) | if room > W::ZERO { bit } else { 0 }).to_ne_bytes();
        }
    }
}

/// Applies each value to the item at `stride` times its place.
#[inline]
fn scatter<T: Copy>(items: &mut [T], stride: usize, places: &[u32], values: &[T], apply: impl Fn(&mut T, T)) {
    for (&place, &value) in places.iter().zip(values) {
        apply(&mut items[place as usize * stride], value);
    }
}

pub(super) struct Transfer<'a, W> {
    pub(super) stated: &'a Stated,
    pub(super) blocks: &'a Blocks,
    /// Every capacity is cut down to this.
    pub(super) ceiling: W,
}

impl<W: Word> Transfer<'_, W> {
    /// Calls `visit` with each run of nodes, the places of their entrances, and those of their exits.
    fn for_each_run(
        &self,
        meter: &mut Meter,
        mut visit: impl FnMut(Range<usize>, &[u32], &[u32]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (mut entrances, mut exits) = (Vec::new(), Vec::new());
        for run in self.stated.grid.runs() {
            meter.spend(run.len() * (1 + self.stated.offsets.len()))?;
            self.blocks.locate(&self.stated.grid, run.clone(), &mut entrances);
            exits.clear();
            exits.extend(entrances.iter().map(|place| place + u32::from(self.blocks.is_split)));
            visit(run, &entrances, &exits)?;
        }
        Ok(())
    }

    /// The residual graph of no flow.
    pub(super) fn store(&self, meter: &mut Meter) -> Result<Store<W>, Fault> {
        let Stated { grid, offsets, capacities, node_capacities } = self.stated;
        let (count, degree) = (self.blocks.place_count, self.blocks.degree());
        let mut rooms = filled(count.checked_mul(degree).ok_or(Fault::OutOfMemory)?, W::ZERO)?;
        let mut balances = filled(count, W::ZERO)?;
        let mut open = OpenSlots::new(grid.node_count, self.blocks)?;
        let mut amounts = Vec::new();
        self.for_each_run(meter, |run, entrances, exits| {
            capacities.from_source.read(run.clone(), self.ceiling, &mut amounts);
            scatter(&mut balances, 1, entrances, &amounts, |balance, amount| *balance += amount);
            capacities.to_sink.read(run.clone(), self.ceiling, &mut amounts);
            scatter(&mut balances, 1, exits, &amounts, |balance, amount| *balance -= amount);
            for (slot, (offset, plane)) in offsets.iter().zip(&capacities.steps).enumerate() {
                plane.read(run.clone(), self.ceiling, &mut amounts);
                scatter(&mut rooms[slot..], degree, exits, &amounts, |room, amount| *room = amount);
                open.mark(Half::Exit, slot, Way::Out, run.start, &amounts);
                for (tails, head) in grid.steps(run.clone(), offset) {
                    let amounts = &amounts[tails.start - run.start..tails.end - run.start];
                    open.mark(Half::Entrance, self.blocks.twins[slot] as usize, Way::In, head, amounts);
                }
            }
            if let Some(plane) = node_capacities {
                let slot = offsets.len();
                plane.read(run.clone(), self.ceiling, &mut amounts);
                scatter(&mut rooms[slot..], degree, entrances, &amounts, |room, amount| *room = amount);
                open.mark(Half::Entrance, slot, Way::Out, run.start, &amounts);
                open.mark(Half::Exit, slot, Way::In, run.start, &amounts);
            }
            Ok(())
        })?;

        let width = mesh::width(degree);
        let mut by_place = filled(count * width, [0; 2])?;
        self.for_each_run(meter, |run, entrances, _| {
            for (entry, both) in open.planes.iter().enumerate() {
                scatter(&mut by_place[entry..], width, entrances, &both[run.clone()], |bits, new| {
                    *bits = new
                });
            }
            Ok(())
        })?;
        Ok(Store { open: by_place, rooms, balances })
    }

    /// `with_source` is by place.
    pub(super) fn sides(&self, with_source: &[bool], meter: &mut Meter) -> Result<Vec<Side>, Fault> {
        let side = |(&entrance, &exit): (&u32, &u32)| match (
            with_source[entrance as usize],
            with_source[exit as usize],
        ) {
            (true, true) => Side::Source,
            (true, false) => Side::Cut,
            (false, _) => Side::Sink,
        };
        let mut sides = reserved(self.stated.grid.node_count)?;
        self.for_each_run(meter, |_, entrances, exits| {
            sides.extend(entrances.iter().zip(exits).map(side));
            Ok(())
        })?;
        Ok(sides)
    }

    /// What is left of a balance was not sent along its terminal edge.
    pub(super) fn flows(&self, store: &Store<W>, meter: &mut Meter) -> Result<Planes, Fault> {
        let Stated { grid, capacities, .. } = self.stated;
        let (balances, degree, watch) = (&store.balances[..], self.blocks.degree(), meter.watch());
        let used = |number: usize, capacity: &Plane| {
            let (mut flow, mut amounts) = (Plane::with_capacity(grid.node_count)?, Vec::new());
            if capacity.greatest_finite == 0 && !capacity.has_infinite {
                flow.pad(grid.node_count);
                return Ok(flow);
            }
            self.for_each_run(&mut Meter::new(watch.into()), |run, entrances, exits| {
                capacity.read(run, self.ceiling, &mut amounts);
                let places = if number == 0 { entrances } else { exits };
                let each = places.iter().map(|&place| place as usize).zip(&mut amounts);
                match number {
                    0 => each.for_each(|(place, amount)| *amount -= balances[place].max(W::ZERO)),
                    1 => each.for_each(|(place, amount)| *amount += balances[place].min(W::ZERO)),
                    _ => each.for_each(|(place, amount)| {
                        *amount = (*amount - store.rooms[place * degree + number - 2]).max(W::ZERO)
                    }),
                }
                flow.extend(&amounts)
            })?;
            Ok(flow)
        };
        let planes =
            [&capacities.from_source, &capacities.to_sink].into_iter().chain(&capacities.steps).collect();
        let mut planes = parallel_map(planes, meter.threads_for(grid.node_count), used)
            .into_iter()
            .collect::<Result<Vec<_>, Fault>>()?;
        let (from_source, to_sink) = (planes.remove(0), planes.remove(0));
        Ok(Planes { from_source, steps: planes, to_sink })
    }
}
