//! Push-relabel (Goldberg and Tarjan, 1988), highest label first, with global relabelling and gaps.
//!
//! Excess moves along short paths rather than single arcs (Goldberg's partial augment-relabel, 2008),
//! which avoids most of the pushing to and fro.

use super::residual::Residual;
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, collected, filled, push, reserved};
use crate::number::Word;
use crate::options::Meter;

/// The label of a node that can reach no deficit.
const DEAD: u32 = u32::MAX;

/// The most links that excess travels in one step.
const PATH_LENGTH: usize = 4;

pub(super) fn run<W: Word>(graph: &mut Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
    meter.note(Algorithm::PushRelabel);
    let mut engine = PushRelabel::new(graph.node_count())?;
    engine.settle(graph, meter)?;

    // Stranded excess must go back to where it came from. That is the same problem again, with each
    // node's first excess as its deficit; the true deficits are out of reach and are set aside.
    let allowance = |initial: W| initial.max(W::ZERO);
    if graph.balance.iter().zip(&graph.initial).all(|(&balance, &initial)| balance <= allowance(initial)) {
        return Ok(());
    }
    let deficits = collected(graph.balance.iter().map(|&balance| balance.min(W::ZERO)))?;
    for (balance, &initial) in graph.balance.iter_mut().zip(&graph.initial) {
        *balance = (*balance).max(W::ZERO) - allowance(initial);
    }
    engine.settle(graph, meter)?;
    for ((balance, &initial), deficit) in graph.balance.iter_mut().zip(&graph.initial).zip(deficits) {
        *balance += allowance(initial) + deficit;
    }
    Ok(())
}

/// The nodes that share a label.
#[derive(Clone, Copy)]
struct Level {
    count: u32,
    /// The first node with excess; the rest follow through `next_active`.
    active: u32,
    /// The last entry in `arrivals` for this label.
    arrival: u32,
}

const EMPTY: Level = Level { count: 0, active: NONE, arrival: NONE };

struct PushRelabel {
    /// Never more than the distance to a deficit.
    label: Vec<u32>,
    current: Vec<u32>,
    next_active: Vec<u32>,
    /// Ends at the highest label in use.
    levels: Vec<Level>,
    /// Each node that took a label since the last global relabel, with the entry before it for that label.
    /// Stale entries stay: appending is cheaper than keeping linked lists exact, and only gaps read them.
    arrivals: Vec<(u32, u32)>,
    highest_active: usize,
}

impl PushRelabel {
    fn new(count: usize) -> Result<Self, Fault> {
        Ok(PushRelabel {
            label: filled(count, DEAD)?,
            current: filled(count, 0)?,
            next_active: filled(count, NONE)?,
            levels: reserved(count + 1)?,
            arrivals: reserved(2 * count)?,
            highest_active: 0,
        })
    }

    /// Moves excess until none can reach a deficit.
    fn settle<W: Word>(&mut self, graph: &mut Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
        loop {
            self.relabel_all(graph, meter)?;
            let due = self.arrivals.len() + graph.node_count();
            while self.arrivals.len() < due {
                let Some(node) = self.pop_active() else { return Ok(()) };
                self.discharge(graph, node, meter)?;
            }
        }
    }

    /// Makes every label exact, by a backward search from the deficits.
    fn relabel_all<W: Word>(&mut self, graph: &Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
        self.label.fill(DEAD);
        self.current.copy_from_slice(&graph.first[..graph.node_count()]);
        self.levels.clear();
        self.arrivals.clear();
        self.highest_active = 0;
        for (node, &balance) in (0..).zip(&graph.balance) {
            if balance < W::ZERO {
                self.enter(node, 0)?;
            }
        }
        let mut done = 0;
        while let Some(&(node, _)) = self.arrivals.get(done) {
            done += 1;
            if graph.balance[node as usize] > W::ZERO {
                self.activate(node);
            }
            let next = self.label[node as usize] + 1;
            for link in &graph.arcs[graph.range(node)] {
                if link.twin_has_room() && self.label[link.head as usize] == DEAD {
                    self.enter(link.head, next)?;
                }
            }
        }
        meter.spend(graph.arcs.len() + graph.node_count())
    }

    #[inline]
    fn enter(&mut self, node: u32, label: u32) -> Result<(), Fault> {
        if label as usize == self.levels.len() {
            self.levels.push(EMPTY);
        }
        self.label[node as usize] = label;
        let level = &mut self.levels[label as usize];
        level.count += 1;
        let before = std::mem::replace(&mut level.arrival, self.arrivals.len() as u32);
        push(&mut self.arrivals, (node, before))
    }

    #[inline]
    fn activate(&mut self, node: u32) {
        let label = self.label[node as usize] as usize;
        self.next_active[node as usize] = std::mem::replace(&mut self.levels[label].active, node);
        self.highest_active = self.highest_active.max(label);
    }

    #[inline]
    fn pop_active(&mut self) -> Option<u32> {
        loop {
            if let Some(level) = self.levels.get_mut(self.highest_active)
                && level.active != NONE
            {
                let node = level.active;
                level.active = self.next_active[node as usize];
                return Some(node);
            }
            self.highest_active = self.highest_active.checked_sub(1)?;
        }
    }

    /// Moves the excess of `start` on, until it is gone or `start` is dead.
    fn discharge<W: Word>(
        &mut self,
        graph: &mut Residual<W>,
        start: u32,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let mut path = [0; PATH_LENGTH];
        let (mut length, mut node) = (0, start);
        loop {
            let below = self.label[node as usize].wrapping_sub(1);
            let (from, end) = (self.current[node as usize] as usize, graph.range(node).end);
            let admissible =
                |link: &super::residual::Link<W>| link.has_room() && self.label[link.head as usize] == below;
            let found = if below == DEAD { None } else { graph.arcs[from..end].iter().position(admissible) };
            if let Some(offset) = found {
                self.current[node as usize] = (from + offset) as u32;
                path[length] = from + offset;
                length += 1;
                node = graph.arcs[from + offset].head;
                // A path ends at an active node, so that no node is relabelled while it is in a list.
                if length == PATH_LENGTH || graph.balance[node as usize] != W::ZERO {
                    self.push_along(graph, start, &path[..length]);
                    if graph.balance[start as usize] == W::ZERO {
                        return Ok(());
                    }
                    (length, node) = (0, start);
                }
            } else {
                meter.spend(2 * graph.range(node).len() + PATH_LENGTH)?;
                self.relabel(graph, node)?;
                if self.label[start as usize] == DEAD {
                    return Ok(());
                }
                length = length.saturating_sub(1);
                node = if length == 0 { start } else { graph.arcs[path[length - 1]].head };
            }
        }
    }

    /// Pushes as much as each link takes; what does not fit stays on the way.
    #[inline]
    fn push_along<W: Word>(&mut self, graph: &mut Residual<W>, start: u32, path: &[usize]) {
        let mut carried = std::mem::replace(&mut graph.balance[start as usize], W::ZERO);
        let mut node = start;
        for &link in path {
            let room = graph.arcs[link].room;
            if room < carried {
                graph.balance[node as usize] = carried - room;
                carried = room;
                if node != start {
                    self.activate(node);
                }
            }
            graph.send(link, carried);
            node = graph.arcs[link].head;
        }
        let before = graph.balance[node as usize];
        graph.balance[node as usize] = before + carried;
        if before <= W::ZERO && before + carried > W::ZERO {
            self.activate(node);
        }
    }

    #[inline]
    fn relabel<W: Word>(&mut self, graph: &Residual<W>, node: u32) -> Result<(), Fault> {
        let old = self.label[node as usize] as usize;
        self.levels[old].count -= 1;
        if self.levels[old].count == 0 {
            self.close_gap(old);
            return Ok(());
        }
        // The label in the high half and the link in the low, so that one minimum finds both.
        let range = graph.range(node);
        let candidates = graph.arcs[range.clone()].iter().zip(range).map(|(link, number)| {
            let label = if link.has_room() { self.label[link.head as usize] } else { DEAD };
            u64::from(label) << 32 | number as u64
        });
        let lowest = candidates.min().unwrap_or(u64::MAX);
        if (lowest >> 32) as u32 == DEAD {
            self.label[node as usize] = DEAD;
            return Ok(());
        }
        self.current[node as usize] = lowest as u32;
        self.enter(node, (lowest >> 32) as u32 + 1)
    }

    /// No node is left with the label `gap`, so none at or above it can reach a deficit.
    fn close_gap(&mut self, gap: usize) {
        for level in self.levels.drain(gap..) {
            let mut arrival = level.arrival;
            while let Some(&(node, before)) = self.arrivals.get(arrival as usize) {
                self.label[node as usize] = DEAD;
                arrival = before;
            }
        }
    }
}
