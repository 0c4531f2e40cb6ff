//! Solves a lattice in the narrowest word that will do.
//!
//! Capacities are cut down to a ceiling. A ceiling above the flow's value changes no minimum cut. A lower one is a
//! guess, which holds if the cut that is found has the flow's value under the true capacities as well.

use super::blocks::Blocks;
use super::mesh::Mesh;
use super::plane::{Plane, Summary};
use super::stated::{LatticeEdge, Planes, Side, Stated};
use crate::column::INFINITE;
use crate::error::Fault;
use crate::max_flow::engines::{self, Residual};
use crate::memory::reserved;
use crate::number::Word;
use crate::options::{Algorithm, Meter};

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

pub(super) fn solve(stated: &Stated, algorithm: Algorithm, meter: &mut Meter) -> Result<Outcome, Fault> {
    let mut summary = |plane: &Plane| meter.spend(stated.grid.node_count).map(|()| plane.summary());
    let sources = summary(&stated.capacities.from_source)?;
    let sinks = summary(&stated.capacities.to_sink)?;
    let mut inner = Summary::default();
    for plane in stated.capacities.steps.iter().chain(&stated.node_capacities) {
        inner = inner.merged(summary(plane)?);
    }
    if sources.has_infinite
        && sinks.has_infinite
        && let Some(path) = stated.infinite_path(meter)?
    {
        return Ok(Outcome::Unbounded(path));
    }

    let all = inner.merged(sources).merged(sinks);
    let above_value = sources.sum().min(sinks.sum()).min(all.finite_sum).saturating_add(1);
    let solver = Solver {
        stated,
        algorithm,
        safe_ceiling: if all.has_infinite { above_value } else { above_value.min(all.greatest_finite) },
        terminal_sum: sources.sum().max(sinks.sum()),
        greatest_finite: all.greatest_finite,
        flows_are_local: stated.node_capacities.is_some() || !inner.has_infinite,
    };
    for attempt in
        [Solver::attempt::<i16>, Solver::attempt::<i32>, Solver::attempt::<i64>, Solver::attempt::<i128>]
    {
        if let Some(solution) = attempt(&solver, meter)? {
            return Ok(Outcome::Solved(solution));
        }
    }
    Err(Fault::Overflow)
}

struct Solver<'a> {
    stated: &'a Stated,
    algorithm: Algorithm,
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
        let mut mesh = build(self.stated, ceiling, meter)?;
        engines::run(&mut mesh, self.algorithm, meter)?;
        let sides = sides(self.stated, &mesh, meter)?;
        let flows = flows(self.stated, &mesh, ceiling, meter)?;
        match flows.from_source.summary().sum() {
            INFINITE => Err(Fault::Overflow),
            value => Ok(Solution { value, flows, sides }),
        }
    }
}

fn build<W: Word>(stated: &Stated, ceiling: W, meter: &mut Meter) -> Result<Mesh<W>, Fault> {
    let Stated { grid, offsets, capacities, node_capacities } = stated;
    let mut mesh = Mesh::new(Blocks::new(grid, offsets, node_capacities.is_some(), meter)?)?;
    let exit = u32::from(mesh.blocks.is_split);
    let (mut places, mut words) = (Vec::new(), Vec::new());
    for run in grid.runs() {
        meter.spend(run.len() * (2 + offsets.len()))?;
        mesh.blocks.locate(grid, run.clone(), &mut places);
        capacities.from_source.read(run.clone(), ceiling, &mut words);
        for (&place, &capacity) in places.iter().zip(&words) {
            *mesh.balance_mut(place) += capacity;
        }
        capacities.to_sink.read(run.clone(), ceiling, &mut words);
        for (&place, &capacity) in places.iter().zip(&words) {
            *mesh.balance_mut(place + exit) -= capacity;
        }
        let leaving = capacities.steps.iter().map(|plane| (plane, exit));
        for (slot, (plane, half)) in (0..).zip(leaving.chain(node_capacities.iter().map(|plane| (plane, 0))))
        {
            plane.read(run.clone(), ceiling, &mut words);
            for (&place, &capacity) in places.iter().zip(&words) {
                if capacity > W::ZERO {
                    mesh.set_room(mesh.link(place + half, slot), capacity);
                }
            }
        }
    }
    Ok(mesh)
}

fn sides<W: Word>(stated: &Stated, mesh: &Mesh<W>, meter: &mut Meter) -> Result<Vec<Side>, Fault> {
    let reached = engines::reach_of_excess(mesh, meter)?;
    let exit = usize::from(mesh.blocks.is_split);
    let mut sides = reserved(stated.grid.node_count)?;
    let mut places = Vec::new();
    for run in stated.grid.runs() {
        meter.spend(run.len())?;
        mesh.blocks.locate(&stated.grid, run, &mut places);
        sides.extend(places.iter().map(|&place| {
            match (reached[place as usize], reached[place as usize + exit]) {
                (true, true) => Side::Source,
                (true, false) => Side::Cut,
                (false, _) => Side::Sink,
            }
        }));
    }
    Ok(sides)
}

/// What is left of a balance was not sent along its terminal edge.
fn flows<W: Word>(stated: &Stated, mesh: &Mesh<W>, ceiling: W, meter: &mut Meter) -> Result<Planes, Fault> {
    let Stated { grid, capacities, .. } = stated;
    let plane = || Plane::with_capacity(grid.node_count);
    let steps = capacities.steps.iter().map(|_| plane()).collect::<Result<_, _>>()?;
    let mut flows = Planes { from_source: plane()?, steps, to_sink: plane()? };
    let exit = u32::from(mesh.blocks.is_split);
    let (mut places, mut words) = (Vec::new(), Vec::new());
    for run in grid.runs() {
        meter.spend(run.len() * (2 + capacities.steps.len()))?;
        mesh.blocks.locate(grid, run.clone(), &mut places);
        capacities.from_source.read(run.clone(), ceiling, &mut words);
        append_used(&mut flows.from_source, &places, &words, |place| mesh.balance(place).max(W::ZERO))?;
        capacities.to_sink.read(run.clone(), ceiling, &mut words);
        append_used(&mut flows.to_sink, &places, &words, |place| -mesh.balance(place + exit).min(W::ZERO))?;
        for (slot, (capacity, flow)) in (0..).zip(capacities.steps.iter().zip(&mut flows.steps)) {
            capacity.read(run.clone(), ceiling, &mut words);
            append_used(flow, &places, &words, |place| mesh.room(mesh.link(place + exit, slot)))?;
        }
    }
    Ok(flows)
}

#[inline]
fn append_used<W: Word>(
    flows: &mut Plane,
    places: &[u32],
    capacities: &[W],
    unused: impl Fn(u32) -> W,
) -> Result<(), Fault> {
    let used =
        places.iter().zip(capacities).map(|(&place, &capacity)| (capacity - unused(place)).max(W::ZERO));
    flows.extend(places.len(), used.map(W::wide))
}
