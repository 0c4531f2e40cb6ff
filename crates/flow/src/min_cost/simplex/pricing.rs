//! Chooses the arc that enters the tree: the best of the next block of arcs and of a shortlist from earlier
//! blocks.

use crate::number::Word;

/// How many candidates are kept from one pivot to the next.
const SHORTLIST: usize = 24;

/// How many candidates are priced for each step of work in a typical pivot.
const PRICED_PER_STEP: usize = 6;

/// An arc outside the tree, turned the way that its flow can change: a full arc is reversed, at the negated
/// cost. So an arc is worth entering exactly if its reduced cost is negative; in the tree that cost is zero.
#[derive(Clone, Copy)]
pub(super) struct Candidate<W> {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) cost: W,
}

/// Set in the number of a candidate's arc while the candidate is reversed.
pub(super) const REVERSED: u32 = 1 << 31;

impl<W: Word> Candidate<W> {
    pub(super) fn reverse(&mut self) {
        *self = Candidate { from: self.to, to: self.from, cost: -self.cost };
    }

    #[inline]
    fn reduced(&self, potential: &[W]) -> W {
        self.cost + potential[self.from as usize] - potential[self.to as usize]
    }
}

pub(super) struct Pricing<W> {
    /// Reduced costs, all negative, and their candidates, best first.
    shortlist: Vec<(W, usize)>,
    cursor: usize,
    /// The square root of the number of candidates.
    scale: usize,
    /// A running mean of the work of a pivot, times `MEMORY`.
    recent_work: usize,
}

/// Roughly how many pivots the running mean covers.
const MEMORY: usize = 64;

impl<W: Word> Pricing<W> {
    pub(super) fn new(candidates: usize) -> Self {
        Pricing { shortlist: Vec::new(), cursor: 0, scale: candidates.isqrt().max(10), recent_work: 0 }
    }

    /// Notes the work of a pivot. The dearer pivots are, the longer it pays to search for a good one.
    pub(super) fn note_pivot(&mut self, work: usize) {
        self.recent_work = self.recent_work - self.recent_work / MEMORY + work.min(self.scale * MEMORY);
    }

    /// A candidate with a negative reduced cost and that cost, unless there is none; and the work done.
    pub(super) fn choose(
        &mut self,
        candidates: &[Candidate<W>],
        potential: &[W],
    ) -> (Option<(W, usize)>, usize) {
        self.shortlist.retain_mut(|(reduced, candidate)| {
            *reduced = candidates[*candidate].reduced(potential);
            *reduced < W::ZERO
        });
        self.shortlist.sort_unstable_by_key(|&(reduced, _)| reduced);
        let size = (PRICED_PER_STEP * self.recent_work / MEMORY).clamp(self.scale / 2, 4 * self.scale);
        let mut seen = 0;
        while seen < candidates.len() {
            let start = self.cursor;
            let block = &candidates[start..candidates.len().min(start + size)];
            seen += block.len();
            self.cursor = if start + block.len() == candidates.len() { 0 } else { start + block.len() };
            let mut bar = self.bar();
            for (offset, candidate) in block.iter().enumerate() {
                let reduced = candidate.reduced(potential);
                if reduced < bar {
                    bar = self.admit(reduced, start + offset);
                }
            }
            if !self.shortlist.is_empty() {
                return (Some(self.shortlist.remove(0)), seen);
            }
        }
        (None, seen)
    }

    /// What a reduced cost must be below to get on the shortlist.
    #[inline]
    fn bar(&self) -> W {
        self.shortlist.get(SHORTLIST - 1).map_or(W::ZERO, |&(reduced, _)| reduced)
    }

    /// Returns the new bar.
    #[cold]
    fn admit(&mut self, reduced: W, candidate: usize) -> W {
        self.shortlist.truncate(SHORTLIST - 1);
        let mut place = self.shortlist.len();
        self.shortlist.push((reduced, candidate));
        while place > 0 && self.shortlist[place - 1].0 > reduced {
            self.shortlist[place] = self.shortlist[place - 1];
            place -= 1;
        }
        self.shortlist[place] = (reduced, candidate);
        self.bar()
    }
}
