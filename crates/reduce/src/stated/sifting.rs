//! Column generation, for models with far more items than an answer can use, such as tables with quotas.
//!
//! The model is solved on a shortlist of each group's best items. Its prices prove the answer for the whole model unless
//! an item that was left out would gain at them. Each group then adds its most promising items, for another round.

use base::memory::{collected, filled, push};
use base::{Column, Numbers};
use flow::Algorithm;
use model::plain::Solved;
use model::{Status, Variable};

use super::{Job, Objective, Outcome, Primal, Proof, Rows};
use crate::Error;

/// The first shortlist may hold one item in this many.
const SHARE: usize = 5;

/// Where that leaves room, it is filled up to one in this many, which saves rounds.
const CHEAP_SHARE: usize = 64;

/// A group lists twice as many items as it can hold, and at least this many more.
const SPARE: usize = 3;

struct Shortlist<'a> {
    whole: &'a Rows,
    /// How many items each group adds in a round.
    intakes: Vec<usize>,
    is_listed: Vec<bool>,
    /// The order in which the others are added. It steers the rounds, and proves nothing.
    merits: Vec<f32>,
}

/// `None` if the model is not that wide, is no flow, or needs too many of its items.
pub(super) fn solve(whole: &Rows, job: &mut Job) -> Result<Option<Outcome>, Error> {
    if whole.needs_search || whole.dual.is_some() || job.run.algorithm() != Algorithm::Auto {
        return Ok(None);
    }
    let Some(mut list) = Shortlist::new(whole)? else { return Ok(None) };
    // All rounds together solve no more items than the whole has, which bounds the loss if they do not settle.
    let mut budget = list.merits.len();
    let mut best = None;
    loop {
        list.extend(job)?;
        let items =
            collected((0..list.is_listed.len() as u32).filter(|&item| list.is_listed[item as usize]))?;
        let Some(left) = budget.checked_sub(items.len()) else { return Ok(None) };
        budget = left;
        let mut part = whole.with_items(&items)?;
        let model = part.take_model(job.decimals, false)?;
        let Solved { status, values, proofs, .. } = match model.solve_plainly(false, job.run) {
            Err(model::Error::NoNetwork { .. }) => return Ok(None),
            solved => solved?,
        };
        if let Some(values) = values {
            let mut amounts = Numbers::zeros(list.merits.len())?;
            for (&item, amount) in items.iter().zip(values.iter()) {
                amounts.set(item as usize, amount)?;
            }
            best = Some(amounts);
        }
        let primal = || best.as_ref().map(|amounts| whole.primal(amounts).map(Primal::of)).transpose();
        let duals = match status {
            Status::Limit => return Ok(Some(Outcome::Unfinished(primal()?, None))),
            Status::Unbounded => return Ok(None),
            _ => part.duals(&model, &proofs)?,
        };
        let amounts = best.as_ref().filter(|_| status == Status::Optimal);
        match (list.price(&duals, amounts)?, amounts) {
            (Some(0), Some(_)) => {
                return Ok(Some(Outcome::Optimal(primal()?.unwrap_or_default(), Proof::Duals(duals))));
            }
            // The whole model gives the plainest account of a shortage.
            (None | Some(0), _) => return Ok(None),
            _ => {}
        }
    }
}

impl<'a> Shortlist<'a> {
    fn new(whole: &'a Rows) -> Result<Option<Self>, Error> {
        let model = &whole.model;
        let (count, rows) = (model.variable_count(), model.row_count());
        if rows == 0 || rows * SPARE > count / SHARE {
            return Ok(None);
        }
        let spare = SPARE.max(count / CHEAP_SHARE / rows);
        let intakes = collected((0..rows).map(|row| {
            let (min, max) = model.limits(model::Row::from_index(row));
            let capacity = model
                .members(row)
                .first()
                .and_then(|&item| model.bounds(Variable::from_index(item as usize)).1);
            let holds = max.or(min).zip(capacity).map_or(0, |(all, each)| all.units() / each.units().max(1));
            (2 * holds + spare as i128).clamp(0, model.members(row).len() as i128) as usize
        }))?;
        if intakes.iter().sum::<usize>() > count / SHARE || !model.has_only_ones() {
            return Ok(None);
        }
        // Even loads of items without a limit leave so many prices equal that the rounds settle slowly.
        let is_unlimited = |item| model.bounds(Variable::from_index(item)).1.is_none();
        if whole.objectives.contains(&Objective::Even) && (0..count).any(is_unlimited) {
            return Ok(None);
        }
        let mut is_listed = filled(count, false)?;
        model.lower_bounds().nonzero().for_each(|(item, _)| is_listed[item] = true);
        // An item by lot for each group joins the best ones up, so that the first prices compare all groups.
        let mut lots = fastrand::Rng::with_seed(0);
        for members in (0..rows).map(|row| model.members(row)).filter(|members| !members.is_empty()) {
            is_listed[members[lots.u32(..members.len() as u32) as usize] as usize] = true;
        }
        let sign =
            whole.objectives.iter().find(|objective| objective.is_weighted()).map_or(0, |own| own.sign());
        let merits = collected(whole.weights.iter().map(|weight| rough(sign * weight)))?;
        Ok(Some(Shortlist { whole, intakes, is_listed, merits }))
    }

    /// Lists each group's best items. Ties are broken by turns, so that the groups do not all take the same.
    fn extend(&mut self, job: &Job) -> Result<(), Error> {
        let mut added = Vec::new();
        let mut best: Vec<(f32, u32)> = Vec::new();
        for (row, &intake) in self.intakes.iter().enumerate().filter(|&(_, &intake)| intake > 0) {
            let members = self.whole.model.members(row);
            job.run.watch.after_pass(if row % 64 == 0 { self.merits.len() } else { 0 })?;
            let keep_best = |best: &mut Vec<(f32, u32)>| {
                let bar = best.select_nth_unstable_by(intake - 1, |a, b| b.0.total_cmp(&a.0)).1.0;
                best.truncate(intake);
                bar
            };
            let (early, late) =
                members.split_at((row as u64 * intake as u64 % members.len() as u64) as usize);
            let mut bar = f32::NEG_INFINITY;
            for &item in late.iter().chain(early) {
                let merit = self.merits[item as usize];
                if merit > bar && !self.is_listed[item as usize] {
                    push(&mut best, (merit, item))?;
                    if best.len() == 2 * intake {
                        bar = keep_best(&mut best);
                    }
                }
            }
            if best.len() > intake {
                keep_best(&mut best);
            }
            best.drain(..).try_for_each(|(_, item)| push(&mut added, item))?;
        }
        added.into_iter().for_each(|item| self.is_listed[item as usize] = true);
        Ok(())
    }

    /// Counts the unlisted items that would gain at these prices, and sets all merits. Without `amounts`, the last dual
    /// is Farkas'. `None` if the numbers need more than 64 bits.
    fn price(&mut self, duals: &[Numbers], amounts: Option<&Numbers>) -> Result<Option<usize>, Error> {
        let whole = self.whole;
        // An item is settled by the first goal in which it would gain or lose.
        let mut is_settled = collected(self.is_listed.iter().copied())?;
        let mut gainers = Vec::new();
        let mut reduced = Vec::new();
        let mut has_merits = false;
        for (&objective, dual) in whole.objectives.iter().zip(duals) {
            let gains = if amounts.is_some() { whole.gains(objective)? } else { Column::default() };
            let is_bottleneck = matches!(objective, Objective::Bottleneck(_)) && amounts.is_some();
            let paid = dual.nonzero().map(|(_, price)| price.abs()).fold(0, i128::saturating_add);
            if paid.max(gains.iter().map(i128::abs).max().unwrap_or(0)) > (i64::MAX / 2).into() {
                return Ok(None);
            }
            reduced.clear();
            reduced.try_reserve_exact(is_settled.len())?;
            reduced.extend(
                gains.iter().take(if is_bottleneck { 0 } else { usize::MAX }).map(|gain| gain as i64),
            );
            reduced.resize(is_settled.len(), 0);
            for (row, price) in dual.nonzero() {
                whole.model.members(row).iter().for_each(|&item| reduced[item as usize] -= price as i64);
            }
            if is_bottleneck {
                // The proof concerns only the items that are better than the worst one chosen.
                let worst =
                    amounts.and_then(|amounts| amounts.nonzero().map(|(item, _)| gains.get(item)).max());
                for (reduced, badness) in reduced.iter_mut().zip(gains.iter().map(Some)) {
                    *reduced = if badness < worst { (*reduced).max(0) } else { -i64::from(badness > worst) };
                }
            } else if !has_merits && objective.is_weighted() && amounts.is_some() {
                self.merits.iter_mut().zip(&reduced).for_each(|(merit, &reduced)| *merit = reduced as f32);
            }
            has_merits |= objective.is_weighted();
            for ((item, is_settled), &reduced) in (0u32..).zip(&mut is_settled).zip(&reduced) {
                if reduced > 0 && !*is_settled {
                    push(&mut gainers, item)?;
                }
                *is_settled |= reduced != 0;
            }
        }
        self.promote(&gainers);
        Ok(Some(gainers.len()))
    }

    /// Puts these items before all others, in the order of their merits.
    fn promote(&mut self, items: &[u32]) {
        let least = items.iter().map(|&item| self.merits[item as usize]).fold(f32::INFINITY, f32::min);
        if !items.is_empty() {
            let most = self.merits.iter().copied().fold(least, f32::max);
            items.iter().for_each(|&item| self.merits[item as usize] += 2.0 * (most - least) + 1.0);
        }
    }
}

fn rough(number: i128) -> f32 {
    i64::try_from(number).map_or_else(|_| number as f32, |number| number as f32)
}
