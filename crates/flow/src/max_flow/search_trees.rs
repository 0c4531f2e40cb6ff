//! Boykov and Kolmogorov's algorithm (2004): trees grow from the excesses and from the deficits, and are
//! repaired after each augmentation instead of being searched afresh.

use std::collections::VecDeque;

use super::residual::{Link, Residual};
use crate::Algorithm;
use crate::error::Fault;
use crate::memory::{NONE, collected, filled, reserved};
use crate::number::Word;
use crate::options::Meter;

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
    /// The link between the node and its parent, in the direction of the flow.
    link: u32,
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
pub(super) fn run<W: Word>(
    graph: &mut Residual<W>,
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
            let Some(bridge) = trees.grow(meter)? else { return Ok(true) };
            trees.augment(bridge);
            augmentations += 1;
            while let Some(orphan) = trees.orphans.pop_front() {
                trees.adopt(orphan);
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

struct Trees<'a, W> {
    graph: &'a mut Residual<W>,
    forest: Vec<Forest>,
    nodes: Vec<Node>,
    queued: Vec<bool>,
    /// The nodes that may have a neighbour outside their forest.
    active: VecDeque<u32>,
    orphans: VecDeque<u32>,
    clock: u32,
    work: usize,
}

/// Whether the far end of `link` could be a child of its near end.
#[inline]
fn leads_out(link: Link, forest: Forest) -> bool {
    if forest == Forest::Excess { link.has_room() } else { link.twin_has_room() }
}

/// Whether the far end of `link` could be the parent of its near end.
#[inline]
fn leads_in(link: Link, forest: Forest) -> bool {
    if forest == Forest::Excess { link.twin_has_room() } else { link.has_room() }
}

impl<'a, W: Word> Trees<'a, W> {
    fn new(graph: &'a mut Residual<W>) -> Result<Self, Fault> {
        let count = graph.node_count();
        let forest = collected(graph.balance.iter().map(|balance| match balance.cmp(&W::ZERO) {
            std::cmp::Ordering::Greater => Forest::Excess,
            std::cmp::Ordering::Equal => Forest::Neither,
            std::cmp::Ordering::Less => Forest::Deficit,
        }))?;
        let queued = collected(forest.iter().map(|&forest| forest != Forest::Neither))?;
        let mut active = reserved(count)?;
        active.extend((0..count as u32).filter(|&node| queued[node as usize]));
        let nodes = filled(count, Node { parent: ROOT, link: NONE, checked: 0, depth: 0 })?;
        let orphans = reserved(count)?.into();
        Ok(Trees { graph, forest, nodes, queued, active: active.into(), orphans, clock: 0, work: 0 })
    }

    #[inline]
    fn activate(&mut self, node: u32) {
        if !std::mem::replace(&mut self.queued[node as usize], true) {
            self.active.push_back(node);
        }
    }

    /// Grows the forests until they touch, and returns the link from the one to the other.
    fn grow(&mut self, meter: &mut Meter) -> Result<Option<usize>, Fault> {
        while let Some(&node) = self.active.front() {
            let forest = self.forest[node as usize];
            if forest != Forest::Neither {
                let Node { checked, depth, .. } = self.nodes[node as usize];
                meter.spend(self.graph.range(node).len())?;
                for number in self.graph.range(node) {
                    let link = self.graph.links[number];
                    if !leads_out(link, forest) {
                        continue;
                    }
                    let along = if forest == Forest::Excess {
                        number
                    } else {
                        self.graph.pipes[number].twin as usize
                    };
                    let child = Node { parent: node, link: along as u32, checked, depth: depth + 1 };
                    let (other, there) =
                        (self.forest[link.head() as usize], &mut self.nodes[link.head() as usize]);
                    if other == Forest::Neither {
                        *there = child;
                        self.forest[link.head() as usize] = forest;
                        self.activate(link.head());
                    } else if other != forest {
                        return Ok(Some(along));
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

    fn augment(&mut self, bridge: usize) {
        self.clock += 1;
        let (link, pipe) = (self.graph.links[bridge], self.graph.pipes[bridge]);
        let ends =
            [(self.graph.links[pipe.twin as usize].head(), Forest::Excess), (link.head(), Forest::Deficit)];
        let mut amount = pipe.room;
        for (mut node, forest) in ends {
            while let Node { parent, link, .. } = self.nodes[node as usize]
                && parent != ROOT
            {
                amount = amount.min(self.graph.pipes[link as usize].room);
                node = parent;
                self.work += 2;
            }
            let balance = self.graph.balance[node as usize];
            amount = amount.min(if forest == Forest::Excess { balance } else { -balance });
        }
        self.graph.send(bridge, amount);
        for (mut node, forest) in ends {
            while let Node { parent, link, .. } = self.nodes[node as usize]
                && parent != ROOT
            {
                if self.graph.send(link as usize, amount) {
                    self.nodes[node as usize].parent = ORPHAN;
                    self.orphans.push_front(node);
                }
                node = parent;
            }
            let balance = &mut self.graph.balance[node as usize];
            *balance += if forest == Forest::Excess { -amount } else { amount };
            if *balance == W::ZERO {
                self.nodes[node as usize].parent = ORPHAN;
                self.orphans.push_front(node);
            }
        }
    }

    /// Gives an orphan the shallowest parent that still has a root, or else frees it and orphans its children.
    fn adopt(&mut self, orphan: u32) {
        let forest = self.forest[orphan as usize];
        let mut best = Node { parent: ORPHAN, link: NONE, checked: self.clock, depth: u32::MAX };
        self.work += self.graph.range(orphan).len();
        for number in self.graph.range(orphan) {
            let link = self.graph.links[number];
            if leads_in(link, forest)
                && self.forest[link.head() as usize] == forest
                && let Some(depth) = self.rooted_depth(link.head())
                && depth + 1 < best.depth
            {
                let along =
                    if forest == Forest::Excess { self.graph.pipes[number].twin as usize } else { number };
                best = Node { parent: link.head(), link: along as u32, depth: depth + 1, ..best };
            }
        }
        if best.parent != ORPHAN {
            self.nodes[orphan as usize] = best;
            return;
        }
        self.forest[orphan as usize] = Forest::Neither;
        for number in self.graph.range(orphan) {
            let link = self.graph.links[number];
            if self.forest[link.head() as usize] == forest {
                if leads_in(link, forest) {
                    self.activate(link.head());
                }
                if self.nodes[link.head() as usize].parent == orphan {
                    self.nodes[link.head() as usize].parent = ORPHAN;
                    self.orphans.push_back(link.head());
                }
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
