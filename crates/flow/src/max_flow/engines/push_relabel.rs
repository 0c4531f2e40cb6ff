//! Push-relabel (Goldberg and Tarjan, 1988), in [waves](super::waves), with global relabelling and gaps.
//!
//! Excess moves along short paths rather than single arcs (Goldberg's partial augment-relabel, 2008),
//! which avoids most of the pushing to and fro.

use base::memory::{NONE, filled, push};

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

/// A gap is closed if more than one node in this many lies above it.
const WORTH_A_PASS: usize = 4096;

/// Reading this many labels in a row counts as one step of work.
const LABELS_TO_A_STEP: usize = 16;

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
    /// How many nodes have each label, up to the highest in use.
    levels: Vec<u32>,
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
            levels: Vec::new(),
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
        for label in
            self.layers.labels.iter_mut().map(|label| *label as usize).filter(|&label| label != DEAD as usize)
        {
            while self.levels.len() <= label {
                push(&mut self.levels, 0)?;
            }
            self.levels[label] += 1;
        }
        self.active.clear();
        for &node in self.layers.excesses.iter().rev() {
            self.active.push(node, self.layers.labels.get(node));
        }
        Ok(())
    }

    #[inline]
    fn activate(&mut self, node: u32) {
        self.active.push(node, self.layers.labels.get(node));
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
                    self.relabel(node, lowest, meter)?;
                    let label = self.layers.labels.get(start);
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
        let labels = &self.layers.labels;
        let own = labels.get(node);
        let has_current = graph.degree(node) > FEW_LINKS;
        if has_current
            && let Some(below) = own.checked_sub(1)
            && let Some(link) =
                graph.find_link(node, self.current[node as usize], |head| labels.get(head) == below)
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
    fn relabel(&mut self, node: u32, lowest: u32, meter: &Meter) -> Result<(), Fault> {
        let old = self.layers.labels.get(node) as usize;
        self.levels[old] -= 1;
        if self.levels[old] == 0 || lowest == DEAD {
            self.layers.labels.set(node, DEAD);
            if self.levels[old] == 0 {
                self.close_gap(old, meter);
            }
            return Ok(());
        }
        if lowest as usize + 1 == self.levels.len() {
            push(&mut self.levels, 0)?;
        }
        self.layers.labels.set(node, lowest + 1);
        self.levels[lowest as usize + 1] += 1;
        Ok(())
    }

    /// No node is left with the label `gap`, so none above it can reach a deficit. Finding those takes a pass over the
    /// labels, so a few are left to the next global relabelling.
    fn close_gap(&mut self, gap: usize, meter: &Meter) {
        let (count, above) = (self.active.node_count(), self.levels[gap..].iter().sum::<u32>() as usize);
        meter.count((self.levels.len() - gap) / LABELS_TO_A_STEP);
        if above > count / WORTH_A_PASS {
            meter.count(count / LABELS_TO_A_STEP);
            self.layers
                .labels
                .iter_mut()
                .for_each(|label| *label = if *label > gap as u32 { DEAD } else { *label });
        } else if above > 0 {
            return;
        }
        self.active.drop_from(gap);
        self.levels.truncate(gap);
    }
}
