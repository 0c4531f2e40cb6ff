//! Reads filters as look-ups, so that a loop visits only the items that can pass.
//!
//! The filters still run on what a look-up finds, unless they are one plain `==`. So a probe changes the time, and
//! never the result.

use crate::code::{Code, Lookup, Loop, Probe, Step, Test};
use crate::syntax::{Connective, Relation};

/// Gives each loop the probes of its own filters, and of those further in that do not need the loops between.
pub(crate) fn plan(loops: &mut [Loop], index_count: &mut usize) {
    for position in 0..loops.len() {
        let Loop { first_slot, names, .. } = &loops[position];
        let outer = (1 << first_slot) - 1;
        let mut planner = Planner { outer, own: ((1 << names.len()) - 1) << first_slot, index_count };
        let probes = planner.conjunction(loops[position..].iter().flat_map(|each| &each.filters));
        loops[position].has_exact_probe = match (&loops[position].filters[..], &probes[..]) {
            ([Code { step: Step::Comparison(left, rest), .. }], [_])
                if let [(Relation::Equal, right)] = &rest[..] =>
            {
                planner.sides(left, right).or_else(|| planner.sides(right, left)).is_some()
            }
            _ => false,
        };
        loops[position].probes = probes;
    }
}

/// The slots of the loops outside, and those of the loop itself, as bits.
struct Planner<'a> {
    outer: u64,
    own: u64,
    index_count: &'a mut usize,
}

impl Planner<'_> {
    /// All equalities make one look-up, by a key of several parts.
    fn conjunction<'c>(&mut self, filters: impl Iterator<Item = &'c Code>) -> Vec<Probe> {
        let (mut probes, mut own, mut outer) = (Vec::new(), Vec::new(), Vec::new());
        let mut pending: Vec<&Code> = filters.collect();
        while let Some(filter) = pending.pop() {
            match &filter.step {
                Step::Logic { connective: Connective::And, parts, .. } => pending.extend(parts),
                Step::Logic { connective: Connective::Or, parts, .. } => {
                    let cases = parts.iter().map(|part| self.conjunction(std::iter::once(part)).pop());
                    probes.extend(cases.collect::<Option<_>>().map(Probe::Either));
                }
                Step::Comparison(first, rest) => {
                    let mut left = &**first;
                    for (relation, right) in rest {
                        match (relation, self.sides(left, right), self.sides(right, left)) {
                            (Relation::Equal, Some(sides), _) | (Relation::Equal, _, Some(sides)) => {
                                own.push(sides.0);
                                outer.push(sides.1);
                            }
                            (Relation::In, Some((a, b)), _) => {
                                probes.push(self.lookup(Test::Among, vec![a], vec![b]))
                            }
                            (Relation::In, _, Some((a, b))) => {
                                probes.push(self.lookup(Test::Holds, vec![a], vec![b]))
                            }
                            _ => {}
                        }
                        left = right;
                    }
                }
                _ => {}
            }
        }
        if !own.is_empty() {
            probes.push(self.lookup(Test::Equal, own, outer));
        }
        probes
    }

    fn sides(&self, own: &Code, outer: &Code) -> Option<(Code, Code)> {
        let fits = own.slots != 0 && own.slots & !self.own == 0 && outer.slots & !self.outer == 0;
        fits.then(|| (own.clone(), outer.clone()))
    }

    fn lookup(&mut self, test: Test, own: Vec<Code>, outer: Vec<Code>) -> Probe {
        *self.index_count += 1;
        Probe::Lookup(Box::new(Lookup { index: *self.index_count - 1, test, own, outer }))
    }
}
