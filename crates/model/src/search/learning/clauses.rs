//! Clauses, propagated through two watched literals each. No clause has two literals on one view.

use super::trail::{Literal, Reason, Trail};
use base::memory::{collected, filled, push};
use base::{Halt, Meter};

/// Clauses whose literals span no more decision levels than this are kept for good.
const CORE_GLUE: u32 = 2;

#[derive(Clone, Copy)]
struct Header {
    start: usize,
    end: usize,
    /// The decision levels among its literals when it was learnt, or 0 for a row of the program.
    glue: u32,
    /// Whether it has explained anything since the last reduction.
    is_used: bool,
}

#[derive(Clone, Copy)]
struct Watcher {
    clause: u32,
    /// Another of its literals. While that holds, the clause need not be read.
    blocker: Literal,
}

pub(super) struct Clauses {
    headers: Vec<Header>,
    /// The first two of each clause are watched.
    literals: Vec<Literal>,
    /// For each view, the clauses in which a watched literal may fail when the view rises.
    watchers: Vec<Vec<Watcher>>,
}

impl Clauses {
    pub(super) fn new(views: usize) -> Result<Self, Halt> {
        Ok(Clauses { headers: Vec::new(), literals: Vec::new(), watchers: filled(views, Vec::new())? })
    }

    /// Needs two literals or more. The first two are watched, so no others may fail later than they.
    pub(super) fn add(&mut self, literals: &[Literal], glue: u32) -> Result<Reason, Halt> {
        let (clause, start) = (self.headers.len() as u32, self.literals.len());
        self.literals.try_reserve(literals.len())?;
        self.literals.extend_from_slice(literals);
        push(&mut self.headers, Header { start, end: self.literals.len(), glue, is_used: false })?;
        for own in 0..2 {
            let watcher = Watcher { clause, blocker: literals[1 - own] };
            push(&mut self.watchers[literals[own].view as usize ^ 1], watcher)?;
        }
        Ok(Reason::Clause(clause))
    }

    /// The literals of a clause that explains something.
    pub(super) fn cite(&mut self, clause: u32) -> &[Literal] {
        let header = &mut self.headers[clause as usize];
        header.is_used = true;
        &self.literals[header.start..header.end]
    }

    /// Draws what follows from a rise of the view. Returns a clause that fails, if one does.
    pub(super) fn propagate(
        &mut self,
        view: u32,
        trail: &mut Trail,
        meter: &Meter,
    ) -> Result<Option<Reason>, Halt> {
        let mut watchers = std::mem::take(&mut self.watchers[view as usize]);
        let (mut place, mut work, mut conflict) = (0, 2 * watchers.len(), None);
        while let Some(watcher) = watchers.get_mut(place) {
            place += 1;
            if trail.holds(watcher.blocker) {
                continue;
            }
            let Header { start, end, .. } = self.headers[watcher.clause as usize];
            let literals = &mut self.literals[start..end];
            if literals[0].view == view ^ 1 {
                literals.swap(0, 1);
            }
            work += 12;
            watcher.blocker = literals[0];
            if trail.holds(literals[0]) || !trail.fails(literals[1]) {
                continue;
            }
            let other = (2..literals.len()).find(|&other| !trail.fails(literals[other]));
            work += other.unwrap_or(literals.len());
            if let Some(other) = other {
                literals.swap(1, other);
                place -= 1;
                push(&mut self.watchers[literals[1].view as usize ^ 1], watchers.swap_remove(place))?;
            } else if trail.fails(literals[0]) {
                conflict = Some(Reason::Clause(watcher.clause));
                break;
            } else {
                trail.assign(literals[0], Reason::Clause(watcher.clause))?;
            }
        }
        self.watchers[view as usize] = watchers;
        meter.count(work);
        Ok(conflict)
    }

    /// Forgets the less useful half of the learnt clauses. The trail must be at the root, and fully propagated.
    pub(super) fn reduce(&mut self, trail: &Trail, meter: &Meter) -> Result<(), Halt> {
        meter.spend(4 * self.literals.len() + self.watchers.len())?;
        let (mut headers, literals) = (std::mem::take(&mut self.headers), std::mem::take(&mut self.literals));
        headers.sort_by_key(|own| (own.glue > CORE_GLUE, !own.is_used, own.glue, own.end - own.start));
        let core = headers.partition_point(|own| own.glue <= CORE_GLUE);
        self.watchers.iter_mut().for_each(Vec::clear);
        for header in &headers[..core.midpoint(headers.len())] {
            let clause = &literals[header.start..header.end];
            if !clause.iter().any(|&literal| trail.holds(literal)) {
                self.add(&collected(clause.iter().copied().filter(|&own| !trail.fails(own)))?, header.glue)?;
            }
        }
        Ok(())
    }
}
