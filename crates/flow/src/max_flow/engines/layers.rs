//! Distances to the nearest deficit, by a breadth-first search against the direction of the flow.

use base::memory::{NONE, filled, push};

use super::residual::Layered;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// The nodes whose links are fetched from memory together.
const BATCH: usize = 64;

pub(super) struct Layers {
    /// The distance of each node, or `NONE` if the search did not get there.
    pub(super) label: Vec<u32>,
    /// The labelled nodes, nearest first.
    queue: Vec<u32>,
    /// Where each layer starts in `queue`, and where the last one ends.
    starts: Vec<u32>,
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
        let (label, queue) = (filled(count, NONE)?, filled(count + 1, 0)?);
        Ok(Layers { label, queue, starts: Vec::new(), excesses: Vec::new() })
    }

    /// The number of nodes that the search found at each distance.
    pub(super) fn sizes(&self) -> impl Iterator<Item = u32> + '_ {
        self.starts.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// Takes the label from each node that the search found at this distance or beyond.
    pub(super) fn drop_from(&mut self, distance: usize) {
        if let Some([from, .., to]) = self.starts.get(distance..) {
            for &node in &self.queue[*from as usize..*to as usize] {
                self.label[node as usize] = NONE;
            }
            self.starts.truncate(distance + 1);
        }
    }

    /// Labels the nodes afresh.
    pub(super) fn search<G: Layered>(
        &mut self,
        graph: &G,
        extent: Extent,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (labels, queue) = (&mut self.label[..], &mut self.queue[..]);
        let mut end = 0;
        labels.fill(NONE);
        self.excesses.clear();
        for (node, &balance) in (0..).zip(graph.balances()).filter(|&(_, &balance)| balance != G::Word::ZERO)
        {
            if balance > G::Word::ZERO {
                push(&mut self.excesses, node)?;
            } else {
                (labels[node as usize], queue[end]) = (0, node);
                end += 1;
            }
        }
        meter.spend(graph.node_count())?;
        let mut unlabelled = &self.excesses[..];
        self.starts.clear();
        self.starts.push(0);
        let mut done = 0;
        while done < end {
            let (layer_end, next) = (end, self.starts.len() as u32);
            push(&mut self.starts, layer_end as u32)?;
            while done < layer_end {
                let batch = done..layer_end.min(done + BATCH);
                done = batch.end;
                let (known, found) = queue.split_at_mut(end);
                let batch = &known[batch];
                end += graph.label_senders(batch, next, labels, found);
                meter.spend(batch.iter().map(|&node| graph.degree(node)).sum())?;
            }
            while let [node, rest @ ..] = unlabelled
                && labels[*node as usize] != NONE
            {
                unlabelled = rest;
            }
            if extent == Extent::Excesses && unlabelled.is_empty() {
                push(&mut self.starts, end as u32)?;
                break;
            }
        }
        self.excesses.retain(|&node| labels[node as usize] != NONE);
        Ok(())
    }
}
