//! Successive shortest paths on a lattice, from each start in turn.
//!
//! A unit that is not sent costs the penalty, so every start sends all that it may to the sink: through the lattice, or
//! straight there at that cost. Each place has a height, which never exceeds its distance to the sink. A search by costs
//! less the drop in height stops at the sink, and raises only the places that it has settled.

use std::sync::Arc;

use base::memory::{collected, filled, push, reserved};

use super::residual::{Edge, Openings, Residual};
use super::result::LatticeCostFlow;
use crate::error::Fault;
use crate::max_flow::lattice::stated::{Side, Stated};
use crate::number::{Word, add};
use crate::options::Meter;
use crate::radix::RadixHeap;
use base::bits::{ones, places_where};

/// Heights and distances stay below this many times the sum of the sizes of all costs.
pub(super) const HEADROOM: i128 = 8;

const ENTRANCE: usize = 0;
const EXIT: usize = 1;

/// In place of an offset's number: the step between a node's own entrance and exit.
const WITHIN: u8 = u8::MAX;

/// All that a search reads of a node. The arrays are by [`ENTRANCE`] and [`EXIT`].
#[derive(Clone, Copy)]
struct Node<W> {
    height: [W; 2],
    /// `W::MAX` outside a search.
    distance: [W; 2],
    cost: W,
    openings: Openings,
}

impl<W> AsMut<Openings> for Node<W> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut Openings {
        &mut self.openings
    }
}

pub(super) struct Search<'a, W> {
    stated: &'a Arc<Stated>,
    residual: Residual<'a>,
    /// More than any path costs or gains.
    far: W,
    has_gains: bool,
    /// Whether a step costs what its tail does, and not its head, because the lattice was turned round.
    is_turned: bool,
    nodes: Vec<Node<W>>,
    /// For each place that was seen, the offset by which it was reached.
    came_by: Vec<u8>,
    /// The nodes of the places that were seen, some of them twice.
    seen: Vec<u32>,
    heap: RadixHeap<W>,
    meter: &'a mut Meter,
}

impl<'a, W: Word> Search<'a, W> {
    pub(super) fn new(
        stated: &'a Arc<Stated>,
        cost: impl Fn(usize) -> W,
        is_turned: bool,
        far: i128,
        meter: &'a mut Meter,
    ) -> Result<Self, Fault> {
        let residual = Residual::new(stated)?;
        let mut nodes = reserved(stated.grid.node_count)?;
        let mut has_gains = false;
        for run in stated.grid.runs() {
            meter.spend(run.len())?;
            nodes.extend(residual.open(run.clone()).zip(run).map(|(openings, node)| {
                let cost = cost(node);
                has_gains |= cost < W::ZERO;
                Node { height: [W::ZERO; 2], distance: [W::MAX; 2], cost, openings }
            }));
        }
        let came_by = filled(2 * nodes.len(), WITHIN)?;
        let (far, seen, heap) = (W::narrow(far), Vec::new(), RadixHeap::new());
        Ok(Search { stated, residual, far, has_gains, is_turned, nodes, came_by, seen, heap, meter })
    }

    /// No path may be without a limit. `None` if there are negative costs and a cycle.
    pub(super) fn solve(mut self, is_greatest: bool) -> Result<Option<LatticeCostFlow>, Fault> {
        let starts = self.stated.capacities.from_source.nonzero(0..self.nodes.len());
        let mut starts: Vec<u32> = starts.map(|node| node as u32).collect();
        if self.has_gains {
            if !self.measure_in_order()? {
                return Ok(None);
            }
        } else if starts.len() > 1 {
            self.measure_from_ends()?;
        }
        // The nearest go first, so that later ones seldom have to displace them.
        starts.sort_by_key(|&node| self.nodes[node as usize].height[ENTRANCE]);
        // One more unit reroutes others, but passes each node once at most.
        let penalty = if is_greatest { self.far } else { W::ZERO };
        for &start in &starts {
            self.send_from(start as usize, penalty)?;
        }
        let sides = is_greatest.then(|| self.reach(&starts)).transpose()?;
        self.finish(sides).map(Some)
    }

    /// Sets each height to the distance from the sink while there is no flow, which steers every search straight to it.
    fn measure_from_ends(&mut self) -> Result<(), Fault> {
        for (number, node) in (0..).zip(&mut self.nodes) {
            node.height = [if node.openings.may_end { W::ZERO } else { self.far }; 2];
            if node.openings.may_end {
                self.heap.push(W::ZERO, number)?;
            }
        }
        while let Some((distance, number)) = self.heap.pop_below(W::MAX)? {
            self.meter.spend(self.stated.offsets.len())?;
            let node = &mut self.nodes[number as usize];
            if !node.openings.has_room {
                node.height[ENTRANCE] = self.far;
            } else if distance == node.height[EXIT] {
                let cost = node.cost;
                for offset in 0..self.stated.offsets.len() {
                    let before = self.residual.before(number as usize, offset);
                    if let Some(other) = self.nodes.get_mut(before)
                        && other.openings.onward >> offset & 1 == 1
                        && let further = distance + if self.is_turned { other.cost } else { cost }
                        && further < other.height[EXIT]
                    {
                        other.height = [further; 2];
                        self.heap.push(further, before as u32)?;
                    }
                }
            }
        }
        self.heap.clear();
        Ok(())
    }

    /// The same for any costs, in one sweep against the edges. Returns false if they make a cycle.
    fn measure_in_order(&mut self) -> Result<bool, Fault> {
        let mut waiting_for =
            collected(self.nodes.iter().map(|node| node.openings.onward.count_ones() as u8))?;
        let mut ready: Vec<u32> =
            places_where(&waiting_for, |&count| count == 0).map(|node| node as u32).collect();
        let mut done = 0;
        let nowhere = self.far + self.far;
        while let Some(number) = ready.pop() {
            done += 1;
            self.meter.spend(self.stated.offsets.len())?;
            let number = number as usize;
            let openings = self.nodes[number].openings;
            let mut exit = if openings.may_end { W::ZERO } else { nowhere };
            for offset in ones(0, openings.onward.into()) {
                let next = self.residual.after(number, offset);
                exit = exit.min(self.cost(number, next) + self.nodes[next].height[ENTRANCE]);
            }
            self.nodes[number].height = [if openings.has_room { exit } else { nowhere }, exit];
            for offset in 0..self.stated.offsets.len() {
                let before = self.residual.before(number, offset);
                if self.nodes.get(before).is_some_and(|other| other.openings.onward >> offset & 1 == 1) {
                    waiting_for[before] -= 1;
                    if waiting_for[before] == 0 {
                        push(&mut ready, before as u32)?;
                    }
                }
            }
        }
        Ok(done == self.nodes.len())
    }

    #[inline(always)]
    fn cost(&self, tail: usize, head: usize) -> W {
        self.nodes[if self.is_turned { tail } else { head }].cost
    }

    fn send_from(&mut self, start: usize, penalty: W) -> Result<(), Fault> {
        while self.residual.room(Edge::Start(start)) > 0 {
            let last = self.shortest(start, penalty)?;
            if last == 2 * start {
                break;
            }
            let mut amount = i128::MAX;
            self.trace(start, last, |Search { residual, .. }, edge, is_forward| {
                amount = amount.min(if is_forward { residual.room(edge) } else { residual.flow(edge) });
                Ok(())
            })?;
            self.trace(start, last, |search, edge, is_forward| {
                search.residual.add(edge, if is_forward { amount } else { -amount }, &mut search.nodes)
            })?;
        }
        Ok(())
    }

    /// `reach` is the distance of the place that the step leaves, less its height, plus the step's cost.
    #[inline(always)]
    fn offer(&mut self, number: usize, mut half: usize, reach: W, by: u8) -> Result<(), Fault> {
        let node = &mut self.nodes[number];
        let mut distance = reach + node.height[half];
        if distance >= node.distance[half] {
            return Ok(());
        }
        if node.distance[half] == W::MAX {
            push(&mut self.seen, number as u32)?;
        }
        node.distance[half] = distance;
        self.came_by[2 * number + half] = by;
        // The entrance of a node without flow leads only to its exit, so it need not wait for its turn.
        if half == ENTRANCE && !node.openings.is_used {
            if !node.openings.has_room {
                return Ok(());
            }
            half = EXIT;
            distance = reach + node.height[EXIT];
            node.distance[EXIT] = distance;
            self.came_by[2 * number + EXIT] = WITHIN;
        }
        self.heap.push(distance, (2 * number + half) as u32)
    }

    /// Dijkstra's search. Returns the place from which a shortest path enters the sink. From an entrance it does so at
    /// the penalty, in the stead of the flow that starts there.
    fn shortest(&mut self, start: usize, penalty: W) -> Result<usize, Fault> {
        let height = self.nodes[start].height[ENTRANCE];
        self.offer(start, ENTRANCE, -height, WITHIN)?;
        let mut best = ((penalty - height).max(W::ZERO), 2 * start);
        while let Some((distance, place)) = self.heap.pop_below(best.0)? {
            let place = place as usize;
            let number = place / 2;
            let Node { height, distance: known, openings, .. } = self.nodes[number];
            if distance > known[place % 2] {
                continue;
            }
            self.meter.spend(4)?;
            let reach = distance - height[place % 2];
            if place % 2 == EXIT {
                if openings.may_end {
                    best = best.min((reach, place));
                }
                if openings.is_used {
                    self.offer(number, ENTRANCE, reach, WITHIN)?;
                }
                for offset in ones(0, openings.onward.into()) {
                    let next = self.residual.after(number, offset);
                    self.offer(next, ENTRANCE, reach + self.cost(number, next), offset as u8)?;
                }
            } else {
                if openings.is_start && reach + penalty < best.0 {
                    best = (reach + penalty, place);
                }
                for offset in ones(0, openings.backward.into()) {
                    let before = self.residual.before(number, offset);
                    self.offer(before, EXIT, reach - self.cost(before, number), offset as u8)?;
                }
                if openings.has_room {
                    self.offer(number, EXIT, reach, WITHIN)?;
                }
            }
        }
        self.heap.clear();
        for number in self.seen.drain(..) {
            let node = &mut self.nodes[number as usize];
            for (height, distance) in node.height.iter_mut().zip(&mut node.distance) {
                *height += best.0 - best.0.min(*distance);
                *distance = W::MAX;
            }
        }
        Ok(best.1)
    }

    /// Visits the edges of the latest shortest path from its last, each with whether the path passes it forward.
    #[inline(always)]
    fn trace(
        &mut self,
        start: usize,
        last: usize,
        mut visit: impl FnMut(&mut Self, Edge, bool) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let is_end = last % 2 == EXIT;
        visit(self, if is_end { Edge::End(last / 2) } else { Edge::Start(last / 2) }, is_end)?;
        let mut place = last;
        while place != 2 * start {
            let node = place / 2;
            let by = self.came_by[place];
            if by == WITHIN {
                visit(self, Edge::Through(node), place % 2 == EXIT)?;
                place ^= 1;
            } else if place % 2 == EXIT {
                visit(self, Edge::Step(node, by.into()), false)?;
                place = 2 * self.residual.after(node, by.into()) + ENTRANCE;
            } else {
                let before = self.residual.before(node, by.into());
                visit(self, Edge::Step(before, by.into()), true)?;
                place = 2 * before + EXIT;
            }
        }
        visit(self, Edge::Start(start), true)
    }

    /// The cut around all that the source can still reach.
    fn reach(&mut self, starts: &[u32]) -> Result<Vec<Side>, Fault> {
        let mut sides = filled(self.nodes.len(), Side::Sink)?;
        let with_room = starts.iter().filter(|&&start| self.residual.room(Edge::Start(start as usize)) > 0);
        // A node is `Cut` once its entrance is reached, and `Source` once its exit is, which leads to the entrance.
        let mut stack: Vec<_> = with_room.map(|&start| (start, Side::Cut)).collect();
        while let Some((number, side)) = stack.pop() {
            let number = number as usize;
            let openings = self.nodes[number].openings;
            let side = if openings.has_room { Side::Source } else { side };
            self.meter.spend(4)?;
            if sides[number] == Side::Sink {
                for offset in ones(0, openings.backward.into()) {
                    push(&mut stack, (self.residual.before(number, offset) as u32, Side::Source))?;
                }
                sides[number] = Side::Cut;
            }
            if sides[number] == Side::Cut && side == Side::Source {
                sides[number] = Side::Source;
                for next in ones(0, openings.onward.into()).map(|offset| self.residual.after(number, offset))
                {
                    if sides[next] == Side::Sink {
                        push(&mut stack, (next as u32, Side::Cut))?;
                    }
                }
            }
        }
        Ok(sides)
    }

    /// A potential is the opposite of a height, which on the source's side of the cut includes the penalty.
    fn finish(self, sides: Option<Vec<Side>>) -> Result<LatticeCostFlow, Fault> {
        let Residual { flows, through, .. } = self.residual;
        let mut cost = 0;
        for node in through.nonzero(0..self.nodes.len()) {
            let paying = through.get(node)
                - if self.is_turned { &flows.to_sink } else { &flows.from_source }.get(node);
            cost = add(cost, paying.checked_mul(self.nodes[node].cost.wide()).ok_or(Fault::Overflow)?)?;
        }
        // Collecting reuses the memory of the nodes.
        let mut potentials: Vec<[W; 2]> =
            self.nodes.into_iter().map(|node| node.height.map(W::neg)).collect();
        potentials.shrink_to_fit();
        for (own, &side) in potentials.iter_mut().zip(sides.iter().flatten()) {
            own[ENTRANCE] += if side == Side::Sink { W::ZERO } else { self.far };
            own[EXIT] += if side == Side::Source { self.far } else { W::ZERO };
        }
        let value = add(flows.from_source.sum(), 0)?;
        let potentials = W::column(potentials.into_flattened());
        Ok(LatticeCostFlow { stated: self.stated.clone(), flows, value, cost, sides, potentials })
    }
}
