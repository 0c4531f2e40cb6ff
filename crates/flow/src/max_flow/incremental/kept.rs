//! A residual graph and its search trees, kept from one solve to the next (Kohli and Torr, 2007).
//!
//! An arc whose capacity falls below its flow leaves an excess at its tail and a deficit at its head. Once no excess
//! can reach a deficit, the nodes that excess can reach make a minimum cut, whose capacity is that of the source's
//! arcs less the excess. So no flow is ever taken back to the terminals.

use std::marker::PhantomData;

use base::memory::{NONE, push};

use super::lists::Lists;
use crate::Amount;
use crate::column::INFINITE;
use crate::error::Fault;
use crate::max_flow::engines::{Forests, Residual};
use crate::max_flow::fixed_point;
use crate::options::Meter;
use crate::shape::Arcs;

/// Capacities are cut down to 2 to this power, so that no sum over 2³⁰ arcs overflows. That changes no value below it.
const CEILING_BITS: i32 = 94;
const CEILING: i128 = 1 << CEILING_BITS;

/// Floats are counted in a unit that gives the value this many bits, and it serves while the value keeps the least.
const VALUE_BITS: i32 = 84;
const LEAST_VALUE_BITS: i32 = 74;

/// The trees have no good bound, so they give way to a fresh solve after this many passes over the graph.
const PASSES: u64 = 16;

#[derive(Clone)]
pub(super) struct Kept<A> {
    graph: Lists,
    forests: Forests,
    clock: u32,
    source: u32,
    sink: u32,
    /// For each arc, its slot at its tail, or `NONE` for loops and arcs at a terminal.
    slots: Vec<u32>,
    /// The capacity of the source's arcs, less all excess.
    value: i128,
    /// The nodes that were edited since the last search.
    changed: Vec<u32>,
    /// A unit of flow is 2^exponent.
    exponent: i32,
    amount: PhantomData<A>,
}

impl<A: Amount> Kept<A> {
    /// Starts from a greatest flow of that `value`. `flow` gives an arc's flow in units of 2^`exponent`.
    pub(super) fn new(
        arcs: &Arcs,
        [source, sink]: [u32; 2],
        value: A,
        flow: impl Fn(usize) -> i128,
        exponent: i32,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let scale = if value.bits() == 0 { 1.0f64.to_bits().into() } else { value.bits() };
        let mut kept = Kept {
            graph: Lists::new(arcs.node_count)?,
            forests: Forests::new(arcs.node_count)?,
            clock: 0,
            source,
            sink,
            slots: Vec::new(),
            value: 0,
            changed: Vec::new(),
            exponent: if A::IS_FLOAT { fixed_point::magnitude(scale) - VALUE_BITS } else { 0 },
            amount: PhantomData,
        };
        for arc in 0..arcs.len() {
            meter.spend(8)?;
            kept.add_arc(arcs, arc)?;
            if kept.slots[arc] != NONE {
                let link = kept.graph.link(arcs.tails[arc], kept.slots[arc]);
                let amount = scaled(flow(arc), exponent - kept.exponent).min(kept.graph.room(link));
                if amount > 0 {
                    kept.graph.send(link, amount);
                    kept.credit(link.tail, -amount)?;
                    kept.credit(link.head, amount)?;
                }
            }
            kept.changed.clear();
        }
        // To the empty forests, every node is new.
        kept.changed.extend(0..arcs.node_count as u32);
        Ok(kept)
    }

    fn units(&self, capacity: i128) -> i128 {
        if !A::IS_FLOAT || capacity == 0 || capacity == INFINITE {
            return capacity.min(CEILING);
        }
        let (mantissa, exponent) = fixed_point::split(capacity);
        scaled(mantissa, exponent - self.exponent)
    }

    fn credit(&mut self, node: u32, amount: i128) -> Result<(), Fault> {
        let balance = self.graph.balance_mut(node);
        self.value -= (*balance + amount).max(0) - (*balance).max(0);
        *balance += amount;
        Ok(push(&mut self.changed, node)?)
    }

    /// Takes in `arc`, which follows all those that it has.
    pub(super) fn add_arc(&mut self, arcs: &Arcs, arc: usize) -> Result<(), Fault> {
        let (tail, head) = (arcs.tails[arc], arcs.heads[arc]);
        let is_inner = tail != head && [tail, head].iter().all(|&end| end != self.source && end != self.sink);
        push(&mut self.slots, if is_inner { self.graph.join(tail, head)? } else { NONE })?;
        self.update_arc(arcs, arc, 0)
    }

    /// Takes in the capacity of `arc`, which was `before`.
    pub(super) fn update_arc(&mut self, arcs: &Arcs, arc: usize, before: i128) -> Result<(), Fault> {
        let (tail, head) = (arcs.tails[arc], arcs.heads[arc]);
        let capacity = self.units(arcs.capacity.get(arc));
        let rise = capacity - self.units(before);
        if tail == head || head == self.source || tail == self.sink {
            Ok(())
        } else if tail == self.source {
            self.value += rise;
            if head == self.sink { Ok(()) } else { self.credit(head, rise) }
        } else if head == self.sink {
            self.credit(tail, -rise)
        } else {
            let link = self.graph.link(tail, self.slots[arc]);
            let carried = self.graph.room(self.graph.twin(link));
            let flow = carried.min(capacity);
            self.graph.set_rooms(link, capacity - flow, flow);
            self.credit(tail, carried - flow)?;
            self.credit(head, flow - carried)
        }
    }

    /// Whether so many edits wait that a fresh solve is the better way.
    pub(super) fn is_outdated(&self) -> bool {
        self.changed.len() as u64 > PASSES * self.graph.pass()
    }

    /// The greatest flow's value. `None` if the search ran long, or the value is out of the unit's range.
    pub(super) fn solve(&mut self, meter: &mut Meter) -> Result<Option<A>, Fault> {
        let mut trees = self.forests.trees(self.clock)?;
        trees.mend(&self.graph, &self.changed, meter)?;
        self.changed.clear();
        let limit = meter.spent() + PASSES * self.graph.pass();
        let progress = trees.run(&mut self.graph, limit, meter)?;
        self.clock = trees.clock;
        self.value += progress.moved;
        let least = if A::IS_FLOAT { 1 << LEAST_VALUE_BITS } else { 0 };
        let is_sound = progress.active == 0 && (least..CEILING).contains(&self.value);
        Ok(Some(A::decode(self.value, self.exponent)).filter(|value| is_sound && value.real().is_finite()))
    }

    pub(super) fn is_with_source(&self, node: u32) -> bool {
        node == self.source || self.forests.is_with_excess(node)
    }
}

/// `number` × 2^`shift`, rounded down and cut down to the ceiling.
fn scaled(number: i128, shift: i32) -> i128 {
    if shift < 0 || number == 0 {
        (number >> shift.unsigned_abs().min(127)).min(CEILING)
    } else if fixed_point::bit_length(number) + shift > CEILING_BITS {
        CEILING
    } else {
        number << shift
    }
}
