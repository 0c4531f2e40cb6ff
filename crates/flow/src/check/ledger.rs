//! The bookkeeping that the checkers of flows have in common.

use std::hash::Hash;

use super::refusal::{Refusal, TWICE, UNKNOWN, overflow};
use crate::Amount;
use crate::column::INFINITE;
use crate::shape::Shape;

/// The arithmetic of a check: exact for integers, and with a tolerance for floats.
pub(super) trait Quantity: Amount {
    const ZERO: Self;

    fn plus(self, other: Self) -> Option<Self>;
    /// Whether `self` is at most `other`, but for rounding.
    fn within(self, other: Self) -> bool;
}

impl Quantity for i128 {
    const ZERO: Self = 0;

    fn plus(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    fn within(self, other: Self) -> bool {
        self <= other
    }
}

impl Quantity for f64 {
    const ZERO: Self = 0.0;

    fn plus(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|sum| sum.is_finite())
    }

    fn within(self, other: Self) -> bool {
        self <= other + other * 1e-9
    }
}

pub(super) fn add_to<Q: Quantity, N, E>(total: &mut Q, amount: Q) -> Result<(), Refusal<N, E>> {
    *total = total.plus(amount).ok_or_else(overflow)?;
    Ok(())
}

/// A flow that keeps to the bounds of every edge.
pub(super) struct Ledger<Q> {
    pub(super) on_arc: Vec<Q>,
    pub(super) entering: Vec<Q>,
    pub(super) leaving: Vec<Q>,
}

impl<Q: Quantity> Ledger<Q> {
    /// `flows` gives an edge, the end that its flow leaves, and the amount. Other edges carry nothing.
    pub(super) fn new<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
        shape: &Shape<N, E>,
        flows: impl Iterator<Item = (E, N, Q)>,
    ) -> Result<Self, Refusal<N, E>> {
        let arcs = &shape.arcs;
        let mut on_arc = vec![Q::ZERO; arcs.len()];
        let mut listed = vec![false; shape.edge_count()];
        for (edge, from, amount) in flows {
            let number = shape.edge_number(edge).ok_or(Refusal::Edge(edge, UNKNOWN))?;
            if std::mem::replace(&mut listed[number], true) {
                return Err(Refusal::Edge(edge, TWICE));
            }
            let own = shape.arcs_of(number);
            let arc = own.into_iter().find(|&arc| shape.node(arcs.tails[arc]) == from);
            on_arc[arc.ok_or(Refusal::Edge(edge, "does not leave the node that is given for it"))?] = amount;
        }

        let (mut entering, mut leaving) = (vec![Q::ZERO; arcs.node_count], vec![Q::ZERO; arcs.node_count]);
        for (arc, ((tail, head), &amount)) in arcs.ends().zip(&on_arc).enumerate() {
            let capacity = arcs.capacity.get(arc);
            if !Q::from_bits(arcs.lower.get_or_zero(arc)).within(amount) {
                return Err(Refusal::Edge(shape.edge_of_arc(arc), "carries less than its lower bound"));
            }
            if capacity != INFINITE && amount > Q::from_bits(capacity) {
                return Err(Refusal::Edge(shape.edge_of_arc(arc), "carries more than its capacity"));
            }
            add_to(&mut leaving[tail as usize], amount)?;
            add_to(&mut entering[head as usize], amount)?;
        }
        Ok(Ledger { on_arc, entering, leaving })
    }
}

/// Which nodes are among `nodes`.
pub(super) fn members<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    shape: &Shape<N, E>,
    nodes: &[N],
) -> Result<Vec<bool>, Refusal<N, E>> {
    let mut is_member =
        vec![false; shape.node_count().map_err(|_| Refusal::Unproved("the graph is too large"))?];
    for &node in nodes {
        is_member[shape.node_number(node).ok_or(Refusal::Node(node, UNKNOWN))?] = true;
    }
    Ok(is_member)
}

/// The most that can cross the border of `inside` one way, or `None` for any amount, and the least that must
/// cross it the other way. The first way is outward if `outward`.
///
/// The border runs through the middle of the nodes in `split`: the caller adds their capacities.
pub(super) fn border<Q: Quantity, N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    shape: &Shape<N, E>,
    inside: &[bool],
    split: &[bool],
    outward: bool,
) -> Result<(Option<Q>, Q), Refusal<N, E>> {
    let (mut most, mut least, mut finite) = (Q::ZERO, Q::ZERO, true);
    for (arc, (tail, head)) in shape.arcs.ends().enumerate() {
        let (near, far) =
            if outward { (tail as usize, head as usize) } else { (head as usize, tail as usize) };
        match (inside[near], inside[far] || split[far], shape.arcs.capacity.get(arc)) {
            (true, false, INFINITE) => finite = false,
            (true, false, capacity) => add_to(&mut most, Q::from_bits(capacity))?,
            (false, true, _) => add_to(&mut least, Q::from_bits(shape.arcs.lower.get_or_zero(arc)))?,
            _ => {}
        }
    }
    Ok((finite.then_some(most), least))
}

/// The arcs of `edges`, if the edges all have infinite capacity and follow one another.
pub(super) fn infinite_walk<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
    shape: &Shape<N, E>,
    edges: &[E],
    may_start: impl Fn(u32) -> bool,
) -> Result<Vec<usize>, Refusal<N, E>> {
    let mut walk: Vec<usize> = Vec::new();
    for &edge in edges {
        let number = shape.edge_number(edge).ok_or(Refusal::Edge(edge, UNKNOWN))?;
        let mut own = shape.arcs_of(number);
        let follows =
            |tail: u32| walk.last().map_or_else(|| may_start(tail), |&arc| shape.arcs.heads[arc] == tail);
        let arc = own
            .find(|&arc| follows(shape.arcs.tails[arc]))
            .ok_or(Refusal::Edge(edge, "does not go on from there"))?;
        if shape.arcs.capacity.get(arc) != INFINITE {
            return Err(Refusal::Edge(edge, "has a finite capacity"));
        }
        walk.push(arc);
    }
    Ok(walk)
}
