//! Walks on a lattice, from starts to ends, through nodes with bounds.

use base::memory::{NONE, collected, filled, push};
use base::{Column, Lists, Numbers, Watch};

use super::rows::Places;
use super::walks::Traffic;
use super::{Block, Extent, Job, Objective, Outcome, Pattern, Primal, Proof, Rows, UNLIMITED};
use crate::Error;

/// A walk weighs the nodes that it enters. If a node must be used, or weight is sought, the arcs must make no cycle.
pub(crate) struct Routes {
    pub(crate) extent: Extent,
    pub(crate) patterns: Vec<Pattern>,
    /// Only the nodes that are present have arcs.
    pub(crate) is_present: Vec<bool>,
    /// How many walks must use each node, and how many may.
    pub(crate) lower: Column,
    pub(crate) upper: Column,
    /// How many walks may start at each node, and end there.
    pub(crate) starts: Column,
    pub(crate) ends: Column,
    pub(crate) weights: Column,
    /// Whether only the first walk to enter a node gains its weight.
    pub(crate) once: bool,
    pub(crate) objectives: Vec<Objective>,
}

/// An arc of the network, in which each node is split. Walks come from [`NONE`], and go there.
#[derive(Clone, Copy)]
struct Arc {
    ends: [u32; 2],
    lower: i128,
    upper: i128,
    weight: i128,
}

impl Routes {
    pub(super) fn len(&self) -> usize {
        self.is_present.len()
    }

    /// Opposite arcs then share their limit.
    pub(super) fn has_limited_arcs(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.limits.is_some())
    }

    /// The ends and the capacity of each move.
    fn moves(&self) -> impl Iterator<Item = (usize, usize, i128)> + '_ {
        self.patterns.iter().flat_map(move |pattern| {
            self.extent.landings(pattern.offset).filter_map(move |(from, to)| {
                let to = to.filter(|&to| to != from && self.is_present[from] && self.is_present[to])?;
                Some((from, to, pattern.capacity(from))).filter(|step| step.2 != 0)
            })
        })
    }

    /// The nodes of a cycle of moves, in order, if there is one.
    pub(crate) fn cycle(&self) -> Result<Option<Vec<usize>>, Error> {
        // Moves that all go on or all go back, row by row or column by column, never come back.
        let all_go_on = |turn: fn([i32; 2]) -> [i32; 2]| {
            let turned = || self.patterns.iter().map(|pattern| turn(pattern.offset));
            turned().all(|offset| offset >= [0, 0]) || turned().all(|offset| offset <= [0, 0])
        };
        if self.extent.wraps == [false; 2]
            && (all_go_on(|offset| offset) || all_go_on(|[down, right]| [right, down]))
        {
            return Ok(None);
        }
        // Peels off the nodes that lead nowhere. Each that is left leads to another.
        let entering = Lists::gather(self.len(), || self.moves().map(|(from, to, _)| (to, from as u32)))?;
        let mut ways_on = filled(self.len(), 0u32)?;
        entering.entries().iter().for_each(|&from| ways_on[from as usize] += 1);
        let mut dead_ends = collected((0..self.len() as u32).filter(|&node| ways_on[node as usize] == 0))?;
        while let Some(node) = dead_ends.pop() {
            for &from in &entering[node as usize] {
                ways_on[from as usize] -= 1;
                if ways_on[from as usize] == 0 {
                    push(&mut dead_ends, from)?;
                }
            }
        }
        let mut next = filled(self.len(), NONE)?;
        self.moves()
            .filter(|&(_, to, _)| ways_on[to] > 0)
            .for_each(|(from, to, _)| next[from] = next[from].min(to as u32));
        let onward = |&node: &usize| Some(next[node] as usize);
        let start = ways_on.iter().position(|&ways| ways > 0);
        Ok(std::iter::successors(start, onward).nth(self.len()).map(|first| {
            let rest = std::iter::successors(onward(&first), onward).take_while(|&node| node != first);
            let mut cycle: Vec<usize> = [first].into_iter().chain(rest).collect();
            let least = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
            cycle.rotate_left(least);
            cycle
        }))
    }

    /// Each node is an entrance and an exit. If weights count once, walks first arrive at a third part, and one of them
    /// may take the arc from there that gains.
    fn parts(&self) -> u32 {
        if self.once { 3 } else { 2 }
    }

    /// Where walks arrive, enter and leave.
    fn parts_of(&self, node: usize) -> [u32; 3] {
        let entrance = self.parts() * node as u32;
        [if self.once { entrance + 2 } else { entrance }, entrance, entrance + 1]
    }

    fn arcs(&self) -> impl Iterator<Item = Arc> + '_ {
        let arc = |ends, upper, weight| Arc { ends, lower: 0, upper, weight };
        let inner = (0..self.len()).filter(|&node| self.is_present[node]).flat_map(move |node| {
            let [arrival, entrance, exit] = self.parts_of(node);
            [
                arc([NONE, entrance], self.starts.get(node), 0),
                arc([arrival, entrance], self.once.into(), self.weights.get(node)),
                arc([arrival, entrance], if self.once { UNLIMITED } else { 0 }, 0),
                Arc { lower: self.lower.get(node), ..arc([entrance, exit], self.upper.get(node), 0) },
                arc([exit, NONE], self.ends.get(node), 0),
            ]
        });
        let moves = self.moves().map(move |(from, to, capacity)| {
            arc(
                [self.parts_of(from)[2], self.parts_of(to)[0]],
                capacity,
                if self.once { 0 } else { self.weights.get(to) },
            )
        });
        inner.chain(moves).filter(|arc| arc.upper != 0)
    }

    /// Each node's potentials where walks arrive, enter and leave. Where the network has no part for the first, it is
    /// such that entering gains nothing.
    fn potentials(&self, objective: Option<Objective>, prices: &Numbers) -> Result<Numbers, Error> {
        let own = |node: usize| {
            let mut potentials = self.parts_of(node).map(|part| prices.get(part as usize));
            if let (Some(weight @ Objective::Weight(_)), false) = (objective, self.once) {
                potentials[0] += weight.gain(self.weights.get(node));
            }
            potentials
        };
        Ok(Numbers::try_from_iter((0..self.len()).flat_map(own))?)
    }

    fn walks(&self, flows: &Numbers) -> Result<Primal, Error> {
        let mut traffic = Traffic::new(self.len())?;
        let parts = self.parts();
        for (arc, flow) in self.arcs().zip(flows.iter()).filter(|&(_, flow)| flow != 0) {
            match arc.ends {
                [NONE, to] => push(&mut traffic.starts, (to / parts, flow))?,
                [from, NONE] => traffic.ends.set((from / parts) as usize, flow)?,
                [from, to] if from % parts == 1 => traffic.add_step([from / parts, to / parts], flow)?,
                _ => {}
            }
        }
        Ok(Primal { walks: traffic.into_walks(self.has_limited_arcs())?, ..Primal::default() })
    }

    /// The nodes of a walk along these arcs.
    fn walk_along(&self, mut arcs: Vec<usize>) -> Vec<usize> {
        arcs.sort_unstable();
        let used = self.arcs().enumerate().filter(|(arc, _)| arcs.binary_search(arc).is_ok());
        let onward: std::collections::HashMap<u32, u32> = used.map(|(_, arc)| arc.ends.into()).collect();
        let parts = std::iter::successors(onward.get(&NONE), |part| onward.get(part))
            .take_while(|&&part| part != NONE);
        let mut nodes: Vec<usize> =
            parts.take(arcs.len()).map(|part| (part / self.parts()) as usize).collect();
        nodes.dedup();
        nodes
    }
}

impl Block for Routes {
    /// A variable for each arc, and a row that balances each part of a node.
    fn rows(&self, watch: &Watch) -> Result<Rows, Error> {
        let mut rows = Rows::new(self.objectives.clone());
        let mut ends = Vec::new();
        for arc in self.arcs() {
            let upper = Some(arc.upper).filter(|&upper| upper != UNLIMITED);
            watch.tick(rows.add_variable(arc.lower, upper, (arc.ends[0] == NONE).into(), arc.weight)?)?;
            push(&mut ends, arc.ends)?;
        }
        let terms = || {
            let all = (0..).zip(&ends).flat_map(|(arc, &[tail, head])| [(tail, (arc, 1)), (head, (arc, -1))]);
            all.filter(|&(part, _)| part != NONE).map(|(part, term)| (part as usize, term))
        };
        let balances: Lists<(u32, i8)> = Lists::gather(self.parts() as usize * self.len(), terms)?;
        let mut parts = Places { places: Vec::new(), len: balances.len() };
        for (part, terms) in (0..).zip(balances.iter()).filter(|(_, terms)| !terms.is_empty()) {
            rows.model.add_whole_row(
                terms.iter().map(|&(arc, sign)| (arc as usize, sign.into())),
                Some(0),
                Some(0),
            )?;
            push(&mut parts.places, part)?;
        }
        rows.dual = Some(parts);
        Ok(rows)
    }

    fn solve(self: Box<Self>, job: &mut Job) -> Result<Outcome, Error> {
        if let Some(outcome) = self.solve_on_lattice(job.run)? {
            return Ok(outcome);
        }
        Ok(match self.rows(&job.run.watch)?.into_outcome(job)? {
            Outcome::Optimal(flows, Proof::Duals(duals)) => {
                let duals = self
                    .objectives
                    .iter()
                    .zip(&duals)
                    .map(|(&objective, dual)| self.potentials(Some(objective), dual));
                Outcome::Optimal(self.walks(&flows.amounts)?, Proof::Duals(duals.collect::<Result<_, _>>()?))
            }
            Outcome::Impossible(Proof::Farkas(dual)) => {
                Outcome::Impossible(Proof::Farkas(self.potentials(None, &dual)?))
            }
            Outcome::Impossible(Proof::Ray(arcs)) => Outcome::Impossible(Proof::Ray(self.walk_along(arcs))),
            Outcome::Unfinished(Some(flows), bound) => {
                Outcome::Unfinished(Some(self.walks(&flows.amounts)?), bound)
            }
            other => other,
        })
    }
}
