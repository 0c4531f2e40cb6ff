//! All minimum cuts: the sets that hold the source, not the sink, and are closed under the residual graph (Picard and
//! Queyranne, 1980).

use grid_model::Numbers;

use super::cut::{Cut, FIRST_NODE};
use super::stated::State;
use crate::Error;
use crate::model::column::UNLIMITED;
use crate::model::graph::{Digraph, Tree};
use crate::model::listing::{Face, Restriction};
use crate::model::run::{SINK, SOURCE};
use base::memory::filled;

pub(super) struct Closures {
    cut: Cut,
    best: Numbers,
    /// The arc of each tie, if plans hold ties.
    arc_of: Vec<u32>,
}

impl Closures {
    /// The cut must have been narrowed to its optima.
    pub(super) fn new(cut: Cut) -> Result<Closures, Error> {
        let mut arc_of = filled(if cut.labels.plans_ties { cut.labels.tie_count() } else { 0 }, 0)?;
        if cut.labels.plans_ties {
            for (position, arc) in (0..).zip(&cut.arcs) {
                arc_of[arc.number as usize] = position;
            }
        }
        let mut closures = Closures { cut, best: Numbers::default(), arc_of };
        closures.best = closures.smallest(&[])?;
        Ok(closures)
    }

    /// An arc's ends, in the order in which its flow passes them.
    fn with_flow(&self, arc: usize) -> [usize; 2] {
        let [from, to] = self.cut.arcs[arc].ends.map(|node| node as usize);
        if self.cut.carried.get(arc) < 0 { [to, from] } else { [from, to] }
    }

    /// An arc from one node to another says that the second is on the source's side if the first is.
    fn implications(&self, within: &[Restriction]) -> Digraph {
        let cut = &self.cut;
        let mut graph = Digraph::with_nodes(cut.node_count());
        let force = |graph: &mut Digraph, node: usize, to_source: bool| match to_source {
            true => graph.add(SOURCE, node, 0),
            false => graph.add(node, SINK, 0),
        };
        for (position, arc) in cut.arcs.iter().enumerate() {
            let [from, to] = self.with_flow(position);
            let capacity = cut.capacities.get(position);
            let flow = cut.carried.get(position).abs();
            if capacity == UNLIMITED || flow < capacity {
                graph.add(from, to, 0);
            }
            if flow > 0 || (arc.is_two_way && capacity != 0) {
                graph.add(to, from, 0);
            }
        }
        for (node, side) in cut.forced.iter().enumerate() {
            if let Some(side) = *side {
                force(&mut graph, FIRST_NODE + node, side);
            }
        }
        for &Restriction { variable, is_floor, .. } in within {
            if !cut.labels.plans_ties {
                force(&mut graph, FIRST_NODE + variable, is_floor != cut.flips[variable]);
                continue;
            }
            let arc = self.arc_of[variable] as usize;
            let [from, to] = self.with_flow(arc);
            if !is_floor {
                graph.add(from, to, 0);
                if cut.arcs[arc].is_two_way {
                    graph.add(to, from, 0);
                }
            } else if cut.capacities.get(arc) != 0 {
                force(&mut graph, from, true);
                force(&mut graph, to, false);
            }
        }
        graph
    }

    /// A tie that costs nothing may be paid even if the cut does not break it.
    fn smallest(&self, within: &[Restriction]) -> Result<Numbers, Error> {
        let side = self.implications(within).tree(SOURCE, |_| true)?;
        let mut plan = self.cut.plan(|node| side.reaches(node))?;
        for restriction in within.iter().filter(|restriction| restriction.is_floor) {
            plan.set(restriction.variable, 1)?;
        }
        Ok(plan)
    }

    fn varying(&self, within: &[Restriction]) -> Result<Vec<bool>, Error> {
        let cut = &self.cut;
        let graph = self.implications(within);
        let with_source = graph.tree(SOURCE, |_| true)?;
        let with_sink = graph.reversed().tree(SINK, |_| true)?;
        let mut varies = filled(self.best.len(), false)?;
        if cut.labels.plans_ties {
            self.mark_varying_ties(&graph, [&with_source, &with_sink], &mut varies)?;
        } else {
            for (item, varies) in varies.iter_mut().enumerate() {
                let node = FIRST_NODE + item;
                *varies = cut.labels.states[item] == State::Free
                    && !with_source.reaches(node)
                    && !with_sink.reaches(node);
            }
        }
        for restriction in within {
            varies[restriction.variable] = false;
        }
        Ok(varies)
    }

    /// A full arc is in some minimum cut unless flow could go round it, and in all if the terminals pull its ends apart.
    fn mark_varying_ties(
        &self,
        graph: &Digraph,
        [with_source, with_sink]: [&Tree; 2],
        varies: &mut [bool],
    ) -> Result<(), Error> {
        let component = graph.components()?;
        let is_parted = |from: usize, to: usize| with_source.reaches(from) && with_sink.reaches(to);
        for (position, arc) in self.cut.arcs.iter().enumerate() {
            let [from, to] = self.with_flow(position);
            let capacity = self.cut.capacities.get(position);
            let must_pay = is_parted(from, to) || (arc.is_two_way && is_parted(to, from));
            let may_part =
                !with_sink.reaches(from) && !with_source.reaches(to) && component[from] != component[to];
            let may_pay = capacity == 0 || (self.cut.carried.get(position).abs() == capacity && may_part);
            varies[arc.number as usize] = may_pay && !must_pay;
        }
        Ok(())
    }
}

impl Face for Closures {
    fn best(&self) -> &Numbers {
        &self.best
    }

    fn observed(&self) -> usize {
        self.best.len()
    }

    fn varies(&self) -> Result<Vec<bool>, Error> {
        self.varying(&[])
    }

    fn other(&self, known: &Numbers, within: &[Restriction]) -> Result<Option<(usize, Numbers)>, Error> {
        let Some(variable) = self.varying(within)?.iter().position(|&varies| varies) else { return Ok(None) };
        let number = 1 - known.get(variable);
        let opposite = Restriction { variable, is_floor: number == 1, number };
        Ok(Some((variable, self.smallest(&[within, &[opposite]].concat())?)))
    }
}
