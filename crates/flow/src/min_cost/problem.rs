//! What every engine for min-cost flow is given, and what it gives back.

use base::memory::{NONE, filled};

use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::number::add;
use crate::shape::Arcs;

/// A node with this many arcs is a hub. A search that passed through it would spread everywhere.
pub(super) const HUB_DEGREE: u32 = 64;

pub(crate) enum Verdict {
    Optimal {
        flows: Column,
        potentials: Column,
    },
    Infeasible,
    /// The arcs, in order, of a cycle of negative cost and infinite capacity.
    NegativeCycle(Vec<usize>),
}

/// Where an engine stands before its end. The flows are within the capacities, but need not meet the supplies.
pub(super) struct Standing {
    pub(super) flows: Column,
    pub(super) potentials: Column,
}

/// A network whose lower bounds are already met: the engines see only the flow above them.
pub(crate) struct Problem<'a> {
    pub(super) arcs: &'a Arcs,
    /// May end early, and is zero from there on.
    costs: &'a Column,
    /// What each node has left to send. The sum is zero.
    pub(super) surplus: Column,
    /// The greatest size of a cost.
    pub(super) dearest: i128,
    /// Capacities above this count as infinite, so that the others can be added up.
    ceiling: i128,
}

impl<'a> Problem<'a> {
    /// The supplies sum to zero. `costs` and `supplies` may end early.
    pub(crate) fn new(arcs: &'a Arcs, costs: &'a Column, supplies: &Column) -> Result<Self, Fault> {
        let mut surplus = Column::zeros(arcs.node_count)?;
        for (node, supply) in supplies.iter().enumerate().filter(|&(_, supply)| supply != 0) {
            surplus.set(node, supply)?;
        }
        for ((tail, head), lower) in arcs.ends().zip(arcs.lower.iter()).filter(|&(_, lower)| lower != 0) {
            surplus.set(tail as usize, add(surplus.get(tail as usize), -lower)?)?;
            surplus.set(head as usize, add(surplus.get(head as usize), lower)?)?;
        }
        let dearest = costs.iter().map(i128::abs).max().unwrap_or(0);
        let mut problem = Problem { arcs, costs, surplus, dearest, ceiling: INFINITE - 1 };
        if matches!(arcs.capacity, Column::Large(_)) && problem.most_flow().is_err() {
            problem.ceiling = (INFINITE >> 2) / arcs.len() as i128;
        }
        Ok(problem)
    }

    #[inline]
    pub(super) fn cost(&self, arc: usize) -> i128 {
        self.costs.get_or_zero(arc)
    }

    /// How much an arc can carry above its lower bound.
    #[inline(always)]
    pub(super) fn room(&self, arc: usize) -> i128 {
        let room = self.arcs.room(arc, self.arcs.lower.get_or_zero(arc));
        if room > self.ceiling { INFINITE } else { room }
    }

    /// All that the nodes have to send.
    pub(super) fn total_surplus(&self) -> Result<i128, Fault> {
        self.surplus.iter().try_fold(0, |sum, amount| add(sum, amount.max(0)))
    }

    /// If there is an optimum, there is one in which no arc carries more than this.
    pub(super) fn most_flow(&self) -> Result<i128, Fault> {
        let finite = (0..self.arcs.len()).map(|arc| self.room(arc)).filter(|&room| room != INFINITE);
        finite.chain(self.surplus.iter().map(i128::abs)).try_fold(0, add)
    }

    /// More than any path costs or gains.
    pub(super) fn far(&self) -> Result<i128, Fault> {
        add(self.dearest.checked_mul(self.arcs.node_count as i128).ok_or(Fault::Overflow)?, 1)
    }

    /// For an optimum of the problem with its great capacities cut down: `None` if some arc wants more.
    pub(super) fn if_optimal(&self, flows: Column, potentials: Column) -> Option<Verdict> {
        let wants_more = |(arc, (tail, head)): (usize, (u32, u32))| {
            let rise = potentials.get(head as usize) - potentials.get(tail as usize);
            self.cost(arc) < rise && flows.get(arc) < self.room(arc)
        };
        (!self.arcs.ends().enumerate().any(wants_more)).then_some(Verdict::Optimal { flows, potentials })
    }

    /// The number of arcs at each node.
    pub(super) fn degrees(&self) -> Result<Vec<u32>, Fault> {
        let mut degrees = filled(self.arcs.node_count, 0u32)?;
        for &end in self.arcs.tails.iter().chain(&self.arcs.heads) {
            degrees[end as usize] += 1;
        }
        Ok(degrees)
    }

    /// Adds the lower bounds to an engine's flows, and makes sure that no capacity above the ceiling matters.
    pub(super) fn restore(&self, mut verdict: Verdict) -> Result<Verdict, Fault> {
        let capacity = &self.arcs.capacity;
        match &mut verdict {
            Verdict::Optimal { flows, .. } => {
                for (arc, lower) in self.arcs.lower.iter().enumerate().filter(|&(_, lower)| lower != 0) {
                    flows.set(arc, add(flows.get(arc), lower)?)?;
                }
                if self.ceiling < INFINITE - 1
                    && flows.iter().zip(capacity.iter()).any(|(flow, most)| flow > most)
                {
                    return Err(Fault::Overflow);
                }
            }
            Verdict::NegativeCycle(cycle) if cycle.iter().any(|&arc| capacity.get(arc) != INFINITE) => {
                return Err(Fault::Overflow);
            }
            Verdict::NegativeCycle(_) | Verdict::Infeasible => {}
        }
        Ok(verdict)
    }
}

/// The node with the most arcs, and their number.
pub(super) fn busiest_of(degrees: &[u32]) -> (u32, u32) {
    (0..).zip(degrees.iter().copied()).max_by_key(|&(_, degree)| degree).unwrap_or((NONE, 0))
}
