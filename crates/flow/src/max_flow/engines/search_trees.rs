//! Boykov and Kolmogorov's algorithm (2004): trees grow from the excesses and from the deficits, and are
//! repaired after each augmentation instead of being searched afresh.

use std::collections::VecDeque;

use super::residual::{Link, Residual, Way};
use crate::error::Fault;
use crate::memory::{NONE, collected, filled, reserved};
use crate::number::Word;
use crate::options::{Algorithm, Meter};

/// Values of `Node::parent` that are not nodes.
const ROOT: u32 = NONE - 1;
const ORPHAN: u32 = NONE;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Forest {
    Neither,
    Excess,
    Deficit,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    /// The slot of the link between the node and its parent, in the direction of the flow.
    slot: u32,
    /// `depth` was last known to be right after this many augmentations.
    checked: u32,
    depth: u32,
}

/// What the last pass's worth of work achieved.
pub(super) struct Progress {
    pub(super) augmentations: usize,
    /// The nodes from which the forests have yet to grow.
    pub(super) active: usize,
}

/// Asks `go_on` after each pass's worth of work, and returns false if it says no. The flow is valid either way.
pub(super) fn run<G: Residual>(
    graph: &mut G,
    meter: &mut Meter,
    mut go_on: impl FnMut(Progress) -> bool,
) -> Result<bool, Fault> {
    meter.note(Algorithm::SearchTrees);
    let pass = graph.pass();
    // Growing the forests takes a pass before anything can be said.
    let (mut due, mut augmentations) = (meter.work() + 2 * pass, 0);
    loop {
        let mut trees = Trees::new(graph)?;
        // Planting afresh resets the clock long before it could wrap.
        while trees.clock < u32::MAX / 2 {
            let Some(bridge) = trees.grow(graph, meter)? else { return Ok(true) };
            trees.augment(graph, bridge);
            augmentations += 1;
            while let Some(orphan) = trees.orphans.pop_front() {
                trees.adopt(graph, orphan);
                meter.spend(std::mem::take(&mut trees.work))?;
            }
            meter.spend(std::mem::take(&mut trees.work))?;
            if meter.work() > due {
                if !go_on(Progress { augmentations, active: trees.active.len() }) {
                    return Ok(false);
                }
                (due, augmentations) = (meter.work() + pass, 0);
            }
        }
    }
}

struct Trees {
    forest: Vec<Forest>,
    nodes: Vec<Node>,
    queued: Vec<bool>,
    /// The nodes that may have a neighbour outside their forest.
    active: VecDeque<u32>,
    orphans: VecDeque<u32>,
    clock: u32,
    work: usize,
}

impl Forest {
    /// The way that flow goes from a parent to its child.
    #[inline]
    fn growth(self) -> Way {
        if self == Forest::Excess { Way::Out } else { Way::In }
    }
}

impl Node {
    /// The link between `child`, which is this node, and its parent, in the direction of the flow.
    #[inline]
    fn link(self, child: u32, forest: Forest) -> Link {
        if forest == Forest::Excess {
            Link { tail: self.parent, head: child, slot: self.slot }
        } else {
            Link { tail: child, head: self.parent, slot: self.slot }
        }
    }
}

/// The link or its twin, whichever carries flow that goes `way` at the link's tail.
#[inline]
fn along<G: Residual>(graph: &G, link: Link, way: Way) -> Link {
    if way == Way::Out { link } else { graph.twin(link) }
}

impl Trees {
    fn new<G: Residual>(graph: &G) -> Result<Self, Fault> {
        let count = graph.node_count();
        let forest = collected(graph.balances().iter().map(|balance| match balance.cmp(&G::Word::ZERO) {
            std::cmp::Ordering::Greater => Forest::Excess,
            std::cmp::Ordering::Equal => Forest::Neither,
            std::cmp::Ordering::Less => Forest::Deficit,
        }))?;
        let queued = collected(forest.iter().map(|&forest| forest != Forest::Neither))?;
        let mut active = reserved(count)?;
        active.extend((0..count as u32).filter(|&node| queued[node as usize]));
        let nodes = filled(count, Node { parent: ROOT, slot: NONE, checked: 0, depth: 0 })?;
        let orphans = reserved(count)?.into();
        Ok(Trees { forest, nodes, queued, active: active.into(), orphans, clock: 0, work: 0 })
    }

    #[inline]
    fn activate(&mut self, node: u32) {
        if !std::mem::replace(&mut self.queued[node as usize], true) {
            self.active.push_back(node);
        }
    }

    /// Grows the forests until they touch, and returns the link from the one to the other.
    fn grow<G: Residual>(&mut self, graph: &G, meter: &mut Meter) -> Result<Option<Link>, Fault> {
        while let Some(&node) = self.active.front() {
            let forest = self.forest[node as usize];
            if forest != Forest::Neither {
                let Node { checked, depth, .. } = self.nodes[node as usize];
                meter.spend(graph.degree(node))?;
                for link in graph.links(node, forest.growth()) {
                    let onward = along(graph, link, forest.growth());
                    let child = Node { parent: node, slot: onward.slot, checked, depth: depth + 1 };
                    let other = self.forest[link.head as usize];
                    let there = &mut self.nodes[link.head as usize];
                    if other == Forest::Neither {
                        *there = child;
                        self.forest[link.head as usize] = forest;
                        self.activate(link.head);
                    } else if other != forest {
                        return Ok(Some(onward));
                    } else if there.checked <= checked && there.depth > child.depth {
                        // Toward a root, `checked` never falls, and while it stays level `depth` falls.
                        // So `there` is no ancestor of `node`, and can take the shorter way.
                        *there = child;
                    }
                }
            }
            self.active.pop_front();
            self.queued[node as usize] = false;
        }
        Ok(None)
    }

    fn augment<G: Residual>(&mut self, graph: &mut G, bridge: Link) {
        self.clock += 1;
        let ends = [(bridge.tail, Forest::Excess), (bridge.head, Forest::Deficit)];
        let mut amount = graph.room(bridge);
        for (mut node, forest) in ends {
            while let here = self.nodes[node as usize]
                && here.parent != ROOT
            {
                amount = amount.min(graph.room(here.link(node, forest)));
                node = here.parent;
                self.work += 2;
            }
            let balance = graph.balance(node);
            amount = amount.min(if forest == Forest::Excess { balance } else { -balance });
        }
        graph.send(bridge, amount);
        for (mut node, forest) in ends {
            while let here = self.nodes[node as usize]
                && here.parent != ROOT
            {
                if graph.send(here.link(node, forest), amount) {
                    self.nodes[node as usize].parent = ORPHAN;
                    self.orphans.push_front(node);
                }
                node = here.parent;
            }
            let balance = graph.balance_mut(node);
            *balance += if forest == Forest::Excess { -amount } else { amount };
            if *balance == G::Word::ZERO {
                self.nodes[node as usize].parent = ORPHAN;
                self.orphans.push_front(node);
            }
        }
    }

    /// Gives an orphan the shallowest parent that still has a root, or else frees it and orphans its children.
    fn adopt<G: Residual>(&mut self, graph: &G, orphan: u32) {
        let forest = self.forest[orphan as usize];
        let rootward = forest.growth().opposite();
        let mut best = Node { parent: ORPHAN, slot: NONE, checked: self.clock, depth: u32::MAX };
        self.work += graph.degree(orphan);
        for link in graph.links(orphan, rootward) {
            if self.forest[link.head as usize] == forest
                && let Some(depth) = self.rooted_depth(link.head)
                && depth + 1 < best.depth
            {
                best = Node {
                    parent: link.head,
                    slot: along(graph, link, rootward).slot,
                    depth: depth + 1,
                    ..best
                };
            }
        }
        if best.parent != ORPHAN {
            self.nodes[orphan as usize] = best;
            return;
        }
        self.forest[orphan as usize] = Forest::Neither;
        for link in graph.links(orphan, rootward) {
            if self.forest[link.head as usize] == forest {
                self.activate(link.head);
            }
        }
        for link in graph.links(orphan, forest.growth()) {
            if self.forest[link.head as usize] == forest && self.nodes[link.head as usize].parent == orphan {
                self.nodes[link.head as usize].parent = ORPHAN;
                self.orphans.push_back(link.head);
            }
        }
    }

    /// The depth of a node, unless an orphan lies between it and its root. Notes the depths on the way.
    #[inline]
    fn rooted_depth(&mut self, start: u32) -> Option<u32> {
        let (mut node, mut steps) = (start, 0);
        let depth = loop {
            let here = &mut self.nodes[node as usize];
            match here.parent {
                ORPHAN => break None,
                _ if here.checked == self.clock => break Some(steps + here.depth),
                ROOT => {
                    (here.checked, here.depth) = (self.clock, 0);
                    break Some(steps);
                }
                parent => (node, steps) = (parent, steps + 1),
            }
        };
        self.work += steps as usize;
        let depth = depth?;
        node = start;
        for step in 0..steps {
            let here = &mut self.nodes[node as usize];
            (here.checked, here.depth) = (self.clock, depth - step);
            node = here.parent;
        }
        Some(depth)
    }
}
