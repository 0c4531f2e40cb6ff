//! The arcs at the source and the sink, whose capacities bound every number in a residual graph.

use base::memory::{filled, push};

use crate::column::INFINITE;
use crate::error::Fault;
use crate::number::Word;
use crate::shape::Arcs;

/// The arcs that leave the source, and those that enter the sink.
pub(super) struct Terminals<'a> {
    arcs: &'a Arcs,
    groups: [Vec<u32>; 2],
    /// For each node, more than it can pass on from the source, and to the sink; `u32::MAX` if that is
    /// not known. Each is empty unless an arc of its group is infinite.
    limits: [Vec<u32>; 2],
}

impl<'a> Terminals<'a> {
    pub(super) fn new(arcs: &'a Arcs, source: u32, sink: u32) -> Result<Self, Fault> {
        let mut terminals = Terminals { arcs, groups: Default::default(), limits: Default::default() };
        for (side, ends, terminal, other) in [(0, &arcs.tails, source, sink), (1, &arcs.heads, sink, source)]
        {
            let group = &mut terminals.groups[side];
            for (arc, _) in (0..).zip(ends).filter(|&(_, &end)| end == terminal) {
                push(group, arc)?;
            }
            if group.iter().any(|&arc| arcs.capacity.get(arc as usize) == INFINITE) {
                let mut limits = filled(arcs.node_count, 1u32)?;
                for (&end, capacity) in ends.iter().zip(arcs.capacity.iter()) {
                    let limit = &mut limits[end as usize];
                    *limit = limit.saturating_add(capacity.try_into().unwrap_or(u32::MAX));
                }
                limits[other as usize] = u32::MAX;
                terminals.limits[side] = limits;
            }
        }
        Ok(terminals)
    }

    /// The arcs of one side, each with a capacity that is its own or else too great to be filled.
    fn side(&self, side: usize, ceiling: i128) -> impl Iterator<Item = (usize, i128)> + '_ {
        let far_ends = [&self.arcs.heads, &self.arcs.tails][side];
        self.groups[side].iter().map(|&arc| arc as usize).map(move |arc| {
            let limit = self.limits[side].get(far_ends[arc] as usize).filter(|&&limit| limit != u32::MAX);
            let limit = limit.map_or(ceiling, |&limit| ceiling.min(limit.into()));
            (arc, self.arcs.capacity.get(arc).min(limit))
        })
    }

    /// The capacity of each side, with no arc above `ceiling`.
    pub(super) fn sums(&self, ceiling: i128) -> [i128; 2] {
        [0, 1]
            .map(|side| self.side(side, ceiling).map(|(_, capacity)| capacity).fold(0, i128::saturating_add))
    }

    /// A bound on every balance, and on the room in a pair of opposite arcs.
    pub(super) fn greatest_word(&self, ceiling: i128) -> i128 {
        self.sums(ceiling).into_iter().fold(ceiling.saturating_mul(2), i128::max)
    }

    /// The capacity of every arc, cut down as for [`sums`](Self::sums).
    pub(super) fn capacities<W: Word>(&self, ceiling: i128) -> Result<Vec<W>, Fault> {
        let mut capacities = self.arcs.capacity.words_up_to(ceiling)?;
        for side in (0..2).filter(|&side| !self.limits[side].is_empty()) {
            self.side(side, ceiling).for_each(|(arc, capacity)| capacities[arc] = W::narrow(capacity));
        }
        Ok(capacities)
    }
}
