//! A weighted matching and its prices, in the caller's ids.

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use base::memory::NONE;

use super::munkres::Priced;
use crate::matching::sides::{Pair, Sides};
use crate::{Algorithm, Amount};

/// A heaviest matching, or the cheapest of the largest, and its proof.
///
/// Each edge has a gain: its weight, or for the cheapest matching [`bonus`](Self::bonus) less its cost. No
/// edge gains more than the prices of its two ends, and the pairs together gain the sum of all prices. So no
/// matching gains more.
///
/// `A` is the type of totals and prices: `i128`, or `f64` for float weights.
#[derive(Clone)]
pub struct WeightedMatching<N = usize, E = usize, A = i128> {
    pub(super) sides: Arc<Sides<N, E>>,
    pub(super) priced: Priced,
    /// The prices and the bonus count units of two to this power.
    pub(super) exponent: i32,
    pub(super) total: A,
    pub(super) bonus: i128,
    pub(super) cover: Vec<N>,
    pub(super) engines: Vec<Algorithm>,
    /// The left mate of each right node, built on first use.
    pub(super) right_mates: OnceLock<Vec<u32>>,
}

impl<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount> WeightedMatching<N, E, A> {
    /// The number of pairs. O(V).
    pub fn len(&self) -> usize {
        self.pairs().count()
    }

    /// Whether there are no pairs. O(V).
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sum of the weights or costs of the pairs.
    pub fn total(&self) -> A {
        self.total
    }

    /// The pairs, in the order of their left nodes.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<N, E>> + '_ {
        let matched = (0..).zip(&self.priced.slots).filter(|&(_, &slot)| slot != NONE);
        matched.map(|(left, &slot)| self.sides.pair(left, slot as usize))
    }

    /// The node that `node` is paired with, if any. O(1), after O(V) on the first call.
    pub fn mate(&self, node: N) -> Option<N> {
        let graph = &self.sides.adjacency;
        let number = self.sides.node_number(node)?;
        let Some(right) = number.checked_sub(graph.left_count()) else {
            let right = *graph.targets.get(self.priced.slots[number] as usize)?;
            return Some(self.sides.node(graph.left_count() + right as usize));
        };
        let mates = self.right_mates.get_or_init(|| {
            let mut mates = vec![NONE; graph.right_count];
            for (left, &slot) in (0..).zip(&self.priced.slots).filter(|&(_, &slot)| slot != NONE) {
                mates[graph.targets[slot as usize] as usize] = left;
            }
            mates
        });
        (mates[right] != NONE).then(|| self.sides.node(mates[right] as usize))
    }

    /// Every node with its price, which is never negative. Left nodes come first.
    pub fn prices(&self) -> impl ExactSizeIterator<Item = (N, A)> + '_ {
        self.priced
            .prices
            .iter()
            .enumerate()
            .map(|(number, price)| (self.sides.node(number), A::decode(price, self.exponent)))
    }

    /// What each pair earns for the cheapest matching, so that size comes before cost. 0 for the heaviest.
    pub fn bonus(&self) -> A {
        A::decode(self.bonus, self.exponent)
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
