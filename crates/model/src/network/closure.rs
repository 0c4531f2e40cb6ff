//! Potentials of which each node has just two to choose from. The nodes that take the higher one are the source's side
//! of a minimum cut (Picard, 1976).
//!
//! A variable that only one row has need not be binary. It is a leaf of the spanning tree, which takes its best value
//! for each tension across the rest of the row. That gives the row a convex cost, and so a capacity each way.

use base::memory::{filled, push};
use base::{Column, Numbers};
use flow::Network;

use super::max_flow::{marks, max_flow};
use super::resumption::add_owned;
use super::transshipment::limit;
use super::{Graph, Verdict};
use crate::interval::{Interval, plus, times};
use crate::intervals::Intervals;
use crate::run::Run;
use crate::{Error, Form};

pub(super) const SOURCE: usize = 0;
pub(super) const SINK: usize = 1;

pub(super) struct Closure<'a> {
    graph: &'a Graph,
    bounds: &'a Intervals,
    gains: &'a Column,
    /// Node `v` of the graph is `v + 1` here, so the root is the sink.
    pub(super) network: Network,
    /// The gain is this, less the capacity of the cut.
    pub(super) best_case: i128,
    lows: Vec<i128>,
    /// For each of the first edges, twice its row's arc, plus 1 if it stands for a fall in the tension.
    owners: Vec<u32>,
    /// The part of each arc's price that needs no flow.
    prices: Numbers,
    /// The leaves of the row at hand: each one's arc, its sign in the row, and its value.
    leaves: Vec<(usize, i128, i128)>,
}

impl<'a> Closure<'a> {
    /// `None` if some node has other choices.
    pub(super) fn of(
        graph: &'a Graph,
        bounds: &'a Intervals,
        gains: &'a Column,
        run: &Run,
    ) -> Result<Option<Self>, Error> {
        let count = graph.node_count - graph.leaves.len();
        let (network, lows, prices) =
            (Network::with_nodes(count + 1), filled(count, 0)?, Numbers::zeros(bounds.len())?);
        let mut own = Closure {
            graph,
            bounds,
            gains,
            network,
            best_case: 0,
            lows,
            owners: Vec::new(),
            prices,
            leaves: Vec::new(),
        };
        let mut weights = filled(count, 0)?;
        for (arc, ends) in graph.ends[..gains.len()].iter().enumerate() {
            let (node, sign) = match ends.map(|node| node as usize) {
                [tail, head] if tail.max(head) >= count => continue,
                [0, head] => (head, 1),
                [tail, 0] => (tail, -1),
                _ => return Ok(None),
            };
            let range = bounds.get(arc).times(sign)?;
            let Some(low) = range.lower.filter(|_| range.width() == Some(1)) else { return Ok(None) };
            (own.lows[node], weights[node]) = (low, sign * gains.get(arc));
            own.best_case = plus(own.best_case, times(weights[node], low)?)?;
        }

        for arc in gains.len()..graph.ends.len() {
            run.watch.tick(arc)?;
            let [tail, head] = own.gather_leaves(arc);
            let mut ends = [tail + 1, head + 1];
            let mut tension = own.lows[head] - own.lows[tail];
            let mut level = own.settle_leaves(arc, tension)?;
            if let (None, Some(side)) = (level, ends.iter().position(|&end| end == SINK)) {
                // The root can as well be the source, with a low that is 1 less.
                (ends[side], tension) = (SOURCE, tension + [1, -1][side]);
                level = own.settle_leaves(arc, tension)?;
            }
            let Some(level) = level else { return Ok(None) };
            let rise = own.settle_leaves(arc, tension + 1)?.map(|gain| level - gain);
            let fall = own.settle_leaves(arc, tension - 1)?.map(|gain| level - gain);
            let price = Interval { lower: fall.map(|cost| -cost), upper: rise }.clamp(0);
            own.best_case = plus(own.best_case, level)?;
            if price != 0 {
                own.prices.set(arc, price)?;
                for (end, sign) in ends.into_iter().zip([1, -1]).filter(|&(end, _)| end != SINK) {
                    let total = if end == SOURCE { &mut own.best_case } else { &mut weights[end - 1] };
                    *total = plus(*total, sign * price)?;
                }
            }
            for (side, capacity) in
                [rise.map(|cost| cost - price), fall.map(|cost| cost + price)].into_iter().enumerate()
            {
                let (from, to) = (ends[1 - side], ends[side]);
                if capacity != Some(0) && from != SINK && to != SOURCE {
                    own.network.add_edge(from, to, limit(capacity))?;
                    push(&mut own.owners, (2 * arc + side) as u32)?;
                }
            }
        }
        for (node, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0) {
            let [from, to] = if weight > 0 { [SOURCE, node + 1] } else { [node + 1, SINK] };
            own.network.add_edge(from, to, weight.abs())?;
            own.best_case = plus(own.best_case, weight.max(0))?;
        }
        Ok(Some(own))
    }

    /// Returns the ends of the row without them.
    fn gather_leaves(&mut self, row: usize) -> [usize; 2] {
        self.leaves.clear();
        let [tail, mut head] = self.graph.ends[row].map(|node| node as usize);
        while let Some(leaf) = head.checked_sub(self.lows.len()) {
            let arc = self.graph.leaves[leaf] as usize;
            let [from, to] = self.graph.ends[arc].map(|node| node as usize);
            self.leaves.push((arc, if to == head { 1 } else { -1 }, 0));
            head = from + to - head;
        }
        let gains = self.gains;
        self.leaves.sort_by_key(|&(arc, sign, _)| -sign * gains.get(arc));
        [tail, head]
    }

    /// Gives the leaves their best values, if the rest of the row comes to `tension`, and returns their gain. `None` if
    /// they have no best values.
    #[inline]
    fn settle_leaves(&mut self, row: usize, tension: i128) -> Result<Option<i128>, Error> {
        if self.leaves.is_empty() {
            return Ok(self.bounds.get(row).contains(tension).then_some(0));
        }
        let mut sum = tension;
        for (arc, sign, value) in &mut self.leaves {
            let (range, gain) = (self.bounds.get(*arc), self.gains.get(*arc));
            let Some(favourite) = (if gain == 0 { Some(range.clamp(0)) } else { range.end(gain) }) else {
                return Ok(None);
            };
            *value = favourite;
            sum = plus(sum, *sign * favourite)?;
        }
        let mut lacking = self.bounds.get(row).clamp(sum) - sum;
        let mut gain = 0;
        // The first leaves gain most by raising the sum, and the last by lowering it.
        let (count, raises) = (self.leaves.len(), lacking > 0);
        for place in 0..count {
            let (arc, sign, value) = &mut self.leaves[if raises { place } else { count - 1 - place }];
            let moved = self.bounds.get(*arc).clamp(*value + *sign * lacking);
            lacking -= *sign * (moved - *value);
            *value = moved;
            gain = plus(gain, times(self.gains.get(*arc), moved)?)?;
        }
        Ok((lacking == 0).then_some(gain))
    }

    pub(super) fn solve(mut self, run: &mut Run) -> Result<Verdict, Error> {
        let network = std::mem::replace(&mut self.network, Network::with_nodes(0));
        let mut prices = std::mem::take(&mut self.prices);
        let best = match max_flow(network, [SOURCE, SINK], Form::MinCut, run)? {
            Err(flow::Error::Unbounded { edges, .. }) => {
                prices = Numbers::zeros(prices.len())?;
                add_owned(&mut prices, &self.owners, edges.into_iter().map(|edge| (edge, 1)))?;
                return Ok(Verdict::Infeasible { prices });
            }
            best => best?,
        };
        let carrying = best.edges().take(self.owners.len()).filter(|edge| edge.amount != 0);
        add_owned(&mut prices, &self.owners, carrying.map(|edge| (edge.edge, edge.amount)))?;
        let is_high = marks(self.lows.len() + 1, best.min_cut().side)?;
        self.lows.iter_mut().zip(&is_high[1..]).for_each(|(low, &is_high)| *low += i128::from(is_high));

        let tension = |lows: &[i128], [tail, head]: [usize; 2]| Some(lows.get(head)? - lows.get(tail)?);
        let tree = self.graph.ends[..self.gains.len()].iter();
        let mut values = Numbers::try_from_iter(
            tree.map(|ends| tension(&self.lows, ends.map(|node| node as usize)).unwrap_or(0)),
        )?;
        for row in (self.gains.len()..self.graph.ends.len()).filter(|_| !self.graph.leaves.is_empty()) {
            let ends = self.gather_leaves(row);
            self.settle_leaves(row, tension(&self.lows, ends).unwrap_or(0))?;
            self.leaves.iter().try_for_each(|&(arc, _, value)| values.set(arc, value))?;
        }
        Ok(Verdict::Optimal { values, prices })
    }
}
