//! Checks of cheapest flows, and of the proofs that there is none.

use std::hash::Hash;

use super::ledger::{self, Ledger, add_to, members};
use super::refusal::{Refusal, UNKNOWN, overflow};
use crate::CostNetwork;

/// Checks that `flows` meets the supplies and that `potentials` prove it cheapest. Returns its cost.
///
/// `flows` gives an edge, the end that its flow leaves, and the amount. What is not listed is zero.
///
/// # Errors
///
/// The first fault found.
///
/// ```
/// let mut network = flow::CostNetwork::with_nodes(2);
/// network.add_edge(0, 1, 4, -3)?;
/// network.add_edge(1, 0, 9, 1)?;
/// let best = network.min_cost_flow()?;
/// let flows = best.edges().map(|flow| (flow.edge, flow.from, flow.amount));
/// assert_eq!(flow::check::min_cost_flow(&network, flows, best.potentials()), Ok(-8));
/// # Ok::<(), flow::Error>(())
/// ```
pub fn min_cost_flow<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &CostNetwork<N, E>,
    flows: impl IntoIterator<Item = (E, N, i128)>,
    potentials: impl IntoIterator<Item = (N, i128)>,
) -> Result<i128, Refusal<N, E>> {
    let (shape, arcs) = (&*network.shape, &network.shape.arcs);
    let mut potential = vec![0; members(shape, &[])?.len()];
    for (node, value) in potentials {
        potential[shape.node_number(node).ok_or(Refusal::Node(node, UNKNOWN))?] = value;
    }
    let ledger = Ledger::new(shape, flows.into_iter())?;
    for (node, (entering, leaving)) in ledger.entering.iter().zip(&ledger.leaving).enumerate() {
        if leaving - entering != network.supplies.get_or_zero(node) {
            return Err(Refusal::Node(shape.node(node as u32), "does not send out its supply"));
        }
    }

    let mut total = 0;
    for (arc, ((tail, head), &flow)) in arcs.ends().zip(&ledger.on_arc).enumerate() {
        let cost = network.costs.get(arc);
        let rise = potential[head as usize].checked_sub(potential[tail as usize]).ok_or_else(overflow)?;
        if cost < rise && arcs.room(arc, flow) > 0 {
            return Err(Refusal::Edge(
                shape.edge_of_arc(arc),
                "is not full, though its reduced cost is negative",
            ));
        }
        if cost > rise && flow > arcs.lower.get_or_zero(arc) {
            return Err(Refusal::Edge(
                shape.edge_of_arc(arc),
                "is used, though its reduced cost is positive",
            ));
        }
        add_to(&mut total, flow.checked_mul(cost).ok_or_else(overflow)?)?;
    }
    Ok(total)
}

/// Checks the proof in [`Error::Infeasible`](crate::Error::Infeasible) for a min-cost network.
///
/// # Errors
///
/// [`Refusal::Unproved`] if the nodes could balance.
pub fn infeasible_supplies<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &CostNetwork<N, E>,
    nodes: &[N],
) -> Result<(), Refusal<N, E>> {
    let shape = &*network.shape;
    let (inside, split) = (members(shape, nodes)?, members(shape, &[])?);
    let mut supply = 0;
    for (_, amount) in inside.iter().zip(network.supplies.iter()).filter(|(inside, _)| **inside) {
        add_to(&mut supply, amount)?;
    }
    for (outward, own) in [(true, supply), (false, supply.saturating_neg())] {
        let (most, mut forced) = ledger::border::<i128, N, E>(shape, &inside, &split, outward)?;
        add_to(&mut forced, own)?;
        if most.is_some_and(|most| forced > most) {
            return Ok(());
        }
    }
    Err(Refusal::Unproved("the flow through these nodes could balance"))
}

/// Checks the cycle in [`Error::Unbounded`](crate::Error::Unbounded) for a min-cost network.
///
/// # Errors
///
/// The first fault found.
pub fn negative_cycle<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &CostNetwork<N, E>,
    edges: &[E],
) -> Result<(), Refusal<N, E>> {
    let arcs = &network.shape.arcs;
    let walk = ledger::infinite_walk(&network.shape, edges, |_| true)?;
    if walk.first().map(|&arc| arcs.tails[arc]) != walk.last().map(|&arc| arcs.heads[arc]) {
        return Err(Refusal::Unproved("the edges do not close a cycle"));
    }
    let mut cost = 0;
    for &arc in &walk {
        add_to(&mut cost, network.costs.get(arc))?;
    }
    if cost < 0 { Ok(()) } else { Err(Refusal::Unproved("the cycle's cost is not negative")) }
}
