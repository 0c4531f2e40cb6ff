//! The order of decisions: the variables of recent conflicts go first (VSIDS).

use base::Halt;
use base::memory::{NONE, collected, filled};

/// What a conflict counts for, against the next one.
const DECAY: f64 = 0.95;

/// A binary heap of variables, the most active on top. It holds at least all that are not fixed.
pub(super) struct Activity {
    scores: Vec<f64>,
    increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    pub(super) fn new(count: usize) -> Result<Self, Halt> {
        let (heap, places) = (collected(0..count as u32)?, collected(0..count as u32)?);
        Ok(Activity { scores: filled(count, 0.0)?, increment: 1.0, heap, places })
    }

    pub(super) fn top(&self) -> Option<usize> {
        self.heap.first().map(|&variable| variable as usize)
    }

    pub(super) fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.increment;
        if self.places[variable] != NONE {
            self.sift_up(variable as u32, self.places[variable] as usize);
        }
    }

    pub(super) fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.scores.iter_mut().for_each(|score| *score /= 1e100);
            self.increment /= 1e100;
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, variable: usize) {
        if self.places[variable] == NONE {
            self.heap.push(variable as u32);
            self.sift_up(variable as u32, self.heap.len() - 1);
        }
    }

    /// The gap at the top sinks to a leaf, where the last variable fills it.
    pub(super) fn remove_top(&mut self) {
        self.places[self.heap[0] as usize] = NONE;
        let Some(last) = self.heap.pop().filter(|_| !self.heap.is_empty()) else { return };
        let mut gap = 0;
        while 2 * gap + 1 < self.heap.len() {
            let (left, right) = (2 * gap + 1, (2 * gap + 2).min(self.heap.len() - 1));
            let child = if self.score_at(right) > self.score_at(left) { right } else { left };
            self.put(self.heap[child], gap);
            gap = child;
        }
        self.sift_up(last, gap);
    }

    fn sift_up(&mut self, variable: u32, mut place: usize) {
        while place > 0 && self.score_at((place - 1) / 2) < self.scores[variable as usize] {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    fn score_at(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
