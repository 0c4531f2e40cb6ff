//! What comes of solving a kind's model.

use base::Numbers;

/// What a model decided.
#[derive(Clone, Debug, Default)]
pub(crate) struct Primal {
    pub(crate) amounts: Numbers,
    /// The nodes of each walk.
    pub(crate) walks: Vec<Vec<u32>>,
    /// In place of the amounts, if a matching was asked for them: the nodes of each pair, in the order of the left ones.
    pub(crate) pairs: Option<Vec<[u32; 2]>>,
}

impl Primal {
    pub(crate) fn of(amounts: Numbers) -> Primal {
        Primal { amounts, ..Primal::default() }
    }

    /// The items whose amount is not 0, in order.
    pub(crate) fn chosen(&self) -> impl ExactSizeIterator<Item = (usize, u64)> + '_ {
        self.amounts.nonzero().map(|(item, amount)| (item, amount as u64))
    }
}

/// A dual has a price for each row, an amount for each tie of labels, or three potentials for each node of routes.
#[derive(Debug)]
pub(crate) enum Proof {
    /// One dual for each objective.
    Duals(Vec<Numbers>),
    /// The nodes of a Tutte–Berge barrier.
    Barrier(Vec<usize>),
    /// Farkas' lemma: with all gains zero, this dual gives a negative bound, so nothing is legal.
    Farkas(Numbers),
    /// The items, or the nodes of a walk, that can be used without limit. The first item gains each time.
    Ray(Vec<usize>),
    Search,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Optimal(Primal, Proof),
    Impossible(Proof),
    /// The time ran out, with the best that was found and a bound on the value.
    Unfinished(Option<Primal>, Option<i128>),
}

impl Outcome {
    pub(super) fn proved(amounts: Numbers, duals: Vec<Numbers>) -> Outcome {
        Outcome::Optimal(Primal::of(amounts), Proof::Duals(duals))
    }
}
