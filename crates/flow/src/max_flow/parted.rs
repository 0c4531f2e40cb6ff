//! A series of max-flows that each go on from the last, while the network falls into ever smaller parts.

use super::adjacency::{Adjacency, Entry};
use super::build::{self, Origin};
use super::engines::{self, Residual};
use crate::Algorithm;
use crate::column::Column;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;
use crate::shape::Arcs;

pub(crate) struct Parted<'a, W> {
    graph: Adjacency<W>,
    origin: Origin<'a, W>,
}

impl<'a, W: Word> Parted<'a, W> {
    /// The network without the node `absent`, whose arcs must have no capacity.
    pub(crate) fn new(arcs: &'a Arcs, capacities: Vec<W>, absent: u32) -> Result<Self, Fault> {
        let (graph, origin) = build::residual(arcs, capacities, absent, absent)?;
        Ok(Parted { graph, origin })
    }

    /// For each node, its excess if positive and its deficit if negative.
    pub(crate) fn balances(&mut self) -> &mut [W] {
        &mut self.graph.balances
    }

    /// Moves as much excess to deficits as can be, and returns the nodes that the rest can reach. The arcs between
    /// those and the others keep their flows from now on.
    pub(crate) fn split(&mut self, meter: &mut Meter) -> Result<Vec<bool>, Fault> {
        let is_reached = engines::run(&mut self.graph, Algorithm::Auto, meter)?;
        if is_reached.contains(&true) {
            meter.spend(self.graph.link_count())?;
            for (node, &own) in (0..).zip(&is_reached) {
                let slots = self.graph.slots(node);
                for entry in &mut self.graph.entries[slots.start as usize..slots.end as usize] {
                    if is_reached[entry.head() as usize] != own {
                        *entry = Entry::new(entry.head(), false, false);
                    }
                }
            }
        }
        Ok(is_reached)
    }

    pub(crate) fn into_flows(self) -> Column {
        self.origin.flows(self.graph).1
    }
}
