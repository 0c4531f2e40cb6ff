//! A guess at the prices, where many small groups each choose among a few large ones, as pupils do among schools.
//!
//! A sample of the small groups, with the same share of the large groups' quotas, comes to much the same prices. At those
//! prices each small group takes its best items. The flows start from there, and the [sifting](super::sifting) lists
//! those items first. The guess proves nothing.

use base::Numbers;
use base::memory::{collected, filled};
use model::plain::Start;
use model::{Dual, Model};

use super::{Job, Objective, Outcome, Proof, Rows, sifting};
use crate::Error;

/// One small group in this many is drawn.
const SHARE: usize = 8;

/// The sample must leave so many small groups for each large one. With fewer, its prices are noise.
const FEWEST: usize = 12;

/// A group is large if it has this many times the mean number of items.
const LARGE: usize = 4;

pub(super) struct Guess {
    /// The position of the goal that it is for.
    goal: usize,
    dual: Numbers,
    /// What each item gains beyond those prices.
    pub(super) margins: Vec<i64>,
    /// The most items that a small group has.
    pub(super) small: usize,
}

impl Guess {
    /// For the model of a `part` that has these items of the whole.
    pub(super) fn start(
        &self,
        part: &Rows,
        model: &Model,
        items: impl Iterator<Item = usize>,
    ) -> Result<Start, Error> {
        let values = Numbers::try_from_iter(items.map(|item| i128::from(self.margins[item] > 0)))?;
        let prices = match part.objectives[..self.goal].contains(&Objective::Even) {
            true => part.on_squares(model, self.dual.clone())?,
            false => self.dual.clone(),
        };
        let mut proofs = vec![model::Proof::AtBound; self.goal];
        proofs.push(model::Proof::Prices(Dual::of(prices)));
        Ok(Start { values: Some(values), proofs })
    }
}

/// `None` for a model of another shape.
pub(super) fn guess(whole: &Rows, job: &mut Job) -> Result<Option<Guess>, Error> {
    let model = &whole.model;
    let rows = model.row_count();
    let longest = LARGE * (model.term_count() / rows.max(1));
    let is_small = |row: &usize| model.members(*row).len() <= longest;
    let small_count = (0..rows).filter(is_small).count();
    let goal = whole.objectives.iter().position(|objective| objective.is_weighted());
    let has_shape = (1..=small_count / SHARE / FEWEST).contains(&(rows - small_count)) && whole.is_plain(job);
    let Some(goal) = goal.filter(|&goal| has_shape && whole.objectives[goal].is_linear()) else {
        return Ok(None);
    };
    let (small, large): (Vec<usize>, Vec<usize>) = (0..rows).partition(is_small);
    if !is_partition(whole, &small)? {
        return Ok(None);
    }

    let mut lots = fastrand::Rng::with_seed(0);
    let drawn = collected(small.chunks(SHARE).map(|rows| rows[lots.u32(..rows.len() as u32) as usize]))?;
    let mut items = collected(drawn.iter().flat_map(|&row| model.members(row)).copied())?;
    items.sort_unstable();
    let share = |row: usize| {
        let ((min, max), parts) = (whole.limits(row), SHARE as i128);
        (row, (min.map(|min| min / parts), max.map(|max| (max + parts - 1) / parts)))
    };
    let mut groups =
        collected(drawn.iter().map(|&row| (row, whole.limits(row))).chain(large.iter().copied().map(share)))?;
    groups.sort_unstable();
    let mut sample = whole.part(&items, groups.iter().copied())?;
    sample.objectives.truncate(goal + 1);
    let Some(prices) = last_dual(sample, job)? else { return Ok(None) };

    let mut dual = Numbers::zeros(rows)?;
    let mut must_fill = false;
    for (&(row, _), price) in groups.iter().zip(prices.iter()) {
        must_fill |= is_small(&row) && price < 0;
        dual.set(row, if is_small(&row) { 0 } else { price })?;
    }
    let Some(mut margins) =
        sifting::margins(whole, &whole.gains(whole.objectives[goal])?, &dual, Vec::new())?
    else {
        return Ok(None);
    };
    let mut own = Vec::new();
    for &row in &small {
        own.clear();
        own.extend(model.members(row).iter().map(|&item| margins[item as usize]));
        let price = parting(&mut own, whole.holds(row)).max(if must_fill { i64::MIN } else { 0 });
        model.members(row).iter().for_each(|&item| margins[item as usize] -= price);
        dual.set(row, price.into())?;
    }
    Ok(Some(Guess { goal, dual, margins, small: longest }))
}

impl Rows {
    /// For the model of all its items.
    pub(super) fn start(&self, model: &Model, guess: Option<Guess>) -> Result<Start, Error> {
        guess.map_or(Ok(Start::default()), |guess| guess.start(self, model, 0..model.variable_count()))
    }
}

/// Whether each item is in just one of these groups.
fn is_partition(whole: &Rows, rows: &[usize]) -> Result<bool, Error> {
    let mut is_seen = filled(whole.model.variable_count(), false)?;
    let mut items = rows.iter().flat_map(|&row| whole.model.members(row));
    Ok(items.all(|&item| !std::mem::replace(&mut is_seen[item as usize], true)) && !is_seen.contains(&false))
}

/// `None` unless flows find an optimum.
fn last_dual(mut sample: Rows, job: &mut Job) -> Result<Option<Numbers>, Error> {
    let mut guess = guess(&sample, job)?;
    if let Some(outcome) = sifting::solve(&sample, &mut guess, true, job)? {
        return Ok(if let Outcome::Optimal(_, Proof::Duals(mut duals)) = outcome {
            duals.pop()
        } else {
            None
        });
    }
    let model = sample.take_model(job.decimals, false)?;
    match model.solve_plainly(false, sample.start(&model, guess)?, job.run) {
        Ok(solved) if solved.status == model::Status::Optimal => {
            Ok(sample.duals(&model, &solved.proofs)?.pop())
        }
        Ok(_) | Err(model::Error::NoNetwork { .. }) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// A number between the best so many and the rest.
fn parting(numbers: &mut [i64], best: i128) -> i64 {
    let Some(last) = numbers.len().checked_sub(1) else { return 0 };
    let (before, &mut next, _) =
        numbers.select_nth_unstable_by(best.clamp(0, last as i128) as usize, |a, b| b.cmp(a));
    before.iter().min().map_or(next, |&least| least.midpoint(next))
}
