//! Lists of goals. Each is sought among the optima of those before it, so the legal plans narrow goal by goal, and
//! no weights are ever combined.

use grid_model::Numbers;

use super::aim::Aim;
use super::column::Column;
use super::outcome::{Outcome, Plan, Proof};
use super::run::Run;
use crate::Error;
use base::memory::collected;

pub(super) type Banned<'a> = &'a dyn Fn(usize) -> bool;

/// The plans that are still legal.
pub(super) trait Narrowing {
    /// Finds a best plan for an aim that is no bottleneck, and keeps only the plans that are as good.
    fn optimise(&mut self, aim: Aim, run: &mut Run) -> Result<Outcome, Error>;

    /// Finds any plan without the banned items. If one of them must be chosen, Farkas' dual is empty.
    fn any_without(&mut self, banned: Banned, run: &mut Run) -> Result<Outcome, Error>;

    /// Keeps only the plans without these items. The last plan that was found must be one of them.
    fn ban(&mut self, banned: Banned) -> Result<(), Error>;
}

/// `weights` are those of the items, for bottlenecks.
pub(super) fn pursue(
    plans: &mut dyn Narrowing,
    aims: &[Aim],
    weights: &Column,
    run: &mut Run,
) -> Result<Outcome, Error> {
    let mut best = None;
    let mut duals = Vec::new();
    for (position, &aim) in aims.iter().enumerate() {
        let outcome = match aim {
            Aim::Bottleneck { sign } => bottleneck(plans, weights, sign, run),
            Aim::Linear { .. } | Aim::Even => plans.optimise(aim, run),
        };
        match outcome {
            Ok(Outcome::Optimal(plan, proof)) => {
                best = Some(plan);
                if let Proof::Duals(own) = proof {
                    duals.extend(own);
                }
            }
            Ok(impossible @ Outcome::Impossible(_)) => return Ok(impossible),
            Ok(Outcome::Unfinished(plan, bound)) => {
                return Ok(Outcome::Unfinished(plan.or(best), bound.filter(|_| position + 1 == aims.len())));
            }
            Err(Error::TimedOut) => return Ok(Outcome::Unfinished(best, None)),
            Err(error) => return Err(error),
        }
    }
    let proof = if duals.len() == aims.len() { Proof::Duals(duals) } else { Proof::Search };
    Ok(Outcome::Optimal(best.unwrap_or_default(), proof))
}

/// Bisects the distinct weights. The proof is that nothing is legal without the worst weight that is chosen.
fn bottleneck(
    plans: &mut dyn Narrowing,
    weights: &Column,
    sign: i128,
    run: &mut Run,
) -> Result<Outcome, Error> {
    let badness = |item: usize| sign * weights.get(item);
    let mut levels = collected((0..weights.len()).map(badness))?;
    levels.sort_unstable();
    levels.dedup();
    let levels_used = |plan: &Plan| {
        let worst = plan.chosen().map(|(item, _)| badness(item)).max();
        levels.partition_point(|&level| Some(level) <= worst)
    };
    let (mut best, mut proof) = match plans.any_without(&|_| false, run)? {
        Outcome::Optimal(plan, Proof::Search) => (plan, Proof::Search),
        Outcome::Optimal(plan, _) => (plan, Proof::Duals(vec![Numbers::default()])),
        other => return Ok(other),
    };
    // No plan does with fewer than `too_few` levels, and `best` uses `enough`.
    let mut too_few = 0;
    let mut enough = levels_used(&best);
    while too_few < enough {
        let middle = (too_few + enough) / 2;
        match plans.any_without(&|item| badness(item) >= levels[middle], run)? {
            Outcome::Optimal(plan, _) => {
                enough = levels_used(&plan);
                best = plan;
            }
            Outcome::Impossible(refutation) => {
                too_few = middle + 1;
                if let Proof::Farkas(dual) = refutation {
                    proof = Proof::Duals(vec![dual]);
                }
            }
            Outcome::Unfinished(..) => {
                return Ok(Outcome::Unfinished(Some(best), Some(sign * levels[too_few])));
            }
        }
    }
    plans.ban(&|item| levels.get(enough).is_some_and(|&level| badness(item) >= level))?;
    Ok(Outcome::Optimal(best, proof))
}

/// Narrows to the optima of `aims`, which must exist, and returns one.
pub(super) fn settle(
    plans: &mut dyn Narrowing,
    aims: &[Aim],
    weights: &Column,
    run: &mut Run,
) -> Result<Plan, Error> {
    match pursue(plans, aims, weights, run)? {
        Outcome::Optimal(plan, _) => Ok(plan),
        Outcome::Impossible(_) => Err(no_earlier_optimum()),
        Outcome::Unfinished(..) => Err(Error::TimedOut),
    }
}

/// For a network of the last aim, which it returns.
pub(super) fn settle_all_but_last(
    plans: &mut dyn Narrowing,
    aims: &[Aim],
    weights: &Column,
    run: &mut Run,
) -> Result<Aim, Error> {
    match aims {
        [.., Aim::Bottleneck { .. }] | [] => Err(Error::Inapplicable(
            "there is no network, because a bottleneck takes a series of flows".into(),
        )),
        [earlier @ .., last] => settle(plans, earlier, weights, run).map(|_| *last),
    }
}

pub(super) fn no_earlier_optimum() -> Error {
    Error::Inapplicable("the last goal needs the optimum of those before it, and there is none".into())
}
