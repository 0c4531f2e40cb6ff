//! Cost scaling (Goldberg and Tarjan, 1990), with partial augmentations and global price updates (Goldberg, 1997).
//!
//! A flow is ε-optimal if no link with room has a reduced cost below −ε. Each round divides ε, fills the negative
//! links, and pushes the excesses along negative links, lowering the price of a node that has none. Costs are
//! multiplied by more than the number of nodes, so a 1-optimal flow is optimal. It is usually optimal long before,
//! so each late round is followed by a short search for exact potentials.
//!
//! In a dense network most arcs soon have reduced costs far beyond ε. A round leaves those empty or full, and gives
//! links only to the others. It is repeated with more of them if that guess proves wrong.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use base::memory::{NONE, collected, filled, push, refill, reserved};

use super::problem::{Problem, Standing, Verdict};
use crate::Algorithm;
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::number::{Word, accumulate};
use crate::options::Meter;

/// No price may fall below this, so that no sum overflows.
const LOWEST_PRICE: i64 = i64::MIN / 4;

/// Each round divides ε by this.
const SHRINKING: i64 = 24;

/// The most links that excess travels in one step.
const PATH_LENGTH: usize = 4;

/// The passes over the links that a correction of prices may take.
const CORRECTION_PASSES: u64 = 3;

/// A network is dense if it has this many arcs for each node.
const DENSE: usize = 12;

/// There a round links the arcs whose reduced costs are within this many times the ε of the round before.
const WIDTH: i64 = 4;

/// Another engine's potentials count as off by this many times their mean error.
const CAUTION: i128 = 8;

/// One direction of an arc.
#[derive(Clone, Copy, Default)]
struct Link<W> {
    head: u32,
    twin: u32,
    cost: W,
    room: W,
}

struct Scaling<W> {
    /// Where each node's links start, and where the last node's end.
    first: Vec<u32>,
    links: Vec<Link<W>>,
    /// By link: whether its twin has room. It spares the price updates a cache miss.
    twin_has_room: Vec<bool>,
    /// The arcs that have links, each with its backward one.
    places: Vec<[u32; 2]>,
    /// By arc. During a round it is out of date for those that have links.
    flows: Vec<W>,
    /// No arc gets more room than this.
    ample: i128,
    price: Vec<i64>,
    excess: Vec<i64>,
    /// No link of a node before this one is negative and has room.
    current: Vec<u32>,
    active: VecDeque<u32>,
    multiplier: i64,
    epsilon: i64,
}

/// Whether prices and excesses fit in 64 bits.
pub(super) fn fits(problem: &Problem) -> bool {
    let (Ok(far), Ok(most_flow)) = (problem.far(), problem.most_flow()) else { return false };
    let infinite = (0..problem.arcs.len()).filter(|&arc| problem.room(arc) == INFINITE).count();
    far.max(most_flow.saturating_mul(infinite as i128 + 2)) <= i128::from(i64::MAX >> 5)
}

/// The problem must [fit](fits). `None` if there is no optimum, or prices fall too low. The simplex can tell which.
pub(super) fn solve(
    problem: &Problem,
    start: Option<Standing>,
    meter: &mut Meter,
) -> Result<Option<Verdict>, Fault> {
    let arcs = problem.arcs;
    meter.note(Algorithm::CostScaling);
    // Without negative costs, some optimum has no cycle.
    let has_gains = (0..arcs.len()).any(|arc| problem.cost(arc) < 0);
    let ample = 1 + if has_gains { problem.most_flow()? } else { problem.total_surplus()? };
    let widest = (0..arcs.len()).map(|arc| problem.room(arc).min(ample)).max().unwrap_or(0);
    if widest.max(problem.dearest) < i32::MAX.into() {
        Scaling::<i32>::new(problem, ample)?.run(problem, start, meter)
    } else {
        Scaling::<i64>::new(problem, ample)?.run(problem, start, meter)
    }
}

impl<W: Word> Scaling<W> {
    fn new(problem: &Problem, ample: i128) -> Result<Self, Fault> {
        let count = problem.arcs.node_count;
        let multiplier = count as i64 + 1;
        Ok(Scaling {
            first: Vec::new(),
            links: Vec::new(),
            twin_has_room: Vec::new(),
            places: Vec::new(),
            flows: filled(problem.arcs.len(), W::ZERO)?,
            ample,
            price: filled(count, 0)?,
            excess: collected(problem.surplus.iter().map(i64::narrow))?,
            current: filled(count + 1, 0)?,
            active: reserved(count)?.into(),
            multiplier,
            epsilon: problem.dearest as i64 * multiplier,
        })
    }

    /// Goes on from another engine's flows and potentials, and skips the rounds above their mean error.
    ///
    /// While the simplex's tree has artificial arcs, their cost is in its potentials. Those are then further from the
    /// optimum than zeros are, by more than any arc costs, and are left alone.
    fn adopt(&mut self, problem: &Problem, Standing { flows, potentials }: Standing) {
        let (mut error, mut wrong) = (0, 0);
        for (arc, (tail, head)) in problem.arcs.ends().enumerate() {
            let reduced = problem.cost(arc) + potentials.get(tail as usize) - potentials.get(head as usize);
            if (reduced > 0 && flows.get(arc) > 0) || (reduced < 0 && flows.get(arc) < problem.room(arc)) {
                (error, wrong) = (error + reduced.abs(), wrong + 1);
            }
        }
        let first_error = (error / wrong.max(1) + 1) * CAUTION;
        let top = potentials.iter().max().unwrap_or(0);
        let lowest = i128::from(LOWEST_PRICE / 4 / self.multiplier);
        if first_error > problem.dearest || potentials.iter().any(|potential| potential - top < lowest) {
            return;
        }
        self.epsilon = first_error as i64 * self.multiplier;
        for (price, potential) in self.price.iter_mut().zip(potentials.iter()) {
            *price = (potential - top) as i64 * self.multiplier;
        }
        for (arc, (tail, head)) in problem.arcs.ends().enumerate() {
            let flow = flows.get(arc).min(self.ample);
            self.flows[arc] = W::narrow(flow);
            self.excess[tail as usize] -= flow as i64;
            self.excess[head as usize] += flow as i64;
        }
    }

    fn run(
        mut self,
        problem: &Problem,
        start: Option<Standing>,
        meter: &mut Meter,
    ) -> Result<Option<Verdict>, Fault> {
        let arcs = problem.arcs;
        start.into_iter().for_each(|start| self.adopt(problem, start));
        let is_dense = arcs.len() / DENSE > arcs.node_count;
        let mut width = i64::MAX;
        self.link(problem, width, meter)?;
        self.epsilon = (self.epsilon / SHRINKING).max(1);
        loop {
            self.fill_negative_links(meter)?;
            let is_partial = self.places.len() < arcs.len();
            let before = if is_partial { collected(self.price.iter().copied())? } else { Vec::new() };
            let is_balanced = self.balance(meter)?;
            if !is_balanced && !is_partial {
                return Ok(None);
            }
            for &[arc, place] in &self.places {
                self.flows[arc as usize] = self.links[place as usize].room;
            }
            if is_balanced
                && let Some(potentials) = self.exact_potentials(meter)?
                && (!is_partial || self.is_within(problem, &potentials, 1, 0))
            {
                return Ok(problem.if_optimal(W::column(self.flows), Column::Medium(potentials)));
            }
            if !is_balanced {
                self.price = before;
                self.active.clear();
            }
            let holds =
                is_balanced && (!is_partial || self.is_within(problem, &self.price, self.multiplier, width));
            if holds && self.epsilon > 1 {
                // Most negative links lie on no negative cycle. Filling them would make excess that only has to go back.
                let mut prices = std::mem::take(&mut self.price);
                self.correct(&mut prices, self.multiplier, CORRECTION_PASSES, meter)?;
                self.price = prices;
                width = self.epsilon.max(self.multiplier).saturating_mul(WIDTH);
                self.epsilon = (self.epsilon / SHRINKING).max(1);
            } else if is_partial {
                width = width.saturating_mul(WIDTH);
            } else {
                return Ok(None);
            }
            if is_dense {
                self.link(problem, width, meter)?;
            }
        }
    }

    /// Potentials that prove the flow on the links optimal, if they are quick to find.
    fn exact_potentials(&mut self, meter: &mut Meter) -> Result<Option<Vec<i64>>, Fault> {
        if self.epsilon > self.multiplier {
            return Ok(None);
        }
        let mut potentials = collected(self.price.iter().map(|price| price.div_euclid(self.multiplier)))?;
        let passes = if self.epsilon == 1 { u64::MAX } else { CORRECTION_PASSES };
        Ok(self.correct(&mut potentials, 1, passes, meter)?.then_some(potentials))
    }

    #[inline]
    fn room(&self, problem: &Problem, arc: usize) -> W {
        W::narrow(problem.room(arc).min(self.ample))
    }

    /// Whether no arc could gain more than `slack` for a unit, at these prices and for costs times `multiplier`.
    fn is_within(&self, problem: &Problem, prices: &[i64], multiplier: i64, slack: i64) -> bool {
        problem.arcs.ends().zip(&self.flows).enumerate().all(|(arc, ((tail, head), &flow))| {
            let reduced =
                problem.cost(arc) as i64 * multiplier + prices[tail as usize] - prices[head as usize];
            (reduced <= slack || flow == W::ZERO) && (reduced >= -slack || flow == self.room(problem, arc))
        })
    }

    /// Gives links to the arcs whose reduced costs are at most `width` in size, and empties or fills the others.
    fn link(&mut self, problem: &Problem, width: i64, meter: &mut Meter) -> Result<(), Fault> {
        let arcs = problem.arcs;
        self.places.clear();
        refill(&mut self.first, arcs.node_count + 1, 0)?;
        for (arc, (tail, head)) in arcs.ends().enumerate() {
            meter.spend(1)?;
            let (tail, head) = (tail as usize, head as usize);
            let reduced = problem.cost(arc) as i64 * self.multiplier + self.price[tail] - self.price[head];
            if reduced.abs() <= width {
                push(&mut self.places, [arc as u32, NONE])?;
                self.first[tail] += 1;
                self.first[head] += 1;
                continue;
            }
            let flow = if reduced < 0 { self.room(problem, arc) } else { W::ZERO };
            if flow != self.flows[arc] {
                let change = (flow - std::mem::replace(&mut self.flows[arc], flow)).wide() as i64;
                self.excess[tail] -= change;
                self.excess[head] += change;
            }
        }
        accumulate(&mut self.first);
        refill(&mut self.links, 2 * self.places.len(), Link::default())?;
        refill(&mut self.twin_has_room, 2 * self.places.len(), false)?;
        for place in 0..self.places.len() {
            meter.spend(2)?;
            let arc = self.places[place][0] as usize;
            let (tail, head) = (arcs.tails[arc], arcs.heads[arc]);
            let [forward, backward] = [tail, head].map(|end| {
                self.first[end as usize] -= 1;
                self.first[end as usize]
            });
            let (cost, flow) = (W::narrow(problem.cost(arc)), self.flows[arc]);
            let room = self.room(problem, arc) - flow;
            self.links[forward as usize] = Link { head, twin: backward, cost, room };
            self.links[backward as usize] = Link { head: tail, twin: forward, cost: -cost, room: flow };
            self.twin_has_room[forward as usize] = flow > W::ZERO;
            self.twin_has_room[backward as usize] = room > W::ZERO;
            self.places[place][1] = backward;
        }
        self.current.copy_from_slice(&self.first);
        Ok(())
    }

    #[inline(always)]
    fn links_of(&self, node: u32) -> std::ops::Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    /// The price below which the link's tail finds it negative.
    #[inline(always)]
    fn threshold(&self, link: &Link<W>) -> i64 {
        self.price[link.head as usize] - link.cost.wide() as i64 * self.multiplier
    }

    #[inline(always)]
    fn send(&mut self, tail: u32, link: usize, amount: W) {
        let Link { head, twin, room, .. } = self.links[link];
        self.links[link].room -= amount;
        self.links[twin as usize].room += amount;
        self.twin_has_room[link] = true;
        self.twin_has_room[twin as usize] = room > amount;
        self.excess[tail as usize] -= amount.wide() as i64;
        self.excess[head as usize] += amount.wide() as i64;
    }

    fn fill_negative_links(&mut self, meter: &mut Meter) -> Result<(), Fault> {
        for node in 0..self.price.len() as u32 {
            meter.spend(self.links_of(node).len() + 1)?;
            for link in self.links_of(node) {
                let room = self.links[link].room;
                if room > W::ZERO && self.price[node as usize] < self.threshold(&self.links[link]) {
                    self.send(node, link, room);
                }
            }
        }
        Ok(())
    }

    /// Pushes until no excess is left. Returns false if one is stuck, or prices fall too low.
    fn balance(&mut self, meter: &mut Meter) -> Result<bool, Fault> {
        self.active.extend((0..self.price.len() as u32).filter(|&node| self.excess[node as usize] > 0));
        let mut relabels_left = 0;
        let mut path = Vec::new();
        while let Some(start) = self.active.pop_front() {
            while self.excess[start as usize] > 0 {
                if relabels_left == 0 {
                    relabels_left = self.price.len() + 1;
                    if !self.update_prices(meter)? {
                        return Ok(false);
                    }
                }
                let mut tip = start;
                path.clear();
                while path.len() < PATH_LENGTH
                    && self.excess[tip as usize] >= 0
                    && (relabels_left > 0 || tip != start)
                {
                    if let Some(link) = self.negative_link(tip) {
                        path.push((tip, link));
                        tip = self.links[link].head;
                        continue;
                    }
                    meter.spend(2 * self.links_of(tip).len() + 1)?;
                    relabels_left = relabels_left.saturating_sub(1);
                    if !self.relabel(tip, path.last().map(|&(_, link)| link)) {
                        return Ok(false);
                    }
                    tip = path.pop().map_or(start, |(tail, _)| tail);
                }
                meter.spend(path.len())?;
                self.push_along(start, &path);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn negative_link(&mut self, node: u32) -> Option<usize> {
        let price = self.price[node as usize];
        let untried = self.current[node as usize] as usize..self.links_of(node).end;
        let is_negative = |link: &Link<W>| (link.room > W::ZERO) & (price < self.threshold(link));
        let link = untried.start + self.links[untried].iter().position(is_negative)?;
        self.current[node as usize] = link as u32;
        Some(link)
    }

    /// Lowers a price as far as ε-optimality allows. The link that the path came by counts as a way out, so
    /// that a dead end has a limit too.
    #[inline(always)]
    fn relabel(&mut self, node: u32, arrival: Option<usize>) -> bool {
        let mut highest =
            arrival.map_or(LOWEST_PRICE, |link| self.threshold(&self.links[self.links[link].twin as usize]));
        for link in &self.links[self.links_of(node)] {
            highest = highest.max(select_unpredictable(link.room > W::ZERO, self.threshold(link), i64::MIN));
        }
        // The node has no negative link, so it can always fall by ε.
        self.price[node as usize] = highest.min(self.price[node as usize]) - self.epsilon;
        self.current[node as usize] = self.first[node as usize];
        self.price[node as usize] > LOWEST_PRICE
    }

    /// Each node on the path passes on as much of its excess as fits.
    #[inline(always)]
    fn push_along(&mut self, start: u32, path: &[(u32, usize)]) {
        let mut was_idle = false;
        let mut tip = start;
        for &(tail, link) in path {
            tip = self.links[link].head;
            let amount = W::narrow(self.links[link].room.wide().min(self.excess[tail as usize].into()));
            let head_was_idle = self.excess[tip as usize] <= 0;
            self.send(tail, link, amount);
            if was_idle && self.excess[tail as usize] > 0 {
                self.active.push_back(tail);
            }
            was_idle = head_was_idle;
        }
        if was_idle && self.excess[tip as usize] > 0 {
            self.active.push_back(tip);
        }
    }

    /// Lowers each price by ε times the node's distance to a deficit, so that every excess has a negative path
    /// to one. Returns false if some excess has no path at all, or prices fall too low.
    fn update_prices(&mut self, meter: &mut Meter) -> Result<bool, Fault> {
        let count = self.price.len();
        let mut rank = filled(count, NONE)?;
        let mut buckets = vec![Vec::new()];
        let mut unreached = 0usize;
        for (node, &excess) in self.excess.iter().enumerate() {
            if excess < 0 {
                rank[node] = 0;
                push(&mut buckets[0], node as u32)?;
            }
            unreached += usize::from(excess > 0);
        }
        // Longer links count as shorter than they are, which only lowers prices less.
        let top = count as u32;
        let mut level = 0;
        while unreached > 0 {
            let Some(bucket) = buckets.get_mut(level as usize) else { return Ok(false) };
            let Some(node) = bucket.pop() else {
                level += 1;
                continue;
            };
            if rank[node as usize] != level {
                continue;
            }
            unreached -= usize::from(self.excess[node as usize] > 0);
            meter.spend(self.links_of(node).len() + 1)?;
            let price = self.price[node as usize];
            for (link, &is_open) in
                self.links[self.links_of(node)].iter().zip(&self.twin_has_room[self.links_of(node)])
            {
                if !is_open || rank[link.head as usize] <= level {
                    continue;
                }
                let reduced = self.threshold(link) - price;
                let steps = if reduced < 0 {
                    0
                } else {
                    (reduced / self.epsilon + 1).min((top - level).into()) as u32
                };
                if level + steps < rank[link.head as usize] {
                    rank[link.head as usize] = level + steps;
                    if buckets.len() <= (level + steps) as usize {
                        buckets.resize((level + steps) as usize + 1, Vec::new());
                    }
                    push(&mut buckets[(level + steps) as usize], link.head)?;
                }
            }
        }
        for (price, rank) in self.price.iter_mut().zip(rank) {
            *price = price.saturating_sub(self.epsilon.saturating_mul(rank.min(level).into()));
            if *price <= LOWEST_PRICE {
                return Ok(false);
            }
        }
        self.current.copy_from_slice(&self.first);
        Ok(true)
    }

    /// Lowers prices as Bellman and Ford do, for costs times `multiplier`. Returns whether no link with room is
    /// negative after at most so many passes.
    fn correct(
        &mut self,
        prices: &mut [i64],
        multiplier: i64,
        passes: u64,
        meter: &mut Meter,
    ) -> Result<bool, Fault> {
        let limit = meter.spent().saturating_add(passes.saturating_mul(self.links.len() as u64));
        let mut is_queued = filled(prices.len(), true)?;
        self.active.extend(0..prices.len() as u32);
        while let Some(node) = self.active.pop_front() {
            if meter.spent() > limit || prices[node as usize] <= LOWEST_PRICE {
                self.active.clear();
                return Ok(false);
            }
            is_queued[node as usize] = false;
            meter.spend(self.links_of(node).len())?;
            for link in self.links[self.links_of(node)].iter().filter(|link| link.room > W::ZERO) {
                let most = prices[node as usize] + link.cost.wide() as i64 * multiplier;
                if most < prices[link.head as usize] {
                    prices[link.head as usize] = most;
                    if !std::mem::replace(&mut is_queued[link.head as usize], true) {
                        self.active.push_back(link.head);
                    }
                }
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::shape::Arcs;

    #[test]
    fn potentials_that_are_nearly_right_save_work_and_wrong_ones_do_no_harm() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut arcs = Arcs::with_nodes(300);
        for arc in 0..2400 {
            arcs.add(arc % 300, rng.u32(..300), rng.i128(1..9)).unwrap();
        }
        let costs = Column::from_values((0..arcs.len()).map(|_| rng.i128(-100_000..900_000))).unwrap();
        let problem = Problem::new(&arcs, &costs, &Column::default()).unwrap();
        let solve_from = |start: Option<Standing>| {
            let mut meter = Meter::new(Options::default());
            let Ok(Some(Verdict::Optimal { flows, potentials })) = solve(&problem, start, &mut meter) else {
                panic!("a circulation within finite capacities has an optimum")
            };
            let cost: i128 = flows.iter().zip(costs.iter()).map(|(flow, cost)| flow * cost).sum();
            (cost, meter.spent(), Standing { flows, potentials })
        };
        let (cost, cold, best) = solve_from(None);
        let [near, far] = [100, 1 << 40].map(|error| {
            let potentials = best.potentials.iter().map(|potential| potential + rng.i128(0..error));
            solve_from(Some(Standing {
                flows: best.flows.clone(),
                potentials: Column::from_values(potentials).unwrap(),
            }))
        });
        assert_eq!((near.0, far.0, far.1), (cost, cost, cold));
        assert!(near.1 < cold / 2, "{} of {cold}", near.1);
    }
}
