//! Choices in which every group holds one item at most.

use flow::{Bipartite, GeneralGraph};
use grid_model::Numbers;

use super::stated::{Choice, Members, Quota};
use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::marked;
use crate::model::lattice::Adjacency;
use crate::model::outcome::{Outcome, Plan, Proof};
use crate::model::run::{MATCHING, Run, unblocked};
use base::memory::{NONE, collected};

/// The hot path: the arrays go to the engine as they are. Each edge gains `gain`, which is positive.
pub(super) fn of_edges(graph: Adjacency, gain: i128, run: &mut Run) -> Result<Outcome, Error> {
    let edge_count = graph.targets.len();
    let node_count = graph.node_count();
    let best = run.matching(graph.into_graph()?)?;
    let amounts = marked(edge_count, best.pairs().map(|pair| pair.edge), 1)?;
    Ok(Outcome::proved(amounts, marked(node_count, best.cover(), gain)?))
}

impl Choice {
    /// The last aim, and whether the most items come before it; or `None` if no matching engine seeks that.
    pub(super) fn matching_aim(&self) -> Option<(Aim, bool)> {
        match self.aims[..] {
            [aim @ Aim::Linear { .. }] => Some((aim, false)),
            [Aim::MOST, aim @ Aim::Linear { unit: 0, .. }] => Some((aim, true)),
            _ => None,
        }
    }

    /// For each group, whether it has room for a free item; or `None` if this is no matching.
    fn room_for_one(&self, ends: &[[u32; 2]]) -> Result<Option<Vec<bool>>, Error> {
        let is_edge = |item: usize| {
            self.lower.get(item) == 0 && self.upper.get(item) == 1 && !ends[item].contains(&NONE)
        };
        let settled = self.settled_loads()?;
        let room = |group: usize| {
            let Quota { min, max, .. } = self.quota(group);
            max.map(|max| i128::from(max) - settled.get(group))
                .filter(|_| i128::from(min) <= settled.get(group))
        };
        if !(0..self.group_count()).all(|group| matches!(room(group), Some(0 | 1)))
            || !(0..self.len()).all(|item| !self.is_free(item) || is_edge(item))
        {
            return Ok(None);
        }
        Ok(Some(collected((0..self.group_count()).map(|group| room(group) == Some(1)))?))
    }

    fn amounts_with(&self, chosen: impl Iterator<Item = usize>) -> Result<Numbers, Error> {
        let mut amounts = Numbers::try_from_iter((0..self.len()).map(|item| self.lower.get(item)))?;
        for item in chosen {
            amounts.set(item, 1)?;
        }
        Ok(amounts)
    }

    /// Solves it by a bipartite matching, with weights or without, if it is one.
    pub(super) fn as_matching(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let Members::Two { ends, left_count: Some(left_count) } = &self.members else { return Ok(None) };
        let Some((aim, by_size_first)) = self.matching_aim() else { return Ok(None) };
        let weight = if aim.is_weight() { self.free_weight() } else { Some(0) };
        let shared_gain = weight.map(|weight| aim.gain(weight)).filter(|_| !by_size_first);
        if shared_gain.is_some_and(|gain| gain <= 0) {
            return Ok(None);
        }
        let Some(has_room) = self.room_for_one(ends)? else { return Ok(None) };

        let fits =
            |&item: &usize| self.is_free(item) && ends[item].iter().all(|&group| has_room[group as usize]);
        let items = collected((0..self.len()).filter(fits))?;
        let edges = items.iter().map(|&item| (ends[item][0] as usize, ends[item][1] as usize - left_count));
        let graph = Bipartite::from_edges(*left_count, has_room.len() - left_count, edges)?;
        let gain = |item: usize| aim.gain(self.weights.get(item));
        // A group without room costs nothing at any price, so it pays for all of its items.
        let priced = |full: i128, others: &mut dyn Iterator<Item = (usize, i128)>| {
            let mut prices =
                Numbers::try_from_iter(has_room.iter().map(|&room| if room { 0 } else { full }))?;
            for (group, price) in others.filter(|&(group, _)| has_room[group]) {
                prices.set(group, price)?;
            }
            Ok::<_, Error>(prices)
        };

        if let Some(gain) = shared_gain {
            let best = run.matching(graph)?;
            let prices = priced(gain, &mut best.cover().map(|group| (group, gain)))?;
            return Ok(Some(Outcome::proved(
                self.amounts_with(best.pairs().map(|pair| items[pair.edge]))?,
                prices,
            )));
        }
        let best = run.weighted_matching(graph, |graph| match by_size_first {
            true => graph.cheapest_largest_matching(|edge| -gain(items[edge])),
            false => graph.heaviest_matching(|edge| gain(items[edge])),
        })?;
        let duals = if by_size_first {
            // At a price of 2, a full group settles its items for the second aim too.
            let cover = priced(2, &mut best.cover().map(|group| (group, 1)))?;
            let less_bonus = |(group, price): (usize, i128)| (group, price - best.bonus() * cover.get(group));
            let prices = priced(0, &mut best.prices().map(less_bonus))?;
            vec![cover, prices]
        } else {
            vec![priced((0..self.len()).map(gain).fold(0, i128::max), &mut best.prices())?]
        };
        let amounts = self.amounts_with(best.pairs().map(|pair| items[pair.edge]))?;
        Ok(Some(Outcome::Optimal(Plan::of(amounts), Proof::Duals(duals))))
    }

    /// Solves it by Edmonds' blossoms, if it asks for a largest matching in a graph with odd cycles.
    pub(super) fn as_general_matching(&self, run: &mut Run) -> Result<Option<Outcome>, Error> {
        let Members::Two { ends, .. } = &self.members else { return Ok(None) };
        let is_plain = self.lower.uniform() == Some(0) && self.upper.uniform() == Some(1);
        if self.aims != [Aim::MOST] || !is_plain || self.quotas.iter().any(|&quota| quota != Quota::ONE) {
            return Ok(None);
        }
        let mut graph = GeneralGraph::from_edges(
            self.group_count(),
            ends.iter().map(|&[a, b]| (a as usize, b as usize)),
        )?;
        let solve = |options| {
            graph.set_options(options);
            graph.max_matching()
        };
        let best = unblocked(run.engine(MATCHING, (self.group_count(), self.len()), solve, |_| &[])?)?;
        run.note("blossom");
        let amounts = self.amounts_with(best.pairs().map(|pair| pair.edge))?;
        Ok(Some(Outcome::Optimal(Plan::of(amounts), Proof::Barrier(collected(best.barrier())?))))
    }
}
