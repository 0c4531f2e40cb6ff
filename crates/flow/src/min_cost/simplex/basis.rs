//! A spanning tree of the simplex, kept so that a changed problem can start from it.

use base::memory::{NONE, collected, filled};

use super::pricing::{Candidate, REVERSED};
use super::tree::{Branch, shift};
use crate::error::Fault;
use crate::min_cost::problem::Problem;
use crate::number::Word;

/// Empty until there is a tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Basis {
    /// Each node that does not hang from the root, with the arc to its parent. Parents come first.
    pub(crate) hung: Vec<(u32, u32)>,
    /// The arcs outside the tree that are full.
    pub(crate) full: Vec<u32>,
}

impl Basis {
    /// Finds the flows that the tree must carry. A node whose arc cannot carry its share, or could send nothing
    /// more upward, goes back to the root with what is left over.
    ///
    /// Takes that from `surplus`, reverses the full candidates, and returns the nodes that stay hung, parents first.
    pub(super) fn plant<W: Word>(
        &self,
        problem: &Problem,
        (candidates, arc_of): (&mut [Candidate<W>], &mut [u32]),
        surplus: &mut [i128],
    ) -> Result<Vec<(u32, Branch<W>)>, Fault> {
        let mut candidate_of = filled(arc_of.len(), NONE)?;
        for (candidate, &arc) in (0..).zip(&*arc_of) {
            candidate_of[arc as usize] = candidate;
        }
        let mut fill = |arc: usize, surplus: &mut [i128]| {
            let candidate = candidate_of[arc] as usize;
            surplus[problem.arcs.tails[arc] as usize] -= problem.room(arc);
            surplus[problem.arcs.heads[arc] as usize] += problem.room(arc);
            candidates[candidate].reverse();
            arc_of[candidate] ^= REVERSED;
        };
        for &arc in &self.full {
            if problem.room(arc as usize) < W::MAX.wide() {
                fill(arc as usize, surplus);
            }
        }
        let mut kept = collected(self.hung.iter().map(|_| None))?;
        for (&(node, arc), kept) in self.hung.iter().zip(&mut kept).rev() {
            let (tail, head) = (problem.arcs.tails[arc as usize], problem.arcs.heads[arc as usize]);
            let room = W::narrow(problem.room(arc as usize).min(W::MAX.wide()));
            let flow = W::narrow(if tail == node { surplus[node as usize] } else { -surplus[node as usize] });
            if flow > room || flow == room && tail == node {
                fill(arc as usize, surplus);
            } else if flow > W::ZERO || flow == W::ZERO && tail == node {
                let mut left = room;
                shift(&mut left, -flow);
                let (parent, room_up, room_down) =
                    if tail == node { (head, left, flow) } else { (tail, flow, left) };
                surplus[parent as usize] += std::mem::take(&mut surplus[node as usize]);
                *kept = Some((node, Branch { candidate: candidate_of[arc as usize], room_up, room_down }));
            }
        }
        Ok(kept.into_iter().flatten().collect())
    }
}
