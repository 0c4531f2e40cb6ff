//! Routes as a circulation.

use grid_model::Numbers;

use super::stated::Routes;
use super::walks::Traffic;
use crate::Error;
use crate::model::aim::{Aim, Meaning};
use crate::model::circulation::{Circulation, Dual, FIRST_NODE, HUB};
use crate::model::column::UNLIMITED;
use crate::model::formulation::{Formulation, Term};
use crate::model::narrowing::pursue;
use crate::model::outcome::{Optimum, Outcome, Plan, Proof};
use crate::model::run::Run;
use base::Watch;
use base::memory::push;

impl Routes {
    /// How many nodes of the circulation each node makes. If weights count once, walks first arrive at a third, and
    /// one of them may take the arc from there that gains.
    fn parts(&self) -> usize {
        if self.once { 3 } else { 2 }
    }

    fn entrance(&self, node: usize) -> usize {
        FIRST_NODE + self.parts() * node
    }

    fn exit(&self, node: usize) -> usize {
        self.entrance(node) + 1
    }

    fn arrival(&self, node: usize) -> usize {
        if self.once { self.entrance(node) + 2 } else { self.entrance(node) }
    }

    fn owner(&self, part: usize) -> usize {
        (part - FIRST_NODE) / self.parts()
    }

    fn circulation(&self, watch: &Watch) -> Result<Circulation, Error> {
        let mut arcs = Circulation::new(self.entrance(self.len()), Dual::Potentials)?;
        for node in (0..self.len()).filter(|&node| self.is_present(node)) {
            watch.tick(node)?;
            let entrance = self.entrance(node);
            let exit = self.exit(node);
            if self.starts.get(node) != 0 {
                arcs.add([HUB, entrance], 0, self.starts.get(node), 0)?;
            }
            if self.once {
                arcs.add([self.arrival(node), entrance], 0, 1, self.weights.get(node))?;
                arcs.add([self.arrival(node), entrance], 0, UNLIMITED, 0)?;
            }
            arcs.add([entrance, exit], self.lower.get(node), self.upper.get(node), 0)?;
            if self.ends.get(node) != 0 {
                arcs.add([exit, HUB], 0, self.ends.get(node), 0)?;
            }
        }
        for (step, arc) in self.arcs().enumerate() {
            watch.tick(step)?;
            let entry = if self.once { 0 } else { self.weights.get(arc.to) };
            arcs.add([self.exit(arc.from), self.arrival(arc.to)], 0, arc.capacity, arc.weight + entry)?;
        }
        arcs.observed = arcs.ends.len();
        Ok(arcs)
    }

    /// Like `solve`, but the plan holds the flow on each arc of the circulation.
    pub(in crate::model) fn flows(&self, run: &mut Run) -> Result<Outcome, Error> {
        pursue(&mut self.circulation(&run.watch)?, &self.aims, &self.weights, run)
    }

    pub(in crate::model) fn solve(self, run: &mut Run) -> Result<Outcome, Error> {
        self.refuse_gainful_cycles()?;
        if let Some(outcome) = self.solve_on_lattice(run)? {
            return Ok(outcome);
        }
        let mut arcs = self.circulation(&run.watch)?;
        Ok(match pursue(&mut arcs, &self.aims, &self.weights, run)? {
            Outcome::Optimal(plan, Proof::Duals(duals)) => {
                let duals = self.aims.iter().zip(&duals).map(|(&aim, dual)| self.by_node(aim, dual));
                Outcome::Optimal(
                    self.walks(&arcs, &plan.amounts)?,
                    Proof::Duals(duals.collect::<Result<_, _>>()?),
                )
            }
            Outcome::Impossible(Proof::Farkas(dual)) => {
                Outcome::Impossible(Proof::Farkas(self.by_node(Aim::ANY, &dual)?))
            }
            Outcome::Impossible(Proof::Ray(cycle)) => {
                let heads = cycle.iter().map(|&arc| arcs.ends_of(arc)[1]).filter(|&head| head != HUB);
                let mut nodes: Vec<usize> = heads.map(|head| self.owner(head)).collect();
                nodes.dedup();
                Outcome::Impossible(Proof::Ray(nodes))
            }
            Outcome::Unfinished(Some(plan), bound) => {
                Outcome::Unfinished(Some(self.walks(&arcs, &plan.amounts)?), bound)
            }
            other => other,
        })
    }

    /// Each node's potentials where walks arrive, enter and leave. Where the circulation has no node for the first,
    /// it is such that entering has no margin.
    fn by_node(&self, aim: Aim, potentials: &Numbers) -> Result<Numbers, Error> {
        let own = |node: usize| {
            let entry = if self.once { 0 } else { aim.gain(self.weights.get(node)) - aim.gain(0) };
            let arrival = potentials.get(self.arrival(node)) + entry;
            [arrival, potentials.get(self.entrance(node)), potentials.get(self.exit(node))]
        };
        Ok(Numbers::try_from_iter((0..self.len()).flat_map(own))?)
    }

    fn walks(&self, arcs: &Circulation, flows: &Numbers) -> Result<Plan, Error> {
        let mut traffic =
            Traffic { starts: Vec::new(), steps: Vec::new(), ends: Numbers::zeros(self.len())? };
        for (arc, flow) in flows.nonzero() {
            match arcs.ends_of(arc) {
                [HUB, to] => push(&mut traffic.starts, (self.owner(to) as u32, flow))?,
                [from, HUB] => traffic.ends.set(self.owner(from), flow)?,
                [from, to] if from == self.exit(self.owner(from)) => {
                    push(&mut traffic.steps, ([self.owner(from) as u32, self.owner(to) as u32], flow))?;
                }
                _ => {}
            }
        }
        Ok(Plan { walks: traffic.into_walks(self.has_limited_arcs())?, ..Plan::default() })
    }

    pub(in crate::model) fn network(self, run: &mut Run) -> Result<(Optimum, Meaning), Error> {
        self.circulation(&run.watch)?.export(&self.aims, &self.weights, run)
    }

    /// A variable for each arc of the circulation, and a row that balances each of its nodes.
    pub(in crate::model) fn formulation(&self, watch: &Watch) -> Result<Formulation, Error> {
        let arcs = self.circulation(watch)?;
        let mut formulation = Formulation::default();
        formulation.observed = arcs.observed;
        let mut balances = base::memory::filled(arcs.node_count, Vec::new())?;
        for arc in 0..arcs.observed {
            let [from, to] = arcs.ends_of(arc);
            let term = Term { count: (from == HUB).into(), weight: arcs.weights.get(arc), ..Term::default() };
            formulation.add_variable(arcs.lower.get(arc), arcs.upper.get(arc), term)?;
            balances[from].push((arc, -1));
            balances[to].push((arc, 1));
        }
        for terms in balances.into_iter().skip(FIRST_NODE).filter(|terms| !terms.is_empty()) {
            formulation.program.add_row(terms, Some(0), Some(0))?;
        }
        Ok(formulation)
    }
}
