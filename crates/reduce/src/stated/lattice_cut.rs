//! Labels with no reward, as a minimum cut. The ties go to the engine as offsets.

use std::hint::select_unpredictable;

use base::memory::collected;
use base::{Column, Numbers};
use flow::{LatticeEdge, LatticeFlow, Limit, Side};
use model::Form;
use model::plain::Run;

use super::lattice::{LatticeError, add_edges, as_limit, sum};
use super::{Labels, Outcome, State, Tie, UNLIMITED};
use crate::Error;

/// The ties that make the edges at one offset: each pattern's number, and whether it is passed backward.
struct Bundle {
    offset: [i32; 2],
    members: Vec<(usize, bool)>,
}

struct OnLattice<'a> {
    labels: &'a Labels,
    bundles: Vec<Bundle>,
    /// For each item, the total cost of its ties with the outside.
    leaks: Column,
}

/// `None` if no cut is finite.
pub(super) fn solve(labels: &Labels, run: &mut Run) -> Result<Option<Outcome>, Error> {
    let stated = OnLattice::new(labels)?;
    let size = (labels.node_count(), labels.len() * (stated.bundles.len() + 1));
    let Ok(best) =
        run.engine(Form::MinCut, size, |options| stated.max_flow(options), LatticeFlow::engines)?
    else {
        return Ok(None);
    };
    Ok(Some(Outcome::proved(stated.primal(best.min_cut())?, vec![stated.amounts(&best)?])))
}

/// Takes from `amount` what fits in `capacity`.
fn share(amount: &mut i128, capacity: i128) -> i128 {
    let taken = if capacity == UNLIMITED { *amount } else { capacity.min(*amount) };
    *amount -= taken;
    taken
}

impl<'a> OnLattice<'a> {
    fn new(labels: &'a Labels) -> Result<Self, Error> {
        let mut bundles: Vec<Bundle> = Vec::new();
        for (number, (tie, pattern)) in labels.patterns.iter().enumerate() {
            let back = (*tie == Tie::Differ).then(|| (pattern.offset.map(i32::saturating_neg), true));
            for (offset, backward) in std::iter::once((pattern.offset, false)).chain(back) {
                match bundles.iter_mut().find(|bundle| bundle.offset == offset) {
                    Some(bundle) => bundle.members.push((number, backward)),
                    None => bundles.push(Bundle { offset, members: vec![(number, backward)] }),
                }
            }
        }
        let mut stated = OnLattice { labels, bundles, leaks: Column::same(labels.len(), 0) };
        let mut leaks = stated.leaks.clone();
        for (_, item, cost) in stated.outward_ties() {
            leaks.set(item, sum(leaks.get(item), cost))?;
        }
        stated.leaks = leaks;
        Ok(stated)
    }

    /// The ties with the outside that can be paid: each with its pattern's number, its item and its cost.
    fn outward_ties(&self) -> impl Iterator<Item = (usize, usize, i128)> + '_ {
        let patterns = if self.labels.outside_is_no { &self.labels.patterns[..] } else { &[] };
        patterns.iter().enumerate().flat_map(move |(number, (_, pattern))| {
            let leaving = self.labels.extent.leaving(pattern.offset);
            let payable =
                leaving.filter(|&item| matches!(self.labels.states[item], State::Free | State::Yes));
            payable.map(move |item| (number, item, pattern.capacity(item)))
        })
    }

    fn max_flow(&self, options: flow::Options) -> Result<LatticeFlow, LatticeError> {
        let states = &self.labels.states;
        let gain = |item: usize| self.labels.objective.gain(self.labels.weights.get(item));
        let mut lattice = self.labels.extent.lattice(options)?;
        let free_gain = |item: usize| select_unpredictable(states[item] == State::Free, gain(item), 0);
        lattice.set_source_capacities(|item| match states[item] {
            State::Yes => Limit::Infinite,
            _ => Limit::Finite(free_gain(item).max(0)),
        })?;
        lattice.set_sink_capacities(|item| match states[item] {
            State::No => Limit::Infinite,
            _ => as_limit(sum((-free_gain(item)).max(0), self.leaks.get(item))),
        })?;
        if let Some(waivers) = &self.labels.waivers {
            lattice.set_node_capacities(|item| match states[item] {
                State::Free => as_limit(waivers.get(item)),
                _ => Limit::Infinite,
            })?;
        }
        for bundle in &self.bundles {
            let members: Vec<_> = bundle
                .members
                .iter()
                .map(|&(number, backward)| (&self.labels.patterns[number].1, backward))
                .collect();
            let is_open = |from: usize, to: usize| {
                matches!(states[from], State::Free | State::Yes)
                    & matches!(states[to], State::Free | State::No)
            };
            add_edges(&mut lattice, bundle.offset, &members, is_open)?;
        }
        lattice.max_flow()
    }

    fn primal(&self, sides: &[Side]) -> Result<Numbers, Error> {
        let count = self.labels.len();
        if !self.labels.chooses_ties {
            return Ok(collected(sides.iter().map(|&side| i8::from(side != Side::Sink)))?.into());
        }
        let mut paid = Numbers::zeros(self.labels.tie_count())?;
        let is_present = |item: usize| self.labels.states[item] != State::Absent;
        for (number, (tie, pattern)) in
            self.labels.patterns.iter().enumerate().filter(|(_, (_, own))| own.limits.is_some())
        {
            for (item, landed) in self.labels.extent.landings(pattern.offset) {
                let here = sides[item] == Side::Source;
                let there = landed.is_some_and(|other| sides[other] != Side::Sink);
                let holds = here != there && (here || *tie == Tie::Differ);
                if holds
                    && pattern.leaves(item)
                    && is_present(item)
                    && landed.map_or(self.labels.outside_is_no, is_present)
                {
                    paid.set(number * count + item, 1)?;
                }
            }
        }
        for item in (0..count).filter(|&item| sides[item] == Side::Cut) {
            paid.set(self.labels.patterns.len() * count + item, 1)?;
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
                let taken = share(&mut step.amount, self.labels.patterns[number].1.capacity(item));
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
