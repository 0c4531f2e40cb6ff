//! Column generation, for models with far more items than an answer can use, such as tables with quotas.
//!
//! The model is solved on a shortlist of each group's best items. Its prices prove the answer for the whole model unless
//! an item that was left out would gain at them. Each group then adds its most promising items, for another round.

use base::bits::places_where;
use base::memory::{collected, filled, push, refill};
use base::{Column, Numbers};
use model::plain::{Solved, Start};
use model::{Status, Variable};

use super::sampling::Guess;
use super::{Job, Objective, Outcome, Primal, Proof, Rows};
use crate::Error;

/// The first shortlist may hold one item in this many.
const SHARE: usize = 5;

/// Where that leaves room, it is filled up to one in this many, which saves rounds.
const CHEAP_SHARE: usize = 64;

/// A group lists twice as many items as it can hold, and at least this many more.
const SPARE: usize = 3;

/// With fewer items that would gain than one for this many groups, only their own groups add items.
const LOCAL: usize = 8;

struct Shortlist<'a> {
    whole: &'a Rows,
    /// How many items each group adds in a round.
    intakes: Vec<usize>,
    is_listed: Vec<bool>,
    /// The order in which the others are added. It steers the rounds, and proves nothing.
    merits: Vec<f32>,
    /// A group adds items only if one has this merit.
    worthy: f32,
    /// Memory for the margins.
    spare: Vec<i64>,
}

/// `None` if the model is not that wide, is no flow, or needs too many of its items. If `is_rough`, an answer counts
/// as optimal once few items would gain.
/// It uses up the `guess`, unless the model is not that wide.
pub(super) fn solve(
    whole: &Rows,
    guess: &mut Option<Guess>,
    is_rough: bool,
    job: &mut Job,
) -> Result<Option<Outcome>, Error> {
    if !whole.is_plain(job) {
        return Ok(None);
    }
    let Some(mut list) = Shortlist::new(whole)? else { return Ok(None) };
    // All rounds together solve no more items than the whole has, which bounds the loss if they do not settle.
    let mut budget = list.is_listed.len();
    let (mut best, mut last_proofs) = (None, Vec::new());
    list.merits = match guess {
        Some(guess) => collected(guess.margins.iter().map(|&margin| margin as f32))?,
        None => first_merits(whole)?,
    };
    loop {
        // A guess has left the large groups about as full as they should be.
        list.extend(guess.as_ref().map_or(usize::MAX, |guess| guess.small), job)?;
        let items = collected(places_where(&list.is_listed, |&is_listed| is_listed).map(|item| item as u32))?;
        let Some(left) = budget.checked_sub(items.len()) else { return Ok(None) };
        budget = left;
        let mut part =
            whole.part(&items, (0..whole.model.row_count()).map(|row| (row, whole.limits(row))))?;
        let model = part.take_model(job.decimals, false)?;
        let listed =
            |amounts: &Numbers| Numbers::try_from_iter(items.iter().map(|&item| amounts.get(item as usize)));
        let mut start = Start { values: best.as_ref().map(listed).transpose()?, proofs: last_proofs };
        if let Some(guess) = guess.take() {
            start = guess.start(&part, &model, items.iter().map(|&item| item as usize))?;
            list.spare = guess.margins;
        }
        let Solved { status, values, proofs, .. } = match model.solve_plainly(false, start, job.run) {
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
            (Some(gainers), Some(_))
                if gainers == 0 || (is_rough && gainers < list.intakes.len() / LOCAL) =>
            {
                return Ok(Some(Outcome::Optimal(primal()?.unwrap_or_default(), Proof::Duals(duals))));
            }
            // The whole model gives the plainest account of a shortage.
            (None | Some(0), _) => return Ok(None),
            _ => last_proofs = proofs,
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
            (2 * whole.holds(row) + spare as i128).clamp(0, model.members(row).len() as i128) as usize
        }))?;
        if intakes.iter().sum::<usize>() > count / SHARE {
            return Ok(None);
        }
        // Even loads of items without a limit leave so many prices equal that the rounds settle slowly.
        let is_unlimited = |item| model.bounds(Variable::from_index(item)).1.is_none();
        if whole.objectives.contains(&Objective::Even) && (0..count).any(is_unlimited) {
            return Ok(None);
        }
        let mut is_listed = filled(count, false)?;
        model.required().for_each(|item| is_listed[item] = true);
        // An item by lot for each group joins the best ones up, so that the first prices compare all groups.
        let mut lots = fastrand::Rng::with_seed(0);
        for members in (0..rows).map(|row| model.members(row)).filter(|members| !members.is_empty()) {
            is_listed[members[lots.u32(..members.len() as u32) as usize] as usize] = true;
        }
        Ok(Some(Shortlist {
            whole,
            intakes,
            is_listed,
            merits: Vec::new(),
            worthy: f32::NEG_INFINITY,
            spare: Vec::new(),
        }))
    }

    /// Lists the best items of each group that has no more than `longest`. Ties are broken by turns, so that the groups do not all take the same.
    fn extend(&mut self, longest: usize, job: &Job) -> Result<(), Error> {
        let mut added = Vec::new();
        let mut best: Vec<(f32, u32)> = Vec::new();
        for (row, &intake) in self.intakes.iter().enumerate().filter(|&(_, &intake)| intake > 0) {
            let members = self.whole.model.members(row);
            job.run.watch.after_pass(if row % 64 == 0 { self.merits.len() } else { 0 })?;
            if members.len() > longest {
                continue;
            }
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
            if best.iter().all(|&(merit, _)| merit < self.worthy) {
                best.clear();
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
        let mut has_merits = false;
        for (&objective, dual) in whole.objectives.iter().zip(duals) {
            let gains = if amounts.is_some() { whole.gains(objective)? } else { Column::default() };
            let is_bottleneck = matches!(objective, Objective::Bottleneck(_)) && amounts.is_some();
            let none = Column::default();
            let Some(mut reduced) = margins(
                whole,
                if is_bottleneck { &none } else { &gains },
                dual,
                std::mem::take(&mut self.spare),
            )?
            else {
                return Ok(None);
            };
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
            self.spare = reduced;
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
            // Few of them are a local matter, and the other groups would only make the next round larger.
            self.worthy = if items.len() < self.intakes.len() / LOCAL { most } else { f32::NEG_INFINITY };
        }
    }
}

/// What each item gains beyond its groups' prices. `gains` may be empty. `None` if the numbers need more than 60 bits.
/// It takes the memory of `margins`.
pub(super) fn margins(
    whole: &Rows,
    gains: &Column,
    dual: &Numbers,
    mut margins: Vec<i64>,
) -> Result<Option<Vec<i64>>, Error> {
    let paid = dual.iter().map(i128::abs).fold(0, i128::saturating_add);
    refill(&mut margins, whole.model.variable_count(), gains.uniform().unwrap_or(0) as i64)?;
    let mut greatest = gains.uniform().unwrap_or(0).abs();
    gains.list().into_iter().flat_map(Numbers::iter).enumerate().for_each(|(item, gain)| {
        (margins[item], greatest) = (gain as i64, greatest.max(gain.abs()));
    });
    if paid.max(greatest) >= 1 << 60 {
        return Ok(None);
    }
    for (row, price) in dual.nonzero() {
        whole.model.members(row).iter().for_each(|&item| margins[item as usize] -= price as i64);
    }
    Ok(Some(margins))
}

/// With no prices, the weights.
fn first_merits(whole: &Rows) -> Result<Vec<f32>, Error> {
    let sign = whole.objectives.iter().find(|objective| objective.is_weighted()).map_or(0, |own| own.sign());
    // Converting all 128 bits is slow, and an order that is rough at the far ends will do.
    let rough = |weight: i128| (sign * weight).clamp(i64::MIN.into(), i64::MAX.into()) as i64 as f32;
    Ok(collected(whole.weights.iter().map(rough))?)
}
