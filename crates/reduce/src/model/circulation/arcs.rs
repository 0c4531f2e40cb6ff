//! The arcs of a circulation, and the networks that they make.

use flow::{CostNetwork, Network};
use grid_model::{MAX_CELLS, Numbers};

use crate::Error;
use crate::model::aim::Aim;
use crate::model::column::{Column, UNLIMITED, as_limit};
use crate::model::run::{SINK, SOURCE};
use base::memory::push;

/// In a max-flow the hub is split: arcs leave it at the source, and enter it at the sink.
pub(in crate::model) const HUB: usize = SOURCE;
pub(in crate::model) const FIRST_NODE: usize = 2;

/// The form in which the dual is wanted.
#[derive(Clone, Copy, Debug)]
pub(in crate::model) enum Dual {
    /// The margins of the arcs after the observed ones.
    Margins,
    /// The potential of each node, with the hub's at 0.
    Potentials,
}

#[derive(Clone, Debug)]
pub(in crate::model) struct Circulation {
    pub(in crate::model) node_count: usize,
    pub(in crate::model) ends: Vec<[u32; 2]>,
    pub(in crate::model) lower: Column,
    pub(in crate::model) upper: Column,
    pub(in crate::model) weights: Column,
    /// The arcs that make a plan come first.
    pub(in crate::model) observed: usize,
    /// The arcs whose load is to be even, in order, each with the load that it has before any flow.
    pub(in crate::model) evens: Vec<(usize, i128)>,
    /// If every cycle weighs the same: that weight. It goes with [`Dual::Margins`], which it leaves the same.
    pub(in crate::model) cycle_weight: Option<i128>,
    pub(super) dual: Dual,
    /// The latest flow that was found.
    pub(super) flows: Numbers,
}

impl Circulation {
    pub(in crate::model) fn new(node_count: usize, dual: Dual) -> Result<Circulation, Error> {
        if node_count > MAX_CELLS {
            return Err(Error::TooLarge);
        }
        Ok(Circulation {
            node_count,
            ends: Vec::new(),
            lower: Column::default(),
            upper: Column::default(),
            weights: Column::default(),
            observed: 0,
            evens: Vec::new(),
            cycle_weight: None,
            dual,
            flows: Numbers::default(),
        })
    }

    #[inline]
    pub(in crate::model) fn add(
        &mut self,
        [from, to]: [usize; 2],
        lower: i128,
        upper: i128,
        weight: i128,
    ) -> Result<(), Error> {
        if self.ends.len() == MAX_CELLS {
            return Err(Error::TooLarge);
        }
        push(&mut self.ends, [from as u32, to as u32])?;
        self.lower.push(lower)?;
        self.upper.push(upper)?;
        self.weights.push(weight)
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(in crate::model) fn ends_of(&self, arc: usize) -> [usize; 2] {
        self.ends[arc].map(|node| node as usize)
    }

    /// The same aim with no weights, if there is one. It then takes only a max-flow.
    pub(super) fn gain_per_cycle(&self, aim: Aim) -> Option<i128> {
        match aim {
            Aim::Linear { unit, sign: 0 } => Some(unit),
            Aim::Linear { .. } => self.cycle_weight.map(|weight| aim.gain(weight)),
            Aim::Even | Aim::Bottleneck { .. } => None,
        }
    }

    /// A cycle's `unit` is gained where it leaves the hub.
    #[inline]
    pub(super) fn gain(&self, aim: Aim, arc: usize) -> i128 {
        let Aim::Linear { unit, sign } = aim else { return 0 };
        let leaves_hub = self.ends[arc][0] as usize == HUB;
        sign * self.weights.get(arc) + if leaves_hub { unit } else { 0 }
    }

    /// Whether an arc's flow is settled and touches no other. The networks leave such arcs out.
    #[inline]
    pub(super) fn is_idle(&self, arc: usize) -> bool {
        let upper = self.upper.get(arc);
        upper == 0 || (self.ends[arc] == [HUB as u32; 2] && upper == self.lower.get(arc))
    }

    /// The arc of each edge of the networks.
    pub(super) fn busy_arcs(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&arc| !self.is_idle(arc))
    }

    #[inline]
    pub(super) fn has_room(&self, arc: usize, flow: i128) -> bool {
        let upper = self.upper.get(arc);
        upper == UNLIMITED || flow < upper
    }

    pub(super) fn network(&self, watch: &base::Watch) -> Result<Network, Error> {
        let mut network = Network::with_nodes(self.node_count);
        for arc in self.busy_arcs() {
            let [from, to] = self.ends_of(arc);
            let edge =
                network.add_edge(from, if to == HUB { SINK } else { to }, as_limit(self.upper.get(arc)))?;
            if self.lower.get(arc) > 0 {
                network.set_lower_bound(edge, self.lower.get(arc))?;
            }
            watch.tick(edge)?;
        }
        Ok(network)
    }

    /// The edges are the busy arcs for which `is_plain` holds, in order.
    pub(super) fn cost_network(
        &self,
        aim: Aim,
        is_plain: impl Fn(usize) -> bool,
        watch: &base::Watch,
    ) -> Result<CostNetwork, Error> {
        let mut network = CostNetwork::with_nodes(self.node_count);
        for arc in self.busy_arcs().filter(|&arc| is_plain(arc)) {
            let [from, to] = self.ends_of(arc);
            let edge = network.add_edge(from, to, as_limit(self.upper.get(arc)), -self.gain(aim, arc))?;
            if self.lower.get(arc) > 0 {
                network.set_lower_bound(edge, self.lower.get(arc))?;
            }
            watch.tick(edge)?;
        }
        Ok(network)
    }

    /// The flow on every arc, given that on some of them in order. The others are at their lower bounds.
    pub(super) fn spread(&self, known: impl Iterator<Item = (usize, i128)>) -> Result<Numbers, Error> {
        let mut flows = match self.lower.uniform() {
            Some(0) => Numbers::zeros(self.len())?,
            _ => Numbers::try_from_iter((0..self.len()).map(|arc| self.lower.get(arc)))?,
        };
        for (arc, flow) in known {
            flows.set(arc, flow)?;
        }
        Ok(flows)
    }
}
