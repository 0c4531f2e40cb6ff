//! Which arcs of a dense network go into its first [sample](super::sample).
//!
//! Each node gets a few arcs by lot, which mixes the flow well. It also gets the arcs to those of its neighbours
//! that have the fewest arcs, since they may have nobody else to turn to.

use base::memory::{collected, filled};

use crate::error::Fault;
use crate::shape::Arcs;

/// About how many arcs a node gets by lot, as a tail and again as a head.
const BY_LOT: u32 = 8;

/// It gets those to the neighbours within this many ranks of its neediest one.
const NEEDY_RANKS: u32 = 12;

/// About the most that a draw takes, parallel arcs aside.
pub(super) const ARCS_PER_NODE: usize = 2 * (BY_LOT + NEEDY_RANKS) as usize;

/// A node as a tail, or as a head.
#[derive(Clone, Copy)]
struct Claim {
    /// The greatest lot that wins.
    chance: u32,
    /// Its place in the order of degrees.
    rank: u32,
    /// The least rank among the far ends of its arcs.
    neediest: u32,
}

pub(super) struct Draw {
    tails: Vec<Claim>,
    heads: Vec<Claim>,
}

impl Draw {
    pub(super) fn new(arcs: &Arcs, source: u32, sink: u32) -> Result<Self, Fault> {
        let mut degrees = filled(arcs.node_count, [0u32; 2])?;
        for (tail, head) in arcs.ends() {
            degrees[tail as usize][0] += 1;
            degrees[head as usize][1] += 1;
        }
        let (mut tails, mut heads) = (claims(&degrees, 0)?, claims(&degrees, 1)?);
        (tails[source as usize].chance, heads[sink as usize].chance) = (u32::MAX, u32::MAX);
        for (tail, head) in arcs.ends().filter(|&(tail, head)| tail != source && head != sink) {
            let (tail, head) = (&mut tails[tail as usize], &mut heads[head as usize]);
            tail.neediest = tail.neediest.min(head.rank);
            head.neediest = head.neediest.min(tail.rank);
        }
        Ok(Draw { tails, heads })
    }

    /// Every arc from the source or to the sink is taken.
    #[inline]
    pub(super) fn takes(&self, arc: u32, tail: u32, head: u32) -> bool {
        let (tail, head) = (self.tails[tail as usize], self.heads[head as usize]);
        let behind = head.rank.wrapping_sub(tail.neediest).min(tail.rank.wrapping_sub(head.neediest));
        (lot(arc) <= tail.chance.max(head.chance)) | (behind < NEEDY_RANKS)
    }
}

fn claims(degrees: &[[u32; 2]], side: usize) -> Result<Vec<Claim>, Fault> {
    let chance = |degree: u32| (u32::MAX / degree.max(1)).saturating_mul(BY_LOT);
    let mut claims = collected(degrees.iter().map(|both| Claim {
        chance: chance(both[side]),
        rank: 0,
        neediest: u32::MAX,
    }))?;
    let mut order = collected(0..degrees.len() as u32)?;
    order.sort_unstable_by_key(|&node| (degrees[node as usize][side], node));
    for (rank, node) in (0..).zip(order) {
        claims[node as usize].rank = rank;
    }
    Ok(claims)
}

/// A scrambled number. An even spacing would draw the same few heads from every row of a sorted network.
#[inline]
fn lot(arc: u32) -> u32 {
    let spread = arc.wrapping_mul(0x9E37_79B9);
    (spread ^ spread >> 15).wrapping_mul(0x85EB_CA6B)
}
