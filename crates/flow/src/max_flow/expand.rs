//! Rewrites a network as plain integer arcs between one source and one sink.

use std::collections::BTreeMap;
use std::hash::Hash;

use base::memory::{collected, filled};

use super::bounds::Goal;
use super::fixed_point;
use crate::column::INFINITE;
use crate::error::Fault;
use crate::number::Amount;
use crate::shape::{Arcs, Shape};

const ENTRANCE: usize = 0;
const EXIT: usize = 1;

/// The caller's arcs keep their numbers and come first.
///
/// A node with a capacity keeps its number for its entrance. Its exit is a new node, behind an arc of
/// that capacity. These arcs come next, in the order of their nodes.
///
/// For a greatest flow without lower bounds, all the sources are merged into one and so are the sinks, so that
/// their neighbours still touch a terminal. Otherwise new arcs join them to a new source and a new sink.
#[derive(Clone, Debug)]
pub(super) struct Expanded {
    /// `None` where the caller's own arcs serve.
    rewritten: Option<Arcs>,
    /// The entrance and the exit of each of the caller's nodes; empty where its own arcs serve.
    halves: Vec<[u32; 2]>,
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
        let may_merge = goal == Goal::Most && own.lower.is_empty();
        if let ([source], [sink]) = (sources, sinks)
            && node_capacities.is_empty()
            && may_merge
            && !floats
        {
            return Ok(Expanded {
                rewritten: None,
                halves: Vec::new(),
                source: *source,
                sink: *sink,
                exponent: 0,
            });
        }

        let source = (own.node_count + node_capacities.len()) as u32;
        let sink = source + 1;
        let mut halves = collected((0..own.node_count as u32).map(|node| [node; 2]))?;
        for (exit, &node) in (own.node_count as u32..).zip(node_capacities.keys()) {
            halves[node as usize][EXIT] = exit;
        }
        if may_merge {
            for (nodes, half, terminal) in [(sources, ENTRANCE, source), (sinks, EXIT, sink)] {
                for node in nodes {
                    if node_capacities.contains_key(node) {
                        halves[*node as usize][half] = terminal;
                    } else {
                        halves[*node as usize] = [terminal; 2];
                    }
                }
            }
        }

        let mut arcs = Arcs {
            node_count: sink as usize + 1,
            tails: collected(own.tails.iter().map(|&tail| halves[tail as usize][EXIT]))?,
            heads: collected(own.heads.iter().map(|&head| halves[head as usize][ENTRANCE]))?,
            capacity: own.capacity.clone(),
            lower: own.lower.clone(),
        };
        for (&node, &capacity) in node_capacities {
            let [entrance, exit] = halves[node as usize];
            arcs.add(entrance, exit, capacity)?;
        }
        if !may_merge {
            for &node in sources {
                arcs.add(source, node, INFINITE)?;
            }
            for &node in sinks {
                arcs.add(halves[node as usize][EXIT], sink, INFINITE)?;
            }
        }
        let exponent = if floats { fixed_point::convert(&mut arcs, source, sink)? } else { 0 };
        Ok(Expanded { rewritten: Some(arcs), halves, source, sink, exponent })
    }

    /// The numbers of a node's entrance and of its exit.
    #[inline]
    pub(super) fn halves(&self, node: usize) -> [u32; 2] {
        self.halves.get(node).copied().unwrap_or([node as u32; 2])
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
        let [entrance, exit] = self.halves(node);
        (side[entrance as usize], side[exit as usize])
    }
}

/// The node capacities that a flow could fill. The others change no minimum cut, and need not split their nodes.
pub(super) fn binding_capacities<A: Amount>(
    own: &Arcs,
    node_capacities: &BTreeMap<u32, i128>,
    sources: &[u32],
    sinks: &[u32],
) -> Result<BTreeMap<u32, i128>, Fault> {
    /// More than a sum of 2³⁰ floats can be off by.
    const MARGIN: f64 = 1.0 + 1e-6;
    if node_capacities.is_empty() {
        return Ok(BTreeMap::new());
    }
    let size = |bits: i128| match bits {
        INFINITE => f64::INFINITY,
        _ if A::IS_FLOAT => f64::from_bits(bits as u64),
        _ => u32::try_from(bits).map_or_else(|_| bits as f64, f64::from),
    };
    // The most that can come into each node, and the most that can go out.
    let mut most = filled(own.node_count, [0.0; 2])?;
    for ((tail, head), capacity) in own.ends().zip(own.capacity.iter()) {
        most[head as usize][ENTRANCE] += size(capacity);
        most[tail as usize][EXIT] += size(capacity);
    }
    for (nodes, half) in [(sources, ENTRANCE), (sinks, EXIT)] {
        for &node in nodes {
            most[node as usize][half] = f64::INFINITY;
        }
    }
    let can_bind = |&(node, capacity): &(u32, i128)| {
        let [entering, leaving] = most[node as usize];
        capacity != INFINITE && size(capacity) <= entering.min(leaving) * MARGIN
    };
    Ok(node_capacities.iter().map(|(&node, &capacity)| (node, capacity)).filter(can_bind).collect())
}
