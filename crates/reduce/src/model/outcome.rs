//! What comes of solving a model.

use flow::{CostNetwork, Network};
use grid_model::Numbers;

/// What a model decided.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) amounts: Numbers,
    pub(crate) walks: Vec<Vec<u32>>,
}

impl Plan {
    pub(crate) fn of(amounts: Numbers) -> Plan {
        Plan { amounts, walks: Vec::new() }
    }

    /// The items of a [`Choice`](super::Choice) with their amounts, or the items that [`Labels`](super::Labels) says
    /// yes to, with 1. They come in order, and none has the amount 0.
    pub fn chosen(&self) -> impl ExactSizeIterator<Item = (usize, u64)> + '_ {
        self.amounts.nonzero().map(|(item, amount)| (item, amount as u64))
    }

    /// The nodes of each walk of [`Routes`](super::Routes).
    pub fn walks(&self) -> impl Iterator<Item = impl Iterator<Item = usize> + '_> + '_ {
        self.walks.iter().map(|walk| walk.iter().map(|&node| node as usize))
    }
}

/// A dual has a price for each group of a choice, an amount for each tie of labels, or three potentials for each
/// node of routes.
#[derive(Debug)]
pub(crate) enum Proof {
    /// One dual for each aim.
    Duals(Vec<Numbers>),
    /// The groups of a Tutte–Berge barrier.
    Barrier(Vec<usize>),
    /// Farkas' lemma: with all gains zero, this dual gives a negative bound, so nothing is legal.
    Farkas(Numbers),
    /// An item, or the nodes of a walk, that can be used without limit and gains each time.
    Ray(Vec<usize>),
    Search,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Optimal(Plan, Proof),
    Impossible(Proof),
    /// The time ran out, with the best plan found and a bound on the value.
    Unfinished(Option<Plan>, Option<i128>),
}

impl Outcome {
    pub(super) fn proved(amounts: Numbers, dual: Numbers) -> Outcome {
        Outcome::Optimal(Plan::of(amounts), Proof::Duals(vec![dual]))
    }
}

/// Why a model is no flow.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// The first group crosses both others, which must lie on different sides.
    Crossing([usize; 3]),
    /// The tie between these items closes a cycle that no flipping makes agree.
    Frustrated([usize; 2]),
    /// The model was stated so, or has a rule on three or more items.
    Stated,
}

/// A network and the optimum that is sought on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Optimum {
    /// The greatest flow from node 0 to node 1. No edge has a lower bound.
    MaxFlow(Network),
    /// The least cost of a circulation.
    MinCost(CostNetwork),
}
