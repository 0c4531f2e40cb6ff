//! A yes or no for each place of a lattice, and ties between the places at some offsets.

use base::memory::{NONE, collected, filled, push};
use base::{Column, Lists, Numbers, Watch};

use super::rows::Places;
use super::{Block, Extent, Job, Objective, Outcome, Pattern, Proof, Rows, UNLIMITED, lattice_cut};
use crate::Error;

/// Seeks the best total of the weights of the yeses and the costs of the ties that are paid.
///
/// Tie number `pattern` × items + `item` leaves that item. The waivers are numbered like one more pattern.
pub(crate) struct Labels {
    pub(crate) extent: Extent,
    pub(crate) weights: Column,
    pub(crate) states: Vec<State>,
    pub(crate) patterns: Vec<(Tie, Pattern)>,
    /// Whether a place outside counts as an item that is no. Otherwise it has no ties.
    pub(crate) outside_is_no: bool,
    /// What a free item may pay to count as no in the ties that leave it, or `UNLIMITED`.
    pub(crate) waivers: Option<Column>,
    /// The heaviest or the lightest.
    pub(crate) objective: Objective,
    /// Whether a primal holds the ties that are paid, instead of the items that are yes.
    pub(crate) chooses_ties: bool,
    /// Whether it may also hold a tie that costs nothing and need not be paid, as in a list of all optima.
    pub(crate) chooses_free_ties: bool,
}

/// The labels for which a tie must be paid. One without a cost forbids them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tie {
    /// The first is yes and the second is no.
    FirstOnly,
    /// One is yes and the other no. Only this may cost less than nothing.
    Differ,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Free,
    Yes,
    No,
    /// It is no, and has no ties.
    Absent,
}

/// A tie between two nodes. Those are the items and then, for each, what it counts as after its waiver.
#[derive(Clone, Copy)]
struct Pair {
    number: usize,
    tie: Tie,
    /// The second may be `NONE`, which is no.
    nodes: [u32; 2],
    cost: Option<i128>,
}

impl Pair {
    /// A tie that is paid for either way has a variable for each. If it costs nothing they could not be told apart.
    fn payments(self) -> &'static [i128] {
        match (self.cost, self.tie) {
            (None, _) => &[],
            (Some(0), _) | (_, Tie::FirstOnly) => &[-1],
            (_, Tie::Differ) => &[-1, 1],
        }
    }
}

impl Labels {
    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    fn waiver(&self, item: usize) -> Option<i128> {
        let cost = self.waivers.as_ref()?.get(item);
        (cost != UNLIMITED && self.states[item] == State::Free).then_some(cost)
    }

    pub(super) fn node_count(&self) -> usize {
        if self.waivers.is_some() { 2 * self.len() } else { self.len() }
    }

    fn state(&self, node: u32) -> State {
        match self.states.get(node as usize) {
            Some(&state) => state,
            None if node == NONE => State::No,
            None => self.waiver(node as usize - self.len()).map_or(State::Absent, |_| State::Free),
        }
    }

    /// One more than the greatest number of a tie.
    pub(super) fn tie_count(&self) -> usize {
        (self.patterns.len() + usize::from(self.waivers.is_some())) * self.len()
    }

    fn pairs(&self) -> impl Iterator<Item = Pair> + '_ {
        let count = self.len();
        let is_present = |item: usize| self.states[item] != State::Absent;
        let patterned = self.patterns.iter().enumerate().flat_map(move |(position, (tie, pattern))| {
            self.extent.landings(pattern.offset).filter_map(move |(item, landed)| {
                let lands = landed.map_or(self.outside_is_no, |other| other != item && is_present(other));
                (lands && is_present(item) && pattern.leaves(item)).then(|| {
                    let first = self.waiver(item).map_or(item, |_| count + item);
                    let nodes = [first as u32, landed.map_or(NONE, |other| other as u32)];
                    Pair { number: position * count + item, tie: *tie, nodes, cost: pattern.limit(item) }
                })
            })
        });
        let waived = (0..count).filter_map(move |item| {
            let (number, nodes) = (self.patterns.len() * count + item, [item as u32, (count + item) as u32]);
            Some(Pair { number, tie: Tie::FirstOnly, nodes, cost: Some(self.waiver(item)?) })
        });
        patterned.chain(waived)
    }

    /// 1 for each tie of a chain that has no cost and leads from a yes to a no, if there is one.
    fn broken_chain(&self) -> Result<Option<Numbers>, Error> {
        let forbidding = collected(
            self.pairs().filter(|pair| pair.cost.is_none()).map(|pair| (pair.nodes, pair.number as u32)),
        )?;
        let leaving = Lists::gather(self.node_count(), || {
            (0..).zip(&forbidding).map(|(tie, own)| (own.0[0] as usize, tie))
        })?;
        let mut reached_by = filled(self.node_count(), NONE)?;
        let mut queue = collected((0..self.len() as u32).filter(|&item| self.state(item) == State::Yes))?;
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            for &tie in &leaving[node as usize] {
                let head = forbidding[tie as usize].0[1];
                if self.state(head) == State::No {
                    let mut amounts = Numbers::zeros(self.tie_count())?;
                    let before = |&tie: &u32| {
                        Some(reached_by[forbidding[tie as usize].0[0] as usize]).filter(|&tie| tie != NONE)
                    };
                    std::iter::successors(Some(tie), before)
                        .try_for_each(|tie| amounts.set(forbidding[tie as usize].1 as usize, 1))?;
                    return Ok(Some(amounts));
                }
                if self.state(head) == State::Free && reached_by[head as usize] == NONE {
                    reached_by[head as usize] = tie;
                    push(&mut queue, head)?;
                }
            }
        }
        Ok(None)
    }

    fn has_reward(&self) -> bool {
        let is_negative = |costs: &Column| {
            costs.uniform().map_or_else(|| costs.iter().any(|cost| cost < 0), |cost| cost < 0)
        };
        self.patterns.iter().any(|(_, pattern)| pattern.limits.as_ref().is_some_and(is_negative))
    }
}

impl Block for Labels {
    /// A variable for each node and each payment, with those that a primal holds first, and a row for each tie.
    fn rows(&self, watch: &Watch) -> Result<Rows, Error> {
        let mut rows = Rows::new(vec![self.objective]);
        let sign = self.objective.sign();
        let add_nodes = |rows: &mut Rows| {
            for node in 0..self.node_count() {
                watch.tick(node)?;
                let state = self.state(node as u32);
                let weight = if node < self.len() { self.weights.get(node) } else { 0 };
                rows.add_item(
                    weight,
                    (state == State::Yes).into(),
                    Some(matches!(state, State::Free | State::Yes).into()),
                )?;
            }
            Ok::<_, Error>(())
        };
        let mut shown =
            Places { places: Vec::new(), len: if self.chooses_ties { self.tie_count() } else { self.len() } };
        if !self.chooses_ties {
            add_nodes(&mut rows)?;
            shown.places = collected(0..self.len() as u32)?;
        }
        let binding = || self.pairs().filter(|pair| pair.cost != Some(0) || self.chooses_free_ties);
        let mut payment = rows.model.variable_count();
        for pair in binding() {
            for _ in pair.payments() {
                // With an upper bound that it never reaches, a tie's price cannot exceed its cost.
                watch.tick(rows.add_item(
                    -sign * pair.cost.unwrap_or(0).abs(),
                    0,
                    Some(if self.chooses_ties { 1 } else { 2 }),
                )?)?;
                if self.chooses_ties {
                    push(&mut shown.places, pair.number as u32)?;
                }
            }
        }
        rows.payments = payment..rows.model.variable_count();
        let first_node = if self.chooses_ties { rows.model.variable_count() } else { 0 };
        if self.chooses_ties {
            add_nodes(&mut rows)?;
        }

        let mut ties = Places { places: Vec::new(), len: self.tie_count() };
        for pair in binding() {
            watch.tick(ties.places.len())?;
            // A reward for differing is gained from the start, and paid back on agreeing.
            let reward = (-pair.cost.unwrap_or(0)).max(0);
            rows.offset += sign * reward;
            let level = i128::from(reward > 0);
            let payments = pair.payments();
            let is_split = pair.tie == Tie::Differ && payments.len() == 1;
            for way in if is_split { &[1, -1][..] } else { &[1] } {
                let nodes = pair
                    .nodes
                    .into_iter()
                    .zip([*way, way * (2 * level - 1)])
                    .filter(|&(node, _)| node != NONE);
                let terms = nodes
                    .map(|(node, sign)| (first_node + node as usize, sign))
                    .chain((payment..).zip(payments.iter().copied()));
                let lower = Some(level).filter(|_| pair.tie == Tie::Differ && !is_split);
                rows.model.add_whole_row(terms, lower, Some(level))?;
                push(&mut ties.places, pair.number as u32)?;
            }
            payment += payments.len();
        }
        (rows.primal, rows.dual) = (Some(shown), Some(ties));
        Ok(rows)
    }

    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        if !self.has_reward()
            && let Some(outcome) = lattice_cut::solve(&self, job.run)?
        {
            return Ok(outcome);
        }
        match self.broken_chain()? {
            Some(chain) => Ok(Outcome::Impossible(Proof::Farkas(chain))),
            None => self.rows(&job.run.watch)?.into_outcome(job),
        }
    }
}
