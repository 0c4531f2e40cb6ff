//! Weighted matchings, as min-cost flows or by Kuhn–Munkres.

use std::hash::Hash;
use std::sync::Arc;

use super::bipartite::{Adjacency, Bipartite, Sides};
use super::result::{Matching, Pair};
use super::{engines, munkres};
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::max_flow::bounds::add;
use crate::memory::{NONE, collected, filled};
use crate::min_cost::simplex::{self, Verdict};
use crate::number::Word;
use crate::options::Meter;
use crate::shape::Arcs;
use crate::{Algorithm, Error};

/// A heaviest matching, or the cheapest of the largest, and its proof.
///
/// Each edge has a gain: its weight, or for the cheapest matching [`bonus`](Self::bonus) less its cost. No
/// edge gains more than the prices of its two ends, and the pairs together gain the sum of all prices. So no
/// matching gains more.
#[derive(Clone)]
pub struct WeightedMatching<N = usize, E = usize> {
    sides: Arc<Sides<N, E>>,
    priced: Priced,
    total: i128,
    bonus: i128,
    cover: Vec<N>,
    engines: Vec<Algorithm>,
}

#[derive(Clone, Debug)]
pub(super) struct Priced {
    /// The slot of each left node's matched edge.
    pub(super) slots: Vec<u32>,
    pub(super) prices: Column,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> WeightedMatching<N, E> {
    /// The number of pairs. O(V).
    pub fn len(&self) -> usize {
        self.pairs().count()
    }

    /// Whether there are no pairs. O(V).
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sum of the weights or costs of the pairs.
    pub fn total(&self) -> i128 {
        self.total
    }

    /// The pairs, in the order of their left nodes.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<N, E>> + '_ {
        let matched = (0..).zip(&self.priced.slots).filter(|&(_, &slot)| slot != NONE);
        matched.map(|(left, &slot)| self.sides.pair(left, slot as usize))
    }

    /// Every node with its price, which is never negative. Left nodes come first.
    pub fn prices(&self) -> impl ExactSizeIterator<Item = (N, i128)> + '_ {
        self.priced.prices.iter().enumerate().map(|(number, price)| (self.sides.node(number), price))
    }

    /// What each pair earns for the cheapest matching, so that size comes before cost. 0 for the heaviest.
    pub fn bonus(&self) -> i128 {
        self.bonus
    }

    /// For the cheapest matching, a cover that proves that none is larger. Empty for the heaviest.
    pub fn cover(&self) -> impl Iterator<Item = N> + '_ {
        self.cover.iter().copied()
    }

    /// The engines that ran, in order.
    pub fn engines(&self) -> &[Algorithm] {
        &self.engines
    }
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash> Bipartite<N, E> {
    /// `weights` are by slot, and are costs if `cheapest_largest`.
    pub(super) fn weighted(
        &self,
        weights: &Column,
        cheapest_largest: bool,
    ) -> Result<WeightedMatching<N, E>, Error<N, E>> {
        let (graph, algorithm) = (&self.sides.adjacency, self.options.algorithm);
        let mut meter = Meter::new(self.options);
        let (mut bonus, mut cover) = (0, Vec::new());
        let priced = if cheapest_largest {
            let largest = engines::solve(graph, Algorithm::Auto, &mut Meter::new(self.options))?;
            cover = Matching::new(self.sides.clone(), largest, Vec::new()).cover().collect();
            // One more pair changes at most 2k + 1 others, where k is the size, so this always pays for it.
            let dearest = weights.iter().map(i128::abs).max().unwrap_or(0);
            bonus = add(dearest.checked_mul(2 * cover.len() as i128 + 1).ok_or(Fault::Overflow)?, 1)?;
            add(bonus, dearest)?;
            heaviest(
                graph,
                &Column::from_values(weights.iter().map(|cost| bonus - cost))?,
                algorithm,
                &mut meter,
            )?
        } else {
            heaviest(graph, weights, algorithm, &mut meter)?
        };
        let mut matched = priced.slots.iter().filter(|&&slot| slot != NONE);
        let total = matched.try_fold(0, |sum, &slot| add(sum, weights.get(slot as usize)))?;
        Ok(WeightedMatching {
            sides: self.sides.clone(),
            priced,
            total,
            bonus,
            cover,
            engines: meter.into_engines(),
        })
    }
}

/// A graph is dense if it has this many edges for each node.
const DENSE: usize = 16;

/// Kuhn–Munkres is the faster engine unless its searches are long and the graph is dense. There it gives way
/// to the simplex after this many passes over the edges.
const MUNKRES_PASSES: u64 = 40;

fn heaviest(
    graph: &Adjacency,
    gains: &Column,
    algorithm: Algorithm,
    meter: &mut Meter,
) -> Result<Priced, Fault> {
    match algorithm {
        Algorithm::Auto => {
            let (nodes, edges) = (graph.left_count() + graph.right_count, graph.targets.len());
            let budget = if edges >= DENSE * nodes { MUNKRES_PASSES * edges as u64 } else { u64::MAX };
            by_munkres(graph, gains, budget, meter)?.map_or_else(|| by_simplex(graph, gains, meter), Ok)
        }
        Algorithm::Hungarian => by_munkres(graph, gains, u64::MAX, meter)?.ok_or(Fault::Overflow),
        Algorithm::NetworkSimplex => by_simplex(graph, gains, meter),
        other => Err(Fault::Inapplicable(other)),
    }
}

/// `None` if the budget is too small or the gains are too great.
fn by_munkres(
    graph: &Adjacency,
    gains: &Column,
    budget: u64,
    meter: &mut Meter,
) -> Result<Option<Priced>, Fault> {
    match gains.iter().map(i128::abs).max().unwrap_or(0) {
        size if size < i128::from(i64::MAX / 8) => {
            munkres::solve(graph, &collected(gains.iter().map(i64::narrow))?, budget, meter)
        }
        size if size < i128::MAX / 8 => munkres::solve(graph, &collected(gains.iter())?, budget, meter),
        _ => Ok(None),
    }
}

/// Each left node sends one unit and each right node takes one. A hub stands in for missing partners.
fn by_simplex(graph: &Adjacency, gains: &Column, meter: &mut Meter) -> Result<Priced, Fault> {
    let (left_count, hub) = (graph.left_count() as u32, (graph.left_count() + graph.right_count) as u32);
    let mut arcs = Arcs::with_nodes(hub as usize + 1);
    for left in 0..left_count {
        for &right in graph.of(left) {
            arcs.add(left, left_count + right, INFINITE)?;
        }
    }
    for node in 0..hub {
        if node < left_count { arcs.add(node, hub, INFINITE)? } else { arcs.add(hub, node, INFINITE)? }
    }
    let costs = Column::from_values(gains.iter().map(|gain| -gain))?;
    let supplies = (0..hub).map(|node| if node < left_count { 1 } else { -1 });
    let supplies = Column::from_values(supplies.chain([graph.right_count as i128 - i128::from(left_count)]))?;
    let Verdict::Optimal { flows, potentials } = simplex::solve(&arcs, &costs, &supplies, None, meter)?
    else {
        unreachable!("the hub can serve every node, and no cycle follows the arcs");
    };

    let mut slots = filled(graph.left_count(), NONE)?;
    for (left, matched) in (0..).zip(&mut slots) {
        *matched = graph.slots(left).find(|&slot| flows.get(slot) > 0).map_or(NONE, |slot| slot as u32);
    }
    let above_hub = |node: u32| potentials.get(node as usize) - potentials.get(hub as usize);
    let prices = (0..hub).map(|node| if node < left_count { above_hub(node) } else { -above_hub(node) });
    Ok(Priced { slots, prices: Column::from_values(prices)? })
}
