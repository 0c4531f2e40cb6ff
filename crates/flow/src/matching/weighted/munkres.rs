//! The heaviest matching by shortest augmenting paths (Kuhn, 1955; Munkres, 1957), on sparse graphs.
//!
//! Left nodes join one at a time. Throughout, no edge weighs more than the prices of its ends, matched
//! edges weigh exactly that, and single nodes that have joined cost nothing.

use base::memory::{NONE, filled};

use crate::Algorithm;
use crate::column::Column;
use crate::error::Fault;
use crate::matching::adjacency::Adjacency;
use crate::number::Word;
use crate::options::Meter;
use crate::radix::RadixHeap;

#[derive(Clone, Debug)]
pub(super) struct Priced {
    /// The slot of each left node's matched edge.
    pub(super) slots: Vec<u32>,
    /// Left nodes come first.
    pub(super) prices: Column,
}

#[derive(Clone, Copy)]
struct Right<W> {
    price: W,
    /// `W::MAX` outside a search.
    distance: W,
    mate: u32,
    /// The left node and the slot of the edge that the search came by.
    via: (u32, u32),
}

/// `weights` are by slot, and at most a quarter of `W::MAX` in size. Stops once `budget` is spent,
/// and says whether all left nodes have joined.
pub(super) fn solve<W: Word>(
    graph: &Adjacency,
    weights: &[W],
    budget: u64,
    meter: &mut Meter,
) -> Result<(Priced, bool), Fault> {
    let limit = meter.spent().saturating_add(budget);
    meter.note(Algorithm::Hungarian);
    let unseen = Right { price: W::ZERO, distance: W::MAX, mate: NONE, via: (NONE, NONE) };
    let mut rights = filled(graph.right_count, unseen)?;
    let mut prices = filled(graph.left_count(), W::ZERO)?;
    let mut slots = filled(graph.left_count(), NONE)?;
    let mut heap = RadixHeap::new();
    let mut touched = Vec::new();
    let mut scanned = Vec::new();

    let mut roots = 0..graph.left_count() as u32;
    while meter.spent() <= limit
        && let Some(root) = roots.next()
    {
        let profit = |slot: usize| weights[slot] - rights[graph.targets[slot] as usize].price;
        prices[root as usize] = graph.slots(root).map(profit).fold(W::ZERO, W::max);

        // The search ends at a free right node, or at a left node whose price falls to nothing.
        let (mut nearest, mut end) = (W::MAX, End::Single(root));
        let (mut left, mut distance) = (root, W::ZERO);
        loop {
            scanned.push((left, distance));
            let base = distance + prices[left as usize];
            if base < nearest {
                (nearest, end) = (base, End::Single(left));
            }
            meter.spend(graph.slots(left).len() + 1)?;
            for ((&number, &weight), slot) in
                graph.of(left).iter().zip(&weights[graph.slots(left)]).zip(graph.slots(left))
            {
                let right = &mut rights[number as usize];
                let further = base + right.price - weight;
                if further < nearest.min(right.distance) {
                    if right.distance == W::MAX {
                        touched.push(number);
                    }
                    (right.distance, right.via) = (further, (left, slot as u32));
                    if right.mate == NONE {
                        (nearest, end) = (further, End::Free(number));
                    } else {
                        heap.push(further, number)?;
                    }
                }
            }
            let mut entry = heap.pop_below(nearest)?;
            while entry.is_some_and(|(next, number)| next != rights[number as usize].distance) {
                entry = heap.pop_below(nearest)?;
            }
            let Some((next, number)) = entry else { break };
            (left, distance) = (rights[number as usize].mate, next);
        }

        heap.clear();
        for (left, distance) in scanned.drain(..) {
            prices[left as usize] -= nearest - distance;
        }
        for number in touched.drain(..) {
            let right = &mut rights[number as usize];
            right.price += (nearest - right.distance).max(W::ZERO);
            right.distance = W::MAX;
        }
        let target = |slot: u32| graph.targets.get(slot as usize).copied();
        let mut vacant = match end {
            End::Free(number) => Some(number),
            End::Single(left) => target(std::mem::replace(&mut slots[left as usize], NONE)),
        };
        while let Some(number) = vacant {
            let (left, slot) = rights[number as usize].via;
            rights[number as usize].mate = left;
            vacant = target(std::mem::replace(&mut slots[left as usize], slot));
        }
    }

    let all_prices = prices.iter().chain(rights.iter().map(|right| &right.price)).map(|price| price.wide());
    Ok((Priced { slots, prices: Column::from_values(all_prices)? }, roots.is_empty()))
}

#[derive(Clone, Copy)]
enum End {
    Free(u32),
    Single(u32),
}
