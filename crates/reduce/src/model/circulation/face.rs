//! The optima of a circulation that has been narrowed to them. Any two differ by cycles of the residual graph.

use grid_model::Numbers;

use super::arcs::Circulation;
use crate::Error;
use crate::model::graph::{Digraph, bridges};
use crate::model::listing::{Face, Restriction};
use base::memory::{collected, push};

pub(in crate::model) struct Residual(pub(in crate::model) Circulation);

/// Whether an arc's flow may rise, and whether it may fall.
type Play = [bool; 2];

impl Residual {
    fn play(&self, flows: &Numbers, within: &[Restriction]) -> Result<Vec<Play>, Error> {
        let arcs = &self.0;
        let own = flows
            .iter()
            .enumerate()
            .map(|(arc, flow)| [arcs.has_room(arc, flow), flow > arcs.lower.get(arc)]);
        let mut play = collected(own)?;
        for restriction in
            within.iter().filter(|restriction| flows.get(restriction.variable) == restriction.number)
        {
            play[restriction.variable][usize::from(restriction.is_floor)] = false;
        }
        Ok(play)
    }

    /// The label of a step is twice its arc, plus 1 if it goes backward.
    fn graph(&self, play: &[Play]) -> Digraph {
        let mut graph = Digraph::with_nodes(self.0.node_count);
        for (arc, &[may_rise, may_fall]) in play.iter().enumerate() {
            let [from, to] = self.0.ends_of(arc);
            if may_rise {
                graph.add(from, to, 2 * arc);
            }
            if may_fall {
                graph.add(to, from, 2 * arc + 1);
            }
        }
        graph
    }

    /// An arc lies on a cycle if its ends are strongly connected. But one with play both ways connects them itself,
    /// so it must also be no bridge of their component (Boesch and Tindell, 1980).
    fn on_cycles(&self, play: &[Play], graph: &Digraph) -> Result<Vec<bool>, Error> {
        let arcs = &self.0;
        let component = graph.components()?;
        let is_inside = |arc: usize| {
            let [from, to] = arcs.ends_of(arc);
            play[arc] != [false; 2] && component[from] == component[to]
        };
        let mut varies = collected((0..arcs.observed).map(is_inside))?;
        if play[..arcs.observed].contains(&[true; 2]) {
            let mut inside = Vec::new();
            let mut edges = Vec::new();
            for arc in (0..arcs.len()).filter(|&arc| is_inside(arc)) {
                push(&mut inside, arc)?;
                push(&mut edges, arcs.ends[arc])?;
            }
            for (arc, is_bridge) in inside.into_iter().zip(bridges(arcs.node_count, &edges)?) {
                if is_bridge && arc < arcs.observed {
                    varies[arc] = false;
                }
            }
        }
        Ok(varies)
    }
}

impl Face for Residual {
    fn best(&self) -> &Numbers {
        &self.0.flows
    }

    fn observed(&self) -> usize {
        self.0.observed
    }

    fn varies(&self) -> Result<Vec<bool>, Error> {
        let play = self.play(self.best(), &[])?;
        self.on_cycles(&play, &self.graph(&play))
    }

    fn other(&self, known: &Numbers, within: &[Restriction]) -> Result<Option<(usize, Numbers)>, Error> {
        let play = self.play(known, within)?;
        let graph = self.graph(&play);
        let Some(arc) = self.on_cycles(&play, &graph)?.iter().position(|&varies| varies) else {
            return Ok(None);
        };
        let ends = self.0.ends_of(arc);
        for backward in (0..2).filter(|&backward| play[arc][backward]) {
            let (tail, head) = (ends[backward], ends[1 - backward]);
            let tree = graph.tree(head, |label| label / 2 != arc)?;
            if tree.reaches(tail) {
                let mut flows = known.clone();
                for label in tree.way_back(tail).chain([2 * arc + backward]) {
                    flows.set(label / 2, flows.get(label / 2) + if label % 2 == 0 { 1 } else { -1 })?;
                }
                return Ok(Some((arc, flows)));
            }
        }
        Err(Error::CheckFailed("an arc that may vary lies on no cycle".into()))
    }
}
