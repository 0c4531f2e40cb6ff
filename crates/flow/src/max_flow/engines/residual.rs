//! What the max-flow engines need of a residual graph. They all share it, so that one can take over from another.
//!
//! The terminals are not part of it. An arc from the source is an excess at its head, and an arc to the
//! sink a deficit at its tail. An engine moves excess to deficits until no more can reach one.

use std::ops::Range;

use base::memory::{collected, push};

use super::layers::Labels;
use crate::error::Fault;
use crate::number::Word;
use crate::options::Meter;

/// One direction of an arc. Its twin is the other direction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub(crate) tail: u32,
    pub(crate) head: u32,
    /// Which of its tail's links it is.
    pub(crate) slot: u32,
}

/// Which way flow can go between a node and a neighbour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Out,
    In,
}

impl Way {
    #[inline]
    pub(crate) fn opposite(self) -> Way {
        match self {
            Way::Out => Way::In,
            Way::In => Way::Out,
        }
    }
}

pub(crate) trait Residual {
    type Word: Word;

    /// For each node, its excess if positive and its deficit if negative.
    fn balances(&self) -> &[Self::Word];
    fn balances_mut(&mut self) -> &mut [Self::Word];

    fn link_count(&self) -> usize;

    /// No node has more links than this.
    fn degree_bound(&self) -> usize {
        usize::MAX
    }

    fn slots(&self, node: u32) -> Range<u32>;

    /// The links from `node` that have room, or for [`Way::In`] whose twins have.
    fn links(&self, node: u32, way: Way) -> impl Iterator<Item = Link>;

    /// The first link from `node` that is in `slot` or after it, has room, and leads to a wanted node.
    #[inline]
    fn find_link(&self, node: u32, slot: u32, is_wanted: impl Fn(u32) -> bool) -> Option<Link> {
        self.links(node, Way::Out).find(|link| link.slot >= slot && is_wanted(link.head))
    }

    fn link(&self, node: u32, slot: u32) -> Link;
    fn twin(&self, link: Link) -> Link;
    fn room(&self, link: Link) -> Self::Word;

    /// Sends a positive amount along a link, without touching the balances. Returns whether it is now full.
    fn send(&mut self, link: Link, amount: Self::Word) -> bool;

    #[inline]
    fn node_count(&self) -> usize {
        self.balances().len()
    }

    #[inline]
    fn degree(&self, node: u32) -> usize {
        self.slots(node).len()
    }

    #[inline]
    fn balance(&self, node: u32) -> Self::Word {
        self.balances()[node as usize]
    }

    #[inline]
    fn balance_mut(&mut self, node: u32) -> &mut Self::Word {
        &mut self.balances_mut()[node as usize]
    }

    /// The work of one search through the whole graph.
    fn pass(&self) -> u64 {
        (self.link_count() + self.node_count()) as u64
    }
}

/// What the engines that label nodes by distance need besides.
pub(crate) trait Layered: Residual + Sync {
    /// The lowest label that a link with room leads to, and that link's slot. `u32::MAX` if there is none.
    fn lowest_label(&self, node: u32, labels: &Labels) -> (u32, u32);

    /// Gives `label` to the unlabelled nodes that can send to `nodes`, and lists them at the start of `found`,
    /// which has a place to spare. Returns their number. No node has a higher label yet.
    fn label_senders(&self, nodes: &[u32], label: u32, labels: &Labels, found: &mut [u32]) -> usize;
}

/// The nodes that some excess can reach: the smallest source side of a minimum cut, once the flow is maximum.
pub(crate) fn reach_of_excess<G: Residual>(graph: &G, meter: &mut Meter) -> Result<Vec<bool>, Fault> {
    let mut reached = collected(graph.balances().iter().map(|&balance| balance > G::Word::ZERO))?;
    let mut stack = Vec::new();
    for (start, &balance) in (0..).zip(graph.balances()) {
        if balance > G::Word::ZERO {
            push(&mut stack, start)?;
        }
        while let Some(node) = stack.pop() {
            meter.spend(graph.degree(node))?;
            for link in graph.links(node, Way::Out) {
                if !std::mem::replace(&mut reached[link.head as usize], true) {
                    push(&mut stack, link.head)?;
                }
            }
        }
    }
    Ok(reached)
}
