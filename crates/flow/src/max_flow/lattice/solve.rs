//! Solves a lattice in the narrowest word that will do.
//!
//! Capacities are cut down to a ceiling. A ceiling above the flow's value changes no minimum cut. A lower one is a
//! guess, which holds if the cut that is found has the flow's value under the true capacities as well.

use base::memory::collected;

use super::blocks::Blocks;
use super::mesh::{ByBlock, Mesh, Wiring};
use super::planar;
use super::stated::{LatticeEdge, Planes, Side, Stated};
use super::tiles;
use super::transfer::Transfer;
use crate::column::INFINITE;
use crate::error::Fault;
use crate::max_flow::engines::{self, Residual};
use crate::number::Word;
use crate::options::{Algorithm, Meter, Options};

#[derive(Clone)]
pub(super) struct Solution {
    pub(super) value: i128,
    pub(super) flows: Planes,
    /// The minimum cut with the smallest source side.
    pub(super) sides: Vec<Side>,
}

pub(super) enum Outcome {
    Solved(Solution),
    Unbounded(Vec<LatticeEdge>),
}

pub(super) fn solve(stated: &Stated, options: Options, meter: &mut Meter) -> Result<Outcome, Fault> {
    let Planes { from_source, steps, to_sink } = &stated.capacities;
    if let Some(path) = stated.infinite_path(meter)? {
        return Ok(Outcome::Unbounded(path));
    }

    let planes = || steps.iter().chain([from_source, to_sink]).chain(&stated.node_capacities);
    let greatest_finite = planes().map(|plane| plane.greatest_finite).max().unwrap_or(0);
    let finite_bound =
        greatest_finite.saturating_mul(planes().count() as i128 * stated.grid.node_count as i128);
    let (supply, demand) = (from_source.sum(), to_sink.sum());
    let mut safe_ceiling = supply.min(demand).min(finite_bound).saturating_add(1);
    if !planes().any(|plane| plane.has_infinite) {
        safe_ceiling = safe_ceiling.min(greatest_finite);
    }
    let solver = Solver {
        stated,
        options,
        safe_ceiling,
        terminal_sum: supply.max(demand),
        greatest_finite,
        flows_are_local: stated.node_capacities.is_some() || !steps.iter().any(|plane| plane.has_infinite),
    };
    for attempt in [
        Solver::attempt::<i8>,
        Solver::attempt::<i16>,
        Solver::attempt::<i32>,
        Solver::attempt::<i64>,
        Solver::attempt::<i128>,
    ] {
        if let Some(solution) = attempt(&solver, meter)? {
            return Ok(Outcome::Solved(solution));
        }
    }
    Err(Fault::Overflow)
}

struct Solver<'a> {
    stated: &'a Stated,
    options: Options,
    /// A ceiling that changes no minimum cut.
    safe_ceiling: i128,
    /// A bound on every balance.
    terminal_sum: i128,
    greatest_finite: i128,
    /// Whether an infinite edge is likely to need no more than a few finite ones can carry.
    flows_are_local: bool,
}

impl Solver<'_> {
    /// `None` if the word is too narrow.
    fn attempt<W: Word>(&self, meter: &mut Meter) -> Result<Option<Solution>, Fault> {
        // A balance is at most what a node's own edges can bring, and a pair of links holds two capacities.
        let edges_at_node = self.stated.offsets.len() as i128 + 2;
        let roomy_ceiling = W::MAX.wide() / edges_at_node;
        let totals_fit = self.terminal_sum.max(self.safe_ceiling.saturating_mul(2)) < W::MAX.wide();
        if self.safe_ceiling <= roomy_ceiling || totals_fit {
            return self.solve_below(W::narrow(self.safe_ceiling), meter).map(Some);
        }
        let is_promising = self.flows_are_local && self.greatest_finite < roomy_ceiling / edges_at_node;
        if !is_promising && W::MAX.wide() < INFINITE {
            return Ok(None);
        }
        let found = self.solve_below(W::narrow(roomy_ceiling), meter)?;
        let holds =
            found.value < roomy_ceiling || found.value == self.stated.cut_capacity(&found.sides, meter)?;
        Ok(holds.then_some(found))
    }

    fn solve_below<W: Word>(&self, ceiling: W, meter: &mut Meter) -> Result<Solution, Fault> {
        let Stated { grid, offsets, node_capacities, .. } = self.stated;
        let blocks = Blocks::new(grid, offsets, node_capacities.is_some(), meter)?;
        let transfer = Transfer { stated: self.stated, blocks: &blocks, ceiling };
        let mut store = transfer.store(meter)?;
        // Wide words are rare, and not worth a second copy of the engines.
        let with_source = if size_of::<W>() <= 4
            && let Some(table) = Blocks::common_table(grid, offsets, blocks.is_split)
        {
            self.run(&mut Mesh::new(&mut store, blocks.degree(), table), &blocks, ceiling, meter)?
        } else {
            self.run(
                &mut Mesh::new(&mut store, blocks.degree(), ByBlock { blocks: &blocks, first: 0 }),
                &blocks,
                ceiling,
                meter,
            )?
        };
        let sides = transfer.sides(&with_source, meter)?;
        let flows = transfer.flows(&store, meter)?;
        match flows.from_source.sum() {
            INFINITE => Err(Fault::Overflow),
            value => Ok(Solution { value, flows, sides }),
        }
    }

    fn run<W: Word>(
        &self,
        mesh: &mut Mesh<W, impl Wiring>,
        blocks: &Blocks,
        ceiling: W,
        meter: &mut Meter,
    ) -> Result<Vec<bool>, Fault> {
        let algorithm = self.options.algorithm;
        if !matches!(algorithm, Algorithm::Auto | Algorithm::PlanarDual) {
            return engines::run(mesh, algorithm, meter);
        }
        if planar::send(mesh, self.stated, blocks, ceiling, meter)? {
            meter.note(Algorithm::PlanarDual);
            let reach = engines::reach_of_excess(mesh, meter)?;
            if !reach
                .iter()
                .zip(mesh.balances())
                .any(|(&is_reached, &balance)| is_reached && balance < W::ZERO)
            {
                return Ok(reach);
            }
        } else if algorithm == Algorithm::PlanarDual {
            return Err(Fault::Inapplicable(algorithm));
        }
        // Paths of very different lengths leave Dinic's phases nothing to gain on a lattice.
        let initial = collected(mesh.balances().iter().copied())?;
        if engines::suits_trees(mesh)
            && let Some(reach) = tiles::search(mesh, blocks, self.options, meter)?
        {
            return Ok(reach);
        }
        engines::push_relabel(mesh, initial, meter)?;
        engines::reach_of_excess(mesh, meter)
    }
}
