//! Push-relabel (Goldberg and Tarjan, 1988), in [waves](super::waves), with global relabelling and gaps.
//!
//! Excess moves along short paths rather than single arcs (Goldberg's partial augment-relabel, 2008),
//! which avoids most of the pushing to and fro.

use base::memory::{NONE, filled, push, reserved};

use super::layers::{Extent, Layers};
use super::residual::{Layered, Link};
use super::waves::Waves;
use crate::error::Fault;
use crate::number::Word;
use crate::options::{Algorithm, Meter};

/// The label of a node that can reach no deficit.
const DEAD: u32 = NONE;

/// The most links that excess travels in one step. A lattice's ways are long, and its links cheap to try.
const SHORT_PATH: usize = 4;
const LONG_PATH: usize = 16;

/// A node with no more links than this looks at all of them, which is cheaper than fetching its current link.
const FEW_LINKS: usize = 8;

/// `initial` holds the balances before any flow moved. No node ends with more excess than it had then.
pub(crate) fn run<G: Layered>(graph: &mut G, initial: Vec<G::Word>, meter: &mut Meter) -> Result<(), Fault> {
    meter.note(Algorithm::PushRelabel);
    let mut engine = PushRelabel::new(graph)?;
    engine.settle(graph, meter)?;

    // Stranded excess must go back to where it came from. That is the same problem again, with each
    // node's first excess as its deficit; the true deficits are out of reach and are set aside.
    let allowance = |initial: G::Word| initial.max(G::Word::ZERO);
    if graph.balances().iter().zip(&initial).all(|(&balance, &initial)| balance <= allowance(initial)) {
        return Ok(());
    }
    let mut set_aside = initial;
    for (balance, aside) in graph.balances_mut().iter_mut().zip(&mut set_aside) {
        *aside = allowance(*aside) + (*balance).min(G::Word::ZERO);
        *balance -= *aside;
    }
    // The way back is seldom long, so the first try labels only as far as the excess lies.
    engine.round(graph, Extent::Excesses, meter)?;
    if graph.balances().iter().any(|&balance| balance > G::Word::ZERO) {
        engine.settle(graph, meter)?;
    }
    for (balance, aside) in graph.balances_mut().iter_mut().zip(set_aside) {
        *balance += aside;
    }
    Ok(())
}

/// The nodes that share a label.
#[derive(Clone, Copy)]
struct Level {
    count: u32,
    /// The last entry in `arrivals` for this label.
    arrival: u32,
}

enum Step {
    /// A link with room that leads one label down.
    Down(Link),
    /// There is none, and this is the lowest label that a link with room leads to.
    Stuck { lowest: u32 },
}

struct PushRelabel {
    /// A label is never more than the distance to a deficit.
    layers: Layers,
    /// The first slot that may still lead down, for each node with more than `FEW_LINKS`.
    current: Vec<u32>,
    /// The path of the node being discharged, with room for the most links that it may have.
    path: Vec<Link>,
    /// Every live node with an excess, but for the one being discharged.
    active: Waves,
    /// Ends at the highest label in use.
    levels: Vec<Level>,
    /// Each node that took a label since the last global relabel, with the entry before it for that label.
    /// Stale entries stay: appending is cheaper than keeping linked lists exact, and only gaps read them.
    arrivals: Vec<(u32, u32)>,
}

impl PushRelabel {
    fn new<G: Layered>(graph: &G) -> Result<Self, Fault> {
        let count = graph.node_count();
        let has_few_links = graph.degree_bound() <= FEW_LINKS;
        Ok(PushRelabel {
            layers: Layers::new(count)?,
            path: filled(if has_few_links { LONG_PATH } else { SHORT_PATH }, Link::default())?,
            current: filled(if has_few_links { 0 } else { count }, 0)?,
            active: Waves::new(count)?,
            levels: reserved(count + 1)?,
            arrivals: reserved(count)?,
        })
    }

    /// Moves excess until none can reach a deficit.
    fn settle<G: Layered>(&mut self, graph: &mut G, meter: &mut Meter) -> Result<(), Fault> {
        while !self.round(graph, Extent::Everything, meter)? {}
        Ok(())
    }

    /// A global relabelling, and the steps that follow it. Returns whether no labelled node has an excess left.
    fn round<G: Layered>(&mut self, graph: &mut G, extent: Extent, meter: &mut Meter) -> Result<bool, Fault> {
        let before = meter.spent();
        self.relabel_all(graph, extent, meter)?;
        // Exact labels and local steps get equal shares of the work, so neither can swamp the other.
        let due = meter.spent() + (meter.spent() - before);
        while meter.spent() < due {
            let Some(node) = self.active.pop() else { return Ok(true) };
            self.discharge(graph, node, meter)?;
        }
        Ok(false)
    }

    /// Makes every label exact.
    fn relabel_all<G: Layered>(&mut self, graph: &G, extent: Extent, meter: &mut Meter) -> Result<(), Fault> {
        self.layers.search(graph, extent, meter)?;
        for (node, current) in (0..).zip(&mut self.current) {
            *current = graph.slots(node).start;
        }
        self.levels.clear();
        self.levels.extend(self.layers.sizes().map(|count| Level { count, arrival: NONE }));
        self.arrivals.clear();
        self.active.clear();
        for &node in self.layers.excesses.iter().rev() {
            self.active.push(node, self.layers.label[node as usize]);
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, node: u32, label: u32) -> Result<(), Fault> {
        if label as usize == self.levels.len() {
            self.levels.push(Level { count: 0, arrival: NONE });
        }
        self.layers.label[node as usize] = label;
        let level = &mut self.levels[label as usize];
        level.count += 1;
        let before = std::mem::replace(&mut level.arrival, self.arrivals.len() as u32);
        Ok(push(&mut self.arrivals, (node, before))?)
    }

    #[inline]
    fn activate(&mut self, node: u32) {
        self.active.push(node, self.layers.label[node as usize]);
    }

    /// Moves the excess of `start` on, until it is gone, or `start` is dead or left behind by the wave.
    fn discharge<G: Layered>(&mut self, graph: &mut G, start: u32, meter: &mut Meter) -> Result<(), Fault> {
        let (mut length, mut node) = (0, start);
        loop {
            match self.step(graph, node) {
                Step::Down(link) => {
                    self.path[length] = link;
                    length += 1;
                    node = link.head;
                    // A path ends at an active node, so that no node is relabelled while it is in a list.
                    if length == self.path.len() || graph.balance(node) != G::Word::ZERO {
                        self.push_along(graph, start, length);
                        meter.spend(length)?;
                        if graph.balance(start) == G::Word::ZERO {
                            return Ok(());
                        }
                        (length, node) = (0, start);
                    }
                }
                Step::Stuck { lowest } => {
                    meter.spend(2 * graph.degree(node) + SHORT_PATH)?;
                    self.relabel(node, lowest)?;
                    let label = self.layers.label[start as usize];
                    if label == DEAD {
                        return Ok(());
                    } else if !self.active.serves(label) {
                        self.activate(start);
                        return Ok(());
                    }
                    length = length.saturating_sub(1);
                    node = if length == 0 { start } else { self.path[length - 1].head };
                }
            }
        }
    }

    #[inline]
    fn step<G: Layered>(&mut self, graph: &G, node: u32) -> Step {
        let labels = &self.layers.label[..];
        let own = labels[node as usize];
        let has_current = graph.degree(node) > FEW_LINKS;
        if has_current
            && let Some(below) = own.checked_sub(1)
            && let Some(link) =
                graph.find_link(node, self.current[node as usize], |head| labels[head as usize] == below)
        {
            self.current[node as usize] = link.slot;
            return Step::Down(link);
        }
        let (lowest, slot) = graph.lowest_label(node, labels);
        if has_current {
            self.current[node as usize] = slot;
        }
        if lowest < own { Step::Down(graph.link(node, slot)) } else { Step::Stuck { lowest } }
    }

    /// Pushes as much as each link takes; what does not fit stays on the way.
    #[inline]
    fn push_along<G: Layered>(&mut self, graph: &mut G, start: u32, length: usize) {
        let mut carried = std::mem::replace(graph.balance_mut(start), G::Word::ZERO);
        let mut node = start;
        for step in 0..length {
            let link = self.path[step];
            let room = graph.room(link);
            if room < carried {
                *graph.balance_mut(node) = carried - room;
                carried = room;
                if node != start {
                    self.activate(node);
                }
            }
            graph.send(link, carried);
            node = link.head;
        }
        let before = graph.balance(node);
        *graph.balance_mut(node) = before + carried;
        if before <= G::Word::ZERO && before + carried > G::Word::ZERO {
            self.activate(node);
        }
    }

    #[inline]
    fn relabel(&mut self, node: u32, lowest: u32) -> Result<(), Fault> {
        let old = self.layers.label[node as usize] as usize;
        self.levels[old].count -= 1;
        if self.levels[old].count == 0 {
            self.close_gap(old);
            return Ok(());
        }
        if lowest == DEAD {
            self.layers.label[node as usize] = DEAD;
            return Ok(());
        }
        self.enter(node, lowest + 1)
    }

    /// No node is left with the label `gap`, so none at or above it can reach a deficit.
    fn close_gap(&mut self, gap: usize) {
        self.layers.drop_from(gap);
        self.active.drop_from(gap);
        for level in self.levels.drain(gap..) {
            let mut arrival = level.arrival;
            while let Some(&(node, before)) = self.arrivals.get(arrival as usize) {
                self.layers.label[node as usize] = DEAD;
                arrival = before;
            }
        }
    }
}
