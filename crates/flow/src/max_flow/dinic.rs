//! Dinic's algorithm (1970): label nodes by their distance to a deficit, then saturate every shortest path.
//!
//! A phase serves the excesses of every level, not only the nearest, which saves many phases.

use super::residual::Residual;
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, filled, reserved};
use crate::number::Word;
use crate::options::Meter;

pub(super) struct Dinic {
    /// `NONE` for a node that is unlabelled, or known to lead nowhere in this phase.
    level: Vec<u32>,
    /// The first link of each node that may still lead down.
    current: Vec<u32>,
    queue: Vec<u32>,
    path: Vec<u32>,
}

impl Dinic {
    pub(super) fn new<W: Word>(graph: &Residual<W>) -> Result<Self, Fault> {
        let count = graph.node_count();
        Ok(Dinic {
            level: filled(count, NONE)?,
            current: filled(count, 0)?,
            queue: reserved(count)?,
            path: Vec::new(),
        })
    }

    /// Runs one phase and returns the amount moved, which is zero only if the flow is maximum.
    pub(super) fn phase<W: Word>(&mut self, graph: &mut Residual<W>, meter: &mut Meter) -> Result<W, Fault> {
        meter.note(Algorithm::Dinic);
        self.label(graph, meter)?;
        let mut moved = W::ZERO;
        for position in 0..self.queue.len() {
            let node = self.queue[position];
            if graph.balance[node as usize] > W::ZERO {
                moved += self.drain(graph, node, meter)?;
            }
        }
        Ok(moved)
    }

    /// Searches backward from the deficits until every excess has a level.
    fn label<W: Word>(&mut self, graph: &Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
        self.queue.clear();
        let mut unlabelled_excesses = 0;
        for (node, (&balance, level)) in (0..).zip(graph.balance.iter().zip(&mut self.level)) {
            unlabelled_excesses += usize::from(balance > W::ZERO);
            *level = if balance < W::ZERO { 0 } else { NONE };
            if balance < W::ZERO {
                self.queue.push(node);
            }
        }
        self.current.copy_from_slice(&graph.first[..graph.node_count()]);
        let mut done = 0;
        while unlabelled_excesses > 0
            && let Some(&node) = self.queue.get(done)
        {
            done += 1;
            let (links, next) = (&graph.arcs[graph.range(node)], self.level[node as usize] + 1);
            for link in links {
                if link.twin_has_room() && self.level[link.head as usize] == NONE {
                    self.level[link.head as usize] = next;
                    unlabelled_excesses -= usize::from(graph.balance[link.head as usize] > W::ZERO);
                    self.queue.push(link.head);
                }
            }
            meter.spend(links.len())?;
        }
        meter.spend(graph.node_count())
    }

    /// Sends the excess of `start` down the levels until it is gone or no way is left.
    fn drain<W: Word>(&mut self, graph: &mut Residual<W>, start: u32, meter: &mut Meter) -> Result<W, Fault> {
        let mut moved = W::ZERO;
        let mut node = start;
        self.path.clear();
        while self.level[start as usize] != NONE && graph.balance[start as usize] > W::ZERO {
            if graph.balance[node as usize] < W::ZERO {
                let ends = graph.balance[start as usize].min(-graph.balance[node as usize]);
                let amount =
                    self.path.iter().fold(ends, |least, &link| least.min(graph.arcs[link as usize].room));
                for &link in &self.path {
                    graph.send(link as usize, amount);
                }
                graph.balance[start as usize] -= amount;
                graph.balance[node as usize] += amount;
                moved += amount;
                meter.spend(self.path.len())?;
                let full = self.path.iter().position(|&link| !graph.arcs[link as usize].has_room());
                self.path.truncate(full.unwrap_or(self.path.len()));
            } else if let Some(link) = self.next_link(graph, node) {
                self.path.push(link);
            } else {
                self.level[node as usize] = NONE;
                self.path.pop();
            }
            node = self.path.last().map_or(start, |&link| graph.arcs[link as usize].head);
        }
        Ok(moved)
    }

    #[inline]
    fn next_link<W: Word>(&mut self, graph: &Residual<W>, node: u32) -> Option<u32> {
        let below = self.level[node as usize].checked_sub(1)?;
        let current = &mut self.current[node as usize];
        let links = &graph.arcs[*current as usize..graph.range(node).end];
        *current +=
            links.iter().position(|link| link.has_room() && self.level[link.head as usize] == below)? as u32;
        Some(*current)
    }
}
