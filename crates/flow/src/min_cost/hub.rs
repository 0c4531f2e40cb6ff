//! The cheapest circulation whose gainful cycles all pass through one hub, by shortest paths: the Hungarian
//! method, on any network of that form. It suits long, thin networks, on which the simplex's trees grow deep.
//!
//! Each node has a distance to the hub that is never too long, so no link with room has a negative reduced
//! cost. The hub's gainful arcs are filled at the start, and each excess then takes a shortest way back to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::simplex::Verdict;
use crate::Algorithm;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::memory::{NONE, accumulate, collected, enqueue, filled, push};
use crate::options::Meter;
use crate::shape::Arcs;

/// The first distances may take this many passes over the links; a negative cycle off the hub would never end.
const START_PASSES: u64 = 4;

/// The searches may take this many passes, and `EARNED_PASSES` more in step with the excesses that they finish.
const FREE_PASSES: u64 = 40;
const EARNED_PASSES: u64 = 200;

/// One direction of an arc.
#[derive(Clone, Copy, Default)]
struct Link {
    head: u32,
    twin: u32,
    cost: i64,
    room: i64,
}

#[derive(Clone, Copy)]
struct Node {
    distance: i64,
    /// The reduced cost of the best way found from the excess; `i64::MAX` outside a search.
    detour: i64,
    /// The link that this way ends with.
    via: u32,
}

struct Circulation {
    hub: u32,
    /// Where each node's links start, and where the last node's end.
    first: Vec<u32>,
    links: Vec<Link>,
    /// The forward link of each arc.
    places: Vec<u32>,
    nodes: Vec<Node>,
    heap: BinaryHeap<Reverse<(i64, u32)>>,
    /// Nodes with the same detour as the one being scanned. Taking the latest first crosses a plateau directly.
    level: Vec<u32>,
    touched: Vec<u32>,
}

/// `None` if the network has another form or numbers beyond 64 bits, or unless `persist` if progress is slow.
pub(super) fn solve(
    arcs: &Arcs,
    costs: &Column,
    persist: bool,
    meter: &mut Meter,
) -> Result<Option<Verdict>, Fault> {
    // No path costs `far` or more, and no number here exceeds a few times that.
    let dearest = costs.iter().map(i128::abs).max().unwrap_or(0);
    let far = dearest.saturating_mul(arcs.node_count as i128).saturating_add(1);
    let most_flow =
        arcs.capacity.iter().filter(|&capacity| capacity != INFINITE).fold(0, i128::saturating_add);
    if arcs.node_count == 0 || far.max(most_flow) > i128::from(i64::MAX / 16) {
        return Ok(None);
    }
    let mut graph = Circulation::new(arcs, costs, 2 * far as i64)?;
    let pass = (graph.links.len() + arcs.node_count) as u64;
    if !graph.measure_distances(far as i64, START_PASSES * pass, meter)? {
        return Ok(None);
    }
    let Some(excesses) = graph.fill_gainful_arcs(most_flow as i64)? else { return Ok(None) };

    meter.note(Algorithm::Hungarian);
    let mut limit = meter.work() + FREE_PASSES * pass;
    for &(node, mut excess) in &excesses {
        while excess > 0 {
            if !persist && meter.work() > limit {
                return Ok(None);
            }
            graph.search(node, meter)?;
            excess -= graph.augment(node, excess);
        }
        limit += EARNED_PASSES * pass / excesses.len() as u64;
    }
    let flow = |&place: &u32| graph.links[graph.links[place as usize].twin as usize].room;
    let flows = Column::Medium(collected(graph.places.iter().map(flow))?);
    let potentials = Column::Medium(collected(graph.nodes.iter().map(|node| -node.distance))?);
    Ok(Some(Verdict::Optimal { flows, potentials }))
}

impl Circulation {
    fn new(arcs: &Arcs, costs: &Column, distance: i64) -> Result<Self, Fault> {
        let mut first = filled(arcs.node_count + 1, 0u32)?;
        for &end in arcs.tails.iter().chain(&arcs.heads) {
            first[end as usize] += 1;
        }
        let hub = (0..arcs.node_count as u32).max_by_key(|&node| first[node as usize]).unwrap_or(0);
        accumulate(&mut first);
        let mut links = filled(2 * arcs.len(), Link::default())?;
        let places = collected(arcs.ends().enumerate().map(|(arc, (tail, head))| {
            let [forward, backward] = [tail, head].map(|end| {
                first[end as usize] -= 1;
                first[end as usize]
            });
            let (cost, room) = (costs.get(arc) as i64, arcs.capacity.get(arc).min(i64::MAX.into()) as i64);
            links[forward as usize] = Link { head, twin: backward, cost, room };
            links[backward as usize] = Link { head: tail, twin: forward, cost: -cost, room: 0 };
            forward
        }))?;
        let nodes = filled(arcs.node_count, Node { distance, detour: i64::MAX, via: NONE })?;
        let (heap, level, touched) = Default::default();
        Ok(Circulation { hub, first, links, places, nodes, heap, level, touched })
    }

    fn range(&self, node: u32) -> std::ops::Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    fn queue(&mut self, key: i64, node: u32) -> Result<(), Fault> {
        enqueue(&mut self.heap, Reverse((key, node)))
    }

    /// Dijkstra's search backward from the hub, in which a negative arc may bring a node round again. Returns
    /// false if it runs out of `budget`, or finds a way that only a negative cycle could make so cheap.
    fn measure_distances(&mut self, far: i64, budget: u64, meter: &mut Meter) -> Result<bool, Fault> {
        let limit = meter.work() + budget;
        self.nodes[self.hub as usize].distance = 0;
        self.queue(0, self.hub)?;
        // A node with no way to the hub stays far off, but the negative arcs into it must still be reckoned.
        let mut links = 0..self.links.len();
        loop {
            while let Some(Reverse((distance, node))) = self.heap.pop() {
                if distance < -far || meter.work() > limit {
                    return Ok(false);
                } else if distance > self.nodes[node as usize].distance {
                    continue;
                }
                meter.spend(self.range(node).len())?;
                for link in self.range(node) {
                    self.shorten(self.links[link].twin as usize)?;
                }
            }
            let Some(link) = links.find(|&link| self.links[link].cost < 0) else { return Ok(true) };
            self.shorten(link)?;
        }
    }

    /// Lets the tail of a link go by that link, if that is shorter.
    #[inline]
    fn shorten(&mut self, link: usize) -> Result<(), Fault> {
        let Link { head, twin, cost, room } = self.links[link];
        let (tail, distance) = (self.links[twin as usize].head, cost + self.nodes[head as usize].distance);
        if room > 0 && tail != self.hub && distance < self.nodes[tail as usize].distance {
            self.nodes[tail as usize].distance = distance;
            self.queue(distance, tail)?;
        }
        Ok(())
    }

    fn send(&mut self, link: usize, amount: i64) {
        self.links[link].room -= amount;
        let twin = self.links[link].twin as usize;
        self.links[twin].room += amount;
    }

    /// Returns the excesses that this makes, or `None` if one of the arcs has room beyond `most_flow`.
    fn fill_gainful_arcs(&mut self, most_flow: i64) -> Result<Option<Vec<(u32, i64)>>, Fault> {
        let mut excesses = Vec::new();
        for link in self.range(self.hub) {
            let Link { head, cost, room, .. } = self.links[link];
            if room > 0 && cost + self.nodes[head as usize].distance < 0 {
                if room > most_flow {
                    return Ok(None);
                }
                self.send(link, room);
                push(&mut excesses, (head, room))?;
            }
        }
        // The nearest go first, so that later ones seldom have to displace them.
        excesses.sort_unstable_by_key(|&(node, room)| (self.nodes[node as usize].distance, node, room));
        Ok(Some(excesses))
    }

    /// Finds a shortest way from `start` to the hub, and raises the distances so that it has no reduced cost.
    /// There is one, since an excess can always go back the way that it came.
    fn search(&mut self, start: u32, meter: &mut Meter) -> Result<(), Fault> {
        self.nodes[start as usize].detour = 0;
        push(&mut self.touched, start)?;
        let (mut node, mut detour) = (start, 0);
        while detour < self.nodes[self.hub as usize].detour {
            if detour == self.nodes[node as usize].detour {
                meter.spend(self.range(node).len())?;
                self.scan(node)?;
            }
            if let Some(next) = self.level.pop() {
                node = next;
            } else if let Some(Reverse(next)) = self.heap.pop() {
                (detour, node) = next;
            } else {
                break;
            }
        }
        self.heap.clear();
        self.level.clear();
        let least = self.nodes[self.hub as usize].detour;
        for node in self.touched.drain(..) {
            let node = &mut self.nodes[node as usize];
            node.distance += (least - node.detour).max(0);
            node.detour = i64::MAX;
        }
        Ok(())
    }

    #[inline]
    fn scan(&mut self, node: u32) -> Result<(), Fault> {
        let Node { distance, detour, .. } = self.nodes[node as usize];
        let bar = self.nodes[self.hub as usize].detour;
        for link in self.range(node) {
            let Link { head, cost, room, .. } = self.links[link];
            let there = &mut self.nodes[head as usize];
            let further = detour + cost + there.distance - distance;
            if room > 0 && further < there.detour.min(bar) {
                if there.detour == i64::MAX {
                    push(&mut self.touched, head)?;
                }
                (there.detour, there.via) = (further, link as u32);
                if further == detour { push(&mut self.level, head)? } else { self.queue(further, head)? }
            }
        }
        Ok(())
    }

    /// Sends as much of `excess` as fits along the way that the last search found, and returns that amount.
    fn augment(&mut self, start: u32, excess: i64) -> i64 {
        let (mut amount, mut node) = (excess, self.hub);
        while node != start {
            let link = self.links[self.nodes[node as usize].via as usize];
            (amount, node) = (amount.min(link.room), self.links[link.twin as usize].head);
        }
        node = self.hub;
        while node != start {
            let link = self.nodes[node as usize].via as usize;
            self.send(link, amount);
            node = self.links[self.links[link].twin as usize].head;
        }
        amount
    }
}
