//! Labels as a network. A node on the source's side is yes, or if it is flipped, no.

use flow::{Limit, Network};
use grid_model::{MAX_CELLS, Numbers};

use super::stated::{Labels, Pair, State};
use crate::Error;
use crate::model::aim::{Aim, Meaning, add_product};
use crate::model::column::{Column, UNLIMITED, as_limit};
use crate::model::narrowing::{Banned, Narrowing, settle_all_but_last};
use crate::model::outcome::{Optimum, Outcome, Proof};
use crate::model::run::{Blocked, Run, SINK, SOURCE};
use base::Watch;
use base::memory::{collected, filled, push};

pub(super) const FIRST_NODE: usize = 2;

/// A tie, which is paid if the cut parts its ends in this order, or for a two-way one in either.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) number: u32,
    pub(super) ends: [u32; 2],
    pub(super) is_two_way: bool,
}

pub(super) struct Cut {
    pub(super) labels: Labels,
    pub(super) flips: Vec<bool>,
    pub(super) arcs: Vec<Arc>,
    pub(super) capacities: Column,
    /// For each node, whether the optima so far all have it on the source's side, or all on the sink's.
    pub(super) forced: Vec<Option<bool>>,
    /// What each arc carried forward in the latest optimum, less what it carried back.
    pub(super) carried: Numbers,
    rewards: i128,
}

impl Cut {
    pub(super) fn new(labels: Labels, flips: Vec<bool>, watch: &Watch) -> Result<Cut, Error> {
        if labels.tie_count().max(labels.node_count()) > MAX_CELLS {
            return Err(Error::TooLarge);
        }
        let mut arcs = Vec::new();
        let mut capacities = Column::default();
        let mut rewards = 0;
        for pair in labels.pairs() {
            let ends = ends_of(&labels, &flips, pair);
            push(&mut arcs, Arc { number: pair.number as u32, ends, is_two_way: pair.is_two_way() })?;
            capacities.push(pair.cost.map_or(UNLIMITED, i128::abs))?;
            rewards += pair.reward();
            watch.tick(arcs.len())?;
        }
        let forced = filled(labels.node_count(), None)?;
        Ok(Cut { carried: Numbers::zeros(arcs.len())?, labels, flips, arcs, capacities, forced, rewards })
    }

    pub(super) fn node_count(&self) -> usize {
        FIRST_NODE + self.labels.node_count()
    }

    /// The first edges of the network, each with its arc and with −1 if it goes backward. No cut pays for an edge
    /// into the source or out of the sink.
    fn edges(&self) -> impl Iterator<Item = (usize, i128, [usize; 2])> + '_ {
        let both_ways = self.arcs.iter().enumerate().flat_map(|(position, arc)| {
            let [from, to] = arc.ends.map(|node| node as usize);
            std::iter::once((position, 1, [from, to])).chain(arc.is_two_way.then_some((
                position,
                -1,
                [to, from],
            )))
        });
        both_ways.filter(|&(_, _, [from, to])| from != SINK && to != SOURCE)
    }

    /// The free items that gain by one side: each with whether that is the source's, and how much.
    fn pulls<'a>(
        &'a self,
        aim: Aim,
        forced: &'a [Option<bool>],
    ) -> impl Iterator<Item = (usize, bool, Limit<i128>)> + 'a {
        let free = (0..self.labels.len()).filter(|&item| self.labels.states[item] == State::Free);
        free.filter_map(move |item| match (forced[item], aim.gain(self.labels.weights.get(item))) {
            (Some(side), _) => Some((item, side, Limit::Infinite)),
            (None, 0) => None,
            (None, gain) => Some((item, (gain > 0) != self.flips[item], Limit::Finite(gain.abs()))),
        })
    }

    fn network(&self, aim: Aim, forced: &[Option<bool>], watch: &Watch) -> Result<Network, Error> {
        let mut network = Network::with_nodes(self.node_count());
        for (arc, _, [from, to]) in self.edges() {
            watch.tick(network.add_edge(from, to, as_limit(self.capacities.get(arc)))?)?;
        }
        for (item, to_source, pull) in self.pulls(aim, forced) {
            let node = FIRST_NODE + item;
            let (from, to) = if to_source { (SOURCE, node) } else { (node, SINK) };
            network.add_edge(from, to, pull)?;
        }
        Ok(network)
    }

    /// The plan of a cut. `is_on_source_side` takes the network's nodes.
    pub(super) fn plan(&self, is_on_source_side: impl Fn(usize) -> bool) -> Result<Numbers, Error> {
        if !self.labels.plans_ties {
            let is_yes = |item: usize| match self.labels.states[item] {
                State::Free => is_on_source_side(FIRST_NODE + item) != self.flips[item],
                state => state == State::Yes,
            };
            return Ok(Numbers::try_from_iter((0..self.labels.len()).map(|item| is_yes(item).into()))?);
        }
        let mut paid = Numbers::zeros(self.labels.tie_count())?;
        for (arc, _, [from, to]) in self.edges() {
            if is_on_source_side(from) && !is_on_source_side(to) {
                paid.set(self.arcs[arc].number as usize, 1)?;
            }
        }
        Ok(paid)
    }

    fn by_tie(&self, by_arc: &Numbers) -> Result<Numbers, Error> {
        let mut amounts = Numbers::zeros(self.labels.tie_count())?;
        for (arc, amount) in by_arc.nonzero() {
            amounts.set(self.arcs[arc].number as usize, amount)?;
        }
        Ok(amounts)
    }

    /// Returns the plan and the flow, or the proof that no cut is finite.
    fn solve(
        &self,
        aim: Aim,
        forced: &[Option<bool>],
        run: &mut Run,
    ) -> Result<Result<(Numbers, flow::Flow), Proof>, Error> {
        match run.flow(self.network(aim, forced, &run.watch)?, true)? {
            Ok(best) => {
                let mut side = filled(self.node_count(), false)?;
                for node in best.min_cut().side {
                    side[node] = true;
                }
                Ok(Ok((self.plan(|node| side[node])?, best)))
            }
            Err(Blocked::Unbounded(path)) => {
                let edges = collected(self.edges().map(|(arc, way, _)| (arc as u32, way as i8)))?;
                let mut amounts = Numbers::zeros(self.arcs.len())?;
                for &(arc, way) in path.iter().filter_map(|&edge| edges.get(edge)) {
                    amounts.set(arc as usize, way.into())?;
                }
                Ok(Err(Proof::Farkas(self.by_tie(&amounts)?)))
            }
            Err(Blocked::Infeasible(_)) => Err(Error::CheckFailed("a cut's network has no flow".into())),
        }
    }

    /// Makes the banned items no. Returns false if one of them must be yes.
    fn ban_in(&self, forced: &mut [Option<bool>], banned: Banned) -> bool {
        (0..self.labels.len()).filter(|&item| banned(item)).all(|item| {
            let side = self.flips[item];
            self.labels.states[item] != State::Yes && forced[item].replace(side) != Some(!side)
        })
    }

    /// The network of the last aim, and how the value follows from its greatest flow.
    pub(super) fn export(mut self, run: &mut Run) -> Result<(Optimum, Meaning), Error> {
        let aims = self.labels.aims.clone();
        let weights = self.labels.weights.clone();
        let aim = settle_all_but_last(&mut self, &aims, &weights, run)?;
        let mut best_case = self.rewards;
        let mut settled = self.labels.offset;
        for (item, &state) in self.labels.states.iter().enumerate() {
            let weight = weights.get(item);
            match (state, self.forced[item]) {
                (State::Yes, _) => add_product(&mut settled, aim.worth(weight), 1)?,
                (State::Free, Some(side)) if side != self.flips[item] => {
                    add_product(&mut best_case, aim.gain(weight), 1)?
                }
                (State::Free, None) => add_product(&mut best_case, aim.gain(weight).max(0), 1)?,
                _ => {}
            }
        }
        let network = self.network(aim, &self.forced, &run.watch)?;
        Ok((Optimum::MaxFlow(network), aim.meaning().of_loss(best_case)?.plus(settled)?))
    }
}

/// If its free nodes stand for the opposites of its literals, a tie is turned round, as "A and not B" is "not B and
/// not not A". A settled node becomes a terminal.
fn ends_of(labels: &Labels, flips: &[bool], pair: Pair) -> [u32; 2] {
    let negations = pair.negations();
    let free_end = (0..2).find(|&end| labels.state(pair.nodes[end]) == State::Free);
    let is_turned = free_end.is_some_and(|end| flips[pair.nodes[end] as usize] != negations[end]);
    let [first, second] = [0, 1].map(|end| match labels.state(pair.nodes[end]) {
        State::Free => FIRST_NODE as u32 + pair.nodes[end],
        state if (state == State::Yes) ^ negations[end] ^ is_turned => SOURCE as u32,
        _ => SINK as u32,
    });
    if is_turned { [second, first] } else { [first, second] }
}

impl Narrowing for Cut {
    /// Every minimum cut keeps a node with its terminal unless the edge between them is full, and crosses no arc
    /// against its flow.
    fn optimise(&mut self, aim: Aim, run: &mut Run) -> Result<Outcome, Error> {
        let (plan, best) = match self.solve(aim, &self.forced, run)? {
            Ok(solved) => solved,
            Err(proof) => return Ok(Outcome::Impossible(proof)),
        };
        let mut flows = best.edges().map(|edge| edge.amount);
        let mut carried = Numbers::zeros(self.arcs.len())?;
        for ((arc, way, _), flow) in self.edges().zip(&mut flows) {
            carried.set(arc, carried.get(arc) + way * flow)?;
        }
        let mut forced = self.forced.clone();
        for ((item, side, pull), flow) in self.pulls(aim, &self.forced).zip(flows) {
            if pull != Limit::Finite(flow) {
                forced[item] = Some(side);
            }
        }
        for (arc, _) in carried.nonzero() {
            self.arcs[arc].is_two_way |= self.capacities.get(arc) == UNLIMITED;
        }
        self.forced = forced;
        self.carried = carried;
        Ok(Outcome::proved(plan, self.by_tie(&self.carried)?))
    }

    fn any_without(&mut self, banned: Banned, run: &mut Run) -> Result<Outcome, Error> {
        let mut forced = self.forced.clone();
        if !self.ban_in(&mut forced, banned) {
            return Ok(Outcome::Impossible(Proof::Farkas(Numbers::default())));
        }
        Ok(match self.solve(Aim::ANY, &forced, run)? {
            Ok((plan, _)) => Outcome::proved(plan, Numbers::default()),
            Err(proof) => Outcome::Impossible(proof),
        })
    }

    fn ban(&mut self, banned: Banned) -> Result<(), Error> {
        let mut forced = std::mem::take(&mut self.forced);
        self.ban_in(&mut forced, banned);
        self.forced = forced;
        Ok(())
    }
}
