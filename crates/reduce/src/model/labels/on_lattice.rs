//! Labels on a lattice, where no item is flipped. The ties go to the engine as offsets.

use std::hint::select_unpredictable;

use flow::{LatticeEdge, LatticeFlow, Limit, Side};
use grid_model::Numbers;

use super::stated::{Labels, LatticeTies, State, Tie};
use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::{Column, UNLIMITED, as_limit, sum};
use crate::model::lattice::{LatticeError, add_edges};
use crate::model::outcome::Outcome;
use crate::model::run::{MAX_FLOW, Run};
use base::memory::collected;

/// The ties that make the edges at one offset: each pattern's number, and whether it is passed backward.
struct Bundle {
    offset: [i32; 2],
    members: Vec<(usize, bool)>,
}

struct OnLattice<'a> {
    labels: &'a Labels,
    ties: &'a LatticeTies,
    bundles: Vec<Bundle>,
    /// For each item, the total cost of its ties with the outside.
    leaks: Column,
}

/// `None` if no cut is finite. The network that is spelled out then shows why.
pub(super) fn solve(
    labels: &Labels,
    ties: &LatticeTies,
    aim: Aim,
    run: &mut Run,
) -> Result<Option<Outcome>, Error> {
    let stated = OnLattice::new(labels, ties)?;
    let size = (labels.node_count(), labels.len() * (stated.bundles.len() + 1));
    let Ok(best) =
        run.engine(MAX_FLOW, size, |options| stated.max_flow(aim, options), LatticeFlow::engines)?
    else {
        return Ok(None);
    };
    Ok(Some(Outcome::proved(stated.plan(best.min_cut())?, stated.amounts(&best)?)))
}

/// Takes from `amount` what fits in `capacity`.
fn share(amount: &mut i128, capacity: i128) -> i128 {
    let taken = if capacity == UNLIMITED { *amount } else { capacity.min(*amount) };
    *amount -= taken;
    taken
}

impl<'a> OnLattice<'a> {
    fn new(labels: &'a Labels, ties: &'a LatticeTies) -> Result<Self, Error> {
        let mut bundles: Vec<Bundle> = Vec::new();
        for (number, (tie, pattern)) in ties.patterns.iter().enumerate() {
            let back = (*tie == Tie::Differ).then(|| (pattern.offset.map(i32::saturating_neg), true));
            for (offset, backward) in std::iter::once((pattern.offset, false)).chain(back) {
                match bundles.iter_mut().find(|bundle| bundle.offset == offset) {
                    Some(bundle) => bundle.members.push((number, backward)),
                    None => bundles.push(Bundle { offset, members: vec![(number, backward)] }),
                }
            }
        }
        let mut stated = OnLattice { labels, ties, bundles, leaks: Column::same(labels.len(), 0) };
        let mut leaks = stated.leaks.clone();
        for (_, item, cost) in stated.outward_ties() {
            leaks.set(item, sum(leaks.get(item), cost))?;
        }
        stated.leaks = leaks;
        Ok(stated)
    }

    /// The ties with the outside that can be paid: each with its pattern's number, its item and its cost.
    fn outward_ties(&self) -> impl Iterator<Item = (usize, usize, i128)> + '_ {
        let patterns = if self.ties.outside_is_no { &self.ties.patterns[..] } else { &[] };
        patterns.iter().enumerate().flat_map(move |(number, (_, pattern))| {
            let leaving = self.ties.extent.leaving(pattern.offset);
            let payable =
                leaving.filter(|&item| matches!(self.labels.states[item], State::Free | State::Yes));
            payable.map(move |item| (number, item, pattern.capacity(item)))
        })
    }

    fn max_flow(&self, aim: Aim, options: flow::Options) -> Result<LatticeFlow, LatticeError> {
        let states = &self.labels.states;
        let gain = |item: usize| aim.gain(self.labels.weights.get(item));
        let mut lattice = self.ties.extent.lattice(options)?;
        let free_gain = |item: usize| select_unpredictable(states[item] == State::Free, gain(item), 0);
        lattice.set_source_capacities(|item| match states[item] {
            State::Yes => Limit::Infinite,
            _ => Limit::Finite(free_gain(item).max(0)),
        })?;
        lattice.set_sink_capacities(|item| match states[item] {
            State::No => Limit::Infinite,
            _ => as_limit(sum((-free_gain(item)).max(0), self.leaks.get(item))),
        })?;
        if let Some(waivers) = &self.ties.waivers {
            lattice.set_node_capacities(|item| match states[item] {
                State::Free => as_limit(waivers.get(item)),
                _ => Limit::Infinite,
            })?;
        }
        for bundle in &self.bundles {
            let members: Vec<_> = bundle
                .members
                .iter()
                .map(|&(number, backward)| (&self.ties.patterns[number].1, backward))
                .collect();
            let is_open = |from: usize, to: usize| {
                matches!(states[from], State::Free | State::Yes)
                    & matches!(states[to], State::Free | State::No)
            };
            add_edges(&mut lattice, bundle.offset, &members, is_open)?;
        }
        lattice.max_flow()
    }

    fn plan(&self, sides: &[Side]) -> Result<Numbers, Error> {
        let count = self.labels.len();
        if !self.labels.plans_ties {
            return Ok(collected(sides.iter().map(|&side| i8::from(side != Side::Sink)))?.into());
        }
        let mut paid = Numbers::zeros(self.labels.tie_count())?;
        let is_present = |item: usize| self.labels.states[item] != State::Absent;
        for (number, (tie, pattern)) in
            self.ties.patterns.iter().enumerate().filter(|(_, (_, own))| own.limits.is_some())
        {
            for (item, landed) in self.ties.extent.landings(pattern.offset) {
                let here = sides[item] == Side::Source;
                let there = landed.is_some_and(|other| sides[other] != Side::Sink);
                let holds = here != there && (here || *tie == Tie::Differ);
                if holds
                    && pattern.leaves(item)
                    && is_present(item)
                    && landed.map_or(self.ties.outside_is_no, is_present)
                {
                    paid.set(number * count + item, 1)?;
                }
            }
        }
        for item in (0..count).filter(|&item| sides[item] == Side::Cut) {
            paid.set(self.ties.patterns.len() * count + item, 1)?;
        }
        Ok(paid)
    }

    /// Shares each edge's flow among the ties that make it. The waivers' amounts follow from these, and stay 0.
    fn amounts(&self, best: &LatticeFlow) -> Result<Numbers, Error> {
        let count = self.labels.len();
        let mut amounts = Numbers::zeros(self.labels.tie_count())?;
        best.steps().try_for_each(|mut step| {
            for &(number, backward) in &self.bundles[step.edge].members {
                let item = if backward { step.to } else { step.from };
                let taken = share(&mut step.amount, self.ties.patterns[number].1.capacity(item));
                let tie = number * count + item;
                amounts.set(tie, amounts.get(tie) + if backward { -taken } else { taken })?;
            }
            Ok::<_, Error>(())
        })?;
        let mut shared = std::collections::HashMap::new();
        for (number, item, cost) in self.outward_ties() {
            let left = shared.entry(item).or_insert_with(|| best.flow(LatticeEdge::ToSink(item)));
            amounts.set(number * count + item, share(left, cost))?;
        }
        Ok(amounts)
    }
}
