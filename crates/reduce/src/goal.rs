//! What makes one answer better than another.

use std::fmt;

use crate::Number;

/// Which answer is best, for `place`, `pairs` and `paths`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The greatest weight, or the most walks. It stands only alone.
    Max,
    /// The least weight. It stands only alone.
    Min,
    /// The least weight among the answers with the most cells or walks. It stands only alone.
    Fill,
    /// The most cells, with their amounts; or pairs, or walks.
    Most,
    /// The fewest.
    Fewest,
    /// The greatest weight.
    Heaviest,
    /// The least weight.
    Lightest,
    /// The least sum of squared loads, over the segments that ask for it.
    Even,
    /// The heaviest chosen cell as light as can be.
    MinMax,
    /// The lightest chosen cell as heavy as can be.
    MaxMin,
}

impl Goal {
    /// Every goal.
    pub const ALL: &[Goal] = &[
        Goal::Max,
        Goal::Min,
        Goal::Fill,
        Goal::Most,
        Goal::Fewest,
        Goal::Heaviest,
        Goal::Lightest,
        Goal::Even,
        Goal::MinMax,
        Goal::MaxMin,
    ];

    pub(crate) fn stands_alone(self) -> bool {
        matches!(self, Goal::Max | Goal::Min | Goal::Fill)
    }

    pub(crate) fn is_weight(self) -> bool {
        !matches!(self, Goal::Most | Goal::Fewest | Goal::Even)
    }

    /// Replaces the goals that stand alone by those that they mean. `max` is what `max` means.
    pub(crate) fn spelled_out(goals: impl Iterator<Item = Goal>, max: Goal) -> Vec<Goal> {
        let mut plain = Vec::new();
        for goal in goals {
            match goal {
                Goal::Max => plain.push(max),
                Goal::Min => plain.push(Goal::Lightest),
                Goal::Fill => plain.extend([Goal::Most, Goal::Lightest]),
                other => plain.push(other),
            }
        }
        plain
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Goal::Max => "max",
            Goal::Min => "min",
            Goal::Fill => "fill",
            Goal::Most => "most",
            Goal::Fewest => "fewest",
            Goal::Heaviest => "heaviest",
            Goal::Lightest => "lightest",
            Goal::Even => "even",
            Goal::MinMax => "min-max",
            Goal::MaxMin => "max-min",
        })
    }
}

/// What a legal answer reaches in each of [`Problem::goals`](crate::Problem::goals). Two answers are equally good
/// exactly if their scores are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    pub(crate) reached: Vec<(Goal, Option<Number>)>,
}

impl Score {
    /// Each goal with what is reached. A bottleneck has no value if nothing is chosen.
    pub fn goals(&self) -> &[(Goal, Option<Number>)] {
        &self.reached
    }

    /// What is reached in the last goal.
    pub fn value(&self) -> Option<Number> {
        self.reached.last().and_then(|&(_, value)| value)
    }
}
