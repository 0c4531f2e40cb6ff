//! Linear inequalities, propagated by their slacks and explained only when a conflict asks.

use std::cmp::Reverse;

use super::trail::{Literal, Reason, Step, Trail};
use base::memory::{collected, push};
use base::{Halt, Lists, Meter};

/// A view, and its coefficient, which is positive.
pub(super) type Term = (u32, i64);

#[derive(Clone, Copy)]
struct Slack {
    /// The maximum, less the least sum by the steps that were counted.
    now: i128,
    /// The most that one term can add. With this much slack, nothing follows.
    widest: i128,
}

/// Each is `sum(coefficient * view) <= max`.
#[derive(Default)]
pub(super) struct Inequalities {
    /// Each term with the most that it can add, in falling order of that.
    terms: Lists<(Term, u64)>,
    maxima: Vec<i128>,
    slacks: Vec<Slack>,
    of_views: Lists<(u32, i64)>,
}

impl Inequalities {
    /// The trail must have no steps yet.
    pub(super) fn add(&mut self, terms: &[Term], max: i128, trail: &Trail) -> Result<(), Halt> {
        let lower = |view: u32| i128::from(trail.lower[view as usize]);
        let span = |&(view, coefficient): &Term| i128::from(coefficient) * (-lower(view ^ 1) - lower(view));
        let mut spans =
            collected(terms.iter().map(|term| (*term, span(term).try_into().unwrap_or(u64::MAX))))?;
        spans.sort_by_key(|term| Reverse(term.1));
        self.terms.push(spans)?;
        let least: i128 =
            terms.iter().map(|&(view, coefficient)| i128::from(coefficient) * lower(view)).sum();
        push(
            &mut self.slacks,
            Slack { now: max - least, widest: terms.iter().map(span).max().unwrap_or(0) },
        )?;
        Ok(push(&mut self.maxima, max)?)
    }

    /// After the last one is added. Returns how many there are.
    pub(super) fn index(&mut self, views: usize) -> Result<u32, Halt> {
        self.of_views = Lists::gather(views, || {
            (0..).zip(self.terms.iter()).flat_map(|(own, terms)| {
                terms.iter().map(move |&((view, coefficient), _)| (view as usize, (own, coefficient)))
            })
        })?;
        Ok(self.maxima.len() as u32)
    }

    pub(super) fn lower_maximum(&mut self, inequality: u32, max: i128) {
        let before = std::mem::replace(&mut self.maxima[inequality as usize], max);
        self.slacks[inequality as usize].now -= before - max;
    }

    /// Takes a step off the slacks, and draws what follows. Returns an inequality that fails, if one does.
    pub(super) fn count(
        &mut self,
        step: Step,
        trail: &mut Trail,
        meter: &Meter,
    ) -> Result<Option<Reason>, Halt> {
        let rise = i128::from(step.literal.bound - step.before);
        let mut conflict = None;
        meter.count(4 * self.of_views[step.literal.view as usize].len());
        for &(inequality, coefficient) in &self.of_views[step.literal.view as usize] {
            let slack = &mut self.slacks[inequality as usize];
            slack.now -= i128::from(coefficient) * rise;
            if slack.now < slack.widest && conflict.is_none() {
                conflict = self.propagate(inequality, trail, meter)?;
            }
        }
        Ok(conflict)
    }

    pub(super) fn uncount(&mut self, step: Step) {
        let rise = i128::from(step.literal.bound - step.before);
        for &(inequality, coefficient) in &self.of_views[step.literal.view as usize] {
            self.slacks[inequality as usize].now += i128::from(coefficient) * rise;
        }
    }

    /// Steps that are yet to be counted only make the slack too large, which is safe.
    pub(super) fn propagate(
        &self,
        inequality: u32,
        trail: &mut Trail,
        meter: &Meter,
    ) -> Result<Option<Reason>, Halt> {
        let slack = self.slacks[inequality as usize].now;
        if slack < 0 {
            return Ok(Some(Reason::Inequality(inequality)));
        }
        let Ok(slack) = u64::try_from(slack) else { return Ok(None) };
        let mut work = 0;
        for &((view, coefficient), _) in
            self.terms[inequality as usize].iter().take_while(|own| own.1 > slack)
        {
            work += 2;
            let lower = trail.lower[view as usize];
            let width = -trail.lower[view as usize ^ 1] - lower;
            if (width as u64).saturating_mul(coefficient as u64) > slack {
                let room = if slack < coefficient as u64 { 0 } else { (slack / coefficient as u64) as i64 };
                trail.assign(
                    Literal { view: view ^ 1, bound: -lower - room },
                    Reason::Inequality(inequality),
                )?;
            }
        }
        meter.count(work);
        Ok(None)
    }

    /// Appends literals that held when the trail had `length` steps, and that break the inequality unless `implied`
    /// holds. They are as few and as weak as the excess allows. Returns the work.
    pub(super) fn explain(
        &self,
        inequality: u32,
        implied: Option<Literal>,
        length: usize,
        trail: &Trail,
        causes: &mut Vec<Literal>,
    ) -> usize {
        let terms = &self.terms[inequality as usize];
        let opposite = implied.map(Literal::negated);
        let mut excess = -self.maxima[inequality as usize] - 1;
        let first = causes.len();
        for (place, &((view, coefficient), _)) in (0..).zip(terms) {
            let mut bound = trail.lower[view as usize];
            if let Some(opposite) = opposite.filter(|opposite| opposite.view == view) {
                bound = opposite.bound;
            } else if bound > trail.root[view as usize] {
                bound = trail.lower_at(view, length);
                if bound > trail.root[view as usize] {
                    // Until the second pass, the view is given by its place among the terms.
                    causes.push(Literal { view: place, bound });
                }
            }
            excess += i128::from(coefficient) * i128::from(bound);
        }
        debug_assert!(excess >= 0);
        for index in (first..causes.len()).rev() {
            let Literal { view: place, bound } = causes[index];
            let ((view, coefficient), _) = terms[place as usize];
            let (coefficient, rise) =
                (i128::from(coefficient), i128::from(bound - trail.root[view as usize]));
            let spare = if excess < coefficient { 0 } else { rise.min(excess / coefficient) };
            excess -= spare * coefficient;
            causes[index] = Literal { view, bound: bound - spare as i64 };
            if spare == rise {
                causes.swap_remove(index);
            }
        }
        3 * terms.len()
    }
}
