//! How the numbers on a graph can change while they stay within their bounds.

use base::memory::{collected, push};

use super::graph::{Digraph, bridges};
use super::{Graph, Law};
use crate::Error;

/// Whether an arc's number may rise by one, and whether it may fall.
pub(crate) type Play = [bool; 2];

impl Graph {
    /// For flows this is the residual graph. For potentials, an edge says that its tail cannot rise without its head.
    /// An edge's label is twice its arc, plus 1 if it goes backward.
    fn steps(&self, play: &[Play]) -> Digraph {
        let mut steps = Digraph::with_nodes(self.node_count);
        for (arc, (&[tail, head], &[may_rise, may_fall])) in self.ends.iter().zip(play).enumerate() {
            let [forward, backward] = match self.law {
                Law::Conservation => [may_rise, may_fall],
                Law::Potentials => [!may_fall, !may_rise],
            };
            if forward {
                steps.add(tail as usize, head as usize, 2 * arc);
            }
            if backward {
                steps.add(head as usize, tail as usize, 2 * arc + 1);
            }
        }
        steps
    }

    /// For each arc, whether some legal change moves it.
    pub(crate) fn movable(&self, play: &[Play]) -> Result<Vec<bool>, Error> {
        let component = self.steps(play).components()?;
        let is_inside =
            |arc: usize| component[self.ends[arc][0] as usize] == component[self.ends[arc][1] as usize];
        if self.law == Law::Potentials {
            return Ok(collected((0..play.len()).map(|arc| !is_inside(arc)))?);
        }
        // An arc lies on a cycle if its ends are strongly connected. But one with play both ways connects them itself,
        // so it must also be no bridge of their component (Boesch and Tindell, 1980).
        let mut movable = collected((0..play.len()).map(|arc| play[arc] != [false; 2] && is_inside(arc)))?;
        if play.contains(&[true; 2]) {
            let inside = collected((0..play.len()).filter(|&arc| movable[arc]))?;
            let edges = collected(inside.iter().map(|&arc| self.ends[arc]))?;
            for (arc, is_bridge) in inside.into_iter().zip(bridges(self.node_count, &edges)?) {
                movable[arc] = !is_bridge;
            }
        }
        Ok(movable)
    }

    /// A legal change that moves this arc, which must be movable: each arc that moves, with 1 or -1.
    pub(crate) fn change(&self, play: &[Play], arc: usize) -> Result<Vec<(usize, i128)>, Error> {
        let steps = self.steps(play);
        let ends = self.ends[arc].map(|node| node as usize);
        for backward in (0..2).filter(|&backward| play[arc][backward]) {
            let (from, to) = (ends[backward], ends[1 - backward]);
            let tree = steps.tree(to, |label| label / 2 != arc)?;
            let mut change = Vec::new();
            match (self.law, tree.reaches(from)) {
                (Law::Conservation, true) => {
                    let cycle = tree.way_back(from).chain([2 * arc + backward]);
                    change = collected(cycle.map(|label| (label / 2, [1, -1][label % 2])))?;
                }
                (Law::Potentials, false) => {
                    for (other, ends) in self.ends.iter().enumerate() {
                        let [tail, head] = ends.map(|node| i128::from(tree.reaches(node as usize)));
                        if tail != head {
                            push(&mut change, (other, head - tail))?;
                        }
                    }
                }
                _ => continue,
            }
            return Ok(change);
        }
        Err(Error::CheckFailed("an arc that can move has no way to".into()))
    }
}
