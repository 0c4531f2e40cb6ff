//! Boykov and Kolmogorov's algorithm (2004): trees grow from the excesses and from the deficits, and are
//! repaired after each augmentation instead of being searched afresh.

use std::cmp::Ordering;
use std::collections::VecDeque;

use base::memory::{NONE, collected, filled, reserved};

use super::residual::{Link, Residual, Way};
use crate::error::Fault;
use crate::number::Word;
use crate::options::{Algorithm, Meter};

/// Values of `Node::parent` that are not nodes.
const ROOT: u32 = NONE - 1;
const ORPHAN: u32 = NONE;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Forest {
    Deficit = -1,
    Neither,
    Excess,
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

/// What a run achieved.
pub(crate) struct Progress {
    pub(crate) augmentations: usize,
    pub(crate) moved: i128,
    /// The nodes from which the forests have yet to grow. With none, the flow is maximum.
    pub(crate) active: usize,
}

/// The memory of the two forests, which outlasts a search.
#[derive(Clone)]
pub(crate) struct Forests {
    forest: Vec<Forest>,
    nodes: Vec<Node>,
    queued: Vec<bool>,
}

impl Forests {
    pub(crate) fn new(count: usize) -> Result<Self, Fault> {
        Ok(Forests {
            forest: filled(count, Forest::Neither)?,
            nodes: filled(count, Node { parent: ROOT, slot: NONE, checked: 0, depth: 0 })?,
            queued: filled(count, false)?,
        })
    }

    /// Takes up the forests again. `clock` is the latest that any earlier search of them reached.
    pub(crate) fn trees(&mut self, clock: u32) -> Result<Trees<'_>, Fault> {
        Trees::new(&mut self.forest, &mut self.nodes, &mut self.queued, clock)
    }

    /// A search of its own for each `len` nodes, which it numbers from 0.
    pub(crate) fn parts(&mut self, len: usize) -> Result<Vec<Trees<'_>>, Fault> {
        let parts =
            self.forest.chunks_mut(len).zip(self.nodes.chunks_mut(len)).zip(self.queued.chunks_mut(len));
        parts.map(|((forest, nodes), queued)| Trees::new(forest, nodes, queued, 0)).collect()
    }

    /// Once the flow is maximum, these are the nodes that some excess can reach.
    #[inline]
    pub(crate) fn is_with_excess(&self, node: u32) -> bool {
        self.forest[node as usize] == Forest::Excess
    }

    pub(crate) fn into_reach(self) -> Vec<bool> {
        self.forest.into_iter().map(|forest| forest == Forest::Excess).collect()
    }
}

/// A search. A node of a forest that is not active can grow only into its own forest.
pub(crate) struct Trees<'a> {
    forest: &'a mut [Forest],
    nodes: &'a mut [Node],
    queued: &'a mut [bool],
    active: VecDeque<u32>,
    orphans: VecDeque<u32>,
    pub(crate) clock: u32,
    /// Not yet told to the meter.
    work: usize,
}

impl Forest {
    /// The forest that a node with this balance is a root of.
    #[inline]
    fn of<W: Word>(balance: W) -> Forest {
        match balance.cmp(&W::ZERO) {
            Ordering::Greater => Forest::Excess,
            Ordering::Equal => Forest::Neither,
            Ordering::Less => Forest::Deficit,
        }
    }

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

/// Moves excess straight to neighbouring deficits, which needs no trees.
fn meet_neighbours<G: Residual>(graph: &mut G, meter: &mut Meter) -> Result<(), Fault> {
    for node in 0..graph.node_count() as u32 {
        let mut slot = graph.slots(node).start;
        while graph.balance(node) > G::Word::ZERO {
            meter.spend(1)?;
            let balances = graph.balances();
            let Some(link) = graph.find_link(node, slot, |head| balances[head as usize] < G::Word::ZERO)
            else {
                break;
            };
            let amount = graph.balance(node).min(-graph.balance(link.head)).min(graph.room(link));
            graph.send(link, amount);
            *graph.balance_mut(node) -= amount;
            *graph.balance_mut(link.head) += amount;
            slot = link.slot + 1;
        }
    }
    Ok(())
}

impl<'a> Trees<'a> {
    fn new(
        forest: &'a mut [Forest],
        nodes: &'a mut [Node],
        queued: &'a mut [bool],
        clock: u32,
    ) -> Result<Self, Fault> {
        let (active, orphans) = (reserved(nodes.len())?.into(), reserved(nodes.len())?.into());
        Ok(Trees { forest, nodes, queued, active, orphans, clock, work: 0 })
    }

    /// Makes a root of each node that has a balance. The forests must be new.
    pub(crate) fn plant<G: Residual>(&mut self, graph: &mut G, meter: &mut Meter) -> Result<(), Fault> {
        meet_neighbours(graph, meter)?;
        for (forest, &balance) in self.forest.iter_mut().zip(graph.balances()) {
            *forest = Forest::of(balance);
        }
        // No link with room joins an excess to a deficit now, so roots can grow only into free nodes.
        for node in 0..graph.node_count() as u32 {
            if self.forest[node as usize] == Forest::Neither {
                meter.spend(1)?;
                self.activate_neighbours(graph, node, Forest::Excess);
                self.activate_neighbours(graph, node, Forest::Deficit);
            }
        }
        Ok(())
    }

    /// Ends the search of a part whose nodes are numbered from `first` in the whole. Returns its active nodes.
    pub(crate) fn renumber(self, first: u32) -> Result<Vec<u32>, Fault> {
        for node in self.nodes.iter_mut().filter(|node| node.parent < ROOT) {
            node.parent += first;
        }
        self.queued.fill(false);
        Ok(collected(self.active.into_iter().map(|node| first + node))?)
    }

    /// Mends the forests after the balances or the links of `changed` were edited. A link changes both its ends.
    pub(crate) fn mend<G: Residual>(
        &mut self,
        graph: &G,
        changed: &[u32],
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        self.tick();
        for &node in changed {
            let (forest, wanted) = (self.forest[node as usize], Forest::of(graph.balance(node)));
            let here = self.nodes[node as usize];
            if wanted != Forest::Neither {
                if forest != wanted && forest != Forest::Neither {
                    self.free(graph, node);
                }
                self.forest[node as usize] = wanted;
                self.nodes[node as usize] = Node { parent: ROOT, slot: NONE, checked: self.clock, depth: 0 };
            } else if forest == Forest::Neither {
                continue;
            } else if here.parent == ROOT
                || here.parent != ORPHAN && graph.room(here.link(node, forest)) == G::Word::ZERO
            {
                self.nodes[node as usize].parent = ORPHAN;
                self.orphans.push_back(node);
            }
            self.activate(node);
        }
        self.orphans.retain(|&node| self.nodes[node as usize].parent == ORPHAN);
        self.adopt_all(graph, meter)
    }

    /// Augments until the flow is maximum, or until the counted work passes `limit`. The flow is valid either way.
    #[inline(never)]
    pub(crate) fn run<G: Residual>(
        &mut self,
        graph: &mut G,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<Progress, Fault> {
        meter.note(Algorithm::SearchTrees);
        let mut augmentations = 0;
        let mut moved = 0i128;
        while meter.spent() <= limit
            && let Some(bridge) = self.grow(graph, meter)?
        {
            moved = moved.saturating_add(self.augment(graph, bridge).wide());
            augmentations += 1;
            self.adopt_all(graph, meter)?;
        }
        Ok(Progress { augmentations, moved, active: self.active.len() })
    }

    /// Makes every noted depth doubtful.
    #[inline]
    fn tick(&mut self) {
        if self.clock == u32::MAX {
            self.clock = 0;
            for node in self.nodes.iter_mut() {
                (node.checked, node.depth) = (0, 0);
            }
        }
        self.clock += 1;
    }

    /// Activates the nodes of `forest` that could be the parent of `node`.
    #[inline]
    fn activate_neighbours<G: Residual>(&mut self, graph: &G, node: u32, forest: Forest) {
        for link in graph.links(node, forest.growth().opposite()) {
            if self.forest[link.head as usize] == forest {
                self.activate(link.head);
            }
        }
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

    /// Returns the amount.
    fn augment<G: Residual>(&mut self, graph: &mut G, bridge: Link) -> G::Word {
        self.tick();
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
        amount
    }

    #[inline]
    fn adopt_all<G: Residual>(&mut self, graph: &G, meter: &mut Meter) -> Result<(), Fault> {
        while let Some(orphan) = self.orphans.pop_front() {
            self.adopt(graph, orphan);
            meter.spend(std::mem::take(&mut self.work))?;
        }
        Ok(())
    }

    /// Gives an orphan the shallowest parent that still has a root, or else frees it.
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
        } else {
            self.free(graph, orphan);
        }
    }

    /// Takes a node out of its forest, and orphans its children.
    #[inline]
    fn free<G: Residual>(&mut self, graph: &G, node: u32) {
        let forest = std::mem::replace(&mut self.forest[node as usize], Forest::Neither);
        self.activate_neighbours(graph, node, forest);
        for link in graph.links(node, forest.growth()) {
            if self.forest[link.head as usize] == forest && self.nodes[link.head as usize].parent == node {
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
