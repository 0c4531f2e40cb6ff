//! Dinic's algorithm (1970): label nodes by their distance to a deficit, then saturate every shortest path.
//!
//! A phase serves the excesses of every level, not only the nearest, which saves many phases.

use base::memory::{NONE, filled};

use super::layers::{Extent, Layers};
use super::residual::{Layered, Link};
use crate::error::Fault;
use crate::number::Word;
use crate::options::{Algorithm, Meter};

pub(super) fn run<G: Layered>(graph: &mut G, meter: &mut Meter) -> Result<(), Fault> {
    let mut dinic = Dinic::new(graph)?;
    while dinic.phase(graph, u64::MAX, meter)? > 0 {}
    Ok(())
}

pub(super) struct Dinic {
    /// A node loses its label once it is known to lead nowhere in this phase.
    layers: Layers,
    /// The first slot of each node that may still lead down.
    current: Vec<u32>,
    path: Vec<Link>,
}

impl Dinic {
    pub(super) fn new<G: Layered>(graph: &G) -> Result<Self, Fault> {
        let count = graph.node_count();
        Ok(Dinic { layers: Layers::new(count)?, current: filled(count, 0)?, path: Vec::new() })
    }

    /// Runs one phase and returns the amount moved, which is zero only if the flow is maximum.
    ///
    /// Once it has moved something, it stops early if the counted work passes `limit`.
    pub(super) fn phase<G: Layered>(
        &mut self,
        graph: &mut G,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<i128, Fault> {
        meter.note(Algorithm::Dinic);
        self.layers.search(graph, Extent::Excesses, meter)?;
        for (node, current) in (0..).zip(&mut self.current) {
            *current = graph.slots(node).start;
        }
        let mut moved = 0i128;
        for position in 0..self.layers.excesses.len() {
            moved = moved.saturating_add(self.drain(graph, self.layers.excesses[position], limit, meter)?);
            if moved > 0 && meter.spent() > limit {
                break;
            }
        }
        Ok(moved)
    }

    /// Sends the excess of `start` down the levels until it is gone or no way is left.
    fn drain<G: Layered>(
        &mut self,
        graph: &mut G,
        start: u32,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<i128, Fault> {
        let mut moved = 0i128;
        let mut node = start;
        self.path.clear();
        while self.layers.labels.get(start) != NONE && graph.balance(start) > G::Word::ZERO {
            if graph.balance(node) < G::Word::ZERO {
                let ends = graph.balance(start).min(-graph.balance(node));
                let amount = self.path.iter().fold(ends, |least, &link| least.min(graph.room(link)));
                for &link in &self.path {
                    graph.send(link, amount);
                }
                *graph.balance_mut(start) -= amount;
                *graph.balance_mut(node) += amount;
                moved += amount.wide();
                meter.spend(2 * self.path.len())?;
                if meter.spent() > limit {
                    break;
                }
                let full = self.path.iter().position(|&link| graph.room(link) == G::Word::ZERO);
                self.path.truncate(full.unwrap_or(self.path.len()));
            } else if let Some(link) = self.next_link(graph, node) {
                self.path.push(link);
            } else {
                self.layers.labels.set(node, NONE);
                self.path.pop();
                meter.spend(graph.degree(node))?;
            }
            node = self.path.last().map_or(start, |link| link.head);
        }
        Ok(moved)
    }

    #[inline]
    fn next_link<G: Layered>(&mut self, graph: &G, node: u32) -> Option<Link> {
        let below = self.layers.labels.get(node).checked_sub(1)?;
        let current = &mut self.current[node as usize];
        let link = graph.find_link(node, *current, |head| self.layers.labels.get(head) == below)?;
        *current = link.slot;
        Some(link)
    }
}
