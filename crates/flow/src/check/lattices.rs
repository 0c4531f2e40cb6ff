//! Checks of a greatest flow on a lattice, and of the proof that there is none.

use super::ledger::add_to;
use super::refusal::Refusal;
use crate::max_flow::{Lattice, LatticeEdge, Side};
use crate::number::Limit;

/// Checks that `flow` is a flow and that the cut in `sides` proves it greatest. Returns its value.
///
/// `flow` is asked once about each edge of the lattice.
///
/// # Errors
///
/// The first fault found.
pub fn lattice_flow(
    lattice: &Lattice,
    mut flow: impl FnMut(LatticeEdge) -> i128,
    sides: &[Side],
) -> Result<i128, Refusal<usize, LatticeEdge>> {
    if sides.len() != lattice.node_count() {
        return Err(Refusal::Unproved("the cut does not give one side for each node"));
    }
    let mut entering = vec![0i128; sides.len()];
    let mut leaving = vec![0i128; sides.len()];
    let mut value = 0;
    let mut cut_capacity = 0;
    let mut pay = |capacity: Limit<i128>| match capacity {
        Limit::Finite(capacity) => add_to(&mut cut_capacity, capacity),
        Limit::Infinite => Err(Refusal::Unproved("the cut has an infinite capacity")),
    };
    for node in 0..sides.len() {
        let terminal_edges = [
            (LatticeEdge::FromSource(node), None, Some(node)),
            (LatticeEdge::ToSink(node), Some(node), None),
        ];
        let steps = (0..lattice.offset_count()).filter_map(|offset| {
            Some((
                LatticeEdge::Step { from: node, offset },
                Some(node),
                Some(lattice.neighbour(node, offset)?),
            ))
        });
        for (edge, tail, head) in terminal_edges.into_iter().chain(steps) {
            let amount = flow(edge);
            if amount < 0 {
                return Err(Refusal::Edge(edge, "carries less than nothing"));
            }
            if Limit::Finite(amount) > lattice.capacity(edge) {
                return Err(Refusal::Edge(edge, "carries more than its capacity"));
            }
            add_to(tail.map_or(&mut value, |tail| &mut leaving[tail]), amount)?;
            if let Some(head) = head {
                add_to(&mut entering[head], amount)?;
            }
            if tail.is_none_or(|tail| sides[tail] == Side::Source)
                && head.is_none_or(|head| sides[head] == Side::Sink)
            {
                pay(lattice.capacity(edge))?;
            }
        }
        if sides[node] == Side::Cut {
            pay(lattice.node_capacity(node))?;
        }
    }
    for (node, (&entering, &leaving)) in entering.iter().zip(&leaving).enumerate() {
        if entering != leaving {
            return Err(Refusal::Node(node, "does not send what it receives"));
        }
        if Limit::Finite(entering) > lattice.node_capacity(node) {
            return Err(Refusal::Node(node, "carries more than its capacity"));
        }
    }
    if value == cut_capacity {
        Ok(value)
    } else {
        Err(Refusal::Unproved("the cut and the flow differ in value"))
    }
}

/// Checks the path in a lattice's [`Error::Unbounded`](crate::Error::Unbounded).
///
/// # Errors
///
/// The first fault found.
pub fn lattice_unbounded(
    lattice: &Lattice,
    edges: &[LatticeEdge],
) -> Result<(), Refusal<usize, LatticeEdge>> {
    let &[LatticeEdge::FromSource(start), ref steps @ .., LatticeEdge::ToSink(end)] = edges else {
        return Err(Refusal::Unproved("the path does not lead from the source to the sink"));
    };
    if let Some(&edge) = edges.iter().find(|&&edge| lattice.capacity(edge) != Limit::Infinite) {
        return Err(Refusal::Edge(edge, "has a finite capacity"));
    }
    let mut node = start;
    let mut steps = steps.iter();
    while lattice.node_capacity(node) == Limit::Infinite {
        node = match steps.next() {
            None if node == end => return Ok(()),
            Some(&LatticeEdge::Step { from, offset })
                if from == node
                    && let Some(next) = lattice.neighbour(from, offset) =>
            {
                next
            }
            edge => {
                return Err(Refusal::Edge(
                    edge.map_or(LatticeEdge::ToSink(end), |&edge| edge),
                    "does not go on from there",
                ));
            }
        };
    }
    Err(Refusal::Node(node, "has a finite capacity"))
}
