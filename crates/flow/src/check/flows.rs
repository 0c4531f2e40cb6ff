//! Checks of greatest and least flows, and of the proofs that there is none.

use std::hash::Hash;

use super::ledger::{self, Ledger, Quantity, add_to, members};
use super::refusal::{Refusal, overflow};
use crate::column::INFINITE;
use crate::{Amount, Network};

/// Checks that `flows` is a flow and that the cut proves it greatest. Returns its value.
///
/// `flows` gives an edge, the end that its flow leaves, and the amount; other edges carry nothing. `side` and
/// `nodes` are as in [`Cut`](crate::Cut). Sums of floats may be off by one part in 10⁹.
///
/// # Errors
///
/// The first fault found.
pub fn max_flow<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &Network<A, N, E>,
    sources: &[N],
    sinks: &[N],
    flows: impl IntoIterator<Item = (E, N, A)>,
    side: &[N],
    nodes: &[N],
) -> Result<A, Refusal<N, E>> {
    Claim::new(network, sources, sinks, side, nodes)?.optimal(flows, true)
}

/// Like [`max_flow`], for a least flow.
///
/// # Errors
///
/// The first fault found.
pub fn min_flow<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &Network<A, N, E>,
    sources: &[N],
    sinks: &[N],
    flows: impl IntoIterator<Item = (E, N, A)>,
    side: &[N],
    nodes: &[N],
) -> Result<A, Refusal<N, E>> {
    Claim::new(network, sources, sinks, side, nodes)?.optimal(flows, false)
}

/// Checks the proof in [`Error::Infeasible`](crate::Error::Infeasible). For floats, a tie to one part in 10⁹ passes.
///
/// # Errors
///
/// [`Refusal::Unproved`] if the nodes could balance.
pub fn infeasible<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &Network<A, N, E>,
    sources: &[N],
    sinks: &[N],
    nodes: &[N],
    full: &[N],
) -> Result<(), Refusal<N, E>> {
    let claim = Claim::new(network, sources, sinks, nodes, full)?;
    for outward in [true, false] {
        let stuck =
            if A::IS_FLOAT { claim.is_stuck::<f64>(outward)? } else { claim.is_stuck::<i128>(outward)? };
        if stuck {
            return Ok(());
        }
    }
    Err(Refusal::Unproved("the flow through these nodes could balance"))
}

/// Checks the path in [`Error::Unbounded`](crate::Error::Unbounded).
///
/// # Errors
///
/// The first fault found.
pub fn unbounded<A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    network: &Network<A, N, E>,
    sources: &[N],
    sinks: &[N],
    edges: &[E],
) -> Result<(), Refusal<N, E>> {
    let (shape, arcs) = (&*network.shape, &network.shape.arcs);
    let (is_source, is_sink) = (members(shape, sources)?, members(shape, sinks)?);
    let walk = ledger::infinite_walk(shape, edges, |node| is_source[node as usize])?;
    let is_limited =
        |node: &u32| network.node_capacities.get(node).is_some_and(|&capacity| capacity != INFINITE);
    if let Some(node) = walk.iter().flat_map(|&arc| [arcs.tails[arc], arcs.heads[arc]]).find(is_limited) {
        return Err(Refusal::Node(shape.node(node), "has a finite capacity"));
    }
    let arrives = walk.last().is_some_and(|&arc| is_sink[arcs.heads[arc] as usize]);
    if arrives { Ok(()) } else { Err(Refusal::Unproved("the path does not end at a sink")) }
}

/// A network, its terminals and a cut, with each set of nodes as flags.
struct Claim<'a, A, N, E> {
    network: &'a Network<A, N, E>,
    is_source: Vec<bool>,
    is_sink: Vec<bool>,
    inside: Vec<bool>,
    split: Vec<bool>,
}

impl<'a, A: Amount, N: Copy + Eq + Hash, E: Copy + Eq + Hash> Claim<'a, A, N, E> {
    fn new(
        network: &'a Network<A, N, E>,
        sources: &[N],
        sinks: &[N],
        side: &[N],
        nodes: &[N],
    ) -> Result<Self, Refusal<N, E>> {
        let shape = &*network.shape;
        let [is_source, is_sink, inside, split] =
            [sources, sinks, side, nodes].map(|set| members(shape, set));
        let claim =
            Claim { network, is_source: is_source?, is_sink: is_sink?, inside: inside?, split: split? };
        for node in 0..shape.arcs.node_count {
            if (claim.is_source[node] && claim.is_sink[node]) || (claim.inside[node] && claim.split[node]) {
                return Err(Refusal::Node(shape.node(node as u32), "is in two sets that must be apart"));
            }
        }
        Ok(claim)
    }

    fn optimal(
        &self,
        flows: impl IntoIterator<Item = (E, N, A)>,
        greatest: bool,
    ) -> Result<A, Refusal<N, E>> {
        let flows = flows.into_iter().map(|(edge, from, amount)| (edge, from, amount.bits()));
        let bits = if A::IS_FLOAT {
            self.value::<f64>(flows, greatest)?
        } else {
            self.value::<i128>(flows, greatest)?
        };
        Ok(A::from_bits(bits))
    }

    fn value<Q: Quantity + std::ops::Sub<Output = Q>>(
        &self,
        flows: impl Iterator<Item = (E, N, i128)>,
        greatest: bool,
    ) -> Result<i128, Refusal<N, E>> {
        let shape = &*self.network.shape;
        let ledger = Ledger::new(shape, flows.map(|(edge, from, bits)| (edge, from, Q::from_bits(bits))))?;
        // The value is `sent` less `returned`. They are kept apart so that floats do not cancel.
        let (mut sent, mut returned) = (Q::ZERO, Q::ZERO);
        for (node, (&entering, &leaving)) in ledger.entering.iter().zip(&ledger.leaving).enumerate() {
            let fault = |fault| Err(Refusal::Node(shape.node(node as u32), fault));
            if !self.is_source[node] && !leaving.within(entering) {
                return fault("sends more than it receives");
            }
            if !self.is_sink[node] && !entering.within(leaving) {
                return fault("receives more than it sends");
            }
            if let Some(capacity) = self.node_capacity::<Q>(node)
                && !(entering.within(capacity) && leaving.within(capacity))
            {
                return fault("carries more than its capacity");
            }
            if greatest && self.is_source[node] && !self.inside[node] && !self.split[node] {
                return fault("is a source outside the cut");
            }
            if greatest && self.is_sink[node] && self.inside[node] {
                return fault("is a sink inside the cut");
            }
            if self.is_source[node] {
                add_to(&mut sent, leaving)?;
                add_to(&mut returned, entering)?;
            }
        }

        let (most, least) = self.border::<Q>(greatest)?;
        let most = most.ok_or(Refusal::Unproved("the cut has an infinite capacity"))?;
        let sum = |a: Q, b: Q| a.plus(b).ok_or_else(overflow);
        let tight = if greatest {
            sum(most, returned)?.within(sum(sent, least)?)
        } else {
            sum(sent, most)?.within(sum(least, returned)?)
        };
        if tight {
            Ok((sent - returned).bits())
        } else {
            Err(Refusal::Unproved("the cut and the flow differ in value"))
        }
    }

    fn node_capacity<Q: Quantity>(&self, node: usize) -> Option<Q> {
        let capacity = self.network.node_capacities.get(&(node as u32));
        capacity.filter(|&&capacity| capacity != INFINITE).map(|&capacity| Q::from_bits(capacity))
    }

    fn border<Q: Quantity>(&self, outward: bool) -> Result<(Option<Q>, Q), Refusal<N, E>> {
        let (mut most, least) =
            ledger::border::<Q, N, E>(&self.network.shape, &self.inside, &self.split, outward)?;
        for node in (0..self.split.len()).filter(|&node| self.split[node]) {
            match (&mut most, self.node_capacity(node)) {
                (Some(most), Some(capacity)) => add_to(most, capacity)?,
                _ => most = None,
            }
        }
        Ok((most, least))
    }

    /// Whether more is forced across the border than can cross back, and no terminal makes up for it.
    fn is_stuck<Q: Quantity>(&self, outward: bool) -> Result<bool, Refusal<N, E>> {
        let (relief, feed) =
            if outward { (&self.is_sink, &self.is_source) } else { (&self.is_source, &self.is_sink) };
        let no_relief = (0..relief.len()).all(|node| !(relief[node] && self.inside[node]));
        // What the sinks take is what the sources send, so a set with all of one kind has no relief either.
        let all_feeds = (0..feed.len()).all(|node| !feed[node] || self.inside[node] || self.split[node]);
        let (most, least) = self.border::<Q>(outward)?;
        Ok((no_relief || all_feeds)
            && most.is_some_and(|most| !least.within(most) || rounds_to::<A, Q>(most, least)))
    }
}

/// Rounded sums of floats cannot show an excess in the last bits, so a near tie is given the benefit.
fn rounds_to<A: Amount, Q: Quantity>(most: Q, least: Q) -> bool {
    A::IS_FLOAT && least > Q::ZERO && most.within(least)
}
