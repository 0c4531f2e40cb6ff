//! Conflict analysis: resolves a conflict back to its first unique implication point, and shortens the clause.

use std::cmp::Reverse;

use super::Learner;
use super::trail::{Literal, Reason};
use base::memory::push;
use base::{Halt, Meter};

/// How many reasons deep a literal is traced to see whether the rest of the clause implies it.
const DEEPEST: u32 = 12;

/// What the analysis knows of a step on the trail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Unseen,
    /// The conflict rests on the step's view reaching this bound.
    Needed(i64),
    /// The step follows from earlier ones that are needed.
    Implied,
    NotImplied,
}

impl Learner {
    /// Appends the literals from which `reason` drew `implied` when the trail had `length` steps, or else its conflict.
    fn explain(&mut self, reason: Reason, implied: Option<Literal>, length: usize, meter: &Meter) {
        let before = self.causes.len();
        match reason {
            Reason::Decision => {}
            Reason::Clause(clause) => {
                let others = self.clauses.cite(clause).iter();
                let others = others.filter(|own| implied.is_none_or(|implied| implied.view != own.view));
                self.causes.extend(others.map(|own| own.negated()));
            }
            Reason::Inequality(own) => {
                meter.count(self.inequalities.explain(own, implied, length, &self.trail, &mut self.causes));
            }
        }
        meter.count(10 + 8 * (self.causes.len() - before));
    }

    /// Returns a clause that the program implies, and its glue. All its literals fail: the first alone on the level
    /// of the conflict, and the second on the highest level of the others. It is empty if the root is in conflict.
    pub(super) fn analyse(&mut self, conflict: Reason, meter: &Meter) -> Result<(Vec<Literal>, u32), Halt> {
        let mut place = self.trail.steps.len();
        self.marks.resize(self.marks.len().max(place), Mark::Unseen);
        self.explain(conflict, None, place, meter);
        let levels = self.causes.iter().filter_map(|&cause| self.trail.place_of(cause));
        let Some(level) = levels.map(|place| self.trail.steps[place].level).max() else {
            self.causes.clear();
            return Ok((Vec::new(), 0));
        };
        let (mut needed, mut unresolved) = (Vec::new(), 0);
        loop {
            while let Some(cause) = self.causes.pop() {
                let Some(own) = self.trail.place_of(cause) else { continue };
                if let Mark::Needed(bound) = &mut self.marks[own] {
                    *bound = cause.bound.max(*bound);
                    continue;
                }
                self.marks[own] = Mark::Needed(cause.bound);
                self.activity.bump(cause.variable());
                if self.trail.steps[own].level == level { unresolved += 1 } else { push(&mut needed, own)? }
            }
            place = self.marks[..place].iter().rposition(|&mark| mark != Mark::Unseen).unwrap_or(0);
            unresolved -= 1;
            if unresolved == 0 {
                break;
            }
            self.explain(self.trail.steps[place].reason, Some(self.needed_at(place)), place, meter);
            self.marks[place] = Mark::Unseen;
        }

        push(&mut needed, place)?;
        let mut marked = needed.clone();
        let levels = needed.iter().fold(0, |levels, &own| levels | self.level_bit(own));
        needed.retain(|&own| {
            own == place || !self.follows(own, self.needed_at(own), levels, 0, &mut marked, meter)
        });
        // Of the steps on one view, the last implies the others.
        needed.sort_unstable_by_key(|&own| (self.trail.steps[own].literal.view, Reverse(own)));
        needed.dedup_by_key(|own| self.trail.steps[*own].literal.view);
        needed.sort_unstable_by_key(|&own| Reverse(own));

        let clause = needed.iter().map(|&own| self.needed_at(own).negated()).collect();
        needed.dedup_by_key(|own| self.trail.steps[*own].level);
        marked.into_iter().for_each(|own| self.marks[own] = Mark::Unseen);
        Ok((clause, needed.len() as u32))
    }

    fn needed_at(&self, place: usize) -> Literal {
        let literal = self.trail.steps[place].literal;
        if let Mark::Needed(bound) = self.marks[place] { Literal { bound, ..literal } } else { literal }
    }

    fn level_bit(&self, place: usize) -> u64 {
        1 << (self.trail.steps[place].level % 64)
    }

    /// Whether a step's literal follows from needed steps before it, which all lie on the given `levels`.
    fn follows(
        &mut self,
        place: usize,
        literal: Literal,
        levels: u64,
        depth: u32,
        marked: &mut Vec<usize>,
        meter: &Meter,
    ) -> bool {
        let reason = self.trail.steps[place].reason;
        if matches!(reason, Reason::Decision) || depth > DEEPEST || levels & self.level_bit(place) == 0 {
            return false;
        }
        let first = self.causes.len();
        self.explain(reason, Some(literal), place, meter);
        let all_follow = (first..self.causes.len()).all(|index| {
            let cause = self.causes[index];
            let Some(own) = self.trail.place_of(cause) else { return true };
            if self.marks[own] == Mark::Unseen {
                let follows =
                    self.follows(own, self.trail.steps[own].literal, levels, depth + 1, marked, meter);
                self.marks[own] = if follows { Mark::Implied } else { Mark::NotImplied };
                marked.push(own);
            }
            match self.marks[own] {
                Mark::Needed(bound) => bound >= cause.bound,
                mark => mark == Mark::Implied,
            }
        });
        self.causes.truncate(first);
        all_follow
    }
}
