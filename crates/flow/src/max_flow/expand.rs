//! Rewrites a network as plain integer arcs between one source and one sink.

use std::collections::BTreeMap;
use std::hash::Hash;

use super::bounds::Goal;
use super::fixed_point;
use crate::column::INFINITE;
use crate::error::Fault;
use crate::memory::collected;
use crate::shape::{Arcs, Shape};

/// The caller's arcs keep their numbers and come first.
///
/// A node with a capacity keeps its number for its entrance. Its exit is a new node, behind an arc of
/// that capacity.
#[derive(Clone, Debug)]
pub(super) struct Expanded {
    /// `None` where the caller's own arcs serve.
    rewritten: Option<Arcs>,
    /// The exit of each of the caller's nodes, or empty if no node has a capacity.
    exits: Vec<u32>,
    pub(super) source: u32,
    pub(super) sink: u32,
    /// A unit of flow is 2^exponent.
    pub(super) exponent: i32,
}

impl Expanded {
    pub(super) fn new(
        own: &Arcs,
        node_capacities: &BTreeMap<u32, i128>,
        sources: &[u32],
        sinks: &[u32],
        goal: Goal,
        floats: bool,
    ) -> Result<Self, Fault> {
        if let ([source], [sink]) = (sources, sinks)
            && node_capacities.is_empty()
            && own.lower.is_empty()
            && goal == Goal::Most
            && !floats
        {
            return Ok(Expanded {
                rewritten: None,
                exits: Vec::new(),
                source: *source,
                sink: *sink,
                exponent: 0,
            });
        }

        let mut exits = Vec::new();
        if !node_capacities.is_empty() {
            exits = collected(0..own.node_count as u32)?;
            for (exit, &node) in (own.node_count as u32..).zip(node_capacities.keys()) {
                exits[node as usize] = exit;
            }
        }
        let exit = |node: u32| exits.get(node as usize).copied().unwrap_or(node);

        let source = (own.node_count + node_capacities.len()) as u32;
        let sink = source + 1;
        let mut arcs = Arcs { lower: own.lower.clone(), ..Arcs::with_nodes(sink as usize + 1) };
        for ((tail, head), capacity) in own.ends().zip(own.capacity.iter()) {
            arcs.add(exit(tail), head, capacity)?;
        }
        for (&node, &capacity) in node_capacities {
            arcs.add(node, exit(node), capacity)?;
        }
        for &node in sources {
            arcs.add(source, node, INFINITE)?;
        }
        for &node in sinks {
            arcs.add(exit(node), sink, INFINITE)?;
        }
        let exponent = if floats { fixed_point::convert(&mut arcs, source, sink)? } else { 0 };
        Ok(Expanded { rewritten: Some(arcs), exits, source, sink, exponent })
    }

    pub(super) fn arcs<'a>(&'a self, own: &'a Arcs) -> &'a Arcs {
        self.rewritten.as_ref().unwrap_or(own)
    }

    /// The caller's nodes that lie wholly in `side`, and those whose own capacity is on its border:
    /// the border that flow leaves by if `outward`, else the one that it enters by.
    ///
    /// A node split the other way round carries nothing, and counts as outside.
    pub(super) fn project<N: Copy + Eq + Hash, E: Copy + Eq + Hash>(
        &self,
        shape: &Shape<N, E>,
        side: &[bool],
        outward: bool,
    ) -> (Vec<N>, Vec<N>) {
        let (mut inside, mut border) = (Vec::new(), Vec::new());
        for node in 0..shape.arcs.node_count {
            let (entrance, exit) = self.sides(node, side);
            if entrance && exit {
                inside.push(shape.node(node as u32));
            } else if entrance != exit && entrance == outward {
                border.push(shape.node(node as u32));
            }
        }
        (inside, border)
    }

    /// Whether the node's entrance and its exit are in `side`.
    pub(super) fn sides(&self, node: usize, side: &[bool]) -> (bool, bool) {
        (side[node], side[self.exits.get(node).map_or(node, |&exit| exit as usize)])
    }
}
