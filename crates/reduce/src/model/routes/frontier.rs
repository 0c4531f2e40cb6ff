//! The queue of a search for shortest paths.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::Error;
use crate::memory::push;

/// Places by distance. Those as near as the nearest go first, so that a search runs straight across a plateau, and
/// those that come in rising order need no heap.
#[derive(Default)]
pub(super) struct Frontier {
    current: i64,
    nearest: Vec<u32>,
    in_order: VecDeque<(i64, u32)>,
    others: BinaryHeap<Reverse<(i64, u32)>>,
}

impl Frontier {
    #[inline]
    pub(super) fn add(&mut self, distance: i64, place: u32) -> Result<(), Error> {
        if distance == self.current {
            push(&mut self.nearest, place)?;
        } else if self.in_order.back().is_none_or(|&(last, _)| last <= distance) {
            self.in_order.try_reserve(1)?;
            self.in_order.push_back((distance, place));
        } else {
            self.others.try_reserve(1)?;
            self.others.push(Reverse((distance, place)));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<(i64, u32)> {
        if let Some(place) = self.nearest.pop() {
            return Some((self.current, place));
        }
        let (distance, place) = match (self.in_order.front(), self.others.peek()) {
            (Some(first), Some(Reverse(other))) if other.0 < first.0 => self.others.pop()?.0,
            (Some(_), _) => self.in_order.pop_front()?,
            (None, _) => self.others.pop()?.0,
        };
        self.current = distance;
        Some((distance, place))
    }

    pub(super) fn clear(&mut self) {
        self.current = 0;
        self.nearest.clear();
        self.in_order.clear();
        self.others.clear();
    }
}
