//! The order in which push-relabel serves the nodes with an excess.
//!
//! Highest label first lets excesses merge on their way down, but one that is trapped keeps rising and takes
//! all the attention. So the nodes are served in waves from the top down. Within a wave the highest comes
//! first, but a node that has fallen too far behind the front waits for the next wave.

use base::memory::{NONE, filled, reserved};

use crate::error::Fault;

/// How many labels above the front of a wave a node may be and still be served by it.
const SLACK: u32 = 12;

/// The labels from `low` up to but without `high`.
#[derive(Clone, Copy)]
struct Span {
    low: u32,
    high: u32,
}

const EMPTY: Span = Span { low: u32::MAX, high: 0 };

pub(super) struct Waves {
    /// The first waiting node of each label; the rest follow through `next`.
    first: Vec<u32>,
    next: Vec<u32>,
    /// Every waiting node has its label in one of these.
    this_wave: Span,
    next_wave: Span,
    /// The highest label that this wave still serves.
    ceiling: u32,
}

impl Waves {
    pub(super) fn new(count: usize) -> Result<Self, Fault> {
        let (first, next) = (reserved(count + 1)?, filled(count, NONE)?);
        Ok(Waves { first, next, this_wave: EMPTY, next_wave: EMPTY, ceiling: 0 })
    }

    pub(super) fn node_count(&self) -> usize {
        self.next.len()
    }

    pub(super) fn clear(&mut self) {
        self.first.clear();
        (self.this_wave, self.next_wave, self.ceiling) = (EMPTY, EMPTY, u32::MAX);
    }

    /// Forgets the nodes at or above a label.
    pub(super) fn drop_from(&mut self, label: usize) {
        self.first.truncate(label);
    }

    #[inline]
    pub(super) fn serves(&self, label: u32) -> bool {
        label <= self.ceiling
    }

    /// The node must not be waiting already.
    #[inline]
    pub(super) fn push(&mut self, node: u32, label: u32) {
        if self.first.len() <= label as usize {
            self.first.resize(label as usize + 1, NONE);
        }
        self.next[node as usize] = std::mem::replace(&mut self.first[label as usize], node);
        let span = if self.serves(label) { &mut self.this_wave } else { &mut self.next_wave };
        *span = Span { low: span.low.min(label), high: span.high.max(label + 1) };
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        loop {
            if self.this_wave.high <= self.this_wave.low {
                if self.next_wave.high == 0 {
                    return None;
                }
                (self.this_wave, self.next_wave, self.ceiling) = (self.next_wave, EMPTY, u32::MAX);
            }
            let label = self.this_wave.high - 1;
            match self.first.get_mut(label as usize) {
                Some(first) if *first != NONE => {
                    self.ceiling = self.ceiling.min(label + SLACK);
                    return Some(std::mem::replace(first, self.next[*first as usize]));
                }
                _ => self.this_wave.high = label,
            }
        }
    }
}
