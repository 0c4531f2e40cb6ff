//! Checks of cheapest flows, and of the proofs that there is none.

use std::cmp::Ordering;
use std::hash::Hash;

use super::ledger::{self, Ledger, add_to, members};
use super::margin::Sizes;
use super::refusal::{Refusal, UNKNOWN, overflow};
use crate::{Amount, CostNetwork};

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
    cheapest(network, flows, potentials)
}

/// Like [`min_cost_flow`], for float costs. They are held to the tolerance that [`Cost`](crate::Cost) states.
///
/// # Errors
///
/// The first fault found.
pub fn min_float_cost_flow<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &CostNetwork<N, E, f64>,
    flows: impl IntoIterator<Item = (E, N, i128)>,
    potentials: impl IntoIterator<Item = (N, f64)>,
) -> Result<f64, Refusal<N, E>> {
    cheapest(network, flows, potentials)
}

fn cheapest<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount>(
    network: &CostNetwork<N, E, A>,
    flows: impl IntoIterator<Item = (E, N, i128)>,
    potentials: impl IntoIterator<Item = (N, A)>,
) -> Result<A, Refusal<N, E>> {
    let shape = &*network.shape;
    shape.node_count().map_err(|_| Refusal::Unproved("the graph is too large"))?;
    let ledger = Ledger::new(shape, flows.into_iter())?;
    for (node, (entering, leaving)) in ledger.entering.iter().zip(&ledger.leaving).enumerate() {
        if leaving - entering != network.supplies.get_or_zero(node) {
            return Err(Refusal::Node(shape.node(node as u32), "does not send out its supply"));
        }
    }
    proved_cost(network, &ledger.on_arc, potentials)
}

/// Checks that `flows` is a flow from `source` to `sink`, that `source_side` proves it greatest, and that
/// `potentials` prove it the cheapest of its value. Returns the value and the cost.
///
/// Without a `source_side` the value is not proved: compare it with your limit. Supplies are not looked at.
///
/// # Errors
///
/// The first fault found.
///
/// ```
/// let mut network = flow::CostNetwork::with_nodes(2);
/// network.add_edge(0, 1, 4, 3)?;
/// let best = network.min_cost_max_flow(0, 1)?;
/// let flows = best.flows().edges().map(|flow| (flow.edge, flow.from, flow.amount));
/// let checked = flow::check::min_cost_max_flow(&network, 0, 1, flows, best.source_side(), best.flows().potentials());
/// assert_eq!(checked, Ok((4, 12)));
/// # Ok::<(), flow::Error>(())
/// ```
pub fn min_cost_max_flow<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount>(
    network: &CostNetwork<N, E, A>,
    source: N,
    sink: N,
    flows: impl IntoIterator<Item = (E, N, i128)>,
    source_side: Option<&[N]>,
    potentials: impl IntoIterator<Item = (N, A)>,
) -> Result<(i128, A), Refusal<N, E>> {
    let shape = &*network.shape;
    let number = |node| shape.node_number(node).ok_or(Refusal::Node(node, UNKNOWN));
    let (from, to) = (number(source)?, number(sink)?);
    let inside = members(shape, source_side.unwrap_or_default())?;
    let ledger = Ledger::new(shape, flows.into_iter())?;
    for (node, (entering, leaving)) in ledger.entering.iter().zip(&ledger.leaving).enumerate() {
        if entering != leaving && node != from && node != to {
            return Err(Refusal::Node(shape.node(node as u32), "does not pass on what it gets"));
        }
    }
    let value = ledger.leaving[from] - ledger.entering[from];
    if source_side.is_some() {
        let (most, least) = ledger::border::<i128, N, E>(shape, &inside, &members(shape, &[])?, true)?;
        if !inside[from] || inside[to] || most.map(|most| most - least) != Some(value) {
            return Err(Refusal::Unproved("the side is no cut whose capacity is the flow's value"));
        }
    }
    Ok((value, proved_cost(network, &ledger.on_arc, potentials)?))
}

/// The cost of the flow on each arc, if `potentials` show that no cycle of changes saves anything.
fn proved_cost<N: Copy + Eq + Hash, E: Copy + Eq + Hash, A: Amount>(
    network: &CostNetwork<N, E, A>,
    flows: &[i128],
    potentials: impl IntoIterator<Item = (N, A)>,
) -> Result<A, Refusal<N, E>> {
    let (shape, arcs) = (&*network.shape, &network.shape.arcs);
    let zero = A::from_bits(0);
    let mut potential = vec![zero; arcs.node_count];
    for (node, value) in potentials {
        potential[shape.node_number(node).ok_or(Refusal::Node(node, UNKNOWN))?] = value;
    }
    let mut sizes = Sizes::default();
    for (cost, &flow) in network.costs.iter().zip(flows) {
        sizes.note(A::from_bits(cost), flow != 0);
    }
    let tolerance = sizes.tolerance(arcs.node_count);

    let mut total = zero;
    for (arc, ((tail, head), &flow)) in arcs.ends().zip(flows).enumerate() {
        let cost = A::from_bits(network.costs.get(arc));
        let refusal = |why| Err(Refusal::Edge(shape.edge_of_arc(arc), why));
        match tolerance
            .compare(cost, [potential[head as usize], potential[tail as usize], zero])
            .ok_or_else(overflow)?
        {
            Ordering::Less if arcs.room(arc, flow) > 0 => {
                return refusal("is not full, though its reduced cost is negative");
            }
            Ordering::Greater if flow > arcs.lower.get_or_zero(arc) => {
                return refusal("is used, though its reduced cost is positive");
            }
            _ => {}
        }
        if flow != 0 {
            total = cost.times(flow).and_then(|paid| total.plus_checked(paid)).ok_or_else(overflow)?;
        }
    }
    Ok(total)
}

/// Checks the proof in [`Error::Infeasible`](crate::Error::Infeasible) for a min-cost network.
///
/// # Errors
///
/// [`Refusal::Unproved`] if the nodes could balance.
pub fn infeasible_supplies<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &CostNetwork<N, E, impl Amount>,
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
    network: &CostNetwork<N, E, impl Amount>,
    edges: &[E],
) -> Result<(), Refusal<N, E>> {
    let arcs = &network.shape.arcs;
    let walk = ledger::infinite_walk(&network.shape, edges, |_| true)?;
    if walk.first().map(|&arc| arcs.tails[arc]) != walk.last().map(|&arc| arcs.heads[arc]) {
        return Err(Refusal::Unproved("the edges do not close a cycle"));
    }
    if is_negative(network, &walk)? {
        Ok(())
    } else {
        Err(Refusal::Unproved("the cycle's cost is not negative"))
    }
}

fn is_negative<N, E, A: Amount>(
    network: &CostNetwork<N, E, A>,
    arcs: &[usize],
) -> Result<bool, Refusal<N, E>> {
    let mut cost = A::from_bits(0);
    for &arc in arcs {
        cost = cost.plus_checked(A::from_bits(network.costs.get(arc))).ok_or_else(overflow)?;
    }
    Ok(cost.real() < 0.0)
}
