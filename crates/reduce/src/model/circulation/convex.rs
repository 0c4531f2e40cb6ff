//! The least sum of squared loads, as a min-cost flow with piecewise linear costs.
//!
//! A load can be far too great for an edge a unit. So the square is exact only at some breakpoints, and these grow
//! denser around each solution until its loads have breakpoints on both sides. The potentials then hold for the true
//! squares too.

use std::collections::BTreeSet;

use flow::{CostFlow, CostNetwork, Limit};
use grid_model::Numbers;

use super::arcs::Circulation;
use crate::Error;
use crate::model::aim::{Aim, add_product};
use crate::model::column::UNLIMITED;
use crate::model::run::{Blocked, Run};

/// So many flows on each side of a centre get a breakpoint each. Beyond them the gaps double.
const DENSE: i128 = 12;

pub(super) struct Pieces {
    /// For each even arc, the flows at which its cost is exact.
    breakpoints: Vec<BTreeSet<i128>>,
    is_even: Vec<bool>,
}

impl Pieces {
    pub(super) fn new(arcs: &Circulation) -> Result<Pieces, Error> {
        let mut pieces =
            Pieces { breakpoints: Vec::new(), is_even: base::memory::filled(arcs.len(), false)? };
        for &(arc, _) in &arcs.evens {
            let mut points = BTreeSet::from([arcs.lower.get(arc)]);
            points.extend(Some(arcs.upper.get(arc)).filter(|&upper| upper != UNLIMITED));
            refine(arcs, arc, arcs.lower.get(arc), &mut points);
            if !arcs.flows.is_empty() {
                refine(arcs, arc, arcs.flows.get(arc), &mut points);
            }
            pieces.breakpoints.push(points);
            pieces.is_even[arc] = true;
        }
        Ok(pieces)
    }

    /// The network, and the even arc of each edge after the plain ones. Its cost leaves out the squares of the least
    /// loads.
    pub(super) fn network(&self, arcs: &Circulation, run: &Run) -> Result<(CostNetwork, Vec<usize>), Error> {
        let mut network = arcs.cost_network(Aim::Even, |arc| !self.is_even[arc], &run.watch)?;
        let mut owners = Vec::new();
        for (&(arc, base), points) in arcs.evens.iter().zip(&self.breakpoints) {
            let [from, to] = arcs.ends_of(arc);
            let mut last = arcs.lower.get(arc);
            let least = network.add_edge(from, to, last, 0)?;
            network.set_lower_bound(least, last)?;
            for &point in points.iter().skip(1) {
                network.add_edge(from, to, point - last, 2 * base + last + point)?;
                last = point;
            }
            if arcs.upper.get(arc) == UNLIMITED {
                network.add_edge(from, to, Limit::<i128>::Infinite, 2 * (base + last) + 1)?;
            }
            owners.resize(owners.len() + network.edges().len() - least, arc);
        }
        Ok((network, owners))
    }

    /// Returns the last solve, and the flow on each arc.
    pub(super) fn solve(
        &mut self,
        arcs: &Circulation,
        run: &mut Run,
    ) -> Result<Result<(CostFlow, Numbers), Blocked>, Error> {
        loop {
            let (network, owners) = self.network(arcs, run)?;
            let plain_count = network.edges().len() - owners.len();
            let best = match run.min_cost(network)? {
                Ok(best) => best,
                Err(blocked) => return Ok(Err(blocked)),
            };
            let plain = arcs.busy_arcs().filter(|&arc| !self.is_even[arc]);
            let evens = arcs.evens.iter().map(|&(arc, _)| (arc, 0));
            let mut flows = arcs.spread(plain.zip(best.edges().map(|edge| edge.amount)).chain(evens))?;
            for (&arc, edge) in owners.iter().zip(best.edges().skip(plain_count)) {
                flows.set(arc, flows.get(arc) + edge.amount)?;
            }

            let mut is_exact = true;
            let mut squares = 0;
            for (&(arc, base), points) in arcs.evens.iter().zip(&mut self.breakpoints) {
                let flow = flows.get(arc);
                add_product(&mut squares, base + flow, base + flow)?;
                let below = (flow - 1).max(arcs.lower.get(arc));
                let above = flow + i128::from(arcs.has_room(arc, flow));
                is_exact &= (below..=above).all(|point| points.contains(&point));
                refine(arcs, arc, flow, points);
            }
            if is_exact {
                return Ok(Ok((best, flows)));
            }
        }
    }
}

fn refine(arcs: &Circulation, arc: usize, centre: i128, points: &mut BTreeSet<i128>) {
    let doubling = std::iter::successors(Some(2 * DENSE), |gap| gap.checked_mul(2));
    for gap in (0..=DENSE).chain(doubling.take_while(|&gap| gap <= centre.max(4 * DENSE))) {
        for point in [centre - gap, centre + gap] {
            if point >= arcs.lower.get(arc) && arcs.has_room(arc, point) {
                points.insert(point);
            }
        }
    }
}
