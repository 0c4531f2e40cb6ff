//! Choosing items that each lie in two groups, where every group has a quota. It knows no board.
//!
//! The items are arcs from left groups to right groups. The cheapest network that fits is used.

use flow::{Bipartite, CostNetwork, Flow, Network};

use crate::Error;
use crate::memory::{collected, filled};
use crate::plan::{Meaning, SINK, SOURCE, Task, components, flags, limit};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    pub(crate) min: u64,
    pub(crate) max: Option<u64>,
}

impl Quota {
    pub(crate) const ANY: Quota = Quota { min: 0, max: None };
}

pub(crate) struct Quotas {
    /// The left groups, and then the right groups.
    pub(crate) groups: Vec<Quota>,
    pub(crate) left_count: usize,
    /// The left and the right group of each item.
    pub(crate) items: Vec<[u32; 2]>,
    pub(crate) gains: Vec<i128>,
}

pub(crate) enum Found {
    /// A best choice, and a price for each group that proves it.
    Best { chosen: Vec<bool>, prices: Vec<i128> },
    /// The groups in `need` need more than those in `allow`, and the other items, can give.
    Shortage { need: Vec<usize>, allow: Vec<usize> },
}

/// In the networks, group g is the node `FIRST_GROUP + g`, and item i the edge i.
const FIRST_GROUP: usize = 2;

impl Quotas {
    /// The task, and how the total gain follows from its optimum.
    pub(crate) fn task(self) -> Result<(Task<'static, (Quotas, Found)>, Meaning), Error> {
        let first = self.gains.first().copied().unwrap_or(1);
        let uniform = self.gains.iter().all(|&gain| gain == first).then_some(first);
        let is_matching =
            self.groups.iter().all(|quota| quota.min == 0 && quota.max.is_some_and(|max| max <= 1));
        let times = |factor| Meaning { factor, ..Meaning::SAME };
        Ok(match uniform {
            Some(gain) if is_matching && gain > 0 => (self.matching(gain)?, times(gain)),
            Some(gain) => (self.counting(gain)?, times(gain)),
            None if is_matching => (self.weighted_matching()?, Meaning::SAME),
            None => (self.circulation()?, times(-1)),
        })
    }

    /// The graph of the items whose groups both have room, and which items those are.
    fn bipartite(&self) -> Result<(Bipartite, Vec<usize>), Error> {
        let has_room =
            |item: &usize| self.items[*item].iter().all(|&group| self.groups[group as usize].max != Some(0));
        let kept = collected((0..self.items.len()).filter(has_room))?;
        let edges = kept
            .iter()
            .map(|&item| self.items[item])
            .map(|[left, right]| (left as usize, right as usize - self.left_count));
        Ok((Bipartite::from_edges(self.left_count, self.groups.len() - self.left_count, edges)?, kept))
    }

    /// A group without room costs nothing at any price, so it pays for all of its items.
    fn with_full_groups_priced(self, chosen: Vec<bool>, mut prices: Vec<i128>) -> (Quotas, Found) {
        let top = self.gains.iter().copied().fold(0, i128::max);
        prices
            .iter_mut()
            .zip(&self.groups)
            .filter(|(_, quota)| quota.max == Some(0))
            .for_each(|(price, _)| *price = top);
        (self, Found::Best { chosen, prices })
    }

    fn matching(self, gain: i128) -> Result<Task<'static, (Quotas, Found)>, Error> {
        let (graph, kept) = self.bipartite()?;
        let decode = move |best: flow::Matching| {
            let chosen = flags(self.items.len(), best.pairs().map(|pair| kept[pair.edge]))?;
            let mut prices = filled(self.groups.len(), 0)?;
            best.cover().for_each(|group| prices[group] = gain);
            Ok(self.with_full_groups_priced(chosen, prices))
        };
        Ok(Task::Matching(graph, Box::new(decode)))
    }

    fn weighted_matching(self) -> Result<Task<'static, (Quotas, Found)>, Error> {
        let (graph, kept) = self.bipartite()?;
        let weights = collected(kept.iter().map(|&item| self.gains[item]))?;
        let decode = move |best: flow::WeightedMatching| {
            let chosen = flags(self.items.len(), best.pairs().map(|pair| kept[pair.edge]))?;
            Ok(self.with_full_groups_priced(chosen, collected(best.prices().map(|(_, price)| price))?))
        };
        Ok(Task::Heaviest(graph, weights, Box::new(decode)))
    }

    /// The ends of the arc that carries a group's quota.
    fn quota_arc(&self, group: usize, source: usize, sink: usize) -> (usize, usize) {
        if group < self.left_count { (source, FIRST_GROUP + group) } else { (FIRST_GROUP + group, sink) }
    }

    /// All items gain the same, so the answer is a greatest flow, or a least one.
    fn counting(self, gain: i128) -> Result<Task<'static, (Quotas, Found)>, Error> {
        let mut network = Network::with_nodes(FIRST_GROUP + self.groups.len());
        for &[left, right] in &self.items {
            network.add_edge(FIRST_GROUP + left as usize, FIRST_GROUP + right as usize, 1)?;
        }
        for (group, quota) in self.groups.iter().enumerate() {
            let (from, to) = self.quota_arc(group, SOURCE, SINK);
            let edge = network.add_edge(from, to, limit(quota.max))?;
            network.set_lower_bound(edge, quota.min)?;
        }
        let decode = Box::new(move |solved: Result<Flow, flow::Error>| {
            let best = match solved {
                Ok(best) => best,
                Err(error) => return self.shortage(error),
            };
            let chosen = collected(best.edges().take(self.items.len()).map(|edge| edge.amount > 0))?;
            let side = flags(FIRST_GROUP + self.groups.len(), best.min_cut().side)?;
            let price = |group| match self.quota_arc(group, SOURCE, SINK) {
                (from, to) if side[from] && !side[to] && (gain > 0 || best.value() > 0) => gain,
                _ => 0,
            };
            let prices = collected((0..self.groups.len()).map(price))?;
            Ok((self, Found::Best { chosen, prices }))
        });
        Ok(if gain > 0 { Task::MaxFlow(network, decode) } else { Task::MinFlow(network, decode) })
    }

    fn circulation(self) -> Result<Task<'static, (Quotas, Found)>, Error> {
        const HUB: usize = SOURCE;
        let mut network = CostNetwork::with_nodes(FIRST_GROUP + self.groups.len());
        for (&[left, right], gain) in self.items.iter().zip(&self.gains) {
            network.add_edge(FIRST_GROUP + left as usize, FIRST_GROUP + right as usize, 1, -gain)?;
        }
        for (group, quota) in self.groups.iter().enumerate() {
            let (from, to) = self.quota_arc(group, HUB, HUB);
            let edge = network.add_edge(from, to, limit(quota.max), 0)?;
            network.set_lower_bound(edge, quota.min)?;
        }
        let decode = move |solved: Result<flow::CostFlow, flow::Error>| {
            let best = match solved {
                Ok(best) => best,
                Err(error) => return self.shortage(error),
            };
            let chosen = collected(best.edges().take(self.items.len()).map(|edge| edge.amount > 0))?;
            let potentials = collected(best.potentials().map(|(_, potential)| potential))?;
            let arcs = (0..self.groups.len()).map(|group| self.quota_arc(group, HUB, HUB));
            let prices = collected(arcs.map(|(from, to)| potentials[to] - potentials[from]))?;
            Ok((self, Found::Best { chosen, prices }))
        };
        Ok(Task::MinCost(network, Box::new(decode)))
    }

    /// The nodes that cannot balance, or all others, hold needy groups of one side and their suppliers.
    fn shortage(self, error: flow::Error) -> Result<(Quotas, Found), Error> {
        let flow::Error::Infeasible { nodes, .. } = error else { return Err(error.into()) };
        let stuck = flags(FIRST_GROUP + self.groups.len(), nodes)?;
        let mut readings = Vec::new();
        for (inside, needy) in [(true, 0), (true, 1), (false, 0), (false, 1)] {
            let is_member = |group: usize| stuck[FIRST_GROUP + group] == inside;
            let is_needy = |group: &usize| {
                is_member(*group)
                    && usize::from(*group >= self.left_count) == needy
                    && self.groups[*group].min > 0
            };
            let mut offered = filled(self.groups.len(), 0u64)?;
            self.items
                .iter()
                .filter(|ends| is_needy(&(ends[needy] as usize)))
                .for_each(|ends| offered[ends[1 - needy] as usize] += 1);
            let given = |group: usize| self.groups[group].max.unwrap_or(u64::MAX).min(offered[group]);
            let need = collected((0..self.groups.len()).filter(is_needy))?;
            let needed: u128 = need.iter().map(|&group| u128::from(self.groups[group].min)).sum();
            if needed > (0..self.groups.len()).map(|group| u128::from(given(group))).sum() {
                readings.push((
                    need,
                    collected((0..self.groups.len()).filter(|&group| given(group) < offered[group]))?,
                ));
            }
        }
        let shortest = readings.into_iter().min_by_key(|(need, _)| need.len());
        let (need, allow) =
            shortest.ok_or_else(|| Error::CheckFailed("the stuck nodes show no shortage".into()))?;
        Ok((self, Found::Shortage { need, allow }))
    }

    /// For each item, whether every best choice agrees with `chosen` on it.
    ///
    /// The best choices are those that keep all that the prices make tight. They differ by cycles of the
    /// remaining arcs, so an item can change exactly if its groups are strongly connected there.
    pub(crate) fn settled(&self, chosen: &[bool], prices: &[i128]) -> Result<Vec<bool>, Error> {
        let ends = |item: usize| self.items[item].map(|group| group as usize);
        let is_loose = |item: &usize| self.gains[*item] - prices[ends(*item)[0]] == prices[ends(*item)[1]];
        let mut held = filled(self.groups.len(), 0u64)?;
        (0..self.items.len()).filter(|&item| chosen[item]).flat_map(ends).for_each(|group| held[group] += 1);

        let items = (0..self.items.len()).filter(is_loose).map(|item| {
            let [left, right] = ends(item).map(|group| FIRST_GROUP + group);
            if chosen[item] { (right, left) } else { (left, right) }
        });
        let quotas = (0..self.groups.len()).filter(|&group| prices[group] == 0).flat_map(|group| {
            let ((from, to), quota) = (self.quota_arc(group, SOURCE, SOURCE), self.groups[group]);
            let more = quota.max.is_none_or(|max| held[group] < max).then_some((from, to));
            more.into_iter().chain((held[group] > quota.min).then_some((to, from)))
        });
        let component = components(FIRST_GROUP + self.groups.len(), items.chain(quotas))?;
        let apart = |item| component[FIRST_GROUP + ends(item)[0]] != component[FIRST_GROUP + ends(item)[1]];
        Ok(collected((0..self.items.len()).map(|item| !is_loose(&item) || apart(item)))?)
    }
}
