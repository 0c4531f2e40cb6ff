//! Dijkstra's search on reduced costs. `W` holds an arc's numbers, and `P` a path's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::memory::{NONE, enqueue, filled, push};

use super::residual::{BACK, Link, Residual};
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;
use crate::radix::RadixHeap;

#[derive(Clone, Copy)]
pub(super) struct Node<W, P> {
    pub(super) potential: P,
    /// `P::MAX` outside a search.
    distance: P,
    /// The node and the step that the search came by.
    via: (u32, u32),
    /// What the node still has to send.
    pub(super) excess: W,
    /// Whether a search may end here.
    pub(super) is_goal: bool,
}

pub(super) struct Search<W, P> {
    pub(super) nodes: Vec<Node<W, P>>,
    heap: RadixHeap<P>,
    touched: Vec<u32>,
    /// The nearest goal so far, and its distance.
    nearest: (P, u32),
}

impl<W: Word, P: Word> Search<W, P> {
    pub(super) fn new(count: usize) -> Result<Self, Fault> {
        let node =
            Node { potential: P::ZERO, distance: P::MAX, via: (NONE, NONE), excess: W::ZERO, is_goal: false };
        Ok(Search {
            nodes: filled(count, node)?,
            heap: RadixHeap::new(),
            touched: Vec::new(),
            nearest: (P::MAX, NONE),
        })
    }

    /// States the same for a network whose arcs are all turned round.
    pub(super) fn turn(&mut self) {
        for node in &mut self.nodes {
            node.potential = -node.potential;
            node.excess = -node.excess;
        }
    }

    /// Finds the goal nearest to `start`, and lowers the potentials so that the way there has no reduced cost.
    pub(super) fn nearest_goal(
        &mut self,
        residual: &Residual<W>,
        start: u32,
        meter: &mut Meter,
    ) -> Result<Option<u32>, Fault> {
        self.begin();
        self.reach(start, P::ZERO, (NONE, NONE))?;
        self.run(residual, meter)?;
        let (length, goal) = self.nearest;
        if goal == NONE {
            return Ok(None);
        }
        for node in self.touched.drain(..) {
            let node = &mut self.nodes[node as usize];
            node.potential -= (length - node.distance).max(P::ZERO);
            node.distance = P::MAX;
        }
        Ok(Some(goal))
    }

    /// Raises the potentials so that a way without reduced cost leads from the goals to all that they can reach.
    /// On turned arcs, it then steers each search straight to a goal.
    pub(super) fn spread_from_goals(
        &mut self,
        residual: &Residual<W>,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        self.begin();
        for node in 0..self.nodes.len() {
            if std::mem::take(&mut self.nodes[node].is_goal) {
                self.reach(node as u32, P::ZERO, (NONE, NONE))?;
            }
        }
        self.run(residual, meter)?;
        let reached = self.touched.drain(..).map(|node| self.nodes[node as usize].distance);
        let farthest = reached.max().unwrap_or(P::ZERO);
        for node in &mut self.nodes {
            node.potential += std::mem::replace(&mut node.distance, P::MAX).min(farthest);
        }
        Ok(())
    }

    fn begin(&mut self) {
        self.heap.clear();
        self.nearest = (P::MAX, NONE);
    }

    fn run(&mut self, residual: &Residual<W>, meter: &mut Meter) -> Result<(), Fault> {
        while let Some((distance, node)) = self.heap.pop_below(self.nearest.0)? {
            if distance > self.nodes[node as usize].distance {
                continue;
            }
            let base = distance + self.nodes[node as usize].potential;
            let mut work = 1 + residual.links_of(node).len();
            let mut back = residual.first_back[node as usize];
            while let Some(found) = residual.backs.get(back as usize) {
                self.relax(&found.way, base, (node, back | BACK))?;
                back = found.next;
                work += 1;
            }
            let span = residual.links_of(node);
            for (step, link) in (span.start as u32..).zip(&residual.links[span]) {
                self.relax(link, base, (node, step))?;
            }
            meter.spend(work)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn relax(&mut self, link: &Link<W>, base: P, via: (u32, u32)) -> Result<(), Fault> {
        let head = &self.nodes[link.head as usize];
        let distance = base + P::narrow(link.cost.wide()) - head.potential;
        if distance < head.distance.min(self.nearest.0) && link.room > W::ZERO {
            self.reach(link.head, distance, via)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(&mut self, number: u32, distance: P, via: (u32, u32)) -> Result<(), Fault> {
        let node = &mut self.nodes[number as usize];
        if node.distance == P::MAX {
            push(&mut self.touched, number)?;
        }
        node.distance = distance;
        node.via = via;
        if node.is_goal {
            self.nearest = (distance, number);
            return Ok(());
        }
        self.heap.push(distance, number)
    }

    /// Sends up to `most` along the way that the last search found to `goal`, and returns the amount.
    pub(super) fn augment(&mut self, residual: &mut Residual<W>, goal: u32, most: W) -> Result<W, Fault> {
        let before = |node: u32| Some(self.nodes[node as usize].via).filter(|&(tail, _)| tail != NONE);
        let steps = || std::iter::successors(before(goal), |&(tail, _)| before(tail));
        let amount = steps().fold(most, |amount, (_, step)| amount.min(residual.room(step)));
        let mut start = goal;
        for (tail, step) in steps() {
            residual.send(tail, step, amount)?;
            start = tail;
        }
        self.nodes[start as usize].excess -= amount;
        self.nodes[goal as usize].excess += amount;
        Ok(amount)
    }

    /// Sets each potential to the cost of a cheapest way from `hub`, while there is no flow. Links into the hub are left
    /// out, and nodes out of its reach start at twice `far`.
    ///
    /// It takes the nodes in topological order, and returns false if some cycle avoids the hub.
    pub(super) fn measure_in_order(
        &mut self,
        residual: &Residual<W>,
        hub: u32,
        far: P,
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        let counts = |link: &&Link<W>| link.room > W::ZERO && link.head != hub;
        let mut waiting_for = filled(self.nodes.len(), 0u32)?;
        for link in residual.links.iter().filter(counts) {
            waiting_for[link.head as usize] += 1;
        }
        meter.spend(residual.links.len())?;
        let mut ready = Vec::new();
        for (number, node) in (0..).zip(&mut self.nodes) {
            node.potential = if number == hub { P::ZERO } else { far + far };
            if waiting_for[number as usize] == 0 {
                push(&mut ready, number)?;
            }
        }
        let mut done = 0;
        while let Some(node) = ready.pop() {
            done += 1;
            meter.spend(residual.links_of(node).len() + 1)?;
            let cost = self.nodes[node as usize].potential;
            for link in residual.links[residual.links_of(node)].iter().filter(counts) {
                let potential = &mut self.nodes[link.head as usize].potential;
                *potential = (*potential).min(cost + P::narrow(link.cost.wide()));
                waiting_for[link.head as usize] -= 1;
                if waiting_for[link.head as usize] == 0 {
                    push(&mut ready, link.head)?;
                }
            }
        }
        Ok(done == self.nodes.len())
    }

    /// Like [`measure_in_order`](Self::measure_in_order), by Dijkstra's search. A negative link may bring a node round
    /// again.
    ///
    /// Returns false if the work exceeds `budget`, or if only a negative cycle could make a way so cheap.
    pub(super) fn measure_from(
        &mut self,
        residual: &Residual<W>,
        hub: u32,
        (far, budget): (P, u64),
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        let limit = meter.spent() + budget;
        for node in &mut self.nodes {
            node.potential = far + far;
        }
        self.nodes[hub as usize].potential = P::ZERO;
        let mut heap = BinaryHeap::from([Reverse((P::ZERO, hub))]);
        let mut unreached = 0..self.nodes.len() as u32;
        loop {
            let (cost, node) = match heap.pop() {
                Some(Reverse(next)) => next,
                None if let Some(node) = unreached.next() => (far + far, node),
                None => return Ok(true),
            };
            if cost > self.nodes[node as usize].potential {
                continue;
            }
            if cost < -far || meter.spent() > limit {
                return Ok(false);
            }
            meter.spend(residual.links_of(node).len() + 1)?;
            for link in &residual.links[residual.links_of(node)] {
                let further = cost + P::narrow(link.cost.wide());
                let potential = &mut self.nodes[link.head as usize].potential;
                if further < *potential && link.room > W::ZERO && link.head != hub {
                    *potential = further;
                    enqueue(&mut heap, Reverse((further, link.head)))?;
                }
            }
        }
    }
}
