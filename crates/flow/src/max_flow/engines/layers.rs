//! Distances to the nearest deficit, by a breadth-first search against the direction of the flow.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use base::bits::places_where;
use base::memory::{NONE, collected, extend, refill};
use base::search_by_levels;

use super::residual::Layered;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// The nodes whose links are fetched from memory together.
const BATCH: usize = 64;

/// A label for each node, or `NONE`. The threads of a search share them. Two may both find a node, and then both give it
/// the same label, so nothing depends on their number.
pub(crate) struct Labels(Vec<AtomicU32>);

impl Labels {
    #[inline(always)]
    pub(crate) fn get(&self, node: u32) -> u32 {
        self.0[node as usize].load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn set(&self, node: u32, label: u32) {
        self.0[node as usize].store(label, Relaxed);
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.0.iter_mut().map(AtomicU32::get_mut)
    }
}

pub(super) struct Layers {
    /// The distance of each node, or `NONE` if the search did not get there.
    pub(super) labels: Labels,
    /// The labelled nodes with an excess, in ascending order.
    pub(super) excesses: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Everything,
    /// Stop after the layer that holds the farthest excess.
    Excesses,
}

impl Layers {
    pub(super) fn new(count: usize) -> Result<Self, Fault> {
        Ok(Layers {
            labels: Labels(collected((0..count).map(|_| AtomicU32::new(NONE)))?),
            excesses: Vec::new(),
        })
    }

    /// Labels the nodes afresh.
    pub(super) fn search<G: Layered>(
        &mut self,
        graph: &G,
        extent: Extent,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (zero, balances) = (G::Word::ZERO, graph.balances());
        self.labels
            .iter_mut()
            .zip(balances)
            .for_each(|(label, &own)| *label = if own < zero { 0 } else { NONE });
        let deficits = collected(places_where(balances, |&own| own < zero).map(|node| node as u32))?;
        self.excesses.clear();
        extend(&mut self.excesses, places_where(balances, |&own| own > zero).map(|node| node as u32))?;

        let (labels, mut unlabelled, mut last) = (&self.labels, &self.excesses[..], NONE);
        let goes_on = |layer: u32| {
            while let [node, rest @ ..] = unlabelled
                && labels.get(*node) != NONE
            {
                unlabelled = rest;
            }
            let goes_on = extent == Extent::Everything || layer == 0 || !unlabelled.is_empty();
            last = if goes_on { NONE } else { layer };
            goes_on
        };
        let expand = |room: &mut Vec<u32>, nodes: &[u32], layer: u32, found: &mut Vec<u32>| {
            for batch in nodes.chunks(BATCH) {
                let most = batch.iter().map(|&node| graph.degree(node)).sum::<usize>().min(balances.len());
                if room.len() <= most {
                    refill(room, 2 * most + 1, 0)?;
                }
                let count = graph.label_senders(batch, layer + 1, labels, room);
                extend(found, room[..count].iter().copied())?;
            }
            Ok(())
        };
        search_by_levels(
            deficits,
            meter.threads_for(balances.len()),
            &meter.watch(),
            goes_on,
            Vec::new,
            expand,
        )?;
        self.excesses.retain(|&node| labels.get(node) != NONE);
        let links = |(node, label): (u32, &mut u32)| usize::from(*label < last) * graph.degree(node);
        Ok(meter.spend(balances.len() + (0..).zip(self.labels.iter_mut()).map(links).sum::<usize>())?)
    }
}
