//! Dinic's algorithm (1970): label nodes by their distance to a deficit, then saturate every shortest path.
//!
//! A phase serves the excesses of every level, not only the nearest, which saves many phases.

use super::layers::{Extent, Layers};
use super::residual::Residual;
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, filled};
use crate::number::Word;
use crate::options::Meter;

pub(super) struct Dinic {
    /// A node loses its label once it is known to lead nowhere in this phase.
    layers: Layers,
    /// The first link of each node that may still lead down.
    current: Vec<u32>,
    path: Vec<u32>,
}

impl Dinic {
    pub(super) fn new<W: Word>(graph: &Residual<W>) -> Result<Self, Fault> {
        let count = graph.node_count();
        Ok(Dinic { layers: Layers::new(count)?, current: filled(count, 0)?, path: Vec::new() })
    }

    /// Runs one phase and returns the amount moved, which is zero only if the flow is maximum.
    ///
    /// Once it has moved something, it stops early if the counted work passes `limit`.
    pub(super) fn phase<W: Word>(
        &mut self,
        graph: &mut Residual<W>,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<W, Fault> {
        meter.note(Algorithm::Dinic);
        self.layers.search(graph, Extent::Excesses, meter)?;
        self.current.copy_from_slice(&graph.first[..graph.node_count()]);
        let mut moved = W::ZERO;
        for position in 0..self.layers.excesses.len() {
            moved += self.drain(graph, self.layers.excesses[position], limit, meter)?;
            if moved > W::ZERO && meter.work() > limit {
                break;
            }
        }
        Ok(moved)
    }

    /// Sends the excess of `start` down the levels until it is gone or no way is left.
    fn drain<W: Word>(
        &mut self,
        graph: &mut Residual<W>,
        start: u32,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<W, Fault> {
        let mut moved = W::ZERO;
        let mut node = start;
        self.path.clear();
        while self.layers.label[start as usize] != NONE && graph.balance[start as usize] > W::ZERO {
            if graph.balance[node as usize] < W::ZERO {
                let ends = graph.balance[start as usize].min(-graph.balance[node as usize]);
                let amount =
                    self.path.iter().fold(ends, |least, &link| least.min(graph.pipes[link as usize].room));
                for &link in &self.path {
                    graph.send(link as usize, amount);
                }
                graph.balance[start as usize] -= amount;
                graph.balance[node as usize] += amount;
                moved += amount;
                meter.spend(2 * self.path.len())?;
                if meter.work() > limit {
                    break;
                }
                let full = self.path.iter().position(|&link| !graph.links[link as usize].has_room());
                self.path.truncate(full.unwrap_or(self.path.len()));
            } else if let Some(link) = self.next_link(graph, node) {
                self.path.push(link);
            } else {
                self.layers.label[node as usize] = NONE;
                self.path.pop();
                meter.spend(graph.range(node).len())?;
            }
            node = self.path.last().map_or(start, |&link| graph.links[link as usize].head());
        }
        Ok(moved)
    }

    #[inline]
    fn next_link<W: Word>(&mut self, graph: &Residual<W>, node: u32) -> Option<u32> {
        let below = self.layers.label[node as usize].checked_sub(1)?;
        let current = &mut self.current[node as usize];
        let links = &graph.links[*current as usize..graph.range(node).end];
        *current += links
            .iter()
            .position(|link| link.has_room() && self.layers.label[link.head() as usize] == below)?
            as u32;
        Some(*current)
    }
}
