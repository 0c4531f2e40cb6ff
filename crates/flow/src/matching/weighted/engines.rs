//! Chooses the engine for a matching of the greatest gain.

use base::memory::{NONE, collected, filled};

use super::munkres::{self, Priced};
use crate::column::{Column, INFINITE};
use crate::error::Fault;
use crate::matching::adjacency::Adjacency;
use crate::min_cost::engines;
use crate::min_cost::problem::{Problem, Verdict};
use crate::min_cost::simplex::Basis;
use crate::number::Word;
use crate::options::Meter;
use crate::shape::Arcs;
use crate::{Algorithm, Assigner, Error, Options};

/// A graph is solved as a table if it holds one in this many of all pairs.
const TABLE_SHARE: usize = 6;

/// A graph is dense if it has this many edges for each node.
const DENSE: usize = 16;

/// Kuhn–Munkres is the faster engine unless its searches are long. On a dense graph it hands its pairs to the simplex
/// after this many passes over the edges.
const MUNKRES_PASSES: u64 = 40;

/// On a sparse graph it may also do this much for each node, which is about half of what cost scaling needs.
const MUNKRES_WORK_FOR_A_NODE: u64 = 400;

/// `gains` are by slot.
pub(super) fn heaviest(
    graph: &Adjacency,
    gains: &Column,
    options: Options,
    meter: &mut Meter,
) -> Result<Priced, Fault> {
    let largest = gains.iter().map(i128::abs).max().unwrap_or(0);
    let edges = graph.targets.len();
    let nodes = graph.left_count() + graph.right_count;
    let is_dense = edges >= DENSE * nodes;
    let arcs = || {
        let arc =
            |left, slot: usize| (left, graph.left_count() as u32 + graph.targets[slot], gains.get(slot));
        (0..graph.left_count() as u32)
            .flat_map(move |left| graph.slots(left).map(move |slot| arc(left, slot)))
    };
    let is_table = is_dense && graph.left_count().saturating_mul(graph.right_count) / TABLE_SHARE <= edges;
    let budget = match options.algorithm {
        Algorithm::Auto if largest >= i128::MAX >> 7 => return by_network(graph, gains, Some(&[]), meter),
        Algorithm::Auto if is_table => return by_table(graph, gains, options, meter),
        Algorithm::Auto if base::Gauge::of(nodes, arcs(), meter)?.is_some() => {
            return by_network(graph, gains, None, meter);
        }
        Algorithm::Auto if is_dense => MUNKRES_PASSES * edges as u64,
        Algorithm::Auto => MUNKRES_PASSES * edges as u64 + MUNKRES_WORK_FOR_A_NODE * nodes as u64,
        Algorithm::Hungarian => u64::MAX,
        Algorithm::NetworkSimplex => return by_network(graph, gains, Some(&[]), meter),
        other => return Err(Fault::Inapplicable(other)),
    };
    let (priced, is_finished) = if largest < i128::from(i64::MAX / 8) {
        munkres::solve(graph, &collected(gains.iter().map(i64::narrow))?, budget, meter)?
    } else if largest < i128::MAX / 8 {
        munkres::solve(graph, &collected(gains.iter())?, budget, meter)?
    } else {
        return Err(Fault::Overflow);
    };
    if is_finished { Ok(priced) } else { by_network(graph, gains, is_dense.then_some(&priced.slots), meter) }
}

/// In the table, a pair without a gainful edge costs nothing and stands for two single nodes.
fn by_table(graph: &Adjacency, gains: &Column, options: Options, meter: &mut Meter) -> Result<Priced, Fault> {
    let (rows, columns) = (graph.left_count(), graph.right_count);
    let gain = |slot: u32| gains.get_or_zero(slot as usize);
    let mut best_slots = filled(rows * columns, NONE)?;
    for (left, row) in (0..).zip(best_slots.chunks_mut(columns.max(1))) {
        meter.spend(columns)?;
        for slot in graph.slots(left) {
            let best = &mut row[graph.targets[slot] as usize];
            if gains.get(slot) > gain(*best) {
                *best = slot as u32;
            }
        }
    }
    let mut assigner = Assigner::new();
    assigner.set_options(options);
    let best =
        match assigner.assign(rows, columns, |row, column| Some(-gain(best_slots[row * columns + column]))) {
            Ok(best) => best,
            Err(Error::TimedOut) => return Err(Fault::TimedOut),
            Err(Error::OutOfMemory) => return Err(Fault::OutOfMemory),
            Err(_) => return Err(Fault::Overflow),
        };
    for &engine in best.engines() {
        meter.note(engine);
    }
    let slot_of = |row| best.column_of(row).map_or(NONE, |column| best_slots[row * columns + column]);
    // No cell is positive, and so neither is the bonus. The side that is wholly assigned takes it over.
    let (row_rise, column_rise) = if rows <= columns { (-best.bonus(), 0) } else { (0, -best.bonus()) };
    let (row_prices, column_prices) = best.prices();
    let row_prices = row_prices.iter().map(|price| price + row_rise);
    let prices =
        Column::from_values(row_prices.chain(column_prices.iter().map(|price| price + column_rise)))?;
    Ok(Priced { slots: collected((0..rows).map(slot_of))?, prices })
}

/// Each left node sends one unit and each right node takes one. A hub stands in for missing partners.
/// If there is a `start`, which gives a slot for each left node, the simplex runs from a tree that holds its pairs.
fn by_network(
    graph: &Adjacency,
    gains: &Column,
    start: Option<&[u32]>,
    meter: &mut Meter,
) -> Result<Priced, Fault> {
    let (left_count, hub) = (graph.left_count() as u32, (graph.left_count() + graph.right_count) as u32);
    let mut arcs = Arcs::with_nodes(hub as usize + 1);
    for left in 0..left_count {
        for &right in graph.of(left) {
            arcs.add(left, left_count + right, INFINITE)?;
        }
    }
    // The simplex needs fewer pivots without limits, and the other engines less pushing with them.
    let room = if start.is_some() { INFINITE } else { 1 };
    for node in 0..hub {
        if node < left_count { arcs.add(node, hub, room)? } else { arcs.add(hub, node, room)? }
    }
    let costs = Column::from_values(gains.iter().map(|gain| -gain))?;
    let supplies = (0..hub).map(|node| if node < left_count { 1 } else { -1 });
    let supplies = Column::from_values(supplies.chain([graph.right_count as i128 - i128::from(left_count)]))?;
    let mut basis = start.map(|start| {
        let matched = start.iter().filter(|&&slot| slot != NONE);
        let hung = matched.map(|&slot| (left_count + graph.targets[slot as usize], slot)).collect();
        Basis { hung, full: Vec::new() }
    });
    let problem = Problem::new(&arcs, &costs, &supplies)?;
    let Verdict::Optimal { flows, potentials } =
        engines::solve(&problem, Algorithm::Auto, basis.as_mut(), meter)?
    else {
        unreachable!("the hub can serve every node, and no cycle follows the arcs");
    };

    let mut slots = filled(graph.left_count(), NONE)?;
    for (left, matched) in (0..).zip(&mut slots) {
        *matched = graph.slots(left).find(|&slot| flows.get(slot) > 0).map_or(NONE, |slot| slot as u32);
    }
    let above_hub = |node: u32| potentials.get(node as usize) - potentials.get(hub as usize);
    let prices = (0..hub).map(|node| if node < left_count { above_hub(node) } else { -above_hub(node) });
    Ok(Priced { slots, prices: Column::from_values(prices.map(|price| price.max(0)))? })
}
