//! Goals, as the solvers see them.

use crate::{Error, Goal};

/// What is sought next, among the optima so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// The greatest total gain. Each unit gains `unit`, and its weight times `sign`.
    Linear { unit: i128, sign: i128 },
    /// The least sum of squared loads.
    Even,
    /// The least that the greatest chosen weight, times `sign`, can be.
    Bottleneck { sign: i128 },
}

impl Aim {
    pub(crate) const MOST: Aim = Aim::Linear { unit: 1, sign: 0 };
    pub(crate) const HEAVIEST: Aim = Aim::Linear { unit: 0, sign: 1 };
    pub(crate) const LIGHTEST: Aim = Aim::Linear { unit: 0, sign: -1 };
    pub(super) const ANY: Aim = Aim::Linear { unit: 0, sign: 0 };

    /// The goals must be spelled out.
    pub(crate) fn of(goals: &[Goal]) -> Vec<Aim> {
        let aim = |goal: &Goal| match goal {
            Goal::Most => Aim::MOST,
            Goal::Fewest => Aim::Linear { unit: -1, sign: 0 },
            Goal::Max | Goal::Heaviest => Aim::HEAVIEST,
            Goal::Min | Goal::Fill | Goal::Lightest => Aim::LIGHTEST,
            Goal::Even => Aim::Even,
            Goal::MinMax => Aim::Bottleneck { sign: 1 },
            Goal::MaxMin => Aim::Bottleneck { sign: -1 },
        };
        goals.iter().map(aim).collect()
    }

    /// For a caller's list of goals. `max` is what the goal `max` means.
    pub(super) fn of_stated(goals: &[Goal], max: Goal) -> Result<Vec<Aim>, Error> {
        if goals.is_empty() {
            return Err(Error::invalid("there is no goal", "give at least one"));
        }
        Ok(Aim::of(&Goal::spelled_out(goals.iter().copied(), max)))
    }

    /// `most` and then `lightest` in one, if the bonus outweighs any difference in weight.
    pub(crate) fn fill(bonus: i128) -> Aim {
        Aim::Linear { unit: bonus, sign: -1 }
    }

    /// The same aims with no bonus, which only a flow has a use for.
    pub(super) fn one_by_one(aims: &[Aim]) -> Vec<Aim> {
        match aims {
            [Aim::Linear { unit, sign: -1 }] if *unit != 0 => vec![Aim::MOST, Aim::LIGHTEST],
            _ => aims.to_vec(),
        }
    }

    pub(super) fn is_weight(self) -> bool {
        !matches!(self, Aim::Linear { sign: 0, .. } | Aim::Even)
    }

    /// What one unit of this weight gains.
    #[inline]
    pub(crate) fn gain(self, weight: i128) -> i128 {
        match self {
            Aim::Linear { unit, sign } => unit + sign * weight,
            Aim::Even | Aim::Bottleneck { .. } => 0,
        }
    }

    /// What one unit of this weight adds to the value.
    pub(super) fn worth(self, weight: i128) -> i128 {
        match self {
            Aim::Linear { sign: 0, .. } => 1,
            Aim::Linear { .. } => weight,
            Aim::Even | Aim::Bottleneck { .. } => 0,
        }
    }

    /// How the value follows from the total gain.
    pub(super) fn meaning(self) -> Meaning {
        match self {
            Aim::Linear { unit, sign: 0 } => Meaning::times(unit),
            Aim::Linear { unit, sign } => Meaning { bonus: unit, ..Meaning::times(sign) },
            Aim::Even => Meaning::times(-1),
            Aim::Bottleneck { sign } => Meaning::times(-sign),
        }
    }
}

/// The value is `offset` + `factor` × an optimum + `bonus` × the number of things chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meaning {
    pub(crate) offset: i128,
    pub(crate) factor: i128,
    pub(crate) bonus: i128,
}

impl Meaning {
    pub(super) fn times(factor: i128) -> Meaning {
        Meaning { offset: 0, factor, bonus: 0 }
    }

    /// The meaning of what a network loses, if the gain is `best_case` less that loss.
    pub(super) fn of_loss(self, best_case: i128) -> Result<Meaning, Error> {
        Meaning { factor: -self.factor, ..self }.plus(self.factor * best_case)
    }

    pub(super) fn plus(self, offset: i128) -> Result<Meaning, Error> {
        Ok(Meaning { offset: self.offset.checked_add(offset).ok_or(Error::Overflow)?, ..self })
    }
}

/// Adds `amount` × `times` to a total.
#[inline]
pub(super) fn add_product(total: &mut i128, amount: i128, times: i128) -> Result<(), Error> {
    let sum = amount.checked_mul(times).and_then(|product| total.checked_add(product));
    *total = sum.ok_or(Error::Overflow)?;
    Ok(())
}
