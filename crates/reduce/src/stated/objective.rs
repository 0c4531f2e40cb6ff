//! Goals, as the models see them.

use crate::Goal;

/// What is sought next, among the optima so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    /// The greatest number of things, times this sign.
    Count(i128),
    /// The greatest total weight, times this sign.
    Weight(i128),
    /// The least sum of squared loads.
    Even,
    /// The least that the greatest chosen weight, times this sign, can be.
    Bottleneck(i128),
}

impl Objective {
    pub(crate) const MOST: Objective = Objective::Count(1);
    pub(crate) const HEAVIEST: Objective = Objective::Weight(1);
    pub(crate) const LIGHTEST: Objective = Objective::Weight(-1);

    /// The goals must be spelled out.
    pub(crate) fn of(goals: &[Goal]) -> Vec<Objective> {
        let objective = |goal: &Goal| match goal {
            Goal::Most => Objective::MOST,
            Goal::Fewest => Objective::Count(-1),
            Goal::Max | Goal::Heaviest => Objective::HEAVIEST,
            Goal::Min | Goal::Fill | Goal::Lightest => Objective::LIGHTEST,
            Goal::Even => Objective::Even,
            Goal::MinMax => Objective::Bottleneck(1),
            Goal::MaxMin => Objective::Bottleneck(-1),
        };
        goals.iter().map(objective).collect()
    }

    /// What one thing of this weight gains.
    #[inline]
    pub(crate) fn gain(self, weight: i128) -> i128 {
        match self {
            Objective::Count(sign) => sign,
            Objective::Weight(sign) => sign * weight,
            Objective::Even | Objective::Bottleneck(_) => 0,
        }
    }

    /// The value is the gain times this.
    pub(crate) fn sign(self) -> i128 {
        match self {
            Objective::Count(sign) | Objective::Weight(sign) => sign,
            Objective::Even => -1,
            Objective::Bottleneck(sign) => -sign,
        }
    }

    pub(crate) fn is_weighted(self) -> bool {
        matches!(self, Objective::Weight(_) | Objective::Bottleneck(_))
    }

    pub(crate) fn is_linear(self) -> bool {
        matches!(self, Objective::Count(_) | Objective::Weight(_))
    }

    /// What a thing gains in each, if all things have this weight and the most of them are best.
    pub(crate) fn gains_by_count(objectives: &[Objective], weight: i128) -> Option<Vec<i128>> {
        let is_count =
            objectives.iter().all(|objective| objective.is_linear()) && objectives.first()?.gain(weight) > 0;
        is_count.then(|| objectives.iter().map(|objective| objective.gain(weight)).collect())
    }
}
